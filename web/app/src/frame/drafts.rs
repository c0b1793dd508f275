//! The dialog of drafts.

use js_sys::Date;
use wasm_bindgen::JsValue;
use yew::prelude::*;

use crate::drafts::{Draft, DraftRef};
use crate::session::use_session;
use crate::widgets::Icon;

#[component]
pub fn DraftList() -> Html {
    let session = use_session();
    // Deleting takes two clicks. This is the draft that has had the first.
    let doomed = use_state(|| None);
    let drafts = session.drafts().borrow().list();
    let row = |(id, draft): (String, Draft)| {
        let name = draft.content.name.clone().unwrap_or_default();
        let details = details(&draft);
        let reference = DraftRef { id: id.clone(), saved: draft.saved };
        let open = session.on(move |it, _| it.open_draft(draft.content.clone(), reference.clone()));
        let is_doomed = doomed.as_ref() == Some(&id);
        let delete = session.on({
            let (id, doomed) = (id.clone(), doomed.setter());
            move |session, _| {
                if is_doomed {
                    session.drafts().borrow_mut().delete(&id);
                }
                doomed.set(Some(id.clone()));
            }
        });
        html! {
            <div key={id} class="dialog-row">
                <button class="card" data-closes="" onclick={open}>
                    <span class="card-title"><strong>{&name}</strong></span>
                    <span class="card-text">{details}</span>
                </button>
                <button class={classes!("button", (!is_doomed).then_some("quiet square"))} onclick={delete}
                    aria-label={(!is_doomed).then(|| format!("Delete {name}"))}>
                    <Icon name="trash" />{is_doomed.then_some("Delete for good")}
                </button>
            </div>
        }
    };
    html! {
        <>
            <p class="muted">
                {drafts.is_empty().then_some("There are none yet. ")}
                {"Whatever you edit is kept here, in this browser only."}
            </p>
            <>{for drafts.into_iter().map(row)}</>
        </>
    }
}

fn details(draft: &Draft) -> String {
    let saved = Date::new(&(draft.saved as f64).into());
    let saved = String::from(saved.to_locale_string("default", &JsValue::UNDEFINED));
    format!("{saved} · {} lines", draft.content.document.text.lines().count())
}
