//! Builds a lemma from facts of a counterexample, or takes a typed one, and checks it at once.

use orrery_api::{GroundLiteral, Task, Verdict};
use yew::prelude::*;

use crate::session::{Run, Session, use_run, use_session};
use crate::tabs::parts::{
    insert_button, invariant_list, notes, on_text, outcome, set, staleness, toggled, trace_button,
};
use crate::widgets::Term;

/// With more facts than this, the false ones wait behind a button.
const MOST_FACTS_AT_FIRST: usize = 24;

#[derive(PartialEq, Properties)]
pub struct LemmaBuilderProps {
    pub literals: Vec<GroundLiteral>,
}

#[component]
pub fn LemmaBuilder(LemmaBuilderProps { literals }: &LemmaBuilderProps) -> Html {
    let (session, draft, unfolded) = (use_session(), use_state(String::new), use_state(|| false));
    let task = use_state_eq(|| None::<Task>);
    use_effect_with(literals.clone(), {
        let forget = set(&task, None);
        move |_| forget.emit(())
    });
    let run = use_run((*task).clone());
    let picked = match &*task {
        Some(Task::BuildLemma { literals }) => &literals[..],
        _ => &[],
    };
    let chip = |literal: &GroundLiteral| {
        let literals = toggled(picked, literal);
        html! {
            <button class="move" aria-pressed={picked.contains(literal).to_string()}
                onclick={set(&task, (!literals.is_empty()).then_some(Task::BuildLemma { literals }))}>
                {&literal.text}
            </button>
        }
    };
    let (true_facts, false_facts): (Vec<_>, Vec<_>) =
        literals.iter().partition(|each| each.positive);
    let is_folded = !*unfolded && literals.len() > MOST_FACTS_AT_FIRST;
    let try_draft = set(
        &task,
        (!draft.trim().is_empty()).then(|| Task::TryLemma { formula: (*draft).clone() }),
    );
    html! {
        <section class="lemma-builder" data-testid="lemma-builder">
            <h3>{"Build a "}<Term name="lemma">{"lemma"}</Term></h3>
            <p class="muted">{"Pick the facts of the state before that can never all be true together."}</p>
            <div class="moves" role="group" aria-label="Facts of the state before">
                {for true_facts.into_iter().map(chip)}
                if is_folded {
                    <button class="link" onclick={set(&unfolded, true)}>{format!("{} false facts", false_facts.len())}</button>
                } else {
                    {for false_facts.into_iter().map(chip)}
                }
            </div>
            <form class="row" onsubmit={try_draft.reform(|event: SubmitEvent| event.prevent_default())}>
                <input class="field" type="text" spellcheck="false" autocapitalize="off" autocomplete="off"
                    aria-label="A lemma of your own" placeholder="…or type a lemma of your own"
                    value={(*draft).clone()} oninput={on_text(&draft)} />
                <button class="button small">{"Check"}</button>
            </form>
            {for run.iter().map(|run| candidate(&session, run, task.as_ref() == Some(&run.task)))}
        </section>
    }
}

fn candidate(session: &Session, run: &Run, is_current: bool) -> Html {
    let Some(report) = run.report.as_deref() else { return outcome(run, "Checking…") };
    let refutation = report.properties.iter().find(|property| !property.trace.is_empty());
    let is_usable = is_current && !matches!(report.verdict, Verdict::Violated | Verdict::Error);
    html! {
        <div class={classes!("stack", if is_current { staleness(session, run) } else { Some("stale") })}
            data-testid="candidate" aria-busy={(!is_current).to_string()}>
            {invariant_list(report.invariants.as_deref().unwrap_or_default())}
            <div class="row">
                {outcome(run, "Checking…")}
                if is_usable { {insert_button(session, run)} }
                {for refutation.map(|property| trace_button(session, property.sizes.as_ref(), &property.trace))}
            </div>
            {notes(&report.notes)}
        </div>
    }
}
