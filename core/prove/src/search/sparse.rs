//! Models in which as few as possible of some atoms are true.

use orrery_logic::{Budget, Exhausted};
use orrery_sat::{Answer, Lit};

use super::Search;
use super::ground::Stands;
use crate::normal::{Fact, Formulas};

impl Search {
    /// Given a model of `facts` in which `count` of `atoms` are true, lowers that count as far as
    /// it goes. If the budget runs out, the best model so far stays.
    pub fn fewest_true(
        &mut self,
        formulas: &Formulas,
        facts: &[Fact],
        (atoms, mut count): (&[Fact], usize),
        budget: &Budget,
    ) -> Result<(), Exhausted> {
        budget.spend((atoms.len() * count) as u64 * 20)?;
        let mut assumptions = self.assume(formulas, facts);
        let atoms = self.assume(formulas, atoms);
        // These rules make the model take each atom's value from the solver.
        let counted = self.ground.new_lit(Stands::Gate, [0, 0]);
        atoms.iter().for_each(|&atom| self.ground.add_rule(counted, &[atom, !atom], None));
        assumptions.push(counted);
        let at_least = self.counter(&atoms, count);
        while count > 0 {
            assumptions.push(!at_least[count]);
            if self.solve_under(formulas, &assumptions, budget)? == Answer::Unsat {
                break;
            }
            count = atoms.iter().filter(|&&atom| self.ground.solver.value(atom)).count();
        }
        Ok(())
    }

    /// For each `k` up to `most`, a literal that is true whenever `k` of `lits` are.
    fn counter(&mut self, lits: &[Lit], most: usize) -> Vec<Lit> {
        let mut at_least = vec![Lit::FALSE; most + 1];
        at_least[0] = Lit::TRUE;
        for (seen, &lit) in lits.iter().enumerate() {
            for k in (1..=most.min(seen + 1)).rev() {
                let next = self.ground.new_lit(Stands::Gate, [0, 0]);
                self.ground.solver.add_clause([!at_least[k], next]);
                self.ground.solver.add_clause([!at_least[k - 1], !lit, next]);
                at_least[k] = next;
            }
        }
        at_least
    }
}
