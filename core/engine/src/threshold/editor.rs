//! Highlighting, hovers and completions.

use std::collections::HashMap;

use itertools::Itertools;
use orrery_api::{Completion, TokenClass};
use orrery_logic::Span;
use orrery_threshold::{Symbol, SymbolKind, Token, one_line, tokens};

use super::Threshold;

const KEYWORDS: [(&str, &str); 12] = [
    ("PARAMETERS", "Natural numbers that are fixed for a run, such as n, t and f."),
    ("PARAMETER_RELATION", "A condition that the parameters satisfy, such as 3*t < n."),
    ("LAYERS", "The layers in order. The last name says where the loop returns to."),
    ("STATES", "States, each named with its layer, such as R.0."),
    ("CASE", "The rules of these states. A process takes any rule whose guard holds, or stops."),
    ("IF", "A guard, over the parameters and the counters of this layer."),
    ("THEN", "The state of the next layer that the rule leads to."),
    ("WITH", "Names conditions, for the properties up to the next WITH."),
    ("VERIFY", "A property in LTL, which every run must satisfy from its first layer on."),
    ("EDGE", "EDGE(a, b) is the number of processes that go from a to b."),
    ("TRUE", "Always holds."),
    ("FALSE", "Never holds."),
];

const TEMPORAL_OPERATORS: [(&str, &str); 4] = [
    ("F", "Eventually: in this layer or a later one."),
    ("G", "Always: in this layer and every later one."),
    ("X", "In the next layer, which need not be the next round."),
    ("U", "Until: the right side comes to hold, and the left holds before that."),
];

fn class_of(kind: SymbolKind) -> TokenClass {
    match kind {
        SymbolKind::Parameter(_) => TokenClass::Variable,
        SymbolKind::Layer(_) => TokenClass::Sort,
        SymbolKind::State { .. } => TokenClass::Symbol,
        SymbolKind::Predicate { .. } => TokenClass::Action,
    }
}

fn is_temporal(token: Token) -> bool {
    matches!(token, Token::Eventually | Token::Always | Token::Next | Token::Until)
}

impl Threshold<'_> {
    pub(super) fn highlights(&self) -> Vec<(Span, TokenClass)> {
        let symbols = &self.analysis.symbols;
        let known: HashMap<_, _> = self.analysis.mentions.iter().copied().collect();
        let mut previous = Token::End;
        let classed = tokens(self.text).filter_map(|(token, span)| {
            let follows_verify = std::mem::replace(&mut previous, token) == Token::Verify;
            let class = match (token, known.get(&span)) {
                (_, Some(&symbol)) => class_of(symbols[symbol].kind),
                (Token::Identifier, _) if follows_verify => TokenClass::Label,
                (Token::Identifier, _) => TokenClass::Variable,
                (Token::Name, _) => TokenClass::Symbol,
                (Token::Number, _) => TokenClass::Number,
                (Token::Comment, _) => TokenClass::Comment,
                (Token::Invalid | Token::Colon | Token::Comma | Token::Open | Token::Close, _) => {
                    return None;
                }
                _ if self.text[span.range()].starts_with(char::is_alphabetic) => {
                    TokenClass::Keyword
                }
                _ => TokenClass::Operator,
            };
            Some((span, class))
        });
        classed.collect()
    }

    pub(super) fn explain(&self, offset: usize) -> Option<(Span, String)> {
        if let Some((span, symbol)) = self.analysis.symbol_at(offset) {
            return Some((
                span,
                format!("{} {}: {}", symbol.kind.noun(), symbol.name, self.about(symbol)),
            ));
        }
        let (token, span) = tokens(self.text).find(|(_, span)| span.range().contains(&offset))?;
        let words = if is_temporal(token) { &TEMPORAL_OPERATORS[..] } else { &KEYWORDS };
        let (_, meaning) = words.iter().find(|(word, _)| *word == &self.text[span.range()])?;
        Some((span, (*meaning).into()))
    }

    fn about(&self, symbol: &Symbol) -> String {
        match (symbol.kind, &self.analysis.model) {
            (SymbolKind::Predicate { definition, .. }, _) => {
                one_line(&self.text[definition.range()])
            }
            (SymbolKind::Parameter(_), Some(model)) if !model.relation_text.is_empty() => {
                format!("a natural number, where {}", model.relation_text)
            }
            (SymbolKind::Parameter(_), _) => "a natural number".into(),
            (SymbolKind::Layer(layer), Some(model)) => {
                let states = model.layers[layer].states.iter().map(|state| &state.name).join(", ");
                format!("{{{states}}}, followed by {}", model.after(layer).name)
            }
            (SymbolKind::Layer(_), None) => "true at its own positions of a run".into(),
            (SymbolKind::State { layer, index }, model) => {
                let targets = model.iter().flat_map(|model| {
                    let edges = model.layers[layer].edges.iter().filter(|edge| edge.from == index);
                    edges.map(|edge| &*model.ends(layer, edge).1.name)
                });
                match &*targets.collect_vec().join(", ") {
                    "" => "counts the processes that ever reach it".into(),
                    targets => {
                        format!("counts the processes that ever reach it; leads to {targets}")
                    }
                }
            }
        }
    }

    pub(super) fn suggestions(&self, offset: usize) -> Vec<Completion> {
        let (mut item, mut predicates_from) = (Token::End, 0);
        for (token, span) in tokens(self.text).take_while(|(_, span)| span.start < offset) {
            match token {
                Token::Comment if offset <= span.end => return Vec::new(),
                Token::With => (item, predicates_from) = (token, span.start),
                _ if token.starts_item() => item = token,
                _ => {}
            }
        }
        let in_property = item == Token::Verify;
        let symbols = self.analysis.symbols.iter().filter(|symbol| match symbol.kind {
            SymbolKind::Parameter(_) => !in_property,
            SymbolKind::State { .. } => matches!(item, Token::Case | Token::With),
            SymbolKind::Layer(_) => in_property,
            SymbolKind::Predicate { .. } => {
                in_property && (predicates_from..offset).contains(&symbol.span.start)
            }
        });
        let symbols = symbols.map(|symbol| Completion {
            label: symbol.name.clone(),
            class: class_of(symbol.kind),
            detail: symbol.kind.noun().into(),
        });
        let words = KEYWORDS.iter().chain(TEMPORAL_OPERATORS.iter().filter(|_| in_property));
        let words = words.map(|&(word, meaning)| Completion {
            label: word.into(),
            class: TokenClass::Keyword,
            detail: meaning.into(),
        });
        symbols.chain(words).collect()
    }
}
