//! Text to tokens, for both languages. Every byte but white space lands in some token.

use orrery_logic::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Name,
    /// [`scan`] yields these as names: only a dialect can tell them apart.
    Keyword,
    Number,
    Operator,
    Punctuation,
    /// mypyvy's `@no_print`.
    Annotation,
    /// Ivy's `<<< C++ >>>`.
    Native,
    Comment,
    /// An operator or a comment as some other language spells it.
    Foreign,
    Invalid,
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub span: Span,
}

/// Longer spellings stand before their prefixes.
const OPERATORS: &[&str] = &[
    "<->", "->", ":=", "~=", "!=", "<=", ">=", "<", ">", "=", "~", "!", "&", "|", "+", "-", "*",
    "/", "'", "$",
];
const PUNCTUATION: &[&str] = &["..", "(", ")", "{", "}", "[", "]", ",", ";", ":", "."];

/// Each foreign spelling, and the token that was meant.
#[rustfmt::skip]
pub const FOREIGN: &[(&str, &str)] = &[
    ("<=>", "<->"), ("==>", "->"), ("=>", "->"), ("==", "="), ("/\\", "&"), ("\\/", "|"),
    ("<>", "~="), ("∀", "forall"), ("∃", "exists"), ("¬", "~"), ("∧", "&"), ("∨", "|"), ("→", "->"),
    ("⇒", "->"), ("↔", "<->"), ("⇔", "<->"), ("≠", "~="), ("≤", "<="), ("≥", ">="), ("’", "'"),
    ("′", "'"), ("∼", "~"), ("˜", "~"),
];

pub fn scan(text: &str) -> impl Iterator<Item = Token<'_>> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
        let (kind, length) = first_token(rest)?;
        let start = text.len() - rest.len();
        let (token, after) = rest.split_at(length);
        rest = after;
        Some(Token { kind, text: token, span: Span::new(start, start + length) })
    })
}

fn first_token(text: &str) -> Option<(Kind, usize)> {
    let first = text.chars().next()?;
    let until = |end: fn(char) -> bool| text.find(end).unwrap_or(text.len());
    let through = |close: &str| text.find(close).map_or(text.len(), |at| at + close.len());
    let word = || until(|c| !c.is_alphanumeric() && c != '_');
    let line = || until(|c| c == '\n' || c == '\r');
    let spelt = |all: &[&str]| all.iter().find(|one| text.starts_with(**one)).map(|one| one.len());
    Some(match first {
        '#' => (Kind::Comment, line()),
        '0'..='9' => (Kind::Number, word()),
        _ if first.is_alphabetic() || first == '_' => (Kind::Name, word()),
        '@' => {
            let is_part = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
            (Kind::Annotation, text.len() - text[1..].trim_start_matches(is_part).len())
        }
        _ if text.starts_with("<<<") => (Kind::Native, through(">>>")),
        _ if text.starts_with("//") => (Kind::Foreign, line()),
        _ if text.starts_with("/*") => (Kind::Foreign, through("*/")),
        _ => (FOREIGN.iter().find(|(spelling, _)| text.starts_with(spelling)))
            .map(|(spelling, _)| (Kind::Foreign, spelling.len()))
            .or_else(|| spelt(OPERATORS).map(|length| (Kind::Operator, length)))
            .or_else(|| spelt(PUNCTUATION).map(|length| (Kind::Punctuation, length)))
            .unwrap_or((Kind::Invalid, first.len_utf8())),
    })
}
