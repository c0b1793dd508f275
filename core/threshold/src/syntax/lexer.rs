//! Tokens, for the parser and for highlighting.

use logos::Logos;
use orrery_logic::Span;

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[ \t\r\n\f\u{feff}]+")]
pub enum Token {
    #[token("PARAMETERS")]
    Parameters,
    #[token("PARAMETER_RELATION")]
    ParameterRelation,
    #[token("LAYERS")]
    Layers,
    #[token("STATES")]
    States,
    #[token("CASE")]
    Case,
    #[token("WITH")]
    With,
    #[token("VERIFY")]
    Verify,
    #[token("IF")]
    If,
    #[token("THEN")]
    Then,
    #[token("EDGE")]
    Edge,
    #[token("TRUE")]
    True,
    #[token("FALSE")]
    False,
    /// A state or a predicate, with its layer.
    #[regex(r"[A-Za-z_][A-Za-z0-9_]*\.[A-Za-z0-9_]+")]
    Name,
    #[regex("[A-Za-z_][A-Za-z0-9_]*")]
    Identifier,
    #[regex("[0-9]+")]
    Number,
    #[regex(r"#[^\r\n]*", allow_greedy = true)]
    Comment,
    #[token(":")]
    Colon,
    #[token(",")]
    Comma,
    #[token("(")]
    Open,
    #[token(")")]
    Close,
    #[token("+")]
    Plus,
    #[token("-")]
    Minus,
    #[token("*")]
    Times,
    #[token("==")]
    Equal,
    #[token("!=")]
    Unequal,
    #[token("<")]
    Less,
    #[token("<=")]
    AtMost,
    #[token(">")]
    Greater,
    #[token(">=")]
    AtLeast,
    #[token("!")]
    Not,
    #[token("&")]
    And,
    #[token("|")]
    Or,
    #[token("->")]
    Implies,
    /// The letters `F`, `G`, `X` and `U`, which are operators only in a property.
    Eventually,
    Always,
    Next,
    Until,
    Invalid,
    End,
}

impl Token {
    pub fn starts_item(self) -> bool {
        use Token::*;
        matches!(self, Parameters | ParameterRelation | Layers | States | Case | With | Verify)
    }

    pub(super) fn temporal(text: &str) -> Option<Self> {
        match text {
            "F" => Some(Self::Eventually),
            "G" => Some(Self::Always),
            "X" => Some(Self::Next),
            "U" => Some(Self::Until),
            _ => None,
        }
    }
}

/// Every token of the text, comments and invalid characters included.
pub fn tokens(source: &str) -> impl Iterator<Item = (Token, Span)> {
    let (mut item, mut in_formula) = (Token::End, false);
    Token::lexer(source).spanned().map(move |(token, range)| {
        let token = token.unwrap_or(Token::Invalid);
        if token.starts_item() {
            (item, in_formula) = (token, false);
        }
        in_formula |= item == Token::Verify && token == Token::Colon;
        let temporal = Token::temporal(&source[range.clone()]).filter(|_| in_formula);
        (temporal.unwrap_or(token), range.into())
    })
}

/// A piece of source on one line, without its comments.
pub fn one_line(text: &str) -> String {
    let (mut line, mut end) = (String::new(), 0);
    for (_, span) in tokens(text).filter(|token| token.0 != Token::Comment) {
        if span.start > end {
            line.push(' ');
        }
        line.push_str(&text[span.range()]);
        end = span.end;
    }
    line
}
