//! The dialog of exercises: the course, and the sets that this browser has opened.

use orrery_api::{Exercise, ExerciseKind, ExerciseSet};
use orrery_gallery::COURSE;
use yew::prelude::*;

use crate::coursework::{opened_sets, progress};
use crate::session::{Session, use_session};
use crate::tabs::Tab;
use crate::widgets::Icon;

#[component]
pub fn Exercises() -> Html {
    let session = use_session();
    let opened = use_memo((), |()| opened_sets());
    html! {
        <>
            for set in opened.iter().chain([&*COURSE]) {
                <section>
                    <h3>{&set.title}</h3>
                    <div class="cards">{for set.exercises.iter().map(|it| card(&session, set, it))}</div>
                </section>
            }
            <div class="dialog-row">
                <p class="muted">{"Teaching? Write exercises, and hand them out as a link."}</p>
                <button class="button" data-closes="" onclick={session.on(|it, _| it.set_tab(Tab::Author))}>
                    <Icon name="new" />{"Write exercises"}
                </button>
            </div>
        </>
    }
}

pub fn purpose(kind: ExerciseKind) -> &'static str {
    match kind {
        ExerciseKind::Reach => "Find a run",
        ExerciseKind::Repair => "Repair the protocol",
        ExerciseKind::Lemmas => "Add lemmas",
        ExerciseKind::Describe => "Describe the reachable states",
        ExerciseKind::CountStates => "Count the states",
        ExerciseKind::CountOrbits => "Count the orbits",
    }
}

fn card(session: &Session, set: &ExerciseSet, exercise: &Exercise) -> Html {
    let link = set.link_to(exercise);
    html! {
        <button class="card" data-closes="" onclick={session.on(move |it, _| it.open(link.clone()))}>
            <span class="card-title">
                <strong>{&exercise.title}</strong>
                if progress(set, exercise).score.is_some() { <span class="card-tag good">{"passed"}</span> }
            </span>
            <span class="card-text">{format!("{} · {}", purpose(exercise.kind), exercise.language.title())}</span>
        </button>
    }
}
