//! Just enough propositional reasoning to see that the cases of an update cover or exclude.

use orrery_logic::{Expr, ExprKind};

/// Case splits allowed for one question.
const SPLITS: usize = 400;

/// True only if `formula` is false whatever its atoms are. It may miss that.
pub fn is_contradictory(formula: &Expr) -> bool {
    refute(formula, &mut SPLITS.clone())
}

fn refute(formula: &Expr, splits: &mut usize) -> bool {
    if let Some(value) = formula.as_bool() {
        return !value;
    }
    let Some(left) = splits.checked_sub(1) else { return false };
    *splits = left;
    let atom = first_atom(formula);
    [true, false].into_iter().all(|value| refute(&assuming(formula, atom, value), splits))
}

pub fn atoms(formula: &Expr) -> Vec<&Expr> {
    if is_connective(formula) {
        formula.children().flat_map(atoms).collect()
    } else {
        vec![formula]
    }
}

fn first_atom(formula: &Expr) -> &Expr {
    formula.children().next().filter(|_| is_connective(formula)).map_or(formula, first_atom)
}

fn is_connective(formula: &Expr) -> bool {
    use ExprKind::{And, Implies, Ite, Not, Or};
    matches!(formula.kind(), Not(_) | And(_) | Or(_) | Implies(..) | Ite(..))
}

fn assuming(formula: &Expr, atom: &Expr, value: bool) -> Expr {
    match (formula.kind(), atom.kind()) {
        _ if is_connective(formula) => formula.map_children(|part| assuming(part, atom, value)),
        (ExprKind::Equal(a, b), ExprKind::Equal(c, d)) if a == d && b == c => Expr::bool(value),
        _ if formula == atom => Expr::bool(value),
        _ => formula.clone(),
    }
}
