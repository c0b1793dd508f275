//! Compiles a rule to word operations that run it in 64 states at once.

use std::collections::BTreeMap;
use std::ops::Range;

use orrery_logic::{Element, Exhausted, Reorder};
use rustc_hash::FxHashMap;

use crate::circuit::{Tape, Wire};
use crate::ground::{Cases, Rule};
use crate::{Circuit, GroundAction, Grounder, Lit, Node};

pub struct Compiled {
    pub tape: Tape,
    pub cases: Vec<Case>,
    /// Cases that differ only in their guards share an entry.
    pub effects: Vec<Vec<(usize, Wire)>>,
    /// The listed inputs' values.
    pub values: Vec<Element>,
}

/// Its guard is the tape's output of the same number.
pub struct Case {
    pub values: Range<usize>,
    pub effects: usize,
}

pub fn compile(grounder: &mut Grounder, rule: &Rule) -> Result<Compiled, Exhausted> {
    let (mut cases, mut values, mut roots) = (Vec::new(), Vec::new(), Vec::new());
    let mut numbers: FxHashMap<Vec<(usize, Lit)>, usize> = FxHashMap::default();
    let mut cursor = Cases::new(rule);
    while let Some(guard) = cursor.next(grounder, |_| true)? {
        let own = values.len()..values.len() + cursor.values().len();
        values.extend_from_slice(cursor.values());
        let mut pending = vec![GroundAction { guard, effects: grounder.effects(rule)? }];
        while let Some(action) = pending.pop() {
            grounder.spend(20 + action.effects.len())?;
            let is_replaced = action.guard == Lit::FALSE
                || (rule.is_open && resolve_choices(grounder, &action, &mut pending)?);
            if !is_replaced {
                let next = numbers.len();
                let effects = *numbers.entry(action.effects).or_insert(next);
                cases.push(Case { values: own.clone(), effects });
                roots.push(action.guard);
            }
        }
    }
    let mut lists: Vec<_> = numbers.into_iter().collect();
    lists.order_by_key(|&(_, number)| number);
    roots.extend(lists.iter().flat_map(|(list, _)| list).map(|&(_, lit)| lit));
    let tape = Tape::new(&grounder.circuit, grounder.instance.layout().len(), &roots);
    let mut wires = tape.outputs()[cases.len()..].iter().copied();
    let mut wired =
        |list: Vec<(usize, Lit)>| list.into_iter().map(|(atom, _)| atom).zip(&mut wires).collect();
    let effects = lists.into_iter().map(|(list, _)| wired(list)).collect();
    Ok(Compiled { tape, cases, effects, values })
}

/// If `action` reads a choice, pushes actions that read fewer and together do the same.
fn resolve_choices(
    grounder: &mut Grounder,
    action: &GroundAction,
    pending: &mut Vec<GroundAction>,
) -> Result<bool, Exhausted> {
    let atoms = grounder.instance.layout().len();
    let cone = grounder.circuit.cone(roots(action));
    grounder.spend(4 * cone.len())?;
    let reads = choices_read(&grounder.circuit, &cone, atoms);
    let Some(first) = cone.iter().find_map(|lit| reads.get(lit).copied().flatten()) else {
        return Ok(false);
    };
    let forced = forced_choices(grounder, action.guard, &reads)?;
    if forced.is_empty() {
        for value in [Lit::TRUE, Lit::FALSE] {
            pending.push(substituted(grounder, action, |v| (v == first).then_some(value)));
        }
    } else {
        pending.push(substituted(grounder, action, |variable| forced.get(&variable).copied()));
    }
    Ok(true)
}

/// For each node that reads a choice: that choice, or `None` if it reads several.
type Reads = FxHashMap<Lit, Option<usize>>;

fn choices_read(circuit: &Circuit, cone: &[Lit], atoms: usize) -> Reads {
    let mut reads = Reads::default();
    for &lit in cone {
        let read = match circuit.node(lit) {
            Node::Variable(index) if index >= atoms => Some(Some(index)),
            Node::And(inputs) => (inputs.iter())
                .filter_map(|input| reads.get(&input.positive()).copied())
                .reduce(|a, b| a.filter(|_| a == b)),
            _ => None,
        };
        reads.extend(read.map(|read| (lit, read)));
    }
    reads
}

/// The choices for which the guard allows at most one value in each state, and that value.
fn forced_choices(
    grounder: &mut Grounder,
    guard: Lit,
    reads: &Reads,
) -> Result<BTreeMap<usize, Lit>, Exhausted> {
    let mut constraints: BTreeMap<usize, Vec<Lit>> = BTreeMap::new();
    for conjunct in grounder.circuit.conjuncts(guard) {
        if let Some(&Some(choice)) = reads.get(&conjunct.positive()) {
            constraints.entry(choice).or_default().push(conjunct);
        }
    }
    let mut forced = BTreeMap::new();
    for (choice, conjuncts) in constraints {
        let constraint = grounder.circuit.and(conjuncts);
        let [if_true, if_false] = [Lit::TRUE, Lit::FALSE].map(|value| {
            let mut root = [constraint];
            let work = grounder.circuit.substitute(&mut root, |v| (v == choice).then_some(value));
            grounder.meter.add(8 * work);
            root[0]
        });
        let either = grounder.circuit.and([if_true, if_false]);
        if either == Lit::FALSE || !grounder.is_satisfiable(either)? {
            forced.insert(choice, if_true);
        }
    }
    Ok(forced)
}

fn roots(action: &GroundAction) -> impl Iterator<Item = Lit> {
    action.effects.iter().map(|&(_, lit)| lit).chain([action.guard])
}

fn substituted(
    grounder: &mut Grounder,
    action: &GroundAction,
    with: impl Fn(usize) -> Option<Lit>,
) -> GroundAction {
    let mut lits: Vec<Lit> = roots(action).collect();
    let work = grounder.circuit.substitute(&mut lits, with);
    grounder.meter.add(8 * work);
    let effects = action.effects.iter().zip(&lits).map(|(&(atom, _), &lit)| (atom, lit));
    GroundAction {
        guard: lits[action.effects.len()],
        effects: effects.filter(|&(atom, lit)| lit != Lit::variable(atom)).collect(),
    }
}
