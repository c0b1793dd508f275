//! The grammar of Ivy's declarations.

use super::ast::{ActionDeclaration, Block, Declaration, Module, SymbolDeclaration};
use super::refused_feature;
use crate::Dialect;
use crate::ast::Name;
use crate::lexer::Kind;
use crate::parser::Parser;
use crate::report::Attempt;

#[rustfmt::skip]
const STARTERS: &[&str] = &[
    "type", "relation", "function", "individual", "definition", "derived", "axiom", "invariant",
    "conjecture", "init", "after", "action", "export", "module", "instantiate", "instance", "object",
    "isolate", "trusted", "specification", "implementation", "private", "ghost", "finite",
];

impl Parser<'_> {
    pub(super) fn ivy_file(&mut self) -> Vec<Declaration> {
        let mut all = self.declarations();
        while !self.at_end() {
            let stray = self.advance().span;
            self.report.error(stray, "this `}` closes nothing");
            all.extend(self.declarations());
        }
        all
    }

    pub(super) fn at_ivy_declaration(&self) -> bool {
        self.peek().kind == Kind::Keyword && STARTERS.contains(&self.peek().text)
    }

    fn resumes_declarations(&self) -> bool {
        let is_other = self.at("var") || refused_feature(self.peek().text).is_some();
        self.at("}") || self.at_ivy_declaration() || is_other && self.starts_line()
    }

    fn declarations(&mut self) -> Vec<Declaration> {
        let mut all = Vec::new();
        while !self.at_end() && !self.at("}") {
            all.extend(
                self.recovering(Self::resumes_declarations, Self::declaration)
                    .into_iter()
                    .flatten(),
            );
        }
        all
    }

    fn braced_declarations(&mut self) -> Attempt<Vec<Declaration>> {
        self.nested(|parser| {
            let open = parser.peek();
            parser.expect("{")?;
            let body = parser.declarations();
            // What the body declares is still of use to the editor.
            parser.close(open, "}").ok();
            Ok(body)
        })
    }

    fn declaration(&mut self) -> Attempt<Vec<Declaration>> {
        let word = self.peek();
        if word.text == ";" {
            let hint = "`;` only separates the statements of an action";
            return Err(self.report.hinted(word.span, "a declaration does not end in `;`", hint));
        }
        if !self.at_ivy_declaration() && word.text != "var" {
            return Err(self.unexpected_among("a declaration", STARTERS));
        }
        self.advance();
        Ok(vec![match word.text {
            "relation" | "function" | "individual" | "var" | "definition" | "derived" => {
                return self.list(|parser| parser.symbol(word.text).map(Declaration::Symbol));
            }
            "instantiate" | "instance" => return self.list(Self::instance),
            "export" => return self.export(),
            "type" => self.type_declaration()?,
            "ghost" | "finite" => self.expect("type").and_then(|()| self.type_declaration())?,
            "axiom" => Declaration::Axiom(self.labelled()?),
            "invariant" | "conjecture" => Declaration::Invariant(self.labelled()?),
            "init" if self.dialect == Dialect::Ivy16 => Declaration::Initially(self.labelled()?),
            "init" => {
                let hint = "write `after init { .. }`, with assignments or `assume` inside";
                return Err(self.report.hinted(word.span, "`init` is gone since Ivy 1.7", hint));
            }
            "after" if self.eat("init") => Declaration::Initializer(self.block()?),
            "after" => return Err(self.report.refuse(word.span, "monitors (`after`)")),
            "action" => Declaration::Action(self.action()?),
            "module" => self.module()?,
            "object" | "isolate" => self.object(false)?,
            "trusted" => self.expect("isolate").and_then(|()| self.object(true))?,
            _ => Declaration::Object {
                name: None,
                is_trusted: false,
                body: self.braced_declarations()?,
            },
        }])
    }

    fn type_declaration(&mut self) -> Attempt<Declaration> {
        let name = self.path("a name for the type")?;
        if !self.eat("=") {
            return Ok(Declaration::Type { name, members: None });
        }
        let open = self.peek();
        if open.text == "{" && self.ahead(2).text == ".." {
            return Err(self.report.refuse(self.ahead(2).span, "integer ranges (`..`)"));
        }
        self.expect("{")?;
        let members = self.list(|parser| parser.name("the name of a member"))?;
        self.close(open, "}")?;
        Ok(Declaration::Type { name, members: Some(members) })
    }

    fn symbol(&mut self, keyword: &str) -> Attempt<SymbolDeclaration> {
        let is_definition = matches!(keyword, "definition" | "derived");
        if is_definition {
            self.label()?;
        }
        let (name, parameters) = if self.eat("(") {
            let low = self.binder()?;
            let name = Name { text: "<".into(), span: self.peek().span };
            self.expect("<")?;
            let high = self.binder()?;
            self.expect(")")?;
            (name, vec![low, high])
        } else {
            (self.path("a name")?, self.arguments(Self::binder)?)
        };
        let result = self.annotation()?;
        let has_body = is_definition || self.at("=");
        let body = has_body.then(|| self.expect("=")).transpose()?;
        let body = body.map(|()| self.term_or_broken(Self::resumes_declarations));
        Ok(SymbolDeclaration { keyword: keyword.to_owned(), name, parameters, result, body })
    }

    fn export(&mut self) -> Attempt<Vec<Declaration>> {
        if !self.eat("action") {
            return Ok(vec![Declaration::Export(self.path("the name of an action")?)]);
        }
        let action = self.action()?;
        Ok(vec![Declaration::Export(action.name.clone()), Declaration::Action(action)])
    }

    fn action(&mut self) -> Attempt<ActionDeclaration> {
        let name = self.name("a name for the action")?;
        let parameters = self.arguments(Self::binder)?;
        let results = if self.eat("returns") { self.arguments(Self::binder)? } else { Vec::new() };
        if self.at("{") {
            let hint = format!("write `action {}(..) = {{`", name.text);
            self.report.hinted(self.peek().span, "expected `=` before the body", hint);
        }
        let body = if self.eat("=") || self.at("{") { self.block()? } else { Block::default() };
        Ok(ActionDeclaration { name, parameters, results, body })
    }

    fn module(&mut self) -> Attempt<Declaration> {
        let name = self.name("a name for the module")?;
        let parameters = self.arguments(|parser| parser.name("a parameter"))?;
        self.expect("=")?;
        Ok(Declaration::Module(Module { name, parameters, body: self.braced_declarations()? }))
    }

    fn instance(&mut self) -> Attempt<Declaration> {
        if self.ahead(1).text == "(" && self.ahead(3).text == ":" {
            return Err(self.report.refuse(self.peek().span, "objects with parameters"));
        }
        let first = self.path("the name of a module")?;
        let (name, module) = if self.eat(":") {
            (Some(first), self.path("the name of a module")?)
        } else {
            (None, first)
        };
        let arguments = self.arguments(|parser| parser.path("the name of a type or a symbol"))?;
        Ok(Declaration::Instance { name, module, arguments })
    }

    /// Everything is checked against everything, so `with`, and an isolate that only lists what
    /// is declared elsewhere, add nothing.
    fn object(&mut self, is_trusted: bool) -> Attempt<Declaration> {
        let keyword = self.previous();
        let name = self.path("a name")?;
        if self.at("(") {
            return Err(self.report.refuse(name.span, "objects with parameters"));
        }
        self.expect("=")?;
        let body = match self.at("{") || keyword.text == "object" {
            true => self.braced_declarations()?,
            false if is_trusted => {
                return Err(self.report.refuse(name.span, "a trusted isolate without a body"));
            }
            false => self.list(|parser| parser.path("a name")).map(|_| Vec::new())?,
        };
        if self.eat("with") {
            self.list(|parser| parser.path("a name"))?;
        }
        Ok(Declaration::Object { name: Some(name), is_trusted, body })
    }
}
