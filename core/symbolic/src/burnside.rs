//! Counting orbits without finding them. By Burnside's lemma, their number is the mean, over the
//! group, of the number of states that a permutation fixes. Permutations with the same cycle
//! lengths in each sort fix equally many, so one of each kind is enough.

use itertools::Itertools;
use num_bigint::BigUint;
use orrery_finite::{Instance, Permutation};
use orrery_logic::{Element, Exhausted, Reorder};

use crate::Space;
use crate::bdd::Bdd;
use crate::encoding::Encoding;

/// The kinds of permutation grow faster than any power of a sort's size.
const MOST_KINDS: usize = 20_000;

/// Cycle lengths by sort id, longest first. A sort that is not permuted has none.
type Kind = Vec<Vec<usize>>;

/// `None` if there are too many.
pub fn kinds(instance: &Instance) -> Option<Vec<Kind>> {
    let by_sort = instance.protocol().signature.sort_ids().map(|sort| {
        let moved = if instance.is_permuted(sort) { instance.size(sort) } else { 0 };
        partitions(moved).take(MOST_KINDS + 1).collect_vec()
    });
    let kinds = by_sort.multi_cartesian_product().take(MOST_KINDS + 1).collect_vec();
    (kinds.len() <= MOST_KINDS).then_some(kinds)
}

fn partitions(total: usize) -> impl Iterator<Item = Vec<usize>> {
    let first = if total == 0 { vec![] } else { vec![total] };
    std::iter::successors(Some(first), move |parts| {
        let shortened = parts.iter().rposition(|&part| part > 1)?;
        let (mut next, longest) = (parts[..shortened].to_vec(), parts[shortened] - 1);
        let rest = total - next.iter().sum::<usize>();
        next.extend(std::iter::repeat_n(longest, rest / longest));
        next.extend(Some(rest % longest).filter(|&part| part > 0));
        Some(next)
    })
}

/// How many permutations commute with one of this kind.
fn centraliser_order(kind: &Kind) -> BigUint {
    let runs = kind.iter().flat_map(|lengths| lengths.iter().dedup_with_count());
    runs.flat_map(|(count, &length)| (1..=count).map(move |nth| nth * length)).product()
}

fn example_of(kind: &Kind, instance: &Instance) -> Permutation {
    let images = kind.iter().map(|lengths| {
        let mut images = Vec::new();
        for &length in lengths {
            let start = images.len();
            images.extend((1..=length).map(|step| (start + step % length) as Element));
        }
        images
    });
    instance.permutation(images.collect())
}

pub fn orbits(space: &mut Space, mut states: Bdd) -> Result<BigUint, Exhausted> {
    let instance = space.encoding.instance.clone();
    let group_order = instance.group_order();
    let mut fixed_in_all = BigUint::ZERO;
    for kind in kinds(&instance).ok_or(Exhausted::Work)? {
        let fixed = count_fixed(&mut space.encoding, states, &example_of(&kind, &instance))?;
        fixed_in_all += fixed * (&group_order / centraliser_order(&kind));
        space.tidy([&mut states]);
    }
    Ok(fixed_in_all / group_order)
}

/// A state is fixed if it is constant on each cycle of atoms.
fn count_fixed(
    encoding: &mut Encoding,
    mut states: Bdd,
    permutation: &Permutation,
) -> Result<BigUint, Exhausted> {
    let instance = encoding.instance.clone();
    let mut seen = vec![false; encoding.atoms()];
    let mut cycles = Vec::new();
    for first in 0..seen.len() {
        let (mut atom, mut levels) = (first, Vec::new());
        while !std::mem::replace(&mut seen[atom], true) {
            levels.push(encoding.level(atom));
            atom = instance.layout().permute_atom(permutation, atom);
        }
        levels.order();
        cycles.extend((!levels.is_empty()).then_some(levels));
    }
    cycles.order();
    let store = &mut encoding.store;
    for levels in cycles.iter().filter(|levels| levels.len() > 1) {
        let all_true = store.cube(levels.iter().map(|&level| (level, true)))?;
        let all_false = store.cube(levels.iter().map(|&level| (level, false)))?;
        let followers = store.cube(levels[1..].iter().map(|&level| (level, true)))?;
        let constant = store.or(all_true, all_false)?;
        let tied = store.and(states, constant)?;
        states = store.exists(tied, followers)?;
    }
    Ok(store.count(states, cycles.len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_kinds_of_permutation_make_up_the_group() {
        assert_eq!(partitions(10).count(), 42);
        let sizes = partitions(6).map(|lengths| 720u32 / centraliser_order(&vec![lengths]));
        assert_eq!(sizes.sum::<BigUint>(), 720u32.into());
    }
}
