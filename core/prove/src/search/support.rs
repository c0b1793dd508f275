//! The part of a SAT model that the assumptions rely on.
//!
//! Everything else is dropped, which keeps candidate models small and lets one solver serve many
//! queries: an instance counts only when its quantifier is relied on and all its terms are present.

use orrery_sat::Lit;

use super::ground::{App, Ground, Stands};
use crate::normal::Formulas;

#[derive(Default)]
pub struct Support {
    pub terms: Vec<App>,
    pub atoms: Vec<(App, bool)>,
    pub equalities: Vec<(App, App, bool)>,
    /// A measure of work: mostly the number of rules looked at.
    pub effort: u64,
    has_lit: Vec<bool>,
    has_term: Vec<bool>,
    has_sort: Vec<bool>,
    /// By absent term: the rules of the instances that wait for it.
    waiting: Vec<Vec<u32>>,
    lits: Vec<Lit>,
    /// Rules of which a literal has still to be chosen. They come last, when more of them are
    /// met by literals that are needed anyway.
    choices: std::collections::VecDeque<u32>,
}

impl Support {
    /// `members` has a constant of each sort, and all those of an enumerated one.
    pub fn gather(&mut self, formulas: &Formulas, ground: &Ground, roots: &[Lit], members: &[App]) {
        self.reset(formulas, ground);
        roots.iter().for_each(|&lit| self.rely_on(lit));
        self.close(formulas, ground);
        for &member in members {
            let sort = formulas[ground.head(member)].result.expect("a term");
            if formulas.is_enumerated(sort) || !self.has_sort[sort.index()] {
                self.add_term(formulas, ground, member);
                self.close(formulas, ground);
            }
        }
    }

    fn reset(&mut self, formulas: &Formulas, ground: &Ground) {
        self.terms.clear();
        self.atoms.clear();
        self.equalities.clear();
        self.effort = ground.apps.len() as u64 / 8;
        let sizes = [ground.lits.len(), ground.apps.len(), formulas.sorts().count()];
        let flags = [&mut self.has_lit, &mut self.has_term, &mut self.has_sort];
        for (flags, size) in flags.into_iter().zip(sizes) {
            flags.clear();
            flags.resize(size, false);
        }
        self.waiting.iter_mut().for_each(Vec::clear);
        self.waiting.resize(ground.apps.len(), Vec::new());
    }

    fn rely_on(&mut self, lit: Lit) {
        if !std::mem::replace(&mut self.has_lit[lit.index()], true) {
            self.lits.push(lit);
        }
    }

    fn close(&mut self, formulas: &Formulas, ground: &Ground) {
        loop {
            if let Some(lit) = self.lits.pop() {
                self.follow(formulas, ground, lit);
            } else if let Some(rule) = self.choices.pop_front() {
                self.choose(ground, rule);
            } else {
                return;
            }
        }
    }

    fn follow(&mut self, formulas: &Formulas, ground: &Ground, lit: Lit) {
        match ground.stands_for[lit.var().index()] {
            Stands::Gate => {}
            Stands::Atom(atom) => {
                self.atoms.push((atom, lit.is_positive()));
                ground.arguments(atom).iter().for_each(|&t| self.add_term(formulas, ground, t));
            }
            Stands::Equal(a, b) => {
                self.equalities.push((a, b, lit.is_positive()));
                [a, b].iter().for_each(|&term| self.add_term(formulas, ground, term));
            }
        }
        let mut next = ground.lits[lit.index()].last_rule;
        while let Some(rule) = next {
            self.consider(ground, rule);
            next = ground.rules[rule as usize].previous;
        }
    }

    fn consider(&mut self, ground: &Ground, id: u32) {
        self.effort += 1;
        let rule = &ground.rules[id as usize];
        let terms = rule.instance.map_or(&[][..], |instance| &ground.instances.get(instance)[1..]);
        if let Some(&absent) = terms.iter().find(|&&term| !self.has_term[term as usize]) {
            self.waiting[absent as usize].push(id);
        } else if let [only] = ground.rule_lits[rule.lits.clone()] {
            self.rely_on(only);
        } else {
            self.choices.push_back(id);
        }
    }

    fn choose(&mut self, ground: &Ground, rule: u32) {
        let clause = &ground.rule_lits[ground.rules[rule as usize].lits.clone()];
        if !clause.iter().any(|lit| self.has_lit[lit.index()]) {
            let true_lits = clause.iter().filter(|&&lit| ground.solver.value(lit));
            let lightest = true_lits.min_by_key(|lit| ground.lits[lit.index()].weight);
            self.rely_on(*lightest.expect("the solver's model satisfies every clause"));
        }
    }

    fn add_term(&mut self, formulas: &Formulas, ground: &Ground, term: App) {
        if self.has_term[term as usize] {
            return;
        }
        let mut pending = vec![term];
        while let Some(term) = pending.pop() {
            if std::mem::replace(&mut self.has_term[term as usize], true) {
                continue;
            }
            pending.extend(ground.arguments(term));
            self.terms.push(term);
            self.has_sort[formulas[ground.head(term)].result.expect("a term").index()] = true;
            self.rely_on(ground.info[term as usize].lit);
            while let Some(rule) = self.waiting[term as usize].pop() {
                self.consider(ground, rule);
            }
        }
    }
}
