//! Filters between rounds. Rules offer rows, and a sieve decides which rows a relation gets for them.
//!
//! Rows are sifted in the order that users see, so the outcome is the same at any number of threads.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::totals::Key;
use crate::datalog::rule::{Id, Rule};
use crate::relation::{Kind, Value};

#[derive(Clone)]
pub struct Sieve {
    pub offered: Id,
    pub kept: Id,
    /// Of the offered rows.
    pub kinds: Vec<Kind>,
    pub policy: Policy,
}

#[derive(Clone)]
pub enum Policy {
    /// The first row with each value of each of these sets of columns.
    Choice(Vec<Vec<usize>>),
    /// Each value of the offered pairs, with a value that stands for its class.
    Classes,
    /// Each row, with so many new numbers after it.
    Numbers(usize),
    /// The rows that these rules do not reject.
    Unless(Vec<Arc<Rule>>),
}

/// What a sieve remembers.
#[derive(Default)]
pub struct Memory {
    /// A domain, and its values.
    taken: FxHashSet<(usize, Key)>,
    /// Places in `classes`.
    class_of: FxHashMap<Value, usize>,
    /// The first member stands for its class.
    classes: Vec<Vec<Value>>,
}

impl Sieve {
    pub fn kept_arity(&self) -> usize {
        self.kinds.len() + if let Policy::Numbers(count) = self.policy { count } else { 0 }
    }

    /// The rules that reject rows.
    pub fn rules(&self) -> &[Arc<Rule>] {
        if let Policy::Unless(rules) = &self.policy { rules } else { &[] }
    }

    /// The cells of the rows to add, for rows that were not offered before and are not rejected.
    pub fn sift(&self, mut rows: Vec<&[Value]>, memory: &mut Memory, counter: &mut Value) -> Vec<Value> {
        if matches!(self.policy, Policy::Choice(_) | Policy::Numbers(_)) {
            rows.sort_unstable_by(|left, right| crate::relation::compare_rows(self.kinds.iter().copied(), left, right));
        }
        let mut kept = Vec::new();
        for row in rows {
            match &self.policy {
                Policy::Choice(domains) => {
                    let keys = || domains.iter().map(|columns| columns.iter().map(|&at| row[at]).collect()).enumerate();
                    if keys().all(|key| !memory.taken.contains(&key)) {
                        memory.taken.extend(keys());
                        kept.extend(row);
                    }
                }
                Policy::Classes => memory.unite([row[0], row[1]], &mut kept),
                Policy::Numbers(count) => {
                    kept.extend(row.iter().copied().chain((*counter..).take(*count)));
                    *counter += *count as Value;
                }
                Policy::Unless(..) => kept.extend(row),
            }
        }
        kept
    }
}

impl Memory {
    /// The smaller class joins the larger, so a value moves only a few times. Its earlier rows stay true of it.
    fn unite(&mut self, pair: [Value; 2], rows: &mut Vec<Value>) {
        let [one, other] = pair.map(|value| {
            *self.class_of.entry(value).or_insert_with(|| {
                rows.extend([value, value]);
                self.classes.push(vec![value]);
                self.classes.len() - 1
            })
        });
        if one != other {
            let (from, to) =
                if self.classes[one].len() < self.classes[other].len() { (one, other) } else { (other, one) };
            for value in std::mem::take(&mut self.classes[from]) {
                rows.extend([value, self.classes[to][0]]);
                self.class_of.insert(value, to);
                self.classes[to].push(value);
            }
        }
    }

    /// The cells of one row for each value, with its class.
    pub fn final_classes(&self) -> Vec<Value> {
        self.classes.iter().flat_map(|class| class.iter().flat_map(|&value| [value, class[0]])).collect()
    }
}
