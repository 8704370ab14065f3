//! Running a command with the recorder attached to its JVMs.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus};
use std::sync::{Arc, Mutex, PoisonError};

use tempfile::TempDir;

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
    name: String,
    session: TempDir,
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
        create(&out)?;
        let child = child.args(arguments).spawn().map_err(|error| Diagnostic::io("run", program.as_ref(), error))?;
        Ok(Running { child: Arc::new(Mutex::new(child)), out, name: stem.into(), session })
    }
}

fn create(out: &Path) -> Result<()> {
    // A mistyped command line must not cost the user a source file or a jar.
    let is_precious = out.extension().is_some_and(|ending| ["java", "class", "jar"].iter().any(|it| ending == *it));
    if is_precious && out.exists() {
        return Err(Diagnostic::io("write", out, "it exists, and is not a trace"));
    }
    let created = out.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| File::create(out));
    created.map(drop).map_err(|error| Diagnostic::io("write", out, error))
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

impl Running {
    /// The events of the first JVM, as they happen.
    pub fn reader(&self) -> Result<Reader> {
        let child = self.child.clone();
        Reader::follow(&self.out, move || {
            matches!(child.lock().unwrap_or_else(PoisonError::into_inner).try_wait(), Ok(None))
        })
    }

    /// Waits for the command, and adds the runs of its other JVMs to the trace.
    pub fn wait(self, progress: &dyn Progress) -> Result<ExitStatus> {
        let status = self.child.lock().unwrap_or_else(PoisonError::into_inner).wait();
        let status = status.map_err(|error| Diagnostic::io("wait for", self.name.as_ref(), error))?;
        let runs = self.session.path().join("runs");
        if !runs.is_dir() {
            let message = format!("nothing was recorded: `{}` started no JVM with the recorder", self.name);
            let help = "a build tool must run its tests in a forked JVM, as Maven does unless forkCount is 0";
            let help = if self.name == "java" { "the JVM did not start" } else { help };
            if status.success() {
                return Err(Diagnostic::error("nothing-recorded", message).help(help));
            }
            progress.warn(Diagnostic::warning("nothing-recorded", message).help(help));
        } else if !trace::append_runs(&self.out, &runs)? {
            let message = format!("{} is cut short, and can be read up to its last whole event", self.out.display());
            let help = "a JVM was killed, halted or ran out of memory, or the disk is full";
            progress.warn(Diagnostic::warning("trace-cut", message).help(help));
        }
        Ok(status)
    }
}
