//! One construct at a time, on programs small enough to work out on paper.

use crate::{CRASHES, NO_CRASHES, example, orbits, program, verdicts};
use orrery_logic::{Budget, Exhausted};
use orrery_mercury::{Model, Options, Outcome, Overflow, Stop, Verifier};

fn calm(source: &str, processes: usize) -> Vec<String> {
    orbits(source, processes, NO_CRASHES)
}

#[test]
fn initial_values_and_where_tests() {
    let source = "process P variables int[-1,5] x := 2 int[3,4] y actions env rz a : int[0,5]
        initial location A on recv(a) where a.payload > x + 1 do x := a.payload goto B
          on _ where !(y = 3) do goto A location B";
    assert_eq!(calm(source, 1), ["A(x=2, y=3)", "B(x=4, y=3)", "B(x=5, y=3)"]);
}

#[test]
fn a_branch_is_one_statement_and_else_takes_the_nearest_if() {
    let source = "process P variables int[0,9] x initial location A
        on _ do if (true) if (1 + 2 * 3 == 9 || false) x := 1 else x := 2 x := x + 5 goto B location B";
    assert_eq!(calm(source, 1), ["A(x=0)", "B(x=7)"]);
}

#[test]
fn only_an_internal_handler_sends_without_parking() {
    let source = "process P actions br b : unit env rz go : unit initial location A
        on _ do sendbr(b) sendbr(b) goto B on recv(go) do sendbr(b) goto C location B location C";
    assert_eq!(calm(source, 1), ["A", "A(to send b #2)", "A(to send b #3)", "B", "C"]);
}

#[test]
fn a_parked_process_keeps_its_passive_list_but_not_its_handlers() {
    let sends_past_a_parked_process = |hears: &str| {
        let source = "process P actions br b : unit rz never : unit env rz go : unit
            initial location A HEARS on recv(go) do sendrz(never) on _ do sendbr(b) goto B location B location C";
        calm(&source.replace("HEARS", hears), 2).contains(&"A(to send never) B".into())
    };
    assert!(sends_past_a_parked_process("passive b"));
    assert!(!sends_past_a_parked_process("on recv(b) do goto C"));
}

#[test]
fn a_partition_has_exactly_its_cardinality_of_winners_if_it_can() {
    let source = "process P initial location A on Partition<p>(All, 2) win: goto W lose: goto L
        location W on Partition<q>(p.winS, 1) win: goto X lose: skip location L location X";
    assert_eq!(calm(source, 1), ["A", "W(won p)", "X(won p)"]);
    let three = ["A A A", "L(lost p) W(won p) W(won p)", "L(lost p) W(won p) X(won p)"];
    assert_eq!(calm(source, 3), three);
}

#[test]
fn a_consensus_decides_proposed_values_in_order() {
    let source = "process P variables int[1,3] x actions env rz a : int[1,3] initial location A
        on recv(a) do x := a.payload goto B location B
        on Consensus<c>(All, 2, x) do if (c.decVar[1] = other.decVar[2]) goto Same else { x := c.decVar[2] goto C }
        location C location Same
        properties least: atmost(0, C: x = 1) alike: agree(x, C) two: reachable(1, C) mixed: agree(x, Same)";
    assert_eq!(verdicts(source, CRASHES), "safe safe 2 safe");
}

#[test]
fn overflow_saturates_wraps_or_fails() {
    let source = "process P variables int[1,3] x := 2 initial location A on _ do x := x - 3 goto B location B";
    let under = |overflow| orbits(source, 1, Options { overflow, ..NO_CRASHES });
    assert_eq!(under(Overflow::Saturate), ["A(x=2)", "B(x=1)"]);
    assert_eq!(under(Overflow::Wrap), ["A(x=2)", "B(x=2)"]);
    assert_eq!(under(Overflow::Error), ["A(x=2)", "RangeError(x=2)"]);
    assert_eq!(verdicts(source, Options { overflow: Overflow::Error, ..CRASHES }), "1");
}

#[test]
fn properties_join_by_and_and_by_or() {
    let source = "process P initial location A on Partition<p>(All, 1) win: goto W lose: goto L
        location W location L properties
        both: atmost(1, W) && atmost(2, L)
        either: atmost(0, W) || atmost(2, L)
        shared: atmost(1, W, L) || atmost(1, L)
        apart: atmost(0, A) || atmost(0, W, L)
        tighter: atmost(9, A) && atmost(0, A) || atmost(1, W)";
    assert_eq!(verdicts(source, CRASHES), "4 4 3 safe safe");
}

#[test]
fn a_targeted_send_reaches_only_the_process_named() {
    assert_eq!(verdicts(&example("tool_keeper"), CRASHES), "unknown 2");
    let source = "process P actions br hi : unit rz yo : unit initial location A
        on _ do sendbr(hi) goto B on recv(hi) do goto C
        location B on recv(yo) do goto D location C on _ do sendrz(yo, TARGET) goto E on recv(yo) do goto F
        location D location E location F properties right: reachable(1, D) wrong: reachable(1, F)";
    assert_eq!(verdicts(&source.replace(", TARGET", ""), CRASHES), "2 3");
    assert_eq!(verdicts(&source.replace("TARGET", "hi.sID"), CRASHES), "2 unknown");
    assert_eq!(verdicts(&source.replace("TARGET", "self"), CRASHES), "unknown unknown");
}

#[test]
fn an_agreement_over_an_id_set_needs_equal_copies() {
    let source = "process P variables idSet s actions br hi : unit initial location A
        on _ do s.add(self) sendbr(hi) goto B on recv(hi) do s.add(hi.sID)
        location B on recv(hi) do LATER on Partition<p>(s, 1) win: goto W lose: goto L
        location W location L properties pair: reachable(2, W, L)";
    assert_eq!(verdicts(&source.replace("LATER", "s.add(hi.sID)"), NO_CRASHES), "2");
    assert_eq!(
        verdicts(&source.replace("LATER", "s.add(hi.sID) s.remove(self)"), NO_CRASHES),
        "unknown"
    );
}

#[test]
fn a_bug_that_needs_a_crash_is_proved_absent_without_them() {
    let source = example("lock_service_bug");
    assert_eq!(verdicts(&source, CRASHES), "3 1");
    assert_eq!(verdicts(&source, NO_CRASHES), "safe 1");
}

#[test]
fn what_needs_counting_is_unknown_without_crashes() {
    let source = "process P actions rz pair : unit rz cancel : unit br alone : unit
        initial location S on _ do sendrz(pair) goto L on recv(pair) do goto R
        location L on _ do sendrz(cancel) goto Gone on _ do sendbr(alone) goto Bad
        location R on recv(cancel) do goto Gone location Gone passive alone location Bad
        properties never: atmost(0, Bad)";
    assert_eq!([CRASHES, NO_CRASHES].map(|options| verdicts(source, options)), ["2", "unknown"]);
}

#[test]
fn a_failure_too_large_to_search_for_is_found_by_its_cubes() {
    let source = "process P variables int[0,9] x actions env rz a : int[0,9]
        initial location A on recv(a) do x := a.payload on _ where x = 7 do goto B
        location B properties many: reachable(20, B)";
    assert_eq!(verdicts(source, CRASHES), "20");
}

#[test]
fn running_out_is_unknown() {
    let program = program(
        "process P variables int[0,2000000000] x initial location A on _ do x := x + 1
        properties small: atmost(0, A: x < 0)",
    );
    let model = Model::new(&program, CRASHES);
    for (budget, limit) in [
        (Budget::unlimited().slice(200_000), Exhausted::Work),
        (Budget::unlimited().with_memory(100_000), Exhausted::Memory),
    ] {
        let outcome = Verifier::new(&model, &budget).check(&model.properties()[0].claim);
        assert!(
            matches!(outcome, Outcome::Unknown { why, checked: 0 } if why == Stop::Budget(limit))
        );
    }
}
