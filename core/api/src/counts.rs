//! Counts as people read them.

use std::fmt::Display;

/// "34,998".
pub fn grouped(count: impl Display) -> String {
    let digits = count.to_string();
    Vec::from_iter(digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy)).join(",")
}

/// "1 orbit", "34,998 orbits".
pub fn counted(count: impl Display, noun: &str) -> String {
    let digits = grouped(count);
    format!("{digits} {noun}{}", if digits == "1" { "" } else { "s" })
}
