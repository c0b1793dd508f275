//! Lemmas learnt from counterexamples to induction, with sampled runs as the judge.
//!
//! A counterexample's first state is excluded by the cheapest clause that all samples satisfy.
//! If there is none, no invariant of the language can exclude the second state either, so that
//! becomes a sample, and the lemmas that it breaks are withdrawn. If it breaks a goal, the attempt
//! has failed.

use orrery_logic::{Budget, Evaluator, Exhausted, Expr, Structure};
use rustc_hash::FxHashSet;

use crate::Language;
use crate::features::Features;
use crate::form::{Clause, Form};
use crate::ledger::{Duty, Entry, Finding, Ledger};
use crate::oracle::within;
use crate::samples::{Block, Samples};
use crate::separate::{separate, split};
use crate::system::{Statement, System};

/// How many times the work of a search for a clause a query may take.
const QUERY_FACTOR: u64 = 2;
const OUTGROWN_FACTOR: u64 = 8;

pub struct Learner<'s> {
    system: &'s System<'s>,
    language: Language,
    pub ledger: Ledger<'s>,
    /// By phase.
    samples: Vec<Samples>,
    /// Lemmas about which the solver could not decide.
    shunned: FxHashSet<Expr>,
    /// The work of one search for a clause.
    pub patience: u64,
    /// The patience that it had when it first gave something up for want of more.
    compromised_at: Option<u64>,
}

impl<'s> Learner<'s> {
    pub fn new(system: &'s System<'s>, language: Language, hints: &[Statement]) -> Self {
        let (ledger, samples) =
            (Ledger::new(system, hints), vec![Samples::default(); system.phases]);
        Self {
            system,
            language,
            ledger,
            samples,
            shunned: FxHashSet::default(),
            patience: 0,
            compromised_at: None,
        }
    }

    /// Whether a learner with this much patience is better off starting afresh.
    pub fn is_outgrown(&self, patience: u64) -> bool {
        self.compromised_at.is_some_and(|then| patience / OUTGROWN_FACTOR >= then)
    }

    /// Takes in more reachable states, by phase.
    pub fn observe(&mut self, more: &[Samples], budget: &Budget) -> Result<(), Exhausted> {
        for (phase, more) in more.iter().enumerate() {
            let mut more = more.clone();
            for entry in self.ledger.standing(phase) {
                if let Some(clause) = &self.ledger.entries[entry].clause
                    && !more.admit(clause, budget)?
                {
                    self.ledger.withdraw(entry);
                }
            }
            self.samples[phase].blocks.append(&mut more.blocks);
        }
        Ok(())
    }

    /// Whether the ledger has become a proof. After running out, it can be called again.
    pub fn run(
        &mut self,
        budget: &Budget,
        on_lemmas: &mut dyn FnMut(Vec<Statement>),
    ) -> Result<bool, Exhausted> {
        loop {
            let needed = self.ledger.needed();
            budget.spend((needed.len() * self.system.moves.len()) as u64)?;
            let Some(duty) = self.ledger.open_duty(&needed) else { return Ok(true) };
            let goes_on =
                match self.ledger.attempt(duty, &needed, QUERY_FACTOR * self.patience, budget)? {
                    Finding::Settled => true,
                    Finding::Undecided(assumed) => self.shun(&assumed),
                    Finding::Counterexample(before, after) => {
                        on_lemmas(self.ledger.lemmas());
                        self.exclude(duty, &before, budget)?
                            || self.concede(duty, &after, budget)?
                    }
                };
            if !goes_on {
                return Ok(false);
            }
        }
    }

    fn exclude(
        &mut self,
        duty: Duty,
        state: &Structure,
        budget: &Budget,
    ) -> Result<bool, Exhausted> {
        let Some(phase) = self.ledger.source(duty) else { return Ok(false) };
        let signature = &self.system.protocol.signature;
        let is_acceptable = |clause: &Clause| !self.shunned.contains(&clause.formula(signature));
        let found = within(budget, self.patience, |budget| {
            let block = Block::of(signature, state, budget)?;
            let features = Features::of(signature, &block, self.language, budget)?;
            separate(&features, &mut self.samples[phase], &is_acceptable, budget)
        })?;
        if found.is_none() {
            self.compromised_at.get_or_insert(self.patience);
        }
        let Some(found) = found.flatten() else { return Ok(false) };
        let stronger = split(found.clone(), &mut self.samples[phase], budget)?;
        let clause = if is_acceptable(&stronger) { stronger } else { found };
        let formula = clause.formula(signature);
        let is_costly = clause.0.iter().any(|form| matches!(form, Form::Exists(..)))
            || signature.symbols_read([&formula]).iter().any(|&id| !signature[id].is_state());
        let (statement, clause) = (Statement { phase, formula }, Some(clause));
        self.ledger.entries.push(Entry { statement, clause, is_costly, is_withdrawn: false });
        Ok(true)
    }

    /// Takes `state` to be reachable, and says whether the goals survive that.
    fn concede(
        &mut self,
        duty: Duty,
        state: &Structure,
        budget: &Budget,
    ) -> Result<bool, Exhausted> {
        let (Duty::Initiation { entry } | Duty::Consecution { entry, .. }) = duty else {
            return Ok(false);
        };
        let (signature, phase) =
            (&self.system.protocol.signature, self.ledger.entries[entry].statement.phase);
        self.samples[phase].blocks.insert(0, Block::of(signature, state, budget)?);
        let mut evaluator = Evaluator::new(signature, state, budget);
        for entry in self.ledger.standing(phase) {
            if !evaluator.holds(&self.ledger.entries[entry].statement.formula)? {
                if self.ledger.is_goal(entry) {
                    return Ok(false);
                }
                self.ledger.withdraw(entry);
            }
        }
        Ok(true)
    }

    /// Gives up the newest of the assumed lemmas that may have made a query undecidable.
    fn shun(&mut self, assumed: &[usize]) -> bool {
        let is_suspect =
            |&entry: &usize| self.ledger.entries[entry].is_costly && !self.ledger.is_goal(entry);
        let Some(entry) = assumed.iter().copied().filter(is_suspect).max() else { return false };
        self.compromised_at.get_or_insert(self.patience);
        self.shunned.insert(self.ledger.entries[entry].statement.formula.clone());
        self.ledger.withdraw(entry);
        true
    }
}
