//! The version catalogue, `gradle/libs.versions.toml`.

use std::path::Path;

use super::text::simplified;
use crate::java::checkout::conventions::text_of;
use crate::java::checkout::repository::Coordinates;

pub struct Catalogue(toml::Table);

impl Catalogue {
    pub fn of(root: &Path) -> Self {
        let text = text_of(&root.join("gradle").join("libs.versions.toml")).unwrap_or_default();
        Self(text.parse().unwrap_or_default())
    }

    fn get(&self, section: &str, name: &str) -> Option<&toml::Value> {
        let name = simplified(name);
        self.0.get(section)?.as_table()?.iter().find(|(key, _)| simplified(key) == name).map(|(_, value)| value)
    }

    pub fn entry(&self, name: &str) -> Vec<Coordinates> {
        match name.strip_prefix("bundles.").and_then(|bundle| self.get("bundles", bundle)?.as_array()) {
            Some(bundle) => bundle.iter().filter_map(|name| self.library(name.as_str()?)).collect(),
            None => self.library(name).into_iter().collect(),
        }
    }

    fn library(&self, name: &str) -> Option<Coordinates> {
        let library = self.get("libraries", name)?;
        let text = |key: &str| library.get(key)?.as_str();
        let module = library.as_str().or(text("module")).map(str::to_owned);
        let module = module.or_else(|| Some(format!("{}:{}", text("group")?, text("name")?)))?;
        let mut parts = module.split(':').map(str::to_owned);
        let (group, artifact) = (parts.next()?, parts.next()?);
        let version = parts.next().or_else(|| self.version(library.get("version")?).map(str::to_owned));
        Some(Coordinates { group, artifact, version: version.unwrap_or_default() })
    }

    fn version<'a>(&'a self, version: &'a toml::Value) -> Option<&'a str> {
        let version = version.get("ref").map_or(Some(version), |name| self.get("versions", name.as_str()?))?;
        version.as_str().or_else(|| ["prefer", "strictly", "require"].iter().find_map(|key| version.get(key)?.as_str()))
    }

    pub fn plugin_version(&self, id: &str) -> Option<&str> {
        let mut plugins = self.0.get("plugins")?.as_table()?.values();
        self.version(plugins.find(|plugin| plugin.get("id").and_then(toml::Value::as_str) == Some(id))?.get("version")?)
    }
}
