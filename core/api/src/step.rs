//! States, moves and runs.

use std::fmt;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::{Figure, Location, Scene, Sizes};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum StepQuery {
    /// Replays a run, and describes where its first `length` moves lead. With no moves, that is
    /// the first initial state.
    Replay { moves: Vec<Move>, length: usize, hidden: Vec<String> },
    /// Pictures the first `count` initial states.
    Initial { count: usize, hidden: Vec<String> },
    /// Extends a run by up to `steps` random moves. It ends early at a violation or a deadlock.
    Walk { moves: Vec<Move>, steps: usize, seed: u32 },
    /// Pictures states of other sizes than the settings', each against the one before it.
    Picture { sizes: Sizes, states: Vec<State>, hidden: Vec<String> },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum StepAnswer {
    Position(Box<Position>),
    Initial { states: Vec<(Move, StateView)>, more: bool },
    Walk(Vec<Move>),
    Pictures(Vec<StateView>),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Position {
    /// As much of the run as still replays, each move with whether it ends in a violation.
    pub run: Vec<(Move, bool)>,
    /// How many of those moves lead here. It is zero only if there is no initial state.
    pub length: usize,
    pub view: StateView,
    pub breaches: Vec<Breach>,
    /// Each with whether it changes the state.
    pub enabled: Vec<(Move, bool)>,
    /// More moves are enabled than are listed.
    pub truncated: bool,
    /// Each with a guard that stops it.
    pub disabled: Vec<(Move, Breach)>,
    /// The run so far, as its language draws it.
    pub figure: Option<Figure>,
    pub several_initial: bool,
}

/// A state as a picture and as a table.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct StateView {
    pub picture: Scene,
    pub facts: Facts,
    /// The rows that have just changed, as they were.
    pub former: Facts,
}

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
