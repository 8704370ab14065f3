//! The stages of an extraction. Each works on all files in parallel and keeps them in order, which
//! is why the facts are the same at any thread count.

use std::sync::{Mutex, PoisonError, mpsc};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::bytecode::{Compiled, Program};
use super::cache::{Cache, Entry, Key, Validity, WORLD_KEY, World, key_of};
use super::checkout::{Checkout, Item};
use super::fingerprint::{Fingerprint, layout_key, libraries_key};
use super::source::Problem;
use super::survey::{self, ModuleSummary, ProblemKind, Survey};
use super::types::{Declarations, Input, Module, Table};
use super::units::{self, Cached, Head, SourceKeys};
use super::{Inputs, Provenance, derive, shadowing};
use crate::classfile::{Access, ClassFile};
use crate::diagnostic::Result;
use crate::facts::{Facts, rows};
use crate::limits;
use crate::progress::Progress;
use crate::symbol::Symbol;

pub struct Extraction {
    pub facts: Facts,
    pub survey: Survey,
    pub provenance: Provenance,
    pub fingerprint: Fingerprint,
}

pub fn extract(inputs: &Inputs, progress: &dyn Progress) -> Result<Extraction> {
    progress.stage("Finding files", 0);
    let (checkout, cache) = rayon::join(|| Checkout::of(inputs), || Cache::open(inputs));
    let mut checkout = checkout?;
    let layout = layout_key(&checkout);
    let cached = cache.as_ref().and_then(Cache::entries);

    progress.stage("Reading", checkout.sources.len() + checkout.classes.len());
    let (source_keys, (heads, entries)) = read_sources(&mut checkout, cached.as_ref(), progress);
    let (class_keys, classes) = read_classes(&mut checkout, &heads, progress);
    if checkout.sources.iter().all(|item| item.is_library) && classes.is_empty() {
        return Err(checkout.survey.nothing_read());
    }
    shadowing::separate_repeated_classes(&mut checkout, &heads);
    let module_names = checkout.module_names();
    let class_path = checkout.class_path()?;
    let libraries = libraries_key(&checkout, &class_path);
    let fingerprint = Fingerprint { layout, libraries, sources: source_keys, classes: class_keys };

    progress.stage("Resolving", heads.len() + classes.len());
    let (inputs, modules) = describe(&checkout, &heads, &classes, &module_names);
    let table = Table::new(&inputs, &modules, &class_path);
    let mut world = (cache.is_some() && !heads.is_empty()).then(|| World::of(libraries, &table));
    let validity = world.as_mut().map(|world| {
        let stored = cached.as_ref().and_then(|entries| entries.get(&WORLD_KEY));
        Validity::of(&table, stored.and_then(|stored| world.changes_since(stored, &table)).as_ref())
    });
    let mut facts = Facts::default();
    std::thread::scope(|scope| {
        let (finished, to_store) = mpsc::channel();
        let _writer = cache.as_ref().map(|cache| scope.spawn(move || cache.store(to_store)));
        append_in_order(&mut facts, entries.into_iter().enumerate(), |(index, mut entry)| {
            progress.step();
            let facts = entry.resolve(&table, index, validity.as_ref());
            (facts, finished.send(entry).is_ok())
        });
        let program = Program { table: &table, classes: &classes, first_input: heads.len() };
        write_classes(program, &mut checkout.survey, &checkout.classes, &mut facts, progress);
        drop(world.map(|world| finished.send(world.into_entry(&table))));
    });
    drop(cached);
    drop(cache);

    progress.stage("Deriving", 0);
    checkout.providers.iter().for_each(|&[service, provider]| facts.add(rows::ServiceProvider { service, provider }));
    table.write_libraries(&mut facts);
    drop(table);
    limits::release_freed_memory();
    derive::complete(&mut facts);
    class_path.damaged().into_iter().for_each(|(place, cause)| checkout.survey.skip(place, cause));

    checkout.provenance.sources = checkout.source_files();
    finish_survey(&mut checkout, &heads, &module_names, &mut facts);
    checkout.survey.warnings(checkout.provenance.jdk.is_some()).into_iter().for_each(|warning| progress.warn(warning));
    Ok(Extraction { facts, survey: checkout.survey, provenance: checkout.provenance, fingerprint })
}

const CLASSES_A_TASK: usize = 32;

/// Keeps the items that could be read, and notes why the others could not.
fn keep_readable<T>(items: &mut Vec<Item>, results: Vec<Result<T, Problem>>, survey: &mut Survey) -> Vec<T> {
    let keep = |(item, result): (Item, Result<T, _>)| {
        result.map_err(|problem| survey.report(&item, ProblemKind::Skipped, problem)).ok().map(|read| (item, read))
    };
    let (readable, kept) = items.drain(..).zip(results).filter_map(keep).unzip();
    *items = readable;
    kept
}

fn read_sources<'a>(
    checkout: &mut Checkout,
    cached: Option<&Cached<'a>>,
    progress: &dyn Progress,
) -> (Vec<SourceKeys>, (Vec<Head>, Vec<Entry<'a>>)) {
    let loaded = units::sources(checkout).into_par_iter().with_max_len(1).map(|source| source.load(cached));
    let (keys, loaded) = loaded.inspect(|_| progress.step()).unzip();
    (keys, keep_readable(&mut checkout.sources, loaded, &mut checkout.survey).into_iter().unzip())
}

fn write_classes(program: Program, survey: &mut Survey, items: &[Item], facts: &mut Facts, progress: &dyn Progress) {
    let problems = append_in_order(facts, (0..items.len()).step_by(CLASSES_A_TASK), |first| {
        let (mut facts, mut problems) = (Facts::default(), Vec::new());
        for (index, item) in items.iter().enumerate().skip(first).take(CLASSES_A_TASK) {
            problems.extend(program.write(index, &mut facts).err().map(|cause| (item.to_string(), cause)));
            progress.step();
        }
        (facts, problems)
    });
    for (file, message) in problems.into_iter().flatten() {
        survey.problems.push(survey::Problem { file, line: 0, kind: ProblemKind::Syntax, message });
    }
}

fn read_classes(checkout: &mut Checkout, heads: &[Head], progress: &dyn Progress) -> (Vec<Key>, Vec<Compiled>) {
    let read = |item: &Item| {
        let bytes = item.read();
        let (key, class) =
            (key_of(&bytes), bytes.and_then(|bytes| Compiled::parse(bytes).map_err(|error| error.to_string())));
        (key, class.map_err(|message| Problem { line: 0, message }))
    };
    let (keys, loaded) = checkout.classes.par_iter().map(read).inspect(|_| progress.step()).unzip();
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
    (keys, classes)
}

fn describe<'a>(
    checkout: &Checkout,
    heads: &'a [Head],
    classes: &'a [Compiled],
    names: &[Symbol],
) -> (Vec<Input<'a>>, Vec<Module>) {
    let sources =
        heads.iter().zip(&checkout.sources).map(|(head, item)| (Declarations::Source(&head.outline), item.file, item));
    let classes = classes.iter().zip(&checkout.classes);
    let classes = classes.map(|(Compiled { class, .. }, item)| (Declarations::Compiled(class), class.file, item));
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

/// Runs tasks in parallel. The facts of each are appended as soon as those of all earlier ones are, so that few are
/// held twice. The other results come in no order.
fn append_in_order<T: Send, R: Send>(
    facts: &mut Facts,
    tasks: impl Iterator<Item = T> + Send,
    run: impl Fn(T) -> (Facts, R) + Sync,
) -> Vec<R> {
    let queue = Mutex::new((facts, 0usize, FxHashMap::<usize, Facts>::default()));
    let finish = |(place, task): (usize, T)| {
        let (part, result) = run(task);
        let (facts, next, waiting) = &mut *queue.lock().unwrap_or_else(PoisonError::into_inner);
        waiting.insert(place, part);
        while let Some(part) = waiting.remove(next) {
            facts.append(&part);
            *next += 1;
        }
        result
    };
    tasks.enumerate().par_bridge().map(finish).collect()
}

fn finish_survey(checkout: &mut Checkout, heads: &[Head], module_names: &[Symbol], facts: &mut Facts) {
    let survey = &mut checkout.survey;
    let analysed = || checkout.sources.iter().zip(heads).filter(|(item, _)| !item.is_library);
    for (item, head) in analysed() {
        survey.source_files += 1;
        survey.lines += head.lines;
        head.problems.iter().for_each(|problem| survey.report(item, ProblemKind::Syntax, problem.clone()));
    }
    survey.problems.sort();
    let of_resolution: Vec<_> = survey::Problem::all_in(facts).collect();
    for problem in &survey.problems {
        let [file, kind, message] = [&problem.file, problem.kind.name(), &problem.message].map(Symbol::intern);
        facts.add(rows::FileProblem { file, line: problem.line as i32, kind, message });
    }

    survey.problems.extend(of_resolution);
    survey.problems.sort();
    for (module, &name) in checkout.modules.iter().zip(module_names) {
        let dependencies = module.dependencies.iter().map(|&other| module_names[other]).collect();
        survey.modules.push(ModuleSummary { name, build: module.build, files: [0; 3], dependencies });
    }
    for item in analysed().map(|(item, _)| item).chain(&checkout.classes) {
        survey.modules[item.module].files[item.source_set as usize] += 1;
    }
    survey.modules.retain(|module| module.files != [0; 3]);
    survey.modules.sort_by_key(|module| module.name.as_str());

    survey.class_files = checkout.classes.len();
    let outlines = analysed().map(|(item, head)| (item.file, &head.outline)).collect();
    survey.count(facts, &outlines, checkout.provenance.jdk.is_some());
}
