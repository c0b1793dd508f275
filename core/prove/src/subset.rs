//! The fewest invariants that still make a proof.
//!
//! A counterexample to a check says that a proof needs one of the invariants which it breaks.
//! The smallest set that meets all such needs is tried next, until one passes every check.

use orrery_logic::{Budget, Evaluator, Exhausted, Expr, Protocol, Reorder};
use rustc_hash::FxHashMap;

use crate::{Check, Outcome, Prover, Report};

/// What one check gets. Dropping an invariant can leave a query with infinite models only.
const WORK_PER_CHECK: u64 = 1 << 23;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Subset {
    pub members: Vec<usize>,
    /// Otherwise the search was cut short, and a smaller one may exist.
    pub smallest: bool,
}

/// A proof that has `member`, if that is given, also has one of `helpers`.
struct Need {
    member: Option<usize>,
    helpers: Vec<usize>,
}

/// A subset that is inductive, and implies every property and obligation that `report` proves.
/// The report must be that of [`check_invariant`](crate::check_invariant) on `invariants`.
pub fn sufficient_subset(
    protocol: &Protocol,
    invariants: &[Expr],
    report: &Report,
    budget: &Budget,
) -> Subset {
    let mut search = SubsetSearch {
        prover: Prover::new(protocol, invariants),
        usable: report.invariants.iter().map(|&v| v == orrery_logic::Verdict::Proved).collect(),
        proofs: FxHashMap::default(),
        checks: Vec::new(),
        needs: Vec::new(),
        is_exact: true,
    };
    for cell in report.cells.iter().filter(|cell| cell.check.assumes_invariants()) {
        if let Outcome::Refuted { used } = &cell.outcome
            && used.iter().chain(&cell.check.invariant()).all(|&index| search.usable[index])
        {
            search.checks.push(cell.check);
            search.proofs.insert(cell.check, vec![used.clone()]);
        }
    }
    search.checks.order_by_key(|check| check.invariant());
    let known = search.closure();
    match search.smaller_than(known.len(), budget) {
        Ok(smaller) => Subset { members: smaller.unwrap_or(known), smallest: search.is_exact },
        Err(_) => Subset { members: known, smallest: false },
    }
}

struct SubsetSearch<'p> {
    prover: Prover<'p>,
    usable: Vec<bool>,
    /// By check: the hypotheses of each proof so far.
    proofs: FxHashMap<Check, Vec<Vec<usize>>>,
    checks: Vec<Check>,
    needs: Vec<Need>,
    is_exact: bool,
}

impl SubsetSearch<'_> {
    fn checks_of(&self, members: &[usize]) -> Vec<Check> {
        let applies = |check: &Check| check.invariant().is_none_or(|i| members.contains(&i));
        self.checks.iter().copied().filter(applies).collect()
    }

    /// The invariants on which the given proof rests.
    fn closure(&self) -> Vec<usize> {
        let mut members = Vec::new();
        loop {
            let checks = self.checks_of(&members);
            let mut used: Vec<_> = checks.iter().flat_map(|c| self.proofs[c][0].clone()).collect();
            used.sort_unstable();
            used.dedup();
            if used == members {
                return members;
            }
            members = used;
        }
    }

    fn smaller_than(
        &mut self,
        limit: usize,
        budget: &Budget,
    ) -> Result<Option<Vec<usize>>, Exhausted> {
        for size in 0..limit {
            let mut members = Vec::new();
            while self.extend(&mut members, &mut vec![false; self.usable.len()], size, budget)? {
                members.sort_unstable();
                if self.suffices(&members, budget)? {
                    return Ok(Some(members));
                }
                members.clear();
            }
        }
        Ok(None)
    }

    /// Adds up to `room` members, none of them `barred`, so that every need is met.
    fn extend(
        &self,
        members: &mut Vec<usize>,
        barred: &mut [bool],
        room: usize,
        budget: &Budget,
    ) -> Result<bool, Exhausted> {
        budget.spend(1 + 2 * self.needs.len() as u64)?;
        let is_unmet = |need: &&Need| {
            need.member.is_none_or(|member| members.contains(&member))
                && !need.helpers.iter().any(|helper| members.contains(helper))
        };
        let open = |need: &Need| need.helpers.iter().copied().filter(|&h| !barred[h]).collect();
        let Some(options) =
            self.needs.iter().filter(is_unmet).map(open).min_by_key(Vec::<usize>::len)
        else {
            return Ok(true);
        };
        if room == 0 {
            return Ok(false);
        }
        for &option in &options {
            members.push(option);
            if self.extend(members, barred, room - 1, budget)? {
                return Ok(true);
            }
            members.pop();
            barred[option] = true;
        }
        options.iter().for_each(|&option| barred[option] = false);
        Ok(false)
    }

    /// If `members` is no proof, records a need that it does not meet.
    fn suffices(&mut self, members: &[usize], budget: &Budget) -> Result<bool, Exhausted> {
        for check in self.checks_of(members) {
            let proofs = self.proofs.entry(check).or_default();
            if proofs.iter().any(|used| used.iter().all(|index| members.contains(index))) {
                continue;
            }
            let others = (0..self.usable.len()).filter(|i| self.usable[*i] && !members.contains(i));
            let mut helpers = Vec::new();
            match self.prover.check_within(check, members, WORK_PER_CHECK, budget) {
                Outcome::Refuted { used } => {
                    proofs.push(used);
                    continue;
                }
                Outcome::Found(example) => {
                    let (signature, before) =
                        (&self.prover.protocol.signature, &example.trace.states[0]);
                    let mut evaluator = Evaluator::new(signature, before, budget);
                    for other in others {
                        if !evaluator.holds(&self.prover.invariants[other].formula)? {
                            helpers.push(other);
                        }
                    }
                }
                Outcome::Unknown(_) => {
                    budget.check()?;
                    self.is_exact = false;
                    helpers.extend(proofs[0].iter().filter(|index| !members.contains(index)));
                }
            }
            self.needs.push(Need { member: check.invariant(), helpers });
            return Ok(false);
        }
        Ok(true)
    }
}
