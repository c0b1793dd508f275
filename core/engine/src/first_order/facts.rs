//! A symbol's table in words, and back. Links store this text, so it must always read back.
//!
//! A constant is `node0`, a relation `{node0, node2}` or `{(node0, node1)}`, and a function
//! `{node0: value1, node1: value0}`.

use itertools::Itertools;
use orrery_logic::{Element, Signature, SortId, Structure, Symbol, Table};

pub fn write(signature: &Signature, shape: &Structure, symbol: &Symbol, table: &Table) -> String {
    let value = |element| signature.element_name(symbol.result, element);
    if symbol.arguments.is_empty() {
        return value(table[0]);
    }
    let rows = shape.tuples(&symbol.arguments).zip(table);
    let mut rows =
        rows.filter(|&(_, &entry)| entry != 0 || !symbol.is_relation()).map(|(tuple, &entry)| {
            let mut names =
                symbol.arguments.iter().zip(&tuple).map(|(&s, &e)| signature.element_name(s, e));
            let key =
                if tuple.len() == 1 { names.join("") } else { format!("({})", names.join(", ")) };
            if symbol.is_relation() { key } else { format!("{key}: {}", value(entry)) }
        });
    format!("{{{}}}", rows.join(", "))
}

pub fn read(
    signature: &Signature,
    shape: &Structure,
    symbol: &Symbol,
    text: &str,
) -> Option<Table> {
    let mut columns = symbol.arguments.clone();
    if columns.is_empty() || !symbol.is_relation() {
        columns.push(symbol.result);
    }
    let names = text.split(['{', '}', '(', ')', ',', ':', ' ']).filter(|name| !name.is_empty());
    let elements = names.zip(columns.iter().cycle());
    let elements = elements.map(|(name, &sort)| element_named(signature, shape, sort, name));
    let elements: Vec<_> = elements.collect::<Option<_>>()?;
    let mut table = vec![0; shape.tuple_count(&symbol.arguments)];
    for row in elements.chunks(columns.len()) {
        if row.len() < columns.len() {
            return None;
        }
        let (tuple, value) = row.split_at(symbol.arguments.len());
        table[shape.position(&symbol.arguments, tuple)] = value.first().copied().unwrap_or(1);
    }
    Some(table)
}

pub fn element_named(
    signature: &Signature,
    shape: &Structure,
    sort: SortId,
    name: &str,
) -> Option<Element> {
    (0..shape.size(sort) as Element).find(|&element| signature.element_name(sort, element) == name)
}

#[cfg(test)]
mod tests {
    use orrery_random::{all_structures, random_protocol, seeds, small_sizes};

    use super::*;

    #[test]
    fn tables_read_back_as_written() {
        for seed in seeds(40) {
            let protocol = random_protocol(seed);
            let signature = &protocol.signature;
            for state in all_structures(&protocol, &small_sizes(signature, seed, 200)) {
                for (&id, table) in &state.tables {
                    let text = write(signature, &state, &signature[id], table);
                    assert_eq!(
                        read(signature, &state, &signature[id], &text).as_ref(),
                        Some(table)
                    );
                }
            }
        }
    }
}
