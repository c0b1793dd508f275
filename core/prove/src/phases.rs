//! The checks of a phase automaton.

use std::collections::BTreeSet;

use orrery_logic::{
    Automaton, Claim, Expr, ExprKind, Phase, PropertyKind, Protocol, Role, SymbolId,
    TransitionCall, Var,
};

use crate::Check;
use crate::query::Query;

pub fn automaton(protocol: &Protocol) -> &Automaton {
    protocol.automaton.as_ref().expect("a phase check has an automaton")
}

/// A phase's invariant, by position among its properties. Sketches are no part of it.
fn claims(phase: &Phase) -> impl Iterator<Item = (usize, &Claim)> {
    let properties = phase.properties.iter().enumerate();
    properties.filter(|(_, p)| p.kind != PropertyKind::Sketch).map(|(at, p)| (at, &p.claim))
}

/// Together these show that every run is in some phase whose invariant holds.
pub fn checks(protocol: &Protocol, automaton: &Automaton) -> Vec<Check> {
    let first = claims(&automaton.phases[automaton.initial_phase]);
    let mut checks: Vec<_> =
        first.map(|(property, _)| Check::PhaseInitiation { property }).collect();
    for (phase, Phase { edges, .. }) in automaton.phases.iter().enumerate() {
        for (edge, target) in edges.iter().map(|edge| edge.target_phase).enumerate() {
            let properties = claims(&automaton.phases[target]);
            checks.extend(properties.map(|(property, _)| Check::PhaseEdge {
                phase,
                edge,
                property,
            }));
        }
        checks.extend(protocol.action_ids().map(|action| Check::Covering { phase, action }));
    }
    checks
}

pub fn pose(query: &mut Query, protocol: &Protocol, check: Check) {
    let Automaton { phases, initial_phase, span } = automaton(protocol);
    if let Check::PhaseEdge { phase, .. } | Check::Covering { phase, .. } = check {
        claims(&phases[phase]).for_each(|(index, claim)| query.suppose(index, claim));
    }
    match check {
        Check::PhaseInitiation { property } => {
            query.initialise(protocol);
            query.deny(&phases[*initial_phase].properties[property].claim);
        }
        Check::PhaseEdge { phase, edge, property } => {
            let edge = &phases[phase].edges[edge];
            query.steps.push(vec![edge.call.clone()]);
            query.deny(&phases[edge.target_phase].properties[property].claim);
        }
        Check::Covering { phase, action } => {
            // The conditions read the parameters of this very step, not of some other.
            let calls = phases[phase].edges.iter().map(|edge| &edge.call);
            let matches = calls.filter(|call| call.action == action).map(|c| c.condition.clone());
            query.steps.push(vec![TransitionCall { action, condition: !Expr::or(matches) }]);
        }
        Check::PhasesImply { property } => {
            query.assert(&in_some_phase(protocol, phases), *span);
            query.deny(&protocol.properties[property].claim);
        }
        Check::PhasesImplyObligation { action, index } => {
            query.assert(&in_some_phase(protocol, phases), *span);
            query.deny_obligation(&protocol[action], index);
        }
        _ => unreachable!("not a phase check"),
    }
}

/// What a checked automaton says of every reachable state.
///
/// A view is an immutable constant that the protocol never reads. Changing it leaves a run a run,
/// so the state is in some phase for every value of the views that the axioms allow.
fn in_some_phase(protocol: &Protocol, phases: &[Phase]) -> Expr {
    let invariant = |phase| Expr::and(claims(phase).map(|(_, claim)| claim.formula.clone()));
    let in_phase = Expr::or(phases.iter().map(invariant));
    let signature = &protocol.signature;
    let read = symbols_of_behaviour(protocol);
    let is_view = |id: &SymbolId| {
        let symbol = &signature[*id];
        symbol.role == Role::Immutable && symbol.arguments.is_empty() && !read.contains(id)
    };
    // No source language allows a space in a name, so nothing captures these variables.
    let as_var = |id: SymbolId| (id, Var::new(format!("view {}", id.0), signature[id].result));
    let views: Vec<_> = signature.symbol_ids().filter(is_view).map(as_var).collect();
    let axioms = protocol.axioms.iter().map(|axiom| &axiom.formula);
    let reads_view = |axiom: &&Expr| signature.symbols_read([*axiom]).iter().any(is_view);
    let allowed = Expr::and(axioms.filter(reads_view).cloned());
    let body = generalise(&Expr::implies(allowed, in_phase), &views);
    Expr::forall(views.into_iter().map(|view| view.1).collect(), body)
}

/// What actions and definitions read.
fn symbols_of_behaviour(protocol: &Protocol) -> BTreeSet<SymbolId> {
    let definitions = protocol.signature.symbols.iter().filter_map(|symbol| symbol.definition());
    let mut roots: Vec<&Expr> = definitions.map(|definition| &definition.body).collect();
    let mut updated = BTreeSet::new();
    for action in protocol.actions.iter().chain([&protocol.init]) {
        roots.extend(action.guards.iter().map(|guard| &guard.formula));
        roots.extend(action.updates.iter().map(|update| &update.value.body));
        updated.extend(action.updates.iter().map(|update| update.symbol));
    }
    // An axiom that relates a constant to changing state may not hold all along for another value.
    let is_changing = |&id: &SymbolId| protocol.signature[id].role == Role::Mutable;
    let axioms = protocol.axioms.iter().map(|axiom| &axiom.formula);
    roots.extend(axioms.filter(|&a| protocol.signature.symbols_read([a]).iter().any(is_changing)));
    updated.into_iter().chain(protocol.signature.symbols_read(roots)).collect()
}

fn generalise(expr: &Expr, views: &[(SymbolId, Var)]) -> Expr {
    if let ExprKind::Apply(symbol, _) = expr.kind()
        && let Some((_, var)) = views.iter().find(|view| view.0 == *symbol)
    {
        return var.into();
    }
    expr.map_children(|child| generalise(child, views))
}
