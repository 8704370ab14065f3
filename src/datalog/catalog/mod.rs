//! The modules, and the relations of theirs that have been checked so far.
//!
//! A relation is checked when it is first needed, after all that it reads. So a checked relation only ever reads
//! checked ones, and forgetting one forgets its readers.

mod components;
mod equivalences;
mod module;
mod names;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

pub use equivalences::given_pairs;
use itertools::Itertools;
pub use module::{Module, Origin, Outline};
use rustc_hash::{FxHashMap, FxHashSet};

use super::ast::{self, Doc};
use super::graph::{components, reach};
use super::info::{ColumnInfo, RelationInfo};
use super::rule::{Id, Rule};
use super::types::{Type, Types};
use crate::diagnostic::{Diagnostic, Result, Source, Span};

/// The module of the rules typed at a prompt. Goals see what it sees.
pub const PROMPT: &str = "prompt";

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Key {
    /// `None` for facts.
    pub module: Option<String>,
    pub name: String,
    /// `name+`
    pub is_closure: bool,
}

#[derive(Default)]
pub struct Predicate {
    pub info: RelationInfo,
    /// `None` while nothing is known about an inferred column.
    pub types: Vec<Option<Type>>,
    /// Its declaration, or its first head.
    pub place: Option<(Arc<Source>, Span)>,
    pub rules: Vec<Arc<Rule>>,
    /// Each has its head and the row that subsumes it as its first two atoms.
    pub subsumptions: Vec<Arc<Rule>>,
    /// The columns of each `choice-domain`.
    pub domains: Vec<Vec<usize>>,
    /// `.limitsize`: its recursion stops once it has so many rows.
    pub size_limit: Option<usize>,
    /// For an `eqrel`, the relation that has the pairs which the user's clauses derive.
    pub given_pairs: Option<Id>,
    pub reads: Vec<Id>,
    /// The relations that it is recursive with, itself included; empty if it is not recursive.
    pub cycle: Arc<[Id]>,
    pub inlining: Inlining,
    /// `optional`: its rules that read missing facts are left out.
    pub is_optional: bool,
    /// `summary`: a proof shows a row in one line, and goes no deeper.
    pub is_summary: bool,
    /// `no_magic`: it is computed in full, whatever part is asked for.
    pub is_whole: bool,
    /// For facts, the engine's revision of all facts when their rows last changed.
    pub changed_at: u64,
}

#[derive(Default)]
pub enum Inlining {
    #[default]
    Never,
    WherePossible,
    /// Its rules bind too little to be run alone, as this error says.
    Always(Diagnostic),
}

#[derive(Default)]
pub struct Catalog {
    pub modules: std::collections::BTreeMap<String, Module>,
    pub exposed: FxHashSet<String>,
    /// The types that facts are declared with.
    pub types: Types,
    /// The `.closure` directives that came with the facts.
    pub fact_closures: Vec<ast::Closure>,
    /// Follows Soufflé: every relation is declared, and types must fit exactly.
    pub is_strict: bool,
    facts: FxHashMap<String, Id>,
    keys: Vec<Key>,
    ids: FxHashMap<Key, Id>,
    predicates: FxHashMap<Id, Predicate>,
}

impl Key {
    pub fn new(module: Option<&str>, name: &str) -> Self {
        Self { module: module.map(str::to_owned), name: name.to_owned(), is_closure: false }
    }
}

impl Predicate {
    pub fn new(key: &Key, doc: Doc, columns: Vec<(String, Option<Type>)>, place: Option<(Arc<Source>, Span)>) -> Self {
        let name = format!("{}{}", key.name, if key.is_closure { "+" } else { "" });
        let (names, types): (Vec<_>, _) = columns.into_iter().unzip();
        let column = |name| ColumnInfo { name, kind: crate::relation::Kind::Symbol, type_name: String::new() };
        let columns = names.into_iter().map(column).collect();
        let info = RelationInfo { name, module: key.module.clone(), columns, doc, is_visible: true };
        let mut predicate = Self { info, types, place, ..Self::default() };
        predicate.publish_types();
        predicate
    }

    pub fn declared(key: &Key, source: &Arc<Source>, declaration: &ast::Declaration, types: &Types) -> Result<Self> {
        let (mut columns, mut names) = (Vec::new(), FxHashSet::default());
        for ast::Attribute { name, type_name } in &declaration.columns {
            if !names.insert(&name.text) {
                let message = format!("`{}` has two columns named `{}`", key.name, name.text);
                return Err(Diagnostic::error("redefined", message).at(source, name.span, ""));
            }
            columns.push((name.text.clone(), Some(types.get(source, type_name)?)));
        }
        let [is_optional, is_summary, is_whole] = ["optional", "summary", "no_magic"].map(|word| declaration.is(word));
        let plain = Self::new(key, declaration.doc.clone(), columns, Some((source.clone(), declaration.name.span)));
        Ok(Self { is_optional, is_summary, is_whole, ..plain })
    }

    pub fn publish_types(&mut self) {
        for (column, known) in self.info.columns.iter_mut().zip(&self.types) {
            if let Some(known) = known {
                (column.kind, column.type_name) = (known.kind, known.name.to_string());
            }
        }
    }

    /// The names and the types of the columns of a checked relation.
    pub fn fields(&self) -> Vec<(String, Type)> {
        self.info.columns.iter().map(|column| column.name.clone()).zip(self.types.iter().flatten().cloned()).collect()
    }

    /// Such as `Inherit(class, super)`.
    pub fn signature(&self) -> String {
        let names: Vec<&str> = self.info.columns.iter().map(|column| column.name.as_str()).collect();
        format!("{}({})", self.info.name, names.join(", "))
    }
}

impl Catalog {
    pub fn id(&mut self, key: Key) -> Id {
        *self.ids.entry(key).or_insert_with_key(|key| {
            self.keys.push(key.clone());
            Id(self.keys.len() as u32 - 1)
        })
    }

    pub fn existing(&self, key: &Key) -> Option<Id> {
        self.ids.get(key).copied()
    }

    pub fn key(&self, id: Id) -> &Key {
        &self.keys[id.0 as usize]
    }

    /// None for a temporary relation, and for one that is not checked.
    pub fn get(&self, id: Id) -> Option<&Predicate> {
        self.predicates.get(&id)
    }

    pub fn get_mut(&mut self, id: Id) -> &mut Predicate {
        self.predicates.get_mut(&id).expect("it is being checked")
    }

    pub fn set(&mut self, id: Id, predicate: Predicate) {
        let key = self.key(id);
        if key.module.is_none() && !key.is_closure {
            self.facts.insert(key.name.clone(), id);
        }
        self.predicates.insert(id, predicate);
    }

    pub fn unset(&mut self, id: Id) {
        self.predicates.remove(&id);
    }

    pub fn fact(&self, name: &str) -> Option<Id> {
        self.facts.get(name).copied()
    }

    pub fn facts(&self) -> impl Iterator<Item = Id> {
        self.facts.values().copied()
    }

    pub fn is_fact(&self, id: Id) -> bool {
        self.get(id).is_some() && self.key(id).module.is_none() && !self.key(id).is_closure
    }

    pub fn is_summary(&self, id: Id) -> bool {
        self.get(id).is_some_and(|predicate| predicate.is_summary)
    }

    /// Whether proofs stop at the relation's rows.
    pub fn is_leaf(&self, id: Id) -> bool {
        self.is_fact(id) || self.is_summary(id)
    }

    pub fn is_closure(&self, id: Id) -> bool {
        self.get(id).is_some() && self.key(id).is_closure
    }

    /// The checked relations that `is_start` picks, and all that read those, directly or not.
    pub fn with_readers(&self, is_start: impl Fn(Id) -> bool) -> FxHashSet<Id> {
        let edges =
            self.predicates.iter().flat_map(|(&id, predicate)| predicate.reads.iter().map(move |&read| (read, id)));
        let mut readers = edges.into_group_map();
        reach(self.predicates.keys().copied().filter(|&id| is_start(id)), |id| readers.remove(&id).unwrap_or_default())
    }

    /// `start`, and all that those read, directly or not.
    pub fn with_reads(&self, start: impl IntoIterator<Item = Id>) -> FxHashSet<Id> {
        reach(start, |id| self[id].reads.clone())
    }

    /// For the relations and all that they read: a hash of the rules and the facts that decide their rows.
    pub fn revisions(&self, ids: impl IntoIterator<Item = Id>) -> FxHashMap<Id, u64> {
        let graph = self.with_reads(ids).into_iter().map(|id| (id, self[id].reads.clone())).collect();
        let mut revisions = FxHashMap::default();
        for members in components(&graph) {
            let mut hasher = DefaultHasher::new();
            for &id in &members {
                let Predicate { types, changed_at, domains, size_limit, rules, subsumptions, .. } = &self[id];
                (id, types.len(), changed_at, domains, size_limit, rules.len()).hash(&mut hasher);
                rules
                    .iter()
                    .chain(subsumptions)
                    .for_each(|rule| (&rule.head, &rule.body, &rule.registers).hash(&mut hasher));
                self[id].reads.iter().for_each(|read| revisions.get(read).hash(&mut hasher));
            }
            revisions.extend(members.into_iter().map(|id| (id, hasher.finish())));
        }
        revisions
    }
}

impl std::ops::Index<Id> for Catalog {
    type Output = Predicate;
    fn index(&self, id: Id) -> &Predicate {
        &self.predicates[&id]
    }
}
