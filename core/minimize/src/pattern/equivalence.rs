//! Atoms of two relations that agree, or disagree, in every state. One of each pair can stay out
//! of the primes, which would otherwise come in a copy for each.

use itertools::Itertools;
use orrery_logic::Exhausted;

use super::walk::Evidence;
use super::{Diagram, Pattern, equalities};
use crate::atoms::{Cube, Literal};

pub(crate) struct Equivalence {
    /// The two ways to break it at one tuple.
    pub cubes: [Cube; 2],
    pub pattern: Pattern,
    /// The atom that the other stands in for.
    pub dropped: usize,
}

/// One for each tuple at which an equivalence holds together with all tuples of the same shape.
pub(crate) fn find(evidence: Evidence) -> Result<Vec<Equivalence>, Exhausted> {
    let (sample, atoms) = (evidence.samples[0], evidence.atoms());
    let is_relation = |&block: &usize| atoms.signature()[atoms.symbols[block]].is_relation();
    let varies = |atom| [true, false].map(|is| Literal::new(atom, is)).map(|l| sample.meets(l, l));
    let mut found: Vec<Equivalence> = Vec::new();
    for (first, second) in atoms.open_blocks().filter(is_relation).tuple_combinations() {
        if atoms.layout.columns(first) != atoms.layout.columns(second) {
            continue;
        }
        let mut level = Vec::new();
        for (kept, dropped) in atoms.layout.range(first).zip(atoms.layout.range(second)) {
            evidence.budget.spend(5 + found.len() as u64 / 8)?;
            if varies(kept) != [true; 2]
                || found.iter().any(|e| [kept, dropped].contains(&e.dropped))
            {
                continue;
            }
            for agrees in [true, false] {
                let [a, b] = [Literal::new(kept, true), Literal::new(dropped, !agrees)];
                if !sample.meets(a, b)
                    && !sample.meets(!a, !b)
                    && let Some(pattern) = generalise(Diagram::new(atoms, &[a, b]), evidence)?
                {
                    let cubes = [[a, b], [!a, !b]].map(|cube| Cube::from_slice(&cube));
                    level.push(Equivalence { cubes, pattern, dropped });
                }
            }
        }
        found.append(&mut level);
    }
    Ok(found)
}

/// Keeps the variables apart only if that is needed.
fn generalise(diagram: Diagram, evidence: Evidence) -> Result<Option<Pattern>, Exhausted> {
    let Diagram { sorts, tests, .. } = diagram;
    let opposite = tests.iter().map(|test| test.clone().is(!test.holds)).collect();
    let apart = equalities(&sorts).map(|test| test.is(false));
    for conditions in [Vec::new(), apart.collect()] {
        let mut pattern = Pattern::conjunction(&sorts, conditions);
        pattern.factors.insert(0, vec![tests.clone(), Vec::clone(&opposite)]);
        if evidence.allows(&pattern)? {
            return Ok(Some(pattern));
        }
    }
    Ok(None)
}
