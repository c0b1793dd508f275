//! Growing the instance until its R_min is also exact at the next sizes, and inductive at all.

use itertools::Itertools;
use orrery_finite::Sizes;
use orrery_logic::{Budget, Expr, Protocol, SortId};

use super::proof::{Finding, sizes_of};
use super::table::Table;
use super::{Invariant, Status};
use crate::effort::{MILLI, attempt};
use crate::{Error, Minimum};

/// A formula that still changes here is taken to grow for ever.
const LARGEST_CUTOFF: usize = 8;
const MOST_PROOFS_TRIED: usize = 3;
/// The work given to a step that only adds evidence.
const OPTIONAL_WORK: u64 = 40 * MILLI;
const PROOF_WORK: u64 = 1000 * MILLI;

/// It can be resumed after running out of work.
pub(super) struct Exact<'a> {
    protocol: &'a Protocol,
    /// The row to try next, or `None` when there is nowhere to go.
    current: Option<usize>,
    previous: Option<usize>,
    /// The latest R_min that was exact at the larger sizes.
    pub finding: Option<Finding>,
}

impl<'a> Exact<'a> {
    pub fn new(protocol: &'a Protocol, table: &mut Table, budget: &Budget) -> Result<Self, Error> {
        let least = table.sizes(|sort| if has_quorums(table, sort) { 2 } else { 1 });
        let current = match table.visit_padded(&least, None, budget)? {
            None => table.visit(&table.usual.request(), budget)?,
            row => row,
        };
        Ok(Self { protocol, current, previous: None, finding: None })
    }

    pub fn run(&mut self, table: &mut Table, budget: &Budget) -> Result<(), Error> {
        while let Some(row) = self.current {
            let minimum = table.minimum(row, budget)?;
            if let Some(previous) = self.previous {
                let formulas = table.minimum(previous, budget)?.formulas(0);
                table.compare(previous, &formulas, row, budget)?;
            }
            let wanted = self.judge(table, row, &minimum, budget)?;
            let towards = |sort| {
                let most = wanted.iter().map(|sizes| sizes[SortId::index(sort)]).max();
                table.count(row, sort) + usize::from(most > Some(table.count(row, sort)))
            };
            let next = table.sizes(towards);
            let is_far = table.growing.iter().any(|&sort| towards(sort) > LARGEST_CUTOFF);
            let next = if is_far { None } else { table.visit_padded(&next, None, budget)? };
            (self.previous, self.current) = (Some(row), next.filter(|&next| next != row));
        }
        Ok(())
    }

    /// The sizes, by sort id, towards which to grow. There are none if the search is over.
    fn judge(
        &mut self,
        table: &mut Table,
        row: usize,
        minimum: &Minimum,
        budget: &Budget,
    ) -> Result<Vec<Vec<usize>>, Error> {
        let mut larger = neighbours(table, row, budget)?;
        let mut ties = (0..minimum.solutions.len()).collect_vec();
        let mut differing = settle(table, minimum, &mut ties, &larger, budget)?;
        if differing.is_empty() {
            let further = further_sizes(table, row, minimum, &mut ties, budget)?;
            differing.extend(further.iter().filter(|(_, agrees)| !agrees).map(|&(row, _)| row));
            larger.extend(further.into_iter().map(|(row, _)| row));
        }
        if !table.violations.is_empty() {
            return Ok(Vec::new());
        }
        let Some(&first) = differing.first() else {
            let rows = [row].into_iter().chain(larger).unique().collect_vec();
            return self.accept(table, &rows, minimum, &ties, budget);
        };
        let status = Status::Differs(table.rows[first].sizes.clone());
        table.update(row, |row| row.status = status);
        Ok(differing.iter().map(|row| table.reaches[row].instance.sizes().to_vec()).collect())
    }

    /// Tries to prove the R_min of the first of `rows`, whose `ties` are exact at all of them.
    /// The counter-models, if any, say where to grow.
    fn accept(
        &mut self,
        table: &mut Table,
        rows: &[usize],
        minimum: &Minimum,
        ties: &[usize],
        budget: &Budget,
    ) -> Result<Vec<Vec<usize>>, Error> {
        let (row, larger) = (rows[0], &rows[1..]);
        let exact_at = rows.iter().map(|&at| table.rows[at].sizes.clone()).collect_vec();
        let (tie, finding) = self.prove(minimum, ties, &exact_at, budget)?;
        let is_refuted = finding.invariant.inductive == Some(false);
        let doubts = finding.counter_models.clone();
        self.finding = Some(finding);
        table.update(row, |row| {
            row.status = if is_refuted { Status::NotInductive } else { Status::Cutoff }
        });
        for sizes in &doubts {
            let sizes = sizes_of(&self.protocol.signature, sizes);
            attempt(budget, OPTIONAL_WORK, |budget| table.visit(&sizes, budget))?;
        }
        if doubts.is_empty() {
            confirm(table, row, &minimum.formulas(tie), larger, budget)?;
            return Ok(Vec::new());
        }
        let is_larger = |sizes: &Vec<usize>| {
            table.growing.iter().any(|&s| sizes[s.index()] > table.count(row, s))
        };
        let everywhere = vec![usize::MAX; self.protocol.signature.sorts.len()];
        Ok(if doubts.iter().any(is_larger) { doubts } else { vec![everywhere] })
    }

    /// The first tie that is proved, or else the first tie.
    fn prove(
        &self,
        minimum: &Minimum,
        ties: &[usize],
        exact_at: &[Sizes],
        budget: &Budget,
    ) -> Result<(usize, Finding), Error> {
        let mut failed = Vec::new();
        for &tie in ties.iter().take(MOST_PROOFS_TRIED) {
            let invariant = Invariant {
                sizes: minimum.sizes.clone(),
                clauses: minimum.solution(tie).cloned().collect(),
                cost: minimum.cost,
                solutions: minimum.solutions.len(),
                exact_at: exact_at.to_vec(),
                true_at: exact_at.to_vec(),
                inductive: None,
                proved: Vec::new(),
            };
            let finding = Finding::new(self.protocol, invariant, &budget.slice(PROOF_WORK));
            if finding.is_complete() {
                return Ok((tie, finding));
            }
            budget.check()?;
            failed.push((tie, finding));
        }
        Ok(failed.remove(0))
    }
}

fn has_quorums(table: &Table, sort: SortId) -> bool {
    table.usual.majorities().iter().any(|quorum| quorum.of == sort)
}

/// The rows at which one sort is one larger.
fn neighbours(table: &mut Table, row: usize, budget: &Budget) -> Result<Vec<usize>, Error> {
    let mut rows = Vec::new();
    for grown in table.growing.clone() {
        let sizes = table.sizes(|sort| table.count(row, sort) + usize::from(sort == grown));
        rows.extend(table.visit_padded(&sizes, Some(grown), budget)?);
    }
    Ok(rows)
}

/// Keeps the ties that are exact at these rows, and names the rows at which none is.
fn settle(
    table: &mut Table,
    minimum: &Minimum,
    ties: &mut Vec<usize>,
    rows: &[usize],
    budget: &Budget,
) -> Result<Vec<usize>, Error> {
    let mut differing = Vec::new();
    for &row in rows {
        let mut exact = Vec::new();
        for &tie in ties.iter() {
            if table.reach(row).equals(&minimum.formulas(tie), budget)? {
                exact.push(tie);
            }
        }
        if exact.is_empty() { differing.push(row) } else { *ties = exact }
    }
    Ok(differing)
}

/// Where the work allows, also tests two more nodes under each majority, since majorities of an
/// odd and an even number differ in kind, and all sorts one larger. Says of each row if it agrees.
fn further_sizes(
    table: &mut Table,
    row: usize,
    minimum: &Minimum,
    ties: &mut Vec<usize>,
    budget: &Budget,
) -> Result<Vec<(usize, bool)>, Error> {
    let two_more = table.sizes(|s| table.count(row, s) + 2 * usize::from(has_quorums(table, s)));
    let together = table.sizes(|sort| table.count(row, sort) + 1);
    let mut tested = Vec::new();
    for sizes in [two_more, together] {
        let outcome = attempt(budget, OPTIONAL_WORK, |budget| {
            let Some(at) = table.visit(&sizes, budget)?.filter(|&at| at != row) else {
                return Ok(None);
            };
            Ok::<_, Error>(Some((at, settle(table, minimum, ties, &[at], budget)?.is_empty())))
        })?;
        tested.extend(outcome.flatten());
    }
    Ok(tested)
}

/// Marks the rows that bear out the cutoff, and compares its text with that of the largest.
fn confirm(
    table: &mut Table,
    row: usize,
    formulas: &[Expr],
    larger: &[usize],
    budget: &Budget,
) -> Result<(), Error> {
    larger.iter().for_each(|&at| table.update(at, |row| row.status = Status::Confirms));
    if let Some(&next) = larger.last() {
        attempt(budget, OPTIONAL_WORK, |budget| table.compare(row, formulas, next, budget))?;
    }
    Ok(())
}
