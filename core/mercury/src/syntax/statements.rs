//! The statements of a handler.

use super::NameKind;
use super::ast::{Expr, ExprKind, Pid, Send, Statement, StatementKind};
use super::parser::{Parse, Parser};
use orrery_logic::Diagnostic;

impl<'a> Parser<'a> {
    /// `win:` or `lose:`, and what follows it.
    pub fn branch(&mut self, label: &str) -> Parse<Vec<Statement<'a>>> {
        self.expect(label)?;
        self.expect(":")?;
        self.statements()
    }

    pub fn statements(&mut self) -> Parse<Vec<Statement<'a>>> {
        let mut statements = Vec::new();
        while self.at_statement() {
            statements.push(self.statement()?);
        }
        Ok(statements)
    }

    fn at_statement(&self) -> bool {
        self.at_any(&["goto", "skip", "{", "if", "sendbr", "sendrz"])
            || self.at_name() && [":=", ".", "="].contains(&self.ahead(1).text)
    }

    fn statement(&mut self) -> Parse<Statement<'a>> {
        if !self.at_statement() {
            return Err(self.unexpected("a statement"));
        }
        let start = self.peek().span;
        let kind = match self.peek().text {
            "goto" => StatementKind::Goto(self.goto()?),
            "skip" => {
                self.advance();
                StatementKind::Block(Vec::new())
            }
            "{" => StatementKind::Block(self.nested(|p| p.between(["{", "}"], Self::statements))?),
            "if" => self.nested(Self::conditional)?,
            "sendbr" | "sendrz" => StatementKind::Send(self.send()?),
            _ => self.change()?,
        };
        Ok(Statement { span: self.since(start), kind })
    }

    fn goto(&mut self) -> Parse<Expr<'a>> {
        self.advance();
        if self.at("??") { self.hole(true) } else { self.target() }
    }

    pub fn target(&mut self) -> Parse<Expr<'a>> {
        let name = self.name(NameKind::Location)?;
        Ok(Expr { span: name.span, kind: ExprKind::Name(name) })
    }

    fn conditional(&mut self) -> Parse<StatementKind<'a>> {
        let mut arms = Vec::new();
        while self.eat("if") {
            arms.push((self.between(["(", ")"], Self::expression)?, self.statement()?));
            if !self.eat("else") {
                return Ok(StatementKind::If { arms, otherwise: None });
            }
        }
        Ok(StatementKind::If { arms, otherwise: Some(Box::new(self.statement()?)) })
    }

    fn send(&mut self) -> Parse<Send<'a>> {
        let broadcast = self.advance().text == "sendbr";
        self.between(["(", ")"], |parser| {
            let action = parser.name(NameKind::Action)?;
            let payload =
                parser.at("[").then(|| parser.between(["[", "]"], Self::expression)).transpose()?;
            let target = (!broadcast && parser.eat(",")).then(|| parser.pid()).transpose()?;
            Ok(Send { broadcast, action, payload, target })
        })
    }

    /// An assignment, or a change to an `idSet`.
    fn change(&mut self) -> Parse<StatementKind<'a>> {
        let name = self.name(NameKind::Variable)?;
        let operator = self.advance();
        match operator.text {
            ":=" => Ok(StatementKind::Assign(name, self.expression()?)),
            "." => {
                let add = self.one_of(&["add", "remove"])? == "add";
                let member = self.between(["(", ")"], Self::pid)?;
                Ok(StatementKind::Update { set: name, add, member })
            }
            _ => {
                Err(Diagnostic::error(operator.span, "`=` compares; an assignment is written `:=`"))
            }
        }
    }

    fn pid(&mut self) -> Parse<Pid<'a>> {
        if self.eat("env") {
            Ok(Pid::Env)
        } else if self.eat("self") {
            Ok(Pid::Own)
        } else if self.at_name() && self.ahead(1).text == "." {
            let action = self.name(NameKind::Action)?;
            self.advance();
            self.expect("sID")?;
            Ok(Pid::Sender(action))
        } else {
            Err(self.unexpected("`env`, `self` or an action's `sID`"))
        }
    }
}
