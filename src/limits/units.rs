//! Times and sizes, as flags spell them.

use std::time::Duration;

use bytesize::ByteSize;

/// The number that `text` starts with, and the unit after it.
fn split(text: &str) -> (&str, &str) {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    (number.trim(), unit)
}

/// A time above zero; a bare number is seconds.
pub fn duration(text: &str) -> Result<Duration, String> {
    let seconds_in = |text: &str| Some(humantime::parse_duration(&text.to_lowercase()).ok()?.as_secs_f64());
    let (number, unit) = split(text);
    // `humantime` refuses some fractions, such as `.5m` and `0.001h`.
    let scaled = || Some(number.parse::<f64>().ok()? * seconds_in(&format!("1{unit}"))?);
    let seconds = if unit.is_empty() { number.parse().ok() } else { seconds_in(text).or_else(scaled) };
    let seconds = seconds.filter(|&seconds| seconds > 0.0).ok_or("expected a time such as 30, 500ms, 2m or 1h")?;
    // The bound keeps a deadline within what the clock can hold.
    Ok(Duration::from_secs_f64(seconds.min(u32::MAX.into())))
}

/// A number of bytes above zero. A bare number is MiB, and every unit is binary, as for `java -Xmx`.
pub fn size(text: &str) -> Result<usize, String> {
    let (number, unit) = split(text);
    let unit = if unit.is_empty() { "m".into() } else { unit.to_lowercase() };
    let prefix = unit.strip_suffix("ib").or(unit.strip_suffix('b')).unwrap_or(&unit);
    let bytes = number.parse().ok().filter(|&number: &f64| number > 0.0).zip(format!("1{prefix}iB").parse().ok());
    bytes
        .map(|(number, ByteSize(unit))| (number * unit as f64) as usize)
        .ok_or("expected a size such as 512M or 4G".into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_keeps_its_meaning() {
        let times = ["30", "0.5", "500ms", "2M", ".5min", "0.001h", "2 s", "2h30m", "0", "-1", "2x", ""];
        let milliseconds = times.map(|text| duration(text).map_or(0, |time| time.as_millis()));
        assert_eq!(milliseconds, [30_000, 500, 500, 120_000, 30_000, 3600, 2000, 9_000_000, 0, 0, 0, 0]);
        let sizes = ["2", "1k", "1KB", "512M", "1.5 GiB", "0", "-1g", "1x", "1b"];
        assert_eq!(sizes.map(|text| size(text).unwrap_or(0) >> 10), [2048, 1, 1, 512 << 10, 3 << 19, 0, 0, 0, 0]);
    }
}
