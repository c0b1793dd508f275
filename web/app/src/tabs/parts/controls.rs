//! Buttons, and the handlers that most of them need.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::widgets::Icon;

/// A handler that gives a piece of state this value.
pub fn set<T: Clone + 'static, E>(state: &UseStateHandle<T>, value: T) -> Callback<E> {
    let state = state.setter();
    Callback::from(move |_| state.set(value.clone()))
}

/// A handler that keeps a piece of state equal to a field's text.
pub fn on_text(state: &UseStateHandle<String>) -> Callback<InputEvent> {
    let state = state.setter();
    Callback::from(move |event: InputEvent| {
        state.set(event.target_unchecked_into::<HtmlInputElement>().value());
    })
}

/// The list without the item if it has it, and with it otherwise.
pub fn toggled<T: Clone + PartialEq>(list: &[T], item: &T) -> Vec<T> {
    let others = list.iter().filter(|each| *each != item);
    others.chain((!list.contains(item)).then_some(item)).cloned().collect()
}

/// One of a few values, each with its name.
pub fn choice<T: Clone + PartialEq + 'static>(
    label: &'static str,
    state: &UseStateHandle<T>,
    options: impl IntoIterator<Item = (T, impl Into<Html>)>,
) -> Html {
    let options = options.into_iter().map(|(value, name)| {
        let pressed = (**state == value).to_string();
        html! { <button aria-pressed={pressed} onclick={set(state, value)}>{name.into()}</button> }
    });
    html! { <div class="segmented" role="group" aria-label={label}>{for options}</div> }
}

pub fn icon_button(icon: &'static str, label: &'static str, onclick: Callback<MouseEvent>) -> Html {
    html! {
        <button class="button small square" aria-label={label} title={label} {onclick}>
            <Icon name={icon} />
        </button>
    }
}
