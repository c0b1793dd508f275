//! The engine behind JSON strings. `web/js/workers/worker.ts` loads it and lends it a clock and a channel.

use orrery_engine::Budget;
use orrery_engine::api::{EventBody, Request};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance)]
    fn now() -> f64;

    #[wasm_bindgen(js_namespace = host, js_name = sendEvent)]
    fn send_event(kind: &str, json: &str);

    #[wasm_bindgen(js_namespace = host, js_name = notePanic)]
    fn note_panic(message: &str);
}

fn main() {
    std::panic::set_hook(Box::new(|panic| note_panic(&panic.to_string())));
}

/// `seconds` may be infinite.
#[wasm_bindgen]
pub fn answer(request: &str, seconds: f64, megabytes: usize) -> Result<(), JsError> {
    let request: Request = serde_json::from_str(request)?;
    let deadline = now() + seconds * 1000.0;
    let budget = Budget::unlimited()
        .with_clock(move || now() > deadline)
        .with_memory(megabytes.saturating_mul(1 << 20));
    orrery_engine::answer(&request, &budget, &mut |event| {
        let kind = match event.body {
            EventBody::Progress(_) => "progress",
            EventBody::Partial(_) => "partial",
            _ => "final",
        };
        send_event(kind, &serde_json::to_string(&event).expect("events have only string keys"));
    });
    Ok(())
}
