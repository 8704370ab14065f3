//! `rolecall query`.

use std::path::Path;

use super::options::Subject;
use super::{Console, Outcome, Session};
use crate::datalog::Goal;
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::files;
use crate::relation::Table;
use crate::render::table::write_answers;
use crate::render::{self, Format, count};
use crate::service::{Answer, Selection, Service, SortKey};

/// Answer one query
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  rolecall query 'Class(c), n = count : Inherit+(_, c)' src --sort n:desc --limit 10"
)]
pub struct Args {
    /// Conditions joined by commas, or a .dl file with `?-` goals; the answer has a column for each variable
    goal: String,
    #[command(flatten)]
    rows: Rows,
    /// How to print results; a graph has an arrow for each row
    #[arg(long, value_enum, default_value = "table")]
    format: AnswerFormat,
    /// How to show sites, values and blocks [default: number in CSV and JSON, else text]
    #[arg(long, value_enum, value_name = "AS")]
    nodes: Option<Nodes>,
    /// Show the time, rows and plan of each rule on stderr
    #[arg(long)]
    profile: bool,
    #[command(flatten)]
    subject: Subject,
}

// Which rows are wanted. A goal at the prompt may end in these too.
#[derive(Default, clap::Args)]
pub struct Rows {
    /// Order the rows by this column; may be repeated
    #[arg(long, value_name = "COLUMN[:desc]", value_delimiter = ',')]
    sort: Vec<SortKey>,
    /// Keep only the first rows
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
}

impl From<Rows> for Selection {
    fn from(Rows { sort, limit }: Rows) -> Self {
        Self { sort, limit }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum AnswerFormat {
    Table,
    Csv,
    Json,
    Dot,
    Svg,
}

impl AnswerFormat {
    /// None for a graph.
    fn of_rows(self) -> Option<Format> {
        match self {
            Self::Table => Some(Format::Table),
            Self::Csv => Some(Format::Csv),
            Self::Json => Some(Format::Json),
            Self::Dot | Self::Svg => None,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Nodes {
    Text,
    Number,
}

pub fn run(args: Args, session: &mut Session, console: &Console) -> Result<Outcome> {
    let (service, selection) = (args.subject.load(session, console)?, Selection::from(args.rows));
    let goals = match files::has_extension(Path::new(&args.goal), "dl") {
        true => goals_in(Path::new(&args.goal), service, args.format)?,
        false => vec![service.goal(&Source::new("goal", args.goal), console)?],
    };
    selection.check(&goals)?;
    let format = args.format.of_rows();
    let is_for_people = format.is_none_or(|format| format == Format::Table);
    let has_words = args.nodes.map_or(is_for_people, |nodes| nodes == Nodes::Text);
    for goal in &goals {
        format.map_or_else(|| render::answer::check_columns(goal.columns.len()), |_| Ok(()))?;
        let rows = match args.profile {
            true => profile(goal, service, format.unwrap_or_default(), console)?,
            false => service.query(goal, console)?,
        };
        let answer = selection.apply(goal, rows);
        if goals.len() > 1 {
            console.print(&format!("?- {}.", &goal.source.text[goal.span.range()]));
        }
        let words = (has_words && answer.has_nodes()).then(|| service.in_words(&answer, usize::MAX));
        let rows = words.as_ref().unwrap_or(&answer.rows);
        match format {
            Some(format) => console.write(|out| write_answers(out, rows, usize::MAX, format, console.style())),
            None => console.print(&picture(&answer, rows, args.format)?),
        }
        if is_for_people && rows.len() < answer.total {
            console.note(&format!("{} of {}", rows.len(), count(answer.total, "row")));
        }
    }
    Ok(Outcome::Holds)
}

/// SVG has short names, to be read. DOT has whole ones, for other programs.
pub fn picture(answer: &Answer, words: &Table, format: AnswerFormat) -> Result<String> {
    let graph = render::answer::graph(answer, words, format == AnswerFormat::Svg)?;
    if format == AnswerFormat::Svg { graph.svg() } else { Ok(graph.dot()) }
}

/// Answers a goal, and shows on stderr what each rule cost.
pub fn profile(goal: &Goal, service: &mut Service, format: Format, console: &Console) -> Result<Table> {
    let (answers, profile) = service.profile(goal, console);
    console.note(render::profile::profile(&profile, format).trim_end());
    answers
}

fn goals_in(path: &Path, service: &mut Service, format: AnswerFormat) -> Result<Vec<Goal>> {
    let mut goals = Vec::new();
    for file in service.add_rules(&[path.to_owned()])? {
        goals.extend(service.goals(&file.module)?);
    }
    match &goals[..] {
        [] => Err(Diagnostic::error("no-goal", format!("{} has no `?-` goal", path.display()))),
        [_, second, ..] if format != AnswerFormat::Table => {
            Err(Diagnostic::error("usage", "only a table holds several answers")
                .at(&second.source, second.span, "a second goal")
                .help("give the file to `--rules`, and one goal as the query"))
        }
        _ => Ok(goals),
    }
}
