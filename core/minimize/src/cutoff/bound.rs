//! The over-approximation: short clauses that are true at the sizes explored.

use std::collections::BTreeMap;

use itertools::Itertools;
use orrery_logic::{Budget, Expr, Ordered, Protocol};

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
/// Long clauses are read only from this many of the largest samples.
const BASES_OF_LONG_CLAUSES: usize = 4;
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
    let mut rows = samples.keys().copied().ordered_by_key(sized).collect_vec();
    // What cannot be done with the largest sample may still be done without it.
    while !rows.is_empty() && table.violations.is_empty() {
        let samples = rows.iter().map(|row| &samples[row]).collect_vec();
        let bound = Bound { protocol, vocabulary: table.vocabulary, samples: &samples };
        if let Some((pool, clauses)) = attempt(budget, work, |budget| bound.guaranteed(budget))? {
            return bound.finding(pool, clauses, work, budget).map(Some);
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
    /// The clauses read from one sample that are true in all.
    fn clauses(
        &self,
        base: usize,
        literals: usize,
        budget: &Budget,
    ) -> Result<Vec<(Pattern, Clause)>, Error> {
        let mut samples = self.samples.to_vec();
        samples[..=base].rotate_right(1);
        Ok(short_clauses(Evidence { samples: &samples, budget }, literals, self.vocabulary)?)
    }

    /// All the short clauses, and those among them that imply the rest.
    fn guaranteed(&self, budget: &Budget) -> Result<(Vec<Clause>, Vec<Clause>), Error> {
        let bases = (0..self.samples.len()).rev();
        let read = bases.map(|base| self.clauses(base, GUARANTEED_LITERALS, budget));
        let clauses: Vec<_> = read.flatten_ok().try_collect()?;
        let cheapest_first = clauses.into_iter().ordered_by_key(|(_, clause)| clause.cost);
        let clauses = cheapest_first.unique_by(|(_, clause)| clause.formula.clone()).collect_vec();
        let all = clauses.iter().map(|(_, clause)| clause.clone()).collect();
        let samples = self.samples.iter().rev().copied().collect_vec();
        Ok((all, without_consequences(clauses, Evidence { samples: &samples, budget })?))
    }

    /// Adds to `clauses` what a proof of the properties needs, as far as one is found.
    fn finding(
        &self,
        pool: Vec<Clause>,
        clauses: Vec<Clause>,
        work: u64,
        budget: &Budget,
    ) -> Result<Finding, Error> {
        let support = self.support(pool, work, budget)?;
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

    /// An inductive set with as many of the properties as possible. Longer clauses join the pool
    /// for as long as some are missing.
    fn support(
        &self,
        mut pool: Vec<Clause>,
        work: u64,
        budget: &Budget,
    ) -> Result<Vec<Clause>, Error> {
        let goals = self.protocol.properties.len();
        let properties = self.protocol.properties.iter().map(|property| Clause {
            formula: property.claim.formula.clone(),
            cost: cost(&property.claim.formula, &self.protocol.signature),
            primes: Vec::new(),
        });
        pool.splice(..0, properties);
        let choose = |pool: &[Clause], budget: &Budget| {
            let formulas: Vec<Expr> = pool.iter().map(|clause| clause.formula.clone()).collect();
            let chosen = inductive_support(self.protocol, &formulas, goals, budget)?;
            Ok::<_, Error>(chosen.into_iter().map(|at| pool[at].clone()).collect_vec())
        };
        let mut support =
            attempt(budget, work, |budget| choose(&pool, budget))?.unwrap_or_default();
        for literals in GUARANTEED_LITERALS + 1..=MOST_LITERALS {
            let mut bases =
                self.samples.len().saturating_sub(BASES_OF_LONG_CLAUSES)..self.samples.len();
            attempt(budget, 2 * work, |budget| {
                while !support.starts_with(&pool[..goals])
                    && let Some(base) = bases.next()
                {
                    let longer =
                        self.clauses(base, literals, budget)?.into_iter().map(|(_, clause)| clause);
                    let helpers =
                        pool.split_off(goals).into_iter().merge_by(longer, |a, b| a.cost <= b.cost);
                    pool.extend(helpers.unique_by(|clause| clause.formula.clone()));
                    support = choose(&pool, budget)?;
                }
                Ok::<_, Error>(())
            })?;
        }
        Ok(support)
    }
}
