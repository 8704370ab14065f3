//! `rolecall serve`: the page, and a server that answers it.
//!
//! One thread, the `worker`, owns the service and does one job at a time. After each reading it publishes what it has
//! found, so looking at the program never waits for it.

mod documents;
mod http;
mod lookups;
mod questions;
mod state;
mod watch;
mod worker;

use std::path::PathBuf;
use std::sync::{Arc, mpsc};

use self::documents::Documents;
use self::state::Shared;
use crate::diagnostic::{Diagnostic, Result};
use crate::discover::Mapping;
use crate::service::Setup;

pub struct Options {
    pub setup: Setup,
    /// It need not be there yet.
    pub trace: Option<PathBuf>,
    pub mappings: Vec<String>,
    pub port: Option<u16>,
    pub opens_browser: bool,
}

/// Serves until Ctrl-C. `announce` is given the address. Fails if the program cannot be read at first.
pub fn serve(options: Options, announce: impl FnOnce(&str), warn: impl Fn(Diagnostic)) -> Result<()> {
    for path in options.setup.java.paths.iter().chain(&options.setup.rules) {
        path.metadata().map_err(|error| Diagnostic::io("read", path, error))?;
    }
    if !options.mappings.is_empty() {
        Mapping::load(&options.mappings)?;
    }
    let (jobs, waiting) = mpsc::channel();
    let documents = Documents::of(&options.setup.java.paths);
    let shared = Arc::new(Shared::new(options, documents, jobs));
    let server = http::start(&shared)?;
    let ending = shared.clone();
    // Without the handler, Ctrl-C still ends the process.
    _ = ctrlc::set_handler(move || ending.end());
    announce(&server.address);
    if shared.options.opens_browser
        && let Err(error) = open::that_detached(&server.invitation)
    {
        warn(Diagnostic::warning("no-browser", format!("cannot start a browser: {error}")).help("open the address"));
    }
    worker::work(&shared, &waiting)
}
