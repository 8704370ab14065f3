//! A beam search for the order in which to bind variables.

use super::Version;
use super::estimate::{Move, State};
use super::problem::{Problem, Scan};
use crate::datalog::rule::Variable;

/// Of more variables that could come next, only the first are weighed, or a huge body would take cubic time.
const CHOICE_LIMIT: usize = 48;
const WIDTH_LIMIT: usize = 24;

impl Problem<'_> {
    /// The best plan found, where `bound` is known at the start.
    pub fn solve(&self, bound: Vec<bool>) -> State {
        let open: Vec<Variable> =
            (0..bound.len()).filter(|&variable| !bound[variable] && self.is_mentioned(variable)).collect();
        // Planning should cost far less than running, whose cost the rows tell at first, and then the first plan.
        let width = |cost: f64| ((cost / (open.len().pow(3) as f64 + 100.0)) as usize).clamp(1, WIDTH_LIMIT);
        let narrow = width(self.scans.iter().map(|scan| scan.all_rows).sum());
        let first = self.solve_within(bound.clone(), &open, narrow);
        let wide = if self.avoided.is_empty() { width(first.running_cost() / 8.0) } else { WIDTH_LIMIT };
        if wide <= 2 * narrow || open.len() > CHOICE_LIMIT {
            return first;
        }
        let second = self.solve_within(bound, &open, wide);
        if self.score(&second) < self.score(&first) { second } else { first }
    }

    fn solve_within(&self, bound: Vec<bool>, open: &[Variable], width: usize) -> State {
        let (done, paid) = (vec![false; self.checks.len()], vec![false; self.scans.len()]);
        let mut state = State { bound, done, paid, moves: Vec::new(), rows: 1.0, cost: 0.0, setup: 0.0, keys: None };
        self.settle(&mut state);
        self.note_key(&mut state);
        self.close_side_conditions(&mut state, open, width);
        self.search(state, open, width)
    }

    /// Binds all of `variables`.
    fn search(&self, start: State, variables: &[Variable], width: usize) -> State {
        let (mut beam, mut best) = (vec![start], None::<(f64, State)>);
        while !beam.is_empty() {
            let mut next = Vec::new();
            for state in beam {
                let score = self.score(&state);
                if best.as_ref().is_some_and(|best| best.0 <= state.setup + state.cost) {
                    continue;
                }
                let before = next.len();
                self.expand(&state, variables, &mut next);
                if next.len() == before && best.as_ref().is_none_or(|best| score < best.0) {
                    best = Some((score, state));
                }
            }
            next.sort_by(|left, right| self.score(left).total_cmp(&self.score(right)));
            beam = Vec::new();
            for state in next {
                let is_alike =
                    |kept: &State| kept.bound == state.bound && kept.keys == state.keys && kept.paid == state.paid;
                if beam.len() < width && !beam.iter().any(is_alike) {
                    beam.push(state);
                }
            }
            beam.iter_mut().for_each(|state| self.close_side_conditions(state, variables, 1));
        }
        best.expect("some state has nothing to follow it").1
    }

    fn expand(&self, state: &State, variables: &[Variable], next: &mut Vec<State>) {
        let is_open = |variable: &Variable| !state.bound[*variable];
        let has = |variable: Variable, wanted: &dyn Fn(&Scan) -> bool| {
            self.mentions[variable].0.iter().any(|&place| wanted(&self.scans[place]))
        };
        let is_started = |scan: &Scan| {
            scan.columns.iter().any(|column| state.bound[column.1] && self.registers[column.1].value.is_none())
        };
        let untouched_delta = |scan: &Scan| scan.version == Version::Delta && !is_started(scan);
        let is_joined = |scan: &Scan| scan.rows <= 2.0 || is_started(scan);
        // Delta rows come in parts, each of which runs the plan, so they go first. Products come last.
        let preferences: [&dyn Fn(&Scan) -> bool; 3] = [&untouched_delta, &is_joined, &|_| true];
        let open = || variables.iter().copied().filter(is_open);
        let choices = |wanted| open().filter(|&variable| has(variable, wanted)).take(CHOICE_LIMIT).collect::<Vec<_>>();
        let choices = preferences.into_iter().map(choices).find(|choices| !choices.is_empty()).unwrap_or_default();
        for &variable in &choices {
            next.push(state.clone());
            self.bind(next.last_mut().expect("it was just pushed"), variable);
        }
        // What settling leaves: ranges, and in a careful plan, once no atom is left, what can fail.
        for (place, check) in self.checks.iter().enumerate().filter(|(place, _)| !state.done[*place]) {
            let Some(binds) = self.readiness(check, &state.bound) else { continue };
            let is_due = if check.can_fail {
                choices.is_empty()
            } else {
                binds.is_some_and(|result| variables.contains(&result))
            };
            if is_due {
                let mut state = state.clone();
                self.apply(&mut state, place, binds);
                self.settle(&mut state);
                self.note_key(&mut state);
                next.push(state);
                if check.can_fail {
                    break;
                }
            }
        }
    }

    /// Open variables that are linked to no needed one can be tried right now, and only until they succeed.
    fn close_side_conditions(&self, state: &mut State, variables: &[Variable], width: usize) {
        if self.is_careful {
            return;
        }
        let mut seen = state.bound.clone();
        for &first in variables {
            if std::mem::replace(&mut seen[first], true) {
                continue;
            }
            let (mut group, mut parameters, mut next) = (vec![first], Vec::new(), 0);
            while let Some(&variable) = group.get(next) {
                for other in self.neighbours(variable) {
                    if state.bound[other] {
                        parameters.extend(self.registers[other].value.is_none().then_some(other));
                    } else if !std::mem::replace(&mut seen[other], true) {
                        group.push(other);
                    }
                }
                next += 1;
            }
            if group.iter().all(|&variable| !self.needed[variable]) {
                parameters.sort_unstable();
                parameters.dedup();
                let start = State { moves: Vec::new(), rows: 1.0, cost: 0.0, keys: Some(0.0), ..state.clone() };
                let inner = self.search(start, &group, width);
                state.cost += state.rows * (1.0 + inner.cost / inner.rows.max(1.0));
                state.filter_by(inner.rows * 0.5);
                state.moves.push(Move::Exists(inner.moves.into(), parameters.into()));
                (state.bound, state.done, state.paid, state.setup) = (inner.bound, inner.done, inner.paid, inner.setup);
            }
        }
    }
}
