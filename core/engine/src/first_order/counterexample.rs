//! The prover's models as the page shows them, and whether the explorer can reach them.

use std::collections::BTreeMap;

use orrery_api::{Breach, Counterexample, GroundLiteral, PropertyReport, Sizes};
use orrery_finite::{End, Exploration, Instance, Options, Size, explore};
use orrery_logic::{Budget, Element, Failure, Ordered, Step, Structure, Trace};
use orrery_prove::Example;

use super::Subject;
use super::describe::pack;
use super::grid::{Grid, Place};
use crate::Refusal;

/// Labelling may cost as much as the proof did, and always this much.
const LEAST_LABELLING_WORK: u64 = 2_000_000;
const MOST_LITERALS: usize = 400;

pub struct Examples<'a> {
    subject: Subject<'a>,
    work_a_size: u64,
    instances: BTreeMap<Vec<usize>, Instance>,
    explorations: BTreeMap<Vec<usize>, Option<Exploration>>,
    /// The violations that the explorer has met at the counterexamples' sizes.
    pub bugs: Vec<PropertyReport>,
}

impl<'a> Examples<'a> {
    /// `sizes` is how many different sizes will be explored.
    pub fn new(subject: Subject<'a>, sizes: usize) -> Self {
        let work = subject.context.budget.spent().max(LEAST_LABELLING_WORK);
        let (instances, explorations) = Default::default();
        Self {
            subject,
            work_a_size: work / sizes.max(1) as u64,
            instances,
            explorations,
            bugs: vec![],
        }
    }

    fn instance(&mut self, sizes: &[usize]) -> Result<Instance, Refusal> {
        if !self.instances.contains_key(sizes) {
            let sorts = self.subject.protocol.signature.uninterpreted_sorts();
            let request = orrery_finite::Sizes(
                sorts.map(|sort| (sort, Size::Count(sizes[sort.index()]))).collect(),
            );
            let instance =
                Instance::new(self.subject.protocol, &request, self.subject.context.budget)?;
            self.instances.insert(sizes.to_vec(), instance);
        }
        Ok(self.instances[sizes].clone())
    }

    /// Renames the elements of each ordered sort so that they ascend, as the explorer's do.
    pub fn in_order(&mut self, example: &Example) -> Result<(Example, Sizes), Refusal> {
        let (protocol, first) = (self.subject.protocol, &example.trace.states[0]);
        let instance = self.instance(&first.sizes)?;
        let mut images = vec![Vec::new(); first.sizes.len()];
        for order in instance.orders() {
            let (size, table) = (first.size(order.sort), &first.tables[&order.relation]);
            let at_or_above = table.chunks(size).map(|row| row.iter().sum::<Element>());
            images[order.sort.index()] = at_or_above.map(|count| size as Element - count).collect();
        }
        let renaming = instance.permutation(images);
        let rename = |state: &Structure| renaming.apply(&protocol.signature, state);
        let rename_step = |step: &Step| {
            let inputs =
                renaming.apply_to_inputs(&protocol.signature, &protocol[step.action], &step.inputs);
            Step { inputs, ..*step }
        };
        let mut renamed = example.clone();
        let inputs = Structure { sizes: first.sizes.clone(), tables: example.inputs.clone() };
        renamed.inputs = rename(&inputs).tables;
        renamed.trace = Trace {
            init: renaming.apply_to_inputs(
                &protocol.signature,
                &protocol.init,
                &example.trace.init,
            ),
            states: example.trace.states.iter().map(rename).collect(),
            steps: example.trace.steps.iter().map(rename_step).collect(),
        };
        if let Some(Failure::Obligation { step, .. }) = &mut renamed.failure {
            *step = rename_step(step);
        }
        Ok((renamed, self.subject.sizes(&instance.request())))
    }

    /// A run to `state`, `Some(None)` if there is none, and `None` if the explorer cannot tell.
    fn run_to(&mut self, state: &Structure) -> Option<Option<Trace>> {
        let (instance, budget) = (self.instance(&state.sizes).ok()?, self.subject.context.budget);
        let exploration = self.explorations.entry(state.sizes.clone()).or_insert_with(|| {
            let (options, slice) = (Options::default(), budget.slice(self.work_a_size));
            let exploration = explore(&instance, &options, &slice, &mut |_| {}).ok()?;
            let sizes = self.subject.sizes(&instance.request());
            let violations = exploration.violations().iter();
            self.bugs.extend(
                violations
                    .flat_map(|it| self.subject.violated(&it.trace, &it.failure, sizes.clone())),
            );
            Some(exploration)
        });
        let exploration = exploration.as_ref()?;
        let run = exploration.trace_to_state(state, budget).ok()?;
        (run.is_some() || exploration.end() == End::Complete).then_some(run)
    }

    pub fn counterexample(
        &mut self,
        grid: &Grid,
        place: &Place,
        example: &Example,
    ) -> Result<Counterexample, Refusal> {
        let (subject, (example, sizes)) = (self.subject, self.in_order(example)?);
        let (trace, first) = (&example.trace, &example.trace.states[0]);
        let shown =
            |state: &Structure| subject.facts(state).map(|facts| Some((pack(state), facts)));
        let breach = match (&example.failure, &place.claim) {
            (Some(failure), _) => subject.failure(trace, failure)?,
            (None, Some(claim)) => subject.breach(claim, &mut subject.evaluator(trace.last()))?,
            (None, None) => {
                let row = grid.row(place).clone();
                Breach {
                    name: row.name,
                    location: row.location,
                    conjunct: row.formula,
                    ..Breach::default()
                }
            }
        };
        let mut shown_example =
            Counterexample { sizes: sizes.clone(), ..Counterexample::default() };
        let run = if let Some(step) = trace.steps.first() {
            shown_example.step = subject.move_of(step, Some(trace.last()));
            (shown_example.before, shown_example.after) = (shown(first)?, shown(trace.last())?);
            self.run_to(first)
        } else if let Some(attempt) = &breach.attempt {
            (shown_example.step, shown_example.before) = (attempt.clone(), shown(first)?);
            self.run_to(first)
        } else {
            (shown_example.step, shown_example.after) = (subject.first_move(first), shown(first)?);
            Some(Some(trace.clone()))
        };
        shown_example.reachable = run.as_ref().map(Option::is_some);
        if let Some(Some(mut run)) = run {
            shown_example.trace = subject.trace(&run)?;
            run.states.extend_from_slice(&trace.states[1..]);
            run.steps.extend_from_slice(&trace.steps);
            if let Some(failure) = &example.failure {
                run.replay_failure(subject.protocol, failure, subject.context.budget)?;
                self.bugs.push(subject.violated(&run, failure, sizes)?);
            }
        }
        Ok(Counterexample { breach, literals: subject.literals(first)?, ..shown_example })
    }
}

impl<'a> Subject<'a> {
    /// Putting a result into words must not fail because finding it took all the time there was.
    pub fn unhurried(&self, budget: &'a Budget) -> Self {
        let mut subject = *self;
        subject.context.budget = budget;
        subject
    }

    /// What is true of the state: first the facts that hold, then those that do not.
    fn literals(&self, state: &Structure) -> Result<Vec<GroundLiteral>, Refusal> {
        let (signature, full) = (&self.protocol.signature, self.with_derived(state)?);
        let entries = full.tables.iter().flat_map(|(&id, table)| {
            let rows = full.tuples(&signature[id].arguments).zip(table);
            rows.map(move |(tuple, &value)| {
                (id, tuple, value, value != 0 || !signature[id].is_relation())
            })
        });
        let entries = entries.ordered_by_key(|&(.., holds)| !holds).take(MOST_LITERALS);
        Ok(entries
            .map(|(id, tuple, value, holds)| self.literal(id, &tuple, value, holds))
            .collect())
    }
}
