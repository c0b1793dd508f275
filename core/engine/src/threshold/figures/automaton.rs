//! The layered automaton. Edges that share a guard meet in its label, and the guards are spelt out
//! below.

use indexmap::{IndexMap, IndexSet};
use orrery_api::{Figure, Fill, Line, Point, Rect, Style, Tone};
use orrery_logic::Ordered;
use orrery_threshold::{Layer, Model};

use super::{Rows, descent, spread};
use crate::draw::{Align, Canvas, Text, wrapped};

const LAYER_PITCH: f32 = 170.0;
const LEAST_GATE_PITCH: f32 = 46.0;
const GUARD_COLUMNS: usize = 76;

/// The rules of a layer that have the same sources and guard.
struct Gate<'a> {
    sources: &'a [usize],
    guard: &'a str,
    targets: Vec<usize>,
}

/// From left to right.
fn gates(layer: &Layer) -> Vec<Gate<'_>> {
    let mut targets = IndexMap::<_, Vec<_>>::new();
    for rule in &layer.rules {
        targets.entry((&rule.sources[..], &*rule.guard_text)).or_default().push(rule.to);
    }
    let middle = |states: &[usize]| 100 * states.iter().sum::<usize>() / states.len();
    let gates =
        targets.into_iter().map(|((sources, guard), targets)| Gate { sources, guard, targets });
    gates.ordered_by_key(|gate| middle(gate.sources) + middle(&gate.targets)).collect()
}

struct Drawing<'a> {
    model: &'a Model,
    rows: Rows,
    canvas: Canvas,
    /// In the order of their labels.
    guards: IndexSet<&'a str>,
}

pub fn automaton(model: &Model) -> Figure {
    let rows = Rows::new(model, 28.0);
    let mut drawing = Drawing { model, rows, canvas: Canvas::default(), guards: IndexSet::new() };
    for (row, layer) in
        model.layers.iter().chain([&model.layers[model.first_repeated()]]).enumerate()
    {
        drawing.states(row, layer);
    }
    (0..model.layers.len()).for_each(|layer| drawing.edges(layer));
    drawing.legend();
    let caption = "A process takes any edge whose guard holds, or stops. \
                   In a guard, a state stands for the number of processes that reach it.";
    Figure {
        title: "The layered automaton".into(),
        caption: vec![caption.into()],
        scene: drawing.canvas.finish(),
    }
}

fn guard_style(guard: usize) -> Style {
    Tone::Series(guard).fill(Fill::Tint)
}

fn guard_label(guard: usize) -> Text {
    Text::small(format!("g{}", guard + 1)).bold()
}

impl Drawing<'_> {
    fn states(&mut self, row: usize, layer: &Layer) {
        let (y, is_repeat) = (row as f32 * LAYER_PITCH, row == self.model.layers.len());
        let title = if is_repeat { format!("{} again", layer.name) } else { layer.name.clone() };
        let margin = Point::new(-self.rows.reach - 12.0, y);
        self.canvas.text(margin, Align::End, &Text::new(title).bold().tone(Tone::Muted));
        let line = if is_repeat { Line::Dashed } else { Line::Thin };
        for (state, place) in layer.states.iter().zip(self.rows.places(layer, y)) {
            self.canvas.rect(place, 14.0, Tone::Plain.fill(Fill::Paper).line(line));
            self.canvas.text(place.centre(), Align::Middle, &Text::new(&state.name));
        }
    }

    fn edges(&mut self, index: usize) {
        let (layer, y) = (&self.model.layers[index], index as f32 * LAYER_PITCH);
        let above = self.rows.places(layer, y);
        let below = self.rows.places(self.model.after(index), y + LAYER_PITCH);
        let gates = gates(layer);
        let pitch = (2.0 * self.rows.reach / gates.len() as f32).max(LEAST_GATE_PITCH);
        for (gate, x) in gates.iter().zip(spread(gates.len(), pitch)) {
            let centre = Point::new(x, y + LAYER_PITCH / 2.0);
            let guard = (gate.guard != "TRUE").then(|| self.guards.insert_full(gate.guard).0);
            let tone = guard.map_or(Tone::Muted, Tone::Series);
            // Lines meet a state on the side that they come from, so that their ends stay apart.
            let port = |place: Rect, y| {
                let lean = (x - place.centre().x) / (2.0 * self.rows.reach) * (place.width - 22.0);
                Point::new(place.centre().x + lean.clamp(-place.width / 3.0, place.width / 3.0), y)
            };
            for &source in gate.sources {
                self.canvas.curve(
                    descent(port(above[source], above[source].bottom()), centre).into(),
                    tone,
                );
            }
            for &target in &gate.targets {
                self.canvas.curved_arrow(
                    descent(centre, port(below[target], below[target].y)).into(),
                    tone,
                );
            }
            if let Some(guard) = guard {
                self.canvas.pill(centre, &guard_label(guard), guard_style(guard));
            }
        }
    }

    fn legend(&mut self) {
        let (left, mut top) = (self.canvas.bounds().x, self.canvas.bounds().bottom() + 24.0);
        for (index, guard) in self.guards.iter().enumerate() {
            let text = Text::small(wrapped(guard, GUARD_COLUMNS));
            let y = top + text.size().y / 2.0;
            self.canvas.pill(Point::new(left + 18.0, y), &guard_label(index), guard_style(index));
            top = self.canvas.text(Point::new(left + 44.0, y), Align::Start, &text).bottom() + 11.0;
        }
    }
}
