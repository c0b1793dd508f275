//! The Invariant tab: R_min at the chosen sizes, or at the cutoff.

mod clause;
mod cutoff;
mod pipeline;

use orrery_api::{Invariant, Report, Task, Verdict};
use yew::prelude::*;

use self::clause::ClauseDetail;
use self::cutoff::cutoff_table;
use self::pipeline::pipeline;
use super::parts::{
    choice, counted, formula, insert_button, notes, outcome, placeholder, set, staleness, waiting,
};
use crate::session::{Run, Status, use_session};
use crate::widgets::{Icon, Term};

/// More clauses than this wait behind a button, to keep the page quick.
const CLAUSES_AT_FIRST: usize = 60;

#[component]
pub fn InvariantTab() -> Html {
    let (session, all_sizes) = (use_session(), use_state(|| true));
    let cutoff = session.run(&Task::Cutoff).filter(|run| !session.is_stale(run));
    let Some(run) = cutoff.filter(|_| *all_sizes).or(session.live()) else {
        return waiting(&session, "Exploring…");
    };
    let is_cutoff = run.task == Task::Cutoff;
    let is_in_banner = run.status == Status::Done && session.runs().last() == Some(run);
    let search = {
        let all_sizes = all_sizes.clone();
        session.on(move |session, _| {
            all_sizes.set(true);
            session.start(Task::Cutoff);
        })
    };
    let report = run.report.as_deref();
    html! {
        <>
            <div class="toolbar">
                if cutoff.is_some() {
                    {choice("Sizes", &all_sizes, [(false, "These sizes"), (true, "All sizes")])}
                }
                if cutoff.is_none_or(|run| !matches!(run.status, Status::Running | Status::Done)) {
                    <button class="button small" disabled={!session.is_checked()} onclick={search}>
                        <Icon name="check-all" />{"Search for the cutoff"}
                    </button>
                    <span class="muted hint">{"Grows the sizes until the formula stops changing, then proves it."}</span>
                }
            </div>
            <div class={classes!("sheet", staleness(&session, run))}>
                if is_cutoff {
                    if !is_in_banner { {outcome(run, "Growing the sizes…")} }
                    {for report.map(cutoff_table)}
                }
                if report.is_some_and(|report| report.invariants.is_some()) {
                    <Minimum run={run.clone()} />
                } else if !is_cutoff {
                    {absence(run)}
                }
                {for report.map(|report| notes(&report.notes))}
            </div>
        </>
    }
}

fn absence(run: &Run) -> Html {
    let report = run.report.as_deref();
    placeholder(match (&run.status, report.map(|report| report.verdict)) {
        (Status::Running, _) => "Finding R_min…",
        (_, Some(Verdict::Vacuous)) => {
            "There is no initial state, so there is nothing to describe."
        }
        (_, Some(Verdict::Error)) => "R_min appears here once there are no errors.",
        _ if run.input.settings.depth.is_some() => {
            "R_min describes all the reachable states. Lift the depth bound to see it."
        }
        _ if run.was_hurried() => {
            "R_min was not found in the short time allowed while typing. Press Run, or try smaller sizes."
        }
        _ => "R_min was not found, for the reason given above. Try smaller sizes.",
    })
}

#[derive(PartialEq, Properties)]
struct MinimumProps {
    run: Run,
}

#[component]
fn Minimum(MinimumProps { run }: &MinimumProps) -> Html {
    let (session, typeset, tie) = (use_session(), use_state(|| false), use_state(|| 0));
    let (opened, shown) = (use_state(|| None::<String>), use_state(|| CLAUSES_AT_FIRST));
    let Some(report) = run.report.as_deref() else { return Html::default() };
    let solutions: Vec<&Vec<Invariant>> = report.invariants.iter().chain(&report.ties).collect();
    let chosen = if *tie < solutions.len() { *tie } else { 0 };
    let clauses = solutions[chosen];
    let item = |(index, clause): (usize, &Invariant)| {
        let is_open = opened.as_ref() == Some(&clause.formula);
        let is_in =
            |solution: &&Vec<Invariant>| solution.iter().any(|c| c.formula == clause.formula);
        html! {
            <li class={classes!(is_open.then_some("open"))}>
                <button class="clause" aria-expanded={is_open.to_string()}
                    onclick={set(&opened, (!is_open).then(|| clause.formula.clone()))}>
                    <Icon name={if is_open { "chevron-down" } else { "chevron-right" }} />
                    <span class="text" data-testid="invariant">
                        {formula(if *typeset { &clause.typeset } else { &clause.formula })}
                    </span>
                    <span class="tags">
                        if !solutions.iter().all(is_in) { <span class="tag warn">{"differs"}</span> }
                        {proves(report, index).filter(|_| chosen == 0)}
                        <span class="cost">{format!("cost {}", clause.cost)}</span>
                    </span>
                </button>
                if is_open {
                    <ClauseDetail primes={clause.primes.clone()} {index}
                        clauses={Vec::from_iter(clauses.iter().map(|each| each.formula.clone()))} />
                }
            </li>
        }
    };
    html! {
        <>
            {pipeline(report)}
            <div class="row">
                {heading(report, clauses)}
                <span class="spacer" />
                {choice("Notation", &typeset, [(false, "Source"), (true, "Typeset")])}
                if chosen == 0 { {insert_button(&session, run)} }
            </div>
            if solutions.len() > 1 {
                <div class="row" data-testid="ties">
                    <span>{format!("{} tie at this cost:", counted(report.solutions.unwrap_or(0), "solution"))}</span>
                    {choice("Tied solutions", &tie, (0..solutions.len()).map(|at| (at, at + 1)))}
                </div>
            }
            if clauses.is_empty() {
                {placeholder("Every state that the axioms allow is reachable, so R_min is just `true`.")}
            } else {
                <ol class="clauses">{for clauses.iter().enumerate().take(*shown).map(item)}</ol>
            }
            if clauses.len() > *shown {
                <button class="button more" onclick={set(&shown, *shown + CLAUSES_AT_FIRST)}>{"More clauses"}</button>
            }
        </>
    }
}

fn heading(report: &Report, clauses: &[Invariant]) -> Html {
    let cost: usize = clauses.iter().map(|clause| clause.cost).sum();
    html! {
        <h2>
            if report.approximate == Some(true) {
                {"An over-approximation"}
            } else {
                <Term name="R_min">{"R"}<sub>{"min"}</sub></Term>
            }
            {for report.sizes.iter().filter(|sizes| !sizes.0.is_empty()).map(|sizes| format!(" at {sizes}"))}
            <span class="muted">
                {format!(" {} · ", counted(clauses.len(), "clause"))}<Term name="cost">{"cost"}</Term>{format!(" {cost}")}
            </span>
        </h2>
    }
}

/// The properties whose smallest proof uses the clause.
fn proves(report: &Report, clause: usize) -> Option<Html> {
    let uses = |by: &Option<Vec<usize>>| by.as_ref().is_some_and(|all| all.contains(&clause));
    let names =
        report.properties.iter().filter(|each| uses(&each.proved_by)).map(|each| &*each.name);
    let names = Vec::from_iter(names);
    let text = match names[..] {
        [] => return None,
        [only] => format!("proves {only}"),
        _ => format!("in {} proofs", names.len()),
    };
    Some(
        html! { <span class="tag good" title={format!("Needed to prove {}", names.join(", "))}>{text}</span> },
    )
}
