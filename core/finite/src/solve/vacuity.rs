//! Whether an instance has an initial state, and what to blame if not.

use std::collections::BTreeSet;

use itertools::Itertools;
use orrery_logic::{Budget, Exhausted, Expr, ExprKind, SortId};

use crate::{Grounder, Instance, Layout, Lit};

/// A conflict from which no part can be left out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Vacuity {
    /// Indices into the protocol's axioms.
    pub axioms: Vec<usize>,
    /// Whether initialisation is part of the conflict. If not, there is no state at all.
    pub init: bool,
}

impl Instance {
    pub fn has_initial_state(&self, budget: &Budget) -> Result<bool, Exhausted> {
        let mut grounder = Grounder::new(self, budget);
        let parts = [grounder.background()?, grounder.initial()?];
        let condition = grounder.circuit.and(parts);
        grounder.has_state(condition)
    }

    /// `None` if there is an initial state.
    pub fn vacuity(&self, budget: &Budget) -> Result<Option<Vacuity>, Exhausted> {
        let axioms = &self.protocol().axioms;
        let mut grounder = Grounder::new(self, budget);
        let mut parts: Vec<Lit> =
            axioms.iter().map(|a| grounder.formula(&a.formula)).try_collect()?;
        parts.push(grounder.initial()?);
        Ok(conflict(&mut grounder, &parts)?.map(|mut blamed| {
            let init = blamed.pop_if(|last| *last == axioms.len()).is_some();
            Vacuity { axioms: blamed, init }
        }))
    }

    /// Sorts of which one must change its size for there to be an initial state, or `None` if
    /// there is one already.
    pub(crate) fn sorts_in_conflict(
        &self,
        budget: &Budget,
    ) -> Result<Option<BTreeSet<SortId>>, Exhausted> {
        let Some(vacuity) = self.vacuity(budget)? else { return Ok(None) };
        let protocol = self.protocol();
        let signature = &protocol.signature;
        let init = vacuity.init.then(|| protocol.initial_condition());
        let axioms = vacuity.axioms.iter().map(|&index| &protocol.axioms[index].formula);
        let mut pending: Vec<&Expr> = axioms.chain(&init).collect();
        let mut sorts = BTreeSet::new();
        for symbol in signature.symbols_read(pending.clone()) {
            sorts.extend(Layout::columns_of(&signature[symbol]));
            pending.extend(signature[symbol].definition().map(|definition| &definition.body));
        }
        while let Some(expr) = pending.pop() {
            if let ExprKind::Quantified(_, vars, _) = expr.kind() {
                sorts.extend(vars.iter().map(|var| var.sort));
            }
            pending.extend(expr.children());
        }
        for quorum in self.majorities() {
            if sorts.remove(&quorum.sort) {
                sorts.insert(quorum.of);
            }
        }
        Ok(Some(sorts))
    }
}

/// A minimal set of parts that no state satisfies. Later parts are the first to be excused.
fn conflict(grounder: &mut Grounder, parts: &[Lit]) -> Result<Option<Vec<usize>>, Exhausted> {
    let well_formed = grounder.well_formed()?;
    let mut is_possible = |chosen: &[usize]| {
        let condition = grounder.circuit.and(chosen.iter().map(|&i| parts[i]).chain([well_formed]));
        grounder.has_state(condition)
    };
    let mut blamed: Vec<usize> = (0..parts.len()).collect();
    if is_possible(&blamed)? {
        return Ok(None);
    }
    for at in (0..parts.len()).rev() {
        let excused = blamed.remove(at);
        if is_possible(&blamed)? {
            blamed.insert(at, excused);
        }
    }
    Ok(Some(blamed))
}
