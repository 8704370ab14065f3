//! The main section of a jar's `META-INF/MANIFEST.MF`, by the JAR file specification.

use std::path::{Component, Path, PathBuf};
use std::sync::LazyLock;

use percent_encoding::percent_decode_str;
use regex::bytes::Regex;

#[derive(Default)]
pub struct Manifest(Vec<(String, String)>);

impl Manifest {
    pub fn parse(bytes: &[u8]) -> Self {
        // A long line is folded after 72 bytes, which may be inside a character.
        static FOLD: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?:\r\n|\r|\n) ").expect("the pattern is valid"));
        let text = String::from_utf8_lossy(&FOLD.replace_all(bytes, b"")).replace("\r\n", "\n");
        let lines = text.split(['\r', '\n']).take_while(|line| !line.is_empty());
        let attributes = lines.filter_map(|line| line.split_once(':'));
        Self(attributes.map(|(name, value)| (name.to_owned(), value.trim().to_owned())).collect())
    }

    pub fn get(&self, attribute: &str) -> Option<&str> {
        self.0.iter().rfind(|(name, _)| name.eq_ignore_ascii_case(attribute)).map(|(_, value)| value.as_str())
    }

    /// The jars and folders that `Class-Path` names, for a jar at `location`. They need not exist.
    pub fn class_path(&self, location: &Path) -> Vec<PathBuf> {
        let urls = self.get("Class-Path").unwrap_or_default().split_ascii_whitespace();
        urls.map(|url| without_dots(&location.with_file_name("").join(path_of_url(url)))).collect()
    }
}

/// The path of a `file:` URL or a relative one.
pub fn path_of_url(url: &str) -> PathBuf {
    let path = ["file://localhost", "file://", "file:"].iter().find_map(|start| url.strip_prefix(start)).unwrap_or(url);
    let has_drive = cfg!(windows) && path.get(2..3) == Some(":");
    percent_decode_str(&path[usize::from(has_drive)..]).decode_utf8_lossy().into_owned().into()
}

/// In a URL, `..` undoes the name before it, whatever is on disk.
fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir if plain.file_name().is_some() => _ = plain.pop(),
            part => plain.push(part),
        }
    }
    plain
}
