//! Questions about one given state. None of them needs an exploration.

mod firing;

use std::ops::ControlFlow;

use num_bigint::BigUint;
use orrery_logic::{Budget, Element, Exhausted, Failure, Inputs, Reorder, Step, Structure, Trace};
use rustc_hash::FxHashSet;

use crate::ground::{Check, Rule};
use crate::solve::States;
use crate::store::Store;
use crate::{Canonizer, Error, Grounder, Instance, Permutation, Violation};

/// A search for successors leaves an action early if nearly all that it finds are repeats.
const FIRINGS_AN_ITEM: usize = 16;
const LEAST_FIRINGS: usize = 5_000;

type Successors = Result<Capped<(Step, Structure)>, Error>;

/// The beginning of a list.
#[derive(Clone, Debug, PartialEq)]
pub struct Capped<T> {
    pub items: Vec<T>,
    /// Whether anything was left out.
    pub more: bool,
}

impl<T> Capped<T> {
    fn new() -> Self {
        Self { items: Vec::new(), more: false }
    }

    /// Breaks if the list is full.
    fn offer(&mut self, cap: usize, item: impl FnOnce() -> T) -> ControlFlow<()> {
        self.more = self.items.len() >= cap;
        if self.more {
            return ControlFlow::Break(());
        }
        self.items.push(item());
        ControlFlow::Continue(())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Canonical {
    /// The representative of the orbit.
    pub state: Structure,
    /// Takes the given state to the representative.
    pub renaming: Permutation,
    pub orbit_size: BigUint,
    /// How many renamings leave the state as it is.
    pub stabiliser: BigUint,
}

impl Instance {
    pub fn canonical(&self, state: &Structure, budget: &Budget) -> Result<Canonical, Error> {
        let (packed, alignment) = self.align(state)?;
        let mut canonizer = self.canonizer(budget);
        Ok(Canonical {
            state: self.decode(canonizer.canonize(&packed)?),
            renaming: alignment.then(&canonizer.renaming()),
            orbit_size: canonizer.orbit_size(),
            stabiliser: canonizer.stabiliser_order(),
        })
    }

    /// Each state that an action leads to with given arguments, with choices that lead there.
    pub fn successors(&self, state: &Structure, cap: usize, budget: &Budget) -> Successors {
        self.distinct_successors(state, cap, budget, |inputs, next| {
            Ok((inputs.arguments.clone(), next.to_vec()))
        })
    }

    /// One successor for each action and each orbit that it leads to.
    pub fn exits(&self, state: &Structure, cap: usize, budget: &Budget) -> Successors {
        let mut canonizer = self.canonizer(budget);
        self.distinct_successors(state, cap, budget, |_, next| {
            Ok((Vec::new(), canonizer.canonize(next)?.to_vec()))
        })
    }

    /// Of an action's firings with the same `key`, it keeps the first.
    fn distinct_successors(
        &self,
        state: &Structure,
        cap: usize,
        budget: &Budget,
        mut key: impl FnMut(&Inputs, &[u64]) -> Result<(Vec<Element>, Vec<u64>), Exhausted>,
    ) -> Successors {
        let mut grounder = self.pinned(&self.encode(state)?, budget);
        let most_firings = cap.saturating_mul(FIRINGS_AN_ITEM).max(LEAST_FIRINGS);
        let (mut all, mut is_cut_short) = (Capped::new(), false);
        for (action, rule) in self.protocol().action_ids().zip(&self.code().actions) {
            let (mut seen, mut firings) = (FxHashSet::default(), 0);
            let stopped = grounder.fire(
                rule,
                |_| true,
                |firing| {
                    firings += 1;
                    if firings > most_firings {
                        return Ok(ControlFlow::Break(()));
                    }
                    let inputs = firing.inputs(self, &self.protocol()[action]);
                    if !seen.insert(key(&inputs, firing.next)?) {
                        return Ok(ControlFlow::Continue(()));
                    }
                    self.afford_structures(all.items.len(), budget)?;
                    Ok(all.offer(cap, || (Step { action, inputs }, self.decode(firing.next))))
                },
            )?;
            is_cut_short |= stopped.is_some();
            if all.more {
                break;
            }
        }
        all.more = is_cut_short;
        all.items.order();
        Ok(all)
    }

    /// The representative of each orbit of initial states, and the choices of `init` that give it.
    pub fn initial_states(
        &self,
        cap: usize,
        budget: &Budget,
    ) -> Result<Capped<(Inputs, Structure)>, Error> {
        let mut grounder = Grounder::new(self, budget);
        let mut states = States::initial(&mut grounder)?;
        let mut canonizer = self.canonizer(budget);
        let mut seen = Store::new(self.layout().words());
        let mut all = Capped::new();
        while let Some(state) = states.next()? {
            let state = canonizer.canonize(state)?;
            if seen.insert(state) {
                self.afford_structures(all.items.len(), budget)?;
                grounder.pin(state);
                let inputs = grounder.initialising()?;
                if all.offer(cap, || (inputs, self.decode(state))).is_break() {
                    break;
                }
            }
        }
        Ok(all)
    }

    /// The choices with which `init` gives this very state, or `None` if it is not initial.
    pub fn init_inputs(&self, state: &Structure, budget: &Budget) -> Result<Option<Inputs>, Error> {
        let mut grounder = self.pinned(&self.encode(state)?, budget);
        if grounder.background()?.as_constant() != Some(true) {
            return Ok(None);
        }
        Ok(grounder.witness(&self.code().init, &self.protocol().init)?)
    }

    /// The renamings of a state, nearest first, each with a permutation that gives it.
    pub fn orbit_members(
        &self,
        state: &Structure,
        cap: usize,
        budget: &Budget,
    ) -> Result<Capped<(Permutation, Structure)>, Error> {
        let generators = self.generators();
        let mut seen = Store::new(self.layout().words());
        seen.insert(&self.encode(state)?);
        let mut renamings = vec![Permutation::identity(self.sizes())];
        let mut all = Capped::new();
        while let Some(renaming) = renamings.get(all.items.len()).cloned() {
            let member = seen.get(all.items.len()).to_vec();
            self.afford_structures(all.items.len(), budget)?;
            for generator in &generators {
                if renamings.len() > cap {
                    break;
                }
                budget
                    .spend(member.iter().map(|word| 1 + 5 * u64::from(word.count_ones())).sum())?;
                if seen.insert(&self.layout().permute(generator, &member)) {
                    renamings.push(renaming.then(generator));
                }
            }
            if all.offer(cap, || (renaming, self.decode(&member))).is_break() {
                break;
            }
        }
        Ok(all)
    }

    /// The properties that are false in a state, and the obligations that can fail there.
    pub fn failures(&self, state: &Structure, budget: &Budget) -> Result<Vec<Failure>, Error> {
        let mut grounder = self.pinned(&self.encode(state)?, budget);
        let mut failures = Vec::new();
        for (check, rule) in &self.code().checks {
            failures.extend(grounder.failure(*check, rule)?);
        }
        Ok(failures)
    }

    /// One for each obligation of `init` that can fail.
    pub fn init_violations(&self, budget: &Budget) -> Result<Vec<Violation>, Error> {
        let mut grounder = Grounder::new(self, budget);
        let mut violations = Vec::new();
        for (index, rule) in self.code().init_checks.iter().enumerate() {
            let parts = [grounder.background()?, grounder.enabled(rule)?];
            let condition = grounder.circuit.and(parts);
            let mut states = States::new(&mut grounder, condition)?;
            let Some(state) = states.next()?.map(|state| self.decode(state)) else { continue };
            let init = self.inputs(&self.protocol().init, |_| None, |v| states.variable(v));
            let trace = Trace { init, states: vec![state], steps: Vec::new() };
            let failure = Failure::InitObligation(index);
            trace.replay_failure(self.protocol(), &failure, budget)?;
            violations.push(Violation { failure, trace });
        }
        Ok(violations)
    }

    pub(crate) fn canonizer(&self, budget: &Budget) -> Canonizer {
        Canonizer::new(self, self.layout(), budget)
    }

    pub(crate) fn pinned(&self, state: &[u64], budget: &Budget) -> Grounder<'_> {
        let mut grounder = Grounder::new(self, budget);
        grounder.pin(state);
        grounder
    }

    /// Pays for spelling out one more structure, when `held` are held already.
    pub(crate) fn afford_structures(&self, held: usize, budget: &Budget) -> Result<(), Exhausted> {
        let entries = self.layout().len() + 32 * self.protocol().signature.state_symbols().count();
        budget.spend(entries as u64 / 4)?;
        budget.fits((4 * entries).saturating_mul(held + 1))
    }
}

impl Grounder<'_> {
    /// The choices of `init` that give the pinned state, which was found to be initial.
    pub(crate) fn initialising(&mut self) -> Result<Inputs, Error> {
        let inputs = self.witness(&self.instance.code().init, &self.instance.protocol().init)?;
        inputs.ok_or_else(|| Error::Rejected("an initial state turned out not to be one".into()))
    }

    pub(crate) fn failure(
        &mut self,
        check: Check,
        rule: &Rule,
    ) -> Result<Option<Failure>, Exhausted> {
        Ok(match check {
            Check::Property(index) => (self.enabled(rule)?.as_constant() == Some(true))
                .then_some(Failure::Property(index)),
            Check::Obligation(action, index) => {
                let inputs = self.witness(rule, &self.instance.protocol()[action])?;
                inputs.map(|inputs| Failure::Obligation { step: Step { action, inputs }, index })
            }
        })
    }
}
