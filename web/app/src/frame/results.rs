//! The pane of results: the banner, the tab strip and the chosen tab.

use gloo::utils::document;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;
use yew::prelude::*;

use super::banner::Banner;
use crate::session::{Session, use_session};
use crate::tabs::Tab;

#[component]
pub fn Results() -> Html {
    let session = use_session();
    let chosen = session.tab();
    let button = |tab: Tab| {
        html! {
            <button role="tab" id={id(tab)} aria-controls="panel"
                aria-selected={(tab == chosen).to_string()}
                tabindex={if tab == chosen { "0" } else { "-1" }}
                onclick={session.on(move |session, _| session.set_tab(tab))}>
                {tab.title()}
            </button>
        }
    };
    // A new key gives each document and each tab fresh components, with nothing selected.
    let key = format!("{}-{}", session.opened(), chosen.name());
    html! {
        <section class="pane results" aria-label="Results">
            <Banner key="banner" />
            <div key="tabs" class="tabs" role="tablist" aria-label="Views" onkeydown={session.on(move_by_key)}>
                {for tabs(&session).into_iter().map(button)}
            </div>
            <div {key} id="panel" class="panel" role="tabpanel" aria-labelledby={id(chosen)} tabindex="0">
                {chosen.view()}
            </div>
        </section>
    }
}

fn tabs(session: &Session) -> Vec<Tab> {
    Tab::ALL.into_iter().filter(|tab| tab.applies(session)).collect()
}

fn id(tab: Tab) -> String {
    format!("tab-{}", tab.name())
}

fn move_by_key(session: &Session, event: KeyboardEvent) {
    let tabs = tabs(session);
    let at = tabs.iter().position(|tab| *tab == session.tab()).unwrap_or_default();
    let tab = match &*event.key() {
        "ArrowRight" => tabs[(at + 1) % tabs.len()],
        "ArrowLeft" => tabs[(at + tabs.len() - 1) % tabs.len()],
        "Home" => tabs[0],
        "End" => tabs[tabs.len() - 1],
        _ => return,
    };
    event.prevent_default();
    session.set_tab(tab);
    if let Some(button) = document().get_element_by_id(&id(tab)) {
        let _ = button.unchecked_into::<HtmlElement>().focus();
    }
}
