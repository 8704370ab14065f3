//! Checks relations that are recursive with each other, or a single one, given all else that they read.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::draft::{Draft, Subject, drafts};
use super::kinds::{Slot, Unifier};
use super::lower::{Environment, RegisterHint};
use super::{Checker, Pending, binding, report, typing};
use crate::datalog::ast::Doc;
use crate::datalog::catalog::{Inlining, Predicate};
use crate::datalog::functions::Kinds;
use crate::datalog::graph::shortest_path;
use crate::datalog::rule::{Atom, Condition, Id, Register, Role, Rule, Test, each_atom};
use crate::datalog::types::{Type, Types};
use crate::diagnostic::{Diagnostic, Result};
use crate::limits;
use crate::relation::Kind;
use crate::symbol::Symbol;

type Open = FxHashMap<Id, Vec<Slot>>;

impl Checker<'_> {
    pub(super) fn component(
        &mut self,
        members: &[Id],
        pending: &FxHashMap<Id, Pending>,
        types: &mut FxHashMap<String, Types>,
    ) -> Result<()> {
        let is_recursive = members.len() > 1 || pending[&members[0]].reads.contains(&members[0]);
        let cycle: Arc<[Id]> = if is_recursive { members.into() } else { Arc::new([]) };
        let (mut unifier, mut open) = (Unifier::default(), Open::default());
        for &id in members {
            let mut predicate = self.outline_predicate(id, types)?;
            if predicate.types.iter().any(Option::is_none) {
                open.insert(id, predicate.types.iter().map(|_| unifier.fresh(Kinds::ANY)).collect());
            }
            predicate.cycle =
                if self.catalog.key(id).is_closure && !is_recursive { Arc::new([id]) } else { cycle.clone() };
            predicate.reads.clone_from(&pending[&id].reads);
            self.catalog.set(id, predicate);
        }
        let (mut all, mut errors) = (Vec::new(), Vec::new());
        for &id in members {
            let key = self.catalog.key(id);
            let Some(module) = key.module.as_ref().filter(|_| !key.is_closure) else {
                all.extend(self.closure_drafts(id, &pending[&id], &open, &mut unifier)?);
                continue;
            };
            let (outline, label) = (self.catalog.outline(module)?, Arc::<str>::from(key.name.as_str()));
            let (source, links) = (&outline.syntax.source, &pending[&id].links);
            let environment = Environment { catalog: self.catalog, source, types: &types[module], links, open: &open };
            for (place, head) in outline.heads(&outline.definitions[&key.name]) {
                limits::check()?;
                let clause = &outline.syntax.clauses[place];
                let (label, body, span, is_subsumption) =
                    (label.clone(), &clause.body, clause.span, clause.is_subsumption);
                let subject =
                    Subject { label, head: Some((head, id)), body, span, clause: Some(place), is_subsumption };
                match drafts(environment, &mut unifier, &subject) {
                    Ok(drafts) => all.extend(drafts),
                    Err(error) => errors.push(error),
                }
            }
        }
        report(errors)?;
        self.settle_kinds(&mut all, &mut unifier)?;
        self.infer_columns(&all, &open, &mut unifier);
        all.iter().try_for_each(|draft| self.check_stratified(&draft.rule, members))?;
        self.finish_drafts(all)?;
        members.iter().try_for_each(|&id| super::filters::read(self.catalog, id))
    }

    fn outline_predicate(&self, id: Id, types: &mut FxHashMap<String, Types>) -> Result<Predicate> {
        let key = self.catalog.key(id);
        let Some(module) = key.module.as_ref().filter(|_| !key.is_closure) else {
            return Ok(Predicate::new(key, Doc::default(), vec![("from".into(), None), ("to".into(), None)], None));
        };
        if !types.contains_key(module) {
            types.insert(module.clone(), self.catalog.types_in(module)?);
        }
        let outline = self.catalog.outline(module)?;
        let (source, definition) = (&outline.syntax.source, &outline.definitions[&key.name]);
        if let Some(declaration) = definition.declaration {
            return Predicate::declared(key, source, &outline.syntax.declarations[declaration], &types[module]);
        }
        let (_, head) = outline.heads(definition).next().expect("what has no declaration has a clause");
        if self.catalog.is_strict {
            let error = Diagnostic::error("unknown-relation", format!("`{}` is not declared", key.name));
            let declared = outline.syntax.declarations.iter().map(|declaration| declaration.name.text.as_str());
            let error = error.at(source, head.relation.span, "").suggest(&key.name, declared);
            return Err(error.help(format!("declare it: `.decl {}(...)`", key.name)));
        }
        let (doc, names) = outline.infer_columns(&key.name);
        let columns = names.into_iter().map(|name| (name, None)).collect();
        Ok(Predicate::new(key, doc, columns, Some((source.clone(), head.span))))
    }

    /// `R+(from, to) :- R(from, to).` and `R+(from, to) :- R+(from, via), R(via, to).`, for each step `R`.
    fn closure_drafts(&self, id: Id, pending: &Pending, open: &Open, unifier: &mut Unifier) -> Result<Vec<Draft>> {
        let (source, span) = pending.used_at.clone().expect("only an atom leads to a closure");
        let (slot, mut drafts) = (open[&id][0], Vec::new());
        for &step in &pending.reads {
            let predicate = &self.catalog[step];
            let own = predicate.info.columns.iter().map(|column| unifier.fresh(Kinds::only(column.kind))).collect();
            let slots: Vec<Slot> = open.get(&step).cloned().unwrap_or(own);
            if slots.len() != 2 || slots.iter().chain(&open[&id]).any(|&other| unifier.unify(slot, other).is_err()) {
                let error = Diagnostic::error("arity", "a closure needs a relation with two columns of one kind");
                return Err(error.at(&source, span, "").help(format!("it is `{}`", predicate.signature())));
            }
            if let Inlining::Always(error) = &predicate.inlining {
                return Err(error.clone());
            }
            let atom = |predicate, from, to| Atom { predicate, arguments: vec![from, to] };
            for atoms in [vec![atom(step, 0, 1)], vec![atom(id, 0, 2), atom(step, 2, 1)]] {
                let register = |name| Register::new(Role::Named(Symbol::intern(name)), Kind::Symbol, None, span);
                let body = atoms.into_iter().map(|atom| Condition { test: Test::Present(atom), span }).collect();
                let (label, registers) =
                    (self.catalog[id].info.name.as_str().into(), ["from", "to", "via"].map(register).into());
                let (source, head) = (source.clone(), atom(id, 0, 1));
                let rule = Rule { label, source, span, clause: None, head, body, registers, follows_souffle: false };
                let hints = vec![RegisterHint { slot, number: None, cast: None }; 3];
                drafts.push(Draft { rule, hints, variables: Vec::new() });
            }
        }
        Ok(drafts)
    }

    /// An inferred column has the smallest type that holds what each clause puts there.
    fn infer_columns(&mut self, drafts: &[Draft], open: &Open, unifier: &mut Unifier) {
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for draft in drafts.iter().filter(|draft| open.contains_key(&draft.rule.head.predicate)) {
                let (Rule { head, registers, .. }, (types, _)) = (&draft.rule, typing::infer(self.catalog, draft));
                for (column, &argument) in head.arguments.iter().enumerate() {
                    let Register { role, kind, .. } = registers[argument];
                    let computed = (role == Role::Computed && kind != Kind::Record).then(|| Type::primitive(kind));
                    let Some(given) = types[argument].clone().or(computed) else { continue };
                    let known = &self.catalog[head.predicate].types[column];
                    if known.as_ref().is_none_or(|known| !given.is_within(known)) {
                        let wider =
                            known.as_ref().map_or(given.clone(), |known| self.catalog.types.join(known, &given));
                        self.catalog.get_mut(head.predicate).types[column] = Some(wider);
                        has_changed = true;
                    }
                }
            }
        }
        for (&id, slots) in open {
            for (column, &slot) in slots.iter().enumerate() {
                if self.catalog[id].types[column].is_none() {
                    let kind = unifier.kind(slot);
                    let by_use = super::usage::type_of(self.catalog, id, column).filter(|used| used.kind == kind);
                    let known = unifier.record_type(slot).or(by_use);
                    self.catalog.get_mut(id).types[column] = Some(known.unwrap_or_else(|| Type::primitive(kind)));
                }
            }
            self.catalog.get_mut(id).publish_types();
        }
    }

    fn check_stratified(&self, rule: &Rule, members: &[Id]) -> Result<()> {
        let mut offender = None;
        each_atom(&rule.body, &mut |atom, span, is_positive| {
            if !is_positive && members.contains(&atom.predicate) {
                offender.get_or_insert((atom.predicate, span));
            }
        });
        let Some((read, span)) = offender else { return Ok(()) };
        let head = rule.head.predicate;
        let back = (read != head).then(|| shortest_path(read, head, |id| self.catalog[id].reads.clone())).flatten();
        let names: Vec<&str> =
            [head].iter().chain(&back.unwrap_or(vec![head])).map(|&id| self.catalog[id].info.name.as_str()).collect();
        let is_negation =
            rule.body.iter().any(|condition| condition.span == span && matches!(condition.test, Test::Absent(_)));
        let how = if is_negation { "a negation" } else { "an aggregate" };
        Err(Diagnostic::error("unstratified", format!("`{}` depends on itself through {how}", names[0]))
            .at(&rule.source, span, format!("this needs all of `{}` first", names[1]))
            .help(format!("the cycle is {}", names.join(" -> ")))
            .help(format!("{how} can only read a relation that does not depend on the head")))
    }

    fn finish_drafts(&mut self, drafts: Vec<Draft>) -> Result<()> {
        let (mut errors, mut inlinings) = (Vec::new(), FxHashMap::default());
        for draft in drafts {
            limits::check()?;
            let id = draft.rule.head.predicate;
            let key = self.catalog.key(id).clone();
            let Some(module) = key.module.as_ref().filter(|_| !key.is_closure) else {
                self.catalog.get_mut(id).rules.push(Arc::new(draft.rule));
                continue;
            };
            let outline = self.catalog.outline(module)?;
            let declaration =
                outline.definitions[&key.name].declaration.map(|place| &outline.syntax.declarations[place]);
            let is_inline = self.catalog[id].cycle.is_empty()
                && declaration.is_some_and(|declaration| super::directives::is_inline(&outline.syntax, declaration));
            let is_subsumption = draft.rule.clause.is_some_and(|clause| outline.syntax.clauses[clause].is_subsumption);
            if is_inline && !self.catalog.is_strict {
                inlinings.entry(id).or_insert(Inlining::WherePossible);
            }
            let rules = self.finish(draft, module).unwrap_or_else(|error| {
                errors.push(error);
                Vec::new()
            });
            for rule in rules {
                match binding::check(&rule) {
                    Err(error) if is_inline => drop(inlinings.insert(id, Inlining::Always(error))),
                    checked => errors.extend(checked.err()),
                }
                let Predicate { rules, subsumptions, .. } = self.catalog.get_mut(id);
                if is_subsumption { subsumptions } else { rules }.push(Arc::new(rule));
            }
        }
        inlinings.into_iter().for_each(|(id, inlining)| self.catalog.get_mut(id).inlining = inlining);
        report(errors)
    }
}
