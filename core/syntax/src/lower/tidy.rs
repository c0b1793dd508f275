//! The last pass: from a draft to a `Protocol` that keeps all of its stated invariants.

use orrery_logic::{Action, Expr, Property, Protocol, Reorder, Role, Signature, SymbolId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::draft::applied;
use super::inline::inline_auxiliaries;
use super::walk::{definitions_in, formulas_of};

/// The final id of each symbol of the draft that has survived.
pub type Renumbering = FxHashMap<SymbolId, SymbolId>;

/// `protocol` comes with the draft's signature, in which every state symbol may be `Mutable`.
pub fn tidy(protocol: &mut Protocol) -> Renumbering {
    // Factoring an `if` removes a use, which the second round can then inline.
    inline_auxiliaries(protocol);
    inline_auxiliaries(protocol);
    actions_of(protocol).for_each(drop_trivial_parts);
    settle_mutability(protocol);
    name_apart(&mut protocol.properties);
    let order = surviving_symbols(protocol);
    let renumbering = order.iter().zip(0..).map(|(&old, new)| (old, SymbolId(new))).collect();
    renumber(protocol, &order, &renumbering);
    renumbering
}

fn actions_of(protocol: &mut Protocol) -> impl Iterator<Item = &mut Action> {
    [&mut protocol.init].into_iter().chain(&mut protocol.actions)
}

fn drop_trivial_parts(action: &mut Action) {
    action.guards.retain(|guard| guard.formula.as_bool() != Some(true));
    action.updates.retain(|u| u.value.body != applied(u.symbol, &u.value.parameters));
    action.updates.order_by_key(|update| update.symbol);
}

fn settle_mutability(protocol: &mut Protocol) {
    let updates = actions_of(protocol).flat_map(|action| &action.updates);
    let updated: FxHashSet<_> = updates.map(|update| update.symbol.index()).collect();
    for (index, symbol) in protocol.signature.symbols.iter_mut().enumerate() {
        if symbol.is_state() {
            symbol.role = if updated.contains(&index) { Role::Mutable } else { Role::Immutable };
        }
    }
}

fn name_apart(properties: &mut [Property]) {
    let mut seen = FxHashMap::default();
    for Property { claim, .. } in properties {
        let count = seen.entry(claim.name.clone()).and_modify(|count| *count += 1).or_insert(1);
        if *count > 1 {
            claim.name += &format!(" ({count})");
        }
    }
}

/// State symbols, then inputs, then each defined symbol after those that it reads.
fn surviving_symbols(protocol: &mut Protocol) -> Vec<SymbolId> {
    let formulas: Vec<_> = formulas_of(protocol).into_iter().map(|f| f.clone()).collect();
    let parameters: Vec<_> = actions_of(protocol).flat_map(|a| a.parameters.clone()).collect();
    let signature = &protocol.signature;
    let kept = signature.vocabulary().chain(parameters).map(|symbol| Expr::apply(symbol, []));
    let roots: Vec<_> = kept.chain(formulas).collect();
    let read = signature.symbols_read(&roots);
    let inputs = read.into_iter().filter(|&symbol| signature[symbol].role == Role::Input);
    signature.state_symbols().chain(inputs).chain(definitions_in(signature, &roots)).collect()
}

fn renumber(protocol: &mut Protocol, order: &[SymbolId], renumbering: &Renumbering) {
    let rename = |formula: &mut Expr| *formula = formula.rename_symbols(&mut |s| renumbering[&s]);
    let keep = |symbols: &mut Vec<SymbolId>| {
        *symbols = symbols.iter().filter_map(|symbol| renumbering.get(symbol).copied()).collect();
    };
    formulas_of(protocol).into_iter().for_each(rename);
    for action in actions_of(protocol) {
        keep(&mut action.parameters);
        keep(&mut action.choices);
        action.updates.iter_mut().for_each(|update| update.symbol = renumbering[&update.symbol]);
    }
    protocol.theorems.iter_mut().for_each(|theorem| keep(&mut theorem.inputs));
    let Signature { symbols, .. } = &mut protocol.signature;
    *symbols = order.iter().map(|symbol| symbols[symbol.index()].clone()).collect();
    for symbol in symbols {
        if let Role::Derived(definition) | Role::Auxiliary(definition) = &mut symbol.role {
            rename(&mut definition.body);
        }
    }
}
