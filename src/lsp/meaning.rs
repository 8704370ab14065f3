//! What the name at a cursor means: its hover, its definition, its references and its renaming.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;
use serde_json::{Map, Value as Json, json};

use super::documents::{Document, Shared, line_start, range, uri_of};
use crate::datalog::{self, RelationInfo};
use crate::diagnostic::{Diagnostic, Result, Source, Span};
use crate::editing::{FileKind, Lines, Mention, PieceKind, Sort, mentions, pieces};
use crate::service::{RuleText, Service};
use crate::{files, lexer};

/// A file of rules, as the editor has it if it does.
#[derive(Clone)]
struct File {
    uri: String,
    path: PathBuf,
    source: Arc<Source>,
    is_built_in: bool,
}

/// A relation, by the file that defines it and its name there.
type Key = (PathBuf, String);

pub struct Cursor<'a> {
    pub service: &'a mut Service,
    pub shared: &'a Shared,
    pub document: &'a Document,
    pub kind: FileKind,
    pub offset: usize,
}

/// Where the built-in rules are copied to, for the editor to open.
pub fn built_in_folder() -> PathBuf {
    let folder = files::cache_folder().unwrap_or_else(std::env::temp_dir);
    folder.canonicalize().unwrap_or(folder).join(concat!("built-in-", env!("CARGO_PKG_VERSION")))
}

impl Cursor<'_> {
    fn own_file(&self) -> File {
        let Document { uri, path, source, .. } = self.document.clone();
        File { uri, is_built_in: path.starts_with(built_in_folder()), path, source }
    }

    fn mention(&self) -> Option<Mention> {
        let is_here = |it: &Mention| (it.span.start as usize..=it.span.end as usize).contains(&self.offset);
        mentions(self.kind, &self.document.source).into_iter().find(is_here)
    }

    fn file_of(&self, module: Option<&str>) -> Option<File> {
        let RuleText { source, is_built_in } = self.service.rule_text(module)?;
        let path = if is_built_in {
            built_in_folder().join(&source.name)
        } else {
            Path::new(&source.name).canonicalize().ok()?
        };
        Some(match self.shared.state().documents.get(&path) {
            Some(open) => File { uri: open.uri.clone(), source: open.source.clone(), path, is_built_in },
            // What was loaded has been through the preprocessor.
            None if !is_built_in => {
                File { uri: uri_of(&path), source: files::read_source(&path).ok()?, path, is_built_in }
            }
            None => File { uri: uri_of(&path), source, path, is_built_in },
        })
    }

    /// With its description, unless `file` itself defines it.
    fn resolve(&mut self, file: &File, own: &[Mention], name: &str) -> Option<(Key, Option<RelationInfo>)> {
        let is_defined = |it: &Mention| it.sort == Sort::Relation && it.name == name && it.defines.is_some();
        if own.iter().any(is_defined) {
            return Some(((file.path.clone(), name.into()), None));
        }
        let info = self.service.relation_seen_from(&datalog::parse_recovering(&file.source).0, name)?;
        Some(((self.file_of(info.module.as_deref())?.path, info.name.clone()), Some(info)))
    }

    /// Every place of the name at the cursor, by file. A span covers the name alone, without its module.
    /// With `of_roles`, a pattern's name counts in the relations of its roles too.
    fn occurrences(&mut self, of_roles: bool) -> Vec<(File, Vec<Mention>)> {
        let (Some(mention), file) = (self.mention(), self.own_file()) else { return Vec::new() };
        let own = mentions(self.kind, &file.source);
        let is_global = [Sort::Relation, Sort::Type].contains(&mention.sort);
        let key = (mention.sort == Sort::Relation).then(|| self.resolve(&file, &own, &mention.name)).flatten();
        let name = key.as_ref().map_or(&mention.name, |((_, name), _)| name).clone();
        let modules = self.service.modules().into_iter().map(Some).chain([None]).filter(|_| is_global);
        let others = modules.filter_map(|module| self.file_of(module)).filter(|it| it.source.text.contains(&name));
        let mut found = Vec::new();
        for other in [file.clone()].into_iter().chain(others).unique_by(|it| it.path.clone()).collect_vec() {
            let all = if other.path == file.path { own.clone() } else { mentions(FileKind::Rules, &other.source) };
            let mut places = Vec::new();
            let candidates = all.iter().filter(|it| it.sort == mention.sort && it.name.contains(&name));
            for (written, same) in crate::order::groups(candidates.map(|it| (&it.name, it))) {
                let meant = key.as_ref().and_then(|_| self.resolve(&other, &all, written)).map(|(key, _)| key);
                let back = match (&key, meant) {
                    (Some(((home, _), _)), Some((other_home, other))) if *home == other_home => {
                        let is_role = of_roles && other.strip_prefix(&name).is_some_and(|rest| rest.starts_with('.'));
                        (other == name || is_role).then_some(other.len())
                    }
                    (Some(_), _) => None,
                    (None, _) => (*written == name).then_some(name.len()),
                };
                let Some(back) = back else { continue };
                places.extend(same.into_iter().filter(|it| it.scope == mention.scope).map(|it| {
                    let start = (it.span.end as usize).saturating_sub(back);
                    Mention { span: Span::new(start, start + name.len()), ..it.clone() }
                }));
            }
            found.extend((!places.is_empty()).then_some((other, places)));
        }
        found
    }

    fn locations(&mut self, is_wanted: impl Fn(&Mention) -> bool) -> Result<Vec<Json>> {
        let mut found = Vec::new();
        for (file, places) in self.occurrences(false) {
            let lines = Lines::of(&file.source.text);
            for place in places.iter().filter(|it| is_wanted(it)).sorted_by_key(|it| it.span.start) {
                found.push(location(&file, range(&lines, place.span))?);
            }
        }
        Ok(found)
    }

    pub fn definition(&mut self) -> Result<Json> {
        match self.mention() {
            Some(Mention { sort: Sort::Module, name, .. }) => {
                self.file_of(Some(&name)).map_or(Ok(Json::Null), |file| location(&file, line_start(1)))
            }
            Some(_) => self.locations(|it| it.defines.is_some()).map(Json::from),
            None => Ok(self.java_declaration().unwrap_or_default()),
        }
    }

    /// Of the class or member that a text or a word at the cursor names.
    fn java_declaration(&self) -> Option<Json> {
        let all = pieces(self.kind, &self.document.source.text);
        let piece =
            all.iter().find(|it| it.end() >= self.offset && [PieceKind::Text, PieceKind::Word].contains(&it.kind))?;
        let typed = lexer::unescape(piece.text.trim_matches(['"', '`']));
        let place = self.service.declaration_of(&typed).filter(|_| piece.start <= self.offset)?;
        Some(json!({"uri": uri_of(self.service.provenance().path_of(&place.file)?), "range": line_start(place.line)}))
    }

    pub fn references(&mut self, with_definitions: bool) -> Result<Json> {
        self.locations(|it| with_definitions || it.defines.is_none()).map(Json::from)
    }

    pub fn rename(&mut self, name: &str) -> Result<Json> {
        let refused = |cause: String| Err(Diagnostic::error("rename", cause));
        let Some(mention) = self.mention() else { return refused("there is no name here".into()) };
        let (name, mut found) = (name.trim_start_matches('$'), self.occurrences(true));
        let is_ours =
            |(file, places): &(File, Vec<Mention>)| !file.is_built_in && places.iter().any(|it| it.defines.is_some());
        if !found.iter().any(is_ours) {
            return refused(format!("`{}` is not defined in a file of this project", mention.name));
        }
        let is_plain = name.chars().all(|it| it.is_alphanumeric() || "_.".contains(it));
        if !matches!(pieces(self.kind, name)[..], [one] if one.kind == PieceKind::Word && is_plain && name != "_") {
            return refused(format!("`{name}` cannot be a name"));
        }
        found.retain(|(file, _)| !file.is_built_in);
        let renamed = Mention { name: name.into(), ..mention };
        if found.iter().any(|(file, _)| mentions(self.kind, &file.source).iter().any(|it| it.is_same(&renamed))) {
            return refused(format!("`{name}` is in use already"));
        }
        let edits = |(file, places): &(File, Vec<Mention>)| {
            let lines = Lines::of(&file.source.text);
            (
                file.uri.clone(),
                places.iter().map(|it| json!({"range": range(&lines, it.span), "newText": name})).collect(),
            )
        };
        Ok(json!({"changes": found.iter().map(edits).collect::<Map<_, _>>()}))
    }

    pub fn hover(&mut self) -> Option<Json> {
        let (mention, file) = (self.mention()?, self.own_file());
        let own = mentions(self.kind, &file.source);
        let code = |text: &str| format!("```\n{text}\n```");
        let value = match mention.sort {
            Sort::Module => self.service.module(&mention.name).ok()?.header.split("\n\n").next()?.into(),
            Sort::Relation => match self.resolve(&file, &own, &mention.name)?.1 {
                Some(info) => described(&info),
                None => match self.service.describe_in_draft(&file.path, &file.source, &mention.name) {
                    Ok(info) => described(&info),
                    Err(_) => code(&mention.name),
                },
            },
            _ => {
                let definition = own.iter().find(|it| it.is_same(&mention) && it.defines.is_some())?;
                let lines = Lines::of(&file.source.text);
                code(lines.line(lines.position(definition.span.start as usize).line).trim())
            }
        };
        let range = range(&Lines::of(&file.source.text), mention.span);
        Some(json!({"contents": {"kind": "markdown", "value": value}, "range": range}))
    }
}

fn location(file: &File, range: Json) -> Result<Json> {
    if file.is_built_in && files::read_text(&file.path, None).ok().as_ref() != Some(&file.source.text) {
        files::write_atomically(&file.path, |out| out.write_all(file.source.text.as_bytes()))?;
    }
    Ok(json!({"uri": file.uri, "range": range}))
}

fn described(RelationInfo { name, module, columns, doc, .. }: &RelationInfo) -> String {
    let columns = columns.iter().map(|it| format!("{}: {}", it.name, it.type_name)).join(", ");
    let sentence = doc.sentence().unwrap_or_default().replace(['{', '}'], "`");
    let home = module.as_ref().map_or("A fact.".into(), |module| format!("From `{module}`."));
    [format!("```\n{name}({columns})\n```"), sentence, doc.details(), home]
        .iter()
        .filter(|it| !it.is_empty())
        .join("\n\n")
}
