//! The editor's pane, with the document's name, its language and the buttons for files.

use orrery_api::{Document, Language, Link};
use web_sys::{HtmlElement, HtmlInputElement, HtmlSelectElement};
use yew::prelude::*;

use super::{drafts::DraftList, editor::Editor, files};
use crate::browser;
use crate::session::{Session, use_session};
use crate::widgets::{DialogButton, Icon};

const NEW_TEXT: &str = "#lang ivy1.7

type node

relation done(N:node)

after init {
    done(N) := false;
}

action finish(n:node) = {
    require ~done(n);
    done(n) := true;
}

export finish
";

#[component]
pub fn Source() -> Html {
    let session = use_session();
    let picker = use_node_ref();
    let pick = Callback::from({
        let picker = picker.clone();
        move |_| picker.cast::<HtmlElement>().iter().for_each(HtmlElement::click)
    });
    let rename = session.on(|session, event: InputEvent| {
        session.rename(event.target_unchecked_into::<HtmlInputElement>().value());
    });
    html! {
        <section class="pane source" aria-label="Source">
            <div class="source-head">
                <input class="field" aria-label="Name" spellcheck="false" value={session.name().to_owned()}
                    oninput={rename} />
                <div class="source-tools">
                    {language_menu(&session)}
                    if !browser::is_embedded() {
                        {tool("New", "new", session.on(open_new))}
                        {tool("Open a file", "folder", pick)}
                        <input ref={picker} type="file" hidden=true onchange={session.on(open_picked)} />
                    }
                    {tool("Download", "download", session.on(|session, _| files::download(session)))}
                    <DialogButton title="Drafts" class="quiet small" label={html! {
                        <><Icon name="clock" /><span class="wide-only">{"Drafts"}</span></>
                    }}><DraftList /></DialogButton>
                </div>
            </div>
            <Editor />
        </section>
    }
}

fn tool(name: &'static str, icon: &'static str, onclick: Callback<MouseEvent>) -> Html {
    html! {
        <button class="button quiet square" aria-label={name} title={name} {onclick}>
            <Icon name={icon} />
        </button>
    }
}

fn language_menu(session: &Session) -> Html {
    let onchange = session.on(|session, event: Event| {
        let index = event.target_unchecked_into::<HtmlSelectElement>().selected_index();
        session.set_language(Language::ALL[index as usize]);
    });
    // `selected` has no effect on an option that the user has touched, so each change replaces them.
    let chosen = session.language();
    html! {
        <select class="field" aria-label="Language" {onchange}>
            for language in Language::ALL {
                <option key={format!("{language:?} {chosen:?}")} selected={language == chosen}>
                    {language.title()}
                </option>
            }
        </select>
    }
}

fn open_new(session: &Session, _: MouseEvent) {
    let document = Document { language: None, text: NEW_TEXT.into() };
    session.open(Link { document, ..Link::default() });
}

fn open_picked(session: &Session, event: Event) {
    let picker: HtmlInputElement = event.target_unchecked_into();
    files::open(session, picker.files());
    // Otherwise picking the same file again would be no change.
    picker.set_value("");
}
