//! The two searches that the reader starts: for a proof, and for a violation at any size.

use orrery_api::{InferMethod, Task};
use web_sys::HtmlSelectElement;
use yew::prelude::*;

use crate::session::{Run, Session, use_session};
use crate::tabs::parts::{
    counted, figures, insert_button, invariant_list, notes, on_text, outcome, properties,
};
use crate::widgets::Icon;

const INFER: Task = Task::Infer { method: InferMethod::Auto };
const METHODS: [(InferMethod, &str); 3] = [
    (InferMethod::Auto, "by any method"),
    (InferMethod::Updr, "by UPDR"),
    (InferMethod::Phases, "from its phases"),
];

#[component]
pub fn SearchBar() -> Html {
    let (session, steps, chosen) = (use_session(), use_state(|| "5".to_string()), use_state(|| 0));
    let has_phases = session.analysis().is_some_and(|analysis| analysis.has_diagram);
    let methods = &METHODS[..if has_phases { 3 } else { 2 }];
    let (method, _) = *methods.get(*chosen).unwrap_or(&METHODS[0]);
    let onchange = Callback::from(move |event: Event| {
        chosen.set(event.target_unchecked_into::<HtmlSelectElement>().selected_index() as usize);
    });
    let depth = steps.parse().ok();
    let onsubmit = session.on(move |session, event: SubmitEvent| {
        event.prevent_default();
        depth.into_iter().for_each(|depth| session.start_at_depth(Task::Bmc, depth));
    });
    let disabled = !session.is_checked();
    html! {
        <div class="toolbar">
            <button class="button small primary" {disabled}
                onclick={session.on(move |session, _| session.start(Task::Infer { method }))}>
                <Icon name="check-all" />{"Find a proof"}
            </button>
            <select class="field" aria-label="Method" {onchange}>
                {for methods.iter().map(|(each, name)| html! { <option selected={*each == method}>{*name}</option> })}
            </select>
            <span class="spacer" />
            <form class="row" {onsubmit}>
                <input class="field steps" type="number" min="0" max="99" required=true aria-label="Steps to search"
                    value={(*steps).clone()} oninput={on_text(&steps)} />
                <button class="button small" {disabled}>
                    <Icon name="search" />{format!("Search {} at any size", counted(depth.unwrap_or(0), "step"))}
                </button>
            </form>
        </div>
    }
}

/// What each search has found for the present text.
pub fn searches(session: &Session) -> Html {
    let current = |task| session.run(&task).filter(|run| !session.is_stale(run));
    html! {
        <>
            {current(INFER).map(|run| result(session, run, "inference", "Looking for a proof…"))}
            {current(Task::Bmc).map(|run| result(session, run, "search", "Looking for a violation…"))}
        </>
    }
}

fn result(session: &Session, run: &Run, name: &'static str, doing: &str) -> Html {
    let details = run.report.as_deref().map(|report| {
        html! {
            <>
                {invariant_list(report.invariants.as_deref().unwrap_or_default())}
                {properties(session, report.properties.iter().filter(|each| !each.trace.is_empty()))}
                {notes(&report.notes)}
                {figures(&report.figures)}
            </>
        }
    });
    html! {
        <section class="tile" data-testid={name}>
            <div class="row">{outcome(run, doing)}{insert_button(session, run)}</div>
            {details}
        </section>
    }
}
