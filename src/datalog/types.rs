//! Named types: subsets of the basic ones, unions of those, records and algebraic data types.

use std::sync::{Arc, OnceLock};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::ast::{self, Name, TypeDeclaration, TypeDefinition};
use super::functions::Kinds;
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::relation::Kind;
use crate::relation::record::Shape;
use crate::symbol::{Symbol, sym};

const NESTING_LIMIT: usize = 200;

#[derive(Clone)]
pub struct Type {
    pub name: Symbol,
    pub kind: Kind,
    /// The first `///` line of its declaration.
    pub doc: Option<Symbol>,
    /// A union of paths such as `symbol/Shape/Circle/`, so that a subset's path starts with its base's.
    members: Arc<[String]>,
    /// Of a record's type. They are set once all types are known, as a field may be of the type itself.
    branches: Option<Arc<OnceLock<Vec<Branch>>>>,
}

#[derive(Clone)]
pub struct Branch {
    /// The empty text for a plain record.
    pub name: Symbol,
    pub fields: Vec<(String, Type)>,
}

impl Branch {
    pub fn shape(&self) -> Shape {
        Shape::new(self.name, self.fields.iter().map(|field| field.1.kind))
    }
}

impl Type {
    pub fn name_of(kind: Kind) -> Symbol {
        [sym!("symbol"), sym!("number"), sym!("unsigned"), sym!("float"), sym!("record")][kind.base() as usize]
    }

    pub fn primitive(kind: Kind) -> Self {
        let members = Arc::new([format!("{}/", Type::name_of(kind))]);
        Self { name: Self::name_of(kind), kind, doc: None, members, branches: None }
    }

    pub fn branches(&self) -> &[Branch] {
        self.branches.as_ref().and_then(|branches| branches.get()).map_or(&[], Vec::as_slice)
    }

    pub fn branch(&self, name: &str) -> Option<&Branch> {
        self.branches().iter().find(|branch| branch.name.as_str() == name)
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
        (!members.is_empty()).then_some(Self { members, ..self.clone() })
    }

    fn union(name: Symbol, kind: Kind, parts: &[Self]) -> Self {
        let members = parts.iter().flat_map(|part| part.members.iter().cloned()).sorted().dedup().collect();
        Self { name, kind, doc: None, members, branches: parts[0].branches.clone() }
    }
}

/// The types that a module can name.
#[derive(Clone)]
pub struct Types {
    named: FxHashMap<String, Type>,
    /// The algebraic data types, by the names of their branches.
    by_branch: FxHashMap<String, Type>,
    pub is_wide: bool,
}

impl Default for Types {
    fn default() -> Self {
        Self::basic(false)
    }
}

impl Types {
    /// `is_wide`: numbers have 64 bits.
    pub fn basic(is_wide: bool) -> Self {
        let kinds = Kinds::SCALAR.members().map(|kind| if is_wide { kind.widened() } else { kind });
        let named = kinds.map(|kind| (Type::name_of(kind).to_string(), Type::primitive(kind))).collect();
        Self { named, by_branch: FxHashMap::default(), is_wide }
    }

    /// What a kind that was inferred is here.
    pub fn settled(&self, kind: Kind) -> Kind {
        if self.is_wide { kind.widened() } else { kind }
    }

    pub fn with_branch(&self, source: &Arc<Source>, name: &Name) -> Result<&Type> {
        self.by_branch.get(&name.text).ok_or_else(|| {
            let error = source.error("unknown-type", name.span, format!("no type has the branch `{}`", name.text));
            error.suggest(&name.text, self.by_branch.keys().map(String::as_str))
        })
    }

    pub fn get(&self, source: &Arc<Source>, name: &Name) -> Result<Type> {
        self.named.get(&name.text).cloned().ok_or_else(|| {
            let error = Diagnostic::error("unknown-type", format!("there is no type `{}`", name.text));
            let error = error.at(source, name.span, "").suggest(&name.text, self.named.keys().map(String::as_str));
            error.help("the basic types are `symbol`, `number`, `unsigned` and `float`; `.type` declares others")
        })
    }

    /// The smallest named type that holds both.
    pub fn join(&self, left: &Type, right: &Type) -> Type {
        let holds_both = |wide: &&Type| left.is_within(wide) && right.is_within(wide);
        [left, right].into_iter().find(holds_both).cloned().unwrap_or_else(|| {
            let candidates = self.named.values().filter(holds_both).sorted_by_key(|candidate| candidate.name.as_str());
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
            if Kinds::SCALAR.members().any(|kind| Type::name_of(kind).as_str() == name.text) {
                return Err(error().at(&module.source, name.span, "built in"));
            }
        }
        let mut names = module.types.iter().map(|declaration| &declaration.name);
        names.try_for_each(|name| self.define(&module.source, name, &mut waiting, &mut Vec::new()))?;
        let mut seen = FxHashMap::default();
        module.types.iter().try_for_each(|declaration| self.define_branches(&module.source, declaration, &mut seen))
    }

    fn define_branches<'a>(
        &mut self,
        source: &Arc<Source>,
        declaration: &'a TypeDeclaration,
        seen: &mut FxHashMap<&'a str, &'a Name>,
    ) -> Result<()> {
        let TypeDefinition::Branches(written) = &declaration.definition else { return Ok(()) };
        let (own, mut branches) = (self.get(source, &declaration.name)?, Vec::new());
        for (name, fields) in written {
            let twice = name.as_ref().filter(|name| seen.insert(&name.text, name).is_some());
            if let Some(Name { text, span }) =
                twice.or(fields.iter().map(|it| &it.name).duplicates_by(|it| &it.text).next())
            {
                return Err(source.error("redefined", *span, format!("there is a `{text}` already")));
            }
            self.by_branch.extend(name.iter().map(|name| (name.text.clone(), own.clone())));
            let fields = fields.iter().map(|field| Ok((field.name.text.clone(), self.get(source, &field.type_name)?)));
            let name = name.as_ref().map_or_else(Symbol::default, |name| Symbol::intern(&name.text));
            branches.push(Branch { name, fields: fields.collect::<Result<_>>()? });
        }
        own.branches.iter().for_each(|cell| drop(cell.set(std::mem::take(&mut branches))));
        Ok(())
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
            TypeDefinition::Branches(_) => &[],
        };
        open.push(&name.text);
        names.iter().try_for_each(|part| self.define(source, part, waiting, open))?;
        open.pop();
        let parts = names.iter().map(|part| self.get(source, part)).collect::<Result<Vec<_>>>()?;
        let is_alias = matches!(&declaration.definition, TypeDefinition::Union(members) if members.len() == 1);
        if let Some(record) = parts.iter().find(|part| part.kind == Kind::Record && !is_alias) {
            return refuse(format!("`{}` is a type of records, so it has no subsets and is in no union", record.name));
        }
        let mut defined = match parts.first() {
            Some(first) => Type::union(Symbol::intern(&name.text), first.kind, &parts),
            None => {
                let (members, branches) = (Arc::new([format!("record/{}/", name.text)]), Some(Arc::default()));
                Type { name: Symbol::intern(&name.text), kind: Kind::Record, doc: None, members, branches }
            }
        };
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
        self.named.insert(name.text.clone(), defined);
        Ok(())
    }
}
