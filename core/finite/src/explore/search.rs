//! The search proceeds in *rounds*. Threads expand a run of orbits batch by batch against a
//! store that they only read, and the batches' finds are then added in order. So the numbering of
//! the orbits, and with it every answer, is the same on any number of threads.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use num_bigint::BigUint;
use orrery_logic::{Budget, Exhausted};
use rustc_hash::FxHashMap;

use super::crew::Crew;
use super::program::{Activity, Routine};
use super::worker::{Batch, Found, Worker};
use super::{End, Event, Exploration, Level, Options, Violation};
use crate::solve::States;
use crate::symmetry::Product;
use crate::{Error, Grounder, Instance, bits};

const LARGEST_ROUND: usize = 4096;

pub struct Search<'a> {
    instance: &'a Instance,
    options: Options,
    budget: &'a Budget,
    on_event: &'a mut dyn FnMut(Event),
    result: Exploration,
    crew: Crew<'a>,
    actions: Vec<Routine<'a>>,
    checks: Vec<Routine<'a>>,
    /// The orbits below this number have been judged.
    checked: usize,
    /// The set of the orbits whose states have a symmetry.
    symmetric: Vec<u64>,
    group_order: BigUint,
    /// The orbits that are not yet in the count of states, by the order of their stabilisers.
    uncounted: FxHashMap<Product, usize>,
    states: BigUint,
}

/// Why the search cannot go on.
enum Stop {
    End(End),
    Error(Error),
}

impl<E: Into<Error>> From<E> for Stop {
    fn from(error: E) -> Self {
        match error.into() {
            Error::Exhausted(exhausted) => Self::End(End::Exhausted(exhausted)),
            error => Self::Error(error),
        }
    }
}

impl<'a> Search<'a> {
    pub fn new(
        instance: &'a Instance,
        options: Options,
        budget: &'a Budget,
        on_event: &'a mut dyn FnMut(Event),
    ) -> Self {
        let canonizer = instance.canonizer(budget);
        let routine = |rule| Routine::new(instance, &canonizer, rule);
        let checks = instance.code().checks.iter().filter(|_| options.check);
        Self {
            actions: instance.code().actions.iter().map(routine).collect(),
            checks: checks.map(|(_, rule)| routine(rule)).collect(),
            result: Exploration::new(instance),
            crew: Crew::new(instance, canonizer, budget),
            symmetric: Vec::new(),
            checked: 0,
            group_order: instance.group_order(),
            uncounted: FxHashMap::default(),
            states: BigUint::ZERO,
            instance,
            options,
            budget,
            on_event,
        }
    }

    pub fn finish(mut self) -> Result<Exploration, Error> {
        self.result.end = match self.search() {
            Ok(()) => End::Complete,
            Err(Stop::End(end)) => end,
            Err(Stop::Error(error)) => return Err(error),
        };
        self.count_states();
        self.result.has_fired = self.actions.iter().map(|routine| routine.has_fired).collect();
        Ok(self.result)
    }

    fn search(&mut self) -> Result<(), Stop> {
        if self.options.check {
            self.report(self.instance.init_violations(self.budget)?)?;
        }
        self.add_initial_states()?;
        if self.result.orbits() == 0 {
            self.result.vacuity = self.instance.vacuity(self.budget)?;
        }
        for depth in 0.. {
            let level_end = self.result.orbits();
            if self.result.expanded == level_end {
                break;
            }
            while self.result.expanded < level_end {
                let round = next_round(self.result.expanded..level_end);
                self.expand(round.clone(), depth)?;
                self.result.expanded = round.end;
                self.take_stock()?;
            }
        }
        Ok(())
    }

    fn add_initial_states(&mut self) -> Result<(), Stop> {
        let mut states = States::initial(&mut Grounder::new(self.instance, self.budget))?;
        let mut canonizer = self.crew.canonizer.clone();
        while let Some(state) = states.next()? {
            let canonical = canonizer.canonize(state)?.to_vec();
            self.add(&canonical, (Exploration::NO_PARENT, canonizer.stabiliser()), 0)?;
            if self.result.orbits() - self.checked >= self.checked.clamp(1, LARGEST_ROUND) {
                self.take_stock()?;
            }
        }
        self.take_stock()
    }

    fn add(
        &mut self,
        state: &[u64],
        origin: (u32, Product),
        depth: usize,
    ) -> Result<(), Exhausted> {
        let Exploration { store, parents, levels, .. } = &mut self.result;
        self.budget.fits(store.bytes_with(1).saturating_add(4 * parents.capacity()))?;
        if store.insert(state) {
            if levels.len() == depth {
                levels.push(Level { first: parents.len(), orbits: 0, states: BigUint::ZERO });
            }
            levels[depth].orbits += 1;
            self.symmetric.resize(parents.len() / 64 + 1, 0);
            if origin.1 != Product::ONE {
                bits::set(&mut self.symmetric, parents.len());
            }
            parents.push(origin.0);
            *self.uncounted.entry(origin.1).or_default() += 1;
        }
        Ok(())
    }

    /// At the depth bound it only finds out whether anything lies beyond.
    fn expand(&mut self, round: Range<usize>, depth: usize) -> Result<(), Stop> {
        let waiting = self.result.orbits() - round.start;
        for routine in &mut self.actions {
            routine.reconsider(self.instance, waiting, self.budget)?;
        }
        let is_at_bound = self.options.depth == Some(depth);
        let (store, budget) = (&self.result.store, self.budget);
        let shared = Batch {
            store,
            symmetric: &self.symmetric,
            orbits: round.clone(),
            routines: &self.actions,
        };
        let held = AtomicUsize::new(store.bytes_with(0));
        let job = |worker: &mut Worker, batch: &Batch| {
            let (found, activities) = worker.expand(batch, is_at_bound)?;
            let bytes = size_of_val(&found.states[..]) + size_of_val(&found.origins[..]);
            budget.fits(held.fetch_add(bytes, Relaxed).saturating_add(bytes))?;
            Ok((found, activities))
        };
        let is_last = |result: &Result<(Found, Vec<Activity>), Exhausted>| {
            result.as_ref().map_or(true, |(found, _)| is_at_bound && !found.origins.is_empty())
        };
        for (orbits, result) in self.crew.run(&shared, None, job, is_last) {
            let (found, activities) = result?;
            record(&mut self.actions, &activities, orbits.len());
            if is_at_bound && !found.origins.is_empty() {
                self.result.expanded = self.result.levels[depth].first;
                return Err(Stop::End(End::Depth));
            }
            let states = found.states.chunks(self.instance.layout().words());
            self.result.store.prefetch(states.clone());
            for (state, origin) in states.zip(found.origins) {
                self.add(state, origin, depth + 1)?;
            }
        }
        Ok(())
    }

    /// Counts and judges the orbits that were added since the last time.
    fn take_stock(&mut self) -> Result<(), Stop> {
        self.count_states();
        while self.checked < self.result.orbits() {
            let round = next_round(self.checked..self.result.orbits());
            if self.checks.iter().any(|routine| !routine.has_fired) {
                self.check(round.clone())?;
            }
            self.checked = round.end;
        }
        let (orbits, depth) = (self.result.orbits(), self.result.depth());
        (self.on_event)(Event::Progress { orbits, states: &self.states, depth });
        Ok(self.budget.check()?)
    }

    fn count_states(&mut self) {
        let Some(level) = self.result.levels.last_mut() else { return };
        for (stabiliser, orbits) in self.uncounted.drain() {
            let states = &self.group_order / stabiliser.value() * orbits;
            level.states += &states;
            self.states += states;
        }
    }

    fn check(&mut self, round: Range<usize>) -> Result<(), Stop> {
        let waiting = self.result.orbits() - round.start;
        for routine in self.checks.iter_mut().filter(|routine| !routine.has_fired) {
            routine.reconsider(self.instance, waiting, self.budget)?;
        }
        let (store, symmetric) = (&self.result.store, &self.symmetric);
        let shared = Batch { store, symmetric, orbits: round, routines: &self.checks };
        let open = self.checks.iter().filter(|routine| !routine.has_fired);
        let work = open.map(|routine| Some(routine.compiled.as_ref()?.tape.cost())).sum();
        for (orbits, result) in self.crew.run(&shared, work, Worker::test, Result::is_err) {
            let activities = result?;
            for (check, activity) in activities.iter().enumerate() {
                if activity.enabled != 0 && !self.checks[check].has_fired {
                    let orbit = orbits.start + activity.enabled.trailing_zeros() as usize;
                    self.report([self.result.violation(check, orbit, self.budget)?])?;
                }
            }
            record(&mut self.checks, &activities, orbits.len());
        }
        Ok(())
    }

    fn report(&mut self, violations: impl IntoIterator<Item = Violation>) -> Result<(), Stop> {
        for violation in violations {
            (self.on_event)(Event::Violation(&violation));
            self.result.violations.push(violation);
            if self.options.first {
                return Err(Stop::End(End::Violation));
            }
        }
        Ok(())
    }
}

/// Rounds start small, so that a rule is soon compiled if interpreting it is dear.
fn next_round(waiting: Range<usize>) -> Range<usize> {
    waiting.start..waiting.end.min(waiting.start + waiting.start.clamp(4, LARGEST_ROUND))
}

fn record(routines: &mut [Routine], activities: &[Activity], states: usize) {
    for (routine, &activity) in routines.iter_mut().zip(activities) {
        routine.record(activity, states);
    }
}
