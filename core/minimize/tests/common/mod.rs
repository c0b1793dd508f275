use orrery_logic::Protocol;
use orrery_minimize::Clause;
use orrery_syntax::{Dialect, Notation, print_formula};

pub const LOCK: &str = include_str!("../../../../static/examples/decentralized_lock.ivy");
pub const BALLOT: &str = include_str!("../models/ballot.pyv");

pub fn parse(text: &str) -> Protocol {
    orrery_syntax::protocol(text).unwrap()
}

pub fn texts<'a>(
    protocol: &Protocol,
    clauses: impl IntoIterator<Item = &'a Clause>,
) -> Vec<String> {
    let notation = Notation::Source(Dialect::Ivy17);
    clauses.into_iter().map(|c| print_formula(&c.formula, &protocol.signature, notation)).collect()
}
