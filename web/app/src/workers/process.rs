//! One worker, which answers one request at a time and is replaced whenever it has to be ended.

use orrery_api::{Event, EventBody, Request};
use wasm_bindgen::prelude::*;
use yew::Callback;

#[wasm_bindgen(js_namespace = Orrery)]
extern "C" {
    /// See `web/js/engine.ts`.
    type Engine;

    #[wasm_bindgen(constructor)]
    fn new(on_event: &Listener<Vec<u8>>, on_failure: &Listener<String>) -> Engine;

    #[wasm_bindgen(method)]
    fn send(this: &Engine, request: &str, seconds: f64, megabytes: u32, is_basic: bool);

    #[wasm_bindgen(method)]
    fn cancel(this: &Engine);
}

type Listener<T> = Closure<dyn Fn(T)>;

#[derive(Clone, Copy)]
pub struct Allowance {
    /// May be infinite.
    pub seconds: f64,
    pub megabytes: u32,
}

pub enum Outcome {
    Event(EventBody),
    /// The worker died, and this sentence says why. The next request gets a fresh one.
    Failed(String),
}

pub struct Process {
    engine: Engine,
    _listeners: (Listener<Vec<u8>>, Listener<String>),
}

impl Process {
    pub fn new(on_outcome: Callback<Outcome>) -> Self {
        let on_failure = on_outcome.reform(Outcome::Failed);
        let on_failure = Listener::new(move |reason| on_failure.emit(reason));
        let on_event = Listener::new(move |json: Vec<u8>| {
            let json = str::from_utf8(&json).expect("JSON is UTF-8");
            on_outcome.emit(match serde_json::from_str::<Event>(json) {
                Ok(event) => Outcome::Event(event.body),
                Err(error) => Outcome::Failed(format!("The answer could not be read: {error}.")),
            });
        });
        Self { engine: Engine::new(&on_event, &on_failure), _listeners: (on_event, on_failure) }
    }

    /// Cancels any request that is still unanswered.
    pub fn send(&self, request: &Request, allowance: Allowance) {
        let json = serde_json::to_string(request).expect("a request has only string keys");
        self.engine.send(&json, allowance.seconds, allowance.megabytes, request.is_basic());
    }

    /// Nothing more is heard of the current request.
    pub fn cancel(&self) {
        self.engine.cancel();
    }
}
