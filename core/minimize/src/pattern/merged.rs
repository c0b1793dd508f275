//! One universal invariant for a whole super orbit: the prime orbits that have the same signed
//! symbols and differ only in which of their elements coincide.

use itertools::Itertools;
use orrery_logic::{Element, Exhausted, Ordered, SortId};

use super::constraint::Template;
use super::walk::Evidence;
use super::{Diagram, Pattern, Term, Test};

/// A super orbit with more variables or more orders of its literals is not worth one formula.
const MOST_MERGED_VARIABLES: usize = 7;
const MOST_ARRANGEMENTS: usize = 48;

/// What the primes of one super orbit share: their literals, with the anonymous elements left out.
pub(crate) fn shape(diagram: &Diagram) -> Vec<Test> {
    diagram.tests.iter().map(anonymous).ordered().collect()
}

fn anonymous(test: &Test) -> Test {
    test.map(|term| if let Term::Named(_) = term { term } else { Term::Outer(0) })
}

/// One pattern for a whole super orbit, and one for each case of its constraint.
pub(crate) fn of_super_orbit(
    diagrams: &[&Diagram],
    evidence: Evidence,
) -> Result<Vec<Pattern>, Exhausted> {
    let Some(alignment) = Alignment::new(diagrams) else { return Ok(Vec::new()) };
    let body = Pattern::conjunction(&alignment.sorts, alignment.body);
    let mut template = Template::new(body, evidence);
    let atoms = evidence.atoms();
    let takes_in = |case: &[Test], points: &[Vec<Element>]| {
        points.iter().any(|point| case.iter().all(|test| test.truth(atoms, point) == Some(true)))
    };
    let mut left = alignment.points.iter().collect_vec();
    let mut cases: Vec<Vec<Test>> = Vec::new();
    while let Some(points) = left.pop() {
        let gain = |case: &Vec<Test>| left.iter().filter(|points| takes_in(case, points)).count();
        let mut options = Vec::new();
        for point in points {
            options.extend(template.constraints(point)?);
        }
        if let Some(case) = options.into_iter().min_by_key(|c| (c.len(), left.len() - gain(c))) {
            left.retain(|points| !takes_in(&case, points));
            cases.push(case);
        }
    }
    for at in (0..cases.len()).rev() {
        let case = cases.remove(at);
        let mut own = alignment.points.iter().filter(|points| takes_in(&case, points));
        if own.any(|points| !cases.iter().any(|other| takes_in(other, points))) {
            cases.insert(at, case);
        }
    }
    let mut patterns = cases.iter().map(|case| template.pattern(vec![case.clone()])).collect_vec();
    patterns.extend((cases.len() > 1).then(|| template.pattern(cases)));
    Ok(patterns)
}

/// The orbits of a super orbit, laid over one another so that they share most variables.
struct Alignment {
    sorts: Vec<SortId>,
    body: Vec<Test>,
    /// For each orbit, the values at which the body is its prime. The most generic orbit is last.
    points: Vec<Vec<Vec<Element>>>,
}

/// The element in each argument position, literal after literal.
type Slots = Vec<(SortId, Element)>;

impl Alignment {
    fn new(diagrams: &[&Diagram]) -> Option<Self> {
        let by_size = diagrams.iter().ordered_by_key(|diagram| diagram.sorts.len());
        let orbits: Vec<Vec<Slots>> = by_size.map(|d| arrangements(d)).collect::<Option<_>>()?;
        let mut classes = refine(&vec![0; orbits[0][0].len()], &orbits[orbits.len() - 1][0]);
        for orbit in orbits.iter().rev() {
            let options = orbit.iter().map(|slots| refine(&classes, slots));
            classes = options.min_by_key(|classes| classes.iter().max().copied())?;
        }
        let leaders = (0..classes.len()).unique_by(|&slot| classes[slot]).collect_vec();
        if leaders.len() > MOST_MERGED_VARIABLES {
            return None;
        }
        let mut variables = classes.iter().map(|&class| Term::Outer(class));
        let mut fill = |term| match term {
            Term::Named(_) => term,
            _ => variables.next().expect("a class for each slot"),
        };
        let points_of = |orbit: &Vec<Slots>| {
            let fitting = orbit.iter().filter(|slots| refine(&classes, slots) == classes);
            fitting.map(|slots| leaders.iter().map(|&slot| slots[slot].1).collect()).collect()
        };
        Some(Self {
            sorts: leaders.iter().map(|&slot| orbits[0][0][slot].0).collect(),
            body: shape(diagrams[0]).iter().map(|test| test.map(&mut fill)).collect(),
            points: orbits.iter().map(points_of).collect(),
        })
    }
}

/// The slots of a prime under each order of its like literals.
fn arrangements(diagram: &Diagram) -> Option<Vec<Slots>> {
    let tests = diagram.tests.iter().ordered_by_key(|test| anonymous(test)).collect_vec();
    let like = tests.chunk_by(|a, b| anonymous(a) == anonymous(b));
    let orders = like.map(|run| run.iter().permutations(run.len())).multi_cartesian_product();
    let slot = |term: &Term| match *term {
        Term::Outer(at) => Some((diagram.sorts[at], diagram.values[at])),
        _ => None,
    };
    let slots =
        orders.map(|runs| runs.concat().iter().flat_map(|t| &t.terms).filter_map(slot).collect());
    let all = slots.take(MOST_ARRANGEMENTS + 1).collect_vec();
    (all.len() <= MOST_ARRANGEMENTS).then_some(all)
}

/// Splits the classes whose slots hold different elements, and numbers them as they first occur.
fn refine(classes: &[usize], slots: &Slots) -> Vec<usize> {
    let mut seen = Vec::new();
    let number = |key| {
        seen.iter().position(|other| *other == key).unwrap_or_else(|| {
            seen.push(key);
            seen.len() - 1
        })
    };
    classes.iter().zip(slots).map(number).collect()
}
