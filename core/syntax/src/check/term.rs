//! From a written term to a well-sorted one.

use orrery_logic::{Expr, Role, SortId, SortKind, Span};

use super::sorts::{BOOL, Inferred};
use super::{Checker, States, symbol};
use crate::ast::{Binder, Name, Operator, Term, TermKind};
use crate::{Dialect, Language};

impl Checker<'_> {
    pub(super) fn term(&mut self, term: &Term, expected: Inferred) -> Expr {
        self.context.draft.work += usize::from(self.is_building);
        let formula = match &term.kind {
            TermKind::Apply { name, arguments, primed } => {
                return self.apply(name, arguments, *primed, expected);
            }
            TermKind::Numeral(digits) => return self.numeral(digits, term.span, expected),
            TermKind::Let(binder, parts) => return self.let_in(binder, parts, expected),
            TermKind::OtherState(inner) => return self.other_state(inner, term.span, expected),
            TermKind::Ascribe(inner, name) => {
                let sort = self.annotated(Some(name));
                self.unify(term.span, "this", sort, expected);
                return self.term(inner, sort);
            }
            TermKind::Ite(parts) => {
                let [condition, then, otherwise] = &**parts;
                let (condition, then) = (self.formula(condition), self.term(then, expected));
                return Expr::ite(condition, then, self.term(otherwise, expected));
            }
            TermKind::Broken => return self.give_up(),
            TermKind::Bool(value) => Expr::bool(*value),
            TermKind::Not(inner) => !self.formula(inner),
            TermKind::And(parts) => Expr::and(self.terms(parts, BOOL)),
            TermKind::Or(parts) => Expr::or(self.terms(parts, BOOL)),
            TermKind::Binary(operator, sides) => self.binary(*operator, sides, term.span),
            TermKind::Distinct(parts) => self.distinct(parts, term.span),
            TermKind::Quantified(quantifier, binders, body) => {
                let outer = self.bound.len();
                let vars = self.bind(binders, term.span);
                let body = self.formula(body);
                self.bound.truncate(outer);
                Expr::quantified(*quantifier, vars, body)
            }
        };
        self.unify(term.span, "this", BOOL, expected);
        formula
    }

    fn terms(&mut self, terms: &[Term], expected: Inferred) -> Vec<Expr> {
        terms.iter().map(|term| self.term(term, expected)).collect()
    }

    pub(super) fn give_up(&mut self) -> Expr {
        self.failed = true;
        Expr::bool(true)
    }

    pub(super) fn expect_sort(&mut self, name: &Name, actual: Inferred, expected: Inferred) {
        self.unify(name.span, &name.text, actual, expected);
    }

    fn unify(&mut self, span: Span, subject: &str, actual: Inferred, expected: Inferred) {
        let Err((actual, expected)) = self.sorts.unify(actual, expected) else { return };
        let word = self.context.language().sort_word();
        let describe = |sort: SortId| match sort {
            SortId::BOOL => "a formula".to_owned(),
            _ => format!("a value of {word} `{}`", self.context.draft.signature[sort].name),
        };
        let subject = if subject == "this" { subject.to_owned() } else { format!("`{subject}`") };
        let (actual, expected) = (describe(actual), describe(expected));
        self.fail(span, format!("{subject} is {actual}, but {expected} is needed here"));
    }

    fn binary(&mut self, operator: Operator, sides: &[Term; 2], span: Span) -> Expr {
        let is_connective = matches!(operator, Operator::Implies | Operator::Iff);
        let sort = if is_connective { BOOL } else { self.sorts.fresh() };
        let [left, right] = sides.each_ref().map(|side| self.term(side, sort));
        match operator {
            Operator::Implies => Expr::implies(left, right),
            Operator::Iff | Operator::Equal => Expr::equal(left, right),
            Operator::NotEqual => !Expr::equal(left, right),
            Operator::Less => self.ordered([left, right], false, sort, span),
            Operator::AtMost => self.ordered([left, right], true, sort, span),
            Operator::Greater => self.ordered([right, left], false, sort, span),
            Operator::AtLeast => self.ordered([right, left], true, sort, span),
        }
    }

    /// Ivy has one order a sort, `<`, and defines the other three comparisons by it.
    fn ordered(&mut self, sides: [Expr; 2], or_equal: bool, sort: Inferred, span: Span) -> Expr {
        if self.context.language() == Language::Mypyvy {
            self.context.report.refuse(span, "integer comparisons: declare an order as a relation");
            return self.give_up();
        }
        if !self.is_building {
            return Expr::bool(true);
        }
        let less = self.context.less_than(self.solved(sort), span);
        if !or_equal {
            return Expr::apply(less, sides);
        }
        let [low, high] = sides.map(|side| self.shared(side));
        Expr::or([Expr::apply(less, [low.clone(), high.clone()]), Expr::equal(low, high)])
    }

    fn numeral(&mut self, digits: &str, span: Span, sort: Inferred) -> Expr {
        if !self.is_building {
            self.overloads.push((Name { text: digits.to_owned(), span }, sort));
            return Expr::bool(true);
        }
        let sort = self.solved(sort);
        let declared = &self.context.draft.signature[sort];
        if declared.kind != SortKind::Uninterpreted {
            self.fail(span, format!("`{digits}` is not a value of type `{}`", declared.name));
            return self.give_up();
        }
        let name = Name { text: format!("{digits}:{}", declared.name), span };
        Expr::apply(self.context.overload(symbol(&name, vec![], sort, Role::Immutable)), [])
    }

    fn distinct(&mut self, parts: &[Term], span: Span) -> Expr {
        let sort = self.sorts.fresh();
        let values = self.terms(parts, sort);
        if self.context.spend(values.len().pow(2), span).is_err() {
            return self.give_up();
        }
        let values: Vec<_> = values.into_iter().map(|value| self.shared(value)).collect();
        Expr::and(values.iter().enumerate().flat_map(|(position, a)| {
            values[position + 1..].iter().map(|b| !Expr::equal(a.clone(), b.clone()))
        }))
    }

    fn let_in(&mut self, binder: &Binder, [value, body]: &[Term; 2], expected: Inferred) -> Expr {
        let sort = self.annotated(binder.sort.as_ref());
        let value = self.term(value, sort);
        let value = self.shared(value);
        let variable = self.add_variable(&binder.name, sort, value, body.span);
        self.bound.push(variable);
        let body = self.term(body, expected);
        self.bound.pop();
        body
    }

    /// A form of `value` that is small enough to repeat.
    fn shared(&mut self, value: Expr) -> Expr {
        if self.is_building && !self.failed {
            self.context.draft.share(value)
        } else {
            Expr::bool(true)
        }
    }

    fn other_state(&mut self, inner: &Term, span: Span, expected: Inferred) -> Expr {
        let outer = self.after;
        self.after = self.switched_state(span);
        let value = self.term(inner, expected);
        self.after = outer;
        value
    }

    /// What `after` becomes under `new`, `old` or a prime.
    pub(super) fn switched_state(&mut self, span: Span) -> bool {
        let is_old = self.context.dialect == Dialect::MypyvyOld;
        let marker = if is_old { "`old`" } else { "`new` or a prime" };
        if self.setting.states != States::Two {
            self.fail(span, format!("{marker} belongs in a transition or a `twostate` formula"));
            return false;
        }
        if self.after != is_old {
            self.fail(span, format!("{marker} cannot be nested: there are only two states"));
        }
        !is_old
    }
}
