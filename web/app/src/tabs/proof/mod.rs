//! The Proof tab: what is true at every size, and help with what is not yet proved.

mod counterexample;
mod grid;
mod lemma;
mod search;
mod sketch;

use std::collections::HashSet;

use orrery_api::{PropertyReport, Task, Verdict};
use yew::prelude::*;

use self::grid::Grid;
use self::search::{SearchBar, searches};
use self::sketch::completions;
use super::parts::{figures, notes, outcome, properties, staleness, waiting};
use crate::session::{Run, Session, Status, use_run, use_session};
use crate::widgets::Icon;

const VERIFY: Task = Task::Verify { smt2: false };

#[component]
pub fn ProofTab() -> Html {
    let session = use_session();
    let is_sketch = session.analysis().is_some_and(|analysis| analysis.is_sketch);
    let run = use_run((!is_sketch).then_some(VERIFY));
    html! {
        <>
            if session.language().is_first_order() && session.coursework().is_none() { <SearchBar /> }
            <div class="sheet">
                {searches(&session)}
                {completions(&session, is_sketch)}
                if let Some(run) = &run {
                    {verification(&session, run)}
                } else if !is_sketch {
                    {waiting(&session, "Checking every size…")}
                }
            </div>
        </>
    }
}

fn verification(session: &Session, run: &Run) -> Html {
    let is_cut_short =
        run.status == Status::Stopped || !run.asked && run.verdict() == Some(Verdict::Unknown);
    let details = run.report.as_deref().map(|report| {
        let rows = report.proof.as_ref().map_or(&[][..], |grid| &grid.rows);
        let names: HashSet<_> = rows.iter().map(|row| &row.name).collect();
        // The grid says all there is to say of its rows, unless one has a run that breaks it.
        let adds_something = |property: &&PropertyReport| {
            !property.trace.is_empty() || !names.contains(&property.name)
        };
        html! {
            <>
                if !rows.is_empty() { <Grid run={run.clone()} /> }
                {properties(session, report.properties.iter().filter(adds_something))}
                {notes(&report.notes)}
                {figures(&report.figures)}
            </>
        }
    });
    html! {
        <section class={classes!("stack", staleness(session, run))} data-testid="proof">
            <div class="row">
                {outcome(run, "Checking every size…")}
                if is_cut_short {
                    <button class="button small" onclick={session.on(|session, _| session.start(VERIFY))}>
                        <Icon name="clock" />{"Check with no time limit"}
                    </button>
                }
            </div>
            {details}
        </section>
    }
}
