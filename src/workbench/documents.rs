//! The files that the workbench may write: the project's charts, its rules and its configuration.

use std::fs;
use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use toml_edit::{Array, DocumentMut, Item, value};
use xxhash_rust::xxh3::xxh3_64;

use crate::check::{Config, FILE_NAME};
use crate::codechart::Chart;
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::files::{self, has_extension};
use crate::order::Ordered;
use crate::service::project_folder;

/// The ending of each kind, and its list in the configuration.
const KINDS: [(&str, &str); 2] = [("chart", "charts"), ("dl", "rules")];

pub struct Documents {
    folder: PathBuf,
    sources: Vec<PathBuf>,
    /// Two pages must not both find a file unchanged.
    writing: Mutex<()>,
}

/// Tells the content of a file from any other. None if there is no file.
fn version_of(path: &Path) -> Result<Option<String>> {
    match fs::read(path) {
        Ok(bytes) => Ok(Some(format!("{:016x}", xxh3_64(&bytes)))),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(Diagnostic::io("read", path, error)),
    }
}

impl Documents {
    /// The project is the folder of the nearest configuration above the first path, else that of the path.
    pub fn of(paths: &[PathBuf]) -> Self {
        let sources: Vec<_> = paths.iter().filter_map(|path| path.canonicalize().ok()).collect();
        let configured = paths.first().and_then(|path| Some(Config::above(path)?.parent()?.to_owned()));
        let folder = configured.unwrap_or_else(|| project_folder(paths));
        Self { folder, sources, writing: Mutex::default() }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn title(&self) -> String {
        self.folder.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub fn config(&self) -> Result<Option<Config>> {
        let path = self.folder.join(FILE_NAME);
        path.is_file().then(|| Config::read(&path, &Default::default())).transpose()
    }

    fn name_of(&self, path: &Path) -> Option<String> {
        let name = path.strip_prefix(&self.folder).ok()?.to_str()?.replace(std::path::MAIN_SEPARATOR, "/");
        Some(if name.is_empty() { ".".into() } else { name })
    }

    /// The chart or rule file of this name, which need not be there yet. No link leads it out of the project.
    pub fn path(&self, name: &str) -> Result<PathBuf> {
        let refused = |cause: &str| Diagnostic::error("not-a-document", format!("`{name}` {cause}"));
        let is_document = |path: &Path| KINDS.iter().any(|(ending, _)| has_extension(path, ending));
        let is_plain =
            |it: Component<'_>| matches!(it, Component::Normal(it) if !it.to_string_lossy().starts_with('.'));
        let path = self.folder.join(name);
        let existing = path.ancestors().find(|it| it.symlink_metadata().is_ok()).unwrap_or(&path);
        let real = existing.canonicalize().ok().filter(|real| real.starts_with(&self.folder));
        match real {
            _ if !is_document(&path) => Err(refused("ends neither in `.chart` nor in `.dl`")),
            Some(real) if Path::new(name).components().all(is_plain) && (existing != path || is_document(&real)) => {
                Ok(path)
            }
            _ => Err(refused(&format!("is no place for a file of the project {}", self.folder.display()))),
        }
    }

    /// A document or the configuration, by a name that a message gives it.
    pub fn mentioned(&self, name: &str) -> Option<PathBuf> {
        let mut found = [self.folder.join(name), name.into()].into_iter().filter_map(|it| it.canonicalize().ok());
        found.find(|it| self.name_of(it).is_some_and(|name| name == FILE_NAME || self.path(&name).is_ok()))
    }

    /// What a rule file in the editor includes. An error could quote any other file to the page.
    pub fn included(&self, path: &Path) -> Result<Arc<Source>> {
        let refused =
            || Diagnostic::error("not-a-document", format!("{} is no rule file of the project", path.display()));
        self.mentioned(&path.to_string_lossy()).ok_or_else(refused).and_then(|_| files::read_source(path))
    }

    /// Those that Git does not ignore, each with whether the configuration lists it.
    pub fn list(&self) -> Vec<(String, bool)> {
        let files = ignore::Walk::new(&self.folder).flatten().map(ignore::DirEntry::into_path);
        let documents = files.filter(|path| KINDS.iter().any(|(ending, _)| has_extension(path, ending)));
        let config = self.editable_config().unwrap_or_default();
        documents.filter_map(|path| Some((self.name_of(&path)?, self.is_listed(&config, &path)))).distinct()
    }

    /// The text and its version, if the file is there.
    pub fn read(&self, name: &str) -> Result<Option<(String, String)>> {
        let path = self.path(name)?;
        version_of(&path)?.map(|version| Ok((files::read_source(&path)?.text.clone(), version))).transpose()
    }

    /// Fails unless the file still has the version that `text` was made from. Returns the new one.
    pub fn save(&self, name: &str, text: &str, base: Option<&str>) -> Result<Option<String>> {
        let (_alone, path) = (self.writing.lock().unwrap_or_else(PoisonError::into_inner), self.path(name)?);
        if version_of(&path)?.is_some_and(|present| Some(&*present) != base) {
            let cause = if base.is_some() { "was changed outside the workbench" } else { "is there already" };
            return Err(Diagnostic::error("conflict", format!("{name} {cause}, so nothing was written")));
        }
        files::rewrite_source(&path, text).and_then(|()| version_of(&path))
    }

    fn editable_config(&self) -> Result<DocumentMut> {
        let path = self.folder.join(FILE_NAME);
        if !path.exists() {
            let sources: Array = self.sources.iter().filter_map(|path| self.name_of(path)).collect();
            return Ok(toml_edit::Table::from_iter([("version", value(1)), ("sources", value(sources))]).into());
        }
        files::read_source(&path)?.text.parse().map_err(|error| Diagnostic::io("read", &path, error))
    }

    fn is_listed(&self, config: &DocumentMut, path: &Path) -> bool {
        let lists = KINDS.iter().filter(|(ending, _)| has_extension(path, ending));
        let entries = lists.filter_map(|(_, key)| config.get(key)?.as_array()).flatten();
        entries.filter_map(|it| self.folder.join(it.as_str()?).canonicalize().ok()).any(|it| path.starts_with(it))
    }

    /// Lists a saved document in the configuration, which is made if there is none. All else in that stays.
    pub fn add_to_config(&self, name: &str) -> Result<()> {
        let (_alone, path) = (self.writing.lock().unwrap_or_else(PoisonError::into_inner), self.path(name)?);
        let (source, is_chart) = (files::read_source(&path)?, has_extension(&path, KINDS[0].0));
        if is_chart {
            Chart::parse(name, source)?.check_assigned()?;
        }
        let (mut config, key) = (self.editable_config()?, KINDS[usize::from(!is_chart)].1);
        if self.is_listed(&config, &path) {
            return Ok(());
        }
        let list = config.entry(key).or_insert(value(Array::new()));
        let misfit = || Diagnostic::error("bad-config", format!("`{key}` in {FILE_NAME} is no list"));
        Item::as_array_mut(list).ok_or_else(misfit)?.push(name);
        files::rewrite_source(&self.folder.join(FILE_NAME), &config.to_string())
    }
}
