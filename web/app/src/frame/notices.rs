//! Messages that are not about the model, such as a damaged link or a new release.

use gloo::utils::window;
use wasm_bindgen::prelude::*;
use yew::prelude::*;

use crate::session::use_session;
use crate::widgets::Icon;

const NEW_RELEASE: &str = "A new release of Orrery is ready. Reloading keeps your work.";

#[wasm_bindgen(js_namespace = Orrery)]
extern "C" {
    /// See `web/js/offline.ts`.
    #[wasm_bindgen(js_name = keepOffline)]
    fn keep_offline(on_update: JsValue);
}

#[component]
pub fn Notices() -> Html {
    let session = use_session();
    use_effect_with((), {
        let session = session.clone();
        |()| {
            keep_offline(
                Closure::<dyn Fn()>::new(move || session.notify(NEW_RELEASE)).into_js_value(),
            )
        }
    });
    let notice = |message: &String| {
        let dismissed = message.clone();
        html! {
            <div class="notice">
                <p>{message}</p>
                if message == NEW_RELEASE {
                    <button class="button small" onclick={|_| window().location().reload().unwrap_throw()}>
                        {"Reload"}
                    </button>
                }
                <button class="button quiet square" aria-label="Dismiss"
                    onclick={session.on(move |session, _| session.dismiss(dismissed.clone()))}>
                    <Icon name="cross" />
                </button>
            </div>
        }
    };
    html! { <div class="notices" role="alert">{for session.notices().iter().map(notice)}</div> }
}
