//! Sets of small numbers, packed into words: `n` is bit `n % 64` of word `n / 64`.

#[inline]
pub fn get(words: &[u64], index: usize) -> bool {
    words[index / 64] >> (index % 64) & 1 != 0
}

#[inline]
pub fn set(words: &mut [u64], index: usize) {
    words[index / 64] |= 1 << (index % 64);
}

#[inline]
pub fn flip(words: &mut [u64], index: usize) {
    words[index / 64] ^= 1 << (index % 64);
}

/// The members, in ascending order.
#[inline]
pub fn ones(words: &[u64]) -> impl Iterator<Item = usize> {
    words.iter().enumerate().flat_map(|(at, &word)| ones_of(word).map(move |bit| at * 64 + bit))
}

#[inline]
pub fn ones_of(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        bit
    })
}

/// The word that holds `0..count`, for a count from 1 to 64.
pub(crate) fn first(count: usize) -> u64 {
    u64::MAX >> (64 - count)
}

/// Spreads each bit of `word` over the whole result.
#[inline]
pub(crate) fn scramble(word: u64) -> u64 {
    let word = word.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (word ^ word >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93)
}
