//! Drawings, already laid out. Shapes name what a colour means, and the theme picks the colour.

use serde::{Deserialize, Serialize};

use crate::{Point, Rect};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Scene {
    /// Holds every shape.
    pub bounds: Rect,
    /// Later shapes cover earlier ones.
    pub shapes: Vec<Shape>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub legend: Vec<LegendEntry>,
}

impl Scene {
    /// What the shapes cover. The bounds may also keep room for shapes that come and go.
    pub fn ink(&self) -> Rect {
        let areas = self.shapes.iter().filter_map(|shape| shape.form.extent());
        areas.reduce(Rect::union).unwrap_or(self.bounds)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Figure {
    pub title: String,
    /// Says in words what the scene shows. The CLI prints only this.
    pub caption: Vec<String>,
    pub scene: Scene,
}

/// Something that the reader may hide.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LegendEntry {
    /// A key of the state's facts.
    pub name: String,
    /// A sample of how it is drawn.
    pub swatch: Scene,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shape {
    pub form: Form,
    pub style: Style,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Form {
    Box {
        rect: Rect,
        radius: f32,
    },
    /// Cubic curves: a start, then two control points and an end for each.
    Curve(Vec<Point>),
    Polygon(Vec<Point>),
    /// One line in a monospaced font, centred in `rect`.
    Text {
        rect: Rect,
        size: f32,
        text: String,
    },
}

impl Form {
    pub fn extent(&self) -> Option<Rect> {
        let dot = |point| Rect::around(point, Point::default());
        match self {
            Self::Box { rect, .. } | Self::Text { rect, .. } => Some(*rect),
            Self::Polygon(points) => points.iter().copied().map(dot).reduce(Rect::union),
            Self::Curve(points) => (points.windows(4).step_by(3))
                .flat_map(|piece| (0..=8).map(|eighth| Point::on_curve(piece, eighth as f32 / 8.0)))
                .map(dot)
                .reduce(Rect::union),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Style {
    pub tone: Tone,
    pub fill: Fill,
    pub line: Line,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Tone {
    #[default]
    Plain,
    Muted,
    Accent,
    Good,
    Bad,
    Warn,
    /// What has just changed.
    Changed,
    /// Tells things of one kind apart. Colours repeat after [`Tone::SERIES`].
    Series(usize),
    /// The background's colour: for text on a solid fill.
    Paper,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Fill {
    #[default]
    None,
    /// The background's colour, which hides what is behind.
    Paper,
    /// Pale and opaque. Text in any tone can be read on it.
    Tint,
    /// Pale and translucent, for areas that overlap.
    Wash,
    Solid,
}

/// Text with a bold line is bold, and with a dashed line is struck out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Line {
    None,
    #[default]
    Thin,
    Bold,
    Dashed,
    Dotted,
    /// As broad as a highlighter pen.
    Marker,
}

impl From<Tone> for Style {
    fn from(tone: Tone) -> Self {
        Self { tone, ..Self::default() }
    }
}

impl Tone {
    pub const SERIES: usize = 6;

    pub fn fill(self, fill: Fill) -> Style {
        Style::from(self).fill(fill)
    }

    pub fn line(self, line: Line) -> Style {
        Style::from(self).line(line)
    }
}

impl Style {
    pub fn fill(self, fill: Fill) -> Self {
        Self { fill, ..self }
    }

    pub fn line(self, line: Line) -> Self {
        Self { line, ..self }
    }
}
