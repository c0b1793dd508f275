//! From a model to an example that can be shown: shrunk, spelled out and replayed.

use std::collections::BTreeMap;

use orrery_logic::{
    ActionId, Budget, Evaluator, Exhausted, Failure, Inputs, Protocol, ReplayError, Step, SymbolId,
    Table, Trace,
};

use crate::check::action_or_init;
use crate::normal::{Fact, Meaning, Node, Terms};
use crate::prover::Encoded;
use crate::query::Query;
use crate::{Check, Example, Prover, Reason, Session};

/// The work allowed for reaching the fewest elements, and then the fewest true tuples.
const ELEMENTS_WORK: u64 = 1 << 25;
const TUPLES_WORK: u64 = 1 << 17;

/// A state with more tuples than this is not thinned.
const MOST_COUNTED_TUPLES: usize = 4096;

impl Prover<'_> {
    pub(crate) fn example(
        &mut self,
        check: Check,
        (query, encoded): (&Query, &Encoded),
        is_smallest: bool,
        budget: &Budget,
    ) -> Result<Example, Reason> {
        // A smaller initial state is only quicker to replay.
        let work = if check == Check::InitialState { TUPLES_WORK } else { ELEMENTS_WORK };
        let smallest =
            is_smallest || self.session.shrink(&encoded.facts, &budget.slice(work)).is_ok();
        if smallest && self.checks_properties && !query.starts_initial {
            // Running out only leaves some needless tuples in.
            self.thin(encoded, &budget.slice(TUPLES_WORK)).ok();
        }
        let mut example = Example { smallest, ..self.spell_out(query, encoded, budget)? };
        replay(self.protocol, query, &example, budget)?;
        example.failure = self.failure(check, &example, budget)?;
        if let Some(Failure::InitObligation(_)) = example.failure {
            example.trace.init = inputs_of(self.protocol, None, &example.inputs);
        }
        Ok(example)
    }

    /// At the model's sizes, makes as few tuples as possible true in the first state.
    fn thin(&mut self, encoded: &Encoded, budget: &Budget) -> Result<(), Exhausted> {
        let (signature, universe) = (&self.protocol.signature, self.session.universe());
        let relations = signature.state_symbols().filter(|&id| signature[id].is_relation());
        let (mut atoms, mut count) = (Vec::<Fact>::new(), 0);
        for relation in relations {
            let sorts = &signature[relation].arguments;
            if universe.tuple_count(sorts) > MOST_COUNTED_TUPLES - atoms.len() {
                return Ok(());
            }
            count += self.session.table(relation, encoded.states[0], budget)?.iter().sum::<u32>();
            let Session { encoder, elements, .. } = &mut self.session;
            let Meaning::Formula(atom) = encoder.meaning(relation, encoded.states[0]) else {
                continue;
            };
            let formulas = &mut encoder.formulas;
            let Node::Atom(head, _) = formulas[atom] else { continue };
            let names: Vec<_> = sorts
                .iter()
                .map(|&sort| elements.names(formulas, sort, universe.size(sort)))
                .collect();
            for tuple in universe.tuples(sorts) {
                let terms: Terms = names.iter().zip(tuple).map(|(n, e)| n[e as usize]).collect();
                atoms.push(formulas.atom(head, terms));
            }
        }
        let Session { encoder, elements, search, .. } = &mut self.session;
        let bounds =
            elements.bounds(&mut encoder.formulas, &elements.sizes(&search.model), &encoded.facts);
        let facts = [&encoded.facts[..], &bounds].concat();
        search.fewest_true(&encoder.formulas, &facts, (&atoms, count as usize), budget)
    }

    fn spell_out(
        &mut self,
        query: &Query,
        Encoded { states, .. }: &Encoded,
        budget: &Budget,
    ) -> Result<Example, Exhausted> {
        let session = &mut self.session;
        let mut trace = Trace { init: Inputs::default(), states: Vec::new(), steps: Vec::new() };
        if query.starts_initial {
            trace.init = session.inputs(&self.protocol.init, states[0], budget)?;
        }
        for (at, &state) in states.iter().enumerate() {
            trace.states.push(session.structure(state, budget)?);
            if at > 0 {
                trace.steps.push(session.step_into(state, budget)?);
            }
        }
        let mut inputs = BTreeMap::new();
        for &input in &query.inputs {
            inputs.insert(input, session.table(input, states[query.steps.len()], budget)?);
        }
        Ok(Example { trace, inputs, failure: None, smallest: false })
    }

    fn failure(
        &self,
        check: Check,
        example: &Example,
        budget: &Budget,
    ) -> Result<Option<Failure>, Exhausted> {
        let protocol = self.protocol;
        let of_obligation = |action, index| Failure::Obligation {
            step: Step { action, inputs: inputs_of(protocol, Some(action), &example.inputs) },
            index,
        };
        Ok(match check {
            Check::Implication { property } | Check::PhasesImply { property } => {
                Some(Failure::Property(property))
            }
            Check::Obligation { action: None, index } => Some(Failure::InitObligation(index)),
            Check::Obligation { action: Some(action), index }
            | Check::PhasesImplyObligation { action, index } => Some(of_obligation(action, index)),
            Check::Violation { .. } => {
                let mut evaluator =
                    Evaluator::new(&protocol.signature, example.trace.last(), budget)
                        .with_tables(example.inputs.clone());
                for (index, property) in protocol.properties.iter().enumerate() {
                    if !evaluator.holds(&property.claim.formula)? {
                        return Ok(Some(Failure::Property(index)));
                    }
                }
                for action in protocol.action_ids() {
                    for (index, obligation) in protocol[action].obligations.iter().enumerate() {
                        if !evaluator.holds(&obligation.formula)? {
                            return Ok(Some(of_obligation(action, index)));
                        }
                    }
                }
                None
            }
            _ => check.invariant().filter(|_| self.checks_properties).map(Failure::Property),
        })
    }
}

fn inputs_of(
    protocol: &Protocol,
    action: Option<ActionId>,
    tables: &BTreeMap<SymbolId, Table>,
) -> Inputs {
    let action = action_or_init(protocol, action);
    Inputs {
        arguments: action.parameters.iter().map(|parameter| tables[parameter][0]).collect(),
        choices: action.choices.iter().map(|choice| tables[choice].clone()).collect(),
    }
}

/// Has the plain evaluator confirm that the example is a model of the query.
fn replay(
    protocol: &Protocol,
    query: &Query,
    Example { trace, inputs, .. }: &Example,
    budget: &Budget,
) -> Result<(), ReplayError> {
    if query.starts_initial {
        trace.replay(protocol, budget)?;
    } else {
        trace.replay_steps(protocol, budget)?;
    }
    for (at, state) in trace.states.iter().enumerate() {
        let mut evaluator = Evaluator::new(&protocol.signature, state, budget);
        if at == 0 && query.starts_initial {
            evaluator = evaluator.with_inputs(&protocol.init, &trace.init);
        }
        let mut is_model = false;
        if let Some(step) = trace.steps.get(at) {
            evaluator = evaluator.with_inputs(&protocol[step.action], &step.inputs);
            for call in query.steps[at].iter().filter(|call| call.action == step.action) {
                is_model |= evaluator.holds(&call.condition)?;
            }
        } else {
            evaluator = evaluator.with_tables(inputs.clone());
            is_model = true;
        }
        // The axioms come first, and replaying the steps has checked them.
        for premise in query.premises[protocol.axioms.len()..].iter().filter(|p| p.state == at) {
            is_model &= evaluator.holds(&premise.formula)? == premise.value;
        }
        if !is_model {
            return Err(ReplayError::Rejected(format!(
                "state {at} is not what the query asks for"
            )));
        }
    }
    Ok(())
}
