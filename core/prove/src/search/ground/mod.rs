//! Ground terms, atoms and clauses in one incremental SAT solver.
//!
//! A literal only ever implies its consequences, and each such clause is kept as a [`Rule`] of
//! that literal. So the rules say what a model has to make true once it relies on the literal.

mod unfold;

use orrery_sat::{Lit, Solver};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::certificate::Inference;
use crate::normal::{Fact, Formulas, Head, Kind, Node, Term, TermNode};
use crate::tuples::{Tuple, Tuples};

/// A head applied to ground terms: a term or an atom.
pub type App = u32;

type Lits = SmallVec<[Lit; 8]>;

#[derive(Clone, Copy)]
pub struct AppInfo {
    /// An atom's value. For a term, a true literal whose rules say what the term may equal.
    pub lit: Lit,
    /// How many rounds of instantiation it takes to reach this from the query.
    pub generation: u32,
}

#[derive(Clone, Copy)]
pub enum Stands {
    Gate,
    Atom(App),
    Equal(App, App),
}

#[derive(Clone)]
pub struct Rule {
    pub lits: std::ops::Range<usize>,
    /// The instance that this clause belongs to.
    pub instance: Option<u32>,
    /// The previous rule of the same literal.
    pub previous: Option<u32>,
}

#[derive(Clone, Copy, Default)]
pub struct LitInfo {
    pub last_rule: Option<u32>,
    unfolded: bool,
    /// How much relying on this literal adds to a model.
    pub weight: u8,
}

#[derive(Default)]
pub struct Ground {
    pub solver: Solver,
    /// Each is a head and then its arguments.
    pub apps: Tuples,
    pub info: Vec<AppInfo>,
    /// Each is a quantified atom and then the terms for its variables.
    pub instances: Tuples,
    pub stands_for: Vec<Stands>,
    pub lits: Vec<LitInfo>,
    pub rules: Vec<Rule>,
    pub rule_lits: Vec<Lit>,
    pub inferences: Vec<Inference>,
    equalities: FxHashMap<(App, App), Lit>,
    gates: Tuples,
    gate_lits: Vec<Lit>,
    lemmas: Tuples,
    /// What has still to be unfolded, with its sign and the generation of the terms that creates.
    pending: Vec<(App, bool, u32)>,
    /// That of the terms now being created.
    generation: u32,
}

impl Ground {
    pub fn new() -> Self {
        let lits = vec![LitInfo::default(); 2];
        Self { stands_for: vec![Stands::Gate], lits, ..Self::default() }
    }

    pub fn head(&self, app: App) -> Head {
        Head(self.apps.get(app)[0])
    }

    pub fn arguments(&self, app: App) -> &[App] {
        &self.apps.get(app)[1..]
    }

    pub fn generation(&self, app: App) -> u32 {
        self.info[app as usize].generation
    }

    /// A literal that implies the closed `fact`.
    pub fn assumption(&mut self, formulas: &Formulas, fact: Fact) -> Lit {
        self.generation = 0;
        self.lit(formulas, fact, &[])
    }

    pub fn constant(&mut self, formulas: &Formulas, head: Head) -> App {
        self.app(formulas, &[head.0])
    }

    /// Adds the body of a quantified atom at `terms`, and says whether that is new.
    pub fn instantiate(&mut self, formulas: &Formulas, atom: App, terms: &[App]) -> bool {
        let key: Tuple = [atom].iter().chain(terms).copied().collect();
        let (instance, is_new) = self.instances.intern(&key);
        if is_new && let Kind::Forall { body, .. } = formulas[self.head(atom)].kind {
            self.generation = 1 + key.iter().map(|&app| self.generation(app)).max().unwrap_or(0);
            let slots: Tuple = terms.iter().chain(self.arguments(atom)).copied().collect();
            let lit = self.info[atom as usize].lit;
            let clause = self.disjuncts(formulas, body, &slots);
            self.add_rule(lit, &clause, Some(instance));
            self.inferences.push(Inference::Instance(instance));
        }
        is_new
    }

    /// Adds `a = b & b = c -> a = c`.
    pub fn add_transitivity(&mut self, formulas: &Formulas, [a, b, c]: [App; 3]) {
        if self.lemmas.intern(&[a.min(c), b, a.max(c)]).1 {
            let [ab, bc, ac] = [(a, b), (b, c), (a, c)].map(|(x, y)| self.equal(formulas, x, y));
            self.solver.add_clause([!ab, !bc, ac]);
            self.inferences.push(Inference::Transitivity([a, b, c]));
        }
    }

    /// Adds that two applications of one head agree if their arguments do.
    pub fn add_congruence(&mut self, formulas: &Formulas, a: App, b: App) {
        if !self.lemmas.intern(&[a.min(b), a.max(b)]).1 {
            return;
        }
        let mut differences = Lits::new();
        for at in 0..self.arguments(a).len() {
            differences.push(!self.equal(formulas, self.arguments(a)[at], self.arguments(b)[at]));
        }
        let differences = differences.iter().copied();
        if formulas[self.head(a)].result.is_some() {
            let equal = self.equal(formulas, a, b);
            self.solver.add_clause(differences.chain([equal]));
        } else {
            let [a, b] = [a, b].map(|atom| self.info[atom as usize].lit);
            self.solver.add_clause(differences.clone().chain([!a, b]));
            self.solver.add_clause(differences.chain([a, !b]));
        }
        self.inferences.push(Inference::Congruence(a, b));
    }

    /// Whether the solver's model has an atom that says so.
    pub fn is_assigned_equal(&self, a: App, b: App) -> bool {
        a == b || self.equalities.get(&(a.min(b), a.max(b))).is_some_and(|&l| self.solver.value(l))
    }

    pub fn new_lit(&mut self, stands: Stands, weights: [u8; 2]) -> Lit {
        self.stands_for.push(stands);
        self.lits.extend(weights.map(|weight| LitInfo { weight, ..LitInfo::default() }));
        self.solver.new_lit()
    }

    /// Adds that `lit` implies one of `clause`.
    pub fn add_rule(&mut self, lit: Lit, clause: &[Lit], instance: Option<u32>) {
        if clause.contains(&Lit::TRUE) {
            return;
        }
        self.solver.add_clause(clause.iter().copied().chain([!lit]));
        let lits = self.rule_lits.len()..self.rule_lits.len() + clause.len();
        self.rule_lits.extend_from_slice(clause);
        let previous = self.lits[lit.index()].last_rule.replace(self.rules.len() as u32);
        self.rules.push(Rule { lits, instance, previous });
    }

    fn lit(&mut self, formulas: &Formulas, fact: Fact, slots: &[App]) -> Lit {
        let sign = fact.is_positive();
        match &formulas[fact] {
            Node::And(parts) => {
                let inputs = self.junction(formulas, parts, sign, slots);
                self.gate(inputs, sign)
            }
            Node::Atom(head, arguments) => {
                let atom = self.apply(formulas, *head, arguments, slots);
                let lit = self.info[atom as usize].lit.is(sign);
                let unfolds = match formulas[*head].kind {
                    Kind::Forall { .. } => !sign,
                    Kind::Relation(_) => true,
                    _ => false,
                };
                if unfolds && !std::mem::replace(&mut self.lits[lit.index()].unfolded, true) {
                    self.pending.push((atom, sign, self.generation));
                }
                lit
            }
            Node::Equal(a, b) => {
                let (a, b) = (self.term(formulas, *a, slots), self.term(formulas, *b, slots));
                self.equal(formulas, a, b).is(sign)
            }
        }
    }

    /// The inputs of a conjunction of `parts` or, if `sign` is false, of its negation's clause.
    fn junction(&mut self, formulas: &Formulas, parts: &[Fact], sign: bool, slots: &[App]) -> Lits {
        let mut inputs = Lits::new();
        for part in parts {
            let lit = self.lit(formulas, part.is(sign), slots);
            if lit == Lit::FALSE.is(sign) {
                return Lits::from_slice(&[lit]);
            } else if lit != Lit::TRUE.is(sign) {
                inputs.push(lit);
            }
        }
        inputs
    }

    fn disjuncts(&mut self, formulas: &Formulas, fact: Fact, slots: &[App]) -> Lits {
        self.junction(formulas, &formulas.conjuncts(!fact), false, slots)
    }

    fn gate(&mut self, mut inputs: Lits, is_and: bool) -> Lit {
        inputs.sort_unstable();
        inputs.dedup();
        if inputs.len() <= 1 {
            return inputs.pop().unwrap_or(Lit::TRUE.is(is_and));
        }
        let key: Tuple = inputs.iter().map(|l| l.index() as u32).chain([is_and.into()]).collect();
        let (gate, is_new) = self.gates.intern(&key);
        if is_new {
            let weights = inputs.iter().map(|lit| self.lits[lit.index()].weight);
            let weight = weights.fold(0, if is_and { u8::saturating_add } else { u8::max });
            let lit = self.new_lit(Stands::Gate, [weight, 0]);
            self.gate_lits.push(lit);
            for clause in inputs.chunks(if is_and { 1 } else { inputs.len() }) {
                self.add_rule(lit, clause, None);
            }
        }
        self.gate_lits[gate as usize]
    }

    fn term(&mut self, formulas: &Formulas, term: Term, slots: &[App]) -> App {
        match &formulas[term] {
            TermNode::Var(slot, _) => slots[*slot],
            TermNode::Apply(head, arguments) => self.apply(formulas, *head, arguments, slots),
        }
    }

    fn apply(&mut self, formulas: &Formulas, head: Head, arguments: &[Term], slots: &[App]) -> App {
        let mut key = Tuple::new();
        key.push(head.0);
        for &argument in arguments {
            key.push(self.term(formulas, argument, slots));
        }
        self.app(formulas, &key)
    }

    fn app(&mut self, formulas: &Formulas, key: &[u32]) -> App {
        let (app, is_new) = self.apps.intern(key);
        if !is_new {
            return app;
        }
        let head = &formulas[Head(key[0])];
        let mut generation = key[1..].iter().map(|&term| self.generation(term)).max().unwrap_or(0);
        let lit = match (&head.kind, head.result) {
            (Kind::Forall { .. }, _) => self.new_lit(Stands::Atom(app), [4, 16]),
            (Kind::Relation(_), _) => self.new_lit(Stands::Atom(app), [3, 3]),
            (_, None) => self.new_lit(Stands::Atom(app), [2, 0]),
            (Kind::Value(_), _) => Lit::TRUE,
            (kind, Some(sort)) => {
                if key.len() > 1 || !matches!(kind, Kind::Free(_)) {
                    generation = generation.max(self.generation);
                }
                if matches!(kind, Kind::Function(_)) || formulas.is_enumerated(sort) {
                    self.pending.push((app, true, self.generation));
                }
                Lit::TRUE
            }
        };
        self.info.push(AppInfo { lit, generation });
        app
    }

    fn equal(&mut self, formulas: &Formulas, a: App, b: App) -> Lit {
        let is_value = |term| matches!(formulas[self.head(term)].kind, Kind::Value(_));
        if a == b || is_value(a) && is_value(b) {
            return Lit::TRUE.is(a == b);
        }
        let key = (a.min(b), a.max(b));
        self.equalities.get(&key).copied().unwrap_or_else(|| {
            let lit = self.new_lit(Stands::Equal(a, b), [2, 0]);
            self.equalities.insert(key, lit);
            lit
        })
    }
}
