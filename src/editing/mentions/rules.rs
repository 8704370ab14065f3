//! The relations, types, modules and variables of a rule file.

use std::sync::Arc;

use super::{Mention, Sort, holes};
use crate::datalog::ast::{Module, Name, TypeDefinition};
use crate::datalog::parse_recovering;
use crate::diagnostic::{Source, Span};
use crate::editing::{Piece, PieceKind};

pub fn mentions(source: &Arc<Source>, all: &[Piece<'_>]) -> Vec<Mention> {
    let mut found = Vec::new();
    add_module(&parse_recovering(source).0, all, &mut found);
    found
}

fn add_module(module: &Module, all: &[Piece<'_>], found: &mut Vec<Mention>) {
    let named = |name: &Name, sort| Mention::new(&name.text, name.span, sort);
    let defined = |name: &Name, sort| named(name, sort).defining(name.span);
    found.extend(module.uses.iter().map(|name| named(name, Sort::Module)));
    for declared in &module.types {
        found.push(defined(&declared.name, Sort::Type));
        let used: Vec<&Name> = match &declared.definition {
            TypeDefinition::Subset(base) => vec![base],
            TypeDefinition::Union(members) => members.iter().collect(),
            TypeDefinition::Branches(all) => all.iter().flat_map(|it| &it.1).map(|it| &it.type_name).collect(),
        };
        // A type of the old form has a base that is not written.
        found.extend(used.iter().filter(|it| it.span != declared.name.span).map(|it| named(it, Sort::Type)));
    }
    found.extend(module.declarations.iter().flat_map(|it| &it.columns).map(|it| named(&it.type_name, Sort::Type)));
    let declared = (module.declarations.iter().map(|it| &it.name))
        .chain(module.patterns.iter().map(|it| &it.name))
        .chain(module.violations.iter().map(|it| &it.name));
    found.extend(declared.map(|name| defined(name, Sort::Relation)));
    let listed = (module.private.iter().chain(&module.overrides))
        .chain(module.io_directives.iter().map(|it| &it.relation))
        .chain(module.violations.iter().flat_map(|it| &it.over))
        .chain(module.closures.iter().flat_map(|it| it.through.iter().chain([&it.relation])));
    found.extend(listed.map(|name| named(name, Sort::Relation)));

    for clause in &module.clauses {
        found.extend(clause.heads.iter().map(|head| named(&head.relation, Sort::Relation).defining(clause.span)));
        clause.each_atom(&mut |atom| found.push(named(&atom.relation, Sort::Relation)));
        // Its sentence may stand before its `.evidence` or its `.variant`.
        let first = all.partition_point(|it| it.start < clause.span.start as usize);
        let marks = (first.saturating_sub(8)..first).rev().take_while(|&at| all[at].text != ".");
        let marks = marks.filter(|&at| [".evidence", ".variant"].contains(&all[at].text));
        let starts = marks.map(|at| all[at].start).chain([clause.span.start as usize]);
        let mut variables = variables(all, clause.span);
        let in_sentence = starts.flat_map(|start| holes(all, start, clause.span));
        variables.extend(in_sentence.filter(|hole| variables.iter().any(|it| it.is_same(hole))).collect::<Vec<_>>());
        found.extend(variables);
    }
    for goal in &module.goals {
        goal.body.iter().for_each(|it| it.each_atom(&mut |atom| found.push(named(&atom.relation, Sort::Relation))));
        found.extend(variables(all, goal.span));
    }
    module.components.iter().for_each(|component| add_module(&component.body, all, found));
}

/// The first place of each defines it.
fn variables(all: &[Piece<'_>], scope: Span) -> Vec<Mention> {
    let [first, end] = [scope.start, scope.end].map(|offset| all.partition_point(|it| it.start < offset as usize));
    let mut found = Vec::<Mention>::new();
    for (at, piece) in all[first..end].iter().enumerate().filter(|(_, it)| it.kind == PieceKind::Word) {
        let after = |ahead: usize| all.get(first + at + ahead).map_or("", |it| it.text);
        let is_closure = (after(1), after(2)) == ("+", "(") && piece.end() + 1 == all[first + at + 2].start;
        let is_aggregate =
            ["count", "sum", "min", "max", "mean"].contains(&piece.text) && ![",", ")", "="].contains(&after(1));
        if after(1) != "("
            && !(is_closure || is_aggregate || piece.text.starts_with('$') || ["_", "nil"].contains(&piece.text))
        {
            let defines = found.iter().all(|it| it.name != piece.text).then(|| piece.span());
            found.push(Mention { defines, ..Mention::new(piece.text, piece.span(), Sort::Variable).within(scope) });
        }
    }
    found
}
