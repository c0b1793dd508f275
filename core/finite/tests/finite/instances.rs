//! Sizes, what is fixed, and instances with no initial state.

use orrery_finite::{Error, Features, Vacuity};
use orrery_logic::{Budget, Failure};

use crate::{counts, explored, instance, protocol, try_instance};

const QUORUMS: &str = "
    sort voter sort bloc
    immutable relation has(bloc, voter)
    axiom !(exists A, B. forall V. !has(A, V) | !has(B, V))
    mutable relation heard(voter)
    mutable constant asked: bloc
    init !heard(V)
    transition hear(v: voter) modifies heard
      has(asked, v) & (forall V. new(heard(V)) <-> heard(V) | V = v)";

const LADDER: &str = "
    sort rung
    immutable relation below(rung, rung)
    immutable constant ground: rung
    axiom forall X, Y, Z. below(ground, X) & (below(X, Y) | below(Y, X))
      & (below(X, Y) & below(Y, Z) -> below(X, Z)) & (X != Y -> !(below(X, Y) & below(Y, X)))
    mutable constant at: rung
    init at = ground
    transition climb(r: rung) modifies at
      below(at, r) & new(at) = r";

fn sizes_of(text: &str, request: &str) -> String {
    let instance = instance(text, request);
    instance.request().describe(&instance.protocol().signature)
}

fn features(text: &str) -> Features {
    Features::of(&protocol(text), &Budget::unlimited()).unwrap()
}

#[test]
fn quorums_are_recognised_by_meaning_and_renamed_with_their_members() {
    assert_eq!(sizes_of(QUORUMS, ""), "voter=3,bloc=majority");
    assert_eq!(counts(QUORUMS, "voter=5"), ("80".into(), 4));
    assert_eq!(counts(QUORUMS, "voter=10"), ((210 * 64).to_string(), 7));
    assert_eq!(instance(QUORUMS, "bloc=2").majorities(), []);
    // One bloc is any set but the empty one, and any part of it may have been heard.
    assert_eq!(counts(QUORUMS, "voter=3,bloc=1"), ("26".into(), 9));
    assert_eq!(features(&QUORUMS.replace("exists A, B", "forall A, B")).quorums, []);
}

#[test]
fn majority_is_the_default_only_where_the_axioms_allow_it() {
    let fast = format!("{QUORUMS} axiom exists V. has(A, V) & has(B, V) & has(C, V)");
    assert_eq!(sizes_of(&fast, "voter=2"), "voter=2,bloc=majority");
    assert_eq!(sizes_of(&fast, "voter=3"), "voter=3,bloc=2");
    let forced = explored(&instance(&fast, "voter=3,bloc=majority"));
    assert_eq!(forced.vacuity(), Some(&Vacuity { axioms: vec![1], init: false }));
}

#[test]
fn an_order_is_fixed_only_if_the_axioms_make_it_total() {
    assert_eq!(counts(LADDER, "rung=30"), ("30".into(), 30));
    assert_eq!(features(&LADDER.replace("& (below(X, Y) | below(Y, X))", "")).orders, []);
    let transitive = "(below(X, Y) & below(Y, Z) -> below(X, Z))";
    assert_eq!(features(&LADDER.replace(transitive, "below(Z, Z)")).orders, []);
}

#[test]
fn a_second_order_is_enumerated() {
    let two = format!(
        "{LADDER} immutable relation left(rung, rung)
        axiom (left(X, Y) | left(Y, X)) & (left(X, Y) & left(Y, X) -> X = Y)
        axiom left(X, Y) & left(Y, Z) -> left(X, Z)"
    );
    assert_eq!(counts(&two, "rung=4"), ("96".into(), 96));
}

#[test]
fn default_sizes_move_to_the_nearest_with_an_initial_state() {
    let text = "
        sort side sort spare sort stage
        immutable constant a: side immutable constant b: side
        mutable relation at(side, side, stage)
        axiom a != b & (S = a | S = b)
        immutable constant p: stage immutable constant q: stage immutable constant r: stage
        immutable constant s: stage immutable constant t: stage
        init distinct(p, q, r, s, t)";
    assert_eq!(sizes_of(text, ""), "side=2,spare=2,stage=5");
    assert_eq!(sizes_of(text, "spare=7,stage=6"), "side=2,spare=7,stage=6");
    assert_eq!(sizes_of(text, "side=3"), "side=3,spare=2,stage=3");
}

#[test]
fn vacuity_blames_only_what_conflicts() {
    let text = "
        sort cat
        immutable relation fed(cat) immutable relation warm(cat) mutable relation asleep(cat)
        axiom exists C. fed(C)
        axiom warm(C)";
    let blame = |more: &str| explored(&instance(&format!("{text} {more}"), "")).vacuity().cloned();
    assert_eq!(blame("init !asleep(C)"), None);
    assert_eq!(blame("axiom !fed(C)"), Some(Vacuity { axioms: vec![0, 2], init: false }));
    assert_eq!(blame("init asleep(C) & !warm(C)"), Some(Vacuity { axioms: vec![1], init: true }));
}

#[test]
fn symmetry_refutes_too_many_pigeons() {
    let text = "
        sort pigeon sort hole
        immutable function home(pigeon): hole
        axiom home(P) = home(Q) -> P = Q";
    let crowded = instance(text, "pigeon=15,hole=14");
    assert_eq!(crowded.has_initial_state(&Budget::unlimited().slice(20_000_000)), Ok(false));
}

#[test]
fn a_failing_obligation_of_init_is_a_violation() {
    let text = "#lang ivy1.7
        type door
        relation open(D:door)
        individual front: door
        after init { open(D) := D = front; assert open(D) }";
    assert_eq!(explored(&instance(text, "door=1")).violations(), []);
    let found = explored(&instance(text, "door=2"));
    assert_eq!(found.violations()[0].failure, Failure::InitObligation(0));
}

#[test]
fn bad_sizes_are_refused_by_name() {
    let wide = "sort a mutable relation r(a, a, a)";
    for (text, sizes, is_limit, words) in [
        (QUORUMS, "votr=3", false, "did you mean `voter`?"),
        (QUORUMS, "voter", false, "`sort=3`"),
        (QUORUMS, "voter=-1", false, "not `-1`"),
        (QUORUMS, "voter=0", false, "at least one"),
        (QUORUMS, "voter=2,voter=3", false, "two sizes"),
        (QUORUMS, "voter=majority", false, "cannot be `majority`"),
        (QUORUMS, "bool=3", false, "takes no size"),
        (QUORUMS, "voter=11", true, "give `bloc` a number"),
        (wide, "a=256", true, "255 elements"),
        (wide, "a=99999999999999999999999", true, "255 elements"),
        (wide, "a=126", true, "2 million ground atoms"),
    ] {
        let error = try_instance(text, sizes).err().unwrap();
        assert_eq!(matches!(error, Error::Limit(_)), is_limit, "{sizes}");
        assert!(error.to_string().contains(words), "{sizes}: {error}");
    }
}

#[test]
fn a_state_of_another_instance_is_refused() {
    let (small, large) = (instance(LADDER, "rung=2"), instance(LADDER, "rung=3"));
    let mut state = explored(&small).representative(0);
    assert!(matches!(large.successors(&state, 9, &Budget::unlimited()), Err(Error::Request(_))));
    state.tables.insert(small.orders()[0].relation, vec![1; 4]);
    assert!(matches!(small.canonical(&state, &Budget::unlimited()), Err(Error::Request(_))));
}
