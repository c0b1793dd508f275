//! Small services of the browser.

use gloo::file::{Blob, ObjectUrl};
use gloo::timers::callback::Timeout;
use gloo::utils::{document, history, window};
use wasm_bindgen::prelude::*;
use web_sys::{HtmlAnchorElement, Storage};

#[wasm_bindgen]
extern "C" {
    /// Milliseconds since the page opened.
    #[wasm_bindgen(js_namespace = performance)]
    pub fn now() -> f64;
}

pub fn download(name: &str, mime: &str, text: &str) {
    let url = ObjectUrl::from(Blob::new_with_options(text, Some(mime)));
    let anchor: HtmlAnchorElement = document().create_element("a").unwrap_throw().unchecked_into();
    anchor.set_href(&url);
    anchor.set_download(name);
    anchor.click();
    // Dropping the address revokes it, and the browser may not have read it yet.
    Timeout::new(60_000, move || drop(url)).forget();
}

pub fn is_embedded() -> bool {
    let query = window().location().search().unwrap_or_default();
    query.split(['?', '&']).any(|part| part.split('=').next() == Some("embed"))
}

/// With its `#`, or empty.
pub fn fragment() -> String {
    window().location().hash().unwrap_or_default()
}

pub fn clear_fragment() {
    let address = window().location().href().unwrap_or_default();
    if let Some((address, _)) = address.split_once('#') {
        // If the browser refuses, the address bar merely goes on showing the old link.
        let _ = history().replace_state_with_url(&JsValue::NULL, "", Some(address));
    }
}

/// The page's address, without query or fragment.
pub fn base_address() -> String {
    let address = window().location().href().unwrap_or_default();
    address.split(['?', '#']).next().unwrap_or_default().into()
}

/// Storage that the browser may refuse, as it does in some iframes, or find full.
pub struct Store(Option<Storage>);

impl Store {
    pub fn lasting() -> Self {
        Self(window().local_storage().ok().flatten())
    }

    /// Survives a reload, and is not shared with other tabs.
    pub fn of_tab() -> Self {
        Self(window().session_storage().ok().flatten())
    }

    pub fn get(&self, key: &str) -> Option<String> {
        self.0.as_ref()?.get_item(key).ok()?
    }

    /// Whether the value was kept.
    pub fn set(&self, key: &str, value: &str) -> bool {
        self.0.as_ref().is_some_and(|storage| storage.set_item(key, value).is_ok())
    }

    pub fn remove(&self, key: &str) {
        if let Some(storage) = &self.0 {
            storage.remove_item(key).unwrap_throw();
        }
    }

    pub fn keys(&self) -> Vec<String> {
        let Some(storage) = &self.0 else { return vec![] };
        (0..storage.length().unwrap_or(0)).filter_map(|index| storage.key(index).ok()?).collect()
    }
}
