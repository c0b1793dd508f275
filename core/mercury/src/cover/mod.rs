//! Backward coverability: from the least bad configurations, add predecessors until nothing new
//! comes or an initial configuration is covered.

mod bad;
mod index;
mod pairs;
mod predecessors;

pub(crate) use pairs::Pairs;

use crate::gsp::{Gsp, START};
use crate::limits::PROCESSES;
use crate::program::Claim;
use crate::{LocalState, StateId, Stop};
use fixedbitset::FixedBitSet;
use index::Index;
use orrery_logic::Budget;
use smallvec::SmallVec;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::rc::Rc;

/// Sorted.
type Multiset = SmallVec<[StateId; 6]>;

/// The configurations that have at least `states`, and no process outside `within`.
#[derive(Clone, Debug)]
pub struct Cube {
    pub states: Multiset,
    /// Absent if processes may be anywhere.
    pub within: Option<Rc<FixedBitSet>>,
}

impl Cube {
    fn is_initial(&self) -> bool {
        self.states.iter().all(|&state| state == START)
    }
}

/// Why no n reaches a bad configuration. Each configuration that can lead to one is in one of the
/// cubes, or has two states that never meet, and no initial configuration is like that.
#[derive(Clone, Debug)]
pub struct Proof {
    pub cubes: Vec<Cube>,
    /// How many pairs of local states the proof knows never to meet.
    pub apart: usize,
}

pub(crate) enum Found {
    Proof(Proof),
    /// No fewer processes can fail. The cubes that follow the initial one lead to a bad one.
    Candidate {
        processes: usize,
        waypoints: Vec<Vec<LocalState>>,
    },
}

#[derive(Clone, Copy)]
pub(crate) struct Search<'a> {
    pub gsp: &'a Gsp,
    pub pairs: Option<&'a Pairs>,
    /// Keeps track of the states that would block a rule, which matters only without crashes.
    pub guarded: bool,
    pub budget: &'a Budget,
}

#[derive(Default)]
struct Frontier {
    index: Index,
    parents: Vec<Option<usize>>,
    /// By size. No predecessor is smaller than its cube, so the first candidate is the least.
    /// Among equals, states that were found early come first: they are near the start.
    queue: BinaryHeap<Reverse<(usize, u64, usize)>>,
}

impl Frontier {
    fn push(&mut self, cube: Cube, parent: Option<usize>, budget: &Budget) -> Result<(), Stop> {
        if self.index.subsumes(&cube, None, budget)? {
            return Ok(());
        }
        let lateness = cube.states.iter().map(|&state| u64::from(state)).sum();
        self.queue.push(Reverse((cube.states.len(), lateness, self.parents.len())));
        self.parents.push(parent);
        self.index.insert(cube, budget)
    }
}

impl Search<'_> {
    pub fn run(self, claim: &Claim) -> Result<Found, Stop> {
        let (mut frontier, mut kept) = (Frontier::default(), Vec::new());
        self.bad(claim, &mut |cube| frontier.push(cube, None, self.budget))?;
        while let Some(Reverse((.., id))) = frontier.queue.pop() {
            let cube = frontier.index.cubes[id].clone();
            if frontier.index.subsumes(&cube, Some(id), self.budget)? {
                continue;
            }
            if cube.states.len() > PROCESSES {
                return Err(Stop::Processes(PROCESSES));
            }
            if cube.is_initial() {
                return Ok(self.candidate(&frontier, id));
            }
            self.predecessors(&cube, &mut |earlier| frontier.push(earlier, Some(id), self.budget))?;
            kept.push(cube);
        }
        drop(frontier);
        self.check(claim, &kept)?;
        Ok(Found::Proof(Proof { cubes: kept, apart: self.pairs.map_or(0, Pairs::apart) }))
    }

    fn candidate(self, frontier: &Frontier, id: usize) -> Found {
        let cubes = &frontier.index.cubes;
        let states = |id: usize| {
            cubes[id].states.iter().map(|&s| self.gsp.states[s as usize].clone()).collect()
        };
        let later = std::iter::successors(frontier.parents[id], |&id| frontier.parents[id]);
        Found::Candidate {
            processes: cubes[id].states.len(),
            waypoints: later.map(states).collect(),
        }
    }

    /// Checks afresh that the cubes hold the bad configurations and their own predecessors.
    fn check(self, claim: &Claim, cubes: &[Cube]) -> Result<(), Stop> {
        const OPEN: Stop = Stop::Internal("the cubes of a proof are not closed");
        let mut index = Index::default();
        cubes.iter().try_for_each(|cube| index.insert(cube.clone(), self.budget))?;
        let mut held =
            |cube| if index.subsumes(&cube, None, self.budget)? { Ok(()) } else { Err(OPEN) };
        self.bad(claim, &mut held)?;
        cubes.iter().try_for_each(|cube| self.predecessors(cube, &mut held))?;
        if cubes.iter().any(Cube::is_initial) { Err(OPEN) } else { Ok(()) }
    }

    /// Whether `state` may occur together with each of `others`.
    fn fits_with(self, state: StateId, others: &[StateId]) -> bool {
        self.pairs.is_none_or(|pairs| others.iter().all(|&other| pairs.meet(state, other)))
    }
}

type Visit<'a> = &'a mut dyn FnMut(Cube) -> Result<(), Stop>;

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Model, Options, analyse};

    #[test]
    fn a_proof_with_a_cube_missing_is_refused() {
        let source = "process P initial location A on Partition<p>(All,1) win: goto B lose: goto D
                      location B on _ do goto C location C location D properties one: atmost(1, C)";
        let program = analyse(source).program.unwrap();
        let (model, budget) = (Model::new(&program, Options::default()), Budget::unlimited());
        let gsp = Gsp::lower(&model, &budget).unwrap();
        let search = Search { gsp: &gsp, pairs: None, guarded: false, budget: &budget };
        let claim = &model.properties()[0].claim;
        let Ok(Found::Proof(Proof { cubes, .. })) = search.run(claim) else { panic!("no proof") };
        assert_eq!(cubes.len(), 3);
        for missing in 0..cubes.len() {
            let rest = [&cubes[..missing], &cubes[missing + 1..]].concat();
            assert!(search.check(claim, &rest).is_err());
        }
    }
}
