//! A route runs straight through each layer, and bends only in the gaps between them.

use std::collections::BTreeMap;

use orrery_api::{Point, Rect};
use orrery_logic::Reorder;

use super::layers::{Dagre, Link, Plan, Route};

pub const LOOP_REACH: f32 = 22.0;
const PORT_GAP: f32 = 16.0;

pub struct Router<'a> {
    plan: &'a Plan,
    pub boxes: Vec<Rect>,
    /// For each link: where it crosses the layers between its ends, and the centre of its label.
    crossings: Vec<(Vec<Point>, Point)>,
    /// Half the height of each layer, by its rounded centre.
    reach: BTreeMap<i32, f32>,
    /// For each link: where it meets its upper box and its lower box.
    ports: Vec<[Point; 2]>,
}

impl<'a> Router<'a> {
    pub fn new(plan: &'a Plan, graph: &Dagre, boxes: Vec<Rect>) -> Self {
        let crossings = plan.links.iter().enumerate().map(|(index, link)| {
            let [upper, lower] = plan.ends(link).map(|end| end.to_string());
            let Some(edge) = graph.edge(&upper, &lower, Some(&index.to_string())) else {
                return Default::default();
            };
            let inner = edge.points.get(1..edge.points.len().saturating_sub(1)).unwrap_or_default();
            let label = Point::new(edge.x.unwrap_or(0.0) as f32, edge.y.unwrap_or(0.0) as f32);
            (inner.iter().map(|point| Point::new(point.x as f32, point.y as f32)).collect(), label)
        });
        let ports = vec![Default::default(); plan.links.len()];
        let crossings = crossings.collect();
        let mut router = Self { plan, boxes, crossings, reach: BTreeMap::new(), ports };
        router.measure_layers();
        router.spread_ports();
        router
    }

    fn measure_layers(&mut self) {
        let labels = self.plan.links.iter().zip(&self.crossings).map(|(link, (_, centre))| {
            let y = if link.from == link.to { self.boxes[link.from].centre().y } else { centre.y };
            Rect::around(Point::new(0.0, y), self.plan.direction.mirror(link.label))
        });
        for rect in labels.chain(self.boxes.iter().copied()) {
            let reach = self.reach.entry(rect.centre().y.round() as i32).or_default();
            *reach = reach.max(rect.height / 2.0);
        }
    }

    /// Links leave a side in the order in which they head off, so that they do not cross there.
    fn spread_ports(&mut self) {
        let mut sides: BTreeMap<(usize, usize), Vec<(f32, usize)>> = BTreeMap::new();
        for (index, link) in self.plan.links.iter().enumerate() {
            let (crossings, ends) = (&self.crossings[index].0, self.plan.ends(link));
            for (end, next) in crossings.first().into_iter().chain(crossings.last()).enumerate() {
                sides.entry((ends[end], end)).or_default().push((next.x, index));
            }
        }
        for ((owner, end), mut links) in sides {
            links.order_by(|a, b| a.0.total_cmp(&b.0));
            let (rect, count) = (self.boxes[owner], links.len() as f32);
            let gap = PORT_GAP.min(rect.width * 0.8 / count);
            for (place, (_, index)) in links.into_iter().enumerate() {
                let x = rect.centre().x + gap * (place as f32 - (count - 1.0) / 2.0);
                self.ports[index][end] = Point::new(x, [rect.bottom(), rect.y][end]);
            }
        }
    }

    /// The top and bottom of the layer that is centred at `y`.
    fn layer(&self, y: f32) -> [f32; 2] {
        let near = self.reach.range(y.round() as i32 - 1..=y.round() as i32 + 1);
        let reach = near.map(|(_, &reach)| reach).fold(0.0, f32::max);
        [y - reach, y + reach]
    }

    pub fn route(&self, index: usize) -> Route {
        let link = &self.plan.links[index];
        if link.from == link.to {
            return self.self_loop(link);
        }
        let ([upper, lower], [start, end]) = (self.plan.ends(link), self.ports[index]);
        let (crossings, label) = &self.crossings[index];
        // The stubs at both ends give an arrowhead something straight to sit on.
        let below = self.layer(self.boxes[upper].centre().y)[1].max(start.y + 7.0);
        let above = self.layer(self.boxes[lower].centre().y)[0].min(end.y - 7.0);
        let through = crossings.iter().flat_map(|at| self.layer(at.y).map(|y| Point::new(at.x, y)));
        let stops = [Point::new(start.x, below)].into_iter().chain(through);
        let mut curve = vec![start];
        for next in stops.chain([Point::new(end.x, above), end]) {
            let last = curve[curve.len() - 1];
            let pull = Point::new(0.0, (next.y - last.y) * 0.6);
            if next != last {
                curve.extend([last + pull, next - pull, next]);
            }
        }
        if upper != link.from {
            curve.reverse();
        }
        Route { curve, label: *label }
    }

    fn self_loop(&self, link: &Link) -> Route {
        let rect = self.boxes[link.from];
        let side = Point::new(rect.right(), rect.centre().y);
        let (apart, out) = (Point::new(0.0, 7.0), Point::new(LOOP_REACH * 1.3, 0.0));
        let label = LOOP_REACH + self.plan.direction.mirror(link.label).x / 2.0;
        Route {
            curve: vec![
                side - apart,
                side + out - apart * 2.6,
                side + out + apart * 2.6,
                side + apart,
            ],
            label: side + Point::new(label, 0.0),
        }
    }
}

/// Joins two routes that head for the same point below, turning back before they reach it.
pub fn turn(down: Route, up: &Route) -> Route {
    // The last two pieces of each are the bend towards that point and the stub on it.
    let [mut curve, back] = [&down, up].map(|route| route.curve[..route.curve.len() - 6].to_vec());
    let dip = Point::new(0.0, 22.0);
    curve.extend([curve[curve.len() - 1] + dip, back[back.len() - 1] + dip]);
    curve.extend(back.into_iter().rev());
    Route { curve, ..down }
}
