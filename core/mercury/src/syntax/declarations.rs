//! The sections of a program: variables, actions, locations with their handlers, and properties.

use super::NameKind;
use super::ast::{
    Action, Agreement, Claim, ClaimKind, Handler, HandlerKind, Location, Member, Variable, Who,
};
use super::parser::{Parse, Parser};
use crate::program::Range;
use orrery_logic::Diagnostic;

const SECTIONS: &[&str] = &["variables", "actions", "initial", "location", "properties"];
const AFTER_HANDLER: &[&str] = &["on", "passive", "initial", "location", "properties"];

impl<'a> Parser<'a> {
    pub fn program(&mut self) {
        self.recovering(Self::at_section, |parser| {
            parser.expect("process")?;
            parser.parsed.tree.name = parser.new_name(NameKind::Process)?;
            Ok(())
        });
        if self.eat("variables") {
            while !self.at_section() {
                self.recovering(|p| p.at_any(&["int", "idSet"]) || p.at_section(), Self::variable);
            }
        }
        if self.eat("actions") {
            self.actions();
        }
        while !self.at_end() && !self.at("properties") {
            self.recovering(|p| p.at_any(AFTER_HANDLER), Self::location_item);
        }
        if self.eat("properties") {
            while !self.at_end() {
                self.recovering(Self::at_property, Self::property);
            }
        }
    }

    fn at_section(&self) -> bool {
        self.at_end() || self.at_any(SECTIONS)
    }

    fn at_property(&self) -> bool {
        self.ahead(1).text == ":" && ["atmost", "agree", "reachable"].contains(&self.ahead(2).text)
    }

    fn variable(&mut self) -> Parse<()> {
        let range = self.range_or("idSet")?;
        let name = self.new_name(NameKind::Variable)?;
        let mut initial = None;
        if range.is_some() && self.eat(":=") {
            let start = self.peek().span;
            initial = Some((self.integer()?, self.since(start)));
        }
        self.parsed.tree.variables.push(Variable { name, range, initial });
        Ok(())
    }

    fn range_or(&mut self, other: &str) -> Parse<Option<Range>> {
        let start = self.peek().span;
        if self.one_of(&["int", other])? == other {
            return Ok(None);
        }
        let range = self.between(["[", "]"], |parser| {
            let least = parser.integer()?;
            parser.expect(",")?;
            Ok(Range { least, greatest: parser.integer()? })
        })?;
        if range.least > range.greatest {
            let error = Diagnostic::error(self.since(start), "this range is empty");
            return Err(error.hint("write the least value first"));
        }
        Ok(Some(range))
    }

    fn actions(&mut self) {
        let mut env = false;
        while !self.at_section() {
            if !env && self.eat("env") {
                env = true;
                continue;
            }
            let resumes = |p: &Self| p.at_any(&["br", "rz", "env"]) || p.at_section();
            self.recovering(resumes, |parser| {
                let broadcast = parser.one_of(&["br", "rz"])? == "br";
                let name = parser.new_name(NameKind::Action)?;
                parser.expect(":")?;
                let payload = parser.range_or("unit")?;
                parser.parsed.tree.actions.push(Action { name, broadcast, env, payload });
                Ok(())
            });
        }
    }

    /// A location's heading, or one of the handlers that follow it.
    fn location_item(&mut self) -> Parse<()> {
        let current = self.parsed.tree.locations.len().checked_sub(1);
        match (self.peek().text, current) {
            ("on", Some(current)) => {
                let handler = self.handler()?;
                self.parsed.tree.locations[current].handlers.push(handler);
            }
            ("passive", Some(current)) => {
                self.advance();
                let names = self.separated(",", |parser| parser.name(NameKind::Event))?;
                self.parsed.tree.locations[current].passive.extend(names);
            }
            ("initial" | "location", _) => {
                let initial = self.eat("initial");
                let heading =
                    self.expect("location").and_then(|()| self.new_name(NameKind::Location));
                // A broken heading still takes the handlers below it, which are then no errors.
                let name = heading.as_ref().copied().unwrap_or_default();
                let location =
                    Location { name, initial, handlers: Vec::new(), passive: Vec::new() };
                self.parsed.tree.locations.push(location);
                heading?;
            }
            ("variables" | "actions", _) => {
                let error = Diagnostic::error(self.peek().span, "this section is out of place");
                return Err(
                    error.hint("the order is `variables`, `actions`, locations, `properties`")
                );
            }
            (found, _) => {
                let wanted = current.map_or("`location`", |_| "a statement, `on` or `location`");
                let known =
                    [SECTIONS, AFTER_HANDLER, &["goto", "sendbr", "sendrz", "skip"]].concat();
                return Err(self.unexpected(wanted).suggest(found, known));
            }
        }
        Ok(())
    }

    fn handler(&mut self) -> Parse<Handler<'a>> {
        let start = self.advance().span;
        let trigger = self.one_of(&["_", "recv", "Partition", "Consensus"])?;
        if let "Partition" | "Consensus" = trigger {
            return self.agreement_handler(trigger == "Partition", start);
        }
        let action = (trigger == "recv")
            .then(|| self.between(["(", ")"], |parser| parser.name(NameKind::Action)))
            .transpose()?;
        let guard = self.eat("where").then(|| self.expression()).transpose()?;
        let span = self.since(start);
        self.expect("do")?;
        Ok(Handler { span, kind: HandlerKind::Plain { action, guard, body: self.statements()? } })
    }

    fn agreement_handler(
        &mut self,
        partition: bool,
        start: orrery_logic::Span,
    ) -> Parse<Handler<'a>> {
        let name = self.between(["<", ">"], |parser| parser.new_name(NameKind::Instance))?;
        self.expect("(")?;
        let who = self.who()?;
        self.expect(",")?;
        let head = Agreement { name, who, cardinality: self.expression()? };
        let mut proposal = None;
        if !partition {
            self.expect(",")?;
            proposal = (!self.eat("_")).then(|| self.name(NameKind::Variable)).transpose()?;
        }
        self.expect(")")?;
        let span = self.since(start);
        let kind = if partition {
            HandlerKind::Partition { head, win: self.branch("win")?, lose: self.branch("lose")? }
        } else {
            self.expect("do")?;
            HandlerKind::Consensus { head, proposal, body: self.statements()? }
        };
        Ok(Handler { span, kind })
    }

    fn who(&mut self) -> Parse<Who<'a>> {
        if self.ahead(1).text == "." {
            let partition = self.name(NameKind::Instance)?;
            self.advance();
            Ok(Who::Outcome { partition, won: self.one_of(&["winS", "loseS"])? == "winS" })
        } else if self.eat("All") {
            Ok(Who::All)
        } else {
            Ok(Who::Set(self.name(NameKind::Variable)?))
        }
    }

    fn property(&mut self) -> Parse<()> {
        let name = self.new_name(NameKind::Property)?;
        self.expect(":")?;
        let claim = self.claim()?;
        self.parsed.tree.properties.push((name, claim));
        Ok(())
    }

    fn claim(&mut self) -> Parse<Claim<'a>> {
        self.joined("||", ClaimKind::Any, |parser| {
            parser.joined("&&", ClaimKind::All, Self::basic_claim)
        })
    }

    fn joined(
        &mut self,
        operator: &str,
        join: fn(Vec<Claim<'a>>) -> ClaimKind<'a>,
        part: impl FnMut(&mut Self) -> Parse<Claim<'a>>,
    ) -> Parse<Claim<'a>> {
        let start = self.peek().span;
        let mut parts = self.separated(operator, part)?;
        Ok(match parts.len() {
            1 => parts.remove(0),
            _ => Claim { span: self.since(start), kind: join(parts) },
        })
    }

    fn basic_claim(&mut self) -> Parse<Claim<'a>> {
        if self.at("(") {
            return self.nested(|parser| parser.between(["(", ")"], Self::claim));
        }
        let start = self.peek().span;
        let keyword = self.one_of(&["atmost", "agree", "reachable"])?;
        let kind = self.between(["(", ")"], |parser| {
            Ok(match keyword {
                "atmost" => ClaimKind::AtMost(parser.integer()?, parser.members()?),
                "agree" => ClaimKind::Agree(parser.name(NameKind::Variable)?, parser.members()?),
                _ => ClaimKind::Reachable(parser.integer()?, parser.members()?),
            })
        })?;
        Ok(Claim { span: self.since(start), kind })
    }

    fn members(&mut self) -> Parse<Vec<Member<'a>>> {
        self.expect(",")?;
        self.separated(",", |parser| {
            let location = parser.name(NameKind::Location)?;
            Ok(Member { location, test: parser.eat(":").then(|| parser.expression()).transpose()? })
        })
    }
}
