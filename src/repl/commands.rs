//! The commands that start with a colon.

use std::path::{Path, PathBuf};

use super::{Ending, Host, Session, words};
use crate::datalog::RelationInfo;
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::facts::rows;
use crate::render::table::write_answers;
use crate::render::{Format, Style, count};
use crate::workspace::RuleFile;
use crate::{files, java};

pub struct Command {
    pub name: &'static str,
    arguments: &'static str,
    help: &'static str,
    run: fn(&mut Session<'_>, &str) -> Result<()>,
}

macro_rules! commands {
    ($($name:ident $arguments:literal $help:literal)*) => {
        &[$(Command { name: stringify!($name), arguments: $arguments, help: $help, run: |session, rest| session.$name(rest) }),*]
    };
}

/// The prompt's own commands. They hide the command line's of the same name.
pub const OWN: &[Command] = commands! {
    relations "[TEXT]" "List the relations whose name holds TEXT; a whole name shows that one's columns and meaning"
    why "GOAL" "Show a proof, down to source lines"
    whynot "GOAL" "Show the condition that fails"
    profile "GOAL" "Answer with the time, rows and plan of each rule"
    patterns "[ID]..." "Show pattern instances; --all adds the weak ones"
    load "PATH..." "Add Java, exported facts or rule files to what is loaded"
    trace "FILE" "Load the events of a recorded run; `:trace check` and the rest are the command line's"
    reload "" "Read the Java and the rule files again"
    list "" "Show the rules typed here"
    forget "RELATION" "Drop the rules typed here that define a relation"
    save "FILE" "Write the rules typed here to a file"
    export "FILE [RELATION|GOAL]" "Save the last answer, a relation or a goal's answer as CSV, or JSON; --out DIR saves all facts"
    format "table|csv|json" "Choose how answers are shown"
    limit "N|off" "Choose how many rows of a table are shown"
    timing "on|off" "Show how long each step takes"
    help "[COMMAND]" "Show this, or the help of one command"
    quit "" "Leave; so does Ctrl-D"
};

const INTRODUCTION: &str = "\
Inherit+(c, \"Component\"), !Abstract(c)     a query; the answer has a column for each variable
leaf(c) :- Class(c), !Inherit(_, c).       a rule; it ends in a dot, and may take several lines
Tab completes commands, relations and, inside quotes, names. Ctrl-C cancels a query.";

/// Those of the prompt, and those of the command line.
pub fn names(host: &dyn Host) -> Vec<String> {
    let own = OWN.iter().map(|command| command.name.to_owned());
    own.chain(host.commands().into_iter().map(|(name, _)| name)).collect()
}

/// What a goal must write to name the relation.
pub fn name_at_prompt(relation: &RelationInfo) -> String {
    match &relation.module {
        Some(module) if !relation.is_visible && !relation.name.contains('.') => format!("{module}.{}", relation.name),
        _ => relation.name.clone(),
    }
}

fn usage(name: &str) -> Diagnostic {
    let arguments = OWN.iter().find(|command| command.name == name).map_or("", |command| command.arguments);
    Diagnostic::error("usage", format!("expected `:{name} {arguments}`"))
}

impl Session<'_> {
    pub(super) fn command(&mut self, line: &str) -> Result<()> {
        let (name, rest) = words::first(line);
        let name = if matches!(name, "q" | "exit") { "quit" } else { name };
        if let Some(command) = OWN.iter().find(|command| command.name == name) {
            let needs_arguments = command.arguments.starts_with(char::is_alphabetic);
            return if needs_arguments && rest.is_empty() { Err(usage(name)) } else { (command.run)(self, rest) };
        }
        let known = names(self.host);
        if known.iter().all(|known| known != name) {
            let error = Diagnostic::error("unknown-command", format!("there is no command `:{name}`"));
            return Err(error.suggest(name, known.iter().map(String::as_str)).help("`:help` lists the commands"));
        }
        self.pass_to_host(words::split(line)?)
    }

    fn pass_to_host<W: Into<String>>(&mut self, words: impl IntoIterator<Item = W>) -> Result<()> {
        let holds = self.host.run(words.into_iter().map(Into::into).collect(), self.format, &mut self.workspace)?;
        self.ending = self.ending.max(if holds { Ending::Fine } else { Ending::DoesNotHold });
        Ok(())
    }

    pub(super) fn loaded(&self) -> String {
        let workspace = &self.workspace;
        if !workspace.has_program() {
            return "No Java is loaded; :load PATH reads some.".into();
        }
        let classes = count(workspace.facts().rows::<rows::Class>().len(), "class");
        format!("Loaded {classes} and {}.", count(workspace.rule_files.len(), "rule file"))
    }

    /// Answers the `?-` goals of rule files.
    pub(super) fn answer_goals_in(&mut self, files: &[RuleFile]) -> Result<()> {
        for file in files {
            for goal in self.workspace.engine.goals(&file.module)? {
                self.host.note(&format!("?- {}.", &goal.source.text[goal.span.range()]));
                self.answer(&goal)?;
            }
        }
        Ok(())
    }

    fn relations(&mut self, text: &str) -> Result<()> {
        let all = self.workspace.engine.relations()?;
        let is_meant = |relation: &&RelationInfo| name_at_prompt(relation) == text;
        let holds_text = |relation: &&RelationInfo| match text {
            "" => relation.is_visible,
            _ => name_at_prompt(relation).to_lowercase().contains(&text.to_lowercase()),
        };
        let mut found: Vec<_> = all.iter().filter(is_meant).collect();
        let is_whole_name = !found.is_empty();
        if !is_whole_name {
            found = all.iter().filter(holds_text).collect();
        }
        if found.is_empty() {
            let error = Diagnostic::error("unknown-relation", format!("no relation's name holds `{text}`"));
            return Err(error.suggest(text, all.iter().map(|relation| relation.name.as_str())));
        }
        found.sort_by_key(|relation| (&relation.module, &relation.name));
        let render = if is_whole_name { crate::render::relations::details } else { crate::render::relations::list };
        let named: Vec<_> = found.into_iter().map(|relation| (name_at_prompt(relation), relation)).collect();
        self.host.print(&render(&named, self.format, self.host.style()));
        Ok(())
    }

    fn why(&mut self, goal: &str) -> Result<()> {
        self.pass_to_host(["why", "--", goal])
    }

    fn whynot(&mut self, goal: &str) -> Result<()> {
        self.pass_to_host(["whynot", "--", goal])
    }

    fn profile(&mut self, goal: &str) -> Result<()> {
        self.pass_to_host(["query", "--profile", "--", goal])
    }

    fn patterns(&mut self, rest: &str) -> Result<()> {
        let words = words::split(rest)?;
        let ids = words.iter().take_while(|word| !word.starts_with('-'));
        let flags = words[ids.clone().count()..].iter().map(String::as_str);
        self.pass_to_host(["patterns"].into_iter().chain(ids.flat_map(|id| ["--pattern", id])).chain(flags))
    }

    fn load(&mut self, rest: &str) -> Result<()> {
        let host = self.host;
        let workspace = &mut self.workspace;
        let (rules, java): (Vec<_>, Vec<_>) =
            words::split(rest)?.into_iter().map(PathBuf::from).partition(|path| is_rules(path));
        if !java.is_empty() {
            let loaded = &workspace.setup.java;
            let paths = loaded.paths.iter().filter(|path| !java.contains(path)).chain(&java).cloned().collect();
            workspace.load_program(java::Inputs { paths, ..loaded.clone() }, host)?;
            self.check_rules_again()?;
        }
        let files = self.workspace.add_rules(&rules)?;
        host.note(&self.loaded());
        self.answer_goals_in(&files)
    }

    fn trace(&mut self, rest: &str) -> Result<()> {
        let (host, words) = (self.host, words::split(rest)?);
        match &words[..] {
            [file] if Path::new(file).is_file() || file.contains('.') => {
                let events = self.workspace.load_trace(Path::new(file), host)?;
                host.note(&format!("Loaded {}.", count(events as usize, "event")));
                Ok(())
            }
            _ => self.pass_to_host(["trace".to_owned()].into_iter().chain(words)),
        }
    }

    fn reload(&mut self, _: &str) -> Result<()> {
        let host = self.host;
        let workspace = &mut self.workspace;
        workspace.load_program(workspace.setup.java.clone(), host)?;
        let files = self.check_rules_again()?;
        host.note(&self.loaded());
        self.answer_goals_in(&files)
    }

    fn check_rules_again(&mut self) -> Result<Vec<RuleFile>> {
        let workspace = &mut self.workspace;
        let files = workspace.reload_rules()?;
        self.rules.renew(workspace).map(|()| files)
    }

    fn list(&mut self, _: &str) -> Result<()> {
        self.host.print(&self.rules.text());
        Ok(())
    }

    fn forget(&mut self, relation: &str) -> Result<()> {
        self.rules.forget(relation, &mut self.workspace)
    }

    fn save(&mut self, rest: &str) -> Result<()> {
        let [file] = &words::split(rest)?[..] else { return Err(usage("save")) };
        let (path, text) = (Path::new(file), self.rules.as_file(&mut self.workspace)?);
        let earlier = path.is_file().then(|| files::read_text(path, None)).transpose()?;
        if earlier.is_some_and(|earlier| !earlier.is_empty() && earlier != text && !self.saved.contains(&earlier)) {
            let error = Diagnostic::io("write", path, "it holds other text, which would be lost");
            return Err(error.help("name another file"));
        }
        files::replace_rule_file(path, "dl", &text)?;
        self.saved.push(text);
        self.host.note(&format!("wrote {file}"));
        Ok(())
    }

    fn export(&mut self, rest: &str) -> Result<()> {
        if rest.starts_with("--") {
            return self.pass_to_host(["export".to_owned()].into_iter().chain(words::split(rest)?));
        }
        let (file, subject) = words::first(rest);
        if !subject.is_empty() {
            let host = self.host;
            let workspace = &mut self.workspace;
            let relation =
                workspace.engine.relations()?.into_iter().find(|relation| name_at_prompt(relation) == subject);
            let goal = relation.map_or(subject.to_owned(), |relation| whole_relation(subject, &relation));
            let goal = workspace.goal(&Source::new("prompt", goal), host)?;
            self.last_answers = Some(workspace.query(&goal, host)?);
        }
        let answers =
            self.last_answers.as_ref().ok_or_else(|| usage("export").help("there is no answer to save yet"))?;
        let format = if file.to_lowercase().ends_with(".json") { Format::Json } else { Format::Csv };
        files::write_output(Path::new(file), |out| write_answers(out, answers, usize::MAX, format, Style::PLAIN))?;
        self.host.note(&format!("wrote {} to {file}", count(answers.len(), "row")));
        Ok(())
    }

    fn format(&mut self, name: &str) -> Result<()> {
        self.format = clap::ValueEnum::from_str(name, true).map_err(|_| usage("format"))?;
        Ok(())
    }

    fn limit(&mut self, rows: &str) -> Result<()> {
        self.rows_shown = if rows == "off" { usize::MAX } else { rows.parse().map_err(|_| usage("limit"))? };
        Ok(())
    }

    fn timing(&mut self, setting: &str) -> Result<()> {
        self.shows_time = match setting {
            "on" => true,
            "off" => false,
            _ => return Err(usage("timing")),
        };
        Ok(())
    }

    fn help(&mut self, name: &str) -> Result<()> {
        let name = name.trim_start_matches(':');
        let own = OWN.iter().filter(|command| name.is_empty() || command.name == name);
        let line = |call: String, help: &str| format!(":{call:<29}{help}\n");
        let mut text: String = own.map(|it| line(format!("{} {}", it.name, it.arguments), it.help)).collect();
        if text.is_empty() {
            return self.command(&format!("{name} --help"));
        }
        if name.is_empty() {
            text = format!("{INTRODUCTION}\n\n{text}\nThese work as on the command line, and need no PATH:\n");
            let others = self.host.commands().into_iter().filter(|(name, _)| OWN.iter().all(|own| own.name != name));
            text.extend(others.map(|(name, help)| format!(":{name:<10}{help}\n")));
        }
        self.host.print(&text);
        Ok(())
    }

    fn quit(&mut self, _: &str) -> Result<()> {
        self.is_over = true;
        Ok(())
    }
}

/// A rule file, or a folder of such files. One that holds Java too is rules only if it has them at its top and no
/// build, as a folder of patterns with their fixtures does.
fn is_rules(path: &Path) -> bool {
    if !path.is_dir() {
        return files::has_extension(path, "dl");
    }
    let below = |extension| files::with_extension(path, extension).unwrap_or_default();
    let rules = below("dl");
    let is_checkout = ["pom.xml", "build.gradle", "build.gradle.kts", "src"].iter().any(|it| path.join(it).exists());
    !is_checkout
        && (rules.iter().any(|file| file.parent() == Some(path)) || !rules.is_empty() && below("java").is_empty())
}

/// The goal that asks for every row, under the relation's own column names where those differ.
fn whole_relation(name: &str, relation: &RelationInfo) -> String {
    let mut variables: Vec<String> = Vec::new();
    for (index, column) in relation.columns.iter().enumerate() {
        let is_new = !variables.contains(&column.name);
        variables.push(if is_new { column.name.clone() } else { format!("{}_{}", column.name, index + 1) });
    }
    format!("{name}({})", variables.join(", "))
}
