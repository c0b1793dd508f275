//! The rules of denied quantifiers, of named atoms and terms, and of enumerated terms. They are
//! added from a queue, since definitions nest deeply.

use orrery_logic::{Budget, Exhausted};

use super::{App, Ground, Lits, Stands};
use crate::certificate::Inference;
use crate::normal::{Formulas, Kind};
use crate::tuples::Tuple;

const WORK_PER_UNFOLDING: u64 = 300;
const BYTES_PER_APP: usize = 200;

/// In a larger enumerated sort, that a term has only one value is left to the equality lemmas.
const LARGEST_EXCLUSION: usize = 24;

impl Ground {
    /// Must come before each solve. After running out, it can be called again and goes on.
    pub fn unfold_pending(
        &mut self,
        formulas: &Formulas,
        budget: &Budget,
    ) -> Result<(), Exhausted> {
        while let Some(&(app, sign, generation)) = self.pending.last() {
            budget.spend(WORK_PER_UNFOLDING)?;
            budget.fits(self.solver.bytes() + self.apps.len() * BYTES_PER_APP)?;
            self.pending.pop();
            self.generation = generation;
            self.inferences.push(Inference::Unfold(app, sign));
            let head = self.head(app);
            let mut slots = Tuple::from_slice(self.arguments(app));
            let body = match &formulas[head].kind {
                Kind::Relation(body) => *body,
                Kind::Forall { vars, body } => {
                    let mut key = Tuple::from_slice(self.apps.get(app));
                    for position in 0..vars.len() {
                        key[0] = head.witness(position).0;
                        slots.insert(position, self.app(formulas, &key));
                    }
                    *body
                }
                _ => {
                    self.unfold_term(formulas, app, &slots);
                    continue;
                }
            };
            let lit = self.info[app as usize].lit.is(sign);
            for part in formulas.conjuncts(body.is(sign)) {
                let clause = self.disjuncts(formulas, part, &slots);
                self.add_rule(lit, &clause, None);
            }
        }
        Ok(())
    }

    /// A defined term equals one of its cases, and one of an enumerated sort equals a member.
    fn unfold_term(&mut self, formulas: &Formulas, term: App, slots: &[App]) {
        let head = &formulas[self.head(term)];
        let always = self.new_lit(Stands::Gate, [0, 0]);
        self.solver.add_clause([always]);
        self.info[term as usize].lit = always;
        if let Kind::Function(cases) = &head.kind {
            for &(condition, value) in cases {
                let mut clause = self.disjuncts(formulas, !condition, slots);
                let value = self.term(formulas, value, slots);
                clause.push(self.equal(formulas, term, value));
                self.add_rule(always, &clause, None);
            }
        }
        let Some(sort) = head.result.filter(|&sort| formulas.is_enumerated(sort)) else { return };
        let members: Tuple =
            formulas.members(sort).iter().map(|&member| self.constant(formulas, member)).collect();
        let clause: Lits =
            members.iter().map(|&member| self.equal(formulas, term, member)).collect();
        self.add_rule(always, &clause, None);
        if members.len() <= LARGEST_EXCLUSION {
            for (at, &a) in members.iter().enumerate() {
                members[..at].iter().for_each(|&b| self.add_transitivity(formulas, [a, term, b]));
            }
        }
    }
}
