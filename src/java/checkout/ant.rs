//! What the `javac` tasks of an Ant build say plainly.

use std::path::{Path, PathBuf};

use super::conventions::declared_set;
use super::properties::Properties;
use super::xml::{self, Node};
use crate::java::SourceSet;

pub const FILE: &str = "build.xml";

#[derive(Default)]
pub struct Build {
    pub source_roots: Vec<(PathBuf, SourceSet)>,
    pub encoding: Option<String>,
}

impl Build {
    /// None unless there is one that compiles Java.
    pub fn in_folder(folder: &Path) -> Option<Self> {
        let build = Self::parse(&xml::read(&folder.join(FILE)).ok()?, folder);
        (!build.source_roots.is_empty()).then_some(build)
    }

    fn parse(project: Node, folder: &Path) -> Self {
        let base = folder.join(project.attribute("basedir").unwrap_or("."));
        let properties = properties_of(project, &base);
        let mut build = Self::default();
        for javac in project.descendants().filter(|node| node.name == "javac") {
            let nested = javac.children.iter().filter(|node| node.name == "src").flat_map(|src| src.descendants());
            let paths = nested.filter_map(|node| node.attribute("path").or(node.attribute("location")));
            let output = javac.attribute("destdir").unwrap_or_default();
            for path in javac.attribute("srcdir").into_iter().chain(paths) {
                for named in properties.expand(path).split([':', ';']) {
                    let set = declared_set(&[named, output, &properties.expand(output)], &base.join(named), folder);
                    build.source_roots.push((base.join(named), set));
                }
            }
            build.encoding = build.encoding.or_else(|| Some(properties.expand(javac.attribute("encoding")?)));
        }
        build
    }
}

/// In Ant, the first value of a property stays.
fn properties_of(project: Node, base: &Path) -> Properties {
    let mut properties = Properties::default();
    properties.0.insert("basedir".to_owned(), ".".to_owned());
    for node in project.descendants().filter(|node| node.name == "property") {
        let file = node.attribute("file").map(|file| Properties::in_file(&base.join(properties.expand(file))));
        let own = node.attribute("name").zip(node.attribute("value").or(node.attribute("location")));
        let own = own.map(|(name, value)| (name.to_owned(), value.to_owned()));
        for (name, value) in file.into_iter().flat_map(|file| file.0).chain(own) {
            properties.0.entry(name).or_insert(value);
        }
    }
    properties
}
