//! The running total of an aggregate, and sorted listings that give the total of any range.

use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::datalog::ast::{Aggregator, Comparison};
use crate::datalog::plan::Ranged;
use crate::relation::{Kind, Value};

/// How many totals of a listing make one of the next level.
const FAN_OUT: usize = if cfg!(test) { 2 } else { 8 };

pub type Key = SmallVec<[Value; 4]>;

#[derive(Clone, Copy, Default)]
pub struct Accumulator {
    pub count: u64,
    pub extreme: Value,
    /// Wider than a float, so that the order of the terms does not show.
    pub sum: f64,
    pub whole_sum: i128,
}

#[derive(Default)]
pub struct Memo {
    pub results: FxHashMap<Key, Option<Value>>,
    /// By [`Ranged::group`]: how many of its aggregates were costly, and from some point on its listing.
    pub groups: FxHashMap<Key, (usize, Option<Listing>)>,
}

pub struct Listing {
    /// The values of the ranged variable, in order, each with that of the target.
    rows: Vec<(Value, Value)>,
    /// The totals of runs of rows, then of runs of those, and so on.
    levels: Vec<Vec<Accumulator>>,
}

impl Accumulator {
    #[inline]
    pub fn add(&mut self, aggregator: Aggregator, target: Option<(Kind, Value)>) {
        let mut one = Self { count: 1, ..Self::default() };
        match target {
            None => {}
            Some((_, value)) if matches!(aggregator, Aggregator::Min | Aggregator::Max) => one.extreme = value,
            Some((kind, value)) if kind.is_float() => one.sum = kind.real(value),
            Some((kind, value)) => one.whole_sum = kind.whole(value),
        }
        self.merge(aggregator, target.map(|target| target.0), &one);
    }

    #[inline]
    fn merge(&mut self, aggregator: Aggregator, kind: Option<Kind>, other: &Self) {
        let is_better = |kind: Kind| match aggregator {
            Aggregator::Min => kind.compare(other.extreme, self.extreme).is_lt(),
            Aggregator::Max => kind.compare(other.extreme, self.extreme).is_gt(),
            _ => false,
        };
        if self.count == 0 || kind.is_some_and(is_better) {
            self.extreme = other.extreme;
        }
        self.count += other.count;
        self.sum += other.sum;
        self.whole_sum += other.whole_sum;
    }
}

impl Listing {
    pub fn new(mut rows: Vec<(Value, Value)>, aggregator: Aggregator, ranged: &Ranged) -> Self {
        // NaN is in no range.
        rows.retain(|row| Comparison::Equal.holds(ranged.kind, row.0, row.0));
        rows.sort_unstable_by(|left, right| ranged.kind.compare(left.0, right.0));
        let (mut length, mut listing) = (rows.len(), Self { rows, levels: Vec::new() });
        while length >= FAN_OUT {
            length /= FAN_OUT;
            let total_of = |run: usize| {
                let (mut total, places) = (Accumulator::default(), run * FAN_OUT..(run + 1) * FAN_OUT);
                listing.add(listing.levels.len(), places, aggregator, ranged, &mut total);
                total
            };
            listing.levels.push((0..length).map(total_of).collect());
        }
        listing
    }

    /// Level 0 is the rows.
    fn add(&self, level: usize, places: Range<usize>, aggregator: Aggregator, ranged: &Ranged, to: &mut Accumulator) {
        match level.checked_sub(1) {
            None => {
                self.rows[places].iter().for_each(|row| to.add(aggregator, ranged.target.map(|kind| (kind, row.1))))
            }
            Some(level) => {
                self.levels[level][places].iter().for_each(|total| to.merge(aggregator, ranged.target, total))
            }
        }
    }

    pub fn total(&self, aggregator: Aggregator, ranged: &Ranged, registers: &[Value]) -> Accumulator {
        let (mut start, mut end, mut total) = (0, self.rows.len(), Accumulator::default());
        for &(comparison, limit) in &ranged.bounds {
            let holds = |row: &(Value, Value)| comparison.holds(ranged.kind, row.0, registers[limit]);
            match comparison {
                Comparison::Less | Comparison::LessOrEqual => end = end.min(self.rows.partition_point(holds)),
                _ => start = start.max(self.rows.partition_point(|row| !holds(row))),
            }
        }
        for level in 0.. {
            let runs = start.div_ceil(FAN_OUT)..end / FAN_OUT;
            if runs.is_empty() {
                self.add(level, start.min(end)..end, aggregator, ranged, &mut total);
                break;
            }
            self.add(level, start..runs.start * FAN_OUT, aggregator, ranged, &mut total);
            self.add(level, runs.end * FAN_OUT..end, aggregator, ranged, &mut total);
            (start, end) = (runs.start, runs.end);
        }
        total
    }
}
