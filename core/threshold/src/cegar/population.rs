//! Whether a property's assumptions limit the number of processes.

use orrery_logic::{Budget, Exhausted};

use crate::arith::Solver;
use crate::{Cond, Linear, Model, Property, Var};

/// Whether, at some fixed parameters, the assumptions about position 0 allow any number of
/// processes. They do if a solution has a direction in which it can grow without breaking the atoms
/// that it relies on. The second part of a variable says whether it belongs to that direction.
pub fn is_unbounded(
    model: &Model,
    property: &Property,
    budget: &Budget,
) -> Result<bool, Exhausted> {
    let states = 0..model.layers[0].states.len();
    let flows = states.clone().map(|state| super::encode::not_overdrawn(&model.layers[0], state));
    let start = Cond::all(flows.chain([model.relation.clone(), property.assumed_at_start()]));
    let mut solver = Solver::new();
    solver.assert(&start.replace(&|atom| {
        let growing = atom.linear().terms().iter().filter(|term| !term.0.is_parameter());
        let direction = Linear::new(growing.map(|&(var, c)| ((var, true), c)), 0);
        Cond::all([atom.rename(|var| (var, false)), direction.at_least_zero()])
    }));
    solver.assert(&Linear::new(states.map(|s| ((Var::State(s), true), 1)), -1).at_least_zero());
    solver.is_feasible(&[], budget)
}
