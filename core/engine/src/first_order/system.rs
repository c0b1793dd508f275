//! One instance, as the graph and the stepper see it.

use itertools::Itertools;
use num_bigint::BigUint;
use orrery_api::{Breach, Facts, Figure, Move, Scene, Sizes, State};
use orrery_finite::{Capped, Features, Instance, Permutation};
use orrery_logic::{ActionId, Element, Inputs, Step, Structure, Trace};

use super::describe::pack;
use super::{Subject, facts};
use crate::picture::Artist;
use crate::{Disabled, Moves, Refusal, System, wording};

/// For each action: how many argument tuples are tried, and how many disabled ones are listed.
const TUPLES_TRIED: usize = 1000;
const DISABLED_LISTED: usize = 36;

pub struct Stepper<'a> {
    pub subject: Subject<'a>,
    pub instance: Instance,
}

impl Stepper<'_> {
    fn blank(&self) -> Structure {
        Structure::blank(&self.subject.protocol.signature, self.instance.sizes().to_vec())
    }

    fn unpack(&self, state: &State) -> Result<Structure, Refusal> {
        let mut structure = self.blank();
        let mut values = state.0.iter().copied();
        for table in structure.tables.values_mut() {
            *table = values.by_ref().take(table.len()).collect();
        }
        if values.next().is_none() && structure.is_well_formed(&self.subject.protocol.signature) {
            Ok(structure)
        } else {
            Err(Refusal::request("that state belongs to another text or other sizes"))
        }
    }

    /// The structure that a run's first move spells out. A symbol it omits is false or fixed.
    fn spelled_out(&self, first: &Move) -> Option<Structure> {
        let (signature, shape) = (&self.subject.protocol.signature, self.blank());
        let mut state = shape.clone();
        for (&id, table) in &mut state.tables {
            if let Some(fixed) = self.instance.fixed_table(id) {
                table.clone_from(fixed);
            } else if let Some(text) = first.choices.get(&signature[id].name) {
                *table = facts::read(signature, &shape, &signature[id], text)?;
            }
        }
        Some(state)
    }

    /// The action that a move names, with its arguments and without its choices.
    pub fn step_named(&self, named: &Move) -> Option<Step> {
        let (protocol, shape) = (self.subject.protocol, self.blank());
        let action = protocol.action_ids().find(|&id| protocol[id].name == named.action)?;
        let arguments = protocol[action].parameters.iter().map(|&id| {
            let parameter = &protocol.signature[id];
            let name = named.arguments.get(&parameter.name)?;
            facts::element_named(&protocol.signature, &shape, parameter.result, name)
        });
        let inputs = Inputs { arguments: arguments.collect::<Option<_>>()?, choices: Vec::new() };
        Some(Step { action, inputs })
    }

    fn after(&self, state: &Structure, named: &Move) -> Result<Option<Structure>, Refusal> {
        let Some(step) = self.step_named(named) else { return Ok(None) };
        let action = &self.subject.protocol[step.action];
        if action.choices.is_empty() {
            let mut evaluator = self.subject.evaluator(state).with_inputs(action, &step.inputs);
            return Ok(evaluator.successor(action)?);
        }
        let all = self.instance.successors(state, usize::MAX, self.subject.context.budget)?.items;
        let found = all.into_iter().find(|(each, next)| {
            each.action == step.action && self.subject.move_of(each, Some(next)) == *named
        });
        Ok(found.map(|(_, next)| next))
    }

    /// A false guard that reads no choice. Guards that do can only be blamed together.
    fn blocking_guard(
        &self,
        state: &Structure,
        action: ActionId,
        arguments: Vec<Element>,
    ) -> Result<Option<Disabled>, Refusal> {
        let step = Step { action, inputs: Inputs { arguments, choices: Vec::new() } };
        let (signature, action) =
            (&self.subject.protocol.signature, &self.subject.protocol[action]);
        let mut evaluator = self.subject.evaluator(state).with_inputs(action, &step.inputs);
        for guard in &action.guards {
            let read = signature.symbols_read([&guard.formula]);
            if !read.iter().any(|id| action.choices.contains(id))
                && !evaluator.holds(&guard.formula)?
            {
                let guard = self.subject.breach(guard, &mut evaluator)?;
                return Ok(Some(Disabled { step: self.subject.move_of(&step, None), guard }));
            }
        }
        Ok(None)
    }

    fn moves(&self, found: &Capped<(Step, Structure)>) -> Moves {
        let named = found.items.iter();
        let named = named.map(|(step, next)| (self.subject.move_of(step, Some(next)), pack(next)));
        Moves { enabled: named.collect(), truncated: found.more }
    }

    fn in_words(&self, permutation: &Permutation) -> String {
        let signature = &self.subject.protocol.signature;
        let sorts = signature.sort_ids().filter(|&sort| self.instance.is_permuted(sort));
        let moves = sorts.flat_map(|sort| {
            let moved = (0..).zip(permutation.images(sort)).filter(|&(from, &to)| from != to);
            moved.map(move |(from, &to)| {
                [from, to].map(|element| signature.element_name(sort, element))
            })
        });
        wording::renaming(moves)
    }
}

impl System for Stepper<'_> {
    fn sizes(&self) -> Sizes {
        self.subject.sizes(&self.instance.request())
    }

    fn initial(&self, limit: usize) -> Result<Moves, Refusal> {
        let found = self.instance.initial_states(limit, self.subject.context.budget)?;
        let named =
            found.items.iter().map(|(_, state)| (self.subject.first_move(state), pack(state)));
        Ok(Moves { enabled: named.collect(), truncated: found.more })
    }

    fn successors(&self, state: &State, limit: usize) -> Result<Moves, Refusal> {
        let budget = self.subject.context.budget;
        Ok(self.moves(&self.instance.successors(&self.unpack(state)?, limit, budget)?))
    }

    fn exits(&self, state: &State, limit: usize) -> Result<Moves, Refusal> {
        let budget = self.subject.context.budget;
        Ok(self.moves(&self.instance.exits(&self.unpack(state)?, limit, budget)?))
    }

    fn apply(&self, from: Option<&State>, step: &Move) -> Result<Option<State>, Refusal> {
        if let Some(from) = from {
            return Ok(self.after(&self.unpack(from)?, step)?.as_ref().map(pack));
        }
        let Some(state) = self.spelled_out(step) else { return Ok(None) };
        Ok(self.instance.init_inputs(&state, self.subject.context.budget)?.map(|_| pack(&state)))
    }

    fn disabled(&self, state: &State) -> Result<Vec<Disabled>, Refusal> {
        let (protocol, state) = (self.subject.protocol, self.unpack(state)?);
        let mut disabled = Vec::new();
        for action in protocol.action_ids() {
            let parameters = protocol[action].parameters.iter();
            let sorts = parameters.map(|&id| protocol.signature[id].result).collect_vec();
            let tuples = state.tuples(&sorts).take(TUPLES_TRIED);
            let blocked =
                tuples.filter_map(|tuple| self.blocking_guard(&state, action, tuple).transpose());
            disabled.extend(blocked.take(DISABLED_LISTED).collect::<Result<Vec<_>, _>>()?);
        }
        Ok(disabled)
    }

    fn orbit(&self, state: &State) -> Result<(State, BigUint), Refusal> {
        let canonical =
            self.instance.canonical(&self.unpack(state)?, self.subject.context.budget)?;
        Ok((pack(&canonical.state), canonical.orbit_size))
    }

    fn members(&self, state: &State, limit: usize) -> Result<Vec<(State, String)>, Refusal> {
        let found = self.instance.orbit_members(
            &self.unpack(state)?,
            limit,
            self.subject.context.budget,
        )?;
        Ok(found.items.iter().map(|(by, member)| (pack(member), self.in_words(by))).collect())
    }

    fn breaches(&self, state: &State) -> Result<Vec<Breach>, Refusal> {
        let here =
            Trace { init: Inputs::default(), states: vec![self.unpack(state)?], steps: vec![] };
        let failures = self.instance.failures(here.last(), self.subject.context.budget)?;
        failures.iter().map(|failure| self.subject.failure(&here, failure)).collect()
    }

    fn satisfy(&self, formula: &str, states: &[State]) -> Result<Vec<bool>, Refusal> {
        let formula = self.subject.formula(formula)?;
        let holds = |state| Ok(self.subject.evaluator(&self.unpack(state)?).holds(&formula)?);
        states.iter().map(holds).collect()
    }

    fn facts(&self, state: &State) -> Result<Facts, Refusal> {
        self.subject.facts(&self.unpack(state)?)
    }

    fn picture(
        &self,
        state: &State,
        previous: Option<&State>,
        hidden: &[String],
    ) -> Result<Scene, Refusal> {
        let full = |state| self.subject.with_derived(&self.unpack(state)?);
        let Features { quorums, .. } = self.instance.features();
        let artist = Artist {
            signature: &self.subject.protocol.signature,
            orders: self.instance.orders().iter().map(|order| order.relation).collect(),
            quorums: quorums.iter().map(|quorum| quorum.member).collect(),
        };
        Ok(artist.state(&full(state)?, previous.map(full).transpose()?.as_ref(), hidden))
    }

    fn follow(&self, run: &[(Move, State)]) -> Result<Option<Figure>, Refusal> {
        let Some(automaton) = &self.subject.protocol.automaton else { return Ok(None) };
        let mut phases = vec![automaton.initial_phase];
        for ((_, before), (named, _)) in run.iter().tuple_windows() {
            let (before, Some(step)) = (self.unpack(before)?, self.step_named(named)) else {
                break;
            };
            let action = &self.subject.protocol[step.action];
            let mut evaluator = self.subject.evaluator(&before).with_inputs(action, &step.inputs);
            let edges = phases.drain(..).flat_map(|phase| &automaton.phases[phase].edges);
            let mut targets = Vec::new();
            for edge in edges.filter(|edge| edge.call.action == step.action) {
                if evaluator.holds(&edge.call.condition)? {
                    targets.push(edge.target_phase);
                }
            }
            phases.extend(targets.into_iter().unique());
        }
        let mut figure = self.subject.automaton_figure(automaton, &phases, &[])?;
        let mut names = phases.iter().map(|&phase| &automaton.phases[phase].name);
        figure.caption = vec![match names.len() {
            0 => "No edge covers this run.".into(),
            _ => format!("Now in phase {}.", names.join(" and ")),
        }];
        Ok(Some(figure))
    }
}
