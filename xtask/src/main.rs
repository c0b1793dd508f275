//! `cargo xtask`: every job that takes more than one Cargo command.

mod release;
mod setup;

use std::path::Path;
use std::process::ExitCode;
use std::thread;
use std::time::Instant;

use xshell::{Shell, cmd};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

const USAGE: &str = "usage: cargo xtask COMMAND

  serve [OPTION...]    build the playground, open it, and rebuild it on each change
                       (options go to `trunk serve`, such as --port 9000)
  test [STAGE...]      run every check, or some of: lint, rust, browser
  dist                 build the static site in dist/
  bench [SECTION...]   run the benchmark, or some of its sections
  release              pack the command, its shell completions and the site into one archive

Each installs the tools that it needs and does not find, most of them in .tools/.";

const STAGES: [&str; 3] = ["lint", "rust", "browser"];

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    match run(&arguments) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: &[String]) -> Result {
    let shell = Shell::new()?;
    shell.change_dir(Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is in the root"));
    setup::extend_path(&shell)?;
    match arguments.split_first().map(|(command, rest)| (command.as_str(), rest)) {
        Some(("serve", options)) => trunk(&shell, &["serve", "--open"], options),
        Some(("test", stages)) => test(&shell, stages),
        Some(("dist", [])) => dist(&shell),
        Some(("bench", sections)) => bench(&shell, sections),
        Some(("release", [])) => release::pack(&shell),
        _ => Err(USAGE.into()),
    }
}

/// Always a release build: the engine is too slow to play with in any other.
fn trunk(shell: &Shell, command: &[&str], options: &[String]) -> Result {
    setup::site_tools(shell)?;
    Ok(cmd!(shell, "trunk {command...} --release --offline {options...}").run()?)
}

fn dist(shell: &Shell) -> Result {
    trunk(shell, &["build"], &[])
}

fn build_cli(shell: &Shell) -> Result {
    Ok(cmd!(shell, "cargo build --locked --release --package orrery").run()?)
}

fn site_and_browser(shell: &Shell) -> Result {
    dist(shell)?;
    setup::browser(shell)
}

fn test(shell: &Shell, wanted: &[String]) -> Result {
    if !wanted.iter().all(|each| STAGES.contains(&each.as_str())) {
        return Err(USAGE.into());
    }
    let wants = |name| wanted.is_empty() || wanted.iter().any(|each| each == name);
    let stage = |name, run: fn(&Shell) -> Result| -> Result {
        if wants(name) {
            let started = Instant::now();
            run(shell)?;
            eprintln!("{name}: passed in {} s", started.elapsed().as_secs());
        }
        Ok(())
    };
    stage("lint", lint)?;
    // Building the site keeps only one core busy for minutes, so the Rust tests go beside it.
    thread::scope(|scope| {
        let shell = shell.clone();
        let site = wants("browser").then(|| scope.spawn(move || site_and_browser(&shell)));
        stage("rust", rust_tests)?;
        site.map_or(Ok(()), |site| site.join().expect("it does not panic"))
    })?;
    stage("browser", browser_tests)
}

fn lint(shell: &Shell) -> Result {
    setup::rust_parts(shell)?;
    setup::npm_packages(shell)?;
    cmd!(shell, "cargo fmt --all --check").run()?;
    cmd!(shell, "npm run --silent lint").run()?;
    cmd!(shell, "npm run --silent types").run()?;
    // The page is checked as it is built, which shares its macros and spares a native Yew.
    let page = ["--package", "orrery-app", "--profile", "web", "--target", setup::WASM];
    let others = ["--workspace", "--exclude", "orrery-app", "--all-targets"];
    for packages in [&others[..], &page[..]] {
        cmd!(shell, "cargo clippy --locked {packages...} -- --deny warnings").run()?;
    }
    Ok(())
}

/// In the release profile, which costs no more to compile than a lightly optimised one, and
/// leaves the very command that the browser tests and the corpus suite then run.
fn rust_tests(shell: &Shell) -> Result {
    let untested = ["--exclude", "orrery-app", "--exclude", "orrery-worker", "--exclude", "xtask"];
    Ok(cmd!(shell, "cargo test --locked --release --no-fail-fast --workspace {untested...}")
        .run()?)
}

fn browser_tests(shell: &Shell) -> Result {
    if !shell.path_exists(format!("target/release/orrery{}", std::env::consts::EXE_SUFFIX)) {
        build_cli(shell)?;
    }
    let mut files = shell.read_dir("tests/browser")?;
    files.retain(|file| file.to_string_lossy().ends_with(".test.js"));
    Ok(cmd!(shell, "node --test --test-reporter=spec {files...}").run()?)
}

fn bench(shell: &Shell, sections: &[String]) -> Result {
    build_cli(shell)?;
    if sections.is_empty() || sections.iter().any(|name| name == "page" || name == "browser") {
        site_and_browser(shell)?;
    }
    Ok(cmd!(shell, "cargo run --locked --quiet --package orrery-bench -- {sections...}").run()?)
}
