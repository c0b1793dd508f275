//! Small protocols whose answers are known.

use orrery_logic::{Budget, Exhausted, Failure, Protocol, Verdict};
use orrery_prove::{Check, Example, Outcome, Reason, Report, Unknown, bmc, smtlib, verify};

const TOKEN: &str = "
sort node
mutable relation holds(node)
mutable relation sent(node)
immutable constant first: node
init holds(N) <-> N = first
init !sent(N)
transition send(from: node, to: node)
  modifies holds, sent
  holds(from) & (forall N. new(holds(N)) <-> holds(N) & N != from) &
  (forall N. new(sent(N)) <-> sent(N) | N = to)
transition receive(n: node)
  modifies holds, sent
  sent(n) & (forall N. new(holds(N)) <-> holds(N) | N = n) &
  (forall N. new(sent(N)) <-> sent(N) & N != n)
safety [unique] holds(A) & holds(B) -> A = B
";

const LEMMAS: &str = "
invariant [apart] !(holds(A) & sent(B))
invariant [single] sent(A) & sent(B) -> A = B
";

fn parse(text: &str) -> Protocol {
    orrery_syntax::protocol(text).unwrap()
}

fn report(text: &str) -> Report {
    verify(&parse(text), &Budget::unlimited().slice(30_000_000), &mut |_| {})
}

fn examples(report: &Report, verdict: Verdict) -> Vec<(Check, &Example)> {
    let cells = report.cells.iter().filter(|cell| cell.verdict == verdict);
    let found = cells.filter_map(|cell| match &cell.outcome {
        Outcome::Found(example) => Some((cell.check, example)),
        _ => None,
    });
    found.collect()
}

#[test]
fn a_proof_names_the_hypotheses_it_uses() {
    let text = format!("{TOKEN}{LEMMAS}");
    let (protocol, report) = (parse(&text), report(&text));
    assert_eq!((report.verdict, report.initial_state_found), (Verdict::Proved, true));
    let is_wanted = |check: Check| check.describe(&protocol) == "`receive` preserves `unique`";
    let cell = report.cells.iter().find(|cell| is_wanted(cell.check)).unwrap();
    assert!(matches!(&cell.outcome, Outcome::Refuted { used } if used.contains(&1)));
}

#[test]
fn a_counterexample_to_induction_is_as_small_as_can_be() {
    let report = report(TOKEN);
    assert_eq!(report.verdict, Verdict::NotInductive);
    let [(_, example)] = examples(&report, Verdict::NotInductive)[..] else { panic!() };
    let before = &example.trace.states[0];
    assert_eq!((&before.sizes[1..], example.smallest), (&[2][..], true));
    let relations = before.tables.values().filter(|table| table.len() == 2);
    assert_eq!(relations.flatten().sum::<u32>(), 2);
    assert_eq!(example.failure, Some(Failure::Property(0)));
}

#[test]
fn a_model_with_many_distinct_constants_is_shrunk_exactly() {
    let constants = (0..14).map(|at| format!("immutable constant c{at}: s "));
    let apart = (0..14).flat_map(|a| (0..a).map(move |b| format!("axiom c{a} != c{b} ")));
    let declarations: String = constants.chain(apart).collect();
    let report = report(&format!("sort s {declarations} theorem forall X:s, Y:s. X = Y"));
    let [(_, example)] = examples(&report, Verdict::Violated)[..] else { panic!() };
    assert_eq!((example.trace.last().sizes[1], example.smallest), (14, true));
}

#[test]
fn an_invariant_is_not_proved_by_leaning_on_one_that_fails() {
    use Verdict::{NotInductive, Proved, Unknown};
    let leaning = report(&format!("{TOKEN} invariant !sent(N)"));
    assert_eq!(leaning.properties, [Unknown, NotInductive]);
    let standing = report(&format!("{TOKEN} invariant !sent(N) {LEMMAS}"));
    assert_eq!(standing.properties, [Proved, NotInductive, Proved, Proved]);
}

#[test]
fn a_property_that_fails_initially_is_violated() {
    assert_eq!(report(&format!("{TOKEN} invariant !holds(N)")).verdict, Verdict::Violated);
}

#[test]
fn contradictory_axioms_are_vacuous_and_blamed() {
    let axioms = "immutable relation p(node) axiom first = first | p(X) axiom p(X) axiom !p(first)";
    let text = format!("{TOKEN}{axioms}");
    let report = report(&text);
    assert_eq!(
        (report.verdict, &report.properties[..]),
        (Verdict::Vacuous, &[Verdict::Vacuous][..])
    );
    assert_eq!(report.cells[0].outcome, Outcome::Refuted { used: vec![1, 2] });
    assert_eq!(bmc(&parse(&text), 2, &Budget::unlimited(), &mut |_| {}).verdict, Verdict::Vacuous);
}

const ENDLESS: &str = "
sort time
immutable relation before(time, time)
axiom !before(X, X)
axiom before(X, Y) & before(Y, Z) -> before(X, Z)
axiom forall X. exists Y. before(X, Y)
";

#[test]
fn with_infinite_models_only_the_answer_is_unknown_and_shows_the_cycle() {
    let text = format!("{ENDLESS} theorem false");
    let budget = Budget::unlimited().slice(600_000);
    let report = verify(&parse(&text), &budget, &mut |_| {});
    assert_eq!((report.verdict, report.initial_state_found), (Verdict::Unknown, false));
    let Outcome::Unknown(Unknown { reason, cycle }) = &report.cells[0].outcome else { panic!() };
    assert_eq!(*reason, Reason::Exhausted(Exhausted::Work));
    assert_eq!(cycle.len(), 1);
    assert!(text[cycle[0].span.range()].contains("exists Y"));
}

#[test]
fn beyond_epr_deep_proofs_and_finite_models_are_both_found() {
    let next = "sort s immutable function f(s): s immutable relation p(s) axiom p(X) <-> !p(f(X))";
    let verdict = |theorem| report(&format!("{next} theorem {theorem}")).verdict;
    assert_eq!(verdict("forall X. f(f(f(f(f(X))))) != X"), Verdict::Proved);
    assert_eq!(verdict("forall X. f(f(f(f(X)))) != X"), Verdict::Violated);
}

#[test]
fn trace_queries_ask_for_a_run_or_for_none() {
    let verdict =
        |query: &str| report(&format!("{TOKEN}{LEMMAS}{query}")).cells.pop().unwrap().verdict;
    assert_eq!(verdict("sat trace { send receive assert !holds(first) }"), Verdict::Reachable);
    assert_eq!(verdict("sat trace { send send }"), Verdict::Unmet);
    assert_eq!(
        verdict("unsat trace { any transition assert holds(first) & sent(first) }"),
        Verdict::Proved
    );
    assert_eq!(verdict("unsat trace { send any transition }"), Verdict::Violated);
}

#[test]
fn bmc_finds_a_shortest_violation_at_the_size_it_needs() {
    let protocol = parse(&TOKEN.replace("sent(N) & N != n", "sent(N)"));
    let within = |depth| bmc(&protocol, depth, &Budget::unlimited(), &mut |_| {});
    assert_eq!(within(3).verdict, Verdict::Bounded);
    let result = within(9);
    let Outcome::Found(Example { trace, .. }) = &result.cells.last().unwrap().outcome else {
        panic!()
    };
    assert_eq!(
        (result.verdict, trace.steps.len(), trace.last().sizes[1]),
        (Verdict::Violated, 5, 2)
    );
}

const PHASES: &str = "
immutable constant a: node
immutable constant b: node
axiom a != b
automaton {
  init phase held
  global
    safety !(holds(a) & holds(b))
  phase held
    invariant !sent(N)
    invariant holds(A) & holds(B) -> A = B
    transition send -> phase flying
  phase flying
    invariant !holds(N)
    invariant sent(A) & sent(B) -> A = B
    transition receive -> phase held
}";

#[test]
fn phases_prove_a_property_that_is_not_inductive_by_itself() {
    let report = report(&format!("{TOKEN}{PHASES}"));
    assert_eq!((report.automaton, report.verdict), (Some(Verdict::Proved), Verdict::Proved));
    assert_eq!(report.invariants, [Verdict::NotInductive]);
}

#[test]
fn covering_reads_the_parameters_of_the_step_itself() {
    let phases = PHASES.replace("-> phase flying", "-> phase flying assume to = a");
    let report = report(&format!("{TOKEN}{phases}"));
    assert_eq!(report.automaton, Some(Verdict::NotInductive));
    assert_eq!(report.properties, [Verdict::NotInductive]);
    let failures = examples(&report, Verdict::NotInductive);
    assert!(failures.iter().any(|(check, _)| matches!(check, Check::Covering { phase: 0, .. })));
}

#[test]
fn only_a_constant_that_no_action_reads_stands_for_every_element() {
    let verdict = |guard: &str| {
        report(&format!(
            "sort node immutable constant v: node mutable relation on(node) mutable relation go()
             init !on(N) init !go
             transition set(n: node) modifies on {guard} & (forall N. new(on(N)) <-> on(N) | N = n)
             safety !on(N)
             automaton {{ init phase p phase p safety !on(v) invariant !go transition set -> self }}"
        ))
    };
    assert_eq!(verdict("go").properties, [Verdict::Proved]);
    let reads_view = verdict("n != v");
    assert_eq!(reads_view.automaton, Some(Verdict::Proved));
    assert_eq!(reads_view.properties, [Verdict::NotInductive]);
}

#[test]
fn a_long_run_of_ifs_needs_neither_a_deep_stack_nor_exponential_time() {
    let body = "if on(x) { on(y) := ~on(y); at := y if on(y) else at } else { on(x) := on(y) };";
    let text = |last: &str| {
        format!(
            "#lang ivy1.7\ntype t\nrelation on(X:t)\nindividual at:t\nafter init {{ on(X) := false }}
             action run(x:t, y:t) = {{ {} {last} }}\nexport run\ninvariant ~on(X)",
            body.repeat(200)
        )
    };
    let small_stack = std::thread::Builder::new().stack_size(1 << 20);
    let verdicts =
        move || ["on(x) := on(at)", "on(x) := true"].map(|last| report(&text(last)).verdict);
    let verdicts = small_stack.spawn(verdicts).unwrap().join().unwrap();
    assert_eq!(verdicts, [Verdict::Proved, Verdict::NotInductive]);
}

#[test]
fn exported_names_stay_text() {
    let mut protocol = parse(TOKEN);
    let cells = verify(&protocol, &Budget::unlimited(), &mut |_| {}).cells;
    let name = "a|) \"\n(assert false) ; é";
    protocol.signature.sorts[1].name = name.into();
    protocol.signature.symbols.iter_mut().for_each(|symbol| symbol.name = name.into());
    protocol.properties[0].claim.name = name.into();
    let script = smtlib(&protocol, cells.last().unwrap());
    let code: String = script.lines().filter(|line| !line.starts_with(';')).collect();
    assert!(code.contains("(set-info :status sat)") && code.ends_with("(check-sat)"));
    assert!(code.is_ascii() && !code.contains(['|', '"', ';']) && !code.contains("(assert false)"));
}
