//! Which kind each variable, constant and inferred column is of, by unification.

use rustc_hash::FxHashMap;

use crate::datalog::functions::Kinds;
use crate::datalog::types::Type;
use crate::relation::Kind;

#[derive(Clone, Copy, Debug)]
pub struct Slot(usize);

#[derive(Default)]
pub struct Unifier {
    parents: Vec<usize>,
    allowed: Vec<Kinds>,
    /// By root. A record's type gives the kinds of its fields.
    records: FxHashMap<usize, Type>,
}

/// What the first side is, and what the second would have it be.
pub struct KindMismatch(pub Kinds, pub Kinds);

impl Unifier {
    pub fn fresh(&mut self, allowed: Kinds) -> Slot {
        self.parents.push(self.parents.len());
        self.allowed.push(allowed);
        Slot(self.parents.len() - 1)
    }

    pub fn root(&mut self, Slot(mut at): Slot) -> usize {
        while self.parents[at] != at {
            self.parents[at] = self.parents[self.parents[at]];
            at = self.parents[at];
        }
        at
    }

    pub fn restrict(&mut self, slot: Slot, wanted: Kinds) -> Result<(), KindMismatch> {
        let root = self.root(slot);
        match self.allowed[root].0 & wanted.0 {
            0 => return Err(KindMismatch(self.allowed[root], wanted)),
            both => self.allowed[root] = Kinds(both),
        }
        Ok(())
    }

    pub fn unify(&mut self, left: Slot, right: Slot) -> Result<(), KindMismatch> {
        let right = self.root(right);
        self.restrict(left, self.allowed[right])?;
        let (left, record) = (self.root(left), self.records.remove(&right));
        self.parents[right] = left;
        record.into_iter().for_each(|record| _ = self.records.entry(left).or_insert(record));
        Ok(())
    }

    pub fn restrict_to(&mut self, slot: Slot, wanted: &Type) -> Result<(), KindMismatch> {
        self.restrict(slot, Kinds::only(wanted.kind))?;
        if wanted.kind == Kind::Record {
            let root = self.root(slot);
            self.records.entry(root).or_insert_with(|| wanted.clone());
        }
        Ok(())
    }

    pub fn record_type(&mut self, slot: Slot) -> Option<Type> {
        let root = self.root(slot);
        self.records.get(&root).cloned()
    }

    pub fn kind(&mut self, slot: Slot) -> Kind {
        let root = self.root(slot);
        self.allowed[root].members().next().expect("a mismatch changes nothing")
    }
}

pub fn describe(kinds: Kinds) -> &'static str {
    match kinds.members().next() {
        _ if kinds == Kinds::INTEGER => "a whole number",
        Some(Kind::Number) => "a number",
        Some(Kind::Unsigned) => "an unsigned number",
        Some(Kind::Float) => "a float",
        Some(Kind::Record) => "a record",
        _ => "a symbol",
    }
}
