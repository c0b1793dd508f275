//! Orbits of configurations under the renaming of processes.

use super::{Configuration, System};
use crate::local::Processes;
use crate::{LocalState, StateId, Stop};
use itertools::Itertools;
use num_bigint::BigUint;
use orrery_logic::{Ordered, Reorder};

impl System<'_> {
    /// Replaces a configuration by the member of its orbit that this system uses for it.
    pub(super) fn reduce(&self, configuration: &mut Configuration) -> Result<(), Stop> {
        if self.model.program.is_named() {
            *configuration = self.configuration(self.least_renaming(configuration)?.0);
        } else {
            configuration.sort_unstable();
        }
        Ok(())
    }

    /// A member of the orbit that depends on the program alone.
    pub fn representative(
        &self,
        configuration: &[StateId],
    ) -> Result<Vec<Option<LocalState>>, Stop> {
        if self.model.program.is_named() {
            return Ok(self.least_renaming(configuration)?.0);
        }
        let mut states = self.states(configuration);
        states.order_by(|a, b| (a.is_none(), a).cmp(&(b.is_none(), b)));
        Ok(states)
    }

    pub fn orbit_size(&self, configuration: &[StateId]) -> Result<BigUint, Stop> {
        let renamings = (1..=configuration.len()).product::<BigUint>();
        if self.model.program.is_named() {
            return Ok(renamings / self.least_renaming(configuration)?.1);
        }
        let equal = configuration.iter().ordered().dedup_with_count();
        Ok(renamings / equal.flat_map(|(count, _)| 2..=count).product::<BigUint>())
    }

    /// The states when process `order[i]` is given the name and place `i`.
    pub fn renamed(
        &self,
        states: &[Option<LocalState>],
        order: &[usize],
    ) -> Vec<Option<LocalState>> {
        let rename = |set: Processes| {
            order.iter().positions(|old| set >> old & 1 == 1).map(|new| 1 << new).sum()
        };
        let mut renamed: Vec<_> = order.iter().map(|&old| states[old].clone()).collect();
        if self.model.program.is_named() {
            for cell in self.model.program.identity_cells() {
                renamed
                    .iter_mut()
                    .flatten()
                    .for_each(|state| state.cells[cell] = rename(state.cells[cell]));
            }
        }
        renamed
    }

    /// The least renaming among those that sort the processes by what is true of them under any
    /// name, and how many renamings give it.
    fn least_renaming(
        &self,
        configuration: &[StateId],
    ) -> Result<(Vec<Option<LocalState>>, usize), Stop> {
        let states = self.states(configuration);
        let traits: Vec<_> =
            (0..states.len()).map(|process| self.traits(&states, process)).collect();
        let order: Vec<_> = (0..states.len()).ordered_by_key(|&process| &traits[process]).collect();
        let ties = order.chunk_by(|&a, &b| traits[a] == traits[b]);
        let (mut least, mut count) = (Vec::new(), 0);
        for parts in
            ties.map(|tie| tie.iter().copied().permutations(tie.len())).multi_cartesian_product()
        {
            self.budget.spend(10 * states.len() as u64)?;
            let renamed = self.renamed(&states, &parts.concat());
            if count == 0 || renamed < least {
                (least, count) = (renamed, 1);
            } else if renamed == least {
                count += 1;
            }
        }
        Ok((least, count))
    }

    /// Whether it has crashed, its state with each set reduced to a size, and how often it is named.
    fn traits(
        &self,
        states: &[Option<LocalState>],
        process: usize,
    ) -> (bool, Option<LocalState>, i32) {
        let (mut state, mut mentions) = (states[process].clone(), 0);
        for cell in self.model.program.identity_cells() {
            mentions +=
                states.iter().flatten().map(|other| other.cells[cell] >> process & 1).sum::<i32>();
            if let Some(LocalState { cells, .. }) = &mut state {
                cells[cell] = 2 * cells[cell].count_ones() as i32 + (cells[cell] >> process & 1);
            }
        }
        (state.is_none(), state, mentions)
    }
}
