//! Accepting cycles of a product.

use std::collections::VecDeque;

use itertools::Itertools;
use petgraph::graph::{EdgeIndex, NodeIndex};
use petgraph::visit::{
    EdgeFiltered, EdgeRef, IntoNeighborsDirected, IntoNodeIdentifiers, Visitable,
};
use rustc_hash::FxHashMap;

use super::product::Graph;

/// By node, the number of its strongly connected component.
pub(crate) fn component_numbers(
    graph: impl IntoNeighborsDirected<NodeId = NodeIndex> + IntoNodeIdentifiers + Visitable,
    node_count: usize,
) -> Vec<usize> {
    let mut numbers = vec![0; node_count];
    // Unlike petgraph's other algorithm, this one does not recurse.
    for (number, nodes) in petgraph::algo::kosaraju_scc(graph).iter().enumerate() {
        nodes.iter().for_each(|node| numbers[node.index()] = number);
    }
    numbers
}

/// The edges, in order, inside each strongly connected component that has an accepting cycle.
pub(super) fn accepting_components(graph: &Graph) -> Vec<Vec<EdgeIndex>> {
    let loops = EdgeFiltered::from_fn(graph, |edge| edge.weight().may_loop);
    let component_of = component_numbers(&loops, graph.node_count());
    let mut inner_edges = vec![Vec::new(); graph.node_count()];
    for edge in graph.edge_references().filter(|edge| edge.weight().may_loop) {
        let component = component_of[edge.source().index()];
        if component == component_of[edge.target().index()] {
            inner_edges[component].push(edge.id());
        }
    }
    inner_edges.retain(|edges| {
        edges.iter().map(|&edge| graph[edge].postponed).reduce(|a, b| a & b) == Some(0)
    });
    inner_edges
}

/// A short accepting cycle through `entry`, within the edges of one such component.
pub(super) fn accepting_cycle(
    graph: &Graph,
    component: &[EdgeIndex],
    entry: NodeIndex,
) -> Vec<EdgeIndex> {
    let target = |edge: EdgeIndex| graph.raw_edges()[edge.index()].target();
    let mut pending = component.iter().fold(0, |all, &edge| all | graph[edge].postponed);
    let (mut cycle, mut at) = (Vec::new(), entry);
    while pending != 0 || at != entry || cycle.is_empty() {
        let route = route(graph, component, at, |edge| match pending {
            0 => target(edge) == entry,
            _ => pending & !graph[edge].postponed != 0,
        });
        for edge in route {
            pending &= graph[edge].postponed;
            at = target(edge);
            cycle.push(edge);
        }
    }
    cycle
}

/// A shortest way, within the component, that ends with a `wanted` edge.
fn route(
    graph: &Graph,
    component: &[EdgeIndex],
    from: NodeIndex,
    wanted: impl Fn(EdgeIndex) -> bool,
) -> Vec<EdgeIndex> {
    let mut reached_by = FxHashMap::from_iter([(from, None)]);
    let mut queue = VecDeque::from([from]);
    while let Some(node) = queue.pop_front() {
        for edge in graph.edges(node).filter(|edge| component.binary_search(&edge.id()).is_ok()) {
            if wanted(edge.id()) {
                let back = std::iter::successors(Some(edge), |edge| reached_by[&edge.source()]);
                return back.map(|edge| edge.id()).collect_vec().into_iter().rev().collect();
            }
            reached_by.entry(edge.target()).or_insert_with(|| {
                queue.push_back(edge.target());
                Some(edge)
            });
        }
    }
    unreachable!("an accepting component fulfils every until, and is strongly connected")
}
