//! From what the build files declare to jars on disk and to other modules of the checkout.

use std::collections::{BTreeSet, VecDeque};
use std::path::PathBuf;

use rustc_hash::FxHashSet;

use super::gradle::simplified;
use super::layout::Module;
use super::maven::{Poms, manage};
use super::repository::Dependency;

#[derive(Default)]
pub struct Resolved {
    /// What is declared comes before what that needs in turn.
    pub jars: Vec<PathBuf>,
    /// Declared, and not in the local caches.
    pub missing: BTreeSet<String>,
}

/// Fills in each module's `dependencies` too.
pub fn resolve(modules: &mut [Module], poms: &mut Poms) -> Resolved {
    let mut resolved = Resolved::default();
    let mut direct = vec![Vec::new(); modules.len()];
    let mut pending = VecDeque::new();
    let mut rules = Vec::new();
    for (index, module) in modules.iter().enumerate() {
        let platforms = module.script.platforms.iter().filter_map(|id| poms.of(id)).collect::<Vec<_>>();
        let managed: Vec<Dependency> =
            module.pom.iter().chain(&platforms).flat_map(|pom| poms.managed(pom).to_vec()).collect();
        let declared =
            module.pom.iter().flat_map(|pom| poms.dependencies(pom)).chain(module.script.dependencies.iter().cloned());
        for mut dependency in declared {
            manage(&mut dependency, &managed);
            match modules.iter().position(|other| other.is(&dependency.on)) {
                Some(sibling) => direct[index].push(sibling),
                None => pending.push_back((index, dependency, true)),
            }
        }
        let named = |name: &String| modules.iter().position(|other| simplified(&other.folder_name()) == *name);
        direct[index].extend(module.script.projects.iter().filter_map(named));
        rules.push(managed);
    }
    for (index, module) in modules.iter_mut().enumerate() {
        module.dependencies = reachable(index, &direct);
    }

    // As in Maven, the nearest version wins; here it wins for the whole checkout.
    let mut taken = FxHashSet::default();
    while let Some((module, dependency, is_declared)) = pending.pop_front() {
        let key = dependency.library();
        if taken.contains(&key) || modules.iter().any(|module| module.is(&dependency.on)) {
            continue;
        }
        let ending = if dependency.classifier.is_empty() {
            ".jar".to_owned()
        } else {
            format!("-{}.jar", dependency.classifier)
        };
        let jar = dependency
            .path
            .clone()
            .filter(|path| path.is_file())
            .or_else(|| poms.repository.file(&dependency.on, &ending));
        let pom = poms.of(&dependency.on);
        if jar.is_none() && pom.as_ref().is_none_or(|pom| pom.packaging != "pom") {
            resolved.missing.extend(is_declared.then(|| dependency.on.to_string()));
            continue;
        }
        taken.insert(key);
        resolved.jars.extend(jar);
        for mut next in pom.iter().flat_map(|pom| poms.dependencies(pom)).filter(|next| is_passed_on(next, &dependency))
        {
            if let Some(rule) = rules[module].iter().find(|rule| rule.is_like(&next)) {
                next.on.version.clone_from(&rule.on.version);
            }
            next.exclusions.extend_from_slice(&dependency.exclusions);
            pending.push_back((module, next, false));
        }
    }
    resolved
}

fn is_passed_on(dependency: &Dependency, by: &Dependency) -> bool {
    let fits = |pattern: &str, name: &str| pattern == "*" || pattern == name;
    matches!(dependency.scope.as_str(), "" | "compile" | "runtime")
        && !dependency.is_optional
        && !by
            .exclusions
            .iter()
            .any(|(group, artifact)| fits(group, &dependency.on.group) && fits(artifact, &dependency.on.artifact))
}

/// The nearest first.
fn reachable(start: usize, direct: &[Vec<usize>]) -> Vec<usize> {
    let (mut found, mut seen) = (vec![start], FxHashSet::from_iter([start]));
    let mut next = 0;
    while let Some(&module) = found.get(next) {
        found.extend(direct[module].iter().filter(|&&other| seen.insert(other)));
        next += 1;
    }
    found.split_off(1)
}
