//! What is made once for each JDK and kept in the cache: `jvm/runtime/` compiled, and rewritten parts of `java.base`.

use std::ffi::OsString;
use std::fs;
use std::io::{self, Cursor, Read, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::hierarchy::Hierarchy;
use super::probes::Rewriter;
use super::selection::Selection;
use super::wire::Message;
use crate::classfile::{ClassFile, Jdk, package_of};
use crate::diagnostic::{Diagnostic, Result};
use crate::order::{Order, Ordered};
use crate::progress::Progress;
use crate::symbol::Symbol;
use crate::{cache, embedded, files};

const OLDEST_RELEASE: u32 = 17;
/// The agent is on the boot class path so that what it opens in `java.base` is not opened to the program.
const MANIFEST: &str = "Manifest-Version: 1.0\nPremain-Class: rolecall.Agent\nBoot-Class-Path: rolecall.jar\n";
/// Options by which the environment would reach into a JVM of our own.
const JVM_VARIABLES: [&str; 4] = ["JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS", "CLASSPATH"];

/// The rewritten JDK's entry that holds the number of the next point, and the units of its classes.
const UNITS: &str = "META-INF/rolecall.units";

/// The files of a jar, by their paths.
pub type Entries = Vec<(String, Vec<u8>)>;

#[derive(Clone)]
pub struct Support {
    pub jdk: Jdk,
    folder: PathBuf,
}

fn digest(parts: impl std::fmt::Debug) -> String {
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64(format!("{parts:?}").as_bytes()))
}

fn stamp(path: &Path) -> impl std::fmt::Debug + use<> {
    fs::metadata(path).map(|metadata| (metadata.len(), metadata.modified().ok())).ok()
}

/// The JDK that `--jdk`, `JAVA_HOME` or `PATH` names, for a job that cannot do without one.
pub fn require_jdk(chosen: Option<&Path>) -> Result<Jdk> {
    let missing =
        || Diagnostic::error("no-jdk", "no JDK was found").help("give --jdk, set JAVA_HOME, or put java on PATH");
    Jdk::find(chosen)?.ok_or_else(missing)
}

impl Support {
    /// Compiles `jvm/runtime/` into `cache` unless it is there and whole.
    pub fn prepare(jdk: &Jdk, cache: &Path, progress: &dyn Progress) -> Result<Self> {
        let unfit = |lack: String| {
            Diagnostic::error("no-jdk", format!("the Java in {} {lack}", jdk.home.display()))
                .help(format!("running programs needs a JDK, {OLDEST_RELEASE} or later; name one with --jdk"))
        };
        if jdk.release < OLDEST_RELEASE {
            return Err(unfit(format!("is version {}", jdk.version)));
        }
        let sources: Vec<_> = embedded::under("jvm/runtime/").collect();
        let key = digest((&jdk.version, stamp(&jdk.class_store()), &sources));
        let folder = cache.join("jvm").join(format!("{}-{key}", jdk.release));
        let folder = std::path::absolute(&folder).map_err(|error| Diagnostic::io("use", &folder, error))?;
        let support = Self { jdk: jdk.clone(), folder };
        if [support.jar(), support.base_jar()].iter().any(|jar| cache::read(jar).is_none()) {
            if !jdk.tool("javac").is_file() {
                return Err(unfit("has no javac".into()));
            }
            progress.stage("compiling the recorder", 0);
            let (base, tools): (Entries, Entries) =
                support.compile(&sources)?.into_iter().partition(|(path, _)| path.starts_with("java/"));
            write_jar(&support.base_jar(), &base)?;
            write_jar(&support.jar(), &tools)?;
        }
        Ok(support)
    }

    /// The agent, and the program that runs generated tests.
    pub fn jar(&self) -> PathBuf {
        self.folder.join("rolecall.jar")
    }

    fn base_jar(&self) -> PathBuf {
        self.folder.join("base.jar")
    }

    /// Our classes that belong in `java.base`.
    pub fn base_classes(&self) -> Result<Entries> {
        read_jar(&self.base_jar(), |path| path.ends_with(".class"))
    }

    /// One of the JDK's tools, out of the environment's reach.
    pub fn tool(&self, name: &str) -> Command {
        let mut command = Command::new(self.jdk.tool(name));
        JVM_VARIABLES.iter().for_each(|variable| _ = command.env_remove(variable));
        command
    }

    fn compile(&self, sources: &[(&str, &str)]) -> Result<Entries> {
        let scratch = scratch_folder()?;
        for (path, text) in sources {
            files::write_text(&scratch.path().join(path), text)?;
        }
        let modules = "java.instrument,java.compiler";
        let mut javac = self.tool("javac");
        javac.current_dir(&scratch).args([
            "-J-XX:TieredStopAtLevel=1",
            "-J-XX:+UseSerialGC",
            "-Xlint:all",
            "-proc:none",
        ]);
        // A probe must not start the machinery behind `invokedynamic`.
        javac.args(["-XDstringConcat=inline", "-d", "classes", "--patch-module", "java.base=jvm/runtime"]);
        javac.args(["--add-modules", modules, "--add-reads", &format!("java.base={modules}")]);
        let output = javac.args(sources.iter().map(|source| source.0)).output();
        let output = output.map_err(|error| Diagnostic::io("run", &self.jdk.tool("javac"), error))?;
        if !output.status.success() {
            let message = format!("JDK {} cannot compile the recorder", self.jdk.version);
            return Err(Diagnostic::error(
                "no-jdk",
                format!("{message}:\n{}", String::from_utf8_lossy(&output.stderr)),
            ));
        }
        let read = |(name, path): (Symbol, PathBuf)| match fs::read(&path) {
            Ok(bytes) => Ok(class_entry(name.as_str(), bytes)),
            Err(error) => Err(Diagnostic::io("read", &path, error)),
        };
        classes_in(&scratch.path().join("classes")).into_iter().map(read).collect()
    }

    /// A jar for `--patch-module java.base`, with our own classes and those that `rewrite` gives, made if need be.
    pub fn patch(&self, key: impl std::fmt::Debug, rewrite: impl FnOnce() -> Result<Entries>) -> Result<PathBuf> {
        let rewriter = (env!("CARGO_PKG_VERSION"), std::env::current_exe().ok().map(|path| stamp(&path)));
        let path = self.folder.join(format!("patch-{}.jar", digest((key, rewriter))));
        if cache::read(&path).is_none() {
            write_jar(&path, &[rewrite()?, self.base_classes()?].concat())?;
        }
        Ok(path)
    }

    /// The traced classes of `java.base`, which are in use before any agent starts. None if none is traced.
    pub fn traced_base(&self, selection: &Selection, progress: &dyn Progress) -> Result<Option<PathBuf>> {
        if selection.include.is_empty() {
            return Ok(None);
        }
        let hierarchy = Hierarchy::new(&self.jdk)?;
        let mut names = hierarchy.jdk.names();
        names.retain(|name| {
            selection.traces(name, true) && hierarchy.jdk.module_of(package_of(name)) == Some("java.base")
        });
        if names.is_empty() {
            return Ok(None);
        }
        names.order_by(Ord::cmp);
        let rewrite = || {
            progress.stage("rewriting the JDK's classes", names.len());
            let mut rewriter = Rewriter::new(hierarchy, selection.clone())?;
            let (mut classes, mut units) = (Vec::new(), Vec::new());
            for name in names {
                let bytes = rewriter.hierarchy.bytes(Symbol::intern(&name)).unwrap_or_default();
                match ClassFile::parse(&bytes).and_then(|class| rewriter.rewrite(class, &bytes)) {
                    // Its warnings are in its unit, and so in the trace of any run that uses the class.
                    Ok(Some(rewritten)) => {
                        classes.push(class_entry(&name, rewritten.bytes));
                        units.push(rewritten.unit);
                    }
                    Ok(None) => {}
                    Err(cause) => {
                        progress.warn(Diagnostic::warning("untraced", format!("{name} runs untraced: {}", cause.0)))
                    }
                }
                progress.step();
            }
            let mut table = Message::default();
            table.int(rewriter.next_point as i32).list(&units, |table, unit| table.raw(unit));
            classes.push((UNITS.to_owned(), table.0));
            Ok(classes)
        };
        self.patch(selection, rewrite).map(Some)
    }
}

/// An option such as `-javaagent:` with its path.
pub fn option(start: &str, path: &Path) -> OsString {
    [start.as_ref(), path.as_os_str()].into_iter().collect()
}

pub fn scratch_folder() -> Result<tempfile::TempDir> {
    let folder = tempfile::Builder::new().prefix("rolecall-").tempdir();
    folder.map_err(|error| Diagnostic::io("make a folder in", &std::env::temp_dir(), error))
}

/// The class files below a folder, sorted by their binary names.
pub fn classes_in(folder: &Path) -> Vec<(Symbol, PathBuf)> {
    let Some(crate::classfile::Library::Folder(files)) = crate::classfile::Library::folder(folder, usize::MAX) else {
        return Vec::new();
    };
    files.distinct().into_iter().map(|(name, path)| (Symbol::intern(&name), path)).collect()
}

pub fn class_entry(class: &str, bytes: Vec<u8>) -> (String, Vec<u8>) {
    (format!("{}.class", class.replace('.', "/")), bytes)
}

/// The number of the next point and the units, of a jar that [`Support::traced_base`] gave.
pub fn units_of(patch: &Path) -> Result<Vec<u8>> {
    Ok(read_jar(patch, |path| path == UNITS)?.pop().unwrap_or_default().1)
}

fn read_jar(path: &Path, is_wanted: impl Fn(&str) -> bool) -> Result<Entries> {
    let read = || -> io::Result<Entries> {
        let mut jar = ZipArchive::new(io::BufReader::new(fs::File::open(path)?))?;
        let mut entries = Vec::new();
        for index in 0..jar.len() {
            let (mut entry, mut bytes) = (jar.by_index(index)?, Vec::new());
            let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
            if is_wanted(&name) {
                entry.read_to_end(&mut bytes)?;
                entries.push((name, bytes));
            }
        }
        Ok(entries)
    };
    read().map_err(|error| Diagnostic::io("read", path, error))
}

fn write_jar(path: &Path, entries: &Entries) -> Result<()> {
    cache::write(path, |out| {
        let mut jar = ZipWriter::new(Cursor::new(Vec::new()));
        let entries = entries.iter().map(|(path, bytes)| (path.as_str(), &bytes[..]));
        for (path, bytes) in [("META-INF/MANIFEST.MF", MANIFEST.as_bytes())].into_iter().chain(entries) {
            jar.start_file(path, SimpleFileOptions::default().compression_method(CompressionMethod::Stored))?;
            jar.write_all(bytes)?;
        }
        // A jar ends in the length of its comment, and the checksum that follows is that comment.
        let bytes = jar.finish().map_err(io::Error::from)?.into_inner();
        out.write_all(&bytes[..bytes.len() - size_of::<u16>()])?;
        out.write_all(&(cache::CHECKSUM_BYTES as u16).to_le_bytes())
    })
}
