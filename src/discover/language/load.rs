//! Finding a mapping, the files that it imports, and the event types that each file sees.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::parse;
use super::schema::{self, Attribute, EventType, Type};
use super::syntax::{Direction, Item, Member, Name};
use crate::diagnostic::{Diagnostic, Result, Source, Span};
use crate::discover::value::Scalar;
use crate::{embedded, files};

const FOLDER: &str = "rules/architecture/";
const IMPORT_LIMIT: usize = 32;

/// The event types that a file can name.
#[derive(Clone, Default)]
pub struct Scope(BTreeMap<String, usize>);

impl Scope {
    pub fn resolve(&self, source: &Arc<Source>, name: &Name) -> Result<Type> {
        let event = || self.0.get(&name.text).copied().map(Type::Event);
        Scalar::named(&name.text).map(Type::Scalar).or_else(event).ok_or_else(|| {
            source
                .error("unknown-type", name.span, format!("unknown event type `{}`", name.text))
                .suggest(&name.text, self.0.keys().map(String::as_str).chain(["string", "number", "boolean"]))
                .help(format!("import a schema that has it, or declare it: `event {} {{ id; }}`", name.text))
        })
    }
}

pub struct File {
    pub source: Arc<Source>,
    pub scope: Scope,
    pub members: Vec<Member>,
    pub interface: Vec<(Direction, Vec<Name>)>,
}

impl File {
    pub fn error(&self, code: &'static str, name: &Name, message: impl Into<String>) -> Diagnostic {
        self.source.error(code, name.span, message)
    }
}

#[derive(Default)]
pub struct Loaded {
    /// Each file stands after those that it imports.
    pub files: Vec<File>,
    pub events: Vec<EventType>,
    pub strings: Vec<String>,
    standard: Scope,
    /// What each file gives to those that import it; `None` while it is being read.
    exports: BTreeMap<PathBuf, Option<Scope>>,
}

impl Loaded {
    pub fn new() -> Result<Self> {
        let mut loaded = Self::default();
        for (path, text) in embedded::under(FOLDER).filter(|(path, _)| path.ends_with(".xsd")) {
            let scope = loaded.schema(&Source::new(path, text))?;
            loaded.standard.0.extend(scope.0);
        }
        Ok(loaded)
    }

    /// Reads the file `name` in `folder`, else the built-in mapping of that name.
    pub fn import(&mut self, folder: &Path, name: &str) -> Result<Scope> {
        let path = folder.join(name);
        let built_in = embedded::by_name(FOLDER, ".step").find(|(known, _)| *known == name).filter(|_| !path.is_file());
        let key = if built_in.is_some() { name.into() } else { path.canonicalize().unwrap_or_else(|_| path.clone()) };
        match self.exports.get(&key) {
            Some(Some(scope)) => return Ok(scope.clone()),
            Some(None) => return Err(Diagnostic::error("import", format!("`{name}` imports itself"))),
            None if self.exports.values().filter(|scope| scope.is_none()).count() == IMPORT_LIMIT => {
                return Err(Diagnostic::error(
                    "import",
                    format!("imports nest deeper than the limit of {IMPORT_LIMIT}"),
                ));
            }
            None => self.exports.insert(key.clone(), None),
        };
        let source = match built_in {
            Some((name, text)) => Source::new(name, text),
            None if path.exists() => files::read_source(&path)?,
            None => return Err(not_found(name, &path)),
        };
        let is_schema = files::has_extension(&path, "xsd");
        let scope =
            if is_schema { self.schema(&source)? } else { self.mapping(source, path.parent().unwrap_or(folder))? };
        self.exports.insert(key, Some(scope.clone()));
        Ok(scope)
    }

    fn schema(&mut self, source: &Arc<Source>) -> Result<Scope> {
        let mut scope = Scope::default();
        for (event, span) in schema::read(source)? {
            self.define(&mut scope, event, source, span)?;
        }
        Ok(scope)
    }

    fn define(&mut self, scope: &mut Scope, event: EventType, source: &Arc<Source>, span: Span) -> Result<()> {
        add(scope, &event.name, self.events.len(), source, span)?;
        self.events.push(event);
        Ok(())
    }

    pub fn mapping(&mut self, source: Arc<Source>, folder: &Path) -> Result<Scope> {
        let (mut own, mut members, mut interface) = (Scope::default(), Vec::new(), Vec::new());
        for item in parse::mapping(&source)? {
            match item {
                Item::Import(name) => {
                    let imported = self
                        .import(folder, &name.text)
                        .map_err(|error| error.at(&source, name.span, "imported here"))?;
                    for (event, index) in imported.0 {
                        add(&mut own, &event, index, &source, name.span)?;
                    }
                }
                Item::Event(name, attributes) => {
                    self.define(&mut own, declared(&source, &name, attributes)?, &source, name.span)?
                }
                Item::Strings(methods) => {
                    for method in methods {
                        self.strings.push(parse::quoted(&source, method.span)?);
                    }
                }
                Item::Interface(lists) => interface.extend(lists),
                Item::Member(member) => members.push(member),
            }
        }
        let mut scope = self.standard.clone();
        scope.0.extend(own.0.clone());
        self.files.push(File { source, scope, members, interface });
        Ok(own)
    }
}

fn add(scope: &mut Scope, name: &str, index: usize, source: &Arc<Source>, span: Span) -> Result<()> {
    if scope.0.insert(name.to_owned(), index).is_some_and(|earlier| earlier != index) {
        return Err(source.error("duplicate", span, format!("the event type `{name}` is defined twice")));
    }
    Ok(())
}

fn declared(source: &Arc<Source>, name: &Name, attributes: Vec<(Option<Name>, Name)>) -> Result<EventType> {
    let mut event = EventType { name: name.text.clone(), attributes: Vec::new(), is_open: false };
    for (kind, name) in attributes {
        let scalar = kind.map_or(Ok(Scalar::String), |kind| {
            let error = Diagnostic::error("unknown-type", "an attribute is a `string`, a `number` or a `boolean`");
            Scalar::named(&kind.text).ok_or(error.at(source, kind.span, ""))
        })?;
        if event.slot(&name.text).is_some() {
            return Err(source.error("duplicate", name.span, format!("`{}` is declared twice", name.text)));
        }
        event.attributes.push(Attribute { name: name.text, scalar, is_required: false });
    }
    Ok(event)
}

pub fn built_in_mappings() -> impl Iterator<Item = &'static str> {
    embedded::by_name(FOLDER, ".step").map(|(name, _)| name)
}

fn not_found(name: &str, path: &Path) -> Diagnostic {
    let names: Vec<&str> = built_in_mappings().collect();
    Diagnostic::error(
        "unknown-mapping",
        format!("there is no file {}, and no built-in mapping of that name", path.display()),
    )
    .suggest(name, names.iter().copied())
    .help(format!("the built-in mappings are {}", names.join(", ")))
}
