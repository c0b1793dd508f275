//! Candidate lemmas, in a shape that is quick to evaluate and to take apart.

use itertools::Itertools;
use orrery_logic::{Element, Expr, ExprKind, Signature, SortId, SymbolId, Var};

/// A variable, and its place in a binding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot {
    pub sort: SortId,
    pub index: usize,
}

impl Slot {
    pub fn nth(signature: &Signature, sort: SortId, rank: usize) -> Self {
        Self { sort, index: rank * signature.sorts.len() + sort.index() }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Term {
    Var(Slot),
    /// Of `bool` or an enumerated sort.
    Value(SortId, Element),
    Apply(SymbolId, SortId, Vec<Term>),
}

impl Term {
    pub fn sort(&self) -> SortId {
        match self {
            Self::Var(Slot { sort, .. }) | Self::Value(sort, _) | Self::Apply(_, sort, _) => *sort,
        }
    }

    pub fn mentions(&self, slot: Slot) -> bool {
        match self {
            Self::Var(own) => *own == slot,
            Self::Value(..) => false,
            Self::Apply(.., arguments) => arguments.iter().any(|term| term.mentions(slot)),
        }
    }

    fn rewrite_vars(&mut self, rewrite: &mut impl FnMut(Slot) -> Self) {
        match self {
            Self::Var(slot) => *self = rewrite(*slot),
            Self::Value(..) => {}
            Self::Apply(.., all) => all.iter_mut().for_each(|term| term.rewrite_vars(rewrite)),
        }
    }

    fn visit_vars(&self, visit: &mut impl FnMut(Slot)) {
        match self {
            Self::Var(slot) => visit(*slot),
            Self::Value(..) => {}
            Self::Apply(.., all) => all.iter().for_each(|term| term.visit_vars(visit)),
        }
    }

    fn expr(&self, name: &mut impl FnMut(Slot) -> Var) -> Expr {
        match self {
            Self::Var(slot) => Expr::from(&name(*slot)),
            Self::Value(SortId::BOOL, value) => Expr::bool(*value != 0),
            Self::Value(sort, element) => ExprKind::Enumerated(*sort, *element).into(),
            Self::Apply(symbol, _, all) => Expr::apply(*symbol, all.iter().map(|t| t.expr(name))),
        }
    }
}

/// A literal of a clause. No variable is both bound in one and free in another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Form {
    Holds(SymbolId, Vec<Term>),
    Equal([Term; 2]),
    Not(Box<Form>),
    /// Some element makes all of these true.
    Exists(Slot, Vec<Form>),
}

impl std::ops::Not for Form {
    type Output = Self;

    fn not(self) -> Self {
        if let Self::Not(inner) = self { *inner } else { Self::Not(Box::new(self)) }
    }
}

impl Form {
    /// Of an atom or its negation.
    pub fn terms(&self) -> &[Term] {
        match self {
            Self::Holds(_, terms) => terms,
            Self::Equal(terms) => terms,
            Self::Not(inner) => inner.terms(),
            Self::Exists(..) => &[],
        }
    }

    /// Adds each occurrence of a free variable, in the order of [`Self::rewrite_vars`].
    pub fn collect_free(&self, free: &mut Vec<Slot>) {
        match self {
            Self::Not(inner) => inner.collect_free(free),
            Self::Exists(bound, parts) => {
                parts.iter().for_each(|part| part.collect_free(free));
                free.retain(|slot| slot != bound);
            }
            _ => self.terms().iter().for_each(|term| term.visit_vars(&mut |slot| free.push(slot))),
        }
    }

    pub fn rewrite_vars(&mut self, rewrite: &mut impl FnMut(Slot) -> Term) {
        match self {
            Self::Holds(_, terms) => terms.iter_mut().for_each(|term| term.rewrite_vars(rewrite)),
            Self::Equal(terms) => terms.iter_mut().for_each(|term| term.rewrite_vars(rewrite)),
            Self::Not(inner) => inner.rewrite_vars(rewrite),
            Self::Exists(_, parts) => parts.iter_mut().for_each(|part| part.rewrite_vars(rewrite)),
        }
    }

    pub fn expr(&self, name: &mut impl FnMut(Slot) -> Var) -> Expr {
        match self {
            Self::Holds(symbol, all) => Expr::apply(*symbol, all.iter().map(|t| t.expr(name))),
            Self::Equal([left, right]) => Expr::equal(left.expr(name), right.expr(name)),
            Self::Exists(slot, parts) => {
                Expr::exists(vec![name(*slot)], Expr::and(parts.iter().map(|p| p.expr(name))))
            }
            Self::Not(inner) => match &**inner {
                Self::Exists(slot, parts) => {
                    let denied = parts.iter().map(|part| !part.clone()).collect_vec();
                    Expr::forall(vec![name(*slot)], implication(&denied, name))
                }
                atom => !atom.expr(name),
            },
        }
    }
}

/// A disjunction, for all values of its free variables.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Clause(pub Vec<Form>);

impl Clause {
    pub fn occurrences(&self) -> Vec<Slot> {
        let mut free = Vec::new();
        self.0.iter().for_each(|form| form.collect_free(&mut free));
        free
    }

    /// As people write it: an implication, with variables named after their sorts.
    pub fn formula(&self, signature: &Signature) -> Expr {
        let mut forms = self.0.clone();
        while let Some((at, (slot, term))) =
            forms.iter().enumerate().find_map(|(at, form)| Some((at, definition(form)?)))
        {
            forms.remove(at);
            let mut replace = |each| if each == slot { term.clone() } else { Term::Var(each) };
            forms.iter_mut().for_each(|form| form.rewrite_vars(&mut replace));
        }
        let mut named: Vec<(Slot, Var)> = Vec::new();
        let body = implication(&forms, &mut |slot| {
            if let Some((_, var)) = named.iter().find(|(known, _)| *known == slot) {
                return var.clone();
            }
            let is_taken = |name: &String| {
                named.iter().any(|(_, var)| *var.name == **name)
                    || signature.symbol_named(name).is_some()
            };
            let initial = signature[slot.sort].name.chars().find(char::is_ascii_alphabetic);
            let initial = initial.unwrap_or('x').to_ascii_uppercase();
            let name = (0..).map(|rank| format!("{initial}{rank}")).find(|name| !is_taken(name));
            let var = Var::new(name.expect("names do not run out"), slot.sort);
            named.push((slot, var.clone()));
            var
        });
        Expr::forall(body.free_vars(), body)
    }
}

/// A literal `t != X` lets `t` stand for `X` in the rest of its clause.
fn definition(form: &Form) -> Option<(Slot, Term)> {
    let Form::Not(inner) = form else { return None };
    let Form::Equal([a, b]) = &**inner else { return None };
    [(a, b), (b, a)].into_iter().find_map(|sides| match sides {
        (Term::Var(slot), term) if !term.mentions(*slot) => Some((*slot, term.clone())),
        _ => None,
    })
}

fn implication(disjuncts: &[Form], name: &mut impl FnMut(Slot) -> Var) -> Expr {
    let (negative, positive): (Vec<_>, Vec<_>) =
        disjuncts.iter().partition(|form| matches!(form, Form::Not(_)));
    let premise = Expr::and(negative.into_iter().map(|form| (!form.clone()).expr(name)));
    Expr::implies(premise, Expr::or(positive.into_iter().map(|form| form.expr(name))))
}
