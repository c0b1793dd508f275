//! A set of states as a table: a row for each cube of states, and a bit column for each literal.
//!
//! A prime must miss every state, not just one of each orbit, so the rows hold whole orbits. States
//! that differ only in one cell share a row, which often shrinks the table a hundredfold.

use itertools::Itertools;
use orrery_finite::{Instance, bits};
use orrery_logic::{Budget, Exhausted, Ordered, SortId};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

use crate::Error;
use crate::atoms::{Atoms, Cell, Literal};

/// The true atoms.
type State = SmallVec<[u64; 2]>;
/// The literals that all states of the row falsify.
pub(crate) type Row = SmallVec<[u64; 3]>;

/// Merging rows costs more than it saves below this many.
const FEW_ROWS: usize = 256;
const PROBES_PER_CELL: usize = 64;
const BYTES_PER_STATE: usize = 160;

/// States of one instance, closed under its symmetries.
pub struct Sample {
    pub(crate) atoms: Atoms,
    rows: Vec<Row>,
    columns: Vec<u64>,
}

impl Sample {
    /// The orbits of `states`, which are packed as by [`Instance::encode`].
    pub fn new<'a>(
        instance: &Instance,
        states: impl Iterator<Item = &'a [u64]>,
        budget: &Budget,
    ) -> Result<Self, Error> {
        let atoms = Atoms::new(instance, budget)?;
        let mut all = FxHashSet::default();
        for batch in &states.chunks(64) {
            for state in with_derived_atoms(&atoms, &batch.collect_vec()) {
                add_orbit(&atoms, state, &mut all, budget)?;
            }
        }
        let mut rows = all.iter().map(|state| row_of(&atoms, state)).collect_vec();
        for cell in loose_cells(&atoms, &all) {
            if rows.len() > FEW_ROWS {
                budget.spend(6 * rows.len() as u64)?;
                rows = merge_on(cell, rows);
            }
        }
        Ok(Self::from_rows(atoms, rows))
    }

    pub(crate) fn from_rows(atoms: Atoms, mut rows: Vec<Row>) -> Self {
        // Neighbours are then alike, so that sets of rows have few non-zero words.
        rows.sort_unstable();
        let words = rows.len().div_ceil(64);
        let mut columns = all_of(rows.len()).repeat(2 * atoms.len());
        for (at, row) in rows.iter().enumerate() {
            for literal in bits::ones(row) {
                bits::flip(&mut columns[literal * words..], at);
            }
        }
        Self { atoms, rows, columns }
    }

    pub(crate) fn row(&self, at: usize) -> &[u64] {
        &self.rows[at]
    }

    pub(crate) fn all_rows(&self) -> Vec<u64> {
        all_of(self.rows.len())
    }

    /// The rows in which some state satisfies `literal`.
    pub(crate) fn column(&self, literal: Literal) -> &[u64] {
        let words = self.rows.len().div_ceil(64);
        &self.columns[literal.index() * words..][..words]
    }

    /// Whether some state satisfies both, given that they lie in different cells.
    pub(crate) fn meets(&self, a: Literal, b: Literal) -> bool {
        self.column(a).iter().zip(self.column(b)).any(|(a, b)| a & b != 0)
    }
}

/// The set of the first `count` numbers.
pub(crate) fn all_of(count: usize) -> Vec<u64> {
    (0..count).step_by(64).map(|first| u64::MAX >> 64usize.saturating_sub(count - first)).collect()
}

fn with_derived_atoms(atoms: &Atoms, packed: &[&[u64]]) -> Vec<State> {
    let values = atoms.circuit.evaluate(&atoms.gates, |variable| {
        packed.iter().rfold(0, |word, state| word << 1 | u64::from(bits::get(state, variable)))
    });
    let state_at = |lane: usize| {
        let mut state: State = smallvec![0; atoms.len().div_ceil(64)];
        for (atom, word) in values.iter().enumerate() {
            state[atom / 64] |= (word >> lane & 1) << (atom % 64);
        }
        state
    };
    (0..packed.len()).map(state_at).collect()
}

fn add_orbit(
    atoms: &Atoms,
    state: State,
    all: &mut FxHashSet<State>,
    budget: &Budget,
) -> Result<(), Exhausted> {
    all.insert(state.clone());
    let mut pending = vec![state];
    while let Some(state) = pending.pop() {
        budget.spend(8 * (atoms.generators.len() as u64 + 2))?;
        budget.fits(all.len() * (BYTES_PER_STATE + atoms.len()))?;
        for generator in &atoms.generators {
            let mut image: State = smallvec![0; state.len()];
            let words = image.as_mut_slice();
            bits::ones(&state).for_each(|atom| bits::set(words, generator.atom(atom)));
            if all.insert(image.clone()) {
                pending.push(image);
            }
        }
    }
    Ok(())
}

fn row_of(atoms: &Atoms, state: &[u64]) -> Row {
    let mut row = blank_row(atoms);
    let words = row.as_mut_slice();
    for atom in 0..atoms.len() {
        bits::set(words, Literal::new(atom, !bits::get(state, atom)).index());
    }
    row
}

pub(crate) fn blank_row(atoms: &Atoms) -> Row {
    smallvec![0; (2 * atoms.len()).div_ceil(64)]
}

/// The cells that can often change while the rest of a state stays, the loosest first.
fn loose_cells<'a>(atoms: &'a Atoms, all: &FxHashSet<State>) -> Vec<&'a Cell> {
    let has_neighbour = |cell: &Cell, state: &State| {
        let mut neighbour = state.clone();
        let first = cell.atoms.start;
        let current = cell.atoms.clone().find(|&atom| bits::get(state, atom)).unwrap_or(first);
        bits::flip(&mut neighbour, current);
        if cell.result != SortId::BOOL {
            bits::flip(&mut neighbour, first + (current - first + 1) % cell.atoms.len());
        }
        all.contains(&neighbour)
    };
    let looseness = |cell| all.iter().take(PROBES_PER_CELL).filter(move |s| has_neighbour(cell, s));
    (atoms.cells.iter().map(|cell| (looseness(cell).count(), cell)))
        .filter(|&(count, _)| 2 * count >= PROBES_PER_CELL)
        .ordered_by_key(|&(count, _)| std::cmp::Reverse(count))
        .map(|(_, cell)| cell)
        .collect()
}

/// Replaces rows that agree elsewhere and take every value of `cell` by one that leaves it open.
fn merge_on(cell: &Cell, mut rows: Vec<Row>) -> Vec<Row> {
    let values = if cell.result == SortId::BOOL { 2 } else { cell.atoms.len() };
    let mut mask: Row = smallvec![0; rows[0].len()];
    (2 * cell.atoms.start..2 * cell.atoms.end).for_each(|at| bits::set(&mut mask, at));
    let opened = |row: &Row| row.iter().zip(&mask).map(|(row, mask)| row & !mask).collect::<Row>();
    let mut counts = FxHashMap::with_capacity_and_hasher(rows.len(), Default::default());
    rows.iter().for_each(|row| *counts.entry(opened(row)).or_insert(0) += 1);
    rows.retain(|row| counts[&opened(row)] < values);
    rows.extend(counts.into_iter().filter(|&(_, count)| count == values).map(|(row, _)| row));
    rows
}
