//! A JDK's `lib/modules`: an index, and then the resources. No offset in it is trusted.

use std::borrow::Cow;
use std::io::Read;

use flate2::read::ZlibDecoder;
use rustc_hash::FxHashMap;

const HEADER_BYTES: usize = 28;
const HASH_MULTIPLIER: u32 = 0x0100_0193;

/// The attributes of a resource, by their kinds. The first four are offsets of texts.
const MODULE: usize = 1;
const FOLDER: usize = 2;
const BASE: usize = 3;
const EXTENSION: usize = 4;
const OFFSET: usize = 5;
const COMPRESSED_SIZE: usize = 6;
const SIZE: usize = 7;

/// The header of a compressed resource, and where it has the name of its decompressor.
const COMPRESSION_HEADER_BYTES: usize = 29;
const DECOMPRESSOR_AT: usize = 20;

pub const DAMAGED: &str = "it is cut short or damaged";

type Resource = [u64; 32];

pub struct Image<'a> {
    /// It has the byte order of the machine that it is for.
    is_little_endian: bool,
    redirects: &'a [[u8; 4]],
    offsets: &'a [[u8; 4]],
    locations: &'a [u8],
    strings: &'a [u8],
    data: &'a [u8],
}

impl<'a> Image<'a> {
    /// Only finds its parts, which takes no time.
    pub fn of(mut data: &'a [u8]) -> Option<Self> {
        let is_little_endian = data.first() == Some(&0xda);
        let mut take = |length: usize| data.split_off(..length);
        let header = take(HEADER_BYTES)?.as_chunks().0;
        let [count, location_bytes, string_bytes] = [4, 5, 6].map(|at| word(header[at], is_little_endian) as usize);
        let [redirects, offsets] = [take(count.checked_mul(4)?)?, take(count * 4)?].map(|table| table.as_chunks().0);
        let (locations, strings) = (take(location_bytes)?, take(string_bytes)?);
        (count > 0).then_some(Self { is_little_endian, redirects, offsets, locations, strings, data })
    }

    fn text(&self, offset: u64) -> Option<&'a str> {
        std::ffi::CStr::from_bytes_until_nul(self.strings.get(offset as usize..)?).ok()?.to_str().ok()
    }

    fn resource(&self, index: usize) -> Option<Resource> {
        attributes(self.locations.get(word(*self.offsets.get(index)?, self.is_little_endian) as usize..)?)
    }

    fn stored(&self, resource: &Resource) -> Option<&'a [u8]> {
        let size = if resource[COMPRESSED_SIZE] == 0 { resource[SIZE] } else { resource[COMPRESSED_SIZE] };
        self.data.get(resource[OFFSET] as usize..)?.get(..size as usize)
    }

    fn is_class(&self, resource: &Resource) -> bool {
        self.strings.get(resource[EXTENSION] as usize..).is_some_and(|text| text.starts_with(b"class\0"))
    }

    /// The module of each package.
    pub fn modules_by_package(&self) -> Result<FxHashMap<Box<str>, Box<str>>, &'static str> {
        let mut folders = FxHashMap::default();
        for index in 0..self.offsets.len() {
            let (stored, resource) =
                self.resource(index).and_then(|it| Some((self.stored(&it)?, it))).ok_or(DAMAGED)?;
            if self.is_class(&resource) {
                let decompressor = || stored.get(DECOMPRESSOR_AT..)?.first_chunk().copied();
                let name = || self.text(word(decompressor()?, self.is_little_endian).into());
                if resource[COMPRESSED_SIZE] != 0 && name().ok_or(DAMAGED)? != "zip" {
                    return Err("jlink compressed it by sharing strings (--compress=1); give --jdk a whole JDK");
                }
                folders.entry(resource[FOLDER]).or_insert(resource[MODULE]);
            }
        }
        let named = |(folder, module)| Some((self.text(folder)?.replace('/', ".").into(), self.text(module)?.into()));
        folders.into_iter().filter(|it| self.text(it.0) != Some("")).map(named).collect::<Option<_>>().ok_or(DAMAGED)
    }

    /// The binary names of the classes in packages.
    pub fn names(&self) -> impl Iterator<Item = String> {
        let classes = (0..self.offsets.len()).filter_map(|index| self.resource(index)).filter(|it| self.is_class(it));
        let named = classes.filter_map(|it| self.text(it[FOLDER]).zip(self.text(it[BASE])));
        named.filter(|it| !it.0.is_empty()).map(|(folder, base)| format!("{}.{base}", folder.replace('/', ".")))
    }

    /// The class file of a binary name, or why it cannot be read. The index is a perfect hash table.
    pub fn class(&self, module: &str, class: &str) -> Option<Result<Cow<'a, [u8]>, String>> {
        let path = class.replace('.', "/");
        let slot = |seed: u32| {
            let bytes = ["/", module, "/", &path, ".class"].into_iter().flat_map(str::bytes);
            let hash = bytes.fold(seed, |hash, byte| hash.wrapping_mul(HASH_MULTIPLIER) ^ u32::from(byte));
            (hash & 0x7fff_ffff) as usize % self.redirects.len()
        };
        let redirect = word(self.redirects[slot(HASH_MULTIPLIER)], self.is_little_endian);
        let resource = self.resource(if (redirect as i32) < 0 { !redirect as usize } else { slot(redirect) })?;
        let (folder, base) = path.rsplit_once('/').unwrap_or(("", &path));
        let is_meant = [MODULE, FOLDER, BASE].map(|part| self.text(resource[part])) == [module, folder, base].map(Some);
        let stored = self.stored(&resource).filter(|_| is_meant && self.is_class(&resource))?;
        if resource[COMPRESSED_SIZE] == 0 {
            return Some(Ok(stored.into()));
        }
        let (mut bytes, limit) = (Vec::new(), resource[SIZE].min(super::archive::FILE_LIMIT_MIB << 20));
        let read = ZlibDecoder::new(stored.get(COMPRESSION_HEADER_BYTES..)?).take(limit).read_to_end(&mut bytes);
        Some(read.map(|_| bytes.into()).map_err(|error| error.to_string()))
    }
}

fn word(bytes: [u8; 4], is_little_endian: bool) -> u32 {
    if is_little_endian { u32::from_le_bytes(bytes) } else { u32::from_be_bytes(bytes) }
}

/// Each is a byte with its kind and its length, and then a number of that length. Kind 0 ends them.
fn attributes(mut bytes: &[u8]) -> Option<Resource> {
    let mut values = [0; 32];
    loop {
        let tag = usize::from(*bytes.split_off_first()?);
        if tag >> 3 == 0 {
            return Some(values);
        }
        values[tag >> 3] =
            bytes.split_off(..(tag & 7) + 1)?.iter().fold(0, |value, &byte| value << 8 | u64::from(byte));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_image_that_is_cut_anywhere_is_refused() {
        let strings = b"\0m\0a/b\0C\0class\0";
        let location = [1 << 3, 1, 2 << 3, 3, 3 << 3, 7, 4 << 3, 9, 5 << 3, 0, 7 << 3, 4, 0];
        let words = [0xcafe_dada, 1 << 16, 0, 1, 1, location.len() as u32, strings.len() as u32, u32::MAX, 0];
        let image = [&words.map(u32::to_le_bytes).concat()[..], &location, strings, b"data"].concat();
        let modules = |bytes| Image::of(bytes)?.modules_by_package().ok();
        assert_eq!(Vec::from_iter(modules(&image[..]).unwrap()), [("a.b".into(), "m".into())]);
        assert_eq!(Image::of(&image).unwrap().class("m", "a.b.C"), Some(Ok(b"data".into())));
        assert!((0..image.len()).all(|length| modules(&image[..length]).is_none()));
    }
}
