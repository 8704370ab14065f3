//! The mistakes in a configuration that show without a look at the code.

use std::sync::Arc;

use itertools::Itertools;

use super::tables::{Cycles, Ignore, Layer, Modules, Onion, Slices, TextOr, Written};
use super::{mistake, span_of};
use crate::diagnostic::{Diagnostic, Result, Source, Span};

pub(super) fn validate(source: &Arc<Source>, written: &Written) -> Result<()> {
    let mut errors = Vec::new();
    for check in written.layer.iter().map(|layer| &layer.check).unique() {
        errors.extend(in_layers(source, &written.layer.iter().filter(|layer| layer.check == *check).collect_vec()));
    }
    let mut refuse =
        |is_wrong: bool, span: Span, message: &str| errors.extend(is_wrong.then(|| mistake(source, span, message)));
    for rule in &written.forbid {
        refuse(rule.from.is_empty() || rule.to.is_empty(), span_of(&rule.name), "`from` and `to` each need a pattern");
    }
    for table in &written.onion {
        let Onion { domain_models, domain_services, application, .. } = table.get_ref();
        let is_hollow = domain_models.is_empty() && domain_services.is_empty() && application.is_empty();
        refuse(is_hollow, span_of(table), "an onion needs `domain-models`, `domain-services` or `application`");
    }
    for table in &written.cycles {
        let Cycles { depth, slices, .. } = table.get_ref();
        refuse(depth.is_some() && slices.is_some(), span_of(table), "give `depth` or `slices`, and not both");
    }
    for Modules { name, slices, may_use, exposes, .. } in &written.modules {
        let is_idle = may_use.is_none() && exposes.is_none() && !matches!(slices.get_ref(), Slices::JavaModules);
        refuse(is_idle, span_of(name), "without `may-use` or `exposes`, this forbids nothing");
        let elements = (may_use.iter().filter(|it| matches!(it.get_ref(), TextOr::Text(_))).map(span_of))
            .chain(exposes.iter().filter(|it| matches!(it.get_ref(), TextOr::Text(_))).map(span_of));
        for span in elements {
            let message = "a text here names an element of the annotation in `slices`, and that has none";
            refuse(!matches!(slices.get_ref(), Slices::Annotated(_)), span, message);
        }
    }
    for Ignore { check, from, to, reason } in &written.ignore {
        refuse(from.is_empty() && to.is_empty(), span_of(check), "an excuse needs a pattern in `from` or `to`");
        refuse(reason.get_ref().trim().is_empty(), span_of(reason), "an excuse needs a reason");
    }
    Diagnostic::all(errors)
}

/// Of the layers of one check.
fn in_layers(source: &Arc<Source>, layers: &[&Layer]) -> Vec<Diagnostic> {
    let names = || layers.iter().map(|layer| layer.name.get_ref().as_str());
    let mut errors = Vec::new();
    let mut patterns: Vec<&str> = Vec::new();
    for (index, Layer { name, classes, may_use, used_by, .. }) in layers.iter().enumerate() {
        if names().take(index).any(|earlier| earlier == name.get_ref()) {
            errors.push(mistake(source, span_of(name), "two layers have this name"));
        }
        if classes.is_empty() {
            errors.push(mistake(source, span_of(name), "this layer has no `classes`"));
        } else if layers.len() == 1 && used_by.is_none() {
            errors.push(mistake(source, span_of(name), "one layer alone forbids nothing"));
        }
        for pattern in classes.iter().filter(|pattern| patterns.contains(&&*pattern.get_ref().text)) {
            errors.push(mistake(source, span_of(pattern), "an earlier layer has this pattern"));
        }
        patterns.extend(classes.iter().map(|pattern| &*pattern.get_ref().text));
        for other in may_use.iter().chain(used_by).flatten().filter(|other| !names().contains(&&**other.get_ref())) {
            errors.push(mistake(source, span_of(other), "no layer has this name").suggest(other.get_ref(), names()));
        }
    }
    errors
}
