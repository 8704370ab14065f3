//! Storage. Every set of values, in every structure here, is a sorted slice of [`Word`]s.
//!
//! Finished relations are read through [`Trie`]s, and relations that still grow through [`Growing`] maps.
//! Both are made from *word rows*: the cells of a key, then a word's block and bits.

mod growing;
mod keys;
mod relation;
mod rows;
mod sink;
mod sort;
mod statistics;
mod trie;
pub mod words;

pub use growing::{Growing, shard_of};
pub use relation::{Cells, Relation, Store};
pub use rows::{Rearrangement, word_rows};
pub use sink::Sink;
pub use sort::{sort_rows, sorting_space};
pub use statistics::Statistics;
pub use trie::{Level, Node, Trie};
pub use words::{ALL_BLOCKS, Word};
