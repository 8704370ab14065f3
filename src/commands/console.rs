//! The terminal: results to stdout; warnings and progress to stderr.

use std::io::{self, BufWriter, ErrorKind, IsTerminal, Write};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use super::options::Global;
use crate::diagnostic::{Diagnostic, Result};
use crate::limits;
use crate::progress::Progress;
use crate::render::{Format, Style};

pub struct Console {
    pub global: Global,
    pub format: Format,
    bar: Mutex<Option<ProgressBar>>,
    write_failure: OnceLock<io::Error>,
}

fn has_colour(stream: &impl IsTerminal) -> bool {
    is_screen(stream) && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

fn is_screen(stream: &impl IsTerminal) -> bool {
    stream.is_terminal() && std::env::var_os("TERM").is_none_or(|term| term != "dumb")
}

impl Console {
    pub fn new(global: Global, format: Format) -> Self {
        Self { global, format, bar: Mutex::default(), write_failure: OnceLock::new() }
    }

    pub fn format(&self) -> Format {
        self.format
    }

    /// The style of stdout.
    pub fn style(&self) -> Style {
        Style { colour: has_colour(&io::stdout()) }
    }

    /// The columns that a listing may fill: `COLUMNS`, or those of the terminal that stdout is.
    pub fn width(&self) -> usize {
        let of_terminal = || Some(terminal_size::terminal_size_of(io::stdout())?.0.0.into());
        std::env::var("COLUMNS").ok().and_then(|it| it.parse().ok()).or_else(of_terminal).unwrap_or(100).max(60)
    }

    /// Writes `text` to stdout, and ends its last line if it does not.
    pub fn print(&self, text: &str) {
        let end = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
        self.write(|out| write!(out, "{text}{end}"));
    }

    /// Streams to stdout. The command goes on when the reader has left, so that its exit code stays true.
    pub fn write(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) {
        self.end_progress();
        if self.write_failure.get().is_none() {
            let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
            if let Err(error) = write(&mut out).and_then(|()| out.flush()) {
                self.write_failure.get_or_init(|| error);
            }
        }
    }

    /// A line on stderr.
    pub fn note(&self, text: &str) {
        // There is nowhere to report that stderr is closed.
        let write = || drop(writeln!(io::stderr(), "{text}"));
        match self.bar() {
            Some(bar) => bar.suspend(write),
            None => write(),
        }
    }

    pub fn report(&self, diagnostic: &Diagnostic) {
        self.note(&diagnostic.render(has_colour(&io::stderr())));
    }

    pub fn end_progress(&self) {
        self.replace_bar(None);
    }

    /// Fails if results were lost for any reason but a closed pipe.
    pub fn finish(&self) -> Result<()> {
        match self.write_failure.get().filter(|error| error.kind() != ErrorKind::BrokenPipe) {
            Some(error) => Err(Diagnostic::error("io", format!("cannot write the result: {error}"))),
            None => Ok(()),
        }
    }

    fn bar(&self) -> Option<ProgressBar> {
        self.bar.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    fn replace_bar(&self, bar: Option<ProgressBar>) {
        let old = std::mem::replace(&mut *self.bar.lock().unwrap_or_else(PoisonError::into_inner), bar);
        old.inspect(ProgressBar::finish_and_clear);
    }
}

impl Progress for Console {
    fn stage(&self, name: &str, steps: usize) {
        limits::enter_stage(name);
        self.end_progress();
        if is_screen(&io::stderr()) {
            let template =
                if steps == 0 { "{spinner} {msg} {elapsed}" } else { "{msg} {bar:30} {pos}/{len} {elapsed}" };
            let style = ProgressStyle::with_template(template).expect("the templates are well formed");
            let bar = ProgressBar::new(steps as u64).with_style(style).with_message(name.to_owned());
            bar.enable_steady_tick(Duration::from_millis(120));
            self.replace_bar(Some(bar));
        }
    }

    fn step(&self) {
        limits::checkpoint();
        self.bar().inspect(|bar| bar.inc(1));
    }

    fn warn(&self, warning: Diagnostic) {
        self.report(&warning);
    }
}
