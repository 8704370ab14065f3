//! Asking goals.

use std::sync::Arc;

use super::Engine;
use super::ast::{self, LiteralKind, TermKind};
use super::catalog::PROMPT;
use super::info::{ColumnInfo, table_columns};
use super::rule::Query;
use super::syntax::{has_rules, parse, parse_goal};
use crate::diagnostic::{Result, Source, Span};
use crate::relation::Table;

/// A checked goal.
pub struct Goal {
    pub source: Arc<Source>,
    pub span: Span,
    /// One for each variable that every alternative has and whose name does not start with `_`.
    pub columns: Vec<ColumnInfo>,
    pub module: String,
    pub body: Vec<ast::Literal>,
    /// Valid for the engine's generation of this number.
    checked: (u64, Query),
}

pub enum Input {
    Goal,
    Rules,
}

impl Engine {
    /// Tells rules from a goal at the prompt. The error `unfinished` asks for another line.
    ///
    /// An atom of constants with a final dot is a fact, unless its relation exists outside the prompt.
    pub fn classify(&self, source: &Arc<Source>) -> Result<Input> {
        let states_fact = |goal: &ast::Goal| match &goal.body[..] {
            [ast::Literal { kind: LiteralKind::Atom(atom), .. }] => {
                let home = self.catalog.find(PROMPT, &atom.relation.text).map(|key| key.map(|key| key.module));
                atom.arguments.iter().all(|term| !matches!(term.kind, TermKind::Variable(_) | TermKind::Wildcard))
                    && home.is_ok_and(|home| home.is_none_or(|module| module.as_deref() == Some(PROMPT)))
            }
            _ => false,
        };
        match (parse_goal(source), parse(source)) {
            (Ok(goal), Ok(module)) if module.goals.is_empty() && states_fact(&goal) => Ok(Input::Rules),
            (Ok(_), _) => Ok(Input::Goal),
            (Err(_), Ok(_)) => Ok(Input::Rules),
            (Err(as_goal), Err(as_rules)) => Err(if has_rules(source) { as_rules } else { as_goal }),
        }
    }

    /// A goal as a user typed it, with or without its `?-` and its final dot.
    pub fn goal(&mut self, source: &Arc<Source>) -> Result<Goal> {
        self.goal_in(PROMPT, source)
    }

    /// The same, with the names that `module` sees.
    pub fn goal_in(&mut self, module: &str, source: &Arc<Source>) -> Result<Goal> {
        self.check_goal(module, source, parse_goal(source)?)
    }

    /// The `?-` goals of a module.
    pub fn goals(&mut self, module: &str) -> Result<Vec<Goal>> {
        let outline = self.catalog.outline(module)?.clone();
        outline.syntax.goals.iter().map(|goal| self.check_goal(module, &outline.syntax.source, goal.clone())).collect()
    }

    fn check_goal(&mut self, module: &str, source: &Arc<Source>, goal: ast::Goal) -> Result<Goal> {
        let ast::Goal { body, span } = goal;
        let query = self.checker().goal(module, source, &body, span)?;
        let (source, columns, module) = (source.clone(), query.columns.clone(), module.to_owned());
        Ok(Goal { source, span, columns, module, body, checked: (self.generation, query) })
    }

    pub(super) fn current(&mut self, goal: &Goal) -> Result<Query> {
        if goal.checked.0 == self.generation {
            return Ok(goal.checked.1.clone());
        }
        self.without_warnings(|engine| engine.checker().goal(&goal.module, &goal.source, &goal.body, goal.span))
    }

    /// The distinct answers, in no order.
    pub fn query(&mut self, goal: &Goal) -> Result<Table> {
        let query = self.current(goal)?;
        Ok(self.evaluate(|evaluator| evaluator.answer_goal(&query))?.to_table(table_columns(&query.columns)))
    }

    /// The ways in which the body of a clause, given by its place in [`ast::Module::clauses`], holds.
    pub fn solutions(&mut self, module: &str, clause: usize) -> Result<Table> {
        let query = self.without_warnings(|engine| engine.checker().clause_body(module, clause))?;
        let answers = self.evaluate(|evaluator| evaluator.answer(&query.rules, query.columns.len(), false))?;
        Ok(answers.to_table(table_columns(&query.columns)))
    }

    /// How many answers an atom of a module has by itself, with any value where it computes one.
    pub fn count_answers(&mut self, module: &str, atom: &ast::Atom) -> Result<usize> {
        let (mut atom, source) = (atom.clone(), self.module(module)?.source.clone());
        for (column, term) in atom.arguments.iter_mut().enumerate() {
            if matches!(term.kind, TermKind::Call(..) | TermKind::Record(..) | TermKind::Aggregate(..)) {
                term.kind = TermKind::Variable(format!("column {column}"));
            }
        }
        let span = atom.span;
        let body = vec![ast::Literal { kind: LiteralKind::Atom(atom), span }];
        let goal = self.without_warnings(|engine| engine.check_goal(module, &source, ast::Goal { body, span }))?;
        self.query(&goal).map(|answers| answers.len())
    }

    /// For checking a text again, which has had its warnings.
    fn without_warnings<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let warned = self.warnings.len();
        let result = check(self);
        self.warnings.truncate(warned);
        result
    }

    /// The fact relations that a goal reads, directly or not.
    pub fn needs(&mut self, goal: &Goal) -> Result<Vec<String>> {
        self.current(goal).map(|query| self.facts_below(&query.reads))
    }
}
