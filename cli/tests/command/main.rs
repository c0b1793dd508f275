//! The `orrery` command, run as a user runs it.

mod classroom;
mod first_order;
mod gallery;
mod inputs;

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

struct Outcome {
    code: i32,
    stdout: String,
    stderr: String,
}

fn orrery(arguments: &[&str]) -> Outcome {
    let output = Command::new(env!("CARGO_BIN_EXE_orrery")).args(arguments).output().unwrap();
    Outcome {
        code: output.status.code().unwrap(),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}

/// Also checks what every `--json` run promises: one object, a quiet standard error, and the
/// exit code of its verdict.
fn json(arguments: &[&str]) -> Value {
    let outcome = orrery(&[arguments, &["--json"]].concat());
    assert_eq!(outcome.stderr, "", "{arguments:?}");
    let answer: Value = serde_json::from_str(&outcome.stdout).unwrap();
    let code = match answer["verdict"].as_str().unwrap() {
        "ok" | "proved" | "holds" | "bounded" | "reachable" => 0,
        "violated" | "not-inductive" | "vacuous" | "unmet" => 1,
        "error" => 2,
        _ => 3,
    };
    assert_eq!(outcome.code, code, "{answer}");
    answer
}

fn examples() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../static/examples")
}

fn example(name: &str) -> String {
    examples().join(name).display().to_string()
}

fn lock_text() -> String {
    std::fs::read_to_string(example("decentralized_lock.ivy")).unwrap()
}

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn path(&self, name: &str) -> String {
        self.0.path().join(name).display().to_string()
    }

    fn file(&self, name: &str, contents: impl AsRef<[u8]>) -> String {
        std::fs::write(self.path(name), contents).unwrap();
        self.path(name)
    }
}
