//! One clause: the pattern that it forbids, and the states that it excludes.

use orrery_api::{
    EventBody, GraphAnswer, GraphQuery, Job, Prime, Report, Scene, StepAnswer, StepQuery, Task,
};
use yew::prelude::*;

use crate::session::{Status, use_run, use_session};
use crate::tabs::parts::{counted, grouped, picture, use_display, use_reply};
use crate::widgets::{Prose, Term};

const MOST_PRIMES: usize = 4;

#[derive(PartialEq, Properties)]
pub struct ClauseDetailProps {
    pub clauses: Vec<String>,
    pub index: usize,
    pub primes: Vec<Prime>,
}

#[component]
pub fn ClauseDetail(ClauseDetailProps { clauses, index, primes }: &ClauseDetailProps) -> Html {
    let (session, display) = (use_session(), use_display());
    let job = Job::Graph(GraphQuery::Primes(primes.iter().take(MOST_PRIMES).cloned().collect()));
    let scenes = use_reply(session.checked().cloned(), Some(job), |body| match body {
        EventBody::Graph(GraphAnswer::Primes(scenes)) => Some(scenes),
        _ => None,
    });
    let task = Task::ExplainClause { clauses: clauses.clone(), index: *index };
    let run =
        use_run(Some(task.clone())).filter(|run| run.task == task && run.status != Status::Running);
    let report = run.as_ref().and_then(|run| run.report.as_deref());
    let job = report.and_then(|report| {
        let (state, _) = report.clause.as_ref()?.example.clone()?;
        let sizes = report.sizes.clone().unwrap_or_default();
        Some(Job::Step(StepQuery::Picture { sizes, states: vec![state], hidden: display.hidden() }))
    });
    let example = use_reply(run.as_ref().map(|run| run.input.clone()), job, |body| match body {
        EventBody::Step(StepAnswer::Pictures(views)) => views.first(),
        _ => None,
    });
    let scenes = scenes.value.as_deref().map_or(&[][..], |scenes| scenes);
    html! {
        <div class="clause-detail" data-testid="clause-detail">
            if !primes.is_empty() {
                <section>
                    <h3>{"What it forbids"}</h3>
                    {for primes.iter().zip(scenes).map(prime)}
                    if primes.len() > MOST_PRIMES {
                        <p class="muted">{format!("and {}.", counted(primes.len() - MOST_PRIMES, "more prime orbit"))}</p>
                    }
                </section>
            }
            <section>
                <div class="row">
                    <h3>{"Only it excludes"}</h3>
                    <span class="spacer" />
                    if example.value.is_some() { {display.switch()} }
                </div>
                if let Some(view) = &example.value {
                    {display.state(view, "A state that only this clause excludes")}
                    {display.legend(&view.picture.legend)}
                }
                <p class="muted"><Prose text={report.map_or("Counting…".into(), exclusions)} /></p>
            </section>
        </div>
    }
}

fn prime((prime, scene): (&Prime, &Scene)) -> Html {
    let facts = Vec::from_iter(prime.literals.iter().map(|literal| &*literal.text)).join(" ∧ ");
    html! {
        <figure class="prime">
            {picture(scene, &facts)}
            <figcaption>
                <code>{for facts.split_inclusive(" ∧ ").map(|fact| html! { <span>{fact}</span> })}</code>
                <p class="muted">
                    {"Its "}<Term name="prime orbit">{"prime orbit"}</Term>
                    {format!(" has {}.", counted(&prime.orbit_size, "member"))}
                </p>
            </figcaption>
        </figure>
    }
}

fn exclusions(report: &Report) -> String {
    let Some(detail) = &report.clause else { return report.summary.clone() };
    let place = report.sizes.as_ref().map_or(String::new(), |sizes| format!(" {}", sizes.place()));
    format!(
        "It excludes {}{place}, of which {} would pass all the other clauses.",
        counted(&detail.excludes, "state"),
        grouped(&detail.excludes_alone),
    )
}
