//! Breadth-first search over the orbits of configurations.

use super::{Alike, CRASHED, Configuration, Event, Part, Step, System, Trace};
use crate::program::Claim;
use crate::{LocalState, StateId, Stop};
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;

const LOST: Stop = Stop::Internal("a run that the search found cannot be followed");

pub struct Exploration<'s> {
    system: &'s System<'s>,
    /// One member of each orbit found, end to end.
    members: Vec<StateId>,
    /// The parent and the depth of each orbit.
    origins: Vec<(u32, u32)>,
    seen: HashTable<u32>,
    expanded: usize,
    given: usize,
}

impl<'s> Exploration<'s> {
    pub fn new(system: &'s System<'s>) -> Self {
        let seen = HashTable::new();
        let mut exploration =
            Self { system, members: Vec::new(), origins: Vec::new(), seen, expanded: 0, given: 0 };
        exploration.insert(&system.initial(), (0, 0));
        exploration
    }

    /// The number of the next orbit, nearest first, or `None` when all have been given.
    pub fn next_orbit(&mut self) -> Result<Option<usize>, Stop> {
        while self.given == self.origins.len() {
            if self.expanded == self.origins.len() {
                return Ok(None);
            }
            self.expand()?;
        }
        self.given += 1;
        Ok(Some(self.given - 1))
    }

    pub fn configuration(&self, orbit: usize) -> &[StateId] {
        member(&self.members, self.system.processes, orbit as u32)
    }

    pub fn depth(&self, orbit: usize) -> usize {
        self.origins[orbit].1 as usize
    }

    fn expand(&mut self) -> Result<(), Stop> {
        let (system, before) = (self.system, self.configuration(self.expanded).to_vec());
        let origin = (self.expanded as u32, self.origins[self.expanded].1 + 1);
        let (mut after, fixed) = (Configuration::new(), system.bytes());
        system.for_each_step(&before, Alike::One, &mut |step| {
            after.clone_from(&step.after);
            system.reduce(&mut after)?;
            self.insert(&after, origin);
            // Vectors and tables double as they grow.
            system.budget.fits(
                fixed.saturating_add(self.origins.len().saturating_mul(8 * after.len() + 32)),
            )?;
            Ok(true)
        })?;
        self.expanded += 1;
        Ok(())
    }

    fn insert(&mut self, configuration: &[StateId], origin: (u32, u32)) {
        let stored = |&orbit: &u32| member(&self.members, configuration.len(), orbit);
        let hash = FxBuildHasher.hash_one(configuration);
        if self.seen.find(hash, |orbit| stored(orbit) == configuration).is_none() {
            self.seen.insert_unique(hash, self.origins.len() as u32, |orbit| {
                FxBuildHasher.hash_one(stored(orbit))
            });
            self.members.extend(configuration);
            self.origins.push(origin);
        }
    }

    /// A shortest run into an orbit in which the claim fails.
    pub fn trace(&self, orbit: usize, claim: &Claim) -> Result<Trace, Stop> {
        let ancestors =
            std::iter::successors(Some(orbit), |&child| Some(self.origins[child].0 as usize));
        let path: Vec<_> = ancestors.take(self.depth(orbit)).collect();
        let (mut current, mut steps) = (self.system.initial(), Vec::new());
        for &next in path.iter().rev() {
            let step = self.system.find_step(&current, |step| {
                let mut after = step.after.clone();
                self.system.reduce(&mut after)?;
                Ok(after == self.configuration(next))
            })?;
            let step = step.ok_or(LOST)?;
            current.clone_from(&step.after);
            steps.push(step);
        }
        self.system.counterexample(&steps, claim)
    }
}

fn member(members: &[StateId], processes: usize, orbit: u32) -> &[StateId] {
    &members[orbit as usize * processes..][..processes]
}

impl System<'_> {
    /// A shortest run that breaks the claim, if there is one at this size.
    pub fn violation(&self, claim: &Claim) -> Result<Option<Trace>, Stop> {
        let mut exploration = Exploration::new(self);
        while let Some(orbit) = exploration.next_orbit()? {
            if self.breach(claim, exploration.configuration(orbit)).is_some() {
                return exploration.trace(orbit, claim).map(Some);
            }
        }
        Ok(None)
    }

    /// A run that covers each of the `waypoints` in turn, one step each. Before a step, the
    /// processes that the last waypoint did not need crash, so that none is in the way.
    pub(crate) fn guided(
        &self,
        waypoints: &[Vec<LocalState>],
        claim: &Claim,
    ) -> Result<Trace, Stop> {
        let (mut current, mut steps, mut surplus) = (self.initial(), Vec::new(), Vec::new());
        for waypoint in waypoints {
            for &process in &surplus {
                let mut parts = vec![Part::None; self.processes];
                (parts[process], current[process]) = (Part::Crashes, CRASHED);
                steps.push(Step { event: Event::Crash, parts, after: current.clone() });
            }
            let needed = self.configuration(waypoint.iter().cloned().map(Some));
            let step =
                self.find_step(&current, |step| Ok(left_over(&step.after, &needed).is_some()))?;
            let step = step.ok_or(LOST)?;
            surplus = left_over(&step.after, &needed).ok_or(LOST)?;
            current.clone_from(&step.after);
            steps.push(step);
        }
        self.counterexample(&steps, claim)
    }
}

/// The live processes that remain after one is set aside for each needed state.
fn left_over(configuration: &[StateId], needed: &[StateId]) -> Option<Vec<usize>> {
    let mut rest: Vec<_> =
        (0..configuration.len()).filter(|&index| configuration[index] != CRASHED).collect();
    for &state in needed {
        rest.remove(rest.iter().position(|&index| configuration[index] == state)?);
    }
    Some(rest)
}
