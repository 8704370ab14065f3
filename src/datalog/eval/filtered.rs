//! Lowers `eqrel`, choice domains, subsumption and `autoinc()` to plain rules and [`Sieve`]s.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use itertools::Itertools;

use super::Evaluator;
use super::sieve::{Policy, Sieve};
use crate::datalog::ast::{Aggregator, Comparison};
use crate::datalog::functions::Function;
use crate::datalog::rule::{Aggregate, Atom, Condition, Id, Register, Role, Rule, Test, bind_all, each_atom};
use crate::diagnostic::Result;
use crate::relation::Kind;

/// For an `eqrel`, the temporary relation that has each value with its class.
fn classes_of(id: Id) -> Id {
    Id(Id::FIRST_TEMPORARY.0 | 1 << 30 | id.0)
}

fn with_head(rule: &Rule, predicate: Id) -> Arc<Rule> {
    Arc::new(rule.derive(Atom { predicate, ..rule.head.clone() }, rule.body.clone()))
}

/// For each column in which the two rows of a subsumption can differ, a rule that says that they do.
fn strictly_subsumed(rule: &Rule, rows: Id, head: Id) -> Vec<Arc<Rule>> {
    let (mut body, mut sides) = (rule.body.clone(), Vec::new());
    for (place, atom) in rule.positive_atoms().take(2) {
        body[place].test = Test::Present(Atom { predicate: rows, ..atom.clone() });
        sides.push(&atom.arguments);
    }
    let pairs = sides[0].iter().zip(sides[1]).filter(|(one, other)| one != other);
    let differing = pairs.map(|(&one, &other)| rule.condition(Test::Compare(Comparison::NotEqual, one, other)));
    let head = Atom { predicate: head, ..rule.head.clone() };
    differing.map(|test| Arc::new(rule.derive(head.clone(), [&body[..], &[test]].concat()))).collect()
}

impl Evaluator<'_> {
    /// Rules for the same relations, and the sieves that stand between them.
    pub(super) fn lower_filters(&mut self, rules: &mut Vec<Arc<Rule>>) -> Result<Vec<Sieve>> {
        let (catalog, mut sieves) = (self.catalog, Vec::new());
        let heads = rules.iter().map(|rule| rule.head.predicate).unique().collect_vec();
        for (&kept, predicate) in heads.iter().filter_map(|id| Some((id, catalog.get(*id)?))) {
            if predicate.domains.is_empty() && predicate.subsumptions.is_empty() {
                continue;
            }
            let (offered, rejected, first) = (self.temporary(), self.temporary(), &predicate.rules[0]);
            let policy = if predicate.domains.is_empty() {
                let rejecting =
                    predicate.subsumptions.iter().flat_map(|rule| strictly_subsumed(rule, offered, rejected));
                Policy::Unless(rejecting.collect())
            } else {
                Policy::Choice(predicate.domains.clone())
            };
            rules
                .iter_mut()
                .filter(|rule| rule.head.predicate == kept)
                .for_each(|rule| *rule = with_head(rule, offered));
            sieves.push(Sieve { offered, kept, kinds: first.kinds(&first.head.arguments).collect(), policy });
        }
        for place in 0..rules.len() {
            if rules[place].body.iter().any(|condition| condition.test.applies(Function::Counter)) {
                let (offer, sieve) = self.number(Arc::make_mut(&mut rules[place]));
                rules.push(Arc::new(offer));
                sieves.push(sieve);
            }
        }
        let mut equivalences = Vec::new();
        let rejecting = sieves
            .iter_mut()
            .filter_map(|it| if let Policy::Unless(rules) = &mut it.policy { Some(rules) } else { None });
        rules.iter_mut().chain(rejecting.flatten()).for_each(|rule| self.read_classes(rule, &mut equivalences));
        for id in equivalences.into_iter().unique() {
            let is_given_here = catalog[id].given_pairs.is_some_and(|given| heads.contains(&given));
            if is_given_here {
                let (offer, sieve) = self.class_sieve(id);
                rules.push(offer);
                sieves.push(sieve);
            } else {
                self.ensure_classes(id)?;
            }
        }
        Ok(sieves)
    }

    /// Splits a rule in two: the solutions of its body are offered, and the head reads them with their numbers.
    fn number(&mut self, rule: &mut Rule) -> (Rule, Sieve) {
        let counters = rule.body.extract_if(.., |condition| condition.test.applies(Function::Counter));
        let counters = counters.map(|condition| condition.test.outputs()[0]).collect_vec();
        let is_early = |condition: &mut Condition| {
            condition.test.variables(&rule.registers).iter().all(|it| !counters.contains(it))
        };
        let (mut early, mut bound) = (rule.body.extract_if(.., is_early).collect_vec(), rule.known());
        bind_all(&early, &rule.registers, &mut bound);
        rule.body.extend(early.extract_if(.., |it| it.test.inputs(&rule.registers).iter().any(|&input| !bound[input])));
        let arguments = (0..bound.len()).filter(|&at| bound[at] && rule.registers[at].value.is_none()).collect();
        let (offered, kept) = (self.temporary(), self.temporary());
        let offer = rule.derive(Atom { predicate: offered, arguments }, early);
        rule.registers.clone_from(&offer.registers);
        let numbered = Atom { predicate: kept, arguments: [&offer.head.arguments[..], &counters].concat() };
        rule.body.push(rule.condition(Test::Present(numbered)));
        let kinds = offer.kinds(&offer.head.arguments).collect();
        (offer, Sieve { offered, kept, kinds, policy: Policy::Numbers(counters.len()) })
    }

    /// Two values are equivalent if they have a class in common.
    fn read_classes(&self, rule: &mut Arc<Rule>, read: &mut Vec<Id>) {
        let before = read.len();
        each_atom(&rule.body, &mut |atom, _, _| {
            read.extend(Some(atom.predicate).filter(|&id| self.is_equivalence(id)))
        });
        if read.len() > before {
            let Rule { body, registers, .. } = Arc::make_mut(rule);
            self.replace_pairs(body, registers);
        }
    }

    pub(super) fn is_equivalence(&self, id: Id) -> bool {
        self.catalog.get(id).is_some_and(|predicate| predicate.given_pairs.is_some())
    }

    fn replace_pairs(&self, body: &mut Vec<Condition>, registers: &mut Vec<Register>) {
        for mut condition in std::mem::take(body) {
            let (span, parameters) = (condition.span, condition.test.inputs(registers));
            match &mut condition.test {
                Test::Present(atom) | Test::Absent(atom) if self.is_equivalence(atom.predicate) => {
                    let (predicate, class) = (classes_of(atom.predicate), registers.len());
                    registers.push(Register::new(Role::Computed, registers[atom.arguments[0]].kind, None, span));
                    let member = |&value| Condition {
                        test: Test::Present(Atom { predicate, arguments: vec![value, class] }),
                        span,
                    };
                    let members = atom.arguments.iter().map(member).collect();
                    if let Test::Present(_) = condition.test {
                        body.extend::<Vec<_>>(members);
                        continue;
                    }
                    let (aggregator, result) = (Aggregator::Any, registers.len());
                    registers.push(Register::new(Role::Constant, Kind::Number, Some(0), span));
                    condition.test =
                        Test::Aggregate(Aggregate { aggregator, result, target: None, parameters, body: members });
                }
                Test::Aggregate(aggregate) => self.replace_pairs(&mut aggregate.body, registers),
                _ => {}
            }
            body.push(condition);
        }
    }

    /// The first law of an `eqrel` copies its given pairs.
    fn class_sieve(&mut self, id: Id) -> (Arc<Rule>, Sieve) {
        let (copy, offered) = (&self.catalog[id].rules[0], self.temporary());
        let kinds = copy.kinds(&copy.head.arguments).collect();
        (with_head(copy, offered), Sieve { offered, kept: classes_of(id), kinds, policy: Policy::Classes })
    }

    pub(super) fn ensure_classes(&mut self, id: Id) -> Result<()> {
        self.catalog[id].given_pairs.iter().try_for_each(|&given| self.ensure(given).map(drop))?;
        if self.store.relations.contains_key(&classes_of(id)) {
            return Ok(());
        }
        let (offer, sieve) = self.class_sieve(id);
        self.solve_in_order(vec![offer], &[sieve])
    }

    /// The rule that lists all pairs of an `eqrel`.
    pub(super) fn all_pairs(&self, id: Id) -> Arc<Rule> {
        let copy = &self.catalog[id].rules[0];
        Arc::new(copy.derive(copy.head.clone(), vec![copy.condition(Test::Present(copy.head.clone()))]))
    }

    /// The number of rows of a relation, for which the pairs of an `eqrel` need not be listed.
    pub fn count(&mut self, id: Id) -> Result<usize> {
        if !self.is_equivalence(id) {
            return Ok(self.ensure(id)?.count());
        }
        self.ensure_classes(id)?;
        let classes = self.store.relations[&classes_of(id)].cells().iter().skip(1).step_by(2);
        Ok(classes.counts().into_values().map(|size| size * size).sum())
    }

    /// Takes out of a finished relation the rows that later ones have subsumed.
    pub(super) fn drop_subsumed(&mut self, id: Id) -> Result<()> {
        let (subsumptions, dead, live) = (&self.catalog[id].subsumptions, self.temporary(), self.temporary());
        let mut rules = subsumptions.iter().flat_map(|rule| strictly_subsumed(rule, id, dead)).collect_vec();
        let Some(mut rest) = rules.first().map(|rule| Rule::clone(rule)) else { return Ok(()) };
        let arguments = rest
            .kinds(&rest.head.arguments)
            .collect_vec()
            .into_iter()
            .map(|kind| rest.add_variable(kind))
            .collect_vec();
        let atom = |predicate| Atom { predicate, arguments: arguments.clone() };
        let body = [Test::Present(atom(id)), Test::Absent(atom(dead))].map(|test| rest.condition(test));
        rules.push(Arc::new(rest.derive(atom(live), body.into())));
        let outcome = self.solve(rules, false);
        for stale in [id, dead].iter().filter_map(|stale| self.store.relations.remove(stale)) {
            self.guard.kept.fetch_sub(stale.bytes().min(self.guard.kept.load(Relaxed)), Relaxed);
        }
        let live = self.store.relations.remove(&live);
        self.store.relations.extend(live.map(|rows| (id, rows)));
        outcome
    }
}
