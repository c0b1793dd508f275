//! Quantifier patterns: families of cubes, written without naming elements, so that one pattern
//! has a meaning at every size. An invariant is the negation of a pattern.

pub(crate) mod constraint;
pub(crate) mod equivalence;
pub(crate) mod existential;
mod formula;
pub(crate) mod merged;
pub(crate) mod walk;

use itertools::Itertools;
use orrery_logic::{Element, SortId, SymbolId};
use smallvec::SmallVec;

use crate::atoms::{Atoms, Literal};
pub use formula::cost;
pub(crate) use formula::{renamed, with_nested_terms};

/// A universal formula with more valuations than this is long, and slow to ground.
const FEW_VALUATIONS: usize = 20_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Term {
    /// Stands for some element: universal in the invariant.
    Outer(usize),
    /// Stands for every element: existential in the invariant.
    Inner(usize),
    /// A member of `bool` or of an enumerated sort.
    Named(Element),
}

/// A literal over variables. The value of a function is its last term.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Test {
    /// `None` compares the two terms.
    pub symbol: Option<SymbolId>,
    pub holds: bool,
    pub terms: SmallVec<[Term; 3]>,
}

impl Test {
    pub fn equal(a: Term, b: Term) -> Self {
        Self { symbol: None, holds: true, terms: SmallVec::from_slice(&[a.min(b), a.max(b)]) }
    }

    pub fn is(self, holds: bool) -> Self {
        Self { holds, ..self }
    }

    /// The test or its negation, whichever is true of these values.
    pub fn as_at(&self, atoms: &Atoms, values: &[Element]) -> Self {
        self.clone().is(self.holds == (self.truth(atoms, values) == Some(true)))
    }

    pub fn map(&self, rename: impl FnMut(Term) -> Term) -> Self {
        Self { terms: self.terms.iter().copied().map(rename).collect(), ..*self }
    }

    pub fn replace(&self, from: Term, to: Term) -> Self {
        self.map(|term| if term == from { to } else { term })
    }

    /// The inner variables that it mentions, without repeats.
    pub fn inner(&self) -> impl Iterator<Item = Term> {
        let terms = self.terms.iter().enumerate();
        let first = terms.filter(|&(at, term)| !self.terms[..at].contains(term));
        first.map(|(_, &term)| term).filter(|term| matches!(term, Term::Inner(_)))
    }

    /// `None` unless the instance decides it.
    pub fn truth(&self, atoms: &Atoms, values: &[Element]) -> Option<bool> {
        let value = |term: &Term| match *term {
            Term::Outer(variable) => Some(values[variable]),
            Term::Named(element) => Some(element),
            Term::Inner(_) => None,
        };
        let tuple: SmallVec<[Element; 4]> = self.terms.iter().map(value).collect::<Option<_>>()?;
        let is = match self.symbol {
            None => tuple[0] == tuple[1],
            Some(symbol) => atoms.fact(atoms.layout.atom(atoms.block_of(symbol), &tuple))?,
        };
        Some(is == self.holds)
    }
}

/// For all values of the inner variables, all tests of one of these cases pass.
pub(crate) type Factor = Vec<Vec<Test>>;

/// For some values of the outer variables, every factor holds. Variables that no test mentions
/// do not count.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Pattern {
    pub outer: Vec<SortId>,
    pub inner: Vec<SortId>,
    pub factors: Vec<Factor>,
}

impl Pattern {
    pub fn conjunction(outer: &[SortId], tests: impl IntoIterator<Item = Test>) -> Self {
        let factors = tests.into_iter().map(|test| vec![vec![test]]).collect();
        Self { outer: outer.to_vec(), inner: Vec::new(), factors }
    }

    /// Adds a factor. The tests that its cases share become factors of their own, which says
    /// the same in fewer atoms.
    pub fn and_any(mut self, mut cases: Factor) -> Self {
        for test in cases[0].clone() {
            if cases.iter().all(|case| case.contains(&test)) {
                cases.iter_mut().for_each(|case| case.retain(|other| *other != test));
                self.factors.push(vec![vec![test]]);
            }
        }
        if cases.iter().all(|case| !case.is_empty()) {
            self.factors.push(cases);
        }
        self
    }

    /// Uses one variable in place of two that must be equal.
    pub fn unified(mut self) -> Self {
        let is_equation =
            |factor: &Factor| only(factor).is_some_and(|t| t.symbol.is_none() && t.holds);
        while let Some(at) = self.factors.iter().position(is_equation) {
            let terms = self.factors.remove(at)[0][0].terms.clone();
            for test in self.factors.iter_mut().flatten().flatten() {
                *test = test.replace(terms[1], terms[0]);
            }
        }
        self.factors = self.factors.into_iter().unique().collect();
        self
    }

    pub fn tests(&self) -> impl Iterator<Item = &Test> {
        self.factors.iter().flatten().flatten()
    }

    pub fn mentions(&self, term: Term) -> bool {
        self.tests().any(|test| test.terms.contains(&term))
    }
}

/// The test of a factor that has just one.
fn only(factor: &Factor) -> Option<&Test> {
    factor.iter().flatten().exactly_one().ok()
}

/// A cube with an outer variable for each of its anonymous elements.
#[derive(Clone)]
pub(crate) struct Diagram {
    pub sorts: Vec<SortId>,
    pub values: Vec<Element>,
    /// In the order of the cube.
    pub tests: Vec<Test>,
}

impl Diagram {
    pub fn new(atoms: &Atoms, cube: &[Literal]) -> Self {
        let mut diagram = Self { sorts: Vec::new(), values: Vec::new(), tests: Vec::new() };
        for literal in cube {
            let (block, tuple) = atoms.layout.tuple(literal.atom());
            let term = |(&sort, element): (&SortId, Element)| match atoms.is_anonymous(sort) {
                true => diagram.variable(sort, element),
                false => Term::Named(element),
            };
            let terms = atoms.layout.columns(block).iter().zip(tuple).map(term).collect();
            let symbol = Some(atoms.symbols[block]);
            diagram.tests.push(Test { symbol, holds: literal.holds(), terms });
        }
        diagram
    }

    /// With no constraint, so that its variables may coincide.
    pub fn pattern(&self) -> Pattern {
        Pattern::conjunction(&self.sorts, self.tests.iter().cloned())
    }

    /// The variable for an element, which is added if it is new.
    pub fn variable(&mut self, sort: SortId, element: Element) -> Term {
        let known = self.sorts.iter().zip(&self.values).position(|v| v == (&sort, &element));
        Term::Outer(known.unwrap_or_else(|| {
            self.sorts.push(sort);
            self.values.push(element);
            self.sorts.len() - 1
        }))
    }

    /// Gives a variable to the elements of `sort` that the cube does not mention, too.
    pub fn mention_all(&mut self, atoms: &Atoms, sort: SortId) {
        for element in 0..atoms.instance.size(sort) as Element {
            self.variable(sort, element);
        }
    }

    /// Whether its variables, but for those of one sort, have few values up to symmetry.
    pub fn is_small(&self, atoms: &Atoms, except: Option<SortId>) -> bool {
        let choices = |(at, &sort): (usize, &SortId)| {
            let earlier = self.sorts[..at].iter().filter(|&&other| other == sort).count();
            let size = atoms.instance.size(sort);
            if atoms.instance.is_permuted(sort) { size.min(earlier + 1) } else { size }
        };
        let counted = self.sorts.iter().enumerate().filter(|&(_, &sort)| Some(sort) != except);
        counted.map(choices).fold(1, usize::saturating_mul) <= FEW_VALUATIONS
    }

    pub fn variables_of(&self, sort: SortId) -> Vec<usize> {
        self.sorts.iter().positions(|&other| other == sort).collect()
    }
}

/// Every fact that can be asked about variables of these sorts.
fn fact_tests(atoms: &Atoms, sorts: &[SortId]) -> Vec<Test> {
    let variables_of = |sort: &SortId| sorts.iter().positions(|s| s == sort).collect_vec();
    let of_block = |block: usize| {
        let tuples = atoms.layout.columns(block).iter().map(variables_of).multi_cartesian_product();
        tuples.filter(|tuple| tuple.iter().all_unique()).map(move |tuple| Test {
            symbol: Some(atoms.symbols[block]),
            holds: true,
            terms: tuple.into_iter().map(Term::Outer).collect(),
        })
    };
    atoms.fact_blocks().flat_map(of_block).collect()
}

/// Every comparison of two variables of these sorts.
fn equalities(sorts: &[SortId]) -> impl Iterator<Item = Test> {
    let pairs = (0..sorts.len()).tuple_combinations().filter(|&(a, b)| sorts[a] == sorts[b]);
    pairs.map(|(a, b)| Test::equal(Term::Outer(a), Term::Outer(b)))
}
