//! The verdicts of `trace check`, each violation with the few events that matter.

use serde_json::{Value, json};

use super::table::{Grid, row};
use super::{Format, Style, count, printable, short_name};
use crate::datalog::ast::fill;
use crate::symbol::Symbol;
use crate::temporal::{Excuse, Finding, Frame, Occurrence, Outline, Report, Tally, Verdict};

/// A finding names so many tests, and shows so many frames.
const TESTS_SHOWN: usize = 3;
const FRAMES_SHOWN: usize = 8;

pub fn report(report: &Report, format: Format, style: Style) -> String {
    match format {
        Format::Table => text(report, style),
        Format::Csv => csv(report),
        Format::Json => format!("{:#}", json(report)),
    }
}

fn verdict_name(tally: &Tally) -> &'static str {
    tally.verdict().map_or("no-match", Verdict::name)
}

fn paint(verdict: Option<Verdict>, text: &str, style: Style) -> String {
    match verdict {
        Some(Verdict::Violated) => style.bad(text),
        Some(Verdict::Holds) => style.good(text),
        Some(Verdict::Pending) | None => style.doubtful(text),
    }
}

fn objects<'f>(property: &'f Outline, finding: &'f Finding) -> impl Iterator<Item = (&'f str, &'f str)> {
    property.parameters.iter().zip(&finding.objects).map(|(parameter, object)| (&*parameter.0, &**object))
}

fn message(property: &Outline, finding: &Finding) -> String {
    let short = |name: &str| {
        let at = property.parameters.iter().position(|parameter| parameter.0 == name)?;
        let object = finding.objects.get(at)?;
        Some(match object.rsplit_once('@').filter(|_| !property.parameters[at].1) {
            Some((class, id)) => format!("{}@{id}", short_name(class)),
            None => object.clone(),
        })
    };
    let sentence = property.sentence.as_ref().filter(|_| finding.verdict == Verdict::Violated);
    let mut message = match (sentence, finding.verdict) {
        (Some(sentence), _) => fill(sentence, short),
        (None, Verdict::Violated) => format!("`{}` does not allow the last of these events", property.name),
        (None, _) => format!("`{}` still waits for an event when the trace ends", property.name),
    };
    let is_named = |name: &str| sentence.is_some_and(|sentence| sentence.contains(&format!("{{{name}}}")));
    let unnamed = objects(property, finding).filter(|(name, _)| !is_named(name));
    let unnamed: Vec<String> = unnamed.filter_map(|(name, _)| Some(format!("{name} = {}", short(name)?))).collect();
    if !unnamed.is_empty() {
        message += &format!(" ({})", unnamed.join(", "));
    }
    message
}

fn action(occurrence: &Occurrence) -> String {
    let member = occurrence.member.map(|member| short_name(member.as_str())).unwrap_or_default();
    member + super::sequence::ending(occurrence.kind)
}

fn place(frame: &Frame) -> String {
    let method = short_name(frame.method.as_str());
    match (frame.file, frame.line) {
        (_, 0) => method,
        (Some(file), line) => format!("{method} at {file}:{line}"),
        (None, line) => format!("{method} at line {line}"),
    }
}

/// The stack, where it says more than the events do, and the tests.
fn whereabouts(finding: &Finding) -> Vec<String> {
    let is_told = matches!(finding.frames[..], [only] if finding.events.iter().any(|event| event.from == Some(only)));
    let mut frames: Vec<String> = finding.frames.iter().filter(|_| !is_told).map(place).collect();
    if frames.len() > FRAMES_SHOWN + 1 {
        let hidden = FRAMES_SHOWN - 2..frames.len() - 2;
        frames.splice(hidden.clone(), [format!("... {} more", hidden.len())]);
    }
    let labels = ["stack:"].into_iter().chain(std::iter::repeat(""));
    let mut lines: Vec<String> = labels.zip(frames).map(|(label, frame)| format!("{label:6} {frame}")).collect();
    let mut tests: Vec<String> = finding.tests.iter().take(TESTS_SHOWN).map(|test| short_name(test)).collect();
    tests
        .extend((finding.tests.len() > TESTS_SHOWN).then(|| format!("and {} more", finding.tests.len() - TESTS_SHOWN)));
    lines.extend(
        (!tests.is_empty())
            .then(|| format!("{:6} {}", if tests.len() == 1 { "test:" } else { "tests:" }, tests.join(", "))),
    );
    lines
}

fn text(report: &Report, style: Style) -> String {
    let mut text = String::new();
    for tally in &report.tallies {
        for finding in &tally.findings {
            let verdict = paint(Some(finding.verdict), finding.verdict.name(), style);
            text += &format!("{verdict}: {}\n", style.bold(&printable(&message(&tally.property, finding))));
            let mut grid = Grid::new(["event", "thread", "as", "what", "from"]);
            for event in &finding.events {
                let name = &tally.property.events[event.event];
                grid.push(row![
                    event.index,
                    event.thread,
                    name,
                    action(event),
                    event.from.as_ref().map(place).unwrap_or_default()
                ]);
            }
            text.extend(grid.render(Format::Table, style).lines().map(|line| format!("  {line}\n")));
            text.extend(whereabouts(finding).iter().map(|line| format!("  {}\n", printable(line))));
            if finding.alike > 0 {
                text += &style.dim(&format!("  and {} more at this place; `--all` lists them", finding.alike));
                text += "\n";
            }
            text += "\n";
        }
    }
    for tally in &report.tallies {
        let instances = count(tally.instances() as usize, "instance");
        let detail = match [Verdict::Violated, Verdict::Pending].map(|verdict| tally.count(verdict)) {
            [0, 0] => instances,
            [failed, 0] | [0, failed] => format!("{failed} of {instances}"),
            [violated, pending] => format!("{violated} of {instances}, and {pending} pending"),
        };
        let excuses = Excuse::ALL.into_iter().filter(|&excuse| tally.excused(excuse) > 0);
        let detail =
            excuses.fold(detail, |detail, excuse| format!("{detail}, {} {}", tally.excused(excuse), excuse.name()));
        let verdict = paint(tally.verdict(), verdict_name(tally), style);
        let events = count(report.events as usize, "event");
        text += &format!("{}: {verdict} ({detail}; {} of {events} matched)\n", tally.property.name, tally.matched);
    }
    text
}

fn csv(report: &Report) -> String {
    let headers = "property,verdict,finding,objects,alike,event,thread,name,kind,member,caller,file,line,test,place";
    let mut grid = Grid::new(headers.split(','));
    for tally in &report.tallies {
        let property = &tally.property;
        for (number, finding) in tally.findings.iter().enumerate() {
            let objects: Vec<String> =
                objects(property, finding).map(|(name, object)| format!("{name}={object}")).collect();
            for event in &finding.events {
                let of_finding =
                    row![&property.name, finding.verdict.name(), number + 1, objects.join(" "), finding.alike];
                let (caller, file, line) =
                    event.from.map_or((None, None, 0), |from| (Some(from.method), from.file, from.line));
                let [member, caller, file] = [event.member, caller, file].map(|it| it.map_or("", Symbol::as_str));
                let (name, kind) = (&property.events[event.event], event.kind.name());
                let of_event = row![event.index, event.thread, name, kind, member, caller, file, line];
                let own = finding.frames.first().map(place).unwrap_or_default();
                let of_place = row![finding.tests.first().map_or("", String::as_str), own];
                grid.push(of_finding.into_iter().chain(of_event).chain(of_place));
            }
        }
    }
    grid.render(Format::Csv, Style::PLAIN)
}

fn json(report: &Report) -> Value {
    let line = |frame: &Frame| (frame.line > 0).then_some(frame.line);
    let finding = |property: &Outline, finding: &Finding| {
        let event = |event: &Occurrence| {
            json!({
                "event": event.index, "thread": event.thread, "name": property.events[event.event],
                "kind": event.kind.name(), "member": event.member, "caller": event.from.map(|from| from.method),
                "file": event.from.and_then(|from| from.file), "line": event.from.as_ref().and_then(line),
            })
        };
        let frame = |frame: &Frame| json!({"method": frame.method, "file": frame.file, "line": line(frame)});
        json!({
            "verdict": finding.verdict.name(),
            "message": message(property, finding),
            "objects": objects(property, finding).collect::<Value>(),
            "alike": finding.alike,
            "tests": finding.tests,
            "in_test_code": finding.is_in_tests,
            "frames": finding.frames.iter().map(frame).collect::<Value>(),
            "events": finding.events.iter().map(event).collect::<Value>(),
        })
    };
    let property = |tally: &Tally| {
        json!({
            "name": tally.property.name,
            "verdict": verdict_name(tally),
            "matched": tally.matched,
            "holds": tally.count(Verdict::Holds),
            "violated": tally.count(Verdict::Violated),
            "pending": tally.count(Verdict::Pending),
            "ignored": tally.excused(Excuse::Ignored),
            "in_test_code": tally.excused(Excuse::InTests),
            "provoked": tally.excused(Excuse::Provoked),
            "inside_libraries": tally.excused(Excuse::InLibraries),
            "kept_by_static_fields": tally.excused(Excuse::Permanent),
            "findings": tally.findings.iter().map(|found| finding(&tally.property, found)).collect::<Value>(),
        })
    };
    json!({ "events": report.events, "properties": report.tallies.iter().map(property).collect::<Value>() })
}
