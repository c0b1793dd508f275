//! A proof under construction: candidate lemmas, and which of them each settled check has used.
//! Only lemmas on which the goals come to rest are ever checked.

use std::cmp::Reverse;

use itertools::Itertools;
use orrery_logic::{Budget, Exhausted, Expr, Ordered, Reorder, Structure};
use rustc_hash::FxHashMap;

use crate::form::Clause;
use crate::oracle::{Oracles, Scene, Wanted, within};
use crate::system::{Statement, System};

/// For each check that is tried again without some lemma.
const PRUNING_WORK: u64 = 1 << 20;

pub struct Entry {
    pub statement: Statement,
    pub clause: Option<Clause>,
    /// It may make a query undecidable, so it is assumed only once an example breaks it.
    pub is_costly: bool,
    pub is_withdrawn: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Duty {
    Initiation { entry: usize },
    Consecution { entry: usize, by_move: usize },
    Demand(usize),
}

pub enum Finding {
    Settled,
    /// The first state satisfies every lemma of its phase.
    Counterexample(Structure, Structure),
    /// The solver ran out of work, with these entries assumed.
    Undecided(Vec<usize>),
}

pub struct Ledger<'s> {
    system: &'s System<'s>,
    oracles: Oracles<'s>,
    /// The goals come first.
    pub entries: Vec<Entry>,
    proofs: FxHashMap<Duty, Vec<usize>>,
}

impl<'s> Ledger<'s> {
    pub fn new(system: &'s System<'s>, hints: &[Statement]) -> Self {
        let entries = system.goals.iter().chain(hints).map(|statement| Entry {
            statement: statement.clone(),
            clause: None,
            is_costly: true,
            is_withdrawn: false,
        });
        let (oracles, proofs) = (Oracles::new(system), FxHashMap::default());
        Self { system, oracles, entries: entries.collect(), proofs }
    }

    pub fn is_goal(&self, entry: usize) -> bool {
        entry < self.system.goals.len()
    }

    pub fn withdraw(&mut self, entry: usize) {
        self.entries[entry].is_withdrawn = true;
        self.proofs.retain(|_, used| !used.contains(&entry));
    }

    /// The entries of a phase that still stand.
    pub fn standing(&self, phase: usize) -> Vec<usize> {
        let stands = |entry: &Entry| entry.statement.phase == phase && !entry.is_withdrawn;
        self.entries.iter().positions(stands).collect()
    }

    fn duties_of(&self, entry: usize) -> impl Iterator<Item = Duty> + use<'s> {
        let (system, phase) = (self.system, self.entries[entry].statement.phase);
        let first = (phase == system.start).then_some(Duty::Initiation { entry });
        let moves = system.moves_into(phase);
        first.into_iter().chain(moves.map(move |by_move| Duty::Consecution { entry, by_move }))
    }

    fn demands(&self) -> impl Iterator<Item = Duty> + use<> {
        (0..self.system.demands.len()).map(Duty::Demand)
    }

    /// The newest entries' duties come first, so that a false lemma falls before others lean on it.
    fn duties(&self, needed: &[usize]) -> impl Iterator<Item = Duty> {
        needed.iter().rev().flat_map(|&entry| self.duties_of(entry)).chain(self.demands())
    }

    /// The goals, and all that their proofs so far rest on.
    pub fn needed(&self) -> Vec<usize> {
        let mut is_needed = (0..self.entries.len()).map(|entry| self.is_goal(entry)).collect_vec();
        let goals = (0..self.system.goals.len()).flat_map(|goal| self.duties_of(goal));
        let mut pending = goals.chain(self.demands()).collect_vec();
        while let Some(duty) = pending.pop() {
            for &entry in self.proofs.get(&duty).into_iter().flatten() {
                if !std::mem::replace(&mut is_needed[entry], true) {
                    pending.extend(self.duties_of(entry));
                }
            }
        }
        is_needed.into_iter().positions(|is_needed| is_needed).collect()
    }

    pub fn lemmas(&self) -> Vec<Statement> {
        let lemmas = self.needed().into_iter().filter(|&entry| !self.is_goal(entry));
        let lemmas = lemmas.map(|entry| self.entries[entry].statement.clone());
        lemmas.ordered_by_key(|lemma| (lemma.phase, length(&lemma.formula))).collect()
    }

    pub fn open_duty(&self, needed: &[usize]) -> Option<Duty> {
        self.duties(needed).find(|duty| !self.proofs.contains_key(duty))
    }

    /// The phase whose lemmas a duty may assume.
    pub fn source(&self, duty: Duty) -> Option<usize> {
        match duty {
            Duty::Initiation { .. } => None,
            Duty::Consecution { by_move, .. } => Some(self.system.moves[by_move].from),
            Duty::Demand(index) => Some(self.system.demands[index].phase),
        }
    }

    fn question(&self, duty: Duty) -> (Scene, Expr) {
        let (scene, statement) = match duty {
            Duty::Initiation { entry } => (Scene::START, &self.entries[entry].statement),
            Duty::Consecution { entry, by_move } => {
                (Scene::step(by_move), &self.entries[entry].statement)
            }
            Duty::Demand(index) => (Scene::STILL, &self.system.demands[index]),
        };
        (scene, statement.formula.clone())
    }

    /// Tries a duty with the lemmas that are `needed` anyway, and takes up others one at a time.
    pub fn attempt(
        &mut self,
        duty: Duty,
        needed: &[usize],
        work: u64,
        budget: &Budget,
    ) -> Result<Finding, Exhausted> {
        let usable = self.source(duty).map_or(Vec::new(), |phase| self.standing(phase));
        let (mut assumed, mut spare): (Vec<_>, Vec<_>) = usable.into_iter().partition(|&entry| {
            is_own(duty, entry) || !self.entries[entry].is_costly && needed.contains(&entry)
        });
        spare.order_by_key(|entry| !needed.contains(entry));
        loop {
            match within(budget, work, |slice| self.settle(duty, &assumed, slice))? {
                Some(true) => return Ok(Finding::Settled),
                Some(false) => {}
                None => return Ok(Finding::Undecided(assumed)),
            }
            let scene = self.question(duty).0;
            let mut broken = self.first_broken(scene, &spare, budget)?;
            if broken.is_none() {
                self.oracles.of(scene).shrink(budget)?;
                broken = self.first_broken(scene, &spare, budget)?;
            }
            let Some(at) = broken else {
                let oracle = self.oracles.of(scene);
                return Ok(Finding::Counterexample(
                    oracle.state_before(budget)?,
                    oracle.state_after(budget)?,
                ));
            };
            assumed.push(spare.remove(at));
        }
    }

    fn first_broken(
        &mut self,
        scene: Scene,
        among: &[usize],
        budget: &Budget,
    ) -> Result<Option<usize>, Exhausted> {
        let oracle = self.oracles.of(scene);
        for (at, &entry) in among.iter().enumerate() {
            if !oracle.holds_before(&self.entries[entry].statement.formula, budget)? {
                return Ok(Some(at));
            }
        }
        Ok(None)
    }

    /// Whether `assumed` is enough. If so, the proof is recorded.
    fn settle(
        &mut self,
        duty: Duty,
        assumed: &[usize],
        budget: &Budget,
    ) -> Result<bool, Exhausted> {
        let (scene, claim) = self.question(duty);
        let (oracle, formula) =
            (self.oracles.of(scene), |at: &usize| &self.entries[*at].statement.formula);
        if oracle.is_possible(assumed.iter().map(formula), Wanted::Breaking(&claim), budget)? {
            return Ok(false);
        }
        let used = assumed.iter().filter(|entry| oracle.used_given(formula(entry)));
        self.proofs.insert(duty, used.copied().collect());
        Ok(true)
    }

    /// In a finished proof, does without each lemma that the others can replace, longest first.
    /// The proof is whole wherever the budget ends.
    pub fn prune(&mut self, budget: &Budget) -> Result<(), Exhausted> {
        let mut lemmas = self.needed().split_off(self.system.goals.len());
        lemmas.order_by_key(|&entry| Reverse(length(&self.entries[entry].statement.formula)));
        for lemma in lemmas {
            let phase = self.entries[lemma].statement.phase;
            let mut others = self.needed();
            others.retain(|&entry| entry != lemma);
            let users = self.duties(&others).filter(|duty| self.proofs[duty].contains(&lemma));
            let users = users.collect_vec();
            others.retain(|&entry| self.entries[entry].statement.phase == phase);
            for duty in users {
                if within(budget, PRUNING_WORK, |slice| self.settle(duty, &others, slice))?
                    != Some(true)
                {
                    break;
                }
            }
        }
        Ok(())
    }
}

fn is_own(duty: Duty, lemma: usize) -> bool {
    matches!(duty, Duty::Consecution { entry, .. } if entry == lemma)
}

fn length(formula: &Expr) -> usize {
    1 + formula.children().map(length).sum::<usize>()
}
