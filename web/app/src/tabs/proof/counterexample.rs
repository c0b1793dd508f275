//! A counterexample to induction, before and after its step.

use orrery_api::{Counterexample, EventBody, Job, StepAnswer, StepQuery, TraceStep};
use yew::prelude::*;

use super::lemma::LemmaBuilder;
use crate::session::{Run, Session, use_session};
use crate::tabs::parts::{bindings, breach, trace_button, use_display, use_reply};
use crate::widgets::{Icon, Term};

#[derive(PartialEq, Properties)]
pub struct CounterexampleProps {
    pub run: Run,
    pub cell: usize,
}

#[component]
pub fn CounterexampleView(CounterexampleProps { run, cell }: &CounterexampleProps) -> Html {
    let (session, display) = (use_session(), use_display());
    let grid = run.report.as_ref().and_then(|report| report.proof.as_ref());
    let cell = grid.and_then(|grid| grid.cells.get(*cell));
    let claim = grid.zip(cell).map(|(grid, cell)| &*grid.rows[cell.row].name);
    let is_false = run.report.iter().flat_map(|it| it.violated()).any(|name| Some(name) == claim);
    let found = cell.and_then(|cell| cell.counterexample.as_deref());
    let job = found.map(|found| {
        let states =
            found.before.iter().chain(&found.after).map(|(state, _)| state.clone()).collect();
        Job::Step(StepQuery::Picture {
            sizes: found.sizes.clone(),
            states,
            hidden: display.hidden(),
        })
    });
    let reply = use_reply(Some(run.input.clone()), job, |body| match body {
        EventBody::Step(StepAnswer::Pictures(views)) => Some(views),
        _ => None,
    });
    let Some(found) = found else { return Html::default() };
    let views = reply.value.as_deref().map_or(&[][..], |views| views);
    let side = |title: &'static str, view| {
        html! { <figure class="side"><figcaption>{title}</figcaption>{display.state(view, title)}</figure> }
    };
    let (before, after) =
        (found.before.as_ref().and(views.first()), found.after.as_ref().and(views.last()));
    html! {
        <section class="tile counterexample" data-testid="counterexample">
            <div class="row">
                <h2>
                    <Term name="counterexample to induction">{"Counterexample to induction"}</Term>
                    if !found.sizes.0.is_empty() { <span class="muted">{format!(" at {}", found.sizes)}</span> }
                </h2>
                <span class="spacer" />
                {display.switch()}
            </div>
            {reachability(&session, found, is_false)}
            <div class="transition">
                {for before.map(|view| side("Before", view))}
                <div class="step">
                    <code title={bindings(&found.step.choices)}>{found.step.to_string()}</code>
                    <Icon name="arrow-right" />
                </div>
                {for after.map(|view| side("After", view))}
            </div>
            {for reply.refusal.iter().map(|refusal| html! { <p class="muted">{refusal}</p> })}
            {for views.first().map(|view| display.legend(&view.picture.legend))}
            {breach(&session, &found.breach)}
            if !is_bug(found) && !is_false && !found.literals.is_empty() {
                <LemmaBuilder literals={found.literals.clone()} />
            }
        </section>
    }
}

fn is_bug(found: &Counterexample) -> bool {
    found.before.is_none() || found.reachable == Some(true)
}

fn reachability(session: &Session, found: &Counterexample, is_false: bool) -> Html {
    let (tone, label, meaning) = match found.reachable {
        _ if is_bug(found) => ("bad", "reachable", "A real bug: the protocol can get here."),
        Some(_) if is_false => (
            "warn",
            "unreachable at this size",
            "But a real run breaks this invariant too, so no lemma can save it.",
        ),
        Some(_) => (
            "warn",
            "unreachable at this size",
            "A lemma is missing: one that rules out the state before.",
        ),
        None => (
            "",
            "reachability unknown",
            "There were too many states to tell whether the protocol can get here.",
        ),
    };
    let mut trace = if is_bug(found) { found.trace.clone() } else { Vec::new() };
    if let Some((_, state)) =
        found.after.as_ref().filter(|_| !trace.is_empty() || found.before.is_none())
    {
        trace.push(TraceStep { step: found.step.clone(), state: state.clone() });
    }
    html! {
        <div class="row">
            <p><strong class={classes!("tag", tone)} data-testid="reachability">{label}</strong>{" "}{meaning}</p>
            {trace_button(session, Some(&found.sizes), &trace)}
        </div>
    }
}
