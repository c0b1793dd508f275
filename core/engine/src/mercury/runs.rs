//! Steps, configurations and traces in words.

use itertools::Itertools;
use orrery_api::{Breach, Facts, Move, PropertyReport, TraceStep, Verdict};
use orrery_mercury::program::Property;
use orrery_mercury::{self as mercury, Event, LocalState, Part, Program, Trace, process_name};

use super::{lanes, quoted, sizes};
use crate::Context;

pub fn event_name<'p>(program: &'p Program, event: &Event) -> &'p str {
    match *event {
        Event::Internal => "internal",
        Event::Message(message) => &program.actions[message.action].name,
        Event::Partition(instance) | Event::Consensus(instance, _) => {
            &program.instances[instance].name
        }
        Event::Crash => "crash",
    }
}

/// Links store this, so its names must not change.
pub fn to_move(program: &Program, step: &mercury::TraceStep) -> Move {
    let playing =
        |part| step.lanes.iter().positions(|lane| lane.part == part).map(process_name).join(" ");
    let arguments = match &step.event {
        Event::Internal => vec![("process", playing(Part::Acts))],
        Event::Crash => vec![("process", playing(Part::Crashes))],
        Event::Partition(_) => vec![("winners", playing(Part::Wins))],
        Event::Consensus(_, values) => {
            let among = if program.is_named() { playing(Part::Decides) } else { String::new() };
            vec![("decided", values.iter().join(" ")), ("among", among)]
        }
        Event::Message(message) => {
            let action = &program.actions[message.action];
            let to = if action.broadcast { String::new() } else { playing(Part::Receives) };
            let payload = action.payload.map_or(String::new(), |_| message.payload.to_string());
            vec![("from", playing(Part::Sends)), ("to", to), ("payload", payload)]
        }
    };
    let mut arguments = arguments.into_iter().filter(|(_, value)| !value.is_empty()).collect_vec();
    if program.is_named() && matches!(step.event, Event::Partition(_)) {
        arguments.extend(
            Some(("losers", playing(Part::Loses))).filter(|(_, losers)| !losers.is_empty()),
        );
    }
    let choices = step.lanes.iter().enumerate().filter(|(_, lane)| lane.chose);
    Move {
        action: event_name(program, &step.event).into(),
        arguments: arguments.into_iter().map(|(name, value)| (name.into(), value)).collect(),
        choices: choices
            .map(|(process, lane)| fact(program, process, lane.state.as_ref()))
            .collect(),
    }
}

pub fn init() -> Move {
    Move { action: Move::INIT.into(), ..Move::default() }
}

pub fn facts(program: &Program, states: &[Option<LocalState>]) -> Facts {
    states
        .iter()
        .enumerate()
        .map(|(process, state)| fact(program, process, state.as_ref()))
        .collect()
}

fn fact(program: &Program, process: usize, state: Option<&LocalState>) -> (String, String) {
    (process_name(process), state.map_or("crashed".into(), |state| program.describe(state)))
}

pub fn breach(
    program: &Program,
    property: &Property,
    found: &mercury::Breach,
    states: &[Option<LocalState>],
    context: &Context,
) -> Breach {
    // Only the added property `range` has no text.
    let conjunct = Some(quoted(context.lines.text, found.span)).filter(|text| !text.is_empty());
    Breach {
        name: property.name.clone(),
        location: context.lines.locate(if conjunct.is_some() { found.span } else { property.span }),
        conjunct: conjunct.unwrap_or("atmost(0, RangeError)".into()),
        witnesses: found
            .witnesses
            .iter()
            .map(|&process| fact(program, process, states[process].as_ref()))
            .collect(),
        attempt: None,
    }
}

pub fn judged(
    property: &Property,
    verdict: Verdict,
    reason: Option<String>,
    context: &Context,
) -> PropertyReport {
    let location = context.lines.locate(property.span);
    PropertyReport {
        name: property.name.clone(),
        verdict,
        location,
        reason,
        ..PropertyReport::default()
    }
}

/// A violation, or a goal that is met.
pub fn witnessed(
    program: &Program,
    property: &Property,
    trace: &Trace,
    context: &Context,
) -> PropertyReport {
    let mut states = vec![Some(program.initial_state()); trace.processes];
    let mut steps = vec![TraceStep { step: init(), state: facts(program, &states) }];
    for step in &trace.steps {
        states = step.lanes.iter().map(|lane| lane.state.clone()).collect();
        steps.push(TraceStep { step: to_move(program, step), state: facts(program, &states) });
    }
    let verdict = if property.goal { Verdict::Reachable } else { Verdict::Violated };
    PropertyReport {
        steps: Some(trace.steps.len()),
        trace: steps,
        sizes: Some(sizes(trace.processes)),
        breach: (!property.goal)
            .then(|| breach(program, property, &trace.breach, &states, context)),
        figures: lanes::of_trace(program, property, trace).into_iter().collect(),
        ..judged(property, verdict, None, context)
    }
}
