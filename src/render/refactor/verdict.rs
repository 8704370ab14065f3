//! The verdict on one refactoring.

use serde_json::json;

use crate::facts::names::top_level;
use crate::refactor::check::{Comparison, ErrorGroup, Failure, Reach, Verdict};
use crate::render::table::Grid;
use crate::render::{Format, Style, count, printable, short_name};
use crate::symbol::Symbol;
use crate::versions::{MethodRelation, Rebinding, is_numbered};

const LISTED: usize = 8;
const COMPILE_ERROR: &str = "a new compile error";

fn short(name: Symbol) -> String {
    short_name(name.as_str())
}

/// CSV has a row for each finding.
pub fn verdict(verdict: &Verdict, format: Format, style: Style) -> String {
    let (word, categories, findings) = match verdict {
        Verdict::DoesNotCompile(groups) => ("unsafe", vec![COMPILE_ERROR], errors(groups)),
        Verdict::Compared(comparison) => match &comparison.failure {
            Some(failure) => {
                ("unsafe", failure.categories.iter().map(|it| &*it.name).collect(), differences(comparison))
            }
            None if comparison.is_inconclusive() => ("inconclusive", Vec::new(), differences(comparison)),
            None => ("no-difference", Vec::new(), differences(comparison)),
        },
    };
    match format {
        Format::Json => {
            let mut document = match verdict {
                Verdict::DoesNotCompile(groups) => json!({"compile_errors": groups}),
                Verdict::Compared(comparison) => as_json(comparison),
            };
            (document["verdict"], document["categories"]) = (word.into(), categories.into());
            format!("{document:#}")
        }
        Format::Csv => {
            let mut grid = Grid::new(["verdict", "category", "kind", "detail"]);
            let category = categories.join("; ");
            grid.push([word, &category, "verdict", ""].map(Into::into));
            for (kind, details) in &findings {
                details.iter().for_each(|detail| grid.push([word, &category, kind, detail].map(Into::into)));
            }
            grid.render(format, style)
        }
        Format::Table => {
            let mut text = match verdict {
                Verdict::Compared(comparison) if comparison.is_inconclusive() => {
                    let cause = match comparison.doubt {
                        Some(_) => "the versions differ in code that no client can call".into(),
                        None => {
                            format!("no test ran {}", count(comparison.reach.missed_methods.len(), "changed method"))
                        }
                    };
                    format!("{}: {cause}\n{}", style.bold("inconclusive"), reach(&comparison.reach))
                }
                Verdict::Compared(comparison) if comparison.failure.is_none() => {
                    format!("{}\n{}", style.good("no difference found"), reach(&comparison.reach))
                }
                _ => format!("{}: {}\n", style.bad("unsafe"), printable(&categories.join("; "))),
            };
            if let Verdict::Compared(comparison) = verdict {
                text.extend(comparison.failure.iter().chain(&comparison.doubt).map(failure));
            }
            for (kind, details) in findings.iter().filter(|(_, details)| !details.is_empty()) {
                text += &format!("\n{} ({})\n", style.bold(&printable(kind)), details.len());
                text.extend(details.iter().take(LISTED).map(|detail| format!("  {}\n", printable(detail))));
                text.extend(
                    (details.len() > LISTED)
                        .then(|| format!("  and {} more, which --format json lists\n", details.len() - LISTED)),
                );
            }
            text
        }
    }
}

fn errors(groups: &[ErrorGroup]) -> Vec<(String, Vec<String>)> {
    let lines =
        |group: &ErrorGroup| group.errors.iter().map(|it| format!("{}:{}: {}", it.file, it.line, it.message)).collect();
    groups.iter().map(|group| (group.template.clone(), lines(group))).collect()
}

fn differences(comparison: &Comparison) -> Vec<(String, Vec<String>)> {
    let difference = &comparison.difference;
    let names = |names: &[Symbol]| names.iter().copied().map(short).collect();
    let rebound = |it: &Rebinding| {
        let target =
            |name, via: Symbol| format!("{}{}", short(name), if via.as_str() == "super" { " by super" } else { "" });
        let (was, now) = (target(it.was, it.was_via), target(it.now, it.now_via));
        format!("{}:{}: {} used {was}, and now uses {now}", it.file, it.line, short(it.method_after))
    };
    let relations = |pairs: &[MethodRelation], verb: &str| {
        let line = |it: &MethodRelation| {
            let tense = if it.is_gained { "now" } else { "no longer" };
            format!("{} {tense} {verb} {}", short(it.method), short(it.other))
        };
        pairs.iter().map(line).collect()
    };
    let renamed = |(old, new): (Symbol, Symbol)| {
        if short(old) == short(new) {
            format!("{old} is now {new}")
        } else {
            format!("{} is now {}", short(old), short(new))
        }
    };
    // Anonymous classes get new numbers whenever one comes or goes.
    let has_a_name =
        |&(old, new): &(Symbol, Symbol)| !is_numbered(old) || top_level(old.as_str()) != top_level(new.as_str());
    let mut findings: Vec<(&str, Vec<String>)> = vec![
        ("renamed or moved", difference.renamed().into_iter().filter(has_a_name).map(renamed).collect()),
        ("removed", names(&difference.removed)),
        ("added", names(&difference.added)),
        ("bound differently", difference.rebindings.iter().map(rebound).collect()),
        ("overriding", relations(&difference.overriding, "overrides")),
        ("overloading", relations(&difference.overloading, "overloads")),
        ("changed bodies", difference.changed_bodies.iter().map(|&(_, new)| short(new)).collect()),
        ("common methods that reach a change", names(&comparison.reaching)),
    ];
    if comparison.failure.is_none() {
        let Reach { missed_methods, unreached_methods, .. } = &comparison.reach;
        let out_of_reach: Vec<_> =
            unreached_methods.iter().copied().filter(|it| !missed_methods.contains(it)).collect();
        findings.insert(0, ("changed methods that no test ran", names(missed_methods)));
        findings.push(("changed methods that no test of both versions can call", names(&out_of_reach)));
        findings.push(("not compared where they differ from run to run", names(&comparison.reach.unsteady_members)));
        findings.push(("suspect rebindings, which no test ran", comparison.unreached.iter().map(rebound).collect()));
    }
    findings.into_iter().map(|(kind, details)| (kind.to_owned(), details)).collect()
}

fn reach(reach: &Reach) -> String {
    let Reach {
        tests, project_tests, project_classes_left, dropped_tests, unfinished_tests, methods, branches, ..
    } = reach;
    let mut text = format!("{} ran alike on both versions", count(tests + project_tests, "test"));
    if *project_tests > 0 {
        text += &format!(", {project_tests} of them the project's own");
    }
    if reach.project_tests_failed > 0 {
        text += &format!("; {} of its tests failed regardless of the change", reach.project_tests_failed);
    }
    if *project_classes_left > 0 {
        text += &format!("; there was no time for {project_classes_left} of its test classes");
    }
    if *dropped_tests > 0 {
        text += &format!("; {dropped_tests} more disagreed with themselves and were dropped");
    }
    if *unfinished_tests > 0 {
        text += &format!("; {unfinished_tests} more did not finish");
    }
    match methods[1] {
        0 => text + ".\nNo method has changed.\n",
        all => format!(
            "{text}.\nOver both, they reached {} of {} and {} of their {}.\n",
            methods[0],
            count(all, "changed method"),
            branches[0],
            count(branches[1], "branch")
        ),
    }
}

fn failure(Failure { disagreement, through, test_before, project_test, .. }: &Failure) -> String {
    let what = match (disagreement.aspect, disagreement.statement, project_test) {
        (.., Some(test)) => {
            format!("The project's test {} ({}, {} the change)", short_name(&test.name), test.file, test.version)
        }
        ("state", Some(number), _) if !through.is_empty() => format!("At the end, {through} of statement {number} is"),
        ("state", Some(number), _)
            if ["the message ", "a cause"].iter().any(|it| disagreement.before.starts_with(it)) =>
        {
            format!("The exception of statement {number} has")
        }
        ("state", Some(number), _) => format!("At the end, the value of statement {number} is"),
        (_, Some(number), _) => format!("Statement {number} of the test"),
        ("files", ..) => "The test leaves these files".into(),
        (stream, ..) => format!("On {stream}, the test prints"),
    };
    let test: String =
        test_before.lines().map(|line| format!("    {}", printable(line)).trim_end().to_owned() + "\n").collect();
    let [before, after] =
        [&disagreement.before, &disagreement.after].map(|text| printable(text.strip_suffix('\n').unwrap_or(text)));
    let gap = if test.is_empty() { "" } else { "\n" };
    format!("{gap}{test}\n{what}\n  before: {before}\n  after:  {after}\n")
}

fn as_json(
    Comparison { difference, reaching, failure, doubt, reach, unreached, .. }: &Comparison,
) -> serde_json::Value {
    let pairs = |pairs: &[(Symbol, Symbol)]| {
        pairs.iter().map(|(before, after)| json!({"before": before, "after": after})).collect::<Vec<_>>()
    };
    json!({
        "failure": failure,
        "doubt": doubt,
        "reach": reach,
        "suspect_rebindings": unreached,
        "renamed": pairs(&difference.renamed()),
        "removed": difference.removed,
        "added": difference.added,
        "rebindings": difference.rebindings,
        "overriding": difference.overriding,
        "overloading": difference.overloading,
        "changed_bodies": pairs(&difference.changed_bodies),
        "reaching_methods": reaching,
    })
}
