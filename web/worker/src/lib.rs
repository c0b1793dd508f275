//! The engine behind JSON strings. `web/js/workers/worker.ts` loads it and lends it a clock and a
//! channel. The two programs in `bin/` differ only in how much of the engine they link.

use orrery_engine::Budget;
use orrery_engine::api::{Event, EventBody, Request};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = host, js_name = isOverdue)]
    fn is_overdue() -> bool;

    #[wasm_bindgen(js_namespace = host, js_name = sendEvent)]
    fn send_event(kind: &str, json: &[u8]);

    #[wasm_bindgen(js_namespace = host, js_name = notePanic)]
    fn note_panic(message: &str);
}

type Engine = fn(&Request, &Budget, &mut dyn FnMut(Event));

pub fn report_panics() {
    std::panic::set_hook(Box::new(|panic| note_panic(&panic.to_string())));
}

pub fn answer(engine: Engine, request: &str, megabytes: usize) -> Result<(), JsError> {
    let request: Request = serde_json::from_str(request)?;
    let budget =
        Budget::unlimited().with_clock(is_overdue).with_memory(megabytes.saturating_mul(1 << 20));
    engine(&request, &budget, &mut |mut event| {
        if let EventBody::Partial(report) | EventBody::Done(report) = &mut event.body {
            report.abridge();
        }
        let kind = match event.body {
            EventBody::Progress(_) => "progress",
            EventBody::Partial(_) => "partial",
            _ => "final",
        };
        send_event(kind, &serde_json::to_vec(&event).expect("events have only string keys"));
    });
    Ok(())
}
