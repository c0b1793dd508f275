use num_bigint::BigUint;

/// A product of small numbers, which allocates only once it outgrows a word.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Product {
    last: u64,
    /// Not a `Vec`: comparing empty ones calls `memcmp`, which can be slow on dangling pointers.
    earlier: Option<Box<BigUint>>,
}

impl Product {
    pub const ONE: Self = Self { last: 1, earlier: None };

    #[inline]
    pub fn multiply(&mut self, factor: usize) {
        self.last = self.last.checked_mul(factor as u64).unwrap_or_else(|| {
            self.earlier = Some(self.value().into());
            factor as u64
        });
    }

    pub fn value(&self) -> BigUint {
        self.earlier.as_deref().map_or_else(|| self.last.into(), |earlier| earlier * self.last)
    }
}
