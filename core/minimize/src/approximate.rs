//! Short clauses that are true of every sampled state. They bound the reachable states from above
//! where no formula describes them exactly, and they are the raw material of proofs.

use std::iter::once;

use itertools::Itertools;
use orrery_finite::Instance;
use orrery_logic::{Budget, Exhausted, Ordered, SortId};

use crate::atoms::{Atoms, Cube, GroundLiteral, Literal};
use crate::background::Background;
use crate::candidates::{Breadth, Candidate};
use crate::lift::Vocabulary;
use crate::minimum::Harvest;
use crate::pattern::walk::{Evidence, Family, Images};
use crate::pattern::{self, Diagram, Pattern, constraint, existential};
use crate::primes::Scope;
use crate::{Clause, Error, Sample};

/// Up to this length, a prime that another size refutes is lengthened until it is true.
pub(crate) const GUARANTEED_LITERALS: usize = 3;

/// Universal clauses that are true in all the samples, cheapest first. They are read from the
/// first, and have at most `literals` literals besides equalities, membership and order. At the size
/// of the first, they imply every clause of up to three literals that is true in all.
pub fn true_clauses(
    samples: &[&Sample],
    literals: usize,
    budget: &Budget,
) -> Result<Vec<Clause>, Error> {
    let vocabulary = Vocabulary::plain(samples[0].atoms.signature());
    let found = short_clauses(Evidence { samples, budget }, literals, vocabulary)?;
    Ok(found.into_iter().map(|(_, clause)| clause).collect())
}

/// Formulas that exclude the orbit of `cube` and, at this size, nothing that it does not. The
/// plain universal one comes first, and then those with an existential.
pub fn quantify(
    instance: &Instance,
    cube: &[GroundLiteral],
    budget: &Budget,
) -> Result<Vec<Clause>, Error> {
    let atoms = Atoms::new(instance, budget)?;
    let cube: Cube = cube.iter().filter_map(|ground| atoms.literal(ground)).ordered().collect();
    let diagram = Diagram::new(&atoms, &cube);
    let clause = |pattern: Pattern| {
        let formula = pattern.invariant(atoms.signature());
        Clause { cost: pattern::cost(&formula, atoms.signature()), formula, primes: Vec::new() }
    };
    let patterns = once(diagram.pattern()).chain(existential::uniform(&diagram, &atoms));
    Ok(patterns.map(|pattern| clause(constraint::verbatim(pattern, &diagram, &atoms))).collect())
}

pub(crate) fn short_clauses(
    evidence: Evidence,
    longest: usize,
    vocabulary: Vocabulary,
) -> Result<Vec<(Pattern, Clause)>, Exhausted> {
    let atoms = evidence.atoms();
    let mut background = Background::new(atoms);
    let (mut usable, mut banned) = (Vec::new(), Vec::new());
    for literal in (0..2 * atoms.len()).map(Literal::from_index) {
        let is_lifted = vocabulary.is_lifted(atoms.describe(literal).symbol);
        let is_spare = is_lifted || is_needless_denial(literal, evidence, &mut background)?;
        if is_spare { banned.push(literal) } else { usable.push(literal) }
    }
    let mut harvest = Harvest::new(evidence, Scope { longest, banned })?;
    let is_thorough = longest <= GUARANTEED_LITERALS;
    let breadth = if is_thorough { Breadth::Universal } else { Breadth::Plain };
    let mut lengthened = 0;
    loop {
        let (candidates, _) = harvest.candidates(breadth, vocabulary)?;
        let known = harvest.primes.orbits.len();
        let covered = candidates.iter().flat_map(|c| &c.orbits).ordered().dedup().collect_vec();
        let refuted = (lengthened..known).filter(|orbit| covered.binary_search(&orbit).is_err());
        let cubes = refuted.map(|orbit| harvest.primes.orbits[orbit][0].clone());
        let short = cubes.filter(|cube| is_thorough && cube.len() < longest);
        for (cube, literal) in short.collect_vec().iter().cartesian_product(&usable) {
            let longer: Cube = cube.iter().chain([literal]).copied().ordered().dedup().collect();
            let mut parts = longer.iter().copied().powerset();
            let is_covered = |orbit: usize| covered.binary_search(&&orbit).is_ok();
            if harvest.primes.orbit_of(&longer).is_none()
                && !parts.any(|part| harvest.primes.orbit_of(&part).is_some_and(is_covered))
                && background.admits(&longer, evidence.budget)?
            {
                harvest.primes.add(longer, atoms, evidence.budget)?;
            }
        }
        if harvest.primes.orbits.len() == known {
            let finish = |candidate: Candidate| {
                let mut clause = candidate.clause(&harvest.primes, atoms, vocabulary);
                clause.formula = pattern::renamed(
                    &pattern::with_nested_terms(&clause.formula),
                    atoms.signature(),
                );
                clause.cost = pattern::cost(&clause.formula, atoms.signature());
                (candidate.pattern, clause)
            };
            return Ok(candidates
                .into_iter()
                .map(finish)
                .ordered_by_key(|(_, c)| c.cost)
                .collect());
        }
        lengthened = known;
    }
}

/// Whether positive literals say the same in cubes that are no longer: the other values of a
/// function, or `btw(a, c, b)` in place of `~btw(a, b, c)` on a ring.
fn is_needless_denial(
    literal: Literal,
    evidence: Evidence,
    background: &mut Background,
) -> Result<bool, Exhausted> {
    let (sample, atoms, budget) = (evidence.samples[0], evidence.atoms(), evidence.budget);
    let result = atoms.cell(literal.atom()).result;
    if literal.holds() || result != SortId::BOOL {
        return Ok(!literal.holds() && atoms.is_anonymous(result));
    }
    let table = atoms.layout.range(atoms.layout.tuple(literal.atom()).0);
    budget.spend(table.len() as u64)?;
    for other in table.map(|atom| Literal::new(atom, true)) {
        if sample.column(other) == sample.column(literal)
            && !background.admits(&[literal, !other], budget)?
            && !background.admits(&[!literal, other], budget)?
        {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Drops each clause that the ones kept before it imply at every sampled size.
pub(crate) fn without_consequences(
    clauses: Vec<(Pattern, Clause)>,
    Evidence { samples, budget }: Evidence,
) -> Result<Vec<Clause>, Exhausted> {
    let mut backgrounds = samples.iter().map(|sample| Background::new(&sample.atoms)).collect_vec();
    let mut kept = Vec::new();
    for (pattern, clause) in clauses {
        let families = samples.iter().map(|sample| Family::new(&pattern, &sample.atoms));
        let families = families.collect_vec();
        let mut is_news = false;
        for (family, background) in families.iter().zip(&mut backgrounds) {
            let mut cubes = Vec::new();
            if !is_news {
                family.for_each(Images::Few, budget, |cube| cubes.push(Cube::from_slice(cube)))?;
            }
            for cube in cubes {
                is_news = is_news || background.admits(&cube, budget)?;
            }
        }
        if is_news {
            for (family, background) in families.iter().zip(&mut backgrounds) {
                let switch = background.exclude(family, budget)?;
                background.solver.add_clause([switch]);
            }
            kept.push(clause);
        }
    }
    Ok(kept)
}
