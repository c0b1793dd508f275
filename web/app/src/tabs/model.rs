//! The Model tab: the model's own diagram, such as a state machine or an automaton.

use orrery_api::Task;
use yew::prelude::*;

use super::parts::{figures, notes, placeholder, staleness, waiting};
use crate::session::{use_run, use_session};

#[component]
pub fn ModelTab() -> Html {
    let session = use_session();
    let run = use_run(Some(Task::Diagram));
    let Some((run, report)) = run.as_ref().and_then(|run| Some((run, run.report.as_ref()?))) else {
        return waiting(&session, "Drawing the model…");
    };
    if report.figures.is_empty() {
        return placeholder(&report.summary);
    }
    html! {
        <div class={classes!("sheet", staleness(&session, run))} data-testid="model">
            {figures(&report.figures)}
            {notes(&report.notes)}
        </div>
    }
}
