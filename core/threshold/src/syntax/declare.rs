//! Builds the model from its items. Only `WITH` and `VERIFY` depend on their order in the text.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;
use orrery_logic::{Diagnostic, Span, limits};
use rustc_hash::{FxHashMap, FxHashSet};

use super::ast::{Expr, Item};
use super::lexer::one_line;
use super::lower::{Conditions, Formulas, Place};
use super::scope::{Checked, Scope, SymbolKind};
use super::{Analysis, MOST_ERRORS, Token};
use crate::{Cond, Edge, Layer, Model, Predicate, Property, Rule, State, Var};

/// The rules, with their guards, for each layer, source and target.
type Rules = BTreeMap<(usize, usize, usize), Vec<(usize, Cond<Var>)>>;

#[derive(Default)]
struct Builder<'a> {
    scope: Scope<'a>,
    errors: Vec<Diagnostic>,
    parameters: Vec<String>,
    layers: Vec<Layer>,
    relations: Vec<(Cond<Var>, String)>,
    rules: Rules,
    guard_size: usize,
    predicates: FxHashMap<Span, Arc<Predicate>>,
    properties: Vec<Property>,
    property_names: FxHashSet<String>,
}

pub fn declare(source: &str, items: &[Item]) -> Analysis {
    let mut builder = Builder { scope: Scope::new(source), ..Builder::default() };
    builder.names(items);
    if builder.errors.is_empty() {
        builder.edges(items);
    }
    if builder.errors.is_empty() {
        builder.properties(items);
    }
    let Builder { scope, errors, parameters, layers, relations, properties, .. } = builder;
    let relation_text = relations.iter().map(|relation| &relation.1).join(", ");
    let relation = Cond::all(relations.into_iter().map(|relation| relation.0));
    let model = Some(Model { parameters, relation, relation_text, layers, properties });
    Analysis { model, diagnostics: errors, symbols: scope.symbols, mentions: scope.mentions }
}

impl Builder<'_> {
    fn attempt(&mut self, work: impl FnOnce(&mut Self) -> Checked<()>) {
        if self.errors.len() < MOST_ERRORS
            && let Err(error) = work(self)
        {
            self.errors.push(error);
        }
    }

    fn condition(&mut self, expr: &Expr, place: Place) -> Checked<Cond<Var>> {
        Conditions { scope: &mut self.scope, layers: &self.layers, place }.condition(expr)
    }

    fn names(&mut self, items: &[Item]) {
        for item in items {
            match item {
                Item::Parameters(names) => {
                    names.iter().for_each(|&name| self.attempt(|b| b.parameter(name)));
                }
                Item::Layers(names) => self.attempt(|b| b.layers(names)),
                _ => {}
            }
        }
        if self.layers.is_empty() && self.errors.is_empty() {
            let error = Diagnostic::error(Span::default(), "the model has no layers");
            self.errors.push(error.hint("`LAYERS: R, P, R` declares two that alternate"));
        }
        for item in items {
            if let (Item::States(names), false) = (item, self.layers.is_empty()) {
                names.iter().for_each(|&name| self.attempt(|b| b.state(name)));
            }
        }
    }

    fn parameter(&mut self, name: Span) -> Checked<()> {
        within_limit(self.parameters.len(), "parameters", name)?;
        self.scope.declare(name, SymbolKind::Parameter(self.parameters.len()))?;
        self.parameters.push(self.scope.text(name).into());
        Ok(())
    }

    fn layers(&mut self, names: &[Span]) -> Checked<()> {
        if !self.layers.is_empty() {
            return Err(Diagnostic::error(names[0], "the layers are already declared"));
        }
        for (index, &span) in names.iter().enumerate() {
            let (name, is_last) = (self.scope.text(span), index + 1 == names.len());
            if let Some(earlier) = self.scope.known_layer(span) {
                self.layers[index - 1].next = earlier;
                let error = Diagnostic::error(span, "only the last name can repeat a layer");
                return if is_last { Ok(()) } else { Err(error) };
            }
            within_limit(index, "layers", span)?;
            self.scope.declare(span, SymbolKind::Layer(index))?;
            let (states, edges, rules) = Default::default();
            let next = if is_last { index } else { index + 1 };
            self.layers.push(Layer { name: name.into(), next, states, edges, rules });
            if Token::temporal(name).is_some() {
                let message = format!("`{name}` is a temporal operator, and cannot name a layer");
                self.errors.push(Diagnostic::error(span, message));
            }
        }
        if let [only] = *names {
            let name = self.scope.text(only);
            let error = Diagnostic::error(only, "the list must say which layer comes next");
            return Err(error.hint(format!("`LAYERS: {name}, {name}` repeats one layer")));
        }
        Ok(())
    }

    fn state(&mut self, span: Span) -> Checked<()> {
        let layer = self.scope.layer_of_name(span)?;
        let index = self.layers[layer].states.len();
        within_limit(index, "states in a layer", span)?;
        self.scope.declare(span, SymbolKind::State { layer, index })?;
        self.layers[layer].states.push(State { name: self.scope.text(span).into(), span });
        Ok(())
    }

    fn edges(&mut self, items: &[Item]) {
        for item in items {
            match item {
                Item::Relation(expr) => self.attempt(|b| {
                    let condition = b.condition(expr, Place::Relation)?;
                    b.relations.push((condition, one_line(b.scope.text(expr.span))));
                    Ok(())
                }),
                Item::Case(sources, rules) => self.attempt(|b| b.case(sources, rules)),
                _ => {}
            }
        }
        for ((layer, from, to), rules) in std::mem::take(&mut self.rules) {
            let (rules, guards): (_, Vec<_>) = rules.into_iter().unzip();
            self.layers[layer].edges.push(Edge { from, to, guard: Cond::any(guards), rules });
        }
    }

    fn case(&mut self, names: &[Span], rules: &[(Expr, Span)]) -> Checked<()> {
        let sources: Vec<_> = names.iter().map(|&name| self.scope.state(name)).try_collect()?;
        let layer = sources[0].0;
        if let Some(stray) = sources.iter().position(|source| source.0 != layer) {
            return Err(Diagnostic::error(
                names[stray],
                "the states of one CASE must share a layer",
            ));
        }
        let sources = sources.iter().map(|source| source.1).unique().collect_vec();
        for (guard, target) in rules {
            self.attempt(|b| b.rule(layer, &sources, (guard, *target)));
        }
        Ok(())
    }

    fn rule(
        &mut self,
        layer: usize,
        sources: &[usize],
        (expr, target): (&Expr, Span),
    ) -> Checked<()> {
        let guard = self.condition(expr, Place::Guard(layer))?;
        let ((target_layer, to), next) = (self.scope.state(target)?, self.layers[layer].next);
        if target_layer != next {
            let (here, next) = (&self.layers[layer].name, &self.layers[next].name);
            let message =
                format!("a rule of layer `{here}` must lead to a state of layer `{next}`");
            return Err(Diagnostic::error(target, message));
        }
        self.guard_size += sources.len() * (1 + guard.atoms().len());
        if self.guard_size > limits::GROUND_ATOMS {
            let message = format!("the edges have more than {} atoms in all", limits::GROUND_ATOMS);
            return Err(Diagnostic::error(expr.span, message));
        }
        let rules = &mut self.layers[layer].rules;
        for &from in sources {
            self.rules.entry((layer, from, to)).or_default().push((rules.len(), guard.clone()));
        }
        let guard_text = one_line(self.scope.text(expr.span));
        rules.push(Rule { sources: sources.into(), to, guard_text, span: expr.span.join(target) });
        Ok(())
    }

    fn properties(&mut self, items: &[Item]) {
        for item in items {
            match item {
                Item::With(predicates) => {
                    self.scope.forget_predicates();
                    for (name, expr) in predicates {
                        self.attempt(|b| b.predicate(*name, expr));
                    }
                }
                Item::Verify { head, name, formula } => {
                    self.attempt(|b| b.property(*head, *name, formula));
                }
                _ => {}
            }
        }
    }

    fn predicate(&mut self, name: Span, expr: &Expr) -> Checked<()> {
        let layer = self.scope.layer_of_name(name)?;
        self.scope.declare(name, SymbolKind::Predicate { layer, definition: expr.span })?;
        // A faulty predicate is still defined, so that its uses are not reported too.
        let condition = self.condition(expr, Place::Predicate(layer)).unwrap_or_else(|error| {
            self.errors.push(error);
            Cond::constant(true)
        });
        let name = self.scope.text(name).into();
        self.predicates.insert(expr.span, Arc::new(Predicate { name, layer, condition }));
        Ok(())
    }

    fn property(&mut self, span: Span, name: Option<Span>, expr: &Expr) -> Checked<()> {
        let name = match name {
            Some(name) => self.scope.text(name).into(),
            None => format!("property {}", self.property_names.len() + 1),
        };
        if !self.property_names.insert(name.clone()) {
            return Err(Diagnostic::error(span, format!("`{name}` is already a property")));
        }
        let (scope, defined) = (&mut self.scope, &self.predicates);
        let mut formulas = Formulas { scope, defined, used: Vec::new(), temporal_operators: 0 };
        let formula = formulas.formula(expr)?;
        self.properties.push(Property { name, span, formula, predicates: formulas.used });
        Ok(())
    }
}

fn within_limit(so_far: usize, what: &str, span: Span) -> Checked<()> {
    if so_far < limits::SORT_SIZE {
        return Ok(());
    }
    Err(Diagnostic::error(span, format!("a model is limited to {} {what}", limits::SORT_SIZE)))
}
