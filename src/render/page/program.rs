//! The classes of a program, and how they depend on each other.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Value as Json, json};

use crate::facts::names::{class_of, member_name};
use crate::facts::{Facts, rows};
use crate::order::{Ordered, groups};
use crate::render::{self, Format, Style};
use crate::service::Snapshot;
use crate::symbol::{self, Symbol, grouped};

const CALLERS_LISTED: usize = 200;
const MEMBERS_FOUND: usize = 200;

/// Classes go by their places in `classes`.
pub fn program(Snapshot { facts, provenance, survey, dependencies }: &Snapshot) -> Json {
    let classes = symbol::sorted(facts.rows().map(|row: rows::Class| row.class));
    let numbers: FxHashMap<Symbol, u32> = classes.iter().copied().zip(0..).collect();
    let kinds: FxHashMap<_, _> = facts.rows().map(|row: rows::ClassKind| (row.class, row.kind)).collect();
    let packages: FxHashMap<_, _> = facts.rows().map(|row: rows::InPackage| (row.class, row.package)).collect();
    let homes: FxHashMap<_, _> = facts.rows().map(|row: rows::InModule| (row.class, row)).collect();
    let places = facts.rows::<rows::Location>().filter(|row| numbers.contains_key(&row.entity));
    let places: FxHashMap<_, _> = places.map(|row| (row.entity, row)).collect();
    let supertypes = grouped(facts.rows().map(|row: rows::Inherit| (row.class, row.super_)));
    let class = |name: &Symbol| {
        let (home, place) = (homes.get(name), places.get(name));
        json!([
            name,
            kinds.get(name),
            packages.get(name).map_or("", |it| it.as_str()),
            home.map_or("", |it| it.module.as_str()),
            home.is_some_and(|it| it.source_set.as_str() == "test"),
            place.map_or("", |it| it.file.as_str()),
            place.map_or(0, |it| it.line),
            symbol::sorted(supertypes.get(name).into_iter().flatten().copied()),
        ])
    };
    let uses = dependencies.iter().map(|((from, to), it)| [numbers[from], numbers[to], it.count, it.first_line]);
    json!({
        "version": env!("CARGO_PKG_VERSION"),
        "files": survey.source_files + survey.class_files,
        "resolved": survey.share_resolved(),
        "problems": survey.problems.len(),
        "doctor": render::doctor::survey(survey, provenance, Format::Table, Style::PLAIN),
        "classes": classes.iter().map(class).collect::<Json>(),
        "uses": uses.sorted_unstable().flatten().collect::<Json>(),
    })
}

/// The methods and fields of a class in the order of its text, each with the places that call or use it.
pub fn members(facts: &Facts, class: &str) -> Json {
    let class = Symbol::existing(class);
    let own = facts.rows::<rows::Declares>().filter(|row| Some(row.class) == class);
    let own: FxHashSet<Symbol> = own.map(|row| row.member).collect();
    let uses = super::source::references(facts).filter(|it| own.contains(&it.target));
    let users = grouped(uses.map(|it| (it.target, (it.file.as_str(), it.line, it.user.as_str()))));
    let places = facts.rows::<rows::Location>().filter(|row| own.contains(&row.entity));
    let member = |row: rows::Location| {
        let all = users.get(&row.entity).into_iter().flatten().copied().sorted_unstable().dedup().collect_vec();
        let user = |&(file, line, element): &(&str, i32, &str)| json!({"element": element, "file": file, "line": line});
        let users: Json = all.iter().take(CALLERS_LISTED).map(user).collect();
        json!({"element": row.entity, "file": row.file, "line": row.line, "uses": all.len(), "users": users})
    };
    places.ordered_by_key(|row| (row.line, row.entity.as_str())).into_iter().map(member).collect()
}

/// The methods and fields whose names hold `text`, in any case. `Class#text` and `Class.text` narrow the class too.
pub fn members_named(facts: &Facts, text: &str) -> Json {
    let text = text.trim().to_lowercase();
    let (class, member) = text.rsplit_once(['#', '.']).unwrap_or(("", &text));
    let names = facts.rows::<rows::SimpleName>().map(|row| row.name).unique();
    let names: FxHashSet<_> = names.filter(|name| name.as_str().to_lowercase().contains(member)).collect();
    let named = facts.rows::<rows::SimpleName>().filter(|row| names.contains(&row.name)).map(|row| row.entity);
    let fits = |it: &Symbol| it.as_str().contains('#') && class_of(it.as_str()).to_lowercase().contains(class);
    let rank = |it: &Symbol| (member_name(it.as_str()).len(), it.as_str());
    let found: FxHashSet<_> = named.filter(fits).k_smallest_by_key(MEMBERS_FOUND, rank).collect();
    let places = facts.rows::<rows::Location>().filter(|row| found.contains(&row.entity));
    let ranked = groups(places.map(|row| (rank(&row.entity), row))).into_iter();
    ranked.map(|(_, rows)| json!({"element": rows[0].entity, "file": rows[0].file, "line": rows[0].line})).collect()
}
