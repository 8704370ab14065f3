//! The rules typed at the prompt, which together are one module.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::datalog::{self, Goal, ast};
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::progress::Progress;
use crate::service::Service;

#[derive(Default)]
pub struct PromptRules {
    entries: Vec<Entry>,
}

#[derive(Clone)]
struct Entry {
    text: String,
    defines: Vec<String>,
}

impl PromptRules {
    /// Adds the rules in `source`, unless they have a mistake, and returns the goals among them.
    pub fn add(&mut self, source: &Arc<Source>, service: &mut Service, progress: &dyn Progress) -> Result<Vec<Goal>> {
        let module = datalog::parse(source)?;
        let heads = module.clauses.iter().flat_map(|clause| &clause.heads).map(|head| &head.relation);
        let declared = module.declarations.iter().map(|declaration| &declaration.name);
        let defines = heads.chain(declared).map(|name| name.text.clone()).collect();
        self.replace([&self.entries[..], &[Entry { text: source.text.clone(), defines }]].concat(), service)?;
        let goal =
            |goal: &ast::Goal| service.goal(&Source::new(&source.name, &source.text[goal.span.range()]), progress);
        module.goals.iter().map(goal).collect()
    }

    /// Drops the entries that define `relation`, unless others need it.
    pub fn forget(&mut self, relation: &str, service: &mut Service) -> Result<()> {
        let is_kept = |entry: &&Entry| entry.defines.iter().all(|name| name != relation);
        let kept: Vec<Entry> = self.entries.iter().filter(is_kept).cloned().collect();
        if kept.len() == self.entries.len() {
            let error = Diagnostic::error("unknown-relation", format!("no rule typed here defines `{relation}`"));
            return Err(
                error.suggest(relation, self.entries.iter().flat_map(|entry| &entry.defines).map(String::as_str))
            );
        }
        self.replace(kept, service).map_err(|error| error.help(format!("forget the rules that use `{relation}` first")))
    }

    pub fn text(&self) -> String {
        text_of(&self.entries)
    }

    /// The rules, under a `.use` for each module that the prompt sees unasked.
    pub fn as_file(&self, service: &mut Service) -> Result<String> {
        if self.entries.is_empty() {
            return Err(Diagnostic::error("no-rules", "no rule has been typed here"));
        }
        let module = service.module(datalog::PROMPT)?;
        let mut names = BTreeSet::new();
        for literal in
            module.clauses.iter().flat_map(|clause| &clause.body).chain(module.goals.iter().flat_map(|goal| &goal.body))
        {
            literal.each_atom(&mut |atom| names.extend([atom.relation.text.clone()]));
        }
        let homes = names.iter().filter_map(|name| service.relation(datalog::PROMPT, name).ok()?.module);
        let uses: BTreeSet<_> =
            homes.filter(|home| home != datalog::PROMPT).map(|home| format!(".use {home}\n")).collect();
        Ok(uses.into_iter().chain([self.text()]).collect())
    }

    /// Checks the rules again, as their names may mean something else in another program.
    pub fn renew(&mut self, service: &mut Service) -> Result<()> {
        self.replace(self.entries.clone(), service)
    }

    fn replace(&mut self, entries: Vec<Entry>, service: &mut Service) -> Result<()> {
        service.set_modules(vec![(datalog::PROMPT.to_owned(), Source::new("prompt", text_of(&entries)))])?;
        self.entries = entries;
        Ok(())
    }
}

fn text_of(entries: &[Entry]) -> String {
    entries.iter().flat_map(|entry| [entry.text.trim(), "\n"]).collect()
}
