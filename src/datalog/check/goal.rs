//! Goals, and the bodies of clauses asked as goals.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::draft::{Draft, Subject, drafts};
use super::kinds::Unifier;
use super::lower::Environment;
use super::{Checker, Pending, binding, report};
use crate::datalog::ast::{self, Literal};
use crate::datalog::info::ColumnInfo;
use crate::datalog::rule::{Atom, Id, Query, Variable};
use crate::diagnostic::{Diagnostic, Result, Source, Span};

impl Draft {
    fn variable(&self, name: &str) -> Option<Variable> {
        self.variables.iter().copied().find(|&variable| self.rule.registers[variable].name() == Some(name))
    }
}

impl Checker<'_> {
    pub fn goal(&mut self, module: &str, source: &Arc<Source>, body: &[Literal], span: Span) -> Result<Query> {
        let mut atoms = Vec::new();
        body.iter().for_each(|literal| literal.each_atom(&mut |atom| atoms.push(atom)));
        let subject = Subject { label: "goal".into(), head: None, body, span, clause: None, is_subsumption: false };
        self.query(module, source, &atoms, &subject)
    }

    /// The body of a clause. Its head is read too, as it may have the witnesses of an aggregate.
    pub fn clause_body(&mut self, module: &str, place: usize) -> Result<Query> {
        let outline = self.catalog.outline(module)?.clone();
        let (source, clause) = (&outline.syntax.source, &outline.syntax.clauses[place]);
        let head = &clause.heads[0];
        let key = self.catalog.resolve(module, source, &head.relation)?.expect("the module defines it");
        let id = self.catalog.id(key);
        self.ensure(&[id])?;
        let mut atoms = Vec::new();
        clause.each_atom(&mut |atom| atoms.push(atom));
        let label = head.relation.text.as_str().into();
        let ast::Clause { ref body, span, is_subsumption, .. } = *clause;
        let subject = Subject { label, head: Some((head, id)), body, span, clause: Some(place), is_subsumption };
        self.query(module, source, &atoms, &subject)
    }

    fn query(
        &mut self,
        module: &str,
        source: &Arc<Source>,
        atoms: &[&ast::Atom],
        subject: &Subject<'_>,
    ) -> Result<Query> {
        let (mut pending, mut errors) = (Pending::default(), Vec::new());
        let uses = self.link(module, source, atoms, &mut pending, &mut errors);
        report(errors)?;
        self.ensure_linked(uses)?;
        let (types, open, mut unifier) = (self.catalog.types_in(module)?, FxHashMap::default(), Unifier::default());
        let environment =
            Environment { catalog: self.catalog, source, types: &types, links: &pending.links, open: &open };
        let mut drafts = drafts(environment, &mut unifier, subject)?;

        let first = &drafts[0];
        let is_shown =
            |name: &&str| !name.starts_with('_') && drafts.iter().all(|draft| draft.variable(name).is_some());
        let names: Vec<&str> =
            first.variables.iter().filter_map(|&at| first.rule.registers[at].name()).filter(is_shown).collect();
        let heads: Vec<Vec<Variable>> =
            drafts.iter().map(|draft| names.iter().filter_map(|name| draft.variable(name)).collect()).collect();
        for (draft, head) in drafts.iter().zip(&heads) {
            for ((&own, &firsts), name) in head.iter().zip(&heads[0]).zip(&names) {
                unifier.unify(draft.hints[own].slot, first.hints[firsts].slot).map_err(|_| {
                    let error =
                        Diagnostic::error("type", format!("`{name}` is of another kind in an earlier alternative"));
                    error.at(source, draft.rule.registers[own].span, "")
                })?;
            }
        }
        self.settle_kinds(&mut drafts, &mut unifier)?;

        let (mut rules, mut columns) = (Vec::new(), Vec::new());
        for (draft, arguments) in drafts.into_iter().zip(heads) {
            if columns.is_empty() {
                let (types, _) = super::typing::infer(self.catalog, &draft);
                columns.extend(names.iter().zip(&arguments).map(|(name, &argument)| {
                    let register = &draft.rule.registers[argument];
                    let type_name = types[argument].as_ref().map_or(register.type_name, |known| known.name).to_string();
                    ColumnInfo { name: (*name).to_owned(), kind: register.kind, type_name }
                }));
            }
            for mut rule in self.finish(draft, module)? {
                let body = std::mem::take(&mut rule.body);
                let rule = rule.derive(Atom { predicate: Id::FIRST_TEMPORARY, arguments: arguments.clone() }, body);
                binding::check(&rule)?;
                rules.push(Arc::new(rule));
            }
        }
        Ok(Query { columns, rules, reads: pending.reads })
    }
}
