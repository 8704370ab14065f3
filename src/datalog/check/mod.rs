//! From syntax to [`Rule`]s: names, arities, kinds, types, bound variables and stratification.

mod aggregates;
mod binding;
mod component;
pub mod directives;
mod draft;
mod expand;
mod filters;
mod goal;
mod inline;
mod kinds;
mod lower;
mod records;
mod typing;
mod usage;

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use self::draft::Draft;
use super::ast;
use super::catalog::{Catalog, Key, PROMPT};
use super::graph::{self, Graph};
use super::rule::{Id, Rule};
use super::store::Store;
use super::types::Types;
use super::vocabulary::{FactView, Naming, Vocabulary, Written};
use crate::diagnostic::{Diagnostic, Result, Source, Span};
use crate::limits;
use crate::relation::Kind;
use crate::symbol::Symbol;

/// More mistakes than this at once help nobody.
const ERROR_LIMIT: usize = 10;

pub struct Checker<'a> {
    pub catalog: &'a mut Catalog,
    pub store: &'a Store,
    pub vocabulary: Option<&'a dyn Vocabulary>,
    pub warnings: &'a mut Vec<Diagnostic>,
}

/// A relation that is about to be checked.
#[derive(Default)]
struct Pending {
    links: lower::Links,
    reads: Vec<Id>,
    /// For a closure, its first use.
    used_at: Option<(Arc<Source>, Span)>,
}

/// A relation, and an atom that reads it.
type Use = (Id, Option<(Arc<Source>, Span)>);

fn report(mut errors: Vec<Diagnostic>) -> Result<()> {
    errors.dedup();
    errors.truncate(ERROR_LIMIT);
    Diagnostic::all(errors)
}

impl Checker<'_> {
    /// Checks the relations, and first all that they read.
    pub fn ensure(&mut self, ids: &[Id]) -> Result<()> {
        self.ensure_linked(ids.iter().rev().map(|&id| (id, None)).collect())
    }

    fn ensure_linked(&mut self, mut waiting: Vec<Use>) -> Result<()> {
        let (mut pending, mut errors) = (FxHashMap::<Id, Pending>::default(), Vec::new());
        let mut unlinked = FxHashSet::default();
        while let Some((id, used_at)) = waiting.pop() {
            if self.catalog.get(id).is_none() && !pending.contains_key(&id) {
                let (mut entry, earlier) = (Pending { used_at, ..Pending::default() }, errors.len());
                match self.link_relation(id, &mut entry, &mut errors) {
                    Ok(reads) => waiting.extend(reads),
                    Err(error) => errors.push(error),
                }
                unlinked.extend((errors.len() > earlier).then_some(id));
                pending.insert(id, entry);
            }
        }
        if errors.len() >= ERROR_LIMIT {
            return report(errors);
        }
        let graph: Graph = pending.iter().map(|(&id, entry)| (id, entry.reads.clone())).collect();
        let mut types: FxHashMap<String, Types> = FxHashMap::default();
        for members in graph::components(&graph) {
            limits::check()?;
            let inside: FxHashSet<&Id> = members.iter().collect();
            let is_ready = |read: &Id| self.catalog.get(*read).is_some() || inside.contains(read);
            if members.iter().all(|member| !unlinked.contains(member) && graph[member].iter().all(is_ready))
                && let Err(error) = self.component(&members, &pending, &mut types)
            {
                members.iter().for_each(|&member| self.catalog.unset(member));
                errors.push(error);
            }
        }
        report(errors)
    }

    /// Finds what a relation reads, and gives each of those with the place that reads it.
    fn link_relation(&mut self, id: Id, entry: &mut Pending, errors: &mut Vec<Diagnostic>) -> Result<Vec<Use>> {
        let key = self.catalog.key(id).clone();
        if key.is_closure {
            entry.reads = self.steps_of_closure(key)?;
            return Ok(entry.reads.iter().map(|&read| (read, None)).collect());
        }
        let module = key.module.expect("facts are checked when they are declared");
        let outline = self.catalog.outline(&module)?.clone();
        let mut atoms = Vec::new();
        for (clause, _) in outline.heads(&outline.definitions[&key.name]) {
            outline.syntax.clauses[clause].each_atom(&mut |atom| atoms.push(atom));
        }
        Ok(self.link(&module, &outline.syntax.source, &atoms, entry, errors))
    }

    fn link(
        &mut self,
        module: &str,
        source: &Arc<Source>,
        atoms: &[&ast::Atom],
        entry: &mut Pending,
        errors: &mut Vec<Diagnostic>,
    ) -> Vec<Use> {
        let mut reads = Vec::new();
        for atom in atoms {
            match self.catalog.resolve(module, source, &atom.relation) {
                Ok(Some(key)) => {
                    let read = self.catalog.id(Key { is_closure: atom.is_closure, ..key });
                    entry.links.insert(lower::link_of(atom), read);
                    entry.reads.push(read);
                    reads.push((read, Some((source.clone(), atom.span))));
                }
                Ok(None) => {}
                Err(error) if errors.len() < ERROR_LIMIT => errors.push(error),
                Err(_) => break,
            }
        }
        entry.reads.sort_unstable();
        entry.reads.dedup();
        reads
    }

    /// The relation itself, then those that a `.closure` adds.
    fn steps_of_closure(&mut self, closure: Key) -> Result<Vec<Id>> {
        let mut steps = vec![Key { is_closure: false, ..closure.clone() }];
        let through = |directives: &[ast::Closure]| -> Vec<ast::Name> {
            let own = directives.iter().filter(|directive| directive.relation.text == closure.name);
            own.flat_map(|directive| directive.through.clone()).collect()
        };
        match &closure.module {
            None => steps.extend(through(&self.catalog.fact_closures).iter().map(|name| Key::new(None, &name.text))),
            Some(module) => {
                let syntax = &self.catalog.outline(module)?.syntax;
                for name in through(&syntax.closures) {
                    steps.extend(self.catalog.resolve(module, &syntax.source, &name)?);
                }
            }
        }
        Ok(steps.into_iter().map(|key| self.catalog.id(key)).collect())
    }

    fn settle_kinds(&self, drafts: &mut [Draft], unifier: &mut kinds::Unifier) -> Result<()> {
        records::type_fields(drafts, unifier, self.catalog.is_strict)?;
        drafts.iter_mut().for_each(|draft| draft.settle_kinds(unifier, &self.catalog.types));
        Ok(())
    }

    /// Settles the types of a draft, takes its constants through the vocabulary, and inlines.
    fn finish(&mut self, mut draft: Draft, module: &str) -> Result<Vec<Rule>> {
        let (mut types, conflict) = typing::infer(self.catalog, &draft);
        conflict.map_or(Ok(()), Err)?;
        typing::check_head(self.catalog, &draft, &types)?;
        typing::type_constants(self.catalog, &draft, &mut types);
        for (register, known) in draft.rule.registers.iter_mut().zip(types) {
            register.type_name = known.map_or(register.type_name, |known| known.name);
        }
        if self.catalog.is_users(module) {
            let written = if module == PROMPT { Written::InGoalOrAtPrompt } else { Written::InRuleFile };
            self.resolve_names(&mut draft.rule, written)?;
        }
        let mut rules = inline::expand(self.catalog, draft.rule)?;
        rules.iter_mut().for_each(records::orient);
        Ok(rules)
    }

    fn resolve_names(&mut self, rule: &mut Rule, written: Written) -> Result<()> {
        let Some(vocabulary) = self.vocabulary else { return Ok(()) };
        let facts = FactView { catalog: self.catalog, store: self.store };
        for register in rule.registers.iter_mut().filter(|register| register.kind == Kind::Symbol) {
            let Some(typed) = register.value.map(Symbol::from_id) else { continue };
            match vocabulary.resolve(facts, register.type_name.as_str(), typed.as_str(), written) {
                Naming::AsTyped => {}
                Naming::Stored(name) => register.value = Some(Symbol::intern(&name).id()),
                Naming::Warning(warning) => self.warnings.push(warning.at(&rule.source, register.span, "")),
                Naming::Error(error) => return Err(error.at(&rule.source, register.span, "")),
            }
        }
        Ok(())
    }
}
