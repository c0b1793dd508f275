//! Which part of the graph is on screen.

use orrery_api::{Point, Rect};

const MARGIN: f32 = 12.0;
const NEAREST: f32 = 3.0;
const FARTHEST: f32 = 0.005;
/// A small graph is not blown up past this to fill the screen.
const NEAREST_FIT: f32 = 1.25;
/// What is in sight is rounded out to cells of this size, so that it seldom changes in a pan.
const CELL: f32 = 200.0;

#[derive(Clone, Copy, PartialEq)]
pub struct Camera {
    /// The point of the graph that is in the middle of the screen.
    pub centre: Point,
    pub scale: f32,
}

impl Camera {
    pub fn fitting(bounds: Rect, screen: Point) -> Self {
        let scale = ((screen.x - MARGIN) / bounds.width).min((screen.y - MARGIN) / bounds.height);
        Self { centre: bounds.centre(), scale: scale.clamp(FARTHEST, NEAREST_FIT) }
    }

    /// Moved so as to show as little empty space as it can.
    pub fn kept_within(self, bounds: Rect, screen: Point) -> Self {
        let slack = (bounds.size() - self.window(screen).size()).max(Point::default()) * 0.5;
        let off = self.centre - bounds.centre();
        let off = Point::new(off.x.clamp(-slack.x, slack.x), off.y.clamp(-slack.y, slack.y));
        Self { centre: bounds.centre() + off, ..self }
    }

    /// After the picture has been dragged by some pixels.
    pub fn dragged(self, by: Point) -> Self {
        Self { centre: self.centre - by * self.scale.recip(), ..self }
    }

    /// The point at `offset` from the middle of the screen stays where it is.
    pub fn zoomed(self, factor: f32, offset: Point) -> Self {
        let scale = (self.scale * factor).clamp(FARTHEST, NEAREST);
        Self { centre: self.centre + offset * (self.scale.recip() - scale.recip()), scale }
    }

    pub fn window(self, screen: Point) -> Rect {
        Rect::around(self.centre, screen * self.scale.recip())
    }

    pub fn sight(self, screen: Point) -> Rect {
        let window = self.window(screen);
        let [left, top] = [window.x, window.y].map(|edge| (edge / CELL).floor() * CELL);
        let [right, bottom] =
            [window.right(), window.bottom()].map(|edge| (edge / CELL).ceil() * CELL);
        Rect::new(left, top, right - left, bottom - top)
    }

    pub fn transform(self, screen: Point) -> String {
        let Point { x, y } = screen * 0.5 - self.centre * self.scale;
        format!("translate({x:.1} {y:.1}) scale({:.4})", self.scale)
    }
}
