//! The prover's checks, arranged as a grid of claims by actions.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use orrery_api::{Counterexample, Move, ProofCell, ProofGrid, ProofRow, Verdict};
use orrery_logic::{ActionId, Claim, Expr, PropertyKind};
use orrery_prove::{Cell, Check, Outcome};

use super::Subject;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Row {
    Property(usize),
    /// By its place in the source, which all its callers share.
    Obligation(usize),
    InPhase(usize, usize),
    Covering(usize),
}

/// Where a check belongs, and what it is about.
pub struct Place {
    row: Row,
    column: usize,
    /// Absent for a covering check, whose claim is nowhere in the source.
    pub claim: Option<Claim>,
    /// The phase whose invariants it may assume.
    phase: Option<usize>,
}

pub struct Grid<'a> {
    subject: Subject<'a>,
    rows: IndexMap<Row, ProofRow>,
    cells: BTreeMap<(usize, usize), ProofCell>,
}

impl<'a> Grid<'a> {
    pub fn new(subject: Subject<'a>) -> Self {
        let row = |claim: &Claim, name: String| ProofRow {
            name,
            formula: subject.print(&claim.formula),
            location: subject.context.lines.locate(claim.span),
        };
        let mut rows = IndexMap::new();
        for (index, property) in subject.protocol.properties.iter().enumerate() {
            rows.insert(Row::Property(index), row(&property.claim, property.claim.name.clone()));
        }
        for claim in subject.obligations() {
            rows.insert(Row::Obligation(claim.span.start), row(claim, claim.name.clone()));
        }
        for (at, phase) in subject.protocol.automaton.iter().flat_map(|it| &it.phases).enumerate() {
            for (index, property) in phase.properties.iter().enumerate() {
                if property.kind != PropertyKind::Sketch {
                    let name = format!("{} in phase {}", property.claim.name, phase.name);
                    rows.insert(Row::InPhase(at, index), row(&property.claim, name));
                }
            }
            let name = format!("the covering of phase {}", phase.name);
            let whole = Claim { name: name.clone(), formula: Expr::bool(true), span: phase.span };
            let formula = "every enabled step has an edge".into();
            rows.insert(Row::Covering(at), ProofRow { formula, ..row(&whole, name) });
        }
        Self { subject, rows, cells: BTreeMap::new() }
    }

    /// `None` for a check that the grid does not show.
    pub fn place(&self, check: &Check) -> Option<Place> {
        let protocol = self.subject.protocol;
        let phases = protocol.automaton.as_ref().map_or(&[][..], |automaton| &automaton.phases);
        let column = |action: ActionId| action.0 + 1;
        let (row, column, phase) = match *check {
            Check::Initiation { invariant } => (Row::Property(invariant), 0, None),
            Check::Consecution { invariant, action } => {
                (Row::Property(invariant), column(action), None)
            }
            Check::Obligation { action, index } => {
                let claim = &action.map_or(&protocol.init, |id| &protocol[id]).obligations[index];
                let (row, column) = (Row::Obligation(claim.span.start), action.map_or(0, column));
                return Some(Place { row, column, claim: Some(claim.clone()), phase: None });
            }
            Check::PhaseInitiation { property } => {
                (Row::InPhase(protocol.automaton.as_ref()?.initial_phase, property), 0, None)
            }
            Check::PhaseEdge { phase, edge, property } => {
                let edge = &phases[phase].edges[edge];
                (Row::InPhase(edge.target_phase, property), column(edge.call.action), Some(phase))
            }
            Check::Covering { phase, action } => {
                (Row::Covering(phase), column(action), Some(phase))
            }
            _ => return None,
        };
        let claim = match row {
            Row::Property(index) => Some(protocol.properties[index].claim.clone()),
            Row::InPhase(phase, index) => Some(phases[phase].properties[index].claim.clone()),
            Row::Obligation(_) | Row::Covering(_) => None,
        };
        Some(Place { row, column, claim, phase })
    }

    pub fn row(&self, place: &Place) -> &ProofRow {
        &self.rows[&place.row]
    }

    /// Several edges can share a cell, which then shows the worst.
    pub fn fill(&mut self, place: &Place, cell: &Cell, counterexample: Option<Counterexample>) {
        let Some(row) = self.rows.get_index_of(&place.row) else { return };
        let mut shown = ProofCell {
            row,
            column: place.column,
            verdict: cell.verdict,
            counterexample: counterexample.map(Box::new),
            ..ProofCell::default()
        };
        match &cell.outcome {
            Outcome::Refuted { used } => {
                let row_of =
                    |&index| place.phase.map_or(Row::Property(index), |at| Row::InPhase(at, index));
                shown.uses = used
                    .iter()
                    .filter_map(|index| self.rows.get_index_of(&row_of(index)))
                    .collect();
            }
            Outcome::Unknown(unknown) => shown.reason = Some(unknown.to_string()),
            Outcome::Found(_) => {}
        }
        if shown.counterexample.as_ref().is_some_and(|example| example.reachable == Some(true))
            && place.phase.is_none()
        {
            shown.verdict = Verdict::Violated;
        }
        // A check that was put off as unknown comes again.
        let kept = self.cells.get(&(row, place.column));
        let is_retry = |kept: &ProofCell| kept.verdict == Verdict::Unknown && place.phase.is_none();
        if kept.is_none_or(|kept| shown.verdict < kept.verdict || is_retry(kept)) {
            self.cells.insert((row, place.column), shown);
        }
    }

    pub fn view(&self) -> ProofGrid {
        let actions = self.subject.protocol.actions.iter().map(|action| action.name.clone());
        ProofGrid {
            rows: self.rows.values().cloned().collect(),
            columns: std::iter::once(Move::INIT.into()).chain(actions).collect(),
            cells: self.cells.values().cloned().collect(),
        }
    }
}
