//! Replacing auxiliary symbols by their definitions, where that makes formulas no larger to speak of.

use orrery_logic::{
    Definition, Expr, ExprKind, Protocol, Role, Signature, SymbolId, limits::NESTING,
};
use rustc_hash::FxHashMap;

use super::walk::{definitions_in, formulas_of, height, size, symbols_in};

/// A body of at most this size is inlined however often it is used, and an argument of at most
/// this size may be repeated.
const TINY: usize = 10;
/// A body that is used once is inlined up to this size and height, so that a long chain of
/// definitions gives neither quadratic work nor a deep term.
const LARGEST: usize = 1000;
const TALLEST: usize = 40;

type Bodies = FxHashMap<SymbolId, Definition>;

pub fn inline_auxiliaries(protocol: &mut Protocol) {
    let mut signature = std::mem::take(&mut protocol.signature);
    let mut formulas = formulas_of(protocol);
    let derived: Vec<_> = signature.vocabulary().map(|symbol| Expr::apply(symbol, [])).collect();
    let roots = || formulas.iter().map(|formula| &**formula).chain(&derived);
    let order = definitions_in(&signature, roots());
    let bodies = order.iter().filter_map(|&symbol| signature[symbol].definition());
    let mut uses = vec![0_usize; signature.symbols.len()];
    for symbol in roots().chain(bodies.map(|definition| &definition.body)).flat_map(symbols_in) {
        uses[symbol.index()] += 1;
    }
    let mut chosen = Bodies::default();
    for symbol in order {
        match &mut signature.symbols[symbol.index()].role {
            Role::Auxiliary(definition) => {
                definition.body = inlined(&definition.body, &chosen);
                let most = if uses[symbol.index()] == 1 { LARGEST } else { TINY };
                if size(&definition.body) <= most && height(&definition.body) <= TALLEST {
                    chosen.insert(symbol, definition.clone());
                }
            }
            Role::Derived(definition) => definition.body = inlined(&definition.body, &chosen),
            Role::Mutable | Role::Immutable | Role::Input => {}
        }
    }
    formulas.iter_mut().for_each(|formula| **formula = inlined(formula, &chosen));
    protocol.signature = signature;
}

fn inlined(expr: &Expr, bodies: &Bodies) -> Expr {
    let expr = expr.map_children(|child| inlined(child, bodies));
    match expr.kind() {
        ExprKind::Apply(symbol, arguments)
            if let Some(definition) = bodies.get(symbol)
                && arguments.iter().all(|argument| size(argument) <= TINY) =>
        {
            inlined(&definition.instantiate(arguments), &Bodies::default())
        }
        ExprKind::Equal(a, b) => match (a.kind(), b.kind()) {
            (ExprKind::Enumerated(..), ExprKind::Enumerated(..)) => Expr::bool(a == b),
            _ if a == b => Expr::bool(true),
            _ => expr,
        },
        ExprKind::Ite(condition, then, otherwise) => factored(condition, then, otherwise)
            .or_else(|| factored(&!condition.clone(), otherwise, then))
            .unwrap_or(expr),
        _ => expr,
    }
}

/// An `if` around an assignment gives a branch that repeats the other one. This says it once.
fn factored(condition: &Expr, changed: &Expr, kept: &Expr) -> Option<Expr> {
    let others =
        |parts: &[Expr]| -> Vec<_> { parts.iter().filter(|p| *p != kept).cloned().collect() };
    let (condition, unchanged) = (condition.clone(), kept.clone());
    Some(match changed.kind() {
        _ if changed == kept => unchanged,
        ExprKind::Or(parts) if parts.contains(kept) => {
            Expr::or([unchanged, Expr::and([condition, Expr::or(others(parts))])])
        }
        ExprKind::And(parts) if parts.contains(kept) => {
            Expr::and([unchanged, Expr::or([!condition, Expr::and(others(parts))])])
        }
        ExprKind::Ite(inner, value, rest) if rest == kept => {
            Expr::ite(Expr::and([condition, inner.clone()]), value.clone(), unchanged)
        }
        _ => return None,
    })
}

/// `formula` without auxiliary symbols, unless that is too large or too deep for anyone to read.
pub fn expand(formula: &Expr, signature: &Signature) -> Option<Expr> {
    let mut bodies = Bodies::default();
    let mut room = 50_000;
    let mut pending = vec![formula];
    let mut needed = std::collections::BTreeSet::new();
    while let Some(expr) = pending.pop() {
        for symbol in symbols_in(expr) {
            if let Role::Auxiliary(definition) = &signature[symbol].role
                && needed.insert(symbol)
            {
                pending.push(&definition.body);
            }
        }
    }
    if needed.is_empty() {
        return Some(formula.clone());
    }
    for symbol in definitions_in(signature, [formula]).into_iter().filter(|s| needed.contains(s)) {
        let Definition { parameters, body } = signature[symbol].definition()?;
        let body = expanded(body, &bodies, &mut room)?;
        bodies.insert(symbol, Definition { parameters: parameters.clone(), body });
    }
    expanded(formula, &bodies, &mut room)
}

fn expanded(expr: &Expr, bodies: &Bodies, room: &mut usize) -> Option<Expr> {
    let children: Option<Vec<_>> = expr.children().map(|c| expanded(c, bodies, room)).collect();
    let mut children = children?.into_iter();
    let expr = expr.map_children(|child| children.next().unwrap_or_else(|| child.clone()));
    let ExprKind::Apply(symbol, arguments) = expr.kind() else { return Some(expr) };
    let Some(definition) = bodies.get(symbol) else { return Some(expr) };
    let largest_argument = arguments.iter().map(size).max().unwrap_or(1);
    *room = room.checked_sub(size(&definition.body).saturating_mul(largest_argument))?;
    Some(definition.instantiate(arguments)).filter(|value| height(value) <= NESTING)
}
