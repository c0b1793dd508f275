//! The invariant that forbids a pattern, as a person would write it.

use itertools::Itertools;
use orrery_logic::{Expr, ExprKind, Ordered, Quantifier, Signature, SortId, SortKind, Var};

use super::{Factor, Pattern, Term, Test, only};

/// Bound variables plus occurrences of atoms. Connectives are free.
pub fn cost(formula: &Expr, signature: &Signature) -> usize {
    let parts = || formula.children().map(|child| cost(child, signature)).sum::<usize>();
    match formula.kind() {
        ExprKind::Apply(..) | ExprKind::Var(_) => 1,
        ExprKind::Equal(side, _) if signature.sort_of(side) != SortId::BOOL => 1,
        ExprKind::Quantified(_, vars, _) => vars.len() + parts(),
        _ => parts(),
    }
}

impl Pattern {
    pub fn invariant(&self, signature: &Signature) -> Expr {
        let factors = self.factors.iter().ordered_by_key(|factor| rank(factor)).collect_vec();
        let terms = factors.iter().copied().flatten().flatten().flat_map(|test| &test.terms);
        let mut writer = Writer { signature, variables: Vec::new() };
        let outer_first = terms.ordered_by_key(|term| matches!(term, Term::Inner(_)));
        outer_first.for_each(|&term| writer.name(term, self));
        let (inner, outer): (Vec<&Factor>, _) = factors.into_iter().partition(|f| has_inner(f));
        let denied = |factors: Vec<&Factor>| Expr::or(factors.into_iter().map(|f| writer.deny(f)));
        let some = Expr::exists(writer.bound(|term| matches!(term, Term::Inner(_))), denied(inner));
        let body = Expr::or([denied(outer), some]);
        Expr::forall(writer.bound(|term| matches!(term, Term::Outer(_))), body)
    }
}

fn has_inner(factor: &Factor) -> bool {
    factor.iter().flatten().any(|test| test.inner().next().is_some())
}

/// Premises come before conclusions, and comparisons last, as in an implication.
fn rank(factor: &Factor) -> impl Ord + use<> {
    let test = only(factor).filter(|test| test.symbol.is_some());
    (has_inner(factor), test.is_none(), test.map(|test| (!test.holds, test.symbol)))
}

struct Writer<'a> {
    signature: &'a Signature,
    variables: Vec<(Term, Var)>,
}

impl Writer<'_> {
    fn name(&mut self, term: Term, pattern: &Pattern) {
        let sort = match term {
            _ if self.variables.iter().any(|(known, _)| *known == term) => return,
            Term::Outer(at) => pattern.outer[at],
            Term::Inner(at) => pattern.inner[at],
            Term::Named(_) => return,
        };
        let var = fresh(self.signature, sort, self.variables.iter().map(|(_, var)| var));
        self.variables.push((term, var));
    }

    fn bound(&self, is_wanted: impl Fn(&Term) -> bool) -> Vec<Var> {
        let wanted = self.variables.iter().filter(|(term, _)| is_wanted(term));
        wanted.map(|(_, var)| var.clone()).ordered_by_key(|var| var.sort).collect()
    }

    fn deny(&self, factor: &Factor) -> Expr {
        if let [first, second] = &factor[..]
            && let [a, b] = &first[..]
            && *second == [a.clone().is(!a.holds), b.clone().is(!b.holds)]
        {
            let same = Expr::equal(self.atom(a), self.atom(b));
            return if a.holds == b.holds { !same } else { same };
        }
        let denied = |test: &Test| if test.holds { !self.atom(test) } else { self.atom(test) };
        Expr::and(factor.iter().map(|case| Expr::or(case.iter().map(denied))))
    }

    fn atom(&self, test: &Test) -> Expr {
        let Some(id) = test.symbol else {
            let [a, b] = [0, 1].map(|side| self.term(test.terms[side], SortId::BOOL));
            return Expr::equal(a.clone().min(b.clone()), a.max(b));
        };
        let symbol = &self.signature[id];
        let arguments = test.terms.iter().zip(&symbol.arguments);
        let entry = Expr::apply(id, arguments.map(|(&term, &sort)| self.term(term, sort)));
        match test.terms.get(symbol.arguments.len()) {
            Some(&value) => Expr::equal(entry, self.term(value, symbol.result)),
            None => entry,
        }
    }

    fn term(&self, term: Term, sort: SortId) -> Expr {
        match term {
            Term::Named(element) if sort == SortId::BOOL => Expr::bool(element != 0),
            Term::Named(element) => ExprKind::Enumerated(sort, element).into(),
            _ => {
                (&self.variables.iter().find(|(known, _)| *known == term).expect("named").1).into()
            }
        }
    }
}

/// Writes `f(X)` in place of a variable that only names its value, which is shorter to read and
/// quicker to prove.
pub(crate) fn with_nested_terms(clause: &Expr) -> Expr {
    let ExprKind::Quantified(Quantifier::Forall, vars, body) = clause.kind() else {
        return clause.clone();
    };
    let ExprKind::Or(literals) = body.kind() else { return clause.clone() };
    let Some((at, (var, term))) =
        (0..).zip(literals).find_map(|(at, l)| Some((at, named_value(l)?)))
    else {
        return clause.clone();
    };
    let rest = Expr::or([&literals[..at], &literals[at + 1..]].concat());
    let vars = vars.iter().filter(|other| **other != var).cloned().collect();
    with_nested_terms(&Expr::forall(vars, rest.substitute(&[(var, term)])))
}

/// The two sides of `f(X) ~= Y`.
fn named_value(literal: &Expr) -> Option<(Var, Expr)> {
    let ExprKind::Not(atom) = literal.kind() else { return None };
    let ExprKind::Equal(term, value) = atom.kind() else { return None };
    let ExprKind::Var(var) = value.kind() else { return None };
    (!term.free_vars().contains(var)).then(|| (var.clone(), term.clone()))
}

/// Gives the bound variables the names that an invariant's would have.
pub(crate) fn renamed(formula: &Expr, signature: &Signature) -> Expr {
    rename(formula, signature, &mut Vec::new())
}

fn rename(expr: &Expr, signature: &Signature, scope: &mut Vec<(Var, Var)>) -> Expr {
    match expr.kind() {
        ExprKind::Var(var) => {
            scope.iter().rfind(|(old, _)| old == var).map_or(var, |v| &v.1).into()
        }
        ExprKind::Quantified(quantifier, vars, body) => {
            for var in vars {
                let new = fresh(signature, var.sort, scope.iter().map(|(_, new)| new));
                scope.push((var.clone(), new));
            }
            let body = rename(body, signature, scope);
            let vars = scope.drain(scope.len() - vars.len()..).map(|(_, new)| new);
            Expr::quantified(*quantifier, vars.collect(), body)
        }
        _ => expr.map_children(|child| rename(child, signature, scope)),
    }
}

fn fresh<'a>(
    signature: &Signature,
    sort: SortId,
    taken: impl Iterator<Item = &'a Var> + Clone,
) -> Var {
    let stem = stem(signature, sort);
    let is_free = |name: &String| {
        taken.clone().all(|var| *var.name != **name) && !is_declared(signature, name)
    };
    let name = (0..).map(|number| format!("{stem}{number}")).find(is_free);
    Var::new(name.expect("endless names"), sort)
}

/// The shortest start of the sort's name that no earlier sort shares: `R`, and then `Res`.
fn stem(signature: &Signature, sort: SortId) -> String {
    const LONGEST: usize = 3;
    let letters = |sort: SortId, count: usize| -> String {
        let name = signature[sort].name.chars().filter(char::is_ascii_alphabetic);
        name.take(count).map(|letter| letter.to_ascii_lowercase()).collect()
    };
    let is_own = |&count: &usize| {
        let mut others = signature.uninterpreted_sorts().filter(|&other| other < sort);
        others.all(|other| letters(other, count) != letters(sort, count))
    };
    let mut stem = letters(sort, (1..=LONGEST).find(is_own).unwrap_or(1));
    match stem.get_mut(..1) {
        Some(first) => first.make_ascii_uppercase(),
        None => stem.push('X'),
    }
    stem
}

fn is_declared(signature: &Signature, name: &str) -> bool {
    let is_member = |kind: &SortKind| matches!(kind, SortKind::Enumerated(all) if all.iter().any(|member| member == name));
    signature.symbol_named(name).is_some() || signature.sorts.iter().any(|s| is_member(&s.kind))
}
