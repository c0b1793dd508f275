//! Checks the body of an Ivy action.

use orrery_logic::{Expr, SortId, Span, SymbolId};

use super::ast::{ActionDeclaration, Block, Duty, Statement};
use super::flatten::Site;
use super::program::{Instruction, Place, Procedure, Program};
use crate::ast::{Binder, Labelled, Name, Term};
use crate::check::{Call, Checker, Context, Local, Meaning, ScopeId, Setting, Space};
use crate::limits;
use crate::report::Attempt;

pub fn sorts_of(context: &mut Context, scope: ScopeId, binders: &[Binder]) -> Attempt<Vec<SortId>> {
    let sort_of = |Binder { name, sort }: &Binder| match sort {
        Some(sort) => context.sort(scope, sort),
        None => {
            let is_sort = context.names.find(Space::Sorts, scope, &name.text).is_some();
            let example =
                if is_sort { format!("X:{}", name.text) } else { format!("{}:my_type", name.text) };
            let hint = format!("write a name and its type, as in `{example}`");
            Err(context.report.hinted(name.span, format!("`{}` needs a type", name.text), hint))
        }
    };
    binders.iter().map(sort_of).collect::<Vec<_>>().into_iter().collect()
}

pub fn add_initializer(context: &mut Context, program: &mut Program, site: Site, block: &Block) {
    let assignments = &mut program.assignments;
    let body =
        Body { context, site, locals: Vec::new(), code: Vec::new(), assignments }.block(block);
    if program.initializer.body.is_empty() {
        program.initializer.span = block.span;
    }
    program.initializer.body.extend(body);
}

pub fn add_procedure(
    context: &mut Context,
    program: &mut Program,
    site: Site,
    action: &ActionDeclaration,
) {
    let ActionDeclaration { name, parameters, results, body: block } = action;
    let full_name = context.names.full_name(site.scope, &name.text);
    let assignments = &mut program.assignments;
    let mut body = Body { context, site, locals: Vec::new(), code: Vec::new(), assignments };
    let parameters = body.formals(parameters, block.span, 0);
    let results = body.formals(results, block.span, parameters.len());
    let body = body.block(block);
    let span = name.span.join(if block.span == Span::default() { name.span } else { block.span });
    program.procedures.push(Procedure {
        name: full_name,
        span,
        is_exported: false,
        parameters,
        results,
        body,
    });
}

pub(super) struct Body<'a> {
    pub context: &'a mut Context,
    pub site: Site,
    pub locals: Vec<Local>,
    /// The instructions of the block being checked.
    pub code: Vec<Instruction>,
    pub assignments: &'a mut Vec<(SymbolId, Span)>,
}

impl Body<'_> {
    /// A result may be one of the first `inputs` locals, which then goes both in and out.
    fn formals(&mut self, binders: &[Binder], visible: Span, inputs: usize) -> Vec<SymbolId> {
        let mut formal = |binder: &Binder| {
            let Name { text, span } = &binder.name;
            let sort = sorts_of(self.context, self.site.scope, std::slice::from_ref(binder));
            let Some(position) = self.locals.iter().position(|(name, _)| name == text) else {
                return self.declare(&binder.name, sort.map(|sorts| (vec![], sorts[0])), visible);
            };
            match self.locals[position].1.meaning {
                Meaning::Symbol(id)
                    if position < inputs && sort? == [self.context.draft.signature[id].result] =>
                {
                    Ok(id)
                }
                _ => Err(self.context.report.error(*span, format!("`{text}` is declared twice"))),
            }
        };
        binders.iter().flat_map(&mut formal).collect()
    }

    /// A local whose sorts are unknown is still declared, so that its uses are no further errors.
    pub fn declare(
        &mut self,
        name: &Name,
        sorts: Attempt<(Vec<SortId>, SortId)>,
        visible: Span,
    ) -> Attempt<SymbolId> {
        if self.locals.len() >= limits::LOCALS {
            self.context.excuse([name.text.clone()]);
            return Err(self.context.report.past_limit(
                name.span,
                "the number of locals",
                limits::LOCALS,
            ));
        }
        if self.context.language().is_variable(&name.text) {
            let hint = "a capital letter ranges over a whole type, so start it in lower case";
            self.context.report.hinted(
                name.span,
                format!("`{}` cannot name one value", name.text),
                hint,
            );
        }
        let (arguments, result) = sorts.clone().unwrap_or((Vec::new(), SortId::BOOL));
        let id = self.context.draft.input(&name.text, arguments, result, name.span);
        let mut local = self.context.local(id, visible);
        if sorts.is_err() {
            local.1.meaning = Meaning::Broken;
        }
        self.locals.push(local);
        sorts.map(|_| id)
    }

    pub fn block(&mut self, block: &Block) -> Vec<Instruction> {
        let (outer_code, outer_locals) = (std::mem::take(&mut self.code), self.locals.len());
        for statement in &block.statements {
            self.statement(statement, block.span).ok();
        }
        self.locals.truncate(outer_locals);
        std::mem::replace(&mut self.code, outer_code)
    }

    /// Checks the terms of one statement. The calls in them go into the code first.
    pub fn check<T>(&mut self, span: Span, walk: impl Fn(&mut Checker) -> T) -> Attempt<T> {
        let setting = Setting {
            scope: self.site.scope,
            locals: &self.locals,
            may_call: true,
            ..Setting::default()
        };
        let (result, calls) = self
            .context
            .check(setting, span, |checker| (walk(checker), std::mem::take(&mut checker.calls)))?;
        self.code.extend(calls.into_iter().map(|Call { action, arguments, result, span }| {
            Instruction::Call { procedure: action, arguments, results: vec![result], span }
        }));
        Ok(result)
    }

    fn statement(&mut self, statement: &Statement, block: Span) -> Attempt<()> {
        match statement {
            Statement::Condition(duty, written) => self.condition(*duty, written),
            Statement::Assign { target, value } => self.assign(target, value.as_ref()),
            Statement::Call { targets, callee } => self.call(targets, callee),
            Statement::Var { binder, parameters, value } => {
                let visible = Span::new(binder.name.span.end, block.end);
                self.variable(binder, parameters, value.as_ref(), visible)
            }
            Statement::Block(inner) => {
                let code = self.block(inner);
                self.code.extend(code);
                Ok(())
            }
            Statement::If { arms, otherwise } => {
                let arms = arms.iter().flat_map(|(test, block)| self.arm(test, block)).collect();
                let otherwise = self.block(otherwise);
                self.code.push(Instruction::If { arms, otherwise });
                Ok(())
            }
        }
    }

    fn condition(&mut self, duty: Duty, written: &Labelled) -> Attempt<()> {
        let Labelled { label, formula, span } = written;
        let conjuncts = self.check(*span, |checker| checker.conjuncts(formula))?;
        let label = label.as_ref().map(|label| label.text.as_str());
        let claims =
            conjuncts.into_iter().map(|(span, part)| self.context.report.claim(label, part, span));
        let duty = if duty == Duty::Action && self.site.is_trusted { Duty::Nobody } else { duty };
        self.code.push(Instruction::Condition(duty, claims.collect()));
        Ok(())
    }

    fn variable(
        &mut self,
        binder: &Binder,
        parameters: &[Binder],
        value: Option<&Term>,
        visible: Span,
    ) -> Attempt<()> {
        let scope = self.site.scope;
        let typed = match value {
            None => {
                sorts_of(self.context, scope, std::slice::from_ref(binder)).map(|s| (None, s[0]))
            }
            Some(value) => {
                (binder.sort.as_ref().map(|sort| self.context.sort(scope, sort)).transpose())
                    .and_then(|sort| {
                        self.check(value.span, |checker| {
                            let (value, sort) = checker.value(value, sort);
                            checker.forbid_implicit(&[], "a local variable gets one value");
                            (Some(value), sort)
                        })
                    })
            }
        };
        let sorts = sorts_of(self.context, scope, parameters)
            .and_then(|arguments| Ok((arguments, typed.clone()?.1)));
        let local = self.declare(&binder.name, sorts, visible)?;
        self.set(local, typed?.0);
        Ok(())
    }

    /// Gives all of `local` a value, or else any.
    pub fn set(&mut self, local: SymbolId, value: Option<Expr>) {
        self.code
            .push(Instruction::Assign(Place::whole(&self.context.draft.signature, local), value));
    }
}
