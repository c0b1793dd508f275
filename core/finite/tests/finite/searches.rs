//! Bounds on a search, and inputs that a naive explorer would never finish.

use itertools::Itertools;
use orrery_finite::{BigUint, End, Event, Exploration, Options, explore};
use orrery_logic::{ActionId, Budget, Exhausted};

use crate::{counts, explored, instance};

const LAMPS: &str = "#lang ivy1.7
    type lamp
    relation lit(L:lamp)
    after init { lit(L) := false }
    action light(l:lamp) = { lit(l) := true }
    action impossible(l:lamp) = { require lit(l) & ~lit(L) }
    export light
    export impossible
    invariant [few] lit(A) & lit(B) -> A = B
    invariant [some_dark] exists L. ~lit(L)";

const ANY_GRAPH: &str = "sort node mutable relation edge(node, node)";

fn search(text: &str, sizes: &str, options: Options, budget: &Budget) -> Exploration {
    explore(&instance(text, sizes), &options, budget, &mut |_| {}).unwrap()
}

#[test]
fn counts_outgrow_a_word() {
    let found = explored(&instance(LAMPS, "lamp=200"));
    assert_eq!((found.states(), found.orbits()), (BigUint::from(1_u8) << 200, 201));
    assert_eq!(found.levels()[2].states, (200_u32 * 199 / 2).into());
    assert_eq!(found.never_fired(), [ActionId(1)]);
}

#[test]
fn a_violation_is_reported_at_once_and_the_search_goes_on() {
    let (mut orbits_so_far, mut reports) = (0, Vec::new());
    let mut listen = |event: Event| match event {
        Event::Progress { orbits, .. } => orbits_so_far = orbits,
        Event::Violation(violation) => reports.push((violation.trace.steps.len(), orbits_so_far)),
    };
    let lamps = instance(LAMPS, "lamp=6");
    let found = explore(&lamps, &Options::default(), &Budget::unlimited(), &mut listen).unwrap();
    assert_eq!((found.end(), reports), (End::Complete, vec![(2, 2), (6, 6)]));

    let first = Options { first: true, ..Options::default() };
    let found = search(LAMPS, "lamp=6", first, &Budget::unlimited());
    assert_eq!((found.end(), found.orbits(), found.violations().len()), (End::Violation, 3, 1));
}

#[test]
fn a_depth_bound_matters_only_if_something_lies_beyond() {
    let within = |depth| {
        let options = Options { depth: Some(depth), ..Options::default() };
        let found = search(LAMPS, "lamp=3", options, &Budget::unlimited());
        (found.end(), found.frontier(), found.violations().len())
    };
    assert_eq!(within(0), (End::Depth, 0..1, 0));
    assert_eq!(within(2), (End::Depth, 2..3, 1));
    assert_eq!(within(3), (End::Complete, 4..4, 2));
}

#[test]
fn threads_do_not_miss_the_one_state_that_leads_beyond_a_depth_bound() {
    const FLAGS: usize = 12;
    let flags = (0..FLAGS).map(|flag| format!("relation f{flag}")).join("\n");
    let mut rng = fastrand::Rng::with_seed(1);
    for threads in (1..=5).cycle().take(20) {
        let sign = |flag| format!("{}f{flag}", if rng.bool() { "" } else { "~" });
        let pattern = (0..FLAGS).map(sign).join(" & ");
        let text = format!(
            "#lang ivy1.7
            {flags}
            relation done
            after init {{ done := false }}
            action finish = {{ require {pattern}; done := true }}
            export finish"
        );
        let within = |depth| {
            let options = Options { depth: Some(depth), ..Options::default() };
            let found = search(&text, "", options, &Budget::unlimited().with_threads(threads));
            (found.end(), found.orbits())
        };
        assert_eq!(within(0), (End::Depth, 1 << FLAGS), "{pattern}");
        assert_eq!(within(1), (End::Complete, (1 << FLAGS) + 1), "{pattern}");
    }
}

#[test]
fn running_out_keeps_what_was_found() {
    let havoc = format!("{ANY_GRAPH} init !edge(A, B) transition scramble() modifies edge true");
    for text in [ANY_GRAPH, &havoc] {
        for (budget, why) in [
            (Budget::unlimited().with_memory(200_000), Exhausted::Memory),
            (Budget::unlimited().slice(1_000_000), Exhausted::Work),
        ] {
            let found = search(text, "node=9", Options::default(), &budget);
            assert_eq!(found.end(), End::Exhausted(why));
            assert!(!found.frontier().is_empty());
            let size = |orbit| found.orbit_size(orbit, &Budget::unlimited()).unwrap();
            assert_eq!(found.states(), (0..found.orbits()).map(size).sum());
        }
    }
}

#[test]
fn initial_structures_are_counted_up_to_isomorphism() {
    assert_eq!(counts(ANY_GRAPH, "node=4"), ("65536".into(), 3044));
    let simple = format!("{ANY_GRAPH} init !edge(A, A) & (edge(A, B) -> edge(B, A))");
    assert_eq!(counts(&simple, "node=7"), ((1 << 21).to_string(), 1044));
    let function = "sort node immutable function next(node): node";
    assert_eq!(counts(function, "node=8"), ((1 << 24).to_string(), 951));
    let bijection = format!("{function} axiom next(A) = next(B) -> A = B");
    assert_eq!(counts(&bijection, "node=12"), ("479001600".into(), 77));
    let flags = "sort node mutable relation up(node) mutable relation busy(node)";
    assert_eq!(counts(flags, "node=20"), ((1_u64 << 40).to_string(), 1771));
}

#[test]
fn a_ring_is_built_once() {
    let ring = "
        sort seat
        immutable relation turn(seat, seat, seat)
        axiom turn(A, B, C) -> turn(B, C, A) & !turn(C, B, A)
        axiom turn(A, B, C) & turn(A, C, D) -> turn(A, B, D)
        axiom distinct(A, B, C) -> turn(A, B, C) | turn(C, B, A)";
    assert_eq!(counts(ring, "seat=12"), ("39916800".into(), 1));
}

#[test]
fn a_dead_end_that_propagation_misses_is_left_early() {
    let text = "
        sort a sort b
        immutable relation hard()
        immutable relation wide(a, a)
        immutable relation p() immutable relation q()
        immutable function late(b): b
        axiom hard -> !wide(X, Y)
        axiom !hard -> (forall X. exists Y. late(Y) = X) & (exists X, Y. X != Y & late(X) = late(Y))
        axiom hard -> late(X) = X & p & q";
    assert_eq!(counts(text, "a=6,b=5"), ("1".into(), 1));
}

#[test]
fn guards_prune_an_action_with_many_parameters() {
    let parameters = (0..12).map(|i| format!("n{i}:node")).join(", ");
    let guards = (0..12).map(|i| format!("require holder(n{i});")).join(" ");
    let text = format!(
        "#lang ivy1.7
        type node
        relation holder(N:node)
        individual first: node
        after init {{ holder(N) := N = first }}
        action pass({parameters}, to:node) = {{ {guards} holder(N) := N = to }}
        export pass"
    );
    assert_eq!(counts(&text, "node=10"), ("100".into(), 2));
}

#[test]
fn a_constrained_relation_is_solved_for() {
    let text = "
        sort node
        mutable relation edge(node, node)
        init !edge(A, B)
        transition grow() modifies edge
          exists X, Y. !edge(X, Y) & (forall A, B. A != X | B != Y -> (new(edge(A, B)) <-> edge(A, B)))
            & (new(edge(A, B)) -> A = B)
        transition shrink() modifies edge
          new(edge(A, B)) -> edge(A, B)";
    assert_eq!(counts(text, "node=9"), ("512".into(), 10));
}

#[test]
fn long_chains_need_no_deep_stack() {
    let definitions =
        (1..=3000).map(|i| format!("relation d{i}(N:node) = ~d{}(N)", i - 1)).join("\n");
    let branches = "if * { d0(n) := ~d0(n) };\n".repeat(12);
    let flips = "if d0(n) { d0(m) := true } else { d0(n) := d0(m) };\n".repeat(300);
    let text = format!(
        "#lang ivy1.7
        type node
        relation d0(N:node)
        {definitions}
        after init {{ d0(N) := false }}
        action toss(n:node) = {{ {branches} }}
        action spread(n:node, m:node) = {{ {flips} }}
        export toss
        export spread
        invariant exists N. ~d3000(N)"
    );
    let instance = instance(&text, "node=3");
    let small_stack = std::thread::Builder::new().stack_size(512 << 10);
    let found = small_stack.spawn(move || explored(&instance)).unwrap().join().unwrap();
    assert_eq!((found.orbits(), found.violations()[0].trace.steps.len()), (4, 3));
}
