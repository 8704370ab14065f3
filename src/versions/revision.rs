//! A version of the sources that is named by a folder or by a Git revision.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use crate::diagnostic::{Diagnostic, Result};
use crate::java::{Inputs, git};
use crate::jvm::scratch_folder;

/// How an index marks a submodule, and a symbolic link.
const SUBMODULE_MODE: &str = "160000 ";
const LINK_MODE: &str = "120000 ";
/// The endings of the files in a source folder that an analysis reads.
const READ_ENDINGS: &[&str] = &[
    ".java",
    ".class",
    ".jar",
    ".gradle",
    ".kts",
    ".config",
    ".toml",
    ".chart",
    ".dl",
    ".puml",
    ".iuml",
    ".pu",
    ".plantuml",
    ".wsd",
];

/// The files of a revision in a scratch folder, which goes when this does.
pub struct Snapshot {
    _scratch: TempDir,
    /// The copies of the paths that were asked for.
    pub paths: Vec<PathBuf>,
}

/// A revision that exists.
struct Revision<'a> {
    name: &'a Path,
    id: String,
    /// The top of the repository's working tree.
    top: PathBuf,
    /// It names one folder, as `HEAD:core` does, which stands for whatever is asked of it.
    is_folder: bool,
}

/// The folder `name`; else the current folder as it is in that revision, with all the files that a build may need.
pub fn folder_of(name: &Path) -> Result<(PathBuf, Option<Snapshot>)> {
    if name.exists() {
        return Ok((name.to_owned(), None));
    }
    let snapshot = Revision::find(name, Path::new("."))?.copy(&[".".into()], None)?;
    Ok((snapshot.paths[0].clone(), Some(snapshot)))
}

/// The same for an analysis with the options of `inputs`, in comparison with the version `other`. If that is a part of
/// the current folder which the revision has too, it is that part.
pub fn compared_with(name: &Path, other: &Path, inputs: &Inputs) -> Result<(PathBuf, Option<Snapshot>)> {
    if name.exists() {
        return Ok((name.to_owned(), None));
    }
    let revision = Revision::find(name, Path::new("."))?;
    let is_part = other.is_dir() && revision.place_of(other).is_some_and(|place| revision.has(&place));
    let snapshot = revision.copy(&[if is_part { other.into() } else { ".".into() }], Some(inputs))?;
    Ok((snapshot.paths[0].clone(), Some(snapshot)))
}

/// The folder `name`; else the paths of `inputs` as they are in that revision of their repository.
pub fn earlier(name: &Path, inputs: &Inputs) -> Result<(Vec<PathBuf>, Option<Snapshot>)> {
    if name.exists() {
        return Ok((vec![name.to_owned()], None));
    }
    let folder = inputs.paths.iter().flat_map(|path| path.ancestors()).find(|path| path.is_dir());
    let snapshot = Revision::find(name, folder.unwrap_or(Path::new(".")))?.copy(&inputs.paths, Some(inputs))?;
    Ok((snapshot.paths.clone(), Some(snapshot)))
}

impl<'a> Revision<'a> {
    fn find(name: &'a Path, folder: &Path) -> Result<Self> {
        let ask = |arguments: &[&str]| output(git(folder).args(arguments));
        let unknown = |cause: String| {
            let error = format!("{} is neither a folder nor a Git revision", name.display());
            let error = Diagnostic::error("no-version", error).help(cause);
            match ask(&["rev-parse", "--is-shallow-repository"]).is_ok_and(|answer| answer == "true") {
                true => error.help("this clone is shallow: `git fetch --unshallow` brings the earlier commits"),
                false => error,
            }
        };
        let top = ask(&["rev-parse", "--show-toplevel"]).map_err(unknown)?;
        let top = Path::new(&top).canonicalize().unwrap_or_else(|_| top.into());
        let text = name.to_string_lossy();
        let id = ask(&["rev-parse", "--verify", "--end-of-options", &text]).map_err(|_| match text.contains("..") {
            true => unknown("give each version by itself, and no range".into()),
            false => unknown(format!("the repository {} has no such revision", top.display())),
        })?;
        match ask(&["cat-file", "-t", &id]).map_err(unknown)?.as_str() {
            "blob" => Err(unknown("it names a file".into())),
            kind => Ok(Self { name, id, top, is_folder: kind == "tree" }),
        }
    }

    /// Where a path of the working tree is in the revision, with `/`.
    fn place_of(&self, path: &Path) -> Option<String> {
        let path = path.canonicalize().ok()?;
        let inside = path.strip_prefix(&self.top).ok()?.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        Some(if self.is_folder { String::new() } else { inside })
    }

    fn has(&self, place: &str) -> bool {
        output(git(&self.top).args(["cat-file", "-e", &format!("{}:{place}", self.id)])).is_ok()
    }

    /// All of the revision is copied, as a module's build needs the files around it. For the analysis of `inputs`,
    /// though, the source folders have only what that reads.
    fn copy(&self, paths: &[PathBuf], inputs: Option<&Inputs>) -> Result<Snapshot> {
        let places: Vec<String> = paths.iter().filter_map(|path| self.place_of(path)).collect();
        let is_read = |file: &str, inputs: &Inputs| {
            let (whole, file) = (format!("/{file}"), Path::new(file));
            let Some(place) = places.iter().find(|place| file.starts_with(place)) else {
                return !whole.contains("/src/");
            };
            let is_test = whole[place.len()..].contains("/src/test/java/") && inputs.source_sets.is_empty();
            let is_code = whole.contains("/META-INF/") || READ_ENDINGS.iter().any(|ending| whole.ends_with(ending));
            !whole.contains("/src/") || is_code && !(is_test && inputs.skips_tests) || whole.ends_with("/pom.xml")
        };
        let scratch = scratch_folder()?;
        // A module may be named after its folder.
        let mut tree = scratch.path().join("copy").join(self.top.file_name().unwrap_or("top".as_ref()));
        let folder = self.name.to_str().and_then(|name| name.split_once(':')).filter(|_| self.is_folder);
        tree.extend(folder.and_then(|(_, folder)| Path::new(folder).file_name()));
        fs::create_dir_all(&tree).map_err(|error| Diagnostic::io("create", &tree, error))?;
        let attempt = || {
            check_out(&self.top, &self.id, "", &tree, scratch.path(), &|file| {
                inputs.is_none_or(|it| is_read(file, it))
            })?;
            // The copy is a repository that tracks all its files, so that `.gitignore` drops none of them.
            output(git(&tree).args(["init", "--quiet", "--template="]))?;
            output(git(&tree).args(["add", "--force", "--intent-to-add", "--all"]))
        };
        let name = self.name.display();
        attempt()
            .map_err(|cause| Diagnostic::error("no-version", format!("cannot read the revision {name}")).help(cause))?;
        let mut copies: Vec<PathBuf> =
            places.iter().map(|place| tree.join(place)).filter(|path| path.exists()).collect();
        copies.dedup();
        if copies.is_empty() {
            let path = paths.first().filter(|path| *path != Path::new("."));
            let path = path.map_or("the current folder".into(), |path| path.display().to_string());
            return Err(Diagnostic::error("no-version", format!("the revision {name} does not have {path}")));
        }
        Ok(Snapshot { _scratch: scratch, paths: copies })
    }
}

/// Writes the wanted files to `below` in `tree`. With an index of our own, the user's index and working tree are left alone.
fn check_out(
    repository: &Path,
    revision: &str,
    below: &str,
    tree: &Path,
    scratch: &Path,
    is_wanted: &dyn Fn(&str) -> bool,
) -> Result<(), String> {
    let command = |arguments: &[&str]| {
        let mut command = git(repository);
        command.env("GIT_INDEX_FILE", scratch.join("index")).args(arguments);
        command
    };
    output(&mut command(&["read-tree", "--no-sparse-checkout", revision]))?;
    let listing = bytes(&mut command(&["ls-files", "--stage", "-z"]))?;
    let (mut wanted, mut submodules) = (Vec::new(), Vec::new());
    for entry in listing.split_inclusive(|&byte| byte == 0) {
        let text = String::from_utf8_lossy(entry);
        let Some((head, path)) = text.trim_end_matches('\0').split_once(" 0\t") else { continue };
        if let Some(commit) = head.strip_prefix(SUBMODULE_MODE) {
            submodules.push((commit.to_owned(), path.to_owned()));
        } else if head.starts_with(LINK_MODE) || is_wanted(&format!("{below}{path}")) {
            wanted.extend_from_slice(&entry[head.len() + " 0\t".len()..]);
        }
    }
    let list = scratch.join("wanted");
    let list = fs::write(&list, wanted).and_then(|()| File::open(list)).map_err(|error| error.to_string())?;
    output(command(&["checkout-index", "-z", "--stdin", &format!("--prefix={}/{below}", tree.display())]).stdin(list))?;
    // One that is not checked out is empty in the working tree too.
    for (commit, path) in submodules.iter().filter(|(_, path)| repository.join(path).join(".git").exists()) {
        check_out(&repository.join(path), commit, &format!("{below}{path}/"), tree, scratch, is_wanted)
            .map_err(|cause| format!("in the submodule {path}: {cause}"))?;
    }
    Ok(())
}

fn bytes(git: &mut Command) -> Result<Vec<u8>, String> {
    let output = git.output().map_err(|error| format!("cannot run git: {error}"))?;
    if output.status.success() {
        Ok(output.stdout)
    } else {
        Err(String::from_utf8_lossy(&output.stderr).trim_end().to_owned())
    }
}

fn output(git: &mut Command) -> Result<String, String> {
    bytes(git).map(|bytes| String::from_utf8_lossy(&bytes).trim_end_matches(['\r', '\n']).to_owned())
}
