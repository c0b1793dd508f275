//! Checks what watches the protocol without being part of it: trace blocks and the automaton.

use orrery_logic::{
    Action, ActionId, Automaton, Diagnostic, Edge, Expr, Phase, Property, Span, TraceItem,
    TraceQuery, TransitionCall,
};
use rustc_hash::FxHashMap;

use super::ast::{self, Components, File};
use super::declare::claim;
use crate::ast::Name;
use crate::check::{Context, ScopeId, Setting, Space};
use crate::editor::{DeclarationId, TokenClass};
use crate::report::{Attempt, Reported, counted};

pub struct Observers<'a> {
    context: &'a mut Context,
    file: &'a File,
    actions: &'a [Action],
    by_name: FxHashMap<&'a str, ActionId>,
}

impl<'a> Observers<'a> {
    pub fn new(context: &'a mut Context, file: &'a File, actions: &'a [Action]) -> Self {
        let by_name =
            actions.iter().enumerate().map(|(id, a)| (a.name.as_str(), ActionId(id))).collect();
        Self { context, file, actions, by_name }
    }

    fn transition(&mut self, name: &Name) -> Attempt<ActionId> {
        self.context.resolve(Space::Values, ScopeId::default(), name, &[])?;
        match self.by_name.get(name.text.as_str()) {
            Some(&action) => Ok(action),
            // It may be a transition whose formula has an error.
            None if self.context.report.has_errors() => Err(Reported),
            None => Err(self
                .context
                .report
                .error(name.span, format!("`{}` is not a transition", name.text))),
        }
    }

    pub fn traces(&mut self) -> Vec<TraceQuery> {
        self.file.traces.iter().map(|trace| self.trace(trace)).collect()
    }

    fn trace(&mut self, trace: &ast::Trace) -> TraceQuery {
        let mut starts_initial =
            !matches!(trace.items.first(), None | Some(ast::TraceItem::Assert(_)));
        let (mut items, mut has_stepped) = (Vec::new(), false);
        for item in &trace.items {
            match item {
                ast::TraceItem::AssertInit(span) if has_stepped => {
                    self.context.report.error(*span, "`assert init` belongs before the first step");
                }
                ast::TraceItem::AssertInit(_) => starts_initial = true,
                ast::TraceItem::Assert(term) => {
                    items.extend(
                        self.context
                            .closed_formula(Setting::default(), term)
                            .map(TraceItem::Assert),
                    );
                }
                ast::TraceItem::AnyTransition => items.extend(self.any_step(trace.span)),
                ast::TraceItem::Transitions(calls) => {
                    items.push(TraceItem::Step(
                        calls.iter().flat_map(|call| self.call(call)).collect(),
                    ));
                }
            }
            has_stepped |=
                matches!(item, ast::TraceItem::AnyTransition | ast::TraceItem::Transitions(_));
        }
        let kind = if trace.expects_run { "sat" } else { "unsat" };
        let name = format!("{kind} trace, line {}", self.context.report.line(trace.span.start));
        TraceQuery { name, span: trace.span, expects_run: trace.expects_run, starts_initial, items }
    }

    fn any_step(&mut self, span: Span) -> Attempt<TraceItem> {
        self.context.spend(self.actions.len(), span)?;
        let actions = (0..self.actions.len()).map(ActionId).chain([ActionId::STUTTER]);
        let calls = actions.map(|action| TransitionCall { action, condition: Expr::bool(true) });
        Ok(TraceItem::Step(calls.collect()))
    }

    fn call(&mut self, ast::Call { transition, arguments }: &ast::Call) -> Attempt<TransitionCall> {
        let action = self.transition(transition)?;
        let parameters = &self.actions[action.0].parameters;
        if !arguments.is_empty() && arguments.len() != parameters.len() {
            let wanted = counted(parameters.len(), "argument");
            let message = format!("`{}` takes {wanted}, not {}", transition.text, arguments.len());
            return Err(self.context.report.error(transition.span, message));
        }
        let mut equalities = Vec::new();
        for (argument, &parameter) in arguments.iter().zip(parameters) {
            let Some(argument) = argument else { continue };
            let sort = self.context.draft.signature[parameter].result;
            let value = self.context.check(Setting::default(), argument.span, |checker| {
                let (value, _) = checker.value(argument, Some(sort));
                checker.forbid_implicit(&[], "write `*` for an argument that may be anything");
                value
            })?;
            equalities.push(Expr::equal(Expr::apply(parameter, []), value));
        }
        Ok(TransitionCall { action, condition: Expr::and(equalities) })
    }

    pub fn automaton(&mut self) -> Option<Automaton> {
        let written = self.file.automaton.as_ref()?;
        let mut numbers = PhaseNumbers::default();
        for (number, (name, _)) in written.phases.iter().enumerate() {
            let declaration = self.context.index.declare(
                name,
                TokenClass::Action,
                format!("phase {}", name.text),
            );
            if numbers.insert(name.text.as_str(), (number, declaration)).is_some() {
                self.context
                    .report
                    .error(name.span, format!("phase `{}` is declared twice", name.text));
            }
        }
        let mut phases = Vec::new();
        for (number, (name, own)) in written.phases.iter().enumerate() {
            let mut phase = Phase {
                name: name.text.clone(),
                span: own.span,
                properties: vec![],
                edges: vec![],
            };
            for components in [own, &written.global] {
                self.context.spend(1 + components.edges.len(), name.span).ok()?;
                self.add_components(&mut phase, number, components, &numbers);
            }
            phases.push(phase);
        }
        let [initial] = &written.initial[..] else {
            let span = written.initial.get(1).map_or(written.span, |second| second.span);
            self.context.report.error(span, "an automaton needs exactly one `init phase`");
            return None;
        };
        Some(Automaton {
            span: written.span,
            initial_phase: self.phase(initial, &numbers).ok()?,
            phases,
        })
    }

    fn add_components(
        &mut self,
        phase: &mut Phase,
        number: usize,
        components: &Components,
        numbers: &PhaseNumbers,
    ) {
        for (kind, written) in &components.properties {
            let claim = claim(self.context, Setting::default(), written);
            phase.properties.extend(claim.map(|claim| Property { claim, kind: *kind }));
        }
        for edge in &components.edges {
            let target = edge.target.as_ref().map_or(Ok(number), |name| self.phase(name, numbers));
            if let (Ok(call), Ok(target_phase)) = (self.guarded(edge), target) {
                phase.edges.push(Edge { call, target_phase, span: edge.span });
            }
        }
    }

    fn guarded(&mut self, edge: &ast::Edge) -> Attempt<TransitionCall> {
        let action = self.transition(&edge.transition)?;
        let Some(guard) = &edge.guard else {
            return Ok(TransitionCall { action, condition: Expr::bool(true) });
        };
        let parameters = self.actions[action.0].parameters.iter();
        let locals: Vec<_> =
            parameters.map(|&parameter| self.context.local(parameter, edge.span)).collect();
        let condition = self
            .context
            .closed_formula(Setting { locals: &locals, ..Setting::default() }, guard)?;
        Ok(TransitionCall { action, condition })
    }

    fn phase(&mut self, name: &Name, numbers: &PhaseNumbers) -> Attempt<usize> {
        let Some(&(number, declaration)) = numbers.get(name.text.as_str()) else {
            let error = Diagnostic::error(name.span, format!("unknown phase `{}`", name.text));
            let known = numbers.keys().copied().take_while(|_| !self.context.report.is_full());
            let error = error.suggest(&name.text, known);
            return Err(self.context.report.add(error));
        };
        self.context.index.refer(name.span, declaration);
        Ok(number)
    }
}

type PhaseNumbers<'a> = FxHashMap<&'a str, (usize, DeclarationId)>;
