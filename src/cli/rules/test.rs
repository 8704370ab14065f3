//! `rolecall rules test`.

use std::path::{Path, PathBuf};

use crate::cli::options::Sources;
use crate::cli::{Console, Outcome};
use crate::diagnostic::{Diagnostic, Result};
use crate::patterns::{self, Coverage, Fixture, Pattern};
use crate::progress::Progress;
use crate::render::table::Grid;
use crate::render::{Format, count};
use crate::workspace::Workspace;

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
    // Fixtures take the place of the program, so this is never the workspace of the prompt.
    let mut workspace = Workspace::load(&sources.setup(console), console)?;
    let catalog = workspace.patterns()?;
    let fixtures = subjects.fixtures(&catalog, console)?;
    let mut coverage = args.coverage.then(|| Coverage::new(&workspace.engine, &catalog, &fixtures)).transpose()?;

    console.stage("testing", fixtures.len());
    let mut grid = Grid::new(["result", "fixture", "patterns"]);
    let mut failed = 0;
    for fixture in &fixtures {
        let failures = workspace.test_fixture(fixture)?;
        if let Some(coverage) = &mut coverage {
            coverage.record(&mut workspace.engine, fixture)?;
        }
        failures.iter().for_each(|failure| console.report(failure));
        failed += usize::from(!failures.is_empty());
        let result = if failures.is_empty() { "ok" } else { "failed" };
        grid.push([result.into(), fixture.name.as_str().into(), fixture.patterns.join(" ").into()]);
        console.step();
    }
    let idle = coverage.map_or_else(Vec::new, Coverage::into_failures);
    idle.iter().for_each(|failure| console.report(failure));
    console.print(&grid.render(console.format(), console.style()));
    if console.format() == Format::Table {
        console.note(&format!("{} of {} passed", fixtures.len() - failed, count(fixtures.len(), "fixture")));
    }
    Ok(if failed == 0 && idle.is_empty() { Outcome::Holds } else { Outcome::DoesNotHold })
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
