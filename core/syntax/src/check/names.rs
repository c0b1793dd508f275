//! What each global name means, through Ivy's objects and module instances.

use orrery_logic::{Element, SortId, SymbolId};
use rustc_hash::FxHashMap;

use crate::editor::DeclarationId;

#[derive(Clone, Copy, Debug)]
pub enum Meaning {
    Sort(SortId),
    Symbol(SymbolId),
    Member(SortId, Element),
    Action(usize),
    Module(usize),
    /// A definition whose sorts are yet to be inferred from its body.
    Untyped,
    /// Its declaration has an error, which is reported.
    Broken,
}

#[derive(Clone, Copy, Debug)]
pub struct Entity {
    pub meaning: Meaning,
    pub declaration: DeclarationId,
}

/// One name may mean something in each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    Sorts,
    Values,
    Modules,
}

/// The default is the file's own scope, which is all that mypyvy has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ScopeId(usize);

#[derive(Clone, Debug, Default)]
struct Scope {
    parent: Option<ScopeId>,
    /// The full name of the object that owns what is declared here.
    object: String,
    /// A module's parameters, each with the name that it stands for in the parent.
    arguments: Vec<(String, String)>,
}

#[derive(Clone, Debug)]
pub struct Names {
    scopes: Vec<Scope>,
    spaces: [FxHashMap<String, Entity>; 3],
}

impl Default for Names {
    fn default() -> Self {
        Self { scopes: vec![Scope::default()], spaces: Default::default() }
    }
}

impl Names {
    /// The scope of an object, or of a module instance, which need not have a name.
    pub fn enter(
        &mut self,
        parent: ScopeId,
        name: Option<&str>,
        arguments: Vec<(String, String)>,
    ) -> ScopeId {
        let object = self.full_name(parent, name.unwrap_or("this"));
        self.scopes.push(Scope { parent: Some(parent), object, arguments });
        ScopeId(self.scopes.len() - 1)
    }

    /// The name that a declaration of `name` in `scope` introduces.
    pub fn full_name(&self, scope: ScopeId, name: &str) -> String {
        self.readings(scope, name).next().unwrap_or_default()
    }

    pub fn get(&self, space: Space, full_name: &str) -> Option<Entity> {
        self.spaces[space as usize].get(full_name).copied()
    }

    pub fn insert(&mut self, space: Space, full_name: String, entity: Entity) {
        self.spaces[space as usize].insert(full_name, entity);
    }

    pub fn find(&self, space: Space, scope: ScopeId, name: &str) -> Option<Entity> {
        self.readings(scope, name).find_map(|full_name| self.get(space, &full_name))
    }

    /// Every name of `space`, as it is written in `scope`.
    pub fn spellings(&self, space: Space, scope: ScopeId) -> impl Iterator<Item = &str> {
        let object = &self.scopes[scope.0].object;
        self.spaces[space as usize].keys().map(move |name| {
            name.strip_prefix(object).and_then(|rest| rest.strip_prefix('.')).unwrap_or(name)
        })
    }

    /// The full names that `name` could stand for, innermost first.
    fn readings(&self, scope: ScopeId, name: &str) -> impl Iterator<Item = String> {
        let mut name = name.to_owned();
        let outwards = std::iter::successors(Some(scope), |scope| self.scopes[scope.0].parent);
        outwards.filter_map(move |scope| {
            let Scope { object, arguments, .. } = &self.scopes[scope.0];
            let (head, rest) = name.split_at(name.find('.').unwrap_or(name.len()));
            if let Some((_, actual)) = arguments.iter().find(|(formal, _)| formal == head) {
                name = format!("{actual}{rest}");
                return None;
            }
            Some(match (head, object.as_str()) {
                ("this", "") => rest.trim_start_matches('.').to_owned(),
                ("this", _) => format!("{object}{rest}"),
                (_, "") => name.clone(),
                _ => format!("{object}.{name}"),
            })
        })
    }
}
