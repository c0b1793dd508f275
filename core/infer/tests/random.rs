//! Inference against brute force on random protocols.

use orrery_infer::{Inference, Method, infer};
use orrery_logic::{Budget, Evaluator};
use orrery_random::{all_inputs, random_protocol, reachable, seeds, small_sizes};

const WORK: u64 = 10_000_000;

#[test]
fn a_proof_holds_in_every_reachable_state_and_a_violation_replays() {
    let (mut proofs, mut with_lemmas, mut violations) = (0, 0, 0);
    let unlimited = Budget::unlimited();
    for seed in seeds(300) {
        let protocol = random_protocol(seed);
        let signature = &protocol.signature;
        for method in [Method::Auto, Method::Updr] {
            match infer(&protocol, &[], method, &Budget::unlimited().slice(WORK), &mut |_| {}) {
                Inference::Inductive { lemmas, .. } => {
                    proofs += 1;
                    with_lemmas += usize::from(!lemmas.is_empty());
                    for state in reachable(&protocol, &small_sizes(signature, seed, 300)).keys() {
                        let evaluator = || Evaluator::new(signature, state, &unlimited);
                        let goals = protocol.properties.iter().map(|goal| &goal.claim.formula);
                        for formula in goals.chain(lemmas.iter().map(|lemma| &lemma.formula)) {
                            assert_eq!(evaluator().holds(formula), Ok(true), "seed {seed}");
                        }
                        for action in protocol.actions.iter().filter(|a| !a.obligations.is_empty())
                        {
                            for inputs in all_inputs(signature, action, state) {
                                let mut evaluator = evaluator().with_inputs(action, &inputs);
                                assert_eq!(
                                    evaluator.first_false(&action.obligations),
                                    Ok(None),
                                    "seed {seed}"
                                );
                            }
                        }
                    }
                }
                Inference::Violated(example) => {
                    violations += 1;
                    let failure = example.failure.expect("a failure");
                    assert_eq!(
                        example.trace.replay_failure(&protocol, &failure, &unlimited),
                        Ok(()),
                        "seed {seed}"
                    );
                }
                Inference::Vacuous => {
                    assert!(
                        reachable(&protocol, &small_sizes(signature, seed, 300)).is_empty(),
                        "seed {seed}"
                    );
                }
                Inference::Undecided => {
                    panic!("seed {seed}: {method:?} found what the check rejected")
                }
                _ => {}
            }
        }
    }
    assert!(
        proofs >= 20 && with_lemmas > 0 && violations >= 20,
        "{proofs} {with_lemmas} {violations}"
    );
}
