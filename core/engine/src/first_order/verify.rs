//! `verify` and `bmc`: verdicts for every size.

use std::collections::HashMap;

use itertools::Itertools;
use orrery_api::{PropertyReport, Report, SmtQuery, Verdict};
use orrery_finite::Vacuity;
use orrery_logic::{Budget, Claim, Expr, Span};
use orrery_prove::{Cell, Check, Outcome};

use super::Subject;
use super::counterexample::Examples;
use super::describe::worst_of_each;
use super::grid::Grid;
use crate::Refusal;
use crate::wording::{counted, headline};

/// Work between two partial reports, about 50 ms.
pub const REPORT_PERIOD: u64 = 5_000_000;
/// A large grid is reported less often, since each report holds all of it.
const WORK_TO_REPORT_A_CHECK: u64 = 200;
/// Work for describing what was found, once the time is up.
pub const GRACE: u64 = 20_000_000;
const BYTES_A_CHECK: usize = 700;
pub const EVERY_SIZE: &str = "at every size";

impl Subject<'_> {
    pub fn verify(&self, smt2: bool) -> Result<Report, Refusal> {
        let budget = self.context.budget;
        let checks = self.protocol.properties.len().saturating_mul(self.protocol.actions.len() + 1);
        budget.fits(checks.saturating_mul(BYTES_A_CHECK))?;
        let (mut grid, mut reported_at) = (Grid::new(*self), budget.spent());
        let proof = orrery_prove::verify(self.protocol, budget, &mut |cell| {
            grid.place(&cell.check).into_iter().for_each(|place| grid.fill(&place, cell, None));
            if budget.spent() - reported_at > REPORT_PERIOD + WORK_TO_REPORT_A_CHECK * checks as u64
            {
                reported_at = budget.spent();
                self.context
                    .progress(format!("Checked whether {}", cell.check.describe(self.protocol)));
                let summary = "The proof is not finished.".into();
                let proof = Some(grid.view());
                self.context.partial(Report {
                    verdict: Verdict::Unknown,
                    summary,
                    proof,
                    ..Report::default()
                });
            }
        });
        let grace = Budget::unlimited().slice(GRACE);
        let subject = if budget.check().is_ok() { *self } else { self.unhurried(&grace) };
        let mut report = subject.proof_report(&proof)?;
        if smt2 {
            report.smt2 =
                proof.cells.iter().enumerate().map(|(at, cell)| self.smt_query(at, cell)).collect();
        }
        Ok(report)
    }

    fn proof_report(&self, proof: &orrery_prove::Report) -> Result<Report, Refusal> {
        let found = proof.cells.iter().filter_map(|cell| match &cell.outcome {
            Outcome::Found(example) if cell.verdict < Verdict::Unknown => {
                Some(&example.trace.states[0].sizes)
            }
            _ => None,
        });
        let (mut examples, mut grid) =
            (Examples::new(*self, found.unique().count()), Grid::new(*self));
        let mut report = Report::default();
        for cell in &proof.cells {
            match (grid.place(&cell.check), &cell.outcome) {
                (Some(place), Outcome::Found(example)) => {
                    let shown = examples.counterexample(&grid, &place, example).ok();
                    grid.fill(&place, cell, shown);
                }
                (Some(place), _) => grid.fill(&place, cell, None),
                (None, _) => report.properties.extend(self.side_claim(cell, &mut examples)?),
            }
        }
        let grid = grid.view();
        let claims =
            self.claims(proof, &grid).into_iter().chain(examples.bugs).chain(report.properties);
        report.properties = worst_of_each(claims);
        report.verdict =
            Verdict::overall(report.properties.iter().map(|each| each.verdict)).min(proof.verdict);
        report.summary = match self.refuted_start(&proof.cells) {
            Some(why) => why,
            None if report.verdict == Verdict::Proved && !proof.initial_state_found => {
                headline(&report.properties, EVERY_SIZE) + ", but no initial state was found."
            }
            None => headline(&report.properties, EVERY_SIZE) + ".",
        };
        report.inductive = match proof.verdict {
            Verdict::Proved => Some(true),
            Verdict::NotInductive | Verdict::Violated => Some(false),
            _ => None,
        };
        report.figures.extend(self.first_cycle(&proof.cells));
        report.proof = Some(grid);
        Ok(report)
    }

    /// The properties, the obligations and the automaton, each with why it is not proved.
    fn claims(
        &self,
        proof: &orrery_prove::Report,
        grid: &orrery_api::ProofGrid,
    ) -> Vec<PropertyReport> {
        let properties = self.protocol.properties.iter().map(|property| property.claim.clone());
        let obligations = proof.obligations.iter().filter_map(|(check, verdict)| match *check {
            Check::Obligation { action, index } => {
                let action = action.map_or(&self.protocol.init, |id| &self.protocol[id]);
                Some((action.obligations[index].clone(), *verdict))
            }
            _ => None,
        });
        let automaton = self.protocol.automaton.as_ref().map(|it| named("the automaton", it.span));
        let claims = properties.zip(proof.properties.iter().copied()).chain(obligations);
        let mut first_open = HashMap::new();
        let open = || grid.cells.iter().filter(|cell| cell.verdict < Verdict::Proved);
        for cell in open() {
            first_open.entry(grid.rows[cell.row].location.from).or_insert(cell);
        }
        let reports = claims.chain(automaton.zip(proof.automaton)).map(|(claim, verdict)| {
            let report = self.judged(&claim, verdict);
            let is_automaton =
                self.protocol.automaton.as_ref().is_some_and(|it| it.span == claim.span);
            let cell = match is_automaton {
                true => open().find(|cell| cell.row >= self.protocol.properties.len()),
                false => first_open.get(&report.location.from).copied(),
            };
            let reason = match (verdict, cell) {
                (Verdict::NotInductive, Some(cell)) if is_automaton => Some(format!(
                    "{} breaks {}",
                    grid.columns[cell.column], grid.rows[cell.row].name
                )),
                (Verdict::NotInductive, Some(cell)) => {
                    Some(format!("{} can break it", grid.columns[cell.column]))
                }
                (Verdict::Unknown, Some(cell)) => cell.reason.clone(),
                (Verdict::Unknown, None) => {
                    Some("its proof leans on an invariant that is not proved".into())
                }
                _ => None,
            };
            PropertyReport { reason, ..report }
        });
        reports.collect()
    }

    /// A theorem or a trace query, which stands outside the grid.
    fn side_claim(
        &self,
        cell: &Cell,
        examples: &mut Examples,
    ) -> Result<Option<PropertyReport>, Refusal> {
        let claim = match cell.check {
            Check::Theorem(index) => self.protocol.theorems[index].claim.clone(),
            Check::TraceQuery(index) => {
                let query = &self.protocol.trace_queries[index];
                named(&query.name, query.span)
            }
            _ => return Ok(None),
        };
        let mut report = self.judged(&claim, cell.verdict);
        match &cell.outcome {
            Outcome::Found(example) => {
                let (example, sizes) = examples.in_order(example)?;
                report.trace = self.trace(&example.trace)?;
                report.sizes = Some(sizes);
                if let Check::Theorem(_) = cell.check {
                    let mut evaluator =
                        self.evaluator(example.trace.last()).with_tables(example.inputs);
                    report.breach = Some(self.breach(&claim, &mut evaluator)?);
                } else {
                    report.steps = Some(example.trace.steps.len());
                }
            }
            Outcome::Unknown(unknown) => report.reason = Some(unknown.to_string()),
            Outcome::Refuted { .. } => {}
        }
        Ok(Some(report))
    }

    /// Why there is no initial state at any size, if the cells show that there is none.
    pub fn refuted_start(&self, cells: &[Cell]) -> Option<String> {
        let start = cells.iter().find(|cell| cell.check == Check::InitialState)?;
        let Outcome::Refuted { used } = &start.outcome else { return None };
        let (axioms, guards): (Vec<_>, Vec<_>) =
            used.iter().partition(|&&index| index < self.protocol.axioms.len());
        let blame = self.blame(&Vacuity { axioms, init: !guards.is_empty() });
        Some(format!("There is no initial state at any size: {blame}."))
    }

    fn first_cycle(&self, cells: &[Cell]) -> Option<orrery_api::Figure> {
        cells.iter().find_map(|cell| match &cell.outcome {
            Outcome::Unknown(unknown)
                if !unknown.cycle.is_empty() && cell.verdict == Verdict::Unknown =>
            {
                self.cycle_figure(&unknown.cycle).ok()
            }
            _ => None,
        })
    }

    fn smt_query(&self, index: usize, cell: &Cell) -> SmtQuery {
        let description = cell.check.describe(self.protocol);
        let mut words = description
            .split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
            .filter(|word| !word.is_empty());
        let name = format!("{index:04}-{:.80}", words.join("-"));
        SmtQuery { name, text: orrery_prove::smtlib(self.protocol, cell) }
    }

    pub fn bmc(&self) -> Result<Report, Refusal> {
        let depth =
            self.context.settings.depth.ok_or(Refusal::request("a search needs a depth"))?;
        let within = |steps| format!("within {} at any size", counted(steps, "step"));
        let mut cleared = None;
        let search = orrery_prove::bmc(self.protocol, depth, self.context.budget, &mut |cell| {
            if let (Check::Violation { steps }, Outcome::Refuted { .. }) =
                (&cell.check, &cell.outcome)
            {
                cleared = Some(*steps);
                let summary = format!("No violation {}", within(*steps));
                self.context.progress(&summary);
                let summary = summary + " so far.";
                self.context.partial(Report {
                    verdict: Verdict::Unknown,
                    summary,
                    depth: cleared,
                    ..Report::default()
                });
            }
        });
        let grace = Budget::unlimited().slice(GRACE);
        let subject = self.unhurried(&grace);
        let properties = match search.cells.last().map(|cell| &cell.outcome) {
            Some(Outcome::Found(example)) if search.verdict == Verdict::Violated => {
                subject.stopped_at(example)?
            }
            Some(Outcome::Unknown(unknown)) => {
                self.judge_all(search.verdict, Some(unknown.to_string()), vec![])
            }
            _ => self.judge_all(search.verdict, None, vec![]),
        };
        let summary = (self.refuted_start(&search.cells))
            .unwrap_or_else(|| headline(&properties, &within(depth)) + ".");
        let cleared_note = cleared.filter(|_| search.verdict != Verdict::Bounded);
        Ok(Report {
            verdict: search.verdict,
            summary,
            notes: cleared_note
                .map(|steps| format!("There is no violation {}.", within(steps)))
                .into_iter()
                .collect(),
            sizes: properties.iter().find_map(|property| property.sizes.clone()),
            depth: properties.iter().find_map(|property| property.steps).or(cleared),
            figures: subject.first_cycle(&search.cells).into_iter().collect(),
            properties,
            ..Report::default()
        })
    }
}

/// Something with a name and a place that is judged like a property, but is no formula.
pub fn named(name: &str, span: Span) -> Claim {
    Claim { name: name.into(), formula: Expr::bool(true), span }
}
