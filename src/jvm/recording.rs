//! Running a command with the recorder attached to its JVMs.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus};
use std::sync::{Arc, Mutex, PoisonError};

use tempfile::{TempDir, TempPath};

use super::selection::Selection;
use super::serve::Settings;
use super::support::{Support, option, require_jdk, scratch_folder};
use crate::diagnostic::{Diagnostic, Result};
use crate::files;
use crate::progress::Progress;
use crate::trace::{self, Reader};

#[derive(Clone, Debug, Default)]
pub struct Recording {
    pub selection: Selection,
    /// `--jdk`
    pub jdk: Option<PathBuf>,
    pub no_cache: bool,
    /// Sends the program's standard output to our standard error, for a command whose own result goes to the former.
    pub divert_output: bool,
}

/// A recorded command that has been started.
pub struct Running {
    child: Arc<Mutex<Child>>,
    out: PathBuf,
    /// What `out` held before. It is kept until the command has recorded something, or has succeeded.
    former: Option<TempPath>,
    name: String,
    session: TempDir,
}

pub struct Ended {
    pub status: ExitStatus,
    /// How many JVMs were recorded.
    pub runs: usize,
}

const GRADLE_SCRIPT: &str = "allprojects { tasks.withType(Test).configureEach {
    def options = new File(OPTIONS)
    jvmArgumentProviders.add([asArguments: { options.readLines('UTF-8') }] as CommandLineArgumentProvider)
    outputs.upToDateWhen { false }
    outputs.cacheIf { false }
} }
";

impl Recording {
    /// The options that make any JVM record a run into `runs`. They rely on what is written into `session`.
    fn options(&self, support: &Support, session: &Path, settings: Settings) -> Result<Vec<OsString>> {
        let (settings_file, command_file) = (session.join("settings.json"), session.join("rewriter.txt"));
        files::write_atomically(&settings_file, |out| Ok(serde_json::to_writer(out, &settings)?))?;
        let program = std::env::current_exe().map_err(|error| Diagnostic::io("find", "rolecall".as_ref(), error))?;
        files::write_text(&command_file, &format!("{}\ntrace\nserve\n{}", program.display(), settings_file.display()))?;
        let mut agent = option("-javaagent:", &support.jar());
        agent.push(option("=", &command_file));
        // Probes take some methods past the size at which the JVM would stop compiling them, and make inlining any
        // traced method cost the compiler more than it saves.
        let mut options = vec![agent, "-XX:-DontCompileHugeMethods".into(), "-XX:FreqInlineSize=60".into()];
        options.extend(settings.patch.map(|patch| option("--patch-module=java.base=", &patch)));
        Ok(options)
    }

    fn prepare(&self, jdk: Option<&Path>, session: &Path, progress: &dyn Progress) -> Result<(Support, Settings)> {
        self.selection.string_members()?;
        let cache = super::cache_or(session, self.no_cache);
        let support = Support::prepare(&require_jdk(jdk)?, &cache, progress)?;
        let patch = support.traced_base(&self.selection, progress)?;
        let (selection, jdk) = (self.selection.clone(), support.jdk.home.clone());
        Ok((support, Settings { selection, jdk, cache, patch, runs: session.join("runs"), first_run: None }))
    }

    /// Options to give to JVMs that something else starts. Each writes its run into `folder`, which is then a trace.
    pub fn options_for(&self, folder: &Path, progress: &dyn Progress) -> Result<Vec<OsString>> {
        let runs = std::path::absolute(folder).map_err(|error| Diagnostic::io("use", folder, error))?;
        let session = runs.join("recorder");
        let (support, settings) = self.prepare(self.jdk.as_deref(), &session, progress)?;
        self.options(&support, &session, Settings { runs, ..settings })
    }

    /// `command` is `java`, Maven, Gradle, or anything else that starts JVMs. It shares our standard streams.
    pub fn start(&self, out: &Path, command: &[OsString], progress: &dyn Progress) -> Result<Running> {
        let [program, arguments @ ..] = command else { return Err(Diagnostic::error("usage", "no command was given")) };
        let stem = Path::new(program).file_stem().map(OsStr::to_string_lossy).unwrap_or_default();
        let is_java = matches!(&*stem, "java" | "javaw");
        let named_home =
            fs::canonicalize(program).ok().filter(|_| is_java && Path::new(program).components().count() > 1);
        let named_home = named_home.as_deref().and_then(|java| java.parent()?.parent());
        let session = scratch_folder()?;
        let (support, settings) = self.prepare(named_home.or(self.jdk.as_deref()), session.path(), progress)?;
        let out = std::path::absolute(out).map_err(|error| Diagnostic::io("write", out, error))?;
        let options = self.options(&support, session.path(), Settings { first_run: Some(out.clone()), ..settings })?;

        let is_bare_java = is_java && Path::new(program).components().count() == 1;
        let mut child = Command::new(if is_bare_java { support.jdk.tool(&stem).into() } else { program.clone() });
        if self.jdk.is_some() {
            child.env("JAVA_HOME", &support.jdk.home);
        }
        match &*stem {
            _ if is_java => child.args(options),
            "mvn" | "mvnw" | "mvnd" => child.args(for_maven(&options, session.path())?),
            "gradle" | "gradlew" => child.args(for_gradle(&options, session.path())?),
            _ => {
                let inherited = std::env::var("JAVA_TOOL_OPTIONS").unwrap_or_default();
                let quoted = options.iter().map(|option| format!(" \"{}\"", option.display()));
                child.env("JAVA_TOOL_OPTIONS", [inherited].into_iter().chain(quoted).collect::<String>().trim_start())
            }
        };
        if self.divert_output {
            child.stdout(std::io::stderr());
        }
        let former = make_way(&out)?;
        match child.args(arguments).spawn() {
            Ok(child) => Ok(Running { child: Arc::new(Mutex::new(child)), out, former, name: stem.into(), session }),
            Err(error) => restore(former, &out).and(Err(Diagnostic::io("run", program.as_ref(), error))),
        }
    }
}

/// Empties `out`, and gives the file that was there under another name.
fn make_way(out: &Path) -> Result<Option<TempPath>> {
    // A mistyped command line must not cost the user a source file or a jar.
    let is_precious = out.extension().is_some_and(|ending| ["java", "class", "jar"].iter().any(|it| ending == *it));
    if is_precious && out.exists() {
        return Err(Diagnostic::io("write", out, "it exists, and is not a trace"));
    }
    let failed = |error| Diagnostic::io("write", out, error);
    let folder = out.parent().unwrap_or(out);
    fs::create_dir_all(folder).map_err(failed)?;
    // A link, a pipe or a device is written to where it is.
    let is_plain = fs::symlink_metadata(out).is_ok_and(|metadata| metadata.is_file());
    let name = out.with_added_extension("old-");
    let mut aside = tempfile::Builder::new();
    let move_aside = || aside.prefix(name.file_name()?).make_in(folder, |aside| fs::rename(out, aside)).ok();
    let former = is_plain.then(move_aside).flatten().map(|former| former.into_temp_path());
    match File::create(out) {
        Ok(_) => Ok(former),
        Err(error) => restore(former, out).and(Err(failed(error))),
    }
}

fn restore(former: Option<TempPath>, out: &Path) -> Result<()> {
    former.map_or(Ok(()), |former| former.persist(out)).map_err(|refused| Diagnostic::io("write", out, refused.error))
}

/// The options as `java @file` reads them.
pub fn argument_file(options: &[OsString]) -> String {
    let line = |option: &OsString| match option.to_string_lossy() {
        plain if !plain.contains([' ', '#', '"', '\'']) => format!("{plain}\n"),
        other => format!("\"{}\"\n", other.replace('\\', r"\\").replace('"', "\\\"")),
    };
    options.iter().map(line).collect()
}

/// Surefire and Failsafe add their `debug` property to a fork's command line, whatever `argLine` the project sets.
fn for_maven(options: &[OsString], session: &Path) -> Result<[String; 2]> {
    let file = session.join("options.txt");
    files::write_text(&file, &argument_file(options))?;
    let quote = if file.to_string_lossy().contains(' ') { "'" } else { "" };
    Ok(["surefire", "failsafe"].map(|plugin| format!("-Dmaven.{plugin}.debug={quote}@{}{quote}", file.display())))
}

fn for_gradle(options: &[OsString], session: &Path) -> Result<[OsString; 2]> {
    let (file, script) = (session.join("options.txt"), session.join("rolecall.gradle"));
    files::write_text(&file, &options.iter().map(|option| format!("{}\n", option.display())).collect::<String>())?;
    let literal = format!("'{}'", file.to_string_lossy().replace('\\', r"\\").replace('\'', r"\'"));
    files::write_text(&script, &GRADLE_SCRIPT.replace("OPTIONS", &literal))?;
    Ok(["--init-script".into(), script.into()])
}

fn is_running(child: &Mutex<Child>) -> bool {
    matches!(child.lock().unwrap_or_else(PoisonError::into_inner).try_wait(), Ok(None))
}

impl Running {
    /// The events of the first JVM, as they happen.
    pub fn reader(&self) -> Result<Reader> {
        let child = self.child.clone();
        Reader::follow(&self.out, move || is_running(&child))
    }

    pub fn has_ended(&self) -> bool {
        !is_running(&self.child)
    }

    /// Waits for the command, and adds the runs of its other JVMs to the trace.
    pub fn wait(self, progress: &dyn Progress) -> Result<Ended> {
        crate::limits::paused(|| self.finish(progress))
    }

    fn finish(self, progress: &dyn Progress) -> Result<Ended> {
        let status = self.child.lock().unwrap_or_else(PoisonError::into_inner).wait();
        let status = status.map_err(|error| Diagnostic::io("wait for", self.name.as_ref(), error))?;
        let runs = self.session.path().join("runs");
        if !runs.is_dir() {
            let message = format!("nothing was recorded: `{}` started no JVM with the recorder", self.name);
            let help = "a build tool must run its tests in a forked JVM, as Maven does unless forkCount is 0";
            let help = if self.name == "java" { "the JVM did not start" } else { help };
            let error = self.give_up(Diagnostic::error("nothing-recorded", message).help(help))?;
            if status.success() {
                return Err(error);
            }
            progress.warn(error.into_warning());
            return Ok(Ended { status, runs: 0 });
        }
        let is_whole = trace::append_runs(&self.out, &runs)?;
        let ended = Ended { status, runs: fs::read_dir(&runs).map_or(0, Iterator::count) };
        let is_empty = |mut reader: Reader| matches!(reader.next_event(), Ok(None));
        if !status.success() && self.former.is_some() && Reader::open(&self.out).is_ok_and(is_empty) {
            progress
                .warn(self.give_up(Diagnostic::warning("nothing-recorded", "the program failed before any event"))?);
        } else if !is_whole {
            let message = format!("{} is cut short, and can be read up to its last whole event", self.out.display());
            let help = "a JVM was killed, halted or ran out of memory, or the disk is full";
            progress.warn(Diagnostic::warning("trace-cut", message).help(help));
        }
        Ok(ended)
    }

    /// Puts the earlier trace back, if there was one, and has `report` say so.
    fn give_up(self, report: Diagnostic) -> Result<Diagnostic> {
        let kept = self.former.as_ref().map(|_| format!("{} still holds the earlier trace", self.out.display()));
        restore(self.former, &self.out).map(|()| kept.into_iter().fold(report, Diagnostic::help))
    }
}
