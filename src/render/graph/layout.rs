//! Places nodes and routes edges, by the layered layout of `graphlay`.

use graphlay::{CoordOptions, Direction, GraphBuilder, LayoutOptions, Point, PortHint, PortSides, Side, Size};
use rustc_hash::FxHashMap;

use super::figure::{self, Figure, SMALL_SIZE};
use super::{Edge, Graph, NodeId};
use crate::diagnostic::{Diagnostic, Result};
use crate::order::Order;

const NODE_LIMIT: usize = 500;
const EDGE_LIMIT: usize = 1500;
/// Beyond this, fewer crossings are not worth the wait.
const CAREFUL_EDGE_LIMIT: usize = 100;
/// Each layer that an edge crosses takes a waypoint, and the time goes with their number.
const WAYPOINT_LIMIT: usize = 20_000;

const PORT_STEP: f64 = 28.0;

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
    let figures = graph.measured();
    let mut arrangement = place(graph, &figures, None)?;
    // Ports change the order of nodes, and that the best order of ports, so insets take one more round.
    for _ in 0..1 + usize::from(graph.has_insets()) {
        arrangement = place(graph, &figures, Some(&arrangement))?;
    }
    Ok(arrangement)
}

fn options(graph: &Graph) -> LayoutOptions {
    let mut options = LayoutOptions::layered_default();
    options.direction = if graph.sideways { Direction::LeftRight } else { Direction::TopBottom };
    options.spacing.layer_gap = if graph.edges.iter().all(|edge| edge.label.is_empty()) { 56.0 } else { 40.0 };
    options.spacing.node_gap = 32.0;
    options.spacing.stub = 20.0;
    options.spacing.port_gap = 22.0;
    options.self_loops.size = 26.0;
    options.self_loops.gap = 24.0;
    // The other two sides stay free for loops.
    options.routing.port_sides = PortSides::FacingOnly;
    options.routing.bundle_parallel = false;
    if graph.has_insets() {
        // These passes line up the nodes' centres, and here it is the ports that must line up.
        options.coords = CoordOptions { branch_bands: false, ..CoordOptions::default() };
        options.tuning.coords.main_path_room = 0;
        options.spacing.layer_gap = 52.0;
    }
    if graph.edges.len() > CAREFUL_EDGE_LIMIT {
        options.effort = graphlay::Effort::Fast;
    }
    options.limits.max_dummies = Some(WAYPOINT_LIMIT);
    options
}

/// A label is laid out as a node halfway along its edge, so that it cannot be taken for another's. Both
/// halves must run the same way, and an edge leaves an inset on the side of its other end: a
/// `draft` without either tells which way and which side.
fn place(graph: &Graph, measured: &[Figure], draft: Option<&Arrangement>) -> Result<Arrangement> {
    let mut builder = GraphBuilder::new();
    let mut ids = FxHashMap::default();
    for node in graph.top_nodes() {
        ids.insert(node, builder.add_box(measured[node.0].size));
    }
    let ports = draft.map_or_else(|| vec![[None; 2]; graph.edges.len()], |draft| ports(graph, measured, draft));
    let mut plans = Vec::new();
    for (index, Edge { from, to, label, line }) in graph.edges.iter().enumerate() {
        let text = figure::text_size(label, SMALL_SIZE);
        let whole = graphlay::Edge {
            label_size: (!label.is_empty()).then(|| Size::new(text.width + 8.0, text.height + 2.0)),
            reverse_for_ranking: draft.map_or(line.backward, |draft| draft.routes[index].reversed),
            source_port: ports[index][0],
            target_port: ports[index][1],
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

/// Where each edge meets a node that has insets: above or below the part that it is meant for. The ends at one
/// part are spread over its width, in the order in which they lead away.
fn ports(graph: &Graph, measured: &[Figure], draft: &Arrangement) -> Vec<[Option<PortHint>; 2]> {
    let height = |node: NodeId| draft.figures[graph.host(node).0].center.y;
    let ends = || {
        let edges = graph.edges.iter().enumerate();
        edges.flat_map(|(index, edge)| [(index, 0, edge.from, edge.to), (index, 1, edge.to, edge.from)])
    };
    let mut parts = FxHashMap::<(NodeId, bool), Vec<(f64, usize, usize)>>::default();
    for (index, end, node, other) in ends().filter(|end| graph.insets(graph.host(end.2)).next().is_some()) {
        let host = graph.host(node);
        let leaving = |lean: fn(&f64, &f64) -> bool| {
            ends().filter(|end| graph.host(end.2) == host && lean(&height(end.3), &height(host))).count()
        };
        let is_loop = graph.host(other) == host;
        let is_top = if is_loop { leaving(f64::lt) <= leaving(f64::gt) } else { height(other) < height(host) };
        let far = &draft.figures[other.0];
        let towards = match draft.routes[index].label {
            // A loop's ends go outermost, so that it crosses no other edge of its parts.
            _ if is_loop && other == node => f64::MIN,
            _ if is_loop => {
                (far.center.x + far.text_offset.x - draft.figures[node.0].center.x - measured[node.0].text_offset.x)
                    * 1e3
            }
            Some(label) => label.x,
            None => far.center.x + far.text_offset.x,
        };
        parts.entry((node, is_top)).or_default().push((towards, index, end));
    }
    let mut ports = vec![[None; 2]; graph.edges.len()];
    for ((node, is_top), mut ends) in parts {
        ends.order_by(|left, right| left.0.total_cmp(&right.0));
        let (part, host) = (&measured[node.0], &measured[graph.host(node).0]);
        let step = (part.own_width / (ends.len() as f64 - 1.0).max(1.0)).min(PORT_STEP);
        for (place, &(_, index, end)) in ends.iter().enumerate() {
            let x = part.center.x + part.text_offset.x + (place as f64 - (ends.len() as f64 - 1.0) / 2.0) * step;
            let side = if is_top { Side::Top } else { Side::Bottom };
            ports[index][end] = Some(PortHint::Offset { side, t: (x * 2.0 / host.size.width).clamp(-1.0, 1.0) });
        }
    }
    ports
}

impl Route {
    /// Places a loop's ports, of which the layout keeps only the side, and puts its label outside it.
    fn finish_loop(&mut self, host: &Figure, edge: &graphlay::Edge) {
        let [a, b, c, d] = &mut self.points[..] else { return };
        let across = |port: Option<PortHint>| Some(host.center.x + port?.offset()? * host.size.width / 2.0);
        if let (Some(from), Some(to)) = (across(edge.source_port), across(edge.target_port)) {
            (a.x, b.x, c.x, d.x) = (from, from, to, to);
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
