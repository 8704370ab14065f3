//! The directives of a pattern's file, read and checked.

use std::sync::Arc;

use itertools::Itertools;

use super::{Confidence, Points, Rival, Scale};
use crate::datalog::ast::{self, Atom, Clause, Term, TermKind};
use crate::datalog::{Engine, Origin};
use crate::diagnostic::{Diagnostic, Result, Source, Span};
use crate::order::Order;

#[derive(Clone, Debug)]
pub struct Pattern {
    /// The relation's name in kebab case.
    pub id: String,
    pub module: String,
    pub relation: ast::Name,
    pub is_built_in: bool,
    pub source: Arc<Source>,
    /// The `//!` lines, without their marks.
    pub header: String,
    pub roles: Vec<ast::Role>,
    pub scale: Scale,
    pub base: Points,
    pub rivals: Vec<Rival>,
    pub variants: Vec<AnnotatedClause>,
    pub evidence: Vec<AnnotatedClause>,
}

/// A clause that `.variant` or `.evidence` stands before.
#[derive(Clone, Debug)]
pub struct AnnotatedClause {
    pub name: String,
    /// Its place among the clauses of the module.
    pub clause: usize,
    pub sentence: String,
    /// In hundredths; 0 for a variant.
    pub weight: i32,
    /// What its head says of each anchor.
    pub anchors: Vec<Option<Binding>>,
}

#[derive(Clone, Debug)]
pub enum Binding {
    Variable(String),
    Constant(String),
}

/// The patterns of every module, sorted by id. A user's takes the place of a built-in one of its id.
pub fn catalog(engine: &Engine) -> Result<Vec<Pattern>> {
    let mut patterns = Vec::new();
    for (name, origin) in engine.modules().filter(|(_, origin)| *origin != Origin::Generated) {
        patterns.extend(Pattern::read(name, engine.module(name)?, origin == Origin::Library)?);
    }
    patterns.order_by_key(|pattern| (pattern.id.clone(), pattern.is_built_in, pattern.module.clone()));
    patterns.dedup_by(|later, earlier| later.id == earlier.id && later.is_built_in);
    if let Some([one, other]) = patterns.array_windows().find(|[one, other]| one.id == other.id) {
        let error = other.error(format!("two files declare the pattern `{}`", one.id), other.relation.span);
        return Err(error.at(&one.source, one.relation.span, "the other one").help("rename one of them"));
    }
    patterns.iter().try_for_each(|pattern| pattern.check_rivals(&patterns))?;
    Ok(patterns)
}

/// The pattern that a user means: case is ignored, and `_` or a space will do for `-`.
pub fn lookup<'a>(patterns: &'a [Pattern], typed: &str) -> Result<&'a Pattern> {
    let letters = |name: &str| name.replace(['-', '_', ' '], "").to_lowercase();
    let exact = patterns.iter().find(|pattern| pattern.id == typed);
    exact.or_else(|| patterns.iter().find(|pattern| letters(&pattern.id) == letters(typed))).ok_or_else(|| {
        Diagnostic::error("unknown-pattern", format!("there is no pattern `{typed}`"))
            .suggest(typed, patterns.iter().map(|pattern| pattern.id.as_str()))
            .help("`rolecall rules list` names them all")
    })
}

impl Pattern {
    fn read(name: &str, module: &ast::Module, is_built_in: bool) -> Result<Option<Self>> {
        let Some(declared) = module.patterns.first() else { return refuse_stray_directives(module).map(|()| None) };
        let mut pattern = Self {
            id: declared.name.text.replace('_', "-"),
            module: name.to_owned(),
            relation: declared.name.clone(),
            is_built_in,
            source: module.source.clone(),
            header: module.header.clone(),
            roles: declared.roles.clone(),
            scale: if module.odds.is_some() { Scale::LogOdds } else { Scale::Linear },
            base: Points(Confidence::SHOWN.hundredths()),
            rivals: Vec::new(),
            variants: Vec::new(),
            evidence: Vec::new(),
        };
        if let Some(second) = module.patterns.get(1) {
            let error = pattern.error("a file declares one pattern at most", second.name.span);
            return Err(error.help("move this one to a file of its own"));
        }
        pattern.check_roles()?;
        pattern.check_heads(module)?;
        match (module.confidence, module.odds) {
            (Some(weight), Some(_)) => {
                let error = pattern.error("`.confidence` and `.odds` both give the base", weight.span);
                return Err(error.help("keep one of them"));
            }
            (Some(weight), None) => pattern.base = Points(pattern.hundredths(weight, 0)?),
            (None, Some(weight)) => pattern.base = Points(pattern.signed(weight)?),
            (None, None) => {}
        }
        pattern.rivals = module.rivals.iter().map(|rival| pattern.rival(rival)).collect::<Result<_>>()?;
        for (index, clause) in module.clauses.iter().enumerate() {
            if let Some(name) = &clause.variant {
                pattern.variants.push(pattern.variant(name, index, clause)?);
            }
            if let Some(weight) = clause.evidence {
                pattern.evidence.push(pattern.piece_of_evidence(weight, index, clause)?);
            }
        }
        Ok(Some(pattern))
    }

    pub fn anchors(&self) -> impl Iterator<Item = &ast::Role> {
        self.roles.iter().filter(|role| role.is_anchor)
    }

    /// The roles that are columns of the pattern's relation.
    pub fn columns(&self) -> impl Iterator<Item = &ast::Role> {
        self.roles.iter().filter(|role| !role.is_optional)
    }

    /// The relation that supplies a role apart from the pattern's own.
    pub fn relation_of(&self, role: &ast::Role) -> String {
        format!("{}.{}", self.relation.text, role.name.text)
    }

    /// The relations of the pattern's module whose rows or clauses its instances are read off.
    pub fn relations(&self, module: &ast::Module) -> Vec<String> {
        let annotated =
            self.variants.iter().chain(&self.evidence).map(|it| &module.clauses[it.clause].heads[0].relation);
        let named = annotated.chain([&self.relation]).map(|name| name.text.clone());
        named.chain(self.roles.iter().map(|role| self.relation_of(role))).collect()
    }

    /// The goal that holds if `player` has `role` in the instance of these anchors. Both are quoted.
    pub fn goal_for_player(&self, engine: &Engine, anchors: &[String], role: &str, player: &str) -> String {
        let mut remaining = anchors.iter();
        let column = |own: &ast::Role| match own.is_anchor {
            true => remaining.next().map_or("_", String::as_str),
            false if own.name.text == role => player,
            false => "_",
        };
        let in_columns =
            format!("{}({})", self.relation.text, self.columns().map(column).collect::<Vec<_>>().join(", "));
        let apart = format!("{}.{role}", self.relation.text);
        let in_own_relation = format!("{apart}({}, {player})", anchors.join(", "));
        match (self.columns().any(|own| own.name.text == role), engine.defines(&self.module, &apart)) {
            (true, true) => format!("({in_columns}; {in_own_relation})"),
            (true, false) => in_columns,
            (false, _) => in_own_relation,
        }
    }

    pub(super) fn error(&self, message: impl Into<String>, span: Span) -> Diagnostic {
        self.source.error("bad-pattern", span, message)
    }

    fn check_roles(&self) -> Result<()> {
        for (index, role) in self.roles.iter().enumerate() {
            let ast::Name { text, span } = &role.name;
            if self.roles[..index].iter().any(|earlier| earlier.name.text == *text) {
                return Err(self.error(format!("the role `{text}` is declared twice"), *span));
            }
            if role.is_anchor && (role.is_set || role.is_optional) {
                let error = self.error(format!("the anchor `{text}` must have exactly one player"), *span);
                return Err(error.help("remove the `*` or `?`, or the word `anchor`"));
            }
        }
        if self.anchors().next().is_none() {
            let error = self.error(format!("`{}` has no anchor", self.relation.text), self.relation.span);
            return Err(error.help("write `anchor` before the roles that tell one instance from another"));
        }
        Ok(())
    }

    fn check_heads(&self, module: &ast::Module) -> Result<()> {
        let name = &self.relation.text;
        let heads = || module.clauses.iter().flat_map(|clause| &clause.heads);
        if heads().all(|head| head.relation.text != *name) {
            let error = self.error(format!("no clause defines `{name}`"), self.relation.span);
            return Err(error.help(format!("write `{name}({}) :- ...`", names(self.columns()))));
        }
        for head in heads() {
            if head.relation.text == *name {
                self.check_columns(head, &names(self.columns()))?;
            } else if let Some(typed) = self.role_supplied_by(head) {
                let open_roles = || self.roles.iter().filter(|role| !role.is_anchor).map(|role| &*role.name.text);
                if open_roles().all(|role| role != typed) {
                    let message = format!("`{name}` has no role `{typed}` that a clause can supply");
                    return Err(self.error(message, head.relation.span).suggest(typed, open_roles()));
                }
                self.check_columns(head, &format!("{}, {typed}", names(self.anchors())))?;
            }
        }
        let is_supplied = |role: &&ast::Role| heads().any(|head| head.relation.text == self.relation_of(role));
        self.roles.iter().filter(|role| role.is_optional).find(|role| !is_supplied(role)).map_or(Ok(()), |role| {
            let error = self.error(format!("no clause supplies the role `{}`", role.name.text), role.name.span);
            Err(error.help(format!("write `{}({}, player) :- ...`", self.relation_of(role), names(self.anchors()))))
        })
    }

    fn role_supplied_by<'a>(&self, head: &'a Atom) -> Option<&'a str> {
        head.relation.text.strip_prefix(&self.relation.text)?.strip_prefix('.')
    }

    fn check_columns(&self, head: &Atom, columns: &str) -> Result<()> {
        if head.arguments.len() == columns.split(',').count() {
            return Ok(());
        }
        let name = &head.relation.text;
        Err(self
            .error(format!("`{name}` has the wrong number of columns"), head.span)
            .help(format!("write `{name}({columns})`")))
    }

    fn hundredths(&self, weight: ast::Weight, least: i32) -> Result<i32> {
        let (exact, most) = (weight.value * 100.0, self.scale.limit());
        if !(f64::from(least)..=f64::from(most)).contains(&exact) || (exact - exact.round()).abs() > 1e-6 {
            let message =
                format!("expected a number from {} to {}, with two decimals at most", least / 100, most / 100);
            return Err(self.error(message, weight.span));
        }
        Ok(exact.round() as i32)
    }

    fn signed(&self, weight: ast::Weight) -> Result<i32> {
        self.hundredths(weight, -self.scale.limit())
    }

    fn rival(&self, ast::Rival { weight, role: own, other }: &ast::Rival) -> Result<Rival> {
        self.check_has_role(&own.text, own.span, self)?;
        let Some((pattern, role)) = other.text.rsplit_once('.').filter(|(it, _)| *it != self.relation.text) else {
            let error = self.error("a rival is a role of another pattern", other.span);
            return Err(error.help("write it as `PATTERN.ROLE`, such as `state.context`"));
        };
        let (pattern, role, own_role) = (pattern.replace('_', "-"), role.to_owned(), own.text.clone());
        Ok(Rival { weight: self.signed(*weight)?, own_role, pattern, role, span: other.span })
    }

    fn check_has_role(&self, role: &str, span: Span, owner: &Self) -> Result<()> {
        let roles = || owner.roles.iter().map(|known| known.name.text.as_str());
        match roles().contains(&role) {
            true => Ok(()),
            false => Err(self.error(format!("`{}` has no role `{role}`", owner.id), span).suggest(role, roles())),
        }
    }

    /// A user's pattern may take a built-in one's place without its roles, and is then no rival of the built-in ones.
    fn check_rivals(&self, catalog: &[Self]) -> Result<()> {
        self.rivals.iter().filter(|_| !self.is_built_in).try_for_each(|rival| {
            let other = lookup(catalog, &rival.pattern).map_err(|error| error.at(&self.source, rival.span, ""))?;
            self.check_has_role(&rival.role, rival.span, other)
        })
    }

    fn variant(&self, name: &ast::Name, index: usize, clause: &Clause) -> Result<AnnotatedClause> {
        let head = &clause.heads[0];
        let anchors: Vec<_> = if head.relation.text == self.relation.text {
            let columns = self.columns().zip(&head.arguments);
            columns.filter(|(role, _)| role.is_anchor).map(|(_, term)| binding(term)).collect()
        } else if self.role_supplied_by(head).is_some() {
            self.anchors().zip(&head.arguments).map(|(_, term)| binding(term)).collect()
        } else {
            let is_named =
                |term: &&Term, name: &str| matches!(&term.kind, TermKind::Variable(variable) if variable == name);
            let named =
                |role: &ast::Role| head.arguments.iter().find(|term| is_named(term, &role.name.text)).and_then(binding);
            self.anchors().map(named).collect()
        };
        if anchors.iter().all(Option::is_none) {
            let error =
                self.error(format!("the variant `{}` does not say which instances it means", name.text), head.span);
            return Err(error.help(format!("name a variable of the head after an anchor: {}", names(self.anchors()))));
        }
        Ok(AnnotatedClause { name: name.text.clone(), clause: index, sentence: sentence(clause), weight: 0, anchors })
    }

    fn piece_of_evidence(&self, written: ast::Weight, index: usize, clause: &Clause) -> Result<AnnotatedClause> {
        let head = &clause.heads[0];
        let (name, weight) = (head.relation.text.clone(), self.signed(written)?);
        if name == self.relation.text || self.role_supplied_by(head).is_some() {
            let error = self.error("evidence needs a name of its own", head.relation.span);
            return Err(error.help(format!("write, say, `well_named({}) :- ...`", names(self.anchors()))));
        }
        self.check_columns(head, &names(self.anchors()))?;
        if self.evidence.iter().any(|earlier| earlier.name == name && earlier.weight != weight) {
            let error = self.error(format!("`{name}` already has another weight"), written.span);
            return Err(error.help("clauses of one name count once; give this one another name"));
        }
        let anchors: Vec<_> = head.arguments.iter().map(binding).collect();
        if anchors.iter().any(Option::is_none) {
            return Err(self.error("each column of evidence is a variable or a text", head.span));
        }
        Ok(AnnotatedClause { name, clause: index, sentence: sentence(clause), weight, anchors })
    }
}

fn names<'a>(roles: impl Iterator<Item = &'a ast::Role>) -> String {
    roles.map(|role| role.name.text.as_str()).join(", ")
}

fn binding(term: &Term) -> Option<Binding> {
    match &term.kind {
        TermKind::Variable(name) => Some(Binding::Variable(name.clone())),
        TermKind::Text(text) => Some(Binding::Constant(text.clone())),
        _ => None,
    }
}

fn sentence(clause: &Clause) -> String {
    clause.doc.sentence().map_or_else(|| clause.heads[0].relation.text.replace('_', " "), str::to_owned)
}

fn refuse_stray_directives(module: &ast::Module) -> Result<()> {
    let of_clause = |clause: &Clause| {
        let variant = clause.variant.as_ref().map(|name| (".variant", name.span));
        variant.or(clause.evidence.map(|weight| (".evidence", weight.span)))
    };
    let weights = [
        (".confidence", module.confidence),
        (".odds", module.odds),
        (".rival", module.rivals.first().map(|it| it.weight)),
    ];
    let stray = weights.into_iter().find_map(|(directive, weight)| Some((directive, weight?.span)));
    stray.or_else(|| module.clauses.iter().find_map(of_clause)).map_or(Ok(()), |(directive, span)| {
        let error =
            Diagnostic::error("bad-pattern", format!("`{directive}` belongs to a pattern, and this file has none"));
        Err(error.at(&module.source, span, "").help("declare one: `.pattern name(anchor role, ...)`"))
    })
}
