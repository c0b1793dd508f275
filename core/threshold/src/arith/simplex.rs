//! The simplex of Dutertre and de Moura: one variable for each distinct linear form, and an atom as
//! a bound on it. The tableau and the assignment carry over from one check to the next.

use orrery_logic::{Budget, Exhausted};
use orrery_sat::Lit;

use super::rational::Rational;

/// Pivots that prefer short rows come first. Bland's rule, which cannot cycle, takes over.
const PIVOTS_BEFORE_BLAND: usize = 50;
const BYTES_PER_TERM: usize = 48;

/// Ordered by variable.
type Terms = Vec<(usize, Rational)>;

/// Positive multiples of bounds that add up to a contradiction. Those that only say that an
/// unknown is not negative have the reason [`Lit::TRUE`].
pub type Multiples = Vec<(Lit, Rational)>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Lower,
    Upper,
}

#[derive(Clone)]
pub struct Bound {
    pub value: Rational,
    pub reason: Lit,
}

struct Variable {
    value: Rational,
    /// By [`Side`].
    bounds: [Option<Bound>; 2],
    is_natural: bool,
    row: Option<usize>,
}

/// The basic variable equals the sum of the terms, whose variables are not basic.
struct Row {
    basic: usize,
    terms: Terms,
}

#[derive(Default)]
pub struct Simplex {
    variables: Vec<Variable>,
    rows: Vec<Row>,
    spare: Terms,
}

impl Side {
    fn opposite(self) -> Self {
        if self == Self::Lower { Self::Upper } else { Self::Lower }
    }

    /// The bound that stops a term from moving a sum away from this side.
    fn opposing(self, coefficient: &Rational) -> Self {
        if coefficient.is_positive() { self.opposite() } else { self }
    }

    fn is_beyond(self, value: &Rational, bound: &Rational) -> bool {
        if self == Self::Lower { value < bound } else { value > bound }
    }
}

impl Variable {
    fn bound(&self, side: Side) -> Option<&Bound> {
        self.bounds[side as usize].as_ref()
    }

    fn broken_bound(&self) -> Option<(Side, &Bound)> {
        [Side::Lower, Side::Upper].into_iter().find_map(|side| {
            let bound = self.bound(side)?;
            side.is_beyond(&self.value, &bound.value).then_some((side, bound))
        })
    }

    fn blocking_bound(&self, side: Side) -> Option<&Bound> {
        self.bound(side).filter(|bound| bound.value == self.value)
    }
}

impl Row {
    fn position(&self, variable: usize) -> Option<usize> {
        self.terms.binary_search_by_key(&variable, |term| term.0).ok()
    }
}

impl Simplex {
    pub fn add_natural(&mut self) -> usize {
        self.add(Rational::ZERO, None)
    }

    /// A variable that always equals the sum.
    pub fn add_sum(&mut self, sum: &[(usize, i64)]) -> usize {
        let (mut terms, mut value) = (Terms::new(), Rational::ZERO);
        for &(variable, coefficient) in sum {
            let (coefficient, itself) = (coefficient.into(), [(variable, Rational::ONE)]);
            let row = self.variables[variable].row;
            let expansion = row.map_or(&itself[..], |row| &self.rows[row].terms);
            add_multiple(&mut terms, &coefficient, expansion, &mut self.spare);
            value = &value + &(&coefficient * &self.variables[variable].value);
        }
        self.rows.push(Row { basic: self.variables.len(), terms });
        self.add(value, Some(self.rows.len() - 1))
    }

    fn add(&mut self, value: Rational, row: Option<usize>) -> usize {
        self.variables.push(Variable {
            value,
            bounds: [None, None],
            is_natural: row.is_none(),
            row,
        });
        self.variables.len() - 1
    }

    pub fn value(&self, variable: usize) -> &Rational {
        &self.variables[variable].value
    }

    /// Finds values within `bounds`, or else says why there are none.
    pub fn check(
        &mut self,
        bounds: impl IntoIterator<Item = (usize, Side, Bound)>,
        budget: &Budget,
    ) -> Result<Option<Multiples>, Exhausted> {
        budget.spend(self.variables.len() as u64 * 2)?;
        if let Some(clash) = self.set_bounds(bounds) {
            return Ok(Some(clash));
        }
        for index in 0..self.variables.len() {
            let variable = &self.variables[index];
            if let (None, Some((_, bound))) = (variable.row, variable.broken_bound()) {
                budget.spend(self.rows.len() as u64)?;
                self.shift(index, &(&bound.value - &variable.value));
            }
        }
        let mut pivots = 0;
        while let Some((row, side, bound)) = self.broken_row(pivots >= PIVOTS_BEFORE_BLAND) {
            let terms = &self.rows[row].terms;
            let blocking = |(variable, coefficient): &(usize, Rational)| {
                self.variables[*variable].blocking_bound(side.opposing(coefficient))
            };
            let Some(free) = terms.iter().position(|term| blocking(term).is_none()) else {
                let reasons = terms.iter().filter_map(|t| Some((blocking(t)?.reason, t.1.abs())));
                return Ok(Some(reasons.chain([(bound.reason, Rational::ONE)]).collect()));
            };
            let gap = &bound.value - self.value(self.rows[row].basic);
            self.shift(terms[free].0, &(&gap * &terms[free].1.reciprocal()));
            self.pivot(row, free, budget)?;
            pivots += 1;
        }
        Ok(None)
    }

    /// Returns two bounds on one variable that contradict each other, if it meets them.
    fn set_bounds(
        &mut self,
        bounds: impl IntoIterator<Item = (usize, Side, Bound)>,
    ) -> Option<Multiples> {
        for variable in &mut self.variables {
            let zero = Bound { value: Rational::ZERO, reason: Lit::TRUE };
            variable.bounds = [variable.is_natural.then_some(zero), None];
        }
        for (index, side, bound) in bounds {
            let variable = &mut self.variables[index];
            let excludes = |side: Side, by: &Bound| side.is_beyond(&bound.value, &by.value);
            if let Some(other) = variable.bound(side.opposite())
                && excludes(side.opposite(), other)
            {
                return Some(vec![(bound.reason, Rational::ONE), (other.reason, Rational::ONE)]);
            }
            if !variable.bound(side).is_some_and(|stronger| excludes(side, stronger)) {
                variable.bounds[side as usize] = Some(bound);
            }
        }
        None
    }

    fn broken_row(&self, blands_rule: bool) -> Option<(usize, Side, &Bound)> {
        let broken = self.rows.iter().enumerate().filter_map(|(index, row)| {
            let (side, bound) = self.variables[row.basic].broken_bound()?;
            Some((if blands_rule { row.basic } else { row.terms.len() }, (index, side, bound)))
        });
        broken.min_by_key(|candidate| candidate.0).map(|candidate| candidate.1)
    }

    /// Moves a variable that is not basic, and the basic ones with it.
    fn shift(&mut self, variable: usize, by: &Rational) {
        self.variables[variable].value = self.value(variable) + by;
        for row in &self.rows {
            if let Some(position) = row.position(variable) {
                let value = &mut self.variables[row.basic].value;
                *value = &*value + &(&row.terms[position].1 * by);
            }
        }
    }

    /// Makes the variable of one term basic, in place of the row's own.
    fn pivot(&mut self, index: usize, term: usize, budget: &Budget) -> Result<(), Exhausted> {
        let mut terms = std::mem::take(&mut self.rows[index].terms);
        let (entering, coefficient) = terms.remove(term);
        let leaving = self.rows[index].basic;
        terms.insert(terms.partition_point(|term| term.0 < leaving), (leaving, -&Rational::ONE));
        let factor = -&coefficient.reciprocal();
        terms.iter_mut().for_each(|term| term.1 = &term.1 * &factor);
        let (mut work, mut size) = (3 * self.rows.len(), 0);
        for row in &mut self.rows {
            if let Some(position) = row.position(entering) {
                let (_, multiple) = row.terms.remove(position);
                add_multiple(&mut row.terms, &multiple, &terms, &mut self.spare);
                work += (row.terms.len() + terms.len()) * multiple.cost().max(factor.cost());
            }
            size += row.terms.len();
        }
        self.rows[index] = Row { basic: entering, terms };
        self.variables[entering].row = Some(index);
        self.variables[leaving].row = None;
        budget.fits(size * BYTES_PER_TERM)?;
        budget.spend(work as u64)
    }
}

/// `sum += multiple * terms`. `spare` is an empty buffer, lent to save an allocation.
fn add_multiple(
    sum: &mut Terms,
    multiple: &Rational,
    terms: &[(usize, Rational)],
    spare: &mut Terms,
) {
    std::mem::swap(sum, spare);
    let mut old = spare.drain(..).peekable();
    for (variable, coefficient) in terms {
        while let Some(earlier) = old.next_if(|term| term.0 < *variable) {
            sum.push(earlier);
        }
        let mut coefficient = multiple * coefficient;
        if let Some((_, existing)) = old.next_if(|term| term.0 == *variable) {
            coefficient = &coefficient + &existing;
        }
        if !coefficient.is_zero() {
            sum.push((*variable, coefficient));
        }
    }
    sum.extend(old);
}
