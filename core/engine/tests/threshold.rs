use orrery_engine::api::*;
use orrery_engine::{Budget, answer};

const BEN_OR: &str = include_str!("../../../static/examples/ben_or.lta");
const BUG: &str = include_str!("../../../static/examples/ben_or_bug.lta");
const UNLUCKY: &str = include_str!("../../../static/examples/ben_or_unlucky.lta");
const COUNTDOWN: &str = include_str!("../../../static/examples/countdown.lta");

fn ask(text: &str, sizes: &str, job: Job) -> EventBody {
    let sizes = if sizes.is_empty() { Sizes::default() } else { sizes.parse().unwrap() };
    let document = Document { language: None, text: text.into() };
    let settings = Settings { sizes, ..Settings::default() };
    let mut last = None;
    let request = Request { revision: 0, document, settings, job };
    answer(&request, &Budget::unlimited(), &mut |event| last = Some(event.body));
    last.unwrap()
}

fn run(text: &str, sizes: &str, task: Task) -> Report {
    let EventBody::Done(report) = ask(text, sizes, Job::Run(task)) else { panic!() };
    *report
}

fn verify(text: &str) -> Report {
    run(text, "", Task::Verify { smt2: false })
}

fn replay(text: &str, sizes: &str, moves: Vec<Move>) -> Position {
    let query = StepQuery::Replay { length: moves.len(), moves, hidden: Vec::new() };
    match ask(text, sizes, Job::Step(query)) {
        EventBody::Step(StepAnswer::Position(position)) => *position,
        other => panic!("{other:?}"),
    }
}

fn edit(text: &str, query: EditorQuery) -> EditorAnswer {
    let EventBody::Editor(answer) = ask(text, "", Job::Editor(query)) else { panic!() };
    answer
}

#[test]
fn exploring_fills_in_the_parameters_and_refuses_bad_ones() {
    let report = run(BEN_OR, "", Task::Explore);
    assert_eq!(report.summary, "validity, agreement and termination hold at n=6, t=1, f=1.");
    for (sizes, verdict, words) in [
        ("n=5,t=1", Verdict::Vacuous, "5*t < n"),
        ("node=3", Verdict::Error, "no parameter `node`"),
        ("n=majority", Verdict::Error, "must be a number"),
        ("n=1000", Verdict::Error, "limited to 255"),
        ("n=3,population=1", Verdict::Holds, "no run satisfies the assumptions"),
    ] {
        let report = run(BEN_OR, sizes, Task::Explore);
        assert!(report.verdict == verdict && report.summary.contains(words), "{}", report.summary);
    }
}

#[test]
fn a_counterexample_replays_in_the_simulator_which_judges_it_too() {
    for (text, smallest, judgement) in [
        (BUG, "n=5, t=1, f=1", "If every process stops here, this run violates"),
        (UNLUCKY, "n=2, t=0, f=0", "Repeating this for ever"),
    ] {
        for property in verify(text).properties {
            assert_eq!(property.smallest.unwrap().to_string(), smallest);
            let mut moves: Vec<_> = property.trace.iter().map(|each| each.step.clone()).collect();
            moves.extend_from_within(property.loop_start.unwrap_or(moves.len())..);
            let position = replay(text, &property.sizes.unwrap().to_string(), moves.clone());
            assert_eq!(position.length, moves.len());
            assert_eq!(position.view.facts, property.trace.last().unwrap().state);
            let caption = &position.figure.unwrap().caption[0];
            assert!(
                caption.starts_with(judgement) && caption.contains(&property.name),
                "{caption}"
            );
        }
    }
}

#[test]
fn stored_moves_replay_as_far_as_they_are_legal() {
    let stored = |action: &str, choices: &[(&str, &str)]| Move {
        action: action.into(),
        choices: choices.iter().map(|&(name, count)| (name.into(), count.into())).collect(),
        ..Move::default()
    };
    let start = stored("init", &[("R.0", "5")]);
    for (next, length) in [
        (stored("advance", &[("R.0 -> P.0", "5")]), 2),
        (stored("stop_some", &[("R.0 -> P.0", "2")]), 2),
        (stored("advance", &[("R.0 -> P.0", "6")]), 1),
        (stored("advance", &[("R.0 -> P.1", "5")]), 1),
        (stored("advance", &[("R.0 -> P.x", "5")]), 1),
    ] {
        assert_eq!(replay(BEN_OR, "n=6,t=1,f=1", vec![start.clone(), next]).length, length);
    }
    let position = replay(BEN_OR, "n=6,t=1,f=1", vec![start]);
    assert_eq!(position.enabled[0].0.to_string(), "advance(5 in P.0)");
    let disabled: Vec<_> = position.disabled.iter().map(|each| &*each.0.action).collect();
    assert_eq!(disabled, ["R.0 -> P.1", "R.0 -> P.u"]);
}

#[test]
fn a_large_instance_can_still_be_stepped() {
    let states: Vec<_> = (0..8).map(|index| format!("S.{index}")).collect();
    let rules: String = states.iter().map(|state| format!(" IF TRUE THEN {state}")).collect();
    let text =
        format!("PARAMETERS: n\nLAYERS: S, S\nSTATES: {0}\nCASE {0}:{rules}", states.join(", "));
    let position = replay(&text, "n=200", Vec::new());
    assert!(position.truncated && position.enabled.len() >= 8);
}

#[test]
fn proofs_show_their_abstraction_and_unknown_its_open_loop() {
    let report = verify(BEN_OR);
    assert_eq!((report.verdict, &report.diagnostics[..]), (Verdict::Proved, &[][..]));
    let titles: Vec<_> = report.properties[1].figures.iter().map(|each| &*each.title).collect();
    assert_eq!(titles, ["The guard automaton", "Refinements"]);
    let report = verify(COUNTDOWN);
    assert!(
        report.verdict == Verdict::Unknown && report.summary.contains("neither refuted nor closed")
    );
    assert!(report.properties[0].figures[0].caption[1].contains("stayed open: start → "));
}

#[test]
fn an_assumption_or_a_relation_without_a_run_is_called_out() {
    let report = verify(&BEN_OR.replace("R.all0: R.0 + f == n", "R.all0: R.0 + f == n & t > n"));
    assert!(report.summary.ends_with("no run satisfies the assumptions of validity."));
    let [warning] = &report.diagnostics[..] else { panic!() };
    assert_eq!(
        (warning.severity, warning.location),
        (Severity::Warning, Some(report.properties[0].location))
    );
    assert_eq!(verify(&BEN_OR.replace("f <= t", "n <= t")).verdict, Verdict::Vacuous);
}

#[test]
fn the_editor_knows_the_predicate_in_force() {
    let offset = BEN_OR.rfind("R.initial").unwrap() + 1;
    let EditorAnswer::Hover(Some(hover)) = edit(BEN_OR, EditorQuery::Hover { offset }) else {
        panic!()
    };
    assert_eq!(hover.text, "predicate R.initial: R.0 + R.1 + f == n & R.d0 + R.d1 == 0");
    let EditorAnswer::Definition(Some(at)) = edit(BEN_OR, EditorQuery::Definition { offset })
    else {
        panic!()
    };
    assert_eq!(Some(at.from), BEN_OR.rfind("R.initial:"));
    let typing = format!("{BEN_OR}VERIFY: G (");
    let EditorAnswer::Completions(all) =
        edit(&typing, EditorQuery::Complete { offset: typing.len() })
    else {
        panic!()
    };
    let offers = |label| all.iter().any(|completion| completion.label == label);
    assert!(offers("P.fair") && offers("R") && !offers("R.all0") && !offers("R.0"));
}

#[test]
fn models_with_nothing_in_them_are_still_answered() {
    for text in ["LAYERS: A, A", "LAYERS: A, B\nSTATES: B.0\nCASE B.0:\nVERIFY: G A\nVERIFY: TRUE"]
    {
        assert_eq!(run(text, "", Task::Diagram).figures.len(), 1);
        let expected = if text.contains("VERIFY") { Verdict::Violated } else { Verdict::Ok };
        assert_eq!(
            (verify(text).verdict, run(text, "", Task::Explore).verdict),
            (expected, expected)
        );
        assert_eq!(replay(text, "", Vec::new()).length, 1);
    }
}
