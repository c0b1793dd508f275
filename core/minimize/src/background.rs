//! What every state satisfies, reachable or not: the axioms, the definitions, and that a function
//! has one value. No invariant needs to repeat it.

use itertools::Itertools;
use orrery_finite::Tseitin;
use orrery_logic::{Budget, Exhausted};
use orrery_sat::{Answer, Lit, Solver};
use rustc_hash::FxHashSet;

use crate::atoms::{Atoms, Cube, Literal};
use crate::pattern::walk::{Family, Images};

pub(crate) struct Background {
    pub solver: Solver,
    atoms: Vec<Lit>,
}

impl Background {
    pub fn new(atoms: &Atoms) -> Self {
        let (mut solver, mut tseitin) = (Solver::new(), Tseitin::default());
        let mut encode = |gate| tseitin.literal(&atoms.circuit, &mut solver, gate);
        let background = encode(atoms.background);
        let atoms = atoms.gates.iter().copied().map(encode).collect();
        solver.add_clause([background]);
        Self { solver, atoms }
    }

    pub fn lit(&self, literal: Literal) -> Lit {
        let atom = self.atoms[literal.atom()];
        if literal.holds() { atom } else { !atom }
    }

    pub fn admits(&mut self, cube: &[Literal], budget: &Budget) -> Result<bool, Exhausted> {
        let assumptions = cube.iter().map(|&literal| self.lit(literal)).collect_vec();
        Ok(self.solver.solve(&assumptions, budget)? == Answer::Sat)
    }

    /// Excludes `cube` whenever `switch` is on.
    pub fn forbid(&mut self, cube: &[Literal], switch: Lit) {
        let clause = cube.iter().map(|&literal| !self.lit(literal)).collect_vec();
        self.solver.add_clause(clause.into_iter().chain([!switch]));
    }

    /// A new switch, which excludes every cube of `family`.
    pub fn exclude(&mut self, family: &Family, budget: &Budget) -> Result<Lit, Exhausted> {
        let switch = self.solver.new_lit_preferring(false);
        let mut seen = FxHashSet::default();
        family.for_each(Images::All, budget, |cube| {
            if seen.insert(Cube::from_slice(cube)) {
                self.forbid(cube, switch);
            }
        })?;
        budget.spend(20 * seen.len() as u64)?;
        Ok(switch)
    }

    /// The truth of every literal in the solver's model.
    pub fn model(&self) -> Vec<bool> {
        self.atoms.iter().map(|&atom| self.solver.value(atom)).flat_map(|is| [is, !is]).collect()
    }
}
