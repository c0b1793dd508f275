//! The moves of the run. Pressing one goes back, or forward, to the state after it.

use orrery_api::{Move, Position};
use web_sys::HtmlElement;
use yew::prelude::*;

use crate::tabs::parts::{Shared, bindings};
use crate::widgets::Icon;

#[derive(PartialEq, Properties)]
pub struct TimelineProps {
    pub position: Shared<Position>,
    pub go_to: Callback<usize>,
}

#[component]
pub fn Timeline(TimelineProps { position, go_to }: &TimelineProps) -> Html {
    let list = use_node_ref();
    use_effect_with((list.clone(), position.clone()), |(list, position)| {
        _ = scroll_to(list, position.length - 1);
    });
    let entry = |(index, (step, violates)): (usize, &(Move, bool))| {
        let class =
            classes!((index >= position.length).then_some("undone"), violates.then_some("bad"));
        html! {
            <li>
                <button {class} title={bindings(&step.choices)} onclick={go_to.reform(move |_| index + 1)}
                    aria-current={(index + 1 == position.length).then_some("step")}>
                    <span class="number">{index}</span>
                    <code>{step.to_string()}</code>
                    if *violates { <Icon name="cross" /><span class="visually-hidden">{"violation"}</span> }
                </button>
            </li>
        }
    };
    html! {
        <ol class="timeline" ref={list} aria-label="The run" data-testid="timeline">
            {for position.run.iter().enumerate().map(entry)}
        </ol>
    }
}

/// Scrolls the list alone: `scrollIntoView` would move the page too.
fn scroll_to(list: &NodeRef, index: usize) -> Option<()> {
    use wasm_bindgen::JsCast;
    let list: HtmlElement = list.cast()?;
    let entry: HtmlElement = list.children().item(index as u32)?.unchecked_into();
    list.set_scroll_top(entry.offset_top() - (list.client_height() - entry.offset_height()) / 2);
    Some(())
}
