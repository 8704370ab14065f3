//! The index of a JDK's `lib/modules`. `jimage-rs` trusts every offset in it, so they are checked here first.

use rustc_hash::FxHashMap;

const HEADER_BYTES: usize = 28;

/// The attributes of a resource, by their kinds.
const MODULE: usize = 1;
const FOLDER: usize = 2;
const EXTENSION: usize = 4;
const OFFSET: usize = 5;
const COMPRESSED_SIZE: usize = 6;
const SIZE: usize = 7;

/// Where the header of a compressed resource has the name of its decompressor.
const DECOMPRESSOR_AT: usize = 20;

type Modules = FxHashMap<Box<str>, Box<str>>;

/// The module of each package.
pub fn modules_by_package(image: &[u8]) -> Result<Modules, &'static str> {
    read_index(image).unwrap_or(Err("it is cut short or damaged"))
}

/// None if anything that the index points to lies outside the file.
fn read_index(image: &[u8]) -> Option<Result<Modules, &'static str>> {
    // The image has the byte order of the machine that it is for.
    let is_little_endian = image.first() == Some(&0xda);
    let word = |&bytes: &[u8; 4]| if is_little_endian { u32::from_le_bytes(bytes) } else { u32::from_be_bytes(bytes) };
    let mut rest = image;
    let mut take = |length: usize| rest.split_off(..length);
    let header = take(HEADER_BYTES)?.as_chunks().0;
    let [count, location_bytes, string_bytes] = [4, 5, 6].map(|index| word(&header[index]) as usize);
    let [redirects, offsets] = [take(count.checked_mul(4)?)?, take(count * 4)?].map(|table| table.as_chunks().0);
    let (locations, strings) = (take(location_bytes)?, take(string_bytes)?);
    let is_stray = |redirect: i32| redirect < 0 && redirect.unsigned_abs() as usize > count;
    if count == 0 || redirects.iter().any(|redirect| is_stray(word(redirect) as i32)) {
        return None;
    }

    let text = |offset: u64| std::ffi::CStr::from_bytes_until_nul(strings.get(offset as usize..)?).ok()?.to_str().ok();
    let mut folders = FxHashMap::default();
    for offset in offsets {
        let resource = attributes(locations.get(word(offset) as usize..)?)?;
        let size = if resource[COMPRESSED_SIZE] == 0 { resource[SIZE] } else { resource[COMPRESSED_SIZE] };
        let has_names = resource[MODULE..=EXTENSION].iter().all(|&name| name < strings.len() as u64);
        if !has_names || resource[OFFSET].checked_add(size)? > rest.len() as u64 {
            return None;
        }
        if strings[resource[EXTENSION] as usize..].starts_with(b"class\0") {
            if resource[COMPRESSED_SIZE] != 0 {
                let decompressor = rest.get(resource[OFFSET] as usize + DECOMPRESSOR_AT..)?.first_chunk()?;
                if text(word(decompressor).into())? != "zip" {
                    return Some(Err("jlink compressed it by sharing strings (--compress=1); give --jdk a whole JDK"));
                }
            }
            folders.entry(resource[FOLDER]).or_insert(resource[MODULE]);
        }
    }
    let mut modules = FxHashMap::default();
    for (folder, module) in folders {
        let package = text(folder)?.replace('/', ".");
        if !package.is_empty() {
            modules.insert(package.into(), text(module)?.into());
        }
    }
    Some(Ok(modules))
}

/// Each is a byte with its kind and its length, and then a number of that length. Kind 0 ends them.
fn attributes(mut bytes: &[u8]) -> Option<[u64; 32]> {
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
        assert_eq!(Vec::from_iter(modules_by_package(&image).unwrap()), [("a.b".into(), "m".into())]);
        assert!((0..image.len()).all(|length| modules_by_package(&image[..length]).is_err()));
    }
}
