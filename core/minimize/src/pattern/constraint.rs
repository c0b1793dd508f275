//! The cheapest constraint, of equalities, membership and order, that keeps a pattern out of every
//! sampled state.
//!
//! It is a hitting set. Each way in which the pattern does occur in a state must differ from the
//! prime in one of its tests. All other ways are free to fall on either side.

use itertools::Itertools;
use orrery_logic::{Element, Exhausted, SortId};

use super::walk::Evidence;
use super::{Diagram, Factor, Pattern, Term, Test, equalities, fact_tests};
use crate::atoms::Atoms;
use crate::hitting;

const MOST_TIED_CONSTRAINTS: usize = 6;

/// The cheapest universal patterns that take in one prime orbit, with no variables but its own.
pub(crate) fn universal(diagram: &Diagram, evidence: Evidence) -> Result<Vec<Pattern>, Exhausted> {
    Template::new(diagram.pattern(), evidence).patterns(&diagram.values)
}

/// The same with further variables, for a prime whose own elements are not enough.
pub(crate) fn universal_with_bystanders(
    diagram: &Diagram,
    evidence: Evidence,
) -> Result<Vec<Pattern>, Exhausted> {
    let atoms = evidence.atoms();
    let mut wider = with_bystanders(diagram, atoms);
    if evidence.samples.len() > 1 {
        // The prime may also be unreachable only where there are enough other elements.
        diagram.sorts.iter().for_each(|&sort| wider.mention_all(atoms, sort));
    }
    // In an order, a chain of strict steps places every bystander.
    let is_useful = |test: &Test| {
        let is_placed = |term: &Term| {
            matches!(*term, Term::Outer(at) if at >= diagram.sorts.len()
                && atoms.instance.orders().iter().any(|order| order.sort == wider.sorts[at]))
        };
        !test.terms.iter().any(is_placed)
            || matches!(test.terms[..], [Term::Outer(above), Term::Outer(below)]
                if test.symbol.is_some() && wider.values[above] == wider.values[below] + 1)
    };
    let questions = questions(atoms, &wider.sorts).into_iter().filter(is_useful).collect();
    Template { questions, ..Template::new(wider.pattern(), evidence) }.patterns(&wider.values)
}

/// Facts about a prime's own elements may not settle it: what lies between them in an order
/// matters too, or which nodes its quorums share.
fn with_bystanders(diagram: &Diagram, atoms: &Atoms) -> Diagram {
    let mut wider = diagram.clone();
    let uses = |sort, least| diagram.variables_of(sort).len() >= least;
    let quorums = atoms.instance.majorities().iter().filter(|quorum| uses(quorum.sort, 2));
    let orders = atoms.instance.orders().iter().filter(|order| uses(order.sort, 1));
    for sort in quorums.map(|quorum| quorum.of).chain(orders.map(|order| order.sort)) {
        wider.mention_all(atoms, sort);
    }
    wider
}

/// `pattern` under all that is true of the prime, which needs no states to be sound.
pub(crate) fn verbatim(pattern: Pattern, diagram: &Diagram, atoms: &Atoms) -> Pattern {
    let wider = with_bystanders(diagram, atoms);
    let is_needed = |term: &Term| pattern.mentions(*term) || !atoms.fact_blocks().is_empty();
    let asked =
        questions(atoms, &wider.sorts).into_iter().filter(|t| t.terms.iter().all(is_needed));
    let answers = asked.map(|test| test.as_at(atoms, &wider.values)).collect();
    Pattern { outer: wider.sorts, ..pattern }.and_any(vec![answers])
}

/// All that a constraint can ask about variables of these sorts.
fn questions(atoms: &Atoms, sorts: &[SortId]) -> Vec<Test> {
    fact_tests(atoms, sorts).into_iter().chain(equalities(sorts)).collect()
}

/// A pattern without its constraint, and what has been learnt about where it occurs.
pub(crate) struct Template<'a> {
    body: Pattern,
    evidence: Evidence<'a>,
    questions: Vec<Test>,
    /// The answers to the questions, for each occurrence found in a sampled state.
    occurrences: Vec<Vec<Option<bool>>>,
}

impl<'a> Template<'a> {
    pub fn new(body: Pattern, evidence: Evidence<'a>) -> Self {
        let mut questions = questions(evidence.atoms(), &body.outer);
        questions.retain(|test| test.terms.iter().all(|&term| body.mentions(term)));
        Self { body, evidence, questions, occurrences: Vec::new() }
    }

    pub fn pattern(&self, cases: Factor) -> Pattern {
        self.body.clone().and_any(cases).unified()
    }

    /// The cheapest sound patterns that take in `point`.
    pub fn patterns(&mut self, point: &[Element]) -> Result<Vec<Pattern>, Exhausted> {
        Ok(self.constraints(point)?.into_iter().map(|tests| self.pattern(vec![tests])).collect())
    }

    fn answers(&self, atoms: &Atoms, values: &[Element]) -> Vec<Option<bool>> {
        self.questions.iter().map(|test| test.truth(atoms, values)).collect()
    }

    /// The cheapest conjunctions that are true at `point` and at no occurrence.
    pub fn constraints(&mut self, point: &[Element]) -> Result<Vec<Vec<Test>>, Exhausted> {
        let (atoms, budget) = (self.evidence.atoms(), self.evidence.budget);
        let own = self.answers(atoms, point);
        let differences = |other: &Vec<Option<bool>>| {
            own.iter()
                .zip(other)
                .positions(|(own, other)| other.is_some() && own != other)
                .collect()
        };
        let bystanders =
            |test: &Test| test.terms.iter().filter(|&&t| !self.body.mentions(t)).count();
        let costs = self.questions.iter().map(|test| 1 + bystanders(test)).collect_vec();
        loop {
            let rows = self.occurrences.iter().map(differences).collect_vec();
            let mut sound = Vec::new();
            for set in hitting::cheapest(&rows, &costs, MOST_TIED_CONSTRAINTS, budget)? {
                let tests =
                    set.iter().map(|&at| self.questions[at].as_at(atoms, point)).collect_vec();
                match self.evidence.against(&self.body.clone().and_any(vec![tests.clone()]))? {
                    Some((atoms, values)) => self.occurrences.push(self.answers(atoms, &values)),
                    None => sound.push(tests),
                }
            }
            if !sound.is_empty() || self.occurrences.len() == rows.len() {
                return Ok(sound);
            }
        }
    }
}
