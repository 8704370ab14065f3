//! Rules whose kinds and types are not settled yet.

use std::sync::Arc;

use super::expand::alternatives;
use super::kinds::Unifier;
use super::lower::{Environment, Lowering, Number, RegisterHint, Scope};
use crate::datalog::ast::{self, Literal};
use crate::datalog::rule::{Atom, Id, Rule, Test, Variable};
use crate::datalog::types::{Type, Types};
use crate::diagnostic::{Result, Span};

pub struct Draft {
    pub rule: Rule,
    pub hints: Vec<RegisterHint>,
    /// The variables outside aggregates, in the order of the text.
    pub variables: Vec<Variable>,
}

/// A clause with one head, or a goal.
pub struct Subject<'a> {
    pub label: Arc<str>,
    pub head: Option<(&'a ast::Atom, Id)>,
    pub body: &'a [Literal],
    pub span: Span,
    pub clause: Option<usize>,
    /// Its head is the first atom of its body.
    pub is_subsumption: bool,
}

/// A draft for each alternative of the body. Without a head, the draft's own has no arguments yet.
pub fn drafts(environment: Environment<'_>, unifier: &mut Unifier, subject: &Subject<'_>) -> Result<Vec<Draft>> {
    let Subject { head, body, span, clause, .. } = *subject;
    let draft = |leaves: Vec<_>| {
        let (mut lowering, mut scope) = (Lowering::new(environment, unifier, span), Scope::default());
        // The body comes first, so that a mistake is blamed on the head only if the body agrees with itself.
        leaves.into_iter().try_for_each(|leaf| lowering.leaf(&mut scope, leaf))?;
        let head = match head {
            Some(_) if subject.is_subsumption => {
                let mut atoms = scope
                    .body
                    .iter()
                    .filter_map(|it| if let Test::Present(atom) = &it.test { Some(atom) } else { None });
                atoms.next().expect("the body starts with the head").clone()
            }
            Some((atom, id)) => {
                lowering.span = atom.span;
                lowering.atom(&mut scope, atom, id)?
            }
            None => Atom { predicate: Id::FIRST_TEMPORARY, arguments: Vec::new() },
        };
        lowering.finish_scope(&mut scope, 0)?;
        scope.body.sort_by_key(|condition| {
            (condition.span.start < body.first().map_or(0, |first| first.span.start), condition.span.start)
        });
        let (Lowering { registers, hints, .. }, follows_souffle) = (lowering, environment.catalog.is_strict);
        let (label, source) = (subject.label.clone(), environment.source.clone());
        let rule = Rule { label, source, span, clause, head, body: scope.body, registers, follows_souffle };
        Ok(Draft { rule, hints, variables: scope.names.iter().map(|name| name.1).collect() })
    };
    let all = alternatives(body).map_err(|too_large| too_large.error_for(environment.source, span))?;
    all.into_iter().map(draft).collect()
}

impl Draft {
    pub fn settle_kinds(&mut self, unifier: &mut Unifier, types: &Types) {
        for (register, hint) in self.rule.registers.iter_mut().zip(&self.hints) {
            register.kind = types.settled(unifier.kind(hint.slot));
            register.type_name = Type::name_of(register.kind);
            match hint.number {
                Some(Number::Whole(number)) => register.value = Some(register.kind.of_whole(number)),
                Some(Number::Real(number)) => register.value = Some(register.kind.of_real(number)),
                None => {}
            }
        }
    }
}
