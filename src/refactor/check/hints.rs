//! What a change tells a search about where to look.

use rustc_hash::FxHashSet;

use super::tester::Tester;
use crate::facts::names::member_name;
use crate::symbol::{Symbol, sorted, sym};
use crate::testgen::{Hints, Input, texts_matching};
use crate::versions::{Version, is_method};

/// A method that uses no more members than this only gives what its object holds.
const GETTER_SITES: usize = 3;

/// For the search in the version `side`.
pub fn of_change(tester: &Tester, side: usize) -> Hints {
    let (change, versions) = (tester.change, tester.translations.each_ref().map(|it| it.from));
    let lines = |&method: &Symbol| {
        let (file, _) = versions[side].places.get(&method)?;
        Some((method, change.edited[side].get(file)?.clone()))
    };
    let used = |side: usize, must_be_edited: bool| {
        let sites = change.changed[side].iter().flat_map(|&method| versions[side].sites(method));
        let sites = sites.filter(|it| !must_be_edited || change.is_edited(side, it));
        sorted(sites.map(|site| site.target))
    };
    let [old, new] = [0, 1].map(|side| fields_in(versions[side], &used(side, false)));
    let near = [0, 1].map(|side| fields_in(versions[side], &used(side, true)));
    let near = near.iter().flatten().chain(old.symmetric_difference(&new));
    Hints {
        literals: literals(tester, &used(side, true), side),
        fields: vec![sorted(old.union(&new).copied()), sorted(near.copied())],
        lines: change.changed[side].iter().filter_map(lines).chain(readers(tester, side)).collect(),
        ..Hints::default()
    }
}

/// The unchanged methods that read a field which an initialiser sets on an edited line, with the lines that do.
pub fn readers(tester: &Tester, side: usize) -> Vec<(Symbol, Vec<u32>)> {
    let (version, changed) = (tester.translations[side].from, &tester.change.changed[side]);
    let initialisers = changed.iter().filter(|method| member_name(method.as_str()).starts_with('<'));
    let sites = initialisers.flat_map(|&method| version.sites(method));
    let written: FxHashSet<Symbol> =
        sites.filter(|it| it.via == sym!("write") && tester.change.is_edited(side, it)).map(|it| it.target).collect();
    let lines = |method: Symbol| {
        let reads = version.sites(method).iter().filter(|it| it.via == sym!("read") && written.contains(&it.target));
        (method, Vec::from_iter(reads.map(|site| site.line as u32)))
    };
    version.observers_of_initialisers(changed).into_iter().map(lines).filter(|(_, lines)| !lines.is_empty()).collect()
}

/// The names of the fields among `used`, and of those that the getters among them read.
fn fields_in(version: &Version, used: &[Symbol]) -> FxHashSet<Symbol> {
    let getters = used.iter().map(|&it| version.sites(it)).filter(|sites| sites.len() <= GETTER_SITES);
    let read = getters.flatten().filter(|site| site.via == sym!("read")).map(|site| site.target);
    let fields = used.iter().copied().filter(|&it| !is_method(it)).chain(read);
    fields.map(|field| Symbol::intern(member_name(field.as_str()))).collect()
}

/// In equal shares: those of the changed methods, those that only one version of them has, those of the methods that
/// the edited lines call, and those of what their callers call. A regular expression brings texts that it matches.
fn literals(tester: &Tester, called: &[Symbol], side: usize) -> Vec<Input> {
    let of = |side: usize, methods: &[Symbol]| {
        Vec::from_iter(methods.iter().flat_map(|&method| tester.subjects[side].literals_of(method)))
    };
    let [old, new] = [0, 1].map(|side| of(side, &tester.change.changed[side]));
    let rare = old.iter().chain(&new).copied().filter(|it| !old.contains(it) || !new.contains(it)).collect();
    let callers = tester.change.changed[side].iter().flat_map(|&method| tester.change.callers[side].of(method));
    let version = tester.translations[side].from;
    let callers = callers.copied().filter(|&caller| tester.subjects[side].has_code(caller));
    let beside = sorted(callers.flat_map(|caller| version.sites(caller)).map(|site| site.target));
    let with_matches = |&literal: &&Input| texts_matching(literal).into_iter().chain([literal.clone()]);
    let sources = [rare, [old, new].concat(), of(side, called), of(side, &beside)]
        .map(|it| Vec::from_iter(it.iter().flat_map(with_matches)));
    let most = sources.iter().map(Vec::len).max().unwrap_or(0);
    sources.iter().flat_map(|source| source.iter().cycle().take(most)).cloned().collect()
}

/// The inputs that told the versions apart in internal code, `count` times in all. They may do so in public code too.
pub fn of_doubt(tester: &Tester, count: usize) -> Vec<Input> {
    let statements = tester.doubt.iter().flat_map(|(tried, _)| &tried.tests[0].statements);
    let inputs = statements.flat_map(|it| &it.inputs).filter(|it| matches!(it, Input::Text(_) | Input::Integer(..)));
    inputs.cycle().take(count.max(1)).cloned().collect()
}
