//! The verdicts learned about partial completions.

use crate::Stop;
use crate::program::HoleSet;
use orrery_logic::Budget;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::collections::BTreeMap;

/// Every completion that agrees with the current one on `holes` is a solution, or none is.
#[derive(Clone, Copy)]
pub(super) struct Clause {
    pub holes: HoleSet,
    pub accepts: bool,
}

type Values = SmallVec<[u8; 16]>;

pub(super) struct Clauses {
    /// Filed by how many holes must be chosen before they can match, then by their holes.
    by_depth: Vec<BTreeMap<HoleSet, FxHashMap<Values, bool>>>,
    count: usize,
}

impl Clauses {
    pub fn new(holes: usize) -> Self {
        Self { by_depth: vec![BTreeMap::new(); holes + 1], count: 0 }
    }

    pub fn learn(
        &mut self,
        clause: Clause,
        choices: &[usize],
        budget: &Budget,
    ) -> Result<(), Stop> {
        const CLAUSE_BYTES: usize = 128;
        let depth = (HoleSet::BITS - clause.holes.leading_zeros()) as usize;
        let alike = self.by_depth[depth].entry(clause.holes).or_default();
        self.count +=
            usize::from(alike.insert(values(clause.holes, choices), clause.accepts).is_none());
        Ok(budget.fits(self.count.saturating_mul(CLAUSE_BYTES))?)
    }

    /// A clause that the last of the choices makes match.
    pub fn matching(&self, choices: &[usize], budget: &Budget) -> Result<Option<Clause>, Stop> {
        let candidates = &self.by_depth[choices.len()];
        budget.spend(2 + 4 * candidates.len() as u64)?;
        Ok(candidates.iter().find_map(|(&holes, alike)| {
            alike.get(&values(holes, choices)).map(|&accepts| Clause { holes, accepts })
        }))
    }
}

/// The limit on alternatives lets each fit in a byte.
fn values(holes: HoleSet, choices: &[usize]) -> Values {
    choices
        .iter()
        .enumerate()
        .filter(|&(hole, _)| holes >> hole & 1 == 1)
        .map(|(_, &choice)| choice as u8)
        .collect()
}
