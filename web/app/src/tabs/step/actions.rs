//! What can happen next, and what cannot.

use gloo::utils::{body, document};
use indexmap::IndexMap;
use orrery_api::{Breach, Move, Position};
use web_sys::HtmlElement;
use yew::prelude::*;

use crate::session::{Session, use_session};
use crate::tabs::parts::{Shared, bindings, set, source_link, toggled};
use crate::widgets::Term;

const MOVES_AT_FIRST: usize = 9;

#[derive(PartialEq, Properties)]
pub struct ActionsProps {
    pub position: Shared<Position>,
    pub on_move: Callback<Move>,
}

#[component]
pub fn Actions(ActionsProps { position, on_move }: &ActionsProps) -> Html {
    let (session, unfolded) = (use_session(), use_state(Vec::<String>::new));
    let (panel, pressed) = (use_node_ref(), use_mut_ref(|| false));
    use_effect_with((panel.clone(), position.clone()), {
        let pressed = pressed.clone();
        move |(panel, _)| keep_focus(panel, pressed.take())
    });
    let on_move = on_move.reform(move |step| {
        pressed.replace(true);
        step
    });

    let mut groups: IndexMap<&String, Vec<&(Move, bool)>> = IndexMap::new();
    for entry in &position.enabled {
        groups.entry(&entry.0.action).or_default().push(entry);
    }
    let groups = groups.into_iter().map(|(action, mut moves)| {
        moves.sort_by_key(|(_, changes)| !changes);
        let shown = if unfolded.contains(action) { moves.len() } else { MOVES_AT_FIRST };
        let parameters = Vec::from_iter(moves[0].0.arguments.keys().map(String::as_str)).join(", ");
        let has_twin = |step: &Move| moves.iter().filter(|(m, _)| m.arguments == step.arguments).count() > 1;
        html! {
            <li key={action.as_str()} class="action">
                <code><strong>{action}</strong>if !parameters.is_empty() { {format!("({parameters})")} }</code>
                <div class="moves">
                    {for moves.iter().take(shown).map(|entry| button(entry, has_twin(&entry.0), &on_move))}
                    if moves.len() > shown {
                        <button class="link" onclick={set(&unfolded, toggled(&unfolded, action))}>
                            {format!("{} more", moves.len() - shown)}
                        </button>
                    }
                </div>
            </li>
        }
    });
    html! {
        <section class="actions" ref={panel} tabindex="-1" aria-label="Actions">
            <h2>{"Enabled"}</h2>
            if position.enabled.is_empty() {
                <p>{"None. This is a "}<Term name="deadlock">{"deadlock"}</Term>{"."}</p>
            }
            <ul data-testid="enabled">{for groups}</ul>
            if position.truncated {
                <p class="muted">{format!("Only the first {} moves are listed.", position.enabled.len())}</p>
            }
            if !position.disabled.is_empty() {
                <h2>{"Disabled"}</h2>
                <ul data-testid="disabled">{disabled(&session, &position.disabled)}</ul>
            }
        </section>
    }
}

/// The button that was pressed may be gone from the new state, and the focus with it.
fn keep_focus(panel: &NodeRef, was_pressed: bool) {
    let is_lost = document().active_element().is_none_or(|element| element == *body());
    if let Some(panel) = panel.cast::<HtmlElement>().filter(|_| was_pressed && is_lost) {
        let options = web_sys::FocusOptions::new();
        options.set_prevent_scroll(true);
        _ = panel.focus_with_options(&options);
    }
}

/// Choices are spelled out only where the arguments do not tell two moves apart.
fn button((step, changes): &(Move, bool), has_twin: bool, on_move: &Callback<Move>) -> Html {
    let arguments = Vec::from_iter(step.arguments.values().map(String::as_str)).join(", ");
    let choices = if has_twin { bindings(&step.choices) } else { String::new() };
    let (action, step) = (format!("{} ", step.action), step.clone());
    html! {
        <button class={classes!("move", (!changes).then_some("idle"))}
            title={(!changes).then_some("Changes nothing")} onclick={on_move.reform(move |_| step.clone())}>
            <span class="visually-hidden">{action}</span>
            if arguments.is_empty() && choices.is_empty() { {"take"} } else { {arguments} }
            if !choices.is_empty() { <span class="choices">{choices}</span> }
        </button>
    }
}

/// One entry for each guard that stops an action, which opens into the arguments that it stops.
fn disabled(session: &Session, all: &[(Move, Breach)]) -> Html {
    let mut guards: IndexMap<_, Vec<&(Move, Breach)>> = IndexMap::new();
    for entry @ (step, guard) in all {
        guards.entry((&step.action, &guard.conjunct)).or_default().push(entry);
    }
    let case = |(step, guard): &&(Move, Breach)| {
        html! {
            <li>
                <code>{step.to_string()}</code>
                if !guard.witnesses.is_empty() { {" for "}<code>{bindings(&guard.witnesses)}</code> }
            </li>
        }
    };
    let entries = guards.into_iter().map(|((action, conjunct), cases)| {
        html! {
            <li class="action blocked">
                <p><code>{action}</code>{" needs "}{source_link(session, conjunct, cases[0].1.location)}</p>
                if let [only] = &cases[..] {
                    if !only.0.arguments.is_empty() || !only.1.witnesses.is_empty() { <ul>{case(only)}</ul> }
                } else {
                    <details>
                        <summary><code>{cases[0].0.to_string()}</code>{" and more"}</summary>
                        <ul>{for cases.iter().map(case)}</ul>
                    </details>
                }
            </li>
        }
    });
    entries.collect()
}
