//! Numbers for labelled tuples, so that a set of them is a bitset.

use std::ops::Range;

use orrery_logic::{Element, SortId, Symbol, limits};

use crate::{Error, Permutation, bits};

/// A *block* is a label with a sort for each column, and an *atom* is one tuple of one block.
/// Atoms are numbered block by block, the last column changing fastest.
#[derive(Clone, Debug, PartialEq)]
pub struct Layout {
    sizes: Vec<usize>,
    columns: Vec<Vec<SortId>>,
    /// One for each block, then the number of atoms.
    starts: Vec<usize>,
}

impl Layout {
    pub fn new(
        sizes: &[usize],
        blocks: impl IntoIterator<Item = Vec<SortId>>,
    ) -> Result<Self, Error> {
        let layout = Self::unlimited(sizes, blocks);
        if layout.len() > limits::GROUND_ATOMS {
            let millions = limits::GROUND_ATOMS / 1_000_000;
            return Err(Error::Limit(format!(
                "these sizes are past the limit of {millions} million ground atoms"
            )));
        }
        Ok(layout)
    }

    pub(crate) fn unlimited(
        sizes: &[usize],
        blocks: impl IntoIterator<Item = Vec<SortId>>,
    ) -> Self {
        let columns: Vec<Vec<SortId>> = blocks.into_iter().collect();
        let mut starts = vec![0_usize];
        for (block, sorts) in columns.iter().enumerate() {
            let atoms = sorts.iter().map(|sort| sizes[sort.index()]).fold(1, usize::saturating_mul);
            starts.push(starts[block].saturating_add(atoms));
        }
        Self { sizes: sizes.to_vec(), columns, starts }
    }

    /// A relation's arguments. A function has its result as one more column, and exactly one
    /// true atom for each tuple of arguments.
    pub fn columns_of(symbol: &Symbol) -> Vec<SortId> {
        let result = (!symbol.is_relation()).then_some(symbol.result);
        symbol.arguments.iter().copied().chain(result).collect()
    }

    pub fn len(&self) -> usize {
        self.starts[self.blocks()]
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The length of a set of these atoms. It is never zero.
    pub fn words(&self) -> usize {
        self.len().div_ceil(64).max(1)
    }

    pub fn blocks(&self) -> usize {
        self.columns.len()
    }

    pub fn columns(&self, block: usize) -> &[SortId] {
        &self.columns[block]
    }

    pub fn range(&self, block: usize) -> Range<usize> {
        self.starts[block]..self.starts[block + 1]
    }

    pub fn atom(&self, block: usize, tuple: &[Element]) -> usize {
        let columns = self.columns[block].iter().zip(tuple);
        self.starts[block] + columns.fold(0, |at, (s, &e)| at * self.sizes[s.index()] + e as usize)
    }

    /// The block and the tuple of an atom.
    pub fn tuple(&self, atom: usize) -> (usize, Vec<Element>) {
        let block = self.starts.partition_point(|&start| start <= atom) - 1;
        let mut tuple = vec![0; self.columns[block].len()];
        spell(&self.sizes, &self.columns[block], atom - self.starts[block], &mut tuple);
        (block, tuple)
    }

    pub fn permute_atom(&self, permutation: &Permutation, atom: usize) -> usize {
        let (block, mut tuple) = self.tuple(atom);
        permutation.rename(&self.columns[block], &mut tuple);
        self.atom(block, &tuple)
    }

    pub fn permute(&self, permutation: &Permutation, set: &[u64]) -> Vec<u64> {
        let mut image = vec![0; self.words()];
        bits::ones(set)
            .for_each(|atom| bits::set(&mut image, self.permute_atom(permutation, atom)));
        image
    }
}

/// Writes the tuple over `sorts` that stands at `position` of a table.
pub(crate) fn spell(sizes: &[usize], sorts: &[SortId], mut position: usize, tuple: &mut [Element]) {
    for (element, sort) in tuple.iter_mut().zip(sorts).rev() {
        *element = (position % sizes[sort.index()]) as Element;
        position /= sizes[sort.index()];
    }
}

/// Moves to the next tuple over `sorts`, and is false on coming back to the first.
pub(crate) fn advance(sizes: &[usize], sorts: &[SortId], tuple: &mut [Element]) -> bool {
    tuple.iter_mut().zip(sorts).rev().any(|(element, sort)| {
        *element = if *element as usize + 1 < sizes[sort.index()] { *element + 1 } else { 0 };
        *element != 0
    })
}
