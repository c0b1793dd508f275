//! A finite instance by its definition: no symmetry, no fixed order, no cleverness.

use std::collections::{BTreeMap, VecDeque};

use itertools::Itertools;
use orrery_logic::{
    Action, Budget, Element, Evaluator, Inputs, Protocol, Signature, Structure, SymbolId, Table,
};

/// Sizes of at most 3, by sort id, shrunk until there are no more than `structures` structures
/// or all are 1.
pub fn small_sizes(signature: &Signature, seed: u64, structures: u32) -> Vec<usize> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let sizes = signature.sorts.iter().map(|sort| sort.fixed_size().unwrap_or(rng.usize(2..=3)));
    let mut shape = Structure { sizes: sizes.collect(), tables: BTreeMap::new() };
    loop {
        let tables = signature.state_symbols().map(|id| {
            let cells = shape.tuple_count(&signature[id].arguments);
            (shape.size(signature[id].result) as f64).powi(cells as i32)
        });
        let too_many = tables.product::<f64>() > f64::from(structures);
        match signature.uninterpreted_sorts().max_by_key(|&sort| shape.size(sort)) {
            Some(sort) if too_many && shape.size(sort) > 1 => shape.sizes[sort.index()] -= 1,
            _ => return shape.sizes,
        }
    }
}

fn all_tables(
    signature: &Signature,
    shape: &Structure,
    symbols: impl Iterator<Item = SymbolId>,
) -> Vec<Vec<Table>> {
    let tables = symbols.map(|id| {
        let values = 0..shape.size(signature[id].result) as Element;
        let cells = shape.tuple_count(&signature[id].arguments);
        std::iter::repeat_n(values, cells).multi_cartesian_product()
    });
    tables.multi_cartesian_product().collect()
}

/// Every structure of these sizes that satisfies the axioms.
pub fn all_structures(protocol: &Protocol, sizes: &[usize]) -> Vec<Structure> {
    let (signature, budget) = (&protocol.signature, Budget::unlimited());
    let blank = Structure::blank(signature, sizes.to_vec());
    all_tables(signature, &blank, signature.state_symbols())
        .into_iter()
        .map(|tables| signature.state_symbols().zip(tables).collect())
        .map(|tables| Structure { sizes: sizes.to_vec(), tables })
        .filter(|state| {
            Evaluator::new(signature, state, &budget).first_false(&protocol.axioms) == Ok(None)
        })
        .collect()
}

pub fn all_inputs(signature: &Signature, action: &Action, state: &Structure) -> Vec<Inputs> {
    let symbols = action.parameters.iter().chain(&action.choices).copied();
    let inputs = all_tables(signature, state, symbols).into_iter().map(|mut tables| {
        let choices = tables.split_off(action.parameters.len());
        Inputs { arguments: tables.concat(), choices }
    });
    inputs.collect()
}

pub fn successors(signature: &Signature, action: &Action, state: &Structure) -> Vec<Structure> {
    let budget = Budget::unlimited();
    let after = |inputs: &Inputs| {
        let mut evaluator = Evaluator::new(signature, state, &budget).with_inputs(action, inputs);
        evaluator.successor(action).expect("the budget is unlimited")
    };
    all_inputs(signature, action, state).iter().filter_map(after).collect()
}

pub fn is_initial(protocol: &Protocol, state: &Structure) -> bool {
    successors(&protocol.signature, &protocol.init, state).contains(state)
}

/// Every reachable state, with its distance from the initial ones.
pub fn reachable(protocol: &Protocol, sizes: &[usize]) -> BTreeMap<Structure, usize> {
    let initial = all_structures(protocol, sizes).into_iter().filter(|s| is_initial(protocol, s));
    let mut queue: VecDeque<_> = initial.map(|state| (state, 0)).collect();
    let mut depths = BTreeMap::new();
    while let Some((state, depth)) = queue.pop_front() {
        depths.entry(state).or_insert_with_key(|state| {
            for action in &protocol.actions {
                let next = successors(&protocol.signature, action, state);
                queue.extend(next.into_iter().map(|state| (state, depth + 1)));
            }
            depth
        });
    }
    depths
}
