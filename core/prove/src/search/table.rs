//! Sets of elements, and the indexed true tuples of one head.

/// An element of a candidate model, or one of the two marks below.
pub type Slot = u32;
/// The variable whose possible values are being worked out.
pub const TARGET: Slot = Slot::MAX - 1;
/// A value that is not yet known.
pub const OPEN: Slot = Slot::MAX;

const WORDS: usize = 4;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Set([u64; WORDS]);

impl Set {
    pub const CAPACITY: usize = 64 * WORDS;

    pub fn below(count: usize) -> Self {
        let word = |at: usize| {
            let bits = count.saturating_sub(64 * at).min(64);
            ((1u128 << bits) - 1) as u64
        };
        Self(std::array::from_fn(word))
    }

    pub fn with(mut self, element: Slot) -> Self {
        self.0[element as usize / 64] |= 1 << (element % 64);
        self
    }

    pub fn is_empty(self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) == 0
    }

    /// The members that are in `other` or, if `inside` is false, those that are not.
    pub fn filter(self, other: Self, inside: bool) -> Self {
        let flip = if inside { 0 } else { u64::MAX };
        Self(std::array::from_fn(|at| self.0[at] & (other.0[at] ^ flip)))
    }

    pub fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::default() }
    }

    pub fn pop(&mut self) -> Option<Slot> {
        let at = self.0.iter().position(|&word| word != 0)?;
        let bit = self.0[at].trailing_zeros();
        self.0[at] &= self.0[at] - 1;
        Some(64 * at as Slot + bit)
    }
}

/// The rows are a relation's true tuples, or a function's arguments followed by its value.
#[derive(Clone, Default)]
pub struct Table {
    width: usize,
    count: usize,
    cells: Vec<Slot>,
    /// For each word of 64 rows, each argument and each element: the rows that have it there.
    index: Vec<u64>,
    stride: usize,
}

impl Table {
    pub fn clear(&mut self) {
        self.count = 0;
        self.cells.clear();
        self.index.clear();
    }

    /// `stride` exceeds every element, and is the same for all rows.
    pub fn push(&mut self, row: &[Slot], stride: usize) {
        (self.width, self.stride) = (row.len(), stride);
        let block = self.count / 64 * self.width * stride;
        self.index.resize(block + self.width * stride, 0);
        for (column, &element) in row.iter().enumerate() {
            self.index[block + column * stride + element as usize] |= 1 << (self.count % 64);
        }
        self.cells.extend_from_slice(row);
        self.count += 1;
    }

    pub fn len(&self) -> usize {
        self.count
    }

    /// Among the 64 rows of `word`, those that agree with every known element of `pattern`.
    fn matches(&self, pattern: &[Slot], word: usize) -> u64 {
        let mut rows = u64::MAX >> (64 * (word + 1)).saturating_sub(self.count);
        let mut column = word * self.width * self.stride;
        for &element in pattern {
            if element < TARGET {
                rows &= self.index[column + element as usize];
            }
            column += self.stride;
        }
        rows
    }

    fn row(&self, word: usize, rows: u64) -> &[Slot] {
        &self.cells[(64 * word + rows.trailing_zeros() as usize) * self.width..][..self.width]
    }

    pub fn find(&self, pattern: &[Slot]) -> Option<&[Slot]> {
        (0..self.count.div_ceil(64)).find_map(|word| {
            let rows = self.matches(pattern, word);
            (rows != 0).then(|| self.row(word, rows))
        })
    }

    /// The values that matching rows give the [`TARGET`], which first occurs at `column`.
    pub fn targets(&self, pattern: &[Slot], column: usize) -> Set {
        let repeats = pattern[column + 1..].contains(&TARGET);
        let mut found = Set::default();
        for word in 0..self.count.div_ceil(64) {
            let mut rows = self.matches(pattern, word);
            while rows != 0 {
                let row = self.row(word, rows);
                let agrees = |(&wanted, &element)| wanted != TARGET || element == row[column];
                if !repeats || pattern.iter().zip(row).all(agrees) {
                    found = found.with(row[column]);
                }
                rows &= rows - 1;
            }
        }
        found
    }
}
