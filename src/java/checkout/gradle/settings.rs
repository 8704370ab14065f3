//! The projects and builds that `settings.gradle` names.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::text::{self, Variables, simplified};
use crate::java::checkout::conventions::canonical;

pub const SETTINGS: [&str; 2] = ["settings.gradle", "settings.gradle.kts"];

pattern!(INCLUDE, r#"\b(include|includeFlat)\b[\s(]*(?:listOf\(\s*)?((?:["'][^"'\n]*["'][\s,]*)+)"#);
pattern!(INCLUDE_BUILD, r#"\bincludeBuild[\s(]*["']([^"'\n]+)["']"#);
pattern!(PROPERTY, r#"[pP]roject\(\s*["']([^"'\n]+)["']\s*\)[?!]*\.(projectDir|name)\s*=([^\n;]*)"#);

#[derive(Default)]
pub struct Settings {
    /// The folders of the projects, by their paths as [`key`] gives them.
    pub projects: BTreeMap<Vec<String>, PathBuf>,
    /// The builds that it includes, and whether each is there for its plug-ins.
    pub included: Vec<(PathBuf, bool)>,
}

/// What `:a:my-core` and the accessor `a.myCore` have in common.
pub fn key(path: &str, separator: char) -> Vec<String> {
    path.split(separator).filter(|part| !part.is_empty()).map(simplified).collect()
}

impl Settings {
    pub fn of(root: &Path) -> Self {
        let script = text::read(root, &SETTINGS);
        let mut variables = Variables::default();
        variables.add(root, &script);
        ["rootDir", "settingsDir"].into_iter().for_each(|name| variables.set_path(name, root));
        let mut settings = Self::default();
        for include in INCLUDE.captures_iter(&script) {
            let base = if &include[1] == "include" { root.to_owned() } else { root.join("..") };
            for path in text::quoted(&include[2]) {
                settings.projects.insert(key(path, ':'), base.join(path.trim_matches(':').replace(':', "/")));
            }
        }
        for property in PROPERTY.captures_iter(&script) {
            let (mut path, value) = (key(&property[1], ':'), variables.expand(&property[3]));
            let Some(value) = text::quoted(&value).last() else { continue };
            if &property[2] == "projectDir" {
                settings.projects.insert(path, root.join(value));
            } else if let Some(folder) = settings.projects.get(&path).cloned() {
                path.pop();
                path.push(simplified(value));
                settings.projects.insert(path, folder);
            }
        }
        settings.projects.retain(|_, folder| canonical(folder).map(|real| *folder = real).is_ok());
        settings.projects.insert(Vec::new(), root.to_owned());

        let plugins = text::blocks(&script).into_iter().find(|block| block.header == "pluginManagement");
        for include in INCLUDE_BUILD.captures_iter(&script) {
            let is_for_plugins =
                plugins.as_ref().is_some_and(|block| block.range.contains(&include.get_match().start()));
            let folder = canonical(&root.join(variables.expand(&include[1]))).ok();
            settings.included.extend(folder.filter(|it| !root.starts_with(it)).map(|folder| (folder, is_for_plugins)));
        }
        settings
    }
}
