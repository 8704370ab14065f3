//! `rolecall why` and `rolecall whynot`.

use super::options::Subject;
use super::{Console, Outcome, Session};
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::render::{self, Format};
use crate::service::{Explanation, Service};

pub const ANSWERS_PROVED: u32 = 3;

/// Prove a goal, down to source lines; exit 1 if it does not hold
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rolecall why 'composite(\"Bundle\", component, operation, children)' src")]
pub struct Args {
    /// Conditions joined by commas
    goal: String,
    /// Prove this many answers at most
    #[arg(long, value_name = "N", default_value_t = ANSWERS_PROVED, value_parser = clap::value_parser!(u32).range(1..))]
    limit: u32,
    /// Show every step, and not only the few that say the most
    #[arg(long)]
    full: bool,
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

pub fn run(args: Args, session: &mut Session, console: &Console) -> Result<Outcome> {
    explain(
        &args.goal,
        Question::Why { limit: args.limit, is_full: args.full },
        load(&args.subject, session, console)?,
        console,
    )
}

pub fn run_not(args: NotArgs, session: &mut Session, console: &Console) -> Result<Outcome> {
    explain(&args.goal, Question::WhyNot, load(&args.subject, session, console)?, console)
}

fn load<'s>(subject: &Subject, session: &'s mut Session, console: &Console) -> Result<&'s mut Service> {
    if console.format() == Format::Csv && !session.is_at_prompt() {
        let error = Diagnostic::error("usage", "an explanation is a tree, which CSV cannot hold");
        return Err(error.help("use `--format json`"));
    }
    subject.load(session, console)
}

#[derive(Clone, Copy)]
pub enum Question {
    Why { limit: u32, is_full: bool },
    WhyNot,
}

/// Either command explains what is so, and says if that is not what was expected.
pub fn explain(goal: &str, question: Question, service: &mut Service, console: &Console) -> Result<Outcome> {
    let (is_expected, limit, is_full) = match question {
        Question::Why { limit, is_full } => (true, limit as usize, is_full),
        Question::WhyNot => (false, 1, false),
    };
    let (format, style) = (console.format(), console.style());
    let goal = service.goal(&Source::new("goal", goal), console)?;
    let explanation = service.explain(&goal, limit, console)?;
    let is_as_expected = matches!(explanation, Explanation::Holds(..)) == is_expected;
    if !is_as_expected {
        console.note(if is_expected { "It does not hold:" } else { "It does hold:" });
    }
    match explanation {
        Explanation::Fails(refutation) => console.print(&render::explain::refutation(&refutation, format, style)),
        Explanation::Holds(proofs, instances) => {
            console.print(&render::explain::proofs(&goal, &proofs, is_full, format, style));
            for instance in instances.iter().filter(|_| format != Format::Json) {
                let (title, terms) = (render::patterns::title(instance), render::patterns::confidence(instance, style));
                let (pattern, confidence) = (&instance.pattern, instance.confidence());
                console.print(&format!("\n{pattern} {title} has confidence {confidence}:\n  {}", terms.join("\n  ")));
            }
        }
    }
    Ok(Outcome::of(is_as_expected))
}
