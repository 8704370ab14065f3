//! What the `build` section of a POM says of its sources.

use crate::java::SourceSet;
use crate::java::checkout::xml::{Node, child, children, text_in};

/// With `${properties}` unexpanded.
#[derive(Clone, Default)]
pub struct Sources {
    /// `sourceDirectory` and `testSourceDirectory`.
    directories: [Option<String>; 2],
    /// What plug-ins add to those.
    added: Vec<(String, SourceSet)>,
    /// The compiler plug-in's own.
    pub encoding: Option<String>,
}

impl Sources {
    /// Adds what `project` says to what it inherits. Any profile counts, as some run of the build compiles its folders.
    pub fn extend(&mut self, project: Node) {
        let set_of = |is_test: bool| if is_test { SourceSet::Test } else { SourceSet::Main };
        let text = |node: Node| Some(node.text()?.to_owned());
        for build in children(project, "profiles").chain([project]).filter_map(|part| child(part, "build")) {
            for (slot, name) in self.directories.iter_mut().zip(["sourceDirectory", "testSourceDirectory"]) {
                *slot = child(build, name).and_then(text).or(slot.take());
            }
            for source in children(build, "sources").filter(|source| text_in(source, "lang") != "resources") {
                let set = set_of(text_in(source, "scope") == "test");
                self.added.extend(child(source, "directory").and_then(text).map(|folder| (folder, set)));
            }
            for plugin in build.descendants().filter(|node| node.name == "plugin") {
                let (list, goals) = match text_in(plugin, "artifactId").as_str() {
                    "build-helper-maven-plugin" => ("sources", ["add-source", "add-test-source"]),
                    "maven-compiler-plugin" => {
                        let own = child(plugin, "configuration").and_then(|it| child(it, "encoding")).and_then(text);
                        self.encoding = own.or(self.encoding.take());
                        ("compileSourceRoots", ["compile", "testCompile"])
                    }
                    _ => continue,
                };
                for execution in children(plugin, "executions") {
                    let has = |goal: &str| {
                        children(execution, "goals").filter_map(text).any(|own| own == goal)
                            || text_in(execution, "id") == format!("default-{goal}")
                    };
                    let settings = [execution, plugin].into_iter().filter_map(|node| child(node, "configuration"));
                    let folders =
                        settings.filter(|it| child(it, list).is_some()).take(1).flat_map(|it| children(it, list));
                    if goals.into_iter().any(has) {
                        self.added.extend(folders.filter_map(text).map(|folder| (folder, set_of(!has(goals[0])))));
                    }
                }
            }
        }
    }

    pub fn folders(&self) -> impl Iterator<Item = (&String, SourceSet)> {
        let directories = self.directories.iter().zip([SourceSet::Main, SourceSet::Test]);
        let directories = directories.filter_map(|(folder, set)| Some((folder.as_ref()?, set)));
        directories.chain(self.added.iter().map(|(folder, set)| (folder, *set)))
    }
}
