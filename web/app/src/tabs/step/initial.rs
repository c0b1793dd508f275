//! The choice of an initial state.

use orrery_api::{EventBody, Job, Move, StateView, StepAnswer, StepQuery};
use yew::prelude::*;

use crate::session::use_session;
use crate::tabs::parts::{Display, placeholder, set, use_reply};
use crate::widgets::{Icon, Term};

const STATES_A_PAGE: usize = 12;

#[derive(PartialEq, Properties)]
pub struct InitialStatesProps {
    pub display: Display,
}

#[component]
pub fn InitialStates(InitialStatesProps { display }: &InitialStatesProps) -> Html {
    let (session, count) = (use_session(), use_state(|| STATES_A_PAGE));
    let job = Job::Step(StepQuery::Initial { count: *count, hidden: display.hidden() });
    let reply = use_reply(session.checked().cloned(), Some(job), |body| match body {
        EventBody::Step(answer) => Some(answer),
        _ => None,
    });
    let Some(StepAnswer::Initial { states, more }) = reply.value.as_deref() else {
        return placeholder(reply.refusal.as_deref().unwrap_or("Finding the initial states…"));
    };
    let card = |(index, (step, view)): (usize, &(Move, StateView))| {
        let (step, name) = (step.clone(), format!("initial state {}", index + 1));
        let onclick = session.on(move |session, _| session.set_trace(vec![step.clone()]));
        html! {
            <li class="tile" data-testid="initial">
                {display.state(view, &name)}
                <button class="button small" aria-label={format!("Start here: {name}")} {onclick}>
                    <Icon name="play" />{"Start here"}
                </button>
            </li>
        }
    };
    html! {
        <div class="sheet">
            <div class="row">
                <h2>{"Pick an initial state"}</h2>
                <span class="muted">{"one from each "}<Term name="orbit">{"orbit"}</Term></span>
                <span class="spacer" />
                {display.switch()}
            </div>
            {for states.first().map(|(_, view)| display.legend(&view.picture.legend))}
            <ul class="tiles">{for states.iter().enumerate().map(card)}</ul>
            if *more {
                <button class="button more" onclick={set(&count, *count + STATES_A_PAGE)}>{"More initial states"}</button>
            }
        </div>
    }
}
