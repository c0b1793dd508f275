//! Checks Ivy's assignments and calls.

use orrery_logic::{Expr, ExprKind, Var};

use super::program::{Instruction, Place};
use super::statements::Body;
use crate::ast::{Term, TermKind};
use crate::check::{Checker, Meaning};
use crate::lower::parameters_of;
use crate::report::{Attempt, counted};

impl Body<'_> {
    pub fn assign(&mut self, target: &Term, value: Option<&Term>) -> Attempt<()> {
        let span = value.map_or(target.span, |value| target.span.join(value.span));
        let (place, value) = self.check(span, |checker| {
            let place = place(checker, target);
            let sort = place
                .as_ref()
                .ok()
                .map(|place| checker.context.draft.signature[place.symbol].result);
            let value = value.map(|value| checker.value(value, sort).0);
            if let Ok(place) = &place {
                checker
                    .forbid_implicit(&place.ranging, "it is not an argument on the left of `:=`");
            }
            (place, value)
        })?;
        self.store(place?, value);
        Ok(())
    }

    fn store(&mut self, place: Place, value: Option<Expr>) {
        if self.context.draft.signature[place.symbol].is_state() {
            self.assignments.push((place.symbol, place.span));
        }
        self.code.push(Instruction::Assign(place, value));
    }

    pub fn call(&mut self, targets: &[Term], callee: &Term) -> Attempt<()> {
        let TermKind::Apply { name, arguments, .. } = &callee.kind else {
            return Err(self.context.report.error(callee.span, "expected a call of an action"));
        };
        let (procedure, arguments) = self.check(callee.span, |checker| {
            let procedure = match checker.meaning(name)? {
                Meaning::Action(procedure) => procedure,
                Meaning::Broken => return Err(checker.abandon()),
                _ => {
                    let hint = "assign it with `:=`, or test it with `require`";
                    return Err(checker.fail_hinted(
                        name.span,
                        format!("`{}` is not an action", name.text),
                        hint,
                    ));
                }
            };
            let sorts = checker.context.callables[procedure].0.clone();
            let arguments = checker.arguments(name, arguments, &sorts);
            checker.forbid_implicit(&[], "an action is called on single values");
            Ok((procedure, arguments))
        })??;
        let sorts = self.context.callables[procedure].1.clone();
        if sorts.len() != targets.len() {
            let message = format!(
                "`{}` returns {}, not {}",
                name.text,
                counted(sorts.len(), "result"),
                targets.len()
            );
            return Err(self.context.report.error(name.span, message));
        }
        let results: Vec<_> = sorts
            .iter()
            .map(|&sort| self.context.draft.input(&name.text, vec![], sort, name.span))
            .collect();
        self.code.push(Instruction::Call {
            procedure,
            arguments,
            results: results.clone(),
            span: name.span,
        });
        for ((target, result), sort) in targets.iter().zip(results).zip(sorts) {
            let place = self.check(target.span, |checker| {
                checker.value(target, Some(sort));
                checker.calls.clear();
                checker.forbid_implicit(&[], "a result goes to one place");
                place(checker, target)
            })??;
            self.store(place, Some(Expr::apply(result, [])));
        }
        Ok(())
    }
}

/// The left side of an assignment.
fn place(checker: &mut Checker, target: &Term) -> Attempt<Place> {
    let TermKind::Apply { name, arguments, .. } = &target.kind else {
        return Err(checker.fail(target.span, "only a symbol can be assigned".into()));
    };
    let symbol = match checker.meaning(name)? {
        Meaning::Symbol(symbol)
            if checker.context.draft.signature[symbol].definition().is_none() =>
        {
            symbol
        }
        Meaning::Broken => return Err(checker.abandon()),
        Meaning::Symbol(_) => {
            let message = format!("`{}` has a definition, so it cannot be assigned", name.text);
            return Err(checker.fail_hinted(
                name.span,
                message,
                "assign what its definition reads",
            ));
        }
        _ => return Err(checker.fail(name.span, format!("`{}` cannot be assigned", name.text))),
    };
    let sorts = checker.context.draft.signature[symbol].arguments.clone();
    let values = checker.arguments(name, arguments, &sorts);
    let mut ranging: Vec<Var> = Vec::new();
    for (value, written) in values.iter().zip(arguments) {
        let ExprKind::Var(var) = value.kind() else { continue };
        if ranging.contains(var) {
            let hint = format!(
                "Ivy would assign every tuple; for the diagonal write `{0}(X, Y) := {0}(X, Y) | X = Y`",
                name.text
            );
            checker.fail_hinted(
                written.span,
                format!("`{}` is repeated on the left of `:=`", var.name),
                hint,
            );
        }
        ranging.push(var.clone());
    }
    let mut taken = ranging.clone();
    let mut parameters = parameters_of(&checker.context.draft.signature, symbol);
    let mut equalities = Vec::new();
    for (parameter, value) in parameters.iter_mut().zip(values) {
        if let ExprKind::Var(var) = value.kind() {
            *parameter = var.clone();
        } else {
            *parameter = parameter.renamed_apart(&taken);
            taken.push(parameter.clone());
            equalities.push(Expr::equal(Expr::from(&*parameter), value));
        }
    }
    Ok(Place { symbol, parameters, ranging, matches: Expr::and(equalities), span: target.span })
}
