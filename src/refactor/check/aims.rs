//! How the budget is shared among searches.

use super::hints::readers;
use super::tester::Tester;
use crate::classfile::package_of;
use crate::facts::names::member_name;
use crate::order::Order;
use crate::symbol::Symbol;
use crate::versions::owner;

/// One search has the branches of at most this many methods as its goals.
const METHODS_AT_ONCE: usize = 8;
/// How much more of the budget a changed method gets than one that has only moved.
const CHANGED_WEIGHT: usize = 8;
/// The same for one that no test has run yet.
const UNRUN_WEIGHT: usize = 16;

/// The methods that one search covers.
pub struct Aim {
    pub side: usize,
    /// Its share of the budget.
    pub weight: usize,
    pub methods: Vec<Symbol>,
}

/// The last is to be searched first. Where no test has reached a change, the rest of the program is still worth comparing.
pub fn aims(tester: &Tester) -> Vec<Aim> {
    let mut aims = Vec::new();
    for side in [0, 1] {
        let (version, change) = (tester.translations[side].from, tester.change);
        // A static initialiser runs once, whatever the test, and shows in the methods that read its fields.
        let is_callable = |method: &Symbol| member_name(method.as_str()) != "<clinit>";
        let (mut run, unrun): (Vec<_>, Vec<_>) =
            change.reachable[side].iter().copied().filter(is_callable).partition(|&it| tester.has_run(side, it));
        run.extend(readers(tester, side).into_iter().map(|(method, _)| method).take(METHODS_AT_ONCE));
        let mut others =
            [change.moved[side].clone(), version.observers_of_initialisers(&change.changed[side])].concat();
        others.retain(|method| !run.contains(method));
        let any = version.all_members().filter(|&it| tester.subjects[side].has_code(it)).take(4 * METHODS_AT_ONCE);
        let any: Vec<_> = any.filter(|_| tester.compared + tester.project_tests == 0).collect();
        for (weight, methods) in [(UNRUN_WEIGHT, unrun), (CHANGED_WEIGHT, run), (1, others), (1, any)] {
            let package = |method: &Symbol| package_of(owner(*method).as_str());
            let by_package = methods.chunk_by(|left, right| package(left) == package(right));
            let groups = by_package.flat_map(|methods| methods.chunks(METHODS_AT_ONCE));
            aims.extend(groups.map(|methods| Aim { side, weight, methods: methods.to_vec() }));
        }
    }
    aims.order_by_key(|aim| (aim.weight, aim.side));
    aims
}
