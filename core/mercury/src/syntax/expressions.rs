//! Expressions and holes.

use super::ast::{Expr, ExprKind, Hole};
use super::parser::{Parse, Parser};
use super::{NameKind, TokenKind};
use crate::program::Operator::{self, *};
use orrery_logic::Diagnostic;

/// Loosest first.
const LEVELS: &[&[(&str, Operator)]] = &[
    &[("||", Or)],
    &[("&&", And)],
    &[
        ("=", Equal),
        ("==", Equal),
        ("!=", Unequal),
        ("<", Less),
        ("<=", AtMost),
        (">", Greater),
        (">=", AtLeast),
    ],
    &[("+", Add), ("-", Subtract)],
    &[("*", Multiply)],
];

impl<'a> Parser<'a> {
    pub fn expression(&mut self) -> Parse<Expr<'a>> {
        self.chain(0)
    }

    fn chain(&mut self, level: usize) -> Parse<Expr<'a>> {
        let Some(operators) = LEVELS.get(level) else { return self.operand() };
        let first = self.chain(level + 1)?;
        let mut rest = Vec::new();
        while let Some(&(_, operator)) = operators.iter().find(|(text, _)| self.at(text)) {
            self.advance();
            let operand = self.chain(level + 1)?;
            rest.push((operator, self.as_operand(operand)));
        }
        if rest.is_empty() {
            return Ok(first);
        }
        let span = self.since(first.span);
        Ok(Expr { span, kind: ExprKind::Chain(Box::new(self.as_operand(first)), rest) })
    }

    fn as_operand(&mut self, expr: Expr<'a>) -> Expr<'a> {
        if let ExprKind::Hole(index) = expr.kind {
            self.parsed.tree.holes[index].operand = true;
        }
        expr
    }

    fn operand(&mut self) -> Parse<Expr<'a>> {
        let token = self.peek();
        let kind = match token.text {
            "??" => return self.hole(false),
            "(" => self.nested(|parser| parser.between(["(", ")"], Self::expression))?.kind,
            "true" | "false" => ExprKind::Bool(self.advance().text == "true"),
            "!" => {
                self.advance();
                let operand = self.nested(Self::operand)?;
                ExprKind::Not(Box::new(self.as_operand(operand)))
            }
            text if text == "-" || token.kind == TokenKind::Number => {
                ExprKind::Int(self.integer()?)
            }
            _ if !self.at_name() => return Err(self.unexpected("an expression")),
            _ if self.ahead(1).text == "." => self.field()?,
            _ => ExprKind::Name(self.name(NameKind::Variable)?),
        };
        Ok(Expr { span: self.since(token.span), kind })
    }

    fn field(&mut self) -> Parse<ExprKind<'a>> {
        let decided = self.ahead(2).text == "decVar";
        let owner = self.name(if decided { NameKind::Instance } else { NameKind::Action })?;
        self.advance();
        self.one_of(&["payload", "decVar"])?;
        Ok(if decided {
            ExprKind::Decided(owner, self.between(["[", "]"], Self::integer)?)
        } else {
            ExprKind::Payload(owner)
        })
    }

    pub fn hole(&mut self, after_goto: bool) -> Parse<Expr<'a>> {
        let start = self.advance().span;
        let name = self.new_name(NameKind::Hole)?;
        let index = self.parsed.tree.holes.len();
        let mut alternatives = Vec::new();
        if self.at("{") {
            let alternative = if after_goto { Self::target } else { Self::expression };
            alternatives =
                self.nested(|p| p.between(["{", "}"], |p| p.separated(",", alternative)))?;
        }
        if let Some(inner) = self.parsed.tree.holes.get(index) {
            return Err(Diagnostic::error(inner.span, "an alternative cannot hold another hole"));
        }
        let span = self.since(start);
        self.parsed.tree.holes.push(Hole { name, span, alternatives, after_goto, operand: false });
        Ok(Expr { span, kind: ExprKind::Hole(index) })
    }
}
