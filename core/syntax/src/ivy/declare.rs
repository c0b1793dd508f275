//! Checks Ivy's declarations, one kind after another, so that their order does not matter.

use orrery_logic::{
    Claim, Definition, Diagnostic, Reorder, Role, SortId, SortKind, SymbolId, limits,
};
use rustc_hash::FxHashMap;

use super::ast::{ActionDeclaration, Declaration, SymbolDeclaration};
use super::flatten::{Flat, Site};
use super::program::Program;
use super::statements::{self, sorts_of};
use crate::ast::{Labelled, Name, describe};
use crate::check::{Context, Meaning, Setting, Space, symbol};
use crate::report::{Attempt, Reported, counted};

pub fn program(context: &mut Context, file: &[Declaration]) -> Program {
    let flat = Flat::new(context, file);
    let all = || flat.declarations.iter().copied();
    for (site, declaration) in all() {
        if let Declaration::Type { name, members } = declaration {
            declare_type(context, site, name, members.as_deref());
        }
    }
    let mut symbols: Vec<_> = all()
        .filter_map(|(site, d)| if let Declaration::Symbol(d) = d { Some((site, d)) } else { None })
        .collect();
    symbols.order_by_key(|(_, declaration)| declaration.keyword == "definition");
    let declared: Vec<_> =
        symbols.iter().map(|&(site, d)| declare_symbol(context, site, d)).collect();
    for (site, declaration) in all() {
        if let Declaration::Action(action) = declaration {
            declare_action(context, site, action);
        }
    }
    flat.check_arguments(context);
    let mut definitions: Vec<_> = symbols.into_iter().zip(declared).collect();
    definitions.order_by_key(|(_, meaning)| !matches!(meaning, Meaning::Untyped));
    for ((site, declaration), meaning) in definitions {
        define(context, site, declaration, meaning).ok();
    }
    context.refuse_recursion();
    let mut program = Program::default();
    for (site, declaration) in all() {
        add_behaviour(context, &mut program, site, declaration).ok();
    }
    export(context, &mut program, &flat);
    forbid_assigning_axiom_symbols(context, &program);
    program
}

fn declare_type(context: &mut Context, site: Site, name: &Name, members: Option<&[Name]>) {
    let name = site.qualify(context, name);
    let Some(members) = members else {
        context.declare_sort(&name, SortKind::Uninterpreted);
        return;
    };
    if members.len() > limits::SORT_SIZE {
        context.report.past_limit(name.span, "the number of members", limits::SORT_SIZE);
    }
    let members: Vec<_> = members.iter().map(|member| site.qualify(context, member)).collect();
    let kind = SortKind::Enumerated(members.iter().map(|member| member.text.clone()).collect());
    let sort = context.declare_sort(&name, kind);
    for (member, element) in members.iter().zip(0..) {
        let detail = format!("{}: {}", member.text, name.text);
        context.declare(Space::Values, member, Meaning::Member(sort, element), detail);
    }
}

fn symbol_name(
    context: &mut Context,
    site: Site,
    declaration: &SymbolDeclaration,
) -> Attempt<Name> {
    if declaration.name.text != "<" {
        return Ok(site.qualify(context, &declaration.name));
    }
    let sort = sorts_of(context, site.scope, &declaration.parameters[..1])?[0];
    Ok(Name {
        text: format!("{}.<", context.draft.signature[sort].name),
        span: declaration.name.span,
    })
}

fn declare_symbol(context: &mut Context, site: Site, declaration: &SymbolDeclaration) -> Meaning {
    let SymbolDeclaration { keyword, parameters, result, body, .. } = declaration;
    let Ok(name) = symbol_name(context, site, declaration) else { return Meaning::Broken };
    if let Some(entity) = context.names.get(Space::Values, &name.text).or(context.names.find(
        Space::Values,
        site.scope,
        &declaration.name.text,
    )) && let (Meaning::Symbol(_), "definition") = (entity.meaning, keyword.as_str())
    {
        context.index.refer(name.span, entity.declaration);
        return entity.meaning;
    }
    let is_relation = keyword == "relation" || declaration.name.text == "<";
    let is_typed = parameters.iter().all(|p| p.sort.is_some()) && (is_relation || result.is_some());
    if body.is_some() && !is_typed {
        context.declare(Space::Values, &name, Meaning::Untyped, format!("{keyword} {}", name.text));
        return Meaning::Untyped;
    }
    let arguments = sorts_of(context, site.scope, parameters);
    let result = match result {
        Some(sort) => context.sort(site.scope, sort),
        None if is_relation => Ok(SortId::BOOL),
        None => {
            let hint = "write it after a colon, as in `individual leader : node`";
            Err(context.report.hinted(name.span, format!("`{}` needs a type", name.text), hint))
        }
    };
    let (Ok(arguments), Ok(result)) = (arguments, result) else {
        context.declare(Space::Values, &name, Meaning::Broken, format!("{keyword} {}", name.text));
        return Meaning::Broken;
    };
    if is_relation && result != SortId::BOOL {
        context.report.hinted(name.span, "a relation has no result type", "declare a `function`");
    }
    if declaration.name.text == "<" && arguments[0] != arguments[1] {
        context.report.error(name.span, "`<` compares two values of one type");
    }
    Meaning::Symbol(
        context.declare_symbol(keyword, symbol(&name, arguments, result, Role::Mutable)),
    )
}

fn define(
    context: &mut Context,
    site: Site,
    declaration: &SymbolDeclaration,
    meaning: Meaning,
) -> Attempt<()> {
    let SymbolDeclaration { keyword, name, parameters, result, body: Some(body) } = declaration
    else {
        return Ok(());
    };
    let check = |context: &mut Context, sorts: &[SortId], result| -> Attempt<Definition> {
        let setting = Setting { scope: site.scope, ..Setting::default() };
        let span = name.span.join(body.span);
        context.check(setting, span, |checker| checker.definition(parameters, sorts, body, result))
    };
    match meaning {
        Meaning::Symbol(id) => {
            let declared = context.draft.signature[id].clone();
            if declared.definition().is_some() {
                return Err(context
                    .report
                    .error(name.span, format!("`{}` is defined twice", name.text)));
            }
            if declared.arguments.len() != parameters.len() {
                let wanted = counted(declared.arguments.len(), "argument");
                return Err(context
                    .report
                    .error(name.span, format!("`{}` takes {wanted}", name.text)));
            }
            let definition = check(context, &declared.arguments, Some(declared.result))?;
            context.draft.set_role(id, Role::Derived(definition));
        }
        Meaning::Untyped => {
            let full = symbol_name(context, site, declaration)?;
            let result = result.as_ref().map(|sort| context.sort(site.scope, sort)).transpose();
            let result =
                result.map(|sort| sort.or((keyword == "relation").then_some(SortId::BOOL)));
            let definition = result.and_then(|result| check(context, &[], result));
            context.declare_inferred(keyword, &full, definition.map(Role::Derived))?;
        }
        _ => return Err(Reported),
    }
    Ok(())
}

fn declare_action(context: &mut Context, site: Site, action: &ActionDeclaration) {
    let name = site.qualify(context, &action.name);
    let parameters = sorts_of(context, site.scope, &action.parameters);
    let results = sorts_of(context, site.scope, &action.results);
    let meaning = match (&parameters, &results) {
        (Ok(_), Ok(_)) => Meaning::Action(context.callables.len()),
        _ => Meaning::Broken,
    };
    let mut detail = format!("action {}{}", name.text, describe(&action.parameters));
    if !action.results.is_empty() {
        detail += &format!(" returns {}", describe(&action.results));
    }
    context.declare(Space::Values, &name, meaning, detail);
    context.callables.push((parameters.unwrap_or_default(), results.unwrap_or_default()));
}

fn add_behaviour(
    context: &mut Context,
    program: &mut Program,
    site: Site,
    declaration: &Declaration,
) -> Attempt<()> {
    match declaration {
        Declaration::Axiom(axiom) => program.axioms.push(claim(context, site, axiom)?),
        Declaration::Invariant(invariant) => {
            program.invariants.push(claim(context, site, invariant)?)
        }
        Declaration::Initially(Labelled { formula, .. }) => {
            let setting = Setting { scope: site.scope, ..Setting::default() };
            program
                .initially
                .extend(context.check(setting, formula.span, |c| c.conjuncts(formula))?);
        }
        Declaration::Initializer(block) => {
            statements::add_initializer(context, program, site, block)
        }
        Declaration::Action(action) => statements::add_procedure(context, program, site, action),
        _ => {}
    }
    Ok(())
}

fn claim(context: &mut Context, site: Site, written: &Labelled) -> Attempt<Claim> {
    let setting = Setting { scope: site.scope, ..Setting::default() };
    let formula = context.closed_formula(setting, &written.formula)?;
    let label =
        written.label.as_ref().map(|label| context.names.full_name(site.scope, &label.text));
    Ok(context.report.claim(label.as_deref(), formula, written.span))
}

fn export(context: &mut Context, program: &mut Program, flat: &Flat) {
    for &(site, declaration) in &flat.declarations {
        let Declaration::Export(name) = declaration else { continue };
        match context.resolve(Space::Values, site.scope, name, &[]) {
            Ok(Meaning::Action(index)) => program.procedures[index].is_exported = true,
            Ok(Meaning::Broken) | Err(Reported) => {}
            Ok(_) => {
                context.report.error(name.span, format!("`{}` is not an action", name.text));
            }
        }
    }
}

fn forbid_assigning_axiom_symbols(context: &mut Context, program: &Program) {
    let signature = &context.draft.signature;
    let fixed = signature.symbols_read(program.axioms.iter().map(|axiom| &axiom.formula));
    let mut blamed: FxHashMap<SymbolId, &Claim> = FxHashMap::default();
    for &(symbol, span) in &program.assignments {
        if fixed.binary_search(&symbol).is_err() || context.report.is_full() {
            continue;
        }
        let mentions = |axiom: &&Claim| signature.symbols_read([&axiom.formula]).contains(&symbol);
        let found = blamed.get(&symbol).copied().or_else(|| program.axioms.iter().find(mentions));
        let Some(axiom) = found else { continue };
        blamed.insert(symbol, axiom);
        let (name, line) = (&signature[symbol].name, context.report.line(axiom.span.start));
        let message =
            format!("`{name}` is immutable, because the axiom on line {line} mentions it");
        let hint = "if it should change, say the axiom in `after init` and as an invariant instead";
        context.report.add(Diagnostic::error(span, message).hint(hint));
        context
            .report
            .error(axiom.span, format!("this axiom makes `{name}` immutable, yet it is assigned"));
    }
}
