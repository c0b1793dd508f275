//! The cursor over tokens that both grammars drive, with their shared pieces.

pub mod precedence;
mod slips;
mod term;

use orrery_logic::{Span, limits::NESTING};
use rustc_hash::FxHashSet;

use crate::ast::{Binder, Labelled, Name, Term, TermKind};
use crate::lexer::{Kind, Token};
use crate::report::{Attempt, Report, Reported};
use crate::{Dialect, Language, limits};

pub struct Parser<'a> {
    pub dialect: Dialect,
    pub report: Report,
    /// The names whose declarations did not parse. Their uses are no further errors.
    pub unparsed: FxHashSet<String>,
    /// Without comments. The last one is [`Kind::End`].
    tokens: Vec<Token<'a>>,
    position: usize,
    depth: usize,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str, dialect: Dialect, mut report: Report) -> Self {
        let tokens = slips::repaired_tokens(text, dialect, &mut report);
        Self { dialect, report, unparsed: FxHashSet::default(), tokens, position: 0, depth: 0 }
    }

    pub fn is_ivy(&self) -> bool {
        self.dialect.language() == Language::Ivy
    }

    pub fn peek(&self) -> Token<'a> {
        self.ahead(0)
    }

    pub fn ahead(&self, count: usize) -> Token<'a> {
        self.tokens[(self.position + count).min(self.tokens.len() - 1)]
    }

    pub fn previous(&self) -> Token<'a> {
        self.tokens[self.position.saturating_sub(1)]
    }

    pub fn advance(&mut self) -> Token<'a> {
        let token = self.peek();
        self.position += usize::from(!self.at_end());
        token
    }

    pub fn at(&self, text: &str) -> bool {
        self.peek().text == text
    }

    pub fn at_end(&self) -> bool {
        self.peek().kind == Kind::End
    }

    pub fn starts_line(&self) -> bool {
        self.report.line(self.previous().span.start) < self.report.line(self.peek().span.start)
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let found = self.at(text);
        if found {
            self.advance();
        }
        found
    }

    pub fn expect(&mut self, text: &str) -> Attempt<()> {
        if self.eat(text) { Ok(()) } else { Err(self.unexpected(&format!("`{text}`"))) }
    }

    /// From `start` through the last token taken.
    pub fn since(&self, start: Span) -> Span {
        start.join(self.previous().span)
    }

    pub fn name(&mut self, what: &str) -> Attempt<Name> {
        if self.peek().kind != Kind::Name {
            return Err(self.unexpected_for_name(what));
        }
        Ok(self.take_name())
    }

    fn take_name(&mut self) -> Name {
        let token = self.advance();
        Name { text: token.text.to_owned(), span: token.span }
    }

    /// A name, which in Ivy may be dotted and may start with `this`.
    pub fn path(&mut self, what: &str) -> Attempt<Name> {
        let mut path = if self.at("this") { self.take_name() } else { self.name(what)? };
        while self.is_ivy() && self.at(".") && self.ahead(1).kind == Kind::Name {
            self.advance();
            let part = self.advance();
            path.text.extend([".", part.text]);
            path.span = path.span.join(part.span);
        }
        Ok(path)
    }

    pub fn sort(&mut self) -> Attempt<Name> {
        self.path(&format!("a {}", self.dialect.language().sort_word()))
    }

    /// `: sort`, if it is there.
    pub fn annotation(&mut self) -> Attempt<Option<Name>> {
        self.eat(":").then(|| self.sort()).transpose()
    }

    pub fn binder(&mut self) -> Attempt<Binder> {
        Ok(Binder { name: self.name("a name")?, sort: self.annotation()? })
    }

    /// One item or more, with commas between.
    pub fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Attempt<T>) -> Attempt<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(",") {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// `(item, ..)`, or no items if no bracket opens here.
    pub fn arguments<T>(&mut self, item: impl FnMut(&mut Self) -> Attempt<T>) -> Attempt<Vec<T>> {
        let open = self.peek();
        if !self.eat("(") || self.eat(")") {
            return Ok(Vec::new());
        }
        let items = self.list(item)?;
        self.close(open, ")")?;
        if items.len() > limits::VARIABLES {
            let span = self.since(open.span);
            return Err(self.report.past_limit(span, "the number of arguments", limits::VARIABLES));
        }
        Ok(items)
    }

    pub fn label(&mut self) -> Attempt<Option<Name>> {
        if !self.eat("[") {
            return Ok(None);
        }
        if !matches!(self.peek().kind, Kind::Name | Kind::Keyword | Kind::Number) {
            return Err(self.unexpected("a label"));
        }
        let label = self.take_name();
        self.expect("]")?;
        Ok(Some(label))
    }

    /// Call this just after the keyword.
    pub fn labelled(&mut self) -> Attempt<Labelled> {
        let keyword = self.previous().span;
        Ok(Labelled { label: self.label()?, formula: self.term()?, span: self.since(keyword) })
    }

    /// A term, or after an error a stand-in that reaches to where `resumes` says.
    pub fn term_or_broken(&mut self, resumes: fn(&Self) -> bool) -> Term {
        let start = self.peek().span;
        self.term().unwrap_or_else(|_| {
            self.skip_until(resumes);
            Term::new(TermKind::Broken, start.join(self.peek().span))
        })
    }

    pub fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Attempt<T>) -> Attempt<T> {
        if self.depth > NESTING {
            return Err(self.too_deep(self.peek().span));
        }
        self.depth += 1;
        let result = inner(self);
        self.depth -= 1;
        result
    }

    fn too_deep(&mut self, span: Span) -> Reported {
        self.report.past_limit(span, "the nesting here", NESTING)
    }

    /// Parses one item. After an error it skips to where `resumes` says, by one token at least.
    pub fn recovering<T>(
        &mut self,
        resumes: fn(&Self) -> bool,
        item: impl FnOnce(&mut Self) -> Attempt<T>,
    ) -> Option<T> {
        let start = self.position;
        let result = item(self).ok();
        if result.is_none() {
            if self.position == start {
                self.skip_token();
            }
            self.skip_until(resumes);
            let skipped = &self.tokens[start..self.position];
            let names = skipped.iter().skip(1).filter(|token| token.kind == Kind::Name);
            if !matches!(skipped.first().map(|token| token.text), Some("axiom" | "invariant")) {
                self.unparsed.extend(names.map(|token| token.text.to_owned()).take(1));
            }
        }
        result
    }

    fn skip_until(&mut self, resumes: fn(&Self) -> bool) {
        while !self.at_end() && !resumes(self) {
            self.skip_token();
        }
    }

    /// A group in braces counts as one token.
    fn skip_token(&mut self) {
        let mut open = 0_usize;
        loop {
            match self.advance().text {
                "{" => open += 1,
                "}" => open = open.saturating_sub(1),
                _ => {}
            }
            if open == 0 || self.at_end() {
                return;
            }
        }
    }
}
