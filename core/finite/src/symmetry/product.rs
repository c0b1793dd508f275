use num_bigint::BigUint;

/// A product of small numbers, which allocates only once it outgrows a word.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Product {
    last: u64,
    earlier: Vec<u64>,
}

impl Product {
    pub const ONE: Self = Self { last: 1, earlier: Vec::new() };

    #[inline]
    pub fn multiply(&mut self, factor: usize) {
        self.last = self.last.checked_mul(factor as u64).unwrap_or_else(|| {
            self.earlier.push(self.last);
            factor as u64
        });
    }

    pub fn value(&self) -> BigUint {
        self.earlier.iter().fold(self.last.into(), |product, &factor| product * factor)
    }
}
