//! The lecturer's view: a set's file, checked and previewed as it is written.

use orrery_api::{EDIT_ABOVE, EDIT_BELOW, Exercise, ExerciseKind, ExerciseSet, Mark, Task};
use web_sys::{HtmlSelectElement, HtmlTextAreaElement};
use yew::prelude::*;

use super::feedback::{grades, pending, verdict};
use super::menu::purpose;
use crate::browser::{self, Store};
use crate::session::{Session, use_session};
use crate::widgets::{Copyable, Icon, Prose};

/// The key names the version of the format, which every later release must read.
const FILE_KEY: &str = "orrery.authoring.v1";
const NOT_SAVED: &str =
    "This browser would not store your exercises. Download the file to keep them.";

#[component]
pub fn AuthorTab() -> Html {
    let session = use_session();
    let blank = || ExerciseSet { title: "My exercises".into(), exercises: vec![] }.to_string();
    let file = use_state(|| Store::lasting().get(FILE_KEY).unwrap_or_else(blank));
    let write = session.on({
        let file = file.setter();
        move |session, text: String| {
            if !Store::lasting().set(FILE_KEY, &text) {
                session.notify(NOT_SAVED);
            }
            file.set(text);
        }
    });
    let add = write.reform({
        let (session, file) = (session.clone(), (*file).clone());
        move |event: Event| {
            let menu: HtmlSelectElement = event.target_unchecked_into();
            let kind = ExerciseKind::ALL[(menu.selected_index() as usize).saturating_sub(1)];
            menu.set_selected_index(0);
            format!(
                "{}\n\n{}",
                file.trim_end(),
                outline(&session, kind, file.matches("\n=== ").count())
            )
        }
    });
    let typed = write
        .reform(|event: InputEvent| event.target_unchecked_into::<HtmlTextAreaElement>().value());
    let text = (*file).clone();
    let download =
        move |_| browser::download("exercises.orrery", "application/octet-stream", &text);
    html! {
        <>
            <div class="toolbar">
                <select class="field" aria-label="Add an exercise" onchange={add}>
                    <option selected=true>{"Add an exercise on the editor's text…"}</option>
                    for kind in ExerciseKind::ALL { <option>{purpose(kind)}</option> }
                </select>
                <span class="spacer" />
                <button class="button small" onclick={download}><Icon name="download" />{"Download, with solutions"}</button>
            </div>
            <div class="sheet exercise">
                <textarea class="field exercise-file" aria-label="Exercise file" spellcheck="false" wrap="off"
                    value={(*file).clone()} oninput={typed} />
                {match file.parse() {
                    Ok(set) => readiness(&session, &set),
                    Err(error) => html! {
                        <div class="callout warn" role="status"><Icon name="alert" /><p><Prose text={format!("On {error}.")} /></p></div>
                    },
                }}
            </div>
        </>
    }
}

/// A first draft of an exercise on the text and the sizes that are open.
fn outline(session: &Session, kind: ExerciseKind, earlier: usize) -> Exercise {
    let (language, mut start) = (session.language(), session.input().document.text.clone());
    if kind == ExerciseKind::Repair && !start.contains(EDIT_BELOW) {
        let advice =
            language.comment("Move these markers around the lines that students may change.");
        start +=
            &["\n", &language.comment(EDIT_BELOW), &advice, &language.comment(EDIT_ABOVE)].concat();
    }
    let explored = session.live().and_then(|run| run.report.as_ref()?.sizes.clone());
    Exercise {
        id: format!("exercise-{}", earlier + 1),
        title: session.name().into(),
        kind,
        language,
        sizes: vec![explored.unwrap_or_else(|| session.input().settings.sizes.clone())],
        prompt: format!("{}.", purpose(kind)),
        hints: vec!["A first hint.".into()],
        start,
        solution: Vec::from_iter(kind.is_written().then(|| language.comment("Your solution."))),
        ..Exercise::default()
    }
}

/// The link is offered only once every exercise has been checked.
fn readiness(session: &Session, set: &ExerciseSet) -> Html {
    let task = Task::Review { exercises: set.exercises.clone() };
    let run = session.run(&task).filter(|run| run.task == task);
    let reviews = run.map_or(&[][..], grades);
    let is_ready = !reviews.is_empty() && reviews.iter().all(|grade| grade.mark == Mark::Passed);
    let link = set.link_to(&set.exercises[0]);
    let fragment = is_ready.then(|| link.to_fragment().ok()).flatten();
    html! {
        <>
            <div class="row">
                <button class="button primary" onclick={session.on(move |it, _| it.start(task.clone()))}>
                    <Icon name="check" />{"Check the exercises"}
                </button>
                <button class="button" onclick={session.on(move |it, _| it.open(link.clone()))}>
                    <Icon name="play" />{"Preview as a student"}
                </button>
            </div>
            {run.filter(|_| reviews.is_empty()).map(pending)}
            for (exercise, grade) in set.exercises.iter().zip(reviews) {
                {verdict(&format!("{}: ", exercise.id), grade)}
            }
            if let Some(fragment) = fragment {
                <Copyable name="Link for students" text={format!("{}#{fragment}", browser::base_address())} />
                <p class="muted">{"The link leaves the solutions out. Keep the file: you grade with it."}</p>
            }
        </>
    }
}
