//! The rules, compositions, event types and variables of a mapping.

use super::{Mention, Sort, block_end, part_of, without_comments};
use crate::diagnostic::Span;
use crate::editing::{Piece, PieceKind};

pub fn mentions(all: &[Piece<'_>]) -> Vec<Mention> {
    let code = without_comments(all);
    let text = |at: usize| code.get(at).map_or("", |it| it.text);
    let block = |at: usize, sort| {
        let whole = Span::new(code[at - 1].start, code[block_end(&code, at)].end());
        Mention::new(text(at), code[at].span(), sort).defining(whole)
    };
    let named = |keywords: &'static [&str]| {
        (1..code.len()).filter(move |&at| keywords.contains(&text(at - 1)) && text(at + 1) == "{")
    };
    let mut units: Vec<Mention> = named(&["rule", "composition"]).map(|at| block(at, Sort::Unit)).collect();
    let events: Vec<Mention> = named(&["event"]).map(|at| block(at, Sort::Event)).collect();
    let wholes: Vec<Span> = units.iter().filter_map(|it| it.defines).collect();
    let around = |offset: usize| wholes.iter().rfind(|it| it.range().contains(&offset)).copied();
    units.iter_mut().for_each(|it| it.scope = around(it.defines.unwrap_or_default().start.saturating_sub(1) as usize));

    let (mut found, mut owner) = (Vec::<Mention>::new(), None);
    for (at, piece) in code.iter().enumerate().skip(1) {
        // `Servers.Open.$opened` leads down from where it stands.
        let scope = if text(at - 1) == "." { owner } else { around(piece.start) };
        let is_in_event = events.iter().any(|it| it.defines.is_some_and(|whole| whole.range().contains(&piece.start)));
        let is_type = text(at + 1).starts_with('$')
            || ["<", "</"].contains(&text(at - 1))
            || text(at + 1) == ";" && !is_in_event && text(at - 1) != "/@";
        match piece.kind {
            PieceKind::Word | PieceKind::Text if piece.text.starts_with(['$', '"', '\'']) => {
                let is_code =
                    |dollar: usize| dollar == 0 || piece.text[..dollar].rfind('{') > piece.text[..dollar].rfind('}');
                for (dollar, _) in piece.text.match_indices('$').filter(|&(dollar, _)| is_code(dollar)) {
                    let name = piece.text[dollar + 1..].split(|it: char| !it.is_alphanumeric() && it != '_').next();
                    let mut variable =
                        Mention { scope, ..part_of(piece, dollar + 1, name.unwrap_or_default(), Sort::Variable) };
                    let is_new =
                        text(at - 1) != "." && found.iter().all(|it| !it.is_same(&variable) || it.defines.is_none());
                    variable.defines = is_new.then_some(variable.span);
                    found.push(variable);
                }
            }
            PieceKind::Word if text(at + 1) == "." => {
                // The first name of a path may also be of a unit further out.
                let is_around = |it: &Mention| it.scope.is_none_or(|outer| outer.range().contains(&piece.start));
                let is_seen = |it: &&Mention| it.scope == scope || text(at - 1) != "." && is_around(it);
                let seen = units.iter().filter(|it| it.name == piece.text).filter(is_seen);
                let meant = seen.max_by_key(|it| it.scope.map(|outer| outer.start));
                owner = meant.and_then(|it| it.defines);
                let scope = meant.map_or(scope, |it| it.scope);
                found.push(Mention { scope, ..Mention::new(piece.text, piece.span(), Sort::Unit) });
            }
            PieceKind::Word if is_type => found.push(Mention::new(piece.text, piece.span(), Sort::Event)),
            _ => {}
        }
    }
    [units, events, found].concat()
}
