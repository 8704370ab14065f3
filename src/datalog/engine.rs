//! The engine's face: facts and modules go in; rows and explanations come out.

use std::sync::Arc;

use super::ast;
use super::catalog::{Catalog, Key, Module, Origin, Outline, PROMPT, Predicate};
use super::check::{Checker, directives};
use super::eval::profile::Profile;
use super::eval::{Evaluator, Guard, Store};
use super::rule::Id;
use super::store::Relation;
use super::types::Type;
use super::vocabulary::{FactView, RelationInfo, Vocabulary, table_columns};
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::limits::Limits;
use crate::relation::Table;

/// Relations are checked and computed when first needed, and kept until something that they read changes.
#[derive(Default)]
pub struct Engine {
    pub(super) catalog: Catalog,
    pub(super) store: Store,
    pub(super) vocabulary: Option<Arc<dyn Vocabulary>>,
    pub(super) warnings: Vec<Diagnostic>,
    /// Counts the changes after which a goal must be checked again.
    pub(super) generation: u64,
    pub(super) limits: Limits,
    profile: Option<Profile>,
}

impl Engine {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn set_limits(&mut self, limits: Limits) {
        self.limits = limits;
    }

    pub fn set_vocabulary(&mut self, vocabulary: Arc<dyn Vocabulary>) {
        self.vocabulary = Some(vocabulary);
        self.forget(|catalog, id| catalog.key(id).module.as_ref().is_some_and(|module| catalog.is_users(module)));
    }

    pub fn take_warnings(&mut self) -> Vec<Diagnostic> {
        let mut distinct = Vec::new();
        for warning in self.warnings.drain(..) {
            if !distinct.contains(&warning) {
                distinct.push(warning);
            }
        }
        distinct
    }

    /// Records what is evaluated from now on.
    pub fn start_profile(&mut self) {
        self.profile = Some(Profile::default());
    }

    /// Ends the recording.
    pub fn take_profile(&mut self) -> Option<Profile> {
        self.profile.take()
    }

    /// Declares fact relations, which every module sees, and their types.
    pub fn declare(&mut self, source: &Arc<Source>) -> Result<()> {
        let Outline { syntax, .. } = Outline::of(super::parse(source)?)?;
        self.catalog.types.declare(&syntax)?;
        for declaration in &syntax.declarations {
            let key = Key { module: None, name: declaration.name.text.clone(), is_closure: false };
            let predicate = Predicate::declared(&key, source, declaration, &self.catalog.types)?;
            self.declare_fact(key, predicate);
        }
        self.catalog.fact_closures.extend(syntax.closures);
        Ok(())
    }

    fn declare_fact(&mut self, key: Key, predicate: Predicate) -> Id {
        let id = self.catalog.id(key);
        if self.catalog.get(id).is_some() {
            self.forget(|_, other| other == id);
        }
        self.catalog.set(id, predicate);
        id
    }

    /// Sets the rows of a fact relation, and declares it if it is new.
    pub fn insert(&mut self, name: &str, table: Table) -> Result<()> {
        let id = self.catalog.fact(name).unwrap_or_else(|| {
            let key = Key { module: None, name: name.to_owned(), is_closure: false };
            let columns =
                table.columns().iter().map(|column| (column.name.clone(), Some(Type::primitive(column.kind))));
            let predicate = Predicate::new(&key, ast::Doc::default(), columns.collect(), None);
            self.declare_fact(key, predicate)
        });
        let predicate = &self.catalog[id];
        if !predicate.info.columns.iter().map(|column| column.kind).eq(table.columns().iter().map(|column| column.kind))
        {
            return Err(Diagnostic::error("type", format!("these rows do not fit `{}`", predicate.signature())));
        }
        self.drop_rows(id);
        self.store.relations.insert(id, Relation::from_table(table));
        Ok(())
    }

    /// Drops the rows of a fact relation; reading it is then the error `missing-facts`, with this help.
    pub fn set_missing(&mut self, name: &str, help: &str) {
        if let Some(id) = self.catalog.fact(name) {
            self.drop_rows(id);
            self.store.missing.insert(id, help.to_owned());
        }
    }

    fn drop_rows(&mut self, id: Id) {
        if self.store.relations.contains_key(&id) {
            for stale in self.catalog.with_readers(|other| other == id) {
                self.store.relations.remove(&stale);
                self.store.oversized.remove(&stale);
            }
        }
    }

    pub fn has_facts(&self, name: &str) -> bool {
        self.catalog.fact(name).is_some_and(|id| self.store.relations.contains_key(&id))
    }

    pub fn facts(&self) -> FactView<'_> {
        FactView { catalog: &self.catalog, store: &self.store }
    }

    /// Unchecks the relations that `is_stale` picks, and those that read them.
    fn forget(&mut self, is_stale: impl Fn(&Catalog, Id) -> bool) {
        self.generation += 1;
        for stale in self.catalog.with_readers(|id| is_stale(&self.catalog, id)) {
            self.catalog.unset(stale);
            self.store.relations.remove(&stale);
            self.store.oversized.remove(&stale);
        }
    }

    /// Users' rules see some modules unasked, so their names may come to mean something else.
    fn forget_module(&mut self, name: &str) {
        let is_seen = self.catalog.is_users(name) || self.catalog.exposed.contains(name);
        self.forget(|catalog, id| {
            let sees_it = |module: &str| is_seen && name != PROMPT && catalog.is_users(module);
            catalog.key(id).module.as_ref().is_some_and(|module| module == name || sees_it(module))
        });
    }

    /// Replaces any module of this name. Only its syntax is checked, and that of a library not even so.
    pub fn add_module(&mut self, name: &str, source: Arc<Source>, origin: Origin) -> Result<()> {
        let module = Module::new(source, origin);
        if origin != Origin::Library {
            module.outline()?;
        }
        if self.catalog.modules.contains_key(name) {
            self.forget_module(name);
        }
        self.catalog.modules.insert(name.to_owned(), module);
        if origin == Origin::User {
            self.forget_module(name);
        }
        Ok(())
    }

    pub fn remove_module(&mut self, name: &str) {
        self.forget_module(name);
        self.catalog.modules.remove(name);
    }

    /// Lets users name the module's public relations without a `.use`, as they can those of their own files.
    pub fn expose(&mut self, module: &str) {
        self.catalog.exposed.insert(module.to_owned());
    }

    pub(super) fn checker(&mut self) -> Checker<'_> {
        let Self { catalog, store, vocabulary, warnings, .. } = self;
        Checker { catalog, store, vocabulary: vocabulary.as_deref(), warnings }
    }

    /// Holds work that starts now to the limits.
    pub fn guard(&self) -> Guard {
        Guard::new(self.limits, self.store.relations.values().map(Relation::bytes).sum())
    }

    pub(super) fn evaluate<T>(&mut self, job: impl FnOnce(&mut Evaluator<'_>) -> Result<T>) -> Result<T> {
        let guard = self.guard();
        let mut evaluator = Evaluator::new(&self.catalog, &mut self.store, guard, self.profile.as_mut());
        let result = job(&mut evaluator);
        self.warnings.extend(evaluator.guard.take_warnings());
        result
    }

    fn defined_by(&mut self, module: &str) -> Result<Vec<Id>> {
        let outline = self.catalog.outline(module)?.clone();
        let key = |name: &String| Key { module: Some(module.to_owned()), name: name.clone(), is_closure: false };
        let mut ids: Vec<_> = outline
            .definitions
            .iter()
            .map(|(name, definition)| (&definition.heads, self.catalog.id(key(name))))
            .collect();
        ids.sort();
        Ok(ids.into_iter().map(|(_, id)| id).collect())
    }

    /// Checks a module now, and not when it is first needed.
    pub fn check(&mut self, module: &str) -> Result<()> {
        self.catalog.types_in(module)?;
        let ids = self.defined_by(module)?;
        self.checker().ensure(&ids)?;
        directives::check(&self.catalog, module, self.catalog.outline(module)?)?;
        self.goals(module).map(drop)
    }

    pub fn module(&self, name: &str) -> Result<&ast::Module> {
        Ok(&self.catalog.outline(name)?.syntax)
    }

    pub fn modules(&self) -> impl Iterator<Item = (&str, Origin)> {
        self.catalog.modules.iter().map(|(name, module)| (name.as_str(), module.origin))
    }

    /// Every fact relation, in the order of declaration, then the relations of each module.
    pub fn relations(&mut self) -> Result<Vec<RelationInfo>> {
        let mut ids: Vec<Id> = self.catalog.facts().collect();
        ids.sort_unstable();
        for module in self.catalog.modules.keys().cloned().collect::<Vec<_>>() {
            ids.extend(self.defined_by(&module)?);
        }
        self.checker().ensure(&ids)?;
        Ok(ids.into_iter().map(|id| self.info(id)).collect())
    }

    fn info(&self, id: Id) -> RelationInfo {
        let key = self.catalog.key(id);
        let is_visible = self.catalog.find(PROMPT, &key.name).is_ok_and(|found| found.as_ref() == Some(key));
        RelationInfo { is_visible, ..self.catalog[id].info.clone() }
    }

    /// The checked relation that `name` means in `module`.
    pub(super) fn lookup(&mut self, module: &str, name: &str) -> Result<Id> {
        let key = self.catalog.find(module, name)?.ok_or_else(|| self.catalog.unknown_relation(module, name))?;
        let id = self.catalog.id(key);
        self.checker().ensure(&[id])?;
        Ok(id)
    }

    /// The relation that `name` means in `module`.
    pub fn describe(&mut self, module: &str, name: &str) -> Result<RelationInfo> {
        self.lookup(module, name).map(|id| self.info(id))
    }

    pub fn defines(&self, module: &str, name: &str) -> bool {
        self.catalog.outline(module).is_ok_and(|outline| outline.definitions.contains_key(name))
    }

    /// The distinct rows, in no order, of the relation that `name` means in `module`.
    pub fn relation(&mut self, module: &str, name: &str) -> Result<Table> {
        let id = self.lookup(module, name)?;
        let columns = table_columns(&self.catalog[id].info.columns);
        self.evaluate(|evaluator| evaluator.list(id, columns))
    }

    pub(super) fn facts_below(&self, ids: &[Id]) -> Vec<String> {
        let facts = self.catalog.with_reads(ids.iter().copied()).into_iter().filter(|&id| self.catalog.is_fact(id));
        let mut names: Vec<String> = facts.map(|id| self.catalog.key(id).name.clone()).collect();
        names.sort_unstable();
        names
    }
}
