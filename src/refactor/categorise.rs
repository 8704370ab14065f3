//! Names the cause of a change in behaviour, by rules over the facts of both versions.

use std::sync::Arc;

use serde::Serialize;

use crate::datalog::{self, Engine, Origin};
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::facts::{RELATIONS, rows, supply};
use crate::lexer::quote;
use crate::order::{Ordered, groups};
use crate::relation::Kind;
use crate::symbol::Symbol;
use crate::versions::{Difference, Version};

const BUILT_IN: &str = "refactoring.categories";

pub struct Categoriser {
    engine: Engine,
    modules: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Category {
    pub name: String,
    /// The methods and fields that show it.
    pub subjects: Vec<&'static str>,
    /// For a group that no rule explains: a rule that would.
    #[serde(skip)]
    pub rule: Option<String>,
}

impl Categoriser {
    /// `engine` has the schema. `own` are the user's files, which define `category` too.
    pub fn new(engine: Engine, own: &[Arc<Source>]) -> Result<Self> {
        let mut categoriser = Self { engine, modules: vec![BUILT_IN.into()] };
        let schema = datalog::parse(&crate::facts::schema())?;
        let mut declarations = String::new();
        for relation in schema.declarations.iter().take(RELATIONS.len()) {
            let columns: Vec<_> =
                relation.columns.iter().map(|it| format!("{}: {}", it.name.text, it.type_name.text)).collect();
            declarations.extend(
                ["Before", "After"]
                    .map(|prefix| format!(".decl {prefix}{}({})\n", relation.name.text, columns.join(", "))),
            );
        }
        categoriser.engine.declare(&Source::new("versions", declarations))?;
        let built_in =
            Source::new("rules/refactoring/categories.dl", include_str!("../../rules/refactoring/categories.dl"));
        categoriser.engine.add_module(BUILT_IN, built_in, Origin::Library)?;
        for (index, source) in own.iter().enumerate() {
            let module = format!("categories_{index}");
            categoriser.engine.add_module(&module, source.clone(), Origin::Generated)?;
            categoriser.engine.check(&module)?;
            let is_defined = categoriser.engine.defines(&module, "category");
            let info = categoriser.engine.describe(&module, "category").ok().filter(|_| is_defined);
            if !info.is_some_and(|it| it.columns.iter().map(|it| it.kind).eq([Kind::Symbol; 2])) {
                let message = format!("{} does not define `category(name, subject)`", source.name);
                return Err(Diagnostic::error("no-category", message));
            }
            categoriser.modules.push(module);
        }
        Ok(categoriser)
    }

    /// `ran` are the methods that the failing test ran, before and after.
    pub fn categorise(
        &mut self,
        versions: [&Version; 2],
        difference: &Difference,
        ran: [&[Symbol]; 2],
    ) -> Result<Vec<Category>> {
        let [before, after] = versions.map(|version| &version.facts);
        for (prefix, facts) in [("Before", before), ("After", after)] {
            for (layout, cells) in RELATIONS.iter().zip(&facts.tables) {
                self.engine.insert_cells(&format!("{prefix}{}", layout.name), cells.clone())?;
            }
        }
        let engine = &mut self.engine;
        difference.supply(engine, before, after)?;
        supply(engine, ran[0].iter().map(|&method| rows::RanBefore { method }))?;
        supply(engine, ran[1].iter().map(|&method| rows::RanAfter { method }))?;

        let mut found = Vec::new();
        for module in &self.modules {
            let text = |cell| Symbol::from_id(cell).as_str();
            found.extend(self.engine.relation(module, "category")?.rows().map(|row| (text(row[0]), text(row[1]))));
        }
        let category = |(name, subjects): (&str, Vec<&'static str>)| {
            let subjects = subjects.into_iter().filter(|subject| !subject.is_empty()).distinct();
            Category { name: name.into(), subjects, rule: None }
        };
        let categories: Vec<_> = groups(found).into_iter().map(category).collect();
        Ok(if categories.is_empty() {
            vec![unexplained(&difference.differing_relations(before, after))]
        } else {
            categories
        })
    }
}

fn unexplained(differs: &[[&str; 2]]) -> Category {
    let changes: Vec<_> = differs.iter().map(|[relation, change]| format!("{relation} {change}")).collect();
    let changes = if changes.is_empty() { "no fact differs".into() } else { changes.join(", ") };
    let conditions: String = differs
        .iter()
        .map(|[relation, change]| format!("    Differs({}, {}),\n", quote(relation), quote(change)))
        .collect();
    let rule = format!(
        "//! Give this group a name, narrow its conditions, and pass the file to `--categories`.\n\n\
         category({}, \"\") :-\n{conditions}    {} = count : Differs(_, _).\n",
        quote(&changes),
        differs.len()
    );
    Category { name: format!("unexplained: {changes}"), subjects: Vec::new(), rule: Some(rule) }
}
