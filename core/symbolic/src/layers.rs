//! Breadth-first search on sets, which keeps each layer so that traces are shortest.

use std::collections::BTreeSet;

use num_bigint::BigUint;
use orrery_finite::{Error, Lit, Violation};
use orrery_logic::{ActionId, Budget, Exhausted, Failure, Structure, Trace};

use crate::Space;
use crate::bdd::Bdd;
use crate::encoding::Transition;

/// Something that can go wrong in a state.
#[derive(Clone, Copy)]
pub enum Fault {
    Property(usize),
    Obligation(ActionId, usize),
}

impl Fault {
    fn is(self, failure: &Failure) -> bool {
        match (self, failure) {
            (Self::Property(index), Failure::Property(other)) => index == *other,
            (Self::Obligation(action, index), Failure::Obligation { step, index: other }) => {
                (action, index) == (step.action, *other)
            }
            _ => false,
        }
    }
}

impl Space {
    /// Each fault, with a gate that some choices make true wherever it occurs.
    pub(crate) fn faults(&mut self) -> Result<Vec<(Fault, Lit)>, Exhausted> {
        let (mut faults, instance) = (Vec::new(), self.encoding.instance.clone());
        for (index, property) in instance.protocol().properties.iter().enumerate() {
            let holds =
                self.encoding.ground(|grounder| grounder.formula(&property.claim.formula))?;
            faults.push((Fault::Property(index), !holds));
        }
        let broken = self.grounded.broken.iter();
        faults.extend(broken.map(|&(action, index, lit)| (Fault::Obligation(action, index), lit)));
        Ok(faults)
    }
}

pub struct Layers {
    pub space: Space,
    layers: Vec<Bdd>,
    pub reached: Bdd,
    pub fired: BTreeSet<ActionId>,
}

impl Layers {
    pub fn new(mut space: Space) -> Result<Self, Exhausted> {
        let initial = space.start()?;
        Ok(Self { space, layers: vec![initial], reached: initial, fired: BTreeSet::new() })
    }

    pub fn depth(&self) -> usize {
        self.layers.len() - 1
    }

    pub fn states(&self) -> BigUint {
        self.space.encoding.store.count(self.reached, self.space.encoding.atoms())
    }

    pub fn counts(&self) -> Vec<BigUint> {
        let encoding = &self.space.encoding;
        self.layers.iter().map(|&layer| encoding.store.count(layer, encoding.atoms())).collect()
    }

    /// The states one step past the last layer that have not been seen.
    pub fn beyond(&mut self) -> Result<Bdd, Exhausted> {
        let mut next = Bdd::FALSE;
        for index in 0..self.space.transitions.len() {
            let Transition { action, relation, changed } = self.space.transitions[index];
            let store = &mut self.space.encoding.store;
            let image = store.image(self.layers[self.layers.len() - 1], relation, changed)?;
            if image != Bdd::FALSE {
                self.fired.insert(action);
                next = store.or(next, image)?;
            }
            self.space.tidy(self.layers.iter_mut().chain([&mut self.reached, &mut next]));
        }
        self.space.encoding.store.without(next, self.reached)
    }

    pub fn push(&mut self, layer: Bdd) -> Result<(), Exhausted> {
        self.reached = self.space.encoding.store.or(self.reached, layer)?;
        self.layers.push(layer);
        Ok(())
    }

    /// A replayed trace to the fault, if it occurs in the last layer.
    pub fn violation(
        &mut self,
        (fault, lit): (Fault, Lit),
        budget: &Budget,
    ) -> Result<Option<Violation>, Error> {
        let last = self.layers[self.depth()];
        let faulty = self.space.encoding.possible(last, lit)?;
        let Some(end) = self.space.encoding.pick(faulty) else { return Ok(None) };
        let trace = self.trace_to(end, budget)?;
        let instance = &self.space.encoding.instance;
        let failures = instance.failures(trace.last(), budget)?;
        let failure =
            failures.into_iter().find(|failure| fault.is(failure)).ok_or_else(disagree)?;
        trace.replay_failure(instance.protocol(), &failure, budget)?;
        Ok(Some(Violation { failure, trace }))
    }

    fn trace_to(&mut self, mut state: Vec<u64>, budget: &Budget) -> Result<Trace, Error> {
        let instance = self.space.encoding.instance.clone();
        let mut states: Vec<Structure> = vec![instance.decode(&state)];
        for depth in (0..self.depth()).rev() {
            state = self.predecessor(self.layers[depth], &state)?;
            states.push(instance.decode(&state));
        }
        states.reverse();
        let steps = states.windows(2).map(|pair| {
            let successors = instance.successors(&pair[0], usize::MAX, budget)?.items;
            let step = successors.into_iter().find(|(_, next)| *next == pair[1]);
            step.map(|(step, _)| step).ok_or_else(disagree)
        });
        let steps = steps.collect::<Result<_, _>>()?;
        let init = instance.init_inputs(&states[0], budget)?.ok_or_else(disagree)?;
        Ok(Trace { init, states, steps })
    }

    fn predecessor(&mut self, layer: Bdd, state: &[u64]) -> Result<Vec<u64>, Error> {
        let Space { encoding, transitions, .. } = &mut self.space;
        for &transition in transitions.iter() {
            let sources = encoding.predecessors(layer, transition, state)?;
            if let Some(source) = encoding.pick(sources) {
                return Ok(source);
            }
        }
        Err(disagree())
    }
}

fn disagree() -> Error {
    Error::Rejected("the symbolic and the explicit engine disagree about a step".into())
}
