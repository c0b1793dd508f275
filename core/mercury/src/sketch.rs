//! A sketch's holes, and the text that results from filling them.

use crate::Program;
use num_bigint::BigUint;
use orrery_logic::{Reorder, Span};

#[derive(Clone, Debug)]
pub struct Hole {
    pub name: String,
    pub alternatives: Vec<Alternative>,
    pub uses: Vec<HoleUse>,
}

#[derive(Clone, Debug)]
pub struct Alternative {
    pub text: String,
    pub(crate) compound: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct HoleUse {
    pub span: Span,
    pub(crate) operand: bool,
}

impl Program {
    pub fn completions(&self) -> BigUint {
        self.holes.iter().map(|hole| hole.alternatives.len()).product()
    }

    /// The edits, in order, that turn the sketch into one of its completions.
    pub fn fillings(&self, choices: &[usize]) -> Vec<(Span, String)> {
        let edits = self.holes.iter().zip(choices).flat_map(|(hole, &choice)| {
            let Alternative { text, compound } = &hole.alternatives[choice];
            hole.uses.iter().map(move |&HoleUse { span, operand }| {
                (span, if operand && *compound { format!("({text})") } else { text.clone() })
            })
        });
        let mut edits: Vec<_> = edits.collect();
        edits.order();
        edits
    }

    /// The text of one completion of the sketch that was read from `source`.
    pub fn complete(&self, source: &str, choices: &[usize]) -> String {
        let (mut text, mut copied) = (String::new(), 0);
        for (span, filling) in self.fillings(choices) {
            text.extend([&source[copied..span.start], &filling]);
            copied = span.end;
        }
        text + &source[copied..]
    }
}
