//! `rolecall confirm`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::options::Sources;
use super::{Console, Outcome, Session, patterns};
use crate::confirm::{Attempt, SavedTest, Settings};
use crate::diagnostic::{Diagnostic, Result};
use crate::facts::names::short_name;
use crate::files;
use crate::patterns::{Dynamic, Instance};
use crate::render::count;
use crate::testgen::Budget;

/// Watch the pattern candidates in tests. This RUNS the analysed code
///
/// The project's own tests and `main` methods are run, and generated tests with arbitrary arguments. All runs headless
/// in a child JVM in a scratch folder, with guards that refuse changes to other files, new processes, the network and
/// exit. The guards prevent accidents and are no sandbox: do not confirm code that you would not run.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rolecall confirm src --pattern observer --save-tests generated")]
pub struct Args {
    #[command(flatten)]
    sources: Sources,
    #[command(flatten)]
    search: patterns::Search,
    /// List every player, and the evidence behind each confidence
    #[arg(long)]
    details: bool,
    /// Only this instance, such as observer:shop.Cart:shop.Listener; may be repeated
    #[arg(long = "instance", value_name = "ID")]
    instances: Vec<String>,
    /// How long to run the project's own tests and `main` methods
    #[arg(long, value_name = "TIME", default_value = "60", value_parser = crate::limits::duration, help_heading = SEARCH)]
    test_budget: Duration,
    /// Run none of those
    #[arg(long, conflicts_with = "test_budget", help_heading = SEARCH)]
    generated_only: bool,
    /// How long to search for each candidate: seconds, or 500ms, 2m
    #[arg(long, value_name = "TIME", default_value = "5", value_parser = crate::limits::duration, help_heading = SEARCH)]
    budget: Duration,
    /// The most tests to try for each candidate
    #[arg(long, value_name = "N", default_value_t = 20_000, value_parser = clap::value_parser!(u32).range(1..), help_heading = SEARCH)]
    max_tests: u32,
    /// The same seed gives the same tests
    #[arg(long, value_name = "N", default_value_t = 0, help_heading = SEARCH)]
    seed: u64,
    /// Try random tests instead of evolving them, for comparison
    #[arg(long, help_heading = SEARCH)]
    random: bool,
    /// The most heap that the tests' JVM may take: MiB, or 512M, 4G
    #[arg(long, value_name = "SIZE", default_value = "256M", value_parser = crate::limits::size, help_heading = SEARCH)]
    heap: usize,
    /// Write each test that confirms an instance into this folder, minimised, as Java that asserts the behaviour
    #[arg(long, value_name = "DIR", help_heading = SEARCH)]
    save_tests: Option<PathBuf>,
    /// Say on stderr why each candidate has its verdict, and how the search went
    #[arg(short, long, help_heading = SEARCH)]
    verbose: bool,
}

const SEARCH: &str = "The search";

pub fn run(args: Args, session: &mut Session, console: &Console) -> Result<Outcome> {
    let service = args.sources.load(session, console)?;
    let mut found = service.find(&args.search.request(), console)?;
    if let Some(unknown) = args.instances.iter().find(|id| found.instances.iter().all(|it| it.id != **id)) {
        let error = Diagnostic::error("unknown-instance", format!("there is no instance {unknown}"));
        return Err(error.suggest(unknown, found.instances.iter().map(|it| &*it.id)).help("a weak one needs `--all`"));
    }
    found.instances.retain(|instance| args.instances.is_empty() || args.instances.contains(&instance.id));
    let settings = Settings {
        seed: args.seed,
        budget: Budget { time: args.budget, tests: args.max_tests as usize },
        project_time: if args.generated_only { Duration::ZERO } else { args.test_budget },
        is_random: args.random,
        heap_mib: (args.heap >> 20).max(16),
        wants_tests: args.save_tests.is_some(),
    };
    let attempts = service.confirm(&mut found.instances, &settings, console)?;
    found.print_each(args.details, true, console);
    let instances = &found.instances;
    for (instance, Attempt { effort, time, reason, .. }) in instances.iter().zip(&attempts) {
        if args.verbose && instance.dynamic != Dynamic::NotRun || effort.crashes > 0 {
            let (verdict, tests) = (instance.dynamic.name(), count(effort.tests, "test"));
            let crashes =
                if effort.crashes > 0 { format!(", {} hung or ended the JVM", effort.crashes) } else { String::new() };
            let targets = format!("{} of {} reached", effort.reached, count(effort.goals, "target"));
            let reason = if reason.is_empty() { String::new() } else { format!(" ({reason})") };
            console.note(&format!(
                "{}: {verdict}{reason}; {tests} in {:.2} s{crashes}; {targets}",
                instance.id,
                time.as_secs_f64()
            ));
        }
    }
    if let Some(folder) = &args.save_tests {
        console.note(&format!("saved {} in {}", count(save(folder, instances, &attempts)?, "test"), folder.display()));
    }
    let with = |verdict: Dynamic| instances.iter().filter(|instance| instance.dynamic == verdict).count();
    let [confirmed, refuted, unexercised, unrun] =
        [Dynamic::Confirmed, Dynamic::Refuted, Dynamic::NotExercised, Dynamic::NotRun].map(with);
    let verdicts = format!(
        "{confirmed} confirmed, {refuted} refuted, {unexercised} not exercised, {unrun} with no behaviour to show"
    );
    found.sum_up(format!("{}: {verdicts}", count(instances.len(), "instance")), console);
    Ok(Outcome::Holds)
}

/// Returns how many tests there were.
fn save(folder: &Path, instances: &[Instance], attempts: &[Attempt]) -> Result<usize> {
    let mut taken = Vec::new();
    for (instance, attempt) in instances.iter().zip(attempts) {
        let Some(saved @ SavedTest { test, .. }) = &attempt.saved else { continue };
        let anchor = instance.anchors().next().map(|anchor| short_name(anchor.class()).to_string()).unwrap_or_default();
        let words = anchor.split(|letter: char| !letter.is_alphanumeric()).chain(instance.pattern.split(['-', '_']));
        let capitalised = |word: &str| {
            word.char_indices().map(|(at, it)| if at == 0 { it.to_ascii_uppercase() } else { it }).collect::<String>()
        };
        let stem: String = words.map(capitalised).collect();
        let namesakes = taken.iter().filter(|&other| *other == (test.package, stem.clone())).count();
        let class = if namesakes == 0 { format!("{stem}Test") } else { format!("{stem}Test{}", namesakes + 1) };
        taken.push((test.package, stem));
        let path = test.package.as_str().split('.').fold(folder.to_owned(), |path, part| path.join(part));
        let purpose = format!("Asserts the behaviour of {}.", instance.id);
        files::write_generated(&path.join(format!("{class}.java")), &saved.to_java(&class, &purpose))?;
    }
    Ok(taken.len())
}
