//! Cubes that together hold every configuration from which one rule leads into a given cube.

use super::{Cube, Multiset, Search, Visit};
use crate::gsp::Rule;
use crate::{StateId, Stop};
use fixedbitset::FixedBitSet;
use smallvec::SmallVec;
use std::rc::Rc;

/// First each process of the cube gets a source, in a slot or among the others. Then further
/// processes fill the slots that are left.
struct Enumeration<'a, 'v> {
    search: Search<'a>,
    rule: &'a Rule,
    cube: &'a Cube,
    /// The states in which a process can follow the rule into the cube's bounds.
    followers: Option<Rc<FixedBitSet>>,
    vacancies: SmallVec<[usize; 4]>,
    sources: Multiset,
    visit: Visit<'v>,
}

impl Search<'_> {
    pub(super) fn predecessors(self, cube: &Cube, visit: Visit) -> Result<(), Stop> {
        for rule in &self.gsp.rules {
            let vacancies = rule.slots.iter().map(|slot| slot.count).collect();
            let (followers, sources) = (self.followers(rule, cube)?, Multiset::new());
            Enumeration { search: self, rule, cube, followers, vacancies, sources, visit }
                .trace_back(0)?;
        }
        Ok(())
    }

    fn followers(self, rule: &Rule, cube: &Cube) -> Result<Option<Rc<FixedBitSet>>, Stop> {
        if !self.guarded || rule.others.is_none() {
            return Ok(cube.within.clone());
        }
        let mut followers = FixedBitSet::with_capacity(self.gsp.states.len());
        followers.extend(
            rule.reacting().filter(|&(_, to)| admits(cube, to)).map(|(from, _)| from as usize),
        );
        self.budget.spend(5 + followers.len() as u64 / 4)?;
        Ok((!followers.is_full()).then(|| Rc::new(followers)))
    }
}

fn admits(cube: &Cube, state: StateId) -> bool {
    cube.within.as_ref().is_none_or(|within| within.contains(state as usize))
}

impl Enumeration<'_, '_> {
    /// Equal states take their options in order, from the one numbered `least`.
    fn trace_back(&mut self, least: usize) -> Result<(), Stop> {
        let (rule, targets, position) = (self.rule, &self.cube.states, self.sources.len());
        let Some(&target) = targets.get(position) else {
            // More processes would only give a part of the cube itself.
            let nothing_new = !self.search.guarded && self.sources == *targets;
            return if nothing_new { Ok(()) } else { self.fill(0, 0) };
        };
        let slots = rule.slots.iter().enumerate();
        let acting = slots.flat_map(|(index, slot)| {
            slot.moves.sources(target).map(move |from| (Some(index), from))
        });
        let options = acting.chain(rule.other_sources(target).map(|from| (None, from)));
        let repeats = targets.get(position + 1) == Some(&target);
        let mut work = 4;
        for (option, (slot, source)) in options.enumerate().skip(least) {
            work += 1;
            if slot.is_none_or(|slot| self.vacancies[slot] > 0) {
                self.with(slot, source, |this| this.trace_back(if repeats { option } else { 0 }))?;
            }
        }
        Ok(self.search.budget.spend(work)?)
    }

    fn fill(&mut self, slot: usize, least: usize) -> Result<(), Stop> {
        match self.vacancies.get(slot) {
            None => return self.finish(),
            Some(0) => return self.fill(slot + 1, 0),
            Some(_) => {}
        }
        let (moves, cube) = (&self.rule.slots[slot].moves, self.cube);
        self.search.budget.spend(1 + moves.domain.len() as u64 / 2)?;
        for (option, &source) in moves.domain.iter().enumerate().skip(least) {
            if cube.within.is_none() || moves.targets(source).any(|to| admits(cube, to)) {
                self.with(Some(slot), source, |this| this.fill(slot, option))?;
            }
        }
        Ok(())
    }

    fn with(
        &mut self,
        slot: Option<usize>,
        source: StateId,
        go_on: impl FnOnce(&mut Self) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        if self.search.fits_with(source, &self.sources) {
            slot.inspect(|&slot| self.vacancies[slot] -= 1);
            self.sources.push(source);
            go_on(self)?;
            self.sources.pop();
            slot.inspect(|&slot| self.vacancies[slot] += 1);
        }
        Ok(())
    }

    fn finish(&mut self) -> Result<(), Stop> {
        let mut cube = Cube { states: self.sources.clone(), within: self.followers.clone() };
        cube.states.sort_unstable();
        if let Some(pairs) = self.search.pairs.filter(|_| self.search.guarded) {
            let mut company = pairs.company(&cube.states);
            cube.within.inspect(|within| company.intersect_with(within));
            cube.within = Some(Rc::new(company));
        }
        // The one imprecision: this also admits further copies of states that would block the rule.
        if let Some(within) = &mut cube.within {
            for &state in &cube.states {
                if !within.contains(state as usize) {
                    Rc::make_mut(within).insert(state as usize);
                }
            }
        }
        (self.visit)(cube)
    }
}
