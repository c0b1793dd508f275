//! From a checked Ivy program to a `Protocol`.

use std::collections::BTreeSet;

use orrery_logic::{Action, Property, PropertyKind, Protocol, Reorder};

use super::execute::Execution;
use super::program::Program;
use crate::check::{Context, Space};
use crate::lower::{Versions, formulas_of_action, solve_initial};
use crate::report::Attempt;

pub fn protocol(context: &mut Context, program: &Program) -> Attempt<Protocol> {
    let mut was_called = vec![false; program.procedures.len()];
    let init = initialisation(context, program, &mut was_called)?;
    let exported = program.procedures.iter().filter(|procedure| procedure.is_exported);
    let actions = exported
        .map(|procedure| {
            Execution::new(context, &program.procedures, &mut was_called).finish(procedure)
        })
        .collect::<Attempt<_>>()?;
    for (procedure, was_called) in program.procedures.iter().zip(was_called) {
        // An object may well offer more actions than one protocol uses.
        if !procedure.is_exported && !was_called && !procedure.name.contains('.') {
            let span = context
                .names
                .get(Space::Values, &procedure.name)
                .map_or(procedure.span, |entity| context.index[entity.declaration].span);
            let message = format!("`{}` never runs", procedure.name);
            context.report.warn(span, message, format!("add `export {}`", procedure.name));
        }
    }
    let goal = |claim| Property { claim, kind: PropertyKind::Safety };
    let properties = program.invariants.iter().cloned().map(goal).collect();
    Ok(Protocol {
        axioms: program.axioms.clone(),
        init,
        actions,
        properties,
        ..Protocol::default()
    })
}

fn initialisation(
    context: &mut Context,
    program: &Program,
    was_called: &mut [bool],
) -> Attempt<Action> {
    let assigned: BTreeSet<_> = program.assignments.iter().map(|&(symbol, _)| symbol).collect();
    let candidates: Vec<_> = assigned.into_iter().collect();
    let (solution, values) =
        solve_initial(&mut context.draft, program.initially.clone(), &candidates);
    let guards = solution.claims(&context.report);
    let mut execution = Execution::new(context, &program.procedures, was_called);
    execution.action = Action { guards, choices: solution.choices, ..Action::default() };
    execution.versions = values;
    let mut init = Action { name: "init".into(), ..execution.finish(&program.initializer)? };
    // What `init` overwrites held any value before, so where that is read it is a choice.
    let mut updated: Vec<_> = init.updates.iter().map(|update| update.symbol).collect();
    updated.order();
    let earlier: Vec<_> = updated.iter().map(|&symbol| context.draft.input_like(symbol)).collect();
    let versions: Versions = updated.into_iter().zip(earlier.iter().copied()).collect();
    context.draft.reread(formulas_of_action(&mut init), &versions);
    init.choices.extend(earlier);
    Ok(init)
}
