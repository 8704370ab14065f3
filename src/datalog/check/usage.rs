//! The type of a column that holds only constants, told by how a user's rules read it.
//!
//! In `allowed("Cart"). bad(c) :- Class(c), !allowed(c).`, this makes "Cart" the name of a class.

use crate::datalog::ast::{Atom, Term, TermKind};
use crate::datalog::catalog::Catalog;
use crate::datalog::rule::Id;
use crate::datalog::types::Type;

fn variable(term: &Term) -> Option<&str> {
    if let TermKind::Variable(name) = &term.kind { Some(name) } else { None }
}

pub fn type_of(catalog: &Catalog, id: Id, column: usize) -> Option<Type> {
    let key = catalog.key(id);
    let module = key.module.as_ref().filter(|module| catalog.is_users(module))?;
    let column_type = |atom: &Atom, name: &str| {
        let place = atom.arguments.iter().position(|term| variable(term) == Some(name))?;
        let read = catalog.find(module, &atom.relation.text).ok()??;
        let known = catalog.get(catalog.existing(&read)?)?.types.get(place)?.clone()?;
        (known.name != Type::name_of(known.kind)).then_some(known)
    };
    let syntax = &catalog.outline(module).ok()?.syntax;
    let bodies = syntax.clauses.iter().map(|clause| &clause.body).chain(syntax.goals.iter().map(|goal| &goal.body));
    let types = bodies.filter_map(|body| {
        let mut atoms = Vec::new();
        body.iter().for_each(|literal| literal.each_atom(&mut |atom| atoms.push(atom)));
        let own = atoms.iter().filter(|atom| atom.relation.text == key.name);
        let mut names = own.filter_map(|atom| variable(atom.arguments.get(column)?));
        names.find_map(|name| atoms.iter().find_map(|atom| column_type(atom, name)))
    });
    types.reduce(|left, right| catalog.types.join(&left, &right))
}
