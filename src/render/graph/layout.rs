//! Places nodes and routes edges, by the layered layout of `graphlay`.

use graphlay::{Direction, GraphBuilder, LayoutOptions, Point, PortHint, PortSides, Side, Size};
use rustc_hash::FxHashMap;

use super::figure::{self, Figure, SMALL_SIZE};
use super::{Edge, Graph, NodeId};
use crate::diagnostic::{Diagnostic, Result};

const NODE_LIMIT: usize = 500;
const EDGE_LIMIT: usize = 1500;
/// Each layer that an edge crosses takes a waypoint, and the time goes with their number.
const WAYPOINT_LIMIT: usize = 20_000;

pub struct Arrangement {
    pub figures: Vec<Figure>,
    pub routes: Vec<Route>,
}

pub struct Route {
    pub points: Vec<Point>,
    pub label: Option<Point>,
    /// It runs against the flow.
    reversed: bool,
}

fn too_large(cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error("picture-too-large", format!("the picture is too large to lay out: {cause}"))
        .help("draw a part of it, or write it as DOT")
}

pub fn arrange(graph: &Graph) -> Result<Arrangement> {
    let (nodes, edges) = (graph.nodes.len(), graph.edges.len());
    if nodes > NODE_LIMIT || edges > EDGE_LIMIT {
        return Err(too_large(format!(
            "{nodes} nodes and {edges} edges, where the limits are {NODE_LIMIT} and {EDGE_LIMIT}"
        )));
    }
    let mut figures = vec![Figure::default(); nodes];
    for node in graph.top_nodes() {
        figure::measure(graph, node, &mut figures);
    }
    let draft = place(graph, &figures, None)?;
    place(graph, &figures, Some(&draft))
}

fn options(graph: &Graph) -> LayoutOptions {
    let mut options = LayoutOptions::layered_default();
    options.direction = if graph.sideways { Direction::LeftRight } else { Direction::TopBottom };
    options.spacing.layer_gap = if graph.edges.iter().all(|edge| edge.label.is_empty()) { 56.0 } else { 40.0 };
    options.spacing.node_gap = 32.0;
    options.spacing.stub = 20.0;
    options.spacing.port_gap = 22.0;
    options.self_loops.size = 28.0;
    // The other two sides stay free for loops and insets.
    options.routing.port_sides = PortSides::FacingOnly;
    options.routing.bundle_parallel = false;
    options.limits.max_dummies = Some(WAYPOINT_LIMIT);
    options
}

/// A label is laid out as a node halfway along its edge, so that it cannot be taken for another's. Both
/// halves must run the same way, and an edge leaves an inset by the side that faces its other end: a
/// `draft` without either tells which way and which side.
fn place(graph: &Graph, measured: &[Figure], draft: Option<&Arrangement>) -> Result<Arrangement> {
    let mut builder = GraphBuilder::new();
    let mut ids = FxHashMap::default();
    for node in graph.top_nodes() {
        ids.insert(node, builder.add_box(measured[node.0].size));
    }
    let mut ports =
        Ports { graph, measured, draft: draft.map(|draft| &draft.figures[..]), taken: FxHashMap::default() };
    let mut plans = Vec::new();
    for (index, Edge { from, to, label, line }) in graph.edges.iter().enumerate() {
        let text = figure::text_size(label, SMALL_SIZE);
        let whole = graphlay::Edge {
            label_size: (!label.is_empty()).then(|| Size::new(text.width + 8.0, text.height + 2.0)),
            reverse_for_ranking: draft.map_or(line.backward, |draft| draft.routes[index].reversed),
            source_port: ports.take(*from, *to),
            target_port: ports.take(*to, *from),
            ..graphlay::Edge::new(ids[&graph.host(*from)], ids[&graph.host(*to)])
        };
        let first = match whole.label_size {
            Some(size) if draft.is_some() && whole.source != whole.target => {
                let (middle, half) = (builder.add_box(size), graphlay::Edge { label_size: None, ..whole.clone() });
                let first = builder.add_edge(graphlay::Edge { target: middle, target_port: None, ..half.clone() });
                builder.add_edge(graphlay::Edge { source: middle, source_port: None, ..half });
                (first, Some(middle))
            }
            _ => (builder.add_edge(whole.clone()), None),
        };
        plans.push((whole, first));
    }
    let layout = graphlay::layout(&builder.build(), &options(graph)).map_err(too_large)?;

    let mut figures = measured.to_vec();
    for (index, figure) in figures.iter_mut().enumerate() {
        let origin = layout.nodes[ids[&graph.host(NodeId(index))].index()].center;
        figure.center = Point::new(origin.x + figure.center.x, origin.y + figure.center.y);
    }
    let routes = graph.edges.iter().zip(plans).map(|(edge, (whole, (first, middle)))| {
        let points = layout.edges[first.index()].points.clone();
        let mut route = Route { points, label: None, reversed: layout.reversed.contains(&first) };
        if let Some(middle) = middle {
            route.points.extend(&layout.edges[first.index() + 1].points);
            route.label = Some(layout.nodes[middle.index()].center);
        } else if whole.source == whole.target {
            route.finish_loop(&figures[graph.host(edge.from).0], &whole);
        }
        for end in [edge.to, edge.from] {
            reach(&mut route.points, &figures[end.0]);
            route.points.reverse();
        }
        route
    });
    let routes = routes.collect();
    Ok(Arrangement { figures, routes })
}

/// Hands out places on a node's sides, level with its insets, no place twice.
struct Ports<'a> {
    graph: &'a Graph,
    measured: &'a [Figure],
    draft: Option<&'a [Figure]>,
    taken: FxHashMap<(NodeId, bool), usize>,
}

impl Ports<'_> {
    fn take(&mut self, node: NodeId, other: NodeId) -> Option<PortHint> {
        let draft = self.draft?;
        let is_loop = self.graph.host(node) == self.graph.host(other);
        if self.graph.hosts[node.0].is_none() && !(is_loop && node != other) {
            return None;
        }
        let host = &draft[self.graph.host(node).0];
        let left = is_loop || draft[other.0].center.x < host.center.x - host.size.width / 2.0;
        let taken = self.taken.entry((node, left)).or_default();
        let step = [0.0, 9.0, -9.0][*taken % 3];
        *taken += 1;
        let figure = &self.measured[node.0];
        let t = (figure.center.y + figure.text_offset + step) * 2.0 / host.size.height;
        Some(PortHint::Offset { side: if left { Side::Left } else { Side::Right }, t: t.clamp(-1.0, 1.0) })
    }
}

impl Route {
    /// Sets the heights of a loop's ports, of which the layout keeps only the side, and puts its label outside it.
    fn finish_loop(&mut self, host: &Figure, edge: &graphlay::Edge) {
        let [a, b, c, d] = &mut self.points[..] else { return };
        let level = |port: Option<PortHint>| Some(host.center.y + port?.offset()? * host.size.height / 2.0);
        if let (Some(from), Some(to)) = (level(edge.source_port), level(edge.target_port)) {
            (a.y, b.y, c.y, d.y) = (from, from, to, to);
        }
        let (x, y) = ((b.x + c.x) / 2.0, (b.y + c.y) / 2.0);
        self.label = edge.label_size.map(|size| match (b.x - a.x, b.y - a.y) {
            (dx, dy) if dx.abs() > dy.abs() => Point::new(x + (size.width / 2.0).copysign(dx), y),
            (_, dy) => Point::new(x, y + (size.height / 2.0 + 2.0).copysign(dy)),
        });
    }
}

/// A route ends on a bounding box. This draws its last stretch on to the outline of `figure`.
fn reach(points: &mut [Point], figure: &Figure) {
    let [.., before, last] = points else { return };
    let (dx, dy) = (last.x - before.x, last.y - before.y);
    let length = dx.hypot(dy).max(f64::EPSILON);
    let furthest = (figure.center.x - last.x).hypot(figure.center.y - last.y) + figure.size.height;
    let along = |step: u32| Point::new(last.x + dx / length * f64::from(step), last.y + dy / length * f64::from(step));
    if let Some(point) = (0..furthest as u32).map(along).find(|&point| figure.contains(point)) {
        *last = point;
    }
}
