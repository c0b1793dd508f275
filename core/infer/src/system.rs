//! A protocol as phases and moves between them, and the final check of a proof about it.

use orrery_logic::{
    Action, ActionId, Automaton, Budget, Claim, Expr, Phase, Property, PropertyKind, Protocol,
    Reorder, Span, TransitionCall,
};
use orrery_prove::{Report, check_invariant, verify};

use crate::Lemma;

pub struct System<'p> {
    pub protocol: &'p Protocol,
    pub is_phased: bool,
    pub phases: usize,
    pub start: usize,
    /// Those between two phases come first, since a predecessor there is nearer to the start.
    pub moves: Vec<Move>,
    /// Each is part of its phase's invariant.
    pub goals: Vec<Statement>,
    /// Each must follow from its phase's invariant, for all values of the inputs that it reads.
    pub demands: Vec<Statement>,
}

pub struct Move {
    pub from: usize,
    pub to: usize,
    pub call: TransitionCall,
}

/// A formula about the states of one phase.
#[derive(Clone)]
pub struct Statement {
    pub phase: usize,
    pub formula: Expr,
}

impl<'p> System<'p> {
    pub fn plain(protocol: &'p Protocol) -> Self {
        let calls = protocol
            .action_ids()
            .map(|action| TransitionCall { action, condition: Expr::bool(true) });
        Self {
            protocol,
            is_phased: false,
            phases: 1,
            start: 0,
            moves: calls.map(|call| Move { from: 0, to: 0, call }).collect(),
            goals: statements(0, protocol.properties.iter().map(|goal| &goal.claim)),
            demands: obligations(protocol, 0),
        }
    }

    pub fn phased(protocol: &'p Protocol, automaton: &Automaton) -> Self {
        let (mut moves, mut goals, mut demands) = (Vec::new(), Vec::new(), Vec::new());
        for (from, phase) in automaton.phases.iter().enumerate() {
            let edges = phase.edges.iter();
            moves.extend(edges.map(|e| Move { from, to: e.target_phase, call: e.call.clone() }));
            goals.extend(statements(from, phase.properties.iter().map(|goal| &goal.claim)));
            demands.extend(obligations(protocol, from));
            let covering = protocol.action_ids().map(|action| is_covered(protocol, phase, action));
            demands.extend(covering.map(|formula| Statement { phase: from, formula }));
        }
        moves.order_by_key(|each| each.from == each.to);
        demands.retain(|demand| demand.formula.as_bool() != Some(true));
        let (phases, start) = (automaton.phases.len(), automaton.initial_phase);
        Self { protocol, is_phased: true, phases, start, moves, goals, demands }
    }

    pub fn moves_into(&self, phase: usize) -> impl Iterator<Item = usize> {
        (0..self.moves.len()).filter(move |&index| self.moves[index].to == phase)
    }

    /// The protocol whose actions are the moves.
    pub fn unfolded(&self) -> Protocol {
        let action = |Move { call, .. }: &Move| {
            let mut action =
                Action { obligations: Vec::new(), ..self.protocol[call.action].clone() };
            action.guards.push(unnamed(&call.condition));
            action
        };
        let actions = self.moves.iter().map(action).collect();
        Protocol { actions, automaton: None, ..self.without_queries() }
    }

    pub fn lemmas(&self, statements: Vec<Statement>) -> Vec<Lemma> {
        let lemma = |Statement { phase, formula }| Lemma {
            phase: self.is_phased.then_some(phase),
            formula,
        };
        statements.into_iter().map(lemma).collect()
    }

    pub fn statements(&self, lemmas: &[Lemma]) -> Vec<Statement> {
        let own = lemmas.iter().filter(|lemma| lemma.phase.is_some() == self.is_phased);
        own.map(|l| Statement { phase: l.phase.unwrap_or(0), formula: l.formula.clone() }).collect()
    }

    /// Certifies from scratch, and with none of this crate's encoding, that `lemmas` are a proof.
    pub fn check(&self, lemmas: &[Statement], budget: &Budget) -> Report {
        let mut protocol = self.without_queries();
        let Some(automaton) = protocol.automaton.as_mut().filter(|_| self.is_phased) else {
            let all: Vec<_> = lemmas.iter().chain(&self.goals).map(|s| s.formula.clone()).collect();
            return check_invariant(self.protocol, &all, budget);
        };
        for lemma in lemmas {
            let property = Property { claim: unnamed(&lemma.formula), kind: PropertyKind::Lemma };
            automaton.phases[lemma.phase].properties.push(property);
        }
        verify(&protocol, budget, &mut |_| {})
    }

    fn without_queries(&self) -> Protocol {
        Protocol { theorems: Vec::new(), trace_queries: Vec::new(), ..self.protocol.clone() }
    }
}

/// That some edge matches the very step that is taken, with its own arguments.
pub fn is_covered(protocol: &Protocol, phase: &Phase, action: ActionId) -> Expr {
    let calls = phase.edges.iter().map(|edge| &edge.call).filter(|call| call.action == action);
    let guards = protocol[action].guards.iter().map(|guard| guard.formula.clone());
    Expr::implies(Expr::and(guards), Expr::or(calls.map(|call| call.condition.clone())))
}

fn statements<'a>(phase: usize, claims: impl Iterator<Item = &'a Claim>) -> Vec<Statement> {
    claims.map(|claim| Statement { phase, formula: claim.formula.clone() }).collect()
}

fn obligations(protocol: &Protocol, phase: usize) -> Vec<Statement> {
    statements(phase, protocol.actions.iter().flat_map(|action| &action.obligations))
}

pub fn unnamed(formula: &Expr) -> Claim {
    Claim { name: String::new(), formula: formula.clone(), span: Span::default() }
}
