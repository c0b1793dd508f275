//! The state of checking one formula: its variables and their sorts.
//!
//! A formula is walked twice by the same code. The first walk infers sorts and reports errors,
//! and what it builds is thrown away. The second knows every sort, and builds the result.

use orrery_logic::{Definition, Expr, SortId, Span, SymbolId, Var};

use super::sorts::{BOOL, Inferred, Unifier};
use super::{Context, Entity, ScopeId};
use crate::ast::{Binder, Name, Term};
use crate::report::{Attempt, Reported};
use crate::{Dialect, limits};

/// How many states a mypyvy formula speaks of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum States {
    Zero,
    #[default]
    One,
    Two,
}

pub type Local = (String, Entity);

/// A closed formula and where it is written.
pub type Conjunct = (Span, Expr);

/// Where a formula stands, which decides what it may mention.
#[derive(Clone, Copy, Default)]
pub struct Setting<'a> {
    pub scope: ScopeId,
    pub locals: &'a [Local],
    pub states: States,
    /// Whether this is in an Ivy statement, where a term may call an action.
    pub may_call: bool,
}

/// A call inside a term. It runs before the statement, and leaves its result in `result`.
pub struct Call {
    pub action: usize,
    pub arguments: Vec<Expr>,
    pub result: SymbolId,
    pub span: Span,
}

pub(super) struct Variable {
    pub name: Name,
    pub sort: Inferred,
    /// Itself, under a name that hides no other variable, or what a `let` gave it.
    pub value: Expr,
    pub visible: Span,
    pub uses: Vec<Span>,
}

pub struct Checker<'a> {
    pub context: &'a mut Context,
    pub calls: Vec<Call>,
    pub(super) setting: Setting<'a>,
    pub(super) sorts: Unifier,
    pub(super) variables: Vec<Variable>,
    /// Indices into `variables`: those that a binder has in scope, and those that none binds.
    pub(super) bound: Vec<usize>,
    pub(super) implicit: Vec<usize>,
    /// What else must turn out to have a sort.
    pub(super) overloads: Vec<(Name, Inferred)>,
    /// Whether a bare symbol is, at this point, the state after the transition.
    pub(super) after: bool,
    pub(super) is_building: bool,
    pub(super) failed: bool,
    span: Span,
}

impl Context {
    /// Runs `walk` twice over the text at `span`, and gives the second result.
    pub fn check<'a, T>(
        &'a mut self,
        setting: Setting<'a>,
        span: Span,
        walk: impl Fn(&mut Checker<'a>) -> T,
    ) -> Attempt<T> {
        self.spend(1, span)?;
        let mut checker = Checker {
            after: self.dialect == Dialect::MypyvyOld && setting.states == States::Two,
            context: self,
            calls: Vec::new(),
            setting,
            sorts: Unifier::default(),
            variables: Vec::new(),
            bound: Vec::new(),
            implicit: Vec::new(),
            overloads: Vec::new(),
            is_building: false,
            failed: false,
            span,
        };
        walk(&mut checker);
        checker.finish_inference()?;
        let result = walk(&mut checker);
        if checker.failed { Err(Reported) } else { Ok(result) }
    }

    /// A formula whose capitals are closed by a `forall`.
    pub fn closed_formula(&mut self, setting: Setting, term: &Term) -> Attempt<Expr> {
        self.check(setting, term.span, |checker| checker.closed(term))
    }
}

impl Checker<'_> {
    pub fn formula(&mut self, term: &Term) -> Expr {
        self.term(term, BOOL)
    }

    pub fn closed(&mut self, term: &Term) -> Expr {
        let formula = self.formula(term);
        let is_implicit = |var: &Var| self.implicit().any(|name| name.text == *var.name);
        Expr::forall(formula.free_vars().into_iter().filter(is_implicit).collect(), formula)
    }

    /// Each is closed on its own, though a capital has one sort throughout.
    pub fn conjuncts(&mut self, term: &Term) -> Vec<Conjunct> {
        term.conjuncts().into_iter().map(|part| (part.span, self.closed(part))).collect()
    }

    /// A term of the given sort, or else of the sort that it turns out to have.
    pub fn value(&mut self, term: &Term, sort: Option<SortId>) -> (Expr, SortId) {
        let sort = sort.map_or_else(|| self.sorts.fresh(), Inferred::Known);
        (self.term(term, sort), self.solved(sort))
    }

    /// `sorts` and `result` are what a declaration elsewhere has said, if any has.
    pub fn definition(
        &mut self,
        binders: &[Binder],
        sorts: &[SortId],
        body: &Term,
        result: Option<SortId>,
    ) -> Definition {
        let parameters = self.bind(binders, self.span);
        for (position, (binder, &sort)) in binders.iter().zip(sorts).enumerate() {
            if let Some(&variable) = self.bound.get(position) {
                self.expect_sort(
                    &binder.name,
                    self.variables[variable].sort,
                    Inferred::Known(sort),
                );
            }
        }
        let (body, _) = self.value(body, result);
        self.forbid_implicit(&[], "it is not a parameter of this definition");
        Definition { parameters, body }
    }

    /// Brings `binders` into scope until the caller truncates `bound`, or the walk ends.
    pub fn bind(&mut self, binders: &[Binder], visible: Span) -> Vec<Var> {
        let mut vars = Vec::new();
        for (position, Binder { name, sort }) in binders.iter().enumerate() {
            if !self.has_room(name.span) {
                break;
            }
            if binders[..position].iter().any(|other| other.name.text == name.text) {
                self.fail(name.span, format!("`{}` is bound twice", name.text));
            }
            let sort = self.annotated(sort.as_ref());
            let in_scope = self.bound.iter().chain(&self.implicit);
            let taken: Vec<_> =
                in_scope.flat_map(|&v| self.variables[v].value.free_vars()).collect();
            let var = Var::new(name.text.as_str(), self.solved(sort)).renamed_apart(&taken);
            let variable = self.add_variable(name, sort, Expr::from(&var), visible);
            self.bound.push(variable);
            vars.push(var);
        }
        vars
    }

    /// Reports each capital that no binder binds, other than `allowed`.
    pub fn forbid_implicit(&mut self, allowed: &[Var], reason: &str) {
        let is_stray = |name: &&Name| allowed.iter().all(|var| *var.name != name.text);
        for name in self.implicit().filter(is_stray).cloned().collect::<Vec<_>>() {
            let hint = format!("bind it with `forall {0}.` or `exists {0}.`", name.text);
            self.fail_hinted(name.span, format!("`{}` is not bound: {reason}", name.text), hint);
        }
    }

    fn implicit(&self) -> impl Iterator<Item = &Name> {
        self.implicit.iter().map(|&variable| &self.variables[variable].name)
    }

    pub(super) fn add_implicit(&mut self, name: &Name) -> Option<usize> {
        self.has_room(name.span).then(|| {
            let sort = self.sorts.lasting();
            let value = Expr::from(&Var::new(name.text.as_str(), SortId::BOOL));
            let variable = self.add_variable(name, sort, value, self.span);
            self.implicit.push(variable);
            variable
        })
    }

    pub(super) fn add_variable(
        &mut self,
        name: &Name,
        sort: Inferred,
        value: Expr,
        visible: Span,
    ) -> usize {
        self.variables.push(Variable { name: name.clone(), sort, value, visible, uses: vec![] });
        self.variables.len() - 1
    }

    fn has_room(&mut self, span: Span) -> bool {
        let has_room =
            self.is_building || self.bound.len() + self.implicit.len() < limits::VARIABLES;
        if !has_room && !std::mem::replace(&mut self.failed, true) {
            self.context.report.past_limit(span, "the number of variables", limits::VARIABLES);
        }
        has_room
    }

    pub(super) fn annotated(&mut self, sort: Option<&Name>) -> Inferred {
        match sort.map(|name| self.context.sort(self.setting.scope, name)) {
            Some(Ok(sort)) => Inferred::Known(sort),
            unknown => {
                self.failed |= unknown.is_some();
                self.sorts.fresh()
            }
        }
    }

    /// Only the first walk can meet an unknown sort, and nothing that it builds is kept.
    pub(super) fn solved(&self, sort: Inferred) -> SortId {
        self.sorts.known(sort).unwrap_or(SortId::BOOL)
    }

    /// Fails because of an error that is reported already.
    pub fn abandon(&mut self) -> Reported {
        self.failed = true;
        Reported
    }

    pub fn fail(&mut self, span: Span, message: String) -> Reported {
        self.context.report.error(span, message);
        self.abandon()
    }

    pub fn fail_hinted(
        &mut self,
        span: Span,
        message: String,
        hint: impl Into<String>,
    ) -> Reported {
        self.context.report.hinted(span, message, hint);
        self.abandon()
    }

    fn finish_inference(&mut self) -> Attempt<()> {
        for variable in &self.variables {
            let sort =
                self.sorts.known(variable.sort).map(|s| &self.context.draft.signature[s].name);
            let detail = format!("{}: {}", variable.name.text, sort.map_or("?", String::as_str));
            let index = &mut self.context.index;
            let declaration = index.declare_local(&variable.name, detail, variable.visible);
            variable.uses.iter().for_each(|&span| index.refer(span, declaration));
        }
        let variables = self.variables.iter().map(|variable| (&variable.name, variable.sort));
        let mut all = variables.chain(self.overloads.iter().map(|(name, sort)| (name, *sort)));
        if let Some((name, _)) = all.find(|&(_, sort)| self.sorts.known(sort).is_none())
            && !self.failed
        {
            let word = self.context.language().sort_word();
            let message = format!("cannot tell the {word} of `{}`", name.text);
            let hint = format!("say it where it is introduced, as in `{}:my_{word}`", name.text);
            return Err(self.context.report.hinted(name.span, message, hint));
        }
        for &variable in &self.implicit {
            let sort = self.solved(self.variables[variable].sort);
            let Variable { name, value, .. } = &mut self.variables[variable];
            *value = Expr::from(&Var::new(name.text.as_str(), sort));
        }
        self.bound.clear();
        self.sorts.rewind();
        self.is_building = true;
        if self.failed { Err(Reported) } else { Ok(()) }
    }
}
