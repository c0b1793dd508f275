//! A whole protocol as a file that reads back with the same behaviour.

use orrery_logic::{
    Action, Claim, Definition, Expr, PropertyKind, Protocol, Role, Signature, SortKind, Symbol,
    SymbolId, Var,
};
use rustc_hash::FxHashSet;

use super::formula::{Notation, print_as_is};
use crate::lower::{applied, expand, parameters_of};
use crate::{Language, ivy};

/// What the protocol has that cannot be written in the language asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Inexpressible(pub &'static str);

pub(super) type Printed<T = ()> = Result<T, Inexpressible>;

/// In the current dialect of `language`. Names change only where they would not be valid there.
pub fn print_protocol(protocol: &Protocol, language: Language) -> Result<String, Inexpressible> {
    if protocol.automaton.is_some() || protocol.theorems.len() + protocol.trace_queries.len() > 0 {
        return Err(Inexpressible("theorems, trace blocks and phase automata"));
    }
    let signature = protocol.signature.clone();
    let mut writer = Writer { language, signature, taken: FxHashSet::default(), lines: Vec::new() };
    writer.name_vocabulary();
    match language {
        Language::Ivy => writer.ivy(protocol)?,
        Language::Mypyvy => writer.mypyvy(protocol)?,
    }
    writer.lines.push(String::new());
    for property in &protocol.properties {
        let is_safety = language == Language::Mypyvy && property.kind == PropertyKind::Safety;
        writer.claim(if is_safety { "safety" } else { "invariant" }, &property.claim)?;
    }
    Ok(writer.lines.join("\n") + "\n")
}

pub(super) struct Writer {
    language: Language,
    /// With the names that are printed.
    pub signature: Signature,
    pub taken: FxHashSet<String>,
    pub lines: Vec<String>,
}

impl Writer {
    pub fn fresh_name(&mut self, wanted: &str) -> String {
        let mut base =
            wanted.replace('<', "less").replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        if !base.starts_with(|c: char| c.is_ascii_lowercase()) {
            base.insert(0, 'x');
        }
        let dialect = self.language.current_dialect();
        let is_reserved = |name: &str| {
            dialect.is_keyword(name)
                || ivy::refused_feature(name).is_some()
                || matches!(name, "bool" | "int")
        };
        let mut names =
            [base.clone()].into_iter().chain((1..).map(|suffix| format!("{base}{suffix}")));
        names.find(|name| !is_reserved(name) && self.taken.insert(name.clone())).unwrap_or_default()
    }

    pub fn rename(&mut self, symbol: SymbolId) {
        let wanted = self.signature[symbol].name.clone();
        self.signature.symbols[symbol.index()].name = self.fresh_name(&wanted);
    }

    fn name_vocabulary(&mut self) {
        let mut sorts = std::mem::take(&mut self.signature.sorts);
        for sort in &mut sorts[1..] {
            sort.name = self.fresh_name(&sort.name);
        }
        // A sort and a symbol may share a name.
        self.taken.clear();
        for sort in &mut sorts {
            if let SortKind::Enumerated(members) = &mut sort.kind {
                members.iter_mut().for_each(|member| *member = self.fresh_name(member));
            }
        }
        self.signature.sorts = sorts;
        self.signature.vocabulary().collect::<Vec<_>>().into_iter().for_each(|id| self.rename(id));
    }

    pub fn text(&self, formula: &Expr) -> String {
        print_as_is(formula, &self.signature, Notation::Source(self.language.current_dialect()))
    }

    pub fn expanded(&self, formula: &Expr) -> Printed<String> {
        let formula = expand(formula, &self.signature);
        Ok(self.text(&formula.ok_or(Inexpressible("shared terms too large to write out"))?))
    }

    pub fn claim(&mut self, keyword: &str, claim: &Claim) -> Printed {
        let is_label = claim.name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        let label =
            if is_label { format!(" [{}]", self.fresh_name(&claim.name)) } else { String::new() };
        self.lines.push(format!("{keyword}{label} {}", self.expanded(&claim.formula)?));
        Ok(())
    }

    /// `n:node, v:value`.
    pub fn inputs(&self, inputs: &[SymbolId]) -> String {
        let typed = |&input: &SymbolId| {
            let Symbol { name, result, .. } = &self.signature[input];
            format!("{name}:{}", self.signature[*result].name)
        };
        inputs.iter().map(typed).collect::<Vec<_>>().join(", ")
    }

    /// The parameters of `symbol` under standard names, and `definition`'s value at them.
    pub fn at_parameters(&self, symbol: SymbolId, definition: &Definition) -> (Vec<Var>, Expr) {
        let parameters = parameters_of(&self.signature, symbol);
        let value = definition.instantiate(&parameters.iter().map(Expr::from).collect::<Vec<_>>());
        (parameters, value)
    }

    /// `forall X. symbol(X) = value`.
    pub fn equation(&self, symbol: SymbolId, definition: &Definition) -> Expr {
        let (parameters, value) = self.at_parameters(symbol, definition);
        Expr::forall(parameters.clone(), Expr::equal(applied(symbol, &parameters), value))
    }

    /// A new symbol with the sorts of `symbol`.
    pub fn alias(&mut self, symbol: SymbolId, name: String) -> SymbolId {
        let alias = Symbol { name, role: Role::Input, ..self.signature[symbol].clone() };
        self.signature.add_symbol(alias)
    }

    /// Runs `write` with the inputs of `action` named apart from everything else.
    pub fn within(&mut self, action: &Action, write: impl FnOnce(&mut Self) -> Printed) -> Printed {
        let outer = self.taken.clone();
        action.parameters.iter().chain(&action.choices).for_each(|&input| self.rename(input));
        write(self)?;
        self.taken = outer;
        Ok(())
    }
}
