use itertools::Itertools;
use orrery_logic::{Budget, Exhausted};
use orrery_threshold::{
    Instance, Minimality, Model, Outcome, Reason, ReplayError, Report, analyse, small_parameters,
    verify,
};

fn example(name: &str) -> String {
    let path = format!("{}/../../static/examples/{name}.lta", env!("CARGO_MANIFEST_DIR"));
    std::fs::read_to_string(path).unwrap()
}

fn model(text: &str) -> Model {
    analyse(text).model.unwrap()
}

fn first_report(text: &str) -> Report {
    let model = model(text);
    verify(&model, &model.properties[0], &Budget::unlimited())
}

#[test]
fn the_gallery_is_proved_and_its_bugs_are_found_at_the_smallest_parameters() {
    for (name, failures) in [
        ("ben_or", ""),
        ("ben_or_bug", "validity n=5, t=1, f=1; agreement n=5, t=1, f=1"),
        ("ben_or_unlucky", "termination n=2, t=0, f=0"),
        ("bosco", ""),
        ("bosco_bug", "agreement n=5, t=1, f=1"),
        ("floodmin", ""),
        ("floodmin_bug", "three_rounds n=5, t=2, f=3"),
        ("phase_king", ""),
        (
            "phase_king_bug",
            "validity n=4, t=1, f=1; agreement n=4, t=1, f=1; termination n=4, t=1, f=1",
        ),
        ("reliable_broadcast", ""),
        ("reliable_broadcast_bug", "relay n=3, t=1, f=1"),
        ("two_set_agreement", ""),
        ("two_set_agreement_bug", "two_rounds n=7, t=3, f=4"),
    ] {
        let model = model(&example(name));
        let mut found = model.properties.iter().filter_map(|property| {
            let report = verify(&model, property, &Budget::unlimited());
            assert_eq!(report.warnings, [], "{name}");
            match report.outcome {
                Outcome::Proved => None,
                Outcome::Violated(run, _) => {
                    Some(format!("{} {}", property.name, model.show_parameters(&run.parameters)))
                }
                Outcome::Unknown { reason, .. } => panic!("{name}: {reason}"),
            }
        });
        assert_eq!(found.join("; "), failures, "{name}");
    }
}

#[test]
fn a_loop_that_neither_closes_nor_fails_is_unknown() {
    let report = first_report(&example("countdown"));
    let Outcome::Unknown { reason, cleared } = report.outcome else { panic!() };
    assert_eq!((reason, cleared.len()), (Reason::OpenLoop, 8));
    assert!(report.automaton.counterexample.unwrap().loop_start.is_some());
}

#[test]
fn running_out_of_time_or_memory_is_unknown() {
    let model = model(&example("ben_or"));
    for (budget, expected) in [
        (Budget::unlimited().with_clock(|| true), Exhausted::Time),
        (Budget::unlimited().with_memory(1000), Exhausted::Memory),
        (Budget::unlimited().slice(100_000), Exhausted::Work),
    ] {
        let outcome = verify(&model, &model.properties[1], &budget).outcome;
        assert!(matches!(outcome, Outcome::Unknown { reason, .. } if reason == expected.into()));
    }
}

#[test]
fn a_failure_beyond_any_sweep_is_still_the_smallest() {
    let text = example("reliable_broadcast_bug").replace("f <= t", "f <= t & t >= 100");
    let model = model(&text);
    let Outcome::Violated(run, minimality) =
        verify(&model, &model.properties[2], &Budget::unlimited()).outcome
    else {
        panic!()
    };
    assert_eq!((&run.parameters[..2], minimality), (&[201, 100][..], Minimality::Proved));
}

#[test]
fn doubtful_assumptions_are_warned_of() {
    let warnings = |property: &str| {
        let report = first_report(&format!(
            "PARAMETERS: n LAYERS: S, S STATES: S.a, S.b CASE S.a: IF TRUE THEN S.b \
             WITH S.start: S.a == n & S.b == 0 S.half: S.a == n S.a_left: S.a > 0 VERIFY: {property}"
        ));
        (report.is_vacuous, report.warnings.iter().map(|warning| &warning.message).join("; "))
    };
    assert_eq!(warnings("S.start -> X !S.a_left"), (false, String::new()));
    let (is_vacuous, message) = warnings("S.start & G S.a_left -> FALSE");
    assert!(is_vacuous && message.starts_with("no run satisfies"));
    let (is_vacuous, message) = warnings("S.half -> X !S.a_left");
    assert!(!is_vacuous && message.contains("do not bound the number"));
}

#[test]
fn the_replay_rejects_a_run_that_was_tampered_with() {
    let model = model(&example("ben_or_bug"));
    let [validity, agreement] = &model.properties[..] else { panic!() };
    let instance = Instance::new(&model, vec![5, 1, 1], 5).unwrap();
    let run = instance.check(agreement, &Budget::unlimited()).unwrap().unwrap();
    let replay = |change: fn(&mut orrery_threshold::Run)| {
        let mut run = run.clone();
        change(&mut run);
        run.replay(&model, agreement)
    };
    assert_eq!(replay(|run| run.parameters[2] = 2), Err(ReplayError::Relation));
    assert!(matches!(replay(|run| run.parameters[0] = 50), Err(ReplayError::Step(0))));
    assert!(matches!(replay(|run| run.steps[1].counts[0] += 1), Err(ReplayError::Step(0))));
    assert!(matches!(replay(|run| run.loop_start = 0), Err(ReplayError::Step(_))));
    let harmless =
        orrery_threshold::Property { formula: orrery_threshold::Ltl::Layer(0), ..validity.clone() };
    assert_eq!(run.replay(&model, &harmless), Err(ReplayError::Satisfied));
}

#[test]
fn default_parameters_are_small_and_useful() {
    let model = model(&example("ben_or"));
    let complete = |given: [Option<u32>; 3]| small_parameters(&model, &given, &Budget::unlimited());
    assert_eq!(complete([None; 3]), Ok(Some(vec![6, 1, 1])));
    assert_eq!(complete([Some(4), None, None]), Ok(Some(vec![4, 0, 0])));
    assert_eq!(complete([None, None, Some(3)]), Ok(Some(vec![16, 3, 3])));
    assert_eq!(complete([Some(5), Some(1), None]), Ok(None));
}

#[test]
fn exploring_counts_each_vector_once() {
    let model = model(
        "PARAMETERS: n LAYERS: A, B STATES: A.0, B.0, B.1 CASE A.0: IF TRUE THEN B.0 IF A.0 > 2 THEN B.1",
    );
    let instance = Instance::new(&model, vec![3], 3).unwrap();
    let whole = instance.explore(usize::MAX, &Budget::unlimited());
    assert_eq!((whole.histogram, whole.is_complete), (vec![4, 10], true));
    let start = instance.explore(0, &Budget::unlimited());
    assert_eq!((start.histogram, start.is_complete), (vec![4], false));
}
