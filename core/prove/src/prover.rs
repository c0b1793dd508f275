//! Deciding one check: search, then certify the refutation or shrink and replay the model.

use orrery_logic::{Budget, Claim, Expr, Ordered, Protocol, Span};

use crate::cycle::{Alternation, shortest_cycle};
use crate::normal::{Fact, State};
use crate::query::Query;
use crate::turns::Decision;
use crate::{Check, Outcome, Reason, Session, Unknown};

/// Checks invariants of one protocol, one query at a time. Formulas are translated once.
pub struct Prover<'p> {
    pub(crate) protocol: &'p Protocol,
    pub(crate) invariants: Vec<Claim>,
    /// Whether the invariants are the protocol's properties, whose counterexamples people read.
    pub(crate) checks_properties: bool,
    pub(crate) session: Session<'p>,
    any_state: State,
    initial_state: State,
}

/// A query in normal form.
pub(crate) struct Encoded {
    pub states: Vec<State>,
    /// One for each premise, and then one for each step.
    pub facts: Vec<Fact>,
}

impl<'p> Prover<'p> {
    pub fn new(protocol: &'p Protocol, invariants: &[Expr]) -> Self {
        let claim = |formula: &Expr| Claim {
            name: String::new(),
            formula: formula.clone(),
            span: Span::default(),
        };
        let mut session = Session::new(protocol);
        let (any_state, initial_state) = (session.any_state(), session.initial_state().0);
        let invariants = invariants.iter().map(claim).collect();
        Self { protocol, invariants, checks_properties: false, session, any_state, initial_state }
    }

    pub(crate) fn of_properties(protocol: &'p Protocol) -> Self {
        let invariants = protocol.properties.iter().map(|p| p.claim.clone()).collect();
        Self { invariants, checks_properties: true, ..Self::new(protocol, &[]) }
    }

    /// Decides `check`, assuming those of the invariants that `hypotheses` lists.
    pub fn check(&mut self, check: Check, hypotheses: &[usize], budget: &Budget) -> Outcome {
        self.check_within(check, hypotheses, u64::MAX, budget)
    }

    /// The search gets `work`. Confirming and shrinking what it finds may take more.
    pub(crate) fn check_within(
        &mut self,
        check: Check,
        hypotheses: &[usize],
        work: u64,
        budget: &Budget,
    ) -> Outcome {
        if let Err(exhausted) = budget.check() {
            return Outcome::Unknown(Unknown { reason: exhausted.into(), cycle: Vec::new() });
        }
        // Most often the action leaves alone all that the invariant reads, whatever else is assumed.
        if let Check::Consecution { invariant, .. } = check
            && hypotheses.get(invariant) == Some(&invariant)
        {
            let query = Query::new(check, self.protocol, &self.invariants, &[invariant]);
            let encoded = self.encode(&query);
            if let Some(core) = evident_core(&query, &encoded)
                && budget.spend(10 * encoded.facts.len() as u64).is_ok()
            {
                return Outcome::Refuted { used: used(&query, &encoded, &core) };
            }
        }
        let query = Query::new(check, self.protocol, &self.invariants, hypotheses);
        let encoded = self.encode(&query);
        let outcome = self.decide(&query, &encoded, work, budget).and_then(|found| match found {
            Decision::Model { smallest } => {
                self.example(check, (&query, &encoded), smallest, budget).map(Outcome::Found)
            }
            Decision::Core(core) => Ok(Outcome::Refuted { used: used(&query, &encoded, &core) }),
        });
        outcome.unwrap_or_else(|reason| {
            Outcome::Unknown(Unknown { reason, cycle: self.cycle(&query, &encoded.states) })
        })
    }

    /// The hypotheses that a proof of `check` uses, if `work` is enough to find one.
    pub(crate) fn refute(
        &mut self,
        check: Check,
        hypotheses: &[usize],
        work: u64,
        budget: &Budget,
    ) -> Option<Vec<usize>> {
        budget.check().ok()?;
        let query = Query::new(check, self.protocol, &self.invariants, hypotheses);
        let encoded = self.encode(&query);
        let Ok(Decision::Core(core)) = self.decide(&query, &encoded, work, budget) else {
            return None;
        };
        Some(used(&query, &encoded, &core))
    }

    fn encode(&mut self, query: &Query) -> Encoded {
        let mut states =
            vec![if query.starts_initial { self.initial_state } else { self.any_state }];
        let mut steps = Vec::new();
        for (at, calls) in query.steps.iter().enumerate() {
            let (next, is_possible) = self.session.step(states[at], calls);
            states.push(next);
            steps.push(is_possible);
        }
        let premises = query.premises.iter();
        let premises = premises.map(|p| self.session.fact(&p.formula, states[p.state]).is(p.value));
        Encoded { facts: premises.chain(steps).collect(), states }
    }

    fn decide(
        &mut self,
        query: &Query,
        encoded: &Encoded,
        work: u64,
        budget: &Budget,
    ) -> Result<Decision, Reason> {
        let facts = &encoded.facts;
        budget.spend(10 * facts.len() as u64)?;
        if let Some(core) = evident_core(query, encoded) {
            return Ok(Decision::Core(core));
        }
        let core = match self.session.settle(facts, &budget.slice(work))? {
            Decision::Core(core) => core,
            model => return Ok(model),
        };
        let Session { search, encoder, .. } = &self.session;
        if search.certificate().refutes(&encoder.formulas, &core, budget)? {
            Ok(Decision::Core(core))
        } else {
            Err(Reason::Unconfirmed("the second solver did not confirm a proof".into()))
        }
    }

    fn cycle(&mut self, query: &Query, states: &[State]) -> Vec<Alternation> {
        let mut sources = Vec::new();
        for premise in &query.premises {
            let fact = self.session.fact(&premise.formula, states[premise.state]);
            sources.push((fact.is(premise.value), premise.span));
        }
        for (calls, &state) in query.steps.iter().zip(states) {
            for call in calls {
                let action = &self.protocol[call.action];
                let guards = action.guards.iter().map(|guard| (&guard.formula, guard.span));
                for (formula, span) in guards.chain([(&call.condition, action.span)]) {
                    sources.push((self.session.fact(formula, state), span));
                }
            }
        }
        shortest_cycle(&self.session.encoder.formulas, &sources)
    }
}

/// The goal, if it is false as it stands or is denied by another fact.
fn evident_core(query: &Query, Encoded { facts, .. }: &Encoded) -> Option<Vec<Fact>> {
    match facts[query.premises.len().checked_sub(1)?] {
        Fact::FALSE => Some(vec![Fact::FALSE]),
        goal => facts.contains(&!goal).then(|| vec![goal, !goal]),
    }
}

fn used(query: &Query, encoded: &Encoded, core: &[Fact]) -> Vec<usize> {
    let needed = query.premises.iter().zip(&encoded.facts).filter(|(_, fact)| core.contains(fact));
    needed.filter_map(|(premise, _)| premise.hypothesis).ordered().collect()
}
