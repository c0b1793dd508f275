//! The names in force, and the record of where each is mentioned.

use orrery_logic::{Diagnostic, Span};
use rustc_hash::FxHashMap;

pub type Checked<T> = Result<T, Diagnostic>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SymbolKind {
    Parameter(usize),
    Layer(usize),
    State {
        layer: usize,
        index: usize,
    },
    /// `definition` is the span of its condition.
    Predicate {
        layer: usize,
        definition: Span,
    },
}

#[derive(Clone, Debug)]
pub struct Symbol {
    pub name: String,
    pub kind: SymbolKind,
    pub span: Span,
}

impl SymbolKind {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Parameter(_) => "parameter",
            Self::Layer(_) => "layer",
            Self::State { .. } => "state",
            Self::Predicate { .. } => "predicate",
        }
    }
}

#[derive(Default)]
pub struct Scope<'a> {
    pub source: &'a str,
    pub symbols: Vec<Symbol>,
    pub mentions: Vec<(Span, usize)>,
    /// Layers have names of their own: a layer and a parameter never stand in the same place.
    layers: FxHashMap<&'a str, usize>,
    others: FxHashMap<&'a str, usize>,
}

impl<'a> Scope<'a> {
    pub fn new(source: &'a str) -> Self {
        Self { source, ..Self::default() }
    }

    pub fn text(&self, span: Span) -> &'a str {
        &self.source[span.range()]
    }

    pub fn declare(&mut self, span: Span, kind: SymbolKind) -> Checked<()> {
        self.declare_as(self.text(span), span, kind)
    }

    pub fn declare_as(&mut self, name: &'a str, span: Span, kind: SymbolKind) -> Checked<()> {
        let names = match kind {
            SymbolKind::Layer(_) => &mut self.layers,
            _ => &mut self.others,
        };
        if let Some(&earlier) = names.get(name) {
            let noun = self.symbols[earlier].kind.noun();
            return Err(Diagnostic::error(span, format!("`{name}` is already a {noun}")));
        }
        names.insert(name, self.symbols.len());
        self.mentions.push((span, self.symbols.len()));
        self.symbols.push(Symbol { name: name.into(), kind, span });
        Ok(())
    }

    /// Ends the predicates of the last `WITH`, which are the latest symbols.
    pub fn forget_predicates(&mut self) {
        for symbol in self.symbols.iter().rev() {
            let is_predicate = matches!(symbol.kind, SymbolKind::Predicate { .. });
            if !is_predicate || self.others.remove(&*symbol.name).is_none() {
                break;
            }
        }
    }

    pub fn known_layer(&mut self, span: Span) -> Option<usize> {
        let symbol = *self.layers.get(self.text(span))?;
        self.mentions.push((span, symbol));
        let SymbolKind::Layer(layer) = self.symbols[symbol].kind else { unreachable!() };
        Some(layer)
    }

    pub fn layer(&mut self, span: Span) -> Checked<usize> {
        self.known_layer(span).ok_or_else(|| self.unknown(span, "layer"))
    }

    /// The layer with which the name of a new state or predicate begins.
    pub fn layer_of_name(&mut self, name: Span) -> Checked<usize> {
        let dot = self.text(name).find('.').expect("a name has a dot");
        let layer = self.layer(Span::new(name.start, name.start + dot))?;
        self.mentions.pop();
        Ok(layer)
    }

    pub fn parameter(&mut self, span: Span) -> Checked<usize> {
        match self.mention(span) {
            Some(SymbolKind::Parameter(index)) => Ok(index),
            _ => Err(self.unknown(span, "parameter")),
        }
    }

    /// Its layer, and its index there.
    pub fn state(&mut self, span: Span) -> Checked<(usize, usize)> {
        match self.mention(span) {
            Some(SymbolKind::State { layer, index }) => Ok((layer, index)),
            _ => Err(self.unknown(span, "state")),
        }
    }

    /// The span of its condition.
    pub fn predicate(&mut self, span: Span) -> Checked<Span> {
        match self.mention(span) {
            Some(SymbolKind::Predicate { definition, .. }) => Ok(definition),
            _ => Err(self.unknown(span, "predicate")),
        }
    }

    fn mention(&mut self, span: Span) -> Option<SymbolKind> {
        let symbol = *self.others.get(self.text(span))?;
        self.mentions.push((span, symbol));
        Some(self.symbols[symbol].kind)
    }

    fn unknown(&self, span: Span, noun: &str) -> Diagnostic {
        let name = self.text(span);
        let Some(other) = self.symbols.iter().find(|symbol| symbol.name == name) else {
            let known = self.symbols.iter().filter(|symbol| symbol.kind.noun() == noun);
            return Diagnostic::error(span, format!("there is no {noun} `{name}`"))
                .suggest(name, known.map(|symbol| &*symbol.name));
        };
        let other = other.kind.noun();
        let error = Diagnostic::error(span, format!("`{name}` is a {other}, not a {noun}"));
        match (other, noun) {
            ("predicate", "predicate") => {
                Diagnostic::error(span, format!("the predicate `{name}` is not in force here"))
                    .hint("a predicate lasts from its WITH to the next one")
            }
            ("state" | "parameter", "predicate" | "layer") => {
                error.hint(format!("name a condition such as `{name} > 0` in a WITH block"))
            }
            _ => error,
        }
    }
}
