//! Initial conditions that are written as formulas.

use orrery_logic::{Role, SymbolId};

use super::solve::{Goal, Solution, solve};
use super::{Draft, Versions};
use crate::check::Conjunct;

/// Also gives the initial value of each of the `candidates` that the formulas fix. Those values
/// and the guards read none of the symbols so fixed.
pub fn solve_initial(
    draft: &mut Draft,
    mut conjuncts: Vec<Conjunct>,
    candidates: &[SymbolId],
) -> (Solution, Versions) {
    let unknowns: Vec<_> = candidates.iter().map(|&symbol| draft.input_like(symbol)).collect();
    let mut versions: Versions = candidates.iter().copied().zip(unknowns.iter().copied()).collect();
    draft.reread(conjuncts.iter_mut().map(|(_, formula)| formula), &versions);
    let solution = solve(draft, &conjuncts, &unknowns, Goal::Initial);
    for (&symbol, &unknown) in candidates.iter().zip(&unknowns) {
        if draft.signature[unknown].role == Role::Input {
            draft.set_role(unknown, Role::Auxiliary(draft.copy_of(symbol)));
            versions.remove(&symbol);
        }
    }
    (solution, versions)
}
