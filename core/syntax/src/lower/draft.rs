//! A signature under construction: in no order, and with symbols that may turn out unused.

use orrery_logic::{Definition, Expr, Role, Signature, SortId, Span, Symbol, SymbolId, Var};
use rustc_hash::FxHashMap;

use super::walk::{definitions_in, size};

/// The symbol that stands for each of these at some point of an action. Others stand for themselves.
pub type Versions = FxHashMap<SymbolId, SymbolId>;

#[derive(Clone, Debug, Default)]
pub struct Draft {
    pub signature: Signature,
    /// Terms built or visited so far, which the limit on expansion counts.
    pub work: usize,
    auxiliaries: FxHashMap<(Vec<Var>, Expr), SymbolId>,
}

impl Draft {
    /// An auxiliary symbol with this definition. Equal definitions get the same one.
    pub fn define(&mut self, name: &str, definition: Definition) -> SymbolId {
        self.work += size(&definition.body);
        let key = (definition.parameters.clone(), definition.body.clone());
        *self.auxiliaries.entry(key).or_insert_with(|| {
            self.signature.add_symbol(Symbol {
                name: name.to_owned(),
                arguments: definition.parameters.iter().map(|var| var.sort).collect(),
                result: self.signature.sort_of(&definition.body),
                role: Role::Auxiliary(definition),
                span: Span::default(),
            })
        })
    }

    /// A term equal to `value` that is cheap to repeat.
    pub fn share(&mut self, value: Expr) -> Expr {
        self.share_if_above(4, value)
    }

    pub fn share_if_above(&mut self, most: usize, value: Expr) -> Expr {
        if size(&value) <= most {
            return value;
        }
        let parameters = value.free_vars();
        let definition = Definition { parameters: parameters.clone(), body: value };
        applied(self.define("shared", definition), &parameters)
    }

    pub fn input(
        &mut self,
        name: &str,
        arguments: Vec<SortId>,
        result: SortId,
        span: Span,
    ) -> SymbolId {
        let name = name.to_owned();
        self.signature.add_symbol(Symbol { name, arguments, result, role: Role::Input, span })
    }

    /// An input with the name and sorts of `model`.
    pub fn input_like(&mut self, model: SymbolId) -> SymbolId {
        let Symbol { name, arguments, result, span, .. } = self.signature[model].clone();
        self.input(&name, arguments, result, span)
    }

    pub fn set_role(&mut self, symbol: SymbolId, role: Role) {
        self.signature.symbols[symbol.index()].role = role;
    }

    /// The definition that copies `symbol`.
    pub fn copy_of(&self, symbol: SymbolId) -> Definition {
        let parameters = parameters_of(&self.signature, symbol);
        Definition { body: applied(symbol, &parameters), parameters }
    }

    /// Makes `formulas` read `versions`, also through the definitions that they use.
    pub fn reread<'a>(
        &mut self,
        formulas: impl IntoIterator<Item = &'a mut Expr>,
        versions: &Versions,
    ) {
        let mut formulas: Vec<_> = formulas.into_iter().collect();
        let mut redefined = Versions::default();
        let renamed = |formula: &Expr, redefined: &Versions| {
            formula.rename_symbols(&mut |symbol| {
                *redefined.get(&symbol).or(versions.get(&symbol)).unwrap_or(&symbol)
            })
        };
        for symbol in definitions_in(&self.signature, formulas.iter().map(|formula| &**formula)) {
            let Some(Definition { parameters, body }) = self.signature[symbol].definition() else {
                continue;
            };
            self.work += size(body);
            let current = renamed(body, &redefined);
            if current != *body && !versions.contains_key(&symbol) {
                let definition = Definition { parameters: parameters.clone(), body: current };
                let name = self.signature[symbol].name.clone();
                redefined.insert(symbol, self.define(&name, definition));
            }
        }
        for formula in &mut formulas {
            self.work += size(formula);
            **formula = renamed(formula, &redefined);
        }
    }

    pub fn read(&mut self, formula: &Expr, versions: &Versions) -> Expr {
        let mut formula = formula.clone();
        self.reread([&mut formula], versions);
        formula
    }

    /// What `formulas` read, directly or through definitions, in ascending order.
    pub fn symbols_read<'a>(
        &mut self,
        formulas: impl IntoIterator<Item = &'a Expr>,
    ) -> Vec<SymbolId> {
        let formulas: Vec<_> = formulas.into_iter().collect();
        let read = self.signature.symbols_read(formulas.iter().copied());
        let definitions = read.iter().filter_map(|&symbol| self.signature[symbol].definition());
        self.work += definitions.map(|definition| size(&definition.body)).sum::<usize>();
        read
    }
}

pub fn applied(symbol: SymbolId, parameters: &[Var]) -> Expr {
    Expr::apply(symbol, parameters.iter().map(Expr::from))
}

/// A variable for each argument of `symbol`, named after its sort: `N0, N1, V2`.
pub fn parameters_of(signature: &Signature, symbol: SymbolId) -> Vec<Var> {
    let named = |(position, &sort): (usize, &SortId)| {
        let initial = signature[sort].name.chars().find(char::is_ascii_alphabetic).unwrap_or('X');
        Var::new(format!("{}{position}", initial.to_ascii_uppercase()), sort)
    };
    signature[symbol].arguments.iter().enumerate().map(named).collect()
}
