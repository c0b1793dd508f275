//! Tokens. Keywords are plain words here: the parser knows where each one counts.

use logos::{Lexer, Logos};
use orrery_logic::Span;

/// Words that cannot be names.
pub const RESERVED: &[&str] = &[
    "process",
    "variables",
    "actions",
    "env",
    "initial",
    "location",
    "properties",
    "int",
    "idSet",
    "br",
    "rz",
    "on",
    "passive",
    "where",
    "do",
    "if",
    "else",
    "goto",
    "skip",
    "sendbr",
    "sendrz",
    "self",
    "true",
    "false",
    "_",
];

/// Words that are keywords in one place, and may be names elsewhere.
pub const CONTEXTUAL: &[&str] = &[
    "unit",
    "recv",
    "Partition",
    "Consensus",
    "All",
    "win",
    "lose",
    "winS",
    "loseS",
    "payload",
    "decVar",
    "sID",
    "add",
    "remove",
    "atmost",
    "agree",
    "reachable",
];

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[\s\u{feff}]+")]
pub enum TokenKind {
    #[regex("[A-Za-z_][A-Za-z0-9_]*")]
    Word,
    #[regex("[0-9]+")]
    Number,
    #[regex(r":=|==|!=|<=|>=|&&|\|\||\?\?|[-+*=<>!(){}\[\],.:]")]
    Symbol,
    #[regex(r"//[^\r\n]*", allow_greedy = true)]
    #[token("/*", rest_of_comment)]
    Comment,
    Invalid,
    End,
}

fn rest_of_comment(lexer: &mut Lexer<TokenKind>) -> bool {
    let end = lexer.remainder().find("*/");
    lexer.bump(end.map_or(lexer.remainder().len(), |end| end + 2));
    end.is_some()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    pub span: Span,
}

pub fn tokens(source: &str) -> impl Iterator<Item = Token<'_>> {
    TokenKind::lexer(source).spanned().map(|(kind, range)| Token {
        kind: kind.unwrap_or(TokenKind::Invalid),
        text: &source[range.clone()],
        span: range.into(),
    })
}
