//! Induction, cell by cell.

use serde::{Deserialize, Serialize};

use crate::{Breach, Facts, GroundLiteral, Location, Move, Sizes, State, TraceStep, Verdict};

/// A row for each claim, and a column for initialisation and for each action.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ProofGrid {
    pub rows: Vec<ProofRow>,
    pub columns: Vec<String>,
    /// The cells decided so far.
    pub cells: Vec<ProofCell>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ProofRow {
    pub name: String,
    pub formula: String,
    pub location: Location,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ProofCell {
    pub row: usize,
    pub column: usize,
    pub verdict: Verdict,
    /// The rows that its proof assumes.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub uses: Vec<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub counterexample: Option<Box<Counterexample>>,
}

/// A smallest state that satisfies the invariants, and a step from it that breaks one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Counterexample {
    pub sizes: Sizes,
    /// Absent when an initial state is at fault.
    pub before: Option<(State, Facts)>,
    pub step: Move,
    /// Absent when an obligation of the step is at fault.
    pub after: Option<(State, Facts)>,
    pub breach: Breach,
    /// Whether `before` is reachable at these sizes, if the explorer could tell.
    pub reachable: Option<bool>,
    /// A run to `before`, if it is reachable.
    pub trace: Vec<TraceStep>,
    /// What is true of `before`, for building a lemma that rules it out.
    pub literals: Vec<GroundLiteral>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SmtQuery {
    /// Safe to use as a file name.
    pub name: String,
    pub text: String,
}
