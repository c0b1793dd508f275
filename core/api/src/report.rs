//! The result of a run. Serialised, it is what `--json` prints, so its names never change.

use serde::{Deserialize, Serialize};

use crate::{
    Breach, ClauseDetail, CutoffRow, Figure, Grade, Invariant, Location, Message, Pipeline,
    ProofGrid, Sizes, SmtQuery, TraceStep, Verdict,
};

/// Each field is present only where it applies. Counts are decimal strings.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Report {
    pub verdict: Verdict,
    /// One plain sentence: what is known, and at which sizes.
    pub summary: String,
    /// Assumptions, reasons for `unknown`, actions that never fire, and advice.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub diagnostics: Vec<Message>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub properties: Vec<PropertyReport>,

    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sizes: Option<Sizes>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub states: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub orbits: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub depth: Option<usize>,
    /// False if a depth bound or a limit left states unseen.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub complete: Option<bool>,
    /// Orbits by distance from the initial states.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub histogram: Vec<String>,
    /// States by that distance, where orbits were not counted so.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub state_histogram: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub engine: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub never_fired: Vec<String>,

    /// R_min, or an inferred proof. It may rightly be empty.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub invariants: Option<Vec<Invariant>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cost: Option<usize>,
    /// Minimum covers, or a sketch's completions.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub solutions: Option<usize>,
    /// Other covers of the same cost.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ties: Vec<Vec<Invariant>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pipeline: Option<Pipeline>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub clause: Option<ClauseDetail>,
    /// True if the invariants also admit unreachable states.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub approximate: Option<bool>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cutoff_search: Vec<CutoffRow>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub converged: Option<bool>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub exact_at: Vec<Sizes>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub inductive: Option<bool>,

    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub proof: Option<ProofGrid>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub smt2: Vec<SmtQuery>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub completions: Vec<SketchCompletion>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub grades: Vec<Grade>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub figures: Vec<Figure>,
    /// The input with the invariants added.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub emitted: Option<String>,
}

impl Report {
    /// The names of the properties that a real run breaks. No lemma can make these inductive.
    pub fn violated(&self) -> impl Iterator<Item = &str> {
        let violated = self.properties.iter().filter(|each| each.verdict == Verdict::Violated);
        violated.map(|each| &*each.name)
    }

    /// Drops what would take a page seconds just to read, and says so in the notes.
    pub fn abridge(&mut self) {
        const MOST_STEPS: usize = 20_000;
        const MOST_CELLS: usize = 200_000;
        let (mut room, mut is_whole) = (MOST_STEPS, true);
        let cells = self.proof.iter_mut().flat_map(|grid| &mut grid.cells);
        let examples = cells.filter_map(|cell| Some(&mut cell.counterexample.as_mut()?.trace));
        for trace in self.properties.iter_mut().map(|each| &mut each.trace).chain(examples) {
            match room.checked_sub(trace.len()) {
                Some(left) => room = left,
                None => (*trace, is_whole) = (Vec::new(), false),
            }
        }
        if self.proof.take_if(|grid| grid.cells.len() > MOST_CELLS).is_some() || !is_whole {
            self.notes
                .push("Some details are too large for the page. The command shows them.".into());
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PropertyReport {
    pub name: String,
    pub verdict: Verdict,
    pub location: Location,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub steps: Option<usize>,
    /// The initial state, then each step.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub trace: Vec<TraceStep>,
    /// The sizes at which the trace replays.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sizes: Option<Sizes>,
    /// The least sizes at which it fails, or at which a goal is met.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub smallest: Option<Sizes>,
    /// For an endless run: the entry of `trace` that comes again after the last.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub loop_start: Option<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub breach: Option<Breach>,
    /// The fewest of the report's invariants that prove it, by index.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub proved_by: Option<Vec<usize>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub figures: Vec<Figure>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SketchCompletion {
    pub holes: Vec<FilledHole>,
    /// The sketch with every hole filled.
    pub text: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FilledHole {
    pub location: Location,
    pub text: String,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn abridging_keeps_verdicts_and_short_traces() {
        let violated = |steps| PropertyReport {
            verdict: Verdict::Violated,
            trace: vec![TraceStep::default(); steps],
            ..PropertyReport::default()
        };
        let mut report = Report { properties: vec![violated(3)], ..Report::default() };
        report.abridge();
        assert_eq!(report.notes, [""; 0]);
        report.properties.insert(0, violated(50_000));
        report.abridge();
        assert_eq!((report.properties, report.notes.len()), (vec![violated(0), violated(3)], 1));
    }
}
