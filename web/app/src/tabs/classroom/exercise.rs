//! The student's view of one exercise.

use orrery_api::{Answer, Exercise, ExerciseKind, Mark, Sizes, Task};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::feedback::{evidence, grades, pending, verdict};
use super::hand_in::HandIn;
use super::markdown::markdown;
use crate::coursework::{Coursework, Progress};
use crate::session::{Session, use_session};
use crate::tabs::Tab;
use crate::tabs::parts::use_display;
use crate::widgets::{DialogButton, Icon};

fn grading(session: &Session, work: &Coursework, counts: Vec<String>) -> Task {
    let answer = Answer { counts, ..session.answer() };
    Task::Grade { exercise: work.exercise().clone().into(), answer }
}

fn check(session: &Session, _: MouseEvent) {
    if let Some(work) = session.coursework() {
        session.set_tab(Tab::Exercise);
        session.start(grading(session, work, work.progress().answer.counts));
    }
}

fn instructions(exercise: &Exercise) -> &'static str {
    match exercise.kind {
        ExerciseKind::Reach => "Build a run in the Step tab.",
        ExerciseKind::Repair => "Change the text between the EDIT comments.",
        ExerciseKind::Lemmas | ExerciseKind::Describe => "Add invariants at the end of the text.",
        ExerciseKind::CountStates | ExerciseKind::CountOrbits => {
            "Work the count out, and type it in."
        }
    }
}

/// Stands in for the banner, whose verdicts and counts would give answers away.
#[component]
pub fn ExerciseBanner() -> Html {
    let session = use_session();
    let Some(work) = session.coursework() else { return Html::default() };
    html! {
        <div class="banner">
            <div class="banner-verdict"><div class="banner-text">
                <p class="banner-summary">{&work.exercise().title}</p>
                <p class="banner-detail">{instructions(work.exercise())}</p>
            </div></div>
            <button class="button primary" onclick={session.on(check)}>
                <Icon name="check" />{"Check my answer"}
            </button>
        </div>
    }
}

#[component]
pub fn ExerciseTab() -> Html {
    let (session, display) = (use_session(), use_display());
    let progress = use_state(|| session.coursework().map(|it| it.progress()).unwrap_or_default());
    let task = session.coursework().map(|it| grading(&session, it, progress.answer.counts.clone()));
    let run = task.as_ref().and_then(|task| session.run(task));
    let grade = run.and_then(|run| grades(run).first());
    let is_current = run.map(|run| &run.task) == task.as_ref();
    use_effect_with(grade.filter(|_| is_current).map(|it| (it.mark, it.score)), {
        let session = session.clone();
        move |judged| {
            if let Some((&(mark, score), work)) = judged.as_ref().zip(session.coursework()) {
                work.record(|progress| progress.score = (mark == Mark::Passed).then_some(score));
            }
        }
    });
    let Some(work) = session.coursework() else { return Html::default() };
    let exercise = work.exercise();
    let more_hints = updating(&session, &progress, |progress, _: &MouseEvent| progress.hints += 1);
    html! {
        <>
            {navigation(&session, work)}
            <div class="sheet exercise" data-testid="exercise">
                {markdown(&exercise.prompt)}
                if exercise.kind.is_count() { {count_fields(&session, exercise, &progress)} }
                for (index, hint) in exercise.hints.iter().enumerate().take(progress.hints) {
                    <div class="tile hint"><h3>{format!("Hint {}", index + 1)}</h3>{markdown(hint)}</div>
                }
                if progress.hints < exercise.hints.len() {
                    <div class="row"><button class="button small" onclick={more_hints}>
                        <Icon name="help" />{if progress.hints == 0 { "Show a hint" } else { "Another hint" }}
                    </button></div>
                }
                <div class={classes!("stack", (!is_current).then_some("stale"))}>
                    if let Some(grade) = grade {
                        {verdict("", grade)}
                        {evidence(&session, &display, grade)}
                    } else {
                        {run.map(pending)}
                    }
                </div>
            </div>
        </>
    }
}

/// A handler that changes the progress, on the page and in storage.
fn updating<E: 'static>(
    session: &Session,
    shown: &UseStateHandle<Progress>,
    change: impl Fn(&mut Progress, &E) + 'static,
) -> Callback<E> {
    let shown = shown.clone();
    session.on(move |session, event: E| {
        let mut next = (*shown).clone();
        change(&mut next, &event);
        if let Some(work) = session.coursework() {
            work.record(|kept| {
                (kept.hints, kept.answer.counts) = (next.hints, next.answer.counts.clone())
            });
        }
        shown.set(next);
    })
}

fn count_fields(
    session: &Session,
    exercise: &Exercise,
    progress: &UseStateHandle<Progress>,
) -> Html {
    let noun = if exercise.kind == ExerciseKind::CountStates { "States" } else { "Orbits" };
    let total = exercise.sizes.len();
    let field = |(index, sizes): (usize, &Sizes)| {
        let oninput = updating(session, progress, move |progress, event: &InputEvent| {
            progress.answer.counts.resize(total, String::new());
            progress.answer.counts[index] =
                event.target_unchecked_into::<HtmlInputElement>().value();
        });
        let value: String = progress.answer.counts.get(index).cloned().unwrap_or_default();
        html! {
            <label>{format!("{noun} {}", sizes.place())}<input class="field" inputmode="numeric" {value} {oninput} /></label>
        }
    };
    html! { <div class="counts">{for exercise.sizes.iter().enumerate().map(field)}</div> }
}

fn navigation(session: &Session, work: &Coursework) -> Html {
    let go = |icon, label, index: Option<usize>| {
        let link =
            index.and_then(|index| work.set.exercises.get(index)).map(|it| work.set.link_to(it));
        html! {
            <button class="button small square" aria-label={label} title={label} disabled={link.is_none()}
                onclick={session.on(move |session, _| link.iter().for_each(|it| session.open(it.clone())))}>
                <Icon name={icon} />
            </button>
        }
    };
    let start = work.exercise().start.clone();
    let start_over = session.on(move |session, _| {
        session.set_text(start.clone());
        session.set_trace(Vec::new());
    });
    html! {
        <div class="toolbar">
            {go("chevron-left", "Previous exercise", work.index.checked_sub(1))}
            {go("chevron-right", "Next exercise", Some(work.index + 1))}
            <span class="muted">
                {format!("{}: {} of {}", work.set.title, work.index + 1, work.set.exercises.len())}
            </span>
            <span class="spacer" />
            <button class="button small" onclick={start_over}><Icon name="restart" />{"Start over"}</button>
            <DialogButton title="Hand in" class="small" label={html! { <><Icon name="link" />{"Hand in"}</> }}>
                <HandIn />
            </DialogButton>
        </div>
    }
}
