//! How large a node is, and where its text and insets go.

use graphlay::{Point, Size};
use unicode_width::UnicodeWidthChar;

use super::{Graph, Node, NodeId, Shape};

pub const LABEL_SIZE: f64 = 14.0;
pub const SMALL_SIZE: f64 = 11.0;
pub const LINE_SPACING: f64 = 1.3;
pub const SHADOW: f64 = 4.0;
const INSET_GAP: f64 = 16.0;

/// A node's place on the page.
#[derive(Clone, Copy, Debug, Default)]
pub struct Figure {
    pub shape: Shape,
    pub center: Point,
    pub size: Size,
    /// The middle of its text, from its centre.
    pub text_offset: Point,
    /// How much of its width is for its own text, and so for its own edges.
    pub own_width: f64,
}

/// No font is at hand, so this errs on the wide side of the usual sans-serif faces.
pub fn text_size(text: &str, font_size: f64) -> Size {
    let advance = |character: char| match character {
        'i' | 'j' | 'l' | '.' | ',' | ':' | '\'' | '|' | ' ' => 0.32,
        'f' | 'r' | 't' | 'I' | '(' | ')' | '[' | ']' | '-' => 0.42,
        'm' | 'w' | 'M' | 'W' | '@' => 0.95,
        'A'..='Z' | '<' | '>' | '=' | '#' | '+' => 0.74,
        _ if character.is_ascii() => 0.62,
        _ => 0.4 + 0.35 * character.width().unwrap_or(1) as f64,
    };
    let width = text.lines().map(|line| line.chars().map(advance).sum()).fold(0.0, f64::max);
    Size::new(width * font_size, text.lines().count() as f64 * font_size * LINE_SPACING)
}

impl Node {
    /// The texts from top to bottom, with their font sizes.
    pub(super) fn texts(&self) -> [(&str, f64); 3] {
        [(&self.caption, SMALL_SIZE), (&self.label, LABEL_SIZE), (&self.details, SMALL_SIZE)]
    }

    pub(super) fn text_size(&self) -> Size {
        let sizes = self.texts().map(|(text, font_size)| text_size(text, font_size));
        Size::new(sizes.iter().map(|size| size.width).fold(0.0, f64::max), sizes.iter().map(|size| size.height).sum())
    }
}

/// Sizes `node` and its insets, with the node's centre at the origin. The insets stand in a row after its text.
pub fn measure(graph: &Graph, node: NodeId, figures: &mut [Figure]) {
    let (shape, text) = (graph.nodes[node.0].shape, graph.nodes[node.0].text_size());
    let insets: Vec<NodeId> = graph.insets(node).collect();
    let own_width = text.width.max(if insets.is_empty() { 32.0 } else { 64.0 });
    let mut content = Size::new(own_width, text.height);
    for &inset in &insets {
        measure(graph, inset, figures);
        let size = figures[inset.0].size;
        content = Size::new(content.width + INSET_GAP + size.width, content.height.max(size.height));
    }
    let size = match shape {
        Shape::Box | Shape::Rounded => Size::new(content.width + 28.0, content.height + 22.0),
        Shape::Ellipse => Size::new(content.width * 1.25 + 24.0, content.height * 1.35 + 10.0),
        Shape::Triangle => Size::new(content.width * 1.55 + 36.0, content.height * 2.6 + 40.0),
    };
    // A triangle is widest at its base, so its content sinks there.
    let middle = if shape == Shape::Triangle { (size.height - content.height) / 2.0 - 10.0 } else { 0.0 };
    let mut right = own_width - content.width / 2.0;
    let text_offset = Point::new(right - own_width / 2.0, middle);
    for inset in insets {
        let figure = &mut figures[inset.0];
        right += INSET_GAP + figure.size.width;
        figure.center = Point::new(right - figure.size.width / 2.0, middle);
    }
    figures[node.0] = Figure { shape, center: Point::default(), size, text_offset, own_width };
}

impl Figure {
    pub fn contains(&self, point: Point) -> bool {
        let x = (point.x - self.center.x).abs() * 2.0 / self.size.width;
        let y = (point.y - self.center.y) * 2.0 / self.size.height;
        match self.shape {
            Shape::Box | Shape::Rounded => x <= 1.001 && y.abs() <= 1.001,
            Shape::Ellipse => x.hypot(y) <= 1.001,
            Shape::Triangle => y <= 1.001 && x <= (y + 1.001) / 2.0,
        }
    }
}
