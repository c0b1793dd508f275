//! Finds the nodes to draw: the whole graph if it is small, and a neighbourhood if it is not.
//!
//! A node keeps the very state by which its orbit was first reached, not the representative, so
//! that the moves that lead to it are a real run.

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use orrery_api::{Graph, GraphNode, GraphOptions, Move, State};

use crate::step::replay;
use crate::{Context, Refusal, System};

const MOST_NODES: usize = Graph::MOST_NODES;
/// A larger graph starts with about this many, and an expansion adds at most this many.
const FIRST_NODES: usize = 24;
const EXPANSION: usize = 12;
const MOST_MOVES: usize = 5_000;

pub struct Neighbourhood {
    /// Not yet drawn.
    pub nodes: Vec<GraphNode>,
    /// The actions from one node to another.
    pub edges: IndexMap<(usize, usize), IndexSet<String>>,
    pub whole: bool,
}

struct Search<'a> {
    system: &'a dyn System,
    context: &'a Context<'a>,
    full: bool,
    /// By key: the orbit's representative, or in a full graph the state itself.
    found: IndexMap<State, Found>,
}

struct Found {
    state: State,
    depth: usize,
    arrival: Option<(Option<usize>, Move)>,
    /// Once known: one exit for each action and key, and whether that is all of them.
    exits: Option<(Vec<Exit>, bool)>,
}

#[derive(Clone)]
struct Exit {
    step: Move,
    state: State,
    key: State,
}

impl Neighbourhood {
    pub fn search(
        system: &dyn System,
        options: &GraphOptions,
        context: &Context,
    ) -> Result<Self, Refusal> {
        let mut search = Search { system, context, full: options.full, found: IndexMap::new() };
        let whole = search.breadth_first()?;
        if !whole {
            search.keep_first_layers();
            for run in &options.runs {
                search.include(run)?;
            }
            for state in &options.expanded {
                if let Some(node) = search.found.get_index_of(&search.key(state)?) {
                    search.expand(node, EXPANSION, |_| true)?;
                }
            }
        }
        search.finish(whole)
    }
}

impl Search<'_> {
    fn key(&self, state: &State) -> Result<State, Refusal> {
        self.context.budget.spend(50)?;
        Ok(if self.full { state.clone() } else { self.system.orbit(state)?.0 })
    }

    fn admit(&mut self, key: State, state: State, arrival: Option<(Option<usize>, Move)>) {
        let parent = arrival.as_ref().and_then(|(parent, _)| *parent);
        let depth = parent.map_or(0, |parent| self.found[parent].depth + 1);
        self.found.entry(key).or_insert(Found { state, depth, arrival, exits: None });
    }

    /// Whether it found everything within the depth bound.
    fn breadth_first(&mut self) -> Result<bool, Refusal> {
        for (step, state) in self.system.initial(MOST_NODES + 1)?.enabled {
            self.admit(self.key(&state)?, state.clone(), Some((None, step)));
            if self.full && self.found.len() <= MOST_NODES {
                for (member, _) in self.system.members(&state, MOST_NODES + 1)? {
                    self.admit(member.clone(), member, None);
                }
            }
        }
        let mut next = 0;
        while next < self.found.len() && self.found.len() <= MOST_NODES {
            self.expand(next, MOST_NODES, |_| true)?;
            next += 1;
        }
        let every_exit = |node: &Found| node.exits.as_ref().is_none_or(|(_, all)| *all);
        Ok(self.found.len() <= MOST_NODES && self.found.values().all(every_exit))
    }

    /// Stops between two layers, unless that would leave very little.
    fn keep_first_layers(&mut self) {
        let Some((_, first_cut)) = self.found.get_index(FIRST_NODES) else { return };
        let whole_layers = self.found.partition_point(|_, node| node.depth < first_cut.depth);
        self.found.truncate(whole_layers.max(FIRST_NODES / 4));
    }

    fn include(&mut self, moves: &[Move]) -> Result<(), Refusal> {
        let mut parent = None;
        for (step, state) in replay(self.system, moves)? {
            let key = self.key(&state)?;
            match parent {
                Some(parent) => self.expand(parent, 1, |each| *each == key)?,
                None => self.admit(key.clone(), state, Some((None, step))),
            }
            let Some(node) = self.found.get_index_of(&key) else { break };
            parent = Some(node);
        }
        Ok(())
    }

    fn is_at_bound(&self, node: usize) -> bool {
        self.context.settings.depth.is_some_and(|bound| self.found[node].depth >= bound)
    }

    fn expand(
        &mut self,
        node: usize,
        most: usize,
        wanted: impl Fn(&State) -> bool,
    ) -> Result<(), Refusal> {
        if self.is_at_bound(node) {
            return Ok(());
        }
        let enough = self.found.len() + most;
        for Exit { step, state, key } in self.exits(node)?.0 {
            if self.found.len() < enough && wanted(&key) {
                self.admit(key, state, Some((Some(node), step)));
            }
        }
        Ok(())
    }

    fn exits(&mut self, node: usize) -> Result<(Vec<Exit>, bool), Refusal> {
        if let Some(known) = &self.found[node].exits {
            return Ok(known.clone());
        }
        let state = &self.found[node].state;
        let moves = match self.full {
            true => self.system.successors(state, MOST_MOVES)?,
            false => self.system.exits(state, MOST_MOVES)?,
        };
        let exits: Vec<_> = (moves.enabled.into_iter())
            .unique_by(|(step, state)| (step.action.clone(), state.clone()))
            .map(|(step, state)| self.key(&state).map(|key| Exit { step, state, key }))
            .try_collect()?;
        let exits =
            exits.into_iter().unique_by(|exit| (exit.step.action.clone(), exit.key.clone()));
        Ok(self.found[node].exits.insert((exits.collect(), !moves.truncated)).clone())
    }

    fn finish(mut self, whole: bool) -> Result<Neighbourhood, Refusal> {
        let mut result = Neighbourhood { nodes: Vec::new(), edges: IndexMap::new(), whole };
        let mut orbits = IndexSet::new();
        for index in 0..self.found.len() {
            let (exits, _) = self.exits(index)?;
            let (deadlocked, mut leads_out) = (exits.is_empty(), false);
            for Exit { step, key, .. } in exits {
                match self.found.get_index_of(&key) {
                    Some(to) => {
                        _ = result.edges.entry((index, to)).or_default().insert(step.action)
                    }
                    None => leads_out = true,
                }
            }
            let Found { state, depth, arrival, .. } = &self.found[index];
            let (representative, size) = self.system.orbit(state)?;
            let breaches = self.system.breaches(state)?;
            result.nodes.push(GraphNode {
                state: state.clone(),
                orbit: orbits.insert_full(representative).0 + 1,
                orbit_size: size.to_string(),
                depth: *depth,
                arrival: arrival.clone(),
                violates: breaches.into_iter().map(|breach| breach.name).unique().collect(),
                deadlocked,
                frontier: leads_out && self.is_at_bound(index),
                expandable: leads_out && !self.is_at_bound(index),
                ..GraphNode::default()
            });
        }
        Ok(result)
    }
}
