//! The syntax tree to a [`Program`], with the static checks. After an error a stand-in value keeps
//! the checks going, and the caller drops the program.

mod agreements;
mod expressions;
mod handlers;
mod holes;
mod properties;

use crate::limits::{DIAGNOSTICS, PAYLOAD_VALUES};
use crate::program::{Action, Cell, Location, Program, Range, Variable};
use crate::syntax::ast::{self, Name};
use orrery_logic::{Diagnostic, Span};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Space {
    Variable,
    Action,
    Instance,
    Location,
    Property,
    Hole,
}

impl Space {
    fn noun(self) -> &'static str {
        match self {
            Self::Variable => "variable",
            Self::Action => "action",
            Self::Instance => "agreement",
            Self::Location => "location",
            Self::Property => "property",
            Self::Hole => "hole",
        }
    }
}

struct Resolver<'a> {
    source: &'a str,
    tree: &'a ast::Program<'a>,
    program: Program,
    names: FxHashMap<(Space, &'a str), usize>,
    /// For each hole, the use that lists its alternatives.
    listings: Vec<Option<&'a ast::Hole<'a>>>,
    sketch_bytes: usize,
    /// Holds the value of every variable, and so every proposal.
    any_variable: Range,
    /// Unknown names before `.decVar` that were warned of already.
    aliases: FxHashSet<&'a str>,
    diagnostics: &'a mut Vec<Diagnostic>,
    errors: usize,
}

pub fn resolve<'a>(
    source: &'a str,
    tree: &'a ast::Program<'a>,
    diagnostics: &'a mut Vec<Diagnostic>,
) -> Program {
    let mut resolver = Resolver {
        source,
        tree,
        program: Program { name: tree.name.text.into(), ..Program::default() },
        names: FxHashMap::default(),
        listings: Vec::new(),
        sketch_bytes: 0,
        any_variable: Range { least: 0, greatest: 0 },
        aliases: FxHashSet::default(),
        diagnostics,
        errors: 0,
    };
    resolver.variables();
    resolver.actions();
    resolver.locations();
    resolver.holes();
    resolver.instances();
    resolver.handlers();
    resolver.properties();
    resolver.program
}

impl<'a> Resolver<'a> {
    fn report(&mut self, diagnostic: Diagnostic) {
        let error = diagnostic.is_error();
        let earlier = if error { self.errors } else { self.diagnostics.len() };
        if earlier < DIAGNOSTICS {
            self.diagnostics.push(diagnostic);
        }
        self.errors += usize::from(error);
    }

    fn error(&mut self, span: Span, message: impl Into<String>) {
        self.report(Diagnostic::error(span, message));
    }

    fn declare(&mut self, space: Space, name: Name<'a>, index: usize) {
        if *self.names.entry((space, name.text)).or_insert(index) != index {
            self.error(
                name.span,
                format!("the {} `{}` is declared twice", space.noun(), name.text),
            );
        }
    }

    fn known(&self, space: Space, name: Name<'a>) -> Option<usize> {
        self.names.get(&(space, name.text)).copied()
    }

    fn find(&mut self, space: Space, name: Name<'a>) -> Option<usize> {
        let found = self.known(space, name);
        if found.is_none() {
            self.unknown(&[space], name);
        }
        found
    }

    fn unknown(&mut self, spaces: &[Space], name: Name<'a>) {
        if self.errors < DIAGNOSTICS {
            let nouns: Vec<_> = spaces.iter().map(|space| space.noun()).collect();
            let message = format!("there is no {} named `{}`", nouns.join(" or "), name.text);
            let known = self.names.keys().filter(|key| spaces.contains(&key.0)).map(|key| key.1);
            self.report(Diagnostic::error(name.span, message).suggest(name.text, known));
        }
    }

    /// A variable that is an `idSet` if `set`, and an integer otherwise.
    fn variable(&mut self, name: Name<'a>, set: bool) -> Option<Cell> {
        let cell = self.find(Space::Variable, name)?;
        if self.program.variables[cell].range.is_none() != set {
            let [wanted, found] = if set { ["`idSet`", "integer"] } else { ["integer", "`idSet`"] };
            self.error(
                name.span,
                format!("expected an {wanted}, but `{}` is an {found}", name.text),
            );
            return None;
        }
        if set {
            self.program.identities.get_or_insert(name.span);
        }
        Some(cell)
    }

    fn variables(&mut self) {
        for (cell, &ast::Variable { name, range, initial }) in
            self.tree.variables.iter().enumerate()
        {
            self.declare(Space::Variable, name, cell);
            if let (Some(range), Some((value, span))) = (range, initial)
                && !range.values().contains(&value)
            {
                self.error(span, format!("{value} is outside `{range}`"));
            }
            if let Some(Range { least, greatest }) = range {
                self.any_variable.least = self.any_variable.least.min(least);
                self.any_variable.greatest = self.any_variable.greatest.max(greatest);
            }
            let initial = initial.map_or(range.map_or(0, |range| range.least), |(value, _)| value);
            self.program.variables.push(Variable { name: name.text.into(), range, initial });
        }
        self.program.cells = self.program.variables.len();
    }

    fn actions(&mut self) {
        for (id, &ast::Action { name, broadcast, env, payload }) in
            self.tree.actions.iter().enumerate()
        {
            self.declare(Space::Action, name, id);
            if payload.is_some_and(|range| range.size() > PAYLOAD_VALUES) {
                let message =
                    format!("this payload has more than the limit of {PAYLOAD_VALUES} values");
                self.error(name.span, message);
            }
            let name = name.text.into();
            self.program.actions.push(Action { name, broadcast, env, payload, sender: None });
        }
    }

    fn locations(&mut self) {
        let mut initial = None;
        for (id, location) in self.tree.locations.iter().enumerate() {
            let Name { text, span } = location.name;
            self.declare(Space::Location, location.name, id);
            self.program.locations.push(Location {
                name: text.into(),
                span,
                ..Location::default()
            });
            if location.initial && *initial.get_or_insert(id) != id {
                self.error(span, "only one location can be initial");
            }
        }
        if initial.is_none() {
            let name = self.tree.locations.first().map_or(self.tree.name, |first| first.name);
            let error = Diagnostic::error(name.span, "there is no initial location");
            self.report(
                error.hint("write `initial location` for the one in which processes start"),
            );
        }
        self.program.initial = initial.unwrap_or(0);
        self.program.locations.push(Location { name: "RangeError".into(), ..Location::default() });
    }
}

/// The cell in `slot`, which is made on first use.
fn allocate(slot: &mut Option<Cell>, cells: &mut usize) -> Cell {
    *slot.get_or_insert_with(|| {
        *cells += 1;
        *cells - 1
    })
}
