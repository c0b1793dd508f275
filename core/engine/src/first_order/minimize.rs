//! `minimize` at given sizes, and what one of its clauses excludes.

use itertools::Itertools;
use orrery_api::{ClauseDetail, Invariant, Pipeline, Prime, Report, Verdict};
use orrery_logic::Expr;
use orrery_minimize::{Clause, Minimum};
use orrery_syntax::NewInvariant;

use super::Subject;
use super::describe::pack;
use crate::Refusal;
use crate::wording::counted;

impl From<orrery_minimize::Error> for Refusal {
    fn from(error: orrery_minimize::Error) -> Self {
        match error {
            orrery_minimize::Error::Instance(error) => error.into(),
            other => Self::Unknown(other.to_string()),
        }
    }
}

impl Subject<'_> {
    pub fn minimize(&self) -> Result<Report, Refusal> {
        let instance = self.instance()?;
        let (mut report, found) = self.explore(&instance)?;
        if report.verdict == Verdict::Vacuous {
            return Ok(report);
        }
        let Some(found) = found else {
            report.notes.push("R_min needs every reachable state, so there is none here.".into());
            return Ok(report);
        };
        self.context.partial(report.clone());
        self.context.progress("Minimising");
        match orrery_minimize::minimize(&instance, found, self.context.budget) {
            Ok(minimum) => {
                self.add_minimum(&mut report, &minimum);
                report.summary +=
                    &format!(" R_min has {}.", counted(minimum.best().count(), "clause"));
                report.exact_at.extend(report.sizes.clone());
                report.emitted = Some(self.emit(minimum.best().map(|clause| &clause.formula)));
            }
            Err(error) => {
                report.verdict = report.verdict.min(Verdict::Unknown);
                report.summary += &format!(" R_min was not found: {error}.");
            }
        }
        Ok(report)
    }

    pub fn add_minimum(&self, report: &mut Report, minimum: &Minimum) {
        let mut solutions = minimum.solutions.iter().map(|solution| {
            solution.iter().map(|&index| self.clause(&minimum.clauses[index])).collect_vec()
        });
        report.invariants = solutions.next();
        report.ties = solutions.collect();
        report.cost = Some(minimum.cost);
        report.solutions = Some(minimum.solutions.len());
        if minimum.more_solutions {
            report.notes.push("There are more covers of the same cost than are listed.".into());
        }
        let stages = &minimum.pipeline;
        report.pipeline = Some(Pipeline {
            primes: stages.primes.to_string(),
            prime_orbits: stages.prime_orbits,
            super_orbits: stages.super_orbits,
            cover: stages.cover,
        });
    }

    pub fn clause(&self, clause: &Clause) -> Invariant {
        let primes = clause.primes.iter().map(|orbit| {
            let literals =
                orbit.cube.iter().map(|l| self.literal(l.symbol, &l.arguments, l.value, l.holds));
            Prime { literals: literals.collect(), orbit_size: orbit.size.to_string() }
        });
        Invariant { primes: primes.collect(), ..self.invariant(&clause.formula, clause.cost) }
    }

    pub fn emit<'f>(&self, formulas: impl Iterator<Item = &'f Expr>) -> String {
        let added = formulas.map(|formula| NewInvariant { formula: formula.clone(), phase: None });
        self.parsed.emit(&added.collect_vec())
    }

    pub fn explain_clause(&self, clauses: &[String], index: usize) -> Result<Report, Refusal> {
        if index >= clauses.len() {
            return Err(Refusal::request("there is no such clause"));
        }
        let formulas: Vec<_> = clauses.iter().map(|text| self.formula(text)).try_collect()?;
        let (sizes, budget) = (self.instance()?.request(), self.context.budget);
        let found = orrery_minimize::exclusion(self.protocol, &sizes, &formulas, index, budget)?;
        let example =
            found.witness.map(|state| self.facts(&state).map(|facts| (pack(&state), facts)));
        Ok(Report {
            summary: format!(
                "It excludes {} of {}.",
                counted(&found.excluded, "state"),
                found.all_states
            ),
            sizes: Some(self.sizes(&sizes)),
            clause: Some(ClauseDetail {
                excludes: found.excluded.to_string(),
                excludes_alone: found.only_by_it.to_string(),
                example: example.transpose()?,
            }),
            ..Report::default()
        })
    }
}
