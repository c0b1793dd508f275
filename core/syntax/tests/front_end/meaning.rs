//! The corners of each language in which a careless reading gives another protocol.

use orrery_logic::{ActionId, Role, TraceItem};
use orrery_random::reachable;
use orrery_syntax::{Language, parse};

use crate::{IVY, MYPYVY, protocol};

fn states(text: &str) -> usize {
    let read = protocol(text);
    let sizes: Vec<_> =
        read.signature.sorts.iter().map(|sort| sort.fixed_size().unwrap_or(2)).collect();
    reachable(&read, &sizes).len()
}

#[test]
fn each_dialect_groups_in_its_own_way() {
    let ivy16 = IVY.replace("1.7", "1.6");
    for (file, written, meant) in [
        (IVY, "p -> r(c) -> p", "(p -> r(c)) -> p"),
        (IVY, "p <-> r(c) -> p", "(p <-> r(c)) -> p"),
        (&ivy16, "p -> r(c) -> p", "p -> (r(c) -> p)"),
        (MYPYVY, "p -> r(c) -> p", "p -> (r(c) -> p)"),
        (MYPYVY, "p <-> r(c) -> p", "p <-> (r(c) -> p)"),
        (IVY, "~c = X", "~(c = X)"),
        (MYPYVY, "!p = r(c)", "(!p) = r(c)"),
        (IVY, "p | p if r(c) else p & p", "p | ((p if r(c) else p) & p)"),
        (IVY, "p & forall X. r(X) -> p", "p & (forall X. (r(X) -> p))"),
        (MYPYVY, "| & p & r(c) | p", "(p & r(c)) | p"),
        (MYPYVY, "if p then p else p <-> r(c)", "if p then p else (p <-> r(c))"),
        (MYPYVY, "distinct(c, X, Y)", "c != X & c != Y & X != Y"),
        (IVY, "r(Src)", "forall Src:t. r(Src)"),
    ] {
        let parsed = parse(file, Language::detect(file));
        assert_eq!(parsed.formula(written).unwrap(), parsed.formula(meant).unwrap(), "{written}");
    }
}

#[test]
fn state_counts_follow_the_real_tools() {
    for (text, count) in [
        // What nothing initialises is arbitrary, and numerals need not differ.
        ("type t relation r(X:t) individual c:t", 8),
        ("type t individual c:t after init { c := 0; assume c ~= 1 }", 2),
        ("type t = {a, b, d} individual c:t after init { c := a } export action f = { c := b }", 2),
        (
            "type t relation e(X:t, Y:t) individual c:t after init { e(X, Y) := X = c & Y ~= c } export action f = { e(X, Y) := e(Y, X) }",
            4,
        ),
        (
            "type t individual c:t axiom ~(X:t < X) & (X:t < Y | X = Y | Y < X) & ~(X < Y & Y < X) after init { if some x:t. true minimizing x { c := x } }",
            2,
        ),
        (
            "module cell(s) = { relation on(X:s) after init { on(X) := false } action set(x:s) = { on(x) := true } } type t instance a : cell(t) instance b : cell(t) export a.set",
            4,
        ),
        ("object o = { type this individual c:this } export action f = { o.c := * }", 2),
        (
            "relation p relation q action two returns (a:bool, b:bool) = { a := true; b := false } after init { call p, q := two }",
            1,
        ),
        (
            "relation p trusted isolate i = { action f returns (b:bool) = { ensure b } } after init { p := i.f }",
            1,
        ),
        ("relation p action f returns (b:bool) = { ensure b } after init { p := f }", 2),
        (
            "#lang ivy1.6\ntype t relation r(X:t) init ~r(X) export action f(x:t) = { assume ~r(X); r(x) := true }",
            3,
        ),
        (
            "sort t mutable relation v(t, bool) init !v(X, B) transition f(x: t, b: bool) modifies v !v(x, C) & (v'(X, B) <-> v(X, B) | X = x & B = b)",
            9,
        ),
        (
            "sort t mutable relation r(t) init !r(X) transition f(x: t) modifies r !old(r(Y)) & (r(X) <-> X = x)",
            3,
        ),
        // A derived relation without a definition is state, which every step picks anew.
        (
            "mutable relation p derived relation d: d -> p init !p transition f() modifies p new(p)",
            3,
        ),
    ] {
        assert_eq!(states(text), count, "{text}");
    }
}

#[test]
fn require_is_a_guard_only_for_the_environment() {
    let read = protocol(&format!(
        "{IVY}export action f = {{ require p & r(c) }} export action g = {{ call f }}"
    ));
    let counts: Vec<_> =
        read.actions.iter().map(|a| (a.guards.len(), a.obligations.len())).collect();
    assert_eq!(counts, [(2, 0), (0, 1)]);
    assert!(read.signature.symbols.iter().all(|symbol| symbol.role == Role::Immutable));
}

#[test]
fn a_prime_does_not_cover_arguments_but_new_does() {
    let guards = |body| {
        let read = protocol(&format!("{MYPYVY}transition f(n: t) modifies r, c c' = n & {body}"));
        orrery_syntax::print_formula(
            &read.actions[0].updates[0].value.body,
            &read.signature,
            orrery_syntax::Notation::Typeset,
        )
    };
    assert!(guards("r'(c)").starts_with("T0 = c"));
    assert!(guards("new(r(c))").starts_with("T0 = n"));
}

#[test]
fn any_transition_may_stutter() {
    let read =
        protocol(&format!("{MYPYVY}transition f() modifies p p' unsat trace {{ any transition }}"));
    let TraceItem::Step(calls) = &read.trace_queries[0].items[0] else { panic!("not a step") };
    assert_eq!(
        calls.iter().map(|call| call.action).collect::<Vec<_>>(),
        [ActionId(0), ActionId::STUTTER]
    );
}
