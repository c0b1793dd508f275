//! The input languages, and how to tell them apart.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    #[default]
    Ivy,
    Mypyvy,
    Mercury,
    Threshold,
}

impl Language {
    pub const ALL: [Self; 4] = [Self::Ivy, Self::Mypyvy, Self::Mercury, Self::Threshold];

    pub fn extension(self) -> &'static str {
        match self {
            Self::Ivy => "ivy",
            Self::Mypyvy => "pyv",
            Self::Mercury => "mer",
            Self::Threshold => "lta",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Ivy => "Ivy",
            Self::Mypyvy => "mypyvy",
            Self::Mercury => "Mercury",
            Self::Threshold => "Threshold automaton",
        }
    }

    pub fn of_file(name: &str) -> Option<Self> {
        let (_, extension) = name.rsplit_once('.')?;
        Self::ALL.into_iter().find(|language| language.extension().eq_ignore_ascii_case(extension))
    }

    pub fn is_first_order(self) -> bool {
        matches!(self, Self::Ivy | Self::Mypyvy)
    }

    pub fn comment_mark(self) -> &'static str {
        if self == Self::Mercury { "//" } else { "#" }
    }

    /// A whole line that is a comment.
    pub fn comment(self, words: &str) -> String {
        format!("{} {words}\n", self.comment_mark())
    }

    /// Goes by the words that begin lines, so that comments and broken text do not mislead it.
    pub fn detect(text: &str) -> Self {
        let mut votes = [0; Self::ALL.len()];
        for line in text.trim_start_matches('\u{feff}').split(['\n', '\r']) {
            let mut words = line.trim_start().split(|c: char| c.is_whitespace() || c == ':');
            let language = match words.next().unwrap_or_default() {
                "#lang" if words.next().is_some_and(|word| word.starts_with("ivy")) => {
                    return Self::Ivy;
                }
                "type" | "relation" | "individual" | "action" | "export" | "after" => Self::Ivy,
                "sort" | "mutable" | "immutable" | "transition" | "modifies" => Self::Mypyvy,
                "process" | "location" | "variables" | "initial" | "on" => Self::Mercury,
                "PARAMETERS" | "LAYERS" | "STATES" | "CASE" | "VERIFY" => Self::Threshold,
                _ => continue,
            };
            votes[language as usize] += 1;
        }
        let most_voted = Self::ALL.into_iter().rev().max_by_key(|&each| votes[each as usize]);
        most_voted.unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_text_tells_its_language() {
        for (text, language) in [
            ("", Language::Ivy),
            ("\u{feff}#lang ivy1.7\r\nsort node", Language::Ivy),
            ("# type of lock\nsort node\nmutable relation r(node)", Language::Mypyvy),
            ("# saved long ago\rsort node\r", Language::Mypyvy),
            ("// sort\nprocess Lock\n  initial location Idle", Language::Mercury),
            ("PARAMETERS: n, t\nLAYERS: A, A", Language::Threshold),
        ] {
            assert_eq!(Language::detect(text), language, "{text}");
        }
    }
}
