use std::sync::Arc;

use fastrand::Rng;
use orrery_logic::{Budget, Exhausted, Span};

use super::{Demand, Letter, Ltl, Move, Product, System};
use crate::{Linear, Predicate, Property, Var};

const LAYER_OF_PREDICATE: [usize; 3] = [0, 0, 1];

/// A system with one run. Predicate `i` says that counter `i` is positive.
struct Word {
    positions: Vec<(usize, Letter)>,
    loop_start: usize,
}

impl System for Word {
    fn initial(&mut self, _: &Demand) -> Result<Vec<usize>, Exhausted> {
        Ok(vec![0])
    }

    fn layer(&self, position: usize) -> usize {
        self.positions[position].0
    }

    fn moves(&mut self, from: usize, demand: &Demand) -> Result<Vec<Move>, Exhausted> {
        let letter = self.positions[from].1;
        let to = if from + 1 == self.positions.len() { self.loop_start } else { from + 1 };
        let admitted = demand.condition.holds(|var| match var {
            Var::State(index) => (letter >> index & 1).into(),
            _ => unreachable!(),
        });
        Ok(vec![Move { letter: letter & demand.reads, to }; admitted.into()])
    }
}

fn formula(rng: &mut Rng, depth: u32) -> Ltl {
    let choice = if depth == 0 { rng.u8(..5) } else { rng.u8(4..14) };
    let leaf = rng.usize(..6);
    let mut part = || Box::new(formula(rng, depth - 1));
    match choice {
        0 => Ltl::Constant(leaf < 3),
        1 => Ltl::Layer(leaf % 2),
        2..=4 => Ltl::Predicate(leaf % 3),
        5 => Ltl::Not(part()),
        6 => Ltl::And(vec![*part(), *part()]),
        7 => Ltl::Or(vec![*part(), *part()]),
        8 => Ltl::Implies(part(), part()),
        9 => Ltl::Next(part()),
        10 => Ltl::Eventually(part()),
        11 => Ltl::Always(part()),
        _ => Ltl::Until(part(), part()),
    }
}

fn word(rng: &mut Rng) -> Word {
    let positions: Vec<_> = (0..rng.usize(1..8))
        .map(|i| if i == 0 || rng.bool() { (0, rng.u64(..4)) } else { (1, rng.u64(..2) << 2) })
        .collect();
    Word { loop_start: rng.usize(..positions.len()), positions }
}

#[test]
fn the_automaton_agrees_with_direct_evaluation_on_lassos() {
    let predicates = LAYER_OF_PREDICATE.iter().enumerate().map(|(index, &layer)| {
        let condition = Linear::new([(Var::State(index), 1)], -1).at_least_zero();
        Arc::new(Predicate { name: String::new(), layer, condition })
    });
    let predicates: Vec<_> = predicates.collect();
    let mut outcomes = [0; 2];
    for seed in 0..crate::cases(10_000) {
        let mut rng = Rng::with_seed(seed);
        let (formula, mut word) = (formula(&mut rng, 1 + seed as u32 % 5), word(&mut rng));
        let holds = formula.truth(&word.positions, word.loop_start)[0];
        let predicates = predicates.clone();
        let property = Property { name: String::new(), span: Span::default(), formula, predicates };
        let found = Product::new(&mut word, &property, &Budget::unlimited()).search().unwrap();
        assert_eq!(found.is_none(), holds, "seed {seed}: {:?}", property.formula);
        outcomes[usize::from(holds)] += 1;
    }
    assert!(outcomes.iter().all(|&count| count > 3000), "{outcomes:?}");
}
