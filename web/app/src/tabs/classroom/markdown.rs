//! A lecturer's Markdown. It can neither run script nor make the page fetch anything.

use pulldown_cmark::{CowStr, Event, Parser, Tag, TagEnd, html::push_html};
use yew::prelude::*;

use crate::tabs::parts::markup;

pub fn markdown(text: &str) -> Html {
    let events = Parser::new(text).filter_map(|event| match event {
        Event::Html(raw) | Event::InlineHtml(raw) => Some(Event::Text(raw)),
        Event::Start(Tag::Image { .. }) | Event::End(TagEnd::Image) => None,
        Event::Start(Tag::Link { link_type, dest_url, title, id }) => {
            let is_web = ["https://", "http://"].iter().any(|scheme| dest_url.starts_with(scheme));
            let dest_url = if is_web { dest_url } else { CowStr::from("#") };
            Some(Event::Start(Tag::Link { link_type, dest_url, title, id }))
        }
        other => Some(other),
    });
    let mut written = String::new();
    push_html(&mut written, events);
    html! { <div class="markdown">{markup(written)}</div> }
}
