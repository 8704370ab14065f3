//! Boxes and arrows, as SVG or DOT. All text is plain: it is escaped here, and `\n` starts a line.

mod dot;
mod figure;
mod layout;
mod svg;

use rustc_hash::FxHashMap;

pub use self::figure::Figure;
use crate::diagnostic::Result;

#[derive(Clone, Debug, Default)]
pub struct Graph {
    pub title: String,
    /// Edges run left to right, and not top to bottom.
    pub sideways: bool,
    nodes: Vec<Node>,
    /// For each node, the one that it is drawn on.
    hosts: Vec<Option<NodeId>>,
    edges: Vec<Edge>,
    edge_index: FxHashMap<(NodeId, NodeId, Line), usize>,
}

#[derive(Clone, Debug, Default)]
pub struct Node {
    pub shape: Shape,
    /// Small print above the label, such as a role or a type.
    pub caption: String,
    pub label: String,
    /// Small print below the label.
    pub details: String,
    pub shadows: u8,
    pub filled: bool,
    pub double_border: bool,
    /// Drawn in red.
    pub failed: bool,
    /// The class or member that it stands for, to which a page links it.
    pub entity: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Shape {
    #[default]
    Box,
    Rounded,
    Ellipse,
    Triangle,
}

/// A node, or a node drawn on another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct NodeId(usize);

#[derive(Clone, Debug)]
struct Edge {
    from: NodeId,
    to: NodeId,
    label: String,
    line: Line,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Line {
    pub head: Head,
    pub dashed: bool,
    /// A diamond at the tail, as for an aggregation.
    pub diamond: bool,
    /// It points against the flow, as to a superclass.
    pub backward: bool,
    /// Drawn in red.
    pub failed: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Head {
    #[default]
    Arrow,
    Double,
    Hollow,
    None,
}

impl Node {
    pub fn new(shape: Shape, label: impl Into<String>) -> Self {
        Self { shape, label: label.into(), ..Self::default() }
    }
}

impl Graph {
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), ..Self::default() }
    }

    pub fn node(&mut self, node: Node) -> NodeId {
        self.nodes.push(node);
        self.hosts.push(None);
        NodeId(self.nodes.len() - 1)
    }

    /// A node drawn on `host`, which is itself drawn on none.
    pub fn inset(&mut self, host: NodeId, node: Node) -> NodeId {
        let id = self.node(node);
        self.hosts[id.0] = Some(host);
        id
    }

    /// Edges that differ only in their labels become one, with a line of text for each.
    pub fn edge(&mut self, from: NodeId, to: NodeId, label: impl Into<String>, line: Line) {
        let label = label.into();
        let index = *self.edge_index.entry((from, to, line)).or_insert(self.edges.len());
        match self.edges.get_mut(index) {
            None => self.edges.push(Edge { from, to, label, line }),
            Some(same) if same.label.is_empty() => same.label = label,
            Some(same) if label.is_empty() || same.label.lines().any(|known| known == label) => {}
            Some(same) => same.label += &format!("\n{label}"),
        }
    }

    /// One `<svg>` element without ids, scripts or style sheets, so a page can hold many.
    /// Fails for a graph that is too large to lay out.
    pub fn svg(&self) -> Result<String> {
        Ok(svg::write(self, &layout::arrange(self)?))
    }

    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// The figure of each node, with every host at the origin.
    pub fn measured(&self) -> Vec<Figure> {
        let mut figures = vec![Figure::default(); self.nodes.len()];
        self.top_nodes().for_each(|node| figure::measure(self, node, &mut figures));
        figures
    }

    /// The same, laid out.
    pub fn arranged(&self) -> Result<Vec<Figure>> {
        Ok(layout::arrange(self)?.figures)
    }

    pub fn dot(&self) -> String {
        dot::write(self)
    }

    fn has_insets(&self) -> bool {
        self.hosts.iter().any(Option::is_some)
    }

    fn host(&self, node: NodeId) -> NodeId {
        self.hosts[node.0].unwrap_or(node)
    }

    fn top_nodes(&self) -> impl Iterator<Item = NodeId> {
        (0..self.nodes.len()).map(NodeId).filter(|node| self.hosts[node.0].is_none())
    }

    fn insets(&self, host: NodeId) -> impl Iterator<Item = NodeId> {
        (0..self.nodes.len()).map(NodeId).filter(move |node| self.hosts[node.0] == Some(host))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn machine() -> Graph {
        let mut graph = Graph::new("a <b> & \"c\"");
        let start = graph.node(Node::new(Shape::Box, ""));
        let open = graph.node(Node::new(Shape::Rounded, "</text><script>\\N\u{0}"));
        let closed = graph.node(Node { double_border: true, ..Node::new(Shape::Ellipse, "closed") });
        graph.edge(start, open, "<init>()", Line::default());
        for label in ["read()", "skip(long)", "read()"] {
            graph.edge(open, open, label, Line::default());
        }
        graph.edge(open, closed, "close()", Line::default());
        graph.edge(open, closed, "abort()", Line { dashed: true, ..Line::default() });
        graph.edge(closed, open, "reopen()", Line::default());
        graph
    }

    #[test]
    fn every_label_is_drawn_once_and_stays_text() {
        let svg = machine().svg().unwrap();
        let document = roxmltree::Document::parse(&svg).unwrap();
        let texts: Vec<_> = document.descendants().filter(|node| node.has_tag_name("text")).collect();
        for label in ["<init>()", "read()", "skip(long)", "close()", "abort()", "reopen()", "closed"] {
            assert_eq!(texts.iter().filter(|text| text.text() == Some(label)).count(), 1, "{label}");
        }
        assert!(!document.descendants().any(|node| node.has_tag_name("script")));
    }

    #[test]
    fn dot_escapes_quotes_and_backslashes() {
        let dot = machine().dot();
        assert!(dot.contains(r#"label="a <b> &amp; \"c\"""#), "{dot}");
        assert!(dot.contains(r"<script>\\N"), "{dot}");
        assert!(dot.contains(r#"n1 -> n1 [label="read()\nskip(long)""#), "{dot}");
    }

    #[test]
    fn an_empty_graph_is_drawn_and_a_huge_one_refused() {
        let mut graph = Graph::new("");
        assert!(graph.svg().unwrap().starts_with("<svg"));
        for _ in 0..10_000 {
            graph.node(Node::default());
        }
        assert_eq!(graph.svg().unwrap_err().code(), "picture-too-large");
    }
}
