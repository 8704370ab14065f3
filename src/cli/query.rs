//! `rolecall query`.

use std::path::Path;

use super::options::Subject;
use super::{Console, Outcome};
use crate::datalog::Goal;
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::files;
use crate::render::table::write_answers;
use crate::render::{self, Format};
use crate::workspace::Workspace;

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

pub fn run(args: Args, console: &Console) -> Result<Outcome> {
    let mut workspace = args.subject.load(console)?;
    let goals = match files::has_extension(Path::new(&args.goal), "dl") {
        true => goals_in(Path::new(&args.goal), &mut workspace, console.format())?,
        false => vec![workspace.goal(&Source::new("goal", args.goal), console)?],
    };
    for goal in &goals {
        if args.profile {
            workspace.engine.start_profile();
        }
        let answers = workspace.query(goal, console);
        // A rule that was stopped is when a profile is wanted most.
        if let Some(profile) = workspace.engine.take_profile() {
            console.note(render::profile::profile(&profile, console.format()).trim_end());
        }
        let answers = answers?;
        if goals.len() > 1 {
            console.print(&format!("?- {}.", &goal.source.text[goal.span.range()]));
        }
        console.write(|out| write_answers(out, &answers, usize::MAX, console.format(), console.style()));
    }
    Ok(Outcome::Holds)
}

fn goals_in(path: &Path, workspace: &mut Workspace, format: Format) -> Result<Vec<Goal>> {
    let mut goals = Vec::new();
    for file in workspace.add_rules(&[path.to_owned()])? {
        goals.extend(workspace.engine.goals(&file.module)?);
    }
    match &goals[..] {
        [] => Err(Diagnostic::error("no-goal", format!("{} has no `?-` goal", path.display()))),
        [_, second, ..] if format != Format::Table => Err(Diagnostic::error("usage", "CSV and JSON hold one answer")
            .at(&second.source, second.span, "a second goal")
            .help("give the file to `--rules`, and one goal as the query")),
        _ => Ok(goals),
    }
}
