//! The selected node: what is special about it, and the states of its orbit.

use orrery_api::{
    EventBody, Graph, GraphAnswer, GraphNode, GraphQuery, Job, Move, Orbit, Rect, State,
};
use yew::prelude::*;

use crate::session::use_session;
use crate::tabs::parts::{Display, Shared, breaches, counted, placeholder, set, use_reply};
use crate::widgets::{Icon, Term};

const FIRST_MEMBERS: usize = 6;
const MORE_MEMBERS: usize = 18;
const MOST_MEMBERS: usize = 96;

#[derive(PartialEq, Properties)]
pub struct DetailProps {
    pub graph: Shared<Graph>,
    pub node: usize,
    pub display: Display,
    pub on_expand: Callback<State>,
}

#[component]
pub fn Detail(DetailProps { graph, node: index, display, on_expand }: &DetailProps) -> Html {
    let (session, node) = (use_session(), &graph.nodes[*index]);
    let wanted = use_state(|| (0, FIRST_MEMBERS));
    let members = if wanted.0 == *index { wanted.1 } else { FIRST_MEMBERS };
    let query = GraphQuery::Orbit { state: node.state.clone(), members, hidden: display.hidden() };
    let reply = use_reply(Some(graph.input.clone()), Some(Job::Graph(query)), |body| match body {
        EventBody::Graph(GraphAnswer::Orbit(orbit)) => Some(&**orbit),
        _ => None,
    });
    let step_here = run_to(graph, *index)
        .map(|run| session.on(move |session, _| session.show_trace(None, run.clone())));
    let state = node.state.clone();
    let more = (members < MOST_MEMBERS && node.orbit_size != members.to_string())
        .then(|| set(&wanted, (*index, members + MORE_MEMBERS)));
    html! {
        <section class="detail" data-testid="orbit" aria-label="The selected orbit">
            <div class="row">
                {heading(node)}
                <span class="spacer" />
                if node.expandable {
                    <button class="button small" onclick={on_expand.reform(move |_| state.clone())}>
                        <Icon name="plus" />{"Expand"}
                    </button>
                }
                if let Some(onclick) = step_here {
                    <button class="button small" {onclick}><Icon name="play" />{"Step from here"}</button>
                }
                {display.switch()}
            </div>
            <div class="members">
                if let Some(orbit) = &reply.value {
                    if !orbit.breaches.is_empty() {
                        <div class="breaches">{breaches(&session, &orbit.breaches)}</div>
                    }
                    {member_cards(orbit, display)}
                    if let Some(onclick) = more.filter(|_| orbit.members.len() == members) {
                        <button class="button small more" {onclick}>{"More members"}</button>
                    }
                }
                {for reply.refusal.as_deref().map(placeholder)}
            </div>
        </section>
    }
}

fn heading(node: &GraphNode) -> Html {
    let distance = match node.depth {
        0 => "initial".into(),
        steps => format!("reached in {}", counted(steps, "step")),
    };
    html! {
        <p class="heading" aria-live="polite">
            <strong><Term name="orbit">{"Orbit"}</Term>{format!(" {}", node.orbit)}</strong>
            <span class="muted">{format!(" {} · {distance}", counted(&node.orbit_size, "state"))}</span>
            if node.deadlocked { {" "}<span class="tag warn"><Term name="deadlock">{"deadlock"}</Term></span> }
            if node.frontier { {" "}<span class="tag"><Term name="frontier">{"frontier"}</Term></span> }
        </p>
    }
}

/// Pictures are cropped to one height, so that they share a scale and more of them fit.
fn member_cards(orbit: &Orbit, display: &Display) -> Html {
    let inks = orbit.members.iter().map(|(view, _)| view.picture.ink());
    let band = inks.reduce(Rect::union).unwrap_or_default();
    let cards = orbit.members.iter().enumerate().map(|(index, (view, permutation))| {
        let mut view = view.clone();
        view.picture.bounds =
            Rect { y: band.y, height: band.height, ..view.picture.ink() }.grown(6.0);
        html! {
            <figure class="member" data-testid="member">
                {display.state(&view, &format!("Member {}", index + 1))}
                <figcaption>{if index == 0 { "this state" } else { permutation }}</figcaption>
            </figure>
        }
    });
    let beside = (orbit.members.len() == 1).then(|| display.table_beside(&orbit.view));
    cards.chain(beside).collect()
}

/// The moves from an initial state to exactly the state that the node shows.
fn run_to(graph: &Graph, node: usize) -> Option<Vec<Move>> {
    let (mut run, mut next) = (Vec::new(), Some(node));
    while let Some(node) = next {
        let (parent, step) = graph.nodes[node].arrival.as_ref()?;
        run.push(step.clone());
        next = *parent;
    }
    run.reverse();
    Some(run)
}
