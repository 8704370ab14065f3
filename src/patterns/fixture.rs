//! A small Java program with expectations, and the comparison of those with what was found.

use std::path::Path;
use std::sync::Arc;

use super::expectation::{Claim, Expectation, Reader};
use super::{Instance, Pattern, Player, Role, lookup};
use crate::diagnostic::{Diagnostic, Result, Source, Span};
use crate::facts::names::short_name;
use crate::files;
use crate::order::Ordered;

pub struct Fixture {
    /// Its file, and for an example in a header, the heading above it.
    pub name: String,
    /// Its lines have the numbers that they have in `source`.
    pub java: String,
    /// The ids of the patterns that it is checked for.
    pub patterns: Vec<String>,
    source: Arc<Source>,
    expectations: Vec<Expectation>,
}

/// Each line with its number, from 1, and its place.
fn lines(text: &str) -> impl Iterator<Item = (u32, Span)> {
    let mut start = 0;
    (1..).zip(text.split('\n').map(move |line| {
        start += line.len() + 1;
        Span::new(start - line.len() - 1, start - 1)
    }))
}

impl Fixture {
    /// A Java file. It is about the pattern that it or its folder is named after, else about `fallback`.
    pub fn read(path: &Path, patterns: &[Pattern], fallback: Option<&Pattern>) -> Result<Self> {
        let source = files::read_source(path)?;
        let names = [path.file_stem(), path.parent().and_then(Path::file_name)];
        let named = names.into_iter().flatten().find_map(|name| lookup(patterns, name.to_str()?).ok());
        let reader = Reader { source: &source, patterns, subject: named.or(fallback) };
        let fixture = Self::new(source.name.clone(), &reader, lines(&source.text).collect())?;
        if fixture.patterns.is_empty() {
            let error = Diagnostic::error("bad-expectation", format!("{} expects nothing", source.name));
            return Err(error.help("mark a declaration with `// $ PATTERN.ROLE`, or write `// $ no:PATTERN`"));
        }
        Ok(fixture)
    }

    /// The blocks fenced as `java` in the header of `pattern`.
    pub fn examples(pattern: &Pattern, patterns: &[Pattern]) -> Result<Vec<Self>> {
        let source = &pattern.source;
        let reader = Reader { source, patterns, subject: Some(pattern) };
        let (mut examples, mut heading) = (Vec::new(), "example".to_owned());
        let mut open: Option<(Span, Vec<(u32, Span)>)> = None;
        for (number, span) in lines(&source.text) {
            let Some(text) = source.text[span.range()].trim_start().strip_prefix("//!") else { continue };
            match (text.trim(), &mut open) {
                ("```java", None) => open = Some((span, Vec::new())),
                ("```", Some((_, block))) => {
                    examples.push(Self::new(format!("{} ({heading})", source.name), &reader, std::mem::take(block))?);
                    open = None;
                }
                (_, Some((_, block))) => block.push((number, Span { start: span.end - text.len() as u32, ..span })),
                (text, None) if text.starts_with('#') => heading = text.trim_start_matches(['#', ' ']).to_lowercase(),
                _ => {}
            }
        }
        match open {
            Some((fence, _)) => Err(pattern.error("this example never ends", fence).help("close it with ```")),
            None => Ok(examples),
        }
    }

    fn new(name: String, reader: &Reader, lines: Vec<(u32, Span)>) -> Result<Self> {
        let mut java = "\n".repeat(lines.first().map_or(0, |&(number, _)| number as usize - 1));
        let mut expectations = Vec::new();
        for (number, span) in lines {
            java.extend([&reader.source.text[span.range()], "\n"]);
            expectations.extend(reader.read(number, span)?);
        }
        let named = expectations.iter().map(|expectation| &expectation.pattern);
        let patterns = named.chain(reader.subject.map(|pattern| &pattern.id)).cloned().distinct();
        Ok(Self { name, java, patterns, source: reader.source.clone(), expectations })
    }

    /// Whether it says that something is found.
    pub fn expects_a_match(&self, pattern: &str) -> bool {
        let is_positive = |claim| matches!(claim, Claim::Plays | Claim::Weak | Claim::Variant);
        self.expectations.iter().any(|expected| expected.pattern == pattern && is_positive(expected.claim))
    }

    /// A failure that points at a whole line.
    pub fn failure_at(&self, line: u32, message: String) -> Diagnostic {
        let span = lines(&self.source.text).find(|&(number, _)| number == line).unwrap_or_default().1;
        self.source.error("fixture", span, message)
    }

    /// Where the comments differ from `instances`, which has the weak candidates too.
    pub fn compare(&self, instances: &[Instance]) -> Vec<Diagnostic> {
        let unmet = self
            .expectations
            .iter()
            .filter_map(|expected| Some(self.source.error("fixture", expected.span, unmet(expected, instances)?)));
        let shown = instances.iter().filter(|instance| !instance.is_weak());
        unmet.chain(shown.flat_map(|instance| self.unexpected(instance))).collect()
    }

    /// Anchors must all be marked, and the players of another role all or not at all.
    fn unexpected(&self, instance: &Instance) -> Vec<Diagnostic> {
        let is_marked = |role: &Role, player: &Player| {
            self.expectations.iter().any(|expected| {
                expected.claim != Claim::Variant
                    && (&expected.pattern, &expected.name) == (&instance.pattern, &role.name)
                    && line_of(player) == Some(expected.line)
            })
        };
        let has_marks = |role: &Role| role.players.iter().any(|player| is_marked(role, player));
        let unmarked = |(role, player): &(&Role, &Player)| player.place.is_some() && !is_marked(role, player);
        let mut extra: Vec<_> =
            instance.cast().filter(unmarked).filter(|(role, _)| role.is_anchor || has_marks(role)).collect();
        if extra.is_empty() && !instance.roles.iter().any(has_marks) {
            // Its anchors are all a library's, so there is no line to mark them on.
            extra.extend(instance.cast().find(unmarked));
        }
        let failure = |(role, player): (&Role, &Player)| {
            let (name, pattern) = (short_name(player.element.as_str()), &instance.pattern);
            let message = format!("{name} is reported as `{}` of `{pattern}`, and no comment says so", role.name);
            let help =
                format!("if that is right, add `// $ {0}`; if it is a known false hit, `// $ spurious:{0}`", role.name);
            self.failure_at(line_of(player).unwrap_or_default(), message).help(help)
        };
        extra.into_iter().map(failure).collect()
    }
}

fn line_of(player: &Player) -> Option<u32> {
    player.place.map(|place| place.line)
}

fn unmet(expected: &Expectation, instances: &[Instance]) -> Option<String> {
    let Expectation { claim, pattern, name, line, .. } = expected;
    let is_here = |player: &Player| line_of(player) == Some(*line);
    let fits = |instance: &&Instance| match claim {
        Claim::Variant => instance.variants.contains(name) && instance.cast().any(|(_, player)| is_here(player)),
        _ => instance.players(name).iter().any(is_here),
    };
    let own = instances.iter().filter(|instance| instance.pattern == *pattern);
    let best = own.filter(fits).max_by_key(|instance| instance.confidence());
    let role = format!("`{name}` of `{pattern}`");
    match (claim, best.map(|instance| (instance.is_weak(), instance.confidence()))) {
        (Claim::Variant, None) => Some(format!("nothing on this line is part of the variant {role}")),
        (Claim::Plays | Claim::Weak, None) => Some(format!("nothing on this line is found as {role}")),
        (Claim::Plays, Some((true, confidence))) => Some(format!("{role} is found, but is weak at {confidence}")),
        (Claim::Weak, Some((false, confidence))) => Some(format!("{role} should be weak, but has {confidence}")),
        (Claim::Missed, Some((false, _))) => Some(format!("{role} is no longer missed")),
        (Claim::Spurious, None | Some((true, _))) => Some(format!("{role} is no longer reported")),
        _ => None,
    }
}
