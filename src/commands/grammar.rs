//! From words to a command, with `--format`, which every command takes at every level.

use std::ffi::OsString;

use clap::{Arg, ArgMatches, CommandFactory, Parser, value_parser};

use crate::render::Format;

/// These accept `--format`, so that one alias serves all commands, and their help does not offer it.
const PRINT_NO_TABLE: [&str; 15] = [
    "chart pin",
    "chart recover",
    "chart show",
    "completions",
    "export",
    "fmt",
    "init",
    "lsp",
    "man",
    "report",
    "rules copy",
    "rules show",
    "serve",
    "trace options",
    "trace record",
];

pub fn grammar<Line: CommandFactory>() -> clap::Command {
    with_format(Line::command(), "", Format::Table)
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
pub fn parse<Line: Parser>(words: &[OsString], usual: Format) -> Result<(Line, Format), clap::Error> {
    let read = |default| with_format(Line::command(), "", default).try_get_matches_from(words.iter().cloned());
    let mut matches = read(usual)?;
    let format = format_in(&matches).unwrap_or(usual);
    if format != usual {
        matches = read(format)?;
    }
    Ok((Line::from_arg_matches(&matches)?, format))
}
