//! Reads the components and arrows of a PlantUML component diagram.
//!
//! A line that is neither is passed over: it styles the picture, or draws something that stands for no code.

mod includes;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use regex::{Captures, Match, Regex};
use toml::Spanned;

use super::selector::Selector;
use crate::diagnostic::{Diagnostic, Result, Source, Span};
use crate::files::Unsaved;
use crate::java::is_slip;

const NAME: &str = r#"(?:\[[^\[\]]+\]|"[^"]+"|\([^()]*\)|:[^:]+:|\w+(?:\.\w+)*)"#;
const OTHER_KINDS: &str = "actor|agent|artifact|boundary|card|circle|cloud|collections|control|database|entity|file|folder\
    |frame|hexagon|interface|label|node|package|person|port|portin|portout|queue|rectangle|stack|storage|usecase";

fn compiled(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is well formed")
}

/// Comments, and the blocks of free text in which anything may stand.
static PROSE: LazyLock<Regex> = LazyLock::new(|| {
    let block = |word, rest| format!(r"^[ \t]*{word}\b{rest}$(?s:.*?)^[ \t]*end ?{word}\b");
    let blocks = [block("note", r#"[^:"\n]*"#), block("legend", ".*"), block("title", r"[ \t\r]*")];
    compiled(&format!(r"(?m)^[ \t]*'.*|/'(?s:.*?)'/|{}", blocks.join("|")))
});
static DECLARATION: LazyLock<Regex> = LazyLock::new(|| {
    compiled(&format!(r"^(?:(?<kind>component|{OTHER_KINDS})\b\s*|(?<circle>\(\))\s*)?(?<name>{NAME})(?<rest>.*)$"))
});
/// What may follow the name in a declaration: a stereotype, an alias, a colour, a link, a tag, or the start of a group.
static PART: LazyLock<Regex> = LazyLock::new(|| {
    compiled(r#"^\s*(?:<<(?<stereotype>[^<>]*)>>|as\s+(?<alias>"[^"]+"|[^\s"<#{]+)|[#$][^\s<]+|\[\[.*?\]\]|\{\s*\}?)"#)
});
/// A name with spaces needs no brackets here, as in ArchUnit.
static ARROW: LazyLock<Regex> = LazyLock::new(|| {
    let (end, label) = (format!(r#"{NAME}|[^\s:\[\]"<>][^:\[\]"<>]*?"#), r#"(?:\s*"[^"]*")?\s*"#);
    let style = r"(?:\[[^\]]*\]|(?:left|right|up|down|le|ri|do|[lrud])\b)";
    let line = format!("[-.=~]*{style}+[-.=~]+|[-.=~]+{style}*");
    compiled(&format!(
        r"^(?<left>{end}){label}(?<back><\|?)?(?<line>{line})(?<forth>\|?>)?{label}(?<right>{end})\s*(?:(?:#|<<|:).*)?$"
    ))
});

pub struct Diagram {
    pub source: Arc<Source>,
    pub components: Vec<Component>,
    /// From a component to another, by their places in `components`.
    pub arrows: BTreeSet<(usize, usize)>,
    pub warnings: Vec<Diagnostic>,
}

pub struct Component {
    pub name: String,
    alias: Option<String>,
    span: Span,
    /// Its stereotypes.
    pub packages: Vec<Spanned<Selector>>,
}

fn unwrapped(name: &str) -> &str {
    let inside = |(open, close)| name.strip_prefix(open)?.strip_suffix(close);
    [('[', ']'), ('"', '"'), ('(', ')'), (':', ':')].into_iter().find_map(inside).unwrap_or(name).trim()
}

fn span_in(line: usize, part: Match<'_>) -> Span {
    Span::new(line + part.start(), line + part.end())
}

/// Every other byte keeps its offset.
fn without_prose(text: &str) -> String {
    let blank = |prose: &Captures<'_>| -> String {
        prose[0].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }).collect()
    };
    PROSE.replace_all(text, blank).into_owned()
}

impl Diagram {
    pub fn read(path: &Path, unsaved: &Unsaved) -> Result<Self> {
        let (source, warnings) = includes::read(path, unsaved)?;
        let mut diagram = Self::parse(source)?;
        diagram.warnings.splice(..0, warnings);
        Ok(diagram)
    }

    fn parse(source: Arc<Source>) -> Result<Self> {
        let text = without_prose(&source.text);
        let mut diagram = Self { source, components: Vec::new(), arrows: BTreeSet::new(), warnings: Vec::new() };
        let (mut others, mut arrows, mut offset) = (BTreeSet::new(), Vec::new(), 0);
        for line in text.split_inclusive('\n') {
            let start = offset + line.len() - line.trim_start().len();
            offset += line.len();
            let line = line.trim();
            let arrow = ARROW.captures(line).filter(|it| it.name("back").or(it.name("forth")).is_some());
            if let Some(arrow) = arrow.filter(|_| !is_caption(line)) {
                arrows.push((start, arrow));
            } else if let Some(declaration) = DECLARATION.captures(line) {
                diagram.declare(start, &declaration, &mut others)?;
            }
        }
        if let Some(bare) = diagram.components.iter().find(|component| component.packages.is_empty()) {
            let error = diagram.mistake(bare.span, format!("the component `{}` names no package", bare.name));
            return Err(error.help("give it a stereotype, such as `<<..web..>>`"));
        }
        if diagram.components.is_empty() {
            let error = diagram.mistake(Span::default(), "this diagram has no component".into());
            return Err(error.help("declare one as `[Web] <<..web..>>`"));
        }
        arrows.iter().try_for_each(|(start, arrow)| diagram.draw(*start, arrow, &others))?;
        Ok(diagram)
    }

    fn mistake(&self, span: Span, message: String) -> Diagnostic {
        self.source.error("bad-diagram", span, message)
    }

    /// Adds a component, or adds the names of any other element to `others`.
    fn declare(&mut self, start: usize, declaration: &Captures<'_>, others: &mut BTreeSet<String>) -> Result<()> {
        let (Some(name), Some(rest)) = (declaration.name("name"), declaration.name("rest")) else { return Ok(()) };
        let kind = declaration.name("kind").or(declaration.name("circle")).map(|kind| kind.as_str());
        let is_component = kind.map_or(name.as_str().starts_with('['), |kind| kind == "component");
        if kind.is_none() && !name.as_str().starts_with(['[', '(', ':']) {
            return Ok(());
        }
        let (mut alias, mut stereotypes, mut at, mut rest) = (None, Vec::new(), start + rest.start(), rest.as_str());
        while let Some(part) = PART.captures(rest) {
            alias = part.name("alias").map(|it| (it.as_str(), span_in(at, it))).or(alias);
            stereotypes.extend(part.name("stereotype").map(|it| (it.as_str().trim(), span_in(at, it))));
            (at, rest) = (at + part[0].len(), &rest[part[0].len()..]);
        }
        if !is_component {
            others.extend(alias.iter().map(|it| it.0).chain([name.as_str()]).map(|name| unwrapped(name).to_owned()));
            return Ok(());
        }
        match rest.trim_start() {
            "" => {}
            // A line with no head says nothing of who uses whom.
            link if stereotypes.is_empty() && !link.contains("<<") && link.contains(['-', '.', '=', '~']) => {
                return Ok(());
            }
            rest_of_line => {
                let span = Span::new(at + rest.len() - rest_of_line.len(), at + rest.len());
                let error = self.mistake(span, "this is no stereotype, alias or colour".into());
                return Err(error.help("a component is declared as `[Web] <<..web..>> as web`"));
            }
        }
        let (span, name) = (span_in(start, name), unwrapped(name.as_str()));
        let index = self.components.iter().position(|known| known.name == name).unwrap_or_else(|| {
            self.components.push(Component { name: name.into(), alias: None, span, packages: Vec::new() });
            self.components.len() - 1
        });
        if let Some((alias, span)) = alias {
            if alias.contains(['[', ']']) {
                return Err(self.mistake(span, "an alias has no brackets".into()));
            }
            let alias = Some(unwrapped(alias).to_owned());
            if let Some(other) = self.components.iter().find(|other| other.alias == alias && other.name != name) {
                return Err(self.mistake(span, format!("`{}` has this alias too", other.name)));
            }
            self.components[index].alias = alias;
        }
        for (text, span) in stereotypes {
            let selector = Selector::of_packages(text).map_err(|cause| self.mistake(span, cause))?;
            let has_it = |other: &&Component| other.packages.iter().any(|known| known.get_ref().text == text);
            match self.components.iter().find(has_it) {
                None => self.components[index].packages.push(Spanned::new(span.range(), selector)),
                Some(same) if same.name == name => {}
                Some(other) => return Err(self.mistake(span, format!("`{}` has this stereotype too", other.name))),
            }
        }
        Ok(())
    }

    fn draw(&mut self, start: usize, arrow: &Captures<'_>, others: &BTreeSet<String>) -> Result<()> {
        let mut ends = Vec::new();
        for end in ["left", "right"].into_iter().filter_map(|side| arrow.name(side)) {
            ends.extend(self.end(unwrapped(end.as_str()), span_in(start, end), others)?);
        }
        if let [left, right] = ends[..]
            && !arrow["line"].contains("hidden")
        {
            self.arrows.extend(arrow.name("forth").map(|_| (left, right)));
            self.arrows.extend(arrow.name("back").map(|_| (right, left)));
        }
        Ok(())
    }

    /// The component at an end of an arrow. PlantUML draws an element that is not declared, so only a slip is an error.
    fn end(&mut self, name: &str, span: Span, others: &BTreeSet<String>) -> Result<Option<usize>> {
        let by_alias = self.components.iter().position(|component| component.alias.as_deref() == Some(name));
        let found = by_alias.or_else(|| self.components.iter().position(|component| component.name == name));
        if found.is_none() && !others.contains(name) {
            let error = self.mistake(span, format!("no component is declared as `{name}`"));
            let mut known =
                self.components.iter().flat_map(|component| component.alias.iter().chain([&component.name]));
            if let Some(near) = known.find(|known| name.len() > 2 && is_slip(name, known)) {
                return Err(error.help(format!("did you mean `{near}`?")));
            }
            self.warnings.push(error.into_warning().help("the arrow allows nothing"));
        }
        Ok(found)
    }
}

/// Free text, which may have an arrow in it.
fn is_caption(line: &str) -> bool {
    let (word, rest) = line.split_once(' ').unwrap_or_default();
    ["title", "caption", "header", "footer", "note"].contains(&word) && !rest.trim_start().starts_with(['-', '.', '<'])
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    fn arrows(lines: &str) -> Result<String> {
        let text = format!(
            "@startuml\n[A] <<..a..>> as one\r\n  component [Big B]<<..b..>> <<b2>> #red/Blue\n{lines}\n@enduml"
        );
        let Diagram { components, arrows, .. } = Diagram::parse(Source::new("d.puml", text))?;
        Ok(arrows.iter().map(|&(from, to)| format!("{}>{}", components[from].name, components[to].name)).join(" "))
    }

    #[test]
    fn every_kind_of_arrow_is_a_dependency() {
        for line in ["-", "-----", "-left-", "--up", "-[#green]-", "-[#red,bold]d-", "..", ".r.", "=="] {
            for (left, right) in [("[A]", "[Big B]"), ("one", "Big B"), ("[one]", "\"Big B\" : uses ' --> [A]")] {
                assert_eq!(arrows(&format!("{left} {line}> {right}")).unwrap(), "A>Big B", "{line}");
                assert_eq!(arrows(&format!("{left} <{line} {right}")).unwrap(), "Big B>A", "{line}");
            }
        }
        assert_eq!(arrows("[Big B] <[#green]- A").unwrap(), "A>Big B");
        assert_eq!(arrows("one<-->[Big B]").unwrap(), "A>Big B Big B>A");
        assert_eq!(arrows("one \"1\" --> \"many\" c #red\ncomponent \"C C\" as c <<c>>").unwrap(), "A>C C");
        assert_eq!(arrows("package \"P\" {\n[Cé] <<c>> as \"c\"\n}\nc --> A\n[A] <<..a..>>").unwrap(), "Cé>A");
    }

    #[test]
    fn the_rest_of_a_diagram_allows_nothing() {
        for lines in [
            " ' [A] --> [Big B]",
            "/' é\n[A] --> [Big B]\n'/",
            "note left of one\n[A] --> [Big B]\n[x] y\nend note",
            "title A --> Big B",
            "[A] -[hidden]-> [Big B]",
            "[A] -- [Big B]",
            "database \"Big C\" as db\n[A] --> db\n() HTTP\nHTTP - [A]",
            "[Later] --> [Elsewhere]",
            "skinparam component {\n BorderColor #grey\n}\ncomponentStyle uml2\nleft to right direction",
        ] {
            assert_eq!(arrows(lines).unwrap(), "", "{lines}");
        }
    }

    #[test]
    fn a_mistake_has_its_place() {
        for (line, message, column) in [
            ("[C]", "names no package", 1),
            ("[C] <<..a..>>", "`A` has this stereotype too", 7),
            ("[C] <<a/b>>", "is no pattern", 7),
            ("[C] <<..c..", "no stereotype, alias or colour", 5),
            ("[C] <<c>> as one", "has this alias too", 14),
            ("[C] <<c>> as x[]", "has no brackets", 14),
            ("[A] --> [Bigg B]", "did you mean `Big B`?", 9),
        ] {
            let error = arrows(line).unwrap_err().to_string();
            assert!(error.contains(message) && error.contains(&format!("d.puml:4:{column}")), "{error}");
        }
    }
}
