//! Why something that held no longer does: the earlier proof and the later refutation, followed down side by side.

use super::Note;
use crate::datalog::explain::{Attempt, Claim, Failure, Proofs, Refutation, Step};

/// The failing condition in the pattern's own words, and what it comes down to if that is something else.
pub fn causes(held: &Proofs, fails: &Refutation) -> Vec<Note> {
    let mut premises = held.answers.first().map_or(&[][..], |(_, steps)| steps);
    let (mut attempt, mut chain) = (fails.attempts.first(), Vec::new());
    while let Some((claim, failure)) = attempt.and_then(Attempt::first_failure) {
        let is_goal = attempt.is_some_and(|it| it.reason.is_none());
        let step = same_condition(claim, premises.iter().map(|&at| &held.steps[at]));
        chain.push((is_goal, note(claim, step)));
        let (Failure::Underived(attempts), Some(Step { reason: Some(reason), premises: below, .. })) = (failure, step)
        else {
            break;
        };
        attempt = attempts.iter().find(|it| it.reason.as_ref().is_some_and(|own| own.place == reason.place));
        premises = below;
    }
    // That the goal fails is no news, unless nothing more is known.
    let is_news = |is_goal: bool| !is_goal || chain.len() == 1;
    let notes: Vec<&Note> = chain.iter().filter(|it| is_news(it.0)).filter_map(|it| it.1.as_ref()).collect();
    let mut ends: Vec<Note> = notes.first().into_iter().chain(notes.last()).map(|&note| note.clone()).collect();
    ends.dedup_by(|last, first| last.text == first.text);
    if let Some((claim, _)) = fails.attempts.first().and_then(Attempt::first_failure).filter(|_| ends.is_empty()) {
        ends.push(format!("no longer so: `{}`", claim.text).into());
    }
    ends
}

/// The step of the earlier proof that stands where `claim` fails now.
fn same_condition<'a>(claim: &Claim, steps: impl Iterator<Item = &'a Step>) -> Option<&'a Step> {
    let alike = steps.filter(|step| step.claim.relation == claim.relation && step.claim.is_negated == claim.is_negated);
    alike.max_by_key(|step| step.claim.row.iter().zip(&claim.row).filter(|(was, now)| was == now).count())
}

/// The earlier step has a value for every variable, so it reads better. A condition with no sentence is passed over.
fn note(claim: &Claim, step: Option<&Step>) -> Option<Note> {
    if claim.is_negated {
        return Some(Note { text: format!("now so: {}", claim.sentence.as_ref()?), place: claim.place.clone() });
    }
    let sentence = step.and_then(|step| step.claim.sentence.as_ref()).or(claim.sentence.as_ref())?;
    Some(format!("no longer so: {sentence}").into())
}
