//! Exploration on either engine, and the race between them.
//!
//! The explicit engine starts. When it has found many orbits, it waits while the diagrams have a
//! turn. Their turn lasts as long as they pay their way: every orbit that they must have covered
//! buys them the work that the explicit engine would have spent on it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use num_bigint::BigUint;
use num_traits::ToPrimitive;
use orrery_finite::{
    End, Error, Event, Exploration, Instance, Options, Vacuity, Violation, explore,
};
use orrery_logic::{ActionId, Budget, Exhausted};

use crate::bdd::Bdd;
use crate::encoding::MOST_VARIABLES;
use crate::layers::Layers;
use crate::{Set, Space, burnside};

const FIRST_TURN_AT_ORBITS: usize = 8_000;
const TURN_SPACING: usize = 8;
/// About what the explicit engine spends on one orbit.
const WORK_PER_ORBIT: u64 = 400;
/// A layer costs the diagrams as much as this many orbits would, however few states it has.
const ORBITS_A_LAYER: u64 = 8;
/// A turn that covers nothing costs this fraction of the explicit search so far.
const ADVANCE_DIVISOR: u64 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    Auto,
    Explicit,
    Symbolic,
}

pub struct Survey {
    /// The one that answered.
    pub engine: Engine,
    pub end: End,
    pub states: BigUint,
    /// Absent if the diagrams could not count them within the budget.
    pub orbits: Option<BigUint>,
    pub depth: usize,
    /// Orbits at each depth, which only the explicit engine knows.
    pub histogram: Vec<usize>,
    /// States at each depth, from the other engine.
    pub state_histogram: Vec<BigUint>,
    pub violations: Vec<Violation>,
    pub never_fired: Vec<ActionId>,
    pub vacuity: Option<Vacuity>,
    /// Absent unless the search is complete.
    pub found: Option<Found>,
}

/// Every reachable state, as the engine that finished holds them.
pub enum Found {
    Listed(Box<Exploration>),
    Diagram(Box<Space>, Set),
}

impl From<Exploration> for Survey {
    fn from(exploration: Exploration) -> Self {
        Self {
            engine: Engine::Explicit,
            end: exploration.end(),
            states: exploration.states(),
            orbits: Some(exploration.orbits().into()),
            depth: exploration.depth(),
            histogram: exploration.levels().iter().map(|level| level.orbits).collect(),
            state_histogram: Vec::new(),
            violations: exploration.violations().to_vec(),
            never_fired: exploration.never_fired(),
            vacuity: exploration.vacuity().cloned(),
            found: (exploration.end() == End::Complete).then(|| Found::Listed(exploration.into())),
        }
    }
}

/// When the engines race, a violation may be announced by both.
pub fn survey(
    instance: &Instance,
    engine: Engine,
    options: &Options,
    budget: &Budget,
    on_event: &mut dyn FnMut(Event),
) -> Result<Survey, Error> {
    let search = Search { instance, options, budget, advance: u64::MAX };
    match engine {
        Engine::Symbolic => search.run(on_event),
        Engine::Auto if instance.layout().len() <= MOST_VARIABLES => race(search, on_event),
        _ => explore(instance, options, budget, on_event).map(Survey::from),
    }
}

fn race(search: Search, on_event: &mut dyn FnMut(Event)) -> Result<Survey, Error> {
    let overtaken = Arc::new(AtomicBool::new(false));
    let signal = overtaken.clone();
    let until_overtaken = search.budget.until(move || signal.load(Relaxed));
    let (mut next_turn, mut winner) = (FIRST_TURN_AT_ORBITS, None);
    let explicit = explore(search.instance, search.options, &until_overtaken, &mut |event| {
        let due = matches!(event, Event::Progress { orbits, .. } if orbits >= next_turn);
        on_event(event);
        if due && winner.is_none() {
            let advance = next_turn as u64 * WORK_PER_ORBIT / ADVANCE_DIVISOR;
            next_turn = next_turn.saturating_mul(TURN_SPACING);
            winner = Search { advance, ..search }.try_to_finish(on_event);
            overtaken.store(winner.is_some(), Relaxed);
        }
    });
    if let Some(winner) = winner {
        return Ok(winner);
    }
    let explicit = Survey::from(explicit?);
    let out_of_memory = explicit.end == End::Exhausted(Exhausted::Memory);
    Ok(out_of_memory.then(|| search.try_to_finish(on_event)).flatten().unwrap_or(explicit))
}

#[derive(Clone, Copy)]
struct Search<'a> {
    instance: &'a Instance,
    options: &'a Options,
    budget: &'a Budget,
    /// The work allowed before any has been earned.
    advance: u64,
}

impl Search<'_> {
    fn try_to_finish(self, on_event: &mut dyn FnMut(Event)) -> Option<Survey> {
        burnside::kinds(self.instance)?;
        let survey = self.run(on_event).ok()?;
        (survey.orbits.is_some() && !matches!(survey.end, End::Exhausted(_))).then_some(survey)
    }

    fn run(self, on_event: &mut dyn FnMut(Event)) -> Result<Survey, Error> {
        let mut space = Space::new(self.instance, self.budget)?;
        space.encoding.store.allowance = self.advance;
        let mut layers = Layers::new(space)?;
        let mut violations = Vec::new();
        let end = match self.deepen(&mut layers, &mut violations, on_event) {
            Err(Error::Exhausted(exhausted)) => End::Exhausted(exhausted),
            end => end?,
        };
        let (states, is_empty) = (layers.states(), layers.reached == Bdd::FALSE);
        let actions = self.instance.protocol().action_ids();
        let orbits = match end {
            End::Exhausted(_) => None,
            _ => burnside::orbits(&mut layers.space, layers.reached).ok(),
        };
        layers.space.encoding.store.allowance = u64::MAX;
        let reached = layers.space.name(layers.reached);
        Ok(Survey {
            engine: Engine::Symbolic,
            end,
            states,
            orbits,
            depth: layers.depth(),
            histogram: Vec::new(),
            state_histogram: layers.counts(),
            violations,
            never_fired: actions.filter(|action| !layers.fired.contains(action)).collect(),
            vacuity: if is_empty { self.instance.vacuity(self.budget)? } else { None },
            found: (end == End::Complete).then(|| Found::Diagram(layers.space.into(), reached)),
        })
    }

    fn deepen(
        self,
        layers: &mut Layers,
        violations: &mut Vec<Violation>,
        on_event: &mut dyn FnMut(Event),
    ) -> Result<End, Error> {
        let mut faults = Vec::new();
        if self.options.check {
            faults = layers.space.faults()?;
            violations.extend(self.instance.init_violations(self.budget)?);
            violations.iter().for_each(|violation| on_event(Event::Violation(violation)));
        }
        let group_order = self.instance.group_order();
        loop {
            let states = layers.states();
            let fewest_orbits = (&states / &group_order).to_u64().unwrap_or(u64::MAX);
            let unearned = layers.depth() as u64 * ORBITS_A_LAYER;
            let earned = fewest_orbits.saturating_sub(unearned).saturating_mul(WORK_PER_ORBIT);
            layers.space.encoding.store.allowance = self.advance.saturating_add(earned);
            on_event(Event::Progress { orbits: 0, states: &states, depth: layers.depth() });
            for fault in std::mem::take(&mut faults) {
                match layers.violation(fault, self.budget)? {
                    None => faults.push(fault),
                    Some(violation) => {
                        on_event(Event::Violation(&violation));
                        violations.push(violation);
                    }
                }
            }
            if self.options.first && !violations.is_empty() {
                return Ok(End::Violation);
            }
            match layers.beyond()? {
                Bdd::FALSE => return Ok(End::Complete),
                _ if self.options.depth == Some(layers.depth()) => return Ok(End::Depth),
                next => layers.push(next)?,
            }
        }
    }
}
