//! The dialog of examples.

use orrery_api::{Language, Verdict};
use orrery_gallery::{Example, GROUPS};
use yew::prelude::*;

use crate::session::{Session, use_session};

#[component]
pub fn Examples() -> Html {
    let session = use_session();
    html! {
        for group in GROUPS.iter() {
            <section>
                <h3>{&group.title}</h3>
                <div class="cards">{for group.examples.iter().map(|it| card(&session, it))}</div>
            </section>
        }
    }
}

fn card(session: &Session, example: &'static Example) -> Html {
    let language = Language::of_file(&example.file).filter(|it| it.is_first_order());
    html! {
        <button class="card" data-closes="" onclick={session.on(|session, _| session.open(example.link()))}>
            <span class="card-title">
                <strong>{&example.title}</strong>
                if example.verdict == Verdict::Violated {
                    <span class="card-tag bad">{"has a bug"}</span>
                }
                if let Some(language) = language {
                    <span class="card-tag">{language.title()}</span>
                }
            </span>
            <span class="card-text">{&example.story}</span>
        </button>
    }
}
