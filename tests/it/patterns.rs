//! The built-in patterns, their fixtures, and the commands that show and test them.

mod commands;
mod directives;
mod fixtures;
mod listing;
mod rewrites;

pub fn trials() -> Vec<libtest_mimic::Trial> {
    [commands::trials(), directives::trials(), fixtures::trials(), rewrites::trials(), listing::trials()]
        .into_iter()
        .flatten()
        .collect()
}
