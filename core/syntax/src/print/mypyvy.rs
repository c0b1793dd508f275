//! A protocol in mypyvy's current dialect. Choices become existential variables.

use orrery_logic::{Action, Expr, Protocol, Role, SortKind, Symbol, SymbolId};

use super::protocol::{Inexpressible, Printed, Writer};

impl Writer {
    pub(super) fn mypyvy(&mut self, protocol: &Protocol) -> Printed {
        let signature = self.signature.clone();
        for sort in &signature.sorts[1..] {
            if sort.kind != SortKind::Uninterpreted {
                return Err(Inexpressible("enumerated sorts"));
            }
            self.lines.push(format!("sort {}", sort.name));
        }
        signature.vocabulary().try_for_each(|symbol| self.declaration(symbol))?;
        for axiom in &protocol.axioms {
            let read = signature.symbols_read([&axiom.formula]);
            if read
                .iter()
                .any(|&symbol| matches!(signature[symbol].role, Role::Mutable | Role::Derived(_)))
            {
                return Err(Inexpressible("axioms about mutable or derived symbols"));
            }
            self.claim("axiom", axiom)?;
        }
        let init = &protocol.init;
        self.lines.push("\ninit".into());
        self.within(init, |writer| {
            writer.formula(init, init.updates.iter().map(|u| u.symbol).collect())
        })?;
        let names: Vec<_> =
            protocol.actions.iter().map(|action| self.fresh_name(&action.name)).collect();
        for (action, name) in protocol.actions.iter().zip(names) {
            self.within(action, |writer| writer.transition(action, &name))?;
        }
        Ok(())
    }

    fn declaration(&mut self, id: SymbolId) -> Printed {
        let symbol @ Symbol { name, role, .. } = &self.signature[id];
        let sorts: Vec<_> =
            symbol.arguments.iter().map(|&sort| self.signature[sort].name.as_str()).collect();
        let (sorts, result) = (sorts.join(", "), &self.signature[symbol.result].name);
        let declared = match symbol.is_relation() {
            true => format!("relation {name}({sorts})"),
            false if sorts.is_empty() => format!("constant {name}: {result}"),
            false => format!("function {name}({sorts}): {result}"),
        };
        self.lines.push(match role {
            Role::Derived(_) if !symbol.is_relation() => {
                return Err(Inexpressible("derived functions"));
            }
            Role::Derived(definition) => {
                format!("derived {declared}: {}", self.expanded(&self.equation(id, definition))?)
            }
            Role::Mutable => format!("mutable {declared}"),
            _ => format!("immutable {declared}"),
        });
        Ok(())
    }

    fn transition(&mut self, action: &Action, name: &str) -> Printed {
        let updated = || action.updates.iter().map(|update| update.symbol);
        let names: Vec<_> = updated().map(|symbol| self.signature[symbol].name.clone()).collect();
        let modifies =
            if names.is_empty() { "=".into() } else { format!("modifies {}", names.join(", ")) };
        self.lines
            .push(format!("\ntransition {name}({}) {modifies}", self.inputs(&action.parameters)));
        let primed =
            updated().zip(names).map(|(symbol, name)| self.alias(symbol, name + "'")).collect();
        self.formula(action, primed)
    }

    /// `targets` are the symbols that stand for the results of the updates.
    fn formula(&mut self, action: &Action, targets: Vec<SymbolId>) -> Printed {
        if !action.obligations.is_empty() {
            return Err(Inexpressible("obligations"));
        }
        if action.choices.iter().any(|&choice| !self.signature[choice].arguments.is_empty()) {
            return Err(Inexpressible("choices of a whole relation or function"));
        }
        if !action.choices.is_empty() {
            self.lines.push(format!("  exists {}.", self.inputs(&action.choices)));
        }
        let updates = action
            .updates
            .iter()
            .zip(targets)
            .map(|(update, target)| self.equation(target, &update.value));
        let formula =
            Expr::and(action.guards.iter().map(|guard| guard.formula.clone()).chain(updates));
        for conjunct in formula.conjuncts() {
            self.lines.push(format!("  & ({})", self.expanded(conjunct)?));
        }
        Ok(())
    }
}
