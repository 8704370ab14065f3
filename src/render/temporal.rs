//! The verdicts of `trace check`, each violation with the few events that matter.

use serde_json::{Value, json};

use super::table::{Grid, row};
use super::{Format, Style, count, printable, short_name};
use crate::datalog::ast::fill;
use crate::symbol::Symbol;
use crate::temporal::{Finding, Occurrence, Property, Report, Tally, Verdict};

pub fn report(report: &Report<'_>, format: Format, style: Style) -> String {
    match format {
        Format::Table => text(report, style),
        Format::Csv => csv(report),
        Format::Json => format!("{:#}", json(report)),
    }
}

fn verdict_name(tally: &Tally<'_>) -> &'static str {
    tally.verdict().map_or("no-match", Verdict::name)
}

fn paint(verdict: Option<Verdict>, text: &str, style: Style) -> String {
    match verdict {
        Some(Verdict::Violated) => style.bad(text),
        Some(Verdict::Holds) => style.good(text),
        Some(Verdict::Pending) | None => style.doubtful(text),
    }
}

fn objects<'f>(property: &'f Property, finding: &'f Finding) -> impl Iterator<Item = (&'f str, &'f str)> {
    property.parameters.iter().zip(&finding.objects).map(|(parameter, object)| (&*parameter.name, &**object))
}

fn message(property: &Property, finding: &Finding) -> String {
    let short = |name: &str| {
        let at = property.parameters.iter().position(|parameter| parameter.name == name)?;
        let object = finding.objects.get(at)?;
        Some(match object.rsplit_once('@').filter(|_| !property.parameters[at].is_thread) {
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

fn place(occurrence: &Occurrence) -> String {
    let caller = occurrence.caller.map(|caller| short_name(caller.as_str())).unwrap_or_default();
    match (occurrence.file, occurrence.line) {
        (_, 0) => caller,
        (Some(file), line) => format!("{caller} at {file}:{line}"),
        (None, line) => format!("{caller} at line {line}"),
    }
}

fn text(report: &Report<'_>, style: Style) -> String {
    let mut text = String::new();
    for tally in &report.tallies {
        for finding in &tally.findings {
            let verdict = paint(Some(finding.verdict), finding.verdict.name(), style);
            text += &format!("{verdict}: {}\n", style.bold(&printable(&message(tally.property, finding))));
            let mut grid = Grid::new(["event", "thread", "as", "what", "from"]);
            for event in &finding.events {
                let name = &tally.property.events[event.event].name;
                grid.push(row![event.index, event.thread, name, action(event), place(event)]);
            }
            text.extend(grid.render(Format::Table, style).lines().map(|line| format!("  {line}\n")));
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
        let detail = if tally.ignored == 0 { detail } else { format!("{detail}, {} ignored", tally.ignored) };
        let verdict = paint(tally.verdict(), verdict_name(tally), style);
        let events = count(report.events as usize, "event");
        text += &format!("{}: {verdict} ({detail}; {} of {events} matched)\n", tally.property.name, tally.matched);
    }
    text
}

fn csv(report: &Report<'_>) -> String {
    let headers = "property,verdict,finding,objects,alike,event,thread,name,kind,member,caller,file,line";
    let mut grid = Grid::new(headers.split(','));
    for tally in &report.tallies {
        let property = tally.property;
        for (number, finding) in tally.findings.iter().enumerate() {
            let objects: Vec<String> =
                objects(property, finding).map(|(name, object)| format!("{name}={object}")).collect();
            for event in &finding.events {
                let of_finding =
                    row![&property.name, finding.verdict.name(), number + 1, objects.join(" "), finding.alike];
                let [member, caller, file] =
                    [event.member, event.caller, event.file].map(|it| it.map_or("", Symbol::as_str));
                let (name, kind) = (&property.events[event.event].name, event.kind.name());
                let of_event = row![event.index, event.thread, name, kind, member, caller, file, event.line];
                grid.push(of_finding.into_iter().chain(of_event));
            }
        }
    }
    grid.render(Format::Csv, Style::PLAIN)
}

fn json(report: &Report<'_>) -> Value {
    let finding = |property: &Property, finding: &Finding| {
        let event = |event: &Occurrence| {
            json!({
                "event": event.index, "thread": event.thread, "name": property.events[event.event].name,
                "kind": event.kind.name(), "member": event.member, "caller": event.caller, "file": event.file,
                "line": (event.line > 0).then_some(event.line),
            })
        };
        json!({
            "verdict": finding.verdict.name(),
            "message": message(property, finding),
            "objects": objects(property, finding).collect::<Value>(),
            "alike": finding.alike,
            "events": finding.events.iter().map(event).collect::<Value>(),
        })
    };
    let property = |tally: &Tally<'_>| {
        json!({
            "name": tally.property.name,
            "verdict": verdict_name(tally),
            "matched": tally.matched,
            "holds": tally.count(Verdict::Holds),
            "violated": tally.count(Verdict::Violated),
            "pending": tally.count(Verdict::Pending),
            "ignored": tally.ignored,
            "findings": tally.findings.iter().map(|found| finding(tally.property, found)).collect::<Value>(),
        })
    };
    json!({ "events": report.events, "properties": report.tallies.iter().map(property).collect::<Value>() })
}
