//! Configurations and steps as the states and moves of the engine. Links store these moves.

use itertools::Itertools;
use orrery_api::{Facts, Move, State, TraceStep};
use orrery_threshold::{Configuration, Count, Model, Step};

/// The action in which every process moves on, and the one in which some stop for ever.
const ADVANCE: &str = "advance";
const STOP_SOME: &str = "stop_some";
pub const LAYER: &str = "layer";

pub fn state(configuration: &Configuration) -> State {
    State([&[configuration.layer as u32], &configuration.counts[..]].concat())
}

/// `None` if the state is not one of this model.
pub fn configuration(model: &Model, state: &State) -> Option<Configuration> {
    let (&layer, counts) = state.0.split_first()?;
    let fits = model.layers.get(layer as usize)?.states.len() == counts.len();
    fits.then(|| Configuration { layer: layer as usize, counts: counts.into() })
}

pub fn facts(model: &Model, Configuration { layer, counts }: &Configuration) -> Facts {
    let layer = &model.layers[*layer];
    let counts =
        layer.states.iter().zip(counts).map(|(state, n)| (state.name.clone(), n.to_string()));
    [(LAYER.into(), layer.name.clone())].into_iter().chain(counts).collect()
}

fn state_names(model: &Model, layer: usize) -> impl Iterator<Item = String> {
    model.layers[layer].states.iter().map(|state| state.name.clone())
}

fn edge_names(model: &Model, layer: usize) -> impl Iterator<Item = String> {
    let ends = model.layers[layer].edges.iter().map(move |edge| model.ends(layer, edge));
    ends.map(|(from, to)| format!("{} -> {}", from.name, to.name))
}

fn nonzero(names: impl Iterator<Item = String>, counts: &[Count]) -> Facts {
    names.zip(counts).filter(|pair| *pair.1 > 0).map(|(name, n)| (name, n.to_string())).collect()
}

/// The reverse of [`nonzero`]. `None` if a choice has no such name, or is not a number.
fn chosen(names: impl Iterator<Item = String>, step: &Move) -> Option<Vec<Count>> {
    let values = names.map(|name| step.choices.get(&name)).collect_vec();
    let all_known = values.iter().flatten().count() == step.choices.len();
    let counts = values.iter().map(|value| value.map_or(Some(0), |value| value.parse().ok()));
    counts.collect::<Option<_>>().filter(|_| all_known)
}

/// A move's argument only describes where it leads: its choices fix it.
fn described(model: &Model, action: &str, to: &Configuration, choices: Facts) -> Move {
    let counts = nonzero(state_names(model, to.layer), &to.counts);
    let parts = counts.iter().map(|(name, count)| format!("{count} in {name}"));
    let argument = parts.pad_using(1, |_| "nobody".into()).join(", ");
    Move { action: action.into(), arguments: [("to".into(), argument)].into(), choices }
}

pub fn init(model: &Model, to: &Configuration) -> Move {
    described(model, Move::INIT, to, nonzero(state_names(model, 0), &to.counts))
}

pub fn start_of(model: &Model, step: &Move) -> Option<Configuration> {
    let counts = chosen(state_names(model, 0), step).filter(|_| step.action == Move::INIT)?;
    Some(Configuration { layer: 0, counts })
}

pub fn stopping(step: &Step) -> u64 {
    let sum = |counts: &[Count]| counts.iter().copied().map(u64::from).sum::<u64>();
    sum(&step.counts) - sum(&step.flows)
}

/// A legal step as a move, and where it leads.
pub fn taking(model: &Model, step: &Step) -> (Move, Configuration) {
    let counts = step.arrivals(model).expect("a legal step adds no process");
    let to = Configuration { layer: model.layers[step.layer].next, counts };
    let action = if stopping(step) == 0 { ADVANCE } else { STOP_SOME };
    (described(model, action, &to, nonzero(edge_names(model, step.layer), &step.flows)), to)
}

/// The step that a move describes, legal or not.
pub fn step_of(model: &Model, from: Configuration, step: &Move) -> Option<Step> {
    let flows = chosen(edge_names(model, from.layer), step)?;
    [ADVANCE, STOP_SOME].contains(&&*step.action).then_some(Step {
        layer: from.layer,
        counts: from.counts,
        flows,
    })
}

/// The start of `steps`, and then the first `taken` of them.
pub fn trace(model: &Model, steps: &[Step], taken: usize) -> Vec<TraceStep> {
    let start = Configuration { layer: 0, counts: steps[0].counts.clone() };
    let moves = steps[..taken].iter().map(|step| taking(model, step));
    let run = [(init(model, &start), start)].into_iter().chain(moves);
    run.map(|(step, to)| TraceStep { step, state: facts(model, &to) }).collect()
}
