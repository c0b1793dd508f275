//! States, moves and runs.

use std::fmt;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::Location;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum StepQuery {}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum StepAnswer {}

/// Means something only to the language that made it, for the same text and sizes. Never stored.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct State(pub Vec<u32>);

/// One step by names alone, so that it can be stored and replayed on a later release. A run's
/// first move is [`Move::INIT`], whose choices pick the initial state.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Move {
    pub action: String,
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub arguments: IndexMap<String, String>,
    /// Whatever else it takes to fix the next state.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub choices: IndexMap<String, String>,
}

impl Move {
    pub const INIT: &str = "init";
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let arguments: Vec<_> = self.arguments.values().map(String::as_str).collect();
        if arguments.is_empty() {
            f.write_str(&self.action)
        } else {
            write!(f, "{}({})", self.action, arguments.join(", "))
        }
    }
}

/// A state in words: a row for each symbol, such as `has_lock` and `{node0}`.
pub type Facts = IndexMap<String, String>;

/// A move, and the state that it leads to.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TraceStep {
    #[serde(flatten)]
    pub step: Move,
    pub state: Facts,
}

/// Why a property, an obligation or a guard is false.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Breach {
    pub name: String,
    pub location: Location,
    /// The part that fails, in source syntax.
    pub conjunct: String,
    pub witnesses: IndexMap<String, String>,
    /// For an obligation: the step that runs into it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub attempt: Option<Move>,
}
