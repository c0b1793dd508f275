//! How the reachable states were boiled down to a few clauses.

use orrery_api::Report;
use yew::prelude::*;

use crate::tabs::parts::grouped;
use crate::widgets::Term;

pub fn pipeline(report: &Report) -> Html {
    let Some(pipeline) = &report.pipeline else { return Html::default() };
    let stages = [
        (report.states.clone(), "reachable", "reachable states"),
        (Some(pipeline.primes.clone()), "prime", "primes"),
        (Some(pipeline.prime_orbits.to_string()), "prime orbit", "prime orbits"),
        (Some(pipeline.super_orbits.to_string()), "super orbit", "super orbits"),
        (Some(pipeline.cover.to_string()), "cover", "in the cover"),
    ];
    let stages = stages.into_iter().filter_map(|(count, name, label)| {
        Some(html! { <li><strong>{grouped(count?)}</strong><Term {name}>{label}</Term></li> })
    });
    html! { <ol class="pipeline" data-testid="pipeline" aria-label="From states to clauses">{for stages}</ol> }
}
