//! The order in which to bind variables when looking for values that make a formula true.

use orrery_logic::{Reorder, SortId};

use super::{Fact, Facts, Formulas, Kind, Node, Term, TermNode};

pub struct Plan {
    /// The conjuncts that have none of the variables.
    pub upfront: Facts,
    pub levels: Vec<Level>,
}

pub struct Level {
    pub slot: usize,
    pub sort: SortId,
    /// Conjuncts that narrow down this variable, though later ones may be unbound.
    pub filters: Facts,
    /// Conjuncts that this variable completes, and that filtering does not settle.
    pub checks: Facts,
}

impl Plan {
    /// The variables are the first slots, and have these sorts.
    pub(super) fn new(formulas: &Formulas, goal: Fact, sorts: &[SortId]) -> Self {
        let slots_of = |part| {
            let slots = formulas.summary(part).vars.iter().filter_map(|&v| slot_of(formulas, v));
            (part, slots.filter(|&slot| slot < sorts.len()).collect())
        };
        let mut open: Vec<(Fact, Vec<usize>)> =
            formulas.conjuncts(goal).into_iter().map(slots_of).collect();
        let upfront = open.iter().filter(|part| part.1.is_empty()).map(|part| part.0).collect();
        let mut unbound: Vec<usize> = (0..sorts.len()).collect();
        let mut levels = Vec::new();
        while let Some(slot) = most_constrained(formulas, &open, &unbound, sorts.len()) {
            unbound.retain(|&other| other != slot);
            let (mut filters, mut checks) = (Facts::new(), Facts::new());
            for (part, slots) in open.iter_mut().filter(|part| part.1.contains(&slot)) {
                slots.retain(|&other| other != slot);
                if slots.is_empty() || selectivity(formulas, *part) > 1 {
                    filters.push(*part);
                }
                if slots.is_empty() && !is_flat(formulas, *part, slot) {
                    checks.push(*part);
                }
            }
            filters.order_by_key(|&part| formulas.summary(part).size);
            checks.order_by_key(|&part| formulas.summary(part).size);
            levels.push(Level { slot, sort: sorts[slot], filters, checks });
        }
        Self { upfront, levels }
    }
}

/// Prefers a variable of selective conjuncts that have few others left.
fn most_constrained(
    formulas: &Formulas,
    open: &[(Fact, Vec<usize>)],
    unbound: &[usize],
    slot_count: usize,
) -> Option<usize> {
    let mut scores = vec![0; slot_count];
    for (part, slots) in open {
        let bound = formulas.summary(*part).vars.len() - slots.len();
        for &slot in slots {
            scores[slot] += 12 * selectivity(formulas, *part) * (1 + bound) / (slots.len() + bound);
        }
    }
    unbound.iter().rev().copied().max_by_key(|&slot| scores[slot])
}

/// Few tuples are true in a candidate model, so an asserted atom rules out the most.
fn selectivity(formulas: &Formulas, part: Fact) -> usize {
    match &formulas[part] {
        Node::Atom(head, _) if matches!(formulas[*head].kind, Kind::Forall { .. }) => 2,
        Node::And(_) => 3,
        Node::Atom(..) | Node::Equal(..) if part.is_positive() => 8,
        Node::Atom(..) | Node::Equal(..) => 1,
    }
}

/// Whether `slot` occurs only as a direct argument of equalities and tabulated relations.
fn is_flat(formulas: &Formulas, fact: Fact, slot: usize) -> bool {
    let has_slot = |vars: &[Term]| vars.iter().any(|&var| slot_of(formulas, var) == Some(slot));
    let is_direct = |&term: &Term| {
        slot_of(formulas, term).is_some() || !has_slot(&formulas.term_summary(term).vars)
    };
    match &formulas[fact] {
        _ if !has_slot(&formulas.summary(fact).vars) => true,
        Node::And(parts) => parts.iter().all(|&part| is_flat(formulas, part, slot)),
        Node::Atom(head, arguments) => {
            !matches!(formulas[*head].kind, Kind::Forall { .. }) && arguments.iter().all(is_direct)
        }
        Node::Equal(a, b) => is_direct(a) && is_direct(b),
    }
}

fn slot_of(formulas: &Formulas, term: Term) -> Option<usize> {
    if let TermNode::Var(slot, _) = formulas[term] { Some(slot) } else { None }
}
