//! The moves of an instance, evaluated in 64 states at once.

use fastrand::Rng;
use itertools::Itertools;
use orrery_finite::{GroundAction, Grounder, Instance, Lanes, Tape};
use orrery_logic::{Budget, Exhausted, Expr};

use super::runs::{LANES, Runs};
use crate::samples::Block;
use crate::system::System;

/// An instance as one circuit. Its outputs are whether the properties hold, the entries of a
/// block, and then the guard and the effects of each case of each move.
pub struct Machine {
    pub tape: Tape,
    variables: usize,
    pub entries: usize,
    moves: Vec<Vec<GroundAction>>,
    /// Then random values would hardly ever satisfy some guard.
    pub has_constrained_choices: bool,
}

/// A move with its arguments: the lanes in which it changes something, and the atoms' next words.
pub struct Case {
    pub by_move: usize,
    pub lanes: u64,
    pub effects: Vec<(usize, u64)>,
}

impl Machine {
    pub fn new(grounder: &mut Grounder, instance: &Instance) -> Result<Self, Exhausted> {
        let (protocol, signature) = (instance.protocol(), &instance.protocol().signature);
        let has_constrained_choices = protocol.actions.iter().any(|action| {
            let read = signature.symbols_read(action.guards.iter().map(|guard| &guard.formula));
            action
                .choices
                .iter()
                .any(|id| read.contains(id) && !signature[*id].arguments.is_empty())
        });
        let is_safe = Expr::and(protocol.properties.iter().map(|goal| goal.claim.formula.clone()));
        let mut roots = vec![grounder.formula(&is_safe)?];
        for (symbol, tuple) in Block::entries(signature, instance.sizes()) {
            roots.push(grounder.atom(symbol, &tuple)?);
        }
        let entries = roots.len() - 1;
        let grounded = protocol.action_ids().filter(|_| !has_constrained_choices);
        let moves: Vec<_> = grounded.map(|action| grounder.action(action)).try_collect()?;
        for case in moves.iter().flatten() {
            roots
                .extend([case.guard].into_iter().chain(case.effects.iter().map(|effect| effect.1)));
        }
        let variables = grounder.variables();
        let tape = Tape::new(&grounder.circuit, variables, &roots);
        Ok(Self { tape, variables, entries, moves, has_constrained_choices })
    }

    pub fn evaluate(
        &self,
        atoms: &[u64],
        rng: &mut Rng,
        budget: &Budget,
    ) -> Result<Lanes, Exhausted> {
        budget.spend((2 * self.tape.cost() + 2 * self.variables) as u64)?;
        let choices = (atoms.len()..self.variables).map(|_| rng.u64(..));
        let mut lanes = Lanes::of(atoms.iter().copied().chain(choices));
        lanes.run(&self.tape);
        Ok(lanes)
    }

    pub fn cases(&self, mut outputs: &[u64], runs: &Runs, system: &System) -> Vec<Case> {
        let mut cases = Vec::new();
        for (by_move, (grounded, each)) in self.moves.iter().zip(&system.moves).enumerate() {
            let at_source = (0..LANES).filter(|&lane| runs.phases[lane] == each.from);
            let at_source = at_source.fold(0, |all, lane| all | 1 << lane);
            for GroundAction { effects, .. } in grounded {
                let own;
                (own, outputs) = outputs.split_at(1 + effects.len());
                let effects = effects.iter().map(|effect| effect.0).zip(own[1..].iter().copied());
                let changed =
                    effects.clone().fold(0, |any, (at, next)| any | next ^ runs.atoms[at]);
                let lanes =
                    own[0] & at_source & if each.from == each.to { changed } else { u64::MAX };
                if lanes != 0 {
                    cases.push(Case { by_move, lanes, effects: effects.collect() });
                }
            }
        }
        cases
    }
}
