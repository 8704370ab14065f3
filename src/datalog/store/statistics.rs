//! What the planner knows about a relation, from a sample of its rows.

use super::Growing;
use crate::relation::Value;

const SAMPLE_ROWS: usize = 2048;

pub struct Statistics {
    pub rows: f64,
    /// For each column, about how many values it has. A few very frequent ones lower the estimate, which
    /// rightly makes a join through that column look costlier.
    pub distinct: Vec<f64>,
    /// The column that is stored as sets, and the words that a value takes there.
    pub packing: Option<(usize, f64)>,
    /// Sorted, column by column.
    samples: Vec<Vec<Value>>,
}

/// Ascending row numbers. Even steps would miss the runs in sorted data, so the steps are random.
fn picks(rows: usize) -> impl Iterator<Item = usize> {
    let (mut random, longest) = (fastrand::Rng::with_seed(0), (2 * rows / SAMPLE_ROWS).max(2));
    std::iter::successors(Some(0), move |row| Some(row + random.usize(1..longest))).take_while(move |&row| row < rows)
}

impl Statistics {
    pub fn of_cells(cells: &[Value], arity: usize) -> Self {
        let rows = cells.len() / arity;
        let sample = |column| picks(rows).map(|row| cells[row * arity + column]).collect();
        Self::new(rows, (0..arity).map(sample).collect())
    }

    pub fn of_growing(relation: &Growing) -> Self {
        let rows = relation.len();
        let picks: Vec<usize> = picks(rows).collect();
        let by_shard = relation.map_shards(|mut passed, groups| {
            let (mut picks, mut cells, mut keys) = (&picks[picks.partition_point(|&pick| pick < passed)..], vec![], 0);
            for (key, words) in groups {
                keys += 1;
                for word in words {
                    let end = passed + word.bits.count_ones() as usize;
                    while let Some((pick, later)) = picks.split_first().filter(|(pick, _)| **pick < end) {
                        cells.extend(key.iter().copied().chain(word.values().nth(pick - passed)));
                        picks = later;
                    }
                    passed = end;
                }
            }
            (cells, keys)
        });
        let mut samples = vec![Vec::new(); relation.columns.len()];
        for (&cell, &column) in by_shard.iter().flat_map(|shard| &shard.0).zip(relation.columns.iter().cycle()) {
            samples[column].push(cell);
        }
        let keys = by_shard.iter().map(|shard| shard.1).sum::<usize>() as f64;
        let mut statistics = Self::new(rows, samples);
        if let [key_column, _] = relation.columns[..] {
            statistics.distinct[key_column] = statistics.distinct[key_column].min(keys).max(1.0);
        }
        statistics.packing = Some((relation.set_column(), relation.word_count() as f64 / rows.max(1) as f64));
        statistics
    }

    fn new(rows: usize, mut samples: Vec<Vec<Value>>) -> Self {
        let rows = rows as f64;
        // The first-order jackknife of Haas and Stokes.
        let estimate = |sample: &mut Vec<Value>| {
            sample.sort_unstable();
            let runs = || sample.chunk_by(|left, right| left == right);
            let (size, seen, once) = (sample.len() as f64, runs().count(), runs().filter(|run| run.len() == 1).count());
            (seen as f64 / (1.0 - (1.0 - size / rows) * once as f64 / size)).max(1.0)
        };
        Self { rows, distinct: samples.iter_mut().map(estimate).collect(), packing: None, samples }
    }

    /// The value below which `part` in `of` of the rows lie.
    pub fn quantile(&self, column: usize, part: usize, of: usize) -> Value {
        self.samples[column][self.samples[column].len() * part / of]
    }

    /// The share of the rows that hold `value` in `column`.
    pub fn share_of(&self, column: usize, value: Value) -> f64 {
        let sample = &self.samples[column];
        let hits = sample.partition_point(|&cell| cell <= value) - sample.partition_point(|&cell| cell < value);
        let one_hit = 1.0 / sample.len().max(1) as f64;
        if hits > 1 { hits as f64 * one_hit } else { one_hit.min(1.0 / self.distinct[column]) }
    }
}
