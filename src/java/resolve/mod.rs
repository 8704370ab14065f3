//! Resolves the bodies of one source file and writes its facts.
//!
//! `check` visits each expression once, in the order that inference needs, and notes what it refers to. `emit` then
//! walks in the order of evaluation and follows values. The code is taken to compile: types are compared only to
//! choose, never to complain, and a choice that hangs on something unseen is left unresolved.

mod attribution;
mod check;
mod emit;
mod infer;

use super::source::Bodies;
use super::types::{Consulted, Table};
use crate::facts::Facts;

/// Notes in `consulted` the classes on whose members the facts depend.
pub fn facts_of(table: &Table, input: usize, bodies: &Bodies, consulted: &Consulted) -> Facts {
    let attribution = check::check(table, input, bodies, consulted);
    emit::emit(table, input, consulted, bodies, &attribution)
}
