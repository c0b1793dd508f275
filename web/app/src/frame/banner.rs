//! One sentence on what is known, and a button for the next step.

use orrery_api::{InferMethod, Report, Settings, Severity, Task, Verdict};
use yew::prelude::*;

use crate::session::{Run, Session, Status, use_progress, use_session};
use crate::tabs::Tab;
use crate::widgets::{Icon, Prose, VerdictBadge, VerdictLook};

/// The run that the banner speaks of: the latest that judged the model, current ones first.
pub fn leading_run(session: &Session) -> Option<&Run> {
    let judges = |run: &&Run| match run.task {
        Task::ExplainClause { .. } | Task::TryLemma { .. } | Task::BuildLemma { .. } => false,
        Task::Diagram => false,
        // A proof that a tab tried by itself is news only if it settles the matter.
        Task::Verify { .. } if !run.asked => {
            matches!(run.verdict(), Some(Verdict::Proved | Verdict::Violated))
        }
        _ => true,
    };
    session.runs().iter().filter(judges).max_by_key(|run| !session.is_stale(run))
}

#[component]
pub fn Banner() -> Html {
    let session = use_session();
    let progress = use_progress().message;
    let run = leading_run(&session);
    let current = run.filter(|run| !session.is_stale(run));
    let verdict = current.and_then(Run::verdict);
    // An old result stays, dimmed, unless the new one is slow to come.
    let run = if session.is_busy() { current } else { run };
    let badge = run.and_then(Run::verdict);
    let stale = (run.is_some() && current.is_none()).then_some("stale");
    html! {
        <div class={classes!("banner", badge.map(|verdict| VerdictLook::of(verdict).tone), stale)}>
            <div class="banner-verdict" data-testid="verdict" data-verdict={verdict.map(Verdict::word)}>
                if let Some(verdict) = badge {
                    <VerdictBadge {verdict} />
                } else {
                    <span class="spinner" />
                }
                <div class="banner-text">
                    <p class="banner-summary" role="status"><Prose text={summary(run)} /></p>
                    if session.is_busy() && !progress.is_empty() {
                        <p class="banner-detail">{progress}</p>
                    }
                    {run.map(details)}
                </div>
            </div>
            if let Some((label, onclick)) = run.and_then(|run| next_step(&session, run)) {
                <button class="button" disabled={stale.is_some()} {onclick}>
                    {label}<Icon name="arrow-right" />
                </button>
            }
        </div>
    }
}

fn summary(run: Option<&Run>) -> String {
    let so_far = run.and_then(|run| run.report.as_ref()).map(|report| &*report.summary);
    match run.map(|run| &run.status) {
        Some(Status::Failed(reason)) => reason.clone(),
        Some(Status::Stopped) => format!("Stopped. {}", so_far.unwrap_or("Nothing is known yet.")),
        _ => so_far.unwrap_or("Working…").into(),
    }
}

/// The hints of the first error, then the notes. Past the second, they are folded away.
fn details(run: &Run) -> Html {
    let Some(report) = &run.report else { return Html::default() };
    let error = report.diagnostics.iter().find(|message| message.severity == Severity::Error);
    let hints = error.iter().flat_map(|error| &error.hints).map(|hint| format!("Hint: {hint}"));
    let failed = matches!(run.status, Status::Failed(_)).then(|| report.summary.clone());
    let mut lines: Vec<_> = failed.into_iter().chain(hints).chain(report.notes.clone()).collect();
    let folded = lines.split_off(if lines.len() > 2 { 1 } else { lines.len() });
    let line = |text: String| html! { <p><Prose {text} /></p> };
    html! {
        <div class="banner-detail">
            {for lines.into_iter().map(line)}
            if !folded.is_empty() {
                <details>
                    <summary>{format!("{} more notes", folded.len())}</summary>
                    {for folded.into_iter().map(line)}
                </details>
            }
            if run.status == Status::Done && report.verdict != Verdict::Error {
                <p class="banner-time">{duration(run.millis)}</p>
            }
        </div>
    }
}

fn duration(millis: f64) -> String {
    if millis < 1000.0 {
        format!("{} ms", millis.ceil() as u32)
    } else {
        let tenths = (millis / 100.0).round() as u32;
        format!("{}.{} s", tenths / 10, tenths % 10)
    }
}

type Step = (&'static str, Callback<MouseEvent>);

fn next_step(session: &Session, run: &Run) -> Option<Step> {
    let start = |task: Task, tab: Tab| {
        session.on(move |session, _| {
            session.set_tab(tab);
            session.start(task.clone());
        })
    };
    let one_size = matches!(run.task, Task::Explore | Task::Minimize);
    match run.verdict()? {
        Verdict::Error => show_error(session, run.report.as_ref()?),
        Verdict::Violated => show_trace(session, run.report.as_ref()?),
        Verdict::Unknown if !run.asked && run.status != Status::Stopped => {
            Some(("Run with no time limit", start(run.task.clone(), session.tab())))
        }
        Verdict::Bounded if one_size => Some(("Explore every depth", session.on(lift_depth))),
        Verdict::Holds if one_size => {
            Some(("Prove it for all sizes", start(Task::Verify { smt2: false }, Tab::Proof)))
        }
        Verdict::NotInductive => {
            Some(("Find a proof", start(Task::Infer { method: InferMethod::Auto }, Tab::Proof)))
        }
        _ => None,
    }
}

fn show_error(session: &Session, report: &Report) -> Option<Step> {
    let error = report.diagnostics.iter().find(|message| message.severity == Severity::Error)?;
    let place = error.location?;
    Some(("Go to the error", session.on(move |session, _| session.reveal(place))))
}

fn show_trace(session: &Session, report: &Report) -> Option<Step> {
    let property = (report.properties.iter())
        .find(|property| property.verdict == Verdict::Violated && !property.trace.is_empty())?;
    let sizes = property.sizes.clone().or(report.sizes.clone());
    let moves: Vec<_> = property.trace.iter().map(|entry| entry.step.clone()).collect();
    let show = move |session: &Session, _| session.show_trace(sizes.clone(), moves.clone());
    Some(("Show the trace", session.on(show)))
}

fn lift_depth(session: &Session, _: MouseEvent) {
    session.set_settings(Settings { depth: None, ..session.input().settings.clone() });
}
