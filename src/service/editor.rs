//! What an editor asks about a file that is being written: its errors, and what its names mean.

use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;

use super::Service;
use crate::codechart::Chart;
use crate::datalog::{self, Origin, PROMPT, Place, Preprocessor, RelationInfo, ast};
use crate::diagnostic::{Diagnostic, Result, Source, Span};
use crate::discover::Mapping;
use crate::editing::{self, FileKind};
use crate::facts::names::Sort;
use crate::facts::rows;
use crate::java::Spelling;
use crate::progress::Progress;
use crate::symbol::Symbol;
use crate::temporal::{NameKind, Specification};

/// The relation that counts the rows of one rule.
const COUNTED: &str = "rows_of_this_rule";

/// A text of rules that relations can be defined and used in.
#[derive(Clone)]
pub struct RuleText {
    pub source: Arc<Source>,
    pub is_built_in: bool,
}

impl Service {
    /// All that is wrong with the text of the file `path`, which need not be saved.
    pub fn diagnose(&mut self, kind: FileKind, path: &Path, source: &Arc<Source>) -> Vec<Diagnostic> {
        let found = match kind {
            FileKind::Rules => self
                .preprocessed(source)
                .and_then(|source| self.with_draft(Some(path), source, |_, draft| Ok(draft.warnings))),
            FileKind::Chart => Chart::parse_draft("the chart", source.clone())
                .and_then(|chart| self.assignment(&chart))
                .map(|_| Vec::new()),
            FileKind::Specification => editing::parse_specification(source).map(|it| self.unknown_names(&it, path)),
            FileKind::Mapping => Mapping::warnings_of(source.clone(), path.parent().unwrap_or(path)),
        };
        let mut all = found.unwrap_or_else(|error| error.each().into_iter().cloned().collect());
        all.retain(|it| self.has_program() || it.code() != "unknown-name");
        all
    }

    fn preprocessed(&self, source: &Arc<Source>) -> Result<Arc<Source>> {
        Preprocessor::new(&|path: &Path| self.setup.java.unsaved.read_source(path), &[]).run(source.clone())
    }

    /// The roles of the pattern whose behaviours the file `path` holds.
    pub fn roles_beside(&self, path: &Path) -> Option<Vec<String>> {
        let module =
            datalog::parse_recovering(&self.setup.java.unsaved.read_source(&path.with_extension("dl")).ok()?).0;
        Some(module.patterns.first()?.roles.iter().map(|role| role.name.text.clone()).collect())
    }

    fn unknown_names(&self, specification: &Specification, path: &Path) -> Vec<Diagnostic> {
        let (roles, names) = (self.roles_beside(path), specification.properties.iter().flat_map(|it| it.names()));
        let unknown = |(name, is_class): (&crate::temporal::Name, bool)| {
            let warning = match (name.kind, &roles) {
                (NameKind::Role, Some(roles)) if !roles.contains(&name.text) => {
                    Diagnostic::error("unknown-role", format!("the pattern has no role `{}`", name.text))
                        .suggest(&name.text, roles.iter().map(String::as_str))
                }
                (NameKind::Plain, _) if is_class && !name.text.contains(['*', '[']) && self.has_program() => {
                    let spelling = self.vocabulary.dictionary.spelling(self.names(), &name.text, Sort::Class);
                    let Spelling::Wrong(near) = spelling else { return None };
                    let near = (!near.is_empty()).then(|| near.iter().map(String::as_str).collect_vec())?;
                    Diagnostic::warning("unknown-name", format!("there is no class `{}`", name.text))
                        .suggest_these(&near)
                }
                _ => return None,
            };
            Some(warning.at(&specification.source, name.span, ""))
        };
        names.filter_map(unknown).collect()
    }

    /// What `name` means in the rules `written`, unless they define it themselves. They need not be free of errors.
    pub fn relation_seen_from(&mut self, written: &ast::Module, name: &str) -> Option<RelationInfo> {
        let used = written.uses.iter().map(|it| it.text.as_str()).find(|module| self.engine.defines(module, name));
        self.engine.describe(used.unwrap_or(PROMPT), name).ok()
    }

    /// A relation that the text of the file `path` defines.
    pub fn describe_in_draft(&mut self, path: &Path, source: &Arc<Source>, name: &str) -> Result<RelationInfo> {
        let source = self.preprocessed(source)?;
        self.with_draft(Some(path), source, |service, draft| service.relation(&draft.module.unwrap_or_default(), name))
    }

    /// The text of a module, or with none that of the facts' schema.
    pub fn rule_text(&self, module: Option<&str>) -> Option<RuleText> {
        let Some(module) = module else { return Some(RuleText { source: crate::facts::schema(), is_built_in: true }) };
        let (source, origin) = self.saved_module(module)?;
        match origin {
            Origin::Library => super::rules::built_in(module).map(|source| RuleText { source, is_built_in: true }),
            Origin::User => Some(RuleText { source, is_built_in: false }),
            Origin::Generated => None,
        }
    }

    /// Where the class or member that `typed` names is declared.
    pub fn declaration_of(&self, typed: &str) -> Option<Place> {
        let entity: Symbol = self.names().resolve(typed, Sort::Entity).ok()?;
        self.facts().rows::<rows::Location>().find(|row| row.entity == entity).map(|row| Place::new(row.file, row.line))
    }

    /// How many rows the rule or the goal that starts at `offset` gives.
    pub fn count_rows(
        &mut self,
        path: &Path,
        source: &Arc<Source>,
        offset: u32,
        progress: &dyn Progress,
    ) -> Result<usize> {
        let (module, text) = (datalog::parse_recovering(source).0, |span: Span| &source.text[span.range()]);
        let goal =
            module.goals.iter().find(|goal| goal.span.start == offset).map(|goal| format!("?- {}.", text(goal.span)));
        let rule = module.clauses.iter().find(|clause| clause.span.start == offset).and_then(|clause| {
            let (head, body) = (clause.heads.first()?, Span { end: clause.span.end, ..clause.body.first()?.span });
            let (terms, columns) = (head.arguments.iter().map(|it| text(it.span)), 0..head.arguments.len());
            let (terms, columns) = ({ terms }.join(", "), columns.map(|at| format!("c{at}")).join(", "));
            let body = text(Span { start: clause.heads.last()?.span.end, ..body });
            Some(format!("{COUNTED}({terms}) {body}\n?- {COUNTED}({columns})."))
        });
        let asked = goal.or(rule).ok_or_else(|| Diagnostic::error("no-goal", "the text has changed"))?;
        let source = self.preprocessed(&Source::new(&source.name, format!("{}\n{asked}\n", source.text)))?;
        self.with_draft(Some(path), source, |service, draft| {
            Ok(service.answer(draft.goals.last().expect("one was added"), progress)?.len())
        })
    }
}
