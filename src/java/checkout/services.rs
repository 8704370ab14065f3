//! The files in `META-INF/services`, as `java.util.ServiceLoader` reads them.

use crate::files;
use crate::symbol::Symbol;

/// The service of the file at `path`, with each of its providers.
pub fn providers(path: &str, bytes: &[u8]) -> Vec<[Symbol; 2]> {
    let text = files::decode(bytes, None).unwrap_or_default();
    let names = text.split(['\n', '\r']).filter_map(|line| line.split('#').next()).map(str::trim);
    let is_class = |name: &&str| !name.is_empty() && name.chars().all(|it| it.is_alphanumeric() || "._$".contains(it));
    let service = path.rsplit('/').next().filter(is_class);
    names.filter(is_class).filter_map(|provider| Some([service?, provider].map(Symbol::intern))).collect()
}
