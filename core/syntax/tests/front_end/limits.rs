//! Large input is read, or refused by the name of a limit, on a stack as small as a worker's.

use crate::{IVY, MYPYVY};

fn each(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

fn outcome(text: String) -> Result<usize, String> {
    let read = move || match orrery_syntax::protocol(&text) {
        Ok(protocol) => Ok(protocol.signature.symbols.len()),
        Err(errors) => Err(format!("{errors:?}")),
    };
    std::thread::Builder::new().stack_size(1 << 20).spawn(read).unwrap().join().unwrap()
}

#[test]
fn long_flat_input_is_read() {
    let action = |body: String| format!("{IVY}export action f(x:t) = {{ {body} }}");
    for text in [
        format!("{IVY}invariant p{}", " & r(X)".repeat(20_000)),
        format!("{IVY}invariant {}p{}", "(p & ".repeat(190), ")".repeat(190)),
        action("if r(x) { c := x } else ".repeat(3000) + "{ p := true }"),
        action("if r(c) { r(x) := ~p } else { p := r(x) }; assert p; assume r(x);".repeat(400)),
        action("r(x) := ~r(c);".repeat(2000)),
        each(2000, |i| format!("mutable relation q{i} transition a{i}() modifies q{i} q{i}'\n")),
        format!("{MYPYVY}transition f() modifies r r'(c){}", " & r'(c)".repeat(5000)),
        format!(
            "{MYPYVY}definition d0() = p {} safety d3000",
            each(3000, |i| format!("definition d{}() = d{i} <-> !d{i}\n", i + 1))
        ),
    ] {
        let length = text.len();
        assert!(outcome(text).unwrap() < length / 4);
    }
}

#[test]
fn input_past_a_limit_is_refused() {
    let doubling = |line: fn(usize, usize) -> String| each(60, |i| line(i + 1, i));
    for (text, limit) in [
        (format!("{IVY}{}", "#".repeat(1 << 20)), "1 MB"),
        (format!("{IVY}invariant {}p", "(".repeat(50_000)), "200"),
        (format!("{IVY}invariant {}p", "~".repeat(50_000)), "200"),
        (format!("{IVY}invariant p{}", " -> p".repeat(50_000)), "200"),
        (format!("{MYPYVY}safety p{}", " -> p".repeat(50_000)), "200"),
        (format!("{MYPYVY}safety {}p", "if p then p else ".repeat(20_000)), "200"),
        (format!("{IVY}action f = {}", "{".repeat(50_000)), "200"),
        (format!("{IVY}{}", "object o = {".repeat(20_000)), "200"),
        (format!("{IVY}module m = {{ instantiate m }} instantiate m"), "200"),
        (format!("{IVY}invariant p{}", each(300, |i| format!(" | r(X{i})"))), "255"),
        (format!("{IVY}action f = {{ {} }}", each(1100, |i| format!("var x{i}:t;"))), "1000"),
        (
            format!(
                "{IVY}module m0 = {{ axiom p }} {} instantiate m60",
                doubling(|a, b| format!("module m{a} = {{ instantiate m{b}, m{b} }}"))
            ),
            "2000000",
        ),
        (
            format!(
                "{IVY}action f0 = {{ p := ~p }} {} export f60",
                doubling(|a, b| format!("action f{a} = {{ f{b}; f{b} }}"))
            ),
            "2000000",
        ),
    ] {
        let refusal = outcome(text).unwrap_err();
        assert!(refusal.contains(&format!("limit of {limit}")), "{limit}: {refusal}");
    }
}
