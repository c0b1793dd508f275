//! Bounded model checking, for all sizes at once.

use orrery_logic::{Budget, Protocol, Verdict};

use crate::{Cell, Check, Prover};

#[derive(Clone, Debug, PartialEq)]
pub struct Bmc {
    pub verdict: Verdict,
    /// The last is the one that ended the search: it has the violation, if there is one.
    pub cells: Vec<Cell>,
}

/// Looks for a shortest run, of at most `depth` steps, that breaks a property or an obligation.
pub fn bmc(
    protocol: &Protocol,
    depth: usize,
    budget: &Budget,
    on_cell: &mut dyn FnMut(&Cell),
) -> Bmc {
    let mut prover = Prover::of_properties(protocol);
    let has_claims = !protocol.properties.is_empty() || Check::obligations(protocol).count() > 0;
    let of_init = Check::obligations(protocol).filter(|check| !check.assumes_invariants());
    let runs = (0..=depth).take_while(|_| has_claims).map(|steps| Check::Violation { steps });
    let mut cells = Vec::new();
    for check in of_init.chain([Check::InitialState]).chain(runs) {
        let cell = match check {
            Check::InitialState => prover.initial_state_cell(budget),
            _ => prover.cell(check, u64::MAX, budget),
        };
        on_cell(&cell);
        let verdict = cell.verdict;
        cells.push(cell);
        if verdict < Verdict::Bounded && (check, verdict) != (Check::InitialState, Verdict::Unknown)
        {
            return Bmc { verdict, cells };
        }
    }
    Bmc { verdict: if has_claims { Verdict::Bounded } else { Verdict::Ok }, cells }
}
