//! Running a command with the recorder attached to its JVMs.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus};
use std::sync::{Arc, Mutex, PoisonError};

use tempfile::{TempDir, TempPath};

use super::selection::Selection;
use super::serve::Settings;
use super::signals::Relay;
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
    relay: Option<Relay>,
}

pub struct Ended {
    pub status: ExitStatus,
    /// How many JVMs were recorded.
    pub runs: usize,
}

/// A file of the session that a JVM removes if it fails to record, which it can do on a full disk too.
const INTACT: &str = "intact";

/// It waits for the build script, so that our agent comes after those of plugins.
const GRADLE_SCRIPT: &str =
    "allprojects { project -> project.afterEvaluate { project.tasks.withType(Test).configureEach {
    def options = new File(OPTIONS)
    jvmArgumentProviders.add([asArguments: { options.readLines('UTF-8') }] as CommandLineArgumentProvider)
    outputs.upToDateWhen { false }
    outputs.cacheIf { false }
} } }
";

impl Recording {
    /// The options that make any JVM record a run into `runs`. They rely on what is written into `session`.
    fn options(&self, support: &Support, session: &Path, settings: Settings) -> Result<Vec<OsString>> {
        let (settings_file, command_file) = (session.join("settings.json"), session.join("rewriter.txt"));
        files::write_output(&settings_file, |out| Ok(serde_json::to_writer(out, &settings)?))?;
        let program = std::env::current_exe().map_err(|error| Diagnostic::io("find", "rolecall".as_ref(), error))?;
        files::write_text(&command_file, &format!("{}\ntrace\nserve\n{}", program.display(), settings_file.display()))?;
        let mut agent = option("-javaagent:", &support.jar());
        agent.push(option("=", &command_file));
        // Probes take some methods past the size at which the JVM would stop compiling them, and make inlining any
        // traced method cost the compiler more than it saves.
        let mut options = vec![agent, "-XX:-DontCompileHugeMethods".into(), "-XX:FreqInlineSize=60".into()];
        options.extend(compiler_limits(&self.selection).into_iter().map(OsString::from));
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
        files::check_output(folder)?;
        let runs = std::path::absolute(folder).map_err(|error| Diagnostic::io("use", folder, error))?;
        let session = runs.join("recorder");
        // The options are kept for as long as the user likes, so they name nothing that the cache may drop.
        let uncached = Self { no_cache: true, ..self.clone() };
        let (support, settings) = uncached.prepare(self.jdk.as_deref(), &session, progress)?;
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
        let out = place_of(out)?;
        let options = self.options(&support, session.path(), Settings { first_run: Some(out.clone()), ..settings })?;
        files::write_text(&session.path().join(INTACT), "")?;

        let is_bare_java = is_java && Path::new(program).components().count() == 1;
        let mut child = Command::new(if is_bare_java { support.jdk.tool(&stem).into() } else { program.clone() });
        if self.jdk.is_some() {
            child.env("JAVA_HOME", &support.jdk.home);
        }
        let (agents, arguments) = arguments.split_at(if is_java { end_of_agents(arguments) } else { 0 });
        match &*stem {
            _ if is_java => child.args(agents).args(options),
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
        let former = back_up(&out)?;
        match child.args(arguments).spawn() {
            Ok(child) => {
                let relay = Some(Relay::to(child.id()));
                Ok(Running { child: Arc::new(Mutex::new(child)), out, former, name: stem.into(), session, relay })
            }
            Err(error) => restore(former, &out).and(Err(Diagnostic::io("run", program.as_ref(), error))),
        }
    }
}

/// Traced code spends its time in the recorder, so the optimising compiler gains little on it, and takes long. With a low
/// limit it gives up at once on all but small methods, and those run as the quick compiler made them.
fn compiler_limits(selection: &Selection) -> Vec<String> {
    let limit = |prefix: &str, nodes: u32| format!("-XX:CompileCommand=MaxNodeLimit,{prefix}*::*,{nodes}");
    let is_plain = |prefix: &&str| prefix.chars().all(|it| it.is_ascii_alphanumeric() || "._$".contains(it));
    let included = selection.include.iter().map(|prefix| prefix.trim_end_matches('*')).filter(is_plain);
    let traced = selection.class_path.then_some("").into_iter().chain(included).map(|prefix| limit(prefix, 2500));
    // The last command that fits a method counts, and 80,000 is the JVM's own limit.
    let spared = ["java.", "jdk.", "sun.", "com.sun."].map(|prefix| limit(prefix, 80_000));
    ["-XX:CompileCommand=quiet".to_owned()].into_iter().chain(traced).chain(spared).collect()
}

/// The place behind the last `-javaagent` among the options of `java`. Ours goes there, as a coverage agent knows
/// classes by their bytes and must see them as they are in their files.
fn end_of_agents(arguments: &[OsString]) -> usize {
    let (mut end, mut is_value) = (0, false);
    for (place, argument) in arguments.iter().map(|argument| argument.to_string_lossy()).enumerate() {
        let is_module = argument == "--module" || argument.starts_with("--module=");
        if is_module || !is_value && !argument.starts_with(['-', '@']) {
            break;
        } else if argument.starts_with("-javaagent:") {
            end = place + 1;
        }
        let is_long = argument.starts_with("--") && !argument.contains('=') && argument != "--enable-preview";
        is_value = is_long || matches!(&*argument, "-cp" | "-classpath" | "-p");
    }
    end
}

/// Where the trace goes. A link to a file is followed, so that the earlier trace there can be kept.
fn place_of(out: &Path) -> Result<PathBuf> {
    files::check_output_of_kind(out, "rct")?;
    let is_stream = out.starts_with("/dev") || out.starts_with("/proc");
    let place =
        if out.is_symlink() && out.is_file() && !is_stream { fs::canonicalize(out) } else { std::path::absolute(out) };
    place.map_err(|error| Diagnostic::io("write", out, error))
}

/// Empties `out`, and gives the file that was there under another name.
fn back_up(out: &Path) -> Result<Option<TempPath>> {
    let failed = |error| Diagnostic::io("write", out, error);
    let folder = out.parent().unwrap_or(out);
    fs::create_dir_all(folder).map_err(failed)?;
    // A pipe or a device is written to where it is.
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

    fn finish(mut self, progress: &dyn Progress) -> Result<Ended> {
        let status = self.child.lock().unwrap_or_else(PoisonError::into_inner).wait();
        let status = status.map_err(|error| Diagnostic::io("wait for", self.name.as_ref(), error))?;
        self.relay.take().into_iter().for_each(|relay| relay.finish(self.session.path()));
        if !self.session.path().join(INTACT).exists() {
            let error =
                Diagnostic::io("record into", &self.out, "a JVM could not record all of its run, and has said why");
            return Err(self.restore_former(error)?);
        }
        let runs = self.session.path().join("runs");
        if !runs.is_dir() {
            let message = format!("nothing was recorded: `{}` started no JVM with the recorder", self.name);
            let help = "a build tool must run its tests in a forked JVM, as Maven does unless forkCount is 0";
            let help = if self.name == "java" { "the JVM did not start" } else { help };
            let error = self.restore_former(Diagnostic::error("nothing-recorded", message).help(help))?;
            if status.success() {
                return Err(error);
            }
            progress.warn(error.into_warning());
            return Ok(Ended { status, runs: 0 });
        }
        let is_whole = match trace::append_runs(&self.out, &runs) {
            Ok(is_whole) => is_whole,
            Err(error) => return Err(self.restore_former(error)?),
        };
        let ended = Ended { status, runs: fs::read_dir(&runs).map_or(0, Iterator::count) };
        let is_empty = |mut reader: Reader| matches!(reader.next_event(), Ok(None));
        if !status.success() && self.former.is_some() && Reader::open(&self.out).is_ok_and(is_empty) {
            progress.warn(
                self.restore_former(Diagnostic::warning("nothing-recorded", "the program failed before any event"))?,
            );
        } else if !is_whole {
            let message = format!("{} is cut short, and can be read up to its last whole event", self.out.display());
            let help = "a JVM was killed, halted or ran out of memory";
            progress.warn(Diagnostic::warning("trace-cut", message).help(help));
        }
        Ok(ended)
    }

    /// Puts the earlier trace back, if there was one, and has `report` say so.
    fn restore_former(self, report: Diagnostic) -> Result<Diagnostic> {
        let kept = self.former.as_ref().map(|_| format!("{} still holds the earlier trace", self.out.display()));
        restore(self.former, &self.out).map(|()| kept.into_iter().fold(report, Diagnostic::help))
    }
}
