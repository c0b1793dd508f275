//! The dialog that packs a student's answers into a link or a file.

use orrery_api::{Answer, Link};
use yew::prelude::*;

use crate::browser::{self, Store};
use crate::session::use_session;
use crate::tabs::parts::{counted, on_text};
use crate::widgets::{Copyable, Icon};

const NAME_KEY: &str = "orrery.student";

#[component]
pub fn HandIn() -> Html {
    let session = use_session();
    let student = use_state(|| Store::lasting().get(NAME_KEY).unwrap_or_default());
    use_effect_with((*student).clone(), |name| {
        Store::lasting().set(NAME_KEY, name);
    });
    let Some(work) = session.coursework() else { return Html::default() };
    let mut hand_in = work.hand_in(student.trim().into());
    // What is on the page counts, even where the browser stores nothing.
    let open = Answer { counts: work.progress().answer.counts, ..session.answer() };
    hand_in.answers.insert(work.exercise().id.clone(), open);
    let answers = counted(hand_in.answers.len(), "exercise");
    let link = Link { assignment: None, tab: None, hand_in: Some(hand_in), ..session.link() };
    let address =
        link.to_fragment().map(|fragment| format!("{}#{fragment}", browser::base_address()));
    let name =
        format!("{}.txt", if student.trim().is_empty() { "hand-in" } else { student.trim() });
    html! {
        <>
            <label class="dialog-row">
                {"Your name"}<input class="field" value={(*student).clone()} oninput={on_text(&student)} />
            </label>
            <p class="muted">{format!("This holds your answers to {answers}. They are graded again from scratch.")}</p>
            if let Ok(address) = address {
                <Copyable name="Hand-in link" text={address.clone()} />
                <div class="dialog-row">
                    <button class="button" onclick={move |_| browser::download(&name, "text/plain", &address)}>
                        <Icon name="download" />{"Download it as a file"}
                    </button>
                </div>
            } else {
                <p>{"Your answers are over the limit of 1 MB."}</p>
            }
        </>
    }
}
