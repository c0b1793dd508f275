//! The prover against finite instances, by brute force.

use itertools::Itertools;
use orrery_logic::{Action, Budget, Claim, Evaluator, Expr, Protocol, Structure, Verdict};
use orrery_prove::{
    Answer, Cell, Check, Outcome, Reason, Session, Unknown, bmc, check_invariant,
    sufficient_subset, verify,
};
use orrery_random::{
    Formulas, all_inputs, all_structures, is_initial, random_protocol, reachable, seeds,
    small_sizes, successors, with_random_theorems,
};

fn budget() -> Budget {
    Budget::unlimited().slice(20_000_000)
}

fn holds(protocol: &Protocol, state: &Structure, formula: &Expr) -> bool {
    Evaluator::new(&protocol.signature, state, &Budget::unlimited()).holds(formula).unwrap()
}

fn breaks(protocol: &Protocol, state: &Structure, action: &Action, obligation: &Claim) -> bool {
    all_inputs(&protocol.signature, action, state).iter().any(|inputs| {
        let budget = Budget::unlimited();
        let evaluator = Evaluator::new(&protocol.signature, state, &budget);
        !evaluator.with_inputs(action, inputs).holds(&obligation.formula).unwrap()
    })
}

fn fails(protocol: &Protocol, state: &Structure) -> bool {
    let is_broken = |a: &Action| a.obligations.iter().any(|o| breaks(protocol, state, a, o));
    protocol.properties.iter().any(|property| !holds(protocol, state, &property.claim.formula))
        || protocol.actions.iter().any(is_broken)
}

/// Whether a run from `state` is a model of the check's query, given only these hypotheses.
fn is_model(protocol: &Protocol, check: Check, hypotheses: &[usize], state: &Structure) -> bool {
    let property = |index: usize, state: &Structure| {
        holds(protocol, state, &protocol.properties[index].claim.formula)
    };
    let assumed = || hypotheses.iter().all(|&index| property(index, state));
    match check {
        Check::InitialState => is_initial(protocol, state),
        Check::Initiation { invariant } => {
            is_initial(protocol, state) && !property(invariant, state)
        }
        Check::Consecution { invariant, action } => {
            let next = || successors(&protocol.signature, &protocol[action], state);
            assumed() && next().iter().any(|next| !property(invariant, next))
        }
        Check::Obligation { action, index } => {
            let (is_of_init, action) =
                (action.is_none(), action.map_or(&protocol.init, |a| &protocol[a]));
            (is_of_init || assumed()) && breaks(protocol, state, action, &action.obligations[index])
        }
        Check::Theorem(index) => !holds(protocol, state, &protocol.theorems[index].claim.formula),
        _ => unreachable!("random protocols have no other claims"),
    }
}

#[test]
fn every_cell_agrees_with_a_finite_instance() {
    let (mut refuted, mut found, mut unknown) = (0, 0, 0);
    for seed in seeds(150) {
        let protocol = with_random_theorems(seed);
        let sizes = small_sizes(&protocol.signature, seed, 200);
        let states = all_structures(&protocol, &sizes);
        let everything: Vec<usize> = (0..protocol.properties.len()).collect();
        for Cell { check, outcome, .. } in verify(&protocol, &budget(), &mut |_| {}).cells {
            let has_model =
                |used: &[usize]| states.iter().any(|s| is_model(&protocol, check, used, s));
            match outcome {
                Outcome::Refuted { used } => {
                    refuted += 1;
                    assert!(!has_model(&used), "seed {seed}, {check:?}");
                }
                Outcome::Found(example) => {
                    found += 1;
                    let total: usize = example.trace.last().sizes.iter().sum();
                    let is_larger = example.smallest && total > sizes.iter().sum();
                    assert!(!is_larger || !has_model(&everything), "seed {seed}, {check:?}");
                }
                Outcome::Unknown(Unknown { reason, .. }) => {
                    unknown += 1;
                    assert!(!matches!(reason, Reason::Unconfirmed(_)), "seed {seed}: {reason:?}");
                }
            }
        }
    }
    assert!(refuted > 100 * unknown && found > 50 * unknown, "{refuted} {found} {unknown}");
}

#[test]
fn a_counterexample_has_the_fewest_true_tuples_for_its_sizes() {
    let mut compared = 0;
    for seed in seeds(150) {
        let protocol = random_protocol(seed);
        let signature = &protocol.signature;
        let true_tuples = |state: &Structure| -> u32 {
            let relations = state.tables.iter().filter(|(id, _)| signature[**id].is_relation());
            relations.flat_map(|(_, table)| table).sum()
        };
        let small = small_sizes(signature, seed, 200);
        let everything: Vec<usize> = (0..protocol.properties.len()).collect();
        for Cell { check, outcome, .. } in verify(&protocol, &budget(), &mut |_| {}).cells {
            if let (Check::Consecution { .. }, Outcome::Found(example)) = (check, outcome)
                && let before = &example.trace.states[0]
                && before.sizes.iter().zip(&small).all(|(size, most)| size <= most)
            {
                let states = all_structures(&protocol, &before.sizes);
                let models = states.iter().filter(|s| is_model(&protocol, check, &everything, s));
                assert_eq!(models.map(true_tuples).min(), Some(true_tuples(before)), "seed {seed}");
                compared += 1;
            }
        }
    }
    assert!(compared >= 20);
}

#[test]
fn no_instance_fails_sooner_than_bmc_says() {
    const DEPTH: usize = 3;
    let mut with_steps = 0;
    for seed in seeds(150) {
        let protocol = random_protocol(seed);
        let result = bmc(&protocol, DEPTH, &budget(), &mut |_| {});
        let cleared = result.cells.iter().filter(|cell| cell.verdict == Verdict::Bounded).count();
        let depths = reachable(&protocol, &small_sizes(&protocol.signature, seed, 200));
        let is_early = |(state, &depth)| depth < cleared && fails(&protocol, state);
        assert!(!depths.iter().any(is_early), "seed {seed}");
        if let (Verdict::Violated, Outcome::Found(example)) =
            (result.verdict, &result.cells.last().unwrap().outcome)
        {
            let failure = example.failure.as_ref().unwrap();
            example.trace.replay_failure(&protocol, failure, &Budget::unlimited()).unwrap();
            assert_eq!(example.trace.steps.len(), cleared);
            with_steps += usize::from(cleared > 0);
        }
    }
    assert!(with_steps > 0);
}

#[test]
fn a_proved_property_holds_in_every_reachable_state() {
    let mut proved = 0;
    for seed in seeds(150) {
        let protocol = random_protocol(seed);
        let report = verify(&protocol, &budget(), &mut |_| {});
        let states = reachable(&protocol, &small_sizes(&protocol.signature, seed, 200));
        assert!(report.verdict != Verdict::Vacuous || states.is_empty(), "seed {seed}");
        for (property, verdict) in protocol.properties.iter().zip(report.properties) {
            if verdict == Verdict::Proved {
                proved += 1;
                let formula = &property.claim.formula;
                assert!(states.keys().all(|state| holds(&protocol, state, formula)), "seed {seed}");
            }
        }
    }
    assert!(proved >= 10);
}

#[test]
fn a_session_answers_as_a_fresh_one_would() {
    for seed in seeds(40) {
        let protocol = random_protocol(seed);
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut formulas = Formulas::new(&mut rng, &protocol.signature);
        let clauses: Vec<Expr> = (0..8).map(|_| formulas.clause()).collect();
        let mut sessions = [(); 2].map(|()| Session::new(&protocol));
        let states = sessions.each_mut().map(Session::any_state);
        for _ in 0..20 {
            let asked: Vec<_> =
                (0..4).map(|_| (&clauses[rng.usize(..8)], rng.usize(..4) > 0)).collect();
            let answers = [0, 1].map(|at| {
                let session = &mut sessions[at];
                let mut fact = |&(clause, value): &(&Expr, bool)| {
                    let fact = session.fact(clause, states[at]);
                    if value { fact } else { !fact }
                };
                let facts: Vec<_> = asked.iter().map(&mut fact).collect();
                let solve = [Session::solve, Session::decide][at];
                let answer = solve(session, &facts, &budget().slice(200_000)).ok()?;
                if answer == Answer::Sat {
                    session.shrink(&facts, &budget()).unwrap();
                    let model = session.structure(states[at], &budget()).unwrap();
                    assert!(asked.iter().all(|ask| holds(&protocol, &model, ask.0) == ask.1));
                    return Some(model.sizes.iter().sum::<usize>());
                }
                assert_eq!(session.solve(&session.core(), &budget()), Ok(Answer::Unsat));
                Some(0)
            });
            assert!(answers[0] == answers[1] || answers.contains(&None), "seed {seed}");
        }
    }
}

#[test]
fn no_smaller_subset_is_a_proof() {
    let mut compared = 0;
    for seed in seeds(200) {
        let mut protocol = random_protocol(seed);
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut formulas = Formulas::new(&mut rng, &protocol.signature);
        let candidates: Vec<Expr> = (0..12).map(|_| formulas.clause()).collect();
        let verdicts = check_invariant(&protocol, &candidates, &budget()).invariants;
        let proved = candidates.into_iter().zip(verdicts).filter(|c| c.1 == Verdict::Proved);
        let lemmas: Vec<Expr> = proved.map(|candidate| candidate.0).take(4).collect();
        protocol.properties.truncate(1);
        protocol.properties[0].claim.formula = Expr::and(lemmas.iter().take(2).cloned());
        let report = check_invariant(&protocol, &lemmas, &budget());
        if report.verdict != Verdict::Proved {
            continue;
        }
        let is_proof = |members: &[usize]| {
            let chosen: Vec<Expr> = members.iter().map(|&at| lemmas[at].clone()).collect();
            check_invariant(&protocol, &chosen, &budget()).verdict == Verdict::Proved
        };
        let subset = sufficient_subset(&protocol, &lemmas, &report, &budget());
        assert!(is_proof(&subset.members), "seed {seed}");
        if let (true, Some(fewer)) = (subset.smallest, subset.members.len().checked_sub(1)) {
            let mut smaller = (0..=fewer).flat_map(|size| (0..lemmas.len()).combinations(size));
            assert!(!smaller.any(|members| is_proof(&members)), "seed {seed}");
            compared += 1;
        }
    }
    assert!(compared >= 5);
}
