//! A modal dialog, open for as long as it is rendered. The browser traps and restores the focus.

use wasm_bindgen::UnwrapThrowExt;
use web_sys::HtmlDialogElement;
use yew::prelude::*;

use super::Icon;

#[derive(PartialEq, Properties)]
pub struct DialogProps {
    pub title: AttrValue,
    pub on_close: Callback<()>,
    #[prop_or_default]
    pub class: Classes,
    pub children: Html,
}

/// An element inside that has `data-closes` closes the dialog when clicked, as does the backdrop.
#[component]
pub fn Dialog(props: &DialogProps) -> Html {
    let node = use_node_ref();
    use_effect_with(node.clone(), |node| {
        if let Some(dialog) = node.cast::<HtmlDialogElement>() {
            dialog.show_modal().unwrap_throw();
        }
    });
    let close_if = |closes: fn(&web_sys::Element) -> bool| {
        let node = node.clone();
        move |event: MouseEvent| {
            if let Some(dialog) = node.cast::<HtmlDialogElement>()
                && closes(&event.target_unchecked_into())
            {
                dialog.close();
            }
        }
    };
    let onclick = close_if(|target| target.closest("[data-closes]").unwrap_throw().is_some());
    // On the press, since a selection dragged out of the dialog also ends in a click on it.
    let onmousedown = close_if(|target| target.tag_name() == "DIALOG");
    html! {
        <dialog ref={node.clone()} class={classes!("dialog", props.class.clone())}
            aria-label={&props.title} onclose={props.on_close.reform(drop)} {onclick} {onmousedown}>
            <div class="dialog-head">
                <h2>{&props.title}</h2>
                <button class="button quiet square" aria-label="Close" data-closes="">
                    <Icon name="cross" />
                </button>
            </div>
            <div class="dialog-body" tabindex="0">{props.children.clone()}</div>
        </dialog>
    }
}

#[derive(PartialEq, Properties)]
pub struct DialogButtonProps {
    /// Names both the button and the dialog.
    pub title: AttrValue,
    pub label: Html,
    /// Of the button.
    #[prop_or_default]
    pub class: Classes,
    #[prop_or_default]
    pub wide: bool,
    pub children: Html,
}

/// A button that opens a dialog. The children exist only while it is open.
#[component]
pub fn DialogButton(props: &DialogButtonProps) -> Html {
    let open = use_state(|| false);
    let set_open = Callback::from({
        let open = open.setter();
        move |value| open.set(value)
    });
    html! {
        <>
            <button class={classes!("button", props.class.clone())} aria-haspopup="dialog"
                aria-label={&props.title} title={&props.title} onclick={set_open.reform(|_| true)}>
                {props.label.clone()}
            </button>
            if *open {
                <Dialog title={&props.title} class={classes!(props.wide.then_some("wide"))}
                    on_close={set_open.reform(|()| false)}>
                    {props.children.clone()}
                </Dialog>
            }
        </>
    }
}
