//! The search for a run that contradicts a phase automaton.

use orrery_logic::{
    Action, Budget, Claim, Definition, Element, Expr, ExprKind, Failure, Property, PropertyKind,
    Protocol, Role, Sort, SortKind, Span, Symbol, SymbolId, Update,
};

use crate::system::{System, is_covered, unnamed};
use crate::{Inference, refute};

/// The protocol with its phase as one more state variable. Its properties and obligations are the
/// automaton's claims, each named after what its failure means.
pub struct Watched<'s> {
    system: &'s System<'s>,
    product: Protocol,
    phase: SymbolId,
}

impl<'s> Watched<'s> {
    /// `None` for a system without phases.
    pub fn new(system: &'s System<'s>) -> Option<Self> {
        let phases = &system.protocol.automaton.as_ref().filter(|_| system.is_phased)?.phases;
        let mut product = system.unfolded();
        let (name, span) = (String::from("the phase"), Span::default());
        let kind = SortKind::Enumerated(phases.iter().map(|phase| phase.name.clone()).collect());
        let sort = product.signature.add_sort(Sort { name: name.clone(), kind, span });
        let symbol =
            Symbol { name, arguments: Vec::new(), result: sort, role: Role::Mutable, span };
        let symbol = product.signature.add_symbol(symbol);
        let value = |phase: usize| Expr::from(ExprKind::Enumerated(sort, phase as Element));
        let is_in = |phase| Expr::equal(Expr::apply(symbol, []), value(phase));
        let enter = |phase| Update {
            symbol,
            value: Definition { parameters: Vec::new(), body: value(phase) },
        };
        product.init.obligations.clear();
        product.init.updates.push(enter(system.start));
        for (action, each) in product.actions.iter_mut().zip(&system.moves) {
            action.guards.push(unnamed(&is_in(each.from)));
            action.updates.push(enter(each.to));
        }
        let claim = |at: usize, fault: String, formula| Claim {
            name: format!("in phase `{}`, {fault}", phases[at].name),
            formula: Expr::implies(is_in(at), formula),
            span,
        };
        let goals = phases
            .iter()
            .enumerate()
            .flat_map(|(at, phase)| phase.properties.iter().map(move |goal| (at, &goal.claim)));
        let goals = goals
            .map(|(at, goal)| claim(at, format!("{} is false", goal.name), goal.formula.clone()));
        product.properties =
            goals.map(|claim| Property { claim, kind: PropertyKind::Safety }).collect();
        for id in system.protocol.action_ids() {
            let action = &system.protocol[id];
            let covering = phases.iter().enumerate().map(|(at, phase)| {
                let fault = format!("`{}` can happen and matches no edge", action.name);
                claim(at, fault, is_covered(system.protocol, phase, id))
            });
            let (guards, obligations) = (vec![unnamed(&Expr::bool(false))], covering.collect());
            product.actions.push(Action {
                guards,
                updates: Vec::new(),
                obligations,
                ..action.clone()
            });
        }
        Some(Self { system, product, phase: symbol })
    }

    pub fn refute(&self, work: u64, budget: &Budget) -> Option<Inference> {
        let Inference::Violated(mut example) = refute::briefly(&self.product, work, budget)? else {
            return None;
        };
        let claim = match example.failure.take()? {
            Failure::Property(index) => &self.product.properties[index].claim,
            Failure::Obligation { step, index } => &self.product[step.action].obligations[index],
            Failure::InitObligation(_) => return None,
        };
        for state in &mut example.trace.states {
            state.sizes.pop();
            state.tables.remove(&self.phase);
        }
        for step in &mut example.trace.steps {
            step.action = self.system.moves[step.action.0].call.action;
        }
        example.trace.replay(self.system.protocol, budget).ok()?;
        Some(Inference::WrongAutomaton { example, fault: claim.name.clone() })
    }
}
