//! Local tests that tell a designer how regular a protocol is. They never decide a verdict, and a
//! correct program may fail them.

mod compatibility;
mod cutoff;
mod guards;

use crate::gsp::{Origin, Relation, Rule};
use crate::program::{LocationId, Program, Who};
use crate::{Gsp, StateId, Stop};
use fixedbitset::FixedBitSet;
use itertools::Itertools;
use orrery_logic::{Budget, Ordered};

pub struct Advisor<'a> {
    program: &'a Program,
    gsp: &'a Gsp,
    budget: &'a Budget,
    /// Internal and rendezvous moves.
    local: Relation,
    events: Vec<GlobalEvent>,
    /// For each local state. Phases are numbered as they are first met.
    phase_of: Vec<usize>,
}

/// A broadcast action or an agreement instance, over all its payloads and outcomes.
struct GlobalEvent {
    origin: Origin,
    acting: Relation,
    reacting: Relation,
}

impl<'a> Advisor<'a> {
    pub fn new(program: &'a Program, gsp: &'a Gsp, budget: &'a Budget) -> Self {
        let (global, local): (Vec<&Rule>, Vec<&Rule>) =
            gsp.rules.iter().partition(|rule| rule.others.is_some());
        let local = Relation::new(local.iter().flat_map(|rule| rule.acting()).collect());
        let global = global.into_iter().ordered_by_key(|rule| rule.origin).collect_vec();
        let events =
            global.chunk_by(|one, other| one.origin == other.origin).map(|rules| GlobalEvent {
                origin: rules[0].origin,
                acting: Relation::new(rules.iter().flat_map(|rule| rule.acting()).collect()),
                reacting: Relation::new(
                    rules
                        .iter()
                        .flat_map(|rule| {
                            rule.reacting().filter(|&step| !is_unselected(program, gsp, rule, step))
                        })
                        .collect(),
                ),
            });
        let events = events.collect_vec();
        let phase_of = phases(gsp.states.len(), &local, &events);
        Self { program, gsp, budget, local, events, phase_of }
    }

    /// The locations of each phase. One whose states differ in their data may be in several.
    pub fn phases(&self) -> Vec<Vec<LocationId>> {
        let pairs = self
            .phase_of
            .iter()
            .zip(&self.gsp.states)
            .map(|(&phase, state)| (phase, state.location));
        let pairs = pairs.sorted_unstable().dedup().collect_vec();
        let phases = pairs.chunk_by(|one, other| one.0 == other.0);
        phases.map(|phase| phase.iter().map(|&(_, location)| location).collect()).collect()
    }

    fn location(&self, state: StateId) -> LocationId {
        self.gsp.states[state as usize].location
    }

    fn name(&self, origin: Origin) -> &'a str {
        match origin {
            Origin::Alone => "an internal step",
            Origin::Action(action) => &self.program.actions[action].name,
            Origin::Agreement(instance) => &self.program.instances[instance].name,
        }
    }

    /// The states from which local moves lead into `targets`, those included.
    fn leading_to(&self, targets: &[StateId]) -> Result<FixedBitSet, Stop> {
        let states = self.gsp.states.len();
        self.budget.spend(4 * states as u64)?;
        let earlier =
            |state: usize| self.local.sources(state as StateId).map(|source| source as usize);
        Ok(closure(states, targets.iter().map(|&state| state as usize), earlier))
    }
}

/// A process that an agreement's `who` passes over, and leaves as it is, does not react to it.
fn is_unselected(
    program: &Program,
    gsp: &Gsp,
    rule: &Rule,
    (from, to): (StateId, StateId),
) -> bool {
    let Origin::Agreement(instance) = rule.origin else { return false };
    let Who::Tagged(cell, tag) = program.instances[instance].who else { return false };
    from == to && gsp.states[from as usize].cells[cell] != tag as i32
}

/// Everything that `next` leads to from `seeds`, among `size` things.
fn closure<I: Iterator<Item = usize>>(
    size: usize,
    seeds: impl IntoIterator<Item = usize>,
    next: impl Fn(usize) -> I,
) -> FixedBitSet {
    let (mut reached, mut stack) = (FixedBitSet::with_capacity(size), Vec::from_iter(seeds));
    while let Some(item) = stack.pop() {
        if !reached.put(item) {
            stack.extend(next(item));
        }
    }
    reached
}

/// A phase joins the ends of each local move, all sources of an event, and all its targets.
fn phases(states: usize, local: &Relation, events: &[GlobalEvent]) -> Vec<usize> {
    let mut links = local.pairs().collect_vec();
    for event in events {
        let (sources, targets): (Vec<_>, Vec<_>) =
            event.acting.pairs().chain(event.reacting.pairs()).unzip();
        links.extend(
            [sources, targets]
                .into_iter()
                .flat_map(|set| set.into_iter().tuple_windows::<(_, _)>()),
        );
    }
    let links = Relation::new(links);
    let (mut phase_of, mut count) = (vec![usize::MAX; states], 0);
    for first in 0..states as StateId {
        let mut stack = vec![first];
        let fresh = phase_of[first as usize] == usize::MAX;
        while let Some(state) = stack.pop() {
            if phase_of[state as usize] == usize::MAX {
                phase_of[state as usize] = count;
                stack.extend(links.targets(state).chain(links.sources(state)));
            }
        }
        count += usize::from(fresh);
    }
    phase_of
}
