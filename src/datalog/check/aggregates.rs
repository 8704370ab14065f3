//! Which variables of an aggregate are its own, which come from outside, and which it hands out.
//!
//! As in Soufflé: a variable that is bound outside is a parameter, unless it is what is aggregated. One that is
//! only used outside is a *witness* of a `min` or `max`, and takes the values for which the extreme is reached.

use itertools::Itertools;

use super::expand::{Leaf, alternatives, terms};
use super::lower::{Lowering, Names, Postponed, Scope};
use crate::datalog::ast::{Aggregator, Comparison, LiteralKind, Term, TermKind};
use crate::datalog::functions::Kinds;
use crate::datalog::rule::{Aggregate, Condition, Role, Test, Variable, bind_all};
use crate::diagnostic::Result;
use crate::relation::Kind;

fn is_variable(term: &Term, name: &str) -> bool {
    matches!(&term.kind, TermKind::Variable(own) if own == name)
}

fn mentions(terms: &[&Term], name: &str) -> bool {
    terms.iter().any(|term| is_variable(term, name))
}

impl<'a> Lowering<'a, '_> {
    /// Lowers the aggregates that wait in `scope`. Registers before `inherited` are bound outside it.
    pub fn finish_scope(&mut self, scope: &mut Scope<'a>, inherited: Variable) -> Result<()> {
        while !scope.postponed.is_empty() {
            let aggregate = scope.postponed[0];
            let leaves = self.conjunction(aggregate)?;
            self.lift_inner_witnesses(scope, inherited, aggregate, &leaves)?;
            self.aggregate(scope, inherited, aggregate, &leaves)?;
            scope.postponed.remove(0);
        }
        Ok(())
    }

    fn conjunction(&self, aggregate: Postponed<'a>) -> Result<Vec<Leaf<'a>>> {
        let mut all = alternatives(aggregate.body)
            .map_err(|too_large| too_large.error_for(self.environment.source, aggregate.span))?;
        all.pop().filter(|_| all.is_empty()).ok_or_else(|| {
            let error = self.error("unsupported", aggregate.span, "the body of an aggregate cannot have alternatives");
            error.help("give the alternatives a relation of their own, and aggregate over that")
        })
    }

    /// The names of `scope` that it binds, supposing that its aggregates have results; and those that it does not.
    fn split_names(&self, scope: &Scope<'a>, inherited: Variable) -> (Names<'a>, Names<'a>) {
        let known = self.registers.iter().enumerate().map(|(at, register)| at < inherited || register.value.is_some());
        let mut bound: Vec<bool> = known.collect();
        let results = scope.body.iter().filter(|condition| matches!(condition.test, Test::Aggregate(_)));
        results.for_each(|condition| bound[condition.test.outputs()[0]] = true);
        scope.postponed.iter().for_each(|aggregate| bound[aggregate.result] = true);
        bind_all(&scope.body, &self.registers, &mut bound);
        scope.names.iter().partition(|name| bound[name.1])
    }

    /// A `min` or `max` inside `outer` whose witness belongs to `scope` is evaluated in `scope` as well.
    fn lift_inner_witnesses(
        &mut self,
        scope: &mut Scope<'a>,
        inherited: Variable,
        outer: Postponed<'a>,
        leaves: &[Leaf<'a>],
    ) -> Result<()> {
        let own = terms(leaves, outer.target);
        for term in &own {
            if let TermKind::Aggregate(aggregator @ (Aggregator::Min | Aggregator::Max), target, body) = &term.kind {
                let mut inner = Postponed { aggregator: *aggregator, target: target.as_deref(), body, ..outer };
                let leaves = self.conjunction(inner)?;
                let (inside, (_, unbound)) = (terms(&leaves, None), self.split_names(scope, inherited));
                if unbound.iter().any(|(name, _)| mentions(&inside, name) && !mentions(&own, name)) {
                    inner.result = self.register(Role::Computed, Kinds::ANY, term.span);
                    self.aggregate(scope, inherited, inner, &leaves)?;
                }
            }
        }
        Ok(())
    }

    fn inner_scope(
        &mut self,
        names: Names<'a>,
        aggregate: Postponed<'a>,
        leaves: &[Leaf<'a>],
    ) -> Result<(Scope<'a>, Option<Variable>)> {
        let mut inner = Scope { names, ..Scope::default() };
        leaves.iter().try_for_each(|&leaf| self.leaf(&mut inner, leaf))?;
        let target = aggregate.target.map(|target| self.term(&mut inner, target)).transpose()?;
        Ok((inner, target))
    }

    fn aggregate(
        &mut self,
        scope: &mut Scope<'a>,
        inherited: Variable,
        aggregate: Postponed<'a>,
        leaves: &[Leaf<'a>],
    ) -> Result<()> {
        let Postponed { aggregator, result, span, literal, .. } = aggregate;
        let (in_body, in_target) = (terms(leaves, None), terms(&[], aggregate.target));
        let is_aggregated = |name: &str| match aggregate.target {
            Some(target) if is_variable(target, name) => mentions(&in_body, name),
            _ => mentions(&in_target, name) && leaves.iter().any(|leaf| binds_directly(leaf, name)),
        };
        let (mut shared, mut witnesses) = self.split_names(scope, inherited);
        shared.retain(|(name, _)| !is_aggregated(name));
        witnesses.retain(|(name, _)| mentions(&in_body, name));

        let first_own = self.registers.len();
        let (mut inner, target) = self.inner_scope(shared.clone(), aggregate, leaves)?;
        self.finish_scope(&mut inner, first_own)?;
        let mentioned = inner.body.iter().flat_map(|inner| inner.test.variables(&self.registers)).chain(target);
        let parameters = mentioned.filter(|&variable| variable < first_own).sorted().dedup().collect();
        self.type_result(aggregate, target)?;
        self.span = literal;
        self.push(scope, Test::Aggregate(Aggregate { aggregator, result, target, parameters, body: inner.body }));

        let Some(&(name, witness)) = witnesses.first() else { return Ok(()) };
        if !matches!(aggregator, Aggregator::Min | Aggregator::Max) {
            let message = format!("`{name}` is used outside an aggregate, but bound only inside it");
            let error = self.error("unbound-variable", self.registers[witness].span, message);
            let help = format!("to get a result for each `{name}`, bind it with an atom outside the aggregate");
            return Err(error.at(self.environment.source, span, "").help(help));
        }
        let first_own = self.registers.len();
        let (mut copy, reached) = self.inner_scope([shared, witnesses].concat(), aggregate, leaves)?;
        self.finish_scope(&mut copy, first_own)?;
        self.registers[first_own..]
            .iter_mut()
            .filter(|own| own.name().is_some())
            .for_each(|own| own.role = Role::Computed);
        scope.body.extend(copy.body.into_iter().map(|condition| Condition { span: literal, ..condition }));
        self.span = literal;
        let reached = reached.expect("`min` and `max` have a target");
        self.push(scope, Test::Compare(Comparison::Equal, reached, result));
        self.unify(reached, span, self.hints[result].slot)
    }

    fn type_result(&mut self, aggregate: Postponed<'a>, target: Option<Variable>) -> Result<()> {
        let Postponed { aggregator, result, span, .. } = aggregate;
        let (Some(target), Some(term)) = (target, aggregate.target) else {
            return self.restrict(result, span, Kinds::only(Kind::Number));
        };
        if self.environment.catalog.is_strict || matches!(aggregator, Aggregator::Sum | Aggregator::Mean) {
            self.restrict(target, term.span, Kinds::NUMERIC)?;
        }
        match aggregator {
            Aggregator::Mean => self.restrict(result, span, Kinds::only(Kind::Float)),
            _ => self.unify(target, term.span, self.hints[result].slot),
        }
    }
}

fn binds_directly(leaf: &Leaf<'_>, name: &str) -> bool {
    matches!(&leaf.literal.kind, LiteralKind::Atom(atom) if !leaf.is_negated && atom.arguments.iter().any(|term| is_variable(term, name)))
}
