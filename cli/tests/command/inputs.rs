//! Files as people save them, bad arguments, limits and links.

use orrery_engine::api::Link;

use crate::{Folder, example, json, lock_text, orrery};

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let (folder, clean) = (Folder::new(), lock_text());
    let latin1 = [clean.as_bytes(), b"# caf\xe9\n"].concat();
    let saved = [
        ("windows.ivy", format!("\u{feff}{}", clean.replace('\n', "\r\n")).into_bytes()),
        ("tabs.IVY", clean.replace("    ", "\t").trim_end().into()),
        ("latin1.ivy", latin1),
        ("no_extension", clean.replace("#lang ivy1.7", "# 锁 🔒").into()),
    ];
    for (name, bytes) in saved {
        let answer = json(&["explore", &folder.file(name, bytes)]);
        assert_eq!([&answer["verdict"], &answer["states"]], ["holds", "36"], "{name}");
    }
}

#[test]
fn an_error_is_shown_at_its_place() {
    let folder = Folder::new();
    let file = folder.file("typo.ivy", lock_text().replace("require has_lock", "require has_lok"));
    let error = &json(&["check", &file])["diagnostics"][0];
    assert_eq!([&error["line"], &error["column"]], [20, 13]);
    let shown = orrery(&["explore", &file]);
    assert_eq!((shown.code, &*shown.stdout), (2, ""));
    assert!(shown.stderr.contains("typo.ivy:20:13") && shown.stderr.contains("`has_lock`"));
}

#[test]
fn bad_requests_are_errors_that_name_the_cause() {
    let (folder, lock) = (Folder::new(), example("decentralized_lock.ivy"));
    let huge = folder.file("huge.ivy", "# padding\n".repeat(200_000));
    for (arguments, cause) in [
        (&["explore", &lock, "--size", "nodes=3"][..], "node"),
        (&["explore", &lock, "--size", "node=0"], "node"),
        (&["explore", &lock, "--size", "node"], "node=3"),
        (&["explore", &lock, "--timeout", "soon"], "seconds"),
        (&["bmc", &lock], "--depth"),
        (&["synthesize", &lock], "holes"),
        (&["check", &folder.path("missing.ivy")], "missing.ivy"),
        (&["check", &huge], "1 MB"),
    ] {
        let answer = json(arguments);
        assert_eq!(answer["verdict"], "error", "{arguments:?}");
        assert!(answer["diagnostics"].to_string().contains(cause), "{answer}");
    }
}

#[test]
fn running_out_is_unknown_and_says_of_what() {
    let folder = Folder::new();
    let graphs = "type node\nrelation edge(A:node, B:node)\nafter init { edge(A, B) := false }
        action link(a:node, b:node) = { edge(a, b) := true }\nexport link\ninvariant true";
    let file = folder.file("graphs.ivy", graphs);
    for (limit, cause) in [(["--timeout", "0.2"], "time"), (["--memory", "1"], "memory")] {
        let command = ["explore", &file, "--size", "node=9", "--engine", "explicit"];
        let answer = json(&[&command[..], &limit].concat());
        assert_eq!(answer["verdict"], "unknown");
        assert!(answer["summary"].as_str().unwrap().contains(cause), "{answer}");
    }
}

#[test]
fn the_memory_limit_holds_where_no_engine_counts() {
    // Lowering and encoding this take over 100 MB, and none of it lies in a table of states.
    let body = "if r(c) { r(x) := ~p } else { p := r(x) };".repeat(15_000);
    let text = format!(
        "type t relation r(X:t) relation p individual c:t after init {{ r(X) := false; p := false }}
        export action f(x:t) = {{ {body} }} invariant ~p | exists X. r(X)"
    );
    let folder = Folder::new();
    let answer = json(&["verify", &folder.file("ifs.ivy", text), "--memory", "1"]);
    assert_eq!(answer["summary"], "No answer: the memory limit was reached.");
}

#[test]
fn a_link_holds_the_text_and_the_sizes() {
    let lock = example("decentralized_lock.ivy");
    let printed = orrery(&["link", &lock, "--size", "node=4", "--base", "https://example.org/o/"]);
    assert!(printed.stdout.starts_with("https://example.org/o/#v1="));
    let link = Link::from_fragment(&printed.stdout).unwrap();
    assert_eq!(
        (link.document.text, link.settings.sizes.to_string()),
        (lock_text(), "node=4".into())
    );
}

#[test]
fn completions_know_the_commands() {
    assert!(orrery(&["completions", "bash"]).stdout.contains("minimize"));
}
