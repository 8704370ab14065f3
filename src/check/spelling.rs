//! A rule with a misspelt name can never fire, so it fails.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::report::place_in;
use super::selector::{By, Selector};
use super::{Program, Violation};
use crate::datalog::{Constant, Engine, RelationInfo, ValueSource};
use crate::diagnostic::{Result, nearest};
use crate::facts::names::Sort;
use crate::facts::rows;
use crate::java::{Spelling, is_slip};
use crate::order::Ordered;
use crate::symbol::{Symbol, sym};

/// The columns whose values the schema lists.
const ENUMERATED: [&str; 11] = [
    "kind",
    "nesting",
    "modifier",
    "origin",
    "source_set",
    "usage",
    "direction",
    "via",
    "access",
    "verdict",
    "standing",
];
/// The columns whose values come from the project, in relations that have nothing else.
const OF_THE_PROJECT: [&str; 5] = ["package", "module", "check", "group", "other"];

pub(super) fn did_you_mean(near: &[impl AsRef<str>]) -> Option<String> {
    let near: Vec<&str> = near.iter().map(AsRef::as_ref).collect();
    (!near.is_empty()).then(|| format!("did you mean `{}`?", near.join("`, `")))
}

/// What may be meant by a pattern that selects no class anywhere, if something shows it to be wrong.
pub(super) fn misspelt_pattern(selector: &Selector, program: Program<'_>) -> Option<Vec<String>> {
    Some(misspelt_name(selector, program)?.iter().map(|name| selector.renamed(name)).collect())
}

/// The same, for the name in the pattern.
fn misspelt_name(selector: &Selector, program: Program<'_>) -> Option<Vec<String>> {
    let (dictionary, text) = (program.dictionary, &selector.name);
    if dictionary.any_class(|class| selector.matches(class)) {
        return None;
    }
    let selection = |text: &str| {
        let other =
            if selector.by == By::Package { Selector::of_packages(text) } else { Selector::try_from(text.to_owned()) };
        other.ok().map(|it| move |class: &str| it.matches(class))
    };
    match selector.names_class().then(|| dictionary.class_spelling(text)) {
        Some(Spelling::Wrong(near)) => return Some(near),
        // A pattern starts at the top, so it is the end of a class's name.
        Some(Spelling::Right) => {
            let anywhere = format!("..{text}");
            let is_used = selection(&anywhere).is_some_and(|selects| dictionary.any_class(selects));
            return is_used.then(|| vec![anywhere]);
        }
        Some(_) => return None,
        None => {}
    }
    let mut near = dictionary.corrections(text, selection);
    let with_subpackages = format!("{}..", text.trim_end_matches(".*"));
    let mut own = program.facts.rows::<rows::Class>();
    if selection(&with_subpackages).is_some_and(|selects| own.any(|row| selects(row.class.as_str()))) {
        near.insert(0, with_subpackages);
    }
    (!near.is_empty() || dictionary.is_reserved(selector.stem())).then_some(near)
}

/// A failure for each text that no fact can have, in a relation's rules and in those that it depends on.
pub(super) fn misspelt_constants(
    engine: &mut Engine,
    module: &str,
    relation: &str,
    program: Program<'_>,
) -> Result<Vec<Violation>> {
    let mut failures = Vec::new();
    for constant in engine.constants(module, relation)? {
        let problem = match name_in(&constant) {
            Some((name, sort)) => wrong_name(&name, sort, program),
            None => wrong_pattern(&constant, program).or_else(|| wrong_value(engine, &constant)),
        };
        let place = || place_in(&constant.source, constant.span);
        failures.extend(problem.map(|message| Violation::unchecked(place(), message)));
    }
    Ok(failures)
}

/// The class, method or field that a constant names, alone or with the class beside it.
fn name_in(constant: &Constant) -> Option<(String, Sort)> {
    if let Some(sort) = Sort::of_type(constant.type_name.as_str()).filter(|&sort| sort != Sort::Signature) {
        return Some((constant.text.to_string(), sort));
    }
    let [ValueSource::Column(relation, column)] = &constant.compared_with[..] else { return None };
    let (class, _) = constant.neighbours.iter().rfind(|(_, type_name)| *type_name == sym!("ClassName"))?;
    let names_method = matches!(
        (&*relation.name, &*relation.columns[*column].name),
        ("LibraryMethod", "name" | "signature") | ("AnnotationValue", "element")
    );
    names_method.then(|| (format!("{class}#{}", constant.text), Sort::Method))
}

fn wrong_pattern(constant: &Constant, program: Program<'_>) -> Option<String> {
    let is_pattern =
        |source: &ValueSource| matches!(source, ValueSource::Column(relation, 1) if relation.name == "Matches");
    let selector =
        constant.compared_with.iter().any(is_pattern).then(|| Selector::try_from(constant.text.to_string()))?;
    let hint = did_you_mean(&misspelt_pattern(&selector.ok()?, program)?).map(|hint| format!("; {hint}"));
    Some(format!("`{}` matches no class that exists{}", constant.text, hint.unwrap_or_default()))
}

fn wrong_name(name: &str, sort: Sort, program: Program<'_>) -> Option<String> {
    match program.dictionary.spelling(program.names, name, sort) {
        Spelling::Right | Spelling::Unknown => None,
        Spelling::Wrong(near) => {
            let hint = did_you_mean(&near).map(|hint| format!("; {hint}")).unwrap_or_default();
            Some(format!("no {} is named `{name}`{hint}", sort.noun()))
        }
        Spelling::Hidden(class) => Some(format!(
            "uses of `{name}` cannot be seen, as the library of `{class}` is missing; add it to `classpath`"
        )),
    }
}

fn wrong_value(engine: &Engine, constant: &Constant) -> Option<String> {
    let text = constant.text.as_str();
    let (mut values, mut is_closed) = (Vec::new(), true);
    for source in &constant.compared_with {
        match source {
            ValueSource::Text(value) => values.push(value.to_string()),
            ValueSource::Column(relation, column) => {
                let name = &*relation.columns[*column].name;
                let of_patterns = |column: usize| {
                    engine.facts().rows("PatternRole").map(|row| Symbol::from_id(row[column]).to_string()).collect()
                };
                let listed = match (&*relation.name, name) {
                    ("Candidate", "pattern") => of_patterns(0),
                    ("Candidate", "role") => of_patterns(1),
                    _ if ENUMERATED.contains(&name) => listed_values(engine, relation),
                    _ => Vec::new(),
                };
                if !listed.is_empty() {
                    values.extend(listed);
                } else if OF_THE_PROJECT.contains(&name) {
                    is_closed = false;
                } else {
                    return None;
                }
                let held: FxHashSet<_> = engine.facts().rows(&relation.name).map(|row| row[*column]).collect();
                values.extend(held.into_iter().map(|value| Symbol::from_id(value).to_string()));
            }
            ValueSource::Other => return None,
        }
    }
    let values = values.distinct();
    if values.is_empty() || values.iter().any(|value| value == text) {
        return None;
    }
    // The project may get another package or module, so only a slip in one word shows such a name to be wrong.
    let differs_by_a_slip = |value: &&str| {
        let mut differing = text.split('.').zip(value.split('.')).filter(|(typed, known)| typed != known);
        text.split('.').count() == value.split('.').count()
            && differing.next().is_some_and(|(typed, known)| is_slip(typed, known))
            && differing.next().is_none()
            || text.trim_end_matches(['.', '*']) == *value
    };
    let mut values = values.iter().map(String::as_str);
    let hint = match is_closed {
        true => did_you_mean(&nearest(text, values.clone()))
            .or_else(|| Some(format!("there are `{}`", values.join("`, `")))),
        false => did_you_mean(&values.filter(differs_by_a_slip).collect::<Vec<_>>()),
    };
    hint.map(|hint| format!("no row has `{text}` in this place; {hint}"))
}

/// The words in backticks in a fact relation's documentation. A library's relation has those of the analysed code's.
fn listed_values(engine: &Engine, relation: &RelationInfo) -> Vec<String> {
    let documented = match &*relation.name {
        "LibraryClass" => engine.fact_info("ClassKind"),
        "LibraryModifier" => engine.fact_info("Modifier"),
        _ => None,
    };
    let details = documented.unwrap_or(relation).doc.details();
    let is_value = |word: &&str| {
        word.chars().all(|character| character.is_ascii_lowercase() || character == '-')
            && relation.columns.iter().all(|column| column.name != *word)
    };
    let words = details.split('`').skip(1).step_by(2).filter(is_value);
    words.chain(details.contains("the empty text").then_some("")).map(String::from).collect()
}
