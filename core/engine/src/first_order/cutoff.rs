//! `minimize` with no sizes: the cutoff search, and what it proves.

use itertools::Itertools;
use orrery_api::{CutoffMinimum, CutoffRow, PropertyReport, Report, Size, Sizes, Verdict};
use orrery_logic::Claim;
use orrery_minimize::{Judgement, Row, Search, Status, find_cutoff};

use super::Subject;
use super::describe::worst_of_each;
use super::verify::EVERY_SIZE;
use crate::Refusal;
use crate::wording::{counted, headline};

impl Subject<'_> {
    pub fn cutoff(&self) -> Result<Report, Refusal> {
        let mut table = Vec::new();
        let search = find_cutoff(self.protocol, self.context.budget, &mut |index, row| {
            let row = self.cutoff_row(row);
            self.context.progress(format!("Searching for the cutoff: {}", row.sizes));
            table.resize(table.len().max(index + 1), CutoffRow::default());
            table[index] = row;
            self.context.partial(Report {
                verdict: Verdict::Unknown,
                summary: "The search for a cutoff is not over.".into(),
                cutoff_search: table.clone(),
                ..Report::default()
            });
        });
        let properties = self.judgements(&search)?;
        let mut report = Report {
            verdict: search.verdict(),
            summary: headline(&properties, EVERY_SIZE) + ".",
            notes: search.note.iter().cloned().collect(),
            properties,
            cutoff_search: search.rows.iter().map(|row| self.cutoff_row(row)).collect(),
            converged: Some(search.converged()),
            ..Report::default()
        };
        if report.verdict == Verdict::Vacuous {
            let start = orrery_prove::bmc(self.protocol, 0, self.context.budget, &mut |_| {});
            report.summary = self.refuted_start(&start.cells).unwrap_or(report.summary);
        }
        self.add_invariant(&mut report, &search);
        report.sizes = report.properties.iter().find_map(|it| it.sizes.clone()).or(report.sizes);
        Ok(report)
    }

    fn add_invariant(&self, report: &mut Report, search: &Search) {
        let Some(invariant) = &search.invariant else { return };
        let sizes = self.sizes(&invariant.sizes);
        let row = search.rows.iter().find(|row| row.sizes == invariant.sizes);
        if let Some(minimum) =
            row.and_then(|row| row.minimum.as_ref()).filter(|_| search.converged())
        {
            self.add_minimum(report, minimum);
            report.ties.clear();
            report.states = Some(minimum.pipeline.states.to_string());
            report.orbits = Some(minimum.pipeline.state_orbits.to_string());
        }
        let clauses = counted(invariant.clauses.len(), "clause");
        let found = match invariant.exact_at.is_empty() {
            false => format!("R_min has {clauses}, found {}", sizes.place()),
            true => {
                format!("No R_min was found for all sizes; an over-approximation has {clauses}")
            }
        };
        report.summary += &match invariant.inductive {
            Some(true) => format!(" {found}, and is inductive at every size."),
            Some(false) => format!(" {found}, but is not inductive."),
            None => format!(" {found}; whether it is inductive is undecided."),
        };
        report.exact_at = invariant.exact_at.iter().map(|sizes| self.sizes(sizes)).collect();
        if !report.exact_at.is_empty() {
            let tested = report.exact_at.iter().map(Sizes::place).join("; ");
            report.notes.push(format!("It equals the reachable set {tested}."));
        }
        if sizes.0.values().contains(&Size::Majority) {
            let note = "Those sizes take quorums to be majorities. A proof uses only the axioms.";
            report.notes.push(note.into());
        }
        report.invariants =
            Some(invariant.clauses.iter().map(|clause| self.clause(clause)).collect());
        report.cost = Some(invariant.cost);
        report.solutions = Some(invariant.solutions);
        report.approximate = Some(invariant.exact_at.is_empty());
        report.inductive = invariant.inductive;
        report.sizes = Some(sizes);
        let proved = invariant.proved.iter().map(|&index| &invariant.clauses[index].formula);
        report.emitted = Some(self.emit(proved));
    }

    fn judgements(&self, search: &Search) -> Result<Vec<PropertyReport>, Refusal> {
        let claims = self.protocol.properties.iter().map(|property| &property.claim);
        let obligations = search
            .obligations
            .iter()
            .flat_map(|all| self.obligations().map(move |claim| (claim, all)));
        let judged = claims.zip(&search.properties).chain(obligations);
        let reports: Vec<_> =
            judged.map(|(claim, judgement)| self.judgement(claim, judgement)).try_collect()?;
        Ok(worst_of_each(reports.into_iter()))
    }

    fn judgement(&self, claim: &Claim, judgement: &Judgement) -> Result<PropertyReport, Refusal> {
        let unknown = |reason: &str| PropertyReport {
            reason: Some(reason.into()),
            ..self.judged(claim, Verdict::Unknown)
        };
        Ok(match judgement {
            Judgement::Proved { clauses } => PropertyReport {
                proved_by: Some(clauses.clone()),
                ..self.judged(claim, Verdict::Proved)
            },
            Judgement::Violated { sizes, trace, failure } if self.claim_of(failure) == claim => {
                let report = self.violated(trace, failure, self.sizes(sizes))?;
                PropertyReport { smallest: report.sizes.clone(), ..report }
            }
            Judgement::Violated { .. } => unknown("the search stopped at another violation"),
            Judgement::Vacuous => self.judged(claim, Verdict::Vacuous),
            Judgement::Unknown(reason) => unknown(reason),
        })
    }

    fn cutoff_row(&self, row: &Row) -> CutoffRow {
        let outcome = match &row.status {
            Status::Empty => "no initial state".into(),
            Status::Explored => "explored".into(),
            Status::Differs(larger) => format!("not exact at {}", self.sizes(larger)),
            Status::NotInductive => "not proved inductive".into(),
            Status::Cutoff => "the cutoff".into(),
            Status::Confirms => "R_min is exact here too".into(),
            Status::Violated => "a property is violated".into(),
        };
        let minimum = row.minimum.as_ref();
        CutoffRow {
            sizes: self.sizes(&row.sizes),
            states: row.states.to_string(),
            orbits: minimum.map(|minimum| minimum.pipeline.state_orbits.to_string()),
            outcome,
            minimum: minimum.map(|minimum| CutoffMinimum {
                formulas: minimum.best().map(|clause| self.print(&clause.formula)).collect(),
                cost: minimum.cost,
                solutions: minimum.solutions.len(),
                same_as_next: row.same_as_next,
            }),
        }
    }
}
