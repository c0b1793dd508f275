//! Checks a property for all parameters: refinement for the answer, and fixed instances for the
//! smallest failure and for a second chance when refinement gives none.

use orrery_logic::{Budget, Diagnostic, Exhausted, Verdict};

use crate::cegar::{Cegar, Problem, is_unbounded};
use crate::fixed::Sweep;
use crate::{
    Cond, Count, GuardAutomaton, Linear, Ltl, Model, Property, Reason, Refinement, Run, Var,
};

/// What refinement gets before small instances are tried.
const HEAD_START: u64 = 40_000_000;
const QUICK_SWEEP: u64 = 15_000_000;
const SWEEP: u64 = 60_000_000;
/// For lowering the parameters of a counterexample that is too large for the sweep.
const DESCENT: u64 = 300_000_000;
const ASSUMPTION_SWEEP: u64 = 1_000_000;
const ASSUMPTION_PROOF: u64 = 100_000_000;

#[derive(Clone, Debug)]
pub enum Outcome {
    Proved,
    Violated(Run, Minimality),
    /// `cleared` lists parameters at which the property holds, with the default population.
    Unknown {
        reason: Reason,
        cleared: Vec<Vec<Count>>,
    },
}

/// What is known about parameters before those of a counterexample, in lexicographic order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Minimality {
    /// Those that the sweep meets first have no failure with the default population.
    Swept,
    /// None has a failure.
    Proved,
    Unknown,
}

#[derive(Clone, Debug)]
pub struct Report {
    pub outcome: Outcome,
    pub refinements: Vec<Refinement>,
    pub automaton: GuardAutomaton,
    /// True if no run satisfies the assumptions, so that a proof says nothing.
    pub is_vacuous: bool,
    pub warnings: Vec<Diagnostic>,
}

impl Outcome {
    pub fn verdict(&self) -> Verdict {
        match self {
            Self::Proved => Verdict::Proved,
            Self::Violated(..) => Verdict::Violated,
            Self::Unknown { .. } => Verdict::Unknown,
        }
    }
}

pub fn verify(model: &Model, property: &Property, budget: &Budget) -> Report {
    let problem = Problem::new(model, property, Cond::constant(true));
    let mut cegar = Cegar::new(&problem);
    let outcome = decide(model, property, &mut cegar, budget);
    let mut warnings = Vec::new();
    let assumption = matches!(outcome, Outcome::Proved).then(|| has_run(model, property, budget));
    match assumption {
        Some(Ok(false)) => warnings.push(no_run(property)),
        Some(Err(reason)) => warnings.push(perhaps_no_run(property, reason)),
        _ => {}
    }
    if is_unbounded(model, property, &budget.slice(ASSUMPTION_SWEEP)) == Ok(true) {
        warnings.push(unbounded(model, property));
    }
    let Cegar { refinements, automaton, .. } = cegar;
    Report { outcome, refinements, automaton, is_vacuous: assumption == Some(Ok(false)), warnings }
}

fn decide(model: &Model, property: &Property, cegar: &mut Cegar, budget: &Budget) -> Outcome {
    let mut sweep = Sweep::new(model, property);
    let mut answer = cegar.run(&budget.slice(HEAD_START));
    if answer == Err(Exhausted::Work.into()) {
        if let Ok(Some(run)) = sweep.run(0, &budget.slice(QUICK_SWEEP)) {
            return Outcome::Violated(run, Minimality::Swept);
        }
        answer = cegar.run(budget);
    }
    let Some(answer) = answer.transpose() else { return Outcome::Proved };
    let greatest = answer.iter().flat_map(|run| run.parameters.iter().copied()).max();
    match (sweep.run(greatest.unwrap_or(0), &budget.slice(SWEEP)), answer) {
        (Ok(Some(run)), _) => Outcome::Violated(run, Minimality::Swept),
        (_, Ok(run)) => descend(model, property, run, &budget.slice(DESCENT)),
        (_, Err(reason)) => Outcome::Unknown { reason, cleared: sweep.cleared },
    }
}

/// Verifies again below the counterexample's parameters, until the property holds there.
fn descend(model: &Model, property: &Property, mut run: Run, budget: &Budget) -> Outcome {
    loop {
        let problem = Problem::new(model, property, before(&run.parameters));
        match Cegar::new(&problem).run(budget) {
            Ok(Some(smaller)) => run = smaller,
            Ok(None) => return Outcome::Violated(run, Minimality::Proved),
            Err(_) => return Outcome::Violated(run, Minimality::Unknown),
        }
    }
}

/// The parameters come before `values` in lexicographic order.
fn before(values: &[Count]) -> Cond<Var> {
    let short_by = |index: usize, gap: i64| {
        Linear::new([(Var::Parameter(index), -1)], i64::from(values[index]) - gap).at_least_zero()
    };
    Cond::any((0..values.len()).map(|first_smaller| {
        Cond::all((0..=first_smaller).map(|index| short_by(index, (index == first_smaller).into())))
    }))
}

/// Whether some run satisfies the relation and the property's assumptions.
fn has_run(model: &Model, property: &Property, budget: &Budget) -> Result<bool, Reason> {
    let denied = property.denied_assumption();
    let denied = denied.unwrap_or(Property { formula: Ltl::Constant(false), ..property.clone() });
    if let Ok(Some(_)) = Sweep::new(model, &denied).run(0, &budget.slice(ASSUMPTION_SWEEP)) {
        return Ok(true);
    }
    let problem = Problem::new(model, &denied, Cond::constant(true));
    Ok(Cegar::new(&problem).run(&budget.slice(ASSUMPTION_PROOF))?.is_some())
}

fn no_run(Property { name, span, .. }: &Property) -> Diagnostic {
    let message = format!("no run satisfies the assumptions of `{name}`, so it holds vacuously");
    Diagnostic::warning(*span, message).hint("check the left side of `->`, and the relation")
}

fn perhaps_no_run(Property { name, span, .. }: &Property, reason: Reason) -> Diagnostic {
    let message = format!("no run was found that satisfies the assumptions of `{name}`: {reason}");
    Diagnostic::warning(*span, message).hint("if there is none, the property holds vacuously")
}

fn unbounded(model: &Model, Property { name, span, .. }: &Property) -> Diagnostic {
    let message = format!("the assumptions of `{name}` do not bound the number of processes");
    let layer = &model.layers[0].name;
    Diagnostic::warning(*span, message).hint(format!(
        "nothing ties the first layer to the parameters: start with `{layer}.initial -> …`, \
         and let that predicate count the processes"
    ))
}
