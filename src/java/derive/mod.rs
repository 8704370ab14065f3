//! The facts that follow from other facts, so that sources and class files share one definition of each.
//!
//! Symbols' ids depend on the threads, so nothing here numbers nodes in the order of a hash table.

mod aggregates;
mod calls;
mod containers;
mod families;
mod groups;
mod jdk_containers;

use crate::facts::Facts;
use families::Families;

/// Needs the facts of the whole program, those of libraries included.
pub fn complete(facts: &mut Facts) {
    let families = Families::of(facts);
    let (mut of_calls, mut of_containers) =
        rayon::join(|| calls::derive(facts), || containers::derive(facts, &families));
    facts.node_count = of_containers.node_count;
    for ((table, calls), containers) in facts.tables.iter_mut().zip(&mut of_calls.tables).zip(&mut of_containers.tables)
    {
        table.append(calls);
        table.append(containers);
    }
    aggregates::derive(facts, &families);
}
