//! The two events of an element that Yew cannot listen to.

use gloo::events::{EventListener, EventListenerOptions};
use wasm_bindgen::prelude::*;
use web_sys::{Element, ResizeObserver};
use yew::prelude::*;

/// Listens until it is dropped.
pub struct Watchers {
    observer: ResizeObserver,
    _on_resize: Closure<dyn Fn()>,
    _on_wheel: EventListener,
}

impl Watchers {
    pub fn new(element: &Element, on_resize: Callback<()>, on_wheel: Callback<WheelEvent>) -> Self {
        let on_resize = Closure::<dyn Fn()>::new(move || on_resize.emit(()));
        let observer = ResizeObserver::new(on_resize.as_ref().unchecked_ref()).unwrap_throw();
        observer.observe(element);
        // Yew listens at the root, where a wheel listener is passive and cannot stop the scroll.
        let active = EventListenerOptions::enable_prevent_default();
        let on_wheel = EventListener::new_with_options(element, "wheel", active, move |event| {
            event.prevent_default();
            on_wheel.emit(event.clone().unchecked_into());
        });
        Self { observer, _on_resize: on_resize, _on_wheel: on_wheel }
    }
}

impl Drop for Watchers {
    fn drop(&mut self) {
        self.observer.disconnect();
    }
}
