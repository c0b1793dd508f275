//! The graph of orbits. Its parts arrive as SVG, each on its own, so that a page can show a few
//! at a time without holding up its main thread.

use serde::{Deserialize, Serialize};

use crate::{Breach, LegendEntry, Move, Point, Prime, Rect, Scene, State, StateView};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum GraphQuery {
    Draw(GraphOptions),
    Export(GraphOptions, GraphFormat),
    /// Which of the states satisfy a formula.
    Satisfy {
        formula: String,
        states: Vec<State>,
    },
    /// One state, and the first `members` states of its orbit.
    Orbit {
        state: State,
        members: usize,
        hidden: Vec<String>,
    },
    Primes(Vec<Prime>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum GraphAnswer {
    Graph(Box<Graph>),
    File(String),
    Satisfied(Vec<bool>),
    Orbit(Box<Orbit>),
    Primes(Vec<Scene>),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GraphOptions {
    /// A node for every state, not for every orbit.
    pub full: bool,
    /// Layers run down, even if they would fit a wide screen better across.
    pub upright: bool,
    /// Symbols to leave out of the pictures.
    pub hidden: Vec<String>,
    /// In a graph too large to draw whole: runs to include, such as those to violations.
    pub runs: Vec<Vec<Move>>,
    /// Likewise, nodes whose successors were asked for. Asking again gives more.
    pub expanded: Vec<State>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum GraphFormat {
    Svg,
    Dot,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Graph {
    pub bounds: Rect,
    /// In order of discovery.
    pub nodes: Vec<GraphNode>,
    pub edges: Vec<GraphEdge>,
    /// The headings of the layers.
    pub backdrop: String,
    pub legend: Vec<LegendEntry>,
    /// False if it is only a neighbourhood of a larger graph.
    pub whole: bool,
    pub full: bool,
    pub upright: bool,
}

impl Graph {
    /// The most nodes that are drawn whole.
    pub const MOST_NODES: usize = 320;
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GraphNode {
    pub state: State,
    /// Orbits are numbered from one, in order of discovery.
    pub orbit: usize,
    pub orbit_size: String,
    pub depth: usize,
    /// The node before it, if any, and the move that gives exactly `state`. It is absent for an
    /// initial state that only the full graph has.
    pub arrival: Option<(Option<usize>, Move)>,
    /// The properties that it breaks.
    pub violates: Vec<String>,
    pub deadlocked: bool,
    /// It has successors that lie past the depth bound.
    pub frontier: bool,
    /// It has successors that are left out to keep the drawing small.
    pub expandable: bool,
    pub rect: Rect,
    /// The outline, and what is drawn inside it when near and when far.
    pub frame: String,
    pub near: String,
    pub far: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GraphEdge {
    pub from: usize,
    pub to: usize,
    pub actions: Vec<String>,
    pub line: String,
    pub label: String,
    /// Absent if the graph is too dense to make room for the label.
    pub label_at: Option<Point>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Orbit {
    pub view: StateView,
    pub breaches: Vec<Breach>,
    /// Each with the permutation that gives it.
    pub members: Vec<(StateView, String)>,
}
