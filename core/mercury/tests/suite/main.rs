mod advice;
mod errors;
mod generator;
mod random;
mod semantics;
mod synthesis;

use orrery_logic::Budget;
use orrery_mercury::{
    Exploration, Model, Options, Outcome, Overflow, Program, System, Verifier, analyse,
};

const CRASHES: Options = Options { crashes: true, overflow: Overflow::Saturate };
const NO_CRASHES: Options = Options { crashes: false, ..CRASHES };

fn program(source: &str) -> Program {
    let analysis = analyse(source);
    analysis.program.unwrap_or_else(|| panic!("{:?} in\n{source}", analysis.diagnostics))
}

fn example(name: &str) -> String {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../static/examples");
    std::fs::read_to_string(format!("{folder}/{name}.mer")).unwrap()
}

/// For each property, `safe`, `unknown`, or the smallest n at which its claim fails.
fn verdicts(source: &str, options: Options) -> String {
    let program = program(source);
    let model = Model::new(&program, options);
    let verifier = Verifier::new(&model, &Budget::unlimited());
    let words = model.properties().iter().map(|property| match verifier.check(&property.claim) {
        Outcome::Safe(_) => "safe".into(),
        Outcome::Unsafe(trace) => trace.processes.to_string(),
        Outcome::Unknown { .. } => "unknown".into(),
    });
    words.collect::<Vec<_>>().join(" ")
}

/// The reachable orbits, each as its processes' states in alphabetical order.
fn orbits(source: &str, processes: usize, options: Options) -> Vec<String> {
    let program = program(source);
    let system =
        System::new(&Model::new(&program, options), processes, &Budget::unlimited()).unwrap();
    let (mut exploration, mut orbits) = (Exploration::new(&system), Vec::new());
    while let Some(orbit) = exploration.next_orbit().unwrap() {
        let states = system.states(exploration.configuration(orbit));
        let mut states: Vec<_> =
            states.iter().flatten().map(|state| program.describe(state)).collect();
        states.sort();
        orbits.push(states.join(" "));
    }
    orbits.sort();
    orbits
}

/// `ORRERY_CASES` multiplies the number of random cases.
fn seeds(cases: u64) -> std::ops::Range<u64> {
    0..cases * std::env::var("ORRERY_CASES").map_or(1, |factor| factor.parse().unwrap())
}
