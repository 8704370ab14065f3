//! The regular expressions of `match`.

use regex::{Error, Regex, RegexBuilder};

/// Bounds on the compiled size, in bytes. The first that is enough tells about how much memory a pattern takes.
const SIZES: [usize; 6] = [8 << 10, 32 << 10, 128 << 10, 512 << 10, 2 << 20, 10 << 20];

/// An expression that matches whole texts only, and its size; or what is wrong with the pattern.
pub fn compile(pattern: &str) -> Result<(Regex, usize), String> {
    let cause = |error: Error| error.to_string().lines().last().unwrap_or_default().replacen("error: ", "", 1);
    // The pattern is read alone first, lest it close our bracket.
    if let Err(error @ Error::Syntax(_)) = RegexBuilder::new(pattern).size_limit(0).build() {
        return Err(cause(error));
    }
    let whole = format!("^(?:{pattern})$");
    for size in SIZES {
        match RegexBuilder::new(&whole).size_limit(size).build() {
            Err(Error::CompiledTooBig(_)) => {}
            built => return built.map(|regex| (regex, size)).map_err(cause),
        }
    }
    Err(format!("compiled, it is over the limit of {} MiB", SIZES[SIZES.len() - 1] >> 20))
}
