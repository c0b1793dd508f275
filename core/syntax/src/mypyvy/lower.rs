//! From checked two-state formulas to actions.

use std::collections::BTreeSet;

use orrery_logic::{Action, Claim, Expr, Protocol, Reorder, Role, Span, SymbolId, Theorem, Update};

use super::ast::File;
use super::declare::{Model, Transition};
use super::observers::Observers;
use crate::Dialect;
use crate::ast::Name;
use crate::check::{Conjunct, Context, Meaning, ScopeId, Space};
use crate::lower::{Goal, Versions, solve, solve_initial, symbols_in};
use crate::report::{Attempt, Reported};

pub fn protocol(context: &mut Context, file: &File, model: Model) -> Attempt<Protocol> {
    let modified = model.transitions.iter().map(|transition| modified(context, &model, transition));
    let modified: Vec<_> = modified.collect::<Attempt<_>>()?;
    let mut actions: Vec<_> = model.transitions.iter().map(|t| heading(context, t)).collect();
    let mut observers = Observers::new(context, file, &actions);
    let (trace_queries, automaton) = (observers.traces(), observers.automaton());
    if context.report.has_errors() {
        return Err(Reported);
    }
    for ((action, transition), modified) in
        actions.iter_mut().zip(&model.transitions).zip(&modified)
    {
        add_step(context, action, transition, modified, &model);
        context.spend(1, action.span)?;
    }
    let changing: BTreeSet<_> = modified.into_iter().flatten().collect();
    let init = initialisation(context, &model, &changing.into_iter().collect::<Vec<_>>());
    let theorems = model
        .theorems
        .iter()
        .map(|claim| theorem(context, &model, claim))
        .collect::<Attempt<_>>()?;
    let Model { mut axioms, constrained, properties, .. } = model;
    axioms.extend(constrained.into_iter().map(|(_, claim)| claim));
    let signature = Default::default();
    Ok(Protocol {
        signature,
        axioms,
        init,
        actions,
        properties,
        theorems,
        trace_queries,
        automaton,
    })
}

/// The action, so far with only its name and parameters.
fn heading(context: &mut Context, transition: &Transition) -> Action {
    let written = transition.written;
    let parameters =
        (written.parameters.iter().zip(&transition.parameters)).map(|(binder, var)| {
            context.draft.input(&binder.name.text, vec![], var.sort, binder.name.span)
        });
    Action {
        name: written.name.text.clone(),
        span: written.span,
        parameters: parameters.collect(),
        ..Action::default()
    }
}

/// The symbols that a transition may change, checked against those that its formula speaks of.
fn modified(
    context: &mut Context,
    model: &Model,
    transition: &Transition,
) -> Attempt<Vec<SymbolId>> {
    let written = transition.written;
    context.spend(model.constrained.len(), written.span)?;
    let listed: Vec<_> = written
        .modifies
        .iter()
        .flat_map(|name| Ok::<_, Reported>((modifiable(context, model, name)?, name)))
        .collect();
    let is_list_sound = listed.len() == written.modifies.len();
    let mentioned = mentioned_afterwards(context, transition);
    let mut modified: BTreeSet<_> = model.constrained.iter().map(|&(symbol, _)| symbol).collect();
    for (symbol, name) in listed {
        modified.insert(symbol);
        if !mentioned.contains(&symbol) {
            let message =
                format!("nothing says what `{}` becomes, so it may take any value", name.text);
            context.report.warn(name.span, message, "to keep its value, remove it from `modifies`");
        }
    }
    let forgotten: Vec<_> = mentioned
        .difference(&modified)
        .map(|&s| context.draft.signature[s].name.as_str())
        .collect();
    if !forgotten.is_empty() {
        let names = forgotten.join("`, `");
        let message = format!(
            "`{}` speaks of the next value of `{names}`, which `modifies` omits",
            written.name.text
        );
        if context.dialect == Dialect::MypyvyOld {
            context.report.warn(
                written.name.span,
                message,
                "for the value before the step, write `old(..)`",
            );
        } else if is_list_sound {
            context.report.hinted(written.name.span, message, "add it to `modifies`");
        }
    }
    Ok(modified.into_iter().collect())
}

fn modifiable(context: &mut Context, model: &Model, name: &Name) -> Attempt<SymbolId> {
    let Meaning::Symbol(symbol) = context.resolve(Space::Values, ScopeId::default(), name, &[])?
    else {
        return Err(Reported);
    };
    let role = &context.draft.signature[symbol].role;
    let problem = if matches!(role, Role::Derived(_))
        || model.constrained.iter().any(|(s, _)| *s == symbol)
    {
        "is derived, so it changes by itself"
    } else if *role != Role::Mutable || !context.twins.contains_key(&symbol) {
        "is not mutable"
    } else {
        return Ok(symbol);
    };
    Err(context.report.hinted(
        name.span,
        format!("`{}` {problem}", name.text),
        "remove it from `modifies`",
    ))
}

/// The mutable symbols whose next value the formula reads, other than through a derived relation.
fn mentioned_afterwards(context: &mut Context, transition: &Transition) -> BTreeSet<SymbolId> {
    let signature = &context.draft.signature;
    let originals = &context.originals;
    let mut pending: Vec<_> = transition.conjuncts.iter().map(|(_, formula)| formula).collect();
    let (mut seen, mut mentioned) = (BTreeSet::new(), BTreeSet::new());
    while let Some(formula) = pending.pop() {
        for symbol in symbols_in(formula).filter(|&symbol| seen.insert(symbol)) {
            match originals.get(&symbol).map(|&original| (original, &signature[original].role)) {
                Some((original, Role::Mutable)) => drop(mentioned.insert(original)),
                Some((_, Role::Derived(_))) => {}
                _ => pending
                    .extend(signature[symbol].definition().map(|definition| &definition.body)),
            }
        }
    }
    context.draft.work += seen.len();
    mentioned
}

/// Each derived relation that has no definition must satisfy its formula afterwards too.
fn constraints_afterwards(context: &mut Context, model: &Model) -> Vec<Conjunct> {
    let after = |(_, claim): &(SymbolId, Claim)| {
        (claim.span, context.draft.read(&claim.formula, &context.twins))
    };
    model.constrained.iter().map(after).collect()
}

fn add_step(
    context: &mut Context,
    action: &mut Action,
    transition: &Transition,
    modified: &[SymbolId],
    model: &Model,
) {
    let inputs = action.parameters.iter().map(|&parameter| Expr::apply(parameter, []));
    let bindings: Vec<_> = transition.parameters.iter().cloned().zip(inputs).collect();
    let mut conjuncts: Vec<_> = transition
        .conjuncts
        .iter()
        .map(|(span, formula)| (*span, formula.substitute(&bindings)))
        .collect();
    conjuncts.extend(constraints_afterwards(context, model));
    let unknowns: Vec<_> =
        modified.iter().map(|&symbol| context.draft.input_like(symbol)).collect();
    let read = context.draft.symbols_read(conjuncts.iter().map(|(_, formula)| formula));
    let kept = read.into_iter().filter_map(|twin| Some((twin, *context.originals.get(&twin)?)));
    let mut versions: Versions =
        kept.filter(|&(_, symbol)| context.draft.signature[symbol].is_state()).collect();
    versions
        .extend(modified.iter().map(|symbol| context.twins[symbol]).zip(unknowns.iter().copied()));
    context.draft.reread(conjuncts.iter_mut().map(|(_, formula)| formula), &versions);
    let solution = solve(&mut context.draft, &conjuncts, &unknowns, Goal::Step);
    action.guards = solution.claims(&context.report);
    action.choices = solution.choices;
    for (&symbol, &unknown) in modified.iter().zip(&unknowns) {
        action.updates.push(Update { symbol, value: context.draft.copy_of(unknown) });
        if context.draft.signature[unknown].role == Role::Input {
            action.choices.push(unknown);
        }
    }
}

/// Each mutable symbol and its twin, in the order of their declarations.
fn state_twins(context: &Context) -> Vec<(SymbolId, SymbolId)> {
    let pairs = context.twins.iter().map(|(&symbol, &twin)| (symbol, twin));
    let mut pairs: Vec<_> =
        pairs.filter(|&(symbol, _)| context.draft.signature[symbol].is_state()).collect();
    pairs.order();
    pairs
}

fn initialisation(context: &mut Context, model: &Model, changing: &[SymbolId]) -> Action {
    let (solution, values) = solve_initial(&mut context.draft, model.initially.clone(), changing);
    let updates = values
        .iter()
        .map(|(&symbol, &value)| Update { symbol, value: context.draft.copy_of(value) });
    Action {
        name: "init".into(),
        span: model.initially.iter().map(|&(span, _)| span).reduce(Span::join).unwrap_or_default(),
        guards: solution.claims(&context.report),
        choices: solution.choices,
        updates: updates.collect(),
        ..Action::default()
    }
}

fn theorem(context: &mut Context, model: &Model, claim: &Claim) -> Attempt<Theorem> {
    let pairs = state_twins(context);
    context.spend(pairs.len(), claim.span)?;
    let read = context.draft.symbols_read([&claim.formula]);
    if pairs.iter().all(|(_, twin)| read.binary_search(twin).is_err()) {
        return Ok(Theorem { claim: claim.clone(), inputs: Vec::new() });
    }
    let premises = constraints_afterwards(context, model).into_iter().map(|(_, premise)| premise);
    let formula = Expr::implies(Expr::and(premises), claim.formula.clone());
    let inputs: Vec<_> =
        pairs.iter().map(|&(symbol, _)| context.draft.input_like(symbol)).collect();
    for input in &inputs {
        context.draft.signature.symbols[input.index()].name.push('\'');
    }
    let versions = pairs.iter().map(|&(_, twin)| twin).zip(inputs.iter().copied()).collect();
    let formula = context.draft.read(&formula, &versions);
    Ok(Theorem { claim: Claim { formula, ..claim.clone() }, inputs })
}
