//! From the user's formulas to the normal form.

use itertools::Itertools;
use orrery_logic::{Expr, ExprKind, Quantifier, SortId, SymbolId, Var};

use super::{Cases, Encoder, Fact, Facts, Formulas, Meaning, State, Term, TermNode, Terms};

/// An `if` inside a term is lifted to the enclosing formula, unless that would make more cases.
const MOST_CASES: usize = 8;

pub(super) struct Translator<'a, 'p> {
    encoder: &'a mut Encoder<'p>,
    state: State,
    /// A variable's slot is its position here.
    scope: Vec<Var>,
}

impl<'p> Encoder<'p> {
    pub(super) fn translator(&mut self, state: State, scope: &[Var]) -> Translator<'_, 'p> {
        Translator { encoder: self, state, scope: scope.to_vec() }
    }
}

impl Translator<'_, '_> {
    fn formulas(&mut self) -> &mut Formulas {
        &mut self.encoder.formulas
    }

    pub fn meaning(&mut self, body: &Expr, is_relation: bool) -> Meaning {
        if is_relation {
            Meaning::Formula(self.shared(body))
        } else {
            Meaning::Term(self.term(body))
        }
    }

    fn shared(&mut self, expr: &Expr) -> Fact {
        let fact = self.formula(expr);
        self.formulas().shared(fact)
    }

    pub fn formula(&mut self, expr: &Expr) -> Fact {
        match expr.kind() {
            ExprKind::Bool(value) => Fact::TRUE.is(*value),
            ExprKind::Enumerated(_, element) => Fact::TRUE.is(*element != 0),
            ExprKind::Var(var) => {
                let (var, truth) = (self.var(var), self.formulas().value(SortId::BOOL, 1));
                self.formulas().equal(var, truth)
            }
            ExprKind::Apply(symbol, arguments) => self.apply(*symbol, arguments).into_formula(),
            ExprKind::Equal(a, b) if self.is_formula(a) => {
                let (a, b) = (self.shared(a), self.shared(b));
                self.formulas().ite(a, b, !b)
            }
            ExprKind::Equal(a, b) => {
                let equal = |formulas: &mut Formulas, terms: &[Term]| {
                    Meaning::Formula(formulas.equal(terms[0], terms[1]))
                };
                self.by_cases([a, b], equal).into_formula()
            }
            ExprKind::Not(inner) => !self.formula(inner),
            ExprKind::And(parts) | ExprKind::Or(parts) => {
                let sign = matches!(expr.kind(), ExprKind::And(_));
                let parts: Facts = parts.iter().map(|part| self.formula(part).is(sign)).collect();
                self.formulas().and(parts).is(sign)
            }
            ExprKind::Implies(a, b) => {
                let parts = [!self.formula(a), self.formula(b)];
                self.formulas().or(parts)
            }
            ExprKind::Ite(condition, then, otherwise) => {
                let condition = self.shared(condition);
                let (then, otherwise) = (self.formula(then), self.formula(otherwise));
                self.formulas().ite(condition, then, otherwise)
            }
            ExprKind::Quantified(quantifier, ..) => self.quantified(*quantifier, expr),
        }
    }

    fn quantified(&mut self, quantifier: Quantifier, mut body: &Expr) -> Fact {
        let outer = self.scope.len();
        while let ExprKind::Quantified(inner_quantifier, vars, inner) = body.kind()
            && *inner_quantifier == quantifier
        {
            self.scope.extend_from_slice(vars);
            body = inner;
        }
        let sign = quantifier == Quantifier::Forall;
        let body = self.formula(body).is(sign);
        let formulas = &mut self.encoder.formulas;
        let bound = self.scope.drain(outer..).zip(outer..);
        let vars: Terms = bound.map(|(var, slot)| formulas.var(slot, var.sort)).collect();
        formulas.forall(&vars, body).is(sign)
    }

    fn term(&mut self, expr: &Expr) -> Cases {
        let cases = match expr.kind() {
            ExprKind::Var(var) => Cases::from_slice(&[(Fact::TRUE, self.var(var))]),
            ExprKind::Enumerated(sort, element) => {
                Cases::from_slice(&[(Fact::TRUE, self.formulas().value(*sort, *element))])
            }
            ExprKind::Apply(symbol, arguments) if !self.is_formula(expr) => {
                self.apply(*symbol, arguments).into_cases()
            }
            ExprKind::Ite(condition, then, otherwise) => {
                let condition = self.shared(condition);
                let branches = [(condition, then), (!condition, otherwise)]
                    .map(|(condition, branch)| (condition, Meaning::Term(self.term(branch))));
                self.formulas().merge(branches).into_cases()
            }
            _ => {
                let fact = self.shared(expr);
                let [no, yes] = [0, 1].map(|value| self.formulas().value(SortId::BOOL, value));
                let cases = [(fact, yes), (!fact, no)].into_iter();
                cases.filter(|case| case.0 != Fact::FALSE).collect()
            }
        };
        self.formulas().shared_cases(cases, MOST_CASES)
    }

    fn is_formula(&self, expr: &Expr) -> bool {
        self.encoder.protocol.signature.sort_of(expr) == SortId::BOOL
    }

    fn var(&mut self, var: &Var) -> Term {
        match self.scope.iter().rposition(|bound| bound.name == var.name) {
            Some(slot) => self.formulas().var(slot, var.sort),
            None => self.encoder.free_var(var),
        }
    }

    fn apply(&mut self, symbol: SymbolId, arguments: &[Expr]) -> Meaning {
        let meaning = self.encoder.meaning(symbol, self.state);
        self.by_cases(arguments, |formulas, terms| formulas.instantiate(&meaning, terms))
    }

    /// Builds on every combination of the cases of `arguments`.
    fn by_cases<'e>(
        &mut self,
        arguments: impl IntoIterator<Item = &'e Expr>,
        build: impl Fn(&mut Formulas, &[Term]) -> Meaning,
    ) -> Meaning {
        let mut combinations = 1;
        let mut alternatives = Vec::new();
        for argument in arguments {
            let cases = self.term(argument);
            let cases = self.formulas().shared_cases(cases, MOST_CASES / combinations);
            combinations *= cases.len();
            alternatives.push(cases);
        }
        let formulas = self.formulas();
        if combinations == 1 {
            let terms: Terms = alternatives.iter().map(|cases| cases[0].1).collect();
            return build(formulas, &terms);
        }
        let mut branches = Vec::new();
        for combination in alternatives.into_iter().multi_cartesian_product() {
            let (conditions, terms): (Facts, Terms) = combination.into_iter().unzip();
            branches.push((formulas.and(conditions), build(formulas, &terms)));
        }
        formulas.merge(branches)
    }
}

impl Formulas {
    fn ite(&mut self, condition: Fact, then: Fact, otherwise: Fact) -> Fact {
        let halves = [self.or([!condition, then]), self.or([condition, otherwise])];
        self.and(halves)
    }

    fn instantiate(&mut self, meaning: &Meaning, arguments: &[Term]) -> Meaning {
        let mut replace = |formulas: &mut Self, term| match formulas[term] {
            TermNode::Var(slot, _) => Some(arguments[slot]),
            TermNode::Apply(..) => formulas.term_summary(term).vars.is_empty().then_some(term),
        };
        match meaning {
            _ if arguments.is_empty() => meaning.clone(),
            Meaning::Formula(fact) => Meaning::Formula(self.rewrite(*fact, &mut replace)),
            Meaning::Term(cases) => Meaning::Term(self.rewrite_cases(cases, &mut replace)),
        }
    }

    /// The meaning that is each branch under its condition. Exactly one condition must hold.
    pub(super) fn merge(&mut self, branches: impl IntoIterator<Item = (Fact, Meaning)>) -> Meaning {
        let (mut alternatives, mut merged) = (Facts::new(), Cases::new());
        for (condition, meaning) in branches {
            match meaning {
                Meaning::Formula(fact) => alternatives.push(self.and([condition, fact])),
                Meaning::Term(cases) => {
                    merged.extend(cases.iter().map(|case| (self.and([condition, case.0]), case.1)));
                }
            }
        }
        if alternatives.is_empty() {
            merged.retain(|case| case.0 != Fact::FALSE);
            Meaning::Term(merged)
        } else {
            Meaning::Formula(self.or(alternatives))
        }
    }
}

impl Meaning {
    fn into_formula(self) -> Fact {
        let Self::Formula(fact) = self else { unreachable!("formulas are well sorted") };
        fact
    }

    fn into_cases(self) -> Cases {
        let Self::Term(cases) = self else { unreachable!("formulas are well sorted") };
        cases
    }
}
