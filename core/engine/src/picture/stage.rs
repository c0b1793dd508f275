//! Where the elements stand. They surround an empty middle, which arrows cross, and wear their
//! badges on the outside, so that an arrow never runs over a name.
//!
//! A lone sort takes the whole ring. Several sorts share it: each has an arc, or a straight line
//! if it is ordered, on the left or on the right.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use itertools::Itertools;
use orrery_api::{Point, Rect};
use orrery_logic::Ordered;

use super::sketch::{Arrangement, Cluster, Seat};
use crate::draw::Text;

const RADIUS: f32 = 14.0;
const ROW_HEIGHT: f32 = 20.0;
const TITLE_HEIGHT: f32 = 20.0;
/// From the middle to the inner edge of each side.
const AISLE: f32 = 44.0;

pub struct Stage {
    pub places: Vec<Vec<Place>>,
    /// The centre of each cluster's title.
    pub titles: Vec<Point>,
    /// The radius of a lone sort's ring, which is centred on the origin.
    pub ring: Option<f32>,
}

#[derive(Clone, Copy)]
pub struct Place {
    pub body: Rect,
    /// The way to the middle.
    pub inward: Point,
}

impl Place {
    /// The centre of the rounded end that faces the middle.
    pub fn hub(self) -> Point {
        let slack = (self.body.width - self.body.height) / 2.0;
        self.body.centre() + Point::new(self.inward.x * slack, 0.0)
    }

    pub fn radius(self) -> f32 {
        self.body.height / 2.0
    }

    /// The side on which its badges hang: -1 for left, 1 for right, 0 for above.
    pub fn side(self) -> f32 {
        if self.inward.x.abs() < 0.01 { 0.0 } else { -self.inward.x.signum() }
    }

    pub fn badge_area(self, size: Point) -> Rect {
        let reach = (self.body.size() + size) * 0.5 + Point::new(2.0, 2.0);
        let up = if self.side() == 0.0 { -reach.y } else { 0.0 };
        Rect::around(self.body.centre() + Point::new(self.side() * reach.x, up), size)
    }
}

impl Stage {
    pub fn new(clusters: &[Cluster]) -> Self {
        match clusters {
            [only] if only.arrangement == Arrangement::Ring => Self::ring(only),
            _ => Self::sides(clusters),
        }
    }

    pub fn place(&self, (cluster, member): Seat) -> Place {
        self.places[cluster][member]
    }

    fn ring(cluster: &Cluster) -> Self {
        let (count, size) = (cluster.members.len(), body_size(cluster));
        // An odd ring has one element on top. An even one has none, and starts on its left.
        let first = -FRAC_PI_2 - if count % 2 == 0 { PI / count as f32 } else { 0.0 };
        let places = |radius: f32| {
            let angles = (0..count).map(|index| first + TAU * index as f32 / count as f32);
            let place = |angle| Place {
                body: Rect::around(Point::polar(angle, radius), size),
                inward: Point::polar(angle, -1.0),
            };
            angles.map(place).collect_vec()
        };
        let mut radius = if count == 1 { 0.0 } else { 44.0 };
        while is_crowded(&places(radius), cluster.room) {
            radius += 6.0;
        }
        let places = places(radius);
        let foot = places.iter().map(|place| place.body.bottom()).fold(radius, f32::max);
        let title = Point::new(0.0, foot + if count == 1 { 34.0 } else { 11.0 });
        Self { places: vec![places], titles: vec![title], ring: Some(radius) }
    }

    fn sides(clusters: &[Cluster]) -> Self {
        // The first sort has the left to itself until the right is much the taller.
        let mut heights = [0.0f32; 2];
        let mut spots = vec![(0, 0.0); clusters.len()];
        // Quorums have few arrows, so they take what room is left.
        let in_turn =
            clusters.iter().enumerate().ordered_by_key(|(_, c)| c.arrangement == Arrangement::Rows);
        for (index, cluster) in in_turn {
            let side = usize::from(heights[0] > 0.0 && heights[1] < heights[0] + 50.0);
            spots[index] = (side, heights[side]);
            heights[side] += TITLE_HEIGHT + pitch(cluster) * cluster.members.len() as f32 + 6.0;
        }
        let aisle = AISLE.max(heights[0].max(heights[1]) * 0.2);
        let (places, titles) = clusters
            .iter()
            .zip(spots)
            .map(|(cluster, (side, top))| {
                column(cluster, Point::new([-aisle, aisle][side], top - heights[side] / 2.0))
            })
            .unzip();
        Self { places, titles, ring: None }
    }
}

/// The places of a cluster whose top inner corner is given, and the centre of its title.
fn column(cluster: &Cluster, corner: Point) -> (Vec<Place>, Point) {
    let (size, pitch, count) = (body_size(cluster), pitch(cluster), cluster.members.len());
    let outward = corner.x.signum();
    let places = (0..count).map(|index| {
        let along = if count > 2 { index as f32 / (count - 1) as f32 } else { 0.0 };
        let is_arc = cluster.arrangement == Arrangement::Ring;
        let bulge = if is_arc { (along * PI).sin() * 4.0 * count as f32 } else { 0.0 };
        let down = TITLE_HEIGHT + pitch * (index as f32 + 0.5);
        let centre = corner + Point::new(outward * (size.x / 2.0 + bulge), down);
        Place { body: Rect::around(centre, size), inward: Point::new(-outward, 0.0) }
    });
    let width = Text::small(&cluster.title).size().x.max(size.x);
    (places.collect(), corner + Point::new(outward * width / 2.0, TITLE_HEIGHT * 0.6))
}

fn body_size(cluster: &Cluster) -> Point {
    let labels = cluster.members.iter().map(|member| Text::small(&member.label).size().x);
    let label = labels.fold(0.0, f32::max);
    match cluster.arrangement {
        Arrangement::Rows => Point::new(label + 14.0, ROW_HEIGHT),
        _ => Point::new((label + 7.0).max(2.0 * RADIUS), 2.0 * RADIUS),
    }
}

fn pitch(cluster: &Cluster) -> f32 {
    let gap = match cluster.arrangement {
        Arrangement::Ring => 12.0,
        Arrangement::Line => 18.0,
        Arrangement::Rows => 4.0,
    };
    (body_size(cluster).y + gap).max(cluster.room.y + 4.0)
}

fn is_crowded(places: &[Place], room: Point) -> bool {
    let areas = |place: &Place| [place.body.grown(6.0), place.badge_area(room)];
    places
        .iter()
        .tuple_combinations()
        .any(|(a, b)| areas(a).into_iter().cartesian_product(areas(b)).any(|(a, b)| a.overlaps(b)))
}
