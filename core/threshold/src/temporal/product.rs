//! The product of a system with the automaton of a negated property, explored breadth first.
//! Fixed instances and guard automata are both searched here.

use std::rc::Rc;

use orrery_logic::{Budget, Exhausted};
use petgraph::graph::{DiGraph, EdgeIndex, NodeIndex};
use rustc_hash::FxHashMap;

use super::lasso::{accepting_components, accepting_cycle};
use super::{Buchi, Demand, Letter};
use crate::{Interner, Property};

const BYTES_PER_NODE: usize = 250;
const BYTES_PER_EDGE: usize = 100;
const WORK_PER_EDGE: u64 = 8;
/// Loops are looked for after this many nodes, then whenever their number has doubled.
const FIRST_LOOP_SEARCH: usize = 16;

/// A step to a configuration, with those of the demanded predicates that hold on the way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Move {
    pub letter: Letter,
    pub to: usize,
}

/// A graph of numbered configurations. It may leave out moves that do not meet the demand.
pub trait System {
    fn initial(&mut self, demand: &Demand) -> Result<Vec<usize>, Exhausted>;

    fn layer(&self, configuration: usize) -> usize;

    fn moves(&mut self, from: usize, demand: &Demand) -> Result<Vec<Move>, Exhausted>;

    /// Whether a run could make this move infinitely often.
    fn can_recur(&mut self, _from: usize, _: &Demand, _: Move) -> Result<bool, Exhausted> {
        Ok(true)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Hop {
    pub from: usize,
    pub reads: Letter,
    pub by: Move,
}

/// Without a loop, the hops break the property whatever follows.
#[derive(Clone, Debug)]
pub struct Path {
    pub hops: Vec<Hop>,
    pub loop_start: Option<usize>,
}

pub(super) struct Node {
    configuration: usize,
    state: usize,
    demand: usize,
    reached_by: Option<EdgeIndex>,
}

pub(super) struct Link {
    letter: Letter,
    pub postponed: u64,
    /// False once the system has said that the move cannot recur.
    pub may_loop: bool,
}

pub(super) type Graph = DiGraph<Node, Link>;

pub struct Product<'a, S> {
    system: &'a mut S,
    budget: &'a Budget,
    automaton: Buchi<'a>,
    graph: Graph,
    nodes: FxHashMap<(usize, usize), NodeIndex>,
    demands: Interner<Demand>,
    demand_of: FxHashMap<(usize, usize), usize>,
    moves: FxHashMap<(usize, usize), Rc<[Move]>>,
}

impl<'a, S: System> Product<'a, S> {
    pub fn new(system: &'a mut S, property: &'a Property, budget: &'a Budget) -> Self {
        let automaton = Buchi::for_negation(property);
        let (graph, nodes, demands, demand_of, moves) = Default::default();
        Self { system, budget, automaton, graph, nodes, demands, demand_of, moves }
    }

    fn size(&self) -> usize {
        self.graph.node_count()
    }

    /// The pairs of configurations that the search has linked, with repeats.
    pub fn links(&self) -> impl Iterator<Item = (usize, usize)> {
        let configuration = |node: NodeIndex| self.graph[node].configuration;
        let edges = self.graph.raw_edges().iter();
        edges.map(move |edge| (configuration(edge.source()), configuration(edge.target())))
    }

    /// A short counterexample, if there is any.
    pub fn search(&mut self) -> Result<Option<Path>, Exhausted> {
        for configuration in self.system.initial(&self.automaton.demand(Buchi::START, 0))? {
            self.node(configuration, Buchi::START);
        }
        let (mut expanded, mut loop_search_at) = (0, FIRST_LOOP_SEARCH);
        while expanded < self.size() {
            if let Some(decided) = self.expand(NodeIndex::new(expanded))? {
                return Ok(Some(self.path(decided, &[])));
            }
            expanded += 1;
            if expanded == loop_search_at || expanded == self.size() {
                loop_search_at *= 2;
                if let Some(lasso) = self.lasso()? {
                    return Ok(Some(lasso));
                }
            }
        }
        Ok(None)
    }

    fn node(&mut self, configuration: usize, state: usize) -> NodeIndex {
        *self.nodes.entry((configuration, state)).or_insert_with(|| {
            let layer = self.system.layer(configuration);
            let demand = *self
                .demand_of
                .entry((state, layer))
                .or_insert_with(|| self.demands.insert_full(self.automaton.demand(state, layer)).0);
            self.graph.add_node(Node { configuration, state, demand, reached_by: None })
        })
    }

    /// Adds the edges from a node. Returns a successor at which the property is already broken.
    fn expand(&mut self, from: NodeIndex) -> Result<Option<NodeIndex>, Exhausted> {
        let Node { configuration, state, demand, .. } = self.graph[from];
        if !self.moves.contains_key(&(configuration, demand)) {
            let moves = self.system.moves(configuration, &self.demands[demand])?;
            self.moves.insert((configuration, demand), moves.into());
        }
        let layer = self.system.layer(configuration);
        for &Move { letter, to } in self.moves[&(configuration, demand)].clone().iter() {
            for transition in self.automaton.step(state, (layer, letter), self.budget)?.iter() {
                self.budget.spend(WORK_PER_EDGE)?;
                let known = self.size();
                let target = self.node(to, transition.to);
                let link = Link { letter, postponed: transition.postponed, may_loop: true };
                let edge = self.graph.add_edge(from, target, link);
                if target.index() == known {
                    self.graph[target].reached_by = Some(edge);
                }
                if self.automaton.is_decided(transition.to) {
                    return Ok(Some(target));
                }
            }
        }
        let edge_bytes = self.graph.edge_count().saturating_mul(BYTES_PER_EDGE);
        self.budget.fits(edge_bytes.saturating_add(self.size() * BYTES_PER_NODE))?;
        Ok(None)
    }

    /// Whether a move can recur is a dear question, so it is asked only on accepting cycles.
    fn lasso(&mut self) -> Result<Option<Path>, Exhausted> {
        self.budget.spend(self.graph.edge_count() as u64 * WORK_PER_EDGE)?;
        for edge in accepting_components(&self.graph).concat() {
            let demand = &self.demands[self.graph[self.ends(edge).0].demand];
            let Hop { from, by, .. } = self.hop(edge);
            self.graph[edge].may_loop = self.system.can_recur(from, demand, by)?;
        }
        let nearest = accepting_components(&self.graph).into_iter().min_by_key(|edges| edges[0]);
        Ok(nearest.map(|edges| {
            let entry = self.ends(edges[0]).0;
            self.path(entry, &accepting_cycle(&self.graph, &edges, entry))
        }))
    }

    fn path(&self, end: NodeIndex, cycle: &[EdgeIndex]) -> Path {
        let before = |&edge: &EdgeIndex| self.graph[self.ends(edge).0].reached_by;
        let stem: Vec<_> = std::iter::successors(self.graph[end].reached_by, before).collect();
        let hops = stem.iter().rev().chain(cycle).map(|&edge| self.hop(edge)).collect();
        Path { hops, loop_start: (!cycle.is_empty()).then_some(stem.len()) }
    }

    fn hop(&self, edge: EdgeIndex) -> Hop {
        let (from, to) = self.ends(edge);
        Hop {
            from: self.graph[from].configuration,
            reads: self.demands[self.graph[from].demand].reads,
            by: Move { letter: self.graph[edge].letter, to: self.graph[to].configuration },
        }
    }

    fn ends(&self, edge: EdgeIndex) -> (NodeIndex, NodeIndex) {
        let edge = &self.graph.raw_edges()[edge.index()];
        (edge.source(), edge.target())
    }
}
