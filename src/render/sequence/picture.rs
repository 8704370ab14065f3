//! A sequence diagram as SVG.

use unicode_width::UnicodeWidthStr;

use super::{is_reply, label_with_events, title};
use crate::behavior::{Arrow, Witness};
use crate::render::escape_xml;

/// In a monospaced font of 12 pixels, rounded up.
const LETTER: usize = 8;
const PAD: usize = 12;
const HEAD: usize = 28;
const ROW: usize = 34;
const LOOP: usize = 24;
const INK: &str = "#57606a";
const EVENT_INK: &str = "#0550ae";

fn width(text: &str) -> usize {
    text.width() * LETTER + 2 * PAD
}

/// The x of each lifeline, and then that of the right edge.
fn columns(witness: &Witness) -> Vec<usize> {
    let half = |at: usize| witness.lifelines.get(at).map_or(0, |lifeline| width(&title(lifeline)) / 2);
    let mut xs = vec![PAD + half(0)];
    for at in 1..=witness.lifelines.len() {
        let room = |arrow: &Arrow| match (arrow.from.min(arrow.to), arrow.from.max(arrow.to)) {
            (left, right) if right.max(left + 1) == at => xs[left] + width(&label_with_events(arrow)),
            _ => 0,
        };
        xs.push(witness.arrows.iter().map(room).fold(xs[at - 1] + half(at - 1) + PAD + half(at), usize::max));
    }
    xs
}

/// It has no ids and no style sheet, so several can stand in one page.
pub fn svg(witness: &Witness) -> String {
    let xs = columns(witness);
    let (right, bottom) = (xs[witness.lifelines.len()], 2 * PAD + HEAD + ROW * (witness.arrows.len() + 1));
    let mut lines = vec![
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{right}\" height=\"{bottom}\" viewBox=\"0 0 {right} {bottom}\" \
             font-family=\"monospace\" font-size=\"12\" role=\"img\" aria-label=\"sequence diagram\">"
        ),
        format!("<rect width=\"{right}\" height=\"{bottom}\" fill=\"white\"/>"),
    ];
    for (lifeline, &x) in witness.lifelines.iter().zip(&xs) {
        let (title, fill) = (title(lifeline), if lifeline.name.is_some() { "#ddf4ff" } else { "#f6f8fa" });
        let (width, foot, baseline) = (width(&title), bottom - PAD, PAD + HEAD / 2 + 4);
        let class = escape_xml(lifeline.class.map_or("", |class| class.as_str()));
        lines.extend([
            format!("<path d=\"M{x} {PAD}V{foot}\" stroke=\"#d0d7de\" stroke-dasharray=\"4 4\"/>"),
            format!("<g data-entity=\"{class}\">"),
            format!("<rect x=\"{}\" y=\"{PAD}\" width=\"{width}\" height=\"{HEAD}\" rx=\"4\" fill=\"{fill}\" stroke=\"{INK}\"/>", x - width / 2),
            format!("<text x=\"{x}\" y=\"{baseline}\" text-anchor=\"middle\" fill=\"#1f2328\">{}</text></g>", escape_xml(&title)),
        ]);
    }
    for (row, arrow) in witness.arrows.iter().enumerate() {
        let (from, to, y) = (xs[arrow.from], xs[arrow.to], PAD + HEAD + ROW * (row + 1));
        let ink = if arrow.events.is_empty() { INK } else { EVENT_INK };
        let shaft = if from == to { format!("M{from} {y}h{LOOP}v10h-{LOOP}") } else { format!("M{from} {y}H{to}") };
        let (tip, back) = (if from == to { y + 10 } else { y }, if from < to { -8 } else { 8 });
        let dashes = if is_reply(arrow) { " stroke-dasharray=\"5 3\"" } else { "" };
        let place = arrow
            .place
            .map_or(String::new(), |(file, line)| format!("<title>{}:{line}</title>", escape_xml(file.as_str())));
        let label = escape_xml(&label_with_events(arrow));
        lines.extend([
            format!("<path d=\"{shaft}\" fill=\"none\" stroke=\"{ink}\"{dashes}/>"),
            format!("<path d=\"M{to} {tip}l{back} -4v8z\" fill=\"{ink}\"/>"),
            format!("<text x=\"{}\" y=\"{}\" fill=\"{ink}\">{label}{place}</text>", from.min(to) + PAD, y - 6),
        ]);
    }
    lines.join("\n") + "\n</svg>\n"
}
