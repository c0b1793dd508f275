//! Picks from a pool of likely clauses an inductive set that includes the properties.
//!
//! A counterexample to induction is answered with the cheapest clause that its first state breaks.
//! If there is none, the clause that failed is in no inductive subset of the pool, and is dropped.

use std::collections::BTreeMap;

use itertools::Itertools;
use orrery_logic::{Budget, Evaluator, Exhausted, Expr, Protocol, Reorder, Structure};
use orrery_prove::{Fact, Session, State};
use orrery_sat::Answer;

use crate::effort::MILLI;

/// A query that takes longer counts against its goal.
const QUERY_WORK: u64 = 300 * MILLI;

/// Indices into `pool`, whose first `goals` entries are the ones to prove. Those that cannot be
/// proved are left out. The result is not certified.
pub(super) fn inductive_support(
    protocol: &Protocol,
    pool: &[Expr],
    goals: usize,
    budget: &Budget,
) -> Result<Vec<usize>, Exhausted> {
    let mut support = Support::new(protocol, pool, budget);
    'again: loop {
        let mut pending = (0..goals).rev().filter(|&goal| !support.dropped[goal]).collect_vec();
        let mut reached = Vec::new();
        while let Some(goal) = pending.pop() {
            if !reached.contains(&goal) {
                reached.push(goal);
                let Some(used) = support.establish(goal)? else { continue 'again };
                pending.extend(used);
            }
        }
        reached.order();
        return Ok(reached);
    }
}

struct Support<'a> {
    protocol: &'a Protocol,
    pool: &'a [Expr],
    budget: &'a Budget,
    session: Session<'a>,
    before: State,
    /// Each way to arrive in a state, and what it assumes. The first is initialisation.
    arrivals: Vec<(State, Fact)>,
    /// The clauses in the state before a step, as far as they have been looked at.
    hypotheses: Vec<Fact>,
    /// The clauses that have been of use.
    active: Vec<usize>,
    dropped: Vec<bool>,
    /// By clause and arrival, the clauses that its proof assumed.
    proofs: BTreeMap<(usize, usize), Vec<usize>>,
    /// States that every inductive subset of the pool allows.
    inevitable: Vec<Structure>,
}

impl<'a> Support<'a> {
    fn new(protocol: &'a Protocol, pool: &'a [Expr], budget: &'a Budget) -> Self {
        let mut session = Session::new(protocol);
        let (initial, guards) = session.initial_state();
        let axioms = session.axioms(initial);
        let mut arrivals = vec![(initial, session.all([axioms, guards]))];
        let before = session.any_state();
        let axioms = session.axioms(before);
        for action in protocol.action_ids() {
            let (after, guards) = session.after(before, action);
            arrivals.push((after, session.all([axioms, guards])));
        }
        Self {
            hypotheses: Vec::new(),
            active: Vec::new(),
            dropped: vec![false; pool.len()],
            proofs: BTreeMap::new(),
            inevitable: Vec::new(),
            protocol,
            pool,
            budget,
            session,
            before,
            arrivals,
        }
    }

    /// The clauses that `goal` leans on, or `None` if it had to be dropped.
    fn establish(&mut self, goal: usize) -> Result<Option<Vec<usize>>, Exhausted> {
        if !self.active.contains(&goal) {
            self.active.push(goal);
        }
        let mut used = Vec::new();
        for arrival in 0..self.arrivals.len() {
            let known = self.proofs.remove(&(goal, arrival));
            let proof = match known.filter(|proof| proof.iter().all(|&at| !self.dropped[at])) {
                None => self.prove(goal, arrival)?,
                known => known,
            };
            let Some(proof) = proof else {
                self.dropped[goal] = true;
                return Ok(None);
            };
            used.extend(&proof);
            self.proofs.insert((goal, arrival), proof);
        }
        Ok(Some(used))
    }

    fn prove(&mut self, goal: usize, arrival: usize) -> Result<Option<Vec<usize>>, Exhausted> {
        let (after, step) = self.arrivals[arrival];
        let broken = !self.session.fact(&self.pool[goal], after);
        let mut assumed = if arrival == 0 { Vec::new() } else { vec![goal] };
        self.session.restart();
        loop {
            let facts = assumed.iter().map(|&at| self.hypothesis(at)).collect_vec();
            let query = [&[step, broken], &facts[..]].concat();
            match self.session.solve(&query, &self.budget.slice(QUERY_WORK)) {
                Err(Exhausted::Work) => return self.budget.check().map(|()| None),
                Err(exhausted) => return Err(exhausted),
                Ok(Answer::Unsat) => {
                    let core = self.session.core();
                    assumed.retain(|&at| core.contains(&self.hypotheses[at]));
                    return Ok(Some(assumed));
                }
                Ok(Answer::Sat) => {}
            }
            let Some(objection) = (arrival > 0).then(|| self.objection()).transpose()?.flatten()
            else {
                self.inevitable.push(self.session.structure(after, self.budget)?);
                return Ok(None);
            };
            assumed.push(objection);
        }
    }

    fn hypothesis(&mut self, clause: usize) -> Fact {
        for formula in self.pool.iter().take(clause + 1).skip(self.hypotheses.len()) {
            self.hypotheses.push(self.session.fact(formula, self.before));
        }
        self.hypotheses[clause]
    }

    /// A clause that the model's first state breaks: if possible, one that is already in use.
    fn objection(&mut self) -> Result<Option<usize>, Exhausted> {
        for clause in self.active.clone().into_iter().chain(0..self.pool.len()) {
            let fact = self.hypothesis(clause);
            if !self.dropped[clause] && !self.session.holds(fact, self.budget)? {
                self.dropped[clause] = !self.active.contains(&clause) && self.is_doomed(clause)?;
                if !self.dropped[clause] {
                    return Ok(Some(clause));
                }
            }
        }
        Ok(None)
    }

    fn is_doomed(&self, clause: usize) -> Result<bool, Exhausted> {
        for state in &self.inevitable {
            let mut evaluator = Evaluator::new(&self.protocol.signature, state, self.budget);
            if !evaluator.holds(&self.pool[clause])? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
