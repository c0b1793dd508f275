//! The order of the variables, on which the size of every diagram depends.
//!
//! Atoms that one step reads and writes together end up correlated, so they should sit close.
//! Starting from an order by element, a local search shortens the spans of those groups.

use orrery_finite::{Circuit, GroundAction, Instance, Lit, Node};
use orrery_logic::{Budget, Exhausted, Reorder};

/// A wider group says little about which of its members belong together.
const WIDEST_GROUP: usize = 24;
const SWEEPS: usize = 6;

/// The circuit variables under `roots`, in ascending order.
pub fn support(circuit: &Circuit, roots: impl IntoIterator<Item = Lit>) -> Vec<usize> {
    let variables = circuit.cone(roots).into_iter().filter_map(|lit| match circuit.node(lit) {
        Node::Variable(variable) => Some(variable),
        _ => None,
    });
    let mut variables: Vec<_> = variables.collect();
    variables.order();
    variables
}

/// Every circuit variable, from the top of a diagram to the bottom.
pub fn variable_order<'a>(
    instance: &Instance,
    circuit: &Circuit,
    variables: usize,
    actions: impl Iterator<Item = &'a GroundAction> + Clone,
    budget: &Budget,
) -> Result<Vec<usize>, Exhausted> {
    let atoms = instance.layout().len();
    let mut groups = Vec::new();
    // A choice sits just above the first atom that it decides, or else above them all.
    let mut decides = vec![None; variables];
    for action in actions {
        let mut group = support(circuit, [action.guard]);
        for &(atom, value) in &action.effects {
            let mut read = support(circuit, [value]);
            for &choice in read.iter().filter(|&&variable| variable >= atoms) {
                decides[choice].get_or_insert(atom);
            }
            read.push(atom);
            group.extend(&read);
            groups.push(read);
        }
        groups.push(group);
        budget.spend(100)?;
    }
    for group in &mut groups {
        group.retain(|&variable| variable < atoms);
        group.order();
        group.dedup();
    }
    groups.retain(|group| (2..=WIDEST_GROUP).contains(&group.len()));
    groups.order();
    groups.dedup();
    let mut arrangement = Arrangement::new(by_element(instance), &groups);
    arrangement.improve(budget)?;
    let position = |atom: usize| arrangement.position[atom];
    let mut order: Vec<_> = (0..variables).collect();
    order.order_by_key(|&variable| match variable < atoms {
        true => (Some(position(variable)), true),
        false => (decides[variable].map(position), false),
    });
    Ok(order)
}

fn by_element(instance: &Instance) -> Vec<usize> {
    let layout = instance.layout();
    let mut order: Vec<_> = (0..layout.len()).collect();
    order.order_by_key(|&atom| {
        let (block, tuple) = layout.tuple(atom);
        let mut elements: Vec<_> = layout.columns(block).iter().copied().zip(tuple).collect();
        elements.order_by_key(|&(sort, _)| sort);
        elements
    });
    order
}

struct Arrangement<'a> {
    order: Vec<usize>,
    position: Vec<usize>,
    groups: &'a [Vec<usize>],
    groups_of: Vec<Vec<usize>>,
}

impl<'a> Arrangement<'a> {
    fn new(order: Vec<usize>, groups: &'a [Vec<usize>]) -> Self {
        let mut position = vec![0; order.len()];
        order.iter().enumerate().for_each(|(at, &atom)| position[atom] = at);
        let mut groups_of = vec![Vec::new(); order.len()];
        for (index, group) in groups.iter().enumerate() {
            group.iter().for_each(|&atom| groups_of[atom].push(index));
        }
        Self { order, position, groups, groups_of }
    }

    fn improve(&mut self, budget: &Budget) -> Result<(), Exhausted> {
        for _ in 0..SWEEPS {
            let mut moved = false;
            for atom in 0..self.order.len() {
                budget.spend((self.groups.len() + self.order.len()) as u64)?;
                moved |= self.sift(atom);
            }
            if !moved {
                break;
            }
        }
        Ok(())
    }

    /// Moves `atom` to the gap between the others where the spans weigh least.
    fn sift(&mut self, atom: usize) -> bool {
        let from = self.position[atom];
        let rank = |other: usize| self.position[other] - usize::from(self.position[other] > from);
        // The cost of gap g, which lies just before rank g, is the double running sum of these.
        let mut steps = vec![0i64; self.order.len() + 1];
        let mut slopes = steps.clone();
        let mut own = self.groups_of[atom].iter().peekable();
        for (index, group) in self.groups.iter().enumerate() {
            let weight = (WIDEST_GROUP * WIDEST_GROUP * 16 / group.len().pow(2)) as i64;
            let ranks = group.iter().filter(|&&other| other != atom).map(|&other| rank(other));
            let (first, last) = ranks.fold((usize::MAX, 0), |(a, b), r| (a.min(r), b.max(r)));
            if own.next_if_eq(&&index).is_some() {
                slopes[1] -= weight;
                slopes[first + 1] += weight;
                slopes[last + 2] += weight;
            } else {
                steps[first + 1] += weight;
                steps[last + 1] -= weight;
            }
        }
        let (mut slope, mut cost) = (0, 0);
        let costs = (0..self.order.len()).map(|gap| {
            slope += slopes[gap];
            cost += slope + steps[gap];
            (cost, gap.abs_diff(from), gap)
        });
        let to = costs.min().map_or(from, |(.., gap)| gap);
        self.order.remove(from);
        self.order.insert(to, atom);
        (from.min(to)..=from.max(to)).for_each(|at| self.position[self.order[at]] = at);
        to != from
    }
}
