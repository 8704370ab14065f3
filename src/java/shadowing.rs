//! What happens when several files declare one class.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::SourceSet;
use super::checkout::{Checkout, Item, Module, OUTPUT_FOLDERS, Place, package_root};
use super::source::{Nesting, Outline, is_info};
use super::survey::{Filter, Variant};
use super::units::Head;
use crate::classfile::ClassFile;
use crate::symbol::Symbol;

fn top_level(outline: &Outline) -> impl Iterator<Item = Symbol> {
    outline.classes.iter().filter(|class| class.nesting == Nesting::TopLevel).map(|class| class.binary_name)
}

/// The folder that a file's package starts in.
fn source_root(item: &Item, outline: &Outline) -> Option<PathBuf> {
    let path = match &item.place {
        Place::File(path) => path.clone(),
        Place::Entry(archive, _) => Path::new(&archive.name).join(item.file.as_str()),
        Place::BuiltIn(_) => return None,
    };
    Some(package_root(path.parent()?, outline.package.as_str()).to_owned())
}

/// Source roots that declare the same class become modules of their own.
/// A file that repeats a class of its own source root is reported and not analysed.
pub fn separate_repeated_classes(checkout: &mut Checkout, heads: &[Head]) {
    if repeats(&checkout.sources, heads).is_empty() {
        return;
    }
    separate_variants(checkout, heads);
    separate_guessed_modules(checkout, heads);
    for (first, second, class) in repeats(&checkout.sources, heads) {
        let message = format!("{class} is already declared in {}", checkout.sources[first]);
        checkout.survey.skip(checkout.sources[second].to_string(), message);
        checkout.sources[second].is_library = true;
    }
}

/// A build may have several versions of a class: for Android's flavours, for releases of Java, or for its tests.
/// The usual source root stays in the module, and each that repeats a class becomes a variant of it.
fn separate_variants(checkout: &mut Checkout, heads: &[Head]) {
    let mut roots = BTreeMap::<_, Vec<usize>>::new();
    for (index, (item, head)) in checkout.sources.iter().zip(heads).enumerate() {
        let module = &checkout.modules[item.module];
        if let Some(root) = source_root(item, &head.outline).filter(|_| module.is_of_build() && !item.is_library) {
            let in_output = OUTPUT_FOLDERS.iter().any(|name| root.starts_with(module.folder.join(name)));
            let is_copy = in_output && item.source_set == SourceSet::Main;
            let rank = (is_copy, !root.ends_with("src/main/java"), item.source_set);
            roots.entry((item.module, rank, root)).or_default().push(index);
        }
    }
    let mut declared = FxHashMap::<_, usize>::default();
    for ((module, (is_copy, _, source_set), root), mut files) in roots {
        let classes = |file: &usize| top_level(&heads[*file].outline).map(move |class| (module, class));
        let is_repeat = |file: &usize| classes(file).any(|class| declared.contains_key(&class));
        if is_copy {
            // Build output that was committed is read, but not where it only copies a source.
            for file in files.extract_if(.., |file| is_repeat(file)) {
                checkout.survey.leave_out(Filter::BuildOutput, "", checkout.sources[file].file.as_str());
                checkout.sources[file].is_library = true;
            }
        }
        if files.iter().any(is_repeat) {
            let variant = checkout.add_module(checkout.modules[module].variant(module, &root), module);
            files.iter().for_each(|&file| checkout.sources[file].module = variant);
            let name = |&file: &usize| checkout.sources[file].file;
            let replaces = files.iter().flat_map(classes).filter_map(|class| declared.get(&class)).map(name).collect();
            let files = files.iter().map(name).collect();
            checkout.survey.variants.push(Variant { root, source_set, files, replaces });
        } else {
            declared.extend(files.iter().flat_map(|file| classes(file).map(|class| (class, *file))));
        }
    }
}

/// Where no build file says what the modules are, no source root comes before another.
fn separate_guessed_modules(checkout: &mut Checkout, heads: &[Head]) {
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
                let module = Module { folder, build: "folder", ..Module::default() };
                known.unwrap_or_else(|| checkout.add_module(module, checkout.sources[index].module))
            });
        }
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
