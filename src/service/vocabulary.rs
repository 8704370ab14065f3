//! What the engine cannot know of Java: the meaning of a typed name, and the source line behind a row.

use std::sync::{Arc, Mutex, OnceLock};

use rustc_hash::FxHashMap;

use crate::datalog::{FactView, Naming, Place, RelationInfo, Vocabulary, Written};
use crate::diagnostic::Diagnostic;
use crate::facts::names::{Names, Sort, class_of, is_jdk, member_name, short_name};
use crate::facts::{Cell, Facts, RELATIONS, Row, rows};
use crate::java::{Dictionary, Spelling};
use crate::relation::{Kind, Value};
use crate::symbol::{Symbol, sym};

/// The types of the nodes of the loaded version, and of the earlier one.
pub const NODE: &str = "Node";
pub const EARLIER_NODE: &str = "BeforeNode";

#[derive(Default)]
pub struct JavaVocabulary {
    pub facts: Arc<Facts>,
    /// Names that only a trace mentions.
    pub traced: Vec<Symbol>,
    pub dictionary: Arc<Dictionary>,
    /// Of the earlier version, whose names can be typed too.
    earlier: Option<Arc<Facts>>,
    names: OnceLock<Names>,
    /// A name that is not written in full costs a search of all names, and an editor asks again at each key.
    meanings: Mutex<FxHashMap<(String, Sort, Written), Naming>>,
}

impl JavaVocabulary {
    pub fn with_program(&self, facts: Arc<Facts>, dictionary: Arc<Dictionary>) -> Self {
        Self { facts, dictionary, traced: self.traced.clone(), earlier: self.earlier.clone(), ..Self::default() }
    }

    pub fn with_traced(&self, traced: Vec<Symbol>) -> Self {
        Self { traced, ..self.with_program(self.facts.clone(), self.dictionary.clone()) }
    }

    pub fn with_earlier(&self, earlier: Arc<Facts>) -> Self {
        Self { earlier: Some(earlier), ..self.with_program(self.facts.clone(), self.dictionary.clone()) }
    }

    pub fn names(&self) -> &Names {
        self.names.get_or_init(|| {
            let mut names = Names::of(&self.facts);
            let earlier = self.earlier.iter().flat_map(|facts| facts.rows().map(|row: rows::Location| row.entity));
            self.traced.iter().copied().chain(earlier).for_each(|name| names.mention(name));
            names
        })
    }

    fn meaning(&self, typed: &str, sort: Sort, written: Written) -> Naming {
        // A rule file is written for any program, so it may name what this one does not use.
        let is_unused = written == Written::InRuleFile && self.names().matches(typed, sort).is_empty();
        let near = match is_unused.then(|| self.dictionary.spelling(self.names(), typed, sort)) {
            Some(Spelling::Right) => return Naming::AsTyped,
            Some(Spelling::Unknown) if is_jdk(typed) => return Naming::AsTyped,
            Some(Spelling::Wrong(near)) => near,
            _ => Vec::new(),
        };
        match self.names().resolve(typed, sort) {
            Ok(name) => Naming::Stored(name.to_string()),
            Err(ambiguous) if ambiguous.code() != "unknown-name" => Naming::Error(ambiguous),
            Err(unknown) if near.is_empty() => Naming::Warning(unknown.into_warning()),
            Err(unknown) => {
                let warning = Diagnostic::warning(unknown.code(), unknown.message());
                Naming::Warning(warning.suggest_these(&Vec::from_iter(near.iter().map(AsRef::as_ref))))
            }
        }
    }
}

impl Vocabulary for JavaVocabulary {
    fn resolve(&self, _: FactView<'_>, type_name: &str, typed: &str, written: Written) -> Naming {
        // In a rule file, the empty name stands for a role that nothing plays.
        let is_nobody = typed.is_empty() && written == Written::InRuleFile;
        let Some(sort) = Sort::of_type(type_name).filter(|_| !is_nobody) else { return Naming::AsTyped };
        let mut meanings = self.meanings.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        meanings.entry((typed.into(), sort, written)).or_insert_with(|| self.meaning(typed, sort, written)).clone()
    }

    fn locate(&self, facts: FactView<'_>, relation: &RelationInfo, row: &[Value]) -> Option<Place> {
        let cells = || relation.columns.iter().zip(row.iter().copied());
        let cell = |name, kind| Some(cells().find(|(column, _)| column.name == name && column.kind == kind)?.1);
        if let Some((file, line)) = cell("file", Kind::Symbol).zip(cell("line", Kind::Number)) {
            return Some(Place::new(Symbol::from_id(file), line as i32));
        }
        let entities = || cells().filter(|(column, _)| column.kind == Kind::Symbol).map(|(_, id)| Symbol::from_id(id));
        let mut nodes = cells().filter(|(column, _)| column.type_name == NODE);
        let mut members = entities().filter(|entity| entity.as_str().contains('#'));
        (relation.module.is_none().then(|| behind_summary(facts, &relation.name, row)).flatten())
            .or_else(|| nodes.find_map(|(_, node)| site(facts, node)))
            .or_else(|| members.find_map(|member| declaration(facts, member)))
            .or_else(|| entities().find_map(|entity| declaration(facts, entity)))
    }

    fn shorten(&self, type_name: &str, symbol: Symbol) -> String {
        if Sort::of_type(type_name).is_some() { short_name(symbol.as_str()) } else { symbol.to_string() }
    }

    fn phrase(&self, facts: FactView<'_>, type_name: &str, number: Value) -> Option<String> {
        (type_name == NODE).then(|| node_phrase(facts, number))?
    }
}

/// A node in a cell of an answer: its place, and what is there.
pub fn node_text(facts: FactView<'_>, node: Value) -> String {
    let phrase = node_phrase(facts, node).map_or_else(|| format!("node {}", node as i32), |it| it.replace('`', ""));
    let phrase = phrase.strip_prefix("the ").unwrap_or(&phrase);
    site(facts, node).map_or_else(|| phrase.to_owned(), |place| format!("{place} {phrase}"))
}

/// What a site, value or block is in the source.
fn node_phrase(facts: FactView<'_>, node: Value) -> Option<String> {
    fn first<R: Row>(facts: FactView<'_>, column: &str, node: Value) -> Option<R> {
        rows_with(facts, column, node).next()
    }
    let call = |callee: Symbol| match member_name(callee.as_str()) {
        "<init>" => format!("`new {}()`", short_name(class_of(callee.as_str()))),
        name => format!("`{name}()`"),
    };
    let field = |field: Symbol| format!("`{}`", member_name(field.as_str()));
    let literal = |row: rows::Literal| match first::<rows::LiteralValue>(facts, "value", node) {
        Some(text) if row.kind == sym!("string") => format!("the literal {:?}", text.text.as_str()),
        Some(text) => format!("the {} literal `{}`", row.kind, text.text.as_str().escape_debug()),
        None => format!("the {} literal", row.kind),
    };
    (first::<rows::CallSite>(facts, "site", node).map(|row| call(row.callee)))
        .or_else(|| first::<rows::FieldRead>(facts, "site", node).map(|row| field(row.field)))
        .or_else(|| {
            first::<rows::FieldWrite>(facts, "site", node).map(|row| format!("the write of {}", field(row.field)))
        })
        .or_else(|| first::<rows::ThisValue>(facts, "value", node).map(|_| "`this`".into()))
        .or_else(|| first::<rows::ParameterValue>(facts, "value", node).map(|row| format!("parameter {}", row.index)))
        .or_else(|| first::<rows::Lambda>(facts, "value", node).map(|_| "the lambda".into()))
        .or_else(|| first::<rows::Block>(facts, "block", node).map(|row| format!("the {}", row.kind)))
        .or_else(|| first::<rows::Body>(facts, "block", node).map(|row| format!("the body of {}", call(row.method))))
        .or_else(|| first::<rows::Literal>(facts, "value", node).map(literal))
        .or_else(|| first::<rows::Jump>(facts, "site", node).map(|row| format!("the `{}`", row.kind)))
        .or_else(|| first::<rows::Unresolved>(facts, "site", node).map(|row| format!("`{}`", row.name)))
        .or_else(|| {
            first::<rows::ImplicitCall>(facts, "site", node).map(|row| format!("the implied {} call", row.kind))
        })
        .or_else(|| {
            first::<rows::NewArray>(facts, "value", node).map(|row| format!("`new {}`", short_name(row.class.as_str())))
        })
        .or_else(|| {
            first::<rows::LambdaParameter>(facts, "value", node)
                .map(|row| format!("the lambda's parameter {}", row.index))
        })
        .or_else(|| first::<rows::ElementOf>(facts, "value", node).map(|_| "the element".into()))
        .or_else(|| first::<rows::Computed>(facts, "value", node).map(|_| "the expression".into()))
        .or_else(|| first::<rows::NodeLocation>(facts, "node", node).map(|_| "the value".into()))
}

/// The rows of `R` that hold `value` in the column of this name.
fn rows_with<R: Row>(facts: FactView<'_>, column: &str, value: Value) -> impl Iterator<Item = R> {
    let layout = &RELATIONS[R::INDEX];
    let column = layout.columns().iter().position(|known| known.name == column).expect("the schema has the column");
    facts.rows_with(layout.name, column, value).into_iter().map(|row| R::read(&row))
}

fn declaration(facts: FactView<'_>, entity: Symbol) -> Option<Place> {
    rows_with::<rows::Location>(facts, "entity", entity.id()).map(|row| Place::new(row.file, row.line)).min()
}

fn site(facts: FactView<'_>, node: Value) -> Option<Place> {
    (rows_with::<rows::CallSite>(facts, "site", node).map(|row| Place::new(row.file, row.line)).min())
        .or_else(|| rows_with::<rows::FieldRead>(facts, "site", node).map(|row| Place::new(row.file, row.line)).min())
        .or_else(|| rows_with::<rows::FieldWrite>(facts, "site", node).map(|row| Place::new(row.file, row.line)).min())
        .or_else(|| rows_with::<rows::Lambda>(facts, "value", node).map(|row| Place::new(row.file, row.line)).min())
        .or_else(|| {
            rows_with::<rows::NodeLocation>(facts, "node", node).map(|row| Place::new(row.file, row.line)).min()
        })
        .or_else(|| rows_with::<rows::Unresolved>(facts, "site", node).map(|row| Place::new(row.file, row.line)).min())
        .or_else(|| {
            rows_with::<rows::ImplicitCall>(facts, "site", node).map(|row| Place::new(row.file, row.line)).min()
        })
        .or_else(|| {
            rows_with::<rows::ParameterValue>(facts, "value", node).find_map(|row| declaration(facts, row.method))
        })
}

/// The first call or field that a row of the Codechart vocabulary sums up.
fn behind_summary(facts: FactView<'_>, relation: &str, row: &[Value]) -> Option<Place> {
    let &[subject, object] = row else { return None };
    let call = |fits: &dyn Fn(Symbol) -> bool| {
        let calls = rows_with::<rows::CallSite>(facts, "caller", subject);
        calls.filter(|call| fits(call.callee)).map(|call| Place::new(call.file, call.line)).min()
    };
    let field = |fields: &mut dyn Iterator<Item = Symbol>| {
        let own = fields.filter(|field| class_of(field.as_str()) == Symbol::unpack(subject).as_str());
        own.filter_map(|field| declaration(facts, field)).min()
    };
    match relation {
        "Call" | "Forward" => call(&|callee| callee.id() == object),
        "Create" | "Produce" => call(&|callee| {
            member_name(callee.as_str()) == "<init>" && class_of(callee.as_str()) == Symbol::unpack(object).as_str()
        }),
        "Member" => field(&mut rows_with::<rows::FieldType>(facts, "class", object).map(|row| row.field)),
        "Aggregate" => field(&mut rows_with::<rows::FieldElement>(facts, "element", object).map(|row| row.field)),
        _ => None,
    }
}
