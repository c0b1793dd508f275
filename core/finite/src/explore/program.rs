//! Decides for each rule whether it is interpreted or compiled.
//!
//! Interpreting costs nothing up front, and its guards prune the inputs state by state.
//! Compiling grounds every case once, and is then far cheaper for each state. So a rule is
//! compiled once interpreting it has cost as much, and never if it has too many cases. Work is
//! counted and not timed, so the decision is the same in every run.

use orrery_logic::{Budget, Exhausted, SymbolId};

use super::compile::{Compiled, compile};
use crate::ground::Rule;
use crate::{Canonizer, Grounder, Instance};

/// Compiling that is cheap enough to try at once.
const FREE_WORK: u64 = 4_000;
const MOST_WORK: u64 = 20_000_000;
/// A rule that takes longer to compile than to interpret in this many states is too big to pay.
const MOST_STATES_OF_WORK: u64 = 2_000;

pub struct Routine<'a> {
    pub rule: &'a Rule,
    /// For each listed input of a permuted sort, the point of the sort's first element.
    pub first_points: Vec<Option<usize>>,
    pub compiled: Option<Compiled>,
    /// Whether it has been enabled in any state.
    pub has_fired: bool,
    interpreted_work: u64,
    interpreted_states: u64,
    /// The allowance with which compiling last failed.
    too_little: u64,
}

/// What one routine did in one batch of states.
#[derive(Clone, Copy, Default)]
pub struct Activity {
    /// The lanes in which it was enabled.
    pub enabled: u64,
    pub interpreted_work: u64,
}

impl<'a> Routine<'a> {
    pub fn new(instance: &Instance, canonizer: &Canonizer, rule: &'a Rule) -> Self {
        let signature = &instance.protocol().signature;
        let first_point = |&input: &SymbolId| canonizer.first_point(signature[input].result);
        Self {
            rule,
            first_points: rule.listed.iter().map(first_point).collect(),
            compiled: None,
            has_fired: false,
            interpreted_work: 0,
            interpreted_states: 0,
            too_little: 0,
        }
    }

    pub fn record(&mut self, activity: Activity, states: usize) {
        self.has_fired |= activity.enabled != 0;
        self.interpreted_work += activity.interpreted_work;
        self.interpreted_states += states as u64;
    }

    /// `waiting` states are known to be still to come.
    pub fn reconsider(
        &mut self,
        instance: &Instance,
        waiting: usize,
        budget: &Budget,
    ) -> Result<(), Exhausted> {
        let each = self.interpreted_work / self.interpreted_states.max(1);
        let states = MOST_STATES_OF_WORK.min(self.interpreted_states + waiting as u64);
        let allowance = MOST_WORK.min(FREE_WORK + each * states);
        if self.compiled.is_none() && allowance > 2 * self.too_little {
            let mut grounder = Grounder::new(instance, budget);
            grounder.meter.allow(allowance);
            self.compiled = compile(&mut grounder, self.rule).ok();
            self.too_little = allowance;
            budget.check()?;
        }
        Ok(())
    }
}
