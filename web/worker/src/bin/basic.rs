//! All that a first result needs, in a small download.

use wasm_bindgen::prelude::*;

fn main() {
    orrery_worker::report_panics();
}

#[wasm_bindgen]
pub fn answer(request: &str, megabytes: usize) -> Result<(), JsError> {
    orrery_worker::answer(orrery_engine::answer_basic, request, megabytes)
}
