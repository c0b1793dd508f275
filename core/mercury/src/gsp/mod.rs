//! A global synchronization protocol: a finite process, and rules by which copies of it move.

mod lower;

use crate::program::{ActionId, HoleSet, InstanceId};
use crate::{LocalState, StateId};
use itertools::{Either, Itertools};
use orrery_logic::Span;
use std::rc::Rc;

/// Every process starts in this state.
pub(crate) const START: StateId = 0;

pub struct Gsp {
    /// Every local state of every run is among these.
    pub states: Vec<LocalState>,
    pub(crate) rules: Vec<Rule>,
    /// Completions that agree on these holes have the same protocol.
    pub(crate) holes: HoleSet,
    /// The statements whose value is out of range in some move.
    pub(crate) overflows: Vec<Span>,
}

/// To fire it, distinct processes fill the slots, and every other takes a move of `others`. So a
/// state without such a move blocks the rule.
pub(crate) struct Rule {
    pub origin: Origin,
    pub slots: Vec<Slot>,
    /// Absent if the others stay where they are.
    pub others: Option<Rc<Relation>>,
    /// An agreement with fewer winners or values than its cardinality, for want of more.
    pub short: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Origin {
    /// All internal moves and rendezvous with the environment.
    Alone,
    Action(ActionId),
    Agreement(InstanceId),
}

/// `count` processes, each of which takes one of the moves.
pub(crate) struct Slot {
    pub moves: Rc<Relation>,
    pub count: usize,
}

impl Rule {
    /// Where a process that fills no slot can go.
    pub fn other_targets(&self, from: StateId) -> impl Iterator<Item = StateId> + Clone {
        self.others
            .as_ref()
            .map_or(Either::Left([from].into_iter()), |moves| Either::Right(moves.targets(from)))
    }

    pub fn other_sources(&self, to: StateId) -> impl Iterator<Item = StateId> {
        self.others
            .as_ref()
            .map_or(Either::Left([to].into_iter()), |moves| Either::Right(moves.sources(to)))
    }

    /// The moves of all slots.
    pub fn acting(&self) -> impl Iterator<Item = (StateId, StateId)> {
        self.slots.iter().flat_map(|slot| slot.moves.pairs())
    }

    /// The moves of the others, if the rule involves them.
    pub fn reacting(&self) -> impl Iterator<Item = (StateId, StateId)> {
        self.others.iter().flat_map(|moves| moves.pairs())
    }
}

/// A set of moves, sorted both ways.
pub(crate) struct Relation {
    forward: Vec<(StateId, StateId)>,
    backward: Vec<(StateId, StateId)>,
    /// The states that have a move.
    pub domain: Vec<StateId>,
}

impl Relation {
    pub fn new(mut forward: Vec<(StateId, StateId)>) -> Self {
        forward.sort_unstable();
        forward.dedup();
        let backward = forward.iter().map(|&(from, to)| (to, from)).sorted_unstable().collect();
        let domain = forward.iter().map(|&(from, _)| from).dedup().collect();
        Self { forward, backward, domain }
    }

    pub fn pairs(&self) -> impl Iterator<Item = (StateId, StateId)> {
        self.forward.iter().copied()
    }

    pub fn targets(&self, from: StateId) -> impl Iterator<Item = StateId> + Clone {
        partners(&self.forward, from)
    }

    pub fn sources(&self, to: StateId) -> impl Iterator<Item = StateId> {
        partners(&self.backward, to)
    }
}

fn partners(sorted: &[(StateId, StateId)], key: StateId) -> impl Iterator<Item = StateId> + Clone {
    let start = sorted.partition_point(|pair| pair.0 < key);
    sorted[start..].iter().take_while(move |pair| pair.0 == key).map(|pair| pair.1)
}
