//! Eclipse JDT as an engine: its language server, with the bundle of `jvm/jdt/` loaded into it.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use serde_json::json;

use super::lsp::Server;
use super::{Applied, Engine, Files};
use crate::classfile::Jdk;
use crate::diagnostic::{Diagnostic, Result};
use crate::refactor::generate::Target;
use crate::{embedded, files};

const BUNDLE: &str = "jvm/jdt/";
const LEAST_JDK: u32 = 21;
const START_LIMIT: Duration = Duration::from_secs(300);

pub struct Jdt {
    home: PathBuf,
    launcher: PathBuf,
    jdk: Jdk,
    scratch: PathBuf,
    time_limit: Duration,
    /// Started when first needed, and again after it has hung or crashed.
    server: Option<Server>,
    starts: usize,
}

impl Jdt {
    /// `home` is where `jdtls` is installed; if none, it is looked for on PATH.
    pub fn new(home: Option<&Path>, jdk: Jdk, scratch: PathBuf, time_limit: Duration) -> Result<Self> {
        let (home, launcher) = installation(home).ok_or_else(|| {
            let place = home.map_or("on PATH".into(), |home| format!("in {}", home.display()));
            Diagnostic::error("no-jdtls", format!("there is no jdtls {place}"))
                .help("install Eclipse's JDT language server and name its folder with `--jdtls`, or give an engine after `--`")
        })?;
        if jdk.release < LEAST_JDK {
            let message =
                format!("jdtls needs JDK {LEAST_JDK} or later, and {} is {}", jdk.home.display(), jdk.release);
            return Err(Diagnostic::error("old-jdk", message).help("name another with `--jdk`"));
        }
        let jdt = Self { home, launcher, jdk, scratch, time_limit, server: None, starts: 0 };
        jdt.build_bundle().map(|()| jdt)
    }

    fn bundle(&self) -> PathBuf {
        self.scratch.join("rolecall.jdt.jar")
    }

    /// JDT's refactorings are no public API, so the bundle is compiled against the very version that it will run in.
    fn build_bundle(&self) -> Result<()> {
        let folder = self.scratch.join("bundle");
        let mut javac = Command::new(self.jdk.tool("javac"));
        javac.args(["-proc:none", "-cp"]).arg(self.home.join("plugins").join("*"));
        for (path, text) in embedded::under(BUNDLE) {
            let file = folder.join(&path[BUNDLE.len()..]);
            files::write_text(&file, text)?;
            javac.args(path.ends_with(".java").then_some(file));
        }
        let output = javac.output().map_err(|error| Diagnostic::io("run", &self.jdk.tool("javac"), error))?;
        if !output.status.success() {
            let message =
                format!("the adapter does not fit the jdtls in {}; it is written for 1.57", self.home.display());
            return Err(Diagnostic::error("jdtls", message).help(String::from_utf8_lossy(&output.stderr)));
        }
        let pack = || -> io::Result<()> {
            let mut jar = zip::ZipWriter::new(File::create(self.bundle())?);
            // The manifest sorts first, where a jar must have it.
            for file in files::below(&folder) {
                let path = file.strip_prefix(&folder).unwrap_or(&file);
                jar.start_file_from_path(path, zip::write::SimpleFileOptions::default())?;
                jar.write_all(&fs::read(&file)?)?;
            }
            Ok(jar.finish().map(drop)?)
        };
        pack().map_err(|error| Diagnostic::io("write", &self.bundle(), error))
    }

    fn start(&mut self) -> io::Result<Server> {
        self.starts += 1;
        let folder = self.scratch.join(format!("server-{}", self.starts));
        fs::create_dir_all(&folder)?;
        let system = match std::env::consts::OS {
            "windows" => "config_win",
            "macos" => "config_mac",
            _ => "config_linux",
        };
        let mut java = Command::new(self.jdk.tool("java"));
        java.args([
            "-Declipse.application=org.eclipse.jdt.ls.core.id1",
            "-Declipse.product=org.eclipse.jdt.ls.core.product",
        ])
        .args(["-Dosgi.bundles.defaultStartLevel=4", "-Dosgi.configuration.cascaded=true"])
        .arg(format!("-Dosgi.sharedConfiguration.area={}", self.home.join(system).display()))
        .args([
            "-Dosgi.sharedConfiguration.area.readOnly=true",
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            "-Xmx1G",
            "--add-modules=ALL-SYSTEM",
        ])
        .args(["java.util", "java.lang"].map(|package| format!("--add-opens=java.base/{package}=ALL-UNNAMED")))
        .arg("-jar")
        .arg(&self.launcher)
        .args(["-configuration".as_ref(), &*folder.join("configuration"), "-data".as_ref(), &folder.join("data")])
        // With these set, the server would talk over a socket.
        .env_remove("CLIENT_PORT")
        .env_remove("CLIENT_HOST")
        .stderr(File::create(self.scratch.join("log"))?);
        let mut server = Server::start(&mut java)?;
        let off = json!({"enabled": false});
        let settings = json!({"java": {"autobuild": off, "import": {"maven": off, "gradle": off}, "telemetry": off}});
        let options = json!({"bundles": [self.bundle()], "settings": settings});
        let params = json!({"processId": std::process::id(), "rootUri": null, "capabilities": {}, "initializationOptions": options});
        server.request("initialize", params, START_LIMIT)?.map_err(io::Error::other)?;
        server.notify("initialized", json!({}))?;
        server.wait_for(START_LIMIT, |message| message["params"]["type"] == "ServiceReady")?;
        Ok(server)
    }
}

impl Engine for Jdt {
    fn apply(&mut self, refactoring: &str, target: &Target, files: &Files) -> Result<Applied> {
        let is_cold = self.server.is_none();
        let mut server = self.server.take().map_or_else(|| self.start(), Ok).map_err(|error| {
            let log = fs::read_to_string(self.scratch.join("log")).unwrap_or_default();
            Diagnostic::error("jdtls", format!("jdtls did not start: {error}")).help(log)
        })?;
        let params =
            json!({"command": "rolecall.refactor", "arguments": [refactoring, target.element, target.argument, files]});
        // The first case loads most of JDT.
        let limit = if is_cold { START_LIMIT } else { self.time_limit };
        let answer = match server.request("workspace/executeCommand", params, limit) {
            Ok(answer) => answer,
            Err(error) => return Ok(Applied::failed(error.to_string())),
        };
        self.server = Some(server);
        let applied = answer.and_then(|result| serde_json::from_value(result).map_err(|error| error.to_string()));
        Ok(applied.unwrap_or_else(Applied::failed))
    }
}

/// The folder that holds `plugins`, and the launcher in it. Package managers keep it under `libexec` or `share`.
fn installation(given: Option<&Path>) -> Option<(PathBuf, PathBuf)> {
    let on_path = || {
        let script =
            std::env::split_paths(&std::env::var_os("PATH")?).map(|it| it.join("jdtls")).find(|it| it.is_file())?;
        Some(script.canonicalize().ok()?.parent()?.parent()?.to_owned())
    };
    let root = std::path::absolute(given.map(Path::to_owned).or_else(on_path)?).ok()?;
    ["", "libexec/jdtls", "libexec", "share/java/jdtls"].map(|below| root.join(below)).into_iter().find_map(|home| {
        let is_launcher = |name: &str| {
            name.starts_with("org.eclipse.equinox.launcher_") || name == "org.eclipse.equinox.launcher.jar"
        };
        let mut plugins = fs::read_dir(home.join("plugins")).ok()?.flatten();
        let launcher = plugins.find(|entry| is_launcher(&entry.file_name().to_string_lossy()))?;
        Some((home, launcher.path()))
    })
}
