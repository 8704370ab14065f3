//! Output files, sorted.

use std::io::{self, Write};

use flate2::write::GzEncoder;
use rayon::slice::ParallelSliceMut;
use rustc_hash::FxHashMap;

use super::files::{Channel, File, Form};
use super::values::{cell_text, push_json};
use crate::datalog::catalog::Predicate;
use crate::datalog::store::{Relation, sort_rows};
use crate::relation::{Kind, Value};
use crate::symbol::Symbol;

const SIGN: u32 = 1 << 31;

pub fn output(out: &mut dyn Write, file: &File, predicate: &Predicate, relation: &Relation) -> io::Result<()> {
    if !file.is_compressed || matches!(file.channel, Channel::Stream) {
        return plain(out, file, predicate, relation);
    }
    let mut packed = io::BufWriter::new(GzEncoder::new(out, Default::default()));
    plain(&mut packed, file, predicate, relation)?;
    packed.into_inner()?.try_finish()
}

fn plain(out: &mut dyn Write, file: &File, predicate: &Predicate, relation: &Relation) -> io::Result<()> {
    let (fields, is_framed) = (predicate.fields(), matches!(file.channel, Channel::Stream));
    let kinds: Vec<Kind> = fields.iter().map(|field| field.1.kind).collect();
    if file.form != Form::Delimited {
        let (mut text, mut separator) = (String::new(), "");
        out.write_all(b"[")?;
        in_order(relation, &kinds, &mut |row| {
            text.replace_range(.., std::mem::replace(&mut separator, ",\n"));
            push_json(&mut text, row, &fields, file.form == Form::JsonObjects);
            out.write_all(text.as_bytes())
        })?;
        return out.write_all(b"]\n");
    }
    let rule = if is_framed { "===============\n" } else { "" };
    if is_framed {
        writeln!(out, "---------------\n{}", predicate.info.name)?;
    }
    if file.has_header {
        writeln!(out, "{}", Vec::from_iter(fields.iter().map(|field| field.0.as_str())).join(&file.delimiter))?;
    }
    out.write_all(rule.as_bytes())?;
    let mut line = Vec::new();
    in_order(relation, &kinds, &mut |row| {
        line.clear();
        for (place, (&value, &kind)) in row.iter().zip(&kinds).enumerate() {
            line.extend_from_slice(if place == 0 { b"" } else { file.delimiter.as_bytes() });
            match kind {
                Kind::Symbol if !file.is_quoted => line.extend_from_slice(Symbol::from_id(value).as_str().as_bytes()),
                Kind::Number => write!(line, "{}", value as i32)?,
                _ => line.extend(cell_text(kind, value, file.is_quoted).bytes()),
            }
        }
        line.extend_from_slice(if row.is_empty() { b"()\n" } else { b"\n" });
        out.write_all(&line)
    })?;
    out.write_all(rule.as_bytes())
}

/// Sorts by keys that order as unsigned numbers do, which is far quicker than comparing texts row by row.
fn in_order(relation: &Relation, kinds: &[Kind], visit: &mut dyn FnMut(&[Value]) -> io::Result<()>) -> io::Result<()> {
    if kinds.is_empty() {
        return if relation.size() > 0 { visit(&[]) } else { Ok(()) };
    }
    let (mut keys, width) = (Vec::with_capacity(relation.size() * kinds.len()), kinds.len());
    relation.each_row(|row| keys.extend(row));
    // For each column that is no plain integer, its values by their ranks.
    let mut ranked: Vec<Vec<Value>> = vec![Vec::new(); width];
    for (column, (&kind, values)) in kinds.iter().zip(&mut ranked).enumerate() {
        let mut ranks = FxHashMap::<Value, u32>::default();
        if !matches!(kind, Kind::Number | Kind::Unsigned) {
            keys.iter().skip(column).step_by(width).for_each(|&cell| _ = ranks.insert(cell, 0));
            values.extend(ranks.keys());
            values.par_sort_unstable_by(|&left, &right| kind.compare(left, right));
            ranks.extend(values.iter().copied().zip(0..));
        }
        for cell in keys.iter_mut().skip(column).step_by(width) {
            *cell = if kind == Kind::Number { *cell ^ SIGN } else { ranks.get(cell).copied().unwrap_or(*cell) };
        }
    }
    sort_rows(&mut keys, width, width);
    keys.chunks_exact_mut(width).try_for_each(|row| {
        for ((cell, &kind), values) in row.iter_mut().zip(kinds).zip(&ranked) {
            *cell =
                if kind == Kind::Number { *cell ^ SIGN } else { values.get(*cell as usize).copied().unwrap_or(*cell) };
        }
        visit(row)
    })
}
