//! A sketch's solutions, as text.

use orrery_api::{FilledHole, Report, SketchCompletion, Verdict};
use orrery_mercury::{Model, Synthesis, System, synthesize};

use super::{assumption, sizes};
use crate::Context;
use crate::wording::counted;

/// Further solutions are only counted.
const MOST_LISTED: usize = 100;

/// What exploring says of a sketch, whose properties cannot be judged yet.
pub fn introduction(system: &System) -> Report {
    let program = system.model().program;
    let (holes, completions) =
        (counted(program.holes.len(), "hole"), counted(program.completions(), "completion"));
    Report {
        summary: format!(
            "This is a sketch with {holes} and {completions}: synthesis finds the right ones."
        ),
        notes: vec![
            "Until it is filled, a hole takes any of its alternatives in each step.".into(),
        ],
        sizes: Some(sizes(system.processes())),
        ..Report::default()
    }
}

pub fn report(model: &Model, all: bool, context: &Context) -> Report {
    let mut sent = 0;
    let mut progress = |so_far: &Synthesis| {
        if so_far.listed.len() > 2 * sent {
            sent = so_far.listed.len();
            context.partial(written(model, so_far, false, context));
        }
        if so_far.candidates.is_multiple_of(16) {
            context.progress(format!(
                "synthesizing: {} tried",
                counted(so_far.candidates, "candidate")
            ));
        }
    };
    let result = synthesize(
        model.program,
        model.options,
        all.then_some(MOST_LISTED),
        context.budget,
        &mut progress,
    );
    written(model, &result, all || result.listed.is_empty(), context)
}

/// `finished` says that the search was to go through every completion, and has ended.
fn written(model: &Model, result: &Synthesis, finished: bool, context: &Context) -> Report {
    let (program, doubt) = (model.program, result.stopped.or(result.undecided));
    let (complete, solutions) = (finished && doubt.is_none(), &result.solutions);
    let among = format!("among {}", counted(program.completions(), "completion"));
    let scope = format!("for every number of processes{}", assumption(model));
    let (verdict, summary) = match (result.listed.is_empty(), doubt) {
        (true, Some(why)) => (
            Verdict::Unknown,
            format!("No solution was found {among}, but there may be one: {why}."),
        ),
        (true, None) => (Verdict::Unmet, format!("There is no solution {among}.")),
        _ => {
            let lead = if complete { "Exactly" } else { "At least" };
            (
                Verdict::Reachable,
                format!("{lead} {} {among}, right {scope}.", counted(solutions, "solution")),
            )
        }
    };
    let mut notes =
        vec![format!("The search had to verify {}.", counted(result.candidates, "candidate"))];
    if *solutions > result.listed.len().into() {
        notes.push(format!("The first {} are listed.", result.listed.len()));
    }
    notes.extend(
        doubt
            .filter(|_| finished && !result.listed.is_empty())
            .map(|why| format!("There may be more: {why}.")),
    );
    if !model.properties().iter().any(|property| property.goal) {
        notes
            .push("There is no `reachable` goal, so doing nothing may count as a solution.".into());
    }
    let completion = |choices: &Vec<usize>| {
        let filled = program.fillings(choices).into_iter();
        SketchCompletion {
            holes: filled
                .map(|(span, text)| FilledHole { location: context.lines.locate(span), text })
                .collect(),
            text: program.complete(context.lines.text, choices),
        }
    };
    Report {
        verdict,
        summary,
        notes,
        solutions: solutions.try_into().ok(),
        complete: Some(complete),
        completions: result.listed.iter().map(completion).collect(),
        ..Report::default()
    }
}
