//! Gives conditions their SAT literals, and atoms their bounds in the simplex.

use std::collections::BTreeMap;

use itertools::Itertools;
use orrery_sat::{Cnf, Lit};
use rustc_hash::FxHashMap;

use super::Unknown;
use super::conflict::Conflict;
use super::simplex::{Bound, Multiples, Side, Simplex};
use crate::{Atom, Cond};

enum Meaning<V> {
    /// The constant, or a switch for clauses.
    Nothing,
    /// The atom, which is a lower bound on `variable`, and its tightened negation.
    Atom {
        polarities: [Atom<V>; 2],
        variable: usize,
    },
    And(Vec<Lit>),
}

pub struct Encoder<V> {
    pub sat: orrery_sat::Solver,
    pub simplex: Simplex,
    /// What the literals mean and what is asserted: every clause that needs no arithmetic.
    pub structure: Cnf,
    /// Their variables in the simplex.
    pub unknowns: BTreeMap<V, usize>,
    sums: FxHashMap<Vec<(V, i64)>, usize>,
    atoms: FxHashMap<Atom<V>, Lit>,
    gates: FxHashMap<Vec<Lit>, Lit>,
    /// By SAT variable.
    meanings: Vec<Meaning<V>>,
}

impl<V: Unknown> Encoder<V> {
    pub fn new() -> Self {
        let (sat, simplex, structure, unknowns, sums, atoms, gates) = Default::default();
        let meanings = vec![Meaning::Nothing];
        Self { sat, simplex, structure, unknowns, sums, atoms, gates, meanings }
    }

    pub fn switch(&mut self) -> Lit {
        self.fresh(Meaning::Nothing)
    }

    fn fresh(&mut self, meaning: Meaning<V>) -> Lit {
        self.meanings.push(meaning);
        self.sat.new_lit()
    }

    pub fn add_clause(&mut self, clause: &[Lit]) {
        self.structure.add(clause.iter().copied());
        self.sat.add_clause(clause.iter().copied());
    }

    /// A literal that is true exactly if the condition is.
    pub fn literal(&mut self, condition: &Cond<V>) -> Lit {
        let (parts, is_all) = match condition {
            Cond::Atom(atom) => return self.atom(atom),
            Cond::All(parts) => (parts, true),
            Cond::Any(parts) => (parts, false),
        };
        let inputs = parts.iter().map(|part| self.literal(part).is(is_all)).collect_vec();
        if inputs.is_empty() {
            return Lit::TRUE.is(is_all);
        }
        if let Some(gate) = self.gates.get(&inputs) {
            return gate.is(is_all);
        }
        let gate = self.fresh(Meaning::And(inputs.clone()));
        inputs.iter().for_each(|&input| self.add_clause(&[!gate, input]));
        self.add_clause(&inputs.iter().map(|&input| !input).chain([gate]).collect_vec());
        self.gates.insert(inputs, gate);
        gate.is(is_all)
    }

    fn atom(&mut self, atom: &Atom<V>) -> Lit {
        let (atom, is_same) = atom.canonical();
        if let Some(known) = self.atoms.get(&atom) {
            return known.is(is_same);
        }
        let variable = self.variable_for(atom.linear().terms());
        let lit =
            self.fresh(Meaning::Atom { polarities: [atom.negated(), atom.clone()], variable });
        self.atoms.insert(atom, lit);
        lit.is(is_same)
    }

    fn variable_for(&mut self, terms: &[(V, i64)]) -> usize {
        let sum = terms.iter().map(|&(var, coefficient)| {
            (*self.unknowns.entry(var).or_insert_with(|| self.simplex.add_natural()), coefficient)
        });
        match sum.collect_vec()[..] {
            [(variable, 1)] => variable,
            ref sum => {
                *self.sums.entry(terms.to_vec()).or_insert_with(|| self.simplex.add_sum(sum))
            }
        }
    }

    /// Bounds that make the `goals`, which are true in the SAT model, really true. Of a
    /// disjunction, only the first true part counts.
    pub fn needed_bounds(&self, mut goals: Vec<Lit>) -> Vec<(usize, Side, Bound)> {
        let mut seen = vec![false; self.meanings.len()];
        let mut bounds = Vec::with_capacity(2 * goals.len());
        while let Some(reason) = goals.pop() {
            if std::mem::replace(&mut seen[reason.var().index()], true) {
                continue;
            }
            match &self.meanings[reason.var().index()] {
                Meaning::Nothing => {}
                Meaning::And(inputs) if reason.is_positive() => goals.extend(inputs),
                Meaning::And(inputs) => {
                    goals.extend(inputs.iter().map(|&input| !input).find(|&l| self.sat.value(l)));
                }
                Meaning::Atom { polarities: [upper, lower], variable } => {
                    let (side, value) = match reason.is_positive() {
                        true => (Side::Lower, -lower.linear().constant()),
                        false => (Side::Upper, upper.linear().constant()),
                    };
                    bounds.push((*variable, side, Bound { value: value.into(), reason }));
                }
            }
        }
        bounds
    }

    pub fn conflict<'a>(&'a self, multiples: &'a Multiples) -> Conflict<'a, V> {
        let parts = multiples.iter().map(|(lit, multiplier)| {
            let Meaning::Atom { polarities, .. } = &self.meanings[lit.var().index()] else {
                unreachable!("only atoms are bounds");
            };
            (&polarities[usize::from(lit.is_positive())], multiplier)
        });
        Conflict(parts.collect())
    }
}
