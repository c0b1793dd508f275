//! The `orrery` command: arguments, files and terminal output around the engine.

mod arguments;
mod files;
mod grading;
mod run;
mod text;

use std::io::Write;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use orrery_engine::api::{ExerciseSet, Job, Link, Report, Request, Task, Verdict, option};
use orrery_engine::{Lines, Refusal};
use serde_json::json;

use arguments::{Cli, Command, Input, Instance};

fn main() -> ExitCode {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(error) if error.use_stderr() && std::env::args_os().any(|word| word == "--json") => {
            let message = error.to_string();
            let message = message.split("\n\n").next().unwrap_or_default();
            return refuse(message.trim_start_matches("error: ").trim(), true);
        }
        Err(error) => error.exit(),
    };
    execute(&cli).unwrap_or_else(|message| refuse(&message, cli.json))
}

fn execute(cli: &Cli) -> Result<ExitCode, String> {
    let (input, request) = match &cli.command {
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Cli::command(), "orrery", &mut script);
            print(&String::from_utf8_lossy(&script));
            return Ok(ExitCode::SUCCESS);
        }
        Command::Link { input, instance, base } => return link(input, instance, base, cli.json),
        Command::Grade(grading) => return grading::run(grading, &cli.limits, cli.json),
        Command::Check { input } => (input, request(input, Task::Check)?),
        Command::Explore { input, instance, first } => {
            let mut request = request(input, Task::Explore)?;
            instance.apply_to(&mut request.settings);
            request.settings.options.extend(first.then(|| (option::FIRST.into(), "on".into())));
            (input, request)
        }
        Command::Minimize { input, size: None, .. } => (input, request(input, Task::Cutoff)?),
        Command::Minimize { input, size: Some(sizes), .. } => {
            let mut request = request(input, Task::Minimize)?;
            request.settings.sizes = sizes.clone();
            (input, request)
        }
        Command::Verify { input, smt2 } => {
            (input, request(input, Task::Verify { smt2: smt2.is_some() })?)
        }
        Command::Bmc { input, depth } => {
            let mut request = request(input, Task::Bmc)?;
            request.settings.depth = Some(*depth);
            (input, request)
        }
        Command::Infer { input, method, .. } => {
            (input, request(input, Task::Infer { method: (*method).into() })?)
        }
        Command::Synthesize { input, all } => {
            (input, request(input, Task::Synthesize { all: *all })?)
        }
    };
    let mut report = run::to_completion(&request, &cli.limits);
    files::write_outputs(&cli.command, &mut report);
    Ok(conclude(&report, &input.file.to_string_lossy(), &request.document.text, cli.json))
}

/// A text with errors gets a link too: it may be an exercise, or a question.
fn link(input: &Input, instance: &Instance, base: &str, json: bool) -> Result<ExitCode, String> {
    let mut link = Link {
        name: input
            .file
            .file_name()
            .filter(|name| *name != "-")
            .map(|name| name.display().to_string()),
        document: files::read_document(&input.file)?,
        settings: input.settings(),
        ..Link::default()
    };
    instance.apply_to(&mut link.settings);
    if ExerciseSet::is_meant_by(&link.document.text) {
        let set = grading::parse_set(&link.document.text, &input.file)?;
        link = set.link_to(&set.exercises[0]);
    }
    let page = base.split_once('#').map_or(base, |(page, _)| page);
    let url = format!("{page}#{}", link.to_fragment().map_err(|error| error.to_string())?);
    let line = if json { json!({ "verdict": Verdict::Ok, "link": url }).to_string() } else { url };
    print(&(line + "\n"));
    Ok(ExitCode::SUCCESS)
}

fn request(input: &Input, task: Task) -> Result<Request, String> {
    let document = files::read_document(&input.file)?;
    Ok(Request { revision: 0, document, settings: input.settings(), job: Job::Run(task) })
}

fn refuse(message: &str, json: bool) -> ExitCode {
    conclude(&Refusal::request(message).report(&Lines::new("")), "", "", json)
}

fn conclude(report: &Report, path: &str, source: &str, json: bool) -> ExitCode {
    if json {
        print(&(serde_json::to_string(report).expect("reports are plain data") + "\n"));
    } else {
        anstream::eprint!("{}", text::diagnostics(&report.diagnostics, path, source));
        if report.verdict != Verdict::Error {
            print(&text::report(report));
        }
    }
    exit_code(report.verdict)
}

fn exit_code(verdict: Verdict) -> ExitCode {
    ExitCode::from(match verdict {
        Verdict::Ok | Verdict::Proved | Verdict::Holds | Verdict::Bounded | Verdict::Reachable => 0,
        Verdict::Violated | Verdict::NotInductive | Verdict::Vacuous | Verdict::Unmet => 1,
        Verdict::Error => 2,
        Verdict::Unknown => 3,
    })
}

fn print(text: &str) {
    // A reader that has gone away, such as `head`, is no fault: the exit code still stands.
    let _ = anstream::stdout().write_all(text.as_bytes());
}
