//! The States tab: the graph of orbits, and the members of the selected one.

mod camera;
mod detail;
mod layers;
mod omissions;
mod toolbar;
mod viewport;
mod watchers;

use std::rc::Rc;

use gloo::utils::document_element;
use orrery_api::{
    EventBody, Graph, GraphAnswer, GraphOptions, GraphQuery, Job, Move, Report, State,
};
use yew::prelude::*;

use self::detail::Detail;
use self::omissions::{density_note, neighbourhood_note};
use self::toolbar::{export_buttons, highlight_field, use_matches};
use self::viewport::Viewport;
use super::parts::{choice, placeholder, set, use_display, use_reply, waiting};
use crate::session::use_session;

/// Narrower than this, the layers run down the screen.
const PHONE_WIDTH: i32 = 680;

#[component]
pub fn StatesTab() -> Html {
    let (session, display) = (use_session(), use_display());
    let (full, formula) = (use_state(|| false), use_state(String::new));
    let selected = use_state_eq(|| None::<State>);
    // With the revision that they are states of.
    let expansions = use_state(|| (0, Vec::<State>::new()));
    let upright = *use_memo((), |()| document_element().client_width() < PHONE_WIDTH);

    let revision = session.checked().map_or(0, |input| input.revision);
    let expanded = if expansions.0 == revision { expansions.1.clone() } else { Vec::new() };
    let live = session.live().filter(|run| Some(&run.input) == session.checked());
    let report = live.and_then(|run| run.report.as_deref());
    let runs = report.map(|report| runs_out_of_sight(report, *full)).unwrap_or_default();
    let options = GraphOptions { full: *full, upright, hidden: display.hidden(), runs, expanded };
    let job = Job::Graph(GraphQuery::Draw(options.clone()));
    let reply = use_reply(session.checked().cloned(), Some(job), |body| match body {
        EventBody::Graph(GraphAnswer::Graph(graph)) => Some(&**graph),
        _ => None,
    });
    let matches = use_matches(reply.value.as_ref(), &formula);
    let on_select = use_callback(selected.setter(), |state, selected| selected.set(Some(state)));
    let on_expand = use_callback(
        (expansions.setter(), selected.setter(), revision, options.expanded.clone()),
        |state: State, (expansions, selected, revision, before)| {
            expansions.set((*revision, [&before[..], std::slice::from_ref(&state)].concat()));
            selected.set(Some(state));
        },
    );

    let body = match (&reply.value, &reply.refusal) {
        (_, Some(refusal)) => placeholder(&format!("The graph cannot be drawn. {refusal}")),
        (None, None) => waiting(&session, "Drawing the graph…"),
        (Some(graph), _) if graph.nodes.is_empty() => {
            placeholder("There is no initial state to draw.")
        }
        (Some(graph), _) => {
            let node = selection(graph, selected.as_ref());
            let reset =
                (!options.expanded.is_empty()).then(|| set(&expansions, (revision, Vec::new())));
            html! {
                <div class={classes!("states", (graph.input != *session.input()).then_some("stale"))}>
                    if !graph.whole { {neighbourhood_note(graph, report, reset)} }
                    {density_note(graph)}
                    <Viewport graph={graph.clone()} selected={node} {on_select} on_expand={&on_expand}
                        matches={matches.value.as_deref().cloned().map(Rc::new)} busy={reply.pending}
                        legend={display.legend(&graph.legend)} />
                    <Detail graph={graph.clone()} {node} {display} {on_expand} />
                </div>
            }
        }
    };
    html! {
        <>
            <div class="toolbar">
                {choice("A node for each", &full, [(false, "Orbits"), (true, "All states")])}
                {highlight_field(&formula, &matches)}
                {export_buttons(&session, &options)}
            </div>
            {body}
        </>
    }
}

/// The runs to violations, if the graph is too large to be sure of showing them.
fn runs_out_of_sight(report: &Report, full: bool) -> Vec<Vec<Move>> {
    let count = if full { &report.states } else { &report.orbits };
    if count
        .as_ref()
        .is_some_and(|count| count.parse().is_ok_and(|n: usize| n <= Graph::MOST_NODES))
        && report.complete != Some(false)
    {
        return Vec::new();
    }
    let traces = report.properties.iter().map(|property| &property.trace);
    let traces = traces.filter(|trace| !trace.is_empty()).take(3);
    traces.map(|trace| trace.iter().map(|entry| entry.step.clone()).collect()).collect()
}

/// What the reader chose if it is still there, else the nearest violation, else the start.
fn selection(graph: &Graph, chosen: Option<&State>) -> usize {
    (graph.nodes.iter().position(|node| Some(&node.state) == chosen))
        .or_else(|| graph.nodes.iter().position(|node| !node.violates.is_empty()))
        .unwrap_or(0)
}
