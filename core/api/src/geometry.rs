//! Points and rectangles.

use serde::{Deserialize, Serialize};

/// In CSS pixels, with `y` growing downwards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Point {
    pub x: f32,
    pub y: f32,
}

impl Point {
    pub const fn new(x: f32, y: f32) -> Self {
        Self { x, y }
    }

    pub fn polar(angle: f32, length: f32) -> Self {
        Self::new(angle.cos(), angle.sin()) * length
    }

    /// The point at `t`, from 0 to 1, along a cubic curve.
    pub fn on_curve(piece: &[Self], t: f32) -> Self {
        let s = 1.0 - t;
        let weights = [s * s * s, 3.0 * s * s * t, 3.0 * s * t * t, t * t * t];
        piece.iter().zip(weights).fold(Self::default(), |sum, (&at, weight)| sum + at * weight)
    }

    /// The greater of each coordinate: a size that holds both.
    pub fn max(self, other: Self) -> Self {
        Self::new(self.x.max(other.x), self.y.max(other.y))
    }

    pub fn length(self) -> f32 {
        self.x.hypot(self.y)
    }

    /// The same direction, with length one.
    pub fn unit(self) -> Self {
        self * self.length().max(f32::EPSILON).recip()
    }

    /// Turned a quarter of the way round, to the left of travel.
    pub fn left(self) -> Self {
        Self::new(self.y, -self.x)
    }
}

impl std::ops::Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl std::ops::Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl std::ops::Mul<f32> for Point {
    type Output = Self;

    fn mul(self, factor: f32) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rect {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

impl Rect {
    pub const fn new(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self { x, y, width, height }
    }

    pub fn around(centre: Point, size: Point) -> Self {
        Self::new(centre.x - size.x / 2.0, centre.y - size.y / 2.0, size.x, size.y)
    }

    pub fn corner(self) -> Point {
        Point::new(self.x, self.y)
    }

    pub fn size(self) -> Point {
        Point::new(self.width, self.height)
    }

    pub fn centre(self) -> Point {
        self.corner() + self.size() * 0.5
    }

    pub fn right(self) -> f32 {
        self.x + self.width
    }

    pub fn bottom(self) -> f32 {
        self.y + self.height
    }

    pub fn grown(self, margin: f32) -> Self {
        Self::around(self.centre(), self.size() + Point::new(margin, margin) * 2.0)
    }

    pub fn moved(self, by: Point) -> Self {
        Self { x: self.x + by.x, y: self.y + by.y, ..self }
    }

    pub fn union(self, other: Self) -> Self {
        let (x, y) = (self.x.min(other.x), self.y.min(other.y));
        Self::new(x, y, self.right().max(other.right()) - x, self.bottom().max(other.bottom()) - y)
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.x < other.right()
            && other.x < self.right()
            && self.y < other.bottom()
            && other.y < self.bottom()
    }
}
