//! Arguments that a symmetry of the state makes smaller lead to nothing new. The least of each
//! orbit of arguments is always kept.

use orrery_logic::Element;

use crate::{Canonizer, bits};

/// The symmetries of a batch of canonical states, one state a lane.
pub struct Stabilisers {
    /// For each point, the lanes in which it can be swapped with the point before.
    repeats: Vec<u64>,
    /// The other symmetries, by lane.
    automorphisms: Vec<Vec<Vec<u32>>>,
    with_automorphisms: u64,
}

impl Stabilisers {
    pub fn new(canonizer: &Canonizer) -> Self {
        let automorphisms = vec![Vec::new(); 64];
        Self { repeats: vec![0; canonizer.points()], automorphisms, with_automorphisms: 0 }
    }

    pub fn clear(&mut self) {
        self.repeats.fill(0);
        self.with_automorphisms = 0;
    }

    /// `canonizer` has just been given the lane's state.
    pub fn set(&mut self, lane: usize, canonizer: &Canonizer) {
        for twins in canonizer.twin_positions() {
            self.repeats[twins][1..].iter_mut().for_each(|lanes| *lanes |= 1 << lane);
        }
        if !canonizer.automorphisms().is_empty() {
            canonizer.automorphisms().clone_into(&mut self.automorphisms[lane]);
            self.with_automorphisms |= 1 << lane;
        }
    }

    /// Those of `lanes` in which arguments that begin with `values` are worth trying.
    #[inline]
    pub fn keep(&self, mut lanes: u64, first_points: &[Option<usize>], values: &[Element]) -> u64 {
        let points = || {
            let pairs = first_points.iter().zip(values);
            pairs.filter_map(|(&first, &value)| Some(first? + value as usize))
        };
        for (at, point) in points().enumerate() {
            if !points().take(at).any(|earlier| earlier + 1 == point) {
                lanes &= !self.repeats[point];
            }
        }
        for lane in bits::ones_of(lanes & self.with_automorphisms) {
            let lowers = |images: &Vec<u32>| points().map(|p| images[p] as usize).lt(points());
            if self.automorphisms[lane].iter().any(lowers) {
                lanes &= !(1 << lane);
            }
        }
        lanes
    }
}
