//! Layered and onion architectures.

use itertools::Itertools;
use rustc_hash::FxHashSet;
use toml::Spanned;

use super::{Breach, Judge, Plan};
use crate::check::Rule;
use crate::check::config::span_of;
use crate::check::config::tables::{Layer, Name, Onion, Severity};
use crate::symbol::Symbol;

const NO_LAYER: &str = "(no layer)";

/// A layer with its classes.
struct Filled {
    name: String,
    classes: Vec<Symbol>,
    may_use: Option<Vec<String>>,
    used_by: Option<Vec<String>>,
    severity: Severity,
}

impl<'a> Plan<'a> {
    pub(super) fn layers(&mut self, layers: &[&Layer]) {
        let description =
            format!("Each layer uses only those that it may: {}", layers.iter().map(|it| it.name.get_ref()).join(", "));
        let mut rule = self.rule(&layers[0].check, description, span_of(&layers[0].name));
        let members = self.sort_into(&layers.iter().map(|layer| &layer.classes[..]).collect_vec(), &self.known);
        let names =
            |names: &Option<Vec<Name>>| names.as_ref().map(|it| it.iter().map(|name| name.get_ref().clone()).collect());
        let filled = layers.iter().zip(members).map(|(layer, classes)| {
            rule.violations.extend(self.idle(&layer.classes, &classes, layer.allow_empty));
            let (may_use, used_by) = (names(&layer.may_use), names(&layer.used_by));
            Filled { name: layer.name.get_ref().clone(), classes, may_use, used_by, severity: layer.severity }
        });
        let filled = filled.collect();
        self.stack(rule, filled);
    }

    /// Each ring may be used by those around it, and an adapter by nothing.
    pub(super) fn onion(&mut self, table: &Spanned<Onion>) {
        let Onion { name, domain_models, domain_services, application, adapters, severity, allow_empty } =
            table.get_ref();
        let description = "Dependencies point inwards, and no adapter uses another".into();
        let mut rule = self.rule(name.as_deref().unwrap_or("onion"), description, span_of(table));
        let ring = |name, classes, used_by| Filled {
            name,
            classes,
            may_use: None,
            used_by: Some(used_by),
            severity: *severity,
        };
        let adapters = adapters.iter().flat_map(|it| self.slices(it, &self.own, 1, *allow_empty, &mut rule));
        let mut rings =
            adapters.map(|(name, slice)| ring(format!("{name} adapter"), slice.classes, Vec::new())).collect_vec();
        let taken: FxHashSet<Symbol> = rings.iter().flat_map(|ring| &ring.classes).copied().collect();
        let left = self.known.iter().copied().filter(|class| !taken.contains(class)).collect_vec();
        let patterns = [application, domain_services, domain_models];
        let members = self.sort_into(&patterns.map(Vec::as_slice), &left);
        for ((name, patterns), classes) in
            ["application", "domain services", "domain models"].iter().zip(patterns).zip(members)
        {
            rule.violations.extend(self.idle(patterns, &classes, *allow_empty));
            let outer = rings.iter().map(|ring| ring.name.clone()).collect();
            rings.extend((!patterns.is_empty()).then(|| ring((*name).into(), classes, outer)));
        }
        self.stack(rule, rings);
    }

    fn stack(&mut self, mut rule: Rule, layers: Vec<Filled>) {
        rule.checked.0 = layers.iter().map(|layer| layer.classes.len()).sum();
        for (index, layer) in layers.iter().enumerate() {
            self.add_group(&rule, &layer.name, &layer.classes);
            for (at, used) in layers.iter().enumerate().filter(|&(at, _)| at != index) {
                let is_allowed = match (&layer.may_use, &used.used_by) {
                    (None, None) => at > index,
                    (may_use, used_by) => {
                        may_use.iter().all(|it| it.contains(&used.name))
                            && used_by.iter().all(|it| it.contains(&layer.name))
                    }
                };
                if !is_allowed {
                    self.add_boundary(&rule, &layer.name, &used.name);
                }
            }
            if layer.used_by.is_some() {
                self.add_boundary(&rule, NO_LAYER, &layer.name);
            }
        }
        if layers.iter().any(|layer| layer.used_by.is_some()) {
            let rest = self.own_besides(layers.iter().flat_map(|layer| &layer.classes));
            self.add_group(&rule, NO_LAYER, &rest);
        }
        let lenient = layers
            .into_iter()
            .filter(|layer| layer.severity == Severity::Warning)
            .map(|layer| layer.name)
            .collect_vec();
        let judge = Judge::each(move |crossing| {
            let (group, other) = (crossing.group, crossing.other);
            let cause = match group {
                NO_LAYER => format!("a class in no layer may not use {other}"),
                _ => format!("the layer {group} may not use {other}"),
            };
            let is_lenient = lenient.iter().any(|name| name == group || name == other);
            Some(Breach::new(cause, if is_lenient { Severity::Warning } else { Severity::Error }))
        });
        self.checks.push((rule, judge));
    }
}
