//! The engine's face: facts and modules go in; rows and explanations come out.

use std::hash::BuildHasher;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::ast;
use super::catalog::{Catalog, Key, Module, Origin, Outline, PROMPT, Predicate};
use super::check::{Checker, directives};
use super::eval::profile::Profile;
use super::eval::{Evaluator, Guard};
use super::info::{RelationInfo, table_columns};
use super::rule::Id;
use super::store::{Cells, Relation, Store};
use super::types::Type;
use super::vocabulary::{FactView, Vocabulary};
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::limits::Limits;
use crate::relation::{Column, Table};

/// Relations are checked and computed when first needed, and kept until their rules or what they read change.
#[derive(Default)]
pub struct Engine {
    pub(super) catalog: Catalog,
    pub(super) store: Store,
    pub(super) vocabulary: Option<Arc<dyn Vocabulary>>,
    pub(super) warnings: Vec<Diagnostic>,
    /// Counts the changes after which a goal must be checked again.
    pub(super) generation: u64,
    /// Counts the changes to the rows of facts.
    facts_revision: u64,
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

    pub fn vocabulary(&self) -> Option<&dyn Vocabulary> {
        self.vocabulary.as_deref()
    }

    pub fn take_warnings(&mut self) -> Vec<Diagnostic> {
        self.warnings.drain(..).unique_by(Diagnostic::to_string).collect()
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
        let Outline { syntax, .. } = Outline::of(super::syntax::parse(source)?)?;
        self.catalog.types.declare(&syntax)?;
        for declaration in &syntax.declarations {
            let key = Key::new(None, &declaration.name.text);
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

    /// Sets the rows of a fact relation, and declares it if it is new. Rows that are the same as before change nothing.
    pub fn insert(&mut self, name: &str, table: Table) -> Result<()> {
        let id = self.fact_with(name, table.columns())?;
        self.set_rows(id, Some(Relation::from_table(table)));
        Ok(())
    }

    /// As [`Self::insert`], for a relation that is declared. `cells` has its rows one after another.
    pub fn insert_cells(&mut self, name: &str, cells: Vec<crate::relation::Value>) -> Result<()> {
        let columns = table_columns(&self.fact_info(name).expect("the relation is declared").columns);
        self.insert(name, Table::from_cells(columns, cells))
    }

    /// As [`Self::insert`], with no copy of the cells. There is at least one column.
    pub fn insert_shared(&mut self, name: &str, columns: &[Column], cells: Cells) -> Result<()> {
        self.fact_with(name, columns).map(|id| self.set_rows(id, Some(Relation::shared(columns.len(), cells))))
    }

    fn fact_with(&mut self, name: &str, columns: &[Column]) -> Result<Id> {
        let id = self.catalog.fact(name).unwrap_or_else(|| {
            let key = Key::new(None, name);
            let columns = columns.iter().map(|column| (column.name.clone(), Some(Type::primitive(column.kind))));
            let predicate = Predicate::new(&key, ast::Doc::default(), columns.collect(), None);
            self.declare_fact(key, predicate)
        });
        let predicate = &self.catalog[id];
        if !predicate.info.columns.iter().map(|column| column.kind).eq(columns.iter().map(|column| column.kind)) {
            return Err(Diagnostic::error("type", format!("these rows do not fit `{}`", predicate.signature())));
        }
        Ok(id)
    }

    /// Drops the rows of a fact relation; reading it is then the error `missing-facts`, with this help.
    pub fn set_missing(&mut self, name: &str, help: &str) {
        if let Some(id) = self.catalog.fact(name) {
            self.set_rows(id, None);
            self.store.missing.insert(id, help.to_owned());
        }
    }

    fn set_rows(&mut self, id: Id, mut rows: Option<Relation>) {
        match (self.store.relations.remove(&id), &mut rows) {
            (None, None) => return,
            (Some(old), Some(new)) if old.cells() == new.cells() => new.adopt_indexes(old),
            _ => {
                self.facts_revision += 1;
                self.catalog.get_mut(id).changed_at = self.facts_revision;
                for stale in self.catalog.with_readers(|other| other == id) {
                    self.store.relations.remove(&stale);
                    self.store.oversized.remove(&stale);
                }
            }
        }
        self.store.relations.extend(rows.map(|rows| (id, rows)));
    }

    /// Differs whenever the module's text does, or any rule or fact that its relations read. Nothing is evaluated.
    pub fn revision(&mut self, module: &str) -> Result<u64> {
        let ids = self.defined_by(module)?;
        self.checker().ensure(&ids)?;
        let revisions = self.catalog.revisions(ids.iter().copied());
        Ok(FxBuildHasher
            .hash_one((&self.module(module)?.source.text, ids.iter().map(|id| revisions[id]).collect_vec())))
    }

    pub fn has_facts(&self, name: &str) -> bool {
        self.catalog.fact(name).is_some_and(|id| self.store.relations.contains_key(&id))
    }

    pub fn facts(&self) -> FactView<'_> {
        FactView { catalog: &self.catalog, store: &self.store }
    }

    /// Unchecks the relations that `is_stale` picks, and those that read them. Their rows are parked.
    fn forget(&mut self, is_stale: impl Fn(&Catalog, Id) -> bool) {
        self.generation += 1;
        let stale = self.catalog.with_readers(|id| is_stale(&self.catalog, id));
        let computed = self.store.relations.extract_if(|id, _| stale.contains(id)).collect_vec();
        let revisions = self.catalog.revisions(computed.iter().map(|(id, _)| *id));
        self.store.parked.extend(computed.into_iter().map(|(id, rows)| (id, (revisions[&id], rows))));
        self.store.oversized.retain(|id| !stale.contains(id));
        stale.into_iter().for_each(|id| self.catalog.unset(id));
    }

    /// Takes back the parked rows of relations that were checked again and came out the same.
    fn unpark(&mut self) {
        let Self { catalog, store, .. } = self;
        let checked = store.parked.extract_if(|&id, _| catalog.get(id).is_some()).collect_vec();
        let revisions = catalog.revisions(checked.iter().map(|(id, _)| *id));
        let unchanged = checked.into_iter().filter(|(id, (revision, _))| revisions[id] == *revision);
        store.relations.extend(unchanged.map(|(id, (_, rows))| (id, rows)));
        store.parked.retain(|&id, _| {
            catalog.key(id).module.as_ref().is_none_or(|home| {
                catalog.outline(home).is_ok_and(|outline| outline.definitions.contains_key(&catalog.key(id).name))
            })
        });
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
        self.unpark();
        let guard = self.guard();
        let mut evaluator = Evaluator::new(&self.catalog, &mut self.store, guard, self.profile.as_mut());
        let result = job(&mut evaluator);
        self.warnings.extend(evaluator.guard.take_warnings());
        result
    }

    fn defined_by(&mut self, module: &str) -> Result<Vec<Id>> {
        let outline = self.catalog.outline(module)?.clone();
        let definitions =
            outline.definitions.iter().map(|(name, it)| (&it.heads, self.catalog.id(Key::new(Some(module), name))));
        Ok(definitions.sorted().map(|(_, id)| id).collect())
    }

    /// The fact relations that the chosen relations of a module read, directly or not.
    pub fn needs_of(&mut self, module: &str, is_chosen: impl Fn(&str) -> bool) -> Result<Vec<String>> {
        let mut ids = self.defined_by(module)?;
        ids.retain(|&id| is_chosen(&self.catalog.key(id).name));
        self.checker().ensure(&ids).map(|()| self.facts_below(&ids))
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

    /// A module's text, which need not be parsed for that.
    pub fn source(&self, name: &str) -> Option<&Arc<Source>> {
        self.catalog.modules.get(name).map(|module| &module.source)
    }

    pub fn modules(&self) -> impl Iterator<Item = (&str, Origin)> {
        self.catalog.modules.iter().map(|(name, module)| (name.as_str(), module.origin))
    }

    /// Every fact relation, in the order of declaration, then the relations of each module.
    pub fn relations(&mut self) -> Result<Vec<RelationInfo>> {
        let mut ids = self.catalog.facts().sorted().collect_vec();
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
        facts.map(|id| self.catalog.key(id).name.clone()).sorted().collect()
    }
}
