//! The meaning of a pattern at one size: the ground cubes that it stands for.

use std::ops::ControlFlow::{self, Break, Continue};

use itertools::Itertools;
use orrery_logic::{Budget, Element, Exhausted, Reorder};
use smallvec::SmallVec;

use super::{Factor, Pattern, Term, Test};
use crate::atoms::{Atoms, Cube, Literal};
use crate::sample::Sample;

const WORK_BATCH: u64 = 1 << 10;

/// A test with its inner variables filled in, as a number that the outer ones add to: an atom,
/// or for a comparison the difference of its sides.
struct Check {
    is_comparison: bool,
    holds: bool,
    base: isize,
    strides: SmallVec<[(usize, isize); 3]>,
}

/// One factor at one value of its inner variables.
type Choice = SmallVec<[SmallVec<[Check; 1]>; 1]>;

/// A pattern, compiled for one instance.
pub(crate) struct Family<'a> {
    atoms: &'a Atoms,
    /// For each outer variable, how many values it takes, and its sort if that is permuted.
    ranges: Vec<(Element, Option<usize>)>,
    /// `stages[k]` can be decided once `k` outer variables have values.
    stages: Vec<Vec<Choice>>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Images {
    All,
    /// At least one cube of each orbit.
    Few,
}

impl<'a> Family<'a> {
    pub fn new(pattern: &Pattern, atoms: &'a Atoms) -> Self {
        let instance = &atoms.instance;
        let range = |(variable, &sort)| match pattern.mentions(Term::Outer(variable)) {
            true => {
                (instance.size(sort) as Element, instance.is_permuted(sort).then(|| sort.index()))
            }
            false => (1, None),
        };
        let ranges = pattern.outer.iter().enumerate().map(range).collect_vec();
        let mut stages = (0..=ranges.len()).map(|_| Vec::new()).collect_vec();
        for factor in &pattern.factors {
            let terms = factor.iter().flatten().flat_map(|test| &test.terms);
            let stage = terms.map(|term| if let Term::Outer(at) = term { at + 1 } else { 0 }).max();
            add_choices(pattern, factor, atoms, &mut stages[stage.unwrap_or(0)]);
        }
        // Branching comes last, when the forced literals have ruled out what they can.
        stages.iter_mut().for_each(|stage| stage.order_by_key(|choice| choice.len()));
        Self { atoms, ranges, stages }
    }

    /// Passes each cube to `visit`, in ascending order of its literals. A cube may come twice.
    pub fn for_each(
        &self,
        images: Images,
        budget: &Budget,
        mut visit: impl FnMut(&[Literal]),
    ) -> Result<(), Exhausted> {
        let sorted = |cube: &[Literal]| {
            let mut cube = Cube::from_slice(cube);
            cube.sort_unstable();
            visit(&cube);
            false
        };
        self.search(images, budget, |_, _| true, sorted).map(drop)
    }

    /// Whether the state in which these literals are true has one of the cubes.
    pub fn occurs_in(&self, state: &[bool], budget: &Budget) -> Result<bool, Exhausted> {
        let is_true = |_, literal: Literal| state[literal.index()];
        Ok(self.search(Images::All, budget, is_true, |_| true)?.is_some())
    }

    /// Values of the outer variables under which some sampled state has one of the cubes.
    pub fn witness(
        &self,
        sample: &Sample,
        budget: &Budget,
    ) -> Result<Option<Vec<Element>>, Exhausted> {
        // For each prefix of the cube in turn, the rows that meet it.
        let mut rows = sample.all_rows();
        let words = rows.len();
        let mut pushes = 0;
        let meets_a_row = |depth: usize, literal| {
            pushes += 1;
            if rows.len() < (depth + 2) * words {
                rows.resize((depth + 2) * words, 0);
            }
            let (before, after) = rows[depth * words..].split_at_mut(words);
            let mut any = 0;
            for ((next, row), column) in after.iter_mut().zip(before).zip(sample.column(literal)) {
                *next = *row & column;
                any |= *next;
            }
            any != 0
        };
        let witness = self.search(Images::Few, budget, meets_a_row, |_| true)?;
        budget.spend(pushes * words as u64 / 16)?;
        Ok(witness)
    }

    /// `admits` may refuse the literal at each position of a cube, and `accepts` ends the search.
    fn search(
        &self,
        images: Images,
        budget: &Budget,
        admits: impl FnMut(usize, Literal) -> bool,
        accepts: impl FnMut(&[Literal]) -> bool,
    ) -> Result<Option<Vec<Element>>, Exhausted> {
        let (values, cube) = (vec![0; self.ranges.len()], Vec::new());
        let mut walk =
            Walk { family: self, images, budget, admits, accepts, values, cube, work: 30 };
        let flow = walk.choose(0, 0);
        budget.spend(walk.work)?;
        flow.break_value().map(|end| end.map(|()| walk.values)).transpose()
    }
}

fn add_choices(pattern: &Pattern, factor: &Factor, atoms: &Atoms, choices: &mut Vec<Choice>) {
    let mut inner = vec![0; pattern.inner.len()];
    let is_mentioned =
        |at: &usize| factor.iter().flatten().any(|t| t.terms.contains(&Term::Inner(*at)));
    let mentioned = (0..inner.len()).filter(is_mentioned).collect_vec();
    loop {
        let checks = |case: &Vec<Test>| case.iter().map(|t| compile(t, &inner, atoms)).collect();
        choices.push(factor.iter().map(checks).collect());
        let advance = |&at: &usize| {
            inner[at] = (inner[at] + 1) % atoms.instance.size(pattern.inner[at]);
            inner[at] != 0
        };
        if !mentioned.iter().any(advance) {
            return;
        }
    }
}

fn compile(test: &Test, inner: &[usize], atoms: &Atoms) -> Check {
    let block = test.symbol.map(|symbol| atoms.block_of(symbol));
    let base = block.map_or(0, |block| atoms.layout.range(block).start as isize);
    let mut check =
        Check { is_comparison: block.is_none(), holds: test.holds, base, strides: SmallVec::new() };
    let mut stride = 1;
    for (column, term) in test.terms.iter().enumerate().rev() {
        match *term {
            Term::Outer(at) => check.strides.push((at, stride)),
            Term::Inner(at) => check.base += stride * inner[at] as isize,
            Term::Named(element) => check.base += stride * element as isize,
        }
        stride *=
            block.map_or(-1, |b| atoms.instance.size(atoms.layout.columns(b)[column]) as isize);
    }
    check
}

enum Ground {
    Decided(bool),
    Open(Literal),
}

type Flow = ControlFlow<Result<(), Exhausted>>;

struct Walk<'a, A, B> {
    family: &'a Family<'a>,
    images: Images,
    budget: &'a Budget,
    admits: A,
    accepts: B,
    values: Vec<Element>,
    cube: Vec<Literal>,
    work: u64,
}

impl<A: FnMut(usize, Literal) -> bool, B: FnMut(&[Literal]) -> bool> Walk<'_, A, B> {
    fn bind(&mut self, variable: usize) -> Flow {
        let Some(&(mut count, sort)) = self.family.ranges.get(variable) else {
            self.work += 5;
            return if (self.accepts)(&self.cube) { Break(Ok(())) } else { Continue(()) };
        };
        if self.images == Images::Few && sort.is_some() {
            // The elements that no variable has taken yet are interchangeable.
            let earlier = (0..variable).filter(|&other| self.family.ranges[other].1 == sort);
            count = count.min(earlier.map(|other| self.values[other] + 2).max().unwrap_or(1));
        }
        let length = self.cube.len();
        for value in 0..count {
            self.values[variable] = value;
            self.choose(variable + 1, 0)?;
            self.cube.truncate(length);
        }
        Continue(())
    }

    fn choose(&mut self, stage: usize, first: usize) -> Flow {
        if self.work > WORK_BATCH
            && let Err(exhausted) = self.budget.spend(std::mem::take(&mut self.work))
        {
            return Break(Err(exhausted));
        }
        self.work += 1;
        for (at, choice) in self.family.stages[stage].iter().enumerate().skip(first) {
            if let [case] = &choice[..] {
                if !self.assume(case) {
                    return Continue(());
                }
            } else if !choice.iter().any(|case| self.is_given(case)) {
                let length = self.cube.len();
                for case in choice {
                    if self.assume(case) {
                        self.choose(stage, at + 1)?;
                    }
                    self.cube.truncate(length);
                }
                return Continue(());
            }
        }
        self.bind(stage)
    }

    fn is_given(&self, case: &[Check]) -> bool {
        case.iter().all(|check| match self.ground(check) {
            Ground::Decided(is_true) => is_true,
            Ground::Open(literal) => self.cube.contains(&literal),
        })
    }

    fn assume(&mut self, case: &[Check]) -> bool {
        self.work += 1 + self.cube.len() as u64 / 4;
        case.iter().all(|check| match self.ground(check) {
            Ground::Decided(is_true) => is_true,
            Ground::Open(literal) if self.cube.contains(&literal) => true,
            Ground::Open(literal) => {
                let clashes =
                    self.cube.iter().any(|&other| self.family.atoms.clash(literal, other));
                self.cube.push(literal);
                !clashes && (self.admits)(self.cube.len() - 1, literal)
            }
        })
    }

    fn ground(&self, check: &Check) -> Ground {
        let offsets = check.strides.iter().map(|&(at, stride)| self.values[at] as isize * stride);
        let number = check.base + offsets.sum::<isize>();
        if check.is_comparison {
            return Ground::Decided((number == 0) == check.holds);
        }
        match self.family.atoms.fact(number as usize) {
            Some(is) => Ground::Decided(is == check.holds),
            None => Ground::Open(Literal::new(number as usize, check.holds)),
        }
    }
}

/// The states that an invariant must not exclude. Cubes come from the first sample.
#[derive(Clone, Copy)]
pub(crate) struct Evidence<'a> {
    pub samples: &'a [&'a Sample],
    pub budget: &'a Budget,
}

impl<'a> Evidence<'a> {
    pub fn atoms(self) -> &'a Atoms {
        &self.samples[0].atoms
    }

    /// An instance and values at which `pattern` occurs in a sampled state.
    pub fn against(
        self,
        pattern: &Pattern,
    ) -> Result<Option<(&'a Atoms, Vec<Element>)>, Exhausted> {
        // The first is the largest, and so the dearest to ask.
        for sample in self.samples[1..].iter().chain(&self.samples[..1]) {
            self.budget.spend(20 * pattern.factors.len() as u64)?;
            if let Some(values) =
                Family::new(pattern, &sample.atoms).witness(sample, self.budget)?
            {
                return Ok(Some((&sample.atoms, values)));
            }
        }
        Ok(None)
    }

    pub fn allows(self, pattern: &Pattern) -> Result<bool, Exhausted> {
        Ok(self.against(pattern)?.is_none())
    }
}
