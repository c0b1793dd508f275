//! Formulas in the form that the grounder walks: quantifiers pushed in, variables numbered.

use orrery_logic::{
    Definition, Element, Expr, ExprKind, Quantifier, Signature, SortId, SymbolId, Var,
};

/// A longer list of variables stays one quantifier, so that the term stays shallow.
const MOST_SPLIT_VARIABLES: usize = 12;

pub enum Term {
    Element(Element),
    /// Counted from the outermost binder.
    Var(usize),
    Apply(SymbolId, Vec<Term>),
    Equal(Box<[Term; 2]>),
    Not(Box<Term>),
    /// A conjunction if `all`, else a disjunction.
    Junction {
        all: bool,
        parts: Vec<Term>,
    },
    Ite(SortId, Box<[Term; 3]>),
    Quantified {
        all: bool,
        sorts: Vec<SortId>,
        body: Box<Term>,
    },
}

impl Term {
    /// The free variables of `expr` are among `scope`.
    pub fn new(signature: &Signature, expr: &Expr, scope: &[Var]) -> Self {
        Self::lower(signature, &miniscope(expr), &mut scope.to_vec())
    }

    pub fn of_definition(signature: &Signature, definition: &Definition) -> Self {
        Self::new(signature, &definition.body, &definition.parameters)
    }

    fn lower(signature: &Signature, expr: &Expr, scope: &mut Vec<Var>) -> Self {
        let mut lower = |expr: &Expr| Self::lower(signature, expr, scope);
        match expr.kind() {
            ExprKind::Bool(value) => Self::Element((*value).into()),
            ExprKind::Enumerated(_, element) => Self::Element(*element),
            ExprKind::Var(var) => {
                Self::Var(scope.iter().rposition(|v| v.name == var.name).expect("closed formula"))
            }
            ExprKind::Apply(symbol, all) => Self::Apply(*symbol, all.iter().map(lower).collect()),
            ExprKind::Equal(a, b) => Self::Equal(Box::new([a, b].map(lower))),
            ExprKind::Not(a) => Self::Not(Box::new(lower(a))),
            ExprKind::And(parts) | ExprKind::Or(parts) => Self::Junction {
                all: matches!(expr.kind(), ExprKind::And(_)),
                parts: parts.iter().map(lower).collect(),
            },
            ExprKind::Implies(a, b) => lower(&Expr::or([!a.clone(), b.clone()])),
            ExprKind::Ite(a, b, c) => {
                Self::Ite(signature.sort_of(b), Box::new([a, b, c].map(lower)))
            }
            ExprKind::Quantified(quantifier, vars, body) => {
                scope.extend_from_slice(vars);
                let body = Box::new(Self::lower(signature, body, scope));
                scope.truncate(scope.len() - vars.len());
                let sorts = vars.iter().map(|var| var.sort).collect();
                Self::Quantified { all: *quantifier == Quantifier::Forall, sorts, body }
            }
        }
    }

    pub fn height(&self) -> usize {
        let children: &[Self] = match self {
            Self::Element(_) | Self::Var(_) => &[],
            Self::Apply(_, parts) | Self::Junction { parts, .. } => parts,
            Self::Equal(sides) => &sides[..],
            Self::Ite(_, parts) => &parts[..],
            Self::Not(body) | Self::Quantified { body, .. } => std::slice::from_ref(body),
        };
        1 + children.iter().map(Self::height).max().unwrap_or(0)
    }
}

/// Pushes negations and quantifiers inwards. Then a premise that is false skips the loops over
/// the variables that it does not mention.
pub fn miniscope(expr: &Expr) -> Expr {
    signed(expr, true)
}

fn signed(expr: &Expr, positive: bool) -> Expr {
    let each = |part| signed(part, positive);
    match expr.kind() {
        ExprKind::Not(inner) => signed(inner, !positive),
        ExprKind::And(parts) => junction(positive, parts.iter().map(each)),
        ExprKind::Or(parts) => junction(!positive, parts.iter().map(each)),
        ExprKind::Implies(a, b) => junction(!positive, [signed(a, !positive), each(b)]),
        ExprKind::Quantified(quantifier, vars, body) => {
            let all = (*quantifier == Quantifier::Forall) == positive;
            if vars.len() > MOST_SPLIT_VARIABLES {
                return quantified(all, vars, each(body));
            }
            vars.iter().rev().fold(each(body), |body, var| bind(all, var, body))
        }
        _ if positive => expr.map_children(miniscope),
        _ => !expr.map_children(miniscope),
    }
}

fn bind(all: bool, var: &Var, body: Expr) -> Expr {
    match (body.kind(), all) {
        (ExprKind::And(parts), true) | (ExprKind::Or(parts), false) => {
            junction(all, parts.iter().map(|part| bind(all, var, part.clone())))
        }
        _ if !mentions(&body, var) => body,
        (ExprKind::And(parts) | ExprKind::Or(parts), _) => {
            let (mut inside, mut outside): (Vec<Expr>, Vec<Expr>) =
                parts.iter().cloned().partition(|part| mentions(part, var));
            outside.push(match inside.len() {
                1 => bind(all, var, inside.remove(0)),
                _ => quantified(all, std::slice::from_ref(var), junction(!all, inside)),
            });
            junction(!all, outside)
        }
        _ => quantified(all, std::slice::from_ref(var), body),
    }
}

fn mentions(expr: &Expr, var: &Var) -> bool {
    match expr.kind() {
        ExprKind::Var(other) => other.name == var.name,
        ExprKind::Quantified(_, vars, _) if vars.iter().any(|v| v.name == var.name) => false,
        _ => expr.children().any(|child| mentions(child, var)),
    }
}

fn junction(all: bool, parts: impl IntoIterator<Item = Expr>) -> Expr {
    if all { Expr::and(parts) } else { Expr::or(parts) }
}

fn quantified(all: bool, vars: &[Var], body: Expr) -> Expr {
    if all { Expr::forall(vars.to_vec(), body) } else { Expr::exists(vars.to_vec(), body) }
}
