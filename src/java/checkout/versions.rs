//! The order of versions, and the ranges of Maven and Gradle.

use std::cmp::Ordering;

pattern!(PART, "[0-9]+|[a-z]+");
pattern!(INTERVAL, r"([\[(\]])([^,\[\]()]*)(?:,([^,\[\]()]*))?([\])\[])");

/// Numbers count as numbers, and `1-rc1` comes before `1`, which is the same as `1.0.Final`.
pub fn compare(left: &str, right: &str) -> Ordering {
    const RELEASE: (u8, u64) = (5, 0);
    let parts = |version: &str| -> Vec<(u8, u64)> {
        let rank = |part: &str| match (part, part.parse()) {
            ("ga" | "final" | "release", _) | (_, Ok(0)) => RELEASE,
            (_, Ok(number)) => (7, number),
            ("alpha" | "a", _) => (0, 0),
            ("beta" | "b", _) => (1, 0),
            ("milestone" | "m", _) => (2, 0),
            ("rc" | "cr", _) => (3, 0),
            ("snapshot", _) => (4, 0),
            _ => (6, 0),
        };
        PART.find_iter(&version.to_lowercase()).map(|part| rank(part.as_str())).collect()
    };
    let (mut left, mut right) = (parts(left), parts(right));
    let length = left.len().max(right.len());
    left.resize(length, RELEASE);
    right.resize(length, RELEASE);
    left.cmp(&right)
}

pub fn is_range(version: &str) -> bool {
    version.starts_with(['[', '(', ']']) || version.ends_with('+') || is_latest(version)
}

fn is_latest(range: &str) -> bool {
    matches!(range, "LATEST" | "RELEASE" | "latest.release" | "latest.integration")
}

/// `range` is the like of `[1,2)`, `(,1],[3,)`, `1.+` or `latest.release`.
pub fn is_in(version: &str, range: &str) -> bool {
    if let Some(prefix) = range.strip_suffix('+') {
        return version.starts_with(prefix);
    }
    if is_latest(range) {
        return !(range.to_lowercase().ends_with("release") && version.ends_with("-SNAPSHOT"));
    }
    let keeps = |bound: &str, side: Ordering, is_inclusive: bool| {
        let order = compare(version, bound);
        bound.trim().is_empty() || order == side || is_inclusive && order.is_eq()
    };
    INTERVAL.captures_iter(range).any(|interval| {
        let upper = interval.get(3).map_or(&interval[2], |upper| upper.as_str());
        keeps(&interval[2], Ordering::Greater, &interval[1] == "[") && keeps(upper, Ordering::Less, &interval[4] == "]")
    })
}
