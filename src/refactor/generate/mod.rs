//! Every well-formed Java program within a scope, once up to renaming, as JDolly makes them.

mod constraint;
mod lookup;
mod program;
mod renaming;
mod space;

use std::sync::Arc;

pub use constraint::{Constraints, Target};
pub use program::Program;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
pub use space::Scope;

use crate::diagnostic::{Diagnostic, Result, Source};
use crate::embedded;
use crate::progress::Progress;

/// Constraints are evaluated over this many programs at once.
const BATCH: usize = 2048;
/// Drawing gives up after this many batches in a row that added no program.
const EMPTY_BATCH_LIMIT: usize = 50;
/// Going through more choices of classes and members than this would take days.
const COUNTED_CHOICES: f64 = 1e12;
const PRESETS: &str = "rules/refactoring/presets/";

pub const LARGEST_SCOPE: Scope = Scope {
    packages: program::PACKAGE_NAMES.len() as u8,
    classes: program::CLASS_NAMES.len() as u8,
    fields: program::FIELD_NAMES.len() as u8,
    methods: program::METHOD_NAMES.len() as u8,
};

/// Which programs are wanted, constraints aside.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Selection {
    pub scope: Scope,
    /// So many drawn at random, in place of all.
    pub sample: Option<usize>,
    pub seed: u64,
    pub shard: Shard,
}

/// Part `number`, counted from 1, of `of` parts that share no program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    pub number: u64,
    pub of: u64,
}

impl Shard {
    fn has(self, position: u64) -> bool {
        position % self.of + 1 == self.number
    }
}

/// Is shown a program and its targets.
pub type Visit<'v> = dyn FnMut(Program, Vec<Target>) -> Result<()> + 'v;

/// The refactorings that have built-in constraints.
pub fn presets() -> impl Iterator<Item = &'static str> {
    embedded::by_name(PRESETS, ".dl").map(|(name, _)| name)
}

pub fn preset(name: &str) -> Option<Arc<Source>> {
    embedded::under(&format!("{PRESETS}{name}.dl")).next().map(|(path, text)| Source::new(path, text))
}

impl Selection {
    pub fn count(&self, constraints: &mut Constraints, progress: &dyn Progress) -> Result<u64> {
        if self.sample.is_none() && self.scope.choices() > COUNTED_CHOICES {
            let message =
                format!("the scope has over {COUNTED_CHOICES:e} choices of classes and members, too many to count");
            return Err(Diagnostic::error("too-many-programs", message)
                .help("make it smaller, or draw from it with `--sample N`"));
        }
        let mut count = 0;
        let mut add = |programs| {
            count += programs;
            Ok(())
        };
        if self.sample.is_none() && constraints.is_empty() {
            self.each_outline(&mut |outline| add(outline.count()))?;
        } else {
            self.each(constraints, progress, &mut |_, _| add(1))?;
        }
        Ok(count)
    }

    /// Visits the programs, with their targets, in an order that is the same in every run.
    pub fn each(&self, constraints: &mut Constraints, progress: &dyn Progress, visit: &mut Visit) -> Result<()> {
        if let Some(size) = self.sample {
            return self.each_drawn(size, constraints, progress, visit);
        }
        let mut batch = Vec::new();
        let mut flush = |batch: &mut Vec<Program>| {
            let kept = constraints.keep(std::mem::take(batch))?;
            kept.into_iter().try_for_each(|(program, targets)| visit(program, targets))
        };
        self.each_outline(&mut |outline| {
            outline.programs().try_for_each(|program| {
                batch.push(program);
                if batch.len() == BATCH { flush(&mut batch) } else { Ok(()) }
            })
        })?;
        flush(&mut batch)
    }

    fn each_outline(&self, visit: &mut dyn FnMut(space::Outline) -> Result<()>) -> Result<()> {
        let mut position = 0;
        self.scope.each_outline(&mut |outline| {
            position += 1;
            if self.shard.has(position) { visit(outline) } else { Ok(()) }
        })
    }

    fn each_drawn(
        &self,
        size: usize,
        constraints: &mut Constraints,
        progress: &dyn Progress,
        visit: &mut Visit,
    ) -> Result<()> {
        let mut random = fastrand::Rng::with_seed(self.seed);
        let mut seen = FxHashSet::default();
        let (mut found, mut empty_batches) = (0, 0);
        while found < size && empty_batches < EMPTY_BATCH_LIMIT {
            let drawn = std::iter::repeat_with(|| self.scope.draw(&mut random)).take(BATCH);
            let kept = constraints.keep(drawn.filter(|program| seen.insert(program.clone())).collect())?;
            empty_batches = if kept.is_empty() { empty_batches + 1 } else { 0 };
            for (program, targets) in kept.into_iter().take(size - found) {
                if self.shard.has(found as u64) {
                    visit(program, targets)?;
                }
                found += 1;
            }
        }
        if found < size {
            let warning = Diagnostic::warning("small-sample", format!("drawing found only {found} of {size} programs"));
            progress.warn(warning.help("widen the scope, or leave out `--sample` to get all that it has"));
        }
        Ok(())
    }
}
