//! Congruence closure over the support, and the lemmas that a clash calls for.

use rustc_hash::FxHashSet;

use super::ground::{App, Ground};
use super::support::Support;
use crate::normal::{Formulas, Kind};
use crate::tuples::{Tuple, Tuples};

/// An edge of the proof forest, which has one for each merge.
#[derive(Clone, Copy)]
struct Link {
    to: App,
    by_congruence: bool,
}

#[derive(Default)]
pub struct Classes {
    parents: Vec<App>,
    links: Vec<Option<Link>>,
    signatures: Tuples,
    /// By signature: the first application that has it.
    owners: Vec<App>,
}

impl Classes {
    pub fn find(&mut self, mut term: App) -> App {
        while self.parents[term as usize] != term {
            let grandparent = self.parents[self.parents[term as usize] as usize];
            self.parents[term as usize] = grandparent;
            term = grandparent;
        }
        term
    }

    /// Builds the classes. If the support contradicts them, adds lemmas that rule it out and
    /// returns false.
    pub fn reconcile(
        &mut self,
        formulas: &Formulas,
        ground: &mut Ground,
        support: &Support,
    ) -> bool {
        self.close(ground, support);
        let mut unexplained = Vec::new();
        for &(a, b, is_equal) in &support.equalities {
            if !is_equal && self.find(a) == self.find(b) {
                unexplained.push((a, b));
            }
        }
        let mut values: Vec<(App, App)> = Vec::new();
        for &term in &support.terms {
            if let Kind::Value(_) = formulas[ground.head(term)].kind {
                values.push((self.find(term), term));
            }
        }
        values.sort_unstable();
        let clashes = values.windows(2).filter(|pair| pair[0].0 == pair[1].0);
        unexplained.extend(clashes.map(|pair| (pair[0].1, pair[1].1)));
        for &(atom, value) in &support.atoms {
            let twin = self.twin(ground, atom);
            if ground.solver.value(ground.info[twin as usize].lit) != value {
                add_congruence(formulas, ground, [atom, twin], &mut unexplained);
            }
        }
        let is_consistent = unexplained.is_empty();
        self.explain(formulas, ground, unexplained);
        is_consistent
    }

    fn close(&mut self, ground: &Ground, support: &Support) {
        self.parents.resize(ground.apps.len(), 0);
        self.links.resize(ground.apps.len(), None);
        for &term in &support.terms {
            self.parents[term as usize] = term;
            self.links[term as usize] = None;
        }
        for &(a, b, _) in support.equalities.iter().filter(|equality| equality.2) {
            self.merge(a, Link { to: b, by_congruence: false });
        }
        let mut changed = true;
        while std::mem::take(&mut changed) {
            self.signatures.clear();
            self.owners.clear();
            for &term in support.terms.iter().filter(|&&term| !ground.arguments(term).is_empty()) {
                let twin = self.twin(ground, term);
                changed |= self.merge(term, Link { to: twin, by_congruence: true });
            }
        }
    }

    /// The first application seen with the same head and equal arguments.
    fn twin(&mut self, ground: &Ground, app: App) -> App {
        let mut signature = Tuple::from_slice(ground.apps.get(app));
        signature[1..].iter_mut().for_each(|term| *term = self.find(*term));
        let (id, is_new) = self.signatures.intern(&signature);
        if is_new {
            self.owners.push(app);
        }
        self.owners[id as usize]
    }

    fn merge(&mut self, term: App, link: Link) -> bool {
        let (a, b) = (self.find(term), self.find(link.to));
        if a == b {
            return false;
        }
        self.parents[a.max(b) as usize] = a.min(b);
        // Turn round the path from `term` to its root, so that `term` is free to take the link.
        let (mut at, mut link) = (term, link);
        while let Some(old) = self.links[at as usize].replace(link) {
            (at, link) = (old.to, Link { to: at, ..old });
        }
        true
    }

    /// The links that lead from `from` to `to`.
    fn path(&self, from: App, to: App) -> Vec<Link> {
        let climb = |start| {
            let step = |at: App| self.links[at as usize].map(|link| (at, link));
            std::iter::successors(step(start), |(_, link)| step(link.to)).collect::<Vec<_>>()
        };
        let (mut up, mut down) = (climb(from), climb(to));
        while up.last().zip(down.last()).is_some_and(|(a, b)| a.0 == b.0) {
            up.pop();
            down.pop();
        }
        let down = down.into_iter().rev().map(|(at, link)| Link { to: at, ..link });
        up.into_iter().map(|(_, link)| link).chain(down).collect()
    }

    /// Adds lemmas by which the solver's model implies each of these equalities.
    fn explain(&self, formulas: &Formulas, ground: &mut Ground, mut pairs: Vec<(App, App)>) {
        let mut seen = FxHashSet::default();
        while let Some((a, b)) = pairs.pop() {
            let (start, end) = (a.min(b), a.max(b));
            if ground.is_assigned_equal(a, b) || !seen.insert((start, end)) {
                continue;
            }
            let mut at = start;
            for link in self.path(start, end) {
                if link.by_congruence {
                    add_congruence(formulas, ground, [at, link.to], &mut pairs);
                }
                if at != start {
                    ground.add_transitivity(formulas, [start, at, link.to]);
                }
                at = link.to;
            }
        }
    }
}

fn add_congruence(
    formulas: &Formulas,
    ground: &mut Ground,
    [a, b]: [App; 2],
    unexplained: &mut Vec<(App, App)>,
) {
    ground.add_congruence(formulas, a, b);
    unexplained
        .extend(ground.arguments(a).iter().copied().zip(ground.arguments(b).iter().copied()));
}
