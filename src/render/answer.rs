//! An answer as a graph: each row is an arrow from its first cell to its second.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::graph::{Graph, Line, Node, Shape};
use super::short_name;
use crate::classfile::package_of;
use crate::diagnostic::{Diagnostic, Result};
use crate::facts::names::{Sort, class_of};
use crate::relation::Table;
use crate::service::Answer;

/// Fails unless an answer with so many columns can be drawn.
pub fn check_columns(columns: usize) -> Result<()> {
    if columns >= 2 {
        return Ok(());
    }
    let message = format!("a graph needs two columns, and the answer has {}", ["none", "one"][columns]);
    Err(Diagnostic::error("usage", message).help("each row is an arrow from its first column to its second"))
}

/// `words` are the answer's rows as they read. Further columns label the arrow. Names are short if `is_brief`.
pub fn graph(answer: &Answer, words: &Table, is_brief: bool) -> Result<Graph> {
    check_columns(words.columns().len())?;
    let is_name: Vec<bool> = answer.column_types().map(|name| is_brief && Sort::of_type(name).is_some()).collect();
    let (mut graph, mut nodes) = (Graph::new(""), FxHashMap::default());
    graph.sideways = true;
    for (values, row) in answer.rows.rows().zip(words.rows()) {
        let text = |at: usize| words.columns()[at].kind.show(row[at]).to_string();
        let label = |at: usize| if is_name[at] { short_name(&text(at)) } else { text(at) };
        // Two nodes of the code can read alike, so the value tells them apart.
        let [from, to] = [0, 1].map(|at| {
            let key = (answer.rows.columns()[at].kind, values[at], row[at]);
            *nodes.entry(key).or_insert_with(|| {
                let (whole, label) = (text(at), label(at));
                let package = if is_name[at] { package_of(class_of(&whole)) } else { "" };
                let entity = if is_name[at] { whole.clone() } else { String::new() };
                graph.node(Node { caption: package.into(), entity, ..Node::new(Shape::Box, label) })
            })
        });
        graph.edge(from, to, (2..row.len()).map(label).join(", "), Line::default());
    }
    Ok(graph)
}
