//! Keeping a syntax error from taking the rest of its file with it.
//!
//! The parser's own recovery is good within a statement and poor once brackets do not match. So a file that has
//! errors is mended in place, without moving a byte, and whichever reading loses least is kept.

use tree_sitter::{Node, Tree};

use super::Problem;

const QUOTED_LENGTH: usize = 30;

/// Returns the errors in `text`, and replaces `masked` and `tree` if mending makes them better.
pub fn mend(masked: &mut Vec<u8>, tree: &mut Tree, text: &str, parse: fn(&[u8]) -> Option<Tree>) -> Vec<Problem> {
    let mut problems = describe(tree, text);
    let mut mended = masked.clone();
    let unmatched = match_brackets(&mut mended);
    if !unmatched.is_empty()
        && let Some(better) = parse(&mended).filter(|other| loss(other) <= loss(tree))
    {
        problems = describe(&better, text);
        problems.splice(..0, unmatched);
        (*masked, *tree) = (mended, better);
    }
    problems
}

/// The outermost nodes that are errors or were made up.
fn errors(tree: &Tree) -> Vec<Node<'_>> {
    let (mut found, mut pending) = (Vec::new(), vec![tree.root_node()]);
    while let Some(node) = pending.pop() {
        let before = pending.len();
        if !node.is_error() {
            pending.extend(node.children(&mut node.walk()).filter(|child| child.has_error()));
        }
        if pending.len() == before && node.has_error() {
            found.push(node);
        }
    }
    found
}

fn loss(tree: &Tree) -> usize {
    errors(tree).iter().map(|node| 1 + node.byte_range().len()).sum()
}

fn describe(tree: &Tree, text: &str) -> Vec<Problem> {
    let problem = |node: Node| {
        let start = text.get(node.start_byte()..node.end_byte().min(text.len())).and_then(|text| text.lines().next());
        let start = start.unwrap_or_default().replace(super::prepare::STRING_TOKEN, "\"…\"");
        let message = match &start[..start.floor_char_boundary(QUOTED_LENGTH)] {
            _ if node.is_missing() => format!("`{}` is missing", node.kind()),
            "" => "something is missing".into(),
            start => format!("cannot read `{}`", start.trim_end()),
        };
        Problem { line: node.start_position().row as u32 + 1, message }
    };
    errors(tree).into_iter().map(problem).collect()
}

/// Blanks statements whose round or square brackets do not match, and closes the braces that stay open.
fn match_brackets(text: &mut Vec<u8>) -> Vec<Problem> {
    let mut problems = Vec::new();
    let mut report = |line, bracket: u8| {
        problems.push(Problem { line, message: format!("this `{}` has no partner", char::from(bracket)) });
    };
    let mut open: Vec<(u8, usize, u32)> = Vec::new();
    let mut line = 1;
    for at in 0..text.len() {
        let byte = text[at];
        match byte {
            b'\n' => line += 1,
            b'(' | b'[' | b'{' => open.push((byte, at, line)),
            b')' | b']' if open.pop_if(|last| last.0 == if byte == b')' { b'(' } else { b'[' }).is_none() => {
                report(line, byte);
                text[at] = b' ';
            }
            b';' | b'}' => {
                while let Some((bracket, start, line)) =
                    open.pop_if(|last| last.0 != b'{' && (byte == b'}' || !holds_semicolons(&text[..last.1])))
                {
                    report(line, bracket);
                    blank_statement(text, start);
                }
                if byte == b'}' && open.pop().is_none() {
                    report(line, byte);
                    text[at] = b' ';
                }
            }
            _ => {}
        }
    }
    for (bracket, start, line) in open.into_iter().rev() {
        report(line, bracket);
        if bracket == b'{' { text.push(b'}') } else { blank_statement(text, start) }
    }
    problems
}

fn holds_semicolons(before: &[u8]) -> bool {
    [b"for", b"try"].iter().any(|keyword| before.trim_ascii_end().ends_with(*keyword))
}

/// Blanks from the start of the statement around `at` to its end or to the end of the line, whichever is first.
fn blank_statement(text: &mut [u8], at: usize) {
    let start = text[..at].iter().rposition(|byte| b";{}".contains(byte)).map_or(0, |before| before + 1);
    let end = text[at..].iter().position(|byte| b";{}\n".contains(byte)).map_or(text.len(), |length| at + length);
    text[start..end].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
}
