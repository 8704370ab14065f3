//! Where the shapes of a chart stand. The places are comments of the form `//@ composite = 120, 80`, so they mean
//! nothing to a verdict.

use std::collections::BTreeMap;

const MARK: &str = "//@ ";

/// The centres of shapes, by the names of their variables.
pub type Layout = BTreeMap<String, [i32; 2]>;

fn entry(line: &str) -> Option<(String, [i32; 2])> {
    let (name, place) = line.strip_prefix(MARK)?.rsplit_once('=')?;
    let (x, y) = place.split_once(',')?;
    Some((name.trim().into(), [x.trim().parse().ok()?, y.trim().parse().ok()?]))
}

pub fn read(text: &str) -> Layout {
    text.lines().filter_map(entry).collect()
}

/// `text` with `layout` at its end, in the place of the one that it had.
pub fn write(text: &str, layout: &Layout) -> String {
    if read(text) == *layout {
        return text.into();
    }
    let kept: String = text.split_inclusive('\n').filter(|line| entry(line).is_none()).collect();
    let lines: String = layout.iter().map(|(name, [x, y])| format!("{MARK}{name} = {x}, {y}\n")).collect();
    let parts = [kept.trim_end(), lines.trim_end()].into_iter().filter(|part| !part.is_empty());
    parts.map(|part| format!("{part}\n")).collect::<Vec<_>>().join("\n")
}
