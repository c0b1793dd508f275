//! Which language a text is in, and its model.

use orrery_api::{Document, Language, Settings};

use crate::Model;
use crate::first_order::FirstOrder;
use crate::mercury::Mercury;
use crate::threshold::Threshold;

pub fn language_of(document: &Document) -> Language {
    document.language.unwrap_or_else(|| detect(&document.text))
}

/// Goes by the words that begin lines, so that comments and broken text do not mislead it.
fn detect(text: &str) -> Language {
    let mut votes = [0; Language::ALL.len()];
    for line in text.trim_start_matches('\u{feff}').lines() {
        let mut words = line.trim_start().split(|c: char| c.is_whitespace() || c == ':');
        let language = match words.next().unwrap_or_default() {
            "#lang" if words.next().is_some_and(|word| word.starts_with("ivy")) => {
                return Language::Ivy;
            }
            "type" | "relation" | "individual" | "action" | "export" | "after" => Language::Ivy,
            "sort" | "mutable" | "immutable" | "transition" | "modifies" => Language::Mypyvy,
            "process" | "location" | "variables" | "initial" | "on" => Language::Mercury,
            "PARAMETERS" | "LAYERS" | "STATES" | "CASE" | "VERIFY" => Language::Threshold,
            _ => continue,
        };
        votes[language as usize] += 1;
    }
    let most_voted = Language::ALL.into_iter().rev().max_by_key(|&each| votes[each as usize]);
    most_voted.unwrap_or_default()
}

pub fn open<'a>(language: Language, text: &'a str, settings: &Settings) -> Box<dyn Model + 'a> {
    match language {
        Language::Ivy | Language::Mypyvy => Box::new(FirstOrder::open(text, language, settings)),
        Language::Mercury => Box::new(Mercury::new(text)),
        Language::Threshold => Box::new(Threshold::new(text)),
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
            ("// sort\nprocess Lock\n  initial location Idle", Language::Mercury),
            ("PARAMETERS: n, t\nLAYERS: A, A", Language::Threshold),
        ] {
            assert_eq!(detect(text), language, "{text}");
        }
    }
}
