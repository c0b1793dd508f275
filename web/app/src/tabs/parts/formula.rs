//! Formulas, with their leading quantifiers set back so that the eye goes to what they say.

use orrery_api::Invariant;
use yew::prelude::*;

const QUANTIFIERS: [&str; 4] = ["forall ", "exists ", "∀", "∃"];

pub fn formula(text: &str) -> Html {
    let mut body = text;
    while QUANTIFIERS.iter().any(|word| body.starts_with(word))
        && let Some((_, rest)) = body.split_once(". ")
    {
        body = rest;
    }
    let prefix = &text[..text.len() - body.len()];
    html! {
        <code class="formula"><span class="prefix">{prefix}</span><span class="body">{body}</span></code>
    }
}

pub fn invariant_list(invariants: &[Invariant]) -> Html {
    let item = |invariant: &Invariant| {
        html! {
            <li data-testid="lemma">
                if let Some(phase) = &invariant.phase { <span class="tag">{phase}</span> }
                {formula(&invariant.formula)}
            </li>
        }
    };
    html! { if !invariants.is_empty() { <ol class="lemmas">{for invariants.iter().map(item)}</ol> } }
}
