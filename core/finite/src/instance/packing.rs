//! Between structures and packed states.

use itertools::Itertools;
use orrery_logic::{Element, Structure, SymbolId, Table};

use super::Instance;
use crate::{Error, Permutation, bits};

impl Instance {
    /// Fails unless `state` has these sizes, and the fixed tables as they are here.
    pub fn encode(&self, state: &Structure) -> Result<Vec<u64>, Error> {
        self.require_shape(state)?;
        let signature = &self.protocol().signature;
        let mut packed = vec![0; self.layout().words()];
        for (&symbol, table) in &state.tables {
            let Some(block) = self.block_of(symbol) else {
                if self.fixed_table(symbol) != Some(table) {
                    return Err(self.not_as_fixed(symbol));
                }
                continue;
            };
            let start = self.layout().range(block).start;
            let values = self.size(signature[symbol].result);
            for (position, &value) in table.iter().enumerate() {
                if !signature[symbol].is_relation() {
                    bits::set(&mut packed, start + position * values + value as usize);
                } else if value != 0 {
                    bits::set(&mut packed, start + position);
                }
            }
        }
        Ok(packed)
    }

    pub fn decode(&self, packed: &[u64]) -> Structure {
        let table = |symbol| match self.block_of(symbol) {
            Some(block) => {
                let start = self.layout().range(block).start;
                self.read_table(symbol, |offset| bits::get(packed, start + offset))
            }
            None => self.fixed_table(symbol).cloned().unwrap_or_default(),
        };
        let tables = self.protocol().signature.state_symbols().map(|id| (id, table(id))).collect();
        Structure { sizes: self.sizes().to_vec(), tables }
    }

    /// The table of a symbol whose atoms, counted from its first, have the given values.
    pub(crate) fn read_table(&self, symbol: SymbolId, atom: impl Fn(usize) -> bool) -> Table {
        let symbol = &self.protocol().signature[symbol];
        let values = self.size(symbol.result);
        let entry = |position: usize| match symbol.is_relation() {
            true => Element::from(atom(position)),
            false => (0..values).find(|v| atom(position * values + v)).unwrap_or(0) as Element,
        };
        (0..symbol.arguments.iter().map(|&sort| self.size(sort)).product()).map(entry).collect()
    }

    /// Packs a structure whose ordered elements and majorities may be numbered in any way, and
    /// gives the renaming that this took.
    pub(crate) fn align(&self, state: &Structure) -> Result<(Vec<u64>, Permutation), Error> {
        self.require_shape(state)?;
        let signature = &self.protocol().signature;
        let mut images = Permutation::identity(self.sizes()).into_images();
        let distinct = |found: Option<Vec<Element>>, symbol| {
            found.filter(|all| all.iter().all_unique()).ok_or_else(|| self.not_as_fixed(symbol))
        };
        for order in self.orders() {
            let size = self.size(order.sort);
            let rank = |row: &[Element]| {
                let at_or_above: Element = row.iter().sum();
                (at_or_above > 0).then(|| size as Element - at_or_above)
            };
            let ranks = state.tables[&order.relation].chunks(size).map(rank).collect();
            images[order.sort.index()] = distinct(ranks, order.relation)?;
        }
        for (quorum, sets) in self.majorities_with_sets() {
            let table = &state.tables[&quorum.member];
            let number = |set| {
                let nodes = images[quorum.of.index()].iter().enumerate();
                let is_member = |node| table[sets.position(signature, quorum, node, set)] != 0;
                sets.find(nodes.filter(|&(node, _)| is_member(node)).map(|(_, &image)| image))
            };
            let numbers = (0..sets.len()).map(number).collect();
            images[quorum.sort.index()] = distinct(numbers, quorum.member)?;
        }
        let renaming = Permutation::from_images(images);
        Ok((self.encode(&renaming.apply(signature, state))?, renaming))
    }

    fn require_shape(&self, state: &Structure) -> Result<(), Error> {
        if state.sizes == self.sizes() && state.is_well_formed(&self.protocol().signature) {
            Ok(())
        } else {
            Err(Error::Request("the state does not fit this protocol at these sizes".into()))
        }
    }

    fn not_as_fixed(&self, symbol: SymbolId) -> Error {
        let name = &self.protocol().signature[symbol].name;
        Error::Request(format!("the state's `{name}` is not the one that this instance fixes"))
    }
}
