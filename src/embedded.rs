//! The files under `rules/`, `jvm/` and `web/`, which the binary carries.

/// Paths from the project's root, with `/`, and their texts; sorted by path.
static FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/embedded.rs"));

/// The files below `folder`, such as `rules/patterns/`, by their whole paths.
pub fn under(folder: &str) -> impl Iterator<Item = (&'static str, &'static str)> {
    FILES.iter().copied().filter(move |(path, _)| path.starts_with(folder))
}

/// The files of `folder` that have this ending, by their names without it.
pub fn by_name(folder: &'static str, ending: &'static str) -> impl Iterator<Item = (&'static str, &'static str)> {
    under(folder).filter_map(move |(path, text)| Some((path[folder.len()..].strip_suffix(ending)?, text)))
}
