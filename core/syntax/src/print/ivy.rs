//! A protocol in Ivy 1.7. Choices and shared terms become local variables.

use orrery_logic::{Action, Definition, Protocol, Role, SortKind, SymbolId};

use super::protocol::{Inexpressible, Printed, Writer};
use crate::lower::{applied, formulas_of_action, parameters_of};

impl Writer {
    pub(super) fn ivy(&mut self, protocol: &Protocol) -> Printed {
        let signature = self.signature.clone();
        let in_axioms = signature.symbols_read(protocol.axioms.iter().map(|axiom| &axiom.formula));
        if in_axioms.iter().any(|&symbol| signature[symbol].role == Role::Mutable) {
            return Err(Inexpressible("axioms about mutable symbols"));
        }
        self.lines.push("#lang ivy1.7\n".into());
        for sort in &signature.sorts[1..] {
            self.lines.push(match &sort.kind {
                SortKind::Enumerated(members) => {
                    format!("type {} = {{{}}}", sort.name, members.join(", "))
                }
                _ => format!("type {}", sort.name),
            });
        }
        for symbol in signature.vocabulary() {
            let mut line = format!("function {}", self.typed(symbol));
            if let Some(definition) = signature[symbol].definition() {
                line +=
                    &format!(" = {}", self.expanded(&self.at_parameters(symbol, definition).1)?);
            }
            self.lines.push(line);
        }
        protocol.axioms.iter().try_for_each(|axiom| self.claim("axiom", axiom))?;
        self.lines.push("\nafter init {".into());
        self.within(&protocol.init, |writer| writer.statements(&protocol.init))?;
        let names: Vec<_> =
            protocol.actions.iter().map(|action| self.fresh_name(&action.name)).collect();
        for (action, name) in protocol.actions.iter().zip(names) {
            self.within(action, |writer| {
                let parameters = writer.inputs(&action.parameters);
                let parameters =
                    if parameters.is_empty() { parameters } else { format!("({parameters})") };
                writer.lines.push(format!("\nexport action {name}{parameters} = {{"));
                writer.statements(action)
            })?;
        }
        Ok(())
    }

    /// `f(N0:node) : value`.
    fn typed(&self, symbol: SymbolId) -> String {
        let signature = &self.signature;
        let parameters = parameters_of(signature, symbol);
        let typed: Vec<_> =
            parameters.iter().map(|p| format!("{}:{}", p.name, signature[p.sort].name)).collect();
        let arguments =
            if typed.is_empty() { String::new() } else { format!("({})", typed.join(", ")) };
        format!(
            "{}{arguments} : {}",
            signature[symbol].name, signature[signature[symbol].result].name
        )
    }

    fn statements(&mut self, action: &Action) -> Printed {
        action.choices.iter().for_each(|&choice| self.local(choice));
        let mut copy = action.clone();
        for symbol in
            self.signature.symbols_read(formulas_of_action(&mut copy).map(|formula| &*formula))
        {
            if let Role::Auxiliary(definition) = self.signature[symbol].role.clone() {
                self.rename(symbol);
                self.local(symbol);
                self.assignment(symbol, &definition);
            }
        }
        // An obligation has its own premises, so it stands before the guards.
        for (keyword, claims) in [("assert", &action.obligations), ("assume", &action.guards)] {
            for claim in claims {
                self.lines.push(format!("    {keyword} {};", self.text(&claim.formula)));
            }
        }
        self.simultaneous_updates(action);
        self.lines.push("}".into());
        Ok(())
    }

    /// A symbol that a later update reads is assigned only at the end.
    fn simultaneous_updates(&mut self, action: &Action) {
        let mut postponed = Vec::new();
        for (position, update) in action.updates.iter().enumerate() {
            let later = action.updates[position + 1..].iter().map(|later| &later.value.body);
            let mut target = update.symbol;
            if self.signature.symbols_read(later).contains(&target) {
                let name = self.fresh_name(&format!("next_{}", self.signature[target].name));
                target = self.alias(target, name);
                self.local(target);
                postponed.push((update.symbol, target));
            }
            self.assignment(target, &update.value);
        }
        for (symbol, next) in postponed {
            let parameters = parameters_of(&self.signature, next);
            self.assignment(symbol, &Definition { body: applied(next, &parameters), parameters });
        }
    }

    fn local(&mut self, symbol: SymbolId) {
        self.lines.push(format!("    var {};", self.typed(symbol)));
    }

    fn assignment(&mut self, symbol: SymbolId, definition: &Definition) {
        let (parameters, value) = self.at_parameters(symbol, definition);
        self.lines.push(format!(
            "    {} := {};",
            self.text(&applied(symbol, &parameters)),
            self.text(&value)
        ));
    }
}
