//! Closing a formula into a head: quantifiers, pushed as far in as they go, and names for what
//! is too large to copy.

use super::{Cases, Fact, Facts, Formulas, Kind, Node, Term, Terms};

/// Anything larger is named before it is copied. That keeps a chain of definitions linear in
/// size, and bounds the depth of every walk.
const LARGEST_COPY: usize = 300;

impl Formulas {
    pub fn forall(&mut self, vars: &[Term], body: Fact) -> Fact {
        let used = &self.summary(body).vars;
        let vars: Terms = vars.iter().copied().filter(|var| used.contains(var)).collect();
        if vars.is_empty() {
            return body;
        }
        let parts = self.conjuncts(body);
        if parts.len() > 1 {
            let parts: Facts = parts.iter().map(|&part| self.forall(&vars, part)).collect();
            return self.and(parts);
        }
        let premises = self.conjuncts(!body);
        if let Some((var, value)) = premises.iter().find_map(|&p| self.solved_var(&vars, p)) {
            let body = self.rewrite(body, &mut |_, term| (term == var).then_some(value));
            return self.forall(&vars, body);
        }
        let groups = self.independent_groups(&vars, &premises);
        if groups.len() == 1 {
            return self.close(&vars, body);
        }
        let mut alternatives = Facts::new();
        for group in groups {
            let body = !self.and(group);
            alternatives.push(self.forall(&vars, body));
        }
        self.or(alternatives)
    }

    /// A premise `var = value` leaves the variable one value.
    fn solved_var(&self, vars: &[Term], premise: Fact) -> Option<(Term, Term)> {
        let Node::Equal(a, b) = self[premise] else { return None };
        [(a, b), (b, a)].into_iter().find(|(var, value)| {
            premise.is_positive()
                && vars.contains(var)
                && !self.term_summary(*value).vars.contains(var)
        })
    }

    /// Splits `parts`, in order, so that no two groups share one of `vars`.
    fn independent_groups(&self, vars: &[Term], parts: &[Fact]) -> Vec<Facts> {
        let mut group_of: Vec<usize> = (0..parts.len()).collect();
        for var in vars {
            let users = (0..parts.len()).filter(|&at| self.summary(parts[at]).vars.contains(var));
            let mut joined: Vec<usize> = users.map(|at| group_of[at]).collect();
            joined.sort_unstable();
            for group in group_of.iter_mut().filter(|group| joined.binary_search(group).is_ok()) {
                *group = joined[0];
            }
        }
        let mut groups = vec![Facts::new(); parts.len()];
        group_of.iter().zip(parts).for_each(|(&group, &part)| groups[group].push(part));
        groups.retain(|group| !group.is_empty());
        groups
    }

    /// Each largest term without a bound variable becomes an argument.
    fn close(&mut self, vars: &[Term], body: Fact) -> Fact {
        let (mut bound, mut arguments) = (Terms::new(), Terms::new());
        let body = self.rewrite(body, &mut |this, term| {
            let is_inside = this.term_summary(term).vars.iter().any(|var| vars.contains(var));
            let slot = if vars.contains(&term) {
                position_or_push(&mut bound, term)
            } else if is_inside || this.is_value(term) {
                return None;
            } else {
                vars.len() + position_or_push(&mut arguments, term)
            };
            Some(this.var(slot, this.sort_of(term)))
        });
        let vars = bound.iter().map(|&var| self.sort_of(var)).collect();
        let head = self.define(Kind::Forall { vars, body }, &arguments);
        self.atom(head, arguments)
    }

    /// An equivalent fact that is small enough to copy.
    pub fn shared(&mut self, fact: Fact) -> Fact {
        if self.summary(fact).size > LARGEST_COPY { self.named(fact) } else { fact }
    }

    pub fn named(&mut self, fact: Fact) -> Fact {
        let arguments = self.summary(fact).vars.clone();
        let body = self.rewrite(fact, &mut to_slots(&arguments));
        let head = self.define(Kind::Relation(body), &arguments);
        self.atom(head, arguments)
    }

    /// Equivalent cases that are small enough to copy, and at most `most` in number.
    pub fn shared_cases(&mut self, cases: Cases, most: usize) -> Cases {
        let summaries =
            || cases.iter().flat_map(|case| [self.summary(case.0), self.term_summary(case.1)]);
        if cases.len() <= most && summaries().map(|s| s.size).sum::<usize>() <= LARGEST_COPY {
            return cases;
        }
        let mut arguments: Terms = summaries().flat_map(|summary| summary.vars.clone()).collect();
        arguments.sort_unstable();
        arguments.dedup();
        let cases = self.rewrite_cases(&cases, &mut to_slots(&arguments));
        let head = self.define(Kind::Function(cases), &arguments);
        Cases::from_slice(&[(Fact::TRUE, self.apply(head, arguments))])
    }

    pub(super) fn rewrite_cases(
        &mut self,
        cases: &Cases,
        replace: &mut impl FnMut(&mut Self, Term) -> Option<Term>,
    ) -> Cases {
        let rewrite = |&(condition, term)| {
            (self.rewrite(condition, replace), self.rewrite_term(term, replace))
        };
        cases.iter().map(rewrite).collect()
    }
}

fn to_slots(vars: &[Term]) -> impl FnMut(&mut Formulas, Term) -> Option<Term> {
    |formulas, term| {
        let slot = vars.iter().position(|&var| var == term)?;
        Some(formulas.var(slot, formulas.sort_of(term)))
    }
}

fn position_or_push(terms: &mut Terms, term: Term) -> usize {
    terms.iter().position(|&other| other == term).unwrap_or_else(|| {
        terms.push(term);
        terms.len() - 1
    })
}
