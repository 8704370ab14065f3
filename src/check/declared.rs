//! The violations that Datalog rules declare.

use itertools::Itertools;

use super::report::place_in;
use super::spelling::misspelt_constants;
use super::{Program, Rule, Violation};
use crate::datalog::ast::{self, Atom, Literal, LiteralKind};
use crate::datalog::{ColumnInfo, Engine, Place, ValueSource};
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::facts::names::{Sort, short_name};
use crate::lexer::quote;
use crate::relation::{Kind, Value};
use crate::symbol::Symbol;

/// One rule for each `.violation` of a module.
pub fn declared(engine: &mut Engine, module: &str, program: Program<'_>) -> Result<Vec<Rule>> {
    let text = engine.module(module)?.clone();
    text.violations.iter().map(|violation| rule(engine, module, &text, violation, program)).collect()
}

fn rule(
    engine: &mut Engine,
    module: &str,
    text: &ast::Module,
    declared: &ast::Violation,
    program: Program<'_>,
) -> Result<Rule> {
    let name = &declared.name.text;
    let mut describe =
        |name: &ast::Name| engine.describe(module, &name.text).map_err(|error| error.at(&text.source, name.span, ""));
    let info = describe(&declared.name)?;
    declared.over.iter().try_for_each(|over| describe(over).map(drop))?;
    if let Some(surplus) = declared.columns.get(info.columns.len()) {
        let error = Diagnostic::error("arity", format!("`{name}` has no column for `{}`", surplus.text));
        return Err(error
            .at(&text.source, surplus.span, "")
            .help("name the columns that the heads of its clauses have"));
    }
    let description = [declared.doc.details(), text.header.lines().next().unwrap_or_default().into(), name.clone()];
    let description = description.into_iter().find(|text| !text.is_empty()).unwrap_or_default();
    let mut rule = Rule::new(name.clone(), description, place_in(&text.source, declared.name.span), (0, "row"));
    for (span, rows) in selections(engine, module, text, declared)? {
        rule.checked.0 += rows;
        if rows == 0 && !declared.may_be_empty {
            let selection = &text.source.text[span.range()];
            let message = format!("`{selection}` is empty, so nothing was checked; `over RELATION?` allows that");
            rule.violations.push(Violation::unchecked(place_in(&text.source, span), message));
        }
    }
    rule.violations.extend(misspelt_constants(engine, module, name, program)?);
    let table = engine.relation(module, name)?;
    let column = |name: &str| declared.columns.iter().position(|column| column.text == name);
    let kind = |index: usize| info.columns[index].kind;
    let file = column("file").filter(|&index| kind(index) == Kind::Symbol);
    let line = column("line").filter(|&index| matches!(kind(index), Kind::Number | Kind::Unsigned));
    let mut measures = Vec::new();
    for index in (0..info.columns.len()).filter(|&index| kind(index).is_numeric() && Some(index) != line) {
        let is_copied_place = |source: &ValueSource| matches!(source, ValueSource::Column(relation, at) if is_place(&relation.columns[*at]));
        if !is_place(&info.columns[index]) && !engine.value_sources(module, name, index)?.iter().any(is_copied_place) {
            measures.push(index);
        }
    }
    // The file stands in if there is no other text.
    let mut keyed: Vec<usize> =
        (0..info.columns.len()).filter(|&one| !kind(one).is_numeric() && Some(one) != file).collect();
    keyed.extend(file.filter(|_| keyed.is_empty()));
    let has_node = info.columns.iter().any(|column| column.type_name == "Node");
    for row in table.rows() {
        let shown = |index: usize| {
            let phrase = engine
                .vocabulary()
                .and_then(|it| it.phrase(engine.facts(), &info.columns[index].type_name, row[index]));
            let text = phrase.unwrap_or_else(|| kind(index).show(row[index]).to_string());
            if Sort::of_type(&info.columns[index].type_name).is_some() { short_name(&text) } else { text }
        };
        let message = match declared.doc.sentence() {
            Some(sentence) => ast::fill(sentence, |hole| column(hole).map(shown)),
            None => format!("{name}({})", (0..row.len()).map(shown).join(", ")),
        };
        let place = match file {
            Some(file) => Some(place(row[file], line.map_or(0, |line| row[line]))),
            None => (engine.vocabulary().filter(|_| has_node).and_then(|it| it.locate(engine.facts(), &info, row)))
                .or_else(|| {
                    let declared = |&index: &usize| engine.facts().rows_with("Location", 0, row[index]).pop();
                    keyed.iter().find_map(declared).map(|at| place(at[1], at[2]))
                }),
        };
        let symbols = keyed.iter().map(|&index| kind(index).show(row[index]).to_string()).collect();
        let number =
            |&index: &usize| kind(index).show(row[index]).to_string().parse().ok().filter(|it: &f64| it.is_finite());
        let numbers = measures.iter().map(|index| number(index).unwrap_or(f64::MAX)).collect();
        let constant = |index: usize| match kind(index) {
            Kind::Symbol => quote(Symbol::from_id(row[index]).as_str()),
            Kind::Number => kind(index).show(row[index]).to_string(),
            _ => "_".into(),
        };
        let goal =
            Some((module.into(), format!("{name}({})", (0..row.len()).map(constant).collect::<Vec<_>>().join(", "))));
        rule.violations.push(Violation { numbers, goal, ..Violation::new(place, message, symbols) });
    }
    Ok(rule)
}

/// A line or a site changes with the code around it, and measures nothing.
fn is_place(column: &ColumnInfo) -> bool {
    column.type_name == "Node" || column.name == "line" || column.name.ends_with("_line")
}

fn place(file: Value, line: Value) -> Place {
    Place::new(Symbol::from_id(file), line as i32)
}

/// Where each selection is written, and its size: the relation after `over`, else each clause's first atom.
fn selections(
    engine: &mut Engine,
    module: &str,
    text: &ast::Module,
    declared: &ast::Violation,
) -> Result<Vec<(Span, usize)>> {
    if let Some(over) = &declared.over {
        return Ok(vec![(over.span, engine.relation(module, &over.text)?.len())]);
    }
    let defines = |clause: &&ast::Clause| clause.heads.iter().any(|head| head.relation.text == declared.name.text);
    let clauses: Vec<_> = text.clauses.iter().filter(defines).collect();
    if clauses.is_empty() {
        return Ok(vec![(declared.name.span, 0)]);
    }
    let atoms = clauses.into_iter().flat_map(|clause| first_atoms(&clause.body));
    let atoms = atoms.filter(|atom| atom.relation.text != declared.name.text);
    let size = |atom: &Atom| match engine.describe(module, &atom.relation.text)? {
        // Every class was searched for the pattern, so finding none of it is no sign of a mistake.
        info if info.name == "Plays" && info.module.as_deref() == Some("results") => {
            Ok(engine.facts().rows("Class").count())
        }
        _ => engine.count_answers(module, atom),
    };
    let spans: Vec<_> = atoms.clone().map(|atom| atom.span).collect();
    Ok(spans.into_iter().zip(atoms.map(size).collect::<Result<Vec<_>>>()?).collect())
}

/// The first atom that is not negated, of each alternative.
fn first_atoms(body: &[Literal]) -> Vec<&Atom> {
    let atoms = body.iter().map(|literal| match &literal.kind {
        LiteralKind::Atom(atom) if !matches!(&*atom.relation.text, "match" | "contains") => vec![atom],
        LiteralKind::Any(choices) => choices.iter().flat_map(|choice| first_atoms(choice)).collect(),
        _ => Vec::new(),
    });
    atoms.into_iter().find(|atoms| !atoms.is_empty()).unwrap_or_default()
}
