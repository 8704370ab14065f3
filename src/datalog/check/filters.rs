//! What keeps a relation from having every row that its rules derive, or gives it more.

use crate::datalog::ast::{Direction, Name};
use crate::datalog::catalog::{Catalog, Inlining, Key, given_pairs};
use crate::datalog::functions::Function;
use crate::datalog::rule::{Id, flatten};
use crate::diagnostic::Result;

/// Reads the choice domains, `eqrel` and `.limitsize` of a relation whose rules are checked.
pub fn read(catalog: &mut Catalog, id: Id) -> Result<()> {
    let Key { module: Some(module), name, is_closure: false } = catalog.key(id).clone() else { return Ok(()) };
    let outline = catalog.outline(&module)?.clone();
    let refuse = |at: &Name, message: String| outline.syntax.source.error("directive", at.span, message);
    let declaration = outline.definitions[&name].declaration.map(|place| &outline.syntax.declarations[place]);
    let given =
        declaration.filter(|it| it.is("eqrel")).map(|_| catalog.id(Key::new(Some(&module), &given_pairs(&name))));
    let predicate = catalog.get_mut(id);
    predicate.given_pairs = given;
    for domain in declaration.iter().flat_map(|declaration| &declaration.domains) {
        let names = || predicate.info.columns.iter().map(|column| column.name.as_str());
        let column = |wanted: &Name| {
            let missing =
                || refuse(wanted, format!("`{name}` has no column `{}`", wanted.text)).suggest(&wanted.text, names());
            names().position(|name| name == wanted.text).ok_or_else(missing)
        };
        let columns = domain.iter().map(column).collect::<Result<_>>()?;
        predicate.domains.push(columns);
        if !predicate.subsumptions.is_empty() {
            return Err(refuse(&domain[0], format!("`{name}` cannot have both a choice domain and subsumption")));
        }
    }
    for limit in outline
        .syntax
        .io_directives
        .iter()
        .filter(|it| it.direction == Direction::LimitSize && it.relation.text == name)
    {
        let rows = limit.parameters.iter().find(|(key, _)| key.text == "n").and_then(|(_, rows)| rows.parse().ok());
        predicate.size_limit =
            Some(rows.ok_or_else(|| refuse(&limit.relation, format!("write `.limitsize {name}(n=100)`")))?);
    }
    let counts = predicate.rules.iter().flat_map(|rule| &rule.body).any(|it| it.test.applies(Function::Counter));
    // Its rows depend on each other, so no part of it can be had alone.
    if counts
        || given.is_some()
        || predicate.size_limit.is_some()
        || predicate.domains.len() + predicate.subsumptions.len() > 0
    {
        predicate.is_whole = true;
        if matches!(predicate.inlining, Inlining::WherePossible) {
            predicate.inlining = Inlining::Never;
        }
    }
    let misplaced = predicate
        .subsumptions
        .iter()
        .find(|rule| flatten(&rule.body).iter().any(|it| it.test.applies(Function::Counter)));
    misplaced
        .map_or(Ok(()), |rule| Err(rule.source.error("unsupported", rule.span, "a subsumption cannot use `autoinc()`")))
}
