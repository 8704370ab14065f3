//! Names for violations that outlast edits to the code around them, and do not depend on the class path.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::{NoExpand, Regex};
use rustc_hash::FxHashMap;

use crate::facts::names::{class_of, parameters, without_module};
use crate::facts::{Facts, rows};
use crate::symbol::Symbol;

/// The number that the compiler gives a local or anonymous class.
static NUMBER: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\$[0-9]+").expect("the pattern is well formed"));

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key {
    pub rule: String,
    pub symbols: Vec<String>,
    /// Only for a class that several modules declare.
    pub module: Option<String>,
    /// The name of a method or field that the one symbol uses, of a class that a missing library hid.
    pub unresolved: Option<String>,
    /// An entry of version 1, which covers any number of violations, in any module and any anonymous class.
    pub is_unlimited: bool,
}

impl Key {
    pub(super) fn unlimited(rule: &str, symbols: &[impl AsRef<str>]) -> Self {
        let symbols = symbols.iter().map(|symbol| plain(symbol.as_ref())).collect();
        Self { rule: rule.into(), symbols, is_unlimited: true, ..Self::default() }
    }
}

/// Without modules, numbers of classes, and the packages of parameters, which a `*` import may hide.
fn plain(symbol: &str) -> String {
    let symbol = NUMBER.replace_all(&without_module(symbol), NoExpand("$0")).into_owned();
    match symbol.split_once('(').filter(|(path, _)| path.contains('#') && !symbol.contains(' ')) {
        Some((path, _)) => {
            let mut simple = parameters(&symbol).filter_map(|class| class.rsplit(['.', '$']).next());
            format!("{path}({})", simple.join(","))
        }
        None => symbol,
    }
}

pub(super) struct Keys {
    /// The module of each analysed class.
    modules: FxHashMap<&'static str, Symbol>,
    /// The class around each nested class, and the method if it is written in one.
    surroundings: FxHashMap<&'static str, (Symbol, Option<Symbol>)>,
}

impl Keys {
    pub fn of(facts: &Facts) -> Self {
        let methods: FxHashMap<_, _> =
            facts.rows::<rows::EnclosingMethod>().map(|row| (row.class, row.method)).collect();
        let around = |row: rows::Nested| (row.class.as_str(), (row.outer, methods.get(&row.class).copied()));
        Self {
            modules: facts.rows::<rows::InModule>().map(|row| (row.class.as_str(), row.module)).collect(),
            surroundings: facts.rows::<rows::Nested>().map(around).collect(),
        }
    }

    /// A local or anonymous class goes by the method that it is written in: `a.Page#show()$0#run()`.
    pub fn name(&self, symbol: &str) -> String {
        let (mut inner, mut symbol) = (Vec::new(), symbol);
        loop {
            let class = class_of(symbol);
            let around = self.surroundings.get(class).and_then(|(outer, method)| {
                let own = without_module(class).strip_prefix(&*without_module(outer.as_str()))?.to_owned();
                // Facts that were edited by hand may go round in a circle.
                let next = method.filter(|it| class_of(it.as_str()) == outer.as_str()).unwrap_or(*outer);
                (!own.is_empty()).then_some((own, next))
            });
            let Some((own, next)) = around else { break };
            inner.push(plain(&(own + &symbol[class.len()..])));
            symbol = next.as_str();
        }
        std::iter::once(plain(symbol)).chain(inner.into_iter().rev()).collect()
    }

    /// The first analysed class among the symbols, and its module.
    pub fn home<'a>(&self, symbols: &'a [String]) -> Option<(&'a str, Symbol)> {
        symbols.iter().map(|symbol| class_of(symbol)).find_map(|class| Some((class, *self.modules.get(class)?)))
    }

    pub fn key(&self, rule: &str, symbols: &[String]) -> Key {
        let in_two_modules = self.home(symbols).filter(|(class, _)| class.contains('@'));
        Key {
            rule: rule.into(),
            symbols: symbols.iter().map(|symbol| self.name(symbol)).collect(),
            module: in_two_modules.map(|(_, module)| module.to_string()),
            ..Key::default()
        }
    }
}
