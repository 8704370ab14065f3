//! A graph in Graphviz's language.

use super::{Edge, Graph, Head, Node, NodeId, Shape};

pub fn write(graph: &Graph) -> String {
    let direction = if graph.sideways { "LR" } else { "TB" };
    let mut dot = format!("digraph {{\n  label={};\n  labelloc=t;\n  rankdir={direction};\n", quoted(&graph.title));
    for host in graph.top_nodes() {
        let family = std::iter::once(host).chain(graph.insets(host));
        let lines: Vec<String> = family.map(|id| node(id, &graph.nodes[id.0])).collect();
        dot += &match &lines[..] {
            [alone] => format!("  {alone}\n"),
            _ => format!("  subgraph cluster_{} {{\n    label=\"\";\n    {}\n  }}\n", host.0, lines.join("\n    ")),
        };
    }
    dot.extend(graph.edges.iter().map(edge));
    dot + "}\n"
}

/// Graphviz reads backslash escapes and HTML entities in a label.
fn quoted(text: &str) -> String {
    let escaped = text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;").replace('\n', "\\n");
    format!("\"{}\"", escaped.replace(char::is_control, " "))
}

fn attributes(label: &str, others: &[(bool, &str)]) -> String {
    let others: String = others.iter().filter(|(applies, _)| *applies).map(|(_, text)| format!(", {text}")).collect();
    format!("[label={}{others}]", quoted(label))
}

fn node(id: NodeId, node: &Node) -> String {
    let texts: Vec<&str> = node.texts().into_iter().map(|(text, _)| text).filter(|text| !text.is_empty()).collect();
    let shape = match node.shape {
        Shape::Box if node.shadows > 0 => "shape=box3d",
        Shape::Box => "shape=box",
        Shape::Rounded => "shape=box, style=rounded",
        Shape::Ellipse => "shape=ellipse",
        Shape::Triangle => "shape=triangle",
    };
    let others = [
        (true, shape),
        (node.double_border || (node.shadows > 0 && node.shape != Shape::Box), "peripheries=2"),
        (node.filled && node.shape != Shape::Rounded, "style=filled, fillcolor=gray92"),
        (node.failed, "color=red, fontcolor=red"),
    ];
    format!("n{} {};", id.0, attributes(&texts.join("\n"), &others))
}

fn edge(Edge { from, to, label, line }: &Edge) -> String {
    let head = match line.head {
        Head::Arrow => "normal",
        Head::Double => "normalnormal",
        Head::Hollow => "empty",
        Head::None => "none",
    };
    let tail = if line.diamond { "odiamond" } else { "none" };
    // Graphviz ranks an edge's tail first, so a backward edge is written the other way round.
    let (from, to, head, tail) = if line.backward { (to, from, tail, head) } else { (from, to, head, tail) };
    let ends = format!("dir=both, arrowhead={head}, arrowtail={tail}");
    let others = [
        ((head, tail) != ("normal", "none"), ends.as_str()),
        (line.dashed, "style=dashed"),
        (line.failed, "color=red, fontcolor=red"),
    ];
    format!("  n{} -> n{} {};\n", from.0, to.0, attributes(label, &others))
}
