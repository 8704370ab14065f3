//! What happens when several files declare one class.

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::checkout::{Checkout, Item, Module, Place};
use super::source::{Nesting, Outline, is_info};
use super::units::Head;
use crate::classfile::ClassFile;
use crate::symbol::Symbol;

fn top_level(outline: &Outline) -> impl Iterator<Item = Symbol> {
    outline.classes.iter().filter(|class| class.nesting == Nesting::TopLevel).map(|class| class.binary_name)
}

/// The folder that a file's package starts in.
fn source_root(item: &Item, outline: &Outline) -> Option<std::path::PathBuf> {
    let path = match &item.place {
        Place::File(path) => path.clone(),
        Place::Entry(archive, _) => Path::new(&archive.name).join(item.file.as_str()),
        Place::BuiltIn(_) => return None,
    };
    let mut root = path.parent()?;
    for part in outline.package.as_str().rsplit('.') {
        root = root.parent().filter(|_| root.ends_with(part) && !part.is_empty()).unwrap_or(root);
    }
    Some(root.to_owned())
}

/// Where no build file says what the modules are, source roots that declare the same class are modules.
/// Any other file that repeats a class is reported and not analysed.
pub fn separate_repeated_classes(checkout: &mut Checkout, heads: &[Head]) {
    let root_of = |checkout: &Checkout, index: usize| source_root(&checkout.sources[index], &heads[index].outline);
    let mut contested = FxHashSet::default();
    for (first, second, _) in repeats(&checkout.sources, heads) {
        let is_guessed = !checkout.modules[checkout.sources[first].module].is_of_build();
        let roots = [root_of(checkout, first), root_of(checkout, second)];
        contested.extend(roots.iter().flatten().filter(|_| is_guessed && roots[0] != roots[1]).cloned());
    }
    let mut modules = FxHashMap::default();
    for index in (0..heads.len()).filter(|_| !contested.is_empty()) {
        if let Some(folder) = root_of(checkout, index).filter(|root| contested.contains(root)) {
            checkout.sources[index].module = *modules.entry(folder.clone()).or_insert_with(|| {
                let known = checkout.modules.iter().position(|module| module.folder == folder);
                known.unwrap_or_else(|| {
                    checkout.modules.push(Module { folder, build: "folder", ..Module::default() });
                    checkout.modules.len() - 1
                })
            });
        }
    }
    for (first, second, class) in repeats(&checkout.sources, heads) {
        let message = format!("{class} is already declared in {}", checkout.sources[first]);
        checkout.survey.skip(checkout.sources[second].to_string(), message);
        checkout.sources[second].is_library = true;
    }
}

/// The first and a later file that declare a class in one module.
fn repeats(sources: &[Item], heads: &[Head]) -> Vec<(usize, usize, Symbol)> {
    let (mut declared, mut repeats) = (FxHashMap::default(), Vec::new());
    for (index, (item, head)) in sources.iter().zip(heads).enumerate().filter(|(_, (item, _))| !item.is_library) {
        // Main and test code may each describe one package or module.
        if head.outline.classes.iter().all(|class| is_info(class.name)) {
            continue;
        }
        for class in top_level(&head.outline) {
            let first = *declared.entry((item.module, class)).or_insert(index);
            repeats.extend((first != index).then_some((first, index, class)));
        }
    }
    repeats
}

/// Tells the class files that were compiled from the analysed sources.
pub fn has_source(sources: &[Item], heads: &[Head]) -> impl Fn(&ClassFile) -> bool + use<> {
    let analysed = sources.iter().zip(heads).filter(|(item, _)| !item.is_library);
    let declared: FxHashSet<&str> =
        analysed.flat_map(|(_, head)| top_level(&head.outline)).map(Symbol::as_str).collect();
    move |class| {
        let name = class.name.as_str();
        let mut outer_names = name.match_indices('$').map(|(end, _)| &name[..end]);
        declared.contains(name) || class.nesting.is_some() && outer_names.any(|outer| declared.contains(outer))
    }
}
