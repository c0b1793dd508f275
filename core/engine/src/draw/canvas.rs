//! Free drawing. Any coordinates will do: the scene is cropped to what was drawn.

use orrery_api::{Fill, Form, Line, Point, Rect, Scene, Shape, Style, Tone};

use super::{Align, Text};

const MARGIN: f32 = 6.0;
const HEAD_LENGTH: f32 = 7.5;

#[derive(Clone, Debug, Default)]
pub struct Canvas {
    shapes: Vec<Shape>,
    bounds: Option<Rect>,
}

impl Canvas {
    /// Keeps `rect` inside the scene, even if nothing is drawn there.
    pub fn reserve(&mut self, rect: Rect) {
        self.bounds = Some(self.bounds.map_or(rect, |bounds| bounds.union(rect)));
    }

    pub fn bounds(&self) -> Rect {
        self.bounds.unwrap_or_default()
    }

    pub fn rect(&mut self, rect: Rect, radius: f32, style: impl Into<Style>) {
        self.add(Form::Box { rect, radius }, style.into());
    }

    pub fn circle(&mut self, centre: Point, radius: f32, style: impl Into<Style>) {
        self.rect(Rect::around(centre, Point::new(radius, radius) * 2.0), radius, style);
    }

    /// Returns the room that it took.
    pub fn text(&mut self, at: Point, align: Align, text: &Text) -> Rect {
        let place = |size: Point, top| match align {
            Align::Start => Rect::new(at.x, top, size.x, size.y),
            Align::Middle => Rect::new(at.x - size.x / 2.0, top, size.x, size.y),
            Align::End => Rect::new(at.x - size.x, top, size.x, size.y),
        };
        let whole = place(text.size(), at.y - text.size().y / 2.0);
        let mut top = whole.y;
        for line in text.text.lines() {
            let rect = place(text.line_size(line), top);
            let form = Form::Text { rect, size: text.font_size, text: line.into() };
            self.shapes.push(Shape { form, style: text.style });
            top = rect.bottom();
        }
        self.reserve(whole);
        whole
    }

    /// Text in a rounded box that fits it. Returns the box.
    pub fn pill(&mut self, centre: Point, text: &Text, style: impl Into<Style>) -> Rect {
        let rect = Rect::around(centre, text.pill_size());
        self.rect(rect, text.font_size * 0.6, style);
        self.text(centre, Align::Middle, text);
        rect
    }

    /// Text on a patch of background, to be read over lines.
    pub fn label(&mut self, centre: Point, text: &Text) -> Rect {
        self.pill(centre, text, Tone::Plain.fill(Fill::Paper).line(Line::None))
    }

    pub fn line(&mut self, from: Point, to: Point, style: impl Into<Style>) {
        self.curve(vec![from, from, to, to], style);
    }

    pub fn arrow(&mut self, from: Point, to: Point, style: impl Into<Style>) {
        self.curved_arrow(vec![from, from, from, to], style);
    }

    /// Cubic curves: a start, then two control points and an end for each.
    pub fn curve(&mut self, points: Vec<Point>, style: impl Into<Style>) {
        self.add(Form::Curve(points), style.into());
    }

    /// A curve with a head at its last point.
    pub fn curved_arrow(&mut self, mut points: Vec<Point>, style: impl Into<Style>) {
        let style = style.into();
        let Some(&tip) = points.last() else { return };
        let Some(&behind) = points.iter().rfind(|&&point| (point - tip).length() > 1.0) else {
            return;
        };
        let back = (behind - tip).unit() * HEAD_LENGTH;
        // The line stops inside the head, so that it does not blunt the tip.
        let at_tip = points.iter_mut().rev().take_while(|point| (**point - tip).length() <= 1.0);
        at_tip.for_each(|point| *point = tip + back * 0.7);
        self.curve(points, style);
        let wing = back.left() * if style.line == Line::Bold { 0.56 } else { 0.44 };
        let head = vec![tip, tip + back + wing, tip + back - wing];
        self.polygon(head, style.fill(Fill::Solid).line(Line::None));
    }

    pub fn polygon(&mut self, points: Vec<Point>, style: impl Into<Style>) {
        self.add(Form::Polygon(points), style.into());
    }

    /// A band of even thickness that flows sideways between two midpoints.
    pub fn ribbon(&mut self, from: Point, to: Point, thickness: f32, style: impl Into<Style>) {
        let (half, pull) = (Point::new(0.0, thickness / 2.0), Point::new(to.x - from.x, 0.0) * 0.5);
        let (a, b, c, d) = (from - half, to - half, to + half, from + half);
        let outline = vec![a, a + pull, b - pull, b, b, c, c, c - pull, d + pull, d, d, a, a];
        self.curve(outline, style);
    }

    /// Draws another scene, scaled, with the top left corner of its bounds at `corner`.
    pub fn inset(&mut self, scene: &Scene, corner: Point, scale: f32) -> Rect {
        let point = |point: Point| corner + (point - scene.bounds.corner()) * scale;
        let area = |rect: Rect| Rect::around(point(rect.centre()), rect.size() * scale);
        let all = |points: &[Point]| points.iter().copied().map(point).collect();
        self.shapes.extend(scene.shapes.iter().map(|shape| {
            let form = match &shape.form {
                Form::Box { rect, radius } => {
                    Form::Box { rect: area(*rect), radius: radius * scale }
                }
                Form::Curve(points) => Form::Curve(all(points)),
                Form::Polygon(points) => Form::Polygon(all(points)),
                Form::Text { rect, size, text } => {
                    Form::Text { rect: area(*rect), size: size * scale, text: text.clone() }
                }
            };
            Shape { form, style: shape.style }
        }));
        self.reserve(area(scene.bounds));
        area(scene.bounds)
    }

    fn add(&mut self, form: Form, style: Style) {
        if let Some(extent) = form.extent() {
            self.reserve(extent);
            self.shapes.push(Shape { form, style });
        }
    }

    pub fn finish(self) -> Scene {
        Scene { bounds: self.bounds().grown(MARGIN), shapes: self.shapes, legend: Vec::new() }
    }
}
