//! Tries the conditions of each clause one by one, keeps those that hold together, and looks into the first that fails.

use std::sync::Arc;

use itertools::Itertools;

use super::wording::main_atom;
use super::{Attempt, Explainer, Failure, Refutation, Verdict, compare_rows};
use crate::datalog::rule::Query;
use crate::datalog::rule::{Atom, Condition, Id, Register, Rule, Test, Variable, bind_all};
use crate::diagnostic::Result;
use crate::relation::Value;

/// After this many clauses, the first candidate is taken for the nearest.
const THOROUGH_CLAUSES: usize = 400;
/// After this many, no further relation is looked into.
const CLAUSE_LIMIT: usize = 4000;
const CANDIDATES: usize = 8;
const DEPTH_LIMIT: usize = 8;
const NEAR_ROWS: usize = 3;

/// The rows that are being looked into, from the goal down.
type Path = Vec<(Id, Vec<Option<Value>>)>;

/// From 0 to 1. A failed condition counts as far as it comes itself.
fn nearness(attempt: &Attempt) -> f64 {
    let failed = attempt.first_failure().map_or(0.0, |(_, failure)| depth_of(failure));
    match attempt.held() {
        // Such a clause only leads on to another, which should not count for less because of that.
        0 => 0.9 * failed,
        held => (held as f64 + failed) / attempt.findings.len() as f64,
    }
}

fn depth_of(failure: &Failure) -> f64 {
    match failure {
        Failure::Underived(attempts) => attempts.first().map_or(0.0, nearness),
        Failure::Near(_) => 0.1,
        Failure::Plain | Failure::Contradicted(_) => 0.0,
    }
}

/// How far apart the two sides of a comparison of numbers are, if `open` has these values.
fn distance(rule: &Rule, literal: &[Condition], open: &[Variable], values: &[Value]) -> f64 {
    let number = |side: Variable| {
        let value = rule.registers[side].value.or_else(|| Some(values[open.iter().position(|&known| known == side)?]));
        value.filter(|_| rule.registers[side].kind.is_numeric()).map(|value| rule.registers[side].kind.real(value))
    };
    match literal[literal.len() - 1].test {
        Test::Compare(_, left, right) => {
            number(left).zip(number(right)).map_or(0.0, |(left, right)| (left - right).abs())
        }
        _ => 0.0,
    }
}

/// The literals of a rule in the order in which they were tried, and for each whether it holds.
struct Trial<'r> {
    tried: Vec<(&'r [Condition], Option<bool>)>,
    kept: Vec<Condition>,
}

impl Explainer<'_, '_> {
    pub(super) fn whynot(&mut self, query: &Query) -> Result<Option<Refutation>> {
        if self.evaluator.answer_goal(query)?.size() > 0 {
            return Ok(None);
        }
        let attempts = self.attempts(&query.rules, &[], &mut Path::new(), query)?;
        Ok(Some(Refutation { attempts, steps: std::mem::take(&mut self.steps) }))
    }

    fn attempts(
        &mut self,
        rules: &[Arc<Rule>],
        row: &[Option<Value>],
        path: &mut Path,
        query: &Query,
    ) -> Result<Vec<Attempt>> {
        let mut attempts = Vec::new();
        for shared in rules.iter().filter(|rule| !rule.body.is_empty()) {
            let mut rule = Rule::clone(shared);
            let cells = shared.head.arguments.iter().zip(row);
            if rule.assume(cells.filter_map(|(&argument, value)| Some((argument, (*value)?)))) {
                attempts.push((shared.clause, self.attempt(shared, rule, path, query)?));
            }
        }
        attempts.sort_by(|left, right| nearness(&right.1).total_cmp(&nearness(&left.1)));
        // Of the alternatives of one clause, the nearest stands for all.
        let distinct = attempts.into_iter().enumerate().unique_by(|(place, (clause, _))| clause.ok_or(*place));
        Ok(distinct.map(|(_, (_, attempt))| attempt).collect())
    }

    fn holds(&mut self, rule: &Rule, body: &[Condition]) -> Result<bool> {
        match self.ask(rule, body, &[]) {
            // The condition that guards a division may be the one that failed.
            Err(error) if error.code() == "evaluation" => Ok(false),
            rows => Ok(!rows?.is_empty()),
        }
    }

    /// Literals go in the order of the text, but those tied to what is known go first.
    fn try_literals<'r>(&mut self, written: &'r Rule, rule: &Rule) -> Result<Trial<'r>> {
        let (mut waiting, mut trial): (Vec<&[Condition]>, _) =
            (written.literals().collect(), Trial { tried: Vec::new(), kept: Vec::new() });
        let (given, mut gaps) = (rule.known(), Vec::new());
        loop {
            let mut bound = given.clone();
            bind_all(&trial.kept, &rule.registers, &mut bound);
            let variables = |literal: &[Condition]| {
                literal.iter().flat_map(|condition| condition.test.variables(&rule.registers)).collect::<Vec<_>>()
            };
            let can_run = |literal: &&[Condition]| {
                let mut bound = bound.clone();
                bind_all(literal, &rule.registers, &mut bound);
                variables(literal).iter().all(|&variable| bound[variable])
            };
            let is_tied = |literal: &&[Condition]| {
                let mut own = variables(literal);
                own.retain(|&variable| written.registers[variable].value.is_none());
                let has = |marks: &[bool]| own.iter().any(|&variable| marks[variable]);
                // What a failed literal left open may only be filled in from the missing row, not from anywhere.
                let fills_gap = own.iter().any(|variable| !bound[*variable] && gaps.contains(variable));
                can_run(literal) && (own.is_empty() || has(if fills_gap { &given } else { &bound }))
            };
            let has_failed = trial.tried.iter().any(|tried| tried.1 == Some(false));
            let Some(next) =
                waiting.iter().position(is_tied).or_else(|| waiting.iter().position(can_run).filter(|_| !has_failed))
            else {
                break;
            };
            let literal = waiting.remove(next);
            let holds = self.holds(rule, &[&trial.kept[..], literal].concat())?;
            if holds {
                trial.kept.extend_from_slice(literal)
            } else {
                gaps.extend(variables(literal))
            }
            trial.tried.push((literal, Some(holds)));
        }
        trial.tried.extend(waiting.into_iter().map(|literal| (literal, None)));
        Ok(trial)
    }

    /// `rule` is `written` with the values of the missing row.
    fn attempt(&mut self, written: &Rule, mut rule: Rule, path: &mut Path, query: &Query) -> Result<Attempt> {
        self.clauses_tried += 1;
        let Trial { tried, kept } = self.try_literals(written, &rule)?;
        let mut failure = None;
        if let Some(&(literal, _)) = tried.iter().find(|tried| tried.1 == Some(false)) {
            let mut bound = rule.known();
            bind_all(&kept, &rule.registers, &mut bound);
            let mut open: Vec<Variable> =
                literal.iter().flat_map(|condition| condition.test.variables(&rule.registers)).collect();
            open.retain(|&variable| bound[variable] && rule.registers[variable].value.is_none());
            let mut candidates = self.ask(&rule, &kept, &open)?;
            candidates.sort_unstable_by(|left, right| compare_rows(rule.kinds(&open), left, right));
            candidates.sort_by(|left, right| {
                distance(&rule, literal, &open, left).total_cmp(&distance(&rule, literal, &open, right))
            });
            let general = rule.clone();
            for values in candidates.into_iter().take(CANDIDATES) {
                let mut candidate = general.clone();
                candidate.assume(open.iter().copied().zip(values));
                let found = self.look_into(&mut candidate, literal, path, query)?;
                if failure.as_ref().is_none_or(|best| depth_of(&found) > depth_of(best)) {
                    (rule, failure) = (candidate, Some(found));
                }
                if self.clauses_tried >= THOROUGH_CLAUSES
                    || !matches!(failure, Some(Failure::Underived(_) | Failure::Plain))
                {
                    break;
                }
            }
        }
        self.complete(&mut rule, &kept)?;
        let finding = |(literal, holds): (&[Condition], Option<bool>)| {
            let verdict = match holds {
                Some(true) => Verdict::Holds,
                Some(false) => Verdict::Fails(failure.take().unwrap_or(Failure::Plain)),
                None => Verdict::NotReached,
            };
            let mut claim = self.literal_claim(&rule, literal);
            if holds != Some(true) {
                claim.place = holds
                    .and(main_atom(literal))
                    .and_then(|(atom, _)| self.place_of_missing(atom.predicate, &rule.values(&atom.arguments)));
            }
            (claim, verdict)
        };
        Ok(Attempt { findings: tried.into_iter().map(finding).collect(), reason: self.reason(written) })
    }

    fn look_into(&mut self, rule: &mut Rule, literal: &[Condition], path: &mut Path, query: &Query) -> Result<Failure> {
        // What the literal computes is worth showing, and is part of an atom's row.
        let is_ready = |condition: &&Condition| {
            matches!(condition.test, Test::Compute(_) | Test::Aggregate(_))
                && rule.values(&condition.test.inputs(&rule.registers)).iter().all(Option::is_some)
        };
        let ready: Vec<Condition> = literal.iter().filter(is_ready).cloned().collect();
        if !ready.is_empty() && self.holds(rule, &ready)? {
            self.complete(rule, &ready)?;
        }
        let Some((atom, is_negated)) = main_atom(literal) else { return Ok(Failure::Plain) };
        let (catalog, row) = (self.evaluator.catalog, (atom.predicate, rule.values(&atom.arguments)));
        if is_negated {
            let Some(offender) = self.least_rows(rule, atom, 1)?.pop() else { return Ok(Failure::Plain) };
            return Ok(Failure::Contradicted(self.prove(&[(atom.predicate, offender)], query)?[0]));
        }
        if catalog.is_fact(row.0) || catalog.is_closure(row.0) {
            return self.near_rows(rule, atom);
        }
        // With a variable twice in the atom, its relation may well have the row as far as it is known.
        if path.len() >= DEPTH_LIMIT
            || self.clauses_tried >= CLAUSE_LIMIT
            || path.contains(&row)
            || (1..row.1.len()).any(|at| row.1[at].is_none() && atom.arguments[..at].contains(&atom.arguments[at]))
        {
            return Ok(Failure::Plain);
        }
        path.push(row.clone());
        let attempts = self.attempts(&catalog[row.0].rules, &row.1, path, query);
        path.pop();
        let attempts: Vec<Attempt> =
            attempts?.into_iter().filter(|attempt| attempt.first_failure().is_some()).collect();
        if attempts.is_empty() { self.near_rows(rule, atom) } else { Ok(Failure::Underived(attempts)) }
    }

    fn least_rows(&mut self, rule: &Rule, atom: &Atom, limit: usize) -> Result<Vec<Vec<Value>>> {
        let mut rows = self.ask(rule, &[rule.condition(Test::Present(atom.clone()))], &atom.arguments)?;
        rows.sort_unstable_by(|left, right| compare_rows(rule.kinds(&atom.arguments), left, right));
        rows.truncate(limit);
        Ok(rows)
    }

    /// The rows that agree with the atom in all given columns but one; the last such column is let go first.
    fn near_rows(&mut self, rule: &Rule, atom: &Atom) -> Result<Failure> {
        let given: Vec<usize> = (0..atom.arguments.len())
            .filter(|&column| rule.registers[atom.arguments[column]].value.is_some())
            .collect();
        for &column in given.iter().skip(1).rev() {
            let (mut relaxed, mut atom) = (rule.clone(), atom.clone());
            relaxed.registers.push(Register { value: None, ..rule.registers[atom.arguments[column]].clone() });
            atom.arguments[column] = rule.registers.len();
            if self.evaluator.catalog.is_closure(atom.predicate) {
                atom.predicate = self.evaluator.catalog[atom.predicate].reads[0];
            }
            let rows = self.least_rows(&relaxed, &atom, NEAR_ROWS)?;
            if !rows.is_empty() {
                let claim =
                    |row: Vec<Value>| self.claim(atom.predicate, &row.into_iter().map(Some).collect::<Vec<_>>(), &[]);
                return Ok(Failure::Near(rows.into_iter().map(claim).collect()));
            }
        }
        Ok(Failure::Plain)
    }
}
