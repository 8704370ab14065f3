//! An architecture as boxes and lines, with what departs from the documentation in red.

use itertools::Itertools;

use crate::discover::{Direction, Element, Findings, Subject};
use crate::order::{Ordered, groups};
use crate::render::graph::{Graph, Head, Line, Node, Shape};
use crate::render::short_name;

/// With more elements than this, those of one type and class are drawn as one stack.
const UNFOLDED_LIMIT: usize = 60;

fn label(element: &Element) -> String {
    let (name, instance) =
        element.name.split_once('@').map_or((&*element.name, String::new()), |(name, id)| (name, format!("@{id}")));
    match element.property("class") {
        Some(class) if name.starts_with(class) => format!("{}{}{instance}", short_name(class), &name[class.len()..]),
        _ => element.name.to_string(),
    }
}

fn node(shape: Shape, elements: &[&Element], failed: bool) -> Node {
    let first = elements[0];
    let shared = first.properties.iter().filter(|&property| {
        &*property.0 != "class" && elements.iter().all(|other| other.properties.contains(property))
    });
    let mut details =
        shared.map(|(name, value)| if &**value == "true" { name.to_string() } else { format!("{name} {value}") });
    let label = match elements.len() {
        1 => label(first),
        many => format!("{many} × {}", first.property("class").map_or_else(|| first.type_name.to_string(), short_name)),
    };
    let (caption, details) = (first.type_name.to_string(), details.join(", "));
    let entity = first.property("class").unwrap_or_default().into();
    Node { caption, details, entity, shadows: u8::from(elements.len() > 1), failed, ..Node::new(shape, label) }
}

pub fn graph(findings: &Findings) -> Graph {
    let architecture = &findings.architecture;
    let discrepancies = findings.discrepancies.iter().flatten();
    let failed = discrepancies.clone().flat_map(|discrepancy| discrepancy.subjects.iter().copied()).distinct();
    let is_failed = |subject| failed.binary_search(&subject).is_ok();
    let folds = architecture.components.len() + architecture.connectors.len() > UNFOLDED_LIMIT;
    let mut graph = Graph::new("Discovered architecture");
    graph.sideways = true;

    let stacks = groups(architecture.components.iter().enumerate().map(|(index, element)| {
        let is_instance = folds && (element.is_anonymous() || element.property("class").is_some());
        let key = ((!is_instance).then_some(index), &element.type_name, element.property("class"));
        ((key, is_failed(Subject::Component(index))), index)
    }));
    let (mut stack_of, mut nodes) = (vec![0; architecture.components.len()], Vec::new());
    for ((_, failed), members) in stacks {
        members.iter().for_each(|&index| stack_of[index] = nodes.len());
        let elements: Vec<_> = members.iter().map(|&index| &architecture.components[index]).collect();
        nodes.push(graph.node(node(Shape::Box, &elements, failed)));
    }

    let bundles = groups(architecture.connectors.iter().enumerate().map(|(index, element)| {
        let ends = architecture.ends(index).map(|(component, direction)| (direction, stack_of[component]));
        let ends = ends.ordered_by_key(|end| end.0);
        let ends = if ends.len() > 2 { ends.distinct() } else { ends };
        let alone = (!folds && element.property("class").is_some()).then_some(index);
        ((ends, &element.type_name, alone, is_failed(Subject::Connector(index))), element)
    }));
    for ((ends, type_name, _, failed), elements) in bundles {
        let line = |direction| Line {
            head: if direction == Direction::Unstated { Head::None } else { Head::Arrow },
            failed,
            ..Line::default()
        };
        match ends[..] {
            // A connector that is an object of its own, such as a bus, is drawn as one.
            [(first, from), (second, to)]
                if elements[0].property("class").is_none() && (first != second || first == Direction::Unstated) =>
            {
                let times = if elements.len() > 1 { format!("{} × ", elements.len()) } else { String::new() };
                graph.edge(nodes[from], nodes[to], format!("{times}{type_name}"), line(second));
            }
            _ => {
                let hub = graph.node(node(Shape::Rounded, &elements, failed));
                for (direction, end) in ends {
                    let (from, to) = if direction == Direction::Source { (nodes[end], hub) } else { (hub, nodes[end]) };
                    graph.edge(from, to, "", line(direction));
                }
            }
        }
    }
    for (name, _) in discrepancies
        .filter(|discrepancy| discrepancy.subjects.is_empty())
        .filter_map(|missing| missing.documented.as_ref())
    {
        graph.node(Node { caption: "missing".into(), failed: true, ..Node::new(Shape::Ellipse, name) });
    }
    graph
}
