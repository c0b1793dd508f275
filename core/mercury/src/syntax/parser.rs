//! The token cursor that the grammar's rules share.

use super::ast::Name;
use super::lexer::{RESERVED, Token, TokenKind, tokens};
use super::{Mention, NameKind, Parsed};
use crate::limits::DIAGNOSTICS;
use orrery_logic::{Diagnostic, Span, limits::NESTING};

pub type Parse<T> = Result<T, Diagnostic>;

pub struct Parser<'a> {
    tokens: Vec<Token<'a>>,
    position: usize,
    depth: usize,
    pub parsed: Parsed<'a>,
}

impl<'a> Parser<'a> {
    pub fn new(source: &'a str) -> Self {
        let mut tokens: Vec<_> = tokens(source).filter(|t| t.kind != TokenKind::Comment).collect();
        let end = tokens.last().map_or(0, |token| token.span.end);
        tokens.push(Token { kind: TokenKind::End, text: "", span: Span::new(end, end) });
        Self { tokens, position: 0, depth: 0, parsed: Parsed::default() }
    }

    pub fn ahead(&self, distance: usize) -> Token<'a> {
        self.tokens[(self.position + distance).min(self.tokens.len() - 1)]
    }

    pub fn peek(&self) -> Token<'a> {
        self.ahead(0)
    }

    pub fn at(&self, text: &str) -> bool {
        self.peek().text == text
    }

    pub fn at_any(&self, texts: &[&str]) -> bool {
        texts.contains(&self.peek().text)
    }

    pub fn at_end(&self) -> bool {
        self.peek().kind == TokenKind::End
    }

    pub fn at_name(&self) -> bool {
        self.peek().kind == TokenKind::Word && !self.at_any(RESERVED)
    }

    pub fn advance(&mut self) -> Token<'a> {
        let token = self.peek();
        self.position += 1;
        token
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let found = self.at(text);
        self.position += usize::from(found);
        found
    }

    pub fn expect(&mut self, text: &str) -> Parse<()> {
        self.one_of(&[text]).map(drop)
    }

    pub fn one_of(&mut self, texts: &[&str]) -> Parse<&'a str> {
        if self.at_any(texts) {
            return Ok(self.advance().text);
        }
        let error = self.unexpected(&format!("`{}`", texts.join("` or `")));
        Err(error.suggest(self.peek().text, texts.iter().copied()))
    }

    /// The text from `start` to the last token that was read.
    pub fn since(&self, start: Span) -> Span {
        let last = self.position.clamp(1, self.tokens.len()) - 1;
        start.join(self.tokens[last].span)
    }

    pub fn unexpected(&self, wanted: &str) -> Diagnostic {
        let Token { kind, text, span } = self.peek();
        match kind {
            TokenKind::End => {
                Diagnostic::error(span, format!("expected {wanted}, but the text ends"))
            }
            TokenKind::Invalid if text.starts_with("/*") => Diagnostic::error(
                Span::new(span.start, span.start + 2),
                "this comment is never closed",
            ),
            TokenKind::Invalid => invalid_character(text, span),
            _ => Diagnostic::error(span, format!("expected {wanted}, found `{text}`")),
        }
    }

    pub fn name(&mut self, kind: NameKind) -> Parse<Name<'a>> {
        self.mention(kind, false)
    }

    pub fn new_name(&mut self, kind: NameKind) -> Parse<Name<'a>> {
        self.mention(kind, true)
    }

    fn mention(&mut self, kind: NameKind, declares: bool) -> Parse<Name<'a>> {
        if !self.at_name() {
            let error = self.unexpected("a name");
            let hint = format!("`{}` is a keyword", self.peek().text);
            return Err(if self.at_any(RESERVED) { error.hint(hint) } else { error });
        }
        let Token { text, span, .. } = self.advance();
        self.parsed.mentions.push(Mention { span, kind, declares });
        Ok(Name { text, span })
    }

    pub fn integer(&mut self) -> Parse<i32> {
        let start = self.peek().span;
        let sign = if self.eat("-") { "-" } else { "" };
        if self.peek().kind != TokenKind::Number {
            return Err(self.unexpected("a number"));
        }
        format!("{sign}{}", self.advance().text).parse().map_err(|_| {
            Diagnostic::error(self.since(start), "this number does not fit in 32 bits")
        })
    }

    /// One or more items with `separator` between them.
    pub fn separated<T>(
        &mut self,
        separator: &str,
        mut item: impl FnMut(&mut Self) -> Parse<T>,
    ) -> Parse<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(separator) {
            items.push(item(self)?);
        }
        Ok(items)
    }

    pub fn between<T>(
        &mut self,
        [open, close]: [&str; 2],
        inner: impl FnOnce(&mut Self) -> Parse<T>,
    ) -> Parse<T> {
        self.expect(open)?;
        let value = inner(self)?;
        self.expect(close)?;
        Ok(value)
    }

    pub fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Parse<T>) -> Parse<T> {
        if self.depth == NESTING {
            let message = format!("this is nested deeper than the limit of {NESTING}");
            return Err(Diagnostic::error(self.peek().span, message));
        }
        self.depth += 1;
        let value = inner(self);
        self.depth -= 1;
        value
    }

    /// Parses one item. After an error, moves on to the next token at which `resumes`.
    pub fn recovering(
        &mut self,
        resumes: fn(&Self) -> bool,
        item: impl FnOnce(&mut Self) -> Parse<()>,
    ) {
        let start = self.position;
        let Err(error) = item(self) else { return };
        if self.parsed.diagnostics.last().is_none_or(|last| last.span != error.span) {
            self.parsed.diagnostics.push(error);
        }
        self.position = self.position.max(start + 1);
        let given_up = self.parsed.diagnostics.len() >= DIAGNOSTICS;
        while !self.at_end() && (given_up || !resumes(self)) {
            self.position += 1;
        }
    }
}

fn invalid_character(text: &str, span: Span) -> Diagnostic {
    let error = Diagnostic::error(span, format!("unexpected character `{}`", text.escape_debug()));
    match text {
        ";" => error.hint("statements follow one another without a separator"),
        "#" => error.hint("a comment starts with `//`"),
        "&" | "|" | "?" => error.hint(format!("did you mean `{text}{text}`?")),
        _ if !text.is_ascii() => error.hint("outside comments, only ASCII is allowed"),
        _ => error,
    }
}
