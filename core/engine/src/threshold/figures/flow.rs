//! A run as processes that flow through the layers, in bands as wide as their numbers.

use itertools::Itertools;
use orrery_api::{Figure, Fill, Line, Point, Rect, Scene, Tone};
use orrery_threshold::{Count, Model, Property, Run, Step};

use super::{Rows, descent};
use crate::draw::{Align, Canvas, Text, wrapped};

const ROW_PITCH: f32 = 92.0;
const STATE_HEIGHT: f32 = 38.0;
const WIDEST_PROCESS: f32 = 11.0;
/// Of a longer run, only the end is drawn.
const MOST_ROWS: usize = 60;

pub struct Flow<'a> {
    pub model: &'a Model,
    /// The flows of the last are not drawn. With a loop, it has the counts of the loop's start.
    pub steps: &'a [Step],
    pub loop_start: Option<usize>,
    /// By position, for the margin.
    pub remarks: Vec<String>,
}

pub fn counterexample(model: &Model, property: &Property, run: &Run) -> Figure {
    let steps = run.steps.iter().chain([&run.steps[run.loop_start]]);
    let steps = steps.take(run.telling_steps(property) + 1).cloned().collect_vec();
    let holding = |step| {
        let letter = run.letter(step, property);
        let holding =
            property.predicates.iter().enumerate().filter(|(bit, _)| letter >> bit & 1 == 1);
        holding.map(|(_, predicate)| &predicate.name).join(" ")
    };
    let loop_start = run.decisive.is_none().then_some(run.loop_start);
    let ending = match loop_start {
        None => {
            format!("By position {} the property is broken, whatever follows.", steps.len() - 1)
        }
        Some(start) if run.steps[start].counts.iter().all(|&count| count == 0) => {
            "Every process stops, and the layers stay empty for ever.".into()
        }
        Some(start) => format!(
            "Position {} is position {start} again, so the run loops for ever.",
            steps.len() - 1
        ),
    };
    let flow =
        Flow { model, steps: &steps, loop_start, remarks: steps.iter().map(holding).collect() };
    Figure {
        title: "The processes, layer by layer".into(),
        caption: vec![ending],
        scene: flow.scene(),
    }
}

/// One edge's share of the bottom of its source and the top of its target.
struct Band {
    from: Point,
    to: Point,
    width: f32,
}

impl Flow<'_> {
    pub fn scene(&self) -> Scene {
        let (rows, mut canvas) = (Rows::new(self.model, STATE_HEIGHT), Canvas::default());
        let shown = self.steps.len().saturating_sub(MOST_ROWS)..self.steps.len();
        let fullest = self.steps.iter().flat_map(|step| &step.counts).max().copied().unwrap_or(0);
        let unit = ((rows.state.x - 16.0) / fullest.max(1) as f32).min(WIDEST_PROCESS);
        for position in shown.start..shown.end - 1 {
            self.bands(&mut canvas, &rows, position, unit);
        }
        shown.clone().for_each(|position| self.row(&mut canvas, &rows, position));
        if let Some(start) = self.loop_start {
            mark_loop(&mut canvas, start.max(shown.start), shown.end - 1);
        }
        canvas.finish()
    }

    fn places(&self, rows: &Rows, position: usize) -> Vec<Rect> {
        rows.places(&self.model.layers[self.steps[position].layer], position as f32 * ROW_PITCH)
    }

    fn row(&self, canvas: &mut Canvas, rows: &Rows, position: usize) {
        let (step, y) = (&self.steps[position], position as f32 * ROW_PITCH);
        let layer = &self.model.layers[step.layer];
        let title = Text::new(format!("{position} {}", layer.name)).bold().tone(Tone::Muted);
        canvas.text(Point::new(-rows.reach - 6.0, y), Align::End, &title);
        if let Some(remark) = self.remarks.get(position) {
            let remark = Text::small(wrapped(remark, 24)).tone(Tone::Accent);
            canvas.text(Point::new(rows.reach + 6.0, y), Align::Start, &remark);
        }
        let is_last = position + 1 == self.steps.len();
        let staying = step.staying(self.model).filter(|_| !is_last).unwrap_or_default();
        for (state, place) in self.places(rows, position).into_iter().enumerate() {
            draw_state(canvas, place, &layer.states[state].name, step.counts[state]);
            if let Some(&count @ 1..) = staying.get(state) {
                let text =
                    Text::small(format!("{count} stop{}", if count == 1 { "s" } else { "" }));
                let corner = Point::new(place.right() - 8.0, place.bottom() + 6.0);
                canvas.pill(corner, &text.tone(Tone::Warn), Tone::Warn.fill(Fill::Tint));
            }
        }
    }

    fn bands(&self, canvas: &mut Canvas, rows: &Rows, position: usize, unit: f32) {
        let step = &self.steps[position];
        // Where the next band begins, on the side of each state.
        let starts = |position: usize| {
            let places = self.places(rows, position).into_iter().zip(&self.steps[position].counts);
            places.map(|(place, &count)| place.centre().x - count as f32 * unit / 2.0).collect_vec()
        };
        let (mut leaving, mut arriving) = (starts(position), starts(position + 1));
        let top = position as f32 * ROW_PITCH + STATE_HEIGHT / 2.0;
        let bottom = top + ROW_PITCH - STATE_HEIGHT;
        let taken =
            self.model.layers[step.layer].edges.iter().zip(&step.flows).filter(|pair| *pair.1 > 0);
        let mut labels = Vec::new();
        for (edge, &flow) in taken {
            let (from, to) =
                (Point::new(leaving[edge.from], top), Point::new(arriving[edge.to], bottom));
            let band = Band { from, to, width: flow as f32 * unit };
            leaving[edge.from] += band.width;
            arriving[edge.to] += band.width;
            canvas.curve(band.outline(), Tone::Accent.fill(Fill::Wash));
            labels.push((band.label_place(), Text::small(flow.to_string()).bold()));
        }
        labels.iter().for_each(|(at, text)| _ = canvas.text(*at, Align::Middle, text));
    }
}

impl Band {
    fn outline(&self) -> Vec<Point> {
        let across = Point::new(self.width, 0.0);
        let [a, b, c, d] = descent(self.from, self.to);
        let [e, f, g, h] = descent(self.to + across, self.from + across);
        vec![a, b, c, d, d, e, e, f, g, h, h, a, a]
    }

    /// Near the target, where bands do not cross.
    fn label_place(&self) -> Point {
        Point::on_curve(&descent(self.from, self.to), 0.88) + Point::new(self.width / 2.0, 0.0)
    }
}

fn draw_state(canvas: &mut Canvas, place: Rect, name: &str, count: Count) {
    let (style, tone) = match count {
        0 => (Tone::Muted.fill(Fill::Paper).line(Line::Dotted), Tone::Muted),
        _ => (Tone::Accent.fill(Fill::Tint), Tone::Plain),
    };
    canvas.rect(place, 8.0, style);
    let offset = Point::new(0.0, 8.0);
    canvas.text(place.centre() - offset, Align::Middle, &Text::small(name).tone(tone));
    canvas.text(
        place.centre() + offset,
        Align::Middle,
        &Text::new(count.to_string()).bold().tone(tone),
    );
}

fn mark_loop(canvas: &mut Canvas, first: usize, last: usize) {
    let (left, top, bottom) =
        (canvas.bounds().x - 8.0, first as f32 * ROW_PITCH, last as f32 * ROW_PITCH);
    let bend = [(left, bottom), (left - 44.0, bottom), (left - 44.0, top), (left, top)];
    canvas.curved_arrow(bend.map(|(x, y)| Point::new(x, y)).into(), Tone::Bad.line(Line::Bold));
    let label = Text::small("for ever").bold().tone(Tone::Bad);
    canvas.pill(Point::new(left - 33.0, top.midpoint(bottom)), &label, Tone::Bad.fill(Fill::Tint));
}
