//! Sorting rows that are stored one after another.

/// Below this many rows, comparing is quicker than counting.
const RADIX_THRESHOLD: usize = 96;
const DIGIT_BITS: u32 = 11;

/// The bytes of so many word rows of a relation with `arity` columns, and of the copy that sorting them needs.
pub fn sorting_space(rows: usize, arity: usize) -> usize {
    2 * size_of::<u32>() * rows * (arity + 1)
}

/// Sorts rows of `width` cells by the first `keys` of them.
pub fn sort_rows(cells: &mut Vec<u32>, width: usize, keys: usize) {
    match width {
        1 => sort_fixed::<1>(cells, keys),
        2 => sort_fixed::<2>(cells, keys),
        3 => sort_fixed::<3>(cells, keys),
        4 => sort_fixed::<4>(cells, keys),
        5 => sort_fixed::<5>(cells, keys),
        6 => sort_fixed::<6>(cells, keys),
        _ => {
            let mut rows: Vec<&[u32]> = cells.chunks_exact(width).collect();
            rows.sort_unstable();
            *cells = rows.concat();
        }
    }
}

fn sort_fixed<const WIDTH: usize>(cells: &mut [u32], keys: usize) {
    sort_from(cells.as_chunks_mut::<WIDTH>().0, 0, keys, &mut Vec::new());
}

/// Sorts rows that are equal before `column`.
fn sort_from<const WIDTH: usize>(rows: &mut [[u32; WIDTH]], column: usize, keys: usize, spare: &mut Vec<[u32; WIDTH]>) {
    assert!(column < WIDTH);
    if !rows.is_sorted_by_key(|row| row[column]) {
        if rows.len() < RADIX_THRESHOLD {
            rows.sort_unstable_by_key(|row| row[column]);
        } else {
            sort_by_digits(rows, column, spare);
        }
    }
    if column + 1 < keys {
        for run in rows.chunk_by_mut(|left, right| left[column] == right[column]).filter(|run| run.len() > 1) {
            sort_from(run, column + 1, keys, spare);
        }
    }
}

fn sort_by_digits<const WIDTH: usize>(rows: &mut [[u32; WIDTH]], column: usize, spare: &mut Vec<[u32; WIDTH]>) {
    let (low, high) = rows.iter().fold((u32::MAX, 0), |(low, high), row| (low.min(row[column]), high.max(row[column])));
    let bits = 32 - (high - low).leading_zeros();
    let passes = bits.div_ceil(DIGIT_BITS.min(rows.len().ilog2()));
    let digit_bits = bits.div_ceil(passes);
    if spare.len() < rows.len() {
        spare.resize(rows.len(), [0; WIDTH]);
    }
    let (mut to, mut from) = (&mut spare[..rows.len()], rows);
    let mut places = vec![0; 1 << digit_bits];
    for pass in 0..passes {
        let digit =
            |row: &[u32; WIDTH]| (((row[column] - low) >> (pass * digit_bits)) & ((1 << digit_bits) - 1)) as usize;
        crate::limits::checkpoint();
        places.fill(0);
        from.iter().for_each(|row| places[digit(row)] += 1);
        places.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
        for row in from.iter() {
            let place = &mut places[digit(row)];
            to[*place] = *row;
            *place += 1;
        }
        std::mem::swap(&mut from, &mut to);
    }
    if passes % 2 == 1 {
        to.copy_from_slice(from);
    }
}
