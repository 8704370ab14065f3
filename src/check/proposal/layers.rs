//! Finds the layers that a program has: its main packages, in an order in which none uses an earlier one.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use itertools::Itertools;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use rustc_hash::FxHashMap;

use crate::check::selector::Selector;
use crate::datalog::Engine;
use crate::diagnostic::Result;
use crate::order::{Order, Ordered};
use crate::symbol::Symbol;

/// With more, the parts that stand equally high become one layer.
const MOST_LAYERS: usize = 10;

pub struct Layer {
    pub name: String,
    pub patterns: Vec<String>,
    pub remark: Option<&'static str>,
}

/// A package, alone or with those below it.
struct Part {
    pattern: String,
    /// The last word of the package.
    name: &'static str,
    /// Each with the number of its classes.
    packages: Vec<(&'static str, usize)>,
}

impl Part {
    fn size(&self) -> usize {
        self.packages.iter().map(|(_, classes)| classes).sum()
    }
}

/// Splits packages that share their first `depth` words, until no part has more than `most` classes.
fn split(packages: Vec<(&'static str, usize)>, depth: usize, most: usize, parts: &mut Vec<Part>) {
    let (first, size) = (packages[0].0, packages.iter().map(|(_, classes)| classes).sum::<usize>());
    let (prefix, name) =
        (first.split('.').take(depth).join("."), first.split('.').take(depth).last().unwrap_or_default());
    let mut below = BTreeMap::<Option<&str>, Vec<_>>::new();
    packages.iter().for_each(|&package| below.entry(package.0.split('.').nth(depth)).or_default().push(package));
    let is_chain = below.len() == 1 && !below.contains_key(&None);
    if depth > 0 && !is_chain && (size <= most || below.len() == 1) {
        return parts.push(Part { pattern: format!("{prefix}.."), name, packages });
    }
    for (word, packages) in below {
        match word {
            Some(_) => split(packages, depth + 1, most, parts),
            None => parts.push(Part { pattern: prefix.clone(), name, packages }),
        }
    }
}

/// From the top down; none if the code has fewer than two.
pub fn layers(engine: &mut Engine) -> Result<Vec<Layer>> {
    let name = |value: u32| Symbol::from_id(value).as_str();
    let sizes = engine.relation("questions.packages", "package_size")?;
    let packages = sizes.rows().map(|row| (name(row[0]), row[1] as usize));
    let packages = packages.filter(|(package, _)| Selector::try_from(package.to_string()).is_ok()).distinct();
    let mut parts = Vec::new();
    if !packages.is_empty() {
        let most = packages.iter().map(|(_, classes)| classes).sum::<usize>() * 2 / 3;
        split(packages, 0, most, &mut parts);
    }
    let part_of: FxHashMap<&str, u32> = parts
        .iter()
        .zip(0..)
        .flat_map(|(part, at)| part.packages.iter().map(move |(package, _)| (*package, at)))
        .collect();
    let used = engine.relation("questions.packages", "package_dependency")?;
    let edges = used.rows().filter_map(|row| Some((*part_of.get(name(row[0]))?, *part_of.get(name(row[1]))?)));
    let graph = DiGraph::<(), ()>::from_edges(edges.filter(|(from, to)| from != to).distinct());

    // Components come after all that they use. A part that has no dependency either way belongs to no layer.
    let (mut heights, mut groups) = (FxHashMap::default(), Vec::new());
    for component in kosaraju_scc(&graph).into_iter().filter(|it| graph.neighbors_undirected(it[0]).next().is_some()) {
        let used = component.iter().flat_map(|&node| graph.neighbors(node));
        let height = used.filter_map(|node| heights.get(&node)).max().map_or(0, |below: &usize| below + 1);
        heights.extend(component.iter().map(|&node| (node, height)));
        let members = component.iter().map(|node| &parts[node.index()]).collect_vec();
        let remark = (members.len() > 1).then_some("These packages use each other.");
        groups.push((height, members, remark));
    }
    groups.order_by_key(|(height, members, _)| (Reverse(*height), members.iter().map(|part| part.name).min()));
    if groups.len() > MOST_LAYERS {
        groups.dedup_by(|(height, members, remark), kept| {
            let merges = *height == kept.0 && remark.is_none() && kept.2.is_none();
            kept.1.extend(members.iter().filter(|_| merges));
            merges
        });
    }
    let mut layers = Vec::<Layer>::new();
    for (_, members, remark) in groups {
        let names = members
            .iter()
            .ordered_by_key(|part| (Reverse(part.size()), part.name))
            .into_iter()
            .map(|part| part.name)
            .unique();
        let name = match names.collect_vec() {
            few if few.len() <= 3 => few.join("-"),
            many => format!("{}-and-others", many[0]),
        };
        let patterns = members.iter().map(|part| part.pattern.clone()).distinct();
        let is_taken = layers.iter().any(|layer| layer.name == name);
        layers.push(Layer {
            name: if is_taken { patterns[0].trim_end_matches('.').into() } else { name },
            patterns,
            remark,
        });
    }
    Ok(if layers.len() < 2 { Vec::new() } else { layers })
}
