//! Users' rows about libraries, such as `library.flow(...)`, which join the built-in rows of the same name.

use std::fmt::Write;
use std::sync::Arc;

use itertools::Itertools;
use regex::Regex;

use super::rules::built_in;
use crate::datalog::ast::{Atom, Declaration, TermKind};
use crate::datalog::{Engine, Origin};
use crate::diagnostic::{Result, Source};

const MODULE: &str = "java.library";
const PREFIX: &str = "library.";
const OPERANDS: [&str; 5] = ["this", "result", "last", "any", "unknown"];

/// Gives the built-in module a clause for each kind of row in each module of the user's.
pub fn link(engine: &mut Engine) -> Result<()> {
    let (library, mut links) = (built_in(MODULE).expect("it is embedded"), String::new());
    for (name, _) in engine.modules().filter(|&(_, origin)| origin == Origin::User) {
        let module = engine.module(name)?;
        // The roles of a pattern named `library` are written alike.
        if module.patterns.iter().any(|pattern| pattern.name.text == "library") {
            continue;
        }
        let heads = module.clauses.iter().flat_map(|clause| &clause.heads);
        let rows = heads.filter(|head| head.relation.text.starts_with(PREFIX)).collect_vec();
        for row in &rows {
            check(row, &engine.module(MODULE)?.declarations, &module.source)?;
        }
        // A rule cannot name any other module.
        let is_word = name.starts_with(|first: char| first.is_alphabetic() || first == '_')
            && name.chars().all(|character| character.is_alphanumeric() || character == '_');
        if let Some(row) = rows.first().filter(|_| !is_word) {
            let message = "the name of a file with rows must start with a letter";
            return Err(module.source.error("library-row", row.span, message));
        }
        for row in rows.iter().unique_by(|row| &row.relation.text) {
            let (relation, cells) =
                (&row.relation.text, (0..row.arguments.len()).map(|at| format!("c{at}")).join(", "));
            _ = writeln!(links, "{relation}({cells}) :- {name}.{relation}({cells}).");
        }
    }
    let text = library.text.clone() + &links;
    if engine.source(MODULE).is_some_and(|current| current.text == text) {
        return Ok(());
    }
    engine.add_module(MODULE, Source::new(&library.name, text), Origin::Library)
}

fn check(row: &Atom, kinds: &[Declaration], source: &Arc<Source>) -> Result<()> {
    let (name, error) = (&row.relation.text, |span, message: String| source.error("library-row", span, message));
    let Some(kind) = kinds.iter().find(|kind| kind.name.text == *name) else {
        let known = kinds.iter().map(|kind| kind.name.text.as_str());
        return Err(error(row.relation.span, format!("`{name}` is no kind of row")).suggest(name, known));
    };
    let columns = kind.columns.iter().map(|column| column.name.text.as_str()).collect_vec();
    if columns.len() != row.arguments.len() {
        return Err(error(row.span, format!("the columns are `{name}({})`", columns.join(", "))));
    }
    for (column, cell) in columns.into_iter().zip(&row.arguments) {
        let fault = match (column, &cell.kind) {
            (_, TermKind::Integer(_) | TermKind::Unsigned(_) | TermKind::Float(_)) => {
                Some("every cell of a row is a text, in quotes".into())
            }
            ("methods" | "callees" | "names" | "packages", TermKind::Text(text)) => {
                Regex::new(text).is_err().then(|| format!("`{text}` is no regular expression"))
            }
            ("from" | "to" | "path", TermKind::Text(text)) => operand_fault(text.split('.').next().unwrap_or_default()),
            ("operand" | "function", TermKind::Text(text)) => operand_fault(text),
            _ => None,
        };
        fault.map_or(Ok(()), |message| Err(error(cell.span, message)))?;
    }
    Ok(())
}

fn operand_fault(operand: &str) -> Option<String> {
    let is_known = OPERANDS.contains(&operand) || operand.parse::<u8>().is_ok_and(|index| index.to_string() == operand);
    (!is_known)
        .then(|| format!("`{operand}` is no operand: write an argument's number, or `{}`", OPERANDS.join("`, `")))
}
