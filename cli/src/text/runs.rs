//! Traces and counterexamples to induction. Each state shows only what changed.

use std::collections::HashSet;

use itertools::Itertools;
use orrery_engine::api::{Breach, Counterexample, Facts, Move, Report, TraceStep};

use super::{ASIDE, Page};

pub fn trace(page: &mut Page, trace: &[TraceStep], loop_start: Option<usize>) {
    let mut previous = None;
    for (index, TraceStep { step, state }) in trace.iter().enumerate() {
        page.line(2, format!("{index}. {}", describe(step)));
        facts(page, 4, state, previous);
        previous = Some(state);
    }
    if let Some(start) = loop_start {
        page.line(2, format!("and again from {start}, for ever"));
    }
}

fn describe(step: &Move) -> String {
    if step.choices.is_empty() || step.action == Move::INIT {
        step.to_string()
    } else {
        format!("{step} {ASIDE}with {}{ASIDE:#}", bindings(&step.choices))
    }
}

fn bindings(values: &Facts) -> String {
    values.iter().map(|(name, value)| format!("{name} = {value}")).join(", ")
}

fn facts(page: &mut Page, indent: usize, state: &Facts, previous: Option<&Facts>) {
    for (name, value) in state {
        if previous.is_none_or(|previous| previous.get(name) != Some(value)) {
            page.line(indent, format!("{ASIDE}{name} = {value}{ASIDE:#}"));
        }
    }
}

pub fn breach(page: &mut Page, indent: usize, breach: &Breach) {
    let mut line = format!("false on line {}: {}", breach.location.line, breach.conjunct);
    if !breach.witnesses.is_empty() {
        line += &format!(", for {}", bindings(&breach.witnesses));
    }
    line.extend(breach.attempt.iter().map(|step| format!(", during {}", describe(step))));
    page.line(indent, line);
}

/// Beside a real run that breaks the claim, an unreachable one would only mislead.
pub fn counterexamples(page: &mut Page, report: &Report) {
    let Some(grid) = &report.proof else { return };
    let violated: HashSet<_> = report.violated().collect();
    for cell in &grid.cells {
        let (claim, action) = (&*grid.rows[cell.row].name, &grid.columns[cell.column]);
        if let Some(example) = &cell.counterexample
            && !(example.reachable == Some(false) && violated.contains(claim))
        {
            page.heading(format!("{action} breaks {claim} {}", example.sizes.place()));
            counterexample(page, example);
        }
    }
}

fn counterexample(page: &mut Page, example: &Counterexample) {
    let before = example.before.as_ref().map(|(_, facts)| facts);
    if let Some(before) = before {
        let label = match example.reachable {
            Some(true) => "from a reachable state, so this is a real bug:",
            Some(false) => "from a state unreachable at this size, so a lemma is missing:",
            None => "from the state:",
        };
        page.line(1, label);
        facts(page, 2, before, None);
    }
    if let Some((_, after)) = &example.after {
        page.line(1, format!("{} gives:", describe(&example.step)));
        facts(page, 2, after, before);
    }
    breach(page, 1, &example.breach);
}
