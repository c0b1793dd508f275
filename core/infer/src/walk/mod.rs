//! Random runs of a system on small instances, 64 at a time.

mod machine;
mod runs;

use fastrand::Rng;
use itertools::Itertools;
use orrery_finite::{Error, Grounder, Instance, Size, Sizes};
use orrery_logic::{Budget, Protocol};
use rustc_hash::FxHashSet;

use crate::samples::{Block, Samples};
use crate::system::System;
use machine::Machine;
use runs::{LANES, Runs, starts};

const LONGEST_RUN: usize = 48;
/// A walk ends after this many steps in a row that find nothing new.
const IDLE_STEPS: usize = 4;

pub struct Walker<'s> {
    system: &'s System<'s>,
    unfolded: Protocol,
    usual: Option<Instance>,
    walks: usize,
    seen: FxHashSet<u64>,
    rng: Rng,
    /// Sizes at which a run broke a property.
    pub unsafe_at: Option<Sizes>,
}

impl<'s> Walker<'s> {
    pub fn new(system: &'s System<'s>) -> Self {
        let (unfolded, seen, rng) = (system.unfolded(), FxHashSet::default(), Rng::with_seed(1));
        Self { system, unfolded, usual: None, walks: 0, seen, rng, unsafe_at: None }
    }

    /// States not met before, by phase, from up to `walks` instances.
    pub fn sample(&mut self, walks: usize, budget: &Budget) -> Vec<Samples> {
        let mut found = vec![Samples::default(); self.system.phases];
        for _ in 0..walks {
            if budget.check().is_ok() {
                // An instance that is too large only leaves fewer samples.
                self.walk(&mut found, budget).ok();
            }
        }
        found
    }

    /// The default sizes, then one more of everything, and then sizes near those.
    fn next_instance(&mut self, budget: &Budget) -> Result<Instance, Error> {
        let Some(usual) = &self.usual else {
            let usual = Instance::new(&self.unfolded, &Sizes::default(), budget)?;
            return Ok(self.usual.insert(usual).clone());
        };
        self.walks += 1;
        let mut sizes = usual.request();
        for (&sort, size) in &mut sizes.0 {
            let is_ordered = usual.orders().iter().any(|order| order.sort == sort);
            let growth = if self.walks == 1 { 2 } else { self.rng.usize(..3) };
            *size = match *size {
                Size::Count(count) => {
                    Size::Count((count + growth + usize::from(is_ordered)).max(2) - 1)
                }
                Size::Majority if self.walks % 3 == 1 => Size::Majority,
                Size::Majority => Size::Count(1 + growth),
            };
        }
        Instance::new(&self.unfolded, &sizes, budget)
    }

    fn walk(&mut self, found: &mut [Samples], budget: &Budget) -> Result<(), Error> {
        let instance = self.next_instance(budget)?;
        let mut grounder = Grounder::new(&instance, budget);
        let Some(atoms) = starts(&mut grounder, &instance, &mut self.rng, budget)? else {
            return Ok(());
        };
        let empty = Block::empty(&self.unfolded.signature, instance.sizes(), budget)?;
        let machine = Machine::new(&mut grounder, &instance)?;
        let weight = |_| std::array::from_fn(|_| 1 << (2 * self.rng.u32(..3)));
        let weights = self.system.moves.iter().map(weight).collect();
        let mut runs = Runs { atoms, phases: [self.system.start; LANES], weights };
        let (mut open, mut idle) = (vec![None; found.len()], 0);
        for _ in 0..LONGEST_RUN {
            let lanes = machine.evaluate(&runs.atoms, &mut self.rng, budget)?;
            let mut outputs = machine.tape.outputs().iter().map(|&wire| lanes.read(wire));
            if outputs.next() != Some(u64::MAX) {
                self.unsafe_at.get_or_insert_with(|| instance.request());
            }
            let words = outputs.by_ref().take(machine.entries).collect_vec();
            idle += 1;
            for (lane, key) in runs.keys(instance.sizes()).into_iter().enumerate() {
                if self.seen.insert(key) {
                    budget.spend(5 + words.len() as u64 / 16)?;
                    let (phase, blocks) = (runs.phases[lane], &mut found[runs.phases[lane]].blocks);
                    if open[phase].is_none_or(|at: usize| blocks[at].is_full()) {
                        open[phase] = Some(blocks.len());
                        blocks.push(empty.clone());
                    }
                    blocks.last_mut().expect("an open block").push(&words, lane as u32);
                    idle = 0;
                }
            }
            if idle > IDLE_STEPS {
                break;
            } else if machine.has_constrained_choices {
                runs.step_one_by_one(self.system, &instance, &mut self.rng, budget)?;
            } else {
                let cases = machine.cases(&outputs.collect_vec(), &runs, self.system);
                runs.step(&cases, self.system, &mut self.rng, budget)?;
            }
        }
        Ok(())
    }
}
