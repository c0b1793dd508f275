//! Random protocols against their meaning by brute force.

use itertools::Itertools;
use orrery_finite::{Instance, Size, Sizes};
use orrery_logic::{Budget, Evaluator, Expr, Protocol, Structure};
use orrery_minimize::{Error, exclusion, minimize};
use orrery_random::{all_structures, random_protocol, reachable, seeds, small_sizes};

fn request(protocol: &Protocol, sizes: &[usize]) -> Sizes {
    let sorts = protocol.signature.uninterpreted_sorts();
    Sizes(sorts.map(|sort| (sort, Size::Count(sizes[sort.index()]))).collect())
}

fn holds(protocol: &Protocol, formula: &Expr, state: &Structure) -> bool {
    Evaluator::new(&protocol.signature, state, &Budget::unlimited()).holds(formula).unwrap()
}

/// The structures that satisfy the axioms, with each total order as the instance fixes it.
fn states_of(protocol: &Protocol, sizes: &[usize]) -> Vec<Structure> {
    let instance =
        Instance::new(protocol, &request(protocol, sizes), &Budget::unlimited()).unwrap();
    let mut all = all_structures(protocol, sizes);
    all.retain(|state| {
        state.tables.iter().all(|(&id, table)| instance.fixed_table(id).is_none_or(|t| t == table))
    });
    all
}

#[test]
fn the_models_of_every_minimum_are_the_reachable_states() {
    for seed in seeds(150) {
        let protocol = random_protocol(seed);
        let sizes = small_sizes(&protocol.signature, seed, 600);
        let reached = reachable(&protocol, &sizes);
        let minimum = match minimize(&protocol, &request(&protocol, &sizes), &Budget::unlimited()) {
            Err(Error::Vacuous) if reached.is_empty() => continue,
            other => other.unwrap_or_else(|error| panic!("seed {seed}: {error}")),
        };
        let states = states_of(&protocol, &sizes);
        for tie in 0..minimum.solutions.len().min(3) {
            assert_eq!(minimum.solution(tie).map(|c| c.cost).sum::<usize>(), minimum.cost);
            let formula = Expr::and(minimum.solution(tie).map(|clause| clause.formula.clone()));
            for state in &states {
                assert_eq!(
                    holds(&protocol, &formula, state),
                    reached.contains_key(state),
                    "{seed}"
                );
            }
        }
    }
}

#[test]
fn exclusions_are_counted_exactly() {
    let budget = Budget::unlimited();
    for seed in seeds(30) {
        let protocol = random_protocol(seed);
        let sizes = small_sizes(&protocol.signature, seed, 300);
        let Ok(minimum) = minimize(&protocol, &request(&protocol, &sizes), &budget) else {
            continue;
        };
        let formulas = minimum.best().map(|clause| clause.formula.clone()).collect_vec();
        let broken = |state: &Structure| {
            formulas.iter().positions(|f| !holds(&protocol, f, state)).collect_vec()
        };
        let all = states_of(&protocol, &sizes).iter().map(broken).collect_vec();
        for index in 0..formulas.len() {
            let found = exclusion(&protocol, &minimum.sizes, &formulas, index, &budget).unwrap();
            assert_eq!(found.all_states, all.len().into());
            assert_eq!(found.excluded, all.iter().filter(|b| b.contains(&index)).count().into());
            assert_eq!(found.only_by_it, all.iter().filter(|b| **b == [index]).count().into());
            assert_eq!(broken(&found.witness.expect("no clause of a minimum is idle")), [index]);
        }
    }
}
