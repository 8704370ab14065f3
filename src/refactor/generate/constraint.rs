//! Datalog that chooses among generated programs, and says what to refactor in them.

use std::sync::Arc;

use itertools::Itertools;

use super::lookup::Binding;
use super::program::{FIELD_NAMES, METHOD_NAMES, Program, Via};
use crate::datalog::{Engine, Origin};
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::relation::{Kind, Value};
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
            let mut cells = Default::default();
            programs.iter().zip(0..).for_each(|(program, number)| describe(program, number, &mut cells));
            RELATIONS.iter().zip(cells).try_for_each(|(name, cells)| self.engine.insert_cells(name, cells))?;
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

const RELATIONS: [&str; 6] =
    ["GeneratedClass", "GeneratedAncestor", "GeneratedField", "GeneratedMethod", "GeneratedOverride", "GeneratedUse"];

/// Adds the rows of a program to the cells of each of [`RELATIONS`].
fn describe(program: &Program, number: Value, cells: &mut [Vec<Value>; 6]) {
    let [classes, ancestors, fields, methods, overrides, uses] = cells;
    let id = |text: &str| Symbol::intern(text).id();
    let class_names: Vec<String> = program.class_ids().map(|class| program.class_name(class)).collect();
    let class_name = |class: u8| &class_names[usize::from(class)];
    for class in program.class_ids() {
        classes.extend([number, id(class_name(class)), id(program.package_name(class))]);
        for (ancestor, steps) in program.ancestors(class).zip(0..).skip(1) {
            ancestors.extend([number, id(class_name(class)), id(class_name(ancestor)), steps]);
        }
    }
    let (mut field_ids, mut method_ids) = (Vec::new(), Vec::new());
    for field in &program.fields {
        let (class, name) = (class_name(field.owner), FIELD_NAMES[usize::from(field.name)]);
        let whole = id(&format!("{class}#{name}"));
        fields.extend([number, id(class), whole, id(name), id(field.kind.name()), id(field.access.name())]);
        field_ids.push(whole);
    }
    for method in &program.methods {
        let (class, name) = (class_name(method.owner), METHOD_NAMES[usize::from(method.name)]);
        let parameter = method.parameter.map_or("", |kind| kind.name());
        let whole = id(&format!("{class}#{name}({parameter})"));
        let (result, access) = (id(method.result.name()), id(method.access.name()));
        methods.extend([number, id(class), whole, id(name), id(parameter), result, access]);
        method_ids.push(whole);
    }
    for ((method, &body), &whole) in program.methods.iter().zip(&program.bodies).zip(&method_ids) {
        let overridden = program.methods.iter().zip(&method_ids).filter(|(other, _)| program.overrides(method, other));
        overrides.extend(overridden.flat_map(|(_, &other)| [number, whole, other]));
        let member = match program.binding(method.owner, body) {
            Some(Binding::Field(index)) => field_ids[index],
            Some(Binding::Method(index)) => method_ids[index],
            None => continue,
        };
        let via = match body.via() {
            Some(Via::This) => "this",
            Some(Via::Super) => "super",
            Some(Via::New(_)) => "new",
            Some(Via::Plain) | None => "plain",
        };
        uses.extend([number, whole, member, id(via)]);
    }
}
