//! Names and sorts: everything that a file has declared, and the checking of terms against it.

mod apply;
mod checker;
mod names;
mod sorts;
mod term;

use orrery_logic::{Diagnostic, Role, Sort, SortId, SortKind, Span, Symbol, SymbolId};
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::checker::{Call, Checker, Conjunct, Local, Setting, States};
pub use self::names::{Entity, Meaning, Names, ScopeId, Space};
use crate::ast::Name;
use crate::editor::{Index, TokenClass};
use crate::lower::{Draft, definitions_below};
use crate::parser::Parser;
use crate::report::{Attempt, Report, Reported};
use crate::{Dialect, Language, limits};

#[derive(Clone, Debug)]
pub struct Context {
    pub dialect: Dialect,
    pub report: Report,
    pub names: Names,
    pub index: Index,
    pub draft: Draft,
    /// The sorts of each Ivy action's parameters and results.
    pub callables: Vec<(Vec<SortId>, Vec<SortId>)>,
    /// How many states a mypyvy symbol speaks of, where that is not zero.
    pub states: FxHashMap<SymbolId, States>,
    /// The symbol for each one-state mypyvy symbol's value after a transition.
    pub twins: FxHashMap<SymbolId, SymbolId>,
    /// The inverse of `twins`.
    pub originals: FxHashMap<SymbolId, SymbolId>,
    unparsed: FxHashSet<String>,
}

impl Context {
    pub fn new(parser: Parser) -> Self {
        Self {
            dialect: parser.dialect,
            report: parser.report,
            unparsed: parser.unparsed,
            names: Names::default(),
            index: Index::default(),
            draft: Draft::default(),
            callables: Vec::new(),
            states: FxHashMap::default(),
            twins: FxHashMap::default(),
            originals: FxHashMap::default(),
        }
    }

    pub fn language(&self) -> Language {
        self.dialect.language()
    }

    /// Counts `work` towards the limit on expansion, and fails once that is passed.
    pub fn spend(&mut self, work: usize, span: Span) -> Attempt<()> {
        self.draft.work += work;
        if self.draft.work <= limits::EXPANSION {
            return Ok(());
        }
        if !self.report.has_errors() {
            let what = "with modules, calls and definitions expanded, the number of terms";
            self.report.past_limit(span, what, limits::EXPANSION);
        }
        Err(Reported)
    }

    /// Gives `name` its meaning, unless it has one. Only an untyped definition is declared twice.
    pub fn declare(&mut self, space: Space, name: &Name, meaning: Meaning, detail: String) {
        let Name { text, span } = name;
        if let Some(earlier) = self.names.get(space, text)
            && !matches!(earlier.meaning, Meaning::Untyped)
        {
            let line = self.report.line(self.index[earlier.declaration].span.start);
            let hint = format!("the other declaration is on line {line}");
            self.report.hinted(*span, format!("`{text}` is declared twice"), hint);
            return;
        }
        let class = match meaning {
            Meaning::Sort(_) => TokenClass::Sort,
            Meaning::Action(_) | Meaning::Module(_) => TokenClass::Action,
            _ => TokenClass::Symbol,
        };
        let declaration = self.index.declare(name, class, detail);
        self.names.insert(space, text.clone(), Entity { meaning, declaration });
    }

    pub fn declare_sort(&mut self, name: &Name, kind: SortKind) -> SortId {
        let mut detail = format!("{} {}", self.language().sort_word(), name.text);
        if let SortKind::Enumerated(members) = &kind {
            detail += &format!(" = {{{}}}", members.join(", "));
        }
        if name.text == "bool" {
            self.report.error(name.span, "`bool` is built in, and cannot be declared");
        }
        let sort = Sort { name: name.text.clone(), kind, span: name.span };
        let sort = self.draft.signature.add_sort(sort);
        self.declare(Space::Sorts, name, Meaning::Sort(sort), detail);
        sort
    }

    /// `keyword` is how the file declares it, for the editor to show.
    pub fn declare_symbol(&mut self, keyword: &str, symbol: Symbol) -> SymbolId {
        let name = Name { text: symbol.name.clone(), span: symbol.span };
        let detail = self.describe(keyword, &symbol);
        let symbol = self.draft.signature.add_symbol(symbol);
        self.declare(Space::Values, &name, Meaning::Symbol(symbol), detail);
        symbol
    }

    /// Settles an untyped definition, now that its body has been checked.
    pub fn declare_inferred(
        &mut self,
        keyword: &str,
        name: &Name,
        role: Attempt<Role>,
    ) -> Attempt<SymbolId> {
        let Ok(Role::Derived(definition) | Role::Auxiliary(definition)) = &role else {
            self.declare(Space::Values, name, Meaning::Broken, format!("{keyword} {}", name.text));
            return Err(Reported);
        };
        let arguments = definition.parameters.iter().map(|var| var.sort).collect();
        let result = self.draft.signature.sort_of(&definition.body);
        Ok(self.declare_symbol(keyword, symbol(name, arguments, result, role?)))
    }

    pub fn refuse_recursion(&mut self) {
        let signature = &self.draft.signature;
        if let Err(symbol) = definitions_below(signature, signature.symbol_ids()) {
            let Symbol { name, span, .. } = &signature[symbol];
            self.report.refuse(*span, &format!("recursive definitions (`{name}`)"));
        }
    }

    /// These names lack a meaning because of an error that is reported already.
    pub fn excuse(&mut self, names: impl IntoIterator<Item = String>) {
        self.unparsed.extend(names);
    }

    /// A parameter or a local variable, which names can reach within `visible`.
    pub fn local(&mut self, id: SymbolId, visible: Span) -> Local {
        let symbol = &self.draft.signature[id];
        let name = Name { text: symbol.name.clone(), span: symbol.span };
        let detail = self.describe("", symbol).trim_start().to_owned();
        let declaration = self.index.declare_local(&name, detail, visible);
        (name.text, Entity { meaning: Meaning::Symbol(id), declaration })
    }

    /// A transition is a macro to the checker, but an action to whoever reads the file.
    pub fn mark_as_action(&mut self, name: &Name) {
        if let Some(entity) = self.names.get(Space::Values, &name.text) {
            self.index[entity.declaration].class = TokenClass::Action;
        }
    }

    /// For a name in text that did not parse, where no mention was recorded.
    pub fn class_of_global(&self, name: &str) -> Option<TokenClass> {
        let found =
            [Space::Values, Space::Sorts].into_iter().find_map(|space| self.names.get(space, name));
        found.map(|entity| self.index[entity.declaration].class)
    }

    fn describe(&self, keyword: &str, symbol: &Symbol) -> String {
        let sort = |sort: &SortId| self.draft.signature[*sort].name.as_str();
        let mut text = format!("{keyword} {}", symbol.name);
        if !symbol.arguments.is_empty() {
            let arguments: Vec<_> = symbol.arguments.iter().map(sort).collect();
            text += &format!("({})", arguments.join(", "));
        }
        if !symbol.is_relation() || matches!(keyword, "" | "individual" | "var" | "function") {
            text += &format!(": {}", sort(&symbol.result));
        }
        text
    }

    pub fn sort(&mut self, scope: ScopeId, name: &Name) -> Attempt<SortId> {
        if self.names.find(Space::Sorts, scope, &name.text).is_none() {
            match self.names.full_name(scope, &name.text).rsplit('.').next() {
                Some("bool") => return Ok(SortId::BOOL),
                Some("int" | "nat") => {
                    return Err(self
                        .report
                        .refuse(name.span, &format!("integers (`{}`)", name.text)));
                }
                _ => {}
            }
        }
        match self.resolve(Space::Sorts, scope, name, &[])? {
            Meaning::Sort(sort) => Ok(sort),
            _ => Err(Reported),
        }
    }

    /// What `name` means here. `nearby` are the local names that a misspelling could be of.
    pub fn resolve(
        &mut self,
        space: Space,
        scope: ScopeId,
        name: &Name,
        nearby: &[&str],
    ) -> Attempt<Meaning> {
        if let Some(entity) = self.names.find(space, scope, &name.text) {
            self.index.refer(name.span, entity.declaration);
            return Ok(entity.meaning);
        }
        if self.report.is_full() || name.text.split('.').any(|part| self.unparsed.contains(part)) {
            return Err(Reported);
        }
        let (what, builtin): (_, &[&str]) = match space {
            Space::Sorts => (self.language().sort_word(), &["bool"]),
            Space::Values => ("name", &["true", "false"]),
            Space::Modules => ("module", &[]),
        };
        let known = self.names.spellings(space, scope).chain(nearby.iter().chain(builtin).copied());
        let mut error = Diagnostic::error(name.span, format!("unknown {what} `{}`", name.text))
            .suggest(&name.text, known);
        if error.hints.is_empty() {
            error.hints.extend(self.advice_on_unknown(space, scope, &name.text));
        }
        Err(self.report.add(error))
    }

    fn advice_on_unknown(&self, space: Space, scope: ScopeId, name: &str) -> Option<String> {
        let word = self.language().sort_word();
        let is_inside = |full: &&str| full.rsplit_once('.').is_some_and(|(_, last)| last == name);
        if let Some(full) = self.names.spellings(space, scope).filter(is_inside).min() {
            return Some(format!("did you mean `{full}`?"));
        }
        match space {
            Space::Sorts => Some(format!("declare it with `{word} {name}`")),
            Space::Values if self.names.find(Space::Sorts, scope, name).is_some() => {
                Some(format!("`{name}` is a {word}, not a value"))
            }
            Space::Values if name.starts_with(|c: char| c.is_ascii_uppercase()) => {
                Some("only a name with no lower-case letter ranges over its whole sort".into())
            }
            Space::Values if name.len() <= 2 => {
                Some(format!("to speak of every element, write `{}`", name.to_uppercase()))
            }
            Space::Values | Space::Modules => None,
        }
    }

    /// Ivy's `<` or a numeral, which exist on every sort as soon as they are used.
    pub fn overload(&mut self, symbol: Symbol) -> SymbolId {
        match self.names.get(Space::Values, &symbol.name) {
            Some(Entity { meaning: Meaning::Symbol(known), .. }) => known,
            _ => self.declare_symbol("built-in", symbol),
        }
    }

    pub fn less_than(&mut self, sort: SortId, span: Span) -> SymbolId {
        let name = Name { text: format!("{}.<", self.draft.signature[sort].name), span };
        self.overload(symbol(&name, vec![sort, sort], SortId::BOOL, Role::Immutable))
    }
}

pub fn symbol(name: &Name, arguments: Vec<SortId>, result: SortId, role: Role) -> Symbol {
    Symbol { name: name.text.clone(), arguments, result, role, span: name.span }
}
