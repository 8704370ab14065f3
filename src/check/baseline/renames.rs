//! Carries the entries of a method or field over to its new name.
//!
//! A baseline holds no code, so a rename is told by what is left: a member is gone, and another one of its class, with
//! the same name or the same parameters, has violations that the baseline knows of the first.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Baseline;
use super::keys::{Key, Keys};
use crate::check::{Rule, Standing};
use crate::facts::names::{class_of, top_level, without_module};
use crate::facts::{Facts, rows};
use crate::order::Ordered;

/// What a rename changes, and what a change of the signature does.
static CHANGES: LazyLock<[Regex; 2]> =
    LazyLock::new(|| [r"#\w+", r"\([^)]*\)"].map(|pattern| Regex::new(pattern).expect("the pattern is well formed")));

/// For each member in a key: the member, and what stays of the key when that member changes.
fn shapes(key: &Key) -> impl Iterator<Item = (&str, (&str, Vec<String>))> {
    let members = key.symbols.iter().enumerate().filter(|(_, symbol)| symbol.contains('#') && !symbol.contains(' '));
    members.cartesian_product(&*CHANGES).map(|((index, member), change)| {
        let mut symbols = key.symbols.clone();
        symbols[index] = change.replace_all(member, "#?").into_owned();
        (&**member, (&*key.rule, symbols))
    })
}

impl Baseline {
    pub(super) fn following_renames(&self, rules: &[Rule], facts: &Facts, keys: &Keys) -> Cow<'_, Self> {
        let mentioned: FxHashSet<&str> = self.entries.keys().flat_map(|key| &key.symbols).map(String::as_str).collect();
        let classes: FxHashSet<&str> = mentioned.iter().filter(|it| it.contains('#')).map(|it| class_of(it)).collect();
        let (mut read, mut present) = (FxHashSet::default(), FxHashSet::default());
        let tops: FxHashSet<&str> = classes.iter().map(|class| top_level(class)).collect();
        for rows::Declares { class, member } in facts.rows() {
            let class = without_module(class.as_str());
            if tops.contains(top_level(&class)) {
                present.insert(keys.name(member.as_str()));
                read.insert(class);
            }
        }
        let is_gone = |member: &str| read.contains(class_of(member)) && !present.contains(member);
        let entries = self.entries.iter().filter(|(key, _)| key.unresolved.is_none());
        let orphans = entries.flat_map(|(key, amount)| {
            shapes(key).filter(|(member, _)| is_gone(member)).map(|(member, shape)| (shape, (member, amount.count)))
        });
        let orphans = orphans.into_group_map();
        if orphans.is_empty() {
            return Cow::Borrowed(self);
        }
        let mut counts = std::collections::BTreeMap::<Key, usize>::new();
        for rule in rules {
            for violation in rule.violations.iter().filter(|violation| violation.standing == Standing::New) {
                *counts.entry(keys.key(&rule.id, &violation.symbols)).or_default() += violation.count;
            }
        }
        // For an old and a new member: how many entries they share, and how many of those with the same count.
        let mut likeness = FxHashMap::<(&str, &str), (usize, usize)>::default();
        for (key, &count) in &counts {
            for (new, shape) in shapes(key).filter(|(new, _)| present.contains(*new) && !mentioned.contains(new)) {
                for &(old, old_count) in orphans.get(&shape).into_iter().flatten() {
                    let (shared, equal) = likeness.entry((old, new)).or_default();
                    (*shared, *equal) = (*shared + 1, *equal + usize::from(count == old_count));
                }
            }
        }
        let (mut renamed, mut taken) = (FxHashMap::<&str, &str>::default(), FxHashSet::default());
        for ((old, new), _) in likeness.ordered_by_key(|&(pair, score)| (Reverse(score), pair)) {
            if !renamed.contains_key(old) && taken.insert(new) {
                renamed.insert(old, new);
            }
        }
        let follow = |key: &Key| {
            let symbols = key.symbols.iter().map(|symbol| renamed.get(&**symbol).copied().unwrap_or(symbol).to_owned());
            Key { symbols: symbols.collect(), ..key.clone() }
        };
        Cow::Owned(Self { entries: self.entries.iter().map(|(key, amount)| (follow(key), amount.clone())).collect() })
    }
}
