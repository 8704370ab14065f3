//! The behaviour file beside each pattern's rule, and which of its behaviours a candidate must show.

use std::path::Path;
use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Result, Source};
use crate::embedded;
use crate::files::Unsaved;
use crate::patterns::{Instance, Pattern};
use crate::temporal::ast::Purpose;
use crate::temporal::{self, NameKind, Property, Specification};

/// The file with the stem of the pattern's rule file, or else with the pattern's id.
pub fn source_of(pattern: &Pattern, catalog: &[Pattern], unsaved: &Unsaved) -> Result<Option<Arc<Source>>> {
    let rule = Path::new(&pattern.source.name);
    let is_alone = catalog.iter().filter(|other| other.module == pattern.module).count() == 1;
    let paths = [is_alone.then(|| rule.with_extension("tl")), Some(rule.with_file_name(format!("{}.tl", pattern.id)))];
    let mut paths = paths.into_iter().flatten();
    if pattern.is_built_in {
        let found =
            paths.find_map(|wanted| embedded::under("rules/patterns/").find(|(path, _)| wanted == Path::new(path)));
        return Ok(found.map(|(path, text)| Source::new(path, text)));
    }
    paths.find(|path| path.is_file()).map(|path| unsaved.read_source(&path)).transpose()
}

pub fn load(pattern: &Pattern, catalog: &[Pattern], unsaved: &Unsaved) -> Result<Option<Specification>> {
    let Some(source) = source_of(pattern, catalog, unsaved)? else { return Ok(None) };
    let specification = temporal::parse_behaviors(&source)?;
    let roles: Vec<&str> = pattern.roles.iter().map(|role| role.name.text.as_str()).collect();
    let variants: Vec<&str> = pattern.variants.iter().map(|variant| variant.name.as_str()).collect();
    let unknown = |what: &str, name: &str, known: &[&str], span| {
        let error = Diagnostic::error("unknown-role", format!("the pattern {} has no {what} `{name}`", pattern.id));
        (!known.contains(&name)).then(|| error.at(&source, span, "").suggest(name, known.iter().copied()))
    };
    let mut errors = Vec::new();
    if let Some(first) = specification.properties.first().filter(|first| first.purpose != Purpose::Behavior) {
        let what = if first.purpose == Purpose::Trigger { "a `trigger`" } else { "this" };
        errors.push(source.error("misplaced", first.span, format!("{what} follows its `behavior`")));
    }
    for property in &specification.properties {
        errors.extend(roles_in(property).filter_map(|name| unknown("role", &name.text, &roles, name.span)));
        errors.extend(property.variants.iter().filter_map(|name| unknown("variant", name, &variants, property.span)));
    }
    Diagnostic::all(errors).map(|()| Some(specification))
}

pub fn roles_in(property: &Property) -> impl Iterator<Item = &temporal::Name> {
    property.names().into_iter().map(|(name, _)| name).filter(|name| name.kind == NameKind::Role)
}

/// The places of the first behaviour that is for the instance's variant and whose roles all have players, and then of
/// its triggers, and of those of its signs and rivals that fit in the same way.
pub fn choose(specification: &Specification, instance: &Instance) -> Option<Vec<usize>> {
    let all = &specification.properties;
    let fits = |property: &Property| {
        (property.variants.is_empty() || property.variants.iter().any(|variant| instance.variants.contains(variant)))
            && roles_in(property).all(|role| !instance.players(&role.text).is_empty())
    };
    let first = all.iter().position(|property| property.purpose == Purpose::Behavior && fits(property))?;
    let rest = (first + 1..all.len()).take_while(|&next| all[next].purpose != Purpose::Behavior);
    Some(
        [first]
            .into_iter()
            .chain(rest.filter(|&next| all[next].purpose == Purpose::Trigger || fits(&all[next])))
            .collect(),
    )
}
