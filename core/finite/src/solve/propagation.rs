//! Unit propagation with two watched literals.

use std::ops::Range;

use orrery_sat::{Lit, Var};

use crate::circuit::Clauses;

/// All clauses must be added before the first propagation.
pub struct Propagator {
    literals: Vec<Lit>,
    clauses: Vec<Range<u32>>,
    /// For each literal, the clauses that have it first or second.
    watchers: Vec<Vec<u32>>,
    is_true: Vec<bool>,
    trail: Vec<Lit>,
    propagated: usize,
    in_conflict: bool,
}

impl Clauses for Propagator {
    fn fresh(&mut self) -> Lit {
        self.watchers.extend([Vec::new(), Vec::new()]);
        self.is_true.extend([false, false]);
        Var::from_index(self.variables() - 1).lit(true)
    }

    fn add(&mut self, clause: impl IntoIterator<Item = Lit>) {
        let start = self.literals.len();
        self.literals.extend(clause);
        match self.literals[start..] {
            [] => self.in_conflict = true,
            [unit] => self.assume(unit),
            [first, second, ..] => {
                self.watchers[first.index()].push(self.clauses.len() as u32);
                self.watchers[second.index()].push(self.clauses.len() as u32);
                self.clauses.push(start as u32..self.literals.len() as u32);
            }
        }
    }
}

impl Propagator {
    pub fn new() -> Self {
        let mut propagator = Self {
            literals: Vec::new(),
            clauses: Vec::new(),
            watchers: Vec::new(),
            is_true: Vec::new(),
            trail: Vec::new(),
            propagated: 0,
            in_conflict: false,
        };
        // As in a solver, the first variable is the constant.
        propagator.fresh();
        propagator.assume(Lit::TRUE);
        propagator
    }

    pub fn variables(&self) -> usize {
        self.is_true.len() / 2
    }

    pub fn bytes(&self) -> usize {
        4 * self.literals.len() + 24 * self.clauses.len() + 120 * self.variables()
    }

    /// Those of two or more literals.
    pub fn clauses(&self) -> impl Iterator<Item = &[Lit]> {
        self.clauses.iter().map(|range| &self.literals[range.start as usize..range.end as usize])
    }

    /// The true literals, oldest first.
    pub fn trail(&self) -> &[Lit] {
        &self.trail
    }

    #[inline]
    pub fn value(&self, lit: Lit) -> Option<bool> {
        let is_true = self.is_true[lit.index()];
        (is_true || self.is_true[(!lit).index()]).then_some(is_true)
    }

    pub fn assume(&mut self, lit: Lit) {
        match self.value(lit) {
            Some(holds) => self.in_conflict |= !holds,
            None => {
                self.is_true[lit.index()] = true;
                self.trail.push(lit);
            }
        }
    }

    /// Goes back to an earlier length of the trail, at which propagation had succeeded.
    pub fn retract(&mut self, length: usize) {
        self.trail.drain(length..).for_each(|lit| self.is_true[lit.index()] = false);
        self.propagated = length;
        self.in_conflict = false;
    }

    pub fn in_conflict(&self) -> bool {
        self.in_conflict
    }

    /// Returns the work that it took.
    pub fn propagate(&mut self) -> usize {
        let mut work = 1;
        while !self.in_conflict && self.propagated < self.trail.len() {
            let falsified = !self.trail[self.propagated];
            self.propagated += 1;
            let mut watchers = std::mem::take(&mut self.watchers[falsified.index()]);
            watchers.retain(|&clause| self.in_conflict || self.visit(clause, falsified, &mut work));
            self.watchers[falsified.index()] = watchers;
        }
        work
    }

    /// Whether the clause goes on watching the literal that has become false.
    fn visit(&mut self, clause: u32, falsified: Lit, work: &mut usize) -> bool {
        let range = &self.clauses[clause as usize];
        let literals = &mut self.literals[range.start as usize..range.end as usize];
        if literals[0] == falsified {
            literals.swap(0, 1);
        }
        let other = literals[0];
        *work += 1;
        if self.is_true[other.index()] {
            return true;
        }
        *work += literals.len() / 16;
        match literals[2..].iter().rposition(|&lit| !self.is_true[(!lit).index()]) {
            Some(at) => {
                literals.swap(1, 2 + at);
                self.watchers[literals[1].index()].push(clause);
                false
            }
            None => {
                self.assume(other);
                true
            }
        }
    }
}
