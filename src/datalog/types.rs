//! Named types: subsets of the four kinds, and unions of those.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::ast::{self, Name, TypeDeclaration, TypeDefinition};
use super::functions::Kinds;
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::relation::Kind;
use crate::symbol::{Symbol, sym};

const NESTING_LIMIT: usize = 200;

#[derive(Clone, Debug)]
pub struct Type {
    pub name: Symbol,
    pub kind: Kind,
    /// The first `///` line of its declaration.
    pub doc: Option<Symbol>,
    /// A union of paths such as `symbol/Shape/Circle/`, so that a subset's path starts with its base's.
    members: Arc<[String]>,
}

impl Type {
    pub fn name_of(kind: Kind) -> Symbol {
        [sym!("symbol"), sym!("number"), sym!("unsigned"), sym!("float")][kind as usize]
    }

    pub fn primitive(kind: Kind) -> Self {
        Self { name: Self::name_of(kind), kind, doc: None, members: Arc::new([format!("{}/", Type::name_of(kind))]) }
    }

    fn covers(&self, path: &str) -> bool {
        self.members.iter().any(|member| path.starts_with(member))
    }

    pub fn is_within(&self, other: &Self) -> bool {
        self.members.iter().all(|member| other.covers(member))
    }

    /// The values that both types have, if any.
    pub fn meet(&self, other: &Self) -> Option<Self> {
        if let Some(inner) = [(self, other), (other, self)].iter().find(|(inner, outer)| inner.is_within(outer)) {
            return Some(inner.0.clone());
        }
        let ours = self.members.iter().filter(|member| other.covers(member));
        let members: Arc<[String]> =
            ours.chain(other.members.iter().filter(|member| self.covers(member))).cloned().collect();
        (!members.is_empty()).then_some(Self { members, ..*self })
    }

    fn union(name: Symbol, kind: Kind, parts: &[Self]) -> Self {
        let members = parts.iter().flat_map(|part| part.members.iter().cloned()).sorted().dedup().collect();
        Self { name, kind, doc: None, members }
    }
}

/// The types that a module can name.
#[derive(Clone)]
pub struct Types(FxHashMap<String, Type>);

impl Default for Types {
    fn default() -> Self {
        Self(Kinds::ANY.members().map(|kind| (Type::name_of(kind).to_string(), Type::primitive(kind))).collect())
    }
}

impl Types {
    pub fn get(&self, source: &Arc<Source>, name: &Name) -> Result<Type> {
        self.0.get(&name.text).cloned().ok_or_else(|| {
            let error = Diagnostic::error("unknown-type", format!("there is no type `{}`", name.text));
            let error = error.at(source, name.span, "").suggest(&name.text, self.0.keys().map(String::as_str));
            error.help("the basic types are `symbol`, `number`, `unsigned` and `float`; `.type` declares others")
        })
    }

    /// The smallest named type that holds both.
    pub fn join(&self, left: &Type, right: &Type) -> Type {
        let holds_both = |wide: &&Type| left.is_within(wide) && right.is_within(wide);
        [left, right].into_iter().find(holds_both).cloned().unwrap_or_else(|| {
            let candidates = self.0.values().filter(holds_both).sorted_by_key(|candidate| candidate.name.as_str());
            let smallest = candidates.reduce(|best, next| if best.is_within(next) { best } else { next });
            smallest.cloned().unwrap_or_else(|| Type::primitive(left.kind))
        })
    }

    /// Adds a module's types, which hide any others of their names.
    pub fn declare(&mut self, module: &ast::Module) -> Result<()> {
        let mut waiting = FxHashMap::default();
        for declaration in &module.types {
            let name = &declaration.name;
            let error = || Diagnostic::error("redefined", format!("there is a type `{}` already", name.text));
            if let Some(first) = waiting.insert(name.text.as_str(), declaration) {
                return Err(error().at(&module.source, name.span, "").at(&module.source, first.name.span, "the first"));
            }
            if Kinds::ANY.members().any(|kind| Type::name_of(kind).as_str() == name.text) {
                return Err(error().at(&module.source, name.span, "built in"));
            }
        }
        let mut names = module.types.iter().map(|declaration| &declaration.name);
        names.try_for_each(|name| self.define(&module.source, name, &mut waiting, &mut Vec::new()))
    }

    fn define<'a>(
        &mut self,
        source: &Arc<Source>,
        name: &'a Name,
        waiting: &mut FxHashMap<&'a str, &'a TypeDeclaration>,
        open: &mut Vec<&'a str>,
    ) -> Result<()> {
        let refuse = |message: String| Err(Diagnostic::error("type", message).at(source, name.span, ""));
        if open.contains(&name.text.as_str()) {
            return refuse(format!("the type `{}` is defined by itself", name.text));
        }
        if open.len() > NESTING_LIMIT {
            return refuse(format!("types nest deeper than the limit of {NESTING_LIMIT}"));
        }
        let Some(declaration) = waiting.remove(name.text.as_str()) else { return Ok(()) };
        let names = match &declaration.definition {
            TypeDefinition::Subset(base) => std::slice::from_ref(base),
            TypeDefinition::Union(members) => members,
        };
        open.push(&name.text);
        names.iter().try_for_each(|part| self.define(source, part, waiting, open))?;
        open.pop();
        let parts = names.iter().map(|part| self.get(source, part)).collect::<Result<Vec<_>>>()?;
        let mut defined = Type::union(Symbol::intern(&name.text), parts[0].kind, &parts);
        if let Some(other) = parts.iter().find(|part| part.kind != defined.kind) {
            let (first, second) = (Type::name_of(defined.kind), Type::name_of(other.kind));
            return refuse(format!("the union `{}` mixes `{first}` with `{second}`", name.text));
        }
        if let TypeDefinition::Subset(base) = &declaration.definition {
            let [path] = &defined.members[..] else {
                return refuse(format!("`{}` cannot be a subset of the union `{}`", name.text, base.text));
            };
            defined.members = Arc::new([format!("{path}{}/", name.text)]);
        }
        defined.doc = declaration.doc.sentence().map(Symbol::intern);
        self.0.insert(name.text.clone(), defined);
        Ok(())
    }
}
