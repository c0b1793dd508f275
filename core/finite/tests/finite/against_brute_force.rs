//! Random protocols, against their meaning on the plain evaluator.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use orrery_finite::{
    BigUint, End, Exploration, Grounder, Instance, Options, Reductions, Size, Sizes, bits, explore,
};
use orrery_logic::{Budget, Evaluator, Failure, Protocol, Structure};
use orrery_random::{
    Formulas, all_inputs, is_initial, random_protocol, reachable, seeds, small_sizes, successors,
};

use crate::{explored, group};

fn instance(protocol: &Protocol, sizes: &[usize], symmetry: bool, fixed_orders: bool) -> Instance {
    let sorts = protocol.signature.uninterpreted_sorts();
    let request = Sizes(sorts.map(|sort| (sort, Size::Count(sizes[sort.index()]))).collect());
    let reductions = Reductions { symmetry, fixed_orders };
    Instance::with_reductions(protocol, &request, reductions, &Budget::unlimited()).unwrap()
}

/// A property, or an action and one of its obligations.
type Claim = (Option<usize>, usize);

fn claim(failure: &Failure) -> Claim {
    match failure {
        Failure::Property(index) => (None, *index),
        Failure::Obligation { step, index } => (Some(step.action.0), *index),
        Failure::InitObligation(_) => unreachable!("random protocols have none"),
    }
}

fn broken(protocol: &Protocol, state: &Structure) -> Vec<Claim> {
    let (signature, budget) = (&protocol.signature, Budget::unlimited());
    let evaluator = || Evaluator::new(signature, state, &budget);
    let properties = protocol.properties.iter();
    let false_ones = properties.positions(|p| evaluator().holds(&p.claim.formula) == Ok(false));
    let mut all = false_ones.map(|index| (None, index)).collect_vec();
    for (number, action) in protocol.actions.iter().enumerate() {
        let failing = action.obligations.iter().positions(|obligation| {
            all_inputs(signature, action, state).iter().any(|inputs| {
                evaluator().with_inputs(action, inputs).holds(&obligation.formula) == Ok(false)
            })
        });
        all.extend(failing.map(|index| (Some(number), index)));
    }
    all
}

fn steps_to_violations(found: &Exploration) -> BTreeMap<Claim, usize> {
    found.violations().iter().map(|v| (claim(&v.failure), v.trace.steps.len())).collect()
}

fn states_by_depth(found: &Exploration) -> Vec<BigUint> {
    let instance = found.instance();
    let orders: BigUint =
        instance.orders().iter().flat_map(|o| 1..=instance.size(o.sort)).product();
    found.levels().iter().map(|level| &level.states * &orders).collect()
}

#[test]
fn every_reduction_finds_the_same_states_and_violations() {
    for seed in seeds(150) {
        let protocol = random_protocol(seed);
        let sizes = small_sizes(&protocol.signature, seed, 600);
        let depths = reachable(&protocol, &sizes);
        let counts = depths.values().counts().into_iter().sorted();
        let counts = counts.map(|(_, count)| BigUint::from(count)).collect_vec();
        let mut nearest = BTreeMap::new();
        for (state, &depth) in depths.iter().sorted_by_key(|&(_, depth)| depth) {
            for claim in broken(&protocol, state) {
                nearest.entry(claim).or_insert(depth);
            }
        }
        let renamings = group(&instance(&protocol, &sizes, true, false));
        let least = |state| renamings.iter().map(|p| p.apply(&protocol.signature, state)).min();
        let orbits = depths.keys().map(least).unique().count();
        let never_fired = protocol.action_ids().filter(|&id| {
            depths.keys().all(|s| successors(&protocol.signature, &protocol[id], s).is_empty())
        });
        let never_fired = never_fired.collect_vec();
        for (symmetry, fixed_orders) in [(true, true), (true, false), (false, true), (false, false)]
        {
            let found = explored(&instance(&protocol, &sizes, symmetry, fixed_orders));
            assert_eq!(states_by_depth(&found), counts, "seed {seed}");
            assert_eq!(steps_to_violations(&found), nearest, "seed {seed}");
            assert_eq!(found.never_fired(), never_fired, "seed {seed}");
            assert_eq!(found.vacuity().is_some(), depths.is_empty(), "seed {seed}");
            assert!(!symmetry || found.orbits() == orbits, "seed {seed}");
            for orbit in 0..found.orbits() {
                assert_eq!(
                    depths[&found.representative(orbit)],
                    found.depth_of(orbit),
                    "seed {seed}"
                );
            }
        }
    }
}

#[test]
fn symmetry_and_threads_change_nothing_at_larger_sizes() {
    let mut compared = 0;
    for seed in seeds(80) {
        let protocol = random_protocol(seed);
        let size = |sort: &orrery_logic::Sort| sort.fixed_size().unwrap_or(4 + seed as usize % 2);
        let sizes = protocol.signature.sorts.iter().map(size).collect_vec();
        let plain = instance(&protocol, &sizes, false, true);
        let short = Budget::unlimited().slice(1_000_000);
        let plain = explore(&plain, &Options::default(), &short, &mut |_| {}).unwrap();
        if plain.end() != End::Complete {
            continue;
        }
        compared += 1;
        let reduced = explored(&instance(&protocol, &sizes, true, true));
        assert_eq!(states_by_depth(&reduced), states_by_depth(&plain), "seed {seed}");
        assert_eq!(steps_to_violations(&reduced), steps_to_violations(&plain), "seed {seed}");
        let threads = Budget::unlimited().with_threads(3);
        let shared = explore(plain.instance(), &Options::default(), &threads, &mut |_| {}).unwrap();
        assert!((0..plain.orbits()).all(|i| shared.packed(i) == plain.packed(i)), "seed {seed}");
        assert_eq!(shared.violations(), plain.violations(), "seed {seed}");
    }
    assert!(compared >= seeds(80).count() / 4);
}

#[test]
fn questions_about_one_state_agree_with_the_evaluator() {
    let budget = Budget::unlimited();
    for seed in seeds(100) {
        let protocol = random_protocol(seed);
        let signature = &protocol.signature;
        let sizes = small_sizes(signature, seed, 600);
        let (ordered, free) =
            (instance(&protocol, &sizes, true, true), instance(&protocol, &sizes, true, false));
        let (found, depths) = (explored(&ordered), reachable(&protocol, &sizes));
        let mut rng = fastrand::Rng::with_seed(seed);
        for state in rng.choose_multiple(orrery_random::all_structures(&protocol, &sizes), 8) {
            let trace = found.trace_to_state(&state, &budget).unwrap();
            let end = trace.as_ref().map(|trace| (trace.last(), trace.steps.len()));
            assert_eq!(end, depths.get(&state).map(|&depth| (&state, depth)), "seed {seed}");

            let next = free.successors(&state, usize::MAX, &budget).unwrap().items;
            let expected = protocol.actions.iter().flat_map(|a| successors(signature, a, &state));
            let reached: BTreeSet<_> = next.iter().map(|(_, next)| next.clone()).collect();
            assert_eq!(reached, expected.collect(), "seed {seed}");
            for (step, next) in next {
                let action = &protocol[step.action];
                let evaluator = Evaluator::new(signature, &state, &budget);
                let replayed = evaluator.with_inputs(action, &step.inputs).successor(action);
                assert_eq!(replayed, Ok(Some(next)), "seed {seed}");
            }

            let failures = free.failures(&state, &budget).unwrap();
            assert_eq!(failures.iter().map(claim).collect_vec(), broken(&protocol, &state));
            let inputs = free.init_inputs(&state, &budget).unwrap();
            assert_eq!(inputs.is_some(), is_initial(&protocol, &state), "seed {seed}");

            let members = free.orbit_members(&state, usize::MAX, &budget).unwrap().items;
            let canonical = free.canonical(&state, &budget).unwrap();
            assert_eq!(canonical.orbit_size, members.len().into(), "seed {seed}");
            assert_eq!(canonical.renaming.apply(signature, &state), canonical.state);
            assert!(members.iter().all(|(p, member)| p.apply(signature, &state) == *member));
        }
        let initial = ordered.initial_states(usize::MAX, &budget).unwrap().items;
        assert_eq!(initial.len(), found.levels().first().map_or(0, |level| level.orbits));
    }
}

#[test]
fn the_circuit_agrees_with_the_evaluator() {
    let budget = Budget::unlimited();
    for seed in seeds(150) {
        let protocol = random_protocol(seed);
        let signature = &protocol.signature;
        let found = explored(&instance(&protocol, &small_sizes(signature, seed, 2000), true, true));
        let formula = Formulas::new(&mut fastrand::Rng::with_seed(seed), signature).formula(4);
        let holds = |&orbit: &usize| {
            Evaluator::new(signature, &found.representative(orbit), &budget)
                .holds(&formula)
                .unwrap()
        };
        let expected = (0..found.orbits()).filter(holds).collect_vec();
        assert_eq!(found.satisfying(&formula, &budget).unwrap(), expected, "seed {seed}");

        let trace = found.trace_to_formula(&formula, &budget).unwrap();
        assert_eq!(trace.map(|t| t.steps.len()), expected.first().map(|&o| found.depth_of(o)));

        let mut grounder = Grounder::new(found.instance(), &budget);
        let background = grounder.background().unwrap();
        for orbit in 0..found.orbits().min(3) {
            let atom = |atom| u64::from(bits::get(found.packed(orbit), atom));
            assert_eq!(grounder.circuit.evaluate(&[background], atom)[0] & 1, 1, "seed {seed}");
        }
    }
}
