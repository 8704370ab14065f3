//! The calls that a field's value speaks against. That a call was never seen there is not enough.

use std::collections::{BTreeMap, BTreeSet};

use super::evidence::{Evidence, Name, Use, name_of};
use super::model::{Abstract, Omission};
use super::naming;
use super::relevance::{Basis, Column, RARE};

pub type Names = BTreeSet<Name>;
/// Whether an explanation rests on something other than a flag, and how often objects had the values that it blames.
pub type Cost = (bool, u64);

/// What a part's own protocol says of a value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Meaning {
    Plain,
    /// A state of a mined part.
    Part,
    ClosedPart,
    /// The stream is closed.
    Closed,
    /// The collection has an iterator.
    Iterated {
        is_changed: bool,
    },
    /// A state of the user's own specification.
    Specified,
}

/// What the calls of one name did to a field.
struct Habit {
    /// By value, how many began there.
    at: Vec<u64>,
    /// How many left it as it was.
    staying: u64,
    is_work: bool,
    is_closing: bool,
}

impl Habit {
    fn count(&self) -> u64 {
        self.at.iter().sum()
    }
}

type Habits = BTreeMap<Name, Habit>;

pub struct Field<'f> {
    pub evidence: &'f Evidence<'f>,
    pub column: &'f Column,
    /// By value.
    pub meanings: Vec<Meaning>,
}

impl Field<'_> {
    fn step(&self, call: &Use) -> (usize, usize) {
        (self.column.of_state[call.from], self.column.of_state[call.to])
    }

    fn changes(&self) -> impl Iterator<Item = &Use> + Clone {
        self.evidence.calls().filter(|it| self.step(it).0 != self.step(it).1)
    }

    fn is_closed(&self, value: usize) -> bool {
        matches!(self.meanings[value], Meaning::Closed | Meaning::ClosedPart)
    }

    /// The column with the values that make a difference, and by each of those what it bans. Of the fields that
    /// explain a call's refusals, only the `cheapest` ban it.
    pub fn judge(
        &self,
        basis: Basis,
        cheapest: &BTreeMap<Name, Cost>,
    ) -> Result<(Column, Option<Vec<Names>>), Omission> {
        let (column, values, changes) = (self.column, 0..self.column.values.len(), self.changes());
        let habits = self.habits();
        let mut bans = self.refused(&habits);
        let costs = self.explanations();
        bans.iter_mut().for_each(|names| names.retain(|name| costs.get(name) == cheapest.get(name)));
        let related = &self.evidence.builder.related_results;
        let hands_out = changes.clone().any(|it| related.iter().any(|result| result.0 == it.call.signature));
        // A specification says by itself which states matter. One about iterators does if the object hands those out.
        let matters = |value: usize| match self.meanings[value] {
            Meaning::Iterated { .. } => hands_out,
            meaning => meaning == Meaning::Specified || self.is_closed(value),
        };
        let is_mined = self.meanings.iter().any(|it| matches!(it, Meaning::Part | Meaning::ClosedPart));
        if changes.clone().next().is_none() {
            return Err(Omission::Setting);
        } else if bans.iter().any(|names| !names.is_empty()) {
            // It makes states, whoever changes it.
        } else if is_mined
            && changes.clone().map(|it| 2 * it.pure).sum::<u64>() > changes.clone().map(|it| it.count).sum()
        {
            return Err(Omission::Shared);
        } else if changes.clone().all(|it| it.is_setting) {
            return Err(Omission::Setting);
        } else if !values.clone().any(matters) && changes.clone().all(|it| it.is_reading || it.is_setting) {
            return Err(Omission::Getter);
        }
        if basis == Basis::Seen {
            return Ok((column.clone(), None));
        }
        for value in values.clone() {
            bans[value].extend(self.avoided(value, &habits, basis, hands_out));
        }
        if basis == Basis::Many && bans.iter().any(|names| !names.is_empty()) {
            self.ban_switches(&habits, &mut bans);
        }
        let apart: Vec<bool> = values.map(|value| matters(value) || !bans[value].is_empty()).collect();
        let merged = column.merged(&apart);
        let mut by_value = vec![Names::new(); merged.values.len()];
        for state in 1..column.of_state.len() {
            by_value[merged.of_state[state]].clone_from(&bans[column.of_state[state]]);
        }
        if merged.values.len() > 1 { Ok((merged, Some(by_value))) } else { Err(Omission::NoEffect) }
    }

    /// Other values are often just the first that a field has, when a test tries bad arguments.
    fn is_flag(&self, value: usize) -> bool {
        matches!(self.column.values[value], Abstract::True | Abstract::False | Abstract::Constant(_))
            || self.is_closed(value)
    }

    /// For each call whose refusals the field explains, how much that assumes.
    pub fn explanations(&self) -> BTreeMap<Name, Cost> {
        let (habits, mut costs) = (self.habits(), BTreeMap::<Name, Cost>::new());
        for (value, names) in self.refused(&habits).into_iter().enumerate() {
            for name in names {
                let cost = costs.entry(name).or_default();
                *cost = (cost.0 || !self.is_flag(value), cost.1 + self.visits(value));
            }
        }
        costs
    }

    /// What is done to an object after `close` says nothing of its fields.
    fn habits(&self) -> Habits {
        let mut habits = Habits::new();
        for call in self.evidence.calls().filter(|it| !self.evidence.closed[it.from]) {
            let (at, (from, to)) = (vec![0; self.column.values.len()], self.step(call));
            let new = Habit { at, staying: 0, is_work: false, is_closing: call.is_closing };
            let habit = habits.entry(call.name).or_insert(new);
            habit.at[from] += call.count;
            habit.staying += if from == to { call.count } else { 0 };
            habit.is_work |= call.is_work();
        }
        habits
    }

    /// By value, the calls that only throw there and work at another, if that explains most of their throwing.
    fn refused(&self, habits: &Habits) -> Vec<Names> {
        let (builder, values) = (self.evidence.builder, &self.column.values);
        let mut counts: BTreeMap<Name, Vec<u64>> = BTreeMap::new();
        for (&(state, call), refusals) in builder.refusals.iter().filter(|it| !self.evidence.closed[it.0.0 as usize]) {
            let value = self.column.of_state[state as usize];
            counts.entry(name_of(builder, call)).or_insert_with(|| vec![0; values.len()])[value] +=
                if self.is_flag(value) { refusals.all } else { refusals.sure };
        }
        let mut bans = vec![Names::new(); values.len()];
        for (name, counts) in counts {
            let Some(habit) = habits.get(&name) else { continue };
            let refusing = Vec::from_iter((0..values.len()).filter(|&value| habit.at[value] == 0 && counts[value] > 0));
            if 2 * refusing.iter().map(|&value| counts[value]).sum::<u64>() > counts.iter().sum() {
                refusing.into_iter().for_each(|value| _ = bans[value].insert(name));
            }
        }
        bans
    }

    /// How often an object that is not closed came to have the value.
    fn visits(&self, value: usize) -> u64 {
        let enters = |it: &&Use| self.step(it).1 == value && (it.from == 0 || self.step(it).0 != value);
        self.evidence.uses.iter().filter(enters).filter(|it| !self.evidence.closed[it.to]).map(|it| it.count).sum()
    }

    /// So many make a habit.
    fn many(&self) -> u64 {
        (self.evidence.objects / RARE).max(3)
    }

    /// The calls that were never made at the value, and not by chance.
    fn avoided(&self, value: usize, habits: &Habits, basis: Basis, hands_out: bool) -> Names {
        let unseen = habits.iter().filter(|(_, habit)| habit.at[value] == 0 && !habit.is_closing);
        // A call that works until it has led here, as `read` does to the end, may well be made again.
        let leading = Names::from_iter(self.changes().filter(|it| self.step(it).1 == value).map(|it| it.name));
        let runs_out =
            |name: &Name, habit: &Habit| habit.staying > 0 && leading.contains(name) && !naming::takes(name.1);
        let unseen =
            unseen.filter(|(name, habit)| self.meanings[value] == Meaning::Specified || !runs_out(name, habit));
        let those = |fits: &dyn Fn(Name, &Habit) -> bool| {
            Names::from_iter(unseen.clone().filter(|(name, habit)| fits(**name, habit)).map(|it| *it.0))
        };
        let has_null = self.column.values.contains(&Abstract::Null);
        let is_cleared = || self.changes().any(|it| !it.is_closing && *self.column.at(it.to) == Abstract::Null);
        match (self.meanings[value], &self.column.values[value]) {
            _ if self.visits(value) == 0 => Names::new(),
            (Meaning::Specified, _) => those(&|_, _| true),
            (Meaning::Iterated { is_changed }, _) => those(&|name, _| hands_out && is_changed && name.0.is_some()),
            // A part that is closed does no more work for the whole.
            (Meaning::Closed | Meaning::ClosedPart, _) => those(&|_, habit| habit.is_work && habit.staying > 0),
            // A number mostly counts the work.
            (_, Abstract::Zero) if basis == Basis::Few => those(&|name, _| naming::takes(name.1)),
            (_, shown) if shown.is_number() => Names::new(),
            (Meaning::Part, _) | (_, Abstract::True | Abstract::False | Abstract::Constant(_))
                if basis == Basis::Few =>
            {
                those(&|_, habit| habit.is_work)
            }
            (_, Abstract::Null) if basis == Basis::Few && !self.is_lazy(value, habits) => those(&|_, it| it.is_work),
            _ if basis == Basis::Few => {
                those(&|_, habit| has_null && habit.is_work && habit.staying == 0 && habit.at[0] > 0 && is_cleared())
            }
            _ => {
                // No work is done here, although many objects come, and they keep working elsewhere.
                let workers = habits.values().filter(|habit| habit.is_work && habit.staying > 0);
                let is_idle = workers.clone().all(|habit| habit.at[value] == 0)
                    && self.visits(value).min(workers.map(|habit| habit.staying).sum()) >= self.many();
                those(&|_, habit| is_idle && habit.is_work && habit.staying > 0)
            }
        }
    }

    /// Whether a call that works at other values also leads away from this one, as one that fills a cache does.
    fn is_lazy(&self, value: usize, habits: &Habits) -> bool {
        let is_worker = |name| habits.get(name).is_some_and(|habit| habit.is_work && habit.staying > 0);
        self.changes().any(|it| self.step(it).0 == value && is_worker(&it.name))
    }

    /// A method such as `start`, which always changes the field and is the only one to give it that value, is
    /// allowed only where it was seen.
    fn ban_switches(&self, habits: &Habits, bans: &mut [Names]) {
        let visited = Vec::from_iter((0..bans.len()).filter(|&value| self.visits(value) >= self.many()));
        for (&name, habit) in habits.iter().filter(|(_, it)| it.is_work && it.staying == 0 && it.count() >= self.many())
        {
            let steps: BTreeSet<_> = self.changes().filter(|it| it.name == name).map(|it| self.step(it)).collect();
            let has_rival = self.changes().any(|it| it.name != name && it.is_work() && steps.contains(&self.step(it)));
            let unseen =
                visited.iter().filter(|&&value| habit.at[value] == 0 && !self.column.values[value].is_number());
            unseen.filter(|_| !has_rival && name.0.is_none()).for_each(|&value| _ = bans[value].insert(name));
        }
    }
}
