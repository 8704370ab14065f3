//! One version of a program, indexed for comparing it with another.

use rustc_hash::{FxHashMap, FxHashSet};

use super::shape::{Shape, Shapes};
use crate::facts::names::{class_of, member_name};
use crate::facts::{Facts, Node, rows};
use crate::symbol::{Symbol, sorted, sym};

/// A call or a use of a field.
#[derive(Clone, Copy)]
pub struct Site {
    pub target: Symbol,
    /// A call's kind, `read` or `write`.
    pub via: Symbol,
    pub file: Symbol,
    pub line: i32,
}

pub struct Version {
    pub facts: Facts,
    shapes: Shapes,
    /// Those that are no tests, sorted by name, as are the members of each.
    pub classes: Vec<Symbol>,
    members: FxHashMap<Symbol, Vec<Symbol>>,
    /// The result of a method, or the type of a field.
    pub types: FxHashMap<Symbol, Symbol>,
    pub places: FxHashMap<Symbol, (Symbol, i32)>,
    pub overrides: FxHashSet<(Symbol, Symbol)>,
    modifiers: FxHashSet<(Symbol, Symbol)>,
    supers: FxHashMap<Symbol, Vec<Symbol>>,
    /// For each method, in the order of evaluation.
    sites: FxHashMap<Symbol, Vec<Site>>,
}

pub fn grouped<V>(pairs: impl IntoIterator<Item = (Symbol, V)>) -> FxHashMap<Symbol, Vec<V>> {
    let mut groups: FxHashMap<Symbol, Vec<V>> = FxHashMap::default();
    pairs.into_iter().for_each(|(key, value)| groups.entry(key).or_default().push(value));
    groups
}

pub fn owner(member: Symbol) -> Symbol {
    Symbol::intern(class_of(member.as_str()))
}

pub fn is_method(entity: Symbol) -> bool {
    entity.as_str().ends_with(')')
}

pub fn simple_name(class: &str) -> &str {
    class.rsplit(['.', '$']).next().unwrap_or(class)
}

/// Whether it is an anonymous or local class, or is inside one.
pub fn is_numbered(class: Symbol) -> bool {
    class.as_str().split('$').skip(1).any(|part| part.starts_with(char::is_numeric))
}

impl Version {
    pub fn new(facts: Facts, shapes: Shapes) -> Self {
        let kinds: FxHashMap<Node, Symbol> = facts.rows().map(|row: rows::CallKind| (row.site, row.kind)).collect();
        let site = |method, node, target, via, file, line| (node, (method, Site { target, via, file, line }));
        let kind = |node| kinds.get(&node).copied().unwrap_or(sym!("instance"));
        let calls =
            facts.rows().map(|it: rows::CallSite| site(it.caller, it.site, it.callee, kind(it.site), it.file, it.line));
        let reads =
            facts.rows().map(|it: rows::FieldRead| site(it.method, it.site, it.field, sym!("read"), it.file, it.line));
        let writes = facts
            .rows()
            .map(|it: rows::FieldWrite| site(it.method, it.site, it.field, sym!("write"), it.file, it.line));
        let mut sites: Vec<_> = calls.chain(reads).chain(writes).collect();
        sites.sort_by_key(|(node, _)| *node);
        let members = grouped(facts.rows().map(|row: rows::Declares| (row.class, row.member)));
        let results = facts.rows().map(|row: rows::ReturnType| (row.method, row.class));
        Self {
            classes: sorted(
                facts.rows().filter(|row: &rows::InModule| row.source_set != sym!("test")).map(|row| row.class),
            ),
            members: members.into_iter().map(|(class, members)| (class, sorted(members))).collect(),
            types: results.chain(facts.rows().map(|row: rows::FieldType| (row.field, row.class))).collect(),
            places: facts.rows().map(|row: rows::Location| (row.entity, (row.file, row.line))).collect(),
            overrides: facts.rows().map(|row: rows::Override| (row.method, row.overridden)).collect(),
            modifiers: facts.rows().map(|row: rows::Modifier| (row.entity, row.modifier)).collect(),
            supers: grouped(facts.rows().map(|row: rows::Inherit| (row.class, row.super_))),
            sites: grouped(sites.into_iter().map(|(_, site)| site)),
            shapes,
            facts,
        }
    }

    pub fn members(&self, class: Symbol) -> &[Symbol] {
        self.members.get(&class).map_or(&[], Vec::as_slice)
    }

    pub fn all_members(&self) -> impl Iterator<Item = Symbol> {
        self.classes.iter().flat_map(|&class| self.members(class)).copied()
    }

    pub fn sites(&self, method: Symbol) -> &[Site] {
        self.sites.get(&method).map_or(&[], Vec::as_slice)
    }

    /// None for an abstract method, and for a field that is no constant.
    pub fn shape(&self, member: Symbol) -> Option<&Shape> {
        self.shapes.get(&member)
    }

    pub fn is(&self, entity: Symbol, modifier: Symbol) -> bool {
        self.modifiers.contains(&(entity, modifier))
    }

    /// The class, and its supertypes from the nearest to the farthest.
    pub fn lineage(&self, class: Symbol) -> Vec<Symbol> {
        let mut lineage = vec![class];
        let mut next = 0;
        while let Some(class) = lineage.get(next) {
            let new: Vec<_> = self.supers.get(class).into_iter().flatten().filter(|it| !lineage.contains(it)).collect();
            lineage.extend(new);
            next += 1;
        }
        lineage
    }

    /// The methods that show what the initialisers among `changed` set up: those that read what they write, and all
    /// of a class whose static state may be another, as its constants' is.
    pub fn showing_state(&self, changed: &[Symbol]) -> Vec<Symbol> {
        let initialisers = changed.iter().copied().filter(|method| member_name(method.as_str()).starts_with('<'));
        let writes =
            initialisers.clone().flat_map(|method| self.sites(method)).filter(|site| site.via == sym!("write"));
        let written: FxHashSet<Symbol> = writes.map(|site| site.target).collect();
        let is_reader = |&method: &Symbol| {
            self.sites(method).iter().any(|site| site.via == sym!("read") && written.contains(&site.target))
        };
        let classes = initialisers.filter(|method| member_name(method.as_str()) == "<clinit>").map(owner);
        let methods =
            classes.flat_map(|class| self.members(class)).copied().chain(self.all_members().filter(is_reader));
        sorted(methods.filter(|&method| is_method(method) && !changed.contains(&method)))
    }

    /// `changed`, and every method that may run one of them, or that reads what they write.
    pub fn reaching(&self, changed: impl IntoIterator<Item = Symbol>) -> FxHashSet<Symbol> {
        let mut reached: FxHashSet<Symbol> = changed.into_iter().collect();
        let writes = reached.iter().flat_map(|&method| self.sites(method)).filter(|site| site.via == sym!("write"));
        reached.extend(writes.map(|site| site.target).collect::<Vec<_>>());
        let users = self.sites.iter().flat_map(|(&method, sites)| sites.iter().map(move |site| (site.target, method)));
        let next = grouped(users.chain(self.overrides.iter().copied()));
        let mut pending: Vec<Symbol> = reached.iter().copied().collect();
        while let Some(entity) = pending.pop() {
            pending.extend(next.get(&entity).into_iter().flatten().filter(|&&user| reached.insert(user)));
        }
        reached
    }
}
