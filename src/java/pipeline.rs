//! The stages of an extraction. Each works on all files in parallel and keeps them in order, which
//! is why the facts are the same at any thread count.

use rayon::prelude::*;

use super::bytecode::{Compiled, Program};
use super::cache::{Cache, Entry, Key, Validity, WORLD_KEY, World};
use super::checkout::{Checkout, Item, Place};
use super::source::{LombokConfigs, Problem};
use super::survey::{self, ModuleSummary, ProblemKind, Survey};
use super::types::{Declarations, Input, Module, Table};
use super::units::{self, Head, Resolved, Rest};
use super::{Extraction, Inputs, derive, shadowing};
use crate::classfile::{Access, ClassFile};
use crate::diagnostic::Result;
use crate::facts::{Facts, rows};
use crate::progress::Progress;
use crate::symbol::Symbol;

pub fn extract(inputs: &Inputs, progress: &dyn Progress) -> Result<Extraction> {
    progress.stage("Finding files", 0);
    let (checkout, cache) = rayon::join(|| Checkout::of(inputs), || Cache::open(inputs));
    let mut checkout = checkout?;
    let cached = cache.as_ref().map(Cache::entries);

    progress.stage("Reading", checkout.sources.len() + checkout.classes.len());
    let (heads, rests) = read_sources(&mut checkout, cached.as_ref(), progress)?;
    let classes = read_classes(&mut checkout, &heads, progress);
    if checkout.sources.iter().all(|item| item.is_library) && classes.is_empty() {
        return Err(checkout.survey.nothing_read());
    }
    shadowing::separate_repeated_classes(&mut checkout, &heads);
    let module_names = checkout.module_names();
    let class_path = checkout.class_path()?;

    progress.stage("Resolving", heads.len() + classes.len());
    let (inputs, modules) = describe(&checkout, &heads, &classes, &module_names);
    let table = Table::new(&inputs, &modules, &class_path);
    let mut world = (cache.is_some() && !heads.is_empty())
        .then(|| World::of(checkout.provenance.jdk.as_ref(), &class_path, &table));
    let validity = world.as_mut().map_or_else(Validity::default, |world| {
        let stored = cached.as_ref().and_then(|entries| entries.get(&WORLD_KEY));
        Validity::of(&table, stored.and_then(|stored| world.changes_since(stored, &table)).as_ref())
    });
    let resolve = |(index, rest)| Rest::resolve(rest, &table, index, &validity);
    let resolved = rests.into_par_iter().enumerate().with_max_len(1).map(resolve);
    let resolved: Vec<Resolved> = resolved.inspect(|_| progress.step()).collect();
    let program = Program { table: &table, classes: &classes, first_input: heads.len() };
    let compiled = write_classes(program, &checkout.classes, &mut checkout.survey, progress);

    progress.stage("Deriving", 0);
    let has_changed = resolved.iter().any(|file| file.is_fresh);
    let (parts, mut stored): (Vec<Facts>, Vec<Option<(Key, Entry)>>) =
        resolved.into_iter().map(|file| (file.facts, file.stored)).unzip();
    stored.push(world.map(|world| (WORLD_KEY, world.into_entry(&table))));
    let store = || cache.iter().filter(|_| has_changed).for_each(|cache| cache.store(stored.iter().flatten()));
    let complete = || {
        let mut facts = merged(parts.into_iter().chain(compiled).collect());
        table.write_libraries(&mut facts);
        derive::complete(&mut facts);
        facts
    };
    let (mut facts, ()) = rayon::join(complete, store);
    drop(table);
    class_path.damaged().into_iter().for_each(|(place, cause)| checkout.survey.skip(place, cause));

    checkout.provenance.sources = checkout.source_files();
    finish_survey(&mut checkout, &heads, &module_names, &mut facts);
    checkout.survey.warnings(checkout.provenance.jdk.is_some()).into_iter().for_each(|warning| progress.warn(warning));
    Ok(Extraction { facts, survey: checkout.survey, provenance: checkout.provenance })
}

const CLASSES_A_TASK: usize = 32;

/// Keeps the items that could be read, and notes why the others could not.
fn keep_readable<T>(items: &mut Vec<Item>, results: Vec<Result<T, Problem>>, survey: &mut Survey) -> Vec<T> {
    let (mut results, mut kept) = (results.into_iter(), Vec::new());
    items.retain(|item| match results.next().expect("there is a result for each item") {
        Ok(read) => {
            kept.push(read);
            true
        }
        Err(Problem { line, message }) => {
            survey.problems.push(survey::Problem { file: item.to_string(), line, kind: ProblemKind::Skipped, message });
            false
        }
    });
    kept
}

fn read_sources<'a>(
    checkout: &mut Checkout,
    cached: Option<&rustc_hash::FxHashMap<Key, Entry<'a>>>,
    progress: &dyn Progress,
) -> Result<(Vec<Head>, Vec<Rest<'a>>)> {
    let mut configs = LombokConfigs::default();
    let config =
        |item: &Item| if let Place::File(path) = &item.place { configs.for_source(path) } else { Default::default() };
    let lombok: Vec<_> = checkout.sources.iter().map(config).collect();
    let loaded = (checkout.sources.par_iter().zip(&lombok).with_max_len(1))
        .map(|(item, lombok)| units::load(item, checkout.encodings[item.module], lombok, cached))
        .inspect(|_| progress.step())
        .collect();
    Ok(keep_readable(&mut checkout.sources, loaded, &mut checkout.survey).into_iter().unzip())
}

fn write_classes(program: Program, items: &[Item], survey: &mut Survey, progress: &dyn Progress) -> Vec<Facts> {
    let write = |(mut facts, mut problems): (Facts, Vec<_>), (index, item): (usize, &Item)| {
        problems.extend(program.write(index, &mut facts).err().map(|cause| (item.to_string(), cause)));
        progress.step();
        (facts, problems)
    };
    let chunks = items.par_iter().enumerate().fold_chunks(CLASSES_A_TASK, Default::default, write);
    let (facts, problems): (Vec<Facts>, Vec<Vec<_>>) =
        chunks.map(|(facts, problems)| (compact(facts), problems)).unzip();
    for (file, message) in problems.into_iter().flatten() {
        survey.problems.push(survey::Problem { file, line: 0, kind: ProblemKind::Syntax, message });
    }
    facts
}

fn read_classes(checkout: &mut Checkout, heads: &[Head], progress: &dyn Progress) -> Vec<Compiled> {
    let read = |item: &Item| Compiled::parse(item.read()?).map_err(|error| error.to_string());
    let loaded = checkout.classes.par_iter().map(|item| read(item).map_err(|message| Problem { line: 0, message }));
    let loaded = loaded.inspect(|_| progress.step()).collect();
    let classes = keep_readable(&mut checkout.classes, loaded, &mut checkout.survey);
    let has_source = shadowing::has_source(&checkout.sources, heads);
    // Kotlin marks top-level classes as synthetic that hold written code.
    let is_helper = |class: &ClassFile| class.access.has(Access::SYNTHETIC) && class.name.as_str().contains('$');
    let is_wanted = |class: &ClassFile| !is_helper(class) && !has_source(class);
    // A folder may hold the output of two builds.
    let mut seen = rustc_hash::FxHashSet::default();
    let pairs = checkout.classes.drain(..).zip(classes);
    let (items, classes) =
        pairs.filter(|(item, it)| is_wanted(&it.class) && seen.insert((item.module, it.class.name))).unzip();
    checkout.classes = items;
    classes
}

fn describe<'a>(
    checkout: &Checkout,
    heads: &'a [Head],
    classes: &'a [Compiled],
    names: &[Symbol],
) -> (Vec<Input<'a>>, Vec<Module>) {
    let sources =
        heads.iter().zip(&checkout.sources).map(|(head, item)| (Declarations::Source(&head.outline), item.file, item));
    let classes = classes
        .iter()
        .zip(&checkout.classes)
        .map(|(Compiled { class, .. }, item)| (Declarations::Compiled(class), class.file, item));
    let inputs = sources.chain(classes).map(|(declarations, file, item)| Input {
        declarations,
        file,
        module: item.module,
        source_set: Symbol::intern(item.source_set.name()),
        is_library: item.is_library,
    });
    let modules = checkout.modules.iter().zip(names).map(|(module, &name)| Module {
        name,
        dependencies: module.dependencies.clone(),
        is_of_build: module.is_of_build(),
    });
    (inputs.collect(), modules.collect())
}

fn compact(mut facts: Facts) -> Facts {
    facts.tables.iter_mut().for_each(|table| *table = table.to_vec());
    facts
}

/// Frees each part once it is copied, so that the facts are not held twice.
fn merged(parts: Vec<Facts>) -> Facts {
    let mut facts = Facts::default();
    for (relation, table) in facts.tables.iter_mut().enumerate() {
        table.reserve_exact(parts.iter().map(|part| part.tables[relation].len()).sum());
    }
    parts.into_iter().for_each(|part| facts.append(&part));
    facts
}

fn finish_survey(checkout: &mut Checkout, heads: &[Head], module_names: &[Symbol], facts: &mut Facts) {
    let survey = &mut checkout.survey;
    let analysed = || checkout.sources.iter().zip(heads).filter(|(item, _)| !item.is_library);
    for (item, head) in analysed() {
        survey.source_files += 1;
        survey.lines += head.lines;
        survey.problems.extend(head.problems.iter().cloned().map(|Problem { line, message }| survey::Problem {
            file: item.to_string(),
            line,
            kind: ProblemKind::Syntax,
            message,
        }));
    }
    survey.problems.sort();
    let of_resolution: Vec<_> = survey::Problem::all_in(facts).collect();
    for problem in &survey.problems {
        let [file, kind, message] = [&problem.file, problem.kind.name(), &problem.message].map(Symbol::intern);
        facts.add(rows::FileProblem { file, line: problem.line as i32, kind, message });
    }

    survey.problems.extend(of_resolution);
    survey.problems.sort();
    let summaries = checkout.modules.iter().zip(module_names);
    survey.modules = summaries
        .map(|(module, &name)| ModuleSummary {
            name,
            build: module.build,
            files: [0; 3],
            dependencies: module.dependencies.iter().map(|&other| module_names[other]).collect(),
        })
        .collect();
    for item in analysed().map(|(item, _)| item).chain(&checkout.classes) {
        survey.modules[item.module].files[item.source_set as usize] += 1;
    }
    survey.modules.retain(|module| module.files != [0; 3]);
    survey.modules.sort_by_key(|module| module.name.as_str());

    survey.class_files = checkout.classes.len();
    let outlines = analysed().map(|(item, head)| (item.file, &head.outline)).collect();
    survey.count(facts, &outlines, checkout.provenance.jdk.is_some());
}
