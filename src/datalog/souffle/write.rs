//! Output files, sorted.

use std::io::{self, Write};

use rayon::slice::ParallelSliceMut;
use rustc_hash::FxHashMap;

use super::files::File;
use crate::datalog::info::RelationInfo;
use crate::datalog::store::{Relation, sort_rows};
use crate::relation::{Kind, Value};
use crate::symbol::Symbol;

const SIGN: u32 = 1 << 31;

pub fn plain(out: &mut dyn Write, file: &File, info: &RelationInfo, relation: &Relation) -> io::Result<()> {
    header(out, file, info)?;
    rows(out, file, info, relation)
}

pub fn framed(out: &mut dyn Write, file: &File, info: &RelationInfo, relation: &Relation) -> io::Result<()> {
    writeln!(out, "---------------\n{}", info.name)?;
    header(out, file, info)?;
    writeln!(out, "===============")?;
    rows(out, file, info, relation)?;
    writeln!(out, "===============")
}

fn header(out: &mut dyn Write, file: &File, info: &RelationInfo) -> io::Result<()> {
    let names: Vec<&str> = info.columns.iter().map(|column| column.name.as_str()).collect();
    if file.has_header { writeln!(out, "{}", names.join(&file.delimiter)) } else { Ok(()) }
}

/// Sorts by keys that order as unsigned numbers do, which is far quicker than comparing texts row by row.
fn rows(out: &mut dyn Write, file: &File, info: &RelationInfo, relation: &Relation) -> io::Result<()> {
    let kinds: Vec<Kind> = info.columns.iter().map(|column| column.kind).collect();
    if kinds.is_empty() {
        return if relation.size() > 0 { writeln!(out, "()") } else { Ok(()) };
    }
    let (mut keys, mut ranks, width) = (Vec::new(), FxHashMap::<Value, u32>::default(), kinds.len());
    keys.reserve_exact(relation.size() * width);
    relation.each_row(|row| {
        keys.extend(row);
        ranks.extend(row.iter().zip(&kinds).filter(|cell| *cell.1 == Kind::Symbol).map(|cell| (*cell.0, 0)));
    });
    let mut texts: Vec<(&str, Value)> = ranks.keys().map(|&id| (Symbol::from_id(id).as_str(), id)).collect();
    texts.par_sort_unstable();
    ranks.extend(texts.iter().map(|text| text.1).zip(0..));
    for (cell, kind) in keys.chunks_exact_mut(width).flat_map(|row| row.iter_mut().zip(&kinds)) {
        *cell = match kind {
            Kind::Symbol => ranks[cell],
            Kind::Unsigned => *cell,
            Kind::Float if *cell & SIGN != 0 => !*cell,
            Kind::Number | Kind::Float => *cell ^ SIGN,
        };
    }
    sort_rows(&mut keys, width, width);
    let mut line = Vec::new();
    for row in keys.chunks_exact(width) {
        line.clear();
        for (place, (&key, kind)) in row.iter().zip(&kinds).enumerate() {
            line.extend_from_slice(if place == 0 { b"" } else { file.delimiter.as_bytes() });
            match kind {
                Kind::Symbol if file.is_quoted => write!(line, "\"{}\"", texts[key as usize].0.replace('"', "\"\""))?,
                Kind::Symbol => line.extend_from_slice(texts[key as usize].0.as_bytes()),
                Kind::Unsigned => write!(line, "{key}")?,
                Kind::Number => write!(line, "{}", (key ^ SIGN) as i32)?,
                Kind::Float => {
                    line.extend(nine_digits(f32::from_bits(if key & SIGN == 0 { !key } else { key ^ SIGN })).bytes())
                }
            }
        }
        line.push(b'\n');
        out.write_all(&line)?;
    }
    Ok(())
}

/// As C's `%.9g` writes it.
fn nine_digits(number: f32) -> String {
    let trimmed = |digits: &str| {
        if digits.contains('.') { digits.trim_end_matches('0').trim_end_matches('.') } else { digits }.to_owned()
    };
    let scientific = format!("{number:.8e}");
    let Some((digits, Ok(exponent))) =
        scientific.split_once('e').map(|(digits, exponent)| (digits, exponent.parse::<i32>()))
    else {
        return scientific.to_lowercase();
    };
    if (-4..9).contains(&exponent) {
        trimmed(&format!("{number:.*}", (8 - exponent) as usize))
    } else {
        format!("{}e{exponent:+03}", trimmed(digits))
    }
}
