//! The facts that are extracted from Java source.

mod compiler;
mod declarations;
mod language;
mod names;
mod syntax;
mod values;

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::path::Path;

use crate::support::{Run, Scratch, rolecall};

pub fn trials() -> Vec<libtest_mimic::Trial> {
    let suites = [
        compiler::trials(),
        declarations::trials(),
        language::trials(),
        names::trials(),
        syntax::trials(),
        values::trials(),
    ];
    suites.into_iter().flatten().collect()
}

/// The tables that `export` wrote.
struct Exported {
    tables: BTreeMap<String, Vec<Vec<String>>>,
    run: Run,
}

impl Exported {
    fn folder(sources: &Path, options: &[&OsStr]) -> Self {
        let scratch = Scratch::with(&[]);
        let out = scratch.path("facts");
        let arguments =
            ["export".as_ref(), "--no-cache".as_ref(), sources.as_os_str(), "--out".as_ref(), out.as_os_str()];
        let run = rolecall(arguments.iter().chain(options)).exits(0);
        let paths = std::fs::read_dir(&out).unwrap().map(|entry| entry.unwrap().path());
        let tables = paths.filter(|path| path.extension() == Some("csv".as_ref())).map(|path| {
            let rows = csv::Reader::from_path(&path).unwrap().into_deserialize().map(Result::unwrap).collect();
            (path.file_stem().unwrap().to_string_lossy().into_owned(), rows)
        });
        Self { tables: tables.collect(), run }
    }

    fn files(files: &[(&str, &str)]) -> Self {
        Self::folder(&Scratch::with(files).path(""), &[])
    }

    fn source(text: &str) -> Self {
        Self::files(&[("A.java", text)])
    }

    fn rows(&self, relation: &str) -> impl Iterator<Item = &[String]> {
        self.tables[relation].iter().map(Vec::as_slice)
    }

    /// The distinct rows, cut down to `columns`, with a space between cells; sorted.
    fn select(&self, relation: &str, columns: &[usize]) -> Vec<String> {
        let cells = |row: &[String]| columns.iter().map(|&at| row[at].as_str()).collect::<Vec<_>>().join(" ");
        self.rows(relation).map(cells).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// `line callee` for each call of a method, in the order of evaluation.
    fn calls(&self) -> Vec<String> {
        let mut rows: Vec<_> = self.rows("CallSite").filter(|row| !row[1].contains("<init>")).collect();
        rows.sort_by_key(|row| row[4].parse::<u32>().unwrap());
        rows.iter().map(|row| format!("{} {}", row[3], row[1])).collect()
    }

    /// `kind name` for all that was not resolved.
    fn unresolved(&self) -> Vec<String> {
        self.select("Unresolved", &[1, 2])
    }

    #[track_caller]
    fn has(&self, relation: &str, row: &str) -> &Self {
        let rows: Vec<String> = self.rows(relation).map(|row| row.join(" ")).collect();
        assert!(rows.iter().any(|other| other == row), "{relation} lacks `{row}`: {rows:#?}");
        self
    }
}
