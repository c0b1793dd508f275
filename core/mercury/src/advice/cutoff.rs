//! Cutoff prediction: an error among m processes needs only m, if each can get to it unaided.

use super::{Advisor, closure};
use crate::gsp::Relation;
use crate::program::{Claim, ClaimKind, Member};
use crate::{StateId, Stop};
use fixedbitset::FixedBitSet;
use itertools::Itertools;

impl Advisor<'_> {
    /// A size whose verdict is predicted to be that of every larger size.
    pub fn cutoff(&self, claim: &Claim) -> Result<Option<usize>, Stop> {
        Ok(match &claim.kind {
            ClaimKind::AtMost(bound, set) => self.is_amenable(set)?.then_some(bound + 1),
            ClaimKind::Agree(_, set) => self.is_amenable(set)?.then_some(2),
            ClaimKind::All(parts) => {
                let cutoffs: Option<Vec<_>> =
                    parts.iter().map(|part| self.cutoff(part)).collect::<Result<_, _>>()?;
                cutoffs.and_then(|cutoffs| cutoffs.into_iter().max())
            }
            ClaimKind::Any(_) => None,
        })
    }

    /// Whether no way into the set needs an edge that takes another process's help.
    fn is_amenable(&self, set: &[Member]) -> Result<bool, Stop> {
        let (size, start) = (self.program.locations.len(), self.program.initial);
        let (edges, independent) = self.location_graph()?;
        let inside: FixedBitSet = set.iter().map(|member| member.location).collect();
        let next = |from: usize, open: bool| {
            edges.targets(from as StateId).filter(move |_| open).map(|to| to as usize)
        };
        let approach = closure(size, [start], |from| next(from, !inside.contains(from)));
        for (from, to) in edges
            .pairs()
            .filter(|&(from, to)| from != to && !independent.targets(from).contains(&to))
        {
            let (from, to) = (from as usize, to as usize);
            if approach.contains(from) && !inside.contains(from) && to != start {
                self.budget.spend(4 * size as u64)?;
                let onward = closure(size, [to], |at| {
                    next(at, true).filter(|&later| later != from && later != start)
                });
                if !onward.is_disjoint(&inside) {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// All edges between locations, and those that some internal, input or acting move makes.
    fn location_graph(&self) -> Result<(Relation, Relation), Stop> {
        let edge = |(from, to)| (self.location(from) as StateId, self.location(to) as StateId);
        let (mut all, mut independent) = (Vec::new(), Vec::new());
        for rule in &self.gsp.rules {
            all.extend(rule.acting().chain(rule.reacting()).map(edge).dedup());
            let is_rendezvous = rule.others.is_none() && rule.slots.len() == 2;
            independent.extend(rule.acting().filter(|_| !is_rendezvous).map(edge).dedup());
            self.budget.spend(self.gsp.states.len() as u64)?;
        }
        Ok((Relation::new(all), Relation::new(independent)))
    }
}
