//! The grammar of Ivy's statements.

use super::ast::{Block, Duty, Ranking, Statement, Test};
use crate::Dialect;
use crate::ast::{Operator, Term, TermKind};
use crate::lexer::Kind;
use crate::parser::Parser;
use crate::report::Attempt;

const STARTERS: &[&str] = &["require", "assume", "assert", "ensure", "if", "local", "var", "call"];

impl Parser<'_> {
    pub(super) fn block(&mut self) -> Attempt<Block> {
        self.nested(|parser| {
            let open = parser.peek();
            parser.expect("{")?;
            let mut statements = Vec::new();
            while !parser.at_block_end() {
                if !parser.eat(";") {
                    statements
                        .extend(parser.recovering(Self::resumes_statements, Self::terminated));
                }
            }
            // The statements so far are still of use to the editor.
            parser.close(open, "}").ok();
            Ok(Block { statements, span: parser.since(open.span) })
        })
    }

    fn at_block_end(&self) -> bool {
        self.at_end() || self.at("}") || self.at_ivy_declaration() && self.starts_line()
    }

    fn resumes_statements(&self) -> bool {
        let starts_one = self.starts_line() && STARTERS.contains(&self.peek().text);
        self.at(";") || self.at_block_end() || starts_one
    }

    fn terminated(&mut self) -> Attempt<Statement> {
        let statement = self.statement()?;
        let last = self.previous();
        if last.text != "}" && !self.at(";") && !self.at_block_end() {
            if !self.starts_line() {
                return Err(self.unexpected("`;`"));
            }
            self.report.hinted(
                last.span,
                "expected `;` after this",
                "statements are separated by `;`",
            );
        }
        Ok(statement)
    }

    fn statement(&mut self) -> Attempt<Statement> {
        let word = self.peek();
        match word.text {
            "{" => self.block().map(Statement::Block),
            "if" => self.conditional(),
            "local" => self.local(),
            "var" => self.variable(),
            "call" => self.call(),
            "assume" => self.condition(Duty::Nobody),
            "assert" => self.condition(Duty::Action),
            "require" | "ensure" => {
                if self.dialect == Dialect::Ivy16 {
                    let hint = "write `assume` or `assert`, or start the file with `#lang ivy1.7`";
                    self.report.hinted(word.span, format!("Ivy 1.6 has no `{}`", word.text), hint);
                }
                self.condition(if word.text == "require" { Duty::Caller } else { Duty::Action })
            }
            "forall" | "exists" => {
                let hint =
                    "a capital letter already ranges over its whole type: write `r(X) := false`";
                let hint =
                    self.assignment_under_quantifier().map_or(hint.to_owned(), |assignment| {
                        hint.replace("r(X) := false", &assignment)
                    });
                Err(self.report.hinted(
                    word.span,
                    "a statement cannot start with a quantifier",
                    hint,
                ))
            }
            "(" => self.call_with_tuple(),
            _ => self.assignment_or_call(),
        }
    }

    /// The text of `r(X) := v`, if a short one follows `forall X.` here.
    fn assignment_under_quantifier(&self) -> Option<String> {
        let tokens = (0..40).map(|count| self.ahead(count).text).skip_while(|&text| text != ".");
        let words: Vec<_> =
            tokens.skip(1).take_while(|text| !matches!(*text, ";" | "}" | "")).collect();
        let spaced = |word: &&str| match *word {
            "," => ", ".to_owned(),
            ":=" | "=" | "~=" | "&" | "|" | "->" | "if" | "else" => format!(" {word} "),
            _ => (*word).to_owned(),
        };
        (words.contains(&":=") && words.len() < 24).then(|| words.iter().map(spaced).collect())
    }

    fn condition(&mut self, duty: Duty) -> Attempt<Statement> {
        self.advance();
        Ok(Statement::Condition(duty, self.labelled()?))
    }

    fn assignment_or_call(&mut self) -> Attempt<Statement> {
        let is_word_then_more = self.peek().kind == Kind::Name
            && (matches!(self.ahead(1).kind, Kind::Name | Kind::Keyword)
                || self.ahead(1).text == "~");
        let is_loop = matches!(self.peek().text, "while" | "for") && self.ahead(1).text != ":=";
        if is_word_then_more && !self.next_starts_line()
            || is_loop
            || self.peek().kind == Kind::Native
        {
            return Err(self.unexpected_among("a statement", STARTERS));
        }
        let target = self.term()?;
        if self.eat(":=") {
            let value = if self.eat("*") { None } else { Some(self.term()?) };
            return Ok(Statement::Assign { target, value });
        }
        let hint = match target.kind {
            TermKind::Apply { .. } => {
                return Ok(Statement::Call { targets: Vec::new(), callee: target });
            }
            TermKind::Binary(Operator::Equal, _) => "an assignment is written `:=`",
            _ => "to make it a guard, write `require` before it",
        };
        Err(self.report.hinted(
            target.span,
            "this is a formula, but a statement is needed here",
            hint,
        ))
    }

    fn next_starts_line(&self) -> bool {
        self.report.line(self.peek().span.start) < self.report.line(self.ahead(1).span.start)
    }

    fn call(&mut self) -> Attempt<Statement> {
        self.advance();
        let mut targets = self.list(Self::term)?;
        match targets.pop_if(|_| !self.at(":=")) {
            Some(callee) if targets.is_empty() => Ok(Statement::Call { targets, callee }),
            _ => self.call_into(targets),
        }
    }

    fn call_with_tuple(&mut self) -> Attempt<Statement> {
        let targets = self.arguments(Self::term)?;
        self.call_into(targets)
    }

    fn call_into(&mut self, targets: Vec<Term>) -> Attempt<Statement> {
        self.expect(":=")?;
        Ok(Statement::Call { targets, callee: self.term()? })
    }

    fn variable(&mut self) -> Attempt<Statement> {
        self.advance();
        let mut binder = self.binder()?;
        let parameters = self.arguments(Self::binder)?;
        if binder.sort.is_none() {
            binder.sort = self.annotation()?;
        }
        let value = (parameters.is_empty() && self.eat(":=")).then(|| self.term()).transpose()?;
        Ok(Statement::Var { binder, parameters, value })
    }

    fn local(&mut self) -> Attempt<Statement> {
        let keyword = self.advance().span;
        let binders = self.list(Self::binder)?.into_iter();
        let declared =
            binders.map(|binder| Statement::Var { binder, parameters: vec![], value: None });
        let statements = declared.chain(self.block()?.statements).collect();
        Ok(Statement::Block(Block { statements, span: self.since(keyword) }))
    }

    fn conditional(&mut self) -> Attempt<Statement> {
        let mut arms = Vec::new();
        while self.eat("if") {
            arms.push((self.test()?, self.block()?));
            if !self.eat("else") {
                return Ok(Statement::If { arms, otherwise: Block::default() });
            }
        }
        let start = self.peek().span;
        let otherwise = match self.at("{") {
            true => self.block()?,
            false => {
                Block { statements: vec![self.nested(Self::statement)?], span: self.since(start) }
            }
        };
        Ok(Statement::If { arms, otherwise })
    }

    fn test(&mut self) -> Attempt<Test> {
        if self.at("*") {
            return Ok(Test::Either(self.advance().span));
        }
        if !self.eat("some") {
            return self.term().map(Test::Formula);
        }
        let (binders, formula) = (self.bound_names()?, self.term()?);
        let is_least = self.eat("minimizing");
        let key = (is_least || self.eat("maximizing")).then(|| self.term()).transpose()?;
        Ok(Test::Some { binders, formula, best: key.map(|key| Ranking { key, is_least }) })
    }
}
