//! Light or dark: the system's choice, unless the user has made one.

use gloo::utils::document_element;
use wasm_bindgen::UnwrapThrowExt;

use crate::browser::Store;

const KEY: &str = "orrery.theme";
pub const THEMES: [&str; 3] = ["system", "light", "dark"];

pub fn chosen() -> String {
    Store::lasting().get(KEY).unwrap_or_else(|| THEMES[0].into())
}

pub fn choose(theme: &str) {
    Store::lasting().set(KEY, theme);
    apply(theme);
}

pub fn apply(theme: &str) {
    document_element().set_attribute("data-theme", theme).unwrap_throw();
}
