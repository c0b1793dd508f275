//! Opening, dropping and downloading files.

use gloo::events::{EventListener, EventListenerOptions};
use gloo::file::File;
use gloo::file::futures::read_as_text;
use gloo::utils::window;
use orrery_api::{Document, ExerciseSet, Language, Link, limits};
use wasm_bindgen::JsCast;
use web_sys::FileList;
use yew::prelude::*;

use crate::browser;
use crate::session::Session;

pub fn open(session: &Session, files: Option<FileList>) {
    let Some(file) = files.and_then(|files| files.get(0)).map(File::from) else { return };
    let session = session.clone();
    yew::platform::spawn_local(async move {
        match read(&file).await {
            Ok(link) => session.open(link),
            Err(reason) => session.notify(format!("{} was not opened: {reason}.", file.name())),
        }
    });
}

async fn read(file: &File) -> Result<Link, String> {
    if file.size() > limits::SOURCE_BYTES as u64 {
        return Err("it is over the limit of 1 MB".into());
    }
    let text = read_as_text(file).await.map_err(|error| error.to_string())?;
    if ExerciseSet::is_meant_by(&text) {
        let set: ExerciseSet = text.parse().map_err(|error| format!("{error}"))?;
        return Ok(set.link_to(&set.exercises[0]));
    }
    let document = Document { language: Language::of_file(&file.name()), text };
    Ok(Link { name: Some(file.name()), document, ..Link::default() })
}

pub fn download(session: &Session) {
    let name = session.name();
    let stem = Language::of_file(name).and(name.rsplit_once('.')).map_or(name, |(stem, _)| stem);
    let name = format!("{}.{}", stem.replace(' ', "_"), session.language().extension());
    // As `text/plain`, some browsers would add `.txt` to the name.
    browser::download(&name, "application/octet-stream", &session.input().document.text);
}

/// Opens a file that is dropped anywhere on the page. Says whether one is being dragged over it.
#[hook]
pub fn use_dropping(session: &Session) -> bool {
    let dropping = use_state_eq(|| false);
    let (session, setter) = (session.clone(), dropping.setter());
    use_effect_with((), move |()| {
        let handle = move |event: &Event| {
            let event: &DragEvent = event.unchecked_ref();
            let Some(transfer) = event.data_transfer() else { return };
            if transfer.types().includes(&"Files".into(), 0) {
                event.prevent_default();
                setter.set(event.type_() == "dragover");
                if event.type_() == "drop" {
                    open(&session, transfer.files());
                }
            }
        };
        let options = EventListenerOptions::enable_prevent_default();
        let listeners = ["dragover", "dragleave", "drop"]
            .map(|name| EventListener::new_with_options(&window(), name, options, handle.clone()));
        move || drop(listeners)
    });
    *dropping
}
