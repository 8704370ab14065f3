//! Holds the violations of a run against a baseline.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::coverage::Coverage;
use super::keys::{Key, Keys};
use super::{Amount, Baseline};
use crate::check::report::RuleKind;
use crate::check::uses::Uses;
use crate::check::{Config, Program, Rule, Standing, Violation};
use crate::facts::names::{top_level, without_module};
use crate::facts::rows;
use crate::order::{Order, groups};
use crate::symbol::sym;

#[derive(Default)]
pub struct Comparison {
    /// The entries that match no violation any more.
    pub fixed: Vec<Key>,
    /// How many entries match no violation because this run did not see their code or check.
    pub unseen: usize,
    /// The baseline without what is fixed.
    pub pruned: Baseline,
    /// That, with all present violations.
    pub updated: Baseline,
}

impl Amount {
    fn of<'a>(violations: impl IntoIterator<Item = &'a &'a mut Violation>) -> Self {
        let mut amount = Self::default();
        for violation in violations {
            amount.count += violation.count;
            amount.numbers.resize(violation.numbers.len(), Vec::new());
            amount.numbers.iter_mut().zip(&violation.numbers).for_each(|(values, &value)| values.push(value));
        }
        amount.numbers.iter_mut().for_each(|values| values.order_by(|left, right| right.total_cmp(left)));
        amount
    }

    fn excess_over(&self, limit: &Self) -> String {
        let firsts = |amount: &Self| amount.numbers.iter().flatten().map(f64::to_string).join(", ");
        match self.count > limit.count {
            true => format!(" (now {} times, and {} in the baseline)", self.count, limit.count),
            false => format!(" (the baseline has {})", firsts(limit)),
        }
    }
}

/// For each member and name: how many calls and field accesses there are, and whether the class of one is hidden.
type Sites = BTreeMap<Key, (usize, bool)>;

impl Baseline {
    /// Marks the violations that this baseline covers as frozen, and gives every violation its key.
    pub(in crate::check) fn freeze(&self, rules: &mut [Rule], program: Program<'_>, config: &Config) -> Comparison {
        let keys = Keys::of(program.facts);
        self.following_renames(rules, program.facts, &keys).compare(rules, program, config, keys)
    }

    fn compare(&self, rules: &mut [Rule], program: Program<'_>, config: &Config, keys: Keys) -> Comparison {
        let uses = LazyCell::new(|| Uses::of(program.facts));
        let (mut comparison, mut answered) = (Comparison::default(), BTreeSet::new());
        for rule in rules.iter_mut() {
            let has_uses = rule.kind == RuleKind::Dependencies && !rule.violations.is_empty();
            let sites = if has_uses { self.sites(rule, program, &keys, &uses) } else { Sites::new() };
            for (key, &(count, _)) in sites.iter().filter(|(_, (_, is_hidden))| *is_hidden) {
                let amount = |count| Amount { count, numbers: Vec::new() };
                comparison.updated.allow(key.clone(), amount(count));
                if let Some(known) = self.entries.get(key) {
                    comparison.pruned.allow(key.clone(), amount(known.count.min(count)));
                }
            }
            self.freeze_rule(rule, &keys, &sites, &mut comparison, &mut answered);
        }
        let coverage = LazyCell::new(|| Coverage::of(program, config, &keys, &uses));
        let mut is_judged = rustc_hash::FxHashMap::default();
        for (key, amount) in &self.entries {
            let would_find = rules.iter().find(|rule| rule.id == key.rule).is_some_and(|rule| match rule.kind {
                RuleKind::Cycles => *is_judged.entry(&key.rule).or_insert_with(|| {
                    let edges = self.entries.keys().filter(|edge| edge.rule == key.rule);
                    !coverage.lacks_part_of(edges.flat_map(|edge| &edge.symbols))
                }),
                kind => coverage.would_find(key, kind),
            });
            if !would_find {
                comparison.pruned.allow(key.clone(), amount.clone());
                comparison.updated.allow(key.clone(), amount.clone());
            }
            match would_find {
                _ if answered.contains(key) || key.unresolved.is_some() => {}
                true => comparison.fixed.push(key.clone()),
                false => comparison.unseen += 1,
            }
        }
        comparison
    }

    fn freeze_rule(
        &self,
        rule: &mut Rule,
        keys: &Keys,
        sites: &Sites,
        comparison: &mut Comparison,
        answered: &mut BTreeSet<Key>,
    ) {
        let new = rule.violations.iter_mut().filter(|violation| violation.standing == Standing::New);
        let by_entry = groups(new.map(|violation| {
            violation.key = Some(keys.key(&rule.id, &violation.symbols));
            (self.entry_for(&rule.id, &violation.symbols, keys), violation)
        }));
        for (entry, mut violations) in by_entry {
            let (amount, limit) = (Amount::of(&violations), self.entries.get(&entry));
            let mut allowed = limit.cloned().unwrap_or_default();
            allowed.count += self.previously_hidden(&entry, &violations, sites);
            let is_frozen = entry.is_unlimited || amount.is_within(&allowed);
            for violation in &mut violations {
                match limit {
                    _ if is_frozen => violation.standing = Standing::Frozen,
                    Some(limit) => violation.message += &amount.excess_over(limit),
                    None => {}
                }
            }
            // One entry may have covered violations that have keys of their own by now.
            violations.order_by(|left, right| left.key.cmp(&right.key));
            for same in violations.chunk_by(|left, right| left.key == right.key) {
                let (key, amount) = (same[0].key.clone().unwrap_or_default(), Amount::of(same));
                if is_frozen {
                    comparison.pruned.allow(key.clone(), amount.clone());
                }
                comparison.updated.allow(key, amount);
            }
            if let Some(limit) = limit.filter(|_| !is_frozen) {
                comparison.pruned.allow(entry.clone(), limit.clone());
            }
            answered.insert(entry);
        }
        // Of a tangle every edge is frozen, so that it may shrink.
        for edge in rule.tangles.iter().flat_map(|tangle| &tangle.edges) {
            let key = keys.key(&rule.id, &[edge.from.into(), edge.to.into()]);
            comparison.updated.allow(key, Amount { count: 1, numbers: Vec::new() });
        }
    }

    /// The entry that covers a violation, else its own key. Another module may have gained or lost a class of that name.
    fn entry_for(&self, rule: &str, symbols: &[String], keys: &Keys) -> Key {
        let own = keys.key(rule, symbols);
        let in_module = Key { module: keys.home(symbols).map(|(_, module)| module.to_string()), ..own.clone() };
        let candidates = [Key::unlimited(rule, symbols), in_module, Key { module: None, ..own.clone() }];
        candidates.into_iter().find(|key| self.entries.contains_key(key)).unwrap_or(own)
    }

    /// The sites in the classes where a missing library may hide more violations of this rule, or did so.
    fn sites(&self, rule: &Rule, program: Program<'_>, keys: &Keys, uses: &Uses) -> Sites {
        let missing = program.facts.rows::<rows::Unresolved>().filter(|row| row.kind == sym!("class"));
        let missing: FxHashSet<&str> = missing.filter_map(|row| row.name.as_str().rsplit('.').next()).collect();
        let users = rule.violations.iter().filter_map(|violation| match &violation.symbols[..] {
            [member, target] if missing.contains(target.rsplit('.').next()?) => Some(member),
            _ => None,
        });
        let earlier = self.entries.keys().filter(|key| key.rule == rule.id && key.unresolved.is_some());
        let members = users.chain(earlier.flat_map(|key| &key.symbols));
        let classes: FxHashSet<String> = members.map(|member| top_level(&without_module(member)).into()).collect();
        let mut found = Sites::new();
        for (member, sites) in uses.members().take_while(|_| !classes.is_empty()) {
            if classes.contains(top_level(&without_module(member.as_str()))) {
                let key = keys.key(&rule.id, &[member.to_string()]);
                for site in sites {
                    let (count, is_hidden) =
                        found.entry(Key { unresolved: Some(site.name.into()), ..key.clone() }).or_default();
                    (*count, *is_hidden) = (*count + 1, *is_hidden || site.is_hidden);
                }
            }
        }
        found
    }

    /// How many of the uses were there when the baseline was written, and hidden by a missing library.
    fn previously_hidden(&self, entry: &Key, violations: &[&mut Violation], sites: &Sites) -> usize {
        // The class in front of a static member was seen, and counted, without its library.
        let was_named = self.entries.contains_key(entry);
        let uses = violations.iter().flat_map(|violation| violation.sites.iter().map(move |site| (violation, site)));
        let was_hidden = uses.filter(|(_, site)| site.is_on_object || !was_named).filter_map(|(violation, site)| {
            let mut key = Key { unresolved: Some(site.name.into()), ..violation.key.clone()? };
            key.symbols.truncate(1);
            let (count, is_hidden) = *sites.get(&key)?;
            (!is_hidden && count <= self.entries.get(&key)?.count).then_some(())
        });
        was_hidden.count()
    }
}
