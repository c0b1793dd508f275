//! The process as a state machine, with its phases.

use std::collections::BTreeSet;

use itertools::Itertools;
use orrery_api::{Figure, Report};
use orrery_mercury::advice::Advisor;
use orrery_mercury::program::{Choice, Handler, Location, Op, Trigger};
use orrery_mercury::{Gsp, Model, Program, Stop};

use super::quoted;
use crate::draw::{Diagram, Edge, Group, Line, Node, Tone};
use crate::wording::{counted, listed};
use crate::{Context, Refusal};

/// Advice is not worth a long wait.
pub const ADVICE_WORK: u64 = 20_000_000;
const MOST_HINTS: usize = 8;

pub fn report(model: &Model, context: &Context) -> Result<Report, Refusal> {
    let program = model.program;
    let (phases, mut caption) = match phases(model, context) {
        Ok(found) => found,
        Err(stop) => (Vec::new(), vec![format!("Phases are not shown: {stop}.")]),
    };
    let mut diagram = Diagram::default();
    for (id, location) in program.declared_locations().iter().enumerate() {
        let within = phases.iter().positions(|phase| phase.contains(&id)).collect_vec();
        let mut node = node(program, location);
        match within[..] {
            [] if !phases.is_empty() => node.body.push("never reached".into()),
            [_, _, ..] => node.body.push(format!("in {}", counted(within.len(), "phase"))),
            _ => {}
        }
        diagram.nodes.push(Node {
            initial: id == program.initial,
            group: within.first().copied(),
            ..node
        });
    }
    let group =
        |phase: usize| Group { title: format!("phase {}", phase + 1), tone: Tone::Series(phase) };
    diagram.groups = (0..phases.len()).map(group).collect();
    for (from, location) in program.declared_locations().iter().enumerate() {
        location
            .handlers
            .iter()
            .for_each(|handler| add_edges(&mut diagram, program, from, handler, context));
    }
    if !program.holes.is_empty() {
        caption.insert(0, "A dashed arrow is a `goto` whose target is a hole.".into());
    }
    let figure = Figure {
        title: format!("Process {}", program.name),
        caption,
        scene: diagram.scene(context.budget)?,
    };
    let summary = format!("{} has {}.", program.name, counted(program.range_error(), "location"));
    Ok(Report { summary, figures: vec![figure], ..Report::default() })
}

/// The locations of each phase, and what there is to say about them.
fn phases(model: &Model, context: &Context) -> Result<(Vec<Vec<usize>>, Vec<String>), Stop> {
    if !model.program.holes.is_empty() {
        return Ok(Default::default());
    }
    let budget = context.budget.slice(ADVICE_WORK);
    let gsp = Gsp::lower(model, &budget)?;
    let advisor = Advisor::new(model.program, &gsp, &budget);
    Ok((advisor.phases(), advice(&advisor, &gsp, MOST_HINTS)?))
}

pub fn advice(advisor: &Advisor, gsp: &Gsp, most_hints: usize) -> Result<Vec<String>, Stop> {
    let (hints, ill_behaved) = (advisor.incompatibilities()?, advisor.ill_behaved()?);
    let size = format!(
        "{} in {}",
        counted(gsp.states.len(), "local state"),
        counted(advisor.phases().len(), "phase")
    );
    let phases = if hints.is_empty() { "phase-compatible" } else { "not phase-compatible" };
    let guards = match ill_behaved[..] {
        [] => "well-behaved".into(),
        _ => format!("not well-behaved at {}", listed(ill_behaved.iter().copied())),
    };
    let comfort = if hints.is_empty() && ill_behaved.is_empty() {
        ""
    } else {
        " A correct program may fail these tests."
    };
    let hints = hints
        .iter()
        .take(most_hints)
        .map(|hint| format!("{}: {}.", hint.message, hint.hints.join(" ")));
    Ok([format!("The process has {size}. It is {phases}, and is {guards}.{comfort}")]
        .into_iter()
        .chain(hints)
        .collect())
}

fn node(program: &Program, location: &Location) -> Node {
    let actions = location.passive_actions.iter().map(|&action| &program.actions[action].name);
    let passive = actions
        .chain(location.passive_instances.iter().map(|&instance| &program.instances[instance].name))
        .join(", ");
    let body = (!passive.is_empty()).then(|| format!("passive {passive}"));
    Node { body: body.into_iter().collect(), ..Node::new(&location.name) }
}

fn add_edges(
    diagram: &mut Diagram,
    program: &Program,
    from: usize,
    handler: &Handler,
    context: &Context,
) {
    let mut label = match handler.trigger {
        Trigger::Win(instance) => format!("win {}", program.instances[instance].name),
        Trigger::Lose(instance) => format!("lose {}", program.instances[instance].name),
        Trigger::Decide(instance) => format!("decide {}", program.instances[instance].name),
        Trigger::Own | Trigger::Receive(_) => {
            let head = quoted(context.lines.text, handler.span);
            let head = head["on".len()..].trim();
            head.strip_prefix('_').map_or(head.into(), |guard| format!("internal{guard}"))
        }
    };
    let (targets, sends) = effects(program, handler);
    if !sends.is_empty() {
        label += &format!(" / send {}", sends.iter().unique().join(", "));
    }
    for target in targets {
        let edge = match target {
            None => Edge::new(from, from, &label),
            Some(&Choice::Fixed(to)) => Edge::new(from, to, &label),
            Some(&Choice::Hole(hole, _)) => {
                let (title, style) =
                    (format!("??{}", program.holes[hole].name), Tone::Accent.line(Line::Dashed));
                let to = diagram.nodes.iter().position(|node| node.title == title).unwrap_or_else(
                    || {
                        diagram.nodes.push(Node { style, ..Node::new(title) });
                        diagram.nodes.len() - 1
                    },
                );
                Edge { style, ..Edge::new(from, to, &label) }
            }
        };
        diagram.edges.push(edge);
    }
}

/// Where a handler's runs can end (`None` is its own location), and what they can send.
fn effects<'p>(program: &'p Program, handler: &Handler) -> (Vec<Option<&'p Choice>>, Vec<&'p str>) {
    let (mut ahead, mut targets, mut sends) =
        (BTreeSet::from([handler.code.start]), Vec::new(), Vec::new());
    // Jumps only go forward, so each address is taken once.
    while let Some(address) = ahead.pop_first() {
        match &program.code[address].0 {
            Op::Goto(target) => targets.push(Some(target)),
            Op::End => targets.push(None),
            Op::Jump(target) => ahead.extend([target]),
            Op::JumpUnless(_, target) => ahead.extend([*target, address + 1]),
            op => {
                if let Op::Send { action, .. } = op {
                    sends.push(&*program.actions[*action].name);
                }
                ahead.insert(address + 1);
            }
        }
    }
    (targets, sends)
}
