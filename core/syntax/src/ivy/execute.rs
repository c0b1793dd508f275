//! Runs an Ivy action symbolically. Each assignment defines a new version of its symbol, and each
//! `if` one more that joins the branches, so the result is linear in the size of the code.

use orrery_logic::{
    Action, Claim, Definition, Expr, Reorder, Span, SymbolId, Update, limits::NESTING,
};

use super::ast::Duty;
use super::program::{Arm, Instruction, Place, Procedure};
use crate::check::Context;
use crate::lower::{Versions, applied, parameters_of};
use crate::report::Attempt;

pub struct Execution<'a> {
    context: &'a mut Context,
    procedures: &'a [Procedure],
    pub action: Action,
    pub versions: Versions,
    /// Which procedures have been called, by any execution so far.
    was_called: &'a mut [bool],
    /// The conditions of the `if`s around this point.
    path: Expr,
    /// The first `guards_passed` guards, in one small formula.
    passed: Expr,
    guards_passed: usize,
    calls: Vec<usize>,
    depth: usize,
}

impl<'a> Execution<'a> {
    pub fn new(
        context: &'a mut Context,
        procedures: &'a [Procedure],
        was_called: &'a mut [bool],
    ) -> Self {
        Self {
            context,
            procedures,
            action: Action::default(),
            versions: Versions::default(),
            was_called,
            path: Expr::bool(true),
            passed: Expr::bool(true),
            guards_passed: 0,
            calls: Vec::new(),
            depth: 0,
        }
    }

    pub fn finish(mut self, procedure: &Procedure) -> Attempt<Action> {
        self.action.name.clone_from(&procedure.name);
        self.action.span = procedure.span;
        for &formal in &procedure.parameters {
            let input = self.context.draft.input_like(formal);
            self.action.parameters.push(input);
            self.versions.insert(formal, input);
        }
        self.run_body(procedure)?;
        let draft = &self.context.draft;
        let changed =
            self.versions.iter().filter(|(symbol, _)| draft.signature[**symbol].is_state());
        let updates =
            changed.map(|(&symbol, &version)| Update { symbol, value: draft.copy_of(version) });
        Ok(Action { updates: updates.collect(), ..self.action })
    }

    fn run_body(&mut self, procedure: &Procedure) -> Attempt<()> {
        for &result in
            procedure.results.iter().filter(|result| !procedure.parameters.contains(result))
        {
            self.assign(&Place::whole(&self.context.draft.signature, result), None);
        }
        self.run(&procedure.body)
    }

    fn run(&mut self, code: &[Instruction]) -> Attempt<()> {
        if self.depth > NESTING {
            let what = "with its calls expanded, the nesting of this action";
            return Err(self.context.report.past_limit(self.action.span, what, NESTING));
        }
        self.depth += 1;
        for instruction in code {
            match instruction {
                Instruction::Condition(duty, claims) => self.condition(*duty, claims),
                Instruction::Assign(place, value) => self.assign(place, value.as_ref()),
                Instruction::If { arms, otherwise } => self.branch(arms, otherwise)?,
                Instruction::Call { procedure, arguments, results, span } => {
                    self.call(*procedure, arguments, results, *span)?;
                }
            }
            self.context.spend(1, self.action.span)?;
        }
        self.depth -= 1;
        Ok(())
    }

    fn read(&mut self, formula: &Expr) -> Expr {
        self.context.draft.read(formula, &self.versions)
    }

    fn condition(&mut self, duty: Duty, claims: &[Claim]) {
        // The environment meets the `require`s of the action that it calls.
        if duty == Duty::Nobody || duty == Duty::Caller && self.calls.is_empty() {
            for claim in claims {
                let formula = Expr::implies(self.path.clone(), self.read(&claim.formula));
                self.action.guards.push(Claim { formula, ..claim.clone() });
            }
        } else if let Some((first, last)) = claims.first().zip(claims.last()) {
            let promised = self.read(&Expr::and(claims.iter().map(|claim| claim.formula.clone())));
            let formula = Expr::implies(Expr::and([self.passed(), self.path.clone()]), promised);
            let (name, span) = (first.name.clone(), first.span.join(last.span));
            self.action.obligations.push(Claim { name, formula, span });
        }
    }

    fn passed(&mut self) -> Expr {
        let recent = self.action.guards[self.guards_passed..].iter().map(|g| g.formula.clone());
        self.passed =
            self.context.draft.share(Expr::and([self.passed.clone()].into_iter().chain(recent)));
        self.guards_passed = self.action.guards.len();
        self.passed.clone()
    }

    fn assign(&mut self, place: &Place, value: Option<&Expr>) {
        let Place { symbol, parameters, ranging, matches, span } = place;
        let value = match value {
            Some(value) => value.clone(),
            None => {
                let declared = self.context.draft.signature[*symbol].clone();
                let sorts = ranging.iter().map(|var| var.sort).collect();
                let choice =
                    self.context.draft.input(&declared.name, sorts, declared.result, *span);
                self.action.choices.push(choice);
                applied(choice, ranging)
            }
        };
        let kept = applied(*symbol, parameters);
        let body = self.read(&match value.as_bool() {
            _ if matches.as_bool() == Some(true) => value,
            Some(true) => Expr::or([kept, matches.clone()]),
            Some(false) => Expr::and([kept, !matches.clone()]),
            None => Expr::ite(matches.clone(), value, kept),
        });
        self.set(*symbol, Definition { parameters: parameters.clone(), body });
    }

    fn set(&mut self, symbol: SymbolId, definition: Definition) {
        let name = self.context.draft.signature[symbol].name.clone();
        self.versions.insert(symbol, self.context.draft.define(&name, definition));
    }

    fn call(
        &mut self,
        index: usize,
        arguments: &[Expr],
        results: &[SymbolId],
        span: Span,
    ) -> Attempt<()> {
        let callee = &self.procedures[index];
        if self.calls.contains(&index) || callee.name == self.action.name {
            return Err(self
                .context
                .report
                .refuse(span, &format!("recursion (`{}`)", callee.name)));
        }
        self.was_called[index] = true;
        for (&formal, argument) in callee.parameters.iter().zip(arguments) {
            let body = self.read(argument);
            self.set(formal, Definition { parameters: Vec::new(), body });
        }
        self.calls.push(index);
        self.run_body(callee)?;
        self.calls.pop();
        for (&result, formal) in results.iter().zip(&callee.results) {
            self.versions.insert(result, self.versions[formal]);
        }
        Ok(())
    }

    fn branch(&mut self, arms: &[Arm], otherwise: &[Instruction]) -> Attempt<()> {
        let outer_path = self.path.clone();
        let mut taken = Vec::new();
        for Arm { setup, condition, body } in arms {
            self.run(setup)?;
            self.context.spend(1 + self.versions.len(), self.action.span)?;
            let condition = self.read(condition);
            let condition = self.context.draft.share(condition);
            let (before, reached) = (self.versions.clone(), self.path.clone());
            self.path = self.context.draft.share(Expr::and([reached.clone(), condition.clone()]));
            self.run(body)?;
            self.path = self.context.draft.share(Expr::and([reached, !condition.clone()]));
            taken.push((condition, std::mem::replace(&mut self.versions, before)));
        }
        self.run(otherwise)?;
        self.path = outer_path;
        for (condition, versions) in taken.iter().rev() {
            self.join(condition, versions);
            self.context.spend(self.versions.len(), self.action.span)?;
        }
        Ok(())
    }

    /// From here on each symbol is as in `then` if `condition` held, and as it is now otherwise.
    fn join(&mut self, condition: &Expr, then: &Versions) {
        let mut symbols: Vec<_> = then.keys().chain(self.versions.keys()).copied().collect();
        symbols.order();
        symbols.dedup();
        for symbol in symbols {
            let signature = &self.context.draft.signature;
            let unassigned = signature[symbol].is_state().then_some(symbol);
            let [a, b] =
                [then, &self.versions].map(|side| side.get(&symbol).copied().or(unassigned));
            match a.zip(b) {
                Some((a, b)) if a == b => {}
                Some((a, b)) => {
                    let parameters = parameters_of(signature, symbol);
                    let body = Expr::ite(
                        condition.clone(),
                        applied(a, &parameters),
                        applied(b, &parameters),
                    );
                    self.set(symbol, Definition { parameters, body });
                }
                // A local of one branch has gone out of scope.
                None => drop(self.versions.remove(&symbol)),
            }
        }
    }
}
