//! The facts of bodies and hierarchies, indexed once for all candidates.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::messages::Object;
use crate::facts::hierarchy::reachable;
use crate::facts::names::{class_of, member_name, without_module};
use crate::facts::{Facts, Node, rows};
use crate::symbol::{Symbol, sym};

/// Values by a dense key, in the order in which they were given.
pub struct Index<V> {
    starts: Vec<u32>,
    values: Vec<V>,
}

impl<V: Copy> Index<V> {
    fn new(pairs: Vec<(u32, V)>) -> Self {
        // A counting sort, in which the end of each key's values moves back to their start.
        let mut starts = vec![0; pairs.iter().map(|&(key, _)| key as usize + 2).max().unwrap_or(0)];
        pairs.iter().for_each(|&(key, _)| starts[key as usize] += 1);
        (1..starts.len()).for_each(|key| starts[key] += starts[key - 1]);
        let mut values: Vec<V> = pairs.iter().map(|&(_, value)| value).collect();
        for &(key, value) in pairs.iter().rev() {
            starts[key as usize] -= 1;
            values[starts[key as usize] as usize] = value;
        }
        Self { starts, values }
    }

    fn get(&self, key: u32) -> &[V] {
        match self.starts.get(key as usize..key as usize + 2) {
            Some(&[start, end]) => &self.values[start as usize..end as usize],
            _ => &[],
        }
    }

    pub fn at(&self, node: Node) -> &[V] {
        self.get(node.0)
    }

    pub fn of(&self, name: Symbol) -> &[V] {
        self.get(name.id())
    }
}

/// What a node is.
#[derive(Clone, Copy)]
pub enum Item {
    Other,
    Call {
        callee: Symbol,
        line: i32,
        kind: CallKind,
    },
    Write {
        field: Symbol,
        line: i32,
    },
    UnresolvedCall,
    Jump(Symbol),
    Block(Symbol),
    This(Symbol),
    Parameter(u32),
    /// Read from a field or taken out of a container.
    Held,
    Null,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CallKind {
    Dispatched,
    Reference,
    Static,
    New,
    /// By `super` or `this(..)`.
    Exact,
}

pub struct Program {
    items: Vec<Item>,
    children: Index<Node>,
    pub receivers: Index<Node>,
    pub receiver_types: Index<Symbol>,
    pub arguments: Index<(i32, Node)>,
    pub stored: Index<Node>,
    pub conditions: Index<Node>,
    containers: Index<Node>,
    pub bodies: Index<Node>,
    pub files: Index<Symbol>,
    /// The methods and fields of analysed and library classes.
    pub members: Index<Symbol>,
    /// The methods that call a method or write a field.
    pub users: Index<Symbol>,
    pub overriders: Index<Symbol>,
    pub overridden: Index<Symbol>,
    /// For an anonymous or local class.
    pub enclosing: Index<Symbol>,
    supertypes: Index<Symbol>,
    subtypes: Index<Symbol>,
    pub classes: FxHashSet<Symbol>,
    /// Less those with an annotation, by which a framework may call them.
    pub private: FxHashSet<Symbol>,
    pub statics: FxHashSet<Symbol>,
    pub implemented_by_lambdas: FxHashSet<Symbol>,
    /// For an interface, the classes that have a lambda for it.
    pub lambda_hosts: Index<Symbol>,
    /// Abstract classes, and interfaces.
    pub abstracts: FxHashSet<Symbol>,
    /// For each analysed class.
    pub is_test: FxHashMap<Symbol, bool>,
    analysed: FxHashSet<Symbol>,
    declarers: FxHashMap<Symbol, Symbol>,
    /// Methods that can reach an unresolved or reflective call.
    pub hide_calls: FxHashSet<Symbol>,
    /// Methods that may create an object without calling a constructor.
    pub hide_creations: FxHashSet<Symbol>,
}

impl Program {
    pub fn new(facts: &Facts) -> Self {
        macro_rules! index {
            ($($row:ident $name:ident => $key:expr, $value:expr);+) => {
                Index::new(std::iter::empty()$(.chain(facts.rows::<rows::$row>().map(|$name| ($key, $value))))+.collect())
            };
        }
        let with_modifier = |modifier: Symbol| {
            let own = facts.rows::<rows::Modifier>().map(|row| (row.entity, row.modifier));
            let all = own.chain(facts.rows::<rows::LibraryModifier>().map(|row| (row.entity, row.modifier)));
            all.filter(|&(_, written)| written == modifier).map(|(entity, _)| entity).collect()
        };
        let class_in = |entity: Symbol| Symbol::intern(class_of(&without_module(entity.as_str())));
        let mut private: FxHashSet<Symbol> = with_modifier(sym!("private"));
        facts.rows::<rows::Annotation>().for_each(|row| _ = private.remove(&row.entity));
        let declared = facts.rows::<rows::Declares>().map(|row| (row.member, row.class));
        let mut program = Self {
            items: items(facts),
            children: index!(InBlock row => row.block.0, row.site; Block row => row.parent.0, row.block),
            receivers: index!(Receiver row => row.site.0, row.value),
            receiver_types: index!(ReceiverType row => row.site.0, row.class),
            arguments: index!(Argument row => row.site.0, (row.index, row.value)),
            stored: index!(Stored row => row.site.0, row.value),
            conditions: index!(Condition row => row.block.0, row.value),
            containers: index!(ElementOf row => row.value.0, row.container),
            bodies: index!(Body row => row.method.id(), row.block),
            files: index!(Location row => row.entity.id(), row.file),
            members: index!(Declares row => row.class.id(), row.member; LibraryMethod row => row.class.id(), row.method),
            users: index!(Call row => row.callee.id(), row.caller; FieldWrite row => row.field.id(), row.method),
            overriders: index!(Override row => row.overridden.id(), row.method),
            overridden: index!(Override row => row.method.id(), row.overridden),
            enclosing: index!(EnclosingMethod row => row.class.id(), row.method),
            supertypes: index!(Inherit row => row.class.id(), row.super_; LibraryInherit row => row.class.id(), row.super_),
            subtypes: index!(Inherit row => row.super_.id(), row.class; LibraryInherit row => row.super_.id(), row.class),
            classes: (facts.rows::<rows::Class>().map(|row| row.class))
                .chain(facts.rows::<rows::LibraryClass>().map(|row| row.class))
                .collect(),
            private,
            statics: with_modifier(sym!("static")),
            implemented_by_lambdas: facts.rows::<rows::Lambda>().map(|row| row.implemented).collect(),
            lambda_hosts: index!(Lambda row => row.interface.id(), class_in(row.method)),
            abstracts: facts.rows().map(|row: rows::Abstract| row.entity).collect(),
            is_test: facts
                .rows()
                .map(|row: rows::InModule| (class_in(row.class), row.source_set == sym!("test")))
                .collect(),
            analysed: facts.rows::<rows::Method>().map(|row| row.method).collect(),
            declarers: declared.chain(facts.rows::<rows::LibraryMethod>().map(|row| (row.method, row.class))).collect(),
            hide_calls: FxHashSet::default(),
            hide_creations: FxHashSet::default(),
        };
        let methods_named = |names: &[&str]| -> Vec<Symbol> {
            let methods = program.declarers.keys().copied().filter(|method| method.as_str().starts_with("java."));
            methods
                .filter(|method| names.contains(&member_name(method.as_str())) && program.bodies.of(*method).is_empty())
                .collect()
        };
        let unresolved = facts.rows::<rows::Unresolved>().filter(|row| row.kind == sym!("call")).map(|row| row.entity);
        let calls = unresolved.chain(methods_named(&["invoke", "invokeExact"])).collect();
        let creations = methods_named(&["clone", "newInstance", "readObject"]);
        (program.hide_calls, program.hide_creations) = (program.callers_of(calls), program.callers_of(creations));
        program
    }

    pub fn item(&self, node: Node) -> Item {
        self.items.get(node.0 as usize).copied().unwrap_or(Item::Other)
    }

    /// The sites and blocks of a block, in the order of evaluation.
    pub fn children(&self, block: Node) -> Vec<Node> {
        self.children.at(block).iter().copied().sorted_unstable().dedup().collect()
    }

    /// Whether the class could be resolved.
    pub fn is_known(&self, class: Symbol) -> bool {
        self.classes.contains(&class)
    }

    pub fn is_analysed(&self, method: Symbol) -> bool {
        self.analysed.contains(&method)
    }

    pub fn declarer(&self, member: Symbol) -> Symbol {
        let by_name = || Symbol::intern(class_of(member.as_str()));
        self.declarers.get(&member).copied().unwrap_or_else(by_name)
    }

    /// Whether a value is a field of `this`, or an element of one.
    pub fn is_own_state(&self, value: Node) -> bool {
        let is_field =
            |&read: &Node| matches!(self.receivers.at(read), &[holder] if matches!(self.item(holder), Item::This(_)));
        is_field(&value) || self.containers.at(value).iter().any(is_field)
    }

    pub fn is_a(&self, class: Symbol, parent: Symbol) -> bool {
        parent == sym!("java.lang.Object") || self.with_supertypes([class]).any(|known| known == parent)
    }

    /// The object, now that it is known to be a `class`.
    pub fn narrowed(&self, object: Object, class: Option<Symbol>) -> Object {
        let is_narrower = |&class: &Symbol| object.class.is_none_or(|known| self.is_a(class, known));
        Object { class: class.filter(is_narrower).or(object.class), ..object }
    }

    pub fn with_subtypes(&self, classes: impl IntoIterator<Item = Symbol>) -> impl Iterator<Item = Symbol> {
        reachable(classes, |class| self.subtypes.of(class).iter().copied())
    }

    pub fn with_supertypes(&self, classes: impl IntoIterator<Item = Symbol>) -> impl Iterator<Item = Symbol> {
        reachable(classes, |class| self.supertypes.of(class).iter().copied())
    }

    /// The methods themselves, and all that can reach them through calls.
    fn callers_of(&self, methods: Vec<Symbol>) -> FxHashSet<Symbol> {
        let callers = |method| {
            let roots = self.overridden.of(method).iter().filter(|&&root| self.is_analysed(root));
            self.users.of(method).iter().chain(roots).copied()
        };
        reachable(methods, callers).collect()
    }
}

fn items(facts: &Facts) -> Vec<Item> {
    let mut items = Vec::new();
    let mut set = |node: Node, item| {
        items.resize(items.len().max(node.0 as usize + 1), Item::Other);
        items[node.0 as usize] = item;
    };
    facts.rows::<rows::FieldRead>().for_each(|row| set(row.site, Item::Held));
    facts.rows::<rows::ElementOf>().for_each(|row| set(row.value, Item::Held));
    facts.rows::<rows::ThisValue>().for_each(|row| set(row.value, Item::This(row.class)));
    facts.rows::<rows::ParameterValue>().for_each(|row| set(row.value, Item::Parameter(row.index as u32)));
    facts.rows::<rows::Literal>().filter(|row| row.kind == sym!("null")).for_each(|row| set(row.value, Item::Null));
    facts.rows::<rows::Jump>().for_each(|row| set(row.site, Item::Jump(row.kind)));
    facts.rows::<rows::Block>().for_each(|row| set(row.block, Item::Block(row.kind)));
    facts.rows::<rows::FieldWrite>().for_each(|row| set(row.site, Item::Write { field: row.field, line: row.line }));
    for row in facts.rows::<rows::Unresolved>().filter(|row| row.kind == sym!("call")) {
        set(row.site, Item::UnresolvedCall);
    }
    for row in facts.rows::<rows::CallSite>() {
        set(row.site, Item::Call { callee: row.callee, line: row.line, kind: CallKind::Dispatched });
    }
    for row in facts.rows::<rows::CallKind>() {
        if let Some(Item::Call { kind, .. }) = items.get_mut(row.site.0 as usize) {
            *kind = match row.kind.as_str() {
                "instance" => CallKind::Dispatched,
                "reference" => CallKind::Reference,
                "static" => CallKind::Static,
                "new" => CallKind::New,
                _ => CallKind::Exact,
            };
        }
    }
    items
}
