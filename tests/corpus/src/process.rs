//! Running a program, with its time and memory.

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use serde_json::Value;
use wait4::Wait4;

pub struct Run {
    pub output: String,
    pub exit_code: Option<i32>,
    /// User and system time, start-up included.
    pub cpu_seconds: f64,
    pub wall_seconds: f64,
    pub peak_bytes: u64,
}

pub fn run(command: &mut Command) -> io::Result<Run> {
    let start = Instant::now();
    let mut child = command.stdin(Stdio::null()).stdout(Stdio::piped()).spawn()?;
    let output = child.stdout.take().map_or(Ok(String::new()), io::read_to_string)?;
    let ended = child.wait4()?;
    Ok(Run {
        output,
        exit_code: ended.status.code(),
        cpu_seconds: (ended.rusage.utime + ended.rusage.stime).as_secs_f64(),
        wall_seconds: start.elapsed().as_secs_f64(),
        peak_bytes: ended.rusage.maxrss,
    })
}

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("inside the repository")
}

/// The release build, unless `ORRERY_BIN` names another.
pub fn orrery_path() -> PathBuf {
    std::env::var_os("ORRERY_BIN").map_or(repository().join("target/release/orrery"), PathBuf::from)
}

pub struct Answer {
    /// Null if the command printed no JSON.
    pub json: Value,
    pub run: Run,
}

/// Runs `orrery` with `--json`, on one thread unless the arguments say otherwise.
pub fn orrery(arguments: &[&str]) -> Answer {
    let mut command = Command::new(orrery_path());
    command.args(arguments).arg("--json");
    if !arguments.contains(&"--threads") {
        command.args(["--threads", "1"]);
    }
    let run = run(&mut command).expect("build it first: cargo build --release -p orrery");
    Answer { json: serde_json::from_str(&run.output).unwrap_or_default(), run }
}

impl Answer {
    pub fn verdict(&self) -> &str {
        self.json["verdict"].as_str().unwrap_or("no verdict")
    }

    pub fn list(&self, field: &str) -> &[Value] {
        self.json[field].as_array().map_or(&[], Vec::as_slice)
    }

    /// Null if there is none of that name.
    pub fn property(&self, name: &str) -> &Value {
        self.list("properties").iter().find(|each| each["name"] == name).unwrap_or(&Value::Null)
    }

    /// The length of the shortest violation of any property.
    pub fn violation(&self) -> Option<u64> {
        let violated = self.list("properties").iter().filter(|each| each["verdict"] == "violated");
        violated.filter_map(|each| each["steps"].as_u64()).min()
    }
}
