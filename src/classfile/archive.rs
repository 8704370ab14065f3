//! Jars, wars and zips: their classes, their sources and the jars inside them.

use std::collections::hash_map::Entry;
use std::fs::File;
use std::io::{Cursor, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use zip::{CompressionMethod, ZipArchive};

use super::manifest::Manifest;
use crate::files::has_extension;

/// The most that one class or source file may hold, in MiB.
pub const FILE_LIMIT_MIB: u64 = 64;
/// The most that the compressed jars inside one archive may expand to together, in MiB.
const NESTED_LIMIT_MIB: u64 = 1024;
/// The most that the classes and sources of one archive may expand to together, in MiB.
const TOTAL_LIMIT_MIB: u64 = 2048;
/// Beyond the size of one file, neither may be more than this many times the archive's own. Real ones stay below 10.
const EXPANSION_LIMIT: u64 = 50;
/// Jars are looked for inside this many archives: an ear, a war, a jar.
const NESTING_LIMIT: usize = 3;
const CLASS_ROOTS: [&str; 2] = ["BOOT-INF/classes/", "WEB-INF/classes/"];
const BOOT_LAUNCHER: &str = "org.springframework.boot.loader.";

/// A part of a mapped file or of an expanded entry.
#[derive(Clone)]
struct Bytes(Arc<dyn AsRef<[u8]> + Send + Sync>, Range<usize>);

impl AsRef<[u8]> for Bytes {
    fn as_ref(&self) -> &[u8] {
        &(*self.0).as_ref()[self.1.clone()]
    }
}

/// How many bytes may still be expanded.
struct Room {
    left: u64,
    refusal: String,
}

impl Room {
    fn take(&mut self, bytes: u64) -> Result<(), String> {
        self.left = self.left.checked_sub(bytes).ok_or_else(|| self.refusal.clone())?;
        Ok(())
    }
}

/// Errors are sentences about "it", for a message that names the archive.
pub struct Archive {
    /// Its path; `outer.jar!/lib/inner.jar` inside another.
    pub name: String,
    location: PathBuf,
    bytes: Bytes,
    zip: ZipArchive<Cursor<Bytes>>,
    manifest: Manifest,
    /// By binary name: the entry, and the Java release that it is for.
    classes: FxHashMap<Box<str>, (u32, u32)>,
}

impl Archive {
    /// Of the versions in a multi-release jar, the newest that is not above `release` counts.
    pub fn open(path: &Path, release: u32) -> Result<Self, String> {
        let map = map(path)?;
        let whole = 0..map.len();
        Self::new(path.display().to_string(), path.to_owned(), Bytes(Arc::new(map), whole), release)
    }

    fn new(name: String, location: PathBuf, bytes: Bytes, release: u32) -> Result<Self, String> {
        let zip = ZipArchive::new(Cursor::new(bytes.clone()))
            .map_err(|error| format!("it is not a readable archive ({error})"))?;
        let mut archive =
            Self { name, location, bytes, zip, manifest: Manifest::default(), classes: FxHashMap::default() };
        let manifest = archive.entry_at("META-INF/MANIFEST.MF").and_then(|entry| archive.read(entry).ok());
        archive.manifest = Manifest::parse(&manifest.unwrap_or_default());
        let is_multi_release = archive.manifest.get("Multi-Release").is_some_and(|it| it.eq_ignore_ascii_case("true"));
        let roots = archive.class_roots();
        let mut classes = FxHashMap::<Box<str>, (u32, u32)>::default();
        for (entry, path) in archive.entries() {
            let Some((class, version)) = class_at(&path, &roots) else { continue };
            if version == 0 || is_multi_release && version <= release {
                match classes.entry(class.replace('/', ".").into()) {
                    Entry::Occupied(known) if known.get().1 >= version => {}
                    slot => drop(slot.insert_entry((entry as u32, version))),
                }
            }
        }
        archive.classes = classes;
        Ok(archive)
    }

    /// The folders in it, other than the top, where packages start.
    fn class_roots(&self) -> Vec<String> {
        let declared = self.manifest.get("Spring-Boot-Classes").map(|root| format!("{}/", root.trim_matches('/')));
        declared.into_iter().chain(CLASS_ROOTS.map(str::to_owned)).collect()
    }

    /// Its path, as if the archives around it were folders.
    pub fn location(&self) -> PathBuf {
        self.location.clone()
    }

    /// Whether there is a file or folder at `location` inside it.
    pub fn has_location(&self, location: &Path) -> bool {
        self.entries().any(|(_, path)| self.location.join(&*path).starts_with(location))
    }

    /// The locations that its manifest puts on the class path.
    pub fn class_path(&self) -> Vec<PathBuf> {
        self.manifest.class_path(&self.location)
    }

    pub fn is_ear(&self) -> bool {
        has_extension(&self.location, "ear")
    }

    /// The list of its entries, which has a checksum of each.
    pub fn directory(&self) -> &[u8] {
        self.bytes.as_ref().get(self.zip.central_directory_start() as usize..).unwrap_or_default()
    }

    /// The numbers and paths of all entries.
    pub fn entries(&self) -> impl Iterator<Item = (usize, std::borrow::Cow<'_, str>)> {
        self.zip.file_names().enumerate().filter_map(|(entry, name)| Some((entry, name.ok()?)))
    }

    /// Binary names and entry numbers, in no order; `module-info` is among them.
    pub fn classes(&self) -> impl Iterator<Item = (&str, usize)> {
        self.classes.iter().map(|(name, &(entry, _))| (&**name, entry as usize))
    }

    /// The same, less the launcher that Spring Boot copies to the top of an executable archive.
    pub fn own_classes(&self) -> impl Iterator<Item = (&str, usize)> {
        let roots = self.class_roots();
        let is_in_root = |(_, path): &(usize, std::borrow::Cow<str>)| roots.iter().any(|root| path.starts_with(root));
        let in_roots: FxHashSet<usize> = self.entries().filter(is_in_root).map(|(entry, _)| entry).collect();
        let is_launched = self.manifest.get("Start-Class").is_some()
            || self.manifest.get("Main-Class").is_some_and(|class| class.starts_with(BOOT_LAUNCHER));
        // Up to Spring Boot 1.3, the application is at the top too.
        self.classes().filter(move |(class, entry)| match in_roots.is_empty() {
            true => !(is_launched && class.starts_with(BOOT_LAUNCHER)),
            false => in_roots.contains(entry) || !(is_launched || class.starts_with(BOOT_LAUNCHER)),
        })
    }

    pub fn entry_at(&self, path: &str) -> Option<usize> {
        self.zip.index_for_name(path)
    }

    pub fn entry_of(&self, class: &str) -> Option<usize> {
        self.classes.get(class).map(|&(entry, _)| entry as usize)
    }

    pub fn read(&self, entry: usize) -> Result<Vec<u8>, String> {
        self.expand(entry, FILE_LIMIT_MIB)
    }

    /// Refuses to have all of `entries` read if they are too large together.
    pub fn check_total(&self, entries: impl Iterator<Item = usize>) -> Result<(), String> {
        let mut zip = self.zip.clone();
        let sizes = entries.filter_map(|entry| Some(zip.by_index_raw(entry).ok()?.size()));
        self.room(TOTAL_LIMIT_MIB, "it").take(sizes.filter(|&size| size <= FILE_LIMIT_MIB << 20).sum())
    }

    fn room(&self, limit_mib: u64, subject: &str) -> Room {
        let by_size = (self.bytes.1.len() as u64 * EXPANSION_LIMIT).max(FILE_LIMIT_MIB << 20);
        let limit = if by_size < limit_mib << 20 {
            format!("{EXPANSION_LIMIT} times its size")
        } else {
            format!("{limit_mib} MiB")
        };
        Room {
            left: by_size.min(limit_mib << 20),
            refusal: format!("{subject} expands to more than the limit of {limit}"),
        }
    }

    fn expand(&self, entry: usize, limit_mib: u64) -> Result<Vec<u8>, String> {
        let mut zip = self.zip.clone();
        let file = zip.by_index(entry).map_err(|error| error.to_string())?;
        let size = file.size();
        if size > limit_mib << 20 {
            return Err(format!("it expands to more than the limit of {limit_mib} MiB"));
        }
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(size as usize + 1).map_err(|_| "there is not enough memory to expand it")?;
        file.take(size + 1).read_to_end(&mut bytes).map_err(|error| error.to_string())?;
        if bytes.len() as u64 > size {
            return Err("it is larger than its archive says".to_owned());
        }
        Ok(bytes)
    }

    /// The jars inside it at any depth (Spring Boot's, a war's), and the names of those that could
    /// not be opened with the cause.
    pub fn nested(&self, release: u32) -> Vec<Result<Self, (String, String)>> {
        let mut found = Vec::new();
        self.collect_nested(release, 1, &mut self.room(NESTED_LIMIT_MIB, "its archive"), &mut found);
        found
    }

    fn collect_nested(
        &self,
        release: u32,
        depth: usize,
        room: &mut Room,
        found: &mut Vec<Result<Self, (String, String)>>,
    ) {
        let endings = if self.is_ear() { &[".jar", ".war", ".rar"][..] } else { &[".jar", ".war"] };
        for (entry, path) in self.entries().filter(|(_, path)| endings.iter().any(|ending| path.ends_with(ending))) {
            let name = format!("{}!/{path}", self.name);
            let bytes = if depth < NESTING_LIMIT {
                self.nested_bytes(entry, room)
            } else {
                Err(format!("archives are nested deeper than the limit of {NESTING_LIMIT}"))
            };
            match bytes.and_then(|bytes| {
                Self::new(name.clone(), self.location.join(path.trim_start_matches('/')), bytes, release)
            }) {
                Ok(inner) => {
                    inner.collect_nested(release, depth + 1, room, found);
                    found.push(Ok(inner));
                }
                Err(cause) => found.push(Err((name, cause))),
            }
        }
    }

    fn nested_bytes(&self, entry: usize, room: &mut Room) -> Result<Bytes, String> {
        let mut zip = self.zip.clone();
        let file = zip.by_index_raw(entry).map_err(|error| error.to_string())?;
        room.take(file.size())?;
        if let Some(start) = file.data_start().filter(|_| file.compression() == CompressionMethod::Stored) {
            let start = self.bytes.1.start.saturating_add(start as usize);
            let end = start.checked_add(file.size() as usize).filter(|&end| end <= self.bytes.1.end);
            return Ok(Bytes(self.bytes.0.clone(), start..end.ok_or("it is cut short")?));
        }
        let bytes = self.expand(entry, NESTED_LIMIT_MIB)?;
        let whole = 0..bytes.len();
        Ok(Bytes(Arc::new(bytes), whole))
    }
}

pub fn map(path: &Path) -> Result<memmap2::Mmap, String> {
    if !path.is_file() {
        return Err("it is not a regular file".to_owned());
    }
    // SAFETY: the bytes are only read, and every offset into them is checked. Like the JVM, we
    // count on the file not being cut short while it is open.
    File::open(path).and_then(|file| unsafe { memmap2::Mmap::map(&file) }).map_err(|error| error.to_string())
}

/// The class that an entry holds, with slashes, and the release that it is for (0 for any).
fn class_at<'p>(path: &'p str, roots: &[String]) -> Option<(&'p str, u32)> {
    let path = path.strip_suffix(".class")?;
    let path = roots.iter().find_map(|root| path.strip_prefix(root)).unwrap_or(path);
    let Some(versioned) = path.strip_prefix("META-INF/") else { return Some((path, 0)) };
    let (version, class) = versioned.strip_prefix("versions/")?.split_once('/')?;
    Some((class, version.parse().ok()?))
}

/// The jars directly in a folder, sorted.
pub fn jars_in(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    entries.filter(|path| has_extension(path, "jar")).sorted().collect()
}
