//! Checks the arms of Ivy's `if`, `if *` and `if some`.

use orrery_logic::{Expr, SortId, Span};

use super::ast::{Block, Duty, Ranking, Test};
use super::program::{Arm, Instruction, Place};
use super::statements::Body;
use crate::ast::{Binder, Term};
use crate::report::Attempt;

impl Body<'_> {
    pub fn arm(&mut self, test: &Test, block: &Block) -> Attempt<Arm> {
        let (outer_code, outer_locals) = (std::mem::take(&mut self.code), self.locals.len());
        let mut entry = Vec::new();
        let condition = match test {
            Test::Formula(formula) => self.check(formula.span, |checker| {
                let condition = checker.formula(formula);
                checker.forbid_implicit(&[], "an `if` tests one condition");
                condition
            }),
            Test::Either(span) => {
                let choice = self.context.draft.input("branch", Vec::new(), SortId::BOOL, *span);
                self.set(choice, None);
                Ok(Expr::apply(choice, []))
            }
            Test::Some { binders, formula, best } => self
                .witness(binders, (formula, best.as_ref()), block.span)
                .map(|(condition, code)| {
                    entry = code;
                    condition
                }),
        };
        entry.extend(self.block(block));
        self.locals.truncate(outer_locals);
        let setup = std::mem::replace(&mut self.code, outer_code);
        Ok(Arm { setup, condition: condition?, body: entry })
    }

    /// The condition of `if some`, and the code that then picks its witnesses.
    fn witness(
        &mut self,
        binders: &[Binder],
        (written, best): (&Term, Option<&Ranking>),
        block: Span,
    ) -> Attempt<(Expr, Vec<Instruction>)> {
        let checked = self.check(written.span, |checker| {
            let vars = checker.bind(binders, written.span);
            let found = (checker.formula(written), best.map(|best| checker.value(&best.key, None)));
            checker.forbid_implicit(&[], "an `if` tests one condition");
            (vars, found)
        });
        let sort_at =
            |position: usize| Ok((vec![], checked.as_ref().map_err(|e| *e)?.0[position].sort));
        let witnesses: Vec<_> = binders
            .iter()
            .enumerate()
            .map(|(at, binder)| self.declare(&binder.name, sort_at(at), block))
            .collect();
        let witnesses: Vec<_> = witnesses.into_iter().collect::<Attempt<_>>()?;
        let (vars, (formula, key)) = checked?;
        let chosen: Vec<_> =
            vars.iter().cloned().zip(witnesses.iter().map(|&w| Expr::apply(w, []))).collect();
        let mut wanted = vec![formula.substitute(&chosen)];
        if let Some(((key, sort), best)) = key.zip(best) {
            let less = self.context.less_than(sort, best.key.span);
            let sides = if best.is_least {
                [key.clone(), key.substitute(&chosen)]
            } else {
                [key.substitute(&chosen), key]
            };
            wanted.push(Expr::forall(
                vars.clone(),
                Expr::implies(formula.clone(), !Expr::apply(less, sides)),
            ));
        }
        let signature = &self.context.draft.signature;
        let picks =
            witnesses.iter().map(|&w| Instruction::Assign(Place::whole(signature, w), None));
        let claims =
            wanted.into_iter().map(|part| self.context.report.claim(None, part, written.span));
        let code = picks.chain([Instruction::Condition(Duty::Nobody, claims.collect())]).collect();
        Ok((Expr::exists(vars, formula), code))
    }
}
