//! A module's text, parsed when it is first looked into.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use crate::datalog::ast::{self, Doc, TermKind};
use crate::datalog::syntax::parse;
use crate::diagnostic::{Diagnostic, Result, Source};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// Embedded: parsed and checked when first needed.
    Library,
    /// Written by the user: its names go through the vocabulary, and goals see its relations.
    User,
    /// Lowered from another language.
    Generated,
}

pub struct Module {
    pub origin: Origin,
    pub source: Arc<Source>,
    outline: OnceLock<Result<Arc<Outline>>>,
}

pub struct Outline {
    pub syntax: ast::Module,
    pub definitions: BTreeMap<String, Definition>,
}

/// Places in the module's lists.
#[derive(Default)]
pub struct Definition {
    pub declaration: Option<usize>,
    /// A clause, and one of its heads.
    pub heads: Vec<(usize, usize)>,
}

impl Module {
    pub fn new(source: Arc<Source>, origin: Origin) -> Self {
        Self { origin, source, outline: OnceLock::new() }
    }

    pub fn parsed(outline: Arc<Outline>) -> Self {
        Self { origin: Origin::Generated, source: outline.syntax.source.clone(), outline: Ok(outline).into() }
    }

    pub fn outline(&self) -> Result<&Arc<Outline>> {
        self.outline.get_or_init(|| Outline::of(parse(&self.source)?).map(Arc::new)).as_ref().map_err(Diagnostic::clone)
    }
}

impl Outline {
    pub fn of(mut syntax: ast::Module) -> Result<Self> {
        super::components::expand(&mut syntax)?;
        super::equivalences::expand(&mut syntax)?;
        let mut definitions: BTreeMap<String, Definition> = BTreeMap::new();
        for (place, ast::Declaration { name, .. }) in syntax.declarations.iter().enumerate() {
            if let Some(first) = definitions.entry(name.text.clone()).or_default().declaration.replace(place) {
                return Err(Diagnostic::error("redefined", format!("`{}` is declared twice", name.text))
                    .at(&syntax.source, name.span, "")
                    .at(&syntax.source, syntax.declarations[first].name.span, "first declared here"));
            }
        }
        for (place, clause) in syntax.clauses.iter().enumerate() {
            for (head_place, head) in clause.heads.iter().enumerate() {
                if head.is_closure {
                    return Err(Diagnostic::error("syntax", "a closure cannot be the head of a rule")
                        .at(&syntax.source, head.span, "")
                        .help(format!("add rows to `{0}`, and `{0}+` follows", head.relation.text)));
                }
                definitions.entry(head.relation.text.clone()).or_default().heads.push((place, head_place));
            }
        }
        Ok(Self { syntax, definitions })
    }

    /// Whether other modules can name the relation without naming this one.
    pub fn exports(&self, name: &str) -> bool {
        let is_of = |pattern: &ast::Pattern| name.split('.').next() == Some(&pattern.name.text);
        self.definitions.contains_key(name)
            && self.syntax.private.iter().all(|private| private.text != name)
            && (self.syntax.patterns.is_empty() || self.syntax.patterns.iter().any(is_of))
    }

    pub fn heads<'a>(&'a self, definition: &'a Definition) -> impl Iterator<Item = (usize, &'a ast::Atom)> + Clone {
        definition.heads.iter().map(|&(clause, head)| (clause, &self.syntax.clauses[clause].heads[head]))
    }

    /// The doc and the column names of a relation that has clauses and no `.decl`.
    pub fn infer_columns(&self, name: &str) -> (Doc, Vec<String>) {
        let heads = self.heads(&self.definitions[name]);
        let (first_clause, first) = heads.clone().next().expect("it has a clause");
        let pattern = self.syntax.patterns.iter().find(|pattern| pattern.name.text == name).map(|pattern| {
            let roles = pattern.roles.iter().filter(|role| !role.is_optional);
            (&pattern.doc, roles.map(|role| role.name.text.clone()).collect::<Vec<_>>())
        });
        let violation =
            self.syntax.violations.iter().find(|violation| violation.name.text == name).map(|violation| {
                (&violation.doc, violation.columns.iter().map(|column| column.text.clone()).collect())
            });
        let clause_doc = &self.syntax.clauses[first_clause].doc;
        if let Some((doc, names)) = pattern.or(violation).filter(|(_, names)| names.len() == first.arguments.len()) {
            return (if doc.0.is_empty() { clause_doc } else { doc }.clone(), names);
        }
        let mut names: Vec<String> = Vec::new();
        for column in 0..first.arguments.len() {
            let variable = heads.clone().find_map(|(_, head)| match &head.arguments.get(column)?.kind {
                TermKind::Variable(name) if !names.contains(name) => Some(name.clone()),
                _ => None,
            });
            names.push(variable.unwrap_or_else(|| format!("column{}", column + 1)));
        }
        (clause_doc.clone(), names)
    }
}
