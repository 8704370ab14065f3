//! The folder that `export` writes: a CSV file for each relation, and a manifest.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{CellType, Facts, RELATIONS, sheet};
use crate::diagnostic::{Diagnostic, Result};
use crate::files;
use crate::progress::Progress;
use crate::relation::Table;

const MANIFEST: &str = "manifest.json";
const FORMAT: &str = "rolecall-facts";
const VERSION: u32 = 1;
/// Nodes index arrays. Deleted rows leave gaps in their numbers, but none this wide: all of the JDK has fewer.
const NODE_GAP_LIMIT: usize = 50_000_000;

#[derive(Serialize, Deserialize)]
struct Manifest {
    format: String,
    version: u32,
    relations: Vec<Listed>,
}

#[derive(Serialize, Deserialize)]
struct Listed {
    name: String,
    columns: Vec<String>,
    rows: usize,
}

pub struct Export {
    pub facts: Facts,
    /// Relations of the schema that the folder does not have. They are not empty, but unknown.
    pub lacks: Vec<&'static str>,
}

/// Other tools write a `manifest.json` too. One that is too damaged to tell still has its tables beside it.
pub fn is_export(folder: &Path) -> bool {
    let manifest = files::read_source(&folder.join(MANIFEST));
    manifest.is_ok_and(|manifest| manifest.text.contains(FORMAT) || folder.join("Class.csv").is_file())
}

/// Replaces an earlier export only once every table is written.
pub fn write(folder: &Path, tables: &[(&str, Table)]) -> Result<()> {
    if folder.join(MANIFEST).exists() && !is_export(folder) {
        let cause = format!("its {MANIFEST} is another tool's");
        return Err(Diagnostic::io("export to", folder, cause).help("name a new or an empty folder"));
    }
    let attempt = || -> io::Result<()> {
        fs::create_dir_all(folder)?;
        let drafts = tempfile::Builder::new().prefix(".rolecall-").tempdir_in(folder)?;
        let relations = tables.par_iter().map(|(name, table)| {
            let table = table.sorted();
            let mut out = BufWriter::with_capacity(1 << 16, File::create(drafts.path().join(format!("{name}.csv")))?);
            sheet::write_table(&mut out, &table)?;
            out.flush()?;
            let columns = table.columns().iter().map(|column| column.name.clone()).collect();
            Ok(Listed { name: name.to_string(), columns, rows: table.len() })
        });
        let relations = relations.collect::<io::Result<_>>()?;
        let manifest = Manifest { format: FORMAT.into(), version: VERSION, relations };
        fs::write(drafts.path().join(MANIFEST), serde_json::to_string_pretty(&manifest)? + "\n")?;
        // With no manifest, a mix of old and new tables does not load.
        if folder.join(MANIFEST).exists() {
            fs::remove_file(folder.join(MANIFEST))?;
        }
        let mut files = tables.iter().map(|(name, _)| format!("{name}.csv")).chain([MANIFEST.to_owned()]);
        files.try_for_each(|file| fs::rename(drafts.path().join(&file), folder.join(&file)))
    };
    attempt().map_err(|error| Diagnostic::io("export to", folder, error))
}

pub fn read(folder: &Path, progress: &dyn Progress) -> Result<Export> {
    let manifest = read_manifest(&folder.join(MANIFEST))?;
    progress.stage("reading tables", RELATIONS.len());
    let tables = RELATIONS.par_iter().map(|layout| {
        progress.step();
        let path = folder.join(format!("{}.csv", layout.name));
        let listed = manifest.relations.iter().find(|listed| listed.name == layout.name).filter(|_| path.exists());
        listed.map(|listed| Ok((sheet::read_table(&path, layout.columns())?, listed.rows, path))).transpose()
    });
    let tables: Vec<Result<_>> = tables.collect();
    let node_limit = NODE_GAP_LIMIT + tables.iter().flatten().flatten().map(|(table, ..)| table.len()).sum::<usize>();
    let mut export = Export { facts: Facts::default(), lacks: Vec::new() };
    for ((layout, cells), table) in RELATIONS.iter().zip(&mut export.facts.tables).zip(tables) {
        let Some((table, listed_rows, path)) = table? else {
            export.lacks.push(layout.name);
            continue;
        };
        if table.len() != listed_rows {
            let message = format!("{} has {} rows, and was exported with {listed_rows}", path.display(), table.len());
            progress.warn(Diagnostic::warning("edited-table", message));
        }
        *cells = table.into_cells();
        let nodes = cells.iter().zip(layout.cells.iter().cycle()).filter(|(_, cell)| **cell == CellType::Node);
        if let Some(last) = nodes.map(|(&node, _)| node).max() {
            if last as usize > node_limit {
                let cause = format!("{} is no site, value or block: those are numbered from 0", last as i32);
                return Err(Diagnostic::io("read", &path, cause));
            }
            export.facts.node_count = export.facts.node_count.max(last + 1);
        }
    }
    Ok(export)
}

fn read_manifest(path: &Path) -> Result<Manifest> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    let text = &files::read_source(path)?.text;
    let unreadable = |error: serde_json::Error| Diagnostic::io("read", path, error);
    let Versioned { version } = serde_json::from_str(text).map_err(unreadable)?;
    if version != VERSION {
        let cause = format!("it has format version {version}, and this release reads version {VERSION}");
        return Err(Diagnostic::io("read", path, cause).help("upgrade rolecall, or export the facts again"));
    }
    serde_json::from_str(text).map_err(unreadable)
}
