//! A list of clauses, and the second opinion on it.

use std::io;

use orrery_logic::{Budget, Exhausted};
use varisat::{ExtendFormula, ProofFormat};

use crate::Lit;

/// Roughly what it costs varisat to learn one byte of proof.
const WORK_PER_PROOF_BYTE: u64 = 25;

#[derive(Clone, Debug, Default)]
pub struct Cnf {
    lits: Vec<Lit>,
    ends: Vec<usize>,
}

impl Cnf {
    pub fn add(&mut self, clause: impl IntoIterator<Item = Lit>) {
        self.lits.extend(clause);
        self.ends.push(self.lits.len());
    }

    pub fn clauses(&self) -> impl Iterator<Item = &[Lit]> {
        self.ends.iter().scan(0, |start, &end| Some(&self.lits[std::mem::replace(start, end)..end]))
    }

    /// Whether a fresh varisat finds the clauses unsatisfiable under `assumptions`.
    pub fn confirm_unsat(&self, assumptions: &[Lit], budget: &Budget) -> Result<bool, Exhausted> {
        budget.spend(self.lits.len() as u64 * 4)?;
        let mut solver = varisat::Solver::new();
        solver.write_proof(Meter(budget), ProofFormat::BinaryDrat);
        let mut converted = Vec::new();
        // Assumptions go in as unit clauses: varisat's own handling of them has a known fault.
        for clause in assumptions.chunks(1).chain([&[Lit::TRUE][..]]).chain(self.clauses()) {
            converted.clear();
            converted.extend(clause.iter().map(to_varisat));
            solver.add_clause(&converted);
        }
        match solver.solve() {
            Ok(satisfiable) => Ok(!satisfiable),
            Err(_) => Err(budget.check().err().unwrap_or(Exhausted::Time)),
        }
    }
}

fn to_varisat(lit: &Lit) -> varisat::Lit {
    varisat::Lit::from_index(lit.var().index(), lit.is_positive())
}

/// varisat has no limits of its own, but it stops when it cannot write its proof.
struct Meter<'a>(&'a Budget);

impl io::Write for Meter<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.spend(bytes.len() as u64 * WORK_PER_PROOF_BYTE).map_err(io::Error::other)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
