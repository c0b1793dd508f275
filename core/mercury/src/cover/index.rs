//! A trie of cubes, which finds one that subsumes a given cube.

use super::Cube;
use crate::{StateId, Stop};
use orrery_logic::Budget;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

const ROOT: u32 = 0;

pub(super) struct Index {
    pub cubes: Vec<Cube>,
    children: FxHashMap<(u32, StateId), u32>,
    /// For each node, the cubes whose states spell the path to it.
    ends: Vec<SmallVec<[u32; 2]>>,
    bytes: usize,
}

impl Default for Index {
    fn default() -> Self {
        Self {
            cubes: Vec::new(),
            children: FxHashMap::default(),
            ends: vec![SmallVec::new()],
            bytes: 0,
        }
    }
}

impl Index {
    pub fn insert(&mut self, cube: Cube, budget: &Budget) -> Result<(), Stop> {
        const NODE_BYTES: usize = 80;
        let node = cube.states.iter().fold(ROOT, |node, &state| {
            *self.children.entry((node, state)).or_insert_with(|| {
                self.ends.push(SmallVec::new());
                self.bytes += NODE_BYTES;
                self.ends.len() as u32 - 1
            })
        });
        self.ends[node as usize].push(self.cubes.len() as u32);
        self.bytes +=
            4 * size_of::<Cube>() + cube.within.as_ref().map_or(0, |within| within.len() / 8);
        budget.spend(5 + cube.states.len() as u64)?;
        self.cubes.push(cube);
        Ok(budget.fits(self.bytes)?)
    }

    /// Whether some cube, other than the one numbered `except`, holds all of `cube`.
    pub fn subsumes(
        &self,
        cube: &Cube,
        except: Option<usize>,
        budget: &Budget,
    ) -> Result<bool, Stop> {
        let wider = |&id: &u32| {
            Some(id as usize) != except
                && match (&self.cubes[id as usize].within, &cube.within) {
                    (Some(outer), Some(inner)) => inner.is_subset(outer),
                    (outer, _) => outer.is_none(),
                }
        };
        let mut stack: SmallVec<[(u32, usize); 32]> = smallvec![(ROOT, 0)];
        let (mut work, mut found) = (3, false);
        while !found && let Some((node, from)) = stack.pop() {
            let ends = &self.ends[node as usize];
            found = ends.iter().any(wider);
            work += cube.states.len() - from + ends.len();
            for (position, &state) in cube.states.iter().enumerate().skip(from).rev() {
                if position == from || cube.states[position - 1] != state {
                    stack.extend(
                        self.children.get(&(node, state)).map(|&child| (child, position + 1)),
                    );
                }
            }
        }
        budget.spend(work as u64)?;
        Ok(found)
    }
}
