//! Cheapest hitting sets, by branch and bound.

use itertools::Itertools;
use orrery_logic::{Budget, Exhausted, Ordered, Reorder};

/// Up to `limit` of the cheapest sets of items that meet every row, each in ascending order. There
/// are none if a row is empty. Every cost must be positive.
pub(crate) fn cheapest(
    rows: &[Vec<usize>],
    costs: &[usize],
    limit: usize,
    budget: &Budget,
) -> Result<Vec<Vec<usize>>, Exhausted> {
    let mut search =
        Search { costs, limit, budget, chosen: Vec::new(), best: usize::MAX, found: Vec::new() };
    search.branch(rows.to_vec(), 0)?;
    Ok(search.found)
}

struct Search<'a> {
    costs: &'a [usize],
    limit: usize,
    budget: &'a Budget,
    chosen: Vec<usize>,
    best: usize,
    found: Vec<Vec<usize>>,
}

impl Search<'_> {
    /// `rows` are those not yet met, less the items that earlier branches have dealt with.
    fn branch(&mut self, mut rows: Vec<Vec<usize>>, cost: usize) -> Result<(), Exhausted> {
        let size: usize = rows.iter().map(|row| 8 + row.len()).sum();
        self.budget.spend((4 + self.costs.len() / 16 + size / 2) as u64)?;
        rows.order_by_key(Vec::len);
        let Some((least, slack)) = self.lower_bound(&rows) else { return Ok(()) };
        let Some(shortest) = rows.first() else {
            self.record(cost);
            return Ok(());
        };
        for item in shortest.iter().copied().ordered_by_key(|&item| (slack[item], self.costs[item]))
        {
            if !self.is_wanted(cost + least + slack[item]) {
                break;
            }
            self.budget.spend(size as u64 / 2)?;
            let is_useful = |&other: &usize| self.is_wanted(cost + least + slack[other]);
            let rest = (rows.iter().filter(|row| !row.contains(&item)))
                .map(|row| row.iter().copied().filter(is_useful).collect())
                .collect();
            self.chosen.push(item);
            self.branch(rest, cost + self.costs[item])?;
            self.chosen.pop();
            rows.iter_mut().for_each(|row| row.retain(|&other| other != item));
        }
        Ok(())
    }

    /// Lets each row in turn claim what is left of the costs of its items. Any hitting set costs
    /// at least all the claims together, plus the slack that remains on its own items.
    fn lower_bound(&self, rows: &[Vec<usize>]) -> Option<(usize, Vec<usize>)> {
        let mut slack = self.costs.to_vec();
        let mut least = 0;
        for row in rows {
            let claim = row.iter().map(|&item| slack[item]).min()?;
            row.iter().for_each(|&item| slack[item] -= claim);
            least += claim;
        }
        Some((least, slack))
    }

    fn is_wanted(&self, cost: usize) -> bool {
        cost < self.best || cost == self.best && self.found.len() < self.limit
    }

    fn record(&mut self, cost: usize) {
        if cost < self.best {
            self.best = cost;
            self.found.clear();
        }
        if self.is_wanted(cost) {
            self.found.push(self.chosen.iter().copied().sorted_unstable().collect());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_every_tie_that_brute_force_finds() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let costs = (0..8).map(|_| random.usize(1..4)).collect_vec();
            let rows = (0..random.usize(..8))
                .map(|_| (0..costs.len()).filter(|_| random.u8(..3) == 0).collect_vec())
                .collect_vec();
            let meets_all =
                |set: &Vec<usize>| rows.iter().all(|r| r.iter().any(|i| set.contains(i)));
            let mut expected = ((0..costs.len()).powerset().filter(meets_all))
                .min_set_by_key(|set| set.iter().map(|&item| costs[item]).sum::<usize>());
            let mut found = cheapest(&rows, &costs, usize::MAX, &Budget::unlimited()).unwrap();
            expected.sort();
            found.sort();
            assert_eq!(found, expected, "{rows:?} at {costs:?}");
        }
    }
}
