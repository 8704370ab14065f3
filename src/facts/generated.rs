//! Holds the reference to what `schema.dl` says.

use std::fmt::Write;

use super::SCHEMA;
use crate::datalog::{self, ast};
use crate::files::assert_generated;

#[test]
fn reference() {
    let schema = datalog::parse(&super::schema()).unwrap();
    let mut text = String::from("# Fact relations\n\nGenerated from [`schema.dl`](schema.dl).\n");
    text += "\n## Types\n\n| Type | Meaning |\n|---|---|\n";
    for declared in &schema.types {
        writeln!(text, "| `{}` | {} |", declared.name.text, declared.doc.0.join(" ")).unwrap();
    }
    let mut section = "";
    for relation in &schema.declarations {
        let heading = SCHEMA[..relation.name.span.range().start].lines().rev().find_map(|it| it.strip_prefix("// ## "));
        if heading != Some(section) {
            section = heading.unwrap();
            write!(text, "\n## {section}\n\n| Relation | Meaning |\n|---|---|\n").unwrap();
        }
        let sentence = relation.doc.sentence().unwrap_or_else(|| panic!("{} has no sentence", relation.name.text));
        let sentence = ast::fill(sentence, |hole| {
            assert!(relation.columns.iter().any(|column| column.name.text == hole), "no column {hole} in {sentence}");
            Some(format!("*{hole}*"))
        });
        let columns: Vec<_> =
            relation.columns.iter().map(|it| format!("{}: {}", it.name.text, it.type_name.text)).collect();
        let meaning = format!("{sentence}. {}", relation.doc.details());
        writeln!(text, "| **{}**({}) | {} |", relation.name.text, columns.join(", "), meaning.trim()).unwrap();
    }
    assert_generated("facts/reference.md", &text);
}
