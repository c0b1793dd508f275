//! The grammar of mypyvy's declarations.

use orrery_logic::PropertyKind;

use super::ast::{Definition, File, SymbolDeclaration};
use crate::ast::Name;
use crate::check::States;
use crate::lexer::{Kind, Token};
use crate::parser::Parser;
use crate::report::Attempt;

#[rustfmt::skip]
const STARTERS: &[&str] = &[
    "sort", "mutable", "immutable", "derived", "axiom", "init", "transition", "safety", "invariant",
    "definition", "theorem", "zerostate", "onestate", "twostate", "sat", "unsat", "automaton",
];

impl Parser<'_> {
    pub(super) fn mypyvy_file(&mut self) -> File {
        let mut file = File::default();
        while !self.at_end() {
            self.recovering(Self::at_mypyvy_declaration, |parser| {
                parser.add_declaration(&mut file)
            });
        }
        file
    }

    pub(super) fn at_mypyvy_declaration(&self) -> bool {
        STARTERS.contains(&self.peek().text)
    }

    fn add_declaration(&mut self, file: &mut File) -> Attempt<()> {
        if !self.at_mypyvy_declaration() {
            return Err(self.unexpected_among("a declaration", STARTERS));
        }
        let word = self.advance();
        match word.text {
            "sort" => {
                file.sorts.push(self.name("a name for the sort")?);
                self.annotations()?;
            }
            "mutable" | "immutable" | "derived" => file.symbols.push(self.state_symbol(word.text)?),
            "axiom" => file.axioms.push(self.labelled()?),
            "init" => file.inits.push(self.labelled()?),
            "safety" => file.properties.push((PropertyKind::Safety, self.labelled()?)),
            "invariant" => file.properties.push((PropertyKind::Lemma, self.labelled()?)),
            "transition" => file.definitions.push(self.definition(word, States::Two)?),
            "sat" | "unsat" => file.traces.push(self.trace(word)?),
            "automaton" => {
                let automaton = self.automaton(word)?;
                if file.automaton.replace(automaton).is_some() {
                    self.report.error(word.span, "a file has at most one automaton");
                }
            }
            _ => {
                let states = match word.text {
                    "zerostate" => States::Zero,
                    "twostate" => States::Two,
                    _ => States::One,
                };
                if word.text == "theorem" || self.eat("theorem") {
                    file.theorems.push((states, self.labelled()?));
                } else if word.text == "definition" || self.eat("definition") {
                    file.definitions.push(self.definition(word, states)?);
                } else {
                    return Err(self.unexpected("`definition` or `theorem`"));
                }
            }
        }
        Ok(())
    }

    /// They steer mypyvy's own printing and minimising, and say nothing about the protocol.
    fn annotations(&mut self) -> Attempt<()> {
        while self.peek().kind == Kind::Annotation {
            self.advance();
            self.arguments(|parser| parser.name("a name"))?;
        }
        Ok(())
    }

    fn state_symbol(&mut self, mutability: &str) -> Attempt<SymbolDeclaration> {
        let is_derived = mutability == "derived";
        let kinds: &[&str] =
            if is_derived { &["relation"] } else { &["relation", "constant", "function"] };
        if !kinds.contains(&self.peek().text) {
            return Err(self.unexpected_among(&format!("`{}`", kinds.join("` or `")), kinds));
        }
        let kind = self.advance().text;
        let name = self.name("a name")?;
        let arguments =
            if kind == "constant" { Vec::new() } else { self.arguments(Self::argument_sort)? };
        let result = (kind != "relation")
            .then(|| self.expect(":").and_then(|()| self.sort()))
            .transpose()?;
        self.annotations()?;
        let derivation = is_derived.then(|| self.expect(":")).transpose()?;
        let derivation = derivation.map(|()| self.term_or_broken(Self::at_mypyvy_declaration));
        let keywords = format!("{mutability} {kind}");
        Ok(SymbolDeclaration {
            keywords,
            is_mutable: mutability != "immutable",
            name,
            arguments,
            result,
            derivation,
        })
    }

    fn argument_sort(&mut self) -> Attempt<Name> {
        let first = self.sort()?;
        let Some(sort) = self.annotation()? else { return Ok(first) };
        let hint = format!("write `{}` alone", sort.text);
        self.report.hinted(first.span, "mypyvy does not name the arguments of a symbol", hint);
        Ok(sort)
    }

    fn definition(&mut self, keyword: Token, states: States) -> Attempt<Definition> {
        let name = self.name("a name")?;
        if !self.at("(") {
            let hint = format!("with no parameters, write `{}()`", name.text);
            self.report.hinted(name.span, "expected `(` after this name", hint);
        }
        let parameters = self.arguments(Self::binder)?;
        let mut modifies = Vec::new();
        if states == States::Two && self.eat("modifies") {
            modifies = self.list(|parser| parser.name("a mutable symbol"))?;
        } else if !self.eat("=") {
            return Err(self.unexpected_among(
                if states == States::Two { "`modifies`" } else { "`=`" },
                &["modifies"],
            ));
        }
        let body = self.term_or_broken(Self::at_mypyvy_declaration);
        let (is_transition, span) = (keyword.text == "transition", keyword.span.join(body.span));
        Ok(Definition { is_transition, states, name, parameters, modifies, body, span })
    }
}
