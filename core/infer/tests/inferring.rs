//! Each method on the gallery and on small models whose answers are known.

use orrery_infer::{Inference, Language, Lemma, Method, Route, goals_and_hints, infer};
use orrery_logic::{Budget, Exhausted, Protocol, Verdict};
use orrery_prove::verify;
use orrery_syntax::{NewInvariant, parse};

/// Far more than any test needs. It only turns a hang into a failure.
const WORK: u64 = 3_000_000_000;

const RING: &str = include_str!("../../../static/examples/ring_leader_election.ivy");
const STORE: &str = include_str!("../../../static/examples/sharded_store_phases.pyv");
const FIREWALL: &str = include_str!("../../../static/examples/firewall.ivy");
const CONSENSUS: &str = include_str!("../../../static/examples/toy_consensus.ivy");
const BROKEN_LOCK: &str = include_str!("../../../static/examples/lock_server_bug.ivy");

/// The alarm cannot ring, since somebody always has the baton. No universal formula says so.
const RELAY: &str = "
sort runner
mutable relation baton(runner)
mutable relation alarm
init exists R. baton(R)
init !alarm
transition pass(a: runner, b: runner)
  modifies baton
  baton(a) & (forall R. new(baton(R)) <-> (baton(R) & R != a) | R = b)
transition ring()
  modifies alarm
  (forall R. !baton(R)) & new(alarm)
safety !alarm
";

const DOOR: &str = "
mutable relation unlocked
mutable relation opened
mutable relation entered
init !unlocked & !opened & !entered
transition unlock()
  modifies unlocked
  new(unlocked)
transition push()
  modifies opened
  unlocked & new(opened)
transition enter()
  modifies entered
  opened & new(entered)
";

fn budget() -> Budget {
    Budget::unlimited().slice(WORK)
}

fn protocol(text: &str) -> Protocol {
    orrery_syntax::protocol(text).expect("a model without errors")
}

fn run(text: &str, method: Method) -> Inference {
    let (goals, hints) = goals_and_hints(&protocol(text));
    infer(&goals, &hints, method, &budget(), &mut |_| {})
}

/// A gallery file without the lemmas that follow its first invariant.
fn bare(text: &str) -> &str {
    &text[..text.match_indices("\ninvariant").nth(1).expect("a lemma").0]
}

/// The proof, after it has been written into the text and that text has been verified.
fn proof(text: &str, method: Method) -> (Vec<Lemma>, Route) {
    let found = run(text, method);
    let Inference::Inductive { lemmas, route, check } = found else { panic!("{found:?}") };
    assert_eq!(check.verdict, Verdict::Proved);
    let added =
        lemmas.iter().cloned().map(|Lemma { phase, formula }| NewInvariant { formula, phase });
    let emitted = parse(text, orrery_syntax::Language::detect(text)).emit(&Vec::from_iter(added));
    assert_eq!(verify(&protocol(&emitted), &budget(), &mut |_| {}).verdict, Verdict::Proved);
    (lemmas, route)
}

#[test]
fn the_ring_has_a_short_proof() {
    for method in [Method::Auto, Method::Updr] {
        let (lemmas, _) = proof(bare(RING), method);
        assert!((1..=6).contains(&lemmas.len()), "{method:?}: {}", lemmas.len());
    }
}

#[test]
fn the_store_is_proved_from_its_phases() {
    for method in [Method::Phases, Method::Auto] {
        let (lemmas, _) = proof(STORE, method);
        assert!(!lemmas.is_empty() && lemmas.iter().all(|lemma| lemma.phase.is_some()));
    }
    let Inference::Inductive { lemmas, .. } = run(STORE, Method::Updr) else { panic!() };
    assert!(lemmas.iter().all(|lemma| lemma.phase.is_none()));
}

#[test]
fn lemmas_with_existentials_are_found() {
    assert_eq!(proof(bare(CONSENSUS), Method::Auto).1, Route::Learning(Language::Quorums));
    assert_eq!(proof(bare(FIREWALL), Method::Auto).1, Route::Learning(Language::Existential));
    assert_eq!(proof(RELAY, Method::Auto).0.len(), 1);
}

#[test]
fn an_abstract_counterexample_is_not_a_violation() {
    assert_eq!(run(RELAY, Method::Updr), Inference::NoUniversalInvariant);
}

#[test]
fn a_violation_replays() {
    for method in [Method::Auto, Method::Updr] {
        let Inference::Violated(example) = run(BROKEN_LOCK, method) else { panic!("{method:?}") };
        let failure = example.failure.expect("a failure");
        assert_eq!(
            example.trace.replay_failure(&protocol(BROKEN_LOCK), &failure, &budget()),
            Ok(())
        );
    }
}

#[test]
fn a_hint_is_never_assumed() {
    let unsafe_door = format!("{DOOR}safety !entered\ninvariant !opened\n");
    let Inference::Violated(example) = run(&unsafe_door, Method::Auto) else { panic!() };
    assert_eq!(example.trace.steps.len(), 3);
    let safe_door = format!("{DOOR}safety entered -> unlocked\ninvariant !opened\n");
    let Inference::Inductive { lemmas, .. } = run(&safe_door, Method::Auto) else { panic!() };
    assert!(!lemmas.contains(&goals_and_hints(&protocol(&safe_door)).1[0]));
}

#[test]
fn phases_prove_only_what_they_imply() {
    let text = format!(
        "{DOOR}safety entered -> unlocked
        automaton {{
          init phase anything
          phase anything
            transition unlock -> self
            transition push -> self
            transition enter -> self
        }}"
    );
    let Inference::Inductive { check, .. } = run(&text, Method::Phases) else { panic!() };
    assert_eq!(check.automaton, Some(Verdict::Proved));
    assert_ne!(check.properties, [Verdict::Proved]);
    assert_eq!(proof(&text, Method::Auto).0.len(), 1);
}

#[test]
fn an_automaton_that_leaves_out_a_possible_step_is_refuted() {
    let text = format!(
        "{DOOR}automaton {{
          init phase shut
          phase shut
            transition unlock -> self
        }}"
    );
    let Inference::WrongAutomaton { example, fault } = run(&text, Method::Phases) else { panic!() };
    assert_eq!(fault, "in phase `shut`, `push` can happen and matches no edge");
    assert_eq!(example.trace.steps.len(), 1);
}

#[test]
fn a_protocol_that_cannot_start_is_vacuous() {
    let text = format!("{DOOR}init opened\nsafety entered\n");
    assert_eq!(run(&text, Method::Auto), Inference::Vacuous);
}

#[test]
fn lemmas_are_streamed_and_the_answer_is_repeatable() {
    let (goals, mut shown) = (protocol(bare(RING)), 0);
    let first =
        infer(&goals, &[], Method::Auto, &budget(), &mut |all| shown = shown.max(all.len()));
    assert!(shown > 0);
    assert_eq!(first, run(bare(RING), Method::Auto));
}

#[test]
fn every_method_stops_when_the_budget_ends() {
    for method in [Method::Auto, Method::Updr, Method::Phases] {
        let found = infer(&protocol(STORE), &[], method, &budget().slice(20_000), &mut |_| {});
        assert_eq!(found, Inference::Exhausted(Exhausted::Work));
    }
}
