//! The diagrams against the explicit engine and against brute force, on random protocols.

use itertools::Itertools;
use num_bigint::BigUint;
use orrery_finite::{End, Instance, Layout, Options, Reductions, Size, Sizes};
use orrery_logic::{Budget, Evaluator, Failure, Protocol};
use orrery_random::{Formulas, all_structures, random_protocol, reachable, seeds, small_sizes};
use orrery_symbolic::{Engine, Space, Survey, survey};

fn instance(protocol: &Protocol, sizes: &[usize], reductions: Reductions) -> Instance {
    let sorts = protocol.signature.uninterpreted_sorts();
    let sizes = Sizes(sorts.map(|sort| (sort, Size::Count(sizes[sort.index()]))).collect());
    Instance::with_reductions(protocol, &sizes, reductions, &Budget::unlimited()).unwrap()
}

fn run(instance: &Instance, engine: Engine, depth: Option<usize>) -> Survey {
    let options = Options { depth, ..Options::default() };
    survey(instance, engine, &options, &Budget::unlimited(), &mut |_| {}).unwrap()
}

fn shortest_violations(survey: &Survey) -> Vec<(String, usize)> {
    let name = |failure: &Failure| match failure {
        Failure::Obligation { step, index } => format!("{:?} {index}", step.action),
        other => format!("{other:?}"),
    };
    let violations = survey.violations.iter();
    violations.map(|each| (name(&each.failure), each.trace.steps.len())).sorted().collect()
}

#[test]
fn both_engines_give_the_same_answers() {
    for seed in seeds(300) {
        let protocol = random_protocol(seed);
        let sizes = small_sizes(&protocol.signature, seed, 50_000);
        let instance = instance(&protocol, &sizes, Reductions::default());
        let depth = (seed % 4 == 0).then_some(1);
        let [explicit, symbolic] = [Engine::Explicit, Engine::Symbolic].map(|engine| {
            let survey = run(&instance, engine, depth);
            let idle = (survey.end == End::Complete).then(|| survey.never_fired.clone());
            let violations = shortest_violations(&survey);
            let is_vacuous = survey.vacuity.is_some();
            (survey.end, survey.states, survey.orbits, survey.depth, violations, idle, is_vacuous)
        });
        assert_eq!(explicit, symbolic, "seed {seed}");
    }
}

#[test]
fn sets_hold_what_brute_force_finds() {
    let budget = Budget::unlimited();
    for seed in seeds(100) {
        let protocol = random_protocol(seed);
        let signature = &protocol.signature;
        let sizes = small_sizes(signature, seed, 300);
        let plain = Reductions { symmetry: false, fixed_orders: false };
        let mut space = Space::new(&instance(&protocol, &sizes, plain), &budget).unwrap();
        let formula = Formulas::new(&mut fastrand::Rng::with_seed(seed), signature).formula(2);
        let holds = |state: &_| Evaluator::new(signature, state, &budget).holds(&formula).unwrap();

        let all = space.all().unwrap();
        let models = space.restrict(all, &formula).unwrap();
        let expected = all_structures(&protocol, &sizes).into_iter().filter(holds).collect_vec();
        assert_eq!(space.count(models), expected.len().into(), "seed {seed}");
        assert!(space.witness(models).is_none_or(|state| expected.contains(&state)), "seed {seed}");

        let reached = space.reachable().unwrap();
        let states = reachable(&protocol, &sizes).into_keys().collect_vec();
        assert_eq!(space.count(reached), states.len().into(), "seed {seed}");

        let Some(shape) = states.first() else { continue };
        let atoms = signature.vocabulary().flat_map(|symbol| {
            shape.tuples(&Layout::columns_of(&signature[symbol])).map(move |tuple| (symbol, tuple))
        });
        let atoms = atoms.collect_vec();
        let cubes = space.cubes(reached, &atoms, usize::MAX).unwrap().unwrap();
        let free = |cube: &Vec<Option<bool>>| cube.iter().filter(|value| value.is_none()).count();
        assert_eq!(cubes.iter().map(|cube| 1 << free(cube)).sum::<usize>(), states.len());
    }
}

#[test]
fn the_diagrams_take_over_an_instance_too_large_to_list() {
    let protocol = orrery_syntax::protocol(
        "type node
         relation sent(A:node, B:node)
         relation seen(A:node, B:node)
         after init { sent(A, B) := false; seen(A, B) := false }
         action send(a:node, b:node) = { sent(a, b) := true }
         action read(a:node, b:node) = { require sent(a, b); seen(b, a) := true }
         export send
         export read
         invariant seen(B, A) -> sent(A, B)",
    );
    let instance = instance(&protocol.unwrap(), &[2, 4], Reductions::default());
    let survey = run(&instance, Engine::Auto, None);
    assert_eq!((survey.engine, survey.end, survey.depth), (Engine::Symbolic, End::Complete, 32));
    assert_eq!(survey.states, BigUint::from(3u8).pow(16));
    // Three-colourings of the 16 ordered pairs, up to renaming the four nodes.
    let by_formula = (3u32.pow(16) + 6 * 3u32.pow(10) + 3 * 3u32.pow(8) + 8 * 729 + 6 * 81) / 24;
    assert_eq!(survey.orbits, Some(by_formula.into()));
    assert!(survey.violations.is_empty());
}
