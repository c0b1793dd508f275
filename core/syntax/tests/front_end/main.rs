mod editor;
mod errors;
mod interpreter;
mod limits;
mod mangled;
mod meaning;
mod round_trip;
mod transitions;

use std::collections::BTreeSet;

use orrery_logic::{Action, Budget, Evaluator, Protocol, Structure};
use orrery_random::all_inputs;

const IVY: &str =
    "#lang ivy1.7\ntype t\nrelation r(X:t)\nrelation e(X:t, Y:t)\nindividual c:t\nrelation p\n";
const MYPYVY: &str = "sort t\nmutable relation r(t)\nmutable constant c: t\nmutable relation p\n";

fn protocol(text: &str) -> Protocol {
    orrery_syntax::protocol(text).unwrap_or_else(|errors| panic!("{errors:?}\nin\n{text}"))
}

/// The next states, and whether an obligation fails.
fn outcomes(
    protocol: &Protocol,
    action: &Action,
    state: &Structure,
) -> (BTreeSet<Structure>, bool) {
    let (budget, mut next, mut fails) = (Budget::unlimited(), BTreeSet::new(), false);
    for inputs in all_inputs(&protocol.signature, action, state) {
        let mut evaluator =
            Evaluator::new(&protocol.signature, state, &budget).with_inputs(action, &inputs);
        next.extend(evaluator.successor(action).unwrap());
        fails |= evaluator.first_false(&action.obligations).unwrap().is_some();
    }
    (next, fails)
}

/// The name and text of each Ivy and mypyvy file of the gallery.
fn gallery() -> Vec<(String, String)> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../static/examples");
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let ours = paths.filter(|path| path.extension().is_some_and(|e| e == "ivy" || e == "pyv"));
    let mut files: Vec<_> = ours
        .map(|path| (path.display().to_string(), std::fs::read_to_string(path).unwrap()))
        .collect();
    files.sort();
    files
}
