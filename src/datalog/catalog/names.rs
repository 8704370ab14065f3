//! Which relation a name means in a module.

use std::sync::Arc;

use super::module::{Origin, Outline};
use super::{Catalog, Key, PROMPT};
use crate::datalog::ast::Name;
use crate::datalog::functions;
use crate::datalog::types::Types;
use crate::diagnostic::{Diagnostic, Result, Source};

/// Reaches a fact relation that a module's own relation hides.
const FACTS_PREFIX: &str = "facts.";

impl Catalog {
    pub fn outline(&self, module: &str) -> Result<&Arc<Outline>> {
        self.modules.get(module).ok_or_else(|| self.unknown_module(module))?.outline()
    }

    fn unknown_module(&self, name: &str) -> Diagnostic {
        let known = || self.modules.keys().map(String::as_str);
        let error = Diagnostic::error("unknown-module", format!("there is no module `{name}`"));
        match known().find(|module| module.rsplit('.').next() == Some(name)) {
            Some(whole) => error.suggest_these(&[whole]),
            None => error.suggest(name, known()),
        }
    }

    /// Whether the names in a module are typed by a user, who need not `.use` what goals see.
    pub fn is_users(&self, module: &str) -> bool {
        module == PROMPT || self.modules.get(module).is_some_and(|module| module.origin == Origin::User)
    }

    pub fn uses(&self, module: &str) -> Result<Vec<&str>> {
        let Some(entry) = self.modules.get(module) else { return Ok(Vec::new()) };
        let syntax = &entry.outline()?.syntax;
        let missing = syntax.uses.iter().filter(|used| !self.modules.contains_key(&used.text));
        Diagnostic::all(missing.map(|used| self.unknown_module(&used.text).at(&syntax.source, used.span, "")))?;
        Ok(syntax.uses.iter().map(|used| used.text.as_str()).collect())
    }

    /// The types of the facts, of the modules that `module` uses, and its own.
    pub fn types_in(&self, module: &str) -> Result<Types> {
        let (mut order, mut waiting) = (Vec::new(), vec![(module, false)]);
        let mut seen = Vec::new();
        while let Some((next, is_ready)) = waiting.pop() {
            if is_ready {
                order.push(next);
            } else if !seen.contains(&next) && self.modules.contains_key(next) {
                seen.push(next);
                waiting.push((next, true));
                waiting.extend(self.uses(next)?.into_iter().map(|used| (used, false)));
            }
        }
        let mut types = self.types.clone();
        order.into_iter().try_for_each(|module| types.declare(&self.outline(module)?.syntax))?;
        Ok(types)
    }

    fn defined_in(&self, module: &str, name: &str) -> Result<Option<Key>> {
        let Some(entry) = self.modules.get(module) else { return Ok(None) };
        Ok(entry.outline()?.definitions.contains_key(name).then(|| Key::new(Some(module), name)))
    }

    fn exported_by<'a>(&self, modules: impl IntoIterator<Item = &'a str>, name: &str) -> Result<Option<Key>> {
        let mut homes = Vec::new();
        for module in modules {
            if self.outline(module)?.exports(name) && !homes.contains(&module) {
                homes.push(module);
            }
        }
        if let [first, second, ..] = homes[..] {
            let message = format!("both `{first}` and `{second}` define `{name}`");
            let help = format!("write `{first}.{name}` or `{second}.{name}`");
            return Err(Diagnostic::error("ambiguous-relation", message).help(help));
        }
        Ok(homes.first().map(|home| Key::new(Some(home), name)))
    }

    /// The modules that `module` sees without a `.use`: for a user, other users' files or the exposed library.
    fn open_to(&self, module: &str, of_users: bool) -> impl Iterator<Item = &str> {
        let is_users = self.is_users(module);
        self.modules.keys().map(String::as_str).filter(move |&other| {
            is_users
                && other != PROMPT
                && self.is_users(other) == of_users
                && (of_users || self.exposed.contains(other))
        })
    }

    fn qualified(&self, name: &str) -> Result<Option<Key>> {
        for (dot, _) in name.rmatch_indices('.') {
            let (module, rest) = (&name[..dot], &name[dot + 1..]);
            if let Some(key) = self.defined_in(module, rest)?.or(self.defined_in(module, name)?) {
                return Ok(Some(key));
            }
        }
        Ok(name.strip_prefix(FACTS_PREFIX).filter(|rest| self.fact(rest).is_some()).map(|rest| Key::new(None, rest)))
    }

    pub fn find(&self, module: &str, name: &str) -> Result<Option<Key>> {
        let places: [&dyn Fn() -> Result<Option<Key>>; 6] = [
            &|| self.defined_in(module, name),
            &|| self.exported_by(self.uses(module)?, name),
            &|| self.exported_by(self.open_to(module, true), name),
            &|| Ok(self.fact(name).map(|_| Key::new(None, name))),
            &|| self.qualified(name),
            &|| self.exported_by(self.open_to(module, false), name),
        ];
        places.iter().find_map(|place| place().transpose()).transpose()
    }

    /// As [`Self::find`], with the place in errors. None for `match` and `contains`, unless they are relations.
    pub fn resolve(&self, module: &str, source: &Arc<Source>, name: &Name) -> Result<Option<Key>> {
        let is_condition = functions::named_condition(&name.text).is_some();
        let locate = |error: Diagnostic| error.at(source, name.span, "");
        if is_condition && self.defined_in(module, &name.text)?.is_none() {
            return self.exported_by(self.uses(module)?, &name.text).map_err(locate);
        }
        match self.find(module, &name.text) {
            Ok(None) => Err(locate(self.unknown_relation(module, &name.text))),
            Err(error) if error.code() == "ambiguous-relation" => Err(locate(error)),
            found => found,
        }
    }

    pub fn unknown_relation(&self, module: &str, name: &str) -> Diagnostic {
        let error = Diagnostic::error("unknown-relation", format!("there is no relation `{name}`"));
        let outlines = || self.modules.iter().filter_map(|(home, entry)| Some((home.as_str(), entry.outline().ok()?)));
        let homes = || outlines().filter(|(home, outline)| *home != PROMPT && outline.definitions.contains_key(name));
        if let Some((home, _)) = homes().find(|(_, outline)| outline.exports(name)) {
            return error.help(format!("`{home}` defines it: add `.use {home}`, or write `{home}.{name}`"));
        }
        if let Some((home, _)) = homes().next() {
            return error.help(format!("`{home}` has a private one: write `{home}.{name}`"));
        }
        let mut known: Vec<String> = self.facts.keys().cloned().collect();
        for (home, outline) in outlines() {
            let is_meant = name.starts_with(&format!("{home}."));
            let names = outline.definitions.keys().filter(|name| is_meant || home == module || outline.exports(name));
            let needs_home = |name: &str| is_meant && !name.contains('.');
            known.extend(names.map(|name| if needs_home(name) { format!("{home}.{name}") } else { name.clone() }));
        }
        let error = error.suggest(name, known.iter().map(String::as_str));
        if self.is_strict { error.help(format!("declare it: `.decl {name}(...)`")) } else { error }
    }
}
