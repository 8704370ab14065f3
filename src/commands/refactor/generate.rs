//! `rolecall refactor generate`.

use std::path::PathBuf;
use std::sync::Arc;

use clap::builder::PossibleValuesParser;
use clap::value_parser;

use crate::commands::{Console, Outcome};
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::files;
use crate::progress::Progress;
use crate::refactor::generate::{self, Constraints, LARGEST_SCOPE, Scope, Selection, Shard};
use crate::render::table::{Cell, Grid};
use crate::render::{self, Format};

/// More programs than this are more likely a forgotten `--sample` than a wish.
const UNSAMPLED_LIMIT: usize = 200_000;

/// Generate every well-formed Java program within a scope, once up to renaming
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  rolecall refactor generate --refactoring pull-up-method --sample 100 --out programs"
)]
pub struct Args {
    /// Only programs that this refactoring applies to
    #[arg(long, value_name = "NAME", value_parser = PossibleValuesParser::new(generate::presets()))]
    refactoring: Option<String>,
    #[command(flatten)]
    programs: Programs,
    /// Only count them
    #[arg(long, conflicts_with = "out")]
    count: bool,
    /// Write a folder for each into this one [default: print them]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Which programs")]
pub struct Programs {
    /// At most this many packages
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = value_parser!(u8).range(1..=i64::from(LARGEST_SCOPE.packages)))]
    packages: u8,
    /// At most this many classes
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = value_parser!(u8).range(1..=i64::from(LARGEST_SCOPE.classes)))]
    classes: u8,
    /// At most this many fields
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u8).range(0..=i64::from(LARGEST_SCOPE.fields)))]
    fields: u8,
    /// At most this many methods
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = value_parser!(u8).range(0..=i64::from(LARGEST_SCOPE.methods)))]
    methods: u8,
    /// Datalog that defines `accept`, `reject` or `target`
    #[arg(long = "constraint", value_name = "FILE")]
    constraints: Vec<PathBuf>,
    /// Draw this many at random, in place of all
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    sample: Option<u32>,
    /// The same seed draws the same programs
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Only part K of N parts that share no program
    #[arg(long, value_name = "K/N", default_value = "1/1", value_parser = shard)]
    shard: Shard,
}

fn shard(text: &str) -> Result<Shard, &'static str> {
    let shard = text
        .split_once('/')
        .and_then(|(number, of)| Some(Shard { number: number.parse().ok()?, of: of.parse().ok()? }));
    shard.filter(|shard| (1..=shard.of).contains(&shard.number)).ok_or("expected K/N, with K from 1 to N")
}

impl Programs {
    pub fn selection(&self) -> Selection {
        let Self { packages, classes, fields, methods, sample, seed, shard, .. } = *self;
        Selection {
            scope: Scope { packages, classes, fields, methods },
            sample: sample.map(|size| size as usize),
            seed,
            shard,
        }
    }

    /// The refactoring's preset, if it has one, and then the user's files.
    pub fn constraint_sources(&self, refactoring: Option<&str>) -> Result<Vec<Arc<Source>>> {
        let own = self.constraints.iter().map(|path| files::read_source(path));
        refactoring.and_then(generate::preset).map(Ok).into_iter().chain(own).collect()
    }
}

pub fn run(args: Args, console: &Console) -> Result<Outcome> {
    let sources = args.programs.constraint_sources(args.refactoring.as_deref())?;
    let mut constraints = Constraints::new(crate::service::empty_engine(console.global.limits())?, &sources)?;
    let selection = args.programs.selection();
    console.stage("generating", 0);
    if args.count {
        let count = selection.count(&mut constraints, console)?;
        let mut grid = Grid::new(["programs"]);
        grid.push([Cell::number(count)]);
        let is_table = console.format() == Format::Table;
        console.print(&if is_table { count.to_string() } else { grid.render(console.format(), console.style()) });
        return Ok(Outcome::Holds);
    }
    let mut programs = Vec::new();
    selection.each(&mut constraints, console, &mut |program, targets| {
        programs.push((program, targets));
        if programs.len() > UNSAMPLED_LIMIT && selection.sample.is_none() {
            let error =
                Diagnostic::error("too-many-programs", format!("the scope has over {UNSAMPLED_LIMIT} programs"));
            return Err(error.help("use `--count`, `--sample N`, `--shard K/N` or a smaller scope"));
        }
        Ok(())
    })?;
    let Some(out) = args.out else {
        console.print(&render::refactor::programs(&programs, console.format()));
        return Ok(Outcome::Holds);
    };
    for (program, _) in &programs {
        let folder = out.join(program.id());
        program.files().iter().try_for_each(|(path, text)| files::write_text(&folder.join(path), text))?;
    }
    console.note(&format!("wrote {} to {}", render::count(programs.len(), "program"), out.display()));
    Ok(Outcome::Holds)
}
