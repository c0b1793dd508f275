//! The check behind every refutation.
//!
//! The search hands over the inferences it made, but none of its clauses. Each inference names a
//! formula that is valid by construction. This module builds those formulas again, with an
//! encoding of its own, and a fresh varisat must find that they contradict the query.

use orrery_logic::{Budget, Exhausted, SortId};
use orrery_sat::{Cnf, Lit, Var};
use rustc_hash::FxHashMap;

use crate::normal::{Fact, Formulas, Head, Kind, Node, Term, TermNode};
use crate::tuples::{Tuple, Tuples};

const WORK_PER_INFERENCE: u64 = 60;

/// The numbers are those of [`Certificate::apps`] and [`Certificate::instances`].
#[derive(Clone, Copy)]
pub enum Inference {
    /// A true quantifier holds at these terms.
    Instance(u32),
    /// What follows from the definition of a term, or of an atom that has this value.
    Unfold(u32, bool),
    Transitivity([u32; 3]),
    Congruence(u32, u32),
}

pub struct Certificate<'a> {
    /// Ground terms and atoms: a head, and then the numbers of its arguments.
    pub apps: &'a Tuples,
    /// An atom, and then the terms for its variables.
    pub instances: &'a Tuples,
    pub inferences: &'a [Inference],
}

impl Certificate<'_> {
    pub fn refutes(
        &self,
        formulas: &Formulas,
        facts: &[Fact],
        budget: &Budget,
    ) -> Result<bool, Exhausted> {
        let mut checker = Checker {
            formulas,
            apps: self.apps.clone(),
            atoms: FxHashMap::default(),
            var_count: 1,
            cnf: Cnf::default(),
        };
        facts.iter().for_each(|&fact| checker.require(Lit::TRUE, fact, &[]));
        for &inference in self.inferences {
            budget.spend(WORK_PER_INFERENCE)?;
            let is_valid = match inference {
                Inference::Instance(id) => checker.instance(self.instances.get(id)),
                Inference::Unfold(app, value) => checker.unfold(app, value),
                Inference::Transitivity(terms) => checker.transitivity(terms),
                Inference::Congruence(a, b) => checker.congruence(a, b),
            };
            if !is_valid {
                return Ok(false);
            }
        }
        checker.cnf.confirm_unsat(&[], budget)
    }
}

struct Checker<'a> {
    formulas: &'a Formulas,
    apps: Tuples,
    /// An atom is keyed by its own number twice, and an equality by those of its sides.
    atoms: FxHashMap<(u32, u32), Lit>,
    var_count: usize,
    cnf: Cnf,
}

impl Checker<'_> {
    fn instance(&mut self, instance: &[u32]) -> bool {
        let (atom, terms) = (instance[0], &instance[1..]);
        let (head, arguments) = self.parts(atom);
        let Kind::Forall { vars, body } = &self.formulas[head].kind else { return false };
        if !terms.iter().map(|&term| self.sort(term)).eq(vars.iter().copied().map(Some)) {
            return false;
        }
        let quantifier = self.variable((atom, atom));
        self.require(quantifier, *body, &terms.iter().copied().chain(arguments).collect::<Tuple>());
        true
    }

    fn unfold(&mut self, app: u32, value: bool) -> bool {
        let (head, arguments) = self.parts(app);
        let formulas = self.formulas;
        match &formulas[head].kind {
            Kind::Relation(body) => {
                let atom = self.variable((app, app));
                self.require(atom.is(value), body.is(value), &arguments);
            }
            Kind::Forall { .. } if value => return false,
            Kind::Forall { vars, body } => {
                let witnesses = (0..vars.len()).map(|at| self.app(head.witness(at), &arguments));
                let slots: Tuple = witnesses.chain(arguments.iter().copied()).collect();
                let atom = self.variable((app, app));
                self.require(!atom, !*body, &slots);
            }
            Kind::Function(cases) => {
                for &(condition, result) in cases {
                    let result = self.term(result, &arguments);
                    let clause = [self.lit(!condition, &arguments), self.equal(app, result)];
                    self.cnf.add(clause);
                }
            }
            Kind::Free(_) | Kind::Value(_) | Kind::Witness => {}
        }
        if let Some(sort) = self.sort(app).filter(|&sort| formulas.is_enumerated(sort)) {
            let members: Vec<u32> =
                formulas.members(sort).iter().map(|&m| self.app(m, &[])).collect();
            let clause: Vec<Lit> = members.iter().map(|&member| self.equal(app, member)).collect();
            self.cnf.add(clause);
        }
        true
    }

    fn transitivity(&mut self, [a, b, c]: [u32; 3]) -> bool {
        let clause = [!self.equal(a, b), !self.equal(b, c), self.equal(a, c)];
        self.cnf.add(clause);
        self.sort(a).is_some() && self.sort(a) == self.sort(b) && self.sort(b) == self.sort(c)
    }

    fn congruence(&mut self, a: u32, b: u32) -> bool {
        let ((head, left), (other_head, right)) = (self.parts(a), self.parts(b));
        let differences: Vec<Lit> =
            left.iter().zip(right).map(|(&x, y)| !self.equal(x, y)).collect();
        let differences = differences.iter().copied();
        if self.sort(a).is_some() {
            let equal = self.equal(a, b);
            self.cnf.add(differences.chain([equal]));
        } else {
            let (a, b) = (self.variable((a, a)), self.variable((b, b)));
            for value in [true, false] {
                self.cnf.add(differences.clone().chain([!a.is(value), b.is(value)]));
            }
        }
        head == other_head
    }

    /// Adds that `premise` implies `fact`.
    fn require(&mut self, premise: Lit, fact: Fact, slots: &[u32]) {
        for part in self.formulas.conjuncts(fact) {
            let denials = self.formulas.conjuncts(!part);
            let clause: smallvec::SmallVec<[Lit; 8]> =
                denials.iter().map(|&denial| self.lit(!denial, slots)).collect();
            if !clause.contains(&Lit::TRUE) {
                self.cnf.add(clause.into_iter().chain([!premise]));
            }
        }
    }

    /// A literal that implies `fact`.
    fn lit(&mut self, fact: Fact, slots: &[u32]) -> Lit {
        match &self.formulas[fact] {
            Node::And(_) => {
                let gate = self.fresh();
                self.require(gate, fact, slots);
                gate
            }
            Node::Atom(head, arguments) => {
                let atom = self.apply(*head, arguments, slots);
                self.variable((atom, atom)).is(fact.is_positive())
            }
            Node::Equal(a, b) => {
                let (a, b) = (self.term(*a, slots), self.term(*b, slots));
                self.equal(a, b).is(fact.is_positive())
            }
        }
    }

    fn equal(&mut self, a: u32, b: u32) -> Lit {
        let value = |term| match self.formulas[Head(self.apps.get(term)[0])].kind {
            Kind::Value(element) => Some(element),
            _ => None,
        };
        match value(a).zip(value(b)) {
            _ if a == b => Lit::TRUE,
            Some((a, b)) => Lit::TRUE.is(a == b),
            None => self.variable((a.min(b), a.max(b))),
        }
    }

    fn variable(&mut self, key: (u32, u32)) -> Lit {
        self.atoms.get(&key).copied().unwrap_or_else(|| {
            let lit = self.fresh();
            self.atoms.insert(key, lit);
            lit
        })
    }

    fn fresh(&mut self) -> Lit {
        self.var_count += 1;
        Var::from_index(self.var_count - 1).lit(true)
    }

    fn term(&mut self, term: Term, slots: &[u32]) -> u32 {
        match &self.formulas[term] {
            TermNode::Var(slot, _) => slots[*slot],
            TermNode::Apply(head, arguments) => self.apply(*head, arguments, slots),
        }
    }

    fn apply(&mut self, head: Head, arguments: &[Term], slots: &[u32]) -> u32 {
        let arguments: Tuple = arguments.iter().map(|&term| self.term(term, slots)).collect();
        self.app(head, &arguments)
    }

    fn app(&mut self, head: Head, arguments: &[u32]) -> u32 {
        let mut key = Tuple::from_slice(&[head.0]);
        key.extend_from_slice(arguments);
        self.apps.intern(&key).0
    }

    fn parts(&self, app: u32) -> (Head, Tuple) {
        let tuple = self.apps.get(app);
        (Head(tuple[0]), Tuple::from_slice(&tuple[1..]))
    }

    fn sort(&self, app: u32) -> Option<SortId> {
        self.formulas[Head(self.apps.get(app)[0])].result
    }
}
