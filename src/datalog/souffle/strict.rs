//! What Soufflé refuses, and the engine otherwise would not.

use crate::datalog::ast::{IoDirective, Module};
use crate::datalog::catalog::{Catalog, Outline};
use crate::datalog::check::directives::is_inline;
use crate::datalog::graph::{self, Graph};
use crate::datalog::rule::{Id, Role, Rule, Test, flatten};
use crate::diagnostic::{Diagnostic, Result, Span};

pub fn refuse_additions(module: &Module) -> Result<()> {
    let mut found: Vec<(Span, &str)> = Vec::new();
    found.extend(module.uses.iter().map(|name| (name.span, "`.use`")));
    found.extend(module.private.iter().map(|name| (name.span, "`.private`")));
    found.extend(module.goals.iter().map(|goal| (goal.span, "a goal")));
    found.extend(module.closures.iter().map(|closure| (closure.relation.span, "`.closure`")));
    found.extend(module.patterns.iter().map(|pattern| (pattern.name.span, "`.pattern`")));
    found.extend(module.violations.iter().map(|violation| (violation.name.span, "`.violation`")));
    found.extend(module.confidence.map(|weight| (weight.span, "`.confidence`")));
    found.extend(module.odds.map(|weight| (weight.span, "`.odds`")));
    found.extend(module.rivals.iter().map(|rival| (rival.weight.span, "`.rival`")));
    for clause in &module.clauses {
        found.extend(clause.variant.as_ref().map(|name| (name.span, "`.variant`")));
        found.extend(clause.evidence.map(|weight| (weight.span, "`.evidence`")));
        clause.each_atom(&mut |atom| found.extend(atom.is_closure.then_some((atom.span, "a closure"))));
    }
    found.into_iter().min_by_key(|(span, _)| span.start).map_or(Ok(()), |(span, what)| {
        let error = Diagnostic::error("unsupported", format!("{what} is not part of Soufflé's language"));
        Err(error.at(&module.source, span, "").help("`rolecall query` and `--rules` read such files; `run` does not"))
    })
}

fn has_own_variables(rule: &Rule) -> bool {
    let mut arguments = rule.positive_atoms().flat_map(|(_, atom)| &atom.arguments);
    arguments.any(|argument| rule.registers[*argument].name().is_some() && !rule.head.arguments.contains(argument))
}

pub fn check_inlining(catalog: &Catalog, name: &str, outline: &Outline, io_directives: &[IoDirective]) -> Result<()> {
    let module = &outline.syntax;
    let id = |relation: &str| catalog.existing(&catalog.find(name, relation).ok()??);
    let inline = module.declarations.iter().filter(|declaration| is_inline(module, declaration));
    let inline: Graph =
        inline.filter_map(|declaration| id(&declaration.name.text)).map(|id| (id, catalog[id].reads.clone())).collect();
    let refuse = |id: Id, why: &str, span: Option<Span>| {
        let span = span.or(catalog[id].place.as_ref().map(|place| place.1)).unwrap_or_default();
        let error = Diagnostic::error("directive", format!("`{}` cannot be `inline`: {why}", catalog[id].info.name));
        Err(error.at(&module.source, span, ""))
    };
    for IoDirective { relation, .. } in io_directives {
        if let Some(id) = id(&relation.text).filter(|id| inline.contains_key(id)) {
            return refuse(id, "it is read or written", Some(relation.span));
        }
    }
    if let Some(cycle) =
        graph::components(&inline).iter().find(|cycle| cycle.len() > 1 || inline[&cycle[0]].contains(&cycle[0]))
    {
        return refuse(cycle[0], "it is in a cycle of relations that all are", None);
    }
    for rule in outline.definitions.keys().filter_map(|relation| id(relation)).flat_map(|id| &catalog[id].rules) {
        for condition in flatten(&rule.body) {
            let Test::Absent(atom) = &condition.test else { continue };
            let has_wildcard = atom.arguments.iter().any(|&argument| rule.registers[argument].role == Role::Wildcard);
            if inline.contains_key(&atom.predicate)
                && (has_wildcard || catalog[atom.predicate].rules.iter().any(|rule| has_own_variables(rule)))
            {
                let why = "its negation would have variables that nothing binds";
                return refuse(atom.predicate, why, Some(condition.span));
            }
        }
    }
    Ok(())
}
