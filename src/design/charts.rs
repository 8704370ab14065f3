//! Charts that stopped holding, and those that hold again.

use super::{Change, Direction, Note, Subject};
use crate::codechart::{FindingKind, Verdict};
use crate::diagnostic::Result;

const BREACHES_SHOWN: usize = 5;

/// What keeps a chart from holding, such as a name that the code no longer has.
fn breaches(verdict: &Result<Verdict>) -> Vec<Note> {
    match verdict {
        Ok(verdict) => {
            let findings = verdict.judgements.iter().flat_map(|judgement| judgement.with(FindingKind::Breach));
            findings.map(|finding| Note { text: finding.sentence.clone(), place: finding.place.clone() }).collect()
        }
        Err(error) => error.each().into_iter().map(|error| error.message().to_owned().into()).collect(),
    }
}

pub(super) fn compare(before: &[(String, Result<Verdict>)], after: &[(String, Result<Verdict>)]) -> Vec<Change> {
    let mut changes = Vec::new();
    let mut add = |direction, chart: &String, what: &str, mut notes: Vec<Note>| {
        let more = notes.len().saturating_sub(BREACHES_SHOWN);
        notes.truncate(BREACHES_SHOWN);
        notes.extend((more > 0).then(|| format!("and {more} more").into()));
        let subject = Subject::Chart { chart: chart.clone() };
        changes.push(Change { notes, ..Change::new(direction, subject, format!("`{chart}` {what}")) });
    };
    for (name, verdict) in after {
        let (old, mut new) = (before.iter().find(|it| it.0 == *name).map(|it| breaches(&it.1)), breaches(verdict));
        match (old, new.is_empty()) {
            (None, true) => add(Direction::Added, name, "is new, and holds", new),
            (None, false) => add(Direction::Changed, name, "is new, and does not hold", new),
            (Some(old), true) if old.is_empty() => {}
            (Some(_), true) => add(Direction::Added, name, "holds again", new),
            (Some(old), false) if old.is_empty() => add(Direction::Removed, name, "no longer holds", new),
            (Some(old), false) => {
                new.retain(|breach| old.iter().all(|known| known.text != breach.text));
                if !new.is_empty() {
                    add(Direction::Changed, name, "did not hold, and has new breaches", new);
                }
            }
        }
    }
    for (name, _) in before.iter().filter(|(name, _)| after.iter().all(|it| it.0 != *name)) {
        add(Direction::Removed, name, "is no longer among the project's charts", Vec::new());
    }
    changes
}
