//! One configuration: a row for each state, with a dot for each process in it.

use orrery_api::{Fill, Line, Point, Rect, Scene, Tone};
use orrery_threshold::{Configuration, Instance};

use crate::draw::{Align, Canvas, Text};

const ROW: f32 = 22.0;
const DOT_PITCH: f32 = 15.0;
/// With more processes than this, a bar stands for the dots.
const MOST_DOTS: u32 = 12;

pub fn counters(instance: &Instance, configuration: &Configuration) -> Scene {
    let (layers, population) = (&instance.model().layers, instance.population());
    let names = layers.iter().flat_map(|layer| &layer.states).map(|state| Text::new(&state.name));
    let left = -10.0 - names.map(|name| name.size().x).fold(0.0, f32::max);
    let width = population.min(MOST_DOTS) as f32 * DOT_PITCH;
    let right = width + 8.0 + Text::new(population.to_string()).size().x;
    let rows = layers.iter().map(|layer| layer.states.len()).max().unwrap_or(0);
    let mut canvas = Canvas::default();
    canvas.reserve(Rect::new(left, -ROW / 2.0, right - left, rows as f32 * ROW));
    let full = Tone::Series(configuration.layer).fill(Fill::Solid).line(Line::None);
    let states = layers[configuration.layer].states.iter().zip(&configuration.counts);
    for (row, (state, &count)) in states.enumerate() {
        let (y, tone) = (row as f32 * ROW, if count == 0 { Tone::Muted } else { Tone::Plain });
        canvas.text(Point::new(left, y), Align::Start, &Text::new(&state.name).tone(tone));
        canvas.text(Point::new(right, y), Align::End, &Text::new(count.to_string()).tone(tone));
        if population > MOST_DOTS {
            canvas.rect(
                Rect::new(0.0, y - 5.0, width * count as f32 / population as f32, 10.0),
                2.0,
                full,
            );
            continue;
        }
        for dot in 0..population {
            let centre = Point::new((dot as f32 + 0.5) * DOT_PITCH, y);
            if dot < count {
                canvas.circle(centre, 5.5, full);
            } else {
                canvas.circle(centre, 1.2, Tone::Muted.fill(Fill::Solid).line(Line::None));
            }
        }
    }
    canvas.finish()
}
