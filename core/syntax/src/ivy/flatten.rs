//! Expands objects and module instances into one list of declarations, each in its scope.

use orrery_logic::limits::NESTING;
use rustc_hash::FxHashSet;

use super::ast::{Declaration, Module};
use crate::ast::Name;
use crate::check::{Context, Meaning, ScopeId, Space};
use crate::limits;
use crate::report::{Attempt, counted};

/// What a declaration counts towards the limit on expansion, apart from its terms.
const DECLARATION_WORK: usize = 10;

#[derive(Clone, Copy, Default)]
pub struct Site {
    pub scope: ScopeId,
    /// Inside a trusted isolate, where what an action promises is taken on trust.
    pub is_trusted: bool,
}

#[derive(Default)]
pub struct Flat<'a> {
    pub declarations: Vec<(Site, &'a Declaration)>,
    /// Each module argument, in the scope where it is written, and the parameter that it is for.
    arguments: Vec<(ScopeId, &'a Name, &'a Name)>,
    objects: FxHashSet<&'a str>,
    modules: Vec<&'a Module>,
    depth: usize,
}

impl<'a> Flat<'a> {
    pub fn new(context: &mut Context, file: &'a [Declaration]) -> Self {
        let mut flat = Self::default();
        if flat.add(context, file, Site::default()).is_err() {
            flat.declarations.clear();
            flat.arguments.clear();
        }
        flat
    }

    /// Fails past a limit.
    fn add(&mut self, context: &mut Context, body: &'a [Declaration], site: Site) -> Attempt<()> {
        for declaration in body {
            if let Declaration::Module(module) = declaration {
                let name = site.qualify(context, &module.name);
                let parameters: Vec<_> =
                    module.parameters.iter().map(|p| p.text.as_str()).collect();
                let detail = format!("module {}({})", name.text, parameters.join(", "));
                context.declare(Space::Modules, &name, Meaning::Module(self.modules.len()), detail);
                self.modules.push(module);
            }
        }
        for declaration in body {
            context.draft.work += DECLARATION_WORK;
            match declaration {
                Declaration::Instance { name, module, arguments } => {
                    self.objects.extend(name.iter().map(|name| name.text.as_str()));
                    self.instantiate(context, site, name.as_ref(), (module, arguments))?;
                }
                Declaration::Object { name, is_trusted, body } => {
                    let name = name.as_ref().map(|name| name.text.as_str());
                    self.objects.extend(name);
                    let scope = context.names.enter(site.scope, name, Vec::new());
                    self.inside(
                        context,
                        body,
                        Site { scope, is_trusted: site.is_trusted || *is_trusted },
                    )?;
                }
                _ => self.declarations.push((site, declaration)),
            }
        }
        Ok(())
    }

    fn inside(
        &mut self,
        context: &mut Context,
        body: &'a [Declaration],
        site: Site,
    ) -> Attempt<()> {
        self.depth += 1;
        let result = self.add(context, body, site);
        self.depth -= 1;
        result
    }

    fn instantiate(
        &mut self,
        context: &mut Context,
        site: Site,
        name: Option<&Name>,
        (module, arguments): (&Name, &'a [Name]),
    ) -> Attempt<()> {
        context.spend(self.depth, module.span)?;
        if self.depth >= NESTING {
            return Err(context.report.past_limit(module.span, "the nesting of modules", NESTING));
        }
        let Ok(Meaning::Module(index)) = context.resolve(Space::Modules, site.scope, module, &[])
        else {
            context.excuse(name.map(|name| name.text.clone()));
            return Ok(());
        };
        let Module { parameters, body, .. } = self.modules[index];
        if parameters.len() != arguments.len() {
            let wanted = counted(parameters.len(), "argument");
            let message = format!("`{}` takes {wanted}, not {}", module.text, arguments.len());
            context.report.error(module.span, message);
            context.excuse(parameters.iter().map(|parameter| parameter.text.clone()));
        }
        let pairs = parameters.iter().zip(arguments);
        self.arguments.extend(pairs.clone().map(|(formal, actual)| (site.scope, actual, formal)));
        let bindings = pairs.map(|(formal, actual)| (formal.text.clone(), actual.text.clone()));
        let scope =
            context.names.enter(site.scope, name.map(|n| n.text.as_str()), bindings.collect());
        self.inside(context, body, Site { scope, ..site })
    }

    /// Blames a misspelt argument where it is written, and not at each use inside the module.
    pub fn check_arguments(&self, context: &mut Context) {
        for &(scope, actual, formal) in &self.arguments {
            let spaces = [Space::Sorts, Space::Values, Space::Modules];
            let space =
                spaces.into_iter().find(|&s| context.names.find(s, scope, &actual.text).is_some());
            let full = context.names.full_name(scope, &actual.text);
            let last = full.rsplit('.').next().unwrap_or_default();
            if space.is_none() && (self.objects.contains(last) || last == "bool") {
                continue;
            }
            let sorts: Vec<_> = match space {
                None if !context.report.is_full() => {
                    context.names.spellings(Space::Sorts, scope).map(str::to_owned).collect()
                }
                _ => Vec::new(),
            };
            let sorts: Vec<_> = sorts.iter().map(String::as_str).collect();
            if context.resolve(space.unwrap_or(Space::Values), scope, actual, &sorts).is_err() {
                context.excuse([formal.text.clone()]);
            }
        }
    }
}

impl Site {
    /// The full name that a declaration here introduces.
    pub fn qualify(self, context: &mut Context, name: &Name) -> Name {
        let mut text = context.names.full_name(self.scope, &name.text);
        if text.len() > limits::NAME_BYTES {
            context.report.past_limit(name.span, "the length of this name", limits::NAME_BYTES);
            text.clone_from(&name.text);
        } else if text.is_empty() {
            context.report.error(name.span, "`this` belongs inside an object or a module");
        } else if context.language().is_variable(&name.text) {
            let hint = "in Ivy only a variable starts with a capital letter";
            context.report.hinted(name.span, format!("`{}` cannot be declared", name.text), hint);
        }
        Name { text, span: name.span }
    }
}
