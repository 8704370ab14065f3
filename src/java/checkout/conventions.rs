//! What the names of folders and source sets mean, where no build file says more.

use std::borrow::Cow;
use std::io;
use std::path::{Path, PathBuf};

use crate::classfile::read_file;
use crate::files;
use crate::java::SourceSet;

pub const OUTPUT_FOLDERS: [&str; 4] = ["target", "build", "out", "bin"];

pattern!(WORD, "[A-Z]?[a-z]+|[A-Z]+");
pattern!(
    TEST_WORD,
    "(?i)^(?:i|int|integ|integration|unit|func|functional|sys|system|smoke|perf|acceptance|component|api|ui|e|java)?\
     test(?:s|ing|fixtures?|kit|utils?|lib|support|data|suites?|cases?|src)?$"
);
pattern!(LANGUAGE_FOLDER, "^(?:java|groovy|kotlin|scala)(?:[-_0-9].*)?$");
pattern!(GENERATED, "^(?:(?:src/(?:main/|test/)?)?generated(?:-test)?(?:-src|-sources)?|src-gen)/");
pattern!(PACKAGE, r"(?m)(?:^|\*/)[ \t\u{feff}]*package\s+([^\s;]+)\s*(?:;|$)");

/// Whether a source set or folder of this name holds tests: `integrationTest` does, and `latest` does not.
pub fn is_test_name(name: &str) -> bool {
    matches!(name, "it" | "jmh" | "jcstress") || WORD.find_iter(name).any(|word| TEST_WORD.is_match(word.as_str()))
}

fn set_named(name: &str) -> SourceSet {
    if is_test_name(name) { SourceSet::Test } else { SourceSet::Main }
}

pub fn name_of(path: &Path) -> Cow<'_, str> {
    path.file_name().unwrap_or_default().to_string_lossy()
}

/// If `folder` is `MODULE/src/SET/java` or the like: the module's folder, and the name of the set.
pub fn usual_root(folder: &Path) -> Option<(&Path, Cow<'_, str>)> {
    let set = folder.parent()?;
    let src = set.parent().filter(|src| src.ends_with("src") && LANGUAGE_FOLDER.is_match(&name_of(folder)))?;
    Some((src.parent()?, name_of(set)))
}

/// `src/SET/resources`, but not a package `a.resources` directly below `src`.
pub fn is_resources(folder: &Path) -> bool {
    let is_set = |set: &Path| set.ends_with("main") || set.ends_with("test") || set.join("java").is_dir();
    folder.ends_with("resources")
        && folder.parent().is_some_and(|set| set.parent().is_some_and(|src| src.ends_with("src")) && is_set(set))
}

/// The folder in which `package` starts, for a file of it in `folder`.
pub fn package_root<'a>(folder: &'a Path, package: &str) -> &'a Path {
    let up = |root: &'a Path, part: &str| root.parent().filter(|_| root.ends_with(part) && !part.is_empty());
    package.rsplit('.').fold(folder, |root, part| up(root, part).unwrap_or(root))
}

/// The same for a source file that has not been parsed yet.
pub fn source_root_of(file: &Path) -> &Path {
    let bytes = read_file(file).unwrap_or_default();
    let text = String::from_utf8_lossy(&bytes);
    let folder = file.parent().unwrap_or(file);
    PACKAGE.captures(&text).map_or(folder, |package| package_root(folder, &package[1]))
}

/// Whether `folder`, a path from its module, is in one of the usual places for generated sources.
pub fn is_generated(folder: &Path) -> bool {
    GENERATED.is_match(&with_slashes(folder))
}

/// The source set of the files in `folder`, a path from their module.
pub fn source_set(folder: &Path) -> SourceSet {
    let path = with_slashes(folder);
    if let Some(generated) = GENERATED.find(&path) {
        return if is_test_name(generated.as_str()) { SourceSet::Test } else { SourceSet::Generated };
    }
    match path.split('/').collect::<Vec<_>>()[..] {
        ["src", set, language, ..] if LANGUAGE_FOLDER.is_match(language) => set_named(set),
        ["src", "test" | "tests", ..] | ["test" | "tests" | "src-test", ..] => SourceSet::Test,
        ref names if names.contains(&"javatests") => SourceSet::Test,
        _ => SourceSet::Main,
    }
}

/// The source set of `root`, which the build of `module` compiles under `names`. Where those tell nothing, its place does.
pub fn declared_set(names: &[&str], root: &Path, module: &Path) -> SourceSet {
    if names.iter().any(|name| is_test_name(name)) {
        SourceSet::Test
    } else if names.contains(&"main") {
        SourceSet::Main
    } else {
        root.strip_prefix(module).map_or(SourceSet::Main, source_set)
    }
}

fn with_slashes(folder: &Path) -> String {
    folder.iter().map(|name| name.to_string_lossy() + "/").collect()
}

/// Whether the classes in `folder`, a path from their module, were compiled from tests.
pub fn is_test_output(folder: &Path) -> bool {
    match with_slashes(folder).split('/').collect::<Vec<_>>()[..] {
        ["build", "classes", language, set, ..] if LANGUAGE_FOLDER.is_match(language) => is_test_name(set),
        ["target", scala, name, ..] if scala.starts_with("scala-") => is_test_name(name),
        // The `it` of `bin/it` is more likely the start of a package.
        [output, name, ..] => OUTPUT_FOLDERS.contains(&output) && name != "it" && is_test_name(name),
        _ => false,
    }
}

/// Without the `\\?\` of Windows, which `javac` and people cannot read.
pub fn canonical(path: &Path) -> io::Result<PathBuf> {
    let path = path.canonicalize()?;
    let plain = path.to_str().and_then(|text| text.strip_prefix(r"\\?\")).filter(|text| !text.starts_with("UNC"));
    Ok(plain.map(PathBuf::from).unwrap_or(path))
}

/// A build or configuration file, if it is there.
pub fn text_of(path: &Path) -> Option<String> {
    path.is_file().then(|| files::read_text(path, None).ok())?
}
