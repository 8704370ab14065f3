//! Puts a copy of a component in the place of each `.init`, with the instance's name before all that it declares.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::datalog::ast::{
    Atom, Component, ComponentType, Instance, Literal, LiteralKind, Module, Name, Term, TermKind, TypeDefinition,
};
use crate::diagnostic::{Result, Source};

const DEPTH_LIMIT: usize = 100;
/// Of all copies together, as each level of components can double them.
const ITEM_LIMIT: usize = 1 << 20;

/// What each parameter stands for: a type, or a component.
type Arguments = FxHashMap<String, String>;

/// A component, after those that it is written in.
type Path<'m> = Vec<&'m Component>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Sort {
    Relation,
    /// Branches too.
    Type,
}

struct Expander<'m> {
    top: &'m [Component],
    source: Arc<Source>,
    items: usize,
}

pub fn expand(module: &mut Module) -> Result<()> {
    let (top, instances) = (std::mem::take(&mut module.components), std::mem::take(&mut module.instances));
    let mut expander = Expander { top: &top, source: module.source.clone(), items: 0 };
    expander.check_names(&top, &instances)?;
    for instance in &instances {
        let copy = expander.instantiate(instance, &Path::new(), &Arguments::default(), 0)?;
        append(module, copy);
    }
    Ok(())
}

fn append(module: &mut Module, more: Module) {
    module.types.extend(more.types);
    module.declarations.extend(more.declarations);
    module.io_directives.extend(more.io_directives);
    module.clauses.extend(more.clauses);
}

impl<'m> Expander<'m> {
    fn check_names(&self, components: &[Component], instances: &[Instance]) -> Result<()> {
        let twice = components.iter().map(|it| &it.head.name).duplicates_by(|name| &name.text).next();
        if let Some(Name { text, span }) =
            twice.or(instances.iter().map(|it| &it.name).duplicates_by(|name| &name.text).next())
        {
            return Err(self.source.error("redefined", *span, format!("there is a `{text}` already")));
        }
        components.iter().try_for_each(|it| self.check_names(&it.body.components, &it.body.instances))
    }

    /// Looks in the innermost component and its bases, then further out.
    fn find(&self, name: &str, scope: &[&'m Component], depth: usize) -> Option<Path<'m>> {
        let Some((inner, outer)) = scope.split_last() else {
            return self.top.iter().find(|it| it.head.name.text == name).map(|found| vec![found]);
        };
        let own =
            inner.body.components.iter().find(|it| it.head.name.text == name).map(|found| [scope, &[found]].concat());
        let in_base = |base: &ComponentType| {
            let base = self.find(&base.name.text, outer, depth + 1).filter(|_| depth < DEPTH_LIMIT)?;
            self.find(name, &base, depth + 1).filter(|found| found.len() > 1)
        };
        own.or_else(|| inner.bases.iter().find_map(in_base)).or_else(|| self.find(name, outer, depth))
    }

    /// The component that `used` names, and what its parameters stand for.
    fn resolve(
        &self,
        used: &ComponentType,
        scope: &[&'m Component],
        given: &Arguments,
    ) -> Result<(Path<'m>, Arguments)> {
        let meant = |name: &Name| given.get(&name.text).unwrap_or(&name.text).clone();
        let refuse = |code, message: String| self.source.error(code, used.name.span, message);
        let name = meant(&used.name);
        let path = self.find(&name, scope, 0).ok_or_else(|| {
            let error = refuse("unknown-component", format!("there is no component `{name}`"));
            error.suggest(&name, self.top.iter().map(|it| it.head.name.text.as_str()))
        })?;
        let formal = &path[path.len() - 1].head.parameters;
        if formal.len() != used.parameters.len() {
            let (wanted, given) = (formal.len(), used.parameters.len());
            return Err(refuse("arity", format!("the number of parameters of `{name}` is {wanted}, not {given}")));
        }
        let mut arguments = given.clone();
        arguments.extend(formal.iter().map(|name| name.text.clone()).zip(used.parameters.iter().map(meant)));
        Ok((path, arguments))
    }

    fn instantiate(
        &mut self,
        instance: &Instance,
        scope: &[&'m Component],
        given: &Arguments,
        depth: usize,
    ) -> Result<Module> {
        let mut copy = self.content(&instance.of, scope, given, &[], depth)?;
        let mut own: FxHashSet<(Sort, String)> =
            copy.declarations.iter().map(|it| (Sort::Relation, it.name.text.clone())).collect();
        for declaration in &copy.types {
            own.insert((Sort::Type, declaration.name.text.clone()));
            if let TypeDefinition::Branches(branches) = &declaration.definition {
                own.extend(branches.iter().flat_map(|branch| &branch.0).map(|name| (Sort::Type, name.text.clone())));
            }
        }
        rename(&mut copy, &mut |sort, name| {
            if own.contains(&(sort, name.clone())) {
                *name = format!("{}.{name}", instance.name.text);
            }
        });
        Ok(copy)
    }

    /// All that a component has, with its bases and its instances. Its own clauses for `overridden` are left out.
    fn content(
        &mut self,
        used: &ComponentType,
        scope: &[&'m Component],
        given: &Arguments,
        overridden: &[&str],
        depth: usize,
    ) -> Result<Module> {
        let (path, arguments) = self.resolve(used, scope, given)?;
        let (Component { bases, body, .. }, outer) = (path[path.len() - 1], &path[..path.len() - 1]);
        self.items += 1 + body.types.len() + body.declarations.len() + body.clauses.len();
        if depth > DEPTH_LIMIT || self.items > ITEM_LIMIT {
            let message = format!("components expand past the limit of {DEPTH_LIMIT} levels or {ITEM_LIMIT} items");
            return Err(self
                .source
                .error("too-large", used.name.span, message)
                .help("does this one contain or extend itself?"));
        }
        let mut all = Module::default();
        let further =
            overridden.iter().copied().chain(body.overrides.iter().map(|name| name.text.as_str())).collect_vec();
        for base in bases {
            append(&mut all, self.content(base, outer, &arguments, &further, depth + 1)?);
        }
        // As in Soufflé, a base that is a parameter need not allow it.
        let has_open_base = bases.iter().any(|base| arguments.contains_key(&base.name.text));
        for name in &body.overrides {
            if !all.declarations.iter().any(|it| it.name.text == name.text && (has_open_base || it.is("overridable"))) {
                let message = format!("no base of this component declares `{}` as `overridable`", name.text);
                return Err(self.source.error("directive", name.span, message));
            }
        }
        let mut own = Module { components: Vec::new(), instances: Vec::new(), ..body.clone() };
        own.clauses
            .iter_mut()
            .for_each(|it| it.heads.retain(|head| !overridden.contains(&head.relation.text.as_str())));
        own.clauses.retain(|clause| !clause.heads.is_empty());
        rename(&mut own, &mut |sort, name| {
            if let Some(argument) = arguments.get(name).filter(|_| sort == Sort::Type) {
                name.clone_from(argument);
            }
        });
        append(&mut all, own);
        for instance in &body.instances {
            append(&mut all, self.instantiate(instance, &path, &arguments, depth + 1)?);
        }
        Ok(all)
    }
}

type Renaming<'r> = &'r mut dyn FnMut(Sort, &mut String);

fn rename(module: &mut Module, new: Renaming<'_>) {
    for declaration in &mut module.types {
        let mut names = vec![&mut declaration.name];
        match &mut declaration.definition {
            TypeDefinition::Subset(base) => names.push(base),
            TypeDefinition::Union(members) => names.extend(members),
            TypeDefinition::Branches(branches) => {
                for (name, fields) in branches {
                    names.extend(name.iter_mut().chain(fields.iter_mut().map(|field| &mut field.type_name)));
                }
            }
        }
        names.into_iter().for_each(|name| new(Sort::Type, &mut name.text));
    }
    for declaration in &mut module.declarations {
        new(Sort::Relation, &mut declaration.name.text);
        declaration.columns.iter_mut().for_each(|column| new(Sort::Type, &mut column.type_name.text));
    }
    module.io_directives.iter_mut().for_each(|directive| new(Sort::Relation, &mut directive.relation.text));
    for clause in &mut module.clauses {
        clause.heads.iter_mut().for_each(|head| rename_atom(head, new));
        clause.body.iter_mut().for_each(|literal| rename_literal(literal, new));
    }
}

fn rename_atom(atom: &mut Atom, new: Renaming<'_>) {
    new(Sort::Relation, &mut atom.relation.text);
    atom.arguments.iter_mut().for_each(|term| rename_term(term, new));
}

fn rename_literal(literal: &mut Literal, new: Renaming<'_>) {
    match &mut literal.kind {
        LiteralKind::Atom(atom) => rename_atom(atom, new),
        LiteralKind::Compare(_, left, right) => [left, right].into_iter().for_each(|term| rename_term(term, new)),
        LiteralKind::Truth(_) => {}
        LiteralKind::Not(inner) => rename_literal(inner, new),
        LiteralKind::Any(choices) => choices.iter_mut().flatten().for_each(|inner| rename_literal(inner, new)),
    }
}

fn rename_term(term: &mut Term, new: Renaming<'_>) {
    match &mut term.kind {
        TermKind::Call(name, operands) => {
            if let ("as", [_, Term { kind: TermKind::Variable(type_name), .. }]) = (name.as_str(), &mut operands[..]) {
                new(Sort::Type, type_name);
            }
            operands.iter_mut().for_each(|operand| rename_term(operand, new));
        }
        TermKind::Record(branch, fields) => {
            branch.iter_mut().for_each(|branch| new(Sort::Type, &mut branch.text));
            fields.iter_mut().for_each(|field| rename_term(field, new));
        }
        TermKind::Aggregate(_, target, body) => {
            target.iter_mut().for_each(|target| rename_term(target, new));
            body.iter_mut().for_each(|literal| rename_literal(literal, new));
        }
        _ => {}
    }
}
