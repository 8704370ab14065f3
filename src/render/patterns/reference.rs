//! Generates `docs/pattern-reference.md` from the rule files, and holds them to their form.

use std::fmt::Write;

use itertools::Itertools;

use crate::datalog::ast::{self, TermKind};
use crate::files::assert_generated;
use crate::patterns::Pattern;
use crate::progress::Quiet;
use crate::service::{Service, Setup};

const HEADINGS: [&str; 4] = ["## Roles", "## Known limits", "## Match", "## Near miss"];

fn built_in() -> Service {
    Service::load(&Setup::default(), &Quiet::default()).unwrap()
}

/// A sentence with its holes in italics.
fn prose(template: &str) -> String {
    ast::fill(template, |hole| Some(format!("*{}*", hole.replace('_', " "))))
}

fn describe(pattern: &Pattern, page: &mut String) -> std::fmt::Result {
    let (title, intent) = pattern.title_and_intent();
    let anchors: Vec<_> = pattern.anchors().map(|role| format!("`{}`", role.name.text)).collect();
    writeln!(page, "\n## {title}\n\n`{}`, {}: {intent}", pattern.id, pattern.family())?;
    writeln!(page, "An instance is identified by its {}.\n", anchors.join(" and "))?;
    let sections =
        pattern.header.lines().skip_while(|line| *line != HEADINGS[0]).take_while(|line| *line != HEADINGS[2]);
    for line in sections {
        writeln!(page, "{}{line}", if line.starts_with("## ") { "#" } else { "" })?;
    }
    if !pattern.variants.is_empty() {
        writeln!(page, "| Variant | Holds when |\n|---|---|")?;
        for variant in &pattern.variants {
            writeln!(page, "| `{}` | {} |", variant.name, prose(&variant.sentence))?;
        }
        writeln!(page)?;
    }
    writeln!(
        page,
        "| Evidence | Weight | Holds when |\n|---|---:|---|\n| | {} | it has the structure |",
        pattern.base
    )?;
    for evidence in &pattern.evidence {
        let weight = f64::from(evidence.weight) / 100.0;
        writeln!(page, "| `{}` | {weight:+.2} | {} |", evidence.name, prose(&evidence.sentence))?;
    }
    for rival in &pattern.rivals {
        let (weight, role) = (f64::from(rival.weight) / 100.0, rival.own_role.replace('_', " "));
        writeln!(page, "| `{}` | {weight:+.2} | its *{role}* plays this role of a rival |", rival.name())?;
    }
    Ok(())
}

fn describe_library(name: &str, module: &ast::Module, page: &mut String) -> std::fmt::Result {
    writeln!(page, "\n### {name}\n\n{}\n\n| Relation | Holds when |\n|---|---|", module.header.trim())?;
    let is_public =
        |clause: &&ast::Clause| module.private.iter().all(|name| name.text != clause.heads[0].relation.text);
    let public: Vec<_> = module.clauses.iter().filter(is_public).collect();
    for relation in public.iter().map(|clause| &clause.heads[0].relation.text).unique() {
        let clauses: Vec<_> = public.iter().filter(|clause| clause.heads[0].relation.text == *relation).collect();
        let head = &clauses.last().expect("it was found in one").heads[0];
        let declared = module.declarations.iter().find(|it| it.name.text == head.relation.text);
        let variables = head.arguments.iter().map(|term| match &term.kind {
            TermKind::Variable(name) => name.as_str(),
            _ => "_",
        });
        let columns: Vec<_> = match declared {
            Some(declared) => declared.columns.iter().map(|column| column.name.text.as_str()).collect(),
            None => variables.collect(),
        };
        let sentences: Vec<_> = match declared.and_then(|it| it.doc.sentence()) {
            Some(sentence) => vec![prose(sentence)],
            None => clauses.iter().filter_map(|clause| clause.doc.sentence().map(prose)).collect(),
        };
        assert!(!sentences.is_empty(), "the public relation `{}` has no sentence", head.relation.text);
        writeln!(page, "| `{}({})` | {} |", head.relation.text, columns.join(", "), sentences.join("; or "))?;
    }
    Ok(())
}

#[test]
fn generated_reference_is_current() {
    let service = built_in();
    let mut page = String::from(
        "# Pattern reference\n\nThe roles, variants and evidence of each built-in pattern, then [the library](#the-library) \
         that they are written with.\n[patterns.md](patterns.md) says how to read them, and `rolecall rules show NAME` prints \
         the rules themselves.\nThis page is made from `rules/` by `ROLECALL_BLESS=1 cargo test generated`.\n",
    );
    service.patterns().unwrap().iter().for_each(|pattern| describe(pattern, &mut page).unwrap());
    page += "\n## The library\n\nA rule file names the modules that it needs, as in `.use java.fields`. Queries see them all.\n";
    // The parts of a module, such as `java.flow.places`, may change.
    for name in service.modules().into_iter().filter(|name| name.rsplit_once('.').is_some_and(|it| it.0 == "java")) {
        describe_library(name, service.module(name).unwrap(), &mut page).unwrap();
    }
    assert_generated("docs/pattern-reference.md", &page);
}

#[test]
fn each_pattern_documents_itself() {
    let patterns = built_in().patterns().unwrap();
    assert_eq!(patterns.len(), 23);
    for pattern in patterns {
        let headings: Vec<_> = pattern.header.lines().filter(|line| line.starts_with("## ")).collect();
        assert_eq!(headings, HEADINGS, "in {}", pattern.id);
        assert!(pattern.source.name.ends_with(&format!("/{}.dl", pattern.id)));
        for role in &pattern.roles {
            let name = &role.name.text;
            assert!(pattern.header.contains(&format!("`{name}`")), "{} does not describe `{name}`", pattern.id);
        }
    }
}
