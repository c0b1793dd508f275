//! The over-approximation: short clauses that are true at the sizes explored.

use std::collections::BTreeMap;

use itertools::Itertools;
use orrery_logic::{Budget, Expr, Protocol};

use super::Invariant;
use super::proof::Finding;
use super::support::inductive_support;
use super::table::Table;
use crate::approximate::{GUARANTEED_LITERALS, short_clauses, without_consequences};
use crate::effort::attempt;
use crate::lift::Vocabulary;
use crate::pattern::Pattern;
use crate::pattern::walk::Evidence;
use crate::{Clause, Error, Sample, cost};

/// The longest clauses that are tried in a proof.
const MOST_LITERALS: usize = 5;
/// Clauses rarely need more variables of a sort than this.
const AMPLE_SIZE: usize = 4;

/// Each of a few stages may use `work`.
pub(super) fn over_approximate(
    protocol: &Protocol,
    table: &mut Table,
    work: u64,
    budget: &Budget,
) -> Result<Option<Finding>, Error> {
    attempt(budget, work, |budget| widen(table, work / 8, budget))?;
    let mut samples = BTreeMap::new();
    for (&row, reach) in &mut table.reaches {
        samples.extend(attempt(budget, work / 8, |budget| reach.sample(budget))?.map(|s| (row, s)));
    }
    let sized = |row: &usize| (&table.reaches[row].states, samples[row].atoms.len());
    let mut rows = samples.keys().copied().sorted_by_key(sized).collect_vec();
    // What cannot be done with the largest sample may still be done without it.
    while !rows.is_empty() && table.violations.is_empty() {
        let samples = rows.iter().map(|row| &samples[row]).collect_vec();
        let bound = Bound { protocol, vocabulary: table.vocabulary, samples: &samples };
        if let Some(clauses) = attempt(budget, work, |budget| bound.guaranteed(budget))? {
            return bound.finding(clauses, work, budget).map(Some);
        }
        rows.truncate(rows.len() * 2 / 3);
    }
    Ok(None)
}

/// Visits larger sizes, each sort in turn, for as long as one takes no more than `work`.
fn widen(table: &mut Table, work: u64, budget: &Budget) -> Result<(), Error> {
    let Some(mut row) = table.reaches.keys().next().copied() else { return Ok(()) };
    for (size, grown) in (2..=AMPLE_SIZE).cartesian_product(table.growing.clone()) {
        if table.count(row, grown) < size {
            let sizes = table.sizes(|sort| table.count(row, sort) + usize::from(sort == grown));
            let visit = |budget: &Budget| table.visit_padded(&sizes, Some(grown), budget);
            row = attempt(budget, work, visit)?.flatten().unwrap_or(row);
        }
    }
    Ok(())
}

struct Bound<'a> {
    protocol: &'a Protocol,
    vocabulary: Vocabulary<'a>,
    /// Smallest first.
    samples: &'a [&'a Sample],
}

impl Bound<'_> {
    /// The clauses read from each sample that no other exceeds in every sort.
    fn clauses(&self, literals: usize, budget: &Budget) -> Result<Vec<(Pattern, Clause)>, Error> {
        let sizes = |at: usize| self.samples[at].atoms.instance.sizes();
        let exceeds = |a: usize, b: usize| {
            sizes(a) != sizes(b) && sizes(a).iter().zip(sizes(b)).all(|(a, b)| a >= b)
        };
        let all = 0..self.samples.len();
        let mut clauses = Vec::new();
        for base in all.clone().filter(|&at| !all.clone().any(|other| exceeds(other, at))) {
            let mut samples = self.samples.to_vec();
            samples[..=base].rotate_right(1);
            let evidence = Evidence { samples: &samples, budget };
            clauses.extend(short_clauses(evidence, literals, self.vocabulary)?);
        }
        clauses.sort_by_key(|(_, clause)| clause.cost);
        Ok(clauses.into_iter().unique_by(|(_, clause)| clause.formula.clone()).collect())
    }

    fn guaranteed(&self, budget: &Budget) -> Result<Vec<Clause>, Error> {
        let clauses = self.clauses(GUARANTEED_LITERALS, budget)?;
        let samples = self.samples.iter().rev().copied().collect_vec();
        Ok(without_consequences(clauses, Evidence { samples: &samples, budget })?)
    }

    /// Adds to `clauses` what a proof of the properties needs, as far as one is found.
    fn finding(&self, clauses: Vec<Clause>, work: u64, budget: &Budget) -> Result<Finding, Error> {
        let goals = self.protocol.properties.iter().map(|property| Clause {
            formula: property.claim.formula.clone(),
            cost: cost(&property.claim.formula, &self.protocol.signature),
            primes: Vec::new(),
        });
        let goals = goals.collect_vec();
        let mut support = Vec::new();
        for literals in GUARANTEED_LITERALS..=MOST_LITERALS {
            let search = |budget: &Budget| self.support(&goals, literals, budget);
            let Some(found) = attempt(budget, 2 * work, search)? else { break };
            support = found;
            if goals.iter().all(|goal| support.contains(goal)) {
                break;
            }
        }
        let all = support.iter().cloned().chain(clauses).unique_by(|clause| clause.formula.clone());
        let clauses = all.collect_vec();
        let true_at =
            self.samples.iter().map(|sample| sample.atoms.instance.request()).collect_vec();
        let invariant = Invariant {
            sizes: true_at[true_at.len() - 1].clone(),
            cost: clauses.iter().map(|clause| clause.cost).sum(),
            solutions: 1,
            exact_at: Vec::new(),
            inductive: None,
            proved: Vec::new(),
            clauses,
            true_at,
        };
        Ok(Finding::of_part(self.protocol, invariant, support.len(), work, budget))
    }

    fn support(
        &self,
        goals: &[Clause],
        literals: usize,
        budget: &Budget,
    ) -> Result<Vec<Clause>, Error> {
        let short = self.clauses(literals, budget)?.into_iter().map(|(_, clause)| clause);
        let pool = goals.iter().cloned().chain(short).collect_vec();
        let formulas: Vec<Expr> = pool.iter().map(|clause| clause.formula.clone()).collect();
        let chosen = inductive_support(self.protocol, &formulas, goals.len(), budget)?;
        Ok(chosen.into_iter().map(|at| pool[at].clone()).collect())
    }
}
