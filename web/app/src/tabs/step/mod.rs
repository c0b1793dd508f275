//! The Step tab: one run, a move at a time.

mod actions;
mod initial;
mod timeline;

use std::rc::Rc;

use orrery_api::{EventBody, Job, Move, Position, StepAnswer, StepQuery};
use yew::platform::spawn_local;
use yew::prelude::*;

use self::actions::Actions;
use self::initial::InitialStates;
use self::timeline::Timeline;
use super::parts::{Display, breaches, figures, placeholder, use_display, use_reply, waiting};
use crate::session::{Session, use_session};
use crate::widgets::Icon;

const WALK_STEPS: usize = 10;

#[component]
pub fn StepTab() -> Html {
    let (session, display) = (use_session(), use_display());
    let trace = session.trace().clone();
    // Undoing keeps the trace and moves back along it. A new trace is shown at its end.
    let cursor = use_state(|| None::<(Rc<Vec<Move>>, usize)>);
    let undone_to = cursor.as_ref().filter(|(of, _)| Rc::ptr_eq(of, &trace));
    let length = undone_to.map_or(trace.len(), |(_, length)| *length);
    let query = StepQuery::Replay { moves: trace.to_vec(), length, hidden: display.hidden() };
    let reply = use_reply(session.checked().cloned(), Some(Job::Step(query)), |body| match body {
        EventBody::Step(StepAnswer::Position(position)) => Some(&**position),
        _ => None,
    });
    let position = match (&reply.value, &reply.refusal) {
        (_, Some(refusal)) => {
            return placeholder(&format!("The model cannot be stepped. {refusal}"));
        }
        (None, None) => return waiting(&session, "Finding an initial state…"),
        (Some(position), _) if position.length == 0 => {
            return placeholder("There is no initial state.");
        }
        (Some(position), _) => position,
    };
    if trace.is_empty() && position.several_initial {
        return html! { <InitialStates {display} /> };
    }

    let length = length.clamp(1, position.run.len());
    let so_far: Rc<[Move]> =
        position.run[..position.length].iter().map(|(step, _)| step.clone()).collect();
    let go_to = {
        let trace = trace.clone();
        Callback::from(move |length| cursor.set(Some((trace.clone(), length))))
    };
    let on_move = {
        let so_far = so_far.clone();
        session.on(move |session, step| session.set_trace([&so_far[..], &[step]].concat()))
    };
    let walk = |steps| {
        let so_far = so_far.clone();
        session.on(move |session, _| spawn_local(walk(session.clone(), so_far.to_vec(), steps)))
    };
    let can_move = position.enabled.iter().any(|(_, changes)| *changes);
    let restart = session.on(|session, _| session.set_trace(Vec::new()));
    let lost = trace.get(position.run.len()).filter(|_| !reply.pending);
    let starts_afresh =
        !reply.pending && trace.first().is_some_and(|first| *first != position.run[0].0);
    html! {
        <>
            <div class="toolbar">
                {tool("undo", "Undo", length > 1, go_to.reform(move |_| length - 1))}
                {tool("redo", "Redo", length < position.run.len(), go_to.reform(move |_| length + 1))}
                {tool("dice", "Random step", can_move, walk(1))}
                {tool("walk", "Random walk", can_move, walk(WALK_STEPS))}
                {tool("restart", "Restart", !trace.is_empty(), restart)}
                <span class="spacer" />
                {display.switch()}
            </div>
            <div class={classes!("stepping", (position.input != *session.input()).then_some("stale"))}
                data-testid="step" aria-busy={reply.pending.to_string()}>
                <Timeline position={position.clone()} {go_to} />
                <div class="now">
                    if starts_afresh {
                        {warning("The stored run does not start in an initial state of this text at these sizes.")}
                    } else if let Some(step) = lost {
                        {warning(&format!("The stored run goes on with {step}, which is not possible with this text at these sizes."))}
                    }
                    {present(&session, position, &display)}
                </div>
                <Actions position={position.clone()} {on_move} />
            </div>
        </>
    }
}

/// It stays focusable when it has nothing to do, so that pressing it to the end keeps the focus.
fn tool(
    icon: &'static str,
    name: &'static str,
    usable: bool,
    onclick: Callback<MouseEvent>,
) -> Html {
    html! {
        <button class="button small" aria-disabled={(!usable).to_string()} title={name}
            onclick={usable.then_some(onclick)}>
            <Icon name={icon} /><span class="wide-only">{name}</span>
        </button>
    }
}

fn warning(text: &str) -> Html {
    html! { <div class="callout warn" role="status"><Icon name="alert" /><p>{text}</p></div> }
}

fn present(session: &Session, position: &Position, display: &Display) -> Html {
    html! {
        <>
            {breaches(session, &position.breaches)}
            <div class="stage" data-testid="state">{display.state(&position.view, "The current state")}</div>
            {display.legend(&position.view.picture.legend)}
            {figures(position.figure.as_slice())}
        </>
    }
}

async fn walk(session: Session, moves: Vec<Move>, steps: usize) {
    let Some(input) = session.checked() else { return };
    let seed = (js_sys::Math::random() * f64::from(u32::MAX)) as u32;
    match session.ask(input, Job::Step(StepQuery::Walk { moves, steps, seed })).await {
        EventBody::Step(StepAnswer::Walk(run)) => session.set_trace(run),
        EventBody::Done(report) => session.notify(report.summary),
        _ => {}
    }
}
