//! `Call`, `Forward`, `Create`, `Return` and `Produce`.

use rustc_hash::{FxHashMap, FxHashSet};

use super::groups::grouped;
use crate::facts::names::{class_of, member_of};
use crate::facts::rows::{
    Call, CallKind, CallSite, Create, FieldRead, FieldWrite, Forward, Produce, Receiver, Return, ReturnType, Returned,
    Stored, ThisValue,
};
use crate::facts::{Facts, Node};
use crate::symbol::{Symbol, sym};

/// The new rows.
pub fn derive(facts: &Facts) -> Facts {
    let mut derived = Facts::default();
    calls(facts, &mut derived);
    forwards(facts, &mut derived);
    let created = creations(facts, &mut derived);
    for ReturnType { method, class } in facts.rows().filter(|row: &ReturnType| row.class != sym!("void")) {
        derived.add(Return { method, class });
    }
    for (method, class) in products(facts, &created) {
        derived.add(Produce { method, class });
        derived.add(Return { method, class });
    }
    derived
}

fn calls(facts: &Facts, derived: &mut Facts) {
    // A method's sites mostly stand together, so this drops nearly all repeats without a large table.
    let mut last_caller = FxHashMap::<Symbol, Symbol>::default();
    for CallSite { caller, callee, .. } in facts.rows() {
        if last_caller.insert(callee, caller) != Some(caller) {
            derived.add(Call { caller, callee });
        }
    }
}

fn forwards(facts: &Facts, derived: &mut Facts) {
    let mut recursions = FxHashMap::<Node, Symbol>::default();
    let mut last = (sym!(""), "");
    for CallSite { caller, callee, site, .. } in facts.rows() {
        if last.0 != caller {
            last = (caller, member_of(caller.as_str()));
        }
        let signature = last.1;
        if signature.starts_with('<')
            || !callee.as_str().strip_suffix(signature).is_some_and(|class| class.ends_with('#'))
        {
            continue;
        }
        if caller == callee {
            recursions.insert(site, caller);
        } else {
            derived.add(Forward { caller, callee });
        }
    }
    // A method that calls itself forwards only if it does so on another object.
    let receivers = grouped(facts, |row: Receiver| recursions.contains_key(&row.site).then_some((row.value, row.site)));
    let own: FxHashSet<Node> =
        facts.rows::<ThisValue>().map(|row| row.value).filter(|&value| receivers.has(value)).collect();
    for (_, sites) in receivers.0.iter().filter(|(value, _)| !own.contains(value)) {
        sites.iter().for_each(|site| derived.add(Forward { caller: recursions[site], callee: recursions[site] }));
    }
}

/// Writes `Create`, and gives the class of each `new`.
fn creations(facts: &Facts, derived: &mut Facts) -> FxHashMap<Node, Symbol> {
    let (new, reference) = (sym!("new"), sym!("reference"));
    let kinds = facts.rows::<CallKind>().filter(|row| row.kind == new || row.kind == reference);
    let kinds: FxHashMap<Node, Symbol> = kinds.map(|row| (row.site, row.kind)).collect();
    let mut created = FxHashMap::default();
    for CallSite { caller, callee, site, .. } in facts.rows() {
        if let Some(&kind) = kinds.get(&site).filter(|_| member_of(callee.as_str()).starts_with("<init>")) {
            let class = Symbol::intern(class_of(callee.as_str()));
            derived.add(Create { method: caller, class });
            if kind == new {
                created.insert(site, class);
            }
        }
    }
    created
}

/// What a method creates and returns, at once or by way of a field that it has just set.
fn products(facts: &Facts, created: &FxHashMap<Node, Symbol>) -> FxHashSet<(Symbol, Symbol)> {
    let stored = grouped(facts, |row: Stored| Some((row.site, *created.get(&row.value)?)));
    let writes = grouped(facts, |row: FieldWrite| stored.has(row.site).then_some(((row.method, row.field), row.site)));
    let reads = grouped(facts, |row: FieldRead| writes.has((row.method, row.field)).then_some((row.site, row.field)));
    let mut products = FxHashSet::default();
    for Returned { method, value } in facts.rows() {
        products.extend(created.get(&value).map(|&class| (method, class)));
        let earlier = reads.of(value).flat_map(|field| writes.of((method, field))).filter(|&write| write < value);
        products.extend(earlier.flat_map(|write| stored.of(write)).map(|class| (method, class)));
    }
    products
}
