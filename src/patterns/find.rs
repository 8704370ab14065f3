//! From the rows of a pattern's relations to its instances.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::definition::{AnnotatedClause, Binding};
use super::{Dynamic, Instance, Pattern, Place, Player, Reason, Role, Stage};
use crate::datalog::{Engine, ast};
use crate::diagnostic::{Diagnostic, Result};
use crate::facts::names::short_name;
use crate::facts::{Facts, rows};
use crate::order::Order;
use crate::progress::Progress;
use crate::relation::{Kind, Table, Value};
use crate::symbol::{Symbol, sym};

/// Where each class, method and field is declared.
pub struct Places(FxHashMap<Symbol, Place>);

impl Places {
    pub fn of(facts: &Facts) -> Self {
        let tests = facts.rows::<rows::InModule>().filter(|row| row.source_set == sym!("test"));
        let tests: FxHashSet<Symbol> = tests.map(|row| row.class).collect();
        let test_files: FxHashSet<Symbol> =
            facts.rows::<rows::Location>().filter(|row| tests.contains(&row.entity)).map(|row| row.file).collect();
        let place = |rows::Location { entity, file, line }| {
            (entity, Place { file, line: line.max(0) as u32, is_test: test_files.contains(&file) })
        };
        Self(facts.rows().map(place).collect())
    }
}

/// The players of the anchors.
type Key = Vec<Value>;

/// Every instance of `pattern`, weak ones too, sorted by id.
pub fn instances(
    engine: &mut Engine,
    pattern: &Pattern,
    places: &Places,
    progress: &dyn Progress,
) -> Result<Vec<Instance>> {
    let mut found: FxHashMap<Key, Instance> = FxHashMap::default();
    for (key, players) in cast(engine, pattern)? {
        let instance = instance(pattern, &key, players, places);
        found.insert(key, instance);
    }
    if found.is_empty() {
        return Ok(Vec::new());
    }
    for variant in &pattern.variants {
        let solutions = engine.solutions(&pattern.module, variant.clause)?;
        let holding = best_rows(variant, &solutions);
        for (key, instance) in &mut found {
            if holding.contains_key(&part_of(key, variant)) && !instance.variants.contains(&variant.name) {
                instance.variants.push(variant.name.clone());
            }
        }
    }
    for evidence in &pattern.evidence {
        let solutions = engine.solutions(&pattern.module, evidence.clause)?;
        for (key, row) in best_rows(evidence, &solutions) {
            let Some(instance) = found.get_mut(&key) else { continue };
            if instance.reasons.iter().all(|reason| reason.name != evidence.name) {
                let sentence = ast::fill(&evidence.sentence, |hole| cell_text(&solutions, row, hole));
                instance.reasons.push(Reason { name: evidence.name.clone(), weight: evidence.weight, sentence });
            }
        }
    }
    let mut instances: Vec<_> = found.into_values().collect();
    instances.order_by(|left, right| left.id.cmp(&right.id));
    warn_of_crowded_roles(pattern, &instances, progress);
    Ok(instances)
}

/// For each instance, the players of each role, perhaps repeated.
fn cast(engine: &mut Engine, pattern: &Pattern) -> Result<FxHashMap<Key, Vec<Vec<Value>>>> {
    let roles = || pattern.roles.iter().enumerate();
    let mut cast: FxHashMap<Key, Vec<Vec<Value>>> = FxHashMap::default();
    for row in names_in(engine, pattern, &pattern.relation.text)?.rows() {
        let columns = || roles().filter(|(_, role)| !role.is_optional).zip(row);
        let key = columns().filter(|((_, role), _)| role.is_anchor).map(|(_, &player)| player).collect();
        let players = cast.entry(key).or_insert_with(|| vec![Vec::new(); pattern.roles.len()]);
        columns().for_each(|((index, _), &player)| players[index].push(player));
    }
    for (index, role) in roles() {
        let relation = pattern.relation_of(role);
        if !cast.is_empty() && engine.defines(&pattern.module, &relation) {
            for row in names_in(engine, pattern, &relation)?.rows() {
                if let Some((players, &player)) =
                    row.split_last().and_then(|(last, key)| Some((cast.get_mut(key)?, last)))
                {
                    players[index].push(player);
                }
            }
        }
    }
    Ok(cast)
}

fn names_in(engine: &mut Engine, pattern: &Pattern, relation: &str) -> Result<Table> {
    let table = engine.relation(&pattern.module, relation)?;
    match table.columns().iter().position(|column| column.kind != Kind::Symbol) {
        None => Ok(table),
        Some(index) => {
            let message = format!("column {} of `{relation}` holds numbers", index + 1);
            Err(pattern.error(message, pattern.relation.span).help("a role is played by a class, a method or a field"))
        }
    }
}

fn instance(pattern: &Pattern, key: &[Value], players: Vec<Vec<Value>>, places: &Places) -> Instance {
    let role = |(role, mut players): (&ast::Role, Vec<Value>)| {
        players.retain(|&player| role.is_anchor || player != sym!("").id());
        players.sort_unstable();
        players.dedup();
        let player = |element| Player { element, place: places.0.get(&element).copied() };
        let players = crate::symbol::sorted(players.into_iter().map(Symbol::from_id)).into_iter().map(player).collect();
        Role { name: role.name.text.clone(), is_anchor: role.is_anchor, is_optional: role.is_optional, players }
    };
    let anchors = key.iter().map(|&anchor| Symbol::from_id(anchor).as_str());
    Instance {
        pattern: pattern.id.clone(),
        id: std::iter::once(pattern.id.as_str()).chain(anchors).join(":"),
        roles: pattern.roles.iter().zip(players).map(role).collect(),
        variants: Vec::new(),
        scale: pattern.scale,
        base: pattern.base,
        reasons: Vec::new(),
        evidence: Stage::default(),
        dynamic: Dynamic::default(),
    }
}

/// The anchors of `key` that the head of `annotated` speaks of.
fn part_of(key: &[Value], annotated: &AnnotatedClause) -> Key {
    key.iter().zip(&annotated.anchors).filter(|(_, binding)| binding.is_some()).map(|(&anchor, _)| anchor).collect()
}

/// One solution for each choice of anchors. It is the one whose sentence comes first by name, so that
/// it is the same in every run.
fn best_rows<'a>(annotated: &AnnotatedClause, solutions: &'a Table) -> FxHashMap<Key, &'a [Value]> {
    let columns = solutions.columns();
    let anchor = |binding: &Binding, row: &[Value]| match binding {
        Binding::Constant(text) => Some(Symbol::intern(text).id()),
        Binding::Variable(name) => Some(row[columns.iter().position(|column| column.name == *name)?]),
    };
    let is_hole = |&index: &usize| annotated.sentence.contains(&format!("{{{}}}", columns[index].name));
    let holes: Vec<usize> = (0..columns.len()).filter(is_hole).collect();
    let mut best: FxHashMap<Key, &[Value]> = FxHashMap::default();
    for row in solutions.rows() {
        let Some(key) = annotated.anchors.iter().flatten().map(|binding| anchor(binding, row)).collect() else {
            continue;
        };
        let kept = best.entry(key).or_insert(row);
        let mut orders = holes.iter().map(|&hole| columns[hole].kind.compare(row[hole], kept[hole]));
        if orders.find(|order| order.is_ne()).is_some_and(|order| order.is_lt()) {
            *kept = row;
        }
    }
    best
}

fn cell_text(table: &Table, row: &[Value], name: &str) -> Option<String> {
    let (column, &value) = table.columns().iter().zip(row).find(|(column, _)| column.name == name)?;
    let text = column.kind.show(value).to_string();
    Some(if column.kind == Kind::Symbol { short_name(&text) } else { text })
}

fn warn_of_crowded_roles(pattern: &Pattern, instances: &[Instance], progress: &dyn Progress) {
    for ast::Name { text, span } in pattern.roles.iter().filter(|role| !role.is_set).map(|role| &role.name) {
        if let Some(instance) = instances.iter().find(|instance| instance.players(text).len() > 1) {
            let warning =
                Diagnostic::warning("crowded-role", format!("`{text}` has several players in {}", instance.id));
            let help = "mark it `*` to gather them, or `anchor` to make an instance of each";
            progress.warn(warning.at(&pattern.source, *span, "").help(help));
        }
    }
}
