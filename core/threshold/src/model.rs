//! A checked model: layers of states, guarded edges between them, and properties.

use std::sync::Arc;

use itertools::Itertools;
use orrery_logic::{Ordered, Span};

use crate::temporal::Buchi;
use crate::{Atom, Cond, Ltl};

/// A number of processes, or the value of a parameter.
pub type Count = u32;

/// States and edges are numbered within the layer that a condition belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Var {
    Parameter(usize),
    State(usize),
    Edge(usize),
}

#[derive(Clone, Debug)]
pub struct Model {
    pub parameters: Vec<String>,
    pub relation: Cond<Var>,
    /// The relation as it was written.
    pub relation_text: String,
    /// Position 0 has the first layer.
    pub layers: Vec<Layer>,
    pub properties: Vec<Property>,
}

#[derive(Clone, Debug)]
pub struct Layer {
    pub name: String,
    pub next: usize,
    pub states: Vec<State>,
    /// Ordered by source, then by target.
    pub edges: Vec<Edge>,
    pub rules: Vec<Rule>,
}

#[derive(Clone, Debug)]
pub struct State {
    /// With its layer, as in `R.0`.
    pub name: String,
    pub span: Span,
}

/// One `IF … THEN …`, as it was written.
#[derive(Clone, Debug)]
pub struct Rule {
    pub sources: Vec<usize>,
    /// A state of the next layer.
    pub to: usize,
    pub guard_text: String,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Edge {
    pub from: usize,
    /// A state of the next layer.
    pub to: usize,
    /// Holds if the guard of one of the `rules` does.
    pub guard: Cond<Var>,
    pub rules: Vec<usize>,
}

#[derive(Debug)]
pub struct Predicate {
    pub name: String,
    pub layer: usize,
    pub condition: Cond<Var>,
}

#[derive(Clone, Debug)]
pub struct Property {
    pub name: String,
    /// From `VERIFY` to the colon.
    pub span: Span,
    pub formula: Ltl,
    /// Those that the formula names; at most 64.
    pub predicates: Vec<Arc<Predicate>>,
}

impl Var {
    pub(crate) fn is_parameter(self) -> bool {
        matches!(self, Self::Parameter(_))
    }

    pub(crate) fn is_edge(self) -> bool {
        matches!(self, Self::Edge(_))
    }
}

impl Atom<Var> {
    /// Whether it reads as a lower bound on its first counter, or failing that its first parameter.
    fn is_lower_bound(&self) -> bool {
        let leading = self.linear().terms().iter().min_by_key(|term| term.0.is_parameter());
        leading.is_some_and(|term| term.1 > 0)
    }

    /// The atom or its negation, whichever is a lower bound, as a threshold is.
    pub(crate) fn as_threshold(&self) -> Self {
        if self.is_lower_bound() { self.clone() } else { self.negated() }
    }
}

impl Model {
    pub fn allows(&self, parameters: &[Count]) -> bool {
        self.relation.holds(|var| match var {
            Var::Parameter(index) => parameters[index].into(),
            Var::State(_) | Var::Edge(_) => unreachable!("the relation has only parameters"),
        })
    }

    /// The most processes that a fixed instance starts with, unless told otherwise: the parameter
    /// `n`, else the greatest parameter.
    pub fn default_population(&self, parameters: &[Count]) -> Count {
        const WITHOUT_PARAMETERS: Count = 3;
        match self.parameters.iter().position(|name| name == "n") {
            Some(n) => parameters[n],
            None => parameters.iter().copied().max().unwrap_or(WITHOUT_PARAMETERS),
        }
    }

    /// As in `n=5, t=1, f=1`.
    pub fn show_parameters(&self, values: &[Count]) -> String {
        self.parameters.iter().zip(values).map(|(name, value)| format!("{name}={value}")).join(", ")
    }

    /// In the input language, with no negative number, and with counters on the left if possible.
    pub fn show_atom(&self, layer: usize, atom: &Atom<Var>) -> String {
        let linear = atom.linear();
        let sign = if atom.is_lower_bound() { 1 } else { -1 };
        let strict = linear.constant() < 0;
        let constant = linear.constant() + i64::from(strict);
        let side = |sign: i64| {
            let terms = linear.terms().iter().ordered_by_key(|term| term.0.is_parameter());
            let terms = terms.filter(|term| term.1 * sign > 0).map(|&(var, c)| match c.abs() {
                1 => self.show_var(layer, var),
                c => format!("{c}*{}", self.show_var(layer, var)),
            });
            let text = terms.chain((constant * sign > 0).then(|| constant.abs().to_string()));
            text.pad_using(1, |_| "0".into()).join(" + ")
        };
        let comparison = if sign > 0 { ">" } else { "<" };
        format!("{} {comparison}{} {}", side(sign), if strict { "" } else { "=" }, side(-sign))
    }

    fn show_var(&self, layer: usize, var: Var) -> String {
        match var {
            Var::Parameter(index) => self.parameters[index].clone(),
            Var::State(index) => self.layers[layer].states[index].name.clone(),
            Var::Edge(index) => {
                let (from, to) = self.ends(layer, &self.layers[layer].edges[index]);
                format!("EDGE({}, {})", from.name, to.name)
            }
        }
    }

    pub fn ends(&self, layer: usize, edge: &Edge) -> (&State, &State) {
        (&self.layers[layer].states[edge.from], &self.after(layer).states[edge.to])
    }

    pub fn after(&self, layer: usize) -> &Layer {
        &self.layers[self.layers[layer].next]
    }

    /// The layer that the last one returns to.
    pub fn first_repeated(&self) -> usize {
        self.layers.last().map_or(0, |layer| layer.next)
    }
}

impl Property {
    /// For `A -> B`, the property `!A`, whose counterexamples are the runs that satisfy `A`.
    pub fn denied_assumption(&self) -> Option<Self> {
        let mut assumptions = Vec::new();
        let mut rest = &self.formula;
        while let Ltl::Implies(assumption, conclusion) = rest {
            assumptions.push(Ltl::clone(assumption));
            rest = conclusion;
        }
        (!assumptions.is_empty())
            .then(|| Self { formula: Ltl::Not(Ltl::And(assumptions).into()), ..self.clone() })
    }

    /// What the assumptions say about position 0.
    pub(crate) fn assumed_at_start(&self) -> Cond<Var> {
        match self.denied_assumption() {
            Some(denied) => Buchi::for_negation(&denied).demand(Buchi::START, 0).condition,
            None => Cond::constant(true),
        }
    }
}
