//! The simulator: one move takes all the processes of a layer to the next.

use std::cmp::Reverse;

use itertools::Itertools;
use num_bigint::BigUint;
use orrery_api::{Breach, Facts, Figure, Move, Scene, Sizes, State};
use orrery_logic::{Exhausted, Ordered, Reorder};
use orrery_threshold::{Configuration, Instance, Model, Run, Step, query};

use super::figures::{Flow, counters};
use super::{moves, sizes};
use crate::{Context, Disabled, Moves, Refusal, System, wording};

/// Past this, there are too many ways to split the processes, and only those are offered in which
/// the processes of a state stay together.
const WORK_FOR_ALL_STEPS: u64 = 10_000_000;
/// This many starts are compared, to offer the most telling first.
const STARTS_COMPARED: usize = 2000;
/// How many earlier visits to a configuration are tried as the start of a loop.
const LOOPS_TRIED: usize = 4;

pub struct Simulator<'a> {
    pub instance: Instance<'a>,
    pub context: Context<'a>,
}

impl Simulator<'_> {
    fn model(&self) -> &Model {
        self.instance.model()
    }

    fn fits(&self, configuration: &Configuration) -> bool {
        let processes = configuration.counts.iter().copied().map(u64::from).sum::<u64>();
        processes <= u64::from(self.instance.population())
    }

    fn read(&self, state: &State) -> Result<Configuration, Refusal> {
        let configuration =
            moves::configuration(self.model(), state).filter(|each| self.fits(each));
        configuration.ok_or_else(|| Refusal::request("that state is not one of this instance"))
    }

    fn halting(&self, state: &State) -> Result<Step, Refusal> {
        let Configuration { layer, counts } = self.read(state)?;
        Ok(Step::halting(self.model(), layer, counts))
    }

    fn steps_in_blocks(&self, halting: &Step, limit: usize) -> Vec<Step> {
        let edges = &self.model().layers[halting.layer].edges;
        let occupied = halting.counts.iter().positions(|&count| count > 0);
        let ways = occupied.map(|state| {
            let open = edges.iter().positions(move |edge| {
                edge.from == state && halting.satisfies(&edge.guard, self.instance.parameters())
            });
            open.map(Some).chain([None]).collect_vec()
        });
        let step = |taken: Vec<Option<usize>>| {
            let mut step = halting.clone();
            for edge in taken.into_iter().flatten() {
                step.flows[edge] = step.counts[edges[edge].from];
            }
            step
        };
        let steps = ways.multi_cartesian_product().take(limit).map(step);
        steps.unique_by(|step| step.arrivals(self.model())).collect()
    }

    /// The properties that the steps break if they go on as `loop_start` says.
    fn broken(&self, steps: &[Step], loop_start: Option<usize>) -> String {
        let model = self.model();
        let run = Run::new(model, self.instance.parameters().into(), steps.into(), loop_start);
        let broken = model
            .properties
            .iter()
            .filter(|property| run.as_ref().is_some_and(|run| run.replay(model, property).is_ok()));
        wording::listed(broken.map(|property| &*property.name))
    }

    /// Judges the two ways in which a run can go on with no more choices: by repeating itself, and
    /// by stopping. Returns a sentence, and where a loop that breaks a property begins.
    fn judge(&self, steps: &[Step]) -> (String, Option<usize>) {
        let Some((last, before)) = steps.split_last() else { return (String::new(), None) };
        let visits = before
            .iter()
            .positions(|step| (step.layer, &step.counts) == (last.layer, &last.counts));
        let mut loops =
            visits.rev().take(LOOPS_TRIED).map(|start| (start, self.broken(before, Some(start))));
        if let Some((start, names)) = loops.find(|(_, names)| !names.is_empty()) {
            return (
                format!("Repeating this for ever from position {start} violates {names}."),
                Some(start),
            );
        }
        match &*self.broken(steps, None) {
            "" => ("If every process stops here, no property is violated.".into(), None),
            names => (format!("If every process stops here, this run violates {names}."), None),
        }
    }
}

fn listing(mut enabled: Vec<(Move, Configuration)>, limit: usize, is_partial: bool) -> Moves {
    let truncated = is_partial || enabled.len() > limit;
    enabled.truncate(limit);
    let enabled = enabled.into_iter().map(|(step, to)| (step, moves::state(&to))).collect();
    Moves { enabled, truncated }
}

impl System for Simulator<'_> {
    fn sizes(&self) -> Sizes {
        sizes::of_instance(&self.instance)
    }

    fn initial(&self, limit: usize) -> Result<Moves, Refusal> {
        let wanted = limit.max(STARTS_COMPARED).saturating_add(1);
        let mut starts = self.instance.initial(wanted, self.context.budget)?;
        // Many processes, spread evenly.
        starts.order_by_key(|start| {
            (Reverse(start.counts.iter().sum::<u32>()), start.counts.iter().max().copied())
        });
        let starts = starts.into_iter().take(limit.saturating_add(1));
        Ok(listing(
            starts.map(|start| (moves::init(self.model(), &start), start)).collect(),
            limit,
            false,
        ))
    }

    fn successors(&self, state: &State, limit: usize) -> Result<Moves, Refusal> {
        let budget = self.context.budget.slice(WORK_FOR_ALL_STEPS);
        let (mut steps, is_partial) = match self.instance.steps(&self.read(state)?, &budget) {
            Ok(steps) => (steps, false),
            Err(Exhausted::Work) => (self.steps_in_blocks(&self.halting(state)?, limit), true),
            Err(exhausted) => return Err(exhausted.into()),
        };
        steps.order_by_key(moves::stopping);
        let steps = steps.iter().take(limit.saturating_add(1));
        Ok(listing(
            steps.map(|step| moves::taking(self.model(), step)).collect(),
            limit,
            is_partial,
        ))
    }

    fn apply(&self, from: Option<&State>, step: &Move) -> Result<Option<State>, Refusal> {
        let model = self.model();
        let to = match from {
            None => moves::start_of(model, step).filter(|start| self.fits(start)),
            Some(from) => moves::step_of(model, self.read(from)?, step)
                .filter(|step| step.is_legal(model, self.instance.parameters()))
                .map(|step| moves::taking(model, &step).1),
        };
        Ok(to.as_ref().map(moves::state))
    }

    fn disabled(&self, state: &State) -> Result<Vec<Disabled>, Refusal> {
        let (model, here) = (self.model(), self.halting(state)?);
        let layer = &model.layers[here.layer];
        let closed = layer.edges.iter().filter(|edge| {
            here.counts[edge.from] > 0 && !here.satisfies(&edge.guard, self.instance.parameters())
        });
        let closed = closed.flat_map(|edge| edge.rules.iter().map(|&rule| (rule, edge.from)));
        let mut witnesses = moves::facts(model, &self.read(state)?);
        witnesses.shift_remove(moves::LAYER);
        let disabled = closed.into_group_map().into_iter().ordered().map(|(rule, sources)| {
            let rule = &layer.rules[rule];
            let from = sources.iter().map(|&source| &layer.states[source].name).join(", ");
            let action = format!("{from} -> {}", model.after(here.layer).states[rule.to].name);
            let guard = Breach {
                name: "guard".into(),
                location: self.context.lines.locate(rule.span),
                conjunct: rule.guard_text.clone(),
                witnesses: witnesses.clone(),
                attempt: None,
            };
            Disabled { step: Move { action, ..Move::default() }, guard }
        });
        Ok(disabled.collect())
    }

    /// Counting has already removed the processes' identities.
    fn orbit(&self, state: &State) -> Result<(State, BigUint), Refusal> {
        Ok((state.clone(), 1u8.into()))
    }

    /// The properties are about whole runs, so [`Self::follow`] judges them.
    fn breaches(&self, _: &State) -> Result<Vec<Breach>, Refusal> {
        Ok(Vec::new())
    }

    fn satisfy(&self, formula: &str, states: &[State]) -> Result<Vec<bool>, Refusal> {
        let query = query(self.model(), formula).map_err(|error| {
            Refusal::request([error.message].into_iter().chain(error.hints).join("; "))
        })?;
        let satisfies = |step: Step| {
            query.layer.is_none_or(|layer| layer == step.layer)
                && step.satisfies(&query.condition, self.instance.parameters())
        };
        states.iter().map(|state| self.halting(state).map(satisfies)).collect()
    }

    fn facts(&self, state: &State) -> Result<Facts, Refusal> {
        Ok(moves::facts(self.model(), &self.read(state)?))
    }

    fn picture(&self, state: &State, _: Option<&State>, _: &[String]) -> Result<Scene, Refusal> {
        Ok(counters(&self.instance, &self.read(state)?))
    }

    fn follow(&self, run: &[(Move, State)]) -> Result<Option<Figure>, Refusal> {
        let mut steps = Vec::new();
        for (index, (_, state)) in run.iter().enumerate() {
            let from = self.read(state)?;
            let taken =
                run.get(index + 1).and_then(|next| moves::step_of(self.model(), from, &next.0));
            steps.push(taken.map_or_else(|| self.halting(state), Ok)?);
        }
        let (verdict, loop_start) = self.judge(&steps);
        let flow = Flow { model: self.model(), steps: &steps, loop_start, remarks: Vec::new() };
        Ok(Some(Figure {
            title: "The run so far".into(),
            caption: vec![verdict],
            scene: flow.scene(),
        }))
    }
}
