//! Hash-consed Boolean circuits: AND gates of any width, and negation on the edges.

mod tape;
mod tseitin;

use orrery_logic::Interner;
use rustc_hash::{FxHashMap, FxHashSet};

pub use tape::{Lanes, Tape, Wire};
pub(crate) use tseitin::Clauses;
pub use tseitin::Tseitin;

const GATE: u32 = 1 << 31;

/// A node or its negation. Constants sort before variables, and a gate after its inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Lit(u32);

impl Lit {
    pub const TRUE: Self = Self(0);
    pub const FALSE: Self = Self(1);

    pub fn constant(value: bool) -> Self {
        Self(u32::from(!value))
    }

    pub fn variable(index: usize) -> Self {
        Self((index as u32 + 1) << 1)
    }

    pub fn as_constant(self) -> Option<bool> {
        (self.0 < 2).then_some(self == Self::TRUE)
    }

    pub fn is_negated(self) -> bool {
        self.0 & 1 != 0
    }

    pub fn positive(self) -> Self {
        Self(self.0 & !1)
    }

    /// The literal that says that this one has the given value.
    pub fn is(self, value: bool) -> Self {
        Self(self.0 ^ u32::from(!value))
    }
}

impl std::ops::Not for Lit {
    type Output = Self;

    fn not(self) -> Self {
        self.is(false)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Node<'a> {
    True,
    Variable(usize),
    And(&'a [Lit]),
}

#[derive(Clone, Default)]
pub struct Circuit {
    gates: Interner<Lit>,
    /// Scratch for the gate that is being built.
    inputs: Vec<Lit>,
}

impl Circuit {
    /// The node under `lit`, whatever its sign.
    pub fn node(&self, lit: Lit) -> Node<'_> {
        match (lit.0 & !GATE) >> 1 {
            gate if lit.0 & GATE != 0 => Node::And(self.gates.get(gate)),
            0 => Node::True,
            number => Node::Variable(number as usize - 1),
        }
    }

    pub fn and(&mut self, parts: impl IntoIterator<Item = Lit>) -> Lit {
        self.inputs.clear();
        self.inputs.extend(parts.into_iter().filter(|&part| part != Lit::TRUE));
        self.close_gate()
    }

    fn close_gate(&mut self) -> Lit {
        self.inputs.sort_unstable();
        self.inputs.dedup();
        match self.inputs[..] {
            [] => Lit::TRUE,
            [only] => only,
            [Lit::FALSE, ..] => Lit::FALSE,
            _ if self.inputs.windows(2).any(|pair| pair[0] == !pair[1]) => Lit::FALSE,
            _ => Lit(GATE | self.gates.intern(&self.inputs).0 << 1),
        }
    }

    pub fn or(&mut self, parts: impl IntoIterator<Item = Lit>) -> Lit {
        !self.and(parts.into_iter().map(|part| !part))
    }

    pub fn iff(&mut self, a: Lit, b: Lit) -> Lit {
        self.ite(a, b, !b)
    }

    pub fn ite(&mut self, condition: Lit, then: Lit, otherwise: Lit) -> Lit {
        match (then.as_constant(), otherwise.as_constant()) {
            _ if then == otherwise => then,
            (Some(value), _) => self.and([!condition, otherwise.is(!value)]).is(!value),
            (_, Some(value)) => self.and([condition, then.is(!value)]).is(!value),
            _ => {
                let cases = [self.or([!condition, then]), self.or([condition, otherwise])];
                self.and(cases)
            }
        }
    }

    /// Linear in size, and unit propagation loses nothing on it.
    pub fn exactly_one(&mut self, options: &[Lit]) -> Lit {
        let mut earlier = Lit::FALSE;
        let mut conditions = Vec::with_capacity(options.len() + 1);
        for &option in options {
            conditions.push(!self.and([earlier, option]));
            earlier = self.or([earlier, option]);
        }
        conditions.push(self.or(options.iter().copied()));
        self.and(conditions)
    }

    /// The variables and gates under `roots`, positive and sorted: inputs before their gates.
    pub fn cone(&self, roots: impl IntoIterator<Item = Lit>) -> Vec<Lit> {
        let mut seen = FxHashSet::default();
        let mut cone = Vec::new();
        let mut pending: Vec<Lit> = roots.into_iter().collect();
        while let Some(lit) = pending.pop() {
            if lit.as_constant().is_none() && seen.insert(lit.positive()) {
                cone.push(lit.positive());
                if let Node::And(inputs) = self.node(lit) {
                    pending.extend(inputs);
                }
            }
        }
        cone.sort_unstable();
        cone
    }

    /// Literals whose conjunction is `root`, none of them a conjunction itself.
    pub fn conjuncts(&self, root: Lit) -> Vec<Lit> {
        let mut seen = FxHashSet::default();
        let mut conjuncts = Vec::new();
        let mut pending = vec![root];
        while let Some(lit) = pending.pop() {
            match self.node(lit) {
                Node::True if lit == Lit::TRUE => {}
                Node::And(_) if !seen.insert(lit) => {}
                Node::And(inputs) if !lit.is_negated() => pending.extend(inputs.iter().rev()),
                _ => conjuncts.push(lit),
            }
        }
        conjuncts
    }

    /// Rewrites `roots` with some variables replaced, and says how many nodes that took.
    pub fn substitute(&mut self, roots: &mut [Lit], with: impl Fn(usize) -> Option<Lit>) -> usize {
        let cone = self.cone(roots.iter().copied());
        let mut changed: FxHashMap<Lit, Lit> = FxHashMap::default();
        let image = |changed: &FxHashMap<Lit, Lit>, lit: Lit| {
            changed.get(&lit.positive()).map_or(lit, |new| new.is(!lit.is_negated()))
        };
        for &lit in &cone {
            let new = match self.node(lit) {
                Node::Variable(index) => with(index),
                Node::And(inputs) if inputs.iter().any(|&old| image(&changed, old) != old) => {
                    let inputs: Vec<Lit> = inputs.iter().map(|&old| image(&changed, old)).collect();
                    Some(self.and(inputs))
                }
                _ => None,
            };
            changed.extend(new.map(|new| (lit, new)));
        }
        roots.iter_mut().for_each(|root| *root = image(&changed, *root));
        cone.len()
    }

    /// The values of `roots` under 64 assignments at once, one in each bit.
    pub fn evaluate(&self, roots: &[Lit], variable: impl Fn(usize) -> u64) -> Vec<u64> {
        let variables = self.cone(roots.iter().copied()).into_iter().map_while(|lit| {
            if let Node::Variable(index) = self.node(lit) { Some(index + 1) } else { None }
        });
        let count = variables.last().unwrap_or(0);
        let tape = Tape::new(self, count, roots);
        let mut lanes = Lanes::of((0..count).map(variable));
        lanes.run(&tape);
        tape.outputs().iter().map(|&wire| lanes.read(wire)).collect()
    }

    pub fn bytes(&self) -> usize {
        self.gates.bytes()
    }

    pub(crate) fn clear(&mut self) {
        self.gates.clear();
    }
}
