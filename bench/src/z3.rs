//! Z3 on exported queries.

use std::process::Command;

use orrery_corpus::run;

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
    /// Runs one Z3 process on all the queries, with a limit for each and for the whole.
    pub fn add(&mut self, queries: &[String], query_milliseconds: u32, seconds: u32) {
        let script = tempfile::NamedTempFile::new().expect("a temporary file");
        std::fs::write(&script, queries.join("(reset)\n")).expect("a writable temporary file");
        let mut z3 = Command::new("z3");
        z3.args(["-smt2".into(), format!("-t:{query_milliseconds}"), format!("-T:{seconds}")]);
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
