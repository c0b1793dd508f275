//! What every language draws with: a [`Canvas`] for free drawing, and a [`Diagram`] that lays
//! out boxes and arrows.

mod canvas;
mod diagram;
pub(crate) mod layers;
mod router;
mod text;

pub use canvas::Canvas;
pub use diagram::{Diagram, Edge, Group, Node};
pub use layers::Direction;
pub use orrery_api::{Fill, Line, Point, Rect, Style, Tone};
pub use text::{Align, NORMAL, SMALL, Text, shortened, wrapped};
