//! A class for every token.

use orrery_logic::Span;

use crate::language::AUTOMATON_WORDS;
use crate::lexer::{self, Kind, Token};
use crate::{Language, Parsed, ivy};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenClass {
    Comment,
    Keyword,
    Sort,
    Symbol,
    Action,
    Variable,
    /// A label, or a name with no known meaning.
    Name,
    Number,
    Operator,
    Punctuation,
    Invalid,
}

impl Parsed {
    /// In order, and without overlap.
    pub fn highlights(&self) -> Vec<(Span, TokenClass)> {
        lexer::scan(&self.text).map(|token| (token.span, self.class_of(token))).collect()
    }

    fn class_of(&self, token: Token) -> TokenClass {
        match token.kind {
            Kind::Name | Kind::Keyword => self.class_of_word(token),
            Kind::Annotation => TokenClass::Keyword,
            Kind::Comment => TokenClass::Comment,
            Kind::Number => TokenClass::Number,
            Kind::Operator => TokenClass::Operator,
            Kind::Punctuation => TokenClass::Punctuation,
            Kind::Native | Kind::Foreign | Kind::Invalid | Kind::End => TokenClass::Invalid,
        }
    }

    fn class_of_word(&self, Token { text, span, .. }: Token) -> TokenClass {
        let language = self.dialect.language();
        let mention =
            self.context.index.mention_at(span.start).filter(|(at, _)| span.end <= at.end);
        let is_soft_keyword = match language {
            Language::Ivy => ivy::refused_feature(text).is_some(),
            Language::Mypyvy => AUTOMATON_WORDS.contains(&text),
        };
        match mention {
            _ if self.dialect.is_keyword(text) => TokenClass::Keyword,
            Some((_, declaration)) => declaration.class,
            None if text == "bool" => TokenClass::Sort,
            None if is_soft_keyword => TokenClass::Keyword,
            None if language.is_variable(text) => TokenClass::Variable,
            None => self.context.class_of_global(text).unwrap_or(TokenClass::Name),
        }
    }
}
