//! What the project's own tests know of the program: the calls that they make, and their strings.

mod carve;
mod code;
mod data;

use std::hash::BuildHasher;

use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::project::TestClass;
use super::subject::Subject;
use super::test::Input;
use crate::jvm::rewrite::Member;
use crate::symbol::Symbol;

const SEQUENCES: usize = 1500;
const LITERALS: usize = 4000;
/// A longer sequence is cut into one for each thing that it looks at.
const LENGTH: usize = 24;
const SLICES: usize = 24;

#[derive(Clone, Copy, Debug)]
pub(super) enum Operation {
    /// Calls a method or a constructor, or reads a static field.
    Use(Member),
    /// Makes an array of this type.
    Array(Symbol),
}

#[derive(Clone, Debug)]
pub(super) struct Step {
    pub operation: Operation,
    /// A variable is an earlier step's result. None where the value is not known.
    pub inputs: Vec<Option<Input>>,
}

pub(super) type Sequence = Vec<Step>;

#[derive(Clone, Default)]
pub struct Seeds {
    pub(super) sequences: Vec<Sequence>,
    pub(super) literals: Vec<Input>,
}

impl Seeds {
    /// `subject` has the tests on its class path. The methods for which `is_first` holds come first.
    pub fn of(subject: &Subject, classes: &[&TestClass], is_first: impl Fn(Symbol, Symbol) -> bool) -> Self {
        let methods = classes.iter().flat_map(|&class| class.methods.iter().map(move |&method| (class, method)));
        let (first, rest): (Vec<_>, Vec<_>) = methods.partition(|(class, method)| is_first(class.name, method.name));
        let (mut library, mut seeds, mut seen) = (code::Library::new(subject), Self::default(), FxHashSet::default());
        for (class, method) in first.into_iter().chain(rest) {
            if seeds.sequences.len() >= SEQUENCES {
                break;
            }
            let whole = carve::carve(&mut library, class, method);
            let is_new = |sequence: &Sequence| seen.insert(FxBuildHasher.hash_one(format!("{sequence:?}")));
            seeds.sequences.extend(slices(whole).into_iter().filter(is_new));
        }
        seeds.literals = library.texts.into_iter().unique().take(LITERALS).map(Input::Text).collect();
        seeds
    }
}

fn variables(step: &Step) -> impl Iterator<Item = usize> {
    step.inputs.iter().filter_map(|input| if let Some(Input::Variable(used)) = input { Some(*used) } else { None })
}

fn slices(whole: Sequence) -> Vec<Sequence> {
    if whole.len() <= LENGTH {
        return vec![whole];
    }
    let used: FxHashSet<usize> = whole.iter().flat_map(variables).collect();
    let ends: Vec<usize> = (0..whole.len()).filter(|end| !used.contains(end)).collect();
    ends.iter().rev().step_by(ends.len().div_ceil(SLICES)).map(|&end| slice(&whole, end)).collect()
}

/// The step at `end`, what it is made from, and as far as there is room the earlier calls that may have changed that.
fn slice(whole: &Sequence, end: usize) -> Sequence {
    let mut kept = vec![false; end + 1];
    let keep = |kept: &mut Vec<bool>, start: usize| {
        kept[start] = true;
        for at in (0..=start).rev() {
            if kept[at] {
                variables(&whole[at]).for_each(|used| kept[used] = true);
            }
        }
    };
    keep(&mut kept, end);
    for at in 0..end {
        let is_on_kept = matches!(whole[at].inputs.first(), Some(Some(Input::Variable(used))) if kept[*used]);
        let is_command = matches!(whole[at].operation, Operation::Use(it) if !it.name.as_str().starts_with("get"));
        if !kept[at] && is_on_kept && is_command && kept.iter().filter(|&&it| it).count() < LENGTH {
            keep(&mut kept, at);
        }
    }
    let mut steps: Sequence = whole.iter().zip(&kept).filter(|it| *it.1).map(|it| it.0.clone()).collect();
    for input in steps.iter_mut().flat_map(|step| &mut step.inputs) {
        if let Some(Input::Variable(used)) = input {
            *used = kept[..*used].iter().filter(|&&is_kept| is_kept).count();
        }
    }
    steps
}
