//! Which column of a derived relation is stored as sets.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::datalog::rule::{Id, Rule};
use crate::datalog::store::{Growing, Trie};

fn columns_with_last(arity: usize, set_column: usize) -> Vec<usize> {
    (0..arity).filter(|&column| column != set_column).chain([set_column]).collect()
}

pub fn growing(arity: usize, set_column: usize, keeps_delta: bool) -> Growing {
    Growing::new(columns_with_last(arity, set_column), keeps_delta)
}

/// The column whose sets recursive rules most often pass on whole, if they pass on any.
pub fn passed_column(id: Id, arity: usize, rules: &[Arc<Rule>], members: &FxHashMap<Id, usize>) -> Option<usize> {
    let mut votes = vec![0; arity];
    for rule in rules.iter().filter(|rule| rule.head.predicate == id) {
        for (column, argument) in rule.head.arguments.iter().enumerate() {
            let mut recursive = rule.positive_atoms().filter(|(_, atom)| members.contains_key(&atom.predicate));
            let is_passed =
                recursive.any(|(_, atom)| atom.arguments.contains(argument)) && rule.mentions(*argument) == 2;
            votes[column] += usize::from(is_passed);
        }
    }
    (0..arity).filter(|&column| votes[column] > 0).max_by_key(|&column| votes[column])
}

/// Passing sets on pays if their values share words. If those that a linear recursion starts with are few or far
/// apart, as the sources of a search are, each is better off as a key with a set of its own.
pub fn transpose_if_sparse(relation: &mut Growing) {
    let (arity, passed) = (relation.columns.len(), [relation.set_column()]);
    let values = Trie::build(&passed, &mut relation.word_rows(&passed));
    let words = values.root().words.iter().filter(|word| word.bits != 0).count();
    if arity > 1 && values.len() < 2 * words {
        *relation = relation.rearranged(columns_with_last(arity, relation.columns[arity - 2]), true);
    }
}
