//! Variables and literals.

/// Numbered from zero in order of creation. Variable 0 is that of [`Lit::TRUE`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Var(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Lit(u32);

impl Var {
    pub fn from_index(index: usize) -> Self {
        Self(index as u32)
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// The literal that is true when this variable has `value`.
    pub fn lit(self, value: bool) -> Lit {
        Lit(self.0 << 1 | u32::from(!value))
    }
}

impl Lit {
    /// True in every solver and every [`Cnf`](crate::Cnf).
    pub const TRUE: Self = Self(0);
    pub const FALSE: Self = Self(1);

    pub fn var(self) -> Var {
        Var(self.0 >> 1)
    }

    pub fn is_positive(self) -> bool {
        self.0 & 1 == 0
    }

    /// This literal if `value` is true, and otherwise its negation.
    pub fn is(self, value: bool) -> Self {
        Self(self.0 ^ u32::from(!value))
    }

    /// For tables by literal: twice the variable's index, plus one if negative.
    pub fn index(self) -> usize {
        self.0 as usize
    }

    pub(crate) fn to_batsat(self) -> batsat::Lit {
        batsat::Lit::new(batsat::Var::unsafe_from_idx(self.var().0), self.is_positive())
    }

    pub(crate) fn from_batsat(lit: batsat::Lit) -> Self {
        Var(lit.var().idx()).lit(lit.sign())
    }
}

impl std::ops::Not for Lit {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}
