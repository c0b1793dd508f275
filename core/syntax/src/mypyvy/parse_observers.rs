//! The grammar of trace blocks and phase automata.

use orrery_logic::PropertyKind;

use super::ast::{Automaton, Call, Components, Edge, Trace, TraceItem};
use crate::lexer::Token;
use crate::parser::Parser;
use crate::report::Attempt;

const COMPONENTS: &[&str] = &["transition", "safety", "invariant", "sketch"];
const SECTIONS: &[&str] = &["init", "global", "phase"];

impl Parser<'_> {
    /// Calls `item` up to the closing brace.
    fn braced(
        &mut self,
        resumes: fn(&Self) -> bool,
        mut item: impl FnMut(&mut Self) -> Attempt<()>,
    ) -> Attempt<()> {
        let open = self.peek();
        self.expect("{")?;
        while !self.at_end() && !self.at("}") && (resumes(self) || !self.at_mypyvy_declaration()) {
            self.recovering(resumes, &mut item);
        }
        self.close(open, "}")
    }

    pub(super) fn trace(&mut self, keyword: Token) -> Attempt<Trace> {
        self.expect("trace")?;
        let mut items = Vec::new();
        let resumes = |parser: &Self| parser.at("}") || parser.at("assert") || parser.at("any");
        self.braced(resumes, |parser| parser.trace_item().map(|item| items.push(item)))?;
        Ok(Trace { expects_run: keyword.text == "sat", items, span: self.since(keyword.span) })
    }

    fn trace_item(&mut self) -> Attempt<TraceItem> {
        if self.eat("any") {
            return self.expect("transition").map(|()| TraceItem::AnyTransition);
        }
        if self.eat("assert") {
            let is_init = self.eat("init");
            return if is_init {
                Ok(TraceItem::AssertInit(self.previous().span))
            } else {
                self.term().map(TraceItem::Assert)
            };
        }
        let mut calls = Vec::new();
        while calls.is_empty() || self.eat("|") {
            let transition = self.name("the name of a transition")?;
            let arguments =
                self.arguments(|parser| (!parser.eat("*")).then(|| parser.term()).transpose())?;
            calls.push(Call { transition, arguments });
        }
        Ok(TraceItem::Transitions(calls))
    }

    fn resumes_automaton(&self) -> bool {
        let word = self.peek().text;
        word == "}"
            || COMPONENTS.contains(&word)
            || SECTIONS.contains(&word) && self.previous().text != "->"
    }

    pub(super) fn automaton(&mut self, keyword: Token) -> Attempt<Automaton> {
        let mut automaton = Automaton::default();
        self.braced(Self::resumes_automaton, |parser| {
            if parser.eat("init") {
                parser.expect("phase")?;
                automaton.initial.push(parser.name("the name of a phase")?);
            } else if parser.eat("global") {
                parser.add_components(&mut automaton.global);
            } else if parser.eat("phase") {
                let name = parser.name("a name for the phase")?;
                let mut components = Components::default();
                parser.add_components(&mut components);
                components.span = parser.since(name.span);
                automaton.phases.push((name, components));
            } else {
                return Err(parser.unexpected_among(
                    "`init phase`, `global` or `phase`",
                    &[SECTIONS, COMPONENTS].concat(),
                ));
            }
            Ok(())
        })?;
        Ok(Automaton { span: self.since(keyword.span), ..automaton })
    }

    fn add_components(&mut self, components: &mut Components) {
        while COMPONENTS.contains(&self.peek().text) {
            self.recovering(Self::resumes_automaton, |parser| {
                let word = parser.advance();
                let kind = match word.text {
                    "transition" => {
                        return parser.edge(word).map(|edge| components.edges.push(edge));
                    }
                    "safety" => PropertyKind::Safety,
                    "invariant" => PropertyKind::Lemma,
                    _ => parser.expect("invariant").map(|()| PropertyKind::Sketch)?,
                };
                parser.labelled().map(|property| components.properties.push((kind, property)))
            });
        }
    }

    fn edge(&mut self, keyword: Token) -> Attempt<Edge> {
        let transition = self.name("the name of a transition")?;
        self.expect("->")?;
        let target = match self.eat("self") {
            true => None,
            false if self.eat("phase") => Some(self.name("the name of a phase")?),
            false => return Err(self.unexpected("`self` or `phase`")),
        };
        let guard = self.eat("assume").then(|| self.term()).transpose()?;
        Ok(Edge { transition, target, guard, span: self.since(keyword.span) })
    }
}
