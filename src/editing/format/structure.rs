//! The brackets and statements of a text, as far as its layout depends on them.

use super::spacing::{Context, space};
use crate::datalog::DIRECTIVES;
use crate::editing::{FileKind, Piece, PieceKind};

pub struct Item<'t> {
    pub piece: Piece<'t>,
    /// How many line ends stand before it: two make an empty line.
    pub breaks: usize,
    pub has_space: bool,
    /// The bracket that it stands in, or that it `closes`.
    pub opener: Option<usize>,
    pub depth: usize,
    pub closes: bool,
    /// It opens a list of statements.
    pub is_block: bool,
    /// It opens a group of conditions, and not the arguments of a name.
    pub groups: bool,
    pub starts_statement: bool,
    /// Itself, or for a comment the code that follows.
    pub subject: usize,
}

impl Item<'_> {
    pub fn is_code(&self) -> bool {
        !matches!(self.piece.kind, PieceKind::Comment | PieceKind::Directive)
    }
}

/// A statement that has no sign for its end goes on where a line ends or starts with one of these.
const JOINING: [&str; 11] = [",", "=", "|", "<:", ":", ":-", "<=", "choice-domain", "∈", "in", "of"];

fn is_code_block(piece: &Piece<'_>) -> bool {
    piece.kind == PieceKind::Fixed && (piece.text.ends_with("{?") || piece.text.ends_with("{$"))
}

pub fn items<'t>(kind: FileKind, text: &str, pieces: &[Piece<'t>]) -> Vec<Item<'t>> {
    let (mut items, mut open) = (Vec::<Item<'t>>::new(), Vec::<usize>::new());
    // The last two pieces of code, and what the statement is: a directive, `:-` for a clause, or `=` for an assignment.
    let (mut code, mut statement): ([Option<Piece<'t>>; 2], &str) = ([None; 2], "");
    for (at, &piece) in pieces.iter().enumerate() {
        let gap = &text[items.last().map_or(0, |it| it.piece.end())..piece.start];
        let (breaks, sign) = (gap.matches('\n').count().min(2), piece.text);
        let closes = piece.kind == PieceKind::Fixed && [")", "]", "}", "?}", "$}"].contains(&sign);
        let (opener, before) = (open.last().copied(), code[1].map_or("", |it| it.text));
        let around = opener.map(|at| &items[at]);
        let is_on_top = around.is_none_or(|it| it.is_block);
        let is_new_line = breaks > 0 || items.last().is_some_and(|it| !it.is_code());
        let starts_statement = is_on_top
            && match kind {
                _ if before.is_empty() || closes => true,
                FileKind::Rules if before == "." || sign == "?-" || DIRECTIVES.contains(&sign) => true,
                // The heads of one rule stand below each other.
                FileKind::Rules if before == "," && statement.is_empty() => is_new_line,
                FileKind::Rules | FileKind::Chart => {
                    let is_joined = JOINING.contains(&before) || JOINING.contains(&sign) || ["(", "."].contains(&sign);
                    is_new_line && statement != ":-" && !is_joined
                }
                _ if around.is_some_and(|it| is_code_block(&it.piece)) => sign == "let" || statement != "let",
                FileKind::Mapping => !["->", "<->"].iter().any(|arrow| [before, sign].contains(arrow)),
                FileKind::Specification => [";", "{", "}"].contains(&before) || sign == "{",
            };
        let mut item = Item {
            piece,
            breaks,
            has_space: true,
            opener,
            depth: open.len(),
            closes,
            is_block: false,
            groups: false,
            starts_statement,
            subject: at,
        };
        if let (true, Some(last)) = (item.is_code(), code[1]) {
            let next = pieces.get(at + 1).filter(|it| it.start == piece.end()).map_or("", |it| it.text);
            let (was_apart, bracket) = (!gap.is_empty(), around.map_or("", |it| it.piece.text));
            let earlier = code[0].map(|it| (it, it.end() == last.start));
            let (depth, is_in_code) = (open.len(), open.iter().any(|&at| is_code_block(&items[at].piece)));
            let context = Context { kind, statement, bracket, depth, is_in_code, earlier, touching: next, was_apart };
            let follows_comment = !items[at - 1].is_code();
            item.has_space = if follows_comment { !closes && sign != "," } else { space(&context, &last, &piece) };
        }
        if item.is_code() {
            items.iter_mut().rev().take_while(|it| !it.is_code()).for_each(|comment| comment.subject = at);
            statement = match sign {
                ":-" | "?-" => ":-",
                "=" if kind == FileKind::Chart => sign,
                _ if DIRECTIVES.contains(&sign) || sign == "let" => sign,
                _ if starts_statement => "",
                _ => statement,
            };
            if closes {
                open.pop();
            } else if ["(", "[", "{"].contains(&sign) || is_code_block(&piece) {
                let is_element = kind == FileKind::Mapping && before == "=";
                let holds_statements =
                    if kind == FileKind::Rules { statement == ".comp" } else { kind != FileKind::Chart };
                item.is_block = sign.contains('{') && holds_statements && !is_element;
                item.groups = sign != "(" || item.has_space || ["(", "!"].contains(&before) || breaks > 0;
                statement = if item.is_block { "" } else { statement };
                open.push(at);
            }
            code = [code[1], Some(piece)];
        }
        items.push(item);
    }
    // The comments at the end are about nothing.
    items.iter_mut().rev().take_while(|it| !it.is_code()).for_each(|comment| comment.starts_statement = true);
    items
}
