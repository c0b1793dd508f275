//! The tour that a first visit offers. It never blocks the page.

use yew::prelude::*;

use super::picking;
use crate::browser::{self, Store};

const KEY: &str = "orrery.tour";

/// The part of the page to outline, as the style sheet names it, then a title and a text.
const STOPS: [(&str, &str, &str); 6] = [
    ("", "New to Orrery?", "A tour of the page takes half a minute."),
    (
        "source",
        "Write a protocol",
        "Actions say what may happen, and invariants what must never go wrong. \
         Change anything: the results follow as you type.",
    ),
    (
        "settings",
        "Choose its size",
        "Orrery visits every state that a system of this size can reach. \
         Add a node, and watch the counts grow.",
    ),
    (
        "banner",
        "Read the verdict",
        "It says what is known and at which sizes. Its button takes the next step, \
         such as showing a bug or proving that there is none.",
    ),
    (
        "panel",
        "Look closer",
        "States draws every state, up to renaming. Step lets you play the protocol by hand. \
         Invariant gives the formula that describes it, and Proof covers every size.",
    ),
    (
        "menus",
        "Go further",
        "The examples run from a lock to consensus, and some hide a bug. \
         Share puts all of your work into a link.",
    ),
];

pub fn is_due() -> bool {
    !browser::is_embedded() && Store::lasting().get(KEY).is_none()
}

#[derive(PartialEq, Properties)]
pub struct TourProps {
    pub on_end: Callback<()>,
}

#[component]
pub fn Tour(props: &TourProps) -> Html {
    let at = use_state(|| usize::from(!is_due()));
    let (part, title, text) = STOPS[*at];
    let last = STOPS.len() - 1;
    let end = props.on_end.reform(|()| _ = Store::lasting().set(KEY, "seen"));
    let advance = Callback::from({
        let at = at.clone();
        move |()| at.set(*at + 1)
    });
    let (leave, onward, go_on) = match *at {
        0 => (Some("No thanks"), "Take the tour", &advance),
        at if at < last => (Some("Skip"), "Next", &advance),
        _ => (None, "Done", &end),
    };
    let onkeydown = picking(&end, |event: KeyboardEvent| (event.key() == "Escape").then_some(()));
    html! {
        <aside class="tour" aria-label="Tour" data-part={part} {onkeydown}>
            <div aria-live="polite"><h2>{title}</h2><p>{text}</p></div>
            <div class="dialog-row">
                <span class="muted">{(*at > 0).then(|| format!("{} of {last}", *at))}</span>
                if let Some(leave) = leave {
                    <button class="button quiet" onclick={end.reform(drop)}>{leave}</button>
                }
                <button class="button primary" onclick={go_on.reform(drop)}>{onward}</button>
            </div>
        </aside>
    }
}
