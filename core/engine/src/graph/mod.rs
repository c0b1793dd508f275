//! The graph of orbits, or of states, for any language.

mod dot;
mod drawing;
mod node;
mod search;

use itertools::Itertools;
use orrery_api::{GraphAnswer, GraphFormat, GraphOptions, GraphQuery, LegendEntry, Orbit, State};

use self::drawing::Drawing;
use self::search::Neighbourhood;
use crate::step::view;
use crate::{Context, Model, Refusal, System, picture};

pub fn answer(
    query: &GraphQuery,
    model: &dyn Model,
    context: &Context,
) -> Result<GraphAnswer, Refusal> {
    let system = || model.system(context);
    let draw = |options: &GraphOptions| {
        let system = &*system()?;
        Drawing::new(
            system,
            Neighbourhood::search(system, options, context)?,
            options,
            context.budget,
        )
    };
    Ok(match query {
        GraphQuery::Draw(options) => GraphAnswer::Graph(Box::new(draw(options)?.into_graph())),
        GraphQuery::Export(options, GraphFormat::Svg) => {
            GraphAnswer::File(draw(options)?.scene().svg_file("The graph of states"))
        }
        GraphQuery::Export(options, GraphFormat::Dot) => {
            let system = &*system()?;
            let found = Neighbourhood::search(system, options, context)?;
            GraphAnswer::File(dot::write(system, &found, options)?)
        }
        GraphQuery::Satisfy { formula, states } => {
            GraphAnswer::Satisfied(system()?.satisfy(formula, states)?)
        }
        GraphQuery::Orbit { state, members, hidden } => {
            GraphAnswer::Orbit(Box::new(orbit(&*system()?, state, *members, hidden)?))
        }
        GraphQuery::Primes(primes) => {
            let legend = legend(&*system()?)?;
            let pictures = primes.iter().map(|each| picture::prime(&each.literals, &legend));
            GraphAnswer::Primes(pictures.collect())
        }
    })
}

fn orbit(
    system: &dyn System,
    state: &State,
    count: usize,
    hidden: &[String],
) -> Result<Orbit, Refusal> {
    let members = if count == 0 { Vec::new() } else { system.members(state, count)? };
    let members = members.into_iter().map(|(member, permutation)| {
        view(system, &member, None, hidden).map(|view| (view, permutation))
    });
    Ok(Orbit {
        view: view(system, state, None, hidden)?,
        breaches: system.breaches(state)?,
        members: members.try_collect()?,
    })
}

fn legend(system: &dyn System) -> Result<Vec<LegendEntry>, Refusal> {
    let Some((_, state)) = system.initial(1)?.enabled.pop() else { return Ok(Vec::new()) };
    Ok(system.picture(&state, None, &[])?.legend)
}
