//! Random protocols against their meaning by brute force.

use itertools::Itertools;
use orrery_finite::{Instance, Options, Size, Sizes, explore};
use orrery_logic::{
    Budget, Evaluator, Expr, ExprKind, Protocol, Signature, SortId, Structure, Var, Verdict,
};
use orrery_minimize::{
    Error, Judgement, Minimum, Sample, exclusion, find_cutoff, minimize, true_clauses,
};
use orrery_random::{all_structures, random_protocol, reachable, seeds, small_sizes};
use orrery_symbolic::{Engine, survey};

fn request(protocol: &Protocol, sizes: &[usize]) -> Sizes {
    let sorts = protocol.signature.uninterpreted_sorts();
    Sizes(sorts.map(|sort| (sort, Size::Count(sizes[sort.index()]))).collect())
}

/// From the states as either engine finds them.
fn minimum(protocol: &Protocol, sizes: &[usize], seed: u64) -> Result<Minimum, Error> {
    let budget = Budget::unlimited();
    let engine = if seed.is_multiple_of(3) { Engine::Symbolic } else { Engine::Explicit };
    let instance = Instance::new(protocol, &request(protocol, sizes), &budget)?;
    let survey = survey(&instance, engine, &Options::default(), &budget, &mut |_| {})?;
    minimize(&instance, survey.found.unwrap(), &budget)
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
        let minimum = match minimum(&protocol, &sizes, seed) {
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
        let Ok(minimum) = minimum(&protocol, &sizes, seed) else {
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

#[test]
fn what_the_search_proves_is_true_of_small_instances() {
    let mut verdicts = Vec::new();
    for seed in seeds(40) {
        let protocol = random_protocol(seed);
        let search = find_cutoff(&protocol, &Budget::unlimited().slice(20_000_000), &mut |_, _| {});
        assert!(!search.note.iter().any(|note| note.contains("its own check")), "seed {seed}");
        let mut claims = Vec::new();
        for (judgement, property) in search.properties.iter().zip(&protocol.properties) {
            match judgement {
                Judgement::Proved { .. } => claims.push(&property.claim.formula),
                Judgement::Violated { trace, failure, .. } => {
                    trace.replay_failure(&protocol, failure, &Budget::unlimited()).unwrap();
                }
                Judgement::Vacuous | Judgement::Unknown(_) => {}
            }
            verdicts.push(judgement.verdict());
        }
        if let Some(invariant) = &search.invariant {
            claims.extend(invariant.proved.iter().map(|&at| &invariant.clauses[at].formula));
        }
        for state in reachable(&protocol, &small_sizes(&protocol.signature, seed, 600)).keys() {
            assert!(claims.iter().all(|claim| holds(&protocol, claim, state)), "seed {seed}");
        }
    }
    assert!(verdicts.contains(&Verdict::Proved) && verdicts.contains(&Verdict::Violated));
}

/// A universal clause of three literals, each about one table entry or two variables.
fn short_clause(signature: &Signature, random: &mut fastrand::Rng) -> Expr {
    let term = |sort: SortId, random: &mut fastrand::Rng| match signature[sort].fixed_size() {
        None => Expr::from(&Var::new(format!("X{}_{}", sort.0, random.u8(..3)), sort)),
        Some(_) if sort == SortId::BOOL => Expr::bool(random.bool()),
        Some(size) => ExprKind::Enumerated(sort, random.u32(..size as u32)).into(),
    };
    let mut literal = || {
        let id = random.choice(signature.vocabulary().collect_vec()).unwrap();
        let arguments =
            signature[id].arguments.iter().map(|&sort| term(sort, random)).collect_vec();
        let atom = match arguments.first() {
            Some(first) if random.u8(..5) == 0 => {
                Expr::equal(first.clone(), term(signature[id].arguments[0], random))
            }
            _ => Expr::equal(Expr::apply(id, arguments), term(signature[id].result, random)),
        };
        if random.bool() { atom } else { !atom }
    };
    let body = Expr::or([literal(), literal(), literal()]);
    Expr::forall(body.free_vars(), body)
}

#[test]
fn true_clauses_imply_every_short_clause_that_holds_at_both_sizes() {
    let budget = Budget::unlimited();
    for seed in seeds(40) {
        let protocol = random_protocol(seed);
        let large = small_sizes(&protocol.signature, seed, 300);
        let mut small = large.clone();
        small[1] = 1;
        let both = [&large, &small];
        if both.iter().any(|sizes| reachable(&protocol, sizes).is_empty()) {
            continue;
        }
        let samples = both.map(|sizes| {
            let instance = Instance::new(&protocol, &request(&protocol, sizes), &budget).unwrap();
            let found = explore(&instance, &Options::default(), &budget, &mut |_| {}).unwrap();
            Sample::new(&instance, (0..found.orbits()).map(|at| found.packed(at)), &budget).unwrap()
        });
        let [large, small] = samples.each_ref();
        let read = |samples: [&Sample; 2]| true_clauses(&samples, 3, &budget).unwrap();
        let clauses = [[large, small], [small, large]].map(read).concat();
        let bound = Expr::and(clauses.into_iter().map(|clause| clause.formula));
        let reached =
            both.iter().flat_map(|sizes| reachable(&protocol, sizes).into_keys()).collect_vec();
        assert!(reached.iter().all(|state| holds(&protocol, &bound, state)), "seed {seed}");
        let mut models = both.iter().flat_map(|sizes| states_of(&protocol, sizes)).collect_vec();
        models.retain(|state| holds(&protocol, &bound, state));
        let mut random = fastrand::Rng::with_seed(seed);
        for clause in (0..100).map(|_| short_clause(&protocol.signature, &mut random)) {
            if reached.iter().all(|state| holds(&protocol, &clause, state)) {
                let missed = models.iter().find(|state| !holds(&protocol, &clause, state));
                assert_eq!(missed, None, "seed {seed}: {clause:?}");
            }
        }
    }
}
