//! Seeded mutation of texts. `ORRERY_FUZZ_SECONDS` makes each test that uses it run for that long.

use std::time::{Duration, Instant};

use fastrand::Rng;

const PIECES: &str = "( ) { } [ ] , ; : . := * ' ~ & | -> <-> = < <= 0 X x bool this if else some \
    forall exists old( new( let in then var call returns object module instantiate definition \
    derived twostate theorem safety phase init trace any true é ∀ \u{feff} # <<< @ minimizing \
    on _ do goto location passive env self ?? /* // win: lose: All idSet atmost( && || ! + - == \
    CASE IF THEN WITH VERIFY: EDGE( F G U 1 255 256 4294967296 9223372036854775807 \r ";

pub fn fuzz_seeds(least: u64) -> impl Iterator<Item = u64> {
    let seconds = std::env::var("ORRERY_FUZZ_SECONDS").map_or(0, |value| value.parse().unwrap());
    let end = Instant::now() + Duration::from_secs(seconds);
    (0..).take_while(move |&seed| seed < least || Instant::now() < end)
}

pub fn mangle(text: &str, rng: &mut Rng) -> String {
    let is_comment = |line: &str| line.starts_with("# ") || line.starts_with("// ");
    let code = text.lines().filter(|line| !is_comment(line)).collect::<Vec<_>>().join("\n");
    let mut words: Vec<_> =
        code.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_').collect();
    let pieces: Vec<_> = PIECES.split_inclusive(' ').collect();
    for _ in 0..rng.usize(1..=3) {
        let (at, other) = (rng.usize(..words.len()), rng.usize(..words.len()));
        // A word that ends as this one does often leaves the text valid, and so gets further.
        let alike = words
            .iter()
            .cycle()
            .skip(other)
            .find(|word| word.chars().last() == words[at].chars().last());
        match rng.u8(..8) {
            0 => words[at] = "",
            1 => words.insert(at, pieces[rng.usize(..pieces.len())]),
            2 => words[at] = pieces[rng.usize(..pieces.len())],
            3 => words.truncate(at + 1),
            4 => drop(words.splice(at..at, words[other..words.len().min(other + 12)].to_vec())),
            _ => words[at] = alike.unwrap(),
        }
    }
    words.concat()
}
