mod common;

use common::{BALLOT, LOCK, parse, texts};
use orrery_logic::{Budget, Protocol, Verdict};
use orrery_minimize::{Judgement, Search, Status, find_cutoff};

fn search(protocol: &Protocol) -> Search {
    let mut streamed = Vec::new();
    let search = find_cutoff(protocol, &Budget::unlimited().slice(45_000_000), &mut |at, row| {
        streamed.resize(streamed.len().max(at + 1), row.clone());
        streamed[at] = row.clone();
    });
    assert_eq!(streamed, search.rows);
    search
}

/// The clauses of an R_min that converges and proves every property.
fn converged(text: &str) -> Vec<String> {
    let protocol = parse(text);
    let search = search(&protocol);
    assert_eq!(
        (search.verdict(), search.converged()),
        (Verdict::Proved, true),
        "{:?}",
        search.note
    );
    let invariant = search.invariant.unwrap();
    assert_eq!(invariant.inductive, Some(true));
    texts(&protocol, &invariant.clauses)
}

#[test]
fn the_lock_has_its_cutoff_at_three_and_needs_three_clauses_for_mutual_exclusion() {
    let search = search(&parse(LOCK));
    let table: Vec<_> =
        search.rows.iter().map(|row| (row.status.clone(), row.same_as_next)).collect();
    let differs = |at: usize| (Status::Differs(search.rows[at].sizes.clone()), Some(false));
    assert_eq!(
        table,
        [differs(1), differs(2), (Status::Cutoff, Some(true)), (Status::Confirms, None)]
    );
    assert_eq!(search.properties, [Judgement::Proved { clauses: vec![1, 2, 3] }]);
}

#[test]
fn primes_that_mention_every_sensor_merge_into_one_clause() {
    let clauses = converged(include_str!("models/alarm.ivy"));
    let merged = "forall S0:sensor. ~quiet(S0) | \
                  exists S1:sensor. hot(S1) | (~plugged(S1) & ~quiet(S1))";
    assert_eq!(clauses[2..], [merged]);
}

#[test]
fn a_quantified_guard_stands_in_for_a_missing_definition() {
    let forgetful = (BALLOT.replace("mutable constant deciders: committee", ""))
        .replace(", deciders", "")
        .replace(" & new(deciders) = c", "");
    let expected = "forall M0:motion. ~adopted(M0) | exists C0:committee. \
                    forall P0:person. ~sits_on(P0, C0) | backs(P0, M0)";
    assert!(converged(&forgetful).contains(&expected.into()));
}

#[test]
fn an_ordered_sort_gets_order_literals() {
    let clauses = converged(include_str!("models/auction.ivy"));
    let never_the_least =
        "forall B0:bidder, A0:amount. ~offered(B0, A0) | exists A1:amount. ~at_most(A0, A1)";
    assert!(clauses.contains(&never_the_least.into()), "{clauses:?}");
}

#[test]
fn parity_has_no_cutoff_but_an_over_approximation_proves_the_property() {
    let search = search(&parse(include_str!("models/pairs.ivy")));
    assert_eq!((search.verdict(), search.converged()), (Verdict::Proved, false));
    assert!(search.note.is_some());
}

#[test]
fn a_violation_past_the_cutoff_is_found_and_the_other_property_is_still_proved() {
    let search = search(&parse(
        "sort s
         mutable relation on(s)
         init !on(X)
         transition light(x: s) modifies on new(on(X)) <-> on(X) | X = x
         safety [few] !(on(A) & on(B) & on(C) & on(D)) | A = B | A = C | A = D | B = C | B = D | C = D
         safety [trivial] on(A) | !on(A)",
    ));
    let [Judgement::Violated { trace, .. }, Judgement::Proved { .. }] = &search.properties[..]
    else {
        panic!("{:?}", search.properties);
    };
    assert_eq!(trace.steps.len(), 4);
}

#[test]
fn sizes_without_an_initial_state_are_skipped() {
    let search = search(&parse(
        "sort job
         sort slot
         immutable function home(job): slot
         axiom home(J) = home(K) -> J = K
         mutable relation busy(slot)
         init !busy(S)
         transition start(j: job) modifies busy new(busy(S)) <-> busy(S) | S = home(j)
         safety busy(S) -> exists J. home(J) = S",
    ));
    assert!(search.rows.iter().any(|row| row.status == Status::Empty));
    assert_eq!((search.verdict(), search.converged()), (Verdict::Proved, true));
}

#[test]
fn no_initial_state_is_vacuous_and_no_budget_is_unknown() {
    let empty = parse("sort s\nmutable relation r(s)\ninit r(X) & !r(Y)\nsafety r(X)");
    assert_eq!(search(&empty).verdict(), Verdict::Vacuous);
    let starved = find_cutoff(&parse(LOCK), &Budget::unlimited().slice(1000), &mut |_, _| {});
    assert_eq!((starved.verdict(), starved.note.is_some()), (Verdict::Unknown, true));
}
