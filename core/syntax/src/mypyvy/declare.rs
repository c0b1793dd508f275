//! Declares mypyvy's sorts, symbols and macros, and checks every formula outside traces and phases.

use orrery_logic::{
    Claim, Definition, Expr, ExprKind, Property, PropertyKind, Quantifier, Reorder, Role, SortId,
    SortKind, Span, SymbolId, Var,
};

use super::ast::{self, File, SymbolDeclaration};
use crate::ast::{Labelled, Name, describe};
use crate::check::{Conjunct, Context, Meaning, ScopeId, Setting, Space, States, symbol};
use crate::lower::{Versions, applied};
use crate::report::{Attempt, Reported};

#[derive(Default)]
pub struct Model<'a> {
    pub axioms: Vec<Claim>,
    /// The derived relations that no definition computes, and what each satisfies instead.
    pub constrained: Vec<(SymbolId, Claim)>,
    pub initially: Vec<Conjunct>,
    pub transitions: Vec<Transition<'a>>,
    pub properties: Vec<Property>,
    pub theorems: Vec<Claim>,
}

pub struct Transition<'a> {
    pub written: &'a ast::Definition,
    pub parameters: Vec<Var>,
    /// Over `parameters`, the symbols and their twins.
    pub conjuncts: Vec<Conjunct>,
}

pub fn model<'a>(context: &mut Context, file: &'a File) -> Model<'a> {
    for name in &file.sorts {
        context.declare_sort(name, SortKind::Uninterpreted);
    }
    let symbols: Vec<_> =
        file.symbols.iter().map(|symbol| declare_symbol(context, symbol)).collect();
    let mut definitions: Vec<_> = file
        .definitions
        .iter()
        .map(|definition| (definition, declare_definition(context, definition)))
        .collect();
    let formulas = declare_labels(context, file);
    let mut model = Model::default();
    definitions.order_by_key(|(_, meaning)| !matches!(meaning, Meaning::Untyped));
    for (written, meaning) in definitions {
        model
            .transitions
            .extend(define(context, written, meaning).ok().filter(|_| written.is_transition));
    }
    model.transitions.order_by_key(|transition| transition.written.span);
    formulas.add_to(context, &mut model);
    context.refuse_recursion();
    for (declaration, symbol) in file.symbols.iter().zip(symbols) {
        if let (Some(derivation), Ok(symbol)) = (&declaration.derivation, symbol)
            && let Ok(formula) = context.closed_formula(Setting::default(), derivation)
        {
            match definition_in(context, &formula, symbol) {
                Some(definition) => context.draft.set_role(symbol, Role::Derived(definition)),
                None => {
                    let claim = context.report.claim(
                        Some(&declaration.name.text),
                        formula,
                        derivation.span,
                    );
                    model.constrained.push((symbol, claim));
                }
            }
        }
    }
    define_twins(context);
    model
}

fn declare_symbol(context: &mut Context, declaration: &SymbolDeclaration) -> Attempt<SymbolId> {
    let SymbolDeclaration { keywords, is_mutable, name, arguments, result, .. } = declaration;
    let sorts = sorts(context, arguments.iter().chain(result));
    let Ok(mut sorts) = sorts else {
        context.declare(Space::Values, name, Meaning::Broken, format!("{keywords} {}", name.text));
        return Err(Reported);
    };
    let result = sorts.pop_if(|_| result.is_some()).unwrap_or(SortId::BOOL);
    let id = context.declare_symbol(keywords, symbol(name, sorts, result, Role::Mutable));
    Ok(speaking_of(context, id, if *is_mutable { States::One } else { States::Zero }))
}

fn sorts<'a>(context: &mut Context, names: impl Iterator<Item = &'a Name>) -> Attempt<Vec<SortId>> {
    let each: Vec<_> = names.map(|name| context.sort(ScopeId::default(), name)).collect();
    each.into_iter().collect()
}

fn speaking_of(context: &mut Context, symbol: SymbolId, states: States) -> SymbolId {
    context.states.insert(symbol, states);
    if states == States::One {
        let twin = context.draft.input_like(symbol);
        context.twins.insert(symbol, twin);
        context.originals.insert(twin, symbol);
    }
    symbol
}

fn heading(written: &ast::Definition) -> String {
    let keyword = match written.states {
        _ if written.is_transition => "transition",
        States::Zero => "zerostate definition",
        States::One => "definition",
        States::Two => "twostate definition",
    };
    format!("{keyword} {}{}", written.name.text, describe(&written.parameters))
}

fn declare_definition(context: &mut Context, written: &ast::Definition) -> Meaning {
    let annotations = written.parameters.iter().filter_map(|parameter| parameter.sort.as_ref());
    let meaning = match sorts(context, annotations) {
        Ok(sorts) if sorts.len() == written.parameters.len() => {
            Meaning::Symbol(add_macro(context, &written.name, sorts, written.states))
        }
        Ok(_) => Meaning::Untyped,
        Err(Reported) => Meaning::Broken,
    };
    declare_macro(context, written, meaning);
    meaning
}

fn declare_macro(context: &mut Context, written: &ast::Definition, meaning: Meaning) {
    context.declare(Space::Values, &written.name, meaning, heading(written));
    if written.is_transition {
        context.mark_as_action(&written.name);
    }
}

/// It is an input until its body is known.
fn add_macro(
    context: &mut Context,
    name: &Name,
    arguments: Vec<SortId>,
    states: States,
) -> SymbolId {
    let id = context.draft.input(&name.text, arguments, SortId::BOOL, name.span);
    speaking_of(context, id, states)
}

fn define<'a>(
    context: &mut Context,
    written: &'a ast::Definition,
    meaning: Meaning,
) -> Attempt<Transition<'a>> {
    let ast::Definition { name, parameters, body, states, span, .. } = written;
    let checked =
        context.check(Setting { states: *states, ..Setting::default() }, *span, |checker| {
            (checker.bind(parameters, *span), checker.conjuncts(body))
        });
    let id = match (meaning, &checked) {
        (Meaning::Symbol(id), _) => id,
        (Meaning::Untyped, Ok((parameters, _))) => {
            let id =
                add_macro(context, name, parameters.iter().map(|var| var.sort).collect(), *states);
            declare_macro(context, written, Meaning::Symbol(id));
            id
        }
        (Meaning::Untyped, Err(_)) => {
            declare_macro(context, written, Meaning::Broken);
            return Err(Reported);
        }
        _ => return Err(Reported),
    };
    let (parameters, conjuncts) = checked?;
    let body = Expr::and(conjuncts.iter().map(|(_, conjunct)| conjunct.clone()));
    context
        .draft
        .set_role(id, Role::Auxiliary(Definition { parameters: parameters.clone(), body }));
    Ok(Transition { written, parameters, conjuncts })
}

#[derive(Clone, Copy)]
enum Purpose {
    Axiom,
    Init,
    Property(PropertyKind),
    Theorem(States),
}

/// The top-level formulas, each with the macro that its label defines.
struct Formulas<'a> {
    each: Vec<(Purpose, &'a Labelled, Option<SymbolId>)>,
    /// `safety`, which stands for all the safety properties together.
    safety: Option<SymbolId>,
}

fn declare_labels<'a>(context: &mut Context, file: &'a File) -> Formulas<'a> {
    let mut declare = |label: &Name, states: States| {
        context.names.get(Space::Values, &label.text).is_none().then(|| {
            let id = add_macro(context, label, Vec::new(), states);
            context.declare(
                Space::Values,
                label,
                Meaning::Symbol(id),
                format!("formula {}", label.text),
            );
            id
        })
    };
    let safety = declare(&Name { text: "safety".into(), span: Span::default() }, States::One);
    let all = (file.axioms.iter().map(|axiom| (Purpose::Axiom, axiom)))
        .chain(file.inits.iter().map(|init| (Purpose::Init, init)))
        .chain(file.properties.iter().map(|(kind, property)| (Purpose::Property(*kind), property)))
        .chain(file.theorems.iter().map(|(states, theorem)| (Purpose::Theorem(*states), theorem)));
    let each = all.map(|(purpose, written)| {
        (
            purpose,
            written,
            written.label.as_ref().and_then(|label| declare(label, purpose.states())),
        )
    });
    Formulas { each: each.collect(), safety }
}

impl Purpose {
    fn states(self) -> States {
        match self {
            Self::Axiom => States::Zero,
            Self::Init | Self::Property(_) => States::One,
            Self::Theorem(states) => states,
        }
    }
}

impl Formulas<'_> {
    fn add_to(self, context: &mut Context, model: &mut Model) {
        let define = |context: &mut Context, symbol: Option<SymbolId>, body: Expr| {
            if let Some(symbol) = symbol {
                context
                    .draft
                    .set_role(symbol, Role::Auxiliary(Definition { parameters: vec![], body }));
            }
        };
        for (purpose, written, symbol) in self.each {
            let setting = Setting { states: purpose.states(), ..Setting::default() };
            let Ok(claim) = claim(context, setting, written) else { continue };
            define(context, symbol, claim.formula.clone());
            match purpose {
                Purpose::Axiom => model.axioms.push(claim),
                Purpose::Init => model.initially.push((claim.span, claim.formula)),
                Purpose::Property(kind) => model.properties.push(Property { claim, kind }),
                Purpose::Theorem(_) => model.theorems.push(claim),
            }
        }
        let goals =
            model.properties.iter().filter(|property| property.kind == PropertyKind::Safety);
        define(context, self.safety, Expr::and(goals.map(|goal| goal.claim.formula.clone())));
    }
}

pub fn claim(context: &mut Context, setting: Setting, written: &Labelled) -> Attempt<Claim> {
    let formula = context.closed_formula(setting, &written.formula)?;
    let label = written.label.as_ref().map(|label| label.text.as_str());
    Ok(context.report.claim(label, formula, written.span))
}

/// Reads `formula` as `symbol(X, Y) <-> body`, where the body does not depend on the symbol.
fn definition_in(context: &mut Context, formula: &Expr, symbol: SymbolId) -> Option<Definition> {
    let mut equation = formula;
    while let ExprKind::Quantified(Quantifier::Forall, _, body) = equation.kind() {
        equation = body;
    }
    let ExprKind::Equal(left, right) = equation.kind() else { return None };
    [(left, right), (right, left)].into_iter().find_map(|(head, body)| {
        let parameters = head.free_vars();
        let is_definition = *head == applied(symbol, &parameters)
            && body.free_vars().iter().all(|var| parameters.contains(var))
            && !context.draft.symbols_read([body]).contains(&symbol);
        is_definition.then(|| Definition { parameters, body: body.clone() })
    })
}

/// The twin of a defined symbol has the same definition, over twins.
fn define_twins(context: &mut Context) {
    let twins: &Versions = &context.twins;
    let mut pairs: Vec<_> = twins.iter().map(|(&symbol, &twin)| (symbol, twin)).collect();
    pairs.order();
    for (symbol, twin) in pairs {
        if let Some(mut definition) = context.draft.signature[symbol].definition().cloned()
            && !context.report.has_errors()
        {
            context.draft.reread([&mut definition.body], twins);
            context.draft.set_role(twin, Role::Auxiliary(definition));
        }
    }
}
