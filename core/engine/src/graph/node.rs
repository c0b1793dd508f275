//! How one node of the graph looks: a card with a heading, a picture and a mark.

use orrery_api::{Fill, GraphNode, Line, Point, Rect, Scene, Tone};

use crate::draw::{Align, Canvas, Text, shortened};

const HEADING: f32 = 22.0;
const LEAST_WIDTH: f32 = 150.0;
const LARGEST_PICTURE: Point = Point::new(250.0, 200.0);

/// The cards of one graph are all alike, and show the same part of their pictures.
pub struct Card {
    window: Rect,
    scale: f32,
    full: bool,
}

/// Why a node stands out. A sign and a word go with each colour.
pub struct Mark {
    pub sign: &'static str,
    pub word: String,
    pub tone: Tone,
}

/// The gravest comes first.
pub fn marks(node: &GraphNode) -> Vec<Mark> {
    let mark = |sign, word: &str, tone| Mark { sign, word: word.into(), tone };
    let violations = node.violates.iter().map(|name| mark("✕", name, Tone::Bad));
    let others = [
        (node.deadlocked, mark("■", "deadlock", Tone::Warn)),
        (node.depth == 0, mark("▸", "initial", Tone::Accent)),
        (node.frontier, mark("…", "frontier", Tone::Muted)),
    ];
    violations.chain(others.into_iter().filter_map(|(is, mark)| is.then_some(mark))).collect()
}

/// "orbit 3" and "×6", or in a full graph "in orbit 3".
pub fn heading(node: &GraphNode, full: bool) -> [String; 2] {
    if full {
        return [format!("in orbit {}", node.orbit), String::new()];
    }
    let size = match node.orbit_size.parse::<f64>() {
        Ok(size) if size >= 1e6 => format!("{size:.1e}"),
        _ => node.orbit_size.clone(),
    };
    [format!("orbit {}", node.orbit), format!("×{size}")]
}

impl Card {
    pub fn new(pictures: &[Scene], full: bool) -> Self {
        let window =
            pictures.iter().map(Scene::ink).reduce(Rect::union).unwrap_or_default().grown(8.0);
        let scale = (LARGEST_PICTURE.x / window.width).min(LARGEST_PICTURE.y / window.height);
        Self { window, scale: scale.min(1.0), full }
    }

    pub fn size(&self) -> Point {
        let picture = self.window.size() * self.scale;
        Point::new(picture.x.max(LEAST_WIDTH), picture.y + HEADING + 6.0)
    }

    pub fn frame(&self, node: &GraphNode) -> Scene {
        let (mut canvas, marks) = (Canvas::default(), marks(node));
        let style = match marks.first().map(|mark| mark.tone) {
            None => Tone::Muted.fill(Fill::Paper),
            Some(Tone::Muted) => Tone::Muted.fill(Fill::Paper).line(Line::Dashed),
            Some(Tone::Bad) => Tone::Bad.fill(Fill::Tint).line(Line::Bold),
            Some(tone) => tone.fill(Fill::Paper).line(Line::Bold),
        };
        canvas.rect(node.rect, 12.0, style);
        canvas.finish()
    }

    pub fn near(&self, node: &GraphNode, picture: Scene) -> Scene {
        let (mut canvas, rect) = (Canvas::default(), node.rect);
        let [name, size] = heading(node, self.full);
        let line = rect.y + HEADING * 0.65;
        canvas.text(
            Point::new(rect.x + 10.0, line),
            Align::Start,
            &Text::new(name).tone(Tone::Muted),
        );
        canvas.text(Point::new(rect.right() - 10.0, line), Align::End, &Text::new(size).bold());
        let left = rect.centre().x - self.window.width * self.scale / 2.0;
        let cropped = Scene { bounds: self.window, ..picture };
        canvas.inset(&cropped, Point::new(left, rect.y + HEADING), self.scale);
        if let [first, others @ ..] = &marks(node)[..] {
            let mut signs: Vec<_> = others.iter().map(|mark| mark.sign).collect();
            signs.dedup();
            let text = format!(
                "{} {} {}",
                first.sign,
                shortened(&first.word, (rect.width / 8.5) as usize - 6),
                signs.concat()
            );
            let text = Text::new(text.trim_end()).bold().tone(Tone::Paper);
            let foot = Point::new(rect.centre().x, rect.bottom());
            canvas.pill(foot, &text, first.tone.fill(Fill::Solid));
        }
        canvas.finish()
    }

    /// Large enough to read when the picture is not.
    pub fn far(&self, node: &GraphNode) -> Scene {
        let (mut canvas, mark) = (Canvas::default(), marks(node).into_iter().next());
        let [_, size] = heading(node, self.full);
        let name = if self.full { node.orbit.to_string() } else { size };
        // On one line, "✕" and "×6" would read as one word.
        let (text, height) = match &mark {
            Some(mark) => (Text::new(format!("{}\n{name}", mark.sign)), 1.1),
            None => (Text::new(name), 0.55),
        };
        let room = node.rect.size() * 0.8;
        let growth = (room.x / text.size().x).min(room.y * height / text.size().y);
        let text = Text { font_size: text.font_size * growth, ..text };
        canvas.text(
            node.rect.centre(),
            Align::Middle,
            &text.tone(mark.map_or(Tone::Muted, |m| m.tone)),
        );
        canvas.finish()
    }
}
