//! Running the binary, scratch folders, and tests that need an outside tool.

use std::ffi::OsStr;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use libtest_mimic::Trial;

/// Lists test functions: `trials![plain_test, test_on_a_jvm needs Jdk, another needs Jdk & Spin]`.
macro_rules! trials {
    ($($test:ident $(needs $($tool:ident)&+)?),* $(,)?) => {
        vec![$($crate::support::trial(
            concat!(module_path!(), "::", stringify!($test)).trim_start_matches("it::"),
            &[$($($crate::support::Tool::$tool),+)?],
            $test,
        )),*]
    };
}

#[derive(Clone, Copy, Debug)]
pub enum Tool {
    /// The home of the default JDK, 17 or later.
    Jdk,
    /// The home of JDK 25.
    Jdk25,
    Spin,
    Jdtls,
    Chromium,
    Firefox,
    /// The `node_modules` with Puppeteer and axe-core.
    Puppeteer,
    /// Version 0.11 or later.
    Neovim,
    Git,
    Maven,
    /// Maven's plug-in that runs programs, in the local repository.
    ExecPlugin,
    /// JUnit 4, JUnit 5 and TestNG, in the local repository.
    TestLibraries,
    Gradle,
    PreCommit,
}

impl Tool {
    pub fn find(self) -> Option<PathBuf> {
        let has_compiler = |home: &PathBuf| home.join("bin").join(executable("javac")).is_file();
        let variable = |name| env::var_os(name).map(PathBuf::from);
        match self {
            Self::Jdk => variable("JAVA_HOME")
                .or_else(|| Some(fs::canonicalize(on_path("javac")?).ok()?.parent()?.parent()?.to_owned()))
                .filter(has_compiler),
            Self::Jdk25 => variable("JAVA25_HOME").filter(has_compiler).or_else(|| {
                let homes = fs::read_dir(Self::Jdk.find()?.parent()?).ok()?.flatten().map(|entry| entry.path());
                let release = |home: &PathBuf| fs::read_to_string(home.join("release")).unwrap_or_default();
                homes.filter(has_compiler).find(|home| release(home).contains("JAVA_VERSION=\"25"))
            }),
            Self::Spin => on_path("spin"),
            Self::Jdtls => on_path("jdtls"),
            Self::Chromium => on_path("chromium"),
            Self::Firefox => on_path("firefox-esr").or_else(|| on_path("firefox")),
            Self::Puppeteer => Some(project("target/ci-tools/node_modules"))
                .filter(|it| it.join("puppeteer-core").is_dir() && on_path("node").is_some()),
            Self::Neovim => on_path("nvim").filter(|nvim| {
                let fails_if_old = "+if !has('nvim-0.11') | cquit | else | quit | endif";
                Command::new(nvim)
                    .args(["--clean", "--headless", fails_if_old])
                    .output()
                    .is_ok_and(|it| it.status.success())
            }),
            Self::Git => on_path("git"),
            Self::Maven => on_path("mvn"),
            Self::ExecPlugin => Some(env::home_dir()?.join(".m2/repository/org/codehaus/mojo/exec-maven-plugin/3.5.1"))
                .filter(|it| it.is_dir()),
            Self::TestLibraries => Some(env::home_dir()?.join(".m2/repository")).filter(|repository| {
                let libraries =
                    ["junit/junit/4.13.2", "org/junit/jupiter/junit-jupiter-engine/5.14.1", "org/testng/testng/7.0.0"];
                libraries.iter().all(|library| repository.join(library).is_dir())
            }),
            Self::Gradle => on_path("gradle"),
            Self::PreCommit => on_path("pre-commit"),
        }
    }

    pub fn path(self) -> PathBuf {
        self.find().unwrap_or_else(|| panic!("{self:?} is not installed"))
    }
}

fn executable(name: &str) -> String {
    format!("{name}{}", env::consts::EXE_SUFFIX)
}

fn on_path(name: &str) -> Option<PathBuf> {
    env::split_paths(&env::var_os("PATH")?).map(|folder| folder.join(executable(name))).find(|path| path.is_file())
}

/// A test that is skipped where a tool that it needs is missing, and fails for it in CI.
pub fn trial(name: &str, needs: &[Tool], test: impl FnOnce() + Send + 'static) -> Trial {
    let missing = needs.iter().copied().find(|tool| tool.find().is_none());
    let trial = Trial::test(name, move || {
        if let Some(tool) = missing {
            return Err(format!("{tool:?} is not installed").into());
        }
        test();
        Ok(())
    });
    trial.with_ignored_flag(missing.is_some() && env::var("CI").as_deref() != Ok("true"))
}

/// A path from the project's root.
pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The binary, run from the project's root with a cache that only tests use.
pub fn command() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_rolecall"));
    command.current_dir(project("")).env("ROLECALL_CACHE", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"));
    command
}

pub fn rolecall<A: AsRef<OsStr>>(args: impl IntoIterator<Item = A>) -> Run {
    Run::of(command().args(args), "")
}

#[derive(Debug)]
pub struct Run {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command, input: &str) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        let output = std::thread::scope(|scope| {
            scope.spawn(move || stdin.write_all(input.as_bytes()));
            child.wait_with_output().unwrap()
        });
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        assert!(!text(&output.stderr).contains("error[internal]"), "{}", text(&output.stderr));
        Self { status: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "\n{}\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(self.stdout.contains(text), "no `{text}` in stdout:\n{}\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn complains(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "no `{text}` in stderr:\n{}", self.stderr);
        self
    }
}

/// A folder that is removed with the test's end.
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let scratch = Self(tempfile::tempdir().unwrap());
        for (path, text) in files {
            scratch.write(path, text);
        }
        scratch
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), content).unwrap();
    }

    /// Copies a file, or a folder with all that is in it.
    pub fn copy(&self, from: &Path, to: &str) {
        if from.is_file() {
            return self.write(to, fs::read(from).unwrap());
        }
        for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
            self.copy(&entry.path(), &format!("{to}/{}", entry.file_name().display()));
        }
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    /// Runs the binary in this folder.
    pub fn rolecall<A: AsRef<OsStr>>(&self, args: impl IntoIterator<Item = A>) -> Run {
        Run::of(command().current_dir(self.0.path()).args(args), "")
    }
}
