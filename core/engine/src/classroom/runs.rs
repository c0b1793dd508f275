//! Reaching a state by stepping, and searching for a run that does.

use indexmap::IndexMap;
use orrery_api::{Move, State};

use super::{Judge, Judged, failed, passed};
use crate::step::{replay, view};
use crate::wording::counted;
use crate::{Refusal, System};

/// The bytes that a search holds for each orbit, besides its state.
const BYTES_AN_ORBIT: usize = 512;

impl Judge<'_> {
    pub fn run(self, moves: &[Move]) -> Judged {
        self.with_system(&self.exercise.start, self.exercise.sizes.first(), |system| {
            let run = replay(system, moves)?;
            for (steps, (_, state)) in run.iter().enumerate() {
                if meets(system, &self.exercise.goals, state)? {
                    return Ok(passed(format!(
                        "Your run gets there in {}.",
                        counted(steps, "step")
                    )));
                }
            }
            let mut grade = failed(match (moves.get(run.len()), run.len()) {
                (None, ..=1) => "Take some steps in the Step tab first.".into(),
                (None, _) => "Your run is a real one, but it has not got there yet.".into(),
                (Some(_), 0) => format!("The run must start in an initial state {}.", self.scope()),
                (Some(step), at) => {
                    format!("Step {at}, `{step}`, is not enabled {}.", self.scope())
                }
            });
            if let Some((_, last)) = run.last() {
                grade.evidence.push(("Your run ends here".into(), view(system, last, None, &[])?));
            }
            Err(grade)
        })
    }

    /// A shortest run to a state that meets the goals, or `None` if there is none.
    pub fn search(
        self,
        system: &dyn System,
        goals: &[String],
    ) -> Result<Option<Vec<Move>>, Refusal> {
        // By representative: the state that was really reached, its move, and where that came from.
        let mut seen: IndexMap<State, (State, Move, Option<usize>)> = IndexMap::new();
        let (mut moves, mut parent) = (system.initial(usize::MAX)?, None);
        loop {
            if moves.truncated {
                return Err(Refusal::Unknown("a state has too many successors".into()));
            }
            for (step, state) in moves.enabled {
                let representative = system.orbit(&state)?.0;
                if seen.contains_key(&representative) {
                    continue;
                }
                self.budget.fits(seen.len().saturating_mul(BYTES_AN_ORBIT + 8 * state.0.len()))?;
                let is_goal = meets(system, goals, &state)?;
                seen.insert(representative, (state, step, parent));
                if is_goal {
                    let path = std::iter::successors(Some(seen.len() - 1), |&at| seen[at].2);
                    let mut run: Vec<_> = path.map(|at| seen[at].1.clone()).collect();
                    run.reverse();
                    return Ok(Some(run));
                }
            }
            self.budget.check()?;
            let next = parent.map_or(0, |expanded| expanded + 1);
            let Some((_, (state, ..))) = seen.get_index(next) else { return Ok(None) };
            (moves, parent) = (system.successors(state, usize::MAX)?, Some(next));
        }
    }
}

/// With no goal stated, the goal is to break a property.
fn meets(system: &dyn System, goals: &[String], state: &State) -> Result<bool, Refusal> {
    for goal in goals {
        if system.satisfy(goal, std::slice::from_ref(state))? != [true] {
            return Ok(false);
        }
    }
    Ok(!goals.is_empty() || !system.breaches(state)?.is_empty())
}
