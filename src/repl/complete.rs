//! What Tab offers: commands, files, patterns, relations, and the names of classes and their members.

use rustyline::completion::{Completer, FilenameCompleter, Pair};

use super::commands;
use crate::datalog::RelationInfo;
use crate::facts::names::Sort;
use crate::service::{Glossary, Service};

#[derive(Default)]
pub struct Completions {
    commands: Vec<String>,
    relations: Vec<String>,
    patterns: Vec<String>,
    glossary: Glossary,
}

impl Completions {
    pub fn of(service: &mut Service) -> Self {
        let glossary = service.glossary().unwrap_or_default();
        let modules = service.modules().into_iter().filter_map(|name| service.module(name).ok());
        Self {
            commands: commands::names(),
            relations: glossary.relations.iter().map(RelationInfo::name_at_prompt).collect(),
            patterns: modules.flat_map(|module| &module.patterns).map(|it| it.name.text.replace('_', "-")).collect(),
            glossary,
        }
    }

    /// Where the word before the cursor starts, and what it may become. `None` where a path is expected.
    fn offer(&self, before: &str) -> Option<(usize, Vec<String>)> {
        let after = |is_edge: fn(char) -> bool| before.rsplit(is_edge).next().unwrap_or_default();
        let starting = |all: &[String], word: &str| all.iter().filter(|name| name.starts_with(word)).cloned().collect();
        let (command, _) = before.trim_start().strip_prefix(':').map_or(("", ""), super::words::first);
        let word = after(char::is_whitespace);
        let (word, mut offers): (&str, Vec<String>) = match command {
            _ if before.trim_start() == word && word.starts_with(':') => {
                (&word[1..], starting(&self.commands, &word[1..]))
            }
            "help" => (word, starting(&self.commands, word)),
            "patterns" => (word, starting(&self.patterns, word)),
            "roles" => (word, self.entities_starting(word)),
            "" | "why" | "whynot" | "profile" | "relations" | "forget" if before.matches('"').count() % 2 == 1 => {
                (after(|c| c == '"'), self.entities_starting(after(|c| c == '"')))
            }
            "" | "why" | "whynot" | "profile" | "relations" | "forget" => {
                let word = after(|c| !c.is_alphanumeric() && c != '_' && c != '.');
                (word, starting(&self.relations, word))
            }
            _ => return None,
        };
        offers.sort_unstable();
        offers.dedup();
        Some((before.len() - word.len(), offers))
    }

    fn entities_starting(&self, typed: &str) -> Vec<String> {
        self.glossary.names_starting(typed, Sort::Entity).into_iter().map(|(rest, _)| rest.to_owned()).collect()
    }
}

impl Completer for Completions {
    type Candidate = Pair;

    fn complete(&self, line: &str, cursor: usize, _: &rustyline::Context<'_>) -> rustyline::Result<(usize, Vec<Pair>)> {
        let pair = |offer: String| Pair { display: offer.clone(), replacement: offer };
        match self.offer(&line[..cursor]) {
            Some((start, offers)) => Ok((start, offers.into_iter().map(pair).collect())),
            None => FilenameCompleter::new().complete_path(line, cursor),
        }
    }
}

impl rustyline::hint::Hinter for Completions {
    type Hint = String;
}

impl rustyline::highlight::Highlighter for Completions {}

impl rustyline::validate::Validator for Completions {}

impl rustyline::Helper for Completions {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_place_decides_what_is_offered() {
        let folder = tempfile::tempdir().unwrap();
        let java = "package a; class Shop { class Owner {} } interface Order { void place(); }";
        std::fs::write(folder.path().join("Shop.java"), java).unwrap();
        let java = crate::java::Inputs { paths: vec![folder.path().into()], use_cache: false, ..Default::default() };
        let setup = crate::service::Setup { java, ..Default::default() };
        let mut service = Service::load(&setup, &crate::progress::Quiet::default()).unwrap();
        let completions = Completions {
            commands: vec!["relations".into(), "roles".into()],
            relations: vec!["Inherit".into(), "Inheritable".into(), "Call".into()],
            patterns: vec!["factory-method".into()],
            glossary: service.glossary().unwrap(),
        };
        let offered = |before: &str| {
            completions.offer(before).map(|(start, offers)| format!("{}|{}", &before[..start], offers.join(" ")))
        };
        assert_eq!(offered(":ro").unwrap(), ":|roles");
        assert_eq!(offered(":patterns fa").unwrap(), ":patterns |factory-method");
        assert_eq!(offered(":roles Ow").unwrap(), ":roles |Owner");
        assert_eq!(offered("Call(a, b), !Inh").unwrap(), "Call(a, b), !|Inherit Inheritable");
        assert_eq!(offered(":why Call(\"Order#").unwrap(), ":why Call(\"|Order#place()");
        assert_eq!(offered("Inherit(\"a.S").unwrap(), "Inherit(\"|a.Shop a.Shop$Owner");
        assert_eq!(offered(":load sr"), None);
    }
}
