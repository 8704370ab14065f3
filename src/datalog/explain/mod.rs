//! Why a goal holds, or why not. Nothing is recorded during evaluation: both are worked out by further queries.

mod search;
mod why;
mod whynot;
mod wording;

use std::sync::Arc;

use super::eval::Evaluator;
use super::functions::Function;
use super::info::Place;
use super::rule::{Atom, Condition, Rule, Test, Variable, bind_all};
use super::vocabulary::Vocabulary;
use super::{Engine, Goal};
use crate::diagnostic::Result;
use crate::relation::{Kind, Value, compare_rows};

/// One condition, with the values that it has here.
#[derive(Clone, Debug, Default)]
pub struct Claim {
    /// As a rule would have it, with short names.
    pub text: String,
    /// From its `///` line. That of a negation says what is denied.
    pub sentence: Option<String>,
    /// None for a comparison or the like.
    pub relation: Option<String>,
    /// The relation's row, as far as it is known.
    pub row: Vec<Option<(Kind, Value)>>,
    pub is_negated: bool,
    /// Of a `summary` relation, whose proof is not shown.
    pub is_summary: bool,
    pub place: Option<Place>,
}

/// A clause.
#[derive(Clone, Debug)]
pub struct Reason {
    pub place: Place,
    pub variant: Option<String>,
    pub is_built_in: bool,
}

#[derive(Clone, Debug)]
pub struct Step {
    pub claim: Claim,
    /// None for facts, tests, negations and closures.
    pub reason: Option<Reason>,
    /// Places in the same list of steps. A step may be the premise of several.
    pub premises: Vec<usize>,
}

#[derive(Debug, Default)]
pub struct Proofs {
    pub steps: Vec<Step>,
    /// For each of the first answers: its row, and the steps for the goal's conditions.
    pub answers: Vec<(Vec<Value>, Vec<usize>)>,
    /// How many answers there are in all; 0 if the goal does not hold.
    pub total: usize,
}

impl Proofs {
    /// Makes the proofs of another goal the premises of a step.
    pub fn attach(&mut self, step: usize, mut premises: Self) {
        let offset = self.steps.len();
        premises.steps.iter_mut().flat_map(|step| &mut step.premises).for_each(|premise| *premise += offset);
        self.steps.extend(premises.steps);
        self.steps[step]
            .premises
            .extend(premises.answers.iter().flat_map(|(_, roots)| roots).map(|root| root + offset));
    }
}

#[derive(Debug)]
pub struct Refutation {
    /// One for each alternative of the goal, the nearest first.
    pub attempts: Vec<Attempt>,
    /// The proofs that [`Failure::Contradicted`] points into.
    pub steps: Vec<Step>,
}

/// How near a clause comes to holding.
#[derive(Debug)]
pub struct Attempt {
    /// None for the goal itself.
    pub reason: Option<Reason>,
    /// In the order in which they were tried, with the values of the nearest miss.
    pub findings: Vec<(Claim, Verdict)>,
}

#[derive(Debug)]
pub enum Verdict {
    /// Together with all others that hold.
    Holds,
    Fails(Failure),
    /// It needs a variable that only a failed condition binds.
    NotReached,
}

#[derive(Debug)]
pub enum Failure {
    /// There is no more to say.
    Plain,
    /// These facts differ from the missing one in one column.
    Near(Vec<Claim>),
    /// The clauses of its relation, the nearest first.
    Underived(Vec<Attempt>),
    /// The step that proves what it denies.
    Contradicted(usize),
}

impl Attempt {
    pub fn held(&self) -> usize {
        self.findings.iter().filter(|finding| matches!(finding.1, Verdict::Holds)).count()
    }

    pub fn first_failure(&self) -> Option<(&Claim, &Failure)> {
        self.findings.iter().find_map(
            |(claim, verdict)| if let Verdict::Fails(failure) = verdict { Some((claim, failure)) } else { None },
        )
    }
}

struct Explainer<'e, 'a> {
    evaluator: &'e mut Evaluator<'a>,
    vocabulary: Option<Arc<dyn Vocabulary>>,
    steps: Vec<Step>,
    /// By `whynot`.
    clauses_tried: usize,
}

impl Engine {
    /// The shallowest proofs of the goal's first answers, at most `limit` of them.
    pub fn why(&mut self, goal: &Goal, limit: usize) -> Result<Proofs> {
        let query = self.current(goal)?;
        self.explain(|explainer| explainer.why(&query, limit))
    }

    /// None if the goal holds.
    pub fn whynot(&mut self, goal: &Goal) -> Result<Option<Refutation>> {
        let query = self.current(goal)?;
        self.explain(|explainer| explainer.whynot(&query))
    }

    fn explain<T>(&mut self, job: impl FnOnce(&mut Explainer<'_, '_>) -> Result<T>) -> Result<T> {
        let vocabulary = self.vocabulary.clone();
        self.evaluate(|evaluator| job(&mut Explainer { evaluator, vocabulary, steps: Vec::new(), clauses_tried: 0 }))
    }
}

impl Rule {
    /// Gives variables values. False if one has another already.
    fn assume(&mut self, values: impl IntoIterator<Item = (Variable, Value)>) -> bool {
        values.into_iter().all(|(variable, value)| *self.registers[variable].value.get_or_insert(value) == value)
    }

    fn values(&self, variables: &[Variable]) -> Vec<Option<Value>> {
        variables.iter().map(|&variable| self.registers[variable].value).collect()
    }

    /// Whether a literal only computes the arguments of the head, as in `n(x + 1) :- n(x)`.
    fn is_in_head(&self, literal: &[Condition]) -> bool {
        let is_in_head = |condition: &Condition| {
            condition.span.start == self.span.start && matches!(condition.test, Test::Compute(_))
        };
        self.clause.is_some() && literal.iter().all(is_in_head)
    }

    /// The conditions of each literal.
    fn literals(&self) -> impl Iterator<Item = &[Condition]> {
        self.body.chunk_by(|left, right| left.span == right.span)
    }
}

impl Explainer<'_, '_> {
    /// The values of `variables` for which `body` holds, in no order.
    fn ask(&mut self, rule: &Rule, body: &[Condition], variables: &[Variable]) -> Result<Vec<Vec<Value>>> {
        let head = Atom { predicate: self.evaluator.temporary(), arguments: variables.to_vec() };
        // A counter would give other numbers this time, so it counts as holding for those that are asked about.
        let (counters, mut body): (Vec<_>, Vec<_>) =
            body.iter().cloned().partition(|it| it.test.applies(Function::Counter));
        let mut bound = rule.known();
        bind_all(&body, &rule.registers, &mut bound);
        body.extend(counters.into_iter().filter(|counter| !bound[counter.test.outputs()[0]]));
        let answers = self.evaluator.answer(&[Arc::new(rule.derive(head, body))], variables.len(), true)?;
        let mut rows = Vec::new();
        answers.each_row(|row| rows.push(row[..variables.len()].to_vec()));
        Ok(rows)
    }

    /// Gives the variables of `body`, which must be satisfiable, the least values for which it holds.
    ///
    /// It goes atom by atom, as all solutions together can be very many.
    fn complete(&mut self, rule: &mut Rule, body: &[Condition]) -> Result<()> {
        for condition in body {
            let mut open = condition.test.variables(&rule.registers);
            open.retain(|&variable| rule.registers[variable].value.is_none());
            if !open.is_empty() {
                let solutions = self.ask(rule, body, &open)?.into_iter();
                let least = solutions.min_by(|left, right| compare_rows(rule.kinds(&open), left, right));
                rule.assume(open.into_iter().zip(least.unwrap_or_default()));
            }
        }
        Ok(())
    }
}
