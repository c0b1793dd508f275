//! Circuits as clauses.

use orrery_sat::{Lit as SatLit, Solver};
use rustc_hash::FxHashMap;

use super::{Circuit, Lit, Node};

/// Whatever takes clauses.
pub trait Clauses {
    fn fresh(&mut self) -> SatLit;
    fn add(&mut self, clause: impl IntoIterator<Item = SatLit>);
}

impl Clauses for Solver {
    fn fresh(&mut self) -> SatLit {
        self.new_lit()
    }

    fn add(&mut self, clause: impl IntoIterator<Item = SatLit>) {
        self.add_clause(clause);
    }
}

/// Remembers which nodes of one circuit one solver already has.
#[derive(Clone, Default)]
pub struct Tseitin {
    encoded: FxHashMap<Lit, SatLit>,
}

impl Tseitin {
    /// A solver literal that is equivalent to `root`.
    pub fn literal(&mut self, circuit: &Circuit, solver: &mut impl Clauses, root: Lit) -> SatLit {
        let mut pending = Vec::new();
        let encoded = self.name(solver, root, &mut pending);
        let mut clause = Vec::new();
        while let Some((lit, gate)) = pending.pop() {
            if let Node::And(inputs) = circuit.node(lit) {
                clause.push(gate);
                for &input in inputs {
                    let input = self.name(solver, input, &mut pending);
                    solver.add([!gate, input]);
                    clause.push(!input);
                }
                solver.add(clause.drain(..));
            }
        }
        encoded
    }

    /// Makes `root` true, with no variables for its outermost conjunction and disjunctions.
    pub fn assert(&mut self, circuit: &Circuit, solver: &mut impl Clauses, root: Lit) {
        for conjunct in circuit.conjuncts(root) {
            self.assert_conjunct(circuit, solver, conjunct);
        }
    }

    /// `conjunct` is no conjunction, so if it is a gate it is a clause.
    pub(crate) fn assert_conjunct(
        &mut self,
        circuit: &Circuit,
        solver: &mut impl Clauses,
        conjunct: Lit,
    ) {
        if let Node::And(inputs) = circuit.node(conjunct) {
            let clause: Vec<SatLit> =
                inputs.iter().map(|&input| self.literal(circuit, solver, !input)).collect();
            solver.add(clause);
        } else {
            let unit = self.literal(circuit, solver, conjunct);
            solver.add([unit]);
        }
    }

    /// `None` if nothing encoded so far reads `lit`.
    pub fn get(&self, lit: Lit) -> Option<SatLit> {
        let positive = match lit.as_constant() {
            Some(_) => SatLit::TRUE,
            None => *self.encoded.get(&lit.positive())?,
        };
        Some(positive.is(!lit.is_negated()))
    }

    fn name(
        &mut self,
        solver: &mut impl Clauses,
        lit: Lit,
        undefined: &mut Vec<(Lit, SatLit)>,
    ) -> SatLit {
        self.get(lit).unwrap_or_else(|| {
            let fresh = solver.fresh();
            self.encoded.insert(lit.positive(), fresh);
            undefined.push((lit, fresh));
            fresh.is(!lit.is_negated())
        })
    }
}
