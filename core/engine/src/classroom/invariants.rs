//! Answers that are invariants: lemmas for a proof, and descriptions of the reachable set.

use orrery_api::{Grade, Report, Sizes, Task};
use orrery_logic::Expr;

use super::{Judge, Judged, failed, passed, undecided};
use crate::first_order::FirstOrder;
use crate::step::view;

const TOO_STRONG: &str = "Too strong";

impl Judge<'_> {
    pub fn lemmas(self, handed_in: &str) -> Judged {
        let text = self.merged(handed_in)?;
        self.added_invariants(&text)?;
        for sizes in &self.exercise.sizes {
            self.no_violation(
                &text,
                &self.report(&text, Some(sizes), &Task::Explore)?,
                TOO_STRONG,
            )?;
        }
        self.is_proved(
            &text,
            &self.report(&text, None, &Task::Verify { smt2: false })?,
            TOO_STRONG,
        )?;
        Ok(passed("The invariants are inductive, so they hold at every size."))
    }

    pub fn description(self, handed_in: &str) -> Judged {
        let text = self.merged(handed_in)?;
        let (model, added) = self.added_invariants(&text)?;
        let mut least = 0;
        for sizes in &self.exercise.sizes {
            let report = self.report(&text, Some(sizes), &Task::Minimize)?;
            self.no_violation(&text, &report, TOO_STRONG)?;
            self.admits_nothing_more(&text, &model, &added, sizes)?;
            least = report.cost.ok_or_else(|| undecided(&report.summary))?.max(least);
        }
        let cost = model.cost(&added);
        let comparison = match cost > least {
            true => format!("It costs {cost}, and R_min only {least}."),
            false => format!("At a cost of {cost}, it is no longer than R_min."),
        };
        let feedback = format!("That is exactly the reachable set {}. {comparison}", self.scope());
        Ok(Grade {
            score: (100 * least).checked_div(cost).map_or(100, |it| it.min(100)),
            ..passed(feedback)
        })
    }

    /// Fails unless invariants are all that `text` adds.
    fn added_invariants(self, text: &str) -> Judged<(FirstOrder, Vec<Expr>)> {
        let open = |text| FirstOrder::open(text, self.exercise.language, &Default::default());
        let locked = self.exercise.filled_with(&[""]).unwrap_or_default().0;
        let model = open(text);
        let added = model.invariants_beyond(&open(&locked));
        let only = "Only invariants may be added here: no axiom, action or declaration.";
        Ok((model, added.ok_or_else(|| failed(only))?))
    }

    fn admits_nothing_more(
        self,
        text: &str,
        model: &FirstOrder,
        added: &[Expr],
        sizes: &Sizes,
    ) -> Judged<()> {
        self.with_model(text, Some(sizes), |general, context| {
            let Some((count, state)) = model.unreachable_models(added, context)? else {
                return Ok(());
            };
            let extra = crate::wording::counted(count, "unreachable state");
            let mut grade = failed(format!("Too weak: {} it admits {extra}.", sizes.place()));
            let picture = view(&*general.system(context)?, &state, None, &[])?;
            grade
                .evidence
                .push(("Your invariants admit this state, but no run reaches it".into(), picture));
            Err(grade)
        })
    }

    pub fn not_inductive(self, text: &str, report: &Report) -> Box<Grade> {
        let cells = report.proof.iter().flat_map(|grid| &grid.cells);
        let Some(example) = cells.filter_map(|cell| cell.counterexample.as_deref()).next() else {
            return failed(&report.summary);
        };
        let (step, broken) = (&example.step, &example.breach.name);
        let mut grade = failed(format!(
            "Not inductive: from a state that all the invariants allow, `{step}` breaks {broken}."
        ));
        let [before, after] =
            [&example.before, &example.after].map(|it| it.as_ref().map(|(state, _)| state));
        let pictures = self.with_system(text, Some(&example.sizes), |system| {
            let shown = [("Before".into(), before, None), (format!("After {step}"), after, before)];
            let shown = shown.into_iter().filter_map(|(caption, state, previous)| {
                Some(view(system, state?, previous, &[]).map(|picture| (caption, picture)))
            });
            Ok(shown.collect::<Result<_, _>>()?)
        });
        grade.evidence = pictures.unwrap_or_default();
        grade
    }
}
