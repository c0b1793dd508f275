//! Concrete runs, and the replay that judges every counterexample with plain integers.

use std::fmt;

use crate::{Cond, Count, Model, Property, Var};

/// One position of a run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    pub layer: usize,
    /// By state: the processes that ever reach it at this position.
    pub counts: Vec<Count>,
    /// By edge: the processes that take it. The others stop for ever.
    pub flows: Vec<Count>,
}

/// An infinite run: after the last step comes the one at `loop_start` again.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Run {
    pub parameters: Vec<Count>,
    pub steps: Vec<Step>,
    pub loop_start: usize,
    /// Set if this many steps break the property whatever follows them.
    pub decisive: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReplayError {
    Relation,
    Step(usize),
    Satisfied,
}

impl fmt::Display for ReplayError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Relation => f.write_str("the parameters break the relation"),
            Self::Step(position) => write!(f, "position {position} is not a step of the model"),
            Self::Satisfied => f.write_str("the run satisfies the property"),
        }
    }
}

impl Step {
    /// The step in which every process stops.
    pub fn halting(model: &Model, layer: usize, counts: Vec<Count>) -> Self {
        Self { layer, counts, flows: vec![0; model.layers[layer].edges.len()] }
    }

    pub fn satisfies(&self, condition: &Cond<Var>, parameters: &[Count]) -> bool {
        condition.holds(|var| self.value(var, parameters))
    }

    pub(crate) fn value(&self, var: Var, parameters: &[Count]) -> i128 {
        match var {
            Var::Parameter(index) => parameters[index].into(),
            Var::State(index) => self.counts[index].into(),
            Var::Edge(index) => self.flows[index].into(),
        }
    }

    /// By state: the processes that take no edge, or `None` if more leave a state than are in it.
    pub fn staying(&self, model: &Model) -> Option<Vec<Count>> {
        let mut staying = self.counts.clone();
        for (edge, &flow) in model.layers[self.layer].edges.iter().zip(&self.flows) {
            staying[edge.from] = staying[edge.from].checked_sub(flow)?;
        }
        Some(staying)
    }

    /// The counts of the next position, or `None` if one is too great for a [`Count`].
    pub fn arrivals(&self, model: &Model) -> Option<Vec<Count>> {
        let mut arrivals: Vec<Count> = vec![0; model.after(self.layer).states.len()];
        for (edge, &flow) in model.layers[self.layer].edges.iter().zip(&self.flows) {
            arrivals[edge.to] = arrivals[edge.to].checked_add(flow)?;
        }
        Some(arrivals)
    }

    /// Whether only processes that are there move, and only where the guards hold.
    pub fn is_legal(&self, model: &Model, parameters: &[Count]) -> bool {
        let layer = &model.layers[self.layer];
        let mut flows = layer.edges.iter().zip(&self.flows);
        (self.counts.len(), self.flows.len()) == (layer.states.len(), layer.edges.len())
            && self.staying(model).is_some()
            && flows.all(|(edge, &flow)| flow == 0 || self.satisfies(&edge.guard, parameters))
    }
}

impl Run {
    /// Closes `steps` into a loop at `loop_start`. With none, everyone stops after the last step.
    pub fn new(
        model: &Model,
        parameters: Vec<Count>,
        mut steps: Vec<Step>,
        loop_start: Option<usize>,
    ) -> Option<Self> {
        if let Some(loop_start) = loop_start {
            return Some(Self { parameters, steps, loop_start, decisive: None });
        }
        let decisive = Some(steps.len());
        let period = model.layers.len() - model.first_repeated();
        let mut empty_steps = 0;
        while empty_steps < period {
            let last = steps.last()?;
            let step = Step::halting(model, model.layers[last.layer].next, last.arrivals(model)?);
            let repeats = step.layer >= model.first_repeated();
            empty_steps += usize::from(repeats && step.counts.iter().all(|&count| count == 0));
            steps.push(step);
        }
        Some(Self { parameters, loop_start: steps.len() - period, steps, decisive })
    }

    /// How many steps it takes to show the violation. The last of the decisive ones matters only if
    /// the property looks at its flows.
    pub fn telling_steps(&self, property: &Property) -> usize {
        let Some(decisive) = self.decisive else { return self.steps.len() };
        let last = &self.steps[decisive - 1];
        let predicates = property.predicates.iter().filter(|each| each.layer == last.layer);
        let mut atoms = predicates.flat_map(|predicate| predicate.condition.atoms());
        decisive - usize::from(!atoms.any(|atom| atom.vars().any(Var::is_edge)))
    }

    pub fn population(&self) -> u64 {
        self.steps[0].counts.iter().copied().map(u64::from).sum()
    }

    /// Checks that this is a run of the model, and that it breaks the property.
    pub fn replay(&self, model: &Model, property: &Property) -> Result<(), ReplayError> {
        if !model.allows(&self.parameters) {
            return Err(ReplayError::Relation);
        }
        for (position, step) in self.steps.iter().enumerate() {
            let next = self.steps.get(position + 1).unwrap_or(&self.steps[self.loop_start]);
            let is_step = (position > 0 || step.layer == 0)
                && step.is_legal(model, &self.parameters)
                && next.layer == model.layers[step.layer].next
                && step.arrivals(model).as_ref() == Some(&next.counts);
            if !is_step {
                return Err(ReplayError::Step(position));
            }
        }
        let word: Vec<_> =
            self.steps.iter().map(|step| (step.layer, self.letter(step, property))).collect();
        if property.formula.truth(&word, self.loop_start)[0] {
            return Err(ReplayError::Satisfied);
        }
        Ok(())
    }

    /// Bit `i` is set if the property's predicate `i` holds at this step.
    pub fn letter(&self, step: &Step, property: &Property) -> u64 {
        let holding = property.predicates.iter().enumerate().filter(|(_, predicate)| {
            predicate.layer == step.layer && step.satisfies(&predicate.condition, &self.parameters)
        });
        holding.map(|(index, _)| 1 << index).sum()
    }
}
