//! The names and keywords that fit at the cursor.

use orrery_logic::Span;
use rustc_hash::FxHashSet;

use super::TokenClass;
use super::index::Declaration;
use crate::language::AUTOMATON_WORDS;
use crate::lexer::{self, Kind};
use crate::{Language, Parsed};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Completions {
    /// The part of a name that is typed already. Every item starts with it, case aside.
    pub replace: Span,
    pub items: Vec<Completion>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Completion {
    pub label: String,
    pub detail: String,
    pub class: TokenClass,
}

impl Parsed {
    /// Locals first, then the file's names, then keywords.
    pub fn completions(&self, offset: usize) -> Completions {
        let offset = self.text.floor_char_boundary(offset);
        let replace = Span::new(self.start_of_name(offset), offset);
        let before = lexer::scan(&self.text[..replace.start]).last();
        let is_in_comment = before.is_some_and(|token| {
            token.kind == Kind::Comment && !self.text[token.span.end..offset].contains(['\n', '\r'])
        });
        if is_in_comment {
            return Completions { replace, items: Vec::new() };
        }
        let is_derivation = self.dialect.language() == Language::Mypyvy
            && self.text[..offset].lines().last().is_some_and(|line| line.starts_with("derived"));
        let only = match before.map(|token| token.text) {
            Some(":") if !is_derivation => Some(TokenClass::Sort),
            Some("export" | "call" | "instantiate" | "instance") => Some(TokenClass::Action),
            Some("modifies") => Some(TokenClass::Symbol),
            _ => None,
        };
        let typed = self.text[replace.range()].to_lowercase();
        let mut seen = FxHashSet::default();
        let items = (self.candidates(replace))
            .filter(|item| only.is_none_or(|class| item.class == class))
            .filter(|item| {
                item.label.to_lowercase().starts_with(&typed) && seen.insert(item.label.clone())
            });
        Completions { replace, items: items.collect() }
    }

    /// A dot belongs to an Ivy name unless it ends the variables of a quantifier.
    fn start_of_name(&self, offset: usize) -> usize {
        let start_of =
            |text: &str| text.trim_end_matches(|c: char| c.is_alphanumeric() || c == '_').len();
        let mut start = start_of(&self.text[..offset]);
        while let Some(before) = self.text[..start].strip_suffix('.')
            && self.dialect.language() == Language::Ivy
            && before[start_of(before)..].starts_with(|c: char| c.is_ascii_lowercase())
            && !before[..start_of(before)].trim_end().ends_with(':')
        {
            start = start_of(before);
        }
        start
    }

    fn candidates(&self, typed: Span) -> impl Iterator<Item = Completion> {
        let all = self.context.index.declarations.iter();
        // A capital that is being typed declares itself, and a scope reaches over trailing space.
        let reaches = move |scope: Span| {
            let gap = self.text.get(scope.end..typed.start).unwrap_or_default();
            scope.start <= typed.start && gap.trim_matches([' ', '\t']).is_empty()
        };
        let others = all.filter(move |declared| declared.span.start != typed.start);
        let locals =
            others.clone().rev().filter(move |declared| declared.visible.is_some_and(reaches));
        let globals = others
            .filter(|declared| declared.visible.is_none() && !declared.name.contains(['<', ':']));
        let named = locals.chain(globals).map(|Declaration { name, detail, class, .. }| {
            Completion { label: name.clone(), detail: detail.clone(), class: *class }
        });
        let soft = if self.dialect.language() == Language::Mypyvy { AUTOMATON_WORDS } else { &[] };
        let word =
            |label: &str, class| Completion { label: label.into(), detail: String::new(), class };
        let keywords = self.dialect.keywords().chain(soft.iter().copied());
        named
            .chain([word("bool", TokenClass::Sort)])
            .chain(keywords.map(move |k| word(k, TokenClass::Keyword)))
    }
}
