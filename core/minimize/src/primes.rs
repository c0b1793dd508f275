//! The primes: the minimal cubes that no sampled state satisfies, gathered into orbits.
//!
//! They are the minimal hitting sets of the rows, found by Murakami and Uno's MMCS with orbital
//! branching. Once a literal has been tried under a partial cube, so in effect has each image of
//! it under a symmetry that fixes the cube.

use itertools::Itertools;
use orrery_finite::bits;
use orrery_logic::{Budget, Exhausted, SortId};
use rustc_hash::FxHashMap;

use crate::atoms::{Atoms, Cube, Literal, Renaming};
use crate::background::Background;
use crate::sample::{Sample, all_of, blank_row};

/// How many rows are compared to find one with few literals to branch on.
const ROWS_COMPARED: usize = 12;
const BYTES_PER_PRIME: usize = 200;

#[derive(Default)]
pub(crate) struct Primes {
    /// Each starts with its least cube.
    pub orbits: Vec<Vec<Cube>>,
    orbit_of: FxHashMap<Cube, usize>,
}

impl Primes {
    pub fn len(&self) -> usize {
        self.orbit_of.len()
    }

    pub fn orbit_of(&self, cube: &[Literal]) -> Option<usize> {
        self.orbit_of.get(cube).copied()
    }

    /// Adds the orbit of a cube that is not yet there.
    pub fn add(&mut self, cube: Cube, atoms: &Atoms, budget: &Budget) -> Result<(), Exhausted> {
        let id = self.orbits.len();
        self.orbit_of.insert(cube.clone(), id);
        let mut orbit = vec![cube];
        let mut done = 0;
        while let Some(cube) = orbit.get(done).cloned() {
            budget.spend((4 + cube.len() as u64) * (1 + atoms.generators.len() as u64))?;
            budget.fits(self.len() * BYTES_PER_PRIME)?;
            for image in atoms.generators.iter().map(|generator| generator.cube(&cube)) {
                if self.orbit_of.insert(image.clone(), id).is_none() {
                    orbit.push(image);
                }
            }
            done += 1;
        }
        orbit.sort_unstable();
        self.orbits.push(orbit);
        Ok(())
    }
}

/// Which primes to look for. Those left out are never needed for a complete cover, unless they
/// are too long.
pub(crate) struct Scope {
    pub longest: usize,
    /// Literals that no prime may have.
    pub banned: Vec<Literal>,
}

/// The primes that some state of the background satisfies. A prime denies at most one anonymous
/// value of each function entry, since to deny more is a long way to assert another.
pub(crate) fn find(
    sample: &Sample,
    background: &mut Background,
    scope: &Scope,
    budget: &Budget,
) -> Result<Primes, Exhausted> {
    let mut allowed = all_of(2 * sample.atoms.len());
    scope.banned.iter().for_each(|&literal| ban(&mut allowed, literal));
    let mut search = Search {
        sample,
        background,
        budget,
        longest: scope.longest,
        transpositions: sample.atoms.transpositions(),
        cube: Cube::new(),
        primes: Primes::default(),
    };
    let rows = sample.all_rows().into_iter().enumerate().collect();
    search.extend(&[rows], allowed)?;
    Ok(search.primes)
}

/// The non-zero words of a set of rows, with their positions.
type Rows = Vec<(usize, u64)>;

struct Search<'a> {
    sample: &'a Sample,
    background: &'a mut Background,
    budget: &'a Budget,
    longest: usize,
    transpositions: Vec<Renaming>,
    cube: Cube,
    primes: Primes,
}

impl Search<'_> {
    /// The last of `sets` holds the rows that still meet the cube. Before it come, for each
    /// literal of the cube, the rows that only this literal excludes.
    fn extend(&mut self, sets: &[Rows], mut allowed: Vec<u64>) -> Result<(), Exhausted> {
        let (open, critical) = sets.split_last().expect("the open rows");
        let branches = self.branches(open, &allowed);
        let stabiliser = self.stabiliser();
        self.budget.spend((20 + self.transpositions.len() + branches.len() * sets.len()) as u64)?;
        for literal in branches {
            if !bits::get(&allowed, literal.index()) {
                continue;
            }
            let column = self.sample.column(literal);
            let survives = |rows: &Rows| rows.iter().any(|&(at, word)| word & column[at] != 0);
            if critical.iter().all(survives) {
                self.cube.push(literal);
                if !survives(open) {
                    self.record()?;
                } else if self.cube.len() < self.longest {
                    self.budget.spend(sets.iter().map(|rows| 8 + rows.len() as u64 / 4).sum())?;
                    let mut next = critical.iter().map(|rows| keep(rows, column, 0)).collect_vec();
                    next.extend([keep(open, column, u64::MAX), keep(open, column, 0)]);
                    self.extend(&next, self.allowed_with(literal, &allowed))?;
                }
                self.cube.pop();
            }
            self.ban_images(literal, &stabiliser, &mut allowed);
        }
        Ok(())
    }

    /// The allowed literals that exclude one open row.
    fn branches(&self, open: &Rows, allowed: &[u64]) -> Vec<Literal> {
        let choices = |row: usize| self.sample.row(row).iter().zip(allowed).map(|(a, b)| a & b);
        let spread = open.iter().step_by(open.len().div_ceil(ROWS_COMPARED).max(1));
        let rows = spread.flat_map(|&(at, word)| {
            [word.trailing_zeros(), word.ilog2()].map(|bit| 64 * at + bit as usize)
        });
        let row = rows.min_by_key(|&row| choices(row).map(u64::count_ones).sum::<u32>());
        let words = row.into_iter().flat_map(choices).collect_vec();
        bits::ones(&words).map(Literal::from_index).collect()
    }

    fn stabiliser(&self) -> Vec<usize> {
        let mut members = blank_row(&self.sample.atoms);
        self.cube.iter().for_each(|literal| bits::set(&mut members, literal.index()));
        // The latest literals are the likeliest to break a symmetry.
        let fixes = |swap: &Renaming| {
            self.cube
                .iter()
                .rev()
                .all(|&literal| bits::get(&members, swap.literal(literal).index()))
        };
        self.transpositions.iter().positions(fixes).collect()
    }

    fn ban_images(&self, literal: Literal, stabiliser: &[usize], allowed: &mut [u64]) {
        ban(allowed, literal);
        let mut pending: Cube = Cube::from_slice(&[literal]);
        while let Some(literal) = pending.pop() {
            for image in stabiliser.iter().map(|&at| self.transpositions[at].literal(literal)) {
                if bits::get(allowed, image.index()) {
                    ban(allowed, image);
                    pending.push(image);
                }
            }
        }
    }

    fn allowed_with(&self, literal: Literal, allowed: &[u64]) -> Vec<u64> {
        let mut allowed = allowed.to_vec();
        let cell = self.sample.atoms.cell(literal.atom());
        let is_settled = literal.holds()
            || cell.result == SortId::BOOL
            || self.sample.atoms.is_anonymous(cell.result);
        for atom in cell.atoms.clone() {
            ban(&mut allowed, Literal::new(atom, true));
            if is_settled {
                ban(&mut allowed, Literal::new(atom, false));
            }
        }
        allowed
    }

    fn record(&mut self) -> Result<(), Exhausted> {
        let cube: Cube = self.cube.iter().copied().sorted_unstable().collect();
        if self.primes.orbit_of(&cube).is_none() && self.background.admits(&cube, self.budget)? {
            self.primes.add(cube, &self.sample.atoms, self.budget)?;
        }
        Ok(())
    }
}

fn ban(allowed: &mut [u64], literal: Literal) {
    allowed[literal.index() / 64] &= !(1 << (literal.index() % 64));
}

/// The rows in `column`, or with all of `invert` set, those outside it.
fn keep(rows: &Rows, column: &[u64], invert: u64) -> Rows {
    let mut kept = Vec::with_capacity(rows.len());
    let masked = rows.iter().map(|&(at, word)| (at, word & (column[at] ^ invert)));
    kept.extend(masked.filter(|&(_, word)| word != 0));
    kept
}
