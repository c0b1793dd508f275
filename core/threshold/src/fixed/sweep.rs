//! The search for the smallest parameters at which a property fails.

use orrery_logic::{Budget, Exhausted};

use super::Instance;
use crate::{Count, Model, Property, Run};

/// Lexicographic order has no second value of the first parameter until the others are bounded.
/// So it is followed within a box, whose side doubles when nothing in it fails.
const FIRST_SIDE: Count = 8;
const WORK_PER_CANDIDATE: u64 = 10;
const WORK_PER_INSTANCE: u64 = 500;

/// After running out of budget, a sweep can go on where it stopped.
pub struct Sweep<'a> {
    model: &'a Model,
    property: &'a Property,
    side: Count,
    candidate: Vec<Count>,
    /// The parameters at which the property holds, in the order tried.
    pub cleared: Vec<Vec<Count>>,
}

impl<'a> Sweep<'a> {
    pub fn new(model: &'a Model, property: &'a Property) -> Self {
        let candidate = vec![0; model.parameters.len()];
        Self { model, property, side: FIRST_SIDE, candidate, cleared: Vec::new() }
    }

    /// Goes on to the end of the first box that holds the value `greatest`.
    pub fn run(&mut self, greatest: Count, budget: &Budget) -> Result<Option<Run>, Exhausted> {
        while self.side == FIRST_SIDE || self.side / 2 <= greatest {
            budget.spend(WORK_PER_CANDIDATE)?;
            let is_new =
                self.side == FIRST_SIDE || self.candidate.iter().any(|&v| v >= self.side / 2);
            let population = self.model.default_population(&self.candidate);
            if is_new
                && let Ok(instance) = Instance::new(self.model, self.candidate.clone(), population)
            {
                budget.spend(WORK_PER_INSTANCE)?;
                if let Some(run) = instance.check(self.property, budget)? {
                    return Ok(Some(run));
                }
                self.cleared.push(self.candidate.clone());
            }
            self.advance();
        }
        Ok(None)
    }

    fn advance(&mut self) {
        for value in self.candidate.iter_mut().rev() {
            *value = (*value + 1) % self.side;
            if *value != 0 {
                return;
            }
        }
        self.side *= 2;
    }
}
