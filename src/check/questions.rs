//! The library of questions: rule files that answer one each, and become checks by a line in `[checks]`.

use toml::Spanned;

use super::config::span_of;
use super::config::tables::{Name, Settings};
use super::report::place_in;
use super::spelling::{did_you_mean, misspelt_pattern};
use super::{Config, Matcher, Program, Rule, Standing, Violation, declared};
use crate::datalog::ast::{self, TermKind};
use crate::datalog::{Engine, Origin};
use crate::diagnostic::{Result, Source};
use crate::facts::names::class_of;
use crate::facts::rows;
use crate::order::Order;
use crate::symbol::{Symbol, sym};

pub struct Question {
    /// In kebab case, such as `long-methods`.
    pub name: String,
    pub module: String,
    pub about: String,
    /// Whether it declares a `.violation`.
    pub is_check: bool,
    /// As the file has it.
    pub limit: Option<String>,
}

/// The number in a file's fact `limit(60).`
fn limit_in(module: &ast::Module) -> Option<&ast::Term> {
    let facts = module.clauses.iter().filter(|clause| clause.body.is_empty());
    facts.flat_map(|clause| &clause.heads).find(|head| head.relation.text == "limit")?.arguments.first()
}

/// The files of `rules/questions/`, and those of `rules/frameworks/` that are checks; sorted by name.
pub fn questions(engine: &Engine) -> Result<Vec<Question>> {
    let mut all = Vec::new();
    for (module, _) in engine.modules() {
        let Some((folder @ ("questions" | "frameworks"), name)) = module.split_once('.') else { continue };
        let text = engine.module(module)?;
        let is_check = !text.violations.is_empty();
        all.extend((is_check || folder == "questions").then(|| Question {
            name: name.replace('_', "-"),
            module: module.into(),
            about: text.header.lines().next().unwrap_or_default().trim().into(),
            is_check,
            limit: limit_in(text).map(|term| text.source.text[term.span.range()].into()),
        }));
    }
    all.order_by(|one, other| one.name.cmp(&other.name));
    Ok(all)
}

impl Question {
    /// The module to run: its own, or a copy that has the project's limit.
    pub fn with_limit(&self, engine: &mut Engine, config: &Config, limit: Option<&Spanned<f64>>) -> Result<String> {
        let Some(limit) = limit else { return Ok(self.module.clone()) };
        let text = engine.module(&self.module)?;
        let refuse = |message: &str| Err(config.mistake(span_of(limit), message));
        let Some(term) = limit_in(text) else { return refuse("this check has no limit") };
        let number = match (&term.kind, *limit.get_ref()) {
            (_, number) if !(0.0..=1e9).contains(&number) => return refuse("a limit lies between 0 and 1,000,000,000"),
            (TermKind::Integer(_), number) if number.fract() != 0.0 => return refuse("this limit is a whole number"),
            (TermKind::Integer(_), number) => number.to_string(),
            (_, number) => format!("{number:.6}"),
        };
        let (mut changed, module) = (text.source.text.clone(), format!("configured.{}", self.module));
        changed.replace_range(term.span.range(), &number);
        engine.add_module(&module, Source::new(&text.source.name, changed), Origin::Library)?;
        Ok(module)
    }

    /// The check, over the code that people wrote and that `settings` select.
    pub fn check(
        engine: &mut Engine,
        module: &str,
        (name, settings): (&Name, &Settings),
        config: &Config,
        program: Program<'_>,
        matcher: &Matcher<'_>,
    ) -> Result<Rule> {
        let mut rule = declared(engine, module, program)?.remove(0);
        let (facts, place) = (program.facts, place_in(&config.source, span_of(name)));
        let mut left_out = config.left_out(facts);
        left_out.extend(
            facts.rows::<rows::InModule>().filter(|row| row.source_set == sym!("generated")).map(|row| row.class),
        );
        let is_covered = |class: &Symbol| {
            !left_out.contains(class) && (settings.classes.is_empty() || matcher.any(&settings.classes, *class))
        };
        rule.violations.retain_mut(|violation| {
            if violation.standing == Standing::Unchecked {
                violation.place = Some(place.clone());
                violation.message = "the code has nothing that this check could look at".into();
            }
            let subject = matcher.subject_of(&violation.symbols);
            subject.is_none_or(|(subject, _)| is_covered(&Symbol::intern(class_of(subject.as_str()))))
        });
        let classes: Vec<Symbol> = facts.rows::<rows::Class>().map(|row| row.class).filter(is_covered).collect();
        for pattern in
            settings.classes.iter().filter(|it| !classes.iter().any(|&class| matcher.matches(it.get_ref(), class)))
        {
            let hint = misspelt_pattern(pattern.get_ref(), program).and_then(|near| did_you_mean(&near));
            let hint = hint.map(|hint| format!("; {hint}")).unwrap_or_default();
            let message = format!("`{}` selects no class, so it checks nothing{hint}", pattern.get_ref().text);
            rule.violations.push(Violation::unchecked(place_in(&config.source, span_of(pattern)), message));
        }
        if classes.is_empty() && settings.classes.is_empty() {
            rule.violations.push(Violation::unchecked(place.clone(), super::groups::ONLY_TESTS.into()));
        }
        Ok(Rule { id: name.get_ref().clone(), defined_at: place, checked: (classes.len(), "class"), ..rule })
    }
}
