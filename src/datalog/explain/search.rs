//! Finds the shallowest derivation of rows, by going down from them a level at a time.
//!
//! A proof of height `h` uses only rows within `h` levels, so the search ends as soon as it has one that low.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Explainer, compare_rows};
use crate::datalog::graph::shortest_path;
use crate::datalog::rule::{Atom, Id, Rule, Test, Variable};
use crate::datalog::store::Relation;
use crate::diagnostic::Result;
use crate::relation::Value;

/// Deeper than this, computing a recursive relation once is cheaper than asking for parts of it at every level.
const DEMAND_LEVELS: usize = 16;

/// About what a derivation takes, with the rows that it is the first to need.
const DERIVATION_BYTES: usize = 400;

pub type Row = (Id, Vec<Value>);

/// One way to derive a row.
pub struct Derivation {
    node: usize,
    pub how: How,
    /// The derived rows that it needs.
    premises: Vec<usize>,
}

pub enum How {
    /// A rule, and the values of the variables in its head and its derived atoms.
    Rule(Arc<Rule>, Arc<[Variable]>, Vec<Value>),
    /// The shortest chain of a closure's steps.
    Chain,
    /// It came from rows that were subsumed later.
    Lost,
}

#[derive(Default)]
pub struct Derivations {
    pub rows: Vec<Row>,
    pub nodes: FxHashMap<Row, usize>,
    derivations: Vec<Derivation>,
    /// For each node that is proved so far: its height, and the derivation that has it.
    best: Vec<Option<(usize, usize)>>,
}

impl Derivations {
    pub fn node(&mut self, row: Row) -> usize {
        *self.nodes.entry(row).or_insert_with_key(|row| {
            self.rows.push(row.clone());
            self.rows.len() - 1
        })
    }

    pub fn derivation(&self, node: usize) -> &Derivation {
        &self.derivations[self.best[node].expect("a row that holds has a derivation").1]
    }

    /// Ends proofs at the rows that have no derivation left, and then at any that still have no proof.
    fn settle_unproved(&mut self) {
        let derived: FxHashSet<usize> = self.derivations.iter().map(|derivation| derivation.node).collect();
        for is_last_resort in [false, true] {
            let unproved = (0..self.rows.len())
                .filter(|node| self.best[*node].is_none() && (is_last_resort || !derived.contains(node)));
            let lost = unproved.map(|node| Derivation { node, how: How::Lost, premises: Vec::new() }).collect_vec();
            if !lost.is_empty() {
                self.derivations.extend(lost);
                self.measure();
            }
        }
    }

    /// Of equally shallow derivations, the first is taken.
    fn measure(&mut self) {
        let mut users = vec![Vec::new(); self.rows.len()];
        for (place, derivation) in self.derivations.iter().enumerate() {
            derivation.premises.iter().for_each(|&premise| users[premise].push(place));
        }
        let mut open: Vec<usize> = self.derivations.iter().map(|derivation| derivation.premises.len()).collect();
        let mut ready: VecDeque<(usize, usize)> =
            (0..open.len()).filter(|&derivation| open[derivation] == 0).map(|derivation| (1, derivation)).collect();
        self.best = vec![None; self.rows.len()];
        while let Some((height, derivation)) = ready.pop_front() {
            let node = self.derivations[derivation].node;
            if self.best[node].is_none() {
                for &user in &users[node] {
                    open[user] -= 1;
                    ready.extend((open[user] == 0).then_some((height + 1, user)));
                }
            }
            self.best[node] = Some(self.best[node].map_or((height, derivation), |best| best.min((height, derivation))));
        }
    }
}

impl Explainer<'_, '_> {
    /// `roots` hold. Those of a temporary relation come from the rules `goal`.
    pub(super) fn search(&mut self, roots: &[Row], goal: &[Arc<Rule>]) -> Result<Derivations> {
        let mut found = Derivations::default();
        for root in roots {
            found.node(root.clone());
        }
        let (roots, mut expanded, mut measured) = (found.rows.len(), 0, 0);
        for level in 1.. {
            let frontier = (expanded..found.rows.len()).into_group_map_by(|&node| found.rows[node].0);
            expanded = found.rows.len();
            for (id, nodes) in frontier.into_iter().sorted() {
                match self.evaluator.catalog.get(id) {
                    None => self.expand(&mut found, goal, &nodes)?,
                    Some(predicate) if self.evaluator.catalog.is_closure(id) && predicate.cycle.len() == 1 => {
                        self.expand_closure(&mut found, id, &nodes)?
                    }
                    Some(predicate) => {
                        if level > DEMAND_LEVELS && !predicate.cycle.is_empty() && predicate.given_pairs.is_none() {
                            self.evaluator.ensure(id)?;
                        }
                        self.expand(&mut found, &predicate.rules, &nodes)?;
                    }
                }
            }
            let is_complete = expanded == found.rows.len();
            if is_complete || found.derivations.len() > measured + measured / 4 {
                measured = found.derivations.len();
                found.measure();
                if is_complete {
                    found.settle_unproved();
                }
                if is_complete || found.best[..roots].iter().all(|best| best.is_some_and(|(height, _)| height <= level))
                {
                    break;
                }
            }
        }
        Ok(found)
    }

    fn expand(&mut self, found: &mut Derivations, rules: &[Arc<Rule>], nodes: &[usize]) -> Result<()> {
        let (catalog, wanted, (id, first)) =
            (self.evaluator.catalog, self.evaluator.temporary(), &found.rows[nodes[0]]);
        let (id, cells) = (*id, nodes.iter().flat_map(|&node| &found.rows[node].1).copied().collect());
        self.evaluator.store.relations.insert(wanted, Relation::listed(first.len(), cells));
        for rule in rules {
            let derived: Vec<&Atom> =
                rule.positive_atoms().map(|(_, atom)| atom).filter(|atom| !catalog.is_leaf(atom.predicate)).collect();
            let arguments = derived.iter().copied().chain([&rule.head]).flat_map(|atom| atom.arguments.clone());
            let variables = arguments.sorted().dedup().collect_vec();
            let mut solutions = if rule.body.is_empty() {
                vec![rule.values(&variables).into_iter().flatten().collect()]
            } else {
                let asked = rule.condition(Test::Present(Atom { predicate: wanted, ..rule.head.clone() }));
                self.ask(rule, &[&rule.body[..], &[asked]].concat(), &variables)?
            };
            self.evaluator.guard.kept.fetch_add(DERIVATION_BYTES * solutions.len(), Relaxed);
            self.evaluator.check_rows(std::slice::from_ref(rule), solutions.len(), 0)?;
            solutions.sort_unstable_by(|left, right| compare_rows(rule.kinds(&variables), left, right));
            let variables: Arc<[Variable]> = variables.into();
            for values in solutions {
                let value = |argument: &Variable| values[variables.partition_point(|known| known < argument)];
                let row = |atom: &Atom| atom.arguments.iter().map(value).collect();
                let Some(&node) = found.nodes.get(&(id, row(&rule.head))) else { continue };
                let premises = derived.iter().map(|atom| found.node((atom.predicate, row(atom)))).collect();
                found.derivations.push(Derivation {
                    node,
                    premises,
                    how: How::Rule(rule.clone(), variables.clone(), values),
                });
            }
        }
        self.evaluator.store.relations.remove(&wanted);
        Ok(())
    }

    fn expand_closure(&mut self, found: &mut Derivations, id: Id, nodes: &[usize]) -> Result<()> {
        let catalog = self.evaluator.catalog;
        // A chain of leaves has the same height however long it is, so finding it can wait.
        let has_derived_steps = catalog[id].reads.iter().any(|&step| !catalog.is_leaf(step));
        for &node in nodes {
            let chain = if has_derived_steps { self.chain(&found.rows[node].clone())? } else { Vec::new() };
            let premises =
                chain.into_iter().filter(|link| !catalog.is_leaf(link.0)).map(|link| found.node(link)).collect();
            found.derivations.push(Derivation { node, how: How::Chain, premises });
        }
        Ok(())
    }

    /// The fewest steps that make a row of a closure.
    pub(super) fn chain(&mut self, (id, row): &Row) -> Result<Vec<Row>> {
        let closure = &self.evaluator.catalog[*id];
        closure.reads.iter().try_for_each(|&step| self.evaluator.ensure(step).map(drop))?;
        self.evaluator.guard.permit(&format!("explaining `{}`", closure.info.name))?;
        let relations = &self.evaluator.store.relations;
        let links = |from: Value| {
            let rows =
                move |&step: &Id| relations[&step].rows_with(&[(0, from)]).into_iter().map(move |row| (step, row));
            closure.reads.iter().flat_map(rows)
        };
        let kind = closure.info.columns[0].kind;
        let successors = |from| links(from).map(|link| link.1[1]).sorted_by(|&a, &b| kind.compare(a, b)).collect();
        let path = shortest_path(row[0], row[1], successors).expect("the row is in the closure");
        Ok(path.windows(2).filter_map(|pair| links(pair[0]).find(|link| link.1 == pair)).collect())
    }
}
