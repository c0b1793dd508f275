//! Terms of both languages, by precedence climbing.

use orrery_logic::{Quantifier, Span, limits::NESTING};

use super::Parser;
use super::precedence::{self, Grouping, Level};
use crate::Dialect;
use crate::ast::{Binder, Operator, Term, TermKind};
use crate::lexer::{Kind, Token};
use crate::report::Attempt;

impl Parser<'_> {
    pub fn term(&mut self) -> Attempt<Term> {
        self.nested(|parser| parser.term_from(Level::LOOSEST))
    }

    /// A term whose operators bind at least as tightly as `loosest`.
    fn term_from(&mut self, loosest: Level) -> Attempt<Term> {
        let mut left = self.operand()?;
        let mut last: Option<(Level, Token)> = None;
        while let Some((level, grouping)) = precedence::infix(self.peek().text, self.dialect)
            && level >= loosest
        {
            if let Some((_, earlier)) = last.filter(|&(earlier, _)| earlier == level) {
                self.chained(earlier, grouping)?;
            }
            last = Some((level, self.peek()));
            left = self.infix(left, level, grouping)?;
        }
        if self.at("*") && self.ahead(1).kind != Kind::Punctuation {
            return Err(self.report.refuse(self.peek().span, "arithmetic (`*`)"));
        }
        Ok(left)
    }

    fn infix(&mut self, left: Term, level: Level, grouping: Grouping) -> Attempt<Term> {
        let (start, token) = (left.span, self.advance());
        if token.text == "if" {
            let condition = self.term()?;
            self.expect("else")?;
            let otherwise = self.term_from(level.tighter())?;
            return self.build(TermKind::Ite(Box::new([condition, left, otherwise])), start);
        }
        let mut right = self.term_from(level.tighter())?;
        let operator = match token.text {
            "&" | "|" => {
                let mut parts = vec![left, right];
                while self.eat(token.text) {
                    parts.push(self.term_from(level.tighter())?);
                }
                let junction = if token.text == "&" { TermKind::And } else { TermKind::Or };
                return self.build(junction(parts), start);
            }
            "->" => Operator::Implies,
            "<->" => Operator::Iff,
            "=" => Operator::Equal,
            "~=" => Operator::NotEqual,
            "<" => Operator::Less,
            "<=" => Operator::AtMost,
            ">" => Operator::Greater,
            _ => Operator::AtLeast,
        };
        let next = precedence::infix(self.peek().text, self.dialect);
        if grouping == Grouping::Right && next == Some((level, grouping)) {
            self.chained(token, grouping)?;
            right = self.nested(|parser| parser.infix(right, level, grouping))?;
        }
        self.build(TermKind::Binary(operator, Box::new([left, right])), start)
    }

    /// The next token is an operator of the same level as `earlier`, with no brackets between.
    fn chained(&mut self, earlier: Token, grouping: Grouping) -> Attempt<()> {
        let Token { text: second, span, .. } = self.peek();
        let first = earlier.text;
        let reading = match (grouping, second) {
            (Grouping::None, _) => {
                let message = format!("`{first}` and `{second}` do not chain");
                return Err(self.report.hinted(
                    span,
                    message,
                    "add brackets, or join two with `&`",
                ));
            }
            _ if !self.is_ivy() => return Ok(()),
            (_, "if") => "(a if p else b) if q else c".to_owned(),
            (Grouping::Left, _) => format!("(a {first} b) {second} c"),
            (Grouping::Right, _) => format!("a {first} (b {second} c)"),
        };
        let message = format!("this version of Ivy groups the chain as `{reading}`");
        self.report.warn(span, message, "add brackets to say which grouping you mean");
        Ok(())
    }

    fn operand(&mut self) -> Attempt<Term> {
        let token = self.peek();
        let kind = match token.text {
            "(" => return self.bracketed().and_then(|term| self.ascribed(term)),
            "true" | "false" => TermKind::Bool(self.advance().text == "true"),
            "forall" => self.quantified(Quantifier::Forall)?,
            "exists" => self.quantified(Quantifier::Exists)?,
            "~" => TermKind::Not(Box::new(self.prefixed(precedence::negation(self.dialect))?)),
            "&" if !self.is_ivy() => return self.prefixed(Level::And.tighter()),
            "|" if !self.is_ivy() => return self.prefixed(Level::Or.tighter()),
            _ if self.is_ivy() => self.ivy_operand()?,
            _ => self.mypyvy_operand()?,
        };
        self.build(kind, token.span).and_then(|term| self.ascribed(term))
    }

    fn prefixed(&mut self, level: Level) -> Attempt<Term> {
        self.advance();
        self.nested(|parser| parser.term_from(level))
    }

    fn bracketed(&mut self) -> Attempt<Term> {
        let open = self.peek();
        self.expect("(")?;
        let inner = self.term()?;
        self.close(open, ")")?;
        Ok(Term { span: self.since(open.span), ..inner })
    }

    fn ascribed(&mut self, term: Term) -> Attempt<Term> {
        if !self.is_ivy() || !self.eat(":") {
            return Ok(term);
        }
        let (start, sort) = (term.span, self.sort()?);
        self.build(TermKind::Ascribe(Box::new(term), sort), start)
    }

    fn ivy_operand(&mut self) -> Attempt<TermKind> {
        let token = self.peek();
        match (token.kind, token.text) {
            (Kind::Number, _) => Ok(TermKind::Numeral(self.advance().text.to_owned())),
            (_, "some") => Err(self.report.refuse(token.span, "`some` outside `if some`")),
            (_, "if") => {
                let hint = "a conditional term is written `a if condition else b`";
                Err(self.report.hinted(token.span, "a term cannot start with `if`", hint))
            }
            (Kind::Name, "old" | "globally" | "eventually") => Err(self.unexpected("a formula")),
            (Kind::Name, _) | (_, "this") => {
                let name = self.path("a name")?;
                let arguments = self.arguments(Self::term)?;
                if self.at(".") {
                    return Err(self.report.refuse(self.peek().span, "member syntax (`f(x).g`)"));
                }
                Ok(TermKind::Apply { name, arguments, primed: false })
            }
            _ => Err(self.unexpected("a formula")),
        }
    }

    fn mypyvy_operand(&mut self) -> Attempt<TermKind> {
        let token = self.peek();
        match (token.kind, token.text) {
            (Kind::Number, _) => Err(self.report.refuse(token.span, "integers")),
            (Kind::Keyword, "new" | "old") => {
                self.advance();
                Ok(TermKind::OtherState(Box::new(self.bracketed()?)))
            }
            (_, "distinct") if self.ahead(1).text == "(" => {
                self.advance();
                Ok(TermKind::Distinct(self.arguments(Self::term)?))
            }
            (_, "if") => {
                let condition = self.term_after("if")?;
                let then = self.term_after("then")?;
                Ok(TermKind::Ite(Box::new([condition, then, self.term_after("else")?])))
            }
            (_, "let") => {
                self.advance();
                let binder = self.binder()?;
                Ok(TermKind::Let(binder, Box::new([self.term_after("=")?, self.term_after("in")?])))
            }
            (Kind::Name, _) | (_, "safety") if self.ahead(1).text != "[" => {
                let (name, primed) = (self.take_name(), self.eat("'"));
                Ok(TermKind::Apply { name, primed, arguments: self.arguments(Self::term)? })
            }
            _ => Err(self.unexpected("a formula")),
        }
    }

    fn term_after(&mut self, word: &str) -> Attempt<Term> {
        self.expect(word)?;
        self.term()
    }

    fn quantified(&mut self, quantifier: Quantifier) -> Attempt<TermKind> {
        self.advance();
        let binders = self.bound_names()?;
        let language = self.dialect.language();
        let is_misnamed = |binder: &&Binder| !language.is_variable(&binder.name.text);
        if let Some(Binder { name, .. }) = binders.iter().find(is_misnamed)
            && self.is_ivy()
        {
            let hint = "in Ivy a variable starts with a capital letter";
            self.report.hinted(name.span, format!("`{}` cannot be a variable", name.text), hint);
        }
        Ok(TermKind::Quantified(quantifier, binders, Box::new(self.term()?)))
    }

    /// `X:t, Y.` or, where a sort is dotted, Ivy's `(X:a.t, Y)`.
    pub fn bound_names(&mut self) -> Attempt<Vec<Binder>> {
        if self.at("(") && matches!(self.dialect, Dialect::Ivy16 | Dialect::Ivy17) {
            return self.arguments(Self::binder);
        }
        let binders = self.list(|parser| {
            let name = parser.name("a variable")?;
            Ok(Binder { name, sort: parser.eat(":").then(|| parser.name("a sort")).transpose()? })
        })?;
        if !self.eat(".") {
            return Err(self.unexpected("`.` after the variables"));
        }
        Ok(binders)
    }

    fn build(&mut self, kind: TermKind, start: Span) -> Attempt<Term> {
        let term = Term::new(kind, self.since(start));
        if term.height > NESTING { Err(self.too_deep(self.previous().span)) } else { Ok(term) }
    }
}
