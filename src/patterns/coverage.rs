//! Which clauses have held in no fixture so far.

use super::{Fixture, Pattern};
use crate::datalog::ast::Atom;
use crate::datalog::{Engine, Origin};
use crate::diagnostic::{Diagnostic, Result};
use crate::order::Ordered;

pub struct Coverage(Vec<UncoveredClause>);

struct UncoveredClause {
    module: String,
    index: usize,
    /// Only the fixtures of this pattern count; any fixture does for a clause of a library.
    pattern: Option<String>,
    failure: Diagnostic,
}

impl Coverage {
    /// Watches the patterns that `fixtures` check and the user's other modules. The modules that patterns use are
    /// watched when every pattern is, as only all of them together use all of those.
    pub fn new(engine: &Engine, catalog: &[Pattern], fixtures: &[Fixture]) -> Result<Self> {
        let is_checked = |pattern: &Pattern| fixtures.iter().any(|fixture| fixture.patterns.contains(&pattern.id));
        let checks_all = catalog.iter().all(is_checked);
        let (mut uncovered, mut used) = (Vec::new(), Vec::new());
        for pattern in catalog.iter().filter(|_| checks_all) {
            used.extend(engine.module(&pattern.module)?.uses.iter().map(|name| name.text.as_str()));
        }
        for (name, origin) in engine.modules().ordered_by_key(|&(name, _)| name) {
            let pattern = catalog.iter().find(|pattern| pattern.module == name);
            if pattern.map_or(origin == Origin::User || used.contains(&name), is_checked) {
                let module = engine.module(name)?;
                // The clauses of an `inline` relation need not hold by themselves.
                let is_inline = |head: &Atom| {
                    module.declarations.iter().any(|it| it.name.text == head.relation.text && it.is("inline"))
                };
                let clauses = module.clauses.iter().enumerate();
                for (index, clause) in
                    clauses.filter(|(_, clause)| !clause.body.is_empty() && !is_inline(&clause.heads[0]))
                {
                    let failure =
                        module.source.error("idle-clause", clause.heads[0].span, "this clause holds in no fixture");
                    let pattern = pattern.map(|pattern| pattern.id.clone());
                    uncovered.push(UncoveredClause { module: name.to_owned(), index, pattern, failure });
                }
            }
        }
        Ok(Self(uncovered))
    }

    /// Removes the clauses that hold for `fixture`, which is what `engine` has loaded.
    pub fn record(&mut self, engine: &mut Engine, fixture: &Fixture) -> Result<()> {
        for clause in std::mem::take(&mut self.0) {
            let counts = clause.pattern.as_ref().is_none_or(|pattern| fixture.patterns.contains(pattern));
            if !counts || engine.solutions(&clause.module, clause.index)?.is_empty() {
                self.0.push(clause);
            }
        }
        Ok(())
    }

    pub fn into_failures(self) -> Vec<Diagnostic> {
        self.0.into_iter().map(|clause| clause.failure).collect()
    }
}
