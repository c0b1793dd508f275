//! The checker at fixed parameters. It is exact for runs with a bounded number of processes, and
//! uses neither the solver nor the rule about steady steps, so it can judge both.

mod counters;
mod flows;
mod sweep;

use std::fmt;

use counters::Counters;
use flows::Flows;
use orrery_logic::{Budget, Exhausted, limits};
pub(crate) use sweep::Sweep;

use crate::temporal::{Demand, Product, System};
use crate::{Cond, Count, Model, Property, Run, Step, Var};

#[derive(Clone, Debug)]
pub struct Instance<'a> {
    model: &'a Model,
    parameters: Vec<Count>,
    population: Count,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InstanceError {
    Relation,
    Population,
}

/// How many processes reach each state of a layer.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Configuration {
    pub layer: usize,
    pub counts: Vec<Count>,
}

/// What a breadth-first search found.
#[derive(Debug, Default)]
pub struct Exploration {
    /// How many configurations lie at each distance from the initial ones.
    pub histogram: Vec<usize>,
    /// False if the depth bound or the budget left configurations unseen.
    pub is_complete: bool,
    pub stopped: Option<Exhausted>,
}

impl fmt::Display for InstanceError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Relation => f.write_str("the parameters break the relation"),
            Self::Population => {
                write!(f, "an instance is limited to {} processes", limits::SORT_SIZE)
            }
        }
    }
}

impl<'a> Instance<'a> {
    /// The runs that start with at most `population` processes.
    pub fn new(
        model: &'a Model,
        parameters: Vec<Count>,
        population: Count,
    ) -> Result<Self, InstanceError> {
        if !model.allows(&parameters) {
            return Err(InstanceError::Relation);
        }
        if population as usize > limits::SORT_SIZE {
            return Err(InstanceError::Population);
        }
        Ok(Self { model, parameters, population })
    }

    pub fn model(&self) -> &'a Model {
        self.model
    }

    pub fn parameters(&self) -> &[Count] {
        &self.parameters
    }

    pub fn population(&self) -> Count {
        self.population
    }

    /// A short run that breaks the property, if there is any.
    pub fn check(&self, property: &Property, budget: &Budget) -> Result<Option<Run>, Exhausted> {
        let mut counters = Counters::new(self, &property.predicates, budget);
        let Some(path) = Product::new(&mut counters, property, budget).search()? else {
            return Ok(None);
        };
        let steps = path.hops.iter().map(|hop| counters.step(hop)).collect::<Result<_, _>>()?;
        let run = Run::new(self.model, self.parameters.clone(), steps, path.loop_start);
        let run = run.expect("a path has a step, and its counts are small");
        assert_eq!(run.replay(self.model, property), Ok(()), "a counterexample does not replay");
        Ok(Some(run))
    }

    /// Up to `limit` first configurations that some property's assumption allows. If a property assumes
    /// nothing, or there is no property, those are all with few enough processes.
    pub fn initial(&self, limit: usize, budget: &Budget) -> Result<Vec<Configuration>, Exhausted> {
        let mut counters = Counters::new(self, &[], budget);
        counters.starts(&self.assumed(), limit)?;
        Ok(counters.into_configurations())
    }

    fn assumed(&self) -> Cond<Var> {
        match &self.model.properties[..] {
            [] => Cond::constant(true),
            properties => Cond::any(properties.iter().map(Property::assumed_at_start)),
        }
    }

    /// A step for each configuration that can follow this one.
    pub fn steps(&self, from: &Configuration, budget: &Budget) -> Result<Vec<Step>, Exhausted> {
        let halting = Step::halting(self.model, from.layer, from.counts.clone());
        Flows::new(self, halting, std::iter::empty()).spread(budget)
    }

    /// Counts what lies within `depth` steps of the [`Self::initial`] configurations.
    pub fn explore(&self, depth: usize, budget: &Budget) -> Exploration {
        let mut counters = Counters::new(self, &[], budget);
        let anything = Demand { condition: Cond::constant(true), reads: 0 };
        let mut histogram = Vec::new();
        let mut search = || {
            let mut frontier = 0..counters.starts(&self.assumed(), usize::MAX)?.len();
            while !frontier.is_empty() && histogram.len() <= depth {
                histogram.push(frontier.len());
                frontier.clone().try_for_each(|from| counters.moves(from, &anything).map(drop))?;
                frontier = frontier.end..counters.len();
            }
            Ok(frontier.is_empty())
        };
        let outcome = search();
        Exploration { histogram, is_complete: outcome == Ok(true), stopped: outcome.err() }
    }
}
