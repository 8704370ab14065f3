//! Pattern instances for people: an overview, then each design with its players, within the terminal's width.

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use super::{confidence, name, title};
use crate::patterns::{Dynamic, Family, Instance, Player, Stage};
use crate::render::table::{Cell, Grid, row};
use crate::render::text::{fit, wrap};
use crate::render::{Format, Style, count, printable};

/// Of each pattern in a brief listing, this many designs have their players. The others get a line each.
const OPENED: usize = 5;
/// Of a larger family, a brief listing has the anchors in one line.
const MEMBERS_LISTED: usize = 16;
/// The names of players keep at least this many columns, before places are dropped.
const NARROWEST: usize = 28;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    Brief,
    /// A line for each role of each design.
    Roles,
    /// A line for each player, and the evidence.
    Players,
}

pub struct Listing<'a> {
    /// As [`Family::sort`] leaves them.
    pub families: &'a [Family<'a>],
    pub lists_tests: bool,
    pub width: usize,
    pub style: Style,
}

/// A label, the names that go with it, and whose place follows them.
struct Row<'a>(&'a str, Vec<String>, Option<&'a Player>);

fn instances(families: &[&Family]) -> usize {
    families.iter().map(|family| family.members.len()).sum()
}

fn family_title(family: &Family) -> String {
    match family.members[..] {
        [instance] => title(instance),
        _ => family.shared.iter().map(|player| name(player)).join(", "),
    }
}

impl<'a> Listing<'a> {
    /// For each pattern: the designs in main code, and those in test code.
    fn by_pattern(&self) -> impl Iterator<Item = (&'a str, [Vec<&'a Family<'a>>; 2])> {
        self.families.chunk_by(|left, right| left.members[0].pattern == right.members[0].pattern).map(|group| {
            let (tests, main) = group.iter().partition(|family| family.is_test_code());
            (&*group[0].members[0].pattern, [main, tests])
        })
    }

    /// A row for each pattern, with its counts and its main designs.
    pub fn overview(&self, format: Format) -> String {
        let headers = ["pattern", "instances", "in_tests", "main"];
        let first = self.by_pattern().map(|(pattern, _)| pattern.width()).fold(headers[0].len(), usize::max);
        let width = self.width.saturating_sub(first + "  instances  in_tests  ".len());
        let mut grid = Grid::new(headers);
        for (pattern, [main, tests]) in self.by_pattern() {
            let label = |family: &&Family| match family.members[..] {
                [instance] => instance.anchors().take(1).map(name).join(""),
                _ => format!("{} ({})", family_title(family), family.members.len()),
            };
            let shown = if main.is_empty() && self.lists_tests { &tests } else { &main };
            let labels = shown.iter().map(label).unique().collect_vec();
            let labels =
                if format == Format::Table { fit(&labels, width) } else { labels.iter().take(OPENED).join(", ") };
            grid.push(row![pattern, Cell::number(instances(&main)), Cell::number(instances(&tests)), labels]);
        }
        grid.render(format, self.style)
    }

    pub fn entries(&self, detail: Detail) -> String {
        let mut blocks = Vec::new();
        for (pattern, [main, tests]) in self.by_pattern() {
            let listed = if self.lists_tests { [main, tests].concat() } else { main };
            if listed.is_empty() {
                continue;
            }
            blocks.push(format!("{} ({})", self.style.bold(pattern), count(instances(&listed), "instance")));
            // A lone design that is left over may as well be opened.
            let is_cut = detail == Detail::Brief && listed.len() > OPENED + 1;
            let (opened, others) = listed.split_at(if is_cut { OPENED } else { listed.len() });
            blocks.extend(opened.iter().map(|family| self.entry(family, detail).join("\n")));
            if is_cut {
                let labels = others.iter().map(|family| self.certainty(family)).collect_vec();
                let row = |(family, label): (&&'a Family<'a>, &'_ String)| {
                    let size = (family.members.len() > 1).then(|| format!(" ({})", family.members.len()));
                    let anchor = family.shared.first().copied().or(family.members[0].anchors().next());
                    (label.clone(), family_title(family) + &size.unwrap_or_default(), anchor)
                };
                let cells = others.iter().zip(&labels).map(row).collect_vec();
                let rows = cells.iter().map(|(label, title, anchor)| Row(label, vec![title.clone()], *anchor));
                let heading = format!("  {} more; `--pattern {pattern}` shows their roles:", instances(others));
                blocks.push([self.style.dim(&heading)].into_iter().chain(self.aligned(&rows.collect_vec())).join("\n"));
            }
        }
        blocks.join("\n\n")
    }

    fn certainty(&self, family: &Family) -> String {
        let confidences = family.members.iter().map(|instance| instance.confidence()).minmax().into_option();
        confidences.map(|(least, most)| [least, most].iter().dedup().join(" to ")).unwrap_or_default()
    }

    fn entry(&self, family: &'a Family<'a>, detail: Detail) -> Vec<String> {
        let mut rows = Vec::new();
        let owner = family.members[0].anchors().next().filter(|_| detail != Detail::Players).map(Player::class);
        // The members of the first anchor go without its name.
        let short = |player: &Player| match name(player).split_once('#') {
            Some((_, member)) if family.members.len() == 1 && owner == Some(player.class()) => member.to_owned(),
            _ => name(player),
        };
        for (index, role) in family.members[0].roles.iter().enumerate() {
            let players = family.members.iter().flat_map(|instance| instance.roles[index].players.iter());
            let is_listed = |player: &&Player| self.lists_tests || !player.is_test();
            let players = players.filter(is_listed).unique_by(|player| player.element).collect_vec();
            if detail == Detail::Players
                || role.is_anchor && (detail == Detail::Roles || players.len() <= MEMBERS_LISTED)
            {
                let labels = std::iter::once(&*role.name).chain(std::iter::repeat(""));
                rows.extend(labels.zip(players).map(|(label, player)| Row(label, vec![short(player)], Some(player))));
            } else if let Some(&first) = players.first() {
                let only = (players.len() == 1).then_some(first);
                rows.push(Row(&role.name, players.into_iter().map(short).collect(), only));
            }
        }
        let mut lines = self.headline(family);
        lines.extend(self.aligned(&rows));
        if detail == Detail::Players {
            lines.extend(confidence(family.members[0], self.style).iter().map(|term| format!("    {term}")));
        }
        lines
    }

    fn headline(&self, family: &Family) -> Vec<String> {
        let (style, first): (_, &Instance) = (self.style, family.members[0]);
        let all = |holds: &dyn Fn(&Instance) -> bool| family.members.iter().all(|instance| holds(instance));
        type Paint = fn(Style, &str) -> String;
        let mut notes: Vec<(String, Paint)> = Vec::new();
        let plain = |_, text: &str| text.to_owned();
        notes.extend((family.members.len() > 1).then(|| (format!("a family of {}", family.members.len()), plain as _)));
        let certainty = format!("confidence {}", self.certainty(family));
        notes.push(if first.is_weak() { (certainty + " (weak)", Style::doubtful) } else { (certainty, plain) });
        let variants = first.variants.iter().filter(|variant| all(&|it| it.variants.contains(variant)));
        notes.extend(variants.map(|variant| (printable(variant).into_owned(), plain as _)));
        notes.extend(first.is_test_code().then(|| ("test code".into(), Style::dim as _)));
        if first.evidence != Stage::Structure && all(&|it| it.evidence == first.evidence) {
            notes.push((format!("passed the {} check", first.evidence.name()), Style::good));
        }
        match first.dynamic {
            Dynamic::NotRun => {}
            Dynamic::Confirmed => notes.push((first.dynamic.name().into(), Style::good)),
            Dynamic::Refuted => notes.push((first.dynamic.name().into(), Style::bad)),
            Dynamic::NotExercised => notes.push((first.dynamic.name().into(), Style::doubtful)),
        }
        let title = fit(&[printable(&family_title(family)).into_owned()], self.width.saturating_sub(3));
        let mut pieces = vec![(title.width() + 1, format!("{}:", style.bold(&title)))];
        let commas = std::iter::repeat_n(",", notes.len() - 1).chain([""]);
        pieces
            .extend(notes.iter().zip(commas).map(|((text, paint), end)| (text.width() + 1, paint(style, text) + end)));
        wrap(pieces, 2, self.width)
    }

    /// Places are whole paths if all of these fit, else the names of the files.
    fn aligned(&self, rows: &[Row]) -> Vec<String> {
        let labels = rows.iter().map(|row| row.0.width()).max().unwrap_or(0);
        let room = self.width.saturating_sub(labels + 6);
        let placed = || rows.iter().filter_map(|row| Some((row.1[0].width(), row.2?)));
        let names = placed().map(|(name, _)| name).max().unwrap_or(0);
        let widest = |place: fn(&Player) -> String| placed().map(|(_, it)| place(it).width() + 2).max().unwrap_or(0);
        let place = if names + widest(super::place) <= room { super::place } else { file_and_line };
        let has_places = names.min(NARROWEST) + widest(place) <= room;
        let names = if has_places { names.min(room - widest(place)) } else { room };
        let line = |Row(label, texts, player): &Row| {
            let texts = texts.iter().map(|text| printable(text).into_owned()).collect_vec();
            let padded = |text: &str, width: usize| text.to_owned() + &" ".repeat(width.saturating_sub(text.width()));
            let rest = match player.filter(|_| has_places) {
                Some(player) => {
                    format!("{}  {}", padded(&fit(&texts, names), names), self.style.dim(&printable(&place(player))))
                }
                None => fit(&texts, room),
            };
            format!("    {}  {rest}", padded(label, labels))
        };
        rows.iter().map(line).collect()
    }
}

fn file_and_line(player: &Player) -> String {
    super::place(player).rsplit('/').next().unwrap_or_default().to_owned()
}
