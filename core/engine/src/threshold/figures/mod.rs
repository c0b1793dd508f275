//! Drawings of the automaton, its runs and its abstraction. Layers are rows, read downwards.

mod abstraction;
mod automaton;
mod counters;
mod flow;

pub use abstraction::abstraction;
pub use automaton::automaton;
pub use counters::counters;
pub use flow::{Flow, counterexample};
use orrery_api::{Point, Rect};
use orrery_threshold::{Layer, Model};

use crate::draw::Text;

const STATE_GAP: f32 = 22.0;

/// Where the states of a layer go in a row: evenly about `x = 0`, all of one size.
struct Rows {
    state: Point,
    /// Half the width of the widest row.
    reach: f32,
}

impl Rows {
    fn new(model: &Model, height: f32) -> Self {
        const LEAST_WIDTH: f32 = 66.0;
        let states = model.layers.iter().flat_map(|layer| &layer.states);
        let width =
            states.map(|state| Text::new(&state.name).pill_size().x).fold(LEAST_WIDTH, f32::max);
        let most = model.layers.iter().map(|layer| layer.states.len()).max().unwrap_or(0);
        Self { state: Point::new(width, height), reach: most as f32 * (width + STATE_GAP) / 2.0 }
    }

    fn places(&self, layer: &Layer, y: f32) -> Vec<Rect> {
        let xs = spread(layer.states.len(), self.state.x + STATE_GAP);
        xs.map(|x| Rect::around(Point::new(x, y), self.state)).collect()
    }
}

/// `count` positions, `pitch` apart, about zero.
fn spread(count: usize, pitch: f32) -> impl Iterator<Item = f32> {
    (0..count).map(move |index| (index as f32 - (count as f32 - 1.0) / 2.0) * pitch)
}

/// A curve that leaves and arrives going down.
fn descent(from: Point, to: Point) -> [Point; 4] {
    let pull = Point::new(0.0, (to.y - from.y) / 2.0);
    [from, from + pull, to - pull, to]
}
