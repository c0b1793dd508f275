//! Checking an exercise before it is handed out.

use orrery_api::{Answer, Exercise, ExerciseKind, Grade, Mark};
use orrery_logic::Budget;

use super::{Judge, Judged, failed, grade, passed};

/// Passes if the solution does and the starting text does not.
pub fn review(exercise: &Exercise, budget: &Budget) -> Grade {
    let solution = match (Judge { exercise, budget }).solution() {
        Ok(solution) => grade(exercise, &solution, budget),
        Err(why) => return *why,
    };
    if solution.mark != Mark::Passed {
        let feedback = format!("The solution does not pass. {}", solution.feedback);
        return Grade { feedback, ..solution };
    }
    let untouched = Answer { text: exercise.start.clone(), ..Answer::default() };
    let start = grade(exercise, &untouched, budget);
    match start.mark {
        Mark::Passed => *failed("The starting text passes already."),
        Mark::Unknown => start,
        Mark::Failed => {
            passed(format!("The solution passes and the start does not. {}", solution.feedback))
        }
    }
}

impl Judge<'_> {
    /// The lecturer's own text, or the run or the counts that the exercise asks for.
    fn solution(self) -> Judged<Answer> {
        let exercise = self.exercise;
        let mut answer = Answer::default();
        if exercise.kind.is_written() {
            let filled = exercise.filled_with(&exercise.solution);
            answer.text = filled.ok_or_else(|| failed("There is no `--- solution`."))?.0;
        } else if exercise.kind == ExerciseKind::Reach {
            let run = self.with_system(&exercise.start, exercise.sizes.first(), |system| {
                Ok(self.search(system, &exercise.goals)?)
            })?;
            answer.trace =
                run.ok_or_else(|| failed(format!("No run gets there {}.", self.scope())))?;
            if answer.trace.len() == 1 {
                return Err(failed("An initial state is there already."));
            }
        } else {
            for sizes in &exercise.sizes {
                answer.counts.push(self.true_count(sizes)?.to_string());
            }
        }
        Ok(answer)
    }
}
