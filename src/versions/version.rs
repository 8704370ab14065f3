//! One version of a program, indexed for comparing it with another.

use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::facts::hierarchy::{Hierarchy, reachable};
use crate::facts::names::{class_of, member_name};
use crate::facts::{Facts, Node, rows};
use crate::order::Ordered;
use crate::symbol::{Symbol, grouped, sorted, sym};

/// A call or a use of a field.
#[derive(Clone, Copy)]
pub struct Site {
    pub target: Symbol,
    /// A call's kind, `read` or `write`.
    pub via: Symbol,
    pub file: Symbol,
    pub line: i32,
}

/// Code with its names set apart, so that a rename changes no shape.
#[derive(Default)]
pub struct Shape {
    /// A hash of what it does, and of its literals.
    pub code: u64,
    /// The methods and fields that it uses, by their simple names, in order.
    pub names: Vec<Symbol>,
    /// The classes that it creates, casts to, tests for or catches, in order.
    pub types: Vec<Symbol>,
}

/// By the names of methods and constants. A lambda is part of the method that it is written in.
pub type Shapes = FxHashMap<Symbol, Shape>;

pub struct Version {
    pub facts: Arc<Facts>,
    shapes: Shapes,
    /// Those that are no tests, sorted by name, as are the members of each.
    pub classes: Vec<Symbol>,
    members: FxHashMap<Symbol, Vec<Symbol>>,
    /// The result of a method, or the type of a field.
    pub types: FxHashMap<Symbol, Symbol>,
    pub places: FxHashMap<Symbol, (Symbol, i32)>,
    pub overrides: FxHashSet<(Symbol, Symbol)>,
    modifiers: FxHashSet<(Symbol, Symbol)>,
    pub hierarchy: Hierarchy,
    /// For each method, in the order of evaluation.
    sites: FxHashMap<Symbol, Vec<Site>>,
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

/// The number of a body's statements, the kinds of its calls and uses of fields, and its literals.
fn shapes_of(facts: &Facts, sites: &FxHashMap<Symbol, Vec<Site>>) -> Shapes {
    let texts: FxHashMap<Node, Symbol> = facts.rows().map(|row: rows::LiteralValue| (row.value, row.text)).collect();
    // A class literal is a name, which a rename changes.
    let classes = facts.rows().filter(|row: &rows::Literal| row.kind == sym!("class")).map(|row| row.value);
    let classes: FxHashSet<Node> = classes.collect();
    let nodes = facts.rows().filter(|row: &rows::NodeLocation| !classes.contains(&row.node));
    let literals = grouped(nodes.filter_map(|row| Some((row.method, *texts.get(&row.node)?))));
    let shape = |body: rows::Body| {
        let literals = sorted(literals.get(&body.method).into_iter().flatten().copied());
        let literals: Vec<_> = literals.into_iter().map(Symbol::as_str).collect();
        let sites = sites.get(&body.method).map_or(&[][..], Vec::as_slice);
        let kinds: Vec<_> = sites.iter().map(|site| site.via.as_str()).collect();
        let names = sites.iter().map(|site| Symbol::intern(member_name(site.target.as_str()))).collect();
        (
            body.method,
            Shape { code: FxBuildHasher.hash_one((body.statements, kinds, literals)), names, types: Vec::new() },
        )
    };
    facts.rows().map(shape).collect()
}

impl Version {
    /// Without the `shapes` of compiled code, those that the facts show are used, which miss a changed operator.
    pub fn new(facts: Arc<Facts>, shapes: Option<Shapes>) -> Self {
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
        let sites = calls.chain(reads).chain(writes).ordered_by_key(|(node, _)| *node);
        let sites = grouped(sites.into_iter().map(|(_, site)| site));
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
            hierarchy: Hierarchy::of(&facts),
            shapes: shapes.unwrap_or_else(|| shapes_of(&facts, &sites)),
            sites,
            facts,
        }
    }

    pub fn members(&self, class: Symbol) -> &[Symbol] {
        self.members.get(&class).map_or(&[], Vec::as_slice)
    }

    /// The members of the class and of its supertypes, the nearest first.
    pub fn visible_members(&self, class: Symbol) -> impl Iterator<Item = Symbol> {
        self.hierarchy.ancestors(class).flat_map(|class| self.members(class)).copied()
    }

    pub fn all_members(&self) -> impl Iterator<Item = Symbol> {
        self.classes.iter().flat_map(|&class| self.members(class)).copied()
    }

    pub fn sites(&self, method: Symbol) -> &[Site] {
        self.sites.get(&method).map_or(&[], Vec::as_slice)
    }

    /// Each method with each that it calls.
    pub fn calls(&self) -> impl Iterator<Item = (Symbol, Symbol)> {
        let used = self.sites.iter().flat_map(|(&method, sites)| sites.iter().map(move |site| (method, site.target)));
        used.filter(|&(_, target)| is_method(target))
    }

    /// None for an abstract method, and for a field that is no constant.
    pub fn shape(&self, member: Symbol) -> Option<&Shape> {
        self.shapes.get(&member)
    }

    pub fn is(&self, entity: Symbol, modifier: Symbol) -> bool {
        self.modifiers.contains(&(entity, modifier))
    }

    /// The methods through which a changed initialiser can be observed: those that read a field that it writes, and for
    /// a static initialiser all methods of its class.
    pub fn observers_of_initialisers(&self, changed: &[Symbol]) -> Vec<Symbol> {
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
        reachable(reached, |entity| next.get(&entity).into_iter().flatten().copied()).collect()
    }
}
