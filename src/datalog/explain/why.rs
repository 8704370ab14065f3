//! From the shallowest derivations to steps that people can read.

use rustc_hash::{FxHashMap, FxHashSet};

use super::search::{How, Row};
use super::wording::main_atom;
use super::{Claim, Explainer, Proofs, Step, compare_rows};
use crate::datalog::ast::Comparison;
use crate::datalog::rule::{Atom, Condition, Id, Query, Rule, Test};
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
        let derived: Vec<Row> = roots.iter().filter(|root| !catalog.is_leaf(root.0)).cloned().collect();
        let (found, mut agenda) = (self.search(&derived, &query.rules)?, Agenda::default());
        let proved: Vec<usize> = roots.iter().map(|root| self.step_for(root.clone(), &mut agenda)).collect();
        while let Some((place, row)) = agenda.blank.pop() {
            let cells: Vec<_> = row.1.iter().copied().map(Some).collect();
            let mut step = Step { claim: self.claim(row.0, &cells, &[]), reason: None, premises: Vec::new() };
            match found.nodes.get(&row).map(|&node| &found.derivation(node).how) {
                None if catalog.is_summary(row.0) => self.summarise(&row, &mut step.claim)?,
                None => {}
                Some(How::Lost) => {
                    let said = step.claim.sentence.take().unwrap_or_else(|| step.claim.text.clone());
                    step.claim.sentence = Some(format!("{said}, by rows that were subsumed later"));
                }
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
        self.flatten_paths(&proved, &agenda);
        Ok(proved)
    }

    /// Words a row as the first clause that derives it does, and places it at that clause's first atom with a place.
    fn summarise(&mut self, (id, row): &Row, claim: &mut Claim) -> Result<()> {
        let catalog = self.evaluator.catalog;
        for shared in &catalog[*id].rules {
            let mut rule = Rule::clone(shared);
            if rule.assume(shared.head.arguments.iter().copied().zip(row.iter().copied()))
                && (rule.body.is_empty() || !self.ask(&rule, &shared.body, &[])?.is_empty())
            {
                self.complete(&mut rule, &shared.body)?;
                let place_of =
                    |(_, atom): (_, &Atom)| self.claim(atom.predicate, &rule.values(&atom.arguments), &[]).place;
                claim.place = rule.positive_atoms().find_map(place_of).or(claim.place.take());
                claim.sentence = self.clause_sentence(&rule).or(claim.sentence.take());
                break;
            }
        }
        Ok(())
    }

    /// A relation that only strings summaries together is a path. In a step that rests on nothing else, its links
    /// stand in its place.
    fn flatten_paths(&mut self, roots: &[usize], agenda: &Agenda) {
        let catalog = self.evaluator.catalog;
        let is_path = |id: Id| {
            let Some(relation) = catalog.get(id).filter(|it| !it.is_summary && !it.cycle.is_empty()) else {
                return false;
            };
            relation.reads != [id] && relation.reads.iter().all(|&read| read == id || catalog.is_summary(read))
        };
        let relations: FxHashMap<usize, Id> = agenda.steps.iter().map(|(row, &step)| (step, row.0)).collect();
        let (mut waiting, mut seen) = (roots.to_vec(), FxHashSet::default());
        while let Some(step) = waiting.pop() {
            if !seen.insert(step) {
                continue;
            }
            let is_goal = relations.get(&step).is_some_and(|&id| id >= Id::FIRST_TEMPORARY);
            let mut atoms = self.steps[step].premises.iter().filter_map(|premise| relations.get(premise));
            let is_flat = !is_goal && atoms.all(|&id| is_path(id) || catalog.is_summary(id));
            let mut open: Vec<usize> = self.steps[step].premises.drain(..).rev().collect();
            while let Some(premise) = open.pop() {
                if is_flat && relations.get(&premise).is_some_and(|&id| is_path(id)) {
                    open.extend(self.steps[premise].premises.iter().rev());
                } else {
                    self.steps[step].premises.push(premise);
                    waiting.push(premise);
                }
            }
        }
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
