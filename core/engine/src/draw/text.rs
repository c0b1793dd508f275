//! Text, and the room that it takes. Scenes use a monospaced font, so no browser need be asked.

use orrery_api::{Line, Point, Style, Tone};
use unicode_width::UnicodeWidthStr;

pub const NORMAL: f32 = 13.0;
pub const SMALL: f32 = 11.0;

/// The widest advance among the fonts that the stylesheet names, in ems.
const ADVANCE: f32 = 0.62;
const LEADING: f32 = 1.3;

/// One line, or several parted by `\n`.
#[derive(Clone, Debug)]
pub struct Text {
    pub text: String,
    pub font_size: f32,
    pub style: Style,
}

/// Which part of a text lies at the point where it is drawn. It is always centred vertically.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    Start,
    Middle,
    End,
}

impl Text {
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), font_size: NORMAL, style: Style::default() }
    }

    pub fn small(text: impl Into<String>) -> Self {
        Self { font_size: SMALL, ..Self::new(text) }
    }

    pub fn tone(self, tone: Tone) -> Self {
        Self { style: Style { tone, ..self.style }, ..self }
    }

    pub fn bold(self) -> Self {
        Self { style: self.style.line(Line::Bold), ..self }
    }

    pub fn struck(self) -> Self {
        Self { style: self.style.line(Line::Dashed), ..self }
    }

    pub fn size(&self) -> Point {
        let sizes = self.text.lines().map(|line| self.line_size(line));
        sizes.fold(Point::default(), |all, line| Point::new(all.x.max(line.x), all.y + line.y))
    }

    /// The room that [`Canvas::pill`](super::Canvas::pill) takes.
    pub fn pill_size(&self) -> Point {
        self.size() + Point::new(self.font_size * 0.9, 3.0)
    }

    pub(super) fn line_size(&self, line: &str) -> Point {
        Point::new(line.width() as f32 * ADVANCE, LEADING) * self.font_size
    }
}

/// At most `columns` characters, ending in an ellipsis if any were cut.
pub fn shortened(text: &str, columns: usize) -> String {
    if text.chars().count() <= columns {
        return text.into();
    }
    text.chars().take(columns.saturating_sub(1)).chain(['…']).collect()
}

/// Broken at spaces into lines of about `columns` characters.
pub fn wrapped(text: &str, columns: usize) -> String {
    let mut lines: Vec<String> = Vec::new();
    for paragraph in text.lines() {
        let first = lines.len();
        for word in paragraph.split_whitespace() {
            match lines[first..].last_mut() {
                Some(line) if line.width() + word.width() < columns => line.extend([" ", word]),
                _ => lines.push(word.into()),
            }
        }
    }
    lines.join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wide_scripts_take_two_columns() {
        assert_eq!(Text::new("節点").size(), Text::new("node").size());
    }

    #[test]
    fn long_text_is_wrapped_or_cut() {
        assert_eq!(wrapped("a & bb & c\nd", 6), "a & bb\n& c\nd");
        assert_eq!(shortened("message", 5), "mess…");
    }
}
