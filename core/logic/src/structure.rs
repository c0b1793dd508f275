//! Finite interpretations, spelled out in full.

use std::collections::BTreeMap;

use crate::{Signature, SortId, SortKind, SymbolId};

/// An element of a sort, counted from zero.
pub type Element = u32;

/// A symbol's value at each tuple of arguments, in the order of [`Structure::tuples`].
pub type Table = Vec<Element>;

/// A state: a size for every sort and a table for every state symbol.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Structure {
    /// By sort id, `bool` and enumerated sorts included.
    pub sizes: Vec<usize>,
    pub tables: BTreeMap<SymbolId, Table>,
}

impl Structure {
    /// The structure in which every state symbol is false, or element 0.
    pub fn blank(signature: &Signature, sizes: Vec<usize>) -> Self {
        let mut structure = Self { sizes, tables: BTreeMap::new() };
        for symbol in signature.state_symbols() {
            let table = vec![0; structure.tuple_count(&signature[symbol].arguments)];
            structure.tables.insert(symbol, table);
        }
        structure
    }

    pub fn size(&self, sort: SortId) -> usize {
        self.sizes[sort.index()]
    }

    pub fn tuple_count(&self, sorts: &[SortId]) -> usize {
        sorts.iter().fold(1, |count, &sort| count.saturating_mul(self.size(sort)))
    }

    /// Every tuple over `sorts`, the last position changing fastest.
    pub fn tuples(&self, sorts: &[SortId]) -> impl Iterator<Item = Vec<Element>> + use<> {
        let sizes: Vec<usize> = sorts.iter().map(|&sort| self.size(sort)).collect();
        (0..self.tuple_count(sorts)).map(move |mut rest| {
            let mut tuple = vec![0; sizes.len()];
            for (element, size) in tuple.iter_mut().zip(&sizes).rev() {
                *element = (rest % size) as Element;
                rest /= size;
            }
            tuple
        })
    }

    /// Where `tuple` stands in a table over `sorts`.
    pub fn position(&self, sorts: &[SortId], tuple: &[Element]) -> usize {
        sorts.iter().zip(tuple).fold(0, |at, (&sort, &e)| at * self.size(sort) + e as usize)
    }

    /// Whether `table` is a possible value of `symbol` at these sizes.
    pub fn admits(&self, signature: &Signature, symbol: SymbolId, table: &[Element]) -> bool {
        let symbol = &signature[symbol];
        table.len() == self.tuple_count(&symbol.arguments)
            && table.iter().all(|&value| (value as usize) < self.size(symbol.result))
    }

    pub fn is_well_formed(&self, signature: &Signature) -> bool {
        let sizes_fit = self.sizes.len() == signature.sorts.len()
            && (signature.sorts.iter().zip(&self.sizes))
                .all(|(sort, &size)| sort.fixed_size().map_or(size > 0, |fixed| size == fixed));
        sizes_fit
            && signature.state_symbols().eq(self.tables.keys().copied())
            && self.tables.iter().all(|(&symbol, table)| self.admits(signature, symbol, table))
    }
}

impl Signature {
    /// How an element is written for people: `node0`, `true`, `red`.
    pub fn element_name(&self, sort: SortId, element: Element) -> String {
        let sort = &self[sort];
        match &sort.kind {
            SortKind::Bool => (element != 0).to_string(),
            SortKind::Enumerated(names) => names[element as usize].clone(),
            SortKind::Uninterpreted if sort.name.ends_with(|c: char| c.is_ascii_digit()) => {
                format!("{}_{element}", sort.name)
            }
            SortKind::Uninterpreted => format!("{}{element}", sort.name),
        }
    }
}
