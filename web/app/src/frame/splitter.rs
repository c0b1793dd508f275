//! The handle between the two panes.

use gloo::utils::document_element;
use wasm_bindgen::UnwrapThrowExt;
use web_sys::Element;
use yew::prelude::*;

use super::picking;

/// The editor's share of the width, in per cent.
const LEAST: i32 = 15;
const MOST: i32 = 75;

#[component]
pub fn Splitter() -> Html {
    let share = use_state_eq(|| 45);
    use_effect_with(*share, |share| {
        document_element().set_attribute("style", &format!("--split:{share}%")).unwrap_throw();
    });
    let set = Callback::from({
        let share = share.setter();
        move |to: i32| share.set(to.clamp(LEAST, MOST))
    });
    let onpointerdown = |event: PointerEvent| {
        event.prevent_default();
        event
            .target_unchecked_into::<Element>()
            .set_pointer_capture(event.pointer_id())
            .unwrap_throw();
    };
    let onpointermove = picking(&set, |event: PointerEvent| {
        let held = event.target_unchecked_into::<Element>().has_pointer_capture(event.pointer_id());
        held.then(|| 100 * event.client_x() / document_element().client_width().max(1))
    });
    let now = *share;
    let onkeydown = picking(&set, move |event: KeyboardEvent| match &*event.key() {
        "ArrowLeft" => Some(now - 5),
        "ArrowRight" => Some(now + 5),
        _ => None,
    });
    html! {
        <div class="splitter" role="separator" tabindex="0" aria-label="Width of the editor"
            aria-orientation="vertical" aria-valuenow={now.to_string()}
            aria-valuemin={LEAST.to_string()} aria-valuemax={MOST.to_string()}
            {onpointerdown} {onpointermove} {onkeydown} />
    }
}
