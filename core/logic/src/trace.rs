//! Runs of a protocol, and their replay on the plain evaluator.

use std::fmt;

use crate::{
    Action, ActionId, Budget, Element, Evaluator, Exhausted, Expr, Protocol, Structure, SymbolId,
    Table,
};

/// Values for an action's parameters and choices, in the order it lists them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Inputs {
    pub arguments: Vec<Element>,
    pub choices: Vec<Table>,
}

impl Inputs {
    pub fn tables(&self, action: &Action) -> impl Iterator<Item = (SymbolId, Table)> {
        let values = self.arguments.iter().map(|&value| vec![value]).chain(self.choices.clone());
        action.parameters.iter().chain(&action.choices).copied().zip(values)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Step {
    pub action: ActionId,
    pub inputs: Inputs,
}

/// `steps[i]` leads from `states[i]` to `states[i + 1]`.
#[derive(Clone, Debug, PartialEq)]
pub struct Trace {
    /// The choices with which `init` gives the first state.
    pub init: Inputs,
    pub states: Vec<Structure>,
    pub steps: Vec<Step>,
}

/// What goes wrong in the last state of a trace.
#[derive(Clone, Debug, PartialEq)]
pub enum Failure {
    /// An index into [`Protocol::properties`].
    Property(usize),
    /// An obligation of the action that `step` attempts next.
    Obligation { step: Step, index: usize },
    /// An obligation of `init`. The trace is one structure, which satisfies the axioms but need
    /// not be initial.
    InitObligation(usize),
}

#[derive(Clone, Debug, PartialEq)]
pub enum ReplayError {
    Exhausted(Exhausted),
    /// An engine was wrong. Its answer must not be shown.
    Rejected(String),
}

impl From<Exhausted> for ReplayError {
    fn from(exhausted: Exhausted) -> Self {
        Self::Exhausted(exhausted)
    }
}

impl fmt::Display for ReplayError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Exhausted(exhausted) => exhausted.fmt(f),
            Self::Rejected(why) => write!(f, "a trace did not replay: {why}"),
        }
    }
}

fn require(condition: bool, otherwise: impl FnOnce() -> String) -> Result<(), ReplayError> {
    if condition { Ok(()) } else { Err(ReplayError::Rejected(otherwise())) }
}

impl Trace {
    pub fn last(&self) -> &Structure {
        &self.states[self.steps.len()]
    }

    /// Checks that this is a run from an initial state.
    pub fn replay(&self, protocol: &Protocol, budget: &Budget) -> Result<(), ReplayError> {
        self.replay_steps(protocol, budget)?;
        let first = &self.states[0];
        let mut evaluator = evaluator(protocol, first, &protocol.init, &self.init, budget)?;
        let is_initial = evaluator.successor(&protocol.init)?.as_ref() == Some(first);
        require(is_initial, || "the first state is not initial".into())
    }

    /// Checks that this is a run from any state, as a counterexample to induction is.
    pub fn replay_steps(&self, protocol: &Protocol, budget: &Budget) -> Result<(), ReplayError> {
        require(self.states.len() == self.steps.len() + 1, || "a state is missing".into())?;
        let signature = &protocol.signature;
        for (at, state) in self.states.iter().enumerate() {
            require(state.is_well_formed(signature), || format!("state {at} is malformed"))?;
            let broken = Evaluator::new(signature, state, budget).first_false(&protocol.axioms)?;
            require(broken.is_none(), || format!("state {at} breaks an axiom"))?;
        }
        for (at, (step, pair)) in self.steps.iter().zip(self.states.windows(2)).enumerate() {
            let action = &protocol[step.action];
            let mut evaluator = evaluator(protocol, &pair[0], action, &step.inputs, budget)?;
            require(evaluator.successor(action)?.as_ref() == Some(&pair[1]), || {
                format!("`{}` does not lead from state {at} to the next", action.name)
            })?;
        }
        Ok(())
    }

    /// Checks that this is a run from an initial state which ends in `failure`.
    pub fn replay_failure(
        &self,
        protocol: &Protocol,
        failure: &Failure,
        budget: &Budget,
    ) -> Result<(), ReplayError> {
        if let Failure::InitObligation(_) = failure {
            require(self.steps.is_empty(), || "initialisation comes before any step".into())?;
            self.replay_steps(protocol, budget)?;
        } else {
            self.replay(protocol, budget)?;
        }
        let (mut evaluator, formula) = self.judge_of(protocol, failure, budget)?;
        require(!evaluator.holds(formula)?, || "nothing fails in the last state".into())
    }

    /// The formula that `failure` names, and an evaluator for it in the last state.
    pub fn judge_of<'a>(
        &'a self,
        protocol: &'a Protocol,
        failure: &Failure,
        budget: &'a Budget,
    ) -> Result<(Evaluator<'a>, &'a Expr), ReplayError> {
        let (action, inputs, index) = match failure {
            Failure::Property(index) => {
                let evaluator = Evaluator::new(&protocol.signature, self.last(), budget);
                return Ok((evaluator, &protocol.properties[*index].claim.formula));
            }
            Failure::Obligation { step, index } => (&protocol[step.action], &step.inputs, index),
            Failure::InitObligation(index) => (&protocol.init, &self.init, index),
        };
        let evaluator = evaluator(protocol, self.last(), action, inputs, budget)?;
        Ok((evaluator, &action.obligations[*index].formula))
    }
}

fn evaluator<'a>(
    protocol: &'a Protocol,
    state: &'a Structure,
    action: &Action,
    inputs: &Inputs,
    budget: &'a Budget,
) -> Result<Evaluator<'a>, ReplayError> {
    let signature = &protocol.signature;
    let inputs_fit = inputs.arguments.len() == action.parameters.len()
        && inputs.choices.len() == action.choices.len()
        && inputs.tables(action).all(|(symbol, table)| state.admits(signature, symbol, &table));
    require(inputs_fit, || format!("the inputs of `{}` are malformed", action.name))?;
    Ok(Evaluator::new(signature, state, budget).with_inputs(action, inputs))
}
