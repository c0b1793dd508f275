//! What a run has found, and what stands in for it until it has.

use orrery_api::{PropertyReport, Report, Sizes, TraceStep, Verdict};
use yew::prelude::*;

use super::{breach, counted, figures, left_out, source_link};
use crate::session::{Run, Session, Status};
use crate::widgets::{Icon, Prose, VerdictBadge};

const MOST_PROPERTIES: usize = 100;

pub fn staleness(session: &Session, run: &Run) -> Option<&'static str> {
    session.is_stale(run).then_some("stale")
}

pub fn placeholder(text: &str) -> Html {
    html! { <p class="placeholder"><Prose text={text.to_string()} /></p> }
}

/// Says what is being done, unless errors in the text keep it from starting.
pub fn waiting(session: &Session, doing: &str) -> Html {
    let is_refused = session.live().is_some_and(|run| run.verdict() == Some(Verdict::Error));
    let is_blocked =
        session.checked().is_none() && (is_refused || session.fresh_analysis().is_some());
    placeholder(if is_blocked { "Results appear here once the text has no errors." } else { doing })
}

pub fn notes(all: &[String]) -> Html {
    let note = |note: &String| html! { <li><Prose text={note.clone()} /></li> };
    html! { if !all.is_empty() { <ul class="notes">{for all.iter().map(note)}</ul> } }
}

/// A run's verdict and its sentence. `doing` is said while it lasts.
pub fn outcome(run: &Run, doing: &str) -> Html {
    let sentence = match (&run.status, &run.report) {
        (Status::Failed(reason), _) => reason.clone(),
        (Status::Stopped, _) => "Stopped before the end.".into(),
        (Status::Done, Some(report)) => report.summary.clone(),
        (Status::Running | Status::Done, _) => doing.into(),
    };
    html! {
        <p class="outcome" role="status" data-outcome={run.verdict().map(|verdict| verdict.word())}>
            if run.status == Status::Running { <span class="spinner" /> }
            if let Some(verdict) = run.verdict() { <VerdictBadge {verdict} /> }
            <span><Prose text={sentence} /></span>
        </p>
    }
}

/// Offered only for the text that was run, so that it cannot undo later edits.
pub fn insert_button(session: &Session, run: &Run) -> Html {
    let has_lemmas =
        |report: &&Report| report.invariants.as_ref().is_some_and(|all| !all.is_empty());
    let emitted =
        run.report.as_deref().filter(has_lemmas).and_then(|report| report.emitted.clone());
    let Some(text) = emitted else { return Html::default() };
    html! {
        <button class="button small" disabled={run.input.document != session.input().document}
            onclick={session.on(move |session, _| session.set_text(text.clone()))}>
            <Icon name="plus" />{"Insert into source"}
        </button>
    }
}

pub fn trace_button(session: &Session, sizes: Option<&Sizes>, trace: &[TraceStep]) -> Html {
    let (sizes, moves) =
        (sizes.cloned(), Vec::from_iter(trace.iter().map(|entry| entry.step.clone())));
    let onclick = session.on(move |session, _| session.show_trace(sizes.clone(), moves.clone()));
    html! {
        if !trace.is_empty() {
            <button class="button small" {onclick}>
                <Icon name="play" />{format!("Step through it ({})", counted(trace.len() - 1, "step"))}
            </button>
        }
    }
}

pub fn properties<'a>(
    session: &Session,
    all: impl IntoIterator<Item = &'a PropertyReport>,
) -> Html {
    let mut all = Vec::from_iter(all);
    if all.len() > MOST_PROPERTIES {
        all.sort_by_key(|property| property.verdict);
    }
    let shown = all.iter().take(MOST_PROPERTIES).map(|each| property(session, each));
    html! { <>{for shown}{left_out(all.len(), MOST_PROPERTIES, "more result")}</> }
}

fn property(session: &Session, property: &PropertyReport) -> Html {
    let PropertyReport { name, verdict, location, reason, trace, sizes, smallest, .. } = property;
    html! {
        <section class="property" data-testid="property" data-outcome={verdict.word()}>
            <div class="row">
                {source_link(session, name, *location)}
                <VerdictBadge verdict={*verdict} />
                if let Some(smallest) = smallest {
                    <span class="muted">{format!("first {}", smallest.place())}</span>
                } else if let Some(sizes) = sizes {
                    <span class="muted">{sizes.place()}</span>
                }
                <span class="spacer" />
                {trace_button(session, sizes.as_ref(), trace)}
            </div>
            if let Some(reason) = reason { <p><Prose text={reason.clone()} /></p> }
            if let Some(start) = property.loop_start {
                <p>{format!("The run never ends: after its last step it returns to step {start}.")}</p>
            }
            {for property.breach.iter().map(|each| breach(session, each))}
            {figures(&property.figures)}
        </section>
    }
}
