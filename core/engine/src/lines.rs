//! Conversions among byte offsets, UTF-16 offsets, and lines and columns.

use orrery_api::{Location, Message};
use orrery_logic::{Diagnostic, Span};

pub struct Lines<'a> {
    pub text: &'a str,
    line_starts: Vec<usize>,
    /// The place after each character outside ASCII. Between them, all three counts keep step.
    marks: Vec<Mark>,
}

#[derive(Clone, Copy, Default)]
struct Mark {
    byte: usize,
    utf16: usize,
    character: usize,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        let first_line = text.len() - text.trim_start_matches('\u{feff}').len();
        let mut lines = Self { text, line_starts: vec![first_line], marks: vec![Mark::default()] };
        let mut at = Mark::default();
        for character in text.chars() {
            at.byte += character.len_utf8();
            at.utf16 += character.len_utf16();
            at.character += 1;
            if character == '\n' || character == '\r' && !text[at.byte..].starts_with('\n') {
                lines.line_starts.push(at.byte);
            } else if !character.is_ascii() {
                lines.marks.push(at);
            }
        }
        lines
    }

    fn mark_at_byte(&self, byte: usize) -> Mark {
        let mark = self.marks[self.marks.partition_point(|mark| mark.byte <= byte) - 1];
        let ascii = byte - mark.byte;
        Mark { byte, utf16: mark.utf16 + ascii, character: mark.character + ascii }
    }

    pub fn utf16_at_byte(&self, byte: usize) -> usize {
        self.mark_at_byte(byte).utf16
    }

    pub fn byte_at_utf16(&self, utf16: usize) -> usize {
        let mark = self.marks[self.marks.partition_point(|mark| mark.utf16 <= utf16) - 1];
        self.text.floor_char_boundary(mark.byte.saturating_add(utf16 - mark.utf16))
    }

    pub fn locate(&self, span: Span) -> Location {
        let line = self.line_starts.partition_point(|&start| start <= span.start).max(1);
        let line_start = self.mark_at_byte(self.line_starts[line - 1]);
        let start = self.mark_at_byte(span.start);
        let column = start.character.saturating_sub(line_start.character) + 1;
        Location { line, column, from: start.utf16, to: self.utf16_at_byte(span.end) }
    }

    pub fn message(&self, diagnostic: &Diagnostic) -> Message {
        Message {
            severity: diagnostic.severity,
            message: diagnostic.message.clone(),
            location: Some(self.locate(diagnostic.span)),
            hints: diagnostic.hints.clone(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_characters_and_offsets_count_utf16() {
        let text = "\u{feff}a\r\n𝔹∀ x";
        let lines = Lines::new(text);
        let x = text.find('x').unwrap();
        assert_eq!(lines.locate(Span::new(3, 4)), Location { line: 1, column: 1, from: 1, to: 2 });
        assert_eq!(
            lines.locate(Span::new(x, x + 1)),
            Location { line: 2, column: 4, from: 8, to: 9 }
        );
        assert_eq!(Lines::new("a\rb").locate(Span::new(2, 3)).line, 2);
        assert_eq!(lines.byte_at_utf16(8), x);
        assert_eq!(lines.byte_at_utf16(5), text.find('𝔹').unwrap());
        assert_eq!(lines.byte_at_utf16(usize::MAX), text.len());
    }
}
