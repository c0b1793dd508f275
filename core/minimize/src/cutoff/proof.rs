//! What an invariant proves for all sizes.

use itertools::Itertools;
use orrery_finite::{Size, Sizes};
use orrery_logic::{Budget, Expr, Ordered, Protocol, Signature, Verdict};
use orrery_prove::{Check, Outcome, Report, check_invariant, sufficient_subset};

use super::{Invariant, Judgement};

/// An invariant, and the prover's report on it.
pub(super) struct Finding {
    pub invariant: Invariant,
    /// The sizes, by sort id, of the states that the prover found against it.
    pub counter_models: Vec<Vec<usize>>,
    report: Report,
}

impl Finding {
    pub fn new(protocol: &Protocol, mut invariant: Invariant, budget: &Budget) -> Self {
        let report = check_invariant(protocol, &formulas(&invariant), budget);
        let is_refuted = |v: &Verdict| matches!(v, Verdict::NotInductive | Verdict::Violated);
        invariant.inductive = match report.is_inductive() {
            true => Some(true),
            false => report.invariants.iter().any(is_refuted).then_some(false),
        };
        invariant.proved = report.invariants.iter().positions(|&v| v == Verdict::Proved).collect();
        let cells = report.cells.iter().filter(|cell| cell.check != Check::InitialState);
        let sizes = cells.filter_map(|cell| match &cell.outcome {
            Outcome::Found(example) => Some(example.trace.last().sizes.clone()),
            _ => None,
        });
        Self { invariant, counter_models: sizes.unique().collect(), report }
    }

    /// For an invariant whose first `part` clauses are expected to be inductive by themselves. The
    /// rest, which may well not be, get only `work`.
    pub fn of_part(
        protocol: &Protocol,
        whole: Invariant,
        part: usize,
        work: u64,
        budget: &Budget,
    ) -> Self {
        let clauses = whole.clauses[..part].to_vec();
        let mut finding =
            Self::new(protocol, Invariant { clauses, ..whole.clone() }, &budget.slice(4 * work));
        let whole = Self::new(protocol, whole, &budget.slice(work));
        if whole.is_complete() {
            return whole;
        }
        let proved = finding.invariant.proved.iter().chain(&whole.invariant.proved);
        finding.invariant =
            Invariant { proved: proved.copied().ordered().dedup().collect(), ..whole.invariant };
        finding
    }

    pub fn is_complete(&self) -> bool {
        self.invariant.inductive == Some(true) && self.unproved() == 0
    }

    /// How many properties and obligations it leaves open.
    pub fn unproved(&self) -> usize {
        let obligations = self.report.obligations.iter().map(|(_, verdict)| verdict);
        self.report.properties.iter().chain(obligations).filter(|&&v| v != Verdict::Proved).count()
    }

    /// On one property, or with `None` on all obligations.
    pub fn judge(
        &self,
        protocol: &Protocol,
        property: Option<usize>,
        budget: &Budget,
    ) -> Judgement {
        let is_proved = match property {
            Some(index) => self.report.properties[index] == Verdict::Proved,
            None => self.report.obligations.iter().all(|(_, verdict)| *verdict == Verdict::Proved),
        };
        if !is_proved {
            return Judgement::Unknown(self.why_not().into());
        }
        if budget.spend(20 * self.report.cells.len() as u64).and(budget.check()).is_err() {
            return Judgement::Proved { clauses: self.invariant.proved.clone() };
        }
        let mut report = self.report.clone();
        report.cells.retain(|cell| match cell.check {
            Check::Implication { property: other } => property == Some(other),
            Check::Obligation { .. } => property.is_none(),
            _ => true,
        });
        let checked = &formulas(&self.invariant)[..report.invariants.len()];
        let subset = sufficient_subset(protocol, checked, &report, budget);
        Judgement::Proved { clauses: subset.members }
    }

    fn why_not(&self) -> &'static str {
        match self.invariant.inductive {
            Some(true) => "the invariant is inductive, but was not shown to imply it",
            Some(false) => "it holds at the sizes explored, but the invariant is not inductive",
            None => "it holds at the sizes explored, but the prover could not decide the invariant",
        }
    }
}

fn formulas(invariant: &Invariant) -> Vec<Expr> {
    invariant.clauses.iter().map(|clause| clause.formula.clone()).collect()
}

/// The request for exactly these sizes, with no majority.
pub(super) fn sizes_of(signature: &Signature, sizes: &[usize]) -> Sizes {
    let counts = signature.uninterpreted_sorts().map(|s| (s, Size::Count(sizes[s.index()])));
    Sizes(counts.collect())
}
