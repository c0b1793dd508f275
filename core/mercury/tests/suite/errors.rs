//! Each static error, with the text that it points at.

use crate::{CRASHES, example, verdicts};
use orrery_mercury::analyse;

const HEAD: &str = "process P variables int[0,3] x idSet s
    actions br b : int[0,3] rz r : unit env rz e : int[0,3] br down : unit initial location A ";

fn first_error(source: &str) -> (&str, String) {
    let analysis = analyse(source);
    assert!(analysis.program.is_none(), "{source}");
    let error = analysis.diagnostics.iter().find(|diagnostic| diagnostic.is_error()).unwrap();
    (&source[error.span.range()], format!("{} {}", error.message, error.hints.join(" ")))
}

#[test]
fn errors_point_at_their_cause() {
    for (rest, culprit, words) in [
        ("initial location B", "B", "only one"),
        ("location A", "A", "declared twice"),
        ("location Idle on _ do goto Idel", "Idel", "did you mean `Idle`"),
        ("on _ do x := x < 1", "x < 1", "expected a number"),
        ("on _ where x do skip", "x", "expected a condition"),
        ("on _ do s := 1", "s", "`idSet`"),
        ("on _ do x = 1", "=", ":="),
        ("on _ do x := 1;", ";", "separator"),
        ("on _ do x := 3000000000", "3000000000", "32 bits"),
        ("on _ do x := 2000000000 * 2000000000 * x * x", "2000000000 * 2000000000 * x", "64 bits"),
        ("/* open", "/*", "never closed"),
        ("on Partition<p>(All, 0) win: lose:", "0", "cardinality"),
        (
            "on Partition<p>(All, 1) win: lose: location B on Partition<p>(All, 2) win: lose:",
            "p",
            "another cardinality",
        ),
        (
            "on Partition<p>(All, 1) win: lose: location B on Partition<p>(p.winS, 1) win: lose:",
            "p",
            "other participants",
        ),
        ("on Consensus<c>(All, 1, x) do on Consensus<c>(All, 1, _) do", "c", "two handlers"),
        ("passive c on Consensus<c>(All, 1, x) do", "c", "cannot be passive"),
        ("on Consensus<c>(All, 1, x) do x := c.decVar[2]", "c.decVar[2]", "from 1 to"),
        ("on Consensus<c>(c.winS, 1, x) do", "c", "no winners"),
        ("on _ do sendbr(down)", "down", "never by a process"),
        ("on _ do sendrz(b[1])", "b", "`sendbr`"),
        ("on _ do sendbr(b)", "b", "needs a payload"),
        ("on _ do sendrz(r, env)", "r", "under `env`"),
        ("on _ do x := e.payload", "e.payload", "only in a handler `on recv(e)`"),
        ("on recv(e) do if (x = 1) sendrz(r) x := e.payload", "e.payload", "later step"),
        ("on recv(e) do sendbr(b[e.payload])", "e.payload", "later step"),
        ("properties p: atmost(1, A) && reachable(1, A)", "reachable(1, A)", "of its own"),
        ("properties p: atmost(1, A: x = ??h{1})", "??h{1}", "cannot have holes"),
        ("on _ do x := ??h", "??h", "no alternatives"),
        ("on _ do x := ??h{1, 2} x := ??h{1, 3}", "??h{1, 3}", "other alternatives"),
    ] {
        let source = format!("{HEAD}{rest}");
        let (found, message) = first_error(&source);
        assert!(found == culprit && message.contains(words), "{rest}: `{found}`, {message}");
    }
    assert!(first_error("process P location A").1.contains("no initial location"));
    assert_eq!(first_error("process P variables int[1,2] x := 3 initial location A").0, "3");
    assert!(first_error("").1.contains("`process`"));
}

#[test]
fn a_payload_outlives_sends_that_do_not_park() {
    let rest = "on recv(e) do sendrz(e[1], e.sID) if (x = 1) { sendrz(r) goto A } x := e.payload";
    assert_eq!(analyse(&format!("{HEAD}{rest}")).diagnostics, []);
}

#[test]
fn each_broken_handler_gets_one_error() {
    let source = format!("{HEAD} on recv(e do skip on _ do goto 3 location B on _ do x :=");
    assert_eq!(analyse(&source).diagnostics.len(), 3);
}

#[test]
fn layout_means_nothing() {
    let source = example("replicated_store_bug");
    let saved = format!("\u{feff}/* 分散 */{}", source.replace('\n', "\r\n").replace("  ", "\t"));
    assert_eq!(verdicts(&saved, CRASHES), verdicts(&source, CRASHES));
}

#[test]
fn only_nesting_is_limited_and_long_chains_are_not() {
    for (open, close) in [("(", ")"), ("!", "")] {
        let deep = format!("{HEAD} on _ where {}true{} do", open.repeat(9999), close.repeat(9999));
        assert!(first_error(&deep).1.contains("limit of 200"));
    }
    assert!(
        first_error(&format!("{HEAD} on _ do {}", "{".repeat(9999))).1.contains("limit of 200")
    );
    let (sum, arms) = ("+ 0 ".repeat(20_000), "if (x = 9) skip else ".repeat(9999));
    let long = format!("{HEAD} on _ do {arms} x := 1 {sum} properties p: reachable(1, A: x = 1)");
    assert_eq!(verdicts(&long, CRASHES), "1");
}
