//! The least configurations that break a claim.

use super::index::Index;
use super::{Cube, Multiset, Search, Visit};
use crate::program::{Claim, ClaimKind, Member};
use crate::{StateId, Stop};
use itertools::{EitherOrBoth, Itertools};

impl Search<'_> {
    pub(super) fn bad(self, claim: &Claim, visit: Visit) -> Result<(), Stop> {
        match &claim.kind {
            ClaimKind::AtMost(bound, set) => {
                self.multisets(&self.members(set)?, bound + 1, &mut Multiset::new(), visit)
            }
            ClaimKind::Agree(cell, set) => {
                let value = |state: StateId| self.gsp.states[state as usize].cells[*cell];
                self.multisets(&self.members(set)?, 2, &mut Multiset::new(), &mut |pair| {
                    if value(pair.states[0]) == value(pair.states[1]) {
                        Ok(())
                    } else {
                        visit(pair)
                    }
                })
            }
            ClaimKind::All(parts) => parts.iter().try_for_each(|part| self.bad(part, visit)),
            ClaimKind::Any(parts) => {
                let none = vec![Cube { states: Multiset::new(), within: None }];
                let all = parts
                    .iter()
                    .try_fold(none, |earlier, part| self.also_breaking(&earlier, part))?;
                all.into_iter().try_for_each(visit)
            }
        }
    }

    fn members(self, set: &[Member]) -> Result<Vec<StateId>, Stop> {
        self.budget.spend((self.gsp.states.len() as u64).saturating_mul(set.len() as u64))?;
        Ok(self
            .gsp
            .states
            .iter()
            .positions(|state| state.is_in(set))
            .map(|id| id as StateId)
            .collect())
    }

    /// Extends `chosen` to `size` states from `pool`, all of which fit with those chosen.
    fn multisets(
        self,
        pool: &[StateId],
        size: usize,
        chosen: &mut Multiset,
        visit: Visit,
    ) -> Result<(), Stop> {
        for (position, &state) in pool.iter().enumerate() {
            chosen.push(state);
            if chosen.len() == size {
                self.budget.spend(1)?;
                visit(Cube { states: chosen.clone(), within: None })?;
            } else {
                self.budget.spend(1 + (pool.len() - position) as u64 / 4)?;
                let rest = pool[position..]
                    .iter()
                    .copied()
                    .filter(|&other| self.fits_with(state, &[other]));
                self.multisets(&rest.collect_vec(), size, chosen, visit)?;
            }
            chosen.pop();
        }
        Ok(())
    }

    /// The pointwise maxima of one of `earlier` and a least breach of `claim`.
    fn also_breaking(self, earlier: &[Cube], claim: &Claim) -> Result<Vec<Cube>, Stop> {
        let mut maxima = Index::default();
        self.bad(claim, &mut |bad| {
            for other in earlier {
                let merged = bad.states.iter().merge_join_by(&other.states, Ord::cmp);
                let cube = Cube {
                    states: merged.map(EitherOrBoth::into_left).copied().collect(),
                    within: None,
                };
                let possible = (0..cube.states.len())
                    .all(|i| self.fits_with(cube.states[i], &cube.states[..i]));
                self.budget.spend(cube.states.len() as u64)?;
                if possible && !maxima.subsumes(&cube, None, self.budget)? {
                    maxima.insert(cube, self.budget)?;
                }
            }
            Ok(())
        })?;
        Ok(maxima.cubes)
    }
}
