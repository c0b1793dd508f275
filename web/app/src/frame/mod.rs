//! What surrounds the results: the bar, the editor, the banner and the dialogs.

mod banner;
mod bar;
mod drafts;
mod editor;
mod examples;
mod files;
mod help;
mod notices;
mod options;
mod results;
mod share;
mod sizes;
mod source;
mod splitter;
pub mod theme;
mod tour;

use gloo::events::EventListener;
use gloo::utils::{document, window};
use wasm_bindgen::JsCast;
use yew::prelude::*;

use crate::browser;
use crate::session::{Session, use_session};

#[component]
pub fn Frame() -> Html {
    let session = use_session();
    let touring = use_state(tour::is_due);
    let dropping = files::use_dropping(&session);
    use_effect_with(session.name().to_owned(), |name| {
        document().set_title(&format!("{name} · Orrery"));
    });
    use_effect_with(session.clone(), |session| {
        let session = session.clone();
        let run = move |event: &Event| run_by_key(&session, event.unchecked_ref());
        let listener = EventListener::new(&window(), "keydown", run);
        move || drop(listener)
    });
    let set_touring = Callback::from({
        let touring = touring.setter();
        move |on| touring.set(on)
    });
    let embedded = browser::is_embedded().then_some("embedded");
    html! {
        <div class={classes!("frame", embedded, dropping.then_some("dropping"))}>
            <bar::Bar on_tour={set_touring.reform(|()| true)} />
            <notices::Notices />
            <main class="panes">
                <source::Source />
                <splitter::Splitter />
                <results::Results />
            </main>
            if *touring {
                <tour::Tour on_end={set_touring.reform(|()| false)} />
            }
        </div>
    }
}

fn run_by_key(session: &Session, event: &KeyboardEvent) {
    if (event.ctrl_key() || event.meta_key()) && event.key() == "Enter" {
        bar::run_or_stop(session);
    }
}

/// A handler that calls `callback` for just those events that `pick` makes something of.
fn picking<E, T: 'static>(
    callback: &Callback<T>,
    pick: impl Fn(E) -> Option<T> + 'static,
) -> Callback<E> {
    let callback = callback.clone();
    Callback::from(move |event| pick(event).into_iter().for_each(|value| callback.emit(value)))
}
