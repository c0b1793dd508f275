//! Putting what a student wrote into the lecturer's text.

use orrery_api::{Exercise, TokenClass, limits};

use super::{Judge, Judged, failed};

impl Judge<'_> {
    /// The lecturer's text with the student's editable parts.
    pub fn merged(self, handed_in: &str) -> Judged<String> {
        if handed_in.len() > limits::SOURCE_BYTES {
            return Err(failed("The text is over the limit of 1 MB."));
        }
        let lost = "The `EDIT BELOW` and `EDIT ABOVE` comments must stay as they were.";
        let parts = Exercise::editable_parts(handed_in);
        let (text, places) = self.exercise.filled_with(&parts).ok_or_else(|| failed(lost))?;
        self.with_model(&text, None, |model, _| {
            let tokens = model.outline().tokens;
            let comments = tokens.iter().filter(|(_, class)| *class == TokenClass::Comment);
            let mut comments = comments.map(|(span, _)| span);
            match comments
                .any(|span| places.iter().any(|at| at.contains(&span.start) && span.end > at.end))
            {
                true => Err(failed("A comment runs on past the editable part.")),
                false => Ok(()),
            }
        })?;
        Ok(text)
    }

    pub fn changes_locked_text(self, handed_in: &str) -> bool {
        let merged = self.exercise.filled_with(&Exercise::editable_parts(handed_in));
        let handed_in = handed_in.trim_start_matches('\u{feff}');
        merged.is_some_and(|(text, _)| !text.split_whitespace().eq(handed_in.split_whitespace()))
    }
}
