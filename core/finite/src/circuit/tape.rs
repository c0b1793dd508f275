//! A circuit as straight-line word operations. Each bit of a word is a *lane* that holds another
//! state, so one pass evaluates every gate in 64 states.

use super::{Circuit, Lit, Node};
use crate::bits;

/// A word of [`Lanes`], or its complement. Word 0 is true, the atoms follow, then the gates.
#[derive(Clone, Copy)]
pub struct Wire(u32);

pub struct Tape {
    inputs: Vec<Wire>,
    widths: Vec<u32>,
    outputs: Vec<Wire>,
}

impl Tape {
    /// `roots` may read only the variables below `atoms`.
    pub fn new(circuit: &Circuit, atoms: usize, roots: &[Lit]) -> Self {
        let mut gates = circuit.cone(roots.iter().copied());
        gates.retain(|&lit| matches!(circuit.node(lit), Node::And(_)));
        let wire = |&lit: &Lit| {
            let word = match circuit.node(lit) {
                Node::True => 0,
                Node::Variable(atom) => 1 + atom,
                Node::And(_) => 1 + atoms + gates.partition_point(|&gate| gate < lit.positive()),
            };
            Wire((word as u32) << 1 | u32::from(lit.is_negated()))
        };
        let outputs = roots.iter().map(wire).collect();
        let mut tape = Self { inputs: Vec::new(), widths: Vec::new(), outputs };
        for &gate in &gates {
            if let Node::And(inputs) = circuit.node(gate) {
                tape.inputs.extend(inputs.iter().map(wire));
                tape.widths.push(inputs.len() as u32);
            }
        }
        tape
    }

    /// One for each root.
    pub fn outputs(&self) -> &[Wire] {
        &self.outputs
    }

    /// The work of one pass.
    pub fn cost(&self) -> usize {
        1 + (self.inputs.len() + self.outputs.len()) / 4
    }
}

pub struct Lanes {
    atoms: usize,
    words: Vec<u64>,
}

impl Lanes {
    pub fn new(atoms: usize) -> Self {
        Self::of(std::iter::repeat_n(0, atoms))
    }

    pub fn of(atoms: impl Iterator<Item = u64>) -> Self {
        let words: Vec<u64> = std::iter::once(u64::MAX).chain(atoms).collect();
        Self { atoms: words.len() - 1, words }
    }

    /// Puts each of at most 64 packed states into its lane.
    pub fn load<'a>(&mut self, states: impl Iterator<Item = &'a [u64]>) {
        let atoms = &mut self.words[1..=self.atoms];
        atoms.fill(0);
        for (lane, state) in states.enumerate() {
            bits::ones(state).for_each(|atom| atoms[atom] |= 1 << lane);
        }
    }

    pub fn run(&mut self, tape: &Tape) {
        self.words.truncate(1 + self.atoms);
        let mut rest = &tape.inputs[..];
        for &width in &tape.widths {
            let (inputs, later) = rest.split_at(width as usize);
            let value = inputs.iter().fold(u64::MAX, |all, &wire| all & self.read(wire));
            self.words.push(value);
            rest = later;
        }
    }

    #[inline]
    pub fn read(&self, wire: Wire) -> u64 {
        self.words[(wire.0 >> 1) as usize] ^ u64::from(wire.0 & 1).wrapping_neg()
    }

    #[inline]
    pub fn atom(&self, atom: usize) -> u64 {
        self.words[1 + atom]
    }
}
