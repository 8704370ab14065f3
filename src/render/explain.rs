//! Proofs and near misses, as trees and as JSON.

mod outline;

use itertools::Itertools;
use serde_json::{Value as Json, json};

pub use self::outline::outline;
use super::{Format, Style, count, printable};
use crate::datalog::Goal;
use crate::datalog::Place;
use crate::datalog::explain::{Attempt, Claim, Failure, Proofs, Reason, Refutation, Step, Verdict};
use crate::facts::hierarchy::reachable;
use crate::order::Ordered;
use crate::relation::{Kind, Value};

/// Deeper lines are indented no further.
const INDENT_LIMIT: usize = 40;
/// The tree of a refutation goes this deep into the nearest clause; JSON has it all.
const LEVELS: usize = 2;

/// Any format but JSON gives the tree, which is folded unless it `is_full`.
pub fn proofs(goal: &Goal, proofs: &Proofs, is_full: bool, format: Format, style: Style) -> String {
    if format == Format::Json {
        return format!("{:#}", proofs_json(goal, proofs));
    }
    let outline = (!is_full).then(|| outline(proofs));
    let (proofs, folded) = outline.as_ref().map_or((proofs, 0), |(proofs, folded)| (proofs, *folded));
    let mut tree = Tree { places_every_step: !is_full, ..Tree::new(&proofs.steps, style) };
    for (number, (_, steps)) in proofs.answers.iter().enumerate() {
        tree.text += if number > 0 { "\n" } else { "" };
        steps.iter().for_each(|&step| tree.draw(Branch::Step(step)));
        tree.text += if steps.is_empty() { "it holds as it stands\n" } else { "" };
    }
    if folded > 0 {
        tree.text += &format!("\n{}\n", style.dim(&format!("--full unfolds {}", count(folded, "more step"))));
    }
    if proofs.total > proofs.answers.len() {
        tree.text += &format!("\n{} not shown\n", count(proofs.total - proofs.answers.len(), "further answer"));
    }
    tree.text
}

/// Any format but JSON gives the tree.
pub fn refutation(refutation: &Refutation, format: Format, style: Style) -> String {
    if format == Format::Json {
        return format!("{:#}", refutation_json(refutation));
    }
    let mut tree = Tree::new(&refutation.steps, style);
    for attempt in &refutation.attempts {
        match &attempt.findings[..] {
            [(claim, verdict)] => tree.draw(Branch::Finding(claim, verdict, [LEVELS, 1])),
            _ => tree.draw(Branch::Attempt(attempt, LEVELS)),
        }
    }
    if let Some(miss) = refutation.attempts.first().and_then(|attempt| tree.nearest_miss(attempt)) {
        tree.text += &format!("\n{} {miss}\n", style.bold("nearest miss:"));
    }
    tree.text
}

#[derive(Clone, Copy)]
enum Branch<'a> {
    Step(usize),
    /// With how many levels of clauses in which something holds are opened from here down.
    Attempt(&'a Attempt, usize),
    /// With those levels for the nearest clause below it, and for the others.
    Finding(&'a Claim, &'a Verdict, [usize; 2]),
    Near(&'a Claim),
}

struct Tree<'a> {
    steps: &'a [Step],
    is_shown: Vec<bool>,
    /// And not only the leaves.
    places_every_step: bool,
    style: Style,
    text: String,
}

fn located(place: &Place) -> String {
    printable(&place.to_string()).into_owned()
}

fn clause_name(reason: &Reason) -> String {
    let file = reason.place.file.rsplit(['/', '\\']).next().unwrap_or_default().to_owned();
    let place = located(&Place { file, line: reason.place.line });
    reason.variant.as_ref().map_or(place.clone(), |variant| format!("{}, {place}", printable(variant)))
}

impl<'a> Tree<'a> {
    fn new(steps: &'a [Step], style: Style) -> Self {
        Self { steps, is_shown: vec![false; steps.len()], places_every_step: false, style, text: String::new() }
    }

    fn claim(&self, claim: &Claim, reason: Option<&Reason>, shows_place: bool) -> String {
        let (words, name) = match &claim.sentence {
            Some(sentence) => {
                (format!("{}{sentence}", if claim.is_negated { "not: " } else { "" }), claim.relation.clone())
            }
            None => (claim.text.clone(), None),
        };
        let tags: Vec<String> = name.into_iter().chain(reason.map(clause_name)).collect();
        let tags = (!tags.is_empty()).then(|| self.style.dim(&format!("[{}]", tags.join(", "))));
        let place = claim.place.as_ref().filter(|_| shows_place).map(located);
        [printable(&words).into_owned()].into_iter().chain(tags).chain(place).join("  ")
    }

    /// Such as "4 of 5 hold; not so: save() forwards to delegate (AuditRepo.java:52)".
    fn summary(&self, attempt: &Attempt) -> String {
        let tally = format!("{} of {} hold", attempt.held(), attempt.findings.len());
        let Some((claim, _)) = attempt.first_failure() else { return tally };
        let words = match &claim.sentence {
            Some(sentence) if claim.is_negated => format!("but {sentence}"),
            sentence => format!("not so: {}", sentence.as_ref().unwrap_or(&claim.text)),
        };
        let place = claim.place.as_ref().map(|place| format!(" ({})", located(place))).unwrap_or_default();
        format!("{tally}; {}{place}", printable(&words))
    }

    /// The summary of the first clause on the nearest path in which something holds. That of the goal itself is the tree's root.
    fn nearest_miss(&self, attempt: &Attempt) -> Option<String> {
        let deeper = || match attempt.first_failure()? {
            (_, Failure::Underived(attempts)) => self.nearest_miss(attempts.first()?),
            _ => None,
        };
        if attempt.held() > 0 { attempt.reason.as_ref().map(|_| self.summary(attempt)) } else { deeper() }
    }

    fn expand(&mut self, branch: Branch<'a>) -> (String, Vec<Branch<'a>>) {
        match branch {
            Branch::Step(mut place) => {
                // A chain of one link is that link.
                while let ([link], Some(true)) = (
                    &self.steps[place].premises[..],
                    self.steps[place].claim.relation.as_ref().map(|name| name.ends_with('+')),
                ) {
                    place = *link;
                }
                let Step { claim, reason, premises } = &self.steps[place];
                let line = self.claim(claim, reason.as_ref(), premises.is_empty() || self.places_every_step);
                if std::mem::replace(&mut self.is_shown[place], true) && !premises.is_empty() {
                    return (format!("{line}  {}", self.style.dim("(as above)")), Vec::new());
                }
                (line, premises.iter().map(|&premise| Branch::Step(premise)).collect())
            }
            Branch::Attempt(attempt, levels) => {
                let below = if attempt.reason.is_none() {
                    [levels, 1]
                } else {
                    [levels.saturating_sub(attempt.held().min(1)), 0]
                };
                let name = attempt
                    .reason
                    .as_ref()
                    .map_or("the goal".into(), |reason| format!("clause {}", clause_name(reason)));
                let findings = attempt.findings.iter().filter(|_| levels > 0);
                let findings = findings.map(|(claim, verdict)| Branch::Finding(claim, verdict, below));
                (format!("{}: {}", self.style.bold(&name), self.summary(attempt)), findings.collect())
            }
            Branch::Finding(claim, verdict, levels) => {
                let mark = match verdict {
                    Verdict::Holds => self.style.good("holds"),
                    Verdict::NotReached => self.style.dim("untried"),
                    Verdict::Fails(_) => self.style.bad("fails"),
                };
                let attempt = |(rank, attempt): (usize, _)| Branch::Attempt(attempt, levels[rank.min(1)]);
                let below = match verdict {
                    Verdict::Fails(Failure::Near(claims)) => claims.iter().map(Branch::Near).collect(),
                    Verdict::Fails(Failure::Contradicted(step)) => vec![Branch::Step(*step)],
                    Verdict::Fails(Failure::Underived(attempts)) => attempts.iter().enumerate().map(attempt).collect(),
                    _ => Vec::new(),
                };
                (format!("{mark}: {}", self.claim(claim, None, true)), below)
            }
            Branch::Near(claim) => {
                (format!("{}: {}", self.style.doubtful("near"), self.claim(claim, None, true)), Vec::new())
            }
        }
    }

    /// Without recursion, as a proof is as deep as the data make it.
    fn draw(&mut self, root: Branch<'a>) {
        let (mut waiting, mut has_more) = (vec![(root, 0, false)], Vec::new());
        while let Some((branch, depth, is_followed)) = waiting.pop() {
            has_more.truncate(depth);
            has_more.push(is_followed);
            let (line, children) = self.expand(branch);
            let rails =
                has_more[..depth].iter().skip(1).take(INDENT_LIMIT).map(|&more| if more { "│  " } else { "   " });
            let fork = (depth > 0).then_some(if is_followed { "├─ " } else { "└─ " });
            let indent: String = rails.chain(fork).collect();
            self.text += &format!("{}{line}\n", if depth == 0 { indent } else { self.style.dim(&indent) });
            waiting.extend(
                children.iter().enumerate().rev().map(|(place, &child)| (child, depth + 1, place + 1 < children.len())),
            );
        }
    }
}

pub fn proofs_json(goal: &Goal, proofs: &Proofs) -> Json {
    let answer = |(row, steps): &(Vec<Value>, Vec<usize>)| {
        let values =
            goal.columns.iter().zip(row).map(|(column, &value)| (column.name.clone(), cell(column.kind, value)));
        json!({"values": Json::Object(values.collect()), "steps": steps})
    };
    let answers: Json = proofs.answers.iter().map(answer).collect();
    let steps = steps_json(&proofs.steps, proofs.answers.iter().flat_map(|answer| answer.1.clone()).collect());
    json!({"holds": proofs.total > 0, "total": proofs.total, "answers": answers, "steps": steps})
}

pub fn refutation_json(refutation: &Refutation) -> Json {
    let mut roots = Vec::new();
    let attempts = attempts_json(&refutation.attempts, &mut roots);
    json!({"holds": false, "attempts": attempts, "steps": steps_json(&refutation.steps, roots)})
}

fn cell(kind: Kind, value: Value) -> Json {
    let text = kind.show(value).to_string();
    if kind.is_numeric() { text.parse().unwrap_or(Json::String(text)) } else { text.into() }
}

fn claim_json(claim: &Claim) -> Json {
    let row: Vec<Json> =
        claim.row.iter().map(|known| known.map_or(Json::Null, |(kind, value)| cell(kind, value))).collect();
    json!({
        "text": claim.text, "sentence": claim.sentence, "relation": claim.relation, "row": row,
        "negated": claim.is_negated, "place": claim.place,
    })
}

fn reason_json(reason: Option<&Reason>) -> Json {
    reason.map_or(
        Json::Null,
        |reason| json!({"file": reason.place.file, "line": reason.place.line, "variant": reason.variant}),
    )
}

/// The steps that `roots` lead to, each with its number.
fn steps_json(steps: &[Step], roots: Vec<usize>) -> Vec<Json> {
    let used =
        reachable(roots, |id| steps[id].premises.iter().copied()).distinct().into_iter().map(|id| (id, &steps[id]));
    used.map(|(id, step)| json!({"id": id, "claim": claim_json(&step.claim), "clause": reason_json(step.reason.as_ref()), "premises": step.premises})).collect()
}

fn attempts_json(attempts: &[Attempt], roots: &mut Vec<usize>) -> Vec<Json> {
    let attempt = |attempt: &Attempt| {
        let conditions = attempt.findings.iter().map(|(claim, verdict)| {
            let word = match verdict {
                Verdict::Holds => "holds",
                Verdict::Fails(_) => "fails",
                Verdict::NotReached => "untried",
            };
            let mut condition = json!({"claim": claim_json(claim), "verdict": word});
            match verdict {
                Verdict::Fails(Failure::Near(claims)) => condition["near"] = claims.iter().map(claim_json).collect(),
                Verdict::Fails(Failure::Underived(attempts)) => {
                    condition["attempts"] = attempts_json(attempts, roots).into()
                }
                Verdict::Fails(Failure::Contradicted(step)) => {
                    roots.push(*step);
                    condition["contradicted_by"] = json!(step);
                }
                _ => {}
            }
            condition
        });
        json!({"clause": reason_json(attempt.reason.as_ref()), "held": attempt.held(), "conditions": conditions.collect::<Vec<_>>()})
    };
    attempts.iter().map(attempt).collect()
}
