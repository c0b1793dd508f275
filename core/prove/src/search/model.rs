//! The candidate model: one element for each class of terms in the support.
//!
//! A relation is false and a function is element 0 wherever the support says nothing.

use orrery_logic::{Exhausted, Reorder, SortId};

use super::equality::Classes;
use super::ground::{App, Ground};
use super::support::Support;
use super::table::{Set, Slot, Table};
use crate::normal::{Formulas, Head, Kind};
use crate::tuples::{Tuple, Tuples};

#[derive(Default)]
pub struct Model {
    /// By sort and element: the earliest term of the class. Earlier terms get lower elements.
    pub elements: Vec<Vec<App>>,
    /// By head: its place in `tables`, if it has been given one in this model.
    places: Vec<Option<u32>>,
    heads: Vec<Head>,
    tables: Vec<Table>,
    stride: usize,
    /// By term, for the terms of the support.
    element_of: Vec<Slot>,
    /// Quantified atoms that have been evaluated, and their values.
    pub evaluated: Tuples,
    pub values: Vec<Option<bool>>,
}

impl Model {
    pub fn read(
        &mut self,
        formulas: &Formulas,
        ground: &Ground,
        support: &Support,
        classes: &mut Classes,
    ) -> Result<(), Exhausted> {
        self.heads.drain(..).for_each(|head| self.places[head.index()] = None);
        self.evaluated.clear();
        self.values.clear();
        self.number_elements(formulas, ground, support, classes);
        self.stride = self.elements.iter().map(Vec::len).max().unwrap_or(1);
        if self.stride > Set::CAPACITY {
            return Err(Exhausted::Memory);
        }
        let true_atoms = support.atoms.iter().filter(|atom| atom.1).map(|atom| atom.0);
        for app in true_atoms.chain(support.terms.iter().copied()) {
            let head = ground.head(app);
            if let Kind::Free(_) = formulas[head].kind {
                let value = formulas[head].result.map(|_| app);
                let row = ground.arguments(app).iter().copied().chain(value);
                let row: Tuple = row.map(|term| self.element(term)).collect();
                if self.table(head).is_none_or(|table| table.find(&row).is_none()) {
                    self.add_row(head, &row);
                }
            }
        }
        Ok(())
    }

    fn number_elements(
        &mut self,
        formulas: &Formulas,
        ground: &Ground,
        support: &Support,
        classes: &mut Classes,
    ) {
        const UNNUMBERED: Slot = Slot::MAX;
        self.elements.resize(formulas.sorts().count(), Vec::new());
        self.elements.iter_mut().for_each(Vec::clear);
        self.element_of.resize(ground.apps.len(), UNNUMBERED);
        let mut terms = support.terms.clone();
        terms.iter().for_each(|&term| self.element_of[term as usize] = UNNUMBERED);
        terms.order_by_key(|&term| match formulas[ground.head(term)].kind {
            Kind::Value(element) => (0, element),
            _ => (1 + ground.generation(term), term),
        });
        for term in terms {
            let class = classes.find(term) as usize;
            if self.element_of[class] == UNNUMBERED {
                let sort = formulas[ground.head(term)].result.expect("a term");
                self.element_of[class] = self.size(sort) as Slot;
                self.elements[sort.index()].push(term);
            }
            self.element_of[term as usize] = self.element_of[class];
        }
    }

    pub fn element(&self, term: App) -> Slot {
        self.element_of[term as usize]
    }

    /// A sort that is newer than the model has its first element only.
    pub fn size(&self, sort: SortId) -> usize {
        self.elements.get(sort.index()).map_or(1, Vec::len)
    }

    pub fn table(&self, head: Head) -> Option<&Table> {
        Some(&self.tables[(*self.places.get(head.index())?)? as usize])
    }

    pub fn add_row(&mut self, head: Head, row: &[Slot]) {
        let stride = self.stride;
        self.table_mut(head).push(row, stride);
    }

    /// Starts an empty table if the head has none.
    pub fn table_mut(&mut self, head: Head) -> &mut Table {
        if self.places.len() <= head.index() {
            self.places.resize(head.index() + 1, None);
        }
        let place = *self.places[head.index()].get_or_insert_with(|| {
            self.heads.push(head);
            self.tables.resize_with(self.tables.len().max(self.heads.len()), Table::default);
            self.tables[self.heads.len() - 1].clear();
            self.heads.len() as u32 - 1
        });
        &mut self.tables[place as usize]
    }
}
