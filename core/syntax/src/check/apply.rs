//! What a name stands for in a term: a variable, a symbol, a member or a call.

use orrery_logic::{Expr, Role, SortId, SymbolId};

use super::sorts::Inferred;
use super::{Call, Checker, Meaning, Space, States, symbol};
use crate::Dialect;
use crate::ast::{Name, Term};
use crate::report::{Attempt, counted};

impl Checker<'_> {
    pub(super) fn apply(
        &mut self,
        name: &Name,
        arguments: &[Term],
        primed: bool,
        expected: Inferred,
    ) -> Expr {
        if let Some(variable) = self.variable(name, arguments) {
            self.arguments(name, arguments, &[]);
            self.expect_sort(name, self.variables[variable].sort, expected);
            self.variables[variable].uses.push(name.span);
            return self.variables[variable].value.clone();
        }
        match self.meaning(name) {
            Ok(Meaning::Symbol(symbol)) => {
                let declared = &self.context.draft.signature[symbol];
                let (sorts, result) = (declared.arguments.clone(), declared.result);
                self.expect_sort(name, Inferred::Known(result), expected);
                let symbol = self.in_current_state(symbol, name, primed);
                Expr::apply(symbol, self.arguments(name, arguments, &sorts))
            }
            Ok(Meaning::Member(sort, element)) => {
                self.arguments(name, arguments, &[]);
                self.expect_sort(name, Inferred::Known(sort), expected);
                orrery_logic::ExprKind::Enumerated(sort, element).into()
            }
            Ok(Meaning::Action(action)) => self.call(action, name, arguments, expected),
            unusable => {
                if let Ok(Meaning::Untyped) = unusable {
                    let message = format!("`{}` is used before its sorts are known", name.text);
                    self.fail_hinted(name.span, message, "write its sorts in its definition");
                }
                self.unchecked(arguments);
                self.give_up()
            }
        }
    }

    fn variable(&mut self, name: &Name, arguments: &[Term]) -> Option<usize> {
        let mut in_scope = self.bound.iter().rev().chain(&self.implicit).copied();
        if let Some(variable) = in_scope.find(|&v| self.variables[v].name.text == name.text) {
            return Some(variable);
        }
        let is_implicit = arguments.is_empty()
            && self.context.language().is_variable(&name.text)
            && !name.text.contains('.')
            && self.setting.locals.iter().all(|(local, _)| *local != name.text);
        if !is_implicit {
            return None;
        }
        let global = self.context.names.get(Space::Values, &name.text).map(|found| found.meaning);
        let is_state = |symbol: SymbolId| self.context.draft.signature[symbol].is_state();
        if matches!(name.text.as_str(), "True" | "False" | "TRUE" | "FALSE")
            || matches!(global, Some(Meaning::Symbol(symbol)) if is_state(symbol))
        {
            let message = format!("`{}` is a variable here, because of its capitals", name.text);
            let hint = format!("for a constant, write `{}`", name.text.to_lowercase());
            self.context.report.warn(name.span, message, hint);
        }
        self.add_implicit(name)
    }

    pub fn meaning(&mut self, name: &Name) -> Attempt<Meaning> {
        let locals = self.setting.locals;
        if let Some((_, local)) = locals.iter().rfind(|(local, _)| *local == name.text) {
            self.context.index.refer(name.span, local.declaration);
            return Ok(local.meaning);
        }
        let bound = self.bound.iter().map(|&variable| self.variables[variable].name.text.as_str());
        let nearby: Vec<_> = locals.iter().map(|(local, _)| local.as_str()).chain(bound).collect();
        let meaning = self.context.resolve(Space::Values, self.setting.scope, name, &nearby);
        self.failed |= meaning.is_err();
        meaning
    }

    pub fn arguments(&mut self, name: &Name, arguments: &[Term], sorts: &[SortId]) -> Vec<Expr> {
        if arguments.len() != sorts.len() {
            let wanted = counted(sorts.len(), "argument");
            self.fail(
                name.span,
                format!("`{}` takes {wanted}, not {}", name.text, arguments.len()),
            );
            self.unchecked(arguments);
            return Vec::new();
        }
        let pairs = arguments.iter().zip(sorts);
        pairs.map(|(argument, &sort)| self.term(argument, Inferred::Known(sort))).collect()
    }

    /// Still looks for errors in the arguments of an application that is wrong itself.
    fn unchecked(&mut self, arguments: &[Term]) {
        for argument in arguments {
            self.value(argument, None);
        }
    }

    fn in_current_state(&mut self, symbol: SymbolId, name: &Name, primed: bool) -> SymbolId {
        let after = if primed { self.switched_state(name.span) } else { self.after };
        let needed = self.context.states.get(&symbol).copied().unwrap_or(States::Zero);
        let is_switched = after != (self.context.dialect == Dialect::MypyvyOld);
        if needed == States::Two && (self.setting.states < needed || is_switched) {
            self.fail(name.span, format!("`{}` speaks of two states, but one is meant", name.text));
        } else if needed > self.setting.states {
            let message = format!("`{}` can change, so it cannot be mentioned here", name.text);
            let hint = "axioms and `zerostate` formulas speak of immutable symbols only";
            self.fail_hinted(name.span, message, hint);
        }
        self.context.twins.get(&symbol).copied().filter(|_| after).unwrap_or(symbol)
    }

    fn call(&mut self, action: usize, name: &Name, arguments: &[Term], expected: Inferred) -> Expr {
        let (parameters, results) = self.context.callables[action].clone();
        let arguments = self.arguments(name, arguments, &parameters);
        let problem = match results[..] {
            _ if !self.setting.may_call => "is an action, so only a statement can call it",
            [_] if arguments.iter().any(|argument| !argument.free_vars().is_empty()) => {
                "is an action, so its arguments cannot mention variables"
            }
            [sort] => {
                self.expect_sort(name, Inferred::Known(sort), expected);
                let result = symbol(name, Vec::new(), sort, Role::Input);
                let result = self.context.draft.signature.add_symbol(result);
                if self.is_building {
                    self.calls.push(Call { action, arguments, result, span: name.span });
                }
                return Expr::apply(result, []);
            }
            _ => "must return exactly one result to be called inside a term",
        };
        self.fail(name.span, format!("`{}` {problem}", name.text));
        self.give_up()
    }
}
