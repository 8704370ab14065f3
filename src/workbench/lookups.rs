//! The requests that are answered at once, from what the worker has published.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, PoisonError};

use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::state::{Program, Shared};
use crate::codechart::{self, Chart, Edit};
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::editing::FileKind;
use crate::files::{self, has_extension};
use crate::render::page::patterns::Bodies;
use crate::render::page::{self, Structure};
use crate::service::Search;

#[derive(Deserialize)]
#[serde(tag = "request", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Lookup {
    State,
    Stop,
    Reload,
    Program,
    Patterns,
    Instance { id: String },
    Members { class: String },
    MembersNamed { text: String },
    Source { file: String },
    Relations,
    Complete { is_chart: bool, before: String, after: String },
    Vocabulary,
    BuiltInChart { name: String },
    Draw { text: String, edits: Vec<Edit> },
    Documents,
    Read { name: String },
    Save { name: String, text: String, base: Option<String> },
    AddToConfig { name: String },
}

fn not_ready() -> Diagnostic {
    Diagnostic::error("not-ready", "the program is still being read")
}

impl Lookup {
    pub fn answer(self, shared: &Shared) -> Result<Json> {
        let program = || shared.state().program.clone().ok_or_else(not_ready);
        let census = || shared.state().census.clone().ok_or_else(not_ready);
        let glossary = || Arc::clone(&shared.state().glossary);
        Ok(match self {
            Self::State => shared.to_json(),
            Self::Stop => json!(shared.state().activity.as_ref().map(|it| it.cancel.store(true, Relaxed))),
            Self::Reload => json!(shared.read_again()),
            Self::Program => page::program::program(&program()?.snapshot),
            Self::Patterns => {
                let (census, program) = &*census()?;
                page::patterns::patterns(&program.snapshot.facts, census, &Search::everything())
            }
            Self::Instance { id } => {
                let (census, program) = &*census()?;
                let found = census.found.instances.iter().find(|it| it.id == id);
                let it = found.ok_or_else(|| Diagnostic::error("unknown-instance", format!("there is no `{id}`")))?;
                let facts = &program.snapshot.facts;
                let structure = program.structure.get_or_init(|| Structure::of(facts));
                page::patterns::instance(it, census, structure, &Bodies::of(facts, std::slice::from_ref(it)))
            }
            Self::Members { class } => page::program::members(&program()?.snapshot.facts, &class),
            Self::MembersNamed { text } => page::program::members_named(&program()?.snapshot.facts, &text),
            Self::Source { file } => source(&file, &*program()?, shared)?,
            Self::Relations => page::answer::relations(&glossary().relations),
            Self::Complete { is_chart, before, after } => {
                let (text, cursor) = (format!("{before}{after}"), before.len());
                let kind = if is_chart { FileKind::Chart } else { FileKind::Rules };
                let completion = glossary().complete(kind, &text, cursor, &[]);
                page::answer::completion(&completion, &before)
            }
            Self::Vocabulary => page::chart::vocabulary()?,
            Self::BuiltInChart { name } => json!(codechart::built_in_named(&name)?.source.text),
            Self::Draw { text, edits } => {
                let source = Source::new("chart", codechart::edit(&text, &edits)?);
                page::chart::drawing(&Chart::parse_draft("the chart", source)?)
            }
            Self::Documents => {
                shared.documents.list().iter().map(|(name, listed)| json!({"name": name, "isListed": listed})).collect()
            }
            Self::Read { name } => {
                json!(shared.documents.read(&name)?.map(|(text, version)| json!({"text": text, "version": version})))
            }
            Self::Save { name, text, base } => {
                let (version, path) =
                    (shared.documents.save(&name, &text, base.as_deref())?, shared.documents.path(&name)?);
                if has_extension(&path, "dl") {
                    shared.state().saved_rules.push(path);
                    shared.read_again();
                }
                json!(version)
            }
            Self::AddToConfig { name } => json!(shared.documents.add_to_config(&name)?),
        })
    }
}

/// An analysed file, a built-in rule or a document of the project. Nothing else is served.
fn source(file: &str, program: &Program, shared: &Shared) -> Result<Json> {
    if let Some(source) = program.snapshot.provenance.source(file) {
        let (text, read_at) = (source.text()?, *program.read_at.lock().unwrap_or_else(PoisonError::into_inner));
        let is_newer = source.path.metadata().and_then(|it| it.modified()).is_ok_and(|time| time > read_at);
        return Ok(page::source::java(&program.snapshot.facts, source.file, &text, is_newer));
    }
    if let Some((_, text)) = crate::embedded::under("rules/").find(|(path, _)| *path == file) {
        return Ok(page::source::plain(text));
    }
    let unknown = || Diagnostic::error("no-source", format!("{file} is none of the source files that were read"));
    Ok(page::source::plain(&files::read_source(&shared.documents.mentioned(file).ok_or_else(unknown)?)?.text))
}
