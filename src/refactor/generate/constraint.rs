//! Datalog that chooses among generated programs, and says what to refactor in them.

use std::sync::Arc;

use itertools::Itertools;

use super::lookup::Binding;
use super::program::{FIELD_NAMES, METHOD_NAMES, Program, Via};
use crate::datalog::{Engine, Origin};
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::facts::{Section, rows};
use crate::relation::Kind;
use crate::symbol::Symbol;

/// What an engine is asked to refactor, and the new name or place.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub struct Target {
    pub element: String,
    pub argument: String,
}

pub struct Constraints {
    engine: Engine,
    modules: Vec<String>,
}

const ANSWERS: [(&str, &[Kind]); 3] =
    [("accept", &[Kind::Number]), ("reject", &[Kind::Number]), ("target", &[Kind::Number, Kind::Symbol, Kind::Symbol])];

impl Constraints {
    /// `engine` has the schema.
    pub fn new(mut engine: Engine, sources: &[Arc<Source>]) -> Result<Self> {
        let library =
            Source::new("rules/refactoring/programs.dl", include_str!("../../../rules/refactoring/programs.dl"));
        engine.add_module("refactoring.programs", library, Origin::Library)?;
        let mut modules = Vec::new();
        for (index, source) in sources.iter().enumerate() {
            let module = format!("constraint_{index}");
            engine.add_module(&module, source.clone(), Origin::Generated)?;
            engine.check(&module)?;
            let invalid = |cause: String| {
                Diagnostic::error("bad-constraint", format!("{}: {cause}", source.name))
                    .help("define `accept(program)`, `reject(program)` or `target(program, element, argument)`")
            };
            let defined: Vec<_> = ANSWERS.iter().filter(|(name, _)| engine.defines(&module, name)).collect();
            if defined.is_empty() {
                return Err(invalid("it constrains nothing".into()));
            }
            for (name, kinds) in defined {
                if !engine.describe(&module, name)?.columns.iter().map(|column| &column.kind).eq(*kinds) {
                    return Err(invalid(format!("`{name}` has other columns")));
                }
            }
            modules.push(module);
        }
        Ok(Self { engine, modules })
    }

    pub fn is_empty(&self) -> bool {
        self.modules.is_empty()
    }

    /// The programs that meet every constraint, each with its sorted targets: those of the last file that has any.
    pub fn keep(&mut self, programs: Vec<Program>) -> Result<Vec<(Program, Vec<Target>)>> {
        let mut verdicts = vec![Some(Vec::new()); programs.len()];
        if !self.is_empty() {
            let mut facts = Section::around::<rows::GeneratedClass>();
            programs.iter().zip(0..).for_each(|(program, number)| describe(program, number, &mut facts));
            facts.into_tables().into_iter().try_for_each(|(name, cells)| self.engine.insert_cells(name, cells))?;
        }
        for (module, (name, _)) in self.modules.iter().flat_map(|module| ANSWERS.map(|answer| (module, answer))) {
            if !self.engine.defines(module, name) {
                continue;
            }
            let table = self.engine.relation(module, name)?.sorted();
            let rows = table.rows().into_group_map_by(|row| row[0] as usize);
            for (number, verdict) in verdicts.iter_mut().enumerate() {
                let text = |cell| Symbol::from_id(cell).to_string();
                match (name, rows.get(&number), verdict.as_mut()) {
                    ("reject", Some(_), _) | ("accept" | "target", None, _) => *verdict = None,
                    ("target", Some(rows), Some(targets)) => {
                        *targets =
                            rows.iter().map(|row| Target { element: text(row[1]), argument: text(row[2]) }).collect();
                    }
                    _ => {}
                }
            }
        }
        Ok(programs.into_iter().zip(verdicts).filter_map(|(program, targets)| Some((program, targets?))).collect())
    }
}

fn describe(code: &Program, program: i32, facts: &mut Section) {
    let text = Symbol::intern;
    let classes: Vec<Symbol> = code.class_ids().map(|class| text(&code.class_name(class))).collect();
    for (id, &class) in code.class_ids().zip(&classes) {
        facts.add(rows::GeneratedClass { program, class, package: text(code.package_name(id)) });
        for (ancestor, steps) in code.ancestors(id).zip(0..).skip(1) {
            facts.add(rows::GeneratedAncestor { program, class, ancestor: classes[usize::from(ancestor)], steps });
        }
    }
    let (mut fields, mut methods) = (Vec::new(), Vec::new());
    for it in &code.fields {
        let [name, type_, access] = [FIELD_NAMES[usize::from(it.name)], it.kind.name(), it.access.name()].map(text);
        let class = classes[usize::from(it.owner)];
        let field = text(&format!("{class}#{name}"));
        facts.add(rows::GeneratedField { program, class, field, name, type_, access });
        fields.push(field);
    }
    for it in &code.methods {
        let [name, result, access] = [METHOD_NAMES[usize::from(it.name)], it.result.name(), it.access.name()].map(text);
        let (class, parameter) = (classes[usize::from(it.owner)], text(it.parameter.map_or("", |kind| kind.name())));
        let method = text(&format!("{class}#{name}({parameter})"));
        facts.add(rows::GeneratedMethod { program, class, method, name, parameter, result, access });
        methods.push(method);
    }
    for ((it, &body), &method) in code.methods.iter().zip(&code.bodies).zip(&methods) {
        let overridden = code.methods.iter().zip(&methods).filter(|(other, _)| code.overrides(it, other));
        overridden.for_each(|(_, &overridden)| facts.add(rows::GeneratedOverride { program, method, overridden }));
        let member = match code.binding(it.owner, body) {
            Some(Binding::Field(index)) => fields[index],
            Some(Binding::Method(index)) => methods[index],
            None => continue,
        };
        let via = match body.via() {
            Some(Via::This) => "this",
            Some(Via::Super) => "super",
            Some(Via::New(_)) => "new",
            Some(Via::Plain) | None => "plain",
        };
        facts.add(rows::GeneratedUse { program, method, member, via: text(via) });
    }
}
