//! A text to take away, with a button that copies it.

use gloo::utils::window;
use wasm_bindgen_futures::JsFuture;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::Icon;

#[derive(PartialEq, Properties)]
pub struct CopyableProps {
    pub name: &'static str,
    pub text: AttrValue,
}

#[component]
pub fn Copyable(props: &CopyableProps) -> Html {
    let field = use_node_ref();
    let label = use_state(|| ("copy", "Copy"));
    let copy = {
        let (field, label, text) = (field.clone(), label.setter(), props.text.clone());
        move |_| {
            field.cast::<HtmlInputElement>().iter().for_each(HtmlInputElement::select);
            let (label, text) = (label.clone(), text.clone());
            yew::platform::spawn_local(async move {
                // A page served over plain HTTP has no clipboard.
                let copied = window().is_secure_context()
                    && JsFuture::from(window().navigator().clipboard().write_text(&text))
                        .await
                        .is_ok();
                label.set(if copied { ("check", "Copied") } else { ("copy", "Press Ctrl+C") });
            });
        }
    };
    html! {
        <section>
            <h3>{props.name}</h3>
            <div class="dialog-row">
                <input ref={field} class="field" readonly=true aria-label={props.name} value={&props.text} />
                <button class="button" onclick={copy}><Icon name={label.0} />{label.1}</button>
            </div>
        </section>
    }
}
