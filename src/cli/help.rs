//! The first page of `--help`, which lists the commands by job.

use clap::Subcommand;
use clap::builder::StyledStr;
use clap::builder::styling::Styles;
use itertools::Itertools;

const JOBS: [(&str, &[&str]); 7] = [
    ("Find patterns", &["patterns", "roles", "serve", "report"]),
    ("Ask questions", &["query", "repl", "why", "whynot", "export", "run"]),
    ("Write rules", &["rules", "fmt", "lsp"]),
    ("Keep a design true", &["init", "check", "diff", "verify", "chart"]),
    ("Learn from running code", &["trace", "behavior", "confirm", "discover", "mine", "refactor"]),
    ("Read a project well", &["doctor", "resolve"]),
    ("Set rolecall up", &["completions", "man"]),
];

fn commands() -> clap::Command {
    super::Command::augment_subcommands(clap::Command::new(""))
}

pub fn template() -> StyledStr {
    let (commands, styles) = (commands(), Styles::default());
    let (header, literal) = (styles.get_header(), styles.get_literal());
    let line = |name: &&str| {
        let about = commands.find_subcommand(name).and_then(clap::Command::get_about);
        format!("  {literal}{name:11}{literal:#}  {}\n", about.map(StyledStr::to_string).unwrap_or_default())
    };
    let jobs =
        JOBS.iter().map(|(job, names)| format!("{header}{job}:{header:#}\n{}\n", names.iter().map(line).join("")));
    let options = format!("{header}Options of every command:{header:#}\n{{options}}{{after-help}}");
    format!("{{about}}\n\n{{usage-heading}} {{usage}}\n\n{}{options}", { jobs }.join("")).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_command_has_one_job_and_fits_a_line() {
        let commands = commands();
        let listed = JOBS.iter().flat_map(|(_, names)| names.iter().copied()).sorted().collect_vec();
        assert_eq!(listed, commands.get_subcommands().map(clap::Command::get_name).sorted().collect_vec());
        assert_eq!(template().to_string().lines().find(|line| line.len() > 100), None);
    }
}
