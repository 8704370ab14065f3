//! All that the objects of one class were seen to do, while it grows. It spans traces, so it uses names and not ids.
//!
//! Its states tell apart every field that is still followed. Which of them matter is decided later.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::code::{self, Code, Codes};
use super::model::{Lapse, Omission};
use crate::facts::names::{member_name, short_name};
use crate::symbol::Symbol;

/// The state before the constructor.
pub const INITIAL: u32 = 0;
/// With so many states, and again with twice as many, the fields that have shown no effect are given up.
const CROWDED: usize = 1024;
/// The name of the field that stands for "`close` has been called".
pub const CLOSED: &str = "close()";

/// A [`super::Letter`], in symbols.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Call {
    /// The class itself, or a related type.
    pub receiver: Symbol,
    pub signature: Symbol,
}

pub struct Field {
    pub name: Symbol,
    pub type_name: Symbol,
    /// Why it is no longer followed.
    pub omission: Option<Omission>,
}

/// How a call went.
#[derive(Clone, Copy, Default)]
pub struct Manner {
    pub is_by_test: bool,
    /// It changed nothing that was there before it.
    pub is_pure: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Counts {
    pub all: u64,
    pub by_tests: u64,
    pub pure: u64,
}

/// How often a call threw as an object does that is not ready for it.
#[derive(Clone, Copy, Default)]
pub struct Refusals {
    pub all: u64,
    /// Those that cannot have been about the arguments.
    pub sure: u64,
}

/// From a state to a state.
pub type Steps = FxHashMap<(u32, u32, Call), Counts>;

pub struct ModelBuilder {
    pub class: Symbol,
    /// If it `is_selective`, the first is [`CLOSED`].
    pub fields: Vec<Field>,
    /// Whether fields must earn their place in the model. Otherwise the user has chosen them.
    pub is_selective: bool,
    /// Numbered from 1.
    pub states: FxHashMap<Codes, u32>,
    pub endings: Vec<u64>,
    pub transitions: Steps,
    /// Calls that are not public. They are no part of the protocol, but show what a field does.
    pub inner_calls: Steps,
    /// By state and call.
    pub refusals: FxHashMap<(u32, Call), Refusals>,
    /// How often each method has called its own object's `close`.
    pub closings: FxHashMap<Call, u64>,
    /// The names of the constants of enums, in the order of their codes.
    pub constants: Vec<Symbol>,
    pub related_results: FxHashSet<(Symbol, Symbol)>,
    pub subclasses: BTreeSet<&'static str>,
    /// The public methods and constructors that the class declares or inherits, called or not.
    pub methods: BTreeSet<&'static str>,
    /// The builders of the classes whose objects it holds, and watches. They form no cycle.
    pub parts: Vec<u32>,
    /// By field, how often a monitor was dropped and why.
    pub lapses: BTreeMap<(u32, u8), (Lapse, u64)>,
    raw_limit: usize,
    crowded_at: usize,
}

impl ModelBuilder {
    pub fn new(class: Symbol, is_selective: bool, state_limit: usize) -> Self {
        let closed = Field { name: Symbol::intern(CLOSED), type_name: Symbol::intern("boolean"), omission: None };
        let (states, transitions, inner_calls, refusals, related_results, subclasses, parts, lapses) =
            Default::default();
        Self {
            class,
            fields: is_selective.then_some(closed).into_iter().collect(),
            is_selective,
            states,
            endings: vec![0],
            transitions,
            inner_calls,
            refusals,
            closings: FxHashMap::default(),
            constants: Vec::new(),
            related_results,
            subclasses,
            methods: BTreeSet::new(),
            parts,
            lapses,
            raw_limit: if is_selective { code::MOST_PART_STATES } else { state_limit },
            crowded_at: CROWDED,
        }
    }

    pub fn has_overflowed(&self) -> bool {
        self.endings.len() > self.raw_limit
    }

    /// Says so once for each size.
    #[inline]
    pub fn has_become_crowded(&mut self) -> bool {
        let is_crowded = self.endings.len() > self.crowded_at && self.is_selective;
        self.crowded_at <<= u8::from(is_crowded);
        is_crowded
    }

    pub fn is_empty(&self) -> bool {
        self.transitions.is_empty()
    }

    /// A model that has overflowed stops growing, and is thrown away at the end.
    pub fn state(&mut self, codes: &mut Codes) -> u32 {
        if let Some(&state) = self.states.get(codes) {
            return state;
        } else if self.has_overflowed() {
            return INITIAL;
        }
        for (at, _) in self.fields.iter().enumerate().filter(|(_, field)| field.omission.is_some()) {
            code::set(codes, at, 0);
        }
        *self.states.entry(codes.clone()).or_insert_with(|| {
            self.endings.push(0);
            self.endings.len() as u32 - 1
        })
    }

    pub fn note_refusal(&mut self, state: u32, call: Call, is_sure: bool) {
        let refusals = self.refusals.entry((state, call)).or_default();
        refusals.all += 1;
        refusals.sure += u64::from(is_sure);
    }

    /// "Not null" for what does not fit.
    pub fn code_of_constant(&mut self, name: Symbol) -> Code {
        let place = self.constants.iter().position(|&known| known == name).unwrap_or(self.constants.len());
        let code = code::FIRST_CONSTANT + place as Code;
        if code >= code::FIRST_MONITORED {
            return code::NOT_NULL;
        }
        self.constants.extend((place == self.constants.len()).then_some(name));
        code
    }

    pub fn note_lapse(&mut self, field: u32, lapse: &Lapse) {
        self.lapses.entry((field, lapse.kind())).or_insert_with(|| (lapse.clone(), 0)).1 += 1;
    }

    /// Simple names, with the class where two are the same.
    pub fn field_names(&self) -> Vec<String> {
        let simple =
            |field: &Field| if field.name.as_str() == CLOSED { CLOSED } else { member_name(field.name.as_str()) };
        let is_unique = |field| self.fields.iter().filter(|other| simple(other) == simple(field)).count() == 1;
        let name = |field| if is_unique(field) { simple(field).to_owned() } else { short_name(field.name.as_str()) };
        self.fields.iter().map(name).collect()
    }

    /// By state, whether `close` has been called.
    pub fn closed_states(&self) -> Vec<bool> {
        self.column(0).into_iter().map(|code| self.is_selective && code != 0).collect()
    }

    /// By state; the initial one has 0.
    pub fn column(&self, field: usize) -> Vec<Code> {
        let mut column = vec![0; self.endings.len()];
        self.states.iter().for_each(|(codes, &state)| column[state as usize] = codes.get(field).copied().unwrap_or(0));
        column
    }
}

impl Counts {
    #[inline]
    pub fn add(&mut self, manner: Manner) {
        self.all += 1;
        self.by_tests += u64::from(manner.is_by_test);
        self.pure += u64::from(manner.is_pure);
    }

    pub fn join(&mut self, other: Self) {
        *self =
            Self { all: self.all + other.all, by_tests: self.by_tests + other.by_tests, pure: self.pure + other.pure };
    }
}
