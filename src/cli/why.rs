//! `rolecall why` and `rolecall whynot`.

use super::options::Subject;
use super::{Console, Outcome};
use crate::datalog::explain::Proofs;
use crate::datalog::{Engine, Goal};
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::render::{self, Format};
use crate::workspace::Workspace;

/// Prove a goal, down to source lines; exit 1 if it does not hold
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rolecall why 'composite(\"Bundle\", component, operation, children)' src")]
pub struct Args {
    /// Conditions joined by commas
    goal: String,
    /// Prove this many answers at most
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    limit: u32,
    #[command(flatten)]
    subject: Subject,
}

/// Show the condition that keeps a goal from holding; exit 1 if it does hold
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rolecall whynot 'decorator(\"AuditRepo\", _, _)' src")]
pub struct NotArgs {
    /// Conditions joined by commas
    goal: String,
    #[command(flatten)]
    subject: Subject,
}

pub fn run(args: Args, console: &Console) -> Result<Outcome> {
    explain(args.goal, &args.subject, args.limit as usize, true, console)
}

pub fn run_not(args: NotArgs, console: &Console) -> Result<Outcome> {
    explain(args.goal, &args.subject, 1, false, console)
}

/// Either command explains what is so, and says if that is not what was expected.
fn explain(goal: String, subject: &Subject, limit: usize, is_expected: bool, console: &Console) -> Result<Outcome> {
    let (format, style) = (console.format(), console.style());
    if format == Format::Csv && !console.in_session() {
        return Err(
            Diagnostic::error("usage", "an explanation is a tree, which CSV cannot hold").help("use `--format json`")
        );
    }
    let mut workspace = subject.load(console)?;
    let goal = workspace.goal(&Source::new("goal", goal), console)?;
    let refutation = workspace.evaluate(&goal, console, Engine::whynot)?;
    if refutation.is_none() != is_expected {
        console.note(if is_expected { "It does not hold:" } else { "It does hold:" });
    }
    match &refutation {
        Some(refutation) => console.print(&render::explain::refutation(refutation, format, style)),
        None => prove(&goal, limit, &mut workspace, console)?,
    }
    Ok(if refutation.is_none() == is_expected { Outcome::Holds } else { Outcome::DoesNotHold })
}

fn prove(goal: &Goal, limit: usize, workspace: &mut Workspace, console: &Console) -> Result<()> {
    let proofs = workspace.evaluate(goal, console, |engine, goal| engine.why(goal, limit))?;
    console.print(&render::explain::proofs(goal, &proofs, console.format(), console.style()));
    if console.format() == Format::Json { Ok(()) } else { show_confidence(&proofs, workspace, console) }
}

/// The evidence for each pattern instance that was proved.
fn show_confidence(proofs: &Proofs, workspace: &mut Workspace, console: &Console) -> Result<()> {
    let mut shown = Vec::new();
    for claim in proofs.answers.iter().flat_map(|(_, steps)| steps).map(|&step| &proofs.steps[step].claim) {
        let row: Option<Vec<_>> = claim.row.iter().map(|cell| cell.map(|(_, value)| value)).collect();
        let Some((relation, row)) = claim.relation.as_deref().zip(row).filter(|_| !claim.is_negated) else { continue };
        if let Some(instance) = workspace.instance_of(relation, &row, console)?.filter(|it| !shown.contains(&it.id)) {
            let (title, terms) =
                (render::patterns::title(&instance), render::patterns::confidence(&instance, console.style()));
            console.print(&format!(
                "\n{} {title} has confidence {}:\n  {}",
                instance.pattern,
                instance.confidence(),
                terms.join("\n  ")
            ));
            shown.push(instance.id);
        }
    }
    Ok(())
}
