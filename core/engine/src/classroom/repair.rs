//! Repairing a protocol: it must be safe, and still do its job.

use orrery_api::{Report, Task, Verdict};

use super::{Judge, Judged, failed, passed, undecided};
use crate::wording::listed;

const UNSAFE: &str = "It is not safe yet";

impl Judge<'_> {
    pub fn repair(self, handed_in: &str) -> Judged {
        let text = self.merged(handed_in)?;
        self.keeps_its_fixtures(&text)?;
        let mut idle: Option<Vec<String>> = None;
        for sizes in &self.exercise.sizes {
            let report = self.report(&text, Some(sizes), &Task::Explore)?;
            self.no_violation(&text, &report, UNSAFE)?;
            if report.verdict == Verdict::Unmet {
                return Err(failed(report.summary));
            }
            idle.get_or_insert(report.never_fired.clone())
                .retain(|it| report.never_fired.contains(it));
        }
        if let Some(idle) = idle.filter(|idle| !idle.is_empty()) {
            let actions = listed(idle.iter().map(String::as_str));
            return Err(failed(format!("It is safe only because {actions} can never happen.")));
        }
        self.reaches_each_goal(&text)?;
        if self.exercise.for_all_sizes {
            self.is_proved(
                &text,
                &self.report(&text, None, &Task::Verify { smt2: false })?,
                UNSAFE,
            )?;
        }
        Ok(passed(format!("It is safe {}, and still reaches every goal.", self.scope())))
    }

    fn keeps_its_fixtures(self, text: &str) -> Judged<()> {
        let fixtures = |text| self.with_model(text, None, |model, _| Ok(model.fixtures()));
        let (theirs, ours) = (fixtures(text)?, fixtures(&self.exercise.start)?);
        let added = theirs.exactly.iter().find(|each| !ours.exactly.contains(each));
        if let Some(added) = added {
            return Err(failed(format!("A repair may not add the {added}.")));
        }
        let kept = |each: &&String| theirs.exactly.contains(each) || theirs.at_least.contains(each);
        match ours.exactly.iter().chain(&ours.at_least).find(|each| !kept(each)) {
            Some(lost) => Err(failed(format!("A repair must keep the {lost}."))),
            None => Ok(()),
        }
    }

    fn reaches_each_goal(self, text: &str) -> Judged<()> {
        for sizes in &self.exercise.sizes {
            self.with_system(text, Some(sizes), |system| {
                for goal in self.exercise.goals.chunks(1) {
                    if self.search(system, goal)?.is_none() {
                        let lost = format!("{} it no longer reaches `{}`", sizes.place(), goal[0]);
                        return Err(failed(format!("It is safe, but {lost}.")));
                    }
                }
                Ok(())
            })?;
        }
        Ok(())
    }

    pub fn is_proved(self, text: &str, report: &Report, if_violated: &str) -> Judged<()> {
        self.no_violation(text, report, if_violated)?;
        match report.verdict {
            Verdict::Proved => Ok(()),
            Verdict::NotInductive => Err(self.not_inductive(text, report)),
            Verdict::Unmet => Err(failed(&report.summary)),
            _ => Err(undecided(&report.summary)),
        }
    }
}
