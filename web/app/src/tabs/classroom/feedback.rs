//! A grade, with the states and the run that explain it.

use orrery_api::{Grade, Mark};
use yew::prelude::*;

use crate::session::{Run, Session, Status};
use crate::tabs::parts::{Display, trace_button};
use crate::widgets::{Icon, Prose};

/// The grades of a run, once it is done.
pub fn grades(run: &Run) -> &[Grade] {
    run.report.as_ref().filter(|_| run.status == Status::Done).map_or(&[], |it| &it.grades)
}

/// What stands in for a grade until there is one.
pub fn pending(run: &Run) -> Html {
    let words = match (&run.status, &run.report) {
        (Status::Running, _) => "Checking…",
        (Status::Failed(reason), _) => reason,
        (Status::Done, Some(report)) => &report.summary,
        _ => "Stopped before the end, so nothing was judged.",
    };
    html! { <p class="muted" role="status">{words}</p> }
}

pub fn verdict(lead: &str, grade: &Grade) -> Html {
    let (mark, tone, icon, word) = match grade.mark {
        Mark::Passed => ("passed", "good", "check", format!("Passed, {} of 100.", grade.score)),
        Mark::Failed => ("failed", "bad", "cross", "Not yet.".into()),
        Mark::Unknown => ("unknown", "warn", "alert", "Undecided.".into()),
    };
    html! {
        <div class={classes!("callout", tone)} role="status" data-testid="grade" data-mark={mark}>
            <Icon name={icon} />
            <p><strong>{lead}{word}</strong>{" "}<Prose text={grade.feedback.clone()} /></p>
        </div>
    }
}

pub fn evidence(session: &Session, display: &Display, grade: &Grade) -> Html {
    html! {
        if !grade.evidence.is_empty() {
            <div class="row">
                {display.switch()}
                <span class="spacer" />
                {for grade.run.iter().map(|(sizes, trace)| trace_button(session, Some(sizes), trace))}
            </div>
            <div class="evidence" data-testid="evidence">
                for (caption, view) in &grade.evidence {
                    <figure class="tile">
                        <figcaption>{caption}</figcaption>
                        {display.state(view, caption)}
                    </figure>
                }
            </div>
        }
    }
}
