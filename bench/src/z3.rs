//! Z3 on exported queries.

use std::process::Command;

use orrery_corpus::run;

/// How one process is given many queries. Z3 picks a different engine for each.
#[derive(Clone, Copy)]
pub enum Batching {
    Reset,
    PushPop,
}

impl Batching {
    fn script(self, queries: &[String]) -> String {
        let scoped = |query: &String| {
            let lines = query.lines().filter(|line| !line.starts_with("(set-logic"));
            format!("(push)\n{}\n(pop)\n", lines.collect::<Vec<_>>().join("\n"))
        };
        match self {
            Self::Reset => queries.join("(reset)\n"),
            Self::PushPop => queries.iter().map(scoped).collect(),
        }
    }
}

pub struct Limits {
    pub query_milliseconds: u32,
    pub process_seconds: u32,
}

/// How Z3's answers compare with the statuses of the queries.
#[derive(Default)]
pub struct Tally {
    pub agreed: usize,
    pub contradicted: usize,
    /// Orrery has an answer and Z3 has none.
    pub undecided: usize,
    /// Orrery has no answer.
    pub unknown: usize,
    pub cpu_seconds: f64,
}

impl Tally {
    /// Runs one Z3 process on all the queries.
    pub fn add(&mut self, queries: &[String], batching: Batching, limits: &Limits) {
        let script = tempfile::NamedTempFile::new().expect("a temporary file");
        std::fs::write(&script, batching.script(queries)).expect("a writable temporary file");
        let mut z3 = Command::new("z3");
        z3.arg("-smt2").arg(format!("-t:{}", limits.query_milliseconds));
        z3.arg(format!("-T:{}", limits.process_seconds));
        let run = run(z3.arg(script.path())).expect("z3 is installed");
        self.cpu_seconds += run.cpu_seconds;
        // Z3 also reports an answer that differs from the status as an error.
        let is_fault = |line: &&str| line.starts_with("(error") && !line.contains("annotation");
        assert_eq!(run.output.lines().find(is_fault), None, "Z3 could not read a query");
        let mut answers = run.output.lines().filter(|line| !line.starts_with('('));
        for query in queries {
            let has_status = |status| query.contains(&format!("\n(set-info :status {status})"));
            match answers.next() {
                _ if has_status("unknown") => self.unknown += 1,
                Some(answer @ ("sat" | "unsat")) if has_status(answer) => self.agreed += 1,
                Some(answer @ ("sat" | "unsat")) => {
                    self.contradicted += 1;
                    eprintln!("Z3 answers {answer} to:\n{query}");
                }
                _ => self.undecided += 1,
            }
        }
    }
}
