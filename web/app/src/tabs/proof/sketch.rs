//! The completions of a sketch. Each fills the holes in the editor.

use orrery_api::{FilledHole, SketchCompletion, Task};
use yew::prelude::*;

use crate::session::{Run, Session};
use crate::tabs::parts::{notes, outcome};
use crate::widgets::Icon;

pub fn completions(session: &Session, is_sketch: bool) -> Html {
    let run = session.run(&Task::Synthesize { all: false }).filter(|run| applies(session, run));
    let button = |all, class, label: &'static str| {
        let onclick = session.on(move |session, _| session.start(Task::Synthesize { all }));
        html! { <button class={classes!("button", "small", class)} {onclick}>{label}</button> }
    };
    html! {
        if is_sketch || run.is_some() {
            <section class="tile" data-testid="synthesis">
                if is_sketch {
                    <div class="row">
                        <p>{"This is a sketch. Its holes can be filled so that every property is proved."}</p>
                        <span class="spacer" />
                        {button(false, "primary", "Complete the sketch")}
                        {button(true, "", "List completions")}
                    </div>
                }
                if let Some(run) = run {
                    {outcome(run, "Trying completions…")}
                    if let Some(report) = &run.report {
                        <ol class="completions">{for report.completions.iter().map(|each| completion(session, each))}</ol>
                        {notes(&report.notes)}
                    }
                }
            </section>
        }
    }
}

/// The list stays while the editor holds the sketch or one of its completions, to compare them.
fn applies(session: &Session, run: &Run) -> bool {
    let mut completions = run.report.iter().flat_map(|report| &report.completions);
    !session.is_stale(run) || completions.any(|each| each.text == session.input().document.text)
}

fn completion(session: &Session, completion: &SketchCompletion) -> Html {
    let hole = |FilledHole { location, text }: &FilledHole| {
        html! { <li><span class="muted">{format!("line {}", location.line)}</span><code>{text}</code></li> }
    };
    let (text, is_in_editor) =
        (completion.text.clone(), completion.text == session.input().document.text);
    html! {
        <li class="row" data-testid="completion">
            <ul class="holes">{for completion.holes.iter().map(hole)}</ul>
            <button class="button small" aria-disabled={is_in_editor.to_string()}
                onclick={session.on(move |session, _| session.set_text(text.clone()))}>
                if is_in_editor { <Icon name="check" />{"In the editor"} } else { {"Fill the holes"} }
            </button>
        </li>
    }
}
