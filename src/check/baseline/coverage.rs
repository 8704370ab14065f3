//! Whether a run saw enough to say that an entry of the baseline is fixed.

use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::keys::{Key, Keys};
use crate::check::report::RuleKind;
use crate::check::uses::Uses;
use crate::check::{Config, Program};
use crate::classfile::package_of;
use crate::facts::names::{class_of, top_level, without_module};
use crate::facts::rows;
use crate::files::has_extension;
use crate::java::Inputs;
use crate::java::survey::Filter;
use crate::symbol::{Symbol, sym};

pub(super) struct Coverage {
    /// The command line left out a part of what the configuration names.
    is_narrowed: bool,
    /// The top-level classes that were read in full: their modules, and whether the built-in checks cover them.
    read: FxHashMap<String, Vec<(Symbol, bool)>>,
    /// The analysed packages, and those directly above them.
    packages: FxHashSet<&'static str>,
    /// The names, without ending, of the files that were not read in full.
    unread_names: FxHashSet<String>,
    /// The folders of the Java files among them, with dots in front of their words.
    unread_folders: FxHashSet<String>,
    has_problems: bool,
    /// The classes and members in which a name could not be resolved.
    unresolved: FxHashSet<String>,
    /// The classes that have such a member.
    partly_resolved: FxHashSet<String>,
    /// The members with a call or field access whose class is not known.
    hidden: FxHashSet<String>,
}

/// The Java files of the configuration's `sources` that lie below none of the paths that took their place.
fn skipped_files(config: &Config, paths: &[PathBuf]) -> Vec<PathBuf> {
    let given: Vec<PathBuf> = paths.iter().flat_map(|path| path.canonicalize()).collect();
    let is_outside = |path: &Path| given.iter().all(|given| !path.starts_with(given));
    let sources = config.inputs.paths.iter().flat_map(|path| path.canonicalize()).filter(|path| is_outside(path));
    let files =
        sources.flat_map(|folder| ignore::WalkBuilder::new(folder).standard_filters(false).hidden(true).build());
    files.flatten().map(ignore::DirEntry::into_path).filter(|it| has_extension(it, "java") && is_outside(it)).collect()
}

fn is_filtered(config: &Config, inputs: &Inputs) -> bool {
    inputs.include != config.inputs.include || inputs.exclude != config.inputs.exclude
}

/// Whether the command line left out a part of what the configuration names.
pub(in crate::check) fn is_narrowed(config: &Config, inputs: &Inputs) -> bool {
    is_filtered(config, inputs) || !skipped_files(config, &inputs.paths).is_empty()
}

impl Coverage {
    pub fn of(program: Program<'_>, config: &Config, keys: &Keys, uses: &Uses) -> Self {
        let Program { facts, survey, inputs, .. } = program;
        let mut unread = skipped_files(config, &inputs.paths);
        let is_narrowed = !unread.is_empty() || is_filtered(config, inputs);
        let left_out =
            survey.left_out.iter().filter(|(it, _)| !matches!(it.0, Filter::BuildOutput | Filter::Resources));
        unread.extend(left_out.flat_map(|(_, files)| files).map(PathBuf::from));
        let damaged: FxHashSet<Symbol> = facts.rows::<rows::FileProblem>().map(|row| row.file).collect();
        unread.extend(damaged.iter().map(|file| PathBuf::from(file.as_str())));
        let in_damaged = facts.rows::<rows::Location>().filter(|row| damaged.contains(&row.file));
        let in_damaged: FxHashSet<Symbol> = in_damaged.map(|row| row.entity).collect();
        let mut read = FxHashMap::<String, Vec<_>>::default();
        for row in facts.rows::<rows::InModule>().filter(|row| !in_damaged.contains(&row.class)) {
            let is_covered = config.tables.include_tests || row.source_set != sym!("test");
            read.entry(without_module(row.class.as_str()).into()).or_default().push((row.module, is_covered));
        }
        let dotted = |folder: &Path| folder.iter().flat_map(|word| [".".into(), word.to_string_lossy()]).collect();
        let entities: FxHashSet<Symbol> = facts.rows::<rows::Unresolved>().map(|row| row.entity).collect();
        let hidden = uses.members().filter(|(_, sites)| sites.iter().any(|site| site.is_hidden));
        let packages = facts.rows::<rows::InPackage>().map(|row| row.package.as_str());
        let unread_java = unread.iter().filter(|file| has_extension(file, "java"));
        Self {
            is_narrowed,
            read,
            packages: packages.flat_map(|package| [package, package_of(package)]).collect(),
            unread_names: unread.iter().filter_map(|file| Some(file.file_stem()?.to_str()?.to_owned())).collect(),
            unread_folders: unread_java.filter_map(|file| file.parent()).map(dotted).collect(),
            has_problems: !damaged.is_empty(),
            unresolved: entities.iter().map(|entity| keys.name(entity.as_str())).collect(),
            partly_resolved: entities.iter().map(|entity| keys.name(class_of(entity.as_str()))).collect(),
            hidden: hidden.map(|(member, _)| keys.name(member.as_str())).collect(),
        }
    }

    /// Whether the built-in checks cover the class of a symbol; none if that class was not read.
    fn is_covered(&self, symbol: &str, key: &Key) -> Option<bool> {
        let mut declared = self.read.get(top_level(symbol))?.iter();
        let found = declared.find(|(module, _)| key.module.as_deref().is_none_or(|name| name == module.as_str()));
        found.map(|&(_, is_covered)| is_covered)
    }

    /// Whether the class of a symbol may be in a file that was not read. A file may hold other classes than its own.
    fn may_be_unread(&self, symbol: &str, key: &Key) -> bool {
        let class = top_level(symbol);
        let folder = format!(".{}", package_of(class));
        let is_read = self.is_covered(symbol, key).is_some();
        // Which of two modules an entry is for shows only where both were read.
        (!is_read || key.module.is_none() && self.unread_names.contains(simple_name(class)) && self.is_narrowed)
            && (self.unread_names.contains(simple_name(class))
                || self.unread_folders.iter().any(|unread| unread.ends_with(&folder)))
    }

    /// Whether any of these packages has code that was not read. It may be what holds a tangle together.
    pub fn lacks_part_of<'a>(&self, mut packages: impl Iterator<Item = &'a String>) -> bool {
        let is_unread = |package: &String| {
            self.unread_folders.iter().any(|folder| format!("{folder}.").contains(&format!(".{package}.")))
        };
        self.is_narrowed || packages.any(is_unread)
    }

    /// Whether the violation of this key would have been found, of a check that is not about cycles.
    pub fn would_find(&self, key: &Key, kind: RuleKind) -> bool {
        let Some(first) = key.symbols.first() else { return self.saw_everything() };
        if kind == RuleKind::Dependencies {
            return match self.is_covered(first, key) {
                Some(is_covered) => is_covered && !self.hidden.contains(first) && !self.may_be_unread(first, key),
                None => !self.is_narrowed && !self.may_be_unread(first, key),
            };
        }
        let is_in_doubt = |symbol: &String| {
            self.may_be_unread(symbol, key)
                || self.partly_resolved.contains(symbol)
                || self.unresolved.contains(symbol)
                || self.unresolved.contains(class_of(symbol))
        };
        let is_ours = |symbol: &String| {
            let package = package_of(top_level(symbol));
            self.read.contains_key(top_level(symbol))
                || [package, package_of(package)].iter().any(|it| !it.is_empty() && self.packages.contains(it))
        };
        match key.symbols.iter().any(is_ours) {
            true => !self.is_narrowed && !key.symbols.iter().any(is_in_doubt),
            false => self.saw_everything() && !key.symbols.iter().any(is_in_doubt),
        }
    }

    fn saw_everything(&self) -> bool {
        !self.is_narrowed && !self.has_problems && self.unresolved.is_empty()
    }
}

fn simple_name(class: &str) -> &str {
    class.rsplit('.').next().unwrap_or(class)
}
