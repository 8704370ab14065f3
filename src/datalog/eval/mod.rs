//! Evaluation: only what is asked for, stratum by stratum.

mod adapt;
mod budget;
mod compute;
mod demand;
mod execute;
mod filtered;
mod fixpoint;
mod growth;
mod guard;
mod join;
mod keys;
mod layout;
mod machine;
mod magic;
mod pattern;
pub mod profile;
mod sieve;
mod split;
mod stratum;
mod subquery;
mod totals;
mod variant;

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::guard::Guard;
use self::profile::Profile;
use self::sieve::{Policy, Sieve};
use self::stratum::Stratum;
use super::catalog::{Catalog, Inlining};
use super::graph::{self, Graph};
use super::rule::{Id, Query, Rule, each_atom};
use super::store::{Relation, Store};
use crate::diagnostic::{Diagnostic, Result};
use crate::relation::{Column, Table};

/// One evaluation. If it fails, the store keeps the relations that it completed, and no others.
pub struct Evaluator<'a> {
    pub catalog: &'a Catalog,
    pub store: &'a mut Store,
    pub guard: Guard,
    pub profile: Option<&'a mut Profile>,
    /// Off, every relation that is read is computed in full.
    pub uses_demand: bool,
    last_temporary: Id,
    /// Relations that the rules at hand read only with constants.
    demand_only: FxHashSet<Id>,
    /// Whether a relation is, or reads, a recursive one that is not computed.
    recursion_below: FxHashMap<Id, bool>,
}

impl Drop for Evaluator<'_> {
    fn drop(&mut self) {
        self.store.relations.retain(|&id, _| id < Id::FIRST_TEMPORARY);
    }
}

/// Chains of rules are followed by recursion, and may be long.
fn with_stack<T>(job: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(1 << 20, 8 << 20, job)
}

impl<'a> Evaluator<'a> {
    pub fn new(catalog: &'a Catalog, store: &'a mut Store, guard: Guard, profile: Option<&'a mut Profile>) -> Self {
        let (last_temporary, (demand_only, recursion_below)) = (Id::FIRST_TEMPORARY, Default::default());
        Self { catalog, store, guard, profile, uses_demand: true, last_temporary, demand_only, recursion_below }
    }

    pub fn temporary(&mut self) -> Id {
        self.last_temporary.0 += 1;
        self.last_temporary
    }

    /// Computes all of a relation, unless it is there.
    pub fn ensure(&mut self, id: Id) -> Result<&Relation> {
        if !self.store.relations.contains_key(&id) {
            let predicate = &self.catalog[id];
            if self.catalog.is_fact(id) {
                let error = Diagnostic::error("missing-facts", format!("there are no `{}` facts", predicate.info.name));
                return Err(self.store.missing.get(&id).into_iter().fold(error, Diagnostic::help));
            }
            if let Inlining::Always(error) = &predicate.inlining {
                return Err(error.clone());
            }
            if predicate.given_pairs.is_some() {
                with_stack(|| self.solve(vec![self.all_pairs(id)], false))?;
                return Ok(&self.store.relations[&id]);
            }
            let (catalog, mut rules) = (self.catalog, Vec::new());
            let cycle = if predicate.cycle.is_empty() { std::slice::from_ref(&id) } else { &predicate.cycle };
            for &member in cycle.iter().filter(|&&member| catalog[member].given_pairs.is_none()) {
                let member_predicate = &self.catalog[member];
                let is_usable = |rule: &&Arc<Rule>| !member_predicate.is_optional || self.has_facts_for(rule);
                let usable = member_predicate.rules.iter().filter(is_usable).cloned().collect_vec();
                if usable.is_empty() {
                    let empty = Relation::listed(member_predicate.types.len().max(1), Vec::new());
                    self.store.relations.insert(member, empty);
                } else if !self.store.relations.contains_key(&member) {
                    rules.extend(usable);
                }
            }
            with_stack(|| self.solve(rules, false))?;
        }
        Ok(&self.store.relations[&id])
    }

    /// Warns if not.
    fn has_facts_for(&self, rule: &Rule) -> bool {
        let mut lacking = None;
        each_atom(&rule.body, &mut |atom, _, _| {
            if self.catalog.is_fact(atom.predicate) && !self.store.relations.contains_key(&atom.predicate) {
                lacking = Some(atom.predicate);
            }
        });
        let Some(fact) = lacking else { return true };
        let warning = Diagnostic::warning("missing-facts", "a table of facts is missing, so the answer may lack rows");
        self.guard.warn(self.store.missing.get(&fact).into_iter().fold(warning, Diagnostic::help));
        false
    }

    /// The rows that rules with one temporary head give. A goal's constants may spare us much of what they read.
    pub fn answer(&mut self, rules: &[Arc<Rule>], arity: usize, is_goal: bool) -> Result<Relation> {
        self.solve(rules.to_vec(), is_goal)?;
        let answers = rules.first().and_then(|rule| self.store.relations.remove(&rule.head.predicate));
        let answers = answers.unwrap_or_else(|| Relation::listed(arity.max(1), Vec::new()));
        self.guard.kept.fetch_sub(answers.bytes(), Relaxed);
        self.check_listing(&answers, rules)?;
        Ok(answers)
    }

    pub fn answer_goal(&mut self, query: &Query) -> Result<Relation> {
        self.find_demand_only(&query.reads);
        self.answer(&query.rules, query.columns.len(), true)
    }

    pub fn list(&mut self, id: Id, columns: Vec<Column>) -> Result<Table> {
        self.ensure(id)?;
        self.check_listing(&self.store.relations[&id], &self.catalog[id].rules)?;
        Ok(self.store.relations[&id].to_table(columns))
    }

    /// Rows take far more room once they are listed and sorted.
    fn check_listing(&self, relation: &Relation, rules: &[Arc<Rule>]) -> Result<()> {
        self.check_rows(rules, relation.size(), (8 * relation.arity + 16) * relation.size())
    }

    /// Whether to go on, if the `rows` that `rules` gave take `bytes` more.
    pub fn check_rows(&self, rules: &[Arc<Rule>], rows: usize, bytes: usize) -> Result<()> {
        let Some(rule) = rules.last() else { return Ok(()) };
        self.guard.check(bytes).map_err(|halt| self.guard.error_in(halt, rule, rows))
    }

    /// Computes the heads of `rules`, and first what else they read.
    fn solve(&mut self, mut rules: Vec<Arc<Rule>>, is_goal: bool) -> Result<()> {
        let sieves = self.lower_filters(&mut rules)?;
        let heads = rules.iter().map(|rule| rule.head.predicate).chain(sieves.iter().map(|sieve| sieve.kept));
        let heads: FxHashSet<Id> = heads.collect();
        sieves.iter().flat_map(Sieve::rules).try_for_each(|rule| self.ensure_reads(rule, &heads))?;
        for rule in &mut rules {
            if self.uses_demand {
                self.narrow_reads(rule, &heads, is_goal)?;
            }
            self.ensure_reads(rule, &heads)?;
        }
        match keys::with_key_relations(&rules, &heads, &mut || self.temporary())
            .map(|keyed| self.solve_in_order(keyed, &sieves))
        {
            // A key may fail to be computed for a row that the rest of its rule would have ruled out.
            Some(Err(error)) if error.code() == "evaluation" => self.solve_in_order(rules, &sieves),
            outcome => outcome.unwrap_or_else(|| self.solve_in_order(rules, &sieves)),
        }
    }

    /// Computes what a rule reads besides `heads`.
    fn ensure_reads(&mut self, rule: &Rule, heads: &FxHashSet<Id>) -> Result<()> {
        let mut reads = Vec::new();
        each_atom(&rule.body, &mut |atom, span, _| reads.push((atom.predicate, span)));
        for (read, span) in reads.into_iter().filter(|read| !heads.contains(&read.0)) {
            if self.is_equivalence(read) {
                continue;
            }
            let is_fact = self.catalog.is_fact(read);
            self.ensure(read).map_err(|error| if is_fact { error.at(&rule.source, span, "") } else { error })?;
        }
        Ok(())
    }

    /// All that the rules read besides their heads is in the store.
    fn solve_in_order(&mut self, rules: Vec<Arc<Rule>>, sieves: &[Sieve]) -> Result<()> {
        let mut graph = Graph::default();
        for sieve in sieves {
            // All that has to do with a sieve is one stratum.
            for id in sieve.rules().iter().map(|rule| rule.head.predicate).chain([sieve.kept]) {
                graph.entry(id).or_default().push(sieve.offered);
                graph.entry(sieve.offered).or_default().push(id);
            }
        }
        for rule in rules.iter().chain(sieves.iter().flat_map(Sieve::rules)) {
            let reads = graph.entry(rule.head.predicate).or_default();
            each_atom(&rule.body, &mut |atom, _, _| reads.push(atom.predicate));
        }
        let mut by_head = rules.into_iter().into_group_map_by(|rule| rule.head.predicate);
        for members in graph::components(&graph) {
            let own = members.iter().filter_map(|id| by_head.remove(id)).flatten().collect();
            let plain =
                Stratum::new(&members, own, sieves.iter().filter(|it| members.contains(&it.kept)).cloned().collect());
            let rewritten = plain.rewritten(&mut || self.temporary()).map(|stratum| self.fixpoint(&stratum));
            let relations = match rewritten {
                // A helper has grown too large.
                Some(Err(error)) if matches!(error.code(), "allowance" | "memory") => self.fixpoint(&plain),
                outcome => outcome.unwrap_or_else(|| self.fixpoint(&plain)),
            }?;
            self.guard.kept.fetch_add(relations.iter().map(Relation::bytes).sum(), Relaxed);
            self.store.relations.extend(members.iter().copied().zip(relations));
            for sieve in plain.sieves.iter().filter(|sieve| matches!(sieve.policy, Policy::Unless(..))) {
                self.drop_subsumed(sieve.kept)
                    .inspect_err(|_| self.store.relations.retain(|id, _| !members.contains(id)))?;
            }
        }
        Ok(())
    }
}
