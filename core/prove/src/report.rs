//! Running all the checks of a proof, and what they add up to.

use orrery_logic::{Budget, Exhausted, Expr, PropertyKind, Protocol, Verdict};

use crate::{Cell, Check, Outcome, Prover, Reason, Unknown, phases};

/// Every check gets this much work before any gets more, so that one hard check hides no others.
const FIRST_PASS: u64 = 1 << 24;
const PASS_GROWTH: u64 = 16;

#[derive(Clone, Debug, PartialEq)]
pub struct Report {
    pub verdict: Verdict,
    pub cells: Vec<Cell>,
    /// An invariant is proved only if every invariant that its proof uses is. One that passes its
    /// own checks by leaning on an invariant that failed is unknown.
    pub invariants: Vec<Verdict>,
    pub obligations: Vec<(Check, Verdict)>,
    /// By the protocol's properties. Either the invariants or the automaton may prove one.
    pub properties: Vec<Verdict>,
    pub automaton: Option<Verdict>,
    pub initial_state_found: bool,
}

impl Report {
    pub fn is_inductive(&self) -> bool {
        self.invariants.iter().all(|&verdict| verdict == Verdict::Proved)
    }
}

/// Checks everything that a file claims, for every size. Each cell is streamed as it is settled,
/// and again if a proof is later found that uses no failed invariant.
pub fn verify(protocol: &Protocol, budget: &Budget, on_cell: &mut dyn FnMut(&Cell)) -> Report {
    let mut more: Vec<Check> = (0..protocol.theorems.len()).map(Check::Theorem).collect();
    more.extend((0..protocol.trace_queries.len()).map(Check::TraceQuery));
    if let Some(automaton) = &protocol.automaton {
        more.extend(phases::checks(protocol, automaton));
        let properties = protocol.properties.iter().enumerate();
        let goals = properties.filter(|(_, property)| property.kind == PropertyKind::Safety);
        more.extend(goals.map(|(property, _)| Check::PhasesImply { property }));
        more.extend(Check::obligations(protocol).filter_map(by_phases));
    }
    Run { prover: Prover::of_properties(protocol), budget, on_cell, cells: Vec::new() }.report(more)
}

/// Checks that `invariants` are inductive from the axioms alone, and that they imply each of the
/// protocol's properties and obligations.
pub fn check_invariant(protocol: &Protocol, invariants: &[Expr], budget: &Budget) -> Report {
    let more = (0..protocol.properties.len()).map(|property| Check::Implication { property });
    let prover = Prover::new(protocol, invariants);
    Run { prover, budget, on_cell: &mut |_| {}, cells: Vec::new() }.report(more.collect())
}

fn by_phases(obligation: Check) -> Option<Check> {
    let Check::Obligation { action: Some(action), index } = obligation else { return None };
    Some(Check::PhasesImplyObligation { action, index })
}

impl Prover<'_> {
    pub(crate) fn cell(&mut self, check: Check, work: u64, budget: &Budget) -> Cell {
        let hypotheses: Vec<usize> = (0..self.invariants.len()).collect();
        let outcome = self.check_within(check, &hypotheses, work, budget);
        Cell { check, verdict: check.verdict(self.protocol, &outcome), outcome }
    }

    /// No proof waits on this, so it gets one pass only.
    pub(crate) fn initial_state_cell(&mut self, budget: &Budget) -> Cell {
        self.cell(Check::InitialState, FIRST_PASS, budget)
    }
}

struct Run<'a> {
    prover: Prover<'a>,
    budget: &'a Budget,
    on_cell: &'a mut dyn FnMut(&Cell),
    cells: Vec<Cell>,
}

impl Run<'_> {
    fn report(mut self, more: Vec<Check>) -> Report {
        let protocol = self.prover.protocol;
        let initial = self.prover.initial_state_cell(self.budget);
        (self.on_cell)(&initial);
        let is_vacuous = initial.verdict == Verdict::Vacuous;
        let initial_state_found = initial.verdict == Verdict::Ok;
        self.cells.push(initial);
        let induction =
            (0..self.prover.invariants.len()).flat_map(|i| Check::induction(protocol, i));
        let mut checks: Vec<_> =
            induction.chain(Check::obligations(protocol)).chain(more).collect();
        checks
            .retain(|check| !is_vacuous || matches!(check, Check::Obligation { action: None, .. }));
        self.settle(&checks);
        let invariants = self.judge_invariants();
        let mut report = self.summary(invariants, initial_state_found);
        if is_vacuous {
            let obligations = report.obligations.iter_mut().map(|obligation| &mut obligation.1);
            let parts = obligations.chain(&mut report.invariants).chain(&mut report.properties);
            for verdict in parts.chain(&mut report.automaton).chain([&mut report.verdict]) {
                *verdict = Verdict::Vacuous.min(*verdict);
            }
        }
        report
    }

    fn settle(&mut self, checks: &[Check]) {
        let mut settled: Vec<Option<Cell>> = vec![None; checks.len()];
        let mut work = FIRST_PASS;
        while settled.iter().any(Option::is_none) {
            let is_alone = settled.iter().filter(|slot| slot.is_none()).count() == 1;
            for (&check, slot) in checks.iter().zip(&mut settled).filter(|(_, slot)| slot.is_none())
            {
                let is_optional = matches!(check, Check::PhasesImply { .. });
                let work = if is_alone && !is_optional { u64::MAX } else { work };
                let cell = self.prover.cell(check, work, self.budget);
                let wants_more = matches!(
                    cell.outcome,
                    Outcome::Unknown(Unknown { reason: Reason::Exhausted(Exhausted::Work), .. })
                );
                if !wants_more || is_optional || self.budget.check().is_err() {
                    (self.on_cell)(slot.insert(cell));
                }
            }
            work = work.saturating_mul(PASS_GROWTH);
        }
        self.cells.extend(settled.into_iter().flatten());
    }

    /// Drops the invariants that fail, and then those that cannot be proved without them.
    fn judge_invariants(&mut self) -> Vec<Verdict> {
        let mut verdicts = vec![Verdict::Proved; self.prover.invariants.len()];
        for cell in &self.cells {
            if let Some(invariant) = cell.check.invariant() {
                verdicts[invariant] = verdicts[invariant].min(cell.verdict);
            }
        }
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for at in 0..self.cells.len() {
                let invariant = self.cells[at].check.invariant();
                if let Some(invariant) = invariant.filter(|&i| verdicts[i] == Verdict::Proved)
                    && !self.stands(at, &verdicts)
                {
                    verdicts[invariant] = Verdict::Unknown;
                    changed = true;
                }
            }
        }
        verdicts
    }

    /// Whether a cell is, or can be, proved from the invariants that still stand.
    fn stands(&mut self, at: usize, verdicts: &[Verdict]) -> bool {
        let Cell { check, outcome: Outcome::Refuted { used }, .. } = &self.cells[at] else {
            return false;
        };
        let is_proved = |&invariant: &usize| verdicts[invariant] == Verdict::Proved;
        if !check.assumes_invariants() || used.iter().all(is_proved) {
            return true;
        }
        let standing: Vec<usize> = (0..verdicts.len()).filter(is_proved).collect();
        let Some(used) = self.prover.refute(*check, &standing, FIRST_PASS, self.budget) else {
            return false;
        };
        self.cells[at].outcome = Outcome::Refuted { used };
        (self.on_cell)(&self.cells[at]);
        true
    }

    /// The verdict of a check that is not part of the induction, given that of the invariants.
    fn conclusion(&mut self, check: Check, invariants: &[Verdict]) -> Verdict {
        match self.cells.iter().position(|cell| cell.check == check) {
            Some(at) if self.stands(at, invariants) => Verdict::Proved,
            Some(at) => self.cells[at].verdict.min(Verdict::Unknown),
            None => Verdict::Unknown,
        }
    }

    fn summary(mut self, invariants: Vec<Verdict>, initial_state_found: bool) -> Report {
        let protocol = self.prover.protocol;
        let of_cells = |wanted: fn(&Check) -> bool| {
            Verdict::overall(self.cells.iter().filter(|c| wanted(&c.check)).map(|c| c.verdict))
        };
        let extras = of_cells(|check| matches!(check, Check::Theorem(_) | Check::TraceQuery(_)));
        let automaton = (self.prover.checks_properties && protocol.automaton.is_some())
            .then(|| of_cells(|check| check.is_of_automaton()).min(Verdict::Proved));
        let phases_hold = automaton == Some(Verdict::Proved);
        let mut properties = Vec::new();
        for property in 0..protocol.properties.len() {
            let verdict = if self.prover.checks_properties {
                invariants[property]
            } else {
                self.conclusion(Check::Implication { property }, &invariants)
            };
            let by_phases = phases_hold.then_some(Check::PhasesImply { property });
            properties.push(self.proved_by(by_phases).unwrap_or(verdict));
        }
        let mut obligations = Vec::new();
        for check in Check::obligations(protocol) {
            let verdict = self.conclusion(check, &invariants);
            let by_phases = by_phases(check).filter(|_| phases_hold);
            obligations.push((check, self.proved_by(by_phases).unwrap_or(verdict)));
        }
        let helpers = invariants.iter().filter(|_| !self.prover.checks_properties);
        let claims = properties.iter().chain(obligations.iter().map(|obligation| &obligation.1));
        let verdict =
            Verdict::overall(claims.chain(helpers).chain(&automaton).copied()).min(extras);
        let cells = self.cells;
        Report {
            verdict,
            cells,
            invariants,
            obligations,
            properties,
            automaton,
            initial_state_found,
        }
    }

    fn proved_by(&self, check: Option<Check>) -> Option<Verdict> {
        let cell = self.cells.iter().find(|cell| Some(cell.check) == check)?;
        (cell.verdict == Verdict::Proved).then_some(Verdict::Proved)
    }
}
