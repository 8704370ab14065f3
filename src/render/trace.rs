//! What a trace holds, and its events as an indented call log.

use std::fmt::Write;

use itertools::Itertools;

use super::table::{Cell, Grid, row};
use super::{printable, short_name};
use crate::trace::{Catalog, ClassId, Datum, Event, Reader, Summary, Value, What};

/// Deeper calls are indented no further.
const INDENT_LIMIT: usize = 40;

pub fn summary(summary: &Summary, reader: &Reader) -> Grid {
    let counts = [
        ("events", reader.events_read()),
        ("calls", summary.calls),
        ("returns", summary.returns),
        ("throws", summary.throws),
        ("writes", summary.writes),
        ("collected", summary.collects),
        ("methods", summary.methods.len() as u64),
        ("threads", reader.catalog().threads.len() as u64),
    ];
    let mut grid = Grid::new(counts.iter().map(|count| count.0).chain(["cut", "most_alive"]));
    let last = [Cell::number(reader.is_cut()), Cell::number(reader.most_alive())];
    grid.push(counts.iter().map(|count| Cell::number(count.1)).chain(last));
    grid
}

pub fn methods(summary: &Summary) -> Grid {
    let mut grid = Grid::new(["calls", "method"]);
    summary.methods.iter().for_each(|&(method, calls)| grid.push(row![calls, method]));
    grid
}

fn value(value: Value, catalog: &Catalog) -> String {
    match value {
        Value::Object(object) => match catalog.text(object) {
            Some(text) => format!("{text:?}"),
            None => format!("{}@{}", short_name(catalog[object.class].name.as_str()), object.id),
        },
        other => Datum::of(other).map(|datum| datum.to_string()).unwrap_or_default(),
    }
}

/// `depth` is how many calls are open around it.
pub fn event(event: &Event, depth: usize) -> String {
    let catalog = event.catalog;
    let shown = |it| value(it, catalog);
    let owner = |object: Option<_>, class: ClassId| match object {
        Some(object) => shown(Value::Object(object)),
        None => short_name(catalog[class].name.as_str()).to_string(),
    };
    let mut text = match event.what {
        What::Call(call) => {
            let (method, args) = (&catalog[call.method], event.args.iter().copied().map(shown).join(", "));
            let receiver = owner(call.receiver, method.class);
            match method.is_constructor {
                true if call.constructs => format!("new {receiver}({args})"),
                true => format!("{}.<init>({args})", owner(None, method.class)),
                false => format!("{receiver}.{}({args})", method.simple_name),
            }
        }
        What::Return(_, result) => format!("return {}", shown(result)),
        What::Throw(_, exception) => format!("throw {}", exception.map(Value::Object).map(shown).unwrap_or_default()),
        What::Write(write) => {
            let field = &catalog[write.field];
            format!("{}.{} = {}", owner(write.target, field.class), field.simple_name, shown(write.value))
        }
        What::Collect(object) => format!("collected {}", shown(Value::Object(object))),
    };
    let caller = event.caller();
    if let (What::Call(_) | What::Write(_), Some(method), 1..) = (event.what, caller.method, caller.line) {
        let file = catalog[catalog[method].class].file.map_or("line", |file| file.as_str());
        let _ = write!(text, "  ({}:{})", file.rsplit('/').next().unwrap_or(file), caller.line);
    }
    let (thread, indent) = (catalog[event.thread].name, "  ".repeat(depth.min(INDENT_LIMIT)));
    printable(format!("{:>6}  {thread}  {indent}{text}", event.index).trim_end()).into_owned()
}
