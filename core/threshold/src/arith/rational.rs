//! Exact fractions: machine integers while they fit, and big ones afterwards.

use std::cmp::Ordering;
use std::ops::{Add, Mul, Neg, Sub};

use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{Signed, ToPrimitive};

/// In lowest terms, and `Big` only if it must be. The parts of a `Small` are at most `i32::MAX` in
/// magnitude, so one operation on two of them cannot overflow an `i64`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Rational {
    Small(i32, i32),
    Big(Box<BigRational>),
}

use Rational::{Big, Small};

fn small(number: i64) -> Option<i32> {
    i32::try_from(number).ok().filter(|&number| number != i32::MIN)
}

impl Rational {
    pub const ZERO: Self = Small(0, 1);
    pub const ONE: Self = Small(1, 1);

    /// The denominator is positive.
    #[inline]
    fn fraction(mut numerator: i64, mut denominator: i64) -> Self {
        if denominator != 1 {
            let factor = numerator.gcd(&denominator);
            (numerator, denominator) = (numerator / factor, denominator / factor);
        }
        match (small(numerator), small(denominator)) {
            (Some(numerator), Some(denominator)) => Small(numerator, denominator),
            _ => Big(BigRational::new_raw(numerator.into(), denominator.into()).into()),
        }
    }

    pub fn to_big(&self) -> BigRational {
        match *self {
            Small(above, below) => BigRational::new_raw(above.into(), below.into()),
            Big(ref big) => BigRational::clone(big),
        }
    }

    #[cold]
    fn slowly(&self, other: &Self, operation: fn(BigRational, BigRational) -> BigRational) -> Self {
        let big = operation(self.to_big(), other.to_big());
        match (big.numer().to_i64().and_then(small), big.denom().to_i64().and_then(small)) {
            (Some(numerator), Some(denominator)) => Small(numerator, denominator),
            _ => Big(big.into()),
        }
    }

    #[inline]
    fn parts(&self) -> Option<(i64, i64)> {
        match *self {
            Small(numerator, denominator) => Some((numerator.into(), denominator.into())),
            Big(_) => None,
        }
    }

    /// Roughly the work of one operation with this number.
    pub fn cost(&self) -> usize {
        if matches!(self, Small(..)) { 1 } else { 100 }
    }

    pub fn is_zero(&self) -> bool {
        matches!(self, Small(0, _))
    }

    pub fn is_positive(&self) -> bool {
        match self {
            Small(numerator, _) => *numerator > 0,
            Big(big) => big.is_positive(),
        }
    }

    pub fn is_integer(&self) -> bool {
        match self {
            Small(_, denominator) => *denominator == 1,
            Big(big) => big.is_integer(),
        }
    }

    pub fn floor(&self) -> Option<i64> {
        self.to_big().floor().to_integer().to_i64()
    }

    pub fn abs(&self) -> Self {
        if self.is_positive() { self.clone() } else { -self }
    }

    pub fn reciprocal(&self) -> Self {
        match *self {
            Small(numerator, denominator) => {
                Small(denominator * numerator.signum(), numerator.abs())
            }
            Big(ref big) => Big(big.recip().into()),
        }
    }
}

impl From<i64> for Rational {
    #[inline]
    fn from(number: i64) -> Self {
        Self::fraction(number, 1)
    }
}

impl Add for &Rational {
    type Output = Rational;

    #[inline]
    fn add(self, other: Self) -> Rational {
        match (self.parts(), other.parts()) {
            (Some((a, b)), Some((c, d))) => Rational::fraction(a * d + c * b, b * d),
            _ => self.slowly(other, BigRational::add),
        }
    }
}

impl Mul for &Rational {
    type Output = Rational;

    #[inline]
    fn mul(self, other: Self) -> Rational {
        match (self.parts(), other.parts()) {
            (Some((a, b)), Some((c, d))) => Rational::fraction(a * c, b * d),
            _ => self.slowly(other, BigRational::mul),
        }
    }
}

impl Neg for &Rational {
    type Output = Rational;

    fn neg(self) -> Rational {
        match *self {
            Small(numerator, denominator) => Small(-numerator, denominator),
            Big(ref big) => Big(Box::new(-&**big)),
        }
    }
}

impl Sub for &Rational {
    type Output = Rational;

    fn sub(self, other: Self) -> Rational {
        self.add(&other.neg())
    }
}

impl Ord for Rational {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        match (self.parts(), other.parts()) {
            (Some((a, b)), Some((c, d))) => (a * d).cmp(&(c * b)),
            _ => self.to_big().cmp(&other.to_big()),
        }
    }
}

impl PartialOrd for Rational {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
