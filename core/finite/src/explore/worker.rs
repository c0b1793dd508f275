//! One thread's share of the search: batches of up to 64 states.

use std::ops::{ControlFlow, Range};

use orrery_logic::{Budget, Exhausted};

use super::compile::Compiled;
use super::program::{Activity, Routine};
use super::stabilisers::Stabilisers;
use crate::circuit::Lanes;
use crate::meter::Meter;
use crate::store::Store;
use crate::symmetry::Product;
use crate::{Canonizer, Grounder, Instance, bits};

/// Little enough to stay in the cache.
const MOST_SEEN_BYTES: usize = 512 << 10;

/// Some states of the store, and what to run in them.
pub struct Batch<'a> {
    pub store: &'a Store,
    /// The set of the orbits whose states have a symmetry.
    pub symmetric: &'a [u64],
    pub orbits: Range<usize>,
    pub routines: &'a [Routine<'a>],
}

impl Batch<'_> {
    fn states(&self) -> impl Iterator<Item = &[u64]> {
        self.orbits.clone().map(|orbit| self.store.get(orbit))
    }
}

/// Orbits that the store did not have when the batch began.
#[derive(Default)]
pub struct Found {
    pub states: Vec<u64>,
    /// For each state, its parent and the order of its stabiliser.
    pub origins: Vec<(u32, Product)>,
}

/// Aligned so that two workers never share a cache line.
#[repr(align(128))]
pub struct Worker<'a> {
    grounder: Grounder<'a>,
    lanes: Lanes,
    stabilisers: Stabilisers,
    collector: Collector,
    /// For each list of effects, the lanes in which it has been applied.
    applied: Vec<u64>,
    next: Vec<u64>,
}

impl<'a> Worker<'a> {
    pub fn new(instance: &'a Instance, canonizer: &Canonizer, budget: &Budget) -> Self {
        Self {
            grounder: Grounder::new(instance, budget),
            lanes: Lanes::new(instance.layout().len()),
            stabilisers: Stabilisers::new(canonizer),
            collector: Collector {
                canonizer: canonizer.clone(),
                meter: Meter::new(budget),
                seen: Store::new(instance.layout().words()),
                origins: Vec::new(),
                wants_one: false,
            },
            applied: Vec::new(),
            next: vec![0; instance.layout().words()],
        }
    }

    /// Finds where each routine that has not fired yet is enabled.
    pub fn test(&mut self, batch: &Batch) -> Result<Vec<Activity>, Exhausted> {
        self.load(batch)?;
        let mut activities = vec![Activity::default(); batch.routines.len()];
        for (routine, activity) in batch.routines.iter().zip(&mut activities) {
            match &routine.compiled {
                _ if routine.has_fired => {}
                Some(Compiled { tape, cases, .. }) => {
                    self.grounder.meter.spend(tape.cost())?;
                    self.lanes.run(tape);
                    let guards = tape.outputs()[..cases.len()].iter();
                    activity.enabled = guards.fold(0, |any, &guard| any | self.lanes.read(guard));
                    activity.enabled &= bits::first(batch.orbits.len());
                }
                None => {
                    let before = self.grounder.meter.total();
                    for (lane, state) in batch.states().enumerate() {
                        self.grounder.pin(state);
                        let stop = ControlFlow::Break(());
                        let fired = self.grounder.fire(routine.rule, |_| true, |_| Ok(stop))?;
                        activity.enabled |= u64::from(fired.is_some()) << lane;
                    }
                    activity.interpreted_work = self.grounder.meter.total() - before;
                }
            }
        }
        Ok(activities)
    }

    /// Finds the successors that are new, or only one of them.
    pub fn expand(
        &mut self,
        batch: &Batch,
        one: bool,
    ) -> Result<(Found, Vec<Activity>), Exhausted> {
        self.load(batch)?;
        self.stabilisers.clear();
        for (lane, state) in batch.states().enumerate() {
            if bits::get(batch.symmetric, batch.orbits.start + lane) {
                self.collector.canonizer.canonize(state)?;
                self.stabilisers.set(lane, &self.collector.canonizer);
            }
        }
        self.collector.begin(one);
        let mut activities = vec![Activity::default(); batch.routines.len()];
        for (routine, activity) in batch.routines.iter().zip(&mut activities) {
            let flow = match &routine.compiled {
                Some(compiled) => self.run(batch, routine, compiled, activity)?,
                None => self.interpret(batch, routine, activity)?,
            };
            if flow.is_break() {
                break;
            }
        }
        Ok((self.collector.finish(batch.store), activities))
    }

    fn load(&mut self, batch: &Batch) -> Result<(), Exhausted> {
        self.lanes.load(batch.states());
        self.grounder.meter.spend(self.next.len() * (8 + batch.orbits.len()))
    }

    fn run(
        &mut self,
        batch: &Batch,
        routine: &Routine,
        compiled: &Compiled,
        activity: &mut Activity,
    ) -> Result<ControlFlow<()>, Exhausted> {
        let Self { lanes, applied, next, .. } = self;
        self.grounder.meter.spend(compiled.tape.cost())?;
        lanes.run(&compiled.tape);
        applied.clear();
        applied.resize(compiled.effects.len(), 0);
        let live = bits::first(batch.orbits.len());
        for (case, &guard) in compiled.cases.iter().zip(compiled.tape.outputs()) {
            let enabled = lanes.read(guard) & live & !applied[case.effects];
            if enabled == 0 {
                continue;
            }
            activity.enabled |= enabled;
            let effects = &compiled.effects[case.effects];
            let flips =
                || effects.iter().map(|&(atom, new)| (atom, lanes.read(new) ^ lanes.atom(atom)));
            let moving = enabled & flips().fold(0, |any, (_, flip)| any | flip);
            let values = &compiled.values[case.values.clone()];
            let kept = self.stabilisers.keep(moving, &routine.first_points, values);
            applied[case.effects] |= kept;
            for lane in bits::ones_of(kept) {
                let parent = batch.orbits.start + lane;
                next.copy_from_slice(batch.store.get(parent));
                flips()
                    .for_each(|(atom, flip)| next[atom / 64] ^= (flip >> lane & 1) << (atom % 64));
                if self.collector.add(batch.store, parent, next)?.is_break() {
                    return Ok(ControlFlow::Break(()));
                }
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    fn interpret(
        &mut self,
        batch: &Batch,
        routine: &Routine,
        activity: &mut Activity,
    ) -> Result<ControlFlow<()>, Exhausted> {
        let Self { grounder, stabilisers, collector, .. } = self;
        let before = grounder.meter.total();
        for (lane, state) in batch.states().enumerate() {
            grounder.pin(state);
            let wanted =
                |values: &[_]| stabilisers.keep(1 << lane, &routine.first_points, values) != 0;
            let stopped = grounder.fire(routine.rule, wanted, |firing| {
                activity.enabled |= 1 << lane;
                if firing.next == state {
                    return Ok(ControlFlow::Continue(()));
                }
                collector.add(batch.store, batch.orbits.start + lane, firing.next)
            })?;
            if stopped.is_some() {
                return Ok(ControlFlow::Break(()));
            }
        }
        activity.interpreted_work = grounder.meter.total() - before;
        Ok(ControlFlow::Continue(()))
    }
}

/// Gathers a batch's successors. The big store is asked only at the end, about many at once, so
/// that its cache misses overlap.
struct Collector {
    canonizer: Canonizer,
    meter: Meter,
    /// It outlasts a batch, since neighbouring batches find many of the same orbits. A worker takes
    /// its batches in order, so what it leaves out an earlier batch has found.
    seen: Store,
    /// Of this batch's states, which are the last in `seen`.
    origins: Vec<(u32, Product)>,
    wants_one: bool,
}

impl Collector {
    fn begin(&mut self, wants_one: bool) {
        self.wants_one = wants_one;
        if self.seen.bytes_with(0) > MOST_SEEN_BYTES {
            self.seen.clear();
        }
    }

    #[inline]
    fn add(
        &mut self,
        store: &Store,
        parent: usize,
        state: &[u64],
    ) -> Result<ControlFlow<()>, Exhausted> {
        let canonical = self.canonizer.canonize(state)?;
        let is_new = self.seen.insert(canonical);
        let is_enough = is_new && self.wants_one && store.find(canonical).is_none();
        if is_new {
            self.origins.push((parent as u32, self.canonizer.stabiliser()));
        }
        // Repeats cost the same, so that the work does not depend on which thread saw what.
        let own = || self.seen.bytes_with(0).saturating_add(size_of_val(&self.origins[..]));
        self.meter.spend_holding(2 + state.len(), || {
            store.bytes_with(0).saturating_add(own().saturating_mul(2))
        })?;
        Ok(if is_enough { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    }

    fn finish(&mut self, store: &Store) -> Found {
        let mut found = Found::default();
        let latest = self.seen.len() - self.origins.len()..self.seen.len();
        let latest = latest.map(|index| self.seen.get(index));
        store.prefetch(latest.clone());
        for (state, origin) in latest.zip(self.origins.drain(..)) {
            if store.find(state).is_none() {
                found.states.extend_from_slice(state);
                found.origins.push(origin);
            }
        }
        found
    }
}
