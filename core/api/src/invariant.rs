//! R_min and inferred invariants.

use serde::{Deserialize, Serialize};

use crate::{Facts, Sizes, State};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Invariant {
    /// Closed, and in the input's language.
    pub formula: String,
    pub typeset: String,
    pub cost: usize,
    /// The phase whose invariant this is part of.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub phase: Option<String>,
    /// One prime from each orbit that the clause rules out.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub primes: Vec<Prime>,
}

/// A least combination of facts that no reachable state has.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Prime {
    pub literals: Vec<GroundLiteral>,
    pub orbit_size: String,
}

/// `symbol(arguments)`, or `symbol(arguments) = value`, or the negation of either.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GroundLiteral {
    pub positive: bool,
    pub symbol: String,
    pub arguments: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    /// The literal in source syntax.
    pub text: String,
}

/// How many things each stage of the minimisation left.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pipeline {
    pub primes: String,
    pub prime_orbits: usize,
    pub super_orbits: usize,
    pub cover: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ClauseDetail {
    /// Of the structures that satisfy the axioms, how many the clause rejects.
    pub excludes: String,
    /// How many of those no other clause rejects, and one of them.
    pub excludes_alone: String,
    pub example: Option<(State, Facts)>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CutoffRow {
    pub sizes: Sizes,
    pub states: String,
    pub orbits: Option<String>,
    /// What this size was used for, and what it showed.
    pub outcome: String,
    /// Absent where a candidate was only tested.
    pub minimum: Option<CutoffMinimum>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CutoffMinimum {
    pub formulas: Vec<String>,
    pub cost: usize,
    pub solutions: usize,
    /// Whether the next size has the same text, once that is known.
    pub same_as_next: Option<bool>,
}
