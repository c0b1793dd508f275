//! The cheapest clause that is false in one state and true in every sample.
//!
//! Each sample, with values for the variables, gives a *row*: the features that are true there.
//! The clause must have a feature of every row. Rows are made only as candidates fail on them.

use fastrand::Rng;
use itertools::Itertools;
use orrery_finite::bits;
use orrery_logic::{Budget, Exhausted, Ordered};

use crate::features::Features;
use crate::form::{Clause, Slot, Term};
use crate::samples::{Binding, Samples, effort};

const DEAREST: usize = 7;
/// A variable that occurs more often than this is not split.
const MOST_OCCURRENCES: usize = 5;

pub fn separate(
    features: &Features,
    samples: &mut Samples,
    is_acceptable: &dyn Fn(&Clause) -> bool,
    budget: &Budget,
) -> Result<Option<Clause>, Exhausted> {
    let mut everything = vec![0; features.all.len().div_ceil(64)];
    (0..features.all.len()).for_each(|feature| bits::set(&mut everything, feature));
    let mut search = Search {
        features,
        samples,
        is_acceptable,
        budget,
        affordable: std::array::from_fn(|room| features.all.partition_point(|f| f.cost <= room)),
        rows: Vec::new(),
        chosen: Vec::new(),
        rng: Rng::with_seed(0),
    };
    for room in 0..=DEAREST {
        if let Some(clause) = search.extend((0..search.rows.len()).collect(), &everything, room)? {
            return Ok(Some(clause));
        }
    }
    Ok(None)
}

struct Search<'a> {
    features: &'a Features<'a>,
    samples: &'a mut Samples,
    is_acceptable: &'a dyn Fn(&Clause) -> bool,
    budget: &'a Budget,
    /// By cost: how many features cost no more.
    affordable: [usize; DEAREST + 1],
    rows: Vec<Vec<u64>>,
    chosen: Vec<usize>,
    rng: Rng,
}

impl Search<'_> {
    /// Adds `allowed` features, at a cost of up to `room`, until no row is `unmet`.
    fn extend(
        &mut self,
        mut unmet: Vec<usize>,
        allowed: &[u64],
        room: usize,
    ) -> Result<Option<Clause>, Exhausted> {
        if unmet.is_empty() {
            let forms = self.chosen.iter().ordered().map(|&at| self.features.all[at].form.clone());
            let clause = Clause(forms.collect());
            let Some(row) = self.refuting_row(&clause)? else {
                return Ok(Some(clause).filter(self.is_acceptable));
            };
            unmet.push(self.rows.len());
            self.rows.push(row);
        }
        let count = self.affordable[room];
        let mut allowed = allowed[..count.div_ceil(64)].to_vec();
        let options = self.options(&unmet, &allowed, room)?;
        for feature in bits::ones(&options).take_while(|&feature| feature < count) {
            let misses = |row: &&usize| !bits::get(&self.rows[**row], feature);
            let (left, known) = (room - self.features.all[feature].cost, self.rows.len());
            if left > 0 || !unmet.iter().any(|row| misses(&row)) {
                self.budget.spend(8 + unmet.len() as u64 / 3)?;
                let still_unmet = unmet.iter().filter(misses).copied().collect();
                self.chosen.push(feature);
                if let Some(clause) = self.extend(still_unmet, &allowed, left)? {
                    return Ok(Some(clause));
                }
                self.chosen.pop();
                unmet.extend(known..self.rows.len());
            }
            bits::flip(&mut allowed, feature);
        }
        Ok(None)
    }

    /// Features of which the clause needs one: those of the tightest row, or, if there is room
    /// for only one more, those of all rows.
    fn options(
        &self,
        unmet: &[usize],
        allowed: &[u64],
        room: usize,
    ) -> Result<Vec<u64>, Exhausted> {
        let mut options = allowed.to_vec();
        let mut rows = unmet.iter().map(|&row| &self.rows[row]);
        let mut narrow = |row: &Vec<u64>| {
            options.iter_mut().zip(row).for_each(|(own, word)| *own &= word);
            options.iter().any(|&word| word != 0)
        };
        if room <= 1 {
            rows.all(narrow);
        } else {
            self.budget.spend((unmet.len() * (1 + allowed.len()) / 4) as u64)?;
            let width = |row: &&Vec<u64>| -> u32 {
                row.iter().zip(allowed).map(|(a, b)| (a & b).count_ones()).sum()
            };
            rows.min_by_key(width).map(&mut narrow);
        }
        Ok(options)
    }

    fn refuting_row(&mut self, clause: &Clause) -> Result<Option<Vec<u64>>, Exhausted> {
        let mut binding = Binding::default();
        self.budget.spend(100)?;
        let Some((block, mut lanes)) =
            self.samples.counterexample(clause, &mut binding, self.budget)?
        else {
            return Ok(None);
        };
        let bound = clause.occurrences();
        for &slot in self.features.vars.iter().filter(|slot| !bound.contains(slot)) {
            binding.set(slot, self.rng.usize(..block.size(slot.sort)));
        }
        let (mut row, mut work) = (vec![0; self.features.all.len().div_ceil(64)], 0);
        for (index, feature) in self.features.all.iter().enumerate() {
            // The fewer features a row has, the more it tells, so lanes without this one are kept.
            match lanes & !block.truth(&feature.form, &mut binding, lanes) {
                0 => bits::set(&mut row, index),
                without => lanes = without,
            }
            work += 1 + effort(&feature.form);
        }
        self.budget.spend(work)?;
        Ok(Some(row))
    }
}

/// A small state uses one element in many roles. Each role gets a variable of its own, as far
/// as the samples allow.
pub fn split(
    mut clause: Clause,
    samples: &mut Samples,
    budget: &Budget,
) -> Result<Clause, Exhausted> {
    let mut pending = clause.occurrences().into_iter().unique_by(|slot| slot.index).collect_vec();
    let mut highest = 0;
    for form in &mut clause.0 {
        form.rewrite_vars(&mut |slot| {
            highest = highest.max(slot.index);
            Term::Var(slot)
        });
    }
    while let Some(slot) = pending.pop() {
        let count = clause.occurrences().iter().filter(|&&each| each == slot).count();
        let fresh = Slot { index: highest + 1, ..slot };
        for moved in (1..1_u32 << (count.min(MOST_OCCURRENCES) - 1)).map(|set| set << 1) {
            let (mut stronger, mut rest) = (clause.clone(), moved);
            let mut rename = |each| {
                let is_moved = each == slot && rest & 1 != 0;
                rest >>= u32::from(each == slot);
                Term::Var(if is_moved { fresh } else { each })
            };
            stronger.0.iter_mut().for_each(|form| form.rewrite_vars(&mut rename));
            if samples.admit(&stronger, budget)? {
                (clause, highest) = (stronger, fresh.index);
                pending.extend([slot, fresh]);
                break;
            }
        }
    }
    Ok(clause)
}
