//! The step that runs an aggregate, a negation or a side condition, and remembers what was costly to find.

use super::machine::Machine;
use super::totals::{Accumulator, Key, Listing};
use crate::datalog::ast::Aggregator;
use crate::datalog::plan::{Outcome, Ranged, Subquery};
use crate::datalog::rule::Variable;
use crate::relation::Value;

/// A subquery that took this many values is worth remembering.
const MEMO_TICKS: u64 = if cfg!(test) { 1 } else { 32 };
const MEMO_LIMIT: usize = 1 << 18;
/// A group is listed after so many costly aggregates over its ranges.
const COSTLY_RANGES: usize = if cfg!(test) { 1 } else { 12 };

impl Machine<'_, '_> {
    fn values(&self, variables: &[Variable]) -> Key {
        variables.iter().map(|&variable| self.registers[variable]).collect()
    }

    pub fn subquery(&mut self, subquery: &Subquery) -> bool {
        let results = &self.memos[subquery.number].results;
        let remembered =
            if results.is_empty() { None } else { results.get(&self.values(&subquery.parameters)).copied() };
        let result = remembered.unwrap_or_else(|| {
            let (before, outer) = (self.ticks, std::mem::take(&mut self.accumulator));
            match &subquery.ranged {
                Some(ranged) => self.accumulate_range(subquery, ranged),
                None => drop(self.run(&subquery.steps)),
            }
            let total = std::mem::replace(&mut self.accumulator, outer);
            let result = self.result(subquery, total);
            if self.ticks - before >= MEMO_TICKS {
                let (key, results) = (self.values(&subquery.parameters), &mut self.memos[subquery.number].results);
                if results.len() >= MEMO_LIMIT {
                    results.clear();
                }
                results.insert(key, result);
            }
            result
        });
        result.filter(|_| self.halt.is_none()).is_some_and(|result| match subquery.outcome {
            Outcome::MustHold(wanted) => (result != 0) == wanted,
            Outcome::Equals(variable) => self.registers[variable] == result,
            Outcome::Binds(variable) => {
                self.registers[variable] = result;
                true
            }
        })
    }

    fn accumulate_range(&mut self, subquery: &Subquery, ranged: &Ranged) {
        self.run(&ranged.prelude);
        if std::mem::take(&mut self.accumulator).count == 0 {
            return;
        }
        let (group, before) = (self.values(&ranged.group), self.ticks);
        if let Some((_, Some(listing))) = self.memos[subquery.number].groups.get(&group) {
            self.accumulator = listing.total(subquery.aggregator, ranged, &self.registers);
        } else if !self.run(&subquery.steps) && self.ticks - before >= MEMO_TICKS {
            let (costly, _) = self.memos[subquery.number].groups.entry(group.clone()).or_default();
            *costly += 1;
            if *costly == COSTLY_RANGES {
                let outer = std::mem::take(&mut self.listed);
                self.run(&ranged.listing);
                let listing = Listing::new(std::mem::replace(&mut self.listed, outer), subquery.aggregator, ranged);
                self.memos[subquery.number].groups.insert(group, (0, Some(listing)));
            }
        }
    }

    fn result(&mut self, subquery: &Subquery, total: Accumulator) -> Option<Value> {
        let Accumulator { count, extreme, sum, whole_sum } = total;
        let (Outcome::Binds(result) | Outcome::Equals(result)) = subquery.outcome else { return Some(count as Value) };
        let total = || sum + whole_sum as f64;
        match subquery.aggregator {
            Aggregator::Sum if self.rule.follows_souffle && !self.rule.registers[result].kind.is_float() => {
                Some(self.rule.registers[result].kind.of_whole(whole_sum))
            }
            Aggregator::Sum => self.narrow(result, total()),
            Aggregator::Count | Aggregator::Any => self.narrow(result, count as f64),
            _ if count == 0 => None,
            Aggregator::Mean => self.narrow(result, total() / count as f64),
            Aggregator::Min | Aggregator::Max => Some(extreme),
        }
    }
}
