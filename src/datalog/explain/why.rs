//! From the shallowest derivations to steps that people can read.

use rustc_hash::FxHashMap;

use super::search::{How, Row};
use super::wording::main_atom;
use super::{Explainer, Proofs, Step, compare_rows};
use crate::datalog::ast::Comparison;
use crate::datalog::rule::Query;
use crate::datalog::rule::{Condition, Id, Rule, Test};
use crate::diagnostic::Result;

/// The step of each row, and the rows whose steps are still blank.
#[derive(Default)]
struct Agenda {
    steps: FxHashMap<Row, usize>,
    blank: Vec<(usize, Row)>,
}

impl Explainer<'_, '_> {
    pub(super) fn why(&mut self, query: &Query, limit: usize) -> Result<Proofs> {
        let mut rows = Vec::new();
        self.evaluator.answer_goal(query)?.each_row(|row| rows.push(row.to_vec()));
        rows.sort_unstable_by(|left, right| compare_rows(query.columns.iter().map(|column| column.kind), left, right));
        let roots: Vec<Row> = rows.iter().take(limit).map(|row| (Id::FIRST_TEMPORARY, row.clone())).collect();
        let proved = self.prove(&roots, query)?;
        let answer =
            |((_, row), step): (Row, usize)| (row[..query.columns.len()].to_vec(), self.steps[step].premises.clone());
        let answers = roots.into_iter().zip(proved).map(answer).collect();
        Ok(Proofs { answers, steps: std::mem::take(&mut self.steps), total: rows.len() })
    }

    /// The step for each of `roots`, which hold.
    pub(super) fn prove(&mut self, roots: &[Row], query: &Query) -> Result<Vec<usize>> {
        let catalog = self.evaluator.catalog;
        let derived: Vec<Row> = roots.iter().filter(|root| !catalog.is_fact(root.0)).cloned().collect();
        let (found, mut agenda) = (self.search(&derived, &query.rules)?, Agenda::default());
        let proved = roots.iter().map(|root| self.step_for(root.clone(), &mut agenda)).collect();
        while let Some((place, row)) = agenda.blank.pop() {
            let cells: Vec<_> = row.1.iter().copied().map(Some).collect();
            let mut step = Step { claim: self.claim(row.0, &cells, &[]), reason: None, premises: Vec::new() };
            match found.nodes.get(&row).map(|&node| &found.derivation(node).how) {
                None => {}
                Some(How::Chain) => {
                    step.premises = self.chain(&row)?.into_iter().map(|link| self.step_for(link, &mut agenda)).collect()
                }
                Some(How::Rule(shared, variables, values)) => {
                    let mut rule = Rule::clone(shared);
                    rule.assume(variables.iter().copied().zip(values.iter().copied()));
                    self.complete(&mut rule, &shared.body)?;
                    step.claim.sentence = self.clause_sentence(&rule).or(step.claim.sentence);
                    step.reason = self.reason(&rule);
                    step.premises =
                        rule.literals().flat_map(|literal| self.premises(&rule, literal, &mut agenda)).collect();
                }
            }
            self.steps[place] = step;
        }
        Ok(proved)
    }

    fn step_for(&mut self, row: Row, agenda: &mut Agenda) -> usize {
        *agenda.steps.entry(row).or_insert_with_key(|row| {
            self.steps.push(Step { claim: Default::default(), reason: None, premises: Vec::new() });
            agenda.blank.push((self.steps.len() - 1, row.clone()));
            self.steps.len() - 1
        })
    }

    fn premises(&mut self, rule: &Rule, literal: &[Condition], agenda: &mut Agenda) -> Vec<usize> {
        let mut premises = Vec::new();
        for condition in literal {
            if let Test::Present(atom) = &condition.test {
                let row = rule.values(&atom.arguments).into_iter().flatten().collect();
                premises.push(self.step_for((atom.predicate, row), agenda));
            }
        }
        let is_plain_atom = matches!(main_atom(literal), Some((_, false)));
        // An equation that only names a value adds nothing, and neither does the head.
        let is_naming = matches!(literal, [Condition { test: Test::Compare(Comparison::Equal, ..), .. }]);
        if !is_plain_atom && !is_naming && !rule.is_in_head(literal) {
            self.steps.push(Step { claim: self.literal_claim(rule, literal), reason: None, premises });
            return vec![self.steps.len() - 1];
        }
        premises
    }
}
