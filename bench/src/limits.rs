//! Oversized and awkward input, under a cap on time and memory.

use std::fs;
use std::process::{Command, Stdio};

use orrery_corpus::{Corpus, Run, orrery_path, repository, run};

use crate::measure::{duration, megabytes};
use crate::table;

const CAPS: [&str; 6] = ["--timeout", "2", "--memory", "256", "--threads", "1"];
const EVERY_COMMAND: &str = "explore; minimize; verify; infer; bmc --depth 3";
const HEAD: &str = "#lang ivy1.7\ntype t\nrelation r(X:t)\nrelation p\nindividual c:t
    after init { r(X) := false; p := false }\n";

struct Case {
    title: &'static str,
    extension: &'static str,
    text: String,
    /// Separated by semicolons.
    commands: String,
}

pub fn oversized_input(_: &Corpus) {
    let columns = ["Input", "Runs", "Verdicts", "Longest", "Most memory"];
    table::begin("Oversized input, with `--timeout 2 --memory 256`", &columns);
    let folder = tempfile::tempdir().expect("a temporary folder");
    for case in
        [at_the_limits(), long_texts(), large_instances(), other_languages()].into_iter().flatten()
    {
        let path = folder.path().join("model").with_extension(case.extension).display().to_string();
        fs::write(&path, &case.text).expect("a writable folder");
        let runs: Vec<_> = case.commands.split(';').map(|command| capped(command, &path)).collect();
        let mut verdicts: Vec<_> = runs.iter().map(verdict).collect();
        verdicts.sort_unstable();
        verdicts.dedup();
        table::row([
            case.title.into(),
            runs.len().to_string(),
            verdicts.join(", "),
            duration(runs.iter().map(|run| run.wall_seconds).fold(0.0, f64::max)),
            megabytes(runs.iter().map(|run| run.peak_bytes).max().unwrap_or(0)),
        ]);
    }
}

/// Not as JSON: parsing that would grow this process, whose peak size its children inherit.
fn capped(command: &str, path: &str) -> Run {
    let arguments = command.split_whitespace().chain([path]).chain(CAPS);
    run(Command::new(orrery_path()).args(arguments).stderr(Stdio::null())).expect("a built command")
}

fn verdict(run: &Run) -> &str {
    match run.exit_code {
        Some(2) => "error",
        Some(0 | 1 | 3) if !run.output.contains("a fault of its own") => {
            run.output.split_whitespace().next().unwrap_or("SILENT")
        }
        _ => "CRASHED",
    }
}

fn each(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

fn example(name: &str) -> String {
    fs::read_to_string(repository().join("static/examples").join(name)).expect("the gallery")
}

fn ivy(title: &'static str, body: &str) -> Case {
    Case { title, extension: "ivy", text: format!("{HEAD}{body}"), commands: EVERY_COMMAND.into() }
}

fn sized(title: &'static str, text: &str, sizes: &str) -> Case {
    let commands = ["explore", "explore --engine symbolic", "minimize"];
    let commands = commands.map(|command| format!("{command} --size {sizes}")).join(";");
    Case { title, extension: "ivy", text: text.into(), commands }
}

fn at_the_limits() -> Vec<Case> {
    let nested = |depth| format!("invariant {}p{}", "(r(c) <-> ".repeat(depth), ")".repeat(depth));
    let cube = "type t\nrelation e(X:t, Y:t, Z:t)\nafter init { e(X, Y, Z) := false }
        export action f(x:t, y:t, z:t) = { e(x, y, z) := true }";
    let lock = example("decentralized_lock.ivy");
    vec![
        ivy("A formula of 1 MB", &format!("invariant ~p{}", "|p".repeat(520_000))),
        ivy("A text of 10 MB", &"# padding\n".repeat(1 << 20)),
        ivy("Nesting 190 deep", &nested(190)),
        ivy("Nesting 2,000 deep", &nested(2000)),
        sized("255 elements", &lock, "node=255"),
        sized("2,550 elements", &lock, "node=2550"),
        sized("1.95 million atoms", cube, "t=125"),
        sized("16 million atoms", cube, "t=255"),
    ]
}

fn long_texts() -> Vec<Case> {
    let action = |body: String| {
        format!("export action f(x:t) = {{ {body} }}\ninvariant ~p | exists X. r(X)")
    };
    let branch = "if r(c) { r(x) := ~p } else { p := r(x) };";
    let definitions =
        each(3000, |at| format!("relation d{}(X:t) = d{at}(X) & (d{at}(c) | ~p)\n", at + 1));
    let stages = each(1000, |at| {
        let next = (at + 1) % 1000;
        format!(
            "relation q{at}(X:t) after init {{ q{at}(X) := {} }} invariant ~(q{at}(X) & q{next}(X))
            export action a{at}(x:t) = {{ require q{at}(x); q{at}(x) := false; q{next}(x) := true }}\n",
            at == 0
        )
    });
    vec![
        ivy("1,000 dependent `if`s", &action(branch.repeat(1000))),
        ivy("10,000 dependent `if`s", &action(branch.repeat(10_000))),
        ivy(
            "A chain of 3,000 definitions",
            &format!(
                "relation d0(X:t) = r(X)\n{definitions}{}",
                action("r(x) := ~d3000(x)".into())
            ),
        ),
        ivy("1,000 actions by 1,000 invariants", &stages),
        ivy(
            "5,000 violated invariants",
            &(action("r(x) := true".into()) + &" invariant ~r(X)\n".repeat(5000)),
        ),
    ]
}

fn large_instances() -> Vec<Case> {
    let free = "type t\nrelation e(X:t, Y:t)\nrelation p\nafter init { p := false }
        export action f(x:t) = { require e(x, x); p := true }\ninvariant ~p";
    let pairs = "type t\nrelation m(X:t, Y:t)\nafter init { m(X, Y) := false }
        export action f(a:t, b:t) = { require a ~= b & ~m(a, X) & ~m(b, X); m(a, b) := true; m(b, a) := true }
        invariant m(X, Y) -> m(Y, X)";
    let pigeons = "type a\ntype b\nfunction g(X:a):b\naxiom g(X) = g(Y) -> X = Y";
    vec![
        sized("2^64 initial states", free, "t=8"),
        sized("2^65025 initial states", free, "t=255"),
        sized("Matchings of 60 nodes", pairs, "t=60"),
        sized("30 pigeons in 29 holes", pigeons, "a=30,b=29"),
        sized(
            "Paxos at ten times its sizes",
            &example("paxos.ivy"),
            "acceptor=30,quorum=30,ballot=20,value=20",
        ),
    ]
}

fn other_languages() -> Vec<Case> {
    let case = |title, extension, text, sizes| Case {
        title,
        extension,
        text,
        commands: format!("verify; explore --size {sizes}"),
    };
    let ring = each(5000, |at| format!("location L{at} on _ do goto L{}\n", (at + 1) % 5000));
    let layer =
        each(250, |at| format!("CASE S.s{at}: IF S.s{at} > {at} THEN S.s{}\n", (at + 1) % 250));
    let states = each(249, |at| format!(", S.s{}", at + 1));
    vec![
        case("Mercury: 255 processes", "mer", example("replicated_store.mer"), "n=255"),
        case(
            "Mercury: 5,000 locations",
            "mer",
            format!("process P initial {ring} properties few: atmost(1, L4999)"),
            "n=4",
        ),
        case("Threshold: 255 processes", "lta", example("ben_or.lta"), "n=255,t=50,f=50"),
        case(
            "Threshold: 250 states",
            "lta",
            format!(
                "PARAMETERS: n LAYERS: S, S STATES: S.s0{states}\n{layer}
                WITH S.none: S.s249 == 0 VERIFY: S.none -> G S.none"
            ),
            "n=4",
        ),
    ]
}
