//! The steps of a run as linear conditions over counters that carry their position.

use itertools::Itertools;
use petgraph::graph::{DiGraph, NodeIndex};

use crate::{Cond, Layer, Linear, Model, Var};

/// A variable at one position. Parameters have none, and so come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Slot {
    pub position: Option<usize>,
    pub var: Var,
}

impl Slot {
    pub fn new(position: usize, var: Var) -> Self {
        Self { position: (!var.is_parameter()).then_some(position), var }
    }
}

pub fn at(position: usize, condition: &Cond<Var>) -> Cond<Slot> {
    condition.replace(&|atom| atom.rename(|var| Slot::new(position, var)))
}

/// The flow conditions and the guards, between `position` and the next.
pub fn step(model: &Model, layer: usize, position: usize) -> Cond<Slot> {
    let edges = &model.layers[layer].edges;
    let leaving = (0..model.layers[layer].states.len())
        .map(|state| not_overdrawn(&model.layers[layer], state));
    let guarded = edges.iter().enumerate().map(|(index, edge)| {
        Cond::any([edge.guard.clone(), Linear::new([(Var::Edge(index), 1)], 0).equals_zero()])
    });
    let arriving = (0..model.after(layer).states.len()).map(|state| {
        let entering = edges.iter().positions(|edge| edge.to == state);
        let flows = entering.map(|index| (Slot::new(position, Var::Edge(index)), -1));
        Linear::new(flows.chain([(Slot::new(position + 1, Var::State(state)), 1)]), 0).equals_zero()
    });
    Cond::all(arriving.chain([at(position, &Cond::all(leaving.chain(guarded)))]))
}

/// No more processes leave the state than reach it.
pub fn not_overdrawn(layer: &Layer, state: usize) -> Cond<Var> {
    surplus(state, layer.edges.iter().positions(|edge| edge.from == state)).at_least_zero()
}

/// The processes in `state` that take none of the `edges`.
fn surplus(state: usize, edges: impl Iterator<Item = usize>) -> Linear<Var> {
    Linear::new(edges.map(|index| (Var::Edge(index), -1)).chain([(Var::State(state), 1)]), 0)
}

/// By layer, the condition that nobody stops or leaves its strongly connected component of states.
/// Each of the finitely many processes can do those only finitely often, so every run is steady
/// from some position on.
pub fn steadiness(model: &Model) -> Vec<Cond<Var>> {
    let mut graph = DiGraph::<(), ()>::default();
    let nodes: Vec<Vec<NodeIndex>> = (model.layers.iter())
        .map(|layer| layer.states.iter().map(|_| graph.add_node(())).collect())
        .collect();
    for (layer, sources) in model.layers.iter().zip(&nodes) {
        graph.extend_with_edges(
            layer.edges.iter().map(|e| (sources[e.from], nodes[layer.next][e.to])),
        );
    }
    let component = crate::temporal::component_numbers(&graph, graph.node_count());
    let steady = model.layers.iter().zip(&nodes).map(|(layer, sources)| {
        Cond::all(sources.iter().enumerate().map(|(state, source)| {
            let inner = layer.edges.iter().positions(|edge| {
                let target = nodes[layer.next][edge.to];
                edge.from == state && component[source.index()] == component[target.index()]
            });
            surplus(state, inner).equals_zero()
        }))
    });
    steady.collect()
}
