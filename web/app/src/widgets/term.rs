//! Words that explain themselves on hover, focus or tap.

use gloo::utils::{body, document_element};
use web_sys::Element;
use yew::prelude::*;

use super::glossary::{GLOSSARY, meaning};

const TIP_WIDTH: f64 = 300.0;
const TIP_MARGIN: f64 = 8.0;
/// Too common to underline wherever they occur.
const EVERYDAY: [&str; 7] = ["state", "reachable", "depth", "trace", "invariant", "cost", "cover"];

#[derive(PartialEq, Properties)]
pub struct TermProps {
    pub name: AttrValue,
    #[prop_or_default]
    pub children: Html,
}

#[component]
pub fn Term(props: &TermProps) -> Html {
    let word = use_node_ref();
    let place = use_state_eq(|| None);
    let Some(meaning) = meaning(&props.name) else { return props.children.clone() };
    let show = {
        let (word, place) = (word.clone(), place.clone());
        Callback::from(move |()| place.set(word.cast().as_ref().map(tip_style)))
    };
    let hide = {
        let place = place.clone();
        Callback::from(move |()| place.set(None))
    };
    // In the body, so that no scrolling pane clips it.
    let tip = place.as_ref().map(|style| {
        let tip =
            html! { <div class="term-tip" role="tooltip" style={style.clone()}>{meaning}</div> };
        create_portal(tip, body().into())
    });
    // The portal sits inside the word, so that showing it cannot make Yew rebuild the focused element.
    html! {
        <span class="term" ref={word} role="term" tabindex="0" aria-description={meaning}
            onmouseenter={show.reform(drop)} onfocus={show.reform(drop)} onclick={show.reform(drop)}
            onmouseleave={hide.reform(drop)} onblur={hide.reform(drop)} onkeydown={hide.reform(drop)}>
            <span>{props.children.clone()}</span>
            <span>{tip}</span>
        </span>
    }
}

/// Below the word, or above it in the lower part of the window.
fn tip_style(word: &Element) -> String {
    let (word, page) = (word.get_bounding_client_rect(), document_element());
    let (width, height) = (f64::from(page.client_width()), f64::from(page.client_height()));
    let left = word.left().min(width - TIP_WIDTH - TIP_MARGIN).max(TIP_MARGIN);
    let (side, offset) = if word.bottom() < height * 0.7 {
        ("top", word.bottom())
    } else {
        ("bottom", height - word.top())
    };
    format!("max-width:{TIP_WIDTH}px;left:{left}px;{side}:{}px", offset + TIP_MARGIN)
}

#[derive(PartialEq, Properties)]
pub struct ProseProps {
    pub text: AttrValue,
}

/// Plain text, in which glossary words explain themselves and backticks mark code.
#[component]
pub fn Prose(props: &ProseProps) -> Html {
    let part = |(index, part): (usize, &str)| match index % 2 {
        0 => with_terms(part),
        _ => html! { <code>{part}</code> },
    };
    props.text.split('`').enumerate().map(part).collect()
}

fn with_terms(mut text: &str) -> Html {
    let mut parts = vec![];
    while let Some((start, end, name)) = first_term(text) {
        parts.push(html! { <>{&text[..start]}<Term {name}>{&text[start..end]}</Term></> });
        text = &text[end..];
    }
    parts.push(text.into());
    parts.into_iter().collect()
}

/// The earliest term that stands as a whole word, perhaps in the plural, and is no sort's name.
fn first_term(text: &str) -> Option<(usize, usize, &'static str)> {
    let in_name = |c: char| c.is_alphanumeric() || c == '_';
    let find = |name: &'static str| {
        text.match_indices(name).find_map(|(start, _)| {
            let end = start + name.len();
            let end = end + usize::from(text[end..].starts_with('s'));
            let joined = text[..start].ends_with(in_name)
                || text[end..].starts_with(|c| in_name(c) || c == '=');
            (!joined).then_some((start, end, name))
        })
    };
    let names = GLOSSARY.iter().map(|(name, _)| *name).filter(|name| !EVERYDAY.contains(name));
    names.filter_map(find).min_by_key(|&(start, end, _)| (start, std::cmp::Reverse(end)))
}
