//! The command line.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Parser, Subcommand, ValueEnum};
use orrery_engine::api::{InferMethod, Settings, Sizes, option};

#[derive(Parser)]
#[command(name = "orrery", version, about)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub limits: Limits,
    /// Print one JSON object instead of text
    #[arg(long, global = true)]
    pub json: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Parse and type-check
    Check {
        #[command(flatten)]
        input: Input,
    },
    /// Find the reachable states of one instance, and judge each property on them
    Explore {
        #[command(flatten)]
        input: Input,
        #[command(flatten)]
        instance: Instance,
        /// Stop at the first violation
        #[arg(long)]
        first: bool,
    },
    /// Find R_min, the smallest formula for the reachable states. Without --size, search for the
    /// cutoff and prove the result for every size
    Minimize {
        #[command(flatten)]
        input: Input,
        /// Sizes of the sorts, such as node=3,quorum=majority
        #[arg(long, value_name = "SIZES")]
        size: Option<Sizes>,
        /// Write the input with the invariants added
        #[arg(long, value_name = "OUT")]
        emit: Option<PathBuf>,
    },
    /// Prove or refute each property for every size
    Verify {
        #[command(flatten)]
        input: Input,
        /// Write each query as an SMT-LIB file in this directory
        #[arg(long, value_name = "DIR")]
        smt2: Option<PathBuf>,
    },
    /// Search for a shortest violation, at any size
    Bmc {
        #[command(flatten)]
        input: Input,
        /// The most steps to try
        #[arg(long, value_name = "K")]
        depth: usize,
    },
    /// Find an inductive invariant for the safety properties
    Infer {
        #[command(flatten)]
        input: Input,
        #[arg(long, value_enum, default_value_t = Method::Auto)]
        method: Method,
        /// Write the input with the invariants added
        #[arg(long, value_name = "OUT")]
        emit: Option<PathBuf>,
    },
    /// Fill the holes of a Mercury sketch
    Synthesize {
        #[command(flatten)]
        input: Input,
        /// List every completion, not only the first
        #[arg(long)]
        all: bool,
    },
    /// Print a link that opens the file, or a set of exercises, in the playground
    Link {
        #[command(flatten)]
        input: Input,
        #[command(flatten)]
        instance: Instance,
        /// Where the playground is served
        #[arg(long, value_name = "URL", default_value = "http://localhost:8080/")]
        base: String,
    },
    /// Grade a class's answers. With none, check that the exercises' own solutions pass
    Grade(Grading),
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct Input {
    /// An .ivy, .pyv, .mer or .lta file, or - for standard input
    pub file: PathBuf,
    /// Ignore a .pyv file's `invariant` lines
    #[arg(long)]
    safety_only: bool,
    /// Mercury: processes never crash
    #[arg(long)]
    no_crashes: bool,
    /// Mercury: what happens to a value out of range
    #[arg(long, value_parser = ["saturate", "wrap", "error"])]
    overflow: Option<String>,
}

#[derive(Args)]
pub struct Instance {
    /// Sizes of the sorts or values of the parameters, such as node=3,quorum=majority
    #[arg(long, value_name = "SIZES")]
    size: Option<Sizes>,
    /// Go no further than K steps from the initial states
    #[arg(long, value_name = "K")]
    depth: Option<usize>,
    /// One orbit at a time, or whole sets of states as BDDs
    #[arg(long, value_parser = ["auto", "explicit", "symbolic"])]
    engine: Option<String>,
}

#[derive(Args)]
pub struct Grading {
    /// The lecturer's file of exercises
    #[arg(value_name = "EXERCISE")]
    pub exercises: PathBuf,
    /// A hand-in link, a file that holds one, or a protocol. --timeout is for each [default: 20]
    #[arg(value_name = "ANSWER")]
    pub answers: Vec<String>,
    /// Grade this exercise of the set alone
    #[arg(long, value_name = "NAME")]
    pub only: Option<String>,
    /// Print CSV instead of a table
    #[arg(long, conflicts_with = "json")]
    pub csv: bool,
}

#[derive(Args, Clone, Copy)]
pub struct Limits {
    /// Answer `unknown` after this long
    #[arg(long, global = true, value_name = "SECONDS", value_parser = seconds)]
    pub timeout: Option<Duration>,
    /// Answer `unknown` rather than use more memory than this
    #[arg(long, global = true, value_name = "MB", default_value_t = 4096)]
    pub memory: usize,
    /// How many cores to use; the answers do not depend on it [default: all]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Method {
    /// Share the budget among several methods
    Auto,
    /// Property-directed reachability, which finds universal invariants
    Updr,
    /// Find an invariant for each phase of the file's automaton
    Phases,
}

impl From<Method> for InferMethod {
    fn from(method: Method) -> Self {
        match method {
            Method::Auto => Self::Auto,
            Method::Updr => Self::Updr,
            Method::Phases => Self::Phases,
        }
    }
}

fn seconds(text: &str) -> Result<Duration, String> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.ok_or_else(|| "expected a number of seconds, such as 60 or 0.5".into())
}

impl Input {
    pub fn settings(&self) -> Settings {
        let options = [
            (option::SAFETY_ONLY, self.safety_only.then_some("on")),
            (option::CRASHES, self.no_crashes.then_some("off")),
            (option::OVERFLOW, self.overflow.as_deref()),
        ];
        let set = options.into_iter().filter_map(|(key, value)| Some((key.into(), value?.into())));
        Settings { options: set.collect(), ..Settings::default() }
    }
}

impl Instance {
    pub fn apply_to(&self, settings: &mut Settings) {
        settings.sizes = self.size.clone().unwrap_or_default();
        settings.depth = self.depth;
        settings.options.extend(self.engine.clone().map(|name| (option::ENGINE.into(), name)));
    }
}
