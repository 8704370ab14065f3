//! The commands that start with a colon.

use std::path::{Path, PathBuf};

use super::shared::{self, SharedLine};
use super::{Ending, Prompt, words};
use crate::commands::query::{self, AnswerFormat};
use crate::commands::{self, Outcome, why};
use crate::datalog::RelationInfo;
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::facts::rows;
use crate::files;
use crate::render::table::write_answers;
use crate::render::{Format, Style, count};
use crate::service::{RuleFile, Selection, Service};

pub struct Command {
    pub name: &'static str,
    arguments: &'static str,
    help: &'static str,
    run: fn(&mut Prompt, &str, &mut Service) -> Result<()>,
}

macro_rules! commands {
    ($($name:ident $arguments:literal $help:literal)*) => {
        &[$(Command { name: stringify!($name), arguments: $arguments, help: $help, run: Prompt::$name }),*]
    };
}

/// The prompt's own commands. They hide the command line's of the same name.
pub const OWN: &[Command] = commands! {
    relations "[TEXT]" "List the relations whose name holds TEXT; a whole name shows that one's columns and meaning"
    why "[--full] GOAL" "Show a proof, down to source lines"
    whynot "GOAL" "Show the condition that fails"
    profile "GOAL" "Answer with the time, rows and plan of each rule"
    patterns "[ID]..." "Show pattern instances; --all adds the weak ones"
    load "PATH..." "Add Java, exported facts or rule files to what is loaded"
    trace "FILE" "Load the events of a recorded run; `:trace check` and the rest are the command line's"
    reload "" "Read the Java and the rule files again"
    list "" "Show the rules typed here"
    forget "RELATION" "Drop the rules typed here that define a relation"
    save "FILE" "Write the rules typed here to a file"
    export "FILE [RELATION|GOAL]" "Save the last answer, a relation or a goal's answer as CSV, JSON, DOT or SVG; --out DIR saves all facts"
    format "table|csv|json" "Choose how answers are shown"
    limit "N|off" "Choose how many rows of a table are shown"
    timing "on|off" "Show how long each step takes"
    help "[COMMAND]" "Show this, or the help of one command"
    quit "" "Leave; so does Ctrl-D"
};

const INTRODUCTION: &str = "\
Inherit+(c, \"Component\"), !Abstract(c)     a query; the answer has a column for each variable
Complexity(m, n) --sort n:desc --limit 10  its first rows, in an order
leaf(c) :- Class(c), !Inherit(_, c).       a rule; it ends in a dot, and may take several lines
Tab completes commands, relations and, inside quotes, names. Ctrl-C cancels a query.";

/// Those of the prompt, and those of the command line.
pub fn names() -> Vec<String> {
    let own = OWN.iter().map(|command| command.name.to_owned());
    own.chain(shared::commands().into_iter().map(|(name, _)| name)).collect()
}

/// What a goal must write to name the relation.
fn usage(name: &str) -> Diagnostic {
    let arguments = OWN.iter().find(|command| command.name == name).map_or("", |command| command.arguments);
    Diagnostic::error("usage", format!("expected `:{name} {arguments}`"))
}

pub fn loaded(service: &Service) -> String {
    if !service.has_program() {
        return "No Java is loaded; :load PATH reads some.".into();
    }
    let classes = count(service.facts().rows::<rows::Class>().len(), "class");
    format!("Loaded {classes} and {}.", count(service.rule_files().len(), "rule file"))
}

impl Prompt {
    pub(super) fn command(&mut self, line: &str, service: &mut Service) -> Result<()> {
        let (name, rest) = words::first(line);
        let name = if matches!(name, "q" | "exit") { "quit" } else { name };
        if let Some(command) = OWN.iter().find(|command| command.name == name) {
            let needs_arguments = command.arguments.starts_with(char::is_alphabetic);
            return if needs_arguments && rest.is_empty() {
                Err(usage(name))
            } else {
                (command.run)(self, rest, service)
            };
        }
        let known = names();
        if known.iter().all(|known| known != name) {
            let error = Diagnostic::error("unknown-command", format!("there is no command `:{name}`"));
            return Err(error.suggest(name, known.iter().map(String::as_str)).help("`:help` lists the commands"));
        }
        self.run_shared(name, &words::split(rest)?, service)
    }

    fn run_shared(&mut self, name: &str, flags: &[String], service: &mut Service) -> Result<()> {
        let Some(line) = SharedLine::parse(name, flags, &self.console)? else { return Ok(()) };
        self.ends_as(line.run(service, &self.cancel))
    }

    fn ends_as(&mut self, outcome: Result<Outcome>) -> Result<()> {
        let holds = matches!(outcome?, Outcome::Holds | Outcome::PassedOn(0));
        self.ending = self.ending.max(if holds { Ending::Fine } else { Ending::DoesNotHold });
        Ok(())
    }

    fn note(&self, text: &str) {
        self.console.end_progress();
        self.console.note(text);
    }

    /// Answers the `?-` goals of rule files.
    pub(super) fn answer_goals_in(&mut self, files: &[RuleFile], service: &mut Service) -> Result<()> {
        for file in files {
            for goal in service.goals(&file.module)? {
                self.note(&format!("?- {}.", &goal.source.text[goal.span.range()]));
                self.answer(&goal, &Selection::default(), service)?;
            }
        }
        Ok(())
    }

    fn relations(&mut self, text: &str, service: &mut Service) -> Result<()> {
        let all = service.relations()?;
        let is_meant = |relation: &&RelationInfo| relation.name_at_prompt() == text;
        let holds_text = |relation: &&RelationInfo| match text {
            "" => relation.is_visible,
            _ => relation.name_at_prompt().to_lowercase().contains(&text.to_lowercase()),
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
        let named: Vec<_> = found.into_iter().map(|relation| (relation.name_at_prompt(), relation)).collect();
        self.console.print(&render(&named, self.console.format, self.console.style()));
        Ok(())
    }

    fn why(&mut self, goal: &str, service: &mut Service) -> Result<()> {
        let unfolded = goal.strip_prefix("--full ").or(goal.strip_suffix(" --full"));
        let question = why::Question::Why { limit: why::ANSWERS_PROVED, is_full: unfolded.is_some() };
        self.ends_as(why::explain(unfolded.unwrap_or(goal), question, service, &self.console))
    }

    fn whynot(&mut self, goal: &str, service: &mut Service) -> Result<()> {
        self.ends_as(why::explain(goal, why::Question::WhyNot, service, &self.console))
    }

    fn profile(&mut self, goal: &str, service: &mut Service) -> Result<()> {
        let (console, (goal, selection)) = (&self.console, shared::split_selection(goal)?);
        let goal = service.goal(&Source::new("goal", goal), console)?;
        selection.check(std::slice::from_ref(&goal))?;
        let answer = selection.apply(&goal, query::profile(&goal, service, console.format, console)?);
        self.print(&answer, usize::MAX, service);
        Ok(())
    }

    fn patterns(&mut self, rest: &str, service: &mut Service) -> Result<()> {
        let words = words::split(rest)?;
        let (ids, flags) = words.split_at(words.iter().take_while(|word| !word.starts_with('-')).count());
        let Some(mut line) = SharedLine::parse("patterns", flags, &self.console)? else { return Ok(()) };
        if let commands::Command::Patterns(args) = &mut line.command {
            args.search.patterns.extend(ids.iter().flat_map(|id| id.split(',')).map(String::from));
        }
        self.ends_as(line.run(service, &self.cancel))
    }

    fn load(&mut self, rest: &str, service: &mut Service) -> Result<()> {
        let (rules, java): (Vec<_>, Vec<_>) =
            words::split(rest)?.into_iter().map(PathBuf::from).partition(|path| is_rules(path));
        if !java.is_empty() {
            service.add_paths(&java, &self.console)?;
            self.last_answer.take_if(|answer| answer.has_nodes());
            self.rules.renew(service)?;
        }
        let files = service.add_rules(&rules)?;
        self.note(&loaded(service));
        self.answer_goals_in(&files, service)
    }

    fn trace(&mut self, rest: &str, service: &mut Service) -> Result<()> {
        match &words::split(rest)?[..] {
            [file] if Path::new(file).is_file() || file.contains('.') => {
                let events = service.load_trace(Path::new(file), &self.console)?;
                self.note(&format!("Loaded {}.", count(events as usize, "event")));
                Ok(())
            }
            words => self.run_shared("trace", words, service),
        }
    }

    fn reload(&mut self, _: &str, service: &mut Service) -> Result<()> {
        service.reload(&self.console)?;
        self.last_answer.take_if(|answer| answer.has_nodes());
        self.rules.renew(service)?;
        self.note(&loaded(service));
        let files = service.rule_files().to_vec();
        self.answer_goals_in(&files, service)
    }

    fn list(&mut self, _: &str, _: &mut Service) -> Result<()> {
        self.console.print(&self.rules.text());
        Ok(())
    }

    fn forget(&mut self, relation: &str, service: &mut Service) -> Result<()> {
        self.rules.forget(relation, service)
    }

    fn save(&mut self, rest: &str, service: &mut Service) -> Result<()> {
        let [file] = &words::split(rest)?[..] else { return Err(usage("save")) };
        let (path, text) = (Path::new(file), self.rules.as_file(service)?);
        let earlier = path.is_file().then(|| files::read_text(path, None)).transpose()?;
        if earlier.is_some_and(|earlier| !earlier.is_empty() && earlier != text && !self.saved.contains(&earlier)) {
            let error = Diagnostic::io("write", path, "it holds other text, which would be lost");
            return Err(error.help("name another file"));
        }
        files::replace_rule_file(path, "dl", &text)?;
        self.saved.push(text);
        self.note(&format!("wrote {file}"));
        Ok(())
    }

    fn export(&mut self, rest: &str, service: &mut Service) -> Result<()> {
        if rest.starts_with("--") {
            return self.run_shared("export", &words::split(rest)?, service);
        }
        let (file, subject) = words::first(rest);
        if !subject.is_empty() {
            let (subject, selection) = shared::split_selection(subject)?;
            let subject = subject.trim_end();
            let relation = service.relations()?.into_iter().find(|relation| relation.name_at_prompt() == subject);
            let goal = relation.map_or(subject.to_owned(), |relation| whole_relation(subject, &relation));
            let goal = service.goal(&Source::new("prompt", goal), &self.console)?;
            selection.check(std::slice::from_ref(&goal))?;
            self.last_answer = Some(selection.apply(&goal, service.query(&goal, &self.console)?));
        }
        let answer = self.last_answer.as_ref().ok_or_else(|| usage("export").help("there is no answer to save yet"))?;
        let (path, rows) = (Path::new(file), &answer.rows);
        let pictures = [("dot", AnswerFormat::Dot), ("svg", AnswerFormat::Svg)];
        if let Some((_, format)) = pictures.into_iter().find(|(extension, _)| files::has_extension(path, extension)) {
            let picture = query::picture(answer, &service.in_words(answer, usize::MAX), format)?;
            files::write_output(path, |out| out.write_all(picture.as_bytes()))?;
        } else {
            let format = if files::has_extension(path, "json") { Format::Json } else { Format::Csv };
            files::write_output(path, |out| write_answers(out, rows, usize::MAX, format, Style::PLAIN))?;
        }
        self.note(&format!("wrote {} to {file}", count(rows.len(), "row")));
        Ok(())
    }

    fn format(&mut self, name: &str, _: &mut Service) -> Result<()> {
        self.console.format = clap::ValueEnum::from_str(name, true).map_err(|_| usage("format"))?;
        Ok(())
    }

    fn limit(&mut self, rows: &str, _: &mut Service) -> Result<()> {
        self.rows_shown = if rows == "off" { usize::MAX } else { rows.parse().map_err(|_| usage("limit"))? };
        Ok(())
    }

    fn timing(&mut self, setting: &str, _: &mut Service) -> Result<()> {
        self.shows_time = match setting {
            "on" => true,
            "off" => false,
            _ => return Err(usage("timing")),
        };
        Ok(())
    }

    fn help(&mut self, name: &str, service: &mut Service) -> Result<()> {
        let name = name.trim_start_matches(':');
        let own = OWN.iter().filter(|command| name.is_empty() || command.name == name);
        let line = |call: String, help: &str| format!(":{call:<29}{help}\n");
        let mut text: String = own.map(|it| line(format!("{} {}", it.name, it.arguments), it.help)).collect();
        if text.is_empty() {
            return self.command(&format!("{name} --help"), service);
        }
        if name.is_empty() {
            text = format!("{INTRODUCTION}\n\n{text}\nThese work as on the command line, and need no PATH:\n");
            let others = shared::commands().into_iter().filter(|(name, _)| OWN.iter().all(|own| own.name != name));
            text.extend(others.map(|(name, help)| format!(":{name:<10}{help}\n")));
        }
        self.console.print(&text);
        Ok(())
    }

    fn quit(&mut self, _: &str, _: &mut Service) -> Result<()> {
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
