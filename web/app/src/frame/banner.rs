//! One sentence on what is known, and a button for the next step.

use orrery_api::{InferMethod, Report, Settings, Severity, Task, Verdict};
use yew::prelude::*;

use crate::session::{Run, Session, Status, use_progress, use_session};
use crate::tabs::Tab;
use crate::tabs::classroom::ExerciseBanner;
use crate::widgets::{Icon, Prose, VerdictBadge, VerdictLook};

/// The run that the banner speaks of: of those that judged the current text, one that is still
/// running, or else a violation, or else the latest.
pub fn leading_run(session: &Session) -> Option<&Run> {
    let judges = |run: &&Run| match run.task {
        Task::ExplainClause { .. } | Task::TryLemma { .. } | Task::BuildLemma { .. } => false,
        Task::Diagram | Task::Grade { .. } | Task::Review { .. } => false,
        // A proof that a tab tried by itself is news only if it settles the matter.
        Task::Verify { .. } if !run.asked => {
            matches!(run.verdict(), Some(Verdict::Proved | Verdict::Violated))
        }
        _ => true,
    };
    session.runs().iter().filter(judges).max_by_key(|run| {
        let is_current = !session.is_stale(run);
        let is_violation = is_current && run.verdict() == Some(Verdict::Violated);
        (is_current, run.asked && run.status == Status::Running, is_violation)
    })
}

#[component]
pub fn Banner() -> Html {
    let session = use_session();
    let progress = use_progress().message;
    let run = leading_run(&session);
    let current = run.filter(|run| !session.is_stale(run));
    let verdict = current.and_then(Run::verdict);
    if session.coursework().is_some() && run.and_then(Run::verdict) != Some(Verdict::Error) {
        return html! { <ExerciseBanner /> };
    }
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
                    <p>
                        <span class="banner-summary" role="status">{headed(summary(run))}</span>
                        {" "}<span class="banner-time">{run.and_then(duration)}</span>
                    </p>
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

/// The first sentence stands out, on a line of its own.
fn headed(summary: String) -> Html {
    match summary.split_once(". ").filter(|(first, _)| first.matches('`').count() % 2 == 0) {
        Some((first, rest)) => html! {
            <>
                <span class="headline"><Prose text={format!("{first}. ")} /></span>
                <span><Prose text={rest.to_owned()} /></span>
            </>
        },
        None => html! { <Prose text={summary} /> },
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
        </div>
    }
}

fn duration(run: &Run) -> Option<String> {
    let millis = run.millis.ceil() as u32;
    (run.status == Status::Done && run.verdict() != Some(Verdict::Error)).then(|| match millis {
        ..1000 => format!("{millis} ms"),
        _ => format!("{}.{} s", millis / 1000, millis / 100 % 10),
    })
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
    let verify = Task::Verify { smt2: false };
    let proof = session.run(&verify).filter(|proof| !session.is_stale(proof));
    let find_proof =
        || ("Find a proof", start(Task::Infer { method: InferMethod::Auto }, Tab::Proof));
    let is_sketch = session.analysis().is_some_and(|analysis| analysis.is_sketch);
    match run.verdict()? {
        _ if is_sketch && one_size => {
            Some(("Complete the sketch", start(Task::Synthesize { all: false }, Tab::Proof)))
        }
        Verdict::Error => show_error(session, run.report.as_ref()?),
        Verdict::Violated => show_trace(session, run.report.as_ref()?),
        Verdict::Unknown if run.was_hurried() => {
            Some(("Run with no time limit", start(run.task.clone(), session.tab())))
        }
        Verdict::Bounded if one_size => Some(("Explore every depth", session.on(lift_depth))),
        Verdict::Holds if one_size => Some(match proof.and_then(Run::verdict) {
            Some(Verdict::Proved) => (
                "See the proof for all sizes",
                session.on(|session, _| session.set_tab(Tab::Proof)),
            ),
            Some(Verdict::NotInductive) => find_proof(),
            _ => ("Prove it for all sizes", start(verify, Tab::Proof)),
        }),
        Verdict::NotInductive => Some(find_proof()),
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
