//! The dialog that offers a link, the code to embed it, and a file if the link is long.

use yew::prelude::*;

use super::files;
use crate::browser;
use crate::session::use_session;
use crate::widgets::{Copyable, Icon};

/// Past this many characters, mail and chat programs tend to cut a link.
const LONG_LINK: usize = 8000;

#[component]
pub fn Share() -> Html {
    let session = use_session();
    let fragment = use_memo((), |()| session.link().to_fragment());
    let base = browser::base_address();
    let warning = match &*fragment {
        Err(_) => Some("This text is over the limit of 1 MB, so it has no link.".into()),
        Ok(fragment) => (fragment.len() > LONG_LINK).then(|| {
            let length = fragment.len();
            format!("This link has {length} characters, and may be cut short. A file is safer.")
        }),
    };
    html! {
        <>
            if let Some(warning) = warning {
                <div class="dialog-row">
                    <p>{warning}</p>
                    <button class="button primary" onclick={session.on(|it, _| files::download(it))}>
                        <Icon name="download" />{"Download the file"}
                    </button>
                </div>
            }
            if let Ok(fragment) = &*fragment {
                <p class="muted">
                    {"The link itself holds the text, the sizes, the tab and the trace. Nothing is uploaded."}
                </p>
                <Copyable name="Link" text={format!("{base}#{fragment}")} />
                <Copyable name="Embed in a page" text={format!(
                    r#"<iframe src="{base}?embed#{fragment}" title="Orrery" width="100%" height="600"></iframe>"#
                )} />
            }
        </>
    }
}
