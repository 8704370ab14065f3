//! Finds the assignments of a chart's open variables.
//!
//! Each variable keeps its candidates, which the formulas narrow. The search tries each candidate for the
//! variables that take one entity, and for the roots of hierarchies; `sets` then makes the most of what is left.

mod narrow;
mod sets;

use std::rc::Rc;

use itertools::Itertools;

use super::structure::{Entities, Structure, sorted};
use super::verify::judge;
use super::{Assignment, Chart, Value, Verdict};
use crate::datalog::{Engine, Guard};
use crate::diagnostic::{Diagnostic, Result};
use crate::order::Ordered;
use narrow::{Candidates, Problem};

const ASSIGNMENT_LIMIT: usize = 10_000;
const TRIAL_LIMIT: usize = 500_000;
const ACTIVITY: &str = "searching for assignments";

pub struct Detection {
    /// On the formulas that have no open variable. If one fails, nothing is found.
    pub verdict: Verdict,
    /// Sorted.
    pub assignments: Vec<Assignment>,
    /// No limit cut the search short.
    pub is_complete: bool,
}

pub fn detect(engine: &mut Engine, chart: &Chart, given: &Assignment) -> Result<Detection> {
    for (index, variable) in chart.variables.iter().enumerate() {
        if given[index].is_none() && variable.domain.dimension > 1 {
            let error = Diagnostic::error("open-set-of-sets", format!("`{}` must be assigned", variable.name));
            let declaration = chart.formulas.iter().find(|formula| formula.claim == super::Claim::Declaration(index));
            let span = declaration.map(|formula| formula.span).unwrap_or_default();
            return Err(error.at(
                &chart.source,
                span,
                "detection finds entities, sets and hierarchies, not sets of sets",
            ));
        }
    }
    let guard = engine.guard();
    let structure = Structure::of(engine, chart, given)?;
    let verdict = judge(engine.facts(), chart, given, &structure);
    let problem = Problem::new(chart, given, &structure);
    let mut search = Search { problem: &problem, guard: &guard, found: Vec::new(), trials: 0, is_complete: true };
    if verdict.holds() {
        search
            .explore(problem.candidates(), &problem.open_slots())
            .map_err(|error| error.help("assign some of the variables"))?;
    }
    let Search { found, is_complete, .. } = search;
    let assignments = without_parts(chart, found).distinct();
    Ok(Detection { verdict, assignments, is_complete })
}

struct Search<'a> {
    problem: &'a Problem<'a>,
    guard: &'a Guard,
    found: Vec<Assignment>,
    trials: usize,
    is_complete: bool,
}

impl Search<'_> {
    fn explore(&mut self, mut candidates: Candidates, changed: &[usize]) -> Result<()> {
        self.guard.permit(ACTIVITY)?;
        if !self.problem.narrow(&mut candidates, changed) {
            return Ok(());
        }
        let undecided = self.problem.singles.iter().copied().filter(|&slot| candidates[slot].len() > 1);
        let Some(slot) = undecided.min_by_key(|&slot| candidates[slot].len()) else {
            let (assignment, steps) = sets::complete(self.problem, self.guard, candidates)?;
            self.found.extend(assignment);
            self.is_complete &= steps < sets::STEP_LIMIT;
            self.trials += steps;
            return Ok(());
        };
        for entity in sorted(candidates[slot].iter().copied()) {
            self.trials += 1;
            if self.trials > TRIAL_LIMIT || self.found.len() >= ASSIGNMENT_LIMIT {
                self.is_complete = false;
                break;
            }
            let mut chosen = candidates.clone();
            chosen[slot] = Rc::new(Entities::from_iter([entity]));
            self.explore(chosen, &[slot])?;
        }
        Ok(())
    }
}

/// Drops each assignment that lies within another, as one with a lower root does.
fn without_parts(chart: &Chart, assignments: Vec<Assignment>) -> Vec<Assignment> {
    let alike = assignments.into_iter().into_group_map_by(|assignment| {
        let singles = assignment.iter().zip(&chart.variables).filter(|(_, variable)| variable.domain.dimension == 0);
        singles.flat_map(|(value, _)| value).flat_map(Value::entities).collect_vec()
    });
    let lies_within = |part: &Assignment, whole: &Assignment| {
        let mut values = part.iter().flatten().zip(whole.iter().flatten());
        values.all(|(part, whole)| part.elements().iter().all(|one| whole.elements().binary_search(one).is_ok()))
            && part != whole
    };
    let wholes = |rivals: &Vec<Assignment>| -> Vec<Assignment> {
        rivals.iter().filter(|part| !rivals.iter().any(|whole| lies_within(part, whole))).cloned().collect()
    };
    alike.values().flat_map(wholes).collect()
}
