//! The steps of `Partition` and `Consensus`.

use super::steps::{Enumeration, Flow};
use super::{Event, Part};
use crate::interpreter::{Role, Stimulus, Values};
use crate::local::Processes;
use crate::program::{InstanceId, Who};
use crate::{LocalState, Model};
use itertools::Itertools;
use orrery_logic::Ordered;
use smallvec::SmallVec;

type Roles = SmallVec<[Role; 16]>;

impl Model<'_> {
    /// The roles of all processes, once for each group that may hold the agreement. Only an
    /// `idSet` gives more than one: each set that some of its own members hold.
    pub(super) fn groups(
        &self,
        instance: InstanceId,
        states: &[Option<&LocalState>],
    ) -> Vec<Roles> {
        let roles: Roles = states
            .iter()
            .map(|state| state.map_or(Role::Outside, |s| self.role(s, instance)))
            .collect();
        let Who::Set(cell) = self.program.instances[instance].who else { return vec![roles] };
        let copy = |process: usize| states[process].map(|state| state.cells[cell]);
        let group = |set: Processes| {
            let each = roles.iter().enumerate().map(|(process, &role)| match role {
                _ if set & self.program.identity(process) == 0 => Role::Outside,
                Role::Ready { .. } if copy(process) != Some(set) => Role::Absent,
                _ => role,
            });
            each.collect()
        };
        (0..states.len()).filter_map(copy).ordered().dedup().map(group).collect()
    }
}

impl Enumeration<'_> {
    pub fn agreement(&mut self, instance: InstanceId) -> Flow {
        let model = &self.system.model;
        self.system.budget.spend(4 + self.before.len() as u64)?;
        let groups = {
            let table = self.system.table.borrow();
            let states: SmallVec<[_; 16]> =
                self.before.iter().map(|&id| table.states.get(id as usize)).collect();
            model.groups(instance, &states)
        };
        let declared = &model.program.instances[instance];
        for roles in groups.iter().filter(|roles| !roles.contains(&Role::Absent)) {
            let cardinalities = model.values(&declared.cardinality);
            if declared.partition {
                self.partition(instance, roles, cardinalities)?;
            } else {
                self.consensus(instance, roles, cardinalities)?;
            }
        }
        Ok(())
    }

    fn partition(&mut self, instance: InstanceId, roles: &[Role], cardinalities: &[usize]) -> Flow {
        let participants = roles.iter().filter(|&&role| role != Role::Outside).count();
        if participants == 0 {
            return Ok(());
        }
        let menus = self.menus(|process| {
            if roles[process] == Role::Outside {
                return self.menu(process, Part::None, Stimulus::Aside(instance));
            }
            let mut menu = self.menu(process, Part::Wins, Stimulus::Win(instance))?;
            menu.extend(self.menu(process, Part::Loses, Stimulus::Lose(instance))?);
            Ok(menu)
        })?;
        let mut counts = cardinalities.iter().map(|&k| k.min(participants)).dedup();
        counts.try_for_each(|winners| self.joint(Event::Partition(instance), &menus, winners))
    }

    fn consensus(&mut self, instance: InstanceId, roles: &[Role], cardinalities: &[usize]) -> Flow {
        let proposals = proposals(roles);
        let counts =
            cardinalities.iter().map(|&k| k.min(proposals.len())).filter(|&k| k > 0).dedup();
        for decided in counts.flat_map(|count| proposals.iter().copied().combinations(count)) {
            let decided = Values::from_vec(decided);
            let menus = self.menus(|process| match roles[process] {
                Role::Outside => self.menu(process, Part::None, Stimulus::Aside(instance)),
                _ => self.menu(process, Part::Decides, Stimulus::Decide(instance, decided.clone())),
            })?;
            self.joint(Event::Consensus(instance, decided), &menus, 0)?;
        }
        Ok(())
    }
}

/// The distinct values proposed, in ascending order.
pub(super) fn proposals(roles: &[Role]) -> Vec<i32> {
    let proposal = |role: &Role| if let Role::Ready { proposal } = role { *proposal } else { None };
    roles.iter().filter_map(proposal).ordered().dedup().collect()
}
