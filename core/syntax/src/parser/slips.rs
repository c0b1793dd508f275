//! Syntax errors, with hints for the slips that people bring from other languages.

use orrery_logic::{Diagnostic, Span};

use super::Parser;
use crate::lexer::{self, FOREIGN, Kind, Token};
use crate::report::{Report, Reported};
use crate::{Dialect, Language, ivy, limits};

/// The tokens of `text`. A foreign spelling is reported, then read as what was meant.
pub fn repaired_tokens<'a>(text: &'a str, dialect: Dialect, report: &mut Report) -> Vec<Token<'a>> {
    let mut tokens: Vec<_> =
        lexer::scan(text).filter_map(|token| repaired(token, dialect, report)).collect();
    let end = tokens.last().map_or(0, |last| last.span.end);
    tokens.push(Token { kind: Kind::End, text: "", span: Span::new(end, end) });
    tokens
}

fn repaired<'a>(token: Token<'a>, dialect: Dialect, report: &mut Report) -> Option<Token<'a>> {
    let Token { kind, text, span } = token;
    let language = dialect.language();
    let mut respell = |meant: &'static str| {
        let message = format!("`{text}` is not an operator of {}", language.name());
        report.hinted(span, message, format!("write `{meant}`"));
        meant
    };
    let text = match (kind, text) {
        (Kind::Comment, _) => return None,
        (Kind::Foreign, _) => match FOREIGN.iter().find(|(spelling, _)| *spelling == text) {
            Some((_, meant)) => respell(meant),
            None => {
                report.hinted(span, "this is not a comment", "a comment starts with `#`");
                return None;
            }
        },
        (Kind::Invalid, _) => {
            report.add(invalid_character(token));
            return None;
        }
        (_, "!") if language == Language::Ivy => respell("~"),
        (_, "!=") if language == Language::Ivy => respell("~="),
        (_, "!") => "~",
        (_, "!=") => "~=",
        (Kind::Name | Kind::Number, _) => {
            if text.len() > limits::NAME_BYTES {
                report.past_limit(span, "the length of this name", limits::NAME_BYTES);
            } else if !text.is_ascii() {
                let hint = "a name has only the letters a to z, digits and `_`";
                report.hinted(span, format!("`{text}` cannot be a name"), hint);
            }
            &text[..text.floor_char_boundary(limits::NAME_BYTES)]
        }
        _ => text,
    };
    let is_keyword = matches!(kind, Kind::Name | Kind::Foreign) && dialect.is_keyword(text);
    Some(Token { kind: if is_keyword { Kind::Keyword } else { kind }, text, span })
}

fn invalid_character(token: Token) -> Diagnostic {
    let shown = token.text.escape_debug();
    let error = Diagnostic::error(token.span, format!("unexpected character `{shown}`"));
    match token.text {
        "\0" | "\u{fffd}" => error.hint("save the file as UTF-8"),
        "–" | "—" | "−" => error.hint("this dash is not the `-` of a keyboard"),
        "□" | "◇" => error.hint("Orrery does not support temporal formulas"),
        _ => error,
    }
}

impl Parser<'_> {
    pub fn unexpected(&mut self, expected: &str) -> Reported {
        let error = self.unexpected_error(expected);
        self.report.add(error)
    }

    /// Also suggests the closest of the `words` that would have fitted.
    pub fn unexpected_among(&mut self, expected: &str, words: &[&str]) -> Reported {
        let mut error = self.unexpected_error(expected);
        if error.hints.is_empty() && self.peek().kind == Kind::Name {
            error = error.suggest(self.peek().text, words.iter().copied());
        }
        self.report.add(error)
    }

    pub(super) fn unexpected_for_name(&mut self, expected: &str) -> Reported {
        let mut error = self.unexpected_error(expected);
        if self.peek().kind == Kind::Keyword && !self.starts_line() {
            error = error.hint(format!("`{}` is a keyword: choose another name", self.peek().text));
        }
        self.report.add(error)
    }

    /// Takes the bracket that matches `open`.
    pub fn close(&mut self, open: Token, bracket: &str) -> Result<(), Reported> {
        if self.eat(bracket) {
            return Ok(());
        }
        let line = self.report.line(open.span.start);
        let hint = format!("the `{}` on line {line} is still open", open.text);
        let error = self.unexpected_error(&format!("`{bracket}`")).hint(hint);
        Err(self.report.add(error))
    }

    fn unexpected_error(&self, expected: &str) -> Diagnostic {
        let Token { kind, text, span } = self.peek();
        if let Some(feature) = self.refused_feature() {
            return Diagnostic::error(span, format!("Orrery does not support {feature}"));
        }
        let error = match kind {
            Kind::End => {
                let message = format!("expected {expected}, but the text ends here");
                Diagnostic::error(self.previous().span, message)
            }
            _ => Diagnostic::error(span, format!("expected {expected}, found `{text}`")),
        };
        self.slip().into_iter().fold(error, Diagnostic::hint)
    }

    pub fn refused_feature(&self) -> Option<String> {
        let token = self.peek();
        let feature = match (token.kind, token.text) {
            (Kind::Native, _) => return Some("native code".into()),
            (_, "+" | "-" | "/") => "arithmetic",
            (_, word) if self.is_ivy() => ivy::refused_feature(word)?,
            (_, "fbii") => "forward-backward proofs",
            _ => return None,
        };
        Some(format!("{feature} (`{}`)", token.text))
    }

    fn slip(&self) -> Option<&'static str> {
        Some(match (self.dialect.language(), self.previous().text, self.peek().text) {
            (_, _, "and" | "AND") | (_, "&", "&") => "\"and\" is written `&`",
            (_, _, "or" | "OR") | (_, "|", "|") => "\"or\" is written `|`",
            (_, "not", _) => "\"not\" is written `~`",
            (_, _, "implies") => "\"implies\" is written `->`",
            (Language::Ivy, _, "sort") => "Ivy declares a sort with `type`",
            (Language::Ivy, _, "mutable" | "immutable") => {
                "Ivy has no such word: a symbol is mutable if an action assigns it"
            }
            (Language::Ivy, _, "constant") => "Ivy declares a constant with `individual`",
            (Language::Ivy, _, "transition") => "Ivy declares a transition with `action`",
            (Language::Ivy, _, "safety") => "Ivy states a property with `invariant`",
            (Language::Ivy, _, "then") => "Ivy has no `then`: write `if condition { .. }`",
            (Language::Ivy, _, "elif" | "elseif") => "write `else if`",
            (Language::Ivy, _, "'") => "Ivy has no primes: assign with `:=`",
            (Language::Mypyvy, _, "type") => "mypyvy declares a type with `sort`",
            (Language::Mypyvy, _, "relation" | "function" | "constant") => {
                "say whether it is `mutable` or `immutable` first"
            }
            (Language::Mypyvy, _, "individual") => {
                "write `immutable constant` or `mutable constant`"
            }
            (Language::Mypyvy, _, "action") => "mypyvy declares an action with `transition`",
            (Language::Mypyvy, _, ":=") => {
                "mypyvy has no assignment: relate the two states, as in `new(r(X)) <-> r(X) | X = n`"
            }
            (Language::Mypyvy, _, ";") => "mypyvy has no `;`: join conditions with `&`",
            _ => return None,
        })
    }
}
