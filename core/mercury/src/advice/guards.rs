//! Well-behavedness: an extra process never blocks a run, because it can follow each step into
//! every guard that the step's senders satisfy. A guard is the set of states that do not block a rule.

use super::Advisor;
use crate::gsp::Rule;
use crate::{StateId, Stop};
use itertools::Itertools;
use orrery_logic::Ordered;

impl<'a> Advisor<'a> {
    /// The names of the steps that are not even weakly compatible. Well-behaved means none.
    pub fn ill_behaved(&self) -> Result<Vec<&'a str>, Stop> {
        // With one more process a short agreement becomes a fuller one, so only those count.
        let rules = || self.gsp.rules.iter().filter(|rule| !rule.short);
        let deaf =
            |rule: &&Rule| rule.acting().any(|(from, _)| rule.other_targets(from).next().is_none());
        let mut origins = rules().filter(deaf).map(|rule| rule.origin).collect_vec();
        for guard in
            rules().filter_map(|rule| Some(&rule.others.as_ref()?.domain)).ordered().dedup()
        {
            let within_reach = self.leading_to(guard)?;
            for rule in rules().filter(|rule| !rule.slots.is_empty()) {
                self.budget.spend(self.gsp.states.len() as u64)?;
                if rule.acting().all(|(_, to)| guard.binary_search(&to).is_ok())
                    && self
                        .followers(rule)
                        .iter()
                        .any(|&state| !within_reach.contains(state as usize))
                {
                    origins.push(rule.origin);
                }
            }
        }
        Ok(origins.into_iter().ordered().dedup().map(|origin| self.name(origin)).collect())
    }

    /// Where the other processes are after the rule. A local one leaves them anywhere in its phase.
    fn followers(&self, rule: &Rule) -> Vec<StateId> {
        if rule.others.is_some() {
            return rule.reacting().map(|(_, to)| to).collect();
        }
        let phases: fixedbitset::FixedBitSet =
            rule.acting().map(|(from, _)| self.phase_of[from as usize]).collect();
        self.phase_of
            .iter()
            .positions(|&phase| phases.contains(phase))
            .map(|state| state as StateId)
            .collect()
    }
}
