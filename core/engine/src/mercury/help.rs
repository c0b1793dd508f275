//! Colours, hover, completion and going to a definition. All work on text that has errors.

use itertools::Itertools;
use orrery_api::{Completion, TokenClass};
use orrery_logic::Span;
use orrery_mercury::syntax::{CONTEXTUAL, Mention, NameKind, RESERVED, TokenKind, tokens};

use super::{Mercury, quoted};
use crate::wording::counted;

const KEYWORDS: &[(&str, &str)] = &[
    (
        "Partition",
        "Partition<name>(who, k): once every participant is at a handler for it, k of them win and the rest lose.",
    ),
    (
        "Consensus",
        "Consensus<name>(who, k, x): once every participant is at a handler for it, they all decide the same k of the values proposed. `_` proposes nothing.",
    ),
    ("decVar", "decVar[i] is the i-th least value that the consensus decided."),
    ("winS", "The processes that won this partition when it last took place."),
    ("loseS", "The processes that lost this partition when it last took place."),
    ("All", "Every live process, except those whose location is passive about this agreement."),
    ("passive", "Here a process receives these actions and stays, and sits out these agreements."),
    ("br", "A broadcast. It happens only when every other live process can receive it."),
    ("rz", "A rendezvous between one sender and one receiver."),
    ("env", "The environment, which may offer any of its actions with any payload."),
    ("sendbr", "Broadcasts to all other processes, in a step of its own."),
    ("sendrz", "Sends to the environment at once, or to one other process in a step of its own."),
    ("where", "The handler is enabled only when this condition holds."),
    ("payload", "The value that came with the action being received."),
    ("sID", "The last sender of this action."),
    ("idSet", "A set of processes. A program that uses one is checked one size at a time."),
    ("atmost", "atmost(k, locations): never are more than k live processes in these locations."),
    ("agree", "agree(x, locations): all live processes in these locations have the same x."),
    (
        "reachable",
        "reachable(k, locations): for some n, k processes can be in these locations at once.",
    ),
];

fn class(kind: NameKind) -> TokenClass {
    match kind {
        NameKind::Process | NameKind::Location => TokenClass::Sort,
        NameKind::Variable => TokenClass::Variable,
        NameKind::Action | NameKind::Event => TokenClass::Action,
        NameKind::Instance => TokenClass::Symbol,
        NameKind::Property | NameKind::Hole => TokenClass::Label,
    }
}

fn noun(kind: NameKind) -> &'static str {
    match kind {
        NameKind::Process => "process",
        NameKind::Variable => "variable",
        NameKind::Action | NameKind::Event => "action",
        NameKind::Instance => "agreement",
        NameKind::Location => "location",
        NameKind::Property => "property",
        NameKind::Hole => "hole",
    }
}

impl Mercury<'_> {
    pub(super) fn highlights(&self) -> Vec<(Span, TokenClass)> {
        let classed = tokens(self.text).filter_map(|token| {
            let class = match token.kind {
                TokenKind::Word => match self.mention_at(token.span.start) {
                    Some(mention) if mention.span == token.span => class(mention.kind),
                    _ if RESERVED.contains(&token.text) || CONTEXTUAL.contains(&token.text) => {
                        TokenClass::Keyword
                    }
                    _ => return None,
                },
                TokenKind::Number => TokenClass::Number,
                TokenKind::Comment => TokenClass::Comment,
                TokenKind::Symbol if token.text == "??" => TokenClass::Label,
                TokenKind::Symbol if !"()[]{},.:".contains(token.text) => TokenClass::Operator,
                _ => return None,
            };
            Some((token.span, class))
        });
        classed.collect()
    }

    pub(super) fn mention_at(&self, offset: usize) -> Option<Mention> {
        let mentions = &self.analysis.mentions;
        let next = mentions.get(mentions.partition_point(|mention| mention.span.end < offset));
        next.filter(|mention| mention.span.start <= offset).copied()
    }

    fn declarations(&self, kinds: &[NameKind]) -> impl Iterator<Item = Mention> {
        self.analysis
            .mentions
            .iter()
            .copied()
            .filter(|mention| mention.declares && kinds.contains(&mention.kind))
    }

    pub(super) fn declaration(&self, mention: Mention) -> Option<Mention> {
        let kinds = match mention.kind {
            NameKind::Event => [NameKind::Action, NameKind::Instance],
            kind => [kind; 2],
        };
        self.declarations(&kinds)
            .find(|each| self.text[each.span.range()] == self.text[mention.span.range()])
    }

    pub(super) fn explain(&self, offset: usize) -> Option<(Span, String)> {
        if let Some(mention) = self.mention_at(offset) {
            let (name, kind) = (&self.text[mention.span.range()], self.declaration(mention)?.kind);
            let about = self.about(name, kind).map_or(String::new(), |about| format!(": {about}"));
            return Some((mention.span, format!("{} {name}{about}", noun(kind))));
        }
        let word = tokens(self.text)
            .find(|token| token.kind == TokenKind::Word && token.span.end >= offset)?;
        let (_, meaning) = KEYWORDS
            .iter()
            .find(|(keyword, _)| *keyword == word.text && word.span.start <= offset)?;
        Some((word.span, (*meaning).into()))
    }

    fn about(&self, name: &str, kind: NameKind) -> Option<String> {
        let program = self.analysis.program.as_ref()?;
        Some(match kind {
            NameKind::Variable => {
                let variable = program.variables.iter().find(|each| each.name == name)?;
                variable.range.map_or("idSet, at first empty".into(), |range| {
                    format!("{range}, at first {}", variable.initial)
                })
            }
            NameKind::Action => {
                let action = program.actions.iter().find(|each| each.name == name)?;
                let manner = match (action.broadcast, action.env) {
                    (true, true) => "a broadcast from the environment",
                    (true, false) => "a broadcast to all other processes",
                    (false, true) => "a rendezvous with the environment",
                    (false, false) => "a rendezvous between two processes",
                };
                format!(
                    "{manner}{}",
                    action.payload.map_or(String::new(), |range| format!(", carrying {range}"))
                )
            }
            NameKind::Instance => {
                let instance = program.instances.iter().find(|each| each.name == name)?;
                let kind = if instance.partition { "Partition" } else { "Consensus" };
                format!(
                    "a {kind} of cardinality {}",
                    instance.cardinality.values().iter().join(" or ")
                )
            }
            NameKind::Location => {
                let location = program.locations.iter().find(|each| each.name == name)?;
                let handlers = location.handlers.iter().map(|handler| handler.span).dedup();
                let triggers =
                    handlers.map(|span| format!("\n{}", quoted(self.text, span))).collect_vec();
                counted(triggers.len(), "handler") + &triggers[..triggers.len().min(12)].concat()
            }
            NameKind::Hole => {
                let hole = program.holes.iter().find(|each| each.name == name)?;
                format!("one of {}", hole.alternatives.iter().map(|each| &each.text).join(", "))
            }
            _ => return None,
        })
    }

    pub(super) fn suggest(&self, offset: usize) -> Vec<Completion> {
        let mut before =
            tokens(self.text).take_while(|token| token.span.start < offset).collect_vec();
        if before
            .last()
            .is_some_and(|last| last.kind == TokenKind::Comment && last.span.end >= offset)
        {
            return Vec::new();
        }
        before.pop_if(|last| last.kind == TokenKind::Word && last.span.end >= offset);
        let words =
            before.iter().filter(|token| token.kind != TokenKind::Comment).map(|token| token.text);
        let (kinds, keywords) = expected(&words.collect_vec());
        let names = self
            .declarations(kinds)
            .filter(|mention| !(mention.span.start..=mention.span.end).contains(&offset));
        let names = names.map(|mention| {
            (&self.text[mention.span.range()], class(mention.kind), noun(mention.kind))
        });
        let keywords = keywords.into_iter().map(|keyword| (keyword, TokenClass::Keyword, ""));
        let each = names.chain(keywords).unique_by(|&(label, ..)| label);
        each.map(|(label, class, detail)| Completion {
            label: label.into(),
            class,
            detail: detail.into(),
        })
        .collect()
    }
}

/// The kinds of name, and the keywords, that can follow these tokens.
fn expected(before: &[&str]) -> (&'static [NameKind], Vec<&'static str>) {
    use NameKind::*;
    match before {
        [.., "goto"] => (&[Location], vec![]),
        [.., "??"] => (&[Hole], vec![]),
        [.., "on"] => (&[], vec!["recv", "Partition", "Consensus", "_"]),
        [.., "recv" | "sendbr" | "sendrz", "("] => (&[Action], vec![]),
        [.., "Partition" | "Consensus", "<"] => (&[Instance], vec![]),
        [.., ">", "("] => (&[Instance, Variable], vec!["All"]),
        [.., "passive"] | [.., "passive", _, ","] => (&[Action, Instance], vec![]),
        [.., "."] => (&[], vec!["payload", "decVar", "sID", "winS", "loseS", "add", "remove"]),
        _ if before.contains(&"properties") => {
            (&[Location, Variable], vec!["atmost", "agree", "reachable"])
        }
        _ => (&[Variable, Action, Instance], [RESERVED, &["unit", "win", "lose"]].concat()),
    }
}
