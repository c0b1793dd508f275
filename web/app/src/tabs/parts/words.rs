//! Counts, places in the source, and why something is false.

use std::fmt::Display;

use indexmap::IndexMap;
use orrery_api::{Breach, Location};
use yew::prelude::*;

pub use orrery_api::{counted, grouped};

use super::formula;
use crate::session::Session;
use crate::widgets::Icon;

const MOST_BREACHES: usize = 20;

/// A name that shows its place in the editor when pressed.
pub fn source_link(session: &Session, name: impl Display, location: Location) -> Html {
    html! {
        <button class="source-link" title={format!("Show line {}", location.line)}
            onclick={session.on(move |session, _| session.reveal(location))}>
            {name.to_string()}
        </button>
    }
}

/// "N = node0, M = node1".
pub fn bindings(values: &IndexMap<String, String>) -> String {
    Vec::from_iter(values.iter().map(|(name, value)| format!("{name} = {value}"))).join(", ")
}

/// Ends a list of which only the first `shown` are in the page, where thousands would freeze it.
pub fn left_out(all: usize, shown: usize, noun: &str) -> Html {
    html! { if all > shown { <p class="muted left-out">{format!("and {}", counted(all - shown, noun))}</p> } }
}

pub fn breaches(session: &Session, all: &[Breach]) -> Html {
    let shown = all.iter().take(MOST_BREACHES).map(|each| breach(session, each));
    html! { <>{for shown}{left_out(all.len(), MOST_BREACHES, "more violation")}</> }
}

pub fn breach(session: &Session, breach: &Breach) -> Html {
    html! {
        <div class="callout bad" data-testid="breach">
            <Icon name="cross" />
            <p>
                {source_link(session, &breach.name, breach.location)}
                if let Some(attempt) = &breach.attempt {
                    {" fails in "}<code>{attempt.to_string()}</code>
                } else {
                    {" is false"}
                }
                if !breach.witnesses.is_empty() { {" for "}<code>{bindings(&breach.witnesses)}</code> }
                if !breach.conjunct.is_empty() { {":"}<br />{formula(&breach.conjunct)} }
            </p>
        </div>
    }
}
