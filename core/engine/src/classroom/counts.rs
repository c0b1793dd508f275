//! Predicting how many states or orbits there are.

use std::cmp::Ordering;

use num_bigint::BigUint;
use orrery_api::{ExerciseKind, Sizes, Task};

use super::{Judge, Judged, failed, passed, undecided};

const LONGEST_COUNT: usize = 400;

impl Judge<'_> {
    pub fn counts(self, counts: &[String]) -> Judged {
        for (index, sizes) in self.exercise.sizes.iter().enumerate() {
            let typed = counts.get(index).map_or("", |count| count.trim());
            let count = whole_number(typed)
                .ok_or_else(|| failed(format!("Give a whole number for {sizes}, in digits.")))?;
            let direction = match count.cmp(&self.true_count(sizes)?) {
                Ordering::Less => "few",
                Ordering::Greater => "many",
                Ordering::Equal => continue,
            };
            return Err(failed(format!("At {sizes}, {count} is too {direction}.")));
        }
        Ok(passed(format!("That is right {}.", self.scope())))
    }

    pub fn true_count(self, sizes: &Sizes) -> Judged<BigUint> {
        let report = self.report(&self.exercise.start, Some(sizes), &Task::Explore)?;
        let is_states = self.exercise.kind == ExerciseKind::CountStates;
        let count = if is_states { &report.states } else { &report.orbits };
        let count = count.as_ref().filter(|_| report.complete == Some(true));
        count.and_then(|count| count.parse().ok()).ok_or_else(|| undecided(&report.summary))
    }
}

/// Digits, perhaps in groups of three as any country writes them.
fn whole_number(text: &str) -> Option<BigUint> {
    let groups: Vec<_> = text.split([',', '.', ' ', '\'', '\u{a0}', '\u{202f}']).collect();
    let is_grouped = groups[1..].iter().all(|group| group.len() == 3);
    (is_grouped && text.len() <= LONGEST_COUNT).then(|| groups.concat().parse().ok())?
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_count_may_be_grouped_but_not_fractional() {
        for text in ["10720", "10,720", "10.720", "10 720"] {
            assert_eq!(whole_number(text), Some(10720u32.into()));
        }
        for text in ["", "3.6", "-1", "many"] {
            assert_eq!(whole_number(text), None);
        }
    }
}
