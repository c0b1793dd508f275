//! The elements of a `majority` sort.

use itertools::Itertools;
use orrery_logic::{Element, Signature, Table, limits};

use super::Quorum;
use crate::{Error, bits};

/// All sets of `nodes / 2 + 1` nodes, in lexicographic order. A set is a mask of its nodes.
#[derive(Clone)]
pub struct Majorities {
    nodes: usize,
    masks: Vec<u64>,
    by_mask: Vec<Option<Element>>,
}

impl Majorities {
    pub fn new(signature: &Signature, quorum: &Quorum, nodes: usize) -> Result<Self, Error> {
        let limit = limits::SORT_SIZE;
        let sets = || (0..nodes).combinations(nodes / 2 + 1);
        if nodes > limit || sets().nth(limit).is_some() {
            let (sort, of) = (&signature[quorum.sort].name, &signature[quorum.of].name);
            return Err(Error::Limit(format!(
                "the majorities of `{of}` are past the limit of {limit} elements a sort; \
                 make `{of}` smaller, or give `{sort}` a number"
            )));
        }
        let masks: Vec<u64> = sets().map(|set| set.iter().map(|node| 1 << node).sum()).collect();
        let mut by_mask = vec![None; 1 << nodes];
        for (element, &mask) in masks.iter().enumerate() {
            by_mask[mask as usize] = Some(element as Element);
        }
        Ok(Self { nodes, masks, by_mask })
    }

    pub fn len(&self) -> usize {
        self.masks.len()
    }

    pub fn members(&self, set: usize) -> impl Iterator<Item = usize> + use<> {
        bits::ones_of(self.masks[set])
    }

    /// The set that has exactly these members.
    pub fn find(&self, members: impl Iterator<Item = Element>) -> Option<Element> {
        self.by_mask[members.fold(0, |mask, node| mask | 1 << node)]
    }

    /// Where a permutation of the nodes takes a set.
    pub fn image(&self, set: usize, node_image: impl Fn(usize) -> Element) -> Element {
        self.find(self.members(set).map(node_image)).expect("a permutation keeps a set's size")
    }

    pub fn table(&self, signature: &Signature, quorum: &Quorum) -> Table {
        let mut table = vec![0; self.nodes * self.len()];
        for set in 0..self.len() {
            for node in self.members(set) {
                table[self.position(signature, quorum, node, set)] = 1;
            }
        }
        table
    }

    /// Where the membership table says whether `node` is in `set`.
    pub fn position(
        &self,
        signature: &Signature,
        quorum: &Quorum,
        node: usize,
        set: usize,
    ) -> usize {
        if signature[quorum.member].arguments[0] == quorum.of {
            node * self.len() + set
        } else {
            set * self.nodes + node
        }
    }
}
