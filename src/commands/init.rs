//! `rolecall init`.

use std::path::PathBuf;

use super::options::Sources;
use super::{Console, Outcome, Session};
use crate::check::proposal::Proposal;
use crate::check::{self, Config};
use crate::diagnostic::{Diagnostic, Result};
use crate::files;
use crate::render::count;

/// Propose a gate from the code, as a rolecall.toml for `check`
///
/// It has the layers that hold today, a check for cycles with today's frozen in a baseline, the usual coding
/// rules that the code keeps, and a chart for each of the surest design patterns.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rolecall init")]
pub struct Args {
    /// The project's folder
    #[arg(value_name = "DIR", default_value = ".")]
    folder: PathBuf,
}

pub fn run(Args { folder }: Args, session: &mut Session, console: &Console) -> Result<Outcome> {
    let path = folder.join(check::FILE_NAME);
    if !folder.is_dir() {
        return Err(Diagnostic::io("write into", &folder, "it is no folder"));
    }
    if path.exists() {
        return Err(Diagnostic::io("write", &path, "it exists").help("edit it, or delete it to start anew"));
    }
    let proposal = match (Sources { paths: vec![folder.clone()], ..Sources::default() }).load(session, console) {
        Ok(service) => service.propose(&folder, console)?,
        Err(error) if error.code() == "no-java" => Proposal::default(),
        Err(error) => return Err(error),
    };
    for (chart, text) in &proposal.charts {
        files::write_text(&folder.join(chart), text)?;
        console.note(&format!("wrote {}", check::shown_path(&folder.join(chart))));
    }
    files::write_text(&path, &proposal.text())?;
    if proposal.baseline.entry_count() > 0 {
        let baseline = Config::read(&path, &Default::default())?.baseline;
        proposal.baseline.write(&baseline)?;
        console.note(&format!(
            "wrote {} to {}",
            count(proposal.baseline.entry_count(), "entry"),
            check::shown_path(&baseline)
        ));
    }
    let (layers, charts) = (count(proposal.layers.len(), "layer"), count(proposal.charts.len(), "chart"));
    console.note(&format!("wrote {}, with {layers} and {charts}; `rolecall check` runs it", check::shown_path(&path)));
    Ok(Outcome::Holds)
}
