//! The one way from a [`Scene`] to SVG, for the page and for export. Users' text stays text.

use std::fmt::{self, Display, Formatter};

use html_escape::{encode_quoted_attribute, encode_text};

use crate::{Fill, Form, Line, Point, Rect, Scene, Shape, Style, Tone};

/// The page links the same file, and sets the variables that it reads.
const STYLESHEET: &str = include_str!("scene.css");

impl Scene {
    /// An `<svg>` element for a page. `label` is what a screen reader says of it.
    pub fn svg(&self, label: &str) -> String {
        self.element(label, "")
    }

    /// A file that needs nothing else.
    pub fn svg_file(&self, label: &str) -> String {
        let paper = Tone::Paper.fill(Fill::Solid).line(Line::None);
        let backdrop = Shape { form: Form::Box { rect: self.bounds, radius: 0.0 }, style: paper };
        self.element(label, &format!("<style>{STYLESHEET}</style>{backdrop}")) + "\n"
    }

    /// The shapes alone, to go inside an element of class `scene`.
    pub fn svg_shapes(&self) -> String {
        self.shapes.iter().map(Shape::to_string).collect()
    }

    fn element(&self, label: &str, prelude: &str) -> String {
        let Rect { x, y, width, height } = self.bounds;
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"scene\" role=\"img\" \
             aria-label=\"{}\" viewBox=\"{x:.1} {y:.1} {width:.1} {height:.1}\" \
             width=\"{width:.1}\" height=\"{height:.1}\">{prelude}{}</svg>",
            encode_quoted_attribute(label),
            self.svg_shapes(),
        )
    }
}

/// An SVG element. Its single quotes need no escapes in JSON, which the page then reads faster.
impl Display for Shape {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let class = Classes(self.style);
        match &self.form {
            Form::Box { rect: Rect { x, y, width, height }, radius } => write!(
                f,
                "<rect class='{class}' x='{x:.1}' y='{y:.1}' width='{width:.1}' \
                 height='{height:.1}' rx='{radius:.1}'/>"
            ),
            Form::Curve(points) => {
                let (start, rest) = points.split_at(points.len().min(1));
                write!(f, "<path class='{class}' d='M{}C{}'/>", Points(start), Points(rest))
            }
            Form::Polygon(points) => {
                write!(f, "<path class='{class}' d='M{}Z'/>", Points(points))
            }
            Form::Text { rect, size, text } => {
                let Point { x, y } = rect.centre();
                let baseline = y + size * 0.34;
                write!(
                    f,
                    "<text class='{class}' x='{x:.1}' y='{baseline:.1}' \
                     font-size='{size:.1}'>{}</text>",
                    encode_text(text),
                )
            }
        }
    }
}

struct Points<'a>(&'a [Point]);

impl Display for Points<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|Point { x, y }| write!(f, " {x:.1} {y:.1}"))
    }
}

struct Classes(Style);

impl Display for Classes {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let tone = match self.0.tone {
            Tone::Plain => "plain",
            Tone::Muted => "muted",
            Tone::Accent => "accent",
            Tone::Good => "good",
            Tone::Bad => "bad",
            Tone::Warn => "warn",
            Tone::Changed => "changed",
            Tone::Paper => "paper",
            Tone::Series(index) => ["0", "1", "2", "3", "4", "5"][index % Tone::SERIES],
        };
        let fill = match self.0.fill {
            Fill::None => "",
            Fill::Paper => " f-paper",
            Fill::Tint => " f-tint",
            Fill::Wash => " f-wash",
            Fill::Solid => " f-solid",
        };
        let line = match self.0.line {
            Line::Thin => "",
            Line::None => " l-none",
            Line::Bold => " l-bold",
            Line::Dashed => " l-dashed",
            Line::Dotted => " l-dotted",
            Line::Marker => " l-marker",
        };
        write!(f, "t-{tone}{fill}{line}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_in_names_stays_text() {
        let text = "</text><script>a & b".to_string();
        let form = Form::Text { rect: Rect::default(), size: 12.0, text };
        let shapes = vec![Shape { form, style: Style::default() }];
        let svg = Scene { shapes, ..Scene::default() }.svg("\"><img>");
        assert!(svg.contains(">&lt;/text&gt;&lt;script&gt;a &amp; b</text>"), "{svg}");
        assert!(svg.contains("aria-label=\"&quot;&gt;&lt;img&gt;\""), "{svg}");
    }

    #[test]
    fn the_stylesheet_can_stand_inside_xml() {
        assert!(!STYLESHEET.contains(['<', '&']));
    }
}
