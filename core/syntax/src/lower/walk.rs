//! Walks over formulas, definitions and whole protocols.

use orrery_logic::{
    Action, Automaton, Expr, ExprKind, Phase, Protocol, Signature, SymbolId, TraceItem,
};
use rustc_hash::FxHashMap;

pub fn size(expr: &Expr) -> usize {
    1 + expr.children().map(size).sum::<usize>()
}

pub fn height(expr: &Expr) -> usize {
    expr.children().map(|child| 1 + height(child)).max().unwrap_or(0)
}

/// Every application in `expr`, without entering definitions.
pub fn symbols_in(expr: &Expr) -> impl Iterator<Item = SymbolId> {
    let mut pending = vec![expr];
    std::iter::from_fn(move || {
        loop {
            let expr = pending.pop()?;
            pending.extend(expr.children());
            if let ExprKind::Apply(symbol, _) = expr.kind() {
                return Some(*symbol);
            }
        }
    })
}

/// The defined symbols among and under `roots`, each after those that it reads.
/// Fails with a symbol whose definition reads itself.
pub fn definitions_below(
    signature: &Signature,
    roots: impl IntoIterator<Item = SymbolId>,
) -> Result<Vec<SymbolId>, SymbolId> {
    let mut order = Vec::new();
    let mut is_finished = FxHashMap::default();
    let mut pending: Vec<_> = roots.into_iter().map(|symbol| (symbol, false)).collect();
    pending.reverse();
    while let Some((symbol, is_leaving)) = pending.pop() {
        let Some(definition) = signature[symbol].definition() else { continue };
        match is_finished.get(&symbol) {
            _ if is_leaving => {
                is_finished.insert(symbol, true);
                order.push(symbol);
            }
            Some(true) => {}
            Some(false) => return Err(symbol),
            None => {
                is_finished.insert(symbol, false);
                pending.push((symbol, true));
                pending.extend(symbols_in(&definition.body).map(|read| (read, false)));
            }
        }
    }
    Ok(order)
}

/// [`definitions_below`] some formulas, once recursion has been ruled out.
pub fn definitions_in<'a>(
    signature: &Signature,
    formulas: impl IntoIterator<Item = &'a Expr>,
) -> Vec<SymbolId> {
    definitions_below(signature, formulas.into_iter().flat_map(symbols_in))
        .expect("recursive definitions are refused before anything is lowered")
}

pub fn formulas_of_action(action: &mut Action) -> impl Iterator<Item = &mut Expr> {
    let claims = action.guards.iter_mut().chain(&mut action.obligations);
    (claims.map(|claim| &mut claim.formula))
        .chain(action.updates.iter_mut().map(|update| &mut update.value.body))
}

/// Every formula outside the signature.
pub fn formulas_of(protocol: &mut Protocol) -> Vec<&mut Expr> {
    let Protocol { axioms, init, actions, properties, theorems, trace_queries, automaton, .. } =
        protocol;
    let mut all: Vec<_> = axioms.iter_mut().map(|axiom| &mut axiom.formula).collect();
    all.extend([init].into_iter().chain(actions).flat_map(formulas_of_action));
    all.extend(properties.iter_mut().map(|property| &mut property.claim.formula));
    all.extend(theorems.iter_mut().map(|theorem| &mut theorem.claim.formula));
    for item in trace_queries.iter_mut().flat_map(|query| &mut query.items) {
        match item {
            TraceItem::Assert(formula) => all.push(formula),
            TraceItem::Step(calls) => all.extend(calls.iter_mut().map(|call| &mut call.condition)),
        }
    }
    for Phase { properties, edges, .. } in
        automaton.iter_mut().flat_map(|Automaton { phases, .. }| phases)
    {
        all.extend(properties.iter_mut().map(|property| &mut property.claim.formula));
        all.extend(edges.iter_mut().map(|edge| &mut edge.call.condition));
    }
    all
}
