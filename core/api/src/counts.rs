//! Counts as people read them.

use std::fmt::Display;

/// A longer count would fill a banner and tell nobody more.
const MOST_DIGITS: usize = 30;

/// "34,998", or "about 2.72×10^40".
pub fn grouped(count: impl Display) -> String {
    let digits = count.to_string();
    if digits.len() > MOST_DIGITS {
        return format!("about {}.{}×10^{}", &digits[..1], &digits[1..3], digits.len() - 1);
    }
    Vec::from_iter(digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy)).join(",")
}

/// "1 orbit", "34,998 orbits".
pub fn counted(count: impl Display, noun: &str) -> String {
    let digits = grouped(count);
    format!("{digits} {noun}{}", if digits == "1" { "" } else { "s" })
}
