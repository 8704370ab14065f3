//! The options in `.mvn/maven.config`, and which profiles of a POM are active.

use std::env;
use std::path::Path;

use crate::java::checkout::conventions::text_of;
use crate::java::checkout::properties::Properties;
use crate::java::checkout::versions;
use crate::java::checkout::xml::{Node, child, children, text_in};

pattern!(OPTION, r#"(?:^|\s)"?(-D|-P|--define[\s=]|--activate-profiles[\s=])\s*([^\s"]+)"#);

#[derive(Default)]
pub struct Options {
    /// They win over those of a POM.
    pub properties: Properties,
    /// With `!` or `-` in front, a profile is switched off.
    profiles: Vec<String>,
}

impl Options {
    /// Those of the build that `folder` is in.
    pub fn above(folder: &Path) -> Self {
        let home = folder.ancestors().map(|folder| folder.join(".mvn")).find(|home| home.is_dir());
        let text = home.and_then(|home| text_of(&home.join("maven.config"))).unwrap_or_default();
        let lines: Vec<&str> = text.lines().filter(|line| !line.starts_with('#')).collect();
        let mut options = Self::default();
        for option in OPTION.captures_iter(&lines.join("\n")) {
            if &option[1] == "-D" || option[1].starts_with("--define") {
                let (name, value) = option[2].split_once('=').unwrap_or((&option[2], "true"));
                options.properties.0.insert(name.to_owned(), value.to_owned());
            } else {
                options.profiles.extend(option[2].split(',').map(|id| id.trim_start_matches(['?', '+']).to_owned()));
            }
        }
        options
    }

    /// Those that are active by default count only where no other profile of the POM is active.
    pub fn active_profiles<'a>(&self, project: Node<'a>, folder: &Path, release: u32) -> Vec<Node<'a>> {
        let is_named = |profile: Node, sign: &str| self.profiles.contains(&format!("{sign}{}", text_in(profile, "id")));
        let allowed = || children(project, "profiles").filter(|&it| !is_named(it, "!") && !is_named(it, "-"));
        let is_active = |&profile: &Node| {
            let mut conditions =
                children(profile, "activation").filter(|node| node.name != "activeByDefault").peekable();
            is_named(profile, "") || conditions.peek().is_some() && conditions.all(|it| self.holds(it, folder, release))
        };
        let is_default =
            |&profile: &Node| child(profile, "activation").is_some_and(|it| text_in(it, "activeByDefault") == "true");
        let active: Vec<Node> = allowed().filter(is_active).collect();
        if active.is_empty() { allowed().filter(is_default).collect() } else { active }
    }

    fn holds(&self, condition: Node, folder: &Path, release: u32) -> bool {
        let negatable = |text: &str, holds: &dyn Fn(&str) -> bool| match text.trim().strip_prefix('!') {
            Some(text) => !holds(text),
            None => holds(text.trim()),
        };
        match &*condition.name {
            "jdk" => negatable(condition.text().unwrap_or_default(), &|wanted| {
                let version = if release <= 8 { format!("1.{release}") } else { release.to_string() };
                versions::is_in(&version, wanted) || wanted == version
            }),
            "property" => {
                let (name, wanted) = (text_in(condition, "name"), text_in(condition, "value"));
                let value = |name: &str| self.properties.0.get(name);
                if wanted.is_empty() {
                    return negatable(&name, &|name| value(name).is_some());
                }
                negatable(&wanted, &|wanted| value(&name).is_some_and(|value| value == wanted))
            }
            "file" => {
                let exists = |path: String| {
                    folder.join(path.replace("${basedir}", ".").replace("${project.basedir}", ".")).exists()
                };
                match text_in(condition, "exists") {
                    path if path.is_empty() => !exists(text_in(condition, "missing")),
                    path => exists(path),
                }
            }
            "os" => condition.children.iter().all(|part| {
                negatable(&part.text().unwrap_or_default().to_lowercase(), &|wanted| match wanted {
                    "mac" | "mac os x" => env::consts::OS == "macos",
                    "amd64" => env::consts::ARCH == "x86_64",
                    _ => [env::consts::FAMILY, env::consts::OS, env::consts::ARCH].contains(&wanted),
                })
            }),
            _ => false,
        }
    }
}
