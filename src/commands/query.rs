//! `rolecall query`.

use std::path::Path;

use super::options::Subject;
use super::{Console, Outcome, Session};
use crate::datalog::Goal;
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::files;
use crate::relation::Table;
use crate::render::table::write_answers;
use crate::render::{self, Format};
use crate::service::Service;

/// Answer one query
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rolecall query 'Inherit+(c, \"Component\"), !Abstract(c)' src")]
pub struct Args {
    /// Conditions joined by commas, or a .dl file with `?-` goals; the answer has a column for each variable
    goal: String,
    /// Show the time, rows and plan of each rule on stderr
    #[arg(long)]
    profile: bool,
    #[command(flatten)]
    subject: Subject,
}

pub fn run(args: Args, session: &mut Session, console: &Console) -> Result<Outcome> {
    let service = args.subject.load(session, console)?;
    let goals = match files::has_extension(Path::new(&args.goal), "dl") {
        true => goals_in(Path::new(&args.goal), service, console.format())?,
        false => vec![service.goal(&Source::new("goal", args.goal), console)?],
    };
    for goal in &goals {
        let answers = if args.profile { profile(goal, service, console) } else { service.query(goal, console) }?;
        if goals.len() > 1 {
            console.print(&format!("?- {}.", &goal.source.text[goal.span.range()]));
        }
        let is_for_reading = console.format() == Format::Table;
        let described = is_for_reading.then(|| service.with_nodes_described(goal, &answers, usize::MAX)).flatten();
        let answers = described.unwrap_or(answers);
        console.write(|out| write_answers(out, &answers, usize::MAX, console.format(), console.style()));
    }
    Ok(Outcome::Holds)
}

/// Answers a goal, and shows on stderr what each rule cost.
pub fn profile(goal: &Goal, service: &mut Service, console: &Console) -> Result<Table> {
    let (answers, profile) = service.profile(goal, console);
    console.note(render::profile::profile(&profile, console.format()).trim_end());
    answers
}

fn goals_in(path: &Path, service: &mut Service, format: Format) -> Result<Vec<Goal>> {
    let mut goals = Vec::new();
    for file in service.add_rules(&[path.to_owned()])? {
        goals.extend(service.goals(&file.module)?);
    }
    match &goals[..] {
        [] => Err(Diagnostic::error("no-goal", format!("{} has no `?-` goal", path.display()))),
        [_, second, ..] if format != Format::Table => Err(Diagnostic::error("usage", "CSV and JSON hold one answer")
            .at(&second.source, second.span, "a second goal")
            .help("give the file to `--rules`, and one goal as the query")),
        _ => Ok(goals),
    }
}
