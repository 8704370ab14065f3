//! Running a project's own Maven or Gradle. This is the only place where build scripts run.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use rustc_hash::FxHashSet;

use super::builds::{ANY_RELEASE, Builds};
use super::conventions::{canonical, text_of};
use super::resolved::{Answer, BuildTool, Project};
use super::walk::Walk;
use super::{git, gradle, maven};
use crate::classfile::Jdk;
use crate::diagnostic::{Diagnostic, Result};
use crate::progress::Progress;
use crate::{embedded, files};

const LOG_LINES_SHOWN: usize = 12;

pub struct Request {
    /// A folder in a build, or with builds below it.
    pub path: PathBuf,
    /// Maven, if there are both and none is chosen.
    pub tool: Option<BuildTool>,
    pub use_wrapper: bool,
    /// For the tool.
    pub arguments: Vec<OsString>,
    pub jdk: Option<PathBuf>,
}

/// Has each build fetch its libraries and describe its modules, and stores the answers.
pub fn resolve(request: &Request, progress: &dyn Progress) -> Result<Vec<Answer>> {
    let path = canonical(&request.path).map_err(|error| Diagnostic::io("read", &request.path, error))?;
    let jdk = Jdk::find(request.jdk.as_deref())?;
    let mut answers: Vec<Answer> = Vec::new();
    for (root, tool) in builds_at(&path, request.tool) {
        if answers.iter().flat_map(|answer| &answer.projects).any(|project| project.folder == root) {
            continue;
        }
        progress.stage(&format!("Asking {} in {}", tool.name(), root.display()), 0);
        let scratch = tempfile::tempdir().map_err(|error| Diagnostic::io("create", &std::env::temp_dir(), error))?;
        let answer = Asking { request, root: &root, tool, jdk: jdk.as_ref(), scratch: scratch.path() }.answer()?;
        answer.store()?;
        answers.push(answer);
    }
    if answers.is_empty() {
        let wanted = request.tool.map_or("Maven or Gradle", BuildTool::name);
        let error = Diagnostic::error("no-build", format!("found no {wanted} build for {}", request.path.display()));
        return Err(error.help("give the libraries of other builds with --classpath"));
    }
    Ok(answers)
}

/// The top of the build that `path` is in; failing that, of each build below it.
fn builds_at(path: &Path, wanted: Option<BuildTool>) -> Vec<(PathBuf, BuildTool)> {
    let mut builds = Builds::new(ANY_RELEASE);
    builds.read_down_to(path);
    let tool_in = |folder: &Path| {
        let has = |names: &[&str]| names.iter().any(|name| folder.join(name).is_file());
        let found = [
            (BuildTool::Maven, has(&[maven::FILE])),
            (BuildTool::Gradle, has(&gradle::SCRIPTS) || has(&gradle::SETTINGS)),
        ];
        found.into_iter().find(|&(tool, is_there)| is_there && wanted.is_none_or(|it| it == tool)).map(|(tool, _)| tool)
    };
    let in_repository = path.ancestors().position(git::is_repository).map_or(usize::MAX, |top| top + 1);
    let folders = match path.ancestors().take(in_repository).find(|folder| tool_in(folder).is_some()) {
        Some(folder) => vec![folder.to_owned()],
        None => {
            Walk::of(path, &mut builds);
            builds.module_folders().filter(|folder| folder.starts_with(path)).cloned().collect()
        }
    };
    let top = |folder: PathBuf| {
        let tool = tool_in(&folder)?;
        let top = match tool {
            BuildTool::Gradle => gradle::root_of(&folder).unwrap_or(&folder),
            BuildTool::Maven => builds.outermost_around(&folder),
        };
        Some((top.to_owned(), tool))
    };
    let mut tops: Vec<_> = folders.into_iter().filter_map(top).collect();
    tops.sort_by(|left, right| left.0.cmp(&right.0));
    tops.dedup();
    tops
}

struct Asking<'a> {
    request: &'a Request,
    root: &'a Path,
    tool: BuildTool,
    jdk: Option<&'a Jdk>,
    scratch: &'a Path,
}

impl Asking<'_> {
    fn answer(&self) -> Result<Answer> {
        for (path, text) in embedded::under("jvm/builds/") {
            files::write_text(&self.scratch.join(path.trim_start_matches("jvm/builds/")), text)?;
        }
        let answer = self.scratch.join("answer");
        let mut arguments = match self.tool {
            BuildTool::Maven => self.maven_arguments()?,
            BuildTool::Gradle => self.gradle_arguments(),
        };
        arguments.push(option("-Drolecall.answer=", &answer));
        arguments.extend(self.request.arguments.iter().cloned());
        let (has_succeeded, log) = self.run(&arguments)?;
        // Our extension stops Maven with an error, once it has written the whole answer.
        let lines = text_of(&answer).filter(|_| has_succeeded || self.tool == BuildTool::Maven);
        let lines = lines.ok_or_else(|| self.failure("could not describe the build", &log))?;
        let projects = lines.lines().map(serde_json::from_str).collect::<Result<Vec<Project>, _>>();
        let mut projects =
            projects.map_err(|error| self.failure("gave an answer that is not valid", &error.to_string()))?;
        for path in projects.iter_mut().flat_map(Project::paths) {
            *path = canonical(path).unwrap_or_else(|_| path.clone());
        }
        keep_only_classes(&mut projects);
        projects.sort_by(|left, right| left.folder.cmp(&right.folder));
        Ok(Answer { root: self.root.to_owned(), projects })
    }

    /// Compiles the extension against the Maven that will load it.
    fn maven_arguments(&self) -> Result<Vec<OsString>> {
        let (_, version) = self.run(&["--batch-mode".into(), "--version".into()])?;
        let home = version.lines().find_map(|line| line.strip_prefix("Maven home: "));
        let home = Path::new(home.ok_or_else(|| self.failure("did not start", &version))?);
        let no_jdk = || Diagnostic::error("no-jdk", "found no JDK").help("give --jdk DIR, or set JAVA_HOME");
        let (javac, classes) = (self.jdk.ok_or_else(no_jdk)?.tool("javac"), self.scratch.join("extension"));
        files::write_text(&classes.join("META-INF/sisu/javax.inject.Named"), "rolecall.Describe\n")?;
        let mut command = Command::new(&javac);
        command.args(["-proc:none", "-nowarn", "-source", "8", "-target", "8", "-cp"]).arg(home.join("lib").join("*"));
        let output = command.arg("-d").arg(&classes).arg(self.scratch.join("Describe.java")).output();
        let output = output.map_err(|error| Diagnostic::io("run", &javac, error))?;
        if !output.status.success() {
            return Err(self.failure("is not of version 3.2 or later", &String::from_utf8_lossy(&output.stderr)));
        }
        Ok(vec![
            "--batch-mode".into(),
            "--quiet".into(),
            option("-Dmaven.ext.class.path=", &classes),
            "validate".into(),
        ])
    }

    /// They leave no daemon behind, and keep Gradle's own files out of the tree.
    fn gradle_arguments(&self) -> Vec<OsString> {
        let off = [
            "configuration-cache",
            "unsafe.configuration-cache",
            "unsafe.isolated-projects",
            "configureondemand",
            "problems.report",
        ];
        let mut arguments =
            Vec::from(["--no-daemon", "--quiet", "--console=plain", ":rolecallDescribe"].map(OsString::from));
        arguments.extend(off.map(|feature| format!("-Dorg.gradle.{feature}=false").into()));
        arguments.push(option("--init-script=", &self.scratch.join("describe.gradle")));
        arguments.push(option("--project-cache-dir=", &self.scratch.join("cache")));
        arguments
    }

    /// The names of the tool's wrapper and of its own program.
    fn programs(&self) -> [&'static str; 2] {
        match (self.tool, cfg!(windows)) {
            (BuildTool::Maven, false) => ["mvnw", "mvn"],
            (BuildTool::Maven, true) => ["mvnw.cmd", "mvn.cmd"],
            (BuildTool::Gradle, false) => ["gradlew", "gradle"],
            (BuildTool::Gradle, true) => ["gradlew.bat", "gradle.bat"],
        }
    }

    fn wrapper(&self) -> Option<PathBuf> {
        Some(self.root.join(self.programs()[0])).filter(|wrapper| self.request.use_wrapper && wrapper.is_file())
    }

    /// Whether the tool succeeded, and all that it printed.
    fn run(&self, arguments: &[OsString]) -> Result<(bool, String)> {
        let (program, log) = (self.wrapper().unwrap_or_else(|| self.programs()[1].into()), self.scratch.join("log"));
        let start = |command: &mut Command| {
            let file = File::create(&log)?;
            command.envs(self.jdk.filter(|_| self.request.jdk.is_some()).map(|jdk| ("JAVA_HOME", &jdk.home)));
            command
                .args(arguments)
                .current_dir(self.root)
                .stdin(Stdio::null())
                .stdout(file.try_clone()?)
                .stderr(file)
                .status()
        };
        let status = match start(&mut Command::new(&program)) {
            // A wrapper loses its permissions in a zip file.
            Err(error) if error.kind() == ErrorKind::PermissionDenied && self.wrapper().is_some() => {
                start(Command::new("sh").arg(&program))
            }
            status => status,
        };
        let status = status.map_err(|error| match self.wrapper() {
            Some(_) => self.failure("did not start", &error.to_string()),
            None => {
                Diagnostic::io("run", &program, error).help(format!("install {}, and put it on PATH", self.tool.name()))
            }
        })?;
        Ok((status.success(), String::from_utf8_lossy(&fs::read(&log).unwrap_or_default()).into_owned()))
    }

    fn failure(&self, what: &str, log: &str) -> Diagnostic {
        let (name, [wrapper, installed]) = (self.tool.name(), self.programs());
        // Both tools name the cause first, and then give advice and stack traces.
        let lines: Vec<&str> =
            log.lines().filter(|line| !line.trim().is_empty() && !line.starts_with("\tat ")).collect();
        let first = lines.iter().position(|line| line.contains("[ERROR]") || line.starts_with("FAILURE"));
        let shown =
            lines.iter().skip(first.unwrap_or(lines.len().saturating_sub(LOG_LINES_SHOWN))).take(LOG_LINES_SHOWN);
        let error = Diagnostic::error("build-failed", format!("{name} {what} in {}", self.root.display()));
        let error = error.help(format!("it said:\n{}", shown.copied().collect::<Vec<_>>().join("\n")));
        match self.wrapper() {
            Some(_) => {
                error.help(format!("if `{wrapper}` cannot fetch {name}, --no-wrapper runs the installed `{installed}`"))
            }
            None => error,
        }
    }
}

/// Takes from each class path the module's own output, and what holds no classes and never will.
fn keep_only_classes(projects: &mut [Project]) {
    let compiling = projects.iter().filter(|project| project.source_roots().any(|(root, _)| root.is_dir()));
    let outputs: FxHashSet<PathBuf> = compiling.map(|project| project.output.clone()).collect();
    for Project { class_path, output, .. } in projects {
        class_path.retain(|entry| {
            let is_library = entry.is_dir() || entry.is_file() && files::has_extension(entry, "jar");
            !entry.starts_with(&*output) && (is_library || entry.ancestors().any(|folder| outputs.contains(folder)))
        });
    }
}

fn option(name: &str, path: &Path) -> OsString {
    let mut option = OsString::from(name);
    option.push(path);
    option
}
