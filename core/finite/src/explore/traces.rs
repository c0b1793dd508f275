//! Shortest traces. The search keeps only each orbit's parent, and a step between two
//! representatives ends in a renaming of the second. So a trace is found again from its end, each
//! step renamed to lead to the very state that follows it.

use std::ops::ControlFlow;

use orrery_logic::{Budget, Expr, Step, Structure, Trace};

use super::{Exploration, Violation};
use crate::{Canonizer, Error, Grounder, Permutation};

impl Exploration {
    /// It ends in the orbit's representative.
    pub fn trace_to_orbit(&self, orbit: usize, budget: &Budget) -> Result<Trace, Error> {
        self.replayed(orbit, Permutation::identity(self.instance().sizes()), budget)
    }

    /// It ends in exactly this state. `None` if the state was not reached.
    pub fn trace_to_state(
        &self,
        state: &Structure,
        budget: &Budget,
    ) -> Result<Option<Trace>, Error> {
        let canonical = self.instance().canonical(state, budget)?;
        let orbit = self.find_packed(&self.instance().encode(&canonical.state)?);
        orbit.map(|orbit| self.replayed(orbit, canonical.renaming.inverse(), budget)).transpose()
    }

    /// It ends where a closed formula holds. `None` if no such state was reached.
    pub fn trace_to_formula(
        &self,
        formula: &Expr,
        budget: &Budget,
    ) -> Result<Option<Trace>, Error> {
        let nearest = self.satisfying(formula, budget)?.first().copied();
        nearest.map(|orbit| self.trace_to_orbit(orbit, budget)).transpose()
    }

    pub(super) fn violation(
        &self,
        check: usize,
        orbit: usize,
        budget: &Budget,
    ) -> Result<Violation, Error> {
        let instance = self.instance();
        let (check, rule) = &instance.code().checks[check];
        let failure = instance.pinned(self.packed(orbit), budget).failure(*check, rule)?;
        let failure = failure.ok_or_else(|| lost("a violation"))?;
        let trace = self.trace(orbit, Permutation::identity(instance.sizes()), budget)?;
        trace.replay_failure(instance.protocol(), &failure, budget)?;
        Ok(Violation { failure, trace })
    }

    fn replayed(
        &self,
        orbit: usize,
        renaming: Permutation,
        budget: &Budget,
    ) -> Result<Trace, Error> {
        let trace = self.trace(orbit, renaming, budget)?;
        trace.replay(self.instance().protocol(), budget)?;
        Ok(trace)
    }

    /// A trace to the state that `renaming` makes of the orbit's representative.
    fn trace(
        &self,
        mut orbit: usize,
        mut renaming: Permutation,
        budget: &Budget,
    ) -> Result<Trace, Error> {
        let instance = self.instance();
        let protocol = instance.protocol();
        let signature = &protocol.signature;
        let mut grounder = Grounder::new(instance, budget);
        let mut canonizer = instance.canonizer(budget);
        let (mut states, mut steps) = (Vec::new(), Vec::new());
        loop {
            instance.afford_structures(states.len(), budget)?;
            states.push(renaming.apply(signature, &self.representative(orbit)));
            let Some(parent) = self.parent(orbit) else { break };
            grounder.pin(self.packed(parent));
            let Step { action, inputs } =
                step_to(self.packed(orbit), &mut grounder, &mut canonizer)?;
            renaming = canonizer.renaming().then(&renaming);
            let inputs = renaming.apply_to_inputs(signature, &protocol[action], &inputs);
            steps.push(Step { action, inputs });
            orbit = parent;
        }
        grounder.pin(self.packed(orbit));
        let init = renaming.apply_to_inputs(signature, &protocol.init, &grounder.initialising()?);
        states.reverse();
        steps.reverse();
        Ok(Trace { init, states, steps })
    }
}

/// A step from the pinned state into the orbit of `target`. The canonizer is left with its end.
fn step_to(
    target: &[u64],
    grounder: &mut Grounder,
    canonizer: &mut Canonizer,
) -> Result<Step, Error> {
    let instance = grounder.instance;
    for (action, rule) in instance.protocol().action_ids().zip(&instance.code().actions) {
        let inputs = grounder.fire(
            rule,
            |_| true,
            |firing| {
                Ok(match canonizer.canonize(firing.next)? == target {
                    true => {
                        ControlFlow::Break(firing.inputs(instance, &instance.protocol()[action]))
                    }
                    false => ControlFlow::Continue(()),
                })
            },
        )?;
        if let Some(inputs) = inputs {
            return Ok(Step { action, inputs });
        }
    }
    Err(lost("a step"))
}

fn lost(what: &str) -> Error {
    Error::Rejected(format!("{what} that the search found could not be found again"))
}
