//! The gate that `init` proposes: what holds in the code today, written as a `rolecall.toml`.

mod layers;

use std::fmt::Write;

use itertools::Itertools;
pub use layers::{Layer, layers};
use toml::Value;

use super::Baseline;
use crate::facts::names::short_name;
use crate::order::Ordered;
use crate::patterns::Instance;

/// The checks of the library that a project gets if it passes them.
pub const USUAL_CHECKS: [&str; 4] = ["empty-catch", "field-injection", "generic-exceptions", "standard-streams"];
/// In percent.
const SURE: i32 = 70;
const MOST_CHARTS: usize = 5;
/// A chart of more classes would fail with changes that have nothing to do with the pattern.
const MOST_CLASSES: usize = 12;
const LINE_WIDTH: usize = 100;

#[derive(Default)]
pub struct Proposal {
    /// From the top down.
    pub layers: Vec<Layer>,
    /// The path of each, and its text.
    pub charts: Vec<(String, String)>,
    /// Each of the usual checks, with the number of its violations.
    pub checks: Vec<(String, usize)>,
    /// The files that could not be read in full.
    pub unreadable: Vec<String>,
    /// The number of packages in each tangle.
    pub tangles: Vec<usize>,
    pub has_only_tests: bool,
    pub baseline: Baseline,
}

/// The instances that are worth a chart, the surest first, and one at most of each pattern.
pub fn surest(instances: &[Instance]) -> Vec<&Instance> {
    let size = |instance: &Instance| instance.cast().map(|(_, player)| player.class()).unique().count();
    let is_named = |instance: &Instance| {
        instance.anchors().all(|it| !it.class().split('$').any(|it| it.starts_with(char::is_numeric)))
    };
    let sure = instances.iter().filter(|it| it.confidence().hundredths() >= SURE && is_named(it));
    let sure = sure.filter(|it| size(it) <= MOST_CLASSES);
    let ranked = sure.ordered_by_key(|it| (std::cmp::Reverse((it.confidence(), size(it))), &it.id));
    let ranked = ranked.into_iter().unique_by(|it| it.anchors().next().map(|anchor| anchor.element));
    ranked.unique_by(|it| &it.pattern).take(MOST_CHARTS).collect()
}

/// Such as `charts/composite-bundle.chart`.
pub fn chart_path(instance: &Instance) -> String {
    let class = instance.anchors().next().map(|anchor| short_name(anchor.class())).unwrap_or_default();
    let mut name = instance.pattern.clone();
    for (before, letter) in
        std::iter::once(' ').chain(class.chars()).tuple_windows().filter(|it: &(_, char)| it.1.is_alphanumeric())
    {
        name.extend((!before.is_alphanumeric() || before.is_lowercase() && letter.is_uppercase()).then_some('-'));
        name.extend(letter.to_lowercase());
    }
    format!("charts/{name}.chart")
}

fn list<'a>(key: &str, items: impl IntoIterator<Item = &'a String>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| Value::from(&**item).to_string()).collect();
    let line = format!("{key} = [{}]\n", items.join(", "));
    if line.len() <= LINE_WIDTH { line } else { format!("{key} = [\n    {},\n]\n", items.join(",\n    ")) }
}

impl Proposal {
    pub fn text(&self) -> String {
        let mut text = String::from(
            "# What `rolecall check` enforces. Paths start from the folder of this file.\n\
             # `rolecall init` proposed what holds in the code today. Keep what you mean, and delete the rest.\n\
             version = 1\nsources = [\".\"]\n",
        );
        if self.has_only_tests {
            text += "include-tests = true\n";
        }
        if !self.unreadable.is_empty() {
            text += "\n# These files could not be read in full, so no check sees all that is in them.\n";
            text += &list("allow-unreadable", &self.unreadable.iter().map(|file| globset::escape(file)).collect_vec());
        }
        if !self.charts.is_empty() {
            text += "\n# The surest design patterns in the code. A chart fails when a change breaks its pattern.\n";
            text += &list("charts", self.charts.iter().map(|(path, _)| path));
        }
        text += "\n# Checks from the library; `rolecall rules list` shows them all.\n[checks]\n";
        for (name, violations) in self.checks.iter().ordered_by_key(|(_, violations)| *violations > 0) {
            let _ = match violations {
                0 => writeln!(text, "{name} = \"error\""),
                1 => writeln!(text, "# {name} = \"warning\"  # 1 violation today"),
                _ => writeln!(text, "# {name} = \"warning\"  # {violations} violations today"),
            };
        }
        text += "\n# No package may depend on itself through others.\n";
        let _ = match &self.tangles[..] {
            [] => Ok(()),
            [only] => {
                writeln!(text, "# The baseline freezes today's tangle of {only} packages: it may shrink, and not grow.")
            }
            all => writeln!(
                text,
                "# The baseline freezes today's {} tangles, the largest of {} packages: they may shrink, and not grow.",
                all.len(),
                all.iter().max().unwrap_or(&0)
            ),
        };
        text += "[[cycles]]\n";
        for (index, Layer { name, patterns, remark }) in self.layers.iter().enumerate() {
            text += if index == 0 { "\n# A layer may use those after it, and none before it.\n" } else { "\n" };
            let remark = remark.map(|remark| format!("  # {remark}")).unwrap_or_default();
            let _ = write!(text, "[[layer]]{remark}\nname = {}\n{}", Value::from(&**name), list("classes", patterns));
        }
        text
    }
}
