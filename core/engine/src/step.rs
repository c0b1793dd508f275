//! Stepping: replaying stored moves, and what can happen next.

use itertools::Itertools;
use orrery_api::{Move, Position, Settings, State, StateView, StepAnswer, StepQuery};

use crate::{Context, Model, Refusal, System};

const MOST_MOVES_LISTED: usize = 400;

pub fn answer(
    query: &StepQuery,
    model: &dyn Model,
    context: &Context,
) -> Result<StepAnswer, Refusal> {
    let mut settings: Settings = context.settings.clone();
    if let StepQuery::Picture { sizes, .. } = query {
        settings.sizes = sizes.clone();
    }
    let mut context = *context;
    context.settings = &settings;
    let system = &*model.system(&context)?;
    Ok(match query {
        StepQuery::Replay { moves, length, hidden } => {
            StepAnswer::Position(Box::new(position(system, moves, *length, hidden)?))
        }
        StepQuery::Initial { count, hidden } => {
            let initial = system.initial(*count)?;
            let pictured = |(step, state)| Ok((step, view(system, &state, None, hidden)?));
            let states = initial.enabled.into_iter().map(pictured);
            StepAnswer::Initial {
                states: states.collect::<Result<_, Refusal>>()?,
                more: initial.truncated,
            }
        }
        StepQuery::Walk { moves, steps, seed } => {
            StepAnswer::Walk(walk(system, moves, *steps, *seed)?)
        }
        StepQuery::Picture { states, hidden, .. } => {
            let previous = [None].into_iter().chain(states.iter().map(Some));
            let views =
                states.iter().zip(previous).map(|(now, was)| view(system, now, was, hidden));
            StepAnswer::Pictures(views.try_collect()?)
        }
    })
}

pub fn view(
    system: &dyn System,
    state: &State,
    previous: Option<&State>,
    hidden: &[String],
) -> Result<StateView, Refusal> {
    let facts = system.facts(state)?;
    let mut former = previous.map(|state| system.facts(state)).transpose()?.unwrap_or_default();
    former.retain(|name, value| facts.get(name) != Some(value));
    Ok(StateView { picture: system.picture(state, previous, hidden)?, facts, former })
}

/// The moves, up to the first that is not enabled, each with the state that it leads to.
pub fn replay(system: &dyn System, moves: &[Move]) -> Result<Vec<(Move, State)>, Refusal> {
    let mut run: Vec<(Move, State)> = Vec::new();
    for step in moves {
        let Some(next) = system.apply(run.last().map(|(_, state)| state), step)? else { break };
        run.push((step.clone(), next));
    }
    Ok(run)
}

/// Like [`replay`], but a run that does not even begin starts in the first initial state.
fn started(system: &dyn System, moves: &[Move]) -> Result<Vec<(Move, State)>, Refusal> {
    let run = replay(system, moves)?;
    Ok(if run.is_empty() { system.initial(1)?.enabled } else { run })
}

fn position(
    system: &dyn System,
    moves: &[Move],
    length: usize,
    hidden: &[String],
) -> Result<Position, Refusal> {
    let run = started(system, moves)?;
    let so_far = &run[..length.max(1).min(run.len())];
    let Some(((_, state), before)) = so_far.split_last() else { return Ok(Position::default()) };
    let next = system.successors(state, MOST_MOVES_LISTED)?;
    let judged = |(step, state): &(Move, State)| Ok((step.clone(), violates(system, state)?));
    Ok(Position {
        run: run.iter().map(judged).collect::<Result<_, Refusal>>()?,
        length: so_far.len(),
        view: view(system, state, before.last().map(|(_, state)| state), hidden)?,
        breaches: system.breaches(state)?,
        enabled: next.enabled.into_iter().map(|(step, next)| (step, next != *state)).collect(),
        truncated: next.truncated,
        disabled: system.disabled(state)?.into_iter().map(|each| (each.step, each.guard)).collect(),
        figure: system.follow(so_far)?,
        several_initial: system.initial(1)?.truncated,
    })
}

fn violates(system: &dyn System, state: &State) -> Result<bool, Refusal> {
    Ok(!system.breaches(state)?.is_empty())
}

/// Picks an action first, so that one with many arguments does not crowd out the others.
fn walk(
    system: &dyn System,
    moves: &[Move],
    steps: usize,
    seed: u32,
) -> Result<Vec<Move>, Refusal> {
    let mut random = fastrand::Rng::with_seed(seed.into());
    let mut run = started(system, moves)?;
    for _ in 0..steps {
        let Some((_, state)) = run.last() else { break };
        let mut options = system.successors(state, MOST_MOVES_LISTED * 10)?.enabled;
        options.retain(|(_, next)| next != state);
        let actions = options.iter().map(|(step, _)| step.action.clone()).unique().collect_vec();
        let Some(action) = random.choice(actions) else { break };
        options.retain(|(step, _)| step.action == action);
        let (step, next) = options.swap_remove(random.usize(..options.len()));
        let stop = violates(system, &next)?;
        run.push((step, next));
        if stop {
            break;
        }
    }
    Ok(run.into_iter().map(|(step, _)| step).collect())
}
