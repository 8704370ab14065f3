//! What binding one more variable costs, and how many rows it leaves.

use std::rc::Rc;

use itertools::Itertools;

use super::Version;
use super::problem::{Check, Problem, Purpose, Scan};
use crate::datalog::ast::Comparison;
use crate::datalog::functions::Function;
use crate::datalog::rule::{Test, Variable};

/// Costs, where looking a value up in a set is about 1.
const INDEX_ROW: f64 = 3.0;
const TRANSPOSED_ROW: f64 = 8.0;
const NEW_KEY: f64 = 8.0;
const AGGREGATE: f64 = 10.0;
/// Conditions are seldom independent, so each further one counts by this power of its selectivity.
const DAMPING: f64 = 0.6;

#[derive(Clone)]
pub enum Move {
    Bind(Variable),
    /// A check, and the variable that it binds, if any.
    Apply(usize, Option<Variable>),
    /// Moves of which it only matters that they succeed once, and the variables that they depend on.
    Exists(Rc<[Move]>, Rc<[Variable]>),
}

/// The start of a plan.
#[derive(Clone)]
pub struct State {
    pub bound: Vec<bool>,
    /// By check.
    pub done: Vec<bool>,
    /// By scan: its index is in `setup` already.
    pub paid: Vec<bool>,
    pub moves: Vec<Move>,
    pub rows: f64,
    pub cost: f64,
    /// What is spent once, however many rows there are.
    pub setup: f64,
    /// The rows at the time when the head's key became known.
    pub keys: Option<f64>,
}

/// The first two variables that are bound, sorted.
pub fn opening(moves: &[Move]) -> Vec<Variable> {
    let variables =
        moves.iter().filter_map(|next| if let Move::Bind(variable) = next { Some(*variable) } else { None });
    variables.take(2).sorted().collect()
}

impl State {
    /// The cost of a run if the plan ended here, with what its rows cost to pass on.
    pub fn running_cost(&self) -> f64 {
        self.cost + self.rows + NEW_KEY * self.keys.unwrap_or(self.rows / 2.0).min(self.rows)
    }

    pub fn filter_by(&mut self, selectivity: f64) {
        self.rows = (self.rows * selectivity.min(1.0).powf(DAMPING)).max(self.rows.min(1.0));
    }
}

impl Scan {
    /// The values of `variable` for each combination of the bound columns, the values that it has in all, and its column.
    fn fanout(&self, variable: Variable, bound: &[bool]) -> (f64, f64, usize) {
        let column = self.columns.iter().find(|column| column.1 == variable).expect("it is mentioned here").0;
        let before: f64 =
            self.columns.iter().filter(|column| bound[column.1]).map(|column| self.distinct[column.0]).product();
        ((before * self.distinct[column]).min(self.rows) / before.min(self.rows), self.distinct[column], column)
    }

    fn words_for_a_value(&self, column: usize) -> f64 {
        self.packing.filter(|packing| packing.0 == column).map_or(0.7, |packing| packing.1)
    }

    fn packs_an_open_column(&self, bound: &[bool]) -> bool {
        self.packing.is_some_and(|(packed, _)| self.columns.iter().any(|column| column.0 == packed && !bound[column.1]))
    }

    /// The cost of the index that has `column` right after the bound ones, unless it exists.
    fn index_cost(&self, column: usize, bound: &[bool], weight: f64) -> f64 {
        let is_bound = |at: &usize| self.columns.iter().any(|column| column.0 == *at && bound[column.1]);
        let depth = self.columns.iter().filter(|column| bound[column.1]).count();
        let fits = |order: &Vec<usize>| order.get(depth) == Some(&column) && order[..depth].iter().all(is_bound);
        let (is_last, is_packed) =
            (depth + 1 == self.columns.len(), self.packing.is_some_and(|packing| packing.0 == column));
        match self.version {
            Version::Delta if is_packed && !is_last => TRANSPOSED_ROW * self.delta_rows,
            Version::Delta => 0.0,
            _ if self.orders.iter().any(fits) => 0.0,
            Version::Known if is_packed && !is_last || !is_packed && is_last => {
                TRANSPOSED_ROW * (weight * self.all_rows + self.delta_rows)
            }
            Version::Known => 0.0,
            // Sets that stay whole are copied a word at a time.
            Version::Whole if is_packed && is_last => {
                INDEX_ROW * weight * self.all_rows * self.words_for_a_value(column)
            }
            Version::Whole if !is_packed && !is_last && self.packs_an_open_column(bound) => 0.0,
            Version::Whole => INDEX_ROW * weight * self.all_rows,
        }
    }
}

impl Problem<'_> {
    /// Marks `variable` as bound, where it had `candidates` values for each row out of `domain`. The scan
    /// `driver` gave them.
    fn apply_scans(&self, state: &mut State, variable: Variable, driver: Option<usize>, domain: f64) {
        for &place in &self.mentions[variable].0 {
            let scan = &self.scans[place];
            let (fanout, distinct, column) = scan.fanout(variable, &state.bound);
            if driver != Some(place) {
                state.filter_by(fanout / distinct.max(domain));
            }
            let index_cost =
                if state.paid[place] { 0.0 } else { scan.index_cost(column, &state.bound, self.index_weight) };
            state.setup += index_cost;
            state.paid[place] |= index_cost > 0.0;
        }
        state.bound[variable] = true;
    }

    pub fn bind(&self, state: &mut State, variable: Variable) {
        let sources = &self.mentions[variable].0;
        let fanouts = sources.iter().map(|&place| (self.scans[place].fanout(variable, &state.bound), place));
        let ((mut fanout, domain, column), driver) =
            fanouts.min_by(|a, b| a.0.0.total_cmp(&b.0.0)).expect("an atom has it");
        if matches!(self.purpose, Purpose::Extreme(target) if target == variable) {
            fanout = fanout.min(2.0);
        }
        let words = state.rows * (fanout * self.scans[driver].words_for_a_value(column)).max(1.0);
        let (before, sources) = (state.rows, sources.len() as f64);
        state.cost += before * sources + words * (sources - 0.7);
        state.rows *= fanout;
        self.apply_scans(state, variable, Some(driver), domain);
        state.moves.push(Move::Bind(variable));
        let values = state.rows;
        self.settle(state);
        let is_last = matches!(state.moves.last(), Some(Move::Bind(_)))
            && (0..state.bound.len()).all(|other| state.bound[other] || !self.is_mentioned(other));
        match self.purpose {
            Purpose::Emit(head, member)
                if is_last && member.map_or(head.contains(&variable), |member| member == variable) =>
            {
                state.keys.get_or_insert(before);
                state.rows = values.min(words);
            }
            Purpose::Total if is_last => state.rows = values.min(words),
            _ => state.cost += values * sources,
        }
        self.note_key(state);
    }

    pub fn note_key(&self, state: &mut State) {
        if let Purpose::Emit(head, member) = self.purpose {
            let open = head.iter().filter(|&&variable| !state.bound[variable] && Some(variable) != member).count();
            if open <= usize::from(member.is_none()) {
                state.keys.get_or_insert(state.rows);
            }
        }
    }

    pub fn score(&self, state: &State) -> f64 {
        let is_avoided = !self.avoided.is_empty() && self.avoided.contains(&opening(&state.moves));
        if is_avoided { f64::MAX } else { state.setup + state.running_cost() }
    }

    /// Whether the check can run, and if so what it binds.
    pub fn readiness(&self, check: &Check<'_>, bound: &[bool]) -> Option<Option<Variable>> {
        if let Test::Compare(Comparison::Equal, left, right) = *check.test
            && bound[left] != bound[right]
        {
            let open = if bound[left] { right } else { left };
            // 0.0 equals -0.0, which an index would not find.
            return (!self.registers[open].kind.is_float() || self.mentions[open].0.is_empty()).then_some(Some(open));
        }
        let is_ready = check.inputs.iter().all(|&input| bound[input]);
        is_ready.then(|| check.test.outputs().first().copied().filter(|&result| !bound[result]))
    }

    /// Runs every check that can run and gives at most one row, the cheap ones first.
    pub fn settle(&self, state: &mut State) {
        loop {
            let waiting =
                self.checks.iter().enumerate().filter(|(place, check)| !(state.done[*place] || check.can_fail));
            let ready = waiting.filter_map(|(place, check)| Some((place, self.readiness(check, &state.bound)?)));
            let single = ready.filter(|&(place, binds)| binds.is_none() || !is_range(&self.checks[place].test));
            let Some((place, binds)) = single.min_by_key(|&(place, _)| price(&self.checks[place].test) as u32) else {
                return;
            };
            self.apply(state, place, binds);
        }
    }

    pub fn apply(&self, state: &mut State, place: usize, binds: Option<Variable>) {
        let check = &self.checks[place];
        state.done[place] = true;
        if check.is_inverse && binds.is_none() {
            return;
        }
        state.moves.push(Move::Apply(place, binds));
        state.cost += state.rows * price(&check.test);
        match (binds, &*check.test) {
            (Some(variable), test) => {
                state.rows *= if is_range(test) { 100.0 } else { 1.0 };
                self.apply_scans(state, variable, None, 1.0);
            }
            (None, Test::Compare(Comparison::NotEqual, ..)) => {}
            (None, Test::Absent(_)) => state.filter_by(0.6),
            (None, _) => state.filter_by(0.2),
        }
    }
}

fn is_range(test: &Test) -> bool {
    matches!(test, Test::Compute(computation) if computation.function == Function::Range)
}

fn price(test: &Test) -> f64 {
    match test {
        Test::Present(_) | Test::Compare(..) => 0.5,
        Test::Compute(it)
            if matches!(it.function, Function::Match | Function::MatchGroup | Function::Cat | Function::Substring) =>
        {
            8.0
        }
        Test::Compute(_) => 1.0,
        Test::Absent(_) => 2.0,
        Test::Aggregate(_) => AGGREGATE,
    }
}
