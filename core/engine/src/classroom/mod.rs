//! Grading. An answer is judged by what it means, and only ever inside the lecturer's own text.

mod authoring;
mod counts;
mod invariants;
mod repair;
mod runs;
mod written;

use orrery_api::{Answer, Exercise, ExerciseKind, Grade, Mark, Report, Sizes, Task, Verdict};
use orrery_logic::Budget;

pub use authoring::review;

use crate::{Context, Lines, Model, Refusal, System, languages};

/// The report of a task that is about exercises, not about the request's own text.
pub(crate) fn answer(task: &Task, budget: &Budget) -> Option<Report> {
    let grades = match task {
        Task::Grade { exercise, answer } => vec![grade(exercise, answer, budget)],
        Task::Review { exercises } => exercises.iter().map(|it| review(it, budget)).collect(),
        _ => return None,
    };
    Some(Report { grades, ..Report::default() })
}

pub fn grade(exercise: &Exercise, answer: &Answer, budget: &Budget) -> Grade {
    let judge = Judge { exercise, budget };
    let outcome = match exercise.kind {
        ExerciseKind::Reach => judge.run(&answer.trace),
        ExerciseKind::Repair => judge.repair(&answer.text),
        ExerciseKind::Lemmas => judge.lemmas(&answer.text),
        ExerciseKind::Describe => judge.description(&answer.text),
        ExerciseKind::CountStates | ExerciseKind::CountOrbits => judge.counts(&answer.counts),
    };
    let mut grade = outcome.unwrap_or_else(|grade| *grade);
    if exercise.kind.is_written() && judge.changes_locked_text(&answer.text) {
        grade.feedback += " Changes outside the editable part were ignored.";
    }
    grade
}

/// An error is the grade of an answer that has already fallen short.
type Judged<T = Grade> = Result<T, Box<Grade>>;

fn passed(feedback: impl Into<String>) -> Grade {
    Grade { mark: Mark::Passed, score: 100, feedback: feedback.into(), ..Grade::default() }
}

fn failed(feedback: impl Into<String>) -> Box<Grade> {
    Box::new(Grade { feedback: feedback.into(), ..Grade::default() })
}

fn undecided(reason: &str) -> Box<Grade> {
    let feedback = format!("This could not be judged, so it does not pass. {reason}");
    Box::new(Grade { mark: Mark::Unknown, feedback, ..Grade::default() })
}

impl From<Refusal> for Box<Grade> {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::Unknown(reason) => undecided(&format!("No answer: {reason}.")),
            Refusal::Request(message) => failed(format!("Error: {message}.")),
            Refusal::Source(_) => failed("The text has errors."),
        }
    }
}

#[derive(Clone, Copy)]
struct Judge<'a> {
    exercise: &'a Exercise,
    budget: &'a Budget,
}

impl Judge<'_> {
    /// Reads `text` at `sizes`. A text with errors fails.
    fn with_model<T>(
        self,
        text: &str,
        sizes: Option<&Sizes>,
        then: impl FnOnce(&dyn Model, &Context) -> Judged<T>,
    ) -> Judged<T> {
        let (settings, lines) = (self.exercise.settings_at(sizes), Lines::new(text));
        let model = languages::open(self.exercise.language, text, &settings);
        if model.diagnostics().iter().any(|diagnostic| diagnostic.is_error()) {
            return Err(failed(
                Refusal::Source(model.diagnostics().to_vec()).report(&lines).summary,
            ));
        }
        then(&*model, &Context::new(&settings, self.budget, &lines, &|_| {}))
    }

    fn with_system<T>(
        self,
        text: &str,
        sizes: Option<&Sizes>,
        then: impl FnOnce(&dyn System) -> Judged<T>,
    ) -> Judged<T> {
        self.with_model(text, sizes, |model, context| then(&*model.system(context)?))
    }

    /// The report of a task that ended in an answer.
    fn report(self, text: &str, sizes: Option<&Sizes>, task: &Task) -> Judged<Report> {
        let report =
            self.with_model(text, sizes, |model, context| Ok(model.run(task, context)?))?;
        match report.verdict {
            Verdict::Unknown | Verdict::Bounded => Err(undecided(&report.summary)),
            Verdict::Vacuous => Err(failed(report.summary)),
            _ => Ok(report),
        }
    }

    /// Fails with the report's first violation and the run that ends in it, if there is one.
    fn no_violation(self, text: &str, report: &Report, lead: &str) -> Judged<()> {
        let mut violated =
            report.properties.iter().filter(|each| each.verdict == Verdict::Violated);
        let Some(property) = violated.next() else { return Ok(()) };
        let sizes = property.sizes.clone().or(report.sizes.clone()).unwrap_or_default();
        let sentence = crate::wording::headline(std::slice::from_ref(property), &sizes.place());
        let mut grade = failed(format!("{lead}: {sentence}."));
        let moves: Vec<_> = property.trace.iter().map(|entry| entry.step.clone()).collect();
        let last = self.with_system(text, Some(&sizes), |system| {
            let run = crate::step::replay(system, &moves)?;
            Ok(run
                .last()
                .map(|(_, state)| crate::step::view(system, state, None, &[]))
                .transpose()?)
        });
        grade
            .evidence
            .extend(last.ok().flatten().map(|view| ("This state is reachable".into(), view)));
        grade.run = Some((sizes, property.trace.clone()));
        Err(grade)
    }

    /// "at node=2 and at node=3", "at every size".
    fn scope(self) -> String {
        if self.exercise.for_all_sizes {
            return "at every size".into();
        }
        let places: Vec<_> = self.exercise.sizes.iter().map(Sizes::place).collect();
        places.join(" and ")
    }
}
