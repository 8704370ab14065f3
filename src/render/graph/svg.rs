//! An arranged graph as SVG.

use graphlay::{Point, Size};
use itertools::Itertools;

use super::figure::{Figure, LABEL_SIZE, LINE_SPACING, SHADOW, SMALL_SIZE, text_size};
use super::layout::{Arrangement, Route};
use super::{Edge, Graph, Head, Node, Shape};
use crate::render::escape_xml;

const INK: &str = "#1f2933";
const FAINT: &str = "#52606d";
const RED: &str = "#d11a2a";
const MARGIN: f64 = 20.0;
const CORNER: f64 = 8.0;

/// Elements, and the box that holds them all.
struct Canvas {
    body: String,
    low: Point,
    high: Point,
}

pub fn write(graph: &Graph, arrangement: &Arrangement) -> String {
    let first = arrangement.figures.first().map(|figure| figure.center).unwrap_or_default();
    let mut canvas = Canvas { body: String::new(), low: first, high: first };
    let routed = || graph.edges.iter().zip(&arrangement.routes);
    graph.nodes.iter().zip(&arrangement.figures).for_each(|(node, figure)| canvas.node(node, figure));
    routed().for_each(|(edge, route)| canvas.edge(edge, route));
    routed().for_each(|(edge, route)| canvas.edge_label(edge, route));
    let heading = text_size(&graph.title, LABEL_SIZE);
    let center = Point::new((canvas.low.x + canvas.high.x) / 2.0, canvas.low.y - heading.height / 2.0 - 14.0);
    canvas.text(&graph.title, center, LABEL_SIZE, FAINT);

    let (x, y) = ((canvas.low.x - MARGIN).floor(), (canvas.low.y - MARGIN).floor());
    let (width, height) = ((canvas.high.x + MARGIN - x).ceil(), (canvas.high.y + MARGIN - y).ceil());
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" role=\"img\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"{x} {y} {width} {height}\" font-family=\"Helvetica, Arial, sans-serif\" text-anchor=\"middle\" \
         stroke-width=\"1.3\" stroke-linejoin=\"round\">\n<title>{}</title>\n\
         <rect x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n{}</svg>\n",
        escape_xml(&graph.title),
        canvas.body
    )
}

fn ink(failed: bool) -> &'static str {
    if failed { RED } else { INK }
}

fn pair(point: Point) -> String {
    format!("{:.1},{:.1}", point.x, point.y)
}

fn distance(from: Point, to: Point) -> f64 {
    (to.x - from.x).hypot(to.y - from.y).max(f64::EPSILON)
}

/// The point `ahead` of `from` on the way to `to`, and `aside` of that line.
fn toward(from: Point, to: Point, ahead: f64, aside: f64) -> Point {
    let (x, y) = ((to.x - from.x) / distance(from, to), (to.y - from.y) / distance(from, to));
    Point::new(from.x + x * ahead - y * aside, from.y + y * ahead + x * aside)
}

impl Canvas {
    fn cover(&mut self, center: Point, size: Size) {
        let (x, y) = (size.width / 2.0, size.height / 2.0);
        self.low = Point::new(self.low.x.min(center.x - x), self.low.y.min(center.y - y));
        self.high = Point::new(self.high.x.max(center.x + x), self.high.y.max(center.y + y));
    }

    fn text(&mut self, text: &str, center: Point, font_size: f64, colour: &str) {
        let size = text_size(text, font_size);
        for (index, line) in text.lines().enumerate() {
            self.cover(center, size);
            let baseline = center.y - size.height / 2.0 + (index as f64 * LINE_SPACING + 1.0) * font_size;
            self.body += &format!(
                "<text x=\"{:.1}\" y=\"{baseline:.1}\" font-size=\"{font_size}\" fill=\"{colour}\">{}</text>\n",
                center.x,
                escape_xml(line)
            );
        }
    }

    fn polygon(&mut self, corners: &[Point], fill: &str, stroke: &str) {
        let corners = corners.iter().copied().map(pair).join(" ");
        self.body += &format!("<polygon points=\"{corners}\" fill=\"{fill}\" stroke=\"{stroke}\"/>\n");
    }

    fn shape(&mut self, shape: Shape, center: Point, size: Size, fill: &str, stroke: &str) {
        self.cover(center, size);
        let (Point { x, y }, Size { width, height }) = (center, size);
        let (rx, ry) = (width / 2.0, height / 2.0);
        let (left, top) = (x - rx, y - ry);
        let element = match shape {
            Shape::Box | Shape::Rounded => format!(
                "rect x=\"{left:.1}\" y=\"{top:.1}\" width=\"{width:.1}\" height=\"{height:.1}\" rx=\"{}\"",
                if shape == Shape::Rounded { 12 } else { 0 }
            ),
            Shape::Ellipse => format!("ellipse cx=\"{x:.1}\" cy=\"{y:.1}\" rx=\"{rx:.1}\" ry=\"{ry:.1}\""),
            Shape::Triangle => {
                let corners = [Point::new(x, top), Point::new(x + rx, y + ry), Point::new(left, y + ry)];
                return self.polygon(&corners, fill, stroke);
            }
        };
        self.body += &format!("<{element} fill=\"{fill}\" stroke=\"{stroke}\"/>\n");
    }

    fn node(&mut self, node: &Node, &Figure { shape, center, size, text_offset, .. }: &Figure) {
        let stroke = ink(node.failed);
        if !node.entity.is_empty() {
            self.body += &format!("<g data-entity=\"{}\">\n", escape_xml(&node.entity));
        }
        for depth in (1..=node.shadows).rev() {
            let shift = f64::from(depth) * SHADOW;
            let shade = if depth == 1 { "#7b8794" } else { "#cbd2d9" };
            self.shape(shape, Point::new(center.x + shift, center.y + shift), size, shade, "none");
        }
        let fill = match node {
            Node { failed: true, .. } => "#fdecec",
            Node { filled: true, .. } => "#e4eaf1",
            _ => "#fff",
        };
        self.shape(shape, center, size, fill, stroke);
        if node.double_border {
            self.shape(shape, center, Size::new(size.width - 7.0, size.height - 7.0), "none", stroke);
        }
        let mut top = center.y + text_offset.y - node.text_size().height / 2.0;
        for (text, font_size) in node.texts() {
            let height = text_size(text, font_size).height;
            let colour = if font_size < LABEL_SIZE && !node.failed { FAINT } else { stroke };
            self.text(text, Point::new(center.x + text_offset.x, top + height / 2.0), font_size, colour);
            top += height;
        }
        self.body += if node.entity.is_empty() { "" } else { "</g>\n" };
    }

    fn edge(&mut self, Edge { line, .. }: &Edge, Route { points, .. }: &Route) {
        let (&[start, second, ..], &[.., before, end]) = (&points[..], &points[..]) else { return };
        points.iter().for_each(|&point| self.cover(point, Size::default()));
        let mut path = format!("M{}", pair(start));
        for &[from, corner, to] in points.array_windows() {
            let radius = CORNER.min(distance(from, corner) / 2.0).min(distance(corner, to) / 2.0);
            let (enter, leave) = (toward(corner, from, radius, 0.0), toward(corner, to, radius, 0.0));
            path += &format!(" L{} Q{} {}", pair(enter), pair(corner), pair(leave));
        }
        let colour = ink(line.failed);
        let dashes = if line.dashed { " stroke-dasharray=\"6 4\"" } else { "" };
        self.body += &format!("<path d=\"{path} L{}\" fill=\"none\" stroke=\"{colour}\"{dashes}/>\n", pair(end));

        let head = |tip: f64, length: f64, half: f64| {
            [(tip, 0.0), (tip + length, half), (tip + length, -half)]
                .map(|(back, aside)| toward(end, before, back, aside))
        };
        match line.head {
            Head::Arrow => self.polygon(&head(1.0, 9.0, 3.5), colour, colour),
            Head::Double => [1.0, 10.0].into_iter().for_each(|tip| self.polygon(&head(tip, 8.0, 3.5), colour, colour)),
            Head::Hollow => self.polygon(&head(1.0, 12.0, 6.5), "#fff", colour),
            Head::None => {}
        }
        if line.diamond {
            let corners = [(0.0, 0.0), (8.0, 4.5), (16.0, 0.0), (8.0, -4.5)];
            self.polygon(&corners.map(|(ahead, aside)| toward(start, second, ahead, aside)), "#fff", colour);
        }
    }

    fn edge_label(&mut self, edge: &Edge, route: &Route) {
        let Some(center) = route.label else { return };
        self.shape(Shape::Box, center, text_size(&edge.label, SMALL_SIZE), "#fff", "none");
        self.text(&edge.label, center, SMALL_SIZE, ink(edge.line.failed));
    }
}
