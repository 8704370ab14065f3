//! From words to a command: the default command, and `--format`, which every command takes at every level.

use std::ffi::OsString;
use std::path::Path;

use clap::error::ContextKind;
use clap::{Arg, ArgMatches, CommandFactory, FromArgMatches, value_parser};

use super::CommandLine;
use crate::render::Format;

/// These accept `--format`, so that one alias serves all commands, and their help does not offer it.
const PRINT_NO_TABLE: [&str; 12] = [
    "chart pin",
    "chart recover",
    "chart show",
    "completions",
    "export",
    "init",
    "man",
    "report",
    "rules copy",
    "rules show",
    "trace options",
    "trace record",
];

pub fn grammar() -> clap::Command {
    with_format(CommandLine::command(), "", Format::Table)
}

/// Gives `--format` to each command that has none. One that has more formats gets `default` as its default.
fn with_format(command: clap::Command, path: &str, default: Format) -> clap::Command {
    let mut has_own = false;
    let command = command
        .mut_subcommands(|inner| {
            let path = format!("{path} {}", inner.get_name());
            with_format(inner, path.trim_start(), default)
        })
        .mut_args(|argument| {
            let is_format = argument.get_long() == Some("format");
            has_own |= is_format;
            match default {
                _ if !is_format || argument.get_default_values() != ["table"] => argument,
                Format::Table => argument,
                Format::Csv => argument.default_value("csv"),
                Format::Json => argument.default_value("json"),
            }
        });
    if has_own {
        return command;
    }
    let format = Arg::new("format").long("format").value_name("FORMAT").value_parser(value_parser!(Format));
    let format = format.help("How to print results [default: table]").help_heading(None);
    command.arg(format.hide(PRINT_NO_TABLE.contains(&path)))
}

fn format_in(matches: &ArgMatches) -> Option<Format> {
    let inner = matches.subcommand().and_then(|(_, inner)| format_in(inner));
    inner.or_else(|| matches.try_get_one("format").ok().flatten().copied())
}

/// The innermost `--format` counts, and `usual` where there is none.
pub fn parse<W: Into<OsString> + Clone>(words: &[W], usual: Format) -> Result<(CommandLine, Format), clap::Error> {
    let read = |default| with_format(CommandLine::command(), "", default).try_get_matches_from(words.iter().cloned());
    let mut matches = read(usual)?;
    let format = format_in(&matches).unwrap_or(usual);
    if format != usual {
        matches = read(format)?;
    }
    Ok((CommandLine::from_arg_matches(&matches)?, format))
}

/// `rolecall PATH...` is `rolecall repl PATH...`. A word that is no path stays a mistyped command.
pub fn parse_with_default_command(mut words: Vec<OsString>) -> Result<(CommandLine, Format), clap::Error> {
    parse(&words, Format::Table).or_else(|error| {
        let is_command = |word: &OsString| grammar().find_subcommand(word).is_some();
        if !error.use_stderr() || words.len() < 2 || words[1..].iter().any(is_command) {
            return Err(error);
        }
        let may_be_mistyped = error.get(ContextKind::SuggestedSubcommand).is_some() && !Path::new(&words[1]).exists();
        words.insert(1, "repl".into());
        if may_be_mistyped { Err(error) } else { parse(&words, Format::Table) }
    })
}
