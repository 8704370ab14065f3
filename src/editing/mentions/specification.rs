//! The properties of a specification, with their parameters, events and states.

use super::{Mention, Sort, block_end, holes, part_of, without_comments};
use crate::diagnostic::Span;
use crate::editing::{Piece, PieceKind};

pub fn mentions(all: &[Piece<'_>]) -> Vec<Mention> {
    let (code, mut found) = (without_comments(all), Vec::new());
    let is_heading = |at: &usize| ["property", "behavior", "trigger"].contains(&code[*at - 1].text);
    for start in (1..code.len()).filter(is_heading) {
        let own = &code[start..=block_end(&code, start)];
        let scope = Span::new(code[start - 1].start, own[own.len() - 1].end());
        found.push(Mention::new(own[0].text, own[0].span(), Sort::Unit).defining(scope));
        let mut names = of_property(own, scope);
        let in_sentence = holes(all, scope.start as usize, scope);
        names.extend(in_sentence.filter(|hole| names.iter().any(|it| it.is_same(hole))).collect::<Vec<_>>());
        found.extend(names);
    }
    found
}

fn of_property(own: &[Piece<'_>], scope: Span) -> Vec<Mention> {
    let place = |sign| own.iter().position(|it| it.text == sign).unwrap_or(own.len());
    let (body, machine) = (place("{"), place("machine"));
    let (mut found, mut is_guard) = (Vec::<Mention>::new(), false);
    for (at, piece) in own.iter().enumerate().skip(1) {
        let before = own[at - 1].text;
        is_guard = before == ":" || is_guard && before != ";";
        // In `i.next()`, the object comes first.
        let name = piece.text.split('.').next().filter(|_| piece.kind == PieceKind::Word).unwrap_or_default();
        let known = |sort| found.iter().any(|it| it.sort == sort && it.name == name);
        let is_argument =
            name != piece.text || ["(", ",", "returns", "throws", "by", "in", ":=", "collected"].contains(&before);
        let (sort, defines) = match before {
            _ if name.is_empty() => continue,
            "(" | "," | "any" if at < body => (Sort::Variable, true),
            _ if at < body => continue,
            "event" => (Sort::Event, true),
            _ if at > machine && !is_guard => (Sort::State, !known(Sort::State)),
            _ if known(Sort::Variable) && (is_argument || !known(Sort::Event)) => (Sort::Variable, false),
            _ if known(Sort::Event) && name == piece.text => (Sort::Event, false),
            _ => continue,
        };
        let mention = part_of(piece, 0, name, sort).within(scope);
        found.push(Mention { defines: defines.then_some(mention.span), ..mention });
    }
    found
}
