//! Sixty-four runs side by side, each in one bit of every word.

use fastrand::Rng;
use itertools::Itertools;
use orrery_finite::{Error, Grounder, Instance, Lit, Tseitin, bits};
use orrery_logic::{Budget, Exhausted};
use orrery_sat::{Answer, Solver};

use super::machine::Case;
use crate::system::System;

pub const LANES: usize = 64;
const DIFFERENT_STARTS: usize = 16;
const MOST_SUCCESSORS: usize = 512;

/// A random initial state in each lane, as a word for each atom.
pub fn starts(
    grounder: &mut Grounder,
    instance: &Instance,
    rng: &mut Rng,
    budget: &Budget,
) -> Result<Option<Vec<u64>>, Exhausted> {
    let (mut solver, mut tseitin) = (Solver::new(), Tseitin::default());
    for condition in [grounder.background()?, grounder.initial()?] {
        tseitin.assert(&grounder.circuit, &mut solver, condition);
    }
    let encode = |atom| tseitin.literal(&grounder.circuit, &mut solver, Lit::variable(atom));
    let atoms = (0..instance.layout().len()).map(encode).collect_vec();
    if solver.solve(&[], budget)? == Answer::Unsat {
        return Ok(None);
    }
    let mut words = vec![0; atoms.len()];
    for start in 0..DIFFERENT_STARTS {
        let density = rng.u8(40..200);
        let open = atoms.iter().filter(|&&atom| solver.forced(atom).is_none());
        let mut wishes = open.map(|atom| atom.is(rng.u8(..) < density)).collect_vec();
        rng.shuffle(&mut wishes);
        while solver.solve(&wishes, budget)? == Answer::Unsat {
            let core = solver.core().collect_vec();
            let last = wishes.iter().rposition(|wish| core.contains(wish));
            wishes.remove(last.expect("the formula alone has a model"));
        }
        let lanes = (start..LANES).step_by(DIFFERENT_STARTS).fold(0, |all, lane| all | 1 << lane);
        for (word, _) in words.iter_mut().zip(&atoms).filter(|(_, atom)| solver.value(**atom)) {
            *word |= lanes;
        }
    }
    Ok(Some(words))
}

pub struct Runs {
    pub atoms: Vec<u64>,
    pub phases: [usize; LANES],
    /// By move and lane. A run that neglects some moves gets far with the others.
    pub weights: Vec<[u32; LANES]>,
}

impl Runs {
    /// A hash of each lane's state.
    pub fn keys(&self, sizes: &[usize]) -> [u64; LANES] {
        let mut rng =
            Rng::with_seed(sizes.iter().fold(0, |all: u64, &n| all.rotate_left(5) ^ n as u64));
        let salt = rng.u64(..);
        let mut keys = self.phases.map(|phase| salt ^ phase as u64);
        for word in &self.atoms {
            let key = rng.u64(..);
            bits::ones_of(*word).for_each(|lane| keys[lane] ^= key);
        }
        keys
    }

    /// In each lane, draws a move by weight and then one of its cases.
    pub fn step(
        &mut self,
        cases: &[Case],
        system: &System,
        rng: &mut Rng,
        budget: &Budget,
    ) -> Result<(), Exhausted> {
        let (mut chosen, mut total) = ([None; LANES], [0; LANES]);
        for of_move in cases.chunk_by(|a, b| a.by_move == b.by_move) {
            let (mut drawn, mut count) = ([None; LANES], [0; LANES]);
            for case in of_move {
                for lane in bits::ones_of(case.lanes) {
                    count[lane] += 1;
                    drawn[lane] =
                        if rng.u32(..count[lane]) == 0 { Some(case) } else { drawn[lane] };
                }
            }
            budget.spend(50 + u64::from(count.iter().sum::<u32>()))?;
            for lane in (0..LANES).filter(|&lane| count[lane] > 0) {
                let weight = self.weights[of_move[0].by_move][lane];
                total[lane] += weight;
                chosen[lane] =
                    if rng.u32(..total[lane]) < weight { drawn[lane] } else { chosen[lane] };
            }
        }
        for (lane, case) in chosen.into_iter().enumerate() {
            let Some(case) = case else { continue };
            self.phases[lane] = system.moves[case.by_move].to;
            for &(atom, next) in &case.effects {
                self.atoms[atom] ^= (self.atoms[atom] ^ next) & 1 << lane;
            }
        }
        Ok(())
    }

    /// Solves for the choices, which is slow, and so is done in a few lanes only.
    pub fn step_one_by_one(
        &mut self,
        system: &System,
        instance: &Instance,
        rng: &mut Rng,
        budget: &Budget,
    ) -> Result<(), Error> {
        for lane in 0..DIFFERENT_STARTS {
            let mut packed = vec![0; instance.layout().words()];
            let held = (0..self.atoms.len()).filter(|&atom| self.atoms[atom] >> lane & 1 != 0);
            held.for_each(|atom| bits::set(&mut packed, atom));
            let state = instance.decode(&packed);
            let mut options = instance.successors(&state, MOST_SUCCESSORS, budget)?.items;
            options.retain(|(step, next)| {
                let each = &system.moves[step.action.0];
                each.from == self.phases[lane] && (each.from != each.to || *next != state)
            });
            let Some((step, next)) = rng.choice(&options) else { continue };
            self.phases[lane] = system.moves[step.action.0].to;
            let next = instance.encode(next)?;
            for (atom, word) in self.atoms.iter_mut().enumerate() {
                *word = *word & !(1 << lane) | u64::from(bits::get(&next, atom)) << lane;
            }
        }
        Ok(())
    }
}
