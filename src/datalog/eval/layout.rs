//! Which column of a derived relation is stored as sets.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::datalog::rule::{Id, Rule};
use crate::datalog::store::{ALL_BLOCKS, Growing, Trie};

fn columns_with_last(arity: usize, set_column: usize) -> Vec<usize> {
    (0..arity).filter(|&column| column != set_column).chain([set_column]).collect()
}

pub fn growing(arity: usize, set_column: usize, keeps_delta: bool) -> Growing {
    Growing::new(columns_with_last(arity, set_column), keeps_delta)
}

/// For each relation, the column whose sets recursive rules most often pass on whole, to it or from it.
pub fn passed_columns(rules: &[Arc<Rule>]) -> FxHashMap<Id, Option<usize>> {
    let heads = rules.iter().map(|rule| &rule.head);
    let mut votes: FxHashMap<Id, _> = heads.map(|head| (head.predicate, vec![0; head.arguments.len()])).collect();
    for rule in rules {
        for (column, argument) in rule.head.arguments.iter().enumerate() {
            let recursive = rule.positive_atoms().filter(|(_, atom)| votes.contains_key(&atom.predicate));
            let sources = recursive
                .filter_map(|(_, atom)| Some((atom.predicate, atom.arguments.iter().position(|at| at == argument)?)));
            if let Some(source) = sources.last().filter(|_| rule.mentions(*argument) == 2) {
                for (id, column) in [source, (rule.head.predicate, column)] {
                    votes.entry(id).and_modify(|votes| votes[column] += 1);
                }
            }
        }
    }
    let winner =
        |votes: &[usize]| (0..votes.len()).filter(|&column| votes[column] > 0).max_by_key(|&column| votes[column]);
    votes.into_iter().map(|(id, votes)| (id, winner(&votes))).collect()
}

/// Passing sets on pays if their values share words. If those that a linear recursion starts with are few or far
/// apart, as the sources of a search are, each is better off as a key with a set of its own.
pub fn transpose_if_sparse(relation: &mut Growing) {
    let (arity, passed) = (relation.columns.len(), [relation.set_column()]);
    let values = Trie::build(&passed, &mut relation.word_rows(&passed, ALL_BLOCKS));
    let words = values.root().words.iter().filter(|word| word.bits != 0).count();
    if arity > 1 && values.len() < 2 * words {
        *relation = relation.rearranged(columns_with_last(arity, relation.columns[arity - 2]), true);
    }
}
