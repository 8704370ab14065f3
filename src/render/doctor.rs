//! What `doctor` prints: sections for people, and one row for each finding for programs.

use std::path::Path;

use super::table::{Cell, Grid, row};
use super::{Format, Style, count, printable};
use crate::java::survey::{Advice, Filter, Missed, ProblemKind, RUN_RESOLVE};
use crate::java::{Answer, Provenance, SourceSet, Survey};

const ROWS_SHOWN: usize = 50;

pub fn survey(survey: &Survey, provenance: &Provenance, format: Format, style: Style) -> String {
    if format != Format::Table {
        return findings(survey, provenance).render(format, style);
    }
    let mut text = summary(survey, provenance, style);
    let modules = survey.modules.iter().map(|module| {
        [module.name.into(), module.build.into()].into_iter().chain(module.files.map(Cell::number)).collect()
    });
    let left_out = (survey.left_out.iter()).map(|(&(filter, glob), files)| {
        vec![filter.with_glob(glob).into(), Cell::number(files.len()), files[0].as_str().into()]
    });
    let problems = (survey.problems.iter())
        .map(|problem| vec![problem.place().into(), problem.kind.name().into(), problem.message.as_str().into()]);
    let missing = survey.missing_dependencies.iter().map(|dependency| vec![dependency.as_str().into()]);
    let missed = survey.missed.iter().map(|missed| {
        let place = format!("{}:{}", missed.file, missed.line);
        vec![missed.name.as_str().into(), Cell::number(missed.uses), place.into(), advice(missed).into()]
    });
    let mut section = |title: &str, headers: &[&str], rows: Vec<Vec<Cell>>| {
        let (mut grid, hidden) = (Grid::new(headers.iter().copied()), rows.len().saturating_sub(ROWS_SHOWN));
        if !rows.is_empty() {
            rows.into_iter().take(ROWS_SHOWN).for_each(|row| grid.push(row));
            text += &format!("\n{}\n{}", style.bold(title), grid.render(format, style));
        }
        if hidden > 0 {
            text += &format!("and {hidden} more; --format csv lists all\n");
        }
    };
    section("Modules", &["module", "found by", "main", "test", "generated"], modules.collect());
    section("Not read", &["cause", "files", "such as"], left_out.collect());
    section("Problems", &["file", "kind", "cause"], problems.collect());
    section("Not in the local caches", &["dependency"], missing.collect());
    section("Most-missed names", &["name", "uses", "first at", "to mend it"], missed.collect());
    if survey.suggests_resolve() {
        text += &format!("\n{RUN_RESOLVE}\n");
    }
    text
}

/// What `resolve` prints: a row for each module, with its folder as seen from `path`.
pub fn resolved(answers: &[Answer], path: &Path, format: Format, style: Style) -> String {
    let mut grid = Grid::new(["module", "tool", "source folders", "libraries", "missing"]);
    let here = path.canonicalize().unwrap_or_default();
    for answer in answers {
        let base = if answer.root.starts_with(&here) { &here } else { &answer.root };
        for project in &answer.projects {
            let folder = project.folder.strip_prefix(base).unwrap_or(&project.folder).to_string_lossy();
            let names = [if folder.is_empty() { "." } else { &folder }, project.tool.name()].map(Cell::from);
            let sources = project.source_roots().filter(|(root, _)| root.is_dir()).count();
            let counts = [sources, project.libraries(answer).count(), project.missing.len()].map(Cell::number);
            grid.push(names.into_iter().chain(counts));
        }
    }
    grid.render(format, style)
}

fn summary(survey: &Survey, provenance: &Provenance, style: Style) -> String {
    let mut read = Vec::new();
    if survey.source_files > 0 {
        read.push(format!("{} ({})", count(survey.source_files, "source file"), count(survey.lines, "line")));
    }
    read.extend((survey.class_files > 0).then(|| count(survey.class_files, "class file")));
    let is_export = read.is_empty();
    let read = if is_export { "exported facts".to_owned() } else { read.join(" and ") };
    let skipped = survey.problems.iter().filter(|problem| problem.kind == ProblemKind::Skipped).count();
    let calls = format!("{} of {}", percent(survey), count(survey.resolved_calls + survey.unresolved_calls, "call"));
    let mut lines = vec![
        ("Read", format!("{read}: {}", count(survey.classes, "class"))),
        ("Skipped", if skipped == 0 { "nothing".to_owned() } else { style.bad(&count(skipped, "file")) }),
        ("Resolved", if survey.unresolved_calls == 0 { style.good(&calls) } else { style.doubtful(&calls) }),
    ];
    if !is_export {
        let jdk = provenance
            .jdk
            .as_ref()
            .map(|jdk| printable(&format!("{} at {}", jdk.version, jdk.home.display())).into_owned());
        lines.push(("JDK", jdk.unwrap_or_else(|| style.doubtful("none; give --jdk DIR, or set JAVA_HOME"))));
        lines.push(("Class path", count(provenance.classpath.len(), "library")));
    }
    lines.iter().map(|(label, value)| format!("{}{value}\n", style.bold(&format!("{label:12}")))).collect()
}

/// Rounded down, so that 100% means all.
fn percent(survey: &Survey) -> String {
    format!("{}%", (survey.share_resolved() * 1000.0).floor() / 10.0)
}

fn advice(missed: &Missed) -> String {
    match &missed.advice {
        Advice::LeftOut(Filter::Language(language), file) => {
            format!("it is {language} ({file}): add its classes with --classpath")
        }
        Advice::LeftOut(filter, file) => format!("{file} was left out ({})", filter.name()),
        Advice::Download { package, dependency } => {
            format!("add the jar with {package} to --classpath; it may come with {dependency}")
        }
        Advice::UseJdk => "give --jdk a JDK that has it".to_owned(),
        Advice::AddPackage(packages) => format!("add the jar with {} to --classpath", packages.join(" or ")),
        Advice::AddSource => "add its source, or generate it".to_owned(),
    }
}

fn findings(survey: &Survey, provenance: &Provenance) -> Grid {
    let mut grid = Grid::new(["topic", "subject", "count", "detail"]);
    let mut add = |topic: &str, subject: &str, number: usize, detail: &str| {
        grid.push(row![topic, subject, number, detail]);
    };
    add("read", "source-files", survey.source_files, "");
    add("read", "lines", survey.lines, "");
    add("read", "class-files", survey.class_files, "");
    add("read", "classes", survey.classes, "");
    add("calls", "resolved", survey.resolved_calls, &percent(survey));
    add("calls", "unresolved", survey.unresolved_calls, "");
    provenance.jdk.iter().for_each(|jdk| add("jdk", &jdk.home.to_string_lossy(), 1, &jdk.version));
    provenance.classpath.iter().for_each(|library| add("library", &library.to_string_lossy(), 1, ""));
    for module in &survey.modules {
        let sets = SourceSet::ALL.into_iter().zip(module.files).filter(|&(_, files)| files > 0);
        sets.for_each(|(set, files)| add("module", module.name.as_str(), files, set.name()));
    }
    for (&(filter, glob), files) in &survey.left_out {
        files.iter().for_each(|file| add("not-read", file, 1, &filter.with_glob(glob)));
    }
    survey.problems.iter().for_each(|problem| add(problem.kind.name(), &problem.place(), 1, &problem.message));
    survey.missing_dependencies.iter().for_each(|dependency| add("missing-dependency", dependency, 1, ""));
    survey.missed.iter().for_each(|missed| add("missed-name", &missed.name, missed.uses, &advice(missed)));
    if survey.suggests_resolve() {
        add("advice", "resolve", 1, RUN_RESOLVE);
    }
    grid
}
