//! The parts of an exercise's text that a student may change, which lie between marker comments.

use std::ops::Range;

use super::Exercise;

pub const EDIT_BELOW: &str = "EDIT BELOW";
pub const EDIT_ABOVE: &str = "EDIT ABOVE";

/// A last part that is never closed runs to the end.
fn regions(text: &str) -> Vec<Range<usize>> {
    let (mut regions, mut open, mut at) = (Vec::new(), None, 0);
    for line in text.split_inclusive('\n') {
        let comment = line.trim().strip_prefix(['#', '/']).unwrap_or_default();
        match (comment.trim_start_matches('/').trim(), open) {
            (EDIT_BELOW, None) => open = Some(at + line.len()),
            (EDIT_ABOVE, Some(start)) => {
                regions.push(start..at);
                open = None;
            }
            _ => {}
        }
        at += line.len();
    }
    regions.extend(open.map(|start| start..text.len()));
    regions
}

impl Exercise {
    pub fn editable_parts(text: &str) -> Vec<&str> {
        regions(text).into_iter().map(|region| &text[region]).collect()
    }

    /// The starting text with `parts` in its editable places, and where they now lie. Everything
    /// else comes from the lecturer. `None` if there are more or fewer parts than places.
    pub fn filled_with(&self, parts: &[impl AsRef<str>]) -> Option<(String, Vec<Range<usize>>)> {
        let places = regions(&self.start);
        let (mut text, mut filled, mut copied) = (String::new(), Vec::new(), 0);
        for (place, part) in places.iter().zip(parts) {
            text += &self.start[copied..place.start];
            let start = text.len();
            text.extend(part.as_ref().lines().flat_map(|line| [line, "\n"]));
            filled.push(start..text.len());
            copied = place.end;
        }
        (places.len() == parts.len()).then(|| (text + &self.start[copied..], filled))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_editable_parts_come_from_the_student() {
        let start = "a\n# EDIT BELOW\nb\n# EDIT ABOVE\nc\n// EDIT BELOW\n";
        let exercise = Exercise { start: start.into(), ..Exercise::default() };
        let handed_in = "A\r\n  # EDIT BELOW \r\nB\r\n# EDIT ABOVE\r\nC\r\n// EDIT BELOW\r\nD";
        let (text, _) = exercise.filled_with(&Exercise::editable_parts(handed_in)).unwrap();
        assert_eq!(text, "a\n# EDIT BELOW\nB\n# EDIT ABOVE\nc\n// EDIT BELOW\nD\n");
        assert_eq!(exercise.filled_with(&Exercise::editable_parts("a\nb\nc")), None);
    }
}
