//! From what a route has found to a checked answer.

use orrery_logic::{Budget, Exhausted, Verdict};

use crate::ledger::{Finding, Ledger};
use crate::oracle::within;
use crate::refute::by_unrolling;
use crate::system::System;
use crate::updr::Conclusion;
use crate::{Inference, Route};

const LEAST_PRUNING_WORK: u64 = 1 << 23;

pub fn conclude_updr(
    system: &System,
    conclusion: Conclusion,
    budget: &Budget,
) -> Result<Inference, Exhausted> {
    let lemmas = match conclusion {
        Conclusion::Invariant(lemmas) => lemmas,
        Conclusion::AbstractRun { steps } => {
            let real = by_unrolling(system.protocol, steps, budget);
            return real
                .map_or_else(|| budget.check().map(|()| Inference::NoUniversalInvariant), Ok);
        }
    };
    let mut ledger = Ledger::new(system, &lemmas);
    loop {
        let needed = ledger.needed();
        let Some(duty) = ledger.open_duty(&needed) else { break };
        if !matches!(ledger.attempt(duty, &needed, u64::MAX, budget)?, Finding::Settled) {
            return Ok(Inference::Undecided);
        }
    }
    certify(system, &mut ledger, Route::Updr, budget)
}

/// Shortens a finished proof, and has it checked.
pub fn certify(
    system: &System,
    ledger: &mut Ledger,
    route: Route,
    budget: &Budget,
) -> Result<Inference, Exhausted> {
    within(budget, LEAST_PRUNING_WORK.max(budget.spent() / 8), |slice| ledger.prune(slice))?;
    let lemmas = ledger.lemmas();
    let check = system.check(&lemmas, budget);
    let verdict = check.automaton.unwrap_or(check.verdict);
    Ok(match check.verdict {
        Verdict::Vacuous => Inference::Vacuous,
        Verdict::Violated => {
            by_unrolling(system.protocol, 0, budget).unwrap_or(Inference::Undecided)
        }
        _ if verdict < Verdict::Proved => budget.check().map(|()| Inference::Undecided)?,
        _ => Inference::Inductive { lemmas: system.lemmas(lemmas), route, check },
    })
}
