//! `rolecall verify`.

use std::path::PathBuf;

use super::options::Sources;
use super::{Console, Outcome, Session};
use crate::codechart::{self, Chart};
use crate::diagnostic::Result;
use crate::render;

/// Verify a Codechart; with variables left open, find their assignments
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rolecall verify Composite src --assign composite=Bundle component=Item \\\n    \
    'Leaves={Product,GiftCard}' 'ComponentOps={price()}' 'CompositeOps={add(Item)}'")]
pub struct Args {
    #[command(flatten)]
    subject: Subject,
    /// Show every witness, and every element of a set
    #[arg(long)]
    all: bool,
    /// Print the Datalog that the chart compiles to, and stop
    #[arg(long)]
    datalog: bool,
}

#[derive(clap::Args)]
pub struct Subject {
    /// A chart file, or a built-in chart such as Composite
    pub chart: PathBuf,
    #[command(flatten)]
    pub sources: Sources,
    /// The value of a variable; a set is {a,b}
    #[arg(long, value_name = "VAR=VALUE", num_args = 1..)]
    pub assign: Vec<String>,
}

impl Subject {
    pub fn open(&self) -> Result<Chart> {
        let mut chart = codechart::open(&self.chart, &Default::default())?;
        chart.assign(&self.assign).map(|()| chart)
    }
}

pub fn run(Args { subject, all, datalog }: Args, session: &mut Session, console: &Console) -> Result<Outcome> {
    let chart = subject.open()?;
    if datalog {
        // Names need the program; a chart without any does not.
        let module = if chart.open_variables().len() == chart.variables.len() {
            codechart::lower(&chart, &vec![None; chart.variables.len()])
        } else {
            subject.sources.load(session, console)?.lower(&chart)?
        };
        console.print(&module);
        return Ok(Outcome::Holds);
    }
    let service = subject.sources.load(session, console)?;
    let holds = if chart.open_variables().is_empty() {
        let verdict = service.verify(&chart)?;
        console.print(&render::chart::verdict(&verdict, all, console.format(), console.style()));
        verdict.holds()
    } else {
        let detection = service.detect(&chart, console)?;
        console.note(&format!("left open, and searched for: {}", chart.open_variables().join(", ")));
        console.print(&render::chart::detection(&detection, all, console.format(), console.style()));
        !detection.assignments.is_empty()
    };
    Ok(Outcome::of(holds))
}
