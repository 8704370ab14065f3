//! The folder that `export` writes: a CSV file for each relation, and a manifest.

use std::io;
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
    /// Set while the tables are put in place, so that a mix of old and new ones does not load.
    #[serde(default, rename = "unfinished", skip_serializing_if = "std::ops::Not::not")]
    is_unfinished: bool,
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

/// Replaces an earlier export only once every table is written, and no file that an export did not write.
pub fn write(folder: &Path, tables: &[(&str, Table)]) -> Result<()> {
    let (manifest_path, path_of) = (folder.join(MANIFEST), |name: &str| folder.join(format!("{name}.csv")));
    let foreign = |path: &Path| {
        Diagnostic::io(
            "export to",
            folder,
            format!("no export wrote its {}", path.file_name().unwrap_or_default().display()),
        )
        .help("name a new or an empty folder")
    };
    let mut earlier = Vec::new();
    if manifest_path.exists() {
        let manifest = read_manifest(&manifest_path).ok().filter(|manifest| manifest.format == FORMAT);
        earlier = manifest.ok_or_else(|| foreign(&manifest_path))?.relations;
        files::check_writable(&manifest_path)?;
    }
    for (name, _) in tables.iter().filter(|(name, _)| path_of(name).exists()) {
        if earlier.iter().all(|listed| listed.name != *name) {
            return Err(foreign(&path_of(name)));
        }
        files::check_writable(&path_of(name))?;
    }
    let attempt = || -> io::Result<()> {
        let drafts = files::Drafts::open(folder)?;
        let written = tables.par_iter().map(|(name, table)| {
            let table = table.sorted();
            let columns = table.columns().iter().map(|column| column.name.clone()).collect();
            let listed = Listed { name: name.to_string(), columns, rows: table.len() };
            Ok((drafts.write(|out| sheet::write_table(out, &table))?, listed))
        });
        let (written, relations): (Vec<_>, _) = written.collect::<io::Result<_>>()?;
        let mut manifest = Manifest { format: FORMAT.into(), version: VERSION, is_unfinished: true, relations };
        let store = |manifest: &Manifest| -> io::Result<()> {
            let text = serde_json::to_string_pretty(manifest)? + "\n";
            Ok(drafts.write(|out| out.write_all(text.as_bytes()))?.persist(&manifest_path)?)
        };
        store(&manifest)?;
        written.into_iter().zip(tables).try_for_each(|(draft, (name, _))| draft.persist(path_of(name)))?;
        manifest.is_unfinished = false;
        store(&manifest)
    };
    attempt().map_err(|error| Diagnostic::io("export to", folder, error))
}

pub fn read(folder: &Path, progress: &dyn Progress) -> Result<Export> {
    let manifest = read_manifest(&folder.join(MANIFEST))?;
    if manifest.is_unfinished {
        return Err(Diagnostic::io("read", folder, "its export was interrupted").help("export the facts again"));
    }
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
