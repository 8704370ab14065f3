//! Keeping a syntax error from taking the rest of its file with it.
//!
//! The parser's own recovery is good within a statement and poor once brackets do not match. So they are made to
//! match first, with the indentation as a guide. No line moves.

use tree_sitter::{Node, Tree};

use super::prepare::{Prepared, Problem, STRING_TOKEN};

const QUOTED_LENGTH: usize = 30;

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

pub fn describe(tree: &Tree, text: &str) -> Vec<Problem> {
    let problem = |node: Node| {
        let start = text.get(node.byte_range()).and_then(|text| text.lines().next());
        let start = start.unwrap_or_default().replace(STRING_TOKEN, "\"…\"");
        let message = match &start[..start.floor_char_boundary(QUOTED_LENGTH)] {
            _ if node.is_missing() && node.is_named() => "a name or an expression is missing".into(),
            _ if node.is_missing() => format!("`{}` is missing", node.kind()),
            "" => "something is missing".into(),
            start => format!("cannot read `{}`", start.trim_end()),
        };
        Problem { line: node.start_position().row as u32 + 1, message }
    };
    errors(tree).into_iter().map(problem).collect()
}

#[derive(Clone, Copy)]
struct Bracket {
    byte: u8,
    at: usize,
    line: u32,
    /// That of the line on which its statement begins.
    indentation: usize,
}

#[derive(Default)]
struct Mender {
    text: Vec<u8>,
    open: Vec<Bracket>,
    /// How many more `{` there are than `}`.
    surplus: isize,
    /// Where to close a brace.
    closings: Vec<usize>,
    problems: Vec<Problem>,
}

/// Closes or blanks each bracket that has no partner, and says where they were.
pub fn match_brackets(prepared: &mut Prepared) -> Vec<Problem> {
    let text = std::mem::take(&mut prepared.text);
    let surplus = text.matches('{').count() as isize - text.matches('}').count() as isize;
    let mut mender = Mender { text: text.into_bytes(), surplus, ..Mender::default() };
    mender.run(&prepared.indentations());
    prepared.text = String::from_utf8(mender.text).expect("blanks begin and end at ASCII bytes");
    prepared.insert(&mender.closings, "};");
    mender.problems
}

impl Mender {
    fn run(&mut self, indentations: &[usize]) {
        let (mut line, mut starts_line, mut statement) = (1, true, None);
        for at in 0..self.text.len() {
            let byte = self.text[at];
            if byte.is_ascii_whitespace() {
                line += u32::from(byte == b'\n');
                starts_line |= byte == b'\n';
                continue;
            }
            let own = indentations.get(line as usize - 1).copied().unwrap_or(0);
            if std::mem::take(&mut starts_line) && statement.is_none() {
                self.follow_indentation(Bracket { byte, at, line, indentation: own });
            }
            self.take(Bracket { byte: self.text[at], at, line, indentation: *statement.get_or_insert(own) });
            statement.take_if(|_| b";{}".contains(&byte));
        }
        if !self.open.is_empty() {
            // The file is cut short, and so may be its last statement.
            self.blank_statement(self.text.len());
        }
        while let Some(bracket) = self.open.pop() {
            self.abandon(bracket, self.text.len());
        }
    }

    /// `first` begins a statement and its line.
    fn follow_indentation(&mut self, first: Bracket) {
        let is_label = [&b"case"[..], b"default"].iter().any(|label| self.text[first.at..].starts_with(label));
        let may_be_level = first.byte == b'}' || is_label;
        let is_outside = |brace: &mut Bracket| first.indentation + usize::from(may_be_level) <= brace.indentation;
        while let Some(brace) = self.open.pop_if(|last| self.surplus > 0 && last.byte == b'{' && is_outside(last)) {
            self.surplus -= 1;
            self.abandon(brace, first.at);
        }
        if self.surplus < 0
            && first.byte == b'}'
            && self.open.last().is_some_and(|it| first.indentation > it.indentation)
        {
            self.surplus += 1;
            self.erase(first);
        }
    }

    fn take(&mut self, bracket: Bracket) {
        let opener = match bracket.byte {
            b'(' | b'[' | b'{' => return self.open.push(bracket),
            b')' => b'(',
            b']' => b'[',
            b';' | b'}' => b'{',
            _ => return,
        };
        let is_cut_off = |last: &mut Bracket, text: &[u8]| {
            let before = text[..last.at].trim_ascii_end();
            last.byte != b'{' && (bracket.byte == b'}' || !(before.ends_with(b"for") || before.ends_with(b"try")))
        };
        while let Some(unclosed) = self.open.pop_if(|last| opener == b'{' && is_cut_off(last, &self.text)) {
            self.abandon(unclosed, bracket.at);
        }
        if bracket.byte != b';' && self.open.pop_if(|last| last.byte == opener).is_none() {
            self.erase(bracket);
        }
    }

    fn report(&mut self, Bracket { byte, line, .. }: Bracket) {
        self.problems.push(Problem { line, message: format!("this `{}` has no partner", char::from(byte)) });
    }

    fn erase(&mut self, closer: Bracket) {
        self.report(closer);
        self.text[closer.at] = b' ';
    }

    /// A brace is closed at `end`. Any other bracket goes, with its statement up to the end of its line.
    fn abandon(&mut self, opener: Bracket, end: usize) {
        self.report(opener);
        if opener.byte == b'{' {
            return self.closings.push(end);
        }
        if self.text[opener.at] == opener.byte {
            self.blank_statement(opener.at);
        }
    }

    fn blank_statement(&mut self, at: usize) {
        let start = self.text[..at].iter().rposition(|byte| b";{}".contains(byte)).map_or(0, |before| before + 1);
        let end = at + self.text[at..].iter().take_while(|byte| !b";{}\n".contains(byte)).count();
        self.text[start..end].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
    }
}
