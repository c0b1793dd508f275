//! Default parameters for an instance.

use orrery_logic::Budget;

use crate::arith::{Solution, Solver};
use crate::{Count, Linear, Model, Reason, Var};

/// The least value of `n`, and of any other parameter, that makes an instance worth looking at.
const USEFUL_N: i64 = 3;
const USEFUL: i64 = 1;

/// Completes `given` with small values that satisfy the relation, and that are useful where the
/// relation allows. `None` if it has no such solution.
pub fn small_parameters(
    model: &Model,
    given: &[Option<Count>],
    budget: &Budget,
) -> Result<Option<Vec<Count>>, Reason> {
    let minus = |index, value: i64| Linear::new([(Var::Parameter(index), 1)], -value);
    let mut solver = Solver::new();
    solver.assert(&model.relation);
    for (index, value) in given.iter().enumerate() {
        value.iter().for_each(|&value| solver.assert(&minus(index, value.into()).equals_zero()));
    }
    let mut values = match solver.solve(&[], budget)? {
        Solution::Found(values) => values,
        Solution::Refuted => return Ok(None),
        Solution::Undecided => return Err(Reason::Integers),
    };
    let mut assumptions = Vec::new();
    for (index, name) in model.parameters.iter().enumerate() {
        let useful = minus(index, if name == "n" { USEFUL_N } else { USEFUL }).at_least_zero();
        assumptions.push(solver.literal(&useful));
        match solver.solve(&assumptions, budget)? {
            Solution::Found(found) => values = found,
            Solution::Refuted | Solution::Undecided => _ = assumptions.pop(),
        }
    }
    for index in 0..given.len() {
        values = solver.minimise(&minus(index, 0), &mut assumptions, values, budget)?;
    }
    let value = |index| values.get(&Var::Parameter(index)).copied().unwrap_or(0);
    let counts = (0..given.len()).map(|index| Count::try_from(value(index)));
    counts.collect::<Result<_, _>>().map(Some).map_err(|_| Reason::Integers)
}
