//! Directives and hints must make sense, even those that change nothing.

use crate::datalog::ast::{Clause, Declaration, Direction, LiteralKind, Module, Name};
use crate::datalog::catalog::{Catalog, Outline};
use crate::diagnostic::{Diagnostic, Result};

const STORAGE_HINTS: &[&str] = &["btree", "btree_delete", "brie", "eqrel"];
const OTHER_HINTS: &[&str] =
    &["inline", "no_inline", "magic", "no_magic", "optional", "summary", "overridable", "input", "output", "printsize"];

pub fn is_inline(module: &Module, declaration: &Declaration) -> bool {
    let excluded =
        module.pragmas.iter().filter(|pragma| pragma.0 == "inline-exclude").filter_map(|pragma| pragma.1.as_ref());
    declaration.is("inline")
        && !declaration.is("no_inline")
        && excluded.flat_map(|names| names.split(',')).all(|name| name.trim() != declaration.name.text)
}

/// For a module whose relations are checked.
pub fn check(catalog: &Catalog, name: &str, outline: &Outline) -> Result<()> {
    let module = &outline.syntax;
    let error = |message: String, at: &Name| Diagnostic::error("directive", message).at(&module.source, at.span, "");
    let (is_storage, mut errors) = (|hint: &str| STORAGE_HINTS.contains(&hint), Vec::new());
    for declaration in &module.declarations {
        let mut seen: Vec<&str> = Vec::new();
        for qualifier @ Name { text, .. } in &declaration.qualifiers {
            let known = || STORAGE_HINTS.iter().chain(OTHER_HINTS).copied();
            if known().all(|hint| hint != text) {
                errors.push(error(format!("`{text}` is no qualifier of a relation"), qualifier).suggest(text, known()));
            } else if let Some(other) =
                seen.iter().find(|&other| other == text || is_storage(other) && is_storage(text))
            {
                errors.push(error(format!("this relation is `{other}` already"), qualifier));
            }
            seen.push(text);
        }
    }
    let transferred = module.io_directives.iter().map(|directive| &directive.relation);
    let owned = module.private.iter().chain(module.closures.iter().map(|closure| &closure.relation)).chain(transferred);
    for relation in owned.filter(|relation| !outline.definitions.contains_key(&relation.text)) {
        let error = Diagnostic::error("unknown-relation", format!("this file does not define `{}`", relation.text));
        let defined = outline.definitions.keys().map(String::as_str);
        errors.push(error.at(&module.source, relation.span, "").suggest(&relation.text, defined));
    }
    let inputs =
        module.io_directives.iter().filter(|directive| directive.direction == Direction::Input && !catalog.is_strict);
    errors.extend(inputs.map(|input| {
        error("only `rolecall run` reads `.input` files".into(), &input.relation).help("write the rows as facts")
    }));
    let through = module.closures.iter().flat_map(|closure| &closure.through);
    errors.extend(through.filter_map(|relation| catalog.resolve(name, &module.source, relation).err()));
    errors.extend(module.clauses.iter().filter_map(|clause| check_plans(catalog, name, module, clause).err()));
    super::report(errors)
}

fn check_plans(catalog: &Catalog, name: &str, module: &Module, clause: &Clause) -> Result<()> {
    if clause.plans.is_empty() {
        return Ok(());
    }
    let id = |relation: &Name| catalog.existing(&catalog.find(name, &relation.text).ok()??);
    let cycle = id(&clause.heads[0].relation)
        .and_then(|head| catalog.get(head))
        .map(|head| &head.cycle[..])
        .unwrap_or_default();
    for leaves in super::expand::alternatives(&clause.body).unwrap_or_default() {
        let atoms = leaves.iter().filter_map(|leaf| match &leaf.literal.kind {
            LiteralKind::Atom(atom) if !leaf.is_negated => id(&atom.relation),
            _ => None,
        });
        let (count, versions) =
            (atoms.clone().count() as i128, atoms.filter(|read| cycle.contains(read)).count() as i128);
        for plan in &clause.plans {
            let refuse =
                |message: String| Err(Diagnostic::error("directive", message).at(&module.source, plan.span, ""));
            if plan.order.len() as i128 != count || !(1..=count).all(|atom| plan.order.contains(&atom)) {
                return refuse(format!("a plan names each atom of its rule once: here, 1 to {count}"));
            }
            if plan.version >= versions {
                return refuse(format!(
                    "a rule has a version for each recursive atom, counted from 0; this one has {versions}"
                ));
            }
        }
    }
    Ok(())
}
