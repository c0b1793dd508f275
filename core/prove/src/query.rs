//! A check as a first-order problem, in the user's own formulas. The search, the replay and the
//! SMT-LIB export all start from here.

use orrery_logic::{
    Action, ActionId, Claim, Expr, Protocol, Span, SymbolId, TraceItem, TransitionCall,
};

use crate::check::action_or_init;
use crate::{Check, phases};

/// Asks for a run in which every premise has its value.
#[derive(Default)]
pub struct Query {
    /// Whether the updates of `init` hold in the first state. Its guards are among the premises.
    pub starts_initial: bool,
    /// Each is made by one of its calls, with the action's guards true.
    pub steps: Vec<Vec<TransitionCall>>,
    pub premises: Vec<Premise>,
    /// The inputs that premises read in the last state.
    pub inputs: Vec<SymbolId>,
}

pub struct Premise {
    pub state: usize,
    pub formula: Expr,
    pub value: bool,
    pub span: Span,
    /// Its number, if a refutation should report having used it.
    pub hypothesis: Option<usize>,
}

impl Query {
    pub fn new(
        check: Check,
        protocol: &Protocol,
        invariants: &[Claim],
        hypotheses: &[usize],
    ) -> Self {
        let mut query = Self::default();
        protocol.axioms.iter().for_each(|axiom| query.assert(&axiom.formula, axiom.span));
        if check.assumes_invariants() {
            // The later a premise stands, the sooner the search turns to it.
            let is_own = |index: &&usize| Some(**index) == check.invariant();
            let others = hypotheses.iter().filter(|index| !is_own(index));
            for &index in others.chain(hypotheses.iter().find(is_own)) {
                query.suppose(index, &invariants[index]);
            }
        }
        match check {
            Check::InitialState => {
                query.initialise(protocol);
                query
                    .premises
                    .iter_mut()
                    .zip(0..)
                    .for_each(|(p, index)| p.hypothesis = Some(index));
            }
            Check::Initiation { invariant } => {
                query.initialise(protocol);
                query.deny(&invariants[invariant]);
            }
            Check::Consecution { invariant, action } => {
                query.steps.push(vec![call(action)]);
                query.deny(&invariants[invariant]);
            }
            Check::Obligation { action, index } => {
                query.deny_obligation(action_or_init(protocol, action), index);
            }
            Check::Implication { property } => query.deny(&protocol.properties[property].claim),
            Check::Theorem(index) => {
                query.inputs.clone_from(&protocol.theorems[index].inputs);
                query.deny(&protocol.theorems[index].claim);
            }
            Check::TraceQuery(index) => query.follow_trace(protocol, index),
            Check::Violation { steps } => query.reach_violation(protocol, steps),
            Check::PhaseInitiation { .. }
            | Check::PhaseEdge { .. }
            | Check::Covering { .. }
            | Check::PhasesImply { .. }
            | Check::PhasesImplyObligation { .. } => phases::pose(&mut query, protocol, check),
        }
        query
    }

    /// Premises speak of the state after the steps so far.
    fn add(&mut self, formula: &Expr, value: bool, span: Span, hypothesis: Option<usize>) {
        let (state, formula) = (self.steps.len(), formula.clone());
        self.premises.push(Premise { state, formula, value, span, hypothesis });
    }

    pub fn assert(&mut self, formula: &Expr, span: Span) {
        self.add(formula, true, span, None);
    }

    pub fn suppose(&mut self, index: usize, claim: &Claim) {
        self.add(&claim.formula, true, claim.span, Some(index));
    }

    pub fn deny(&mut self, claim: &Claim) {
        self.add(&claim.formula, false, claim.span, None);
    }

    pub fn deny_obligation(&mut self, action: &Action, index: usize) {
        self.inputs.extend(action.parameters.iter().chain(&action.choices));
        self.deny(&action.obligations[index]);
    }

    pub fn initialise(&mut self, protocol: &Protocol) {
        self.starts_initial = true;
        protocol.init.guards.iter().for_each(|guard| self.assert(&guard.formula, guard.span));
    }

    fn follow_trace(&mut self, protocol: &Protocol, index: usize) {
        let trace = &protocol.trace_queries[index];
        if trace.starts_initial {
            self.initialise(protocol);
        }
        for item in &trace.items {
            match item {
                TraceItem::Assert(formula) => self.assert(formula, trace.span),
                TraceItem::Step(calls) => self.steps.push(calls.clone()),
            }
        }
    }

    fn reach_violation(&mut self, protocol: &Protocol, steps: usize) {
        self.initialise(protocol);
        self.steps.resize(steps, protocol.action_ids().map(call).collect());
        let mut claims: Vec<&Claim> = protocol.properties.iter().map(|p| &p.claim).collect();
        for action in protocol.actions.iter().filter(|action| !action.obligations.is_empty()) {
            self.inputs.extend(action.parameters.iter().chain(&action.choices));
            claims.extend(&action.obligations);
        }
        let all_hold = Expr::and(claims.iter().map(|claim| claim.formula.clone()));
        self.add(&all_hold, false, claims.first().map_or(Span::default(), |c| c.span), None);
    }
}

fn call(action: ActionId) -> TransitionCall {
    TransitionCall { action, condition: Expr::bool(true) }
}
