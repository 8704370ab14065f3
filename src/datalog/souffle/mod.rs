//! Plain Datalog programs, with Soufflé's rules and files.

mod files;
mod read;
mod strict;
mod values;
mod write;

use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use self::files::{Channel, File};
use self::read::Interning;
use super::Engine;
use super::ast::Direction;
use super::catalog::{Module, Outline};
use super::functions::Function;
use super::rule::{Atom, Condition, Id, Register, Role, Rule, Test, flatten};
use super::store::{Relation, sorting_space};
use super::syntax::{Preprocessor, parse_souffle};
use super::types::Types;
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::relation::{Kind, Table};

const MODULE: &str = "program";

/// A checked program.
pub struct Program {
    pub engine: Engine,
    source: Arc<Source>,
    files: Vec<(Id, File)>,
    /// Of the relations of `.printsize`, once they are computed.
    sizes: FxHashMap<Id, usize>,
}

#[derive(Default)]
pub struct Options {
    /// A folder that is not given is that of a `.pragma`, else the current one. The output folder `-` is stdout.
    pub facts: Option<PathBuf>,
    pub output: Option<PathBuf>,
    pub include_folders: Vec<PathBuf>,
    /// Each is `NAME` or `NAME=TEXT`.
    pub macros: Vec<String>,
    /// Numbers have 64 bits.
    pub is_wide: bool,
}

impl Program {
    pub fn new(source: Arc<Source>, options: &Options) -> Result<Self> {
        let mut preprocessor = Preprocessor::new(&crate::files::read_source, &options.include_folders);
        preprocessor.define(if options.is_wide { "RAM_DOMAIN_SIZE=64" } else { "RAM_DOMAIN_SIZE=32" })?;
        options.macros.iter().try_for_each(|definition| preprocessor.define(definition))?;
        let (source, mut engine) = (preprocessor.run(source)?, Engine::new());
        (engine.catalog.is_strict, engine.catalog.types) = (true, Types::basic(options.is_wide));
        let outline = Arc::new(Outline::of(parse_souffle(&source)?)?);
        engine.catalog.modules.insert(MODULE.into(), Module::parsed(outline.clone()));
        strict::refuse_additions(&outline.syntax)?;
        engine.check(MODULE)?;
        let io_directives = files::io_directives(&outline.syntax);
        strict::check_inlining(&engine.catalog, MODULE, &outline, &io_directives)?;
        let folder = |given: &Option<PathBuf>, key: &str| {
            let pragma =
                outline.syntax.pragmas.iter().find(|pragma| pragma.0 == key).and_then(|pragma| pragma.1.as_ref());
            given.clone().or(pragma.map(PathBuf::from)).unwrap_or_default()
        };
        let (facts, output, mut files) =
            (folder(&options.facts, "fact-dir"), folder(&options.output, "output-dir"), Vec::new());
        for directive in &io_directives {
            let folder = if directive.direction == Direction::Input { &facts } else { &output };
            let file = File::new(&source, directive, folder, &mut engine.warnings)?;
            let id = engine.lookup(MODULE, &directive.relation.text)?;
            files.push((
                engine.catalog[id].given_pairs.filter(|_| directive.direction == Direction::Input).unwrap_or(id),
                file,
            ));
        }
        Ok(Self { engine, source, files, sizes: FxHashMap::default() })
    }

    /// Reads the inputs, and computes all that is to be written.
    pub fn evaluate(&mut self) -> Result<()> {
        let catalog = &self.engine.catalog;
        let is_ord = |condition: &&Condition| condition.test.applies(Function::Ord);
        let reads = catalog.with_reads(self.files.iter().map(|file| file.0));
        if !reads.iter().flat_map(|&id| &catalog[id].rules).any(|rule| flatten(&rule.body).iter().any(is_ord)) {
            return self.read_and_solve(Interning::ByColumn);
        }
        // `ord` shows the order in which texts were first seen, which threads would make a matter of chance.
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build();
        pool.map_err(|error| Diagnostic::error("io", format!("cannot start a thread: {error}")))?
            .install(|| self.read_and_solve(Interning::ByRow))
    }

    fn read_and_solve(&mut self, interning: Interning) -> Result<()> {
        let (inputs, outputs): (Vec<_>, Vec<_>) =
            self.files.iter().partition(|(_, file)| file.direction == Direction::Input);
        let (catalog, max_bytes) = (&self.engine.catalog, self.engine.limits.bytes());
        let read =
            |(id, file): &&(Id, File)| read::table(&self.source, file, &catalog[*id].fields(), max_bytes, interning);
        let tables: Vec<_> = inputs.par_iter().map(read).collect();
        for (number, ((id, file), outcome)) in inputs.iter().zip(tables).enumerate() {
            let (table, warning) = outcome?;
            self.engine.warnings.extend(warning);
            let predicate = &self.engine.catalog[*id];
            if predicate.rules.is_empty()
                && !predicate.is_whole
                && inputs.iter().filter(|input| input.0 == *id).count() == 1
            {
                self.engine.store.relations.insert(*id, Relation::from_table(table));
            } else {
                add_input(&mut self.engine, &self.source, *id, file, number, table)?;
            }
        }
        crate::limits::release_freed_memory();
        let wanted: Vec<Id> = outputs.iter().map(|output| output.0).collect();
        self.engine.evaluate(|evaluator| {
            evaluator.find_demand_only(&wanted);
            outputs.iter().try_for_each(|(id, file)| {
                if file.direction == Direction::PrintSize {
                    return evaluator.count(*id).map(|size| _ = self.sizes.insert(*id, size));
                }
                evaluator.ensure(*id)?;
                let relation = &evaluator.store.relations[id];
                let space = sorting_space(relation.size(), relation.arity);
                evaluator.check_rows(&evaluator.catalog[*id].rules, relation.size(), space)
            })
        })
    }

    /// Writes the output files, and gives what belongs on stdout to `print`.
    pub fn write(&self, mut print: impl FnMut(&dyn Fn(&mut dyn Write) -> std::io::Result<()>)) -> Result<()> {
        for (id, file) in self.files.iter().filter(|(_, file)| file.direction != Direction::Input) {
            let predicate = &self.engine.catalog[*id];
            let output = |out: &mut dyn Write| write::output(out, file, predicate, &self.engine.store.relations[id]);
            match (&file.channel, file.direction) {
                (_, Direction::PrintSize) => print(&|out| writeln!(out, "{}\t{}", predicate.info.name, self.sizes[id])),
                (Channel::Stream, _) => print(&output),
                (Channel::Path(path), _) => crate::files::write_output(path, output)?,
            }
        }
        Ok(())
    }
}

/// For a relation that has rules or further inputs: one more rule, which copies the rows.
fn add_input(
    engine: &mut Engine,
    source: &Arc<Source>,
    id: Id,
    file: &File,
    number: usize,
    table: Table,
) -> Result<()> {
    let (name, span) = (format!("input {number}"), file.span);
    let kinds = table.columns().iter().map(|column| column.kind);
    let mut registers: Vec<Register> = kinds.map(|kind| Register::new(Role::Computed, kind, None, span)).collect();
    if registers.is_empty() {
        registers.push(Register::new(Role::Computed, Kind::Number, None, span));
    }
    engine.insert(&name, table)?;
    let atom = |predicate| Atom { predicate, arguments: (0..registers.len()).collect() };
    let (head, input) = (atom(id), atom(engine.lookup(MODULE, &name)?));
    let predicate = engine.catalog.get_mut(id);
    let (label, body) = (predicate.info.name.as_str().into(), vec![Condition { test: Test::Present(input), span }]);
    let source = source.clone();
    predicate.rules.push(Arc::new(Rule {
        label,
        source,
        span,
        clause: None,
        head,
        body,
        registers,
        follows_souffle: true,
    }));
    Ok(())
}
