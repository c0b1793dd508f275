mod common;

use common::{BALLOT, LOCK, parse, texts};
use orrery_finite::{Instance, Options, Sizes};
use orrery_logic::{Budget, Exhausted, Protocol};
use orrery_minimize::{Error, GroundLiteral, Minimum, minimize, quantify};
use orrery_symbolic::{Engine, survey};

fn sizes(protocol: &Protocol, sizes: &str) -> Sizes {
    Sizes::parse(&protocol.signature, sizes).unwrap()
}

fn minimum(protocol: &Protocol, at: &str) -> Result<Minimum, Error> {
    minimum_within(protocol, at, &Budget::unlimited())
}

fn minimum_within(protocol: &Protocol, at: &str, budget: &Budget) -> Result<Minimum, Error> {
    let ample = Budget::unlimited();
    let instance = Instance::new(protocol, &sizes(protocol, at), &ample)?;
    let survey = survey(&instance, Engine::Auto, &Options::default(), &ample, &mut |_| {})?;
    minimize(&instance, survey.found.unwrap(), budget)
}

#[test]
fn the_lock_has_the_same_four_clauses_at_three_nodes_and_at_eight() {
    let lock = parse(LOCK);
    for at in ["node=3", "node=8"] {
        let found = minimum(&lock, at).unwrap();
        assert_eq!((found.cost, found.solutions.len()), (22, 1));
        assert_eq!(
            texts(&lock, found.best()),
            [
                "exists N0:node, N1:node. has_lock(N0) | message(N0, N1)",
                "forall N0:node, N1:node. ~has_lock(N0) | ~has_lock(N1) | N0 = N1",
                "forall N0:node, N1:node, N2:node. ~has_lock(N0) | ~message(N1, N2)",
                "forall N0:node, N1:node, N2:node, N3:node. \
                 ~message(N0, N1) | ~message(N2, N3) | (N0 = N2 & N1 = N3)",
            ]
        );
    }
}

#[test]
fn the_clauses_of_the_lock_account_for_all_its_primes() {
    let found = minimum(&parse(LOCK), "node=3").unwrap();
    let primes = |clause: &orrery_minimize::Clause| clause.primes.iter().map(|o| o.size).sum();
    // No token; two of 3 holders; one of 3 holders and one of 9 messages; two of 9 messages.
    assert_eq!(found.best().map(primes).collect::<Vec<usize>>(), [1, 3, 27, 36]);
    let pipeline = found.pipeline;
    assert_eq!((pipeline.states, pipeline.state_orbits), (36u32.into(), 7u32.into()));
    assert_eq!((pipeline.primes, pipeline.prime_orbits, pipeline.super_orbits), (67, 15, 4));
}

#[test]
fn a_tie_among_small_quorums_is_gone_at_five_people() {
    let ballot = parse(BALLOT);
    let [small, large] =
        ["person=3,motion=3", "person=5,motion=3"].map(|at| minimum(&ballot, at).unwrap());
    assert_eq!((small.solutions.len(), large.solutions.len()), (2, 1));
    assert_eq!(texts(&ballot, small.best()), texts(&ballot, large.best()));
}

#[test]
fn relations_that_always_differ_give_one_equivalence() {
    let switch = parse(
        "#lang ivy1.7
         type lamp
         relation on(L:lamp)
         relation off(L:lamp)
         after init { on(L) := false; off(L) := true }
         action flip(l:lamp) = { on(l) := off(l); off(l) := ~off(l) }
         export flip",
    );
    let found = minimum(&switch, "lamp=3").unwrap();
    assert_eq!((found.cost, found.best().count()), (3, 1));
}

#[test]
fn a_cube_that_mentions_every_node_gets_an_existential() {
    let lock = parse(LOCK);
    let symbol = lock.signature.symbol_named("has_lock").unwrap();
    let cube =
        [0, 1].map(|node| GroundLiteral { symbol, arguments: vec![node], value: 1, holds: false });
    let at = |size: &str| {
        let instance = Instance::new(&lock, &sizes(&lock, size), &Budget::unlimited()).unwrap();
        texts(&lock, &quantify(&instance, &cube, &Budget::unlimited()).unwrap())
    };
    let universal = "forall N0:node, N1:node. has_lock(N0) | has_lock(N1) | N0 = N1";
    assert_eq!(at("node=3"), [universal]);
    assert_eq!(at("node=2"), [universal, "exists N0:node. has_lock(N0)"]);
}

#[test]
fn what_cannot_be_minimised_is_an_error() {
    let lock = parse(LOCK);
    let starved = minimum_within(&lock, "node=3", &Budget::unlimited().slice(20_000));
    assert_eq!(starved, Err(Error::Exhausted(Exhausted::Work)));
    assert!(matches!(minimum(&lock, "node=60"), Err(Error::TooLarge(_))));
    let empty = parse("sort s\nmutable relation r(s)\ninit r(X) & !r(Y)");
    assert_eq!(minimum(&empty, "s=2"), Err(Error::Vacuous));
}
