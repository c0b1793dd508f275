//! The search for a real violation.

use orrery_finite::{Instance, Options, Sizes, Violation, explore};
use orrery_logic::{Budget, Protocol, Verdict};
use orrery_prove::{Example, Outcome, bmc};

use crate::Inference;

/// For looking whether other sizes fail sooner.
const SHORTENING_WORK: u64 = 1 << 22;

const DEEPEST_UNROLLING: usize = 64;

/// Both searches, each with this much work.
pub fn briefly(protocol: &Protocol, work: u64, budget: &Budget) -> Option<Inference> {
    by_exploring(protocol, &Sizes::default(), &budget.slice(work))
        .or_else(|| by_unrolling(protocol, DEEPEST_UNROLLING, &budget.slice(work)))
}

pub fn by_exploring(protocol: &Protocol, sizes: &Sizes, budget: &Budget) -> Option<Inference> {
    let instance = Instance::new(protocol, sizes, budget).ok()?;
    let options = Options { first: true, ..Options::default() };
    let exploration = explore(&instance, &options, budget, &mut |_| {}).ok()?;
    let Violation { failure, trace } = exploration.violations().first()?.clone();
    let example =
        Example { trace, inputs: <_>::default(), failure: Some(failure), smallest: false };
    let shorter = example.trace.steps.len().checked_sub(1);
    let shorter =
        shorter.and_then(|depth| by_unrolling(protocol, depth, &budget.slice(SHORTENING_WORK)));
    shorter.or(Some(Inference::Violated(example)))
}

/// Looks at every size. It also notices that there is no initial state.
pub fn by_unrolling(protocol: &Protocol, depth: usize, budget: &Budget) -> Option<Inference> {
    let mut search = bmc(protocol, depth, budget, &mut |_| {});
    match (search.verdict, search.cells.pop()?.outcome) {
        (Verdict::Violated, Outcome::Found(example)) => Some(Inference::Violated(example)),
        (Verdict::Vacuous, _) => Some(Inference::Vacuous),
        _ => None,
    }
}
