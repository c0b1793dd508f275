//! Model-based quantifier instantiation.
//!
//! Each round solves the ground clauses, reads a finite model off the part of the assignment that
//! matters, and looks in it for bindings that falsify a quantifier. Those become new clauses.
//! Unsatisfiable clauses refute the query at every size; a model with no such binding satisfies it.

mod equality;
mod ground;
mod matching;
mod model;
mod sparse;
mod support;
mod table;

use orrery_logic::{Budget, Exhausted};
use orrery_sat::{Answer, Lit};
use rustc_hash::FxHashMap;

use crate::certificate::Certificate;
use crate::normal::{Fact, Formulas, Kind};
use crate::tuples::Tuple;
use equality::Classes;
use ground::{App, Ground};
pub use matching::Matcher;
pub use model::Model;
use support::Support;

const WORK_PER_RULE: u64 = 6;
const WORK_PER_LITERAL: u64 = 12;
const WORK_PER_INSTANCE: u64 = 150;

/// How many instances one quantifier gets in a round: if they create no terms, and if they do.
const PLAIN_BATCH: usize = 12;
const CREATIVE_BATCH: usize = 4;

pub struct Search {
    ground: Ground,
    assumptions: FxHashMap<Fact, Lit>,
    support: Support,
    classes: Classes,
    candidate: Model,
    /// The last model that satisfied a query.
    pub model: Model,
}

impl Default for Search {
    fn default() -> Self {
        Self {
            ground: Ground::new(),
            assumptions: FxHashMap::default(),
            support: Support::default(),
            classes: Classes::default(),
            candidate: Model::default(),
            model: Model::default(),
        }
    }
}

impl Search {
    pub fn solve(
        &mut self,
        formulas: &Formulas,
        facts: &[Fact],
        budget: &Budget,
    ) -> Result<Answer, Exhausted> {
        let assumptions = self.assume(formulas, facts);
        self.solve_under(formulas, &assumptions, budget)
    }

    /// After [`Answer::Unsat`]: those of `facts` that the refutation needs.
    pub fn core(&self, facts: &[Fact]) -> Vec<Fact> {
        let mut needed: Vec<Lit> = self.ground.solver.core().collect();
        let mut is_needed = |fact: &Fact| {
            let position = needed.iter().position(|lit| self.assumptions.get(fact) == Some(lit));
            position.map(|position| needed.swap_remove(position)).is_some()
        };
        facts.iter().copied().filter(|fact| is_needed(fact)).collect()
    }

    pub fn certificate(&self) -> Certificate<'_> {
        let Ground { apps, instances, inferences, .. } = &self.ground;
        Certificate { apps, instances, inferences }
    }

    fn assume(&mut self, formulas: &Formulas, facts: &[Fact]) -> Vec<Lit> {
        let lit = |&fact| {
            *self.assumptions.entry(fact).or_insert_with(|| self.ground.assumption(formulas, fact))
        };
        facts.iter().map(lit).collect()
    }

    fn solve_under(
        &mut self,
        formulas: &Formulas,
        assumptions: &[Lit],
        budget: &Budget,
    ) -> Result<Answer, Exhausted> {
        let members = formulas.sorts().flat_map(|sort| formulas.members(sort));
        let members: Vec<App> = members.map(|&head| self.ground.constant(formulas, head)).collect();
        loop {
            self.ground.unfold_pending(formulas, budget)?;
            if self.ground.solver.solve(assumptions, budget)? == Answer::Unsat {
                return Ok(Answer::Unsat);
            }
            self.support.gather(formulas, &self.ground, assumptions, &members);
            let gathered = self.support.atoms.len() + self.support.equalities.len();
            budget
                .spend(self.support.effort * WORK_PER_RULE + gathered as u64 * WORK_PER_LITERAL)?;
            if !self.classes.reconcile(formulas, &mut self.ground, &self.support) {
                continue;
            }
            self.candidate.read(formulas, &self.ground, &self.support, &mut self.classes)?;
            if !self.refine(formulas, budget)? {
                std::mem::swap(&mut self.model, &mut self.candidate);
                return Ok(Answer::Sat);
            }
        }
    }

    /// Adds instances that the candidate falsifies, and says whether there were any. Those that
    /// create terms wait until no others are left, and then the earliest terms go first. Since
    /// each generation is finite, every instance that stays false is added in the end.
    fn refine(&mut self, formulas: &Formulas, budget: &Budget) -> Result<bool, Exhausted> {
        let (mut plain, mut creative) = (Vec::new(), Vec::new());
        for &(atom, value) in &self.support.atoms {
            if value && let Kind::Forall { body, .. } = formulas[self.ground.head(atom)].kind {
                if formulas.creates_terms(body) { &mut creative } else { &mut plain }.push(atom);
            }
        }
        if self.add_instances(formulas, &plain, None, budget)? {
            return Ok(true);
        }
        let generations = self.support.terms.iter().map(|&term| self.ground.generation(term));
        for generation in 0..=generations.max().unwrap_or(0) {
            if self.add_instances(formulas, &creative, Some(generation), budget)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn add_instances(
        &mut self,
        formulas: &Formulas,
        atoms: &[App],
        generation: Option<u32>,
        budget: &Budget,
    ) -> Result<bool, Exhausted> {
        let ground = &mut self.ground;
        let is_early =
            |ground: &Ground, app| generation.is_none_or(|g| ground.generation(app) <= g);
        let early_count = |terms: &Vec<App>| terms.partition_point(|&t| is_early(ground, t));
        let limits: Vec<usize> = self.candidate.elements.iter().map(early_count).collect();
        let most = if generation.is_some() { CREATIVE_BATCH } else { PLAIN_BATCH };
        let mut matcher = Matcher::new(formulas, &mut self.candidate, budget);
        let mut added = 0;
        for &atom in atoms {
            let head = ground.head(atom);
            let Kind::Forall { vars, .. } = &formulas[head].kind else { continue };
            if !is_early(ground, atom) {
                continue;
            }
            let arguments = ground.arguments(atom).iter();
            let arguments: Tuple = arguments.map(|&term| matcher.model.element(term)).collect();
            for binding in
                matcher.violations((head, &arguments), most, Some(&limits))?.chunks(vars.len())
            {
                let elements = &matcher.model.elements;
                let terms = vars.iter().zip(binding).map(|(s, &e)| elements[s.index()][e as usize]);
                added += u64::from(ground.instantiate(formulas, atom, &terms.collect::<Tuple>()));
            }
        }
        budget.spend(added * WORK_PER_INSTANCE)?;
        Ok(added > 0)
    }
}
