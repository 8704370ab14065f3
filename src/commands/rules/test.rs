//! `rolecall rules test`.

use std::path::{Path, PathBuf};

use crate::commands::options::Sources;
use crate::commands::{Console, Outcome};
use crate::diagnostic::{Diagnostic, Result};
use crate::patterns::{self, Fixture, Pattern};
use crate::progress::Progress;
use crate::render::table::Grid;
use crate::render::{Format, count};
use crate::service::Service;

/// Run patterns on the examples in their headers, and on Java fixtures
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rolecall rules test null-object.dl fixtures/")]
pub struct Args {
    /// Rule files, Java fixtures, folders of either, and ids of built-in patterns [default: every built-in one]
    #[arg(value_name = "WHAT")]
    subjects: Vec<PathBuf>,
    /// More rules and patterns of your own
    #[arg(long, value_name = "FILE_OR_DIR")]
    rules: Vec<PathBuf>,
    /// Libraries that the fixtures use; a list as for `java -cp`
    #[arg(long, value_name = "PATHS")]
    classpath: Vec<PathBuf>,
    /// Fail too if a clause holds in no fixture
    #[arg(long)]
    coverage: bool,
}

#[derive(Default)]
struct Subjects {
    rules: Vec<PathBuf>,
    java: Vec<PathBuf>,
    ids: Vec<String>,
}

pub fn run(args: Args, console: &Console) -> Result<Outcome> {
    let mut subjects = Subjects { rules: args.rules, ..Subjects::default() };
    args.subjects.iter().try_for_each(|subject| subjects.add(subject))?;
    let sources = Sources { rules: subjects.rules.clone(), classpath: args.classpath, ..Sources::default() };
    // Fixtures take the place of the program, so this is never the service of the prompt.
    let service = Service::load(&sources.setup(console), console)?;
    let fixtures = subjects.fixtures(&service.patterns()?, console)?;
    let results = service.test(&fixtures, args.coverage, console)?;
    results.failures.iter().flatten().chain(&results.idle).for_each(|failure| console.report(failure));
    let mut grid = Grid::new(["result", "fixture", "patterns"]);
    for (fixture, failures) in fixtures.iter().zip(&results.failures) {
        let result = if failures.is_empty() { "ok" } else { "failed" };
        grid.push([result.into(), fixture.name.as_str().into(), fixture.patterns.join(" ").into()]);
    }
    let failed = results.failures.iter().filter(|failures| !failures.is_empty()).count();
    console.print(&grid.render(console.format(), console.style()));
    if console.format() == Format::Table {
        console.note(&format!("{} of {} passed", fixtures.len() - failed, count(fixtures.len(), "fixture")));
    }
    Ok(Outcome::of(failed == 0 && results.idle.is_empty()))
}

impl Subjects {
    fn add(&mut self, subject: &Path) -> Result<()> {
        if !subject.exists() && subject.extension().is_none() && subject.components().count() == 1 {
            self.ids.push(subject.display().to_string());
            return Ok(());
        }
        let before = self.rules.len() + self.java.len();
        let mut walk = ignore::WalkBuilder::new(subject);
        for entry in walk.standard_filters(false).hidden(true).follow_links(true).sort_by_file_path(Path::cmp).build() {
            let path = entry.map_err(|error| Diagnostic::io("read", subject, error))?.into_path();
            match path.extension().filter(|_| !path.is_dir()).map(|extension| extension.to_ascii_lowercase()) {
                Some(extension) if extension == "dl" => self.rules.push(path),
                Some(extension) if extension == "java" => self.java.push(path),
                _ => {}
            }
        }
        if self.rules.len() + self.java.len() == before {
            return Err(Diagnostic::error(
                "no-fixtures",
                format!("{} has no `.dl` or `.java` file", subject.display()),
            ));
        }
        Ok(())
    }

    fn fixtures(&self, catalog: &[Pattern], console: &Console) -> Result<Vec<Fixture>> {
        let named = self.ids.iter().map(|id| Ok(&patterns::lookup(catalog, id)?.id)).collect::<Result<Vec<_>>>()?;
        let wants_all = self.rules.is_empty() && self.java.is_empty() && named.is_empty();
        let is_tested = |pattern: &&Pattern| wants_all || !pattern.is_built_in || named.contains(&&pattern.id);
        let tested: Vec<_> = catalog.iter().filter(is_tested).collect();

        let mut fixtures = Vec::new();
        for pattern in &tested {
            fixtures.extend(Fixture::examples(pattern, catalog)?);
        }
        let only_one = tested.first().copied().filter(|_| tested.len() == 1);
        for path in &self.java {
            fixtures.push(Fixture::read(path, catalog, only_one)?);
        }
        let help = "put a ```java example in the pattern's header or name a Java file, and mark roles with `// $ ROLE`";
        if fixtures.is_empty() {
            return Err(Diagnostic::error("no-fixtures", "there is nothing to test").help(help));
        }
        for pattern in
            tested.iter().filter(|pattern| !fixtures.iter().any(|fixture| fixture.expects_a_match(&pattern.id)))
        {
            let message = format!("no fixture expects a match of `{}`", pattern.id);
            console.warn(Diagnostic::warning("untested-pattern", message).help(help));
        }
        Ok(fixtures)
    }
}
