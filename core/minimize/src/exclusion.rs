//! What one clause contributes to a conjunction, counted exactly.

use num_bigint::BigUint;
use orrery_finite::{Instance, Sizes};
use orrery_logic::{Budget, Expr, Protocol, Structure};
use orrery_symbolic::Space;

use crate::Error;

#[derive(Clone, Debug, PartialEq)]
pub struct Exclusion {
    /// The states that satisfy the axioms, reachable or not.
    pub all_states: BigUint,
    pub excluded: BigUint,
    /// Those of the excluded that satisfy every other clause.
    pub only_by_it: BigUint,
    /// One of the latter.
    pub witness: Option<Structure>,
}

/// About `formulas[index]`. It needs no exploration.
pub fn exclusion(
    protocol: &Protocol,
    sizes: &Sizes,
    formulas: &[Expr],
    index: usize,
    budget: &Budget,
) -> Result<Exclusion, Error> {
    let mut space = Space::new(&Instance::new(protocol, sizes, budget)?, budget)?;
    let all = space.all()?;
    let excluded = space.restrict(all, &!formulas[index].clone())?;
    let mut alone = excluded;
    for other in formulas[..index].iter().chain(&formulas[index + 1..]) {
        alone = space.restrict(alone, other)?;
    }
    Ok(Exclusion {
        all_states: space.count(all),
        excluded: space.count(excluded),
        only_by_it: space.count(alone),
        witness: space.witness(alone),
    })
}
