//! The names that a rule or a chart can use, and which of them may stand at a cursor.

use std::sync::Arc;

use itertools::Itertools;

use super::Service;
use super::vocabulary::JavaVocabulary;
use crate::datalog::{self, RelationInfo};
use crate::diagnostic::{Result, Source};
use crate::editing::{self, FileKind, Mention, mentions};
use crate::facts::names::{Sort, class_of};
use crate::named::named;
use crate::order::Ordered;
use crate::{codechart, discover};

const OFFER_LIMIT: usize = 200;

#[derive(Clone, Default)]
pub struct Glossary {
    pub relations: Vec<RelationInfo>,
    modules: Vec<String>,
    vocabulary: Arc<JavaVocabulary>,
}

pub struct Completion {
    /// How many bytes before the cursor an offer takes the place of.
    pub typed: usize,
    /// The best first.
    pub offers: Vec<Offer>,
}

pub struct Offer {
    pub text: String,
    pub kind: OfferKind,
    pub detail: String,
    pub meaning: String,
}

named! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum OfferKind {
        Relation = "relation",
        Variable = "variable",
        Keyword = "keyword",
        Module = "module",
        Class = "class",
        Member = "member",
    }
}

impl Offer {
    pub fn new(text: impl Into<String>, kind: OfferKind, detail: impl Into<String>) -> Self {
        Self { text: text.into(), kind, detail: detail.into(), meaning: String::new() }
    }
}

impl Completion {
    /// The offers that start with `typed`, then those that hold it, in any case; of each, the shortest first.
    pub fn of(typed: &str, offers: impl IntoIterator<Item = Offer>) -> Self {
        let lower = typed.to_lowercase();
        let ranked = offers.into_iter().filter_map(|offer| {
            let rank = (
                !offer.text.starts_with(typed),
                offer.text.to_lowercase().find(&lower)? > 0,
                offer.text.len() * usize::from(!typed.is_empty()),
            );
            Some((rank, offer))
        });
        let offers = ranked.ordered_by_key(|(rank, _)| *rank).into_iter().map(|(_, offer)| offer);
        Self { typed: typed.len(), offers: offers.unique_by(|it| it.text.clone()).take(OFFER_LIMIT).collect() }
    }
}

/// The end of `text` that is made of letters, digits, `_` and `others`.
fn last_word<'t>(text: &'t str, others: &str) -> &'t str {
    &text[text.trim_end_matches(|it: char| it.is_alphanumeric() || it == '_' || others.contains(it)).len()..]
}

impl Service {
    pub fn glossary(&mut self) -> Result<Glossary> {
        let (relations, modules) = (self.relations()?, self.modules().into_iter().map(str::to_owned).collect());
        self.engine.take_warnings();
        Ok(Glossary { relations, modules, vocabulary: self.vocabulary.clone() })
    }
}

impl Glossary {
    /// Classes, and after a `#` their members, each from whichever of its words `typed` starts at; with its whole name.
    pub fn names_starting(&self, typed: &str, sort: Sort) -> Vec<(&'static str, &'static str)> {
        let wants_members = typed.contains('#') || matches!(sort, Sort::Method | Sort::Field);
        let names = self.vocabulary.names().all(sort).map(|name| name.as_str());
        let completed = |name: &'static str| {
            let path = if sort == Sort::Signature { "" } else { class_of(name) };
            let word_starts = path.match_indices(['.', '$']).map(|(at, _)| at + 1);
            let rest = std::iter::once(0).chain(word_starts).map(|at| &name[at..]).find(|it| it.starts_with(typed))?;
            Some((rest, name))
        };
        names.filter(|name| name.contains('#') == wants_members).filter_map(completed).distinct()
    }

    /// Offers whole names, which stay right when a class of the same simple name is added.
    fn complete_name(&self, typed: &str, sort: Sort) -> Completion {
        let offer = |(_, name): (&str, &str)| {
            Offer::new(name, if name.contains(['#', '(']) { OfferKind::Member } else { OfferKind::Class }, "")
        };
        let names = self.names_starting(typed, sort).into_iter().take(OFFER_LIMIT);
        Completion { typed: typed.len(), offers: names.map(offer).collect() }
    }

    /// `roles` are those that a file of behaviours can name.
    pub fn complete(&self, kind: FileKind, text: &str, cursor: usize, roles: &[String]) -> Completion {
        match kind {
            FileKind::Rules => self.complete_rules(text, cursor),
            FileKind::Chart => self.complete_chart(text, cursor),
            FileKind::Specification | FileKind::Mapping => self.complete_events(kind, text, cursor, roles),
        }
    }

    /// In a specification or a mapping.
    fn complete_events(&self, kind: FileKind, text: &str, cursor: usize, roles: &[String]) -> Completion {
        let (before, word) = (&text[..cursor], last_word(&text[..cursor], ""));
        let (lead, path) = (&before[..cursor - word.len()], last_word(before, ".$"));
        let line = before.rsplit('\n').next().unwrap_or_default();
        let offers = |names: Vec<String>, kind| names.into_iter().map(move |name| Offer::new(name, kind, ""));
        let standard =
            if kind == FileKind::Mapping { discover::standard_events().unwrap_or_default() } else { Vec::new() };
        let mut own = mentions(kind, &Source::new("draft", text));
        own.retain(|it| it.defines.is_some() && it.scope.is_none_or(|scope| scope.range().contains(&cursor)));
        let is_variable = |it: &Mention| it.sort == editing::Sort::Variable;
        let receiver = path.strip_suffix(word).and_then(|it| it.strip_suffix('.'));
        let object = own.iter().find(|it| is_variable(it) && receiver == Some(&it.name));
        let methods_of = |class: &str| self.names_starting(&format!("{class}#"), Sort::Method);
        let method_names = |methods: Vec<(&str, &str)>| {
            let names = methods.iter().filter_map(|(_, it)| it.rsplit('#').next()?.split('(').next());
            Completion::of(word, offers(names.map(|it| it.replace("<init>", "new")).collect(), OfferKind::Member))
        };
        match kind {
            _ if line.contains("//") => Completion::of("", []),
            FileKind::Mapping if line.matches('"').count() % 2 == 1 => self.complete_name(path, Sort::Class),
            FileKind::Mapping if lead.ends_with("/@") => {
                Completion::of(word, offers(standard.into_iter().flat_map(|it| it.1).collect(), OfferKind::Member))
            }
            FileKind::Specification if lead.ends_with('@') => {
                Completion::of(word, offers(roles.into(), OfferKind::Variable))
            }
            FileKind::Specification if let Some(object) = object => {
                let declared = text[object.span.end as usize..].trim_start().strip_prefix(':').unwrap_or_default();
                let class = declared.trim_start().split([',', ')', ' ']).next().unwrap_or_default();
                let of_class = methods_of(class);
                method_names(if of_class.is_empty() { self.names_starting("", Sort::Signature) } else { of_class })
            }
            FileKind::Specification if let Some(methods) = receiver.map(methods_of).filter(|it| !it.is_empty()) => {
                method_names(methods)
            }
            FileKind::Specification if path != word || word.starts_with(char::is_uppercase) => {
                self.complete_name(path, Sort::Class)
            }
            _ => {
                own.retain(|it| kind != FileKind::Mapping || is_variable(it) == lead.ends_with('$'));
                let keywords = kind.language().fixed.iter().filter(|it| it.starts_with(char::is_alphabetic));
                let general = offers(standard.into_iter().map(|it| it.0).collect(), OfferKind::Relation)
                    .chain(offers(keywords.map(|it| it.to_string()).collect(), OfferKind::Keyword));
                let named = offers(own.into_iter().map(|it| it.name).collect(), OfferKind::Variable);
                Completion::of(word, named.chain(general.filter(|_| !lead.ends_with('$'))))
            }
        }
    }

    fn complete_rules(&self, text: &str, cursor: usize) -> Completion {
        let source = Source::new("draft", text);
        let (place, own) = (datalog::Cursor::at(&source, cursor), datalog::parse_recovering(&source).0);
        let declared = own.declarations.iter().map(|it| {
            (&it.name.text, it.columns.iter().map(|it| (&*it.name.text, &*it.type_name.text)).collect_vec(), &it.doc)
        });
        let heads = own.clauses.iter().flat_map(|clause| clause.heads.iter().map(move |head| (head, &clause.doc)));
        let heads = heads.map(|(head, doc)| {
            (&head.relation.text, head.arguments.iter().map(|it| (&text[it.span.range()], "")).collect(), doc)
        });
        let is_used = |it: &RelationInfo| own.uses.iter().any(|name| Some(&name.text) == it.module.as_ref());
        let known = self.relations.iter().sorted_by_key(|it| !(it.is_visible || is_used(it))).map(|it| {
            let columns = it.columns.iter().map(|column| (&*column.name, &*column.type_name)).collect();
            (if is_used(it) { it.name.clone() } else { it.name_at_prompt() }, columns, &it.doc)
        });
        let own = declared.chain(heads).map(|(name, columns, doc)| (name.clone(), columns, doc));
        let relations: Vec<(String, Vec<(&str, &str)>, _)> = own.chain(known).collect();
        let column = place.argument.and_then(|(name, index)| relations.iter().find(|it| it.0 == name)?.1.get(index));

        let (before, word) = (&text[..cursor], last_word(&text[..cursor], "."));
        let line = before.rsplit('\n').next().unwrap_or_default().trim_start();
        match place.open_text {
            _ if place.is_in_comment => Completion::of("", []),
            Some(typed) => match column.map_or(Some(Sort::Entity), |(_, type_name)| Sort::of_type(type_name)) {
                Some(sort) => self.complete_name(typed, sort),
                None => Completion::of("", []),
            },
            None if line.starts_with(".use ") => {
                Completion::of(word, self.modules.iter().map(|name| Offer::new(name, OfferKind::Module, "")))
            }
            None if line == word && word.starts_with('.') => {
                Completion::of(word, datalog::DIRECTIVES.iter().map(|it| Offer::new(*it, OfferKind::Keyword, "")))
            }
            None if place.argument.is_some() => {
                let named = column.map(|(name, type_name)| Offer::new(*name, OfferKind::Variable, *type_name));
                let variables = place.variables.iter().filter(|it| **it != word);
                Completion::of(
                    word,
                    named.into_iter().chain(variables.map(|it| Offer::new(*it, OfferKind::Variable, ""))),
                )
            }
            None => Completion::of(
                word,
                relations.iter().map(|(name, columns, doc)| Offer {
                    meaning: doc.sentence().unwrap_or_default().into(),
                    ..Offer::new(name, OfferKind::Relation, format!("({})", columns.iter().map(|it| it.0).join(", ")))
                }),
            ),
        }
    }

    fn complete_chart(&self, text: &str, cursor: usize) -> Completion {
        let (before, declared) = (&text[..cursor], codechart::declared_variables(text));
        let line = before.rsplit('\n').next().unwrap_or_default();
        let keywords = |all: &[&str]| all.iter().map(|it| Offer::new(*it, OfferKind::Keyword, "")).collect_vec();
        let word = last_word(before, "");
        // A set may go on over several lines.
        let start = before.rfind('{').filter(|&open| !before[open..].contains('}')).unwrap_or(cursor);
        let assigned = before[..start].rsplit('\n').next().and_then(|line| Some(line.split_once('=')?.0.trim()));
        match assigned {
            _ if line.contains("//") => Completion::of("", []),
            Some(name) => {
                let sort = declared.iter().find(|it| it.0 == name).map_or(Sort::Class, |it| it.1);
                let sort = if line.contains(" of ") { Sort::Class } else { sort };
                self.complete_name(last_word(before, ".$#"), sort)
            }
            None if line.contains('∈') || line.contains(" in ") => {
                Completion::of(word, keywords(&codechart::DOMAINS))
            }
            None => {
                let variables = declared.iter().map(|(name, sort)| Offer::new(*name, OfferKind::Variable, sort.noun()));
                let relations =
                    codechart::RELATIONS.iter().map(|it| Offer::new(it.name, OfferKind::Relation, it.verb[0]));
                let predicates = keywords(&codechart::Predicate::NAMED.map(|it| it.0));
                Completion::of(word, variables.chain(relations).chain(predicates))
            }
        }
    }
}
