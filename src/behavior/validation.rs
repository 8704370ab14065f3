//! What a recorded run says of candidates.

use super::replay::{Match, replay};
use super::{Behaviors, Witness};
use crate::diagnostic::Result;
use crate::patterns::Dynamic;
use crate::temporal::ast::Purpose;
use crate::temporal::{Checker, Conclusion, Verdict};
use crate::trace::Reader;

impl Behaviors {
    /// The verdict of each of the `candidates`, in one pass. One with no behaviour is not run.
    pub fn validate(&self, candidates: &[usize], reader: &mut Reader) -> Result<Vec<Dynamic>> {
        Ok(self.judge(candidates, reader)?.into_iter().map(|(verdict, _)| verdict).collect())
    }

    /// For each candidate that the run confirms, where it first does. `again` reads the same trace as `reader`.
    pub fn replay(&self, reader: &mut Reader, again: &mut Reader) -> Result<Vec<(usize, Witness)>> {
        let verdicts = self.judge(&Vec::from_iter(0..self.candidates.len()), reader)?;
        let confirmed = |(at, (_, matched)): (usize, (_, Option<Match>))| Some((at, (self.behavior(at)?, matched?)));
        let (places, matches): (Vec<_>, Vec<_>) = verdicts.into_iter().enumerate().filter_map(confirmed).unzip();
        Ok(places.into_iter().zip(replay(&matches, again)?).collect())
    }

    fn judge(&self, candidates: &[usize], reader: &mut Reader) -> Result<Vec<(Dynamic, Option<Match>)>> {
        let mut verdicts = vec![(Dynamic::NotRun, None); candidates.len()];
        let (mut subjects, mut owners) = (Vec::new(), Vec::new());
        for (at, &candidate) in candidates.iter().enumerate() {
            if let Some((properties, roles)) = self.candidate(candidate) {
                verdicts[at].0 = Dynamic::NotExercised;
                subjects.extend(properties.iter().map(|property| (property, roles)));
                owners.extend(properties.iter().map(|property| (at, property.purpose)));
            }
        }
        let mut checker = Checker::new(subjects);
        let mut held = vec![None; owners.len()];
        let mut note = |subject: usize, found: Conclusion<'_>| {
            let is_new = found.verdict == Verdict::Holds && held[subject].is_none();
            is_new.then(|| held[subject] = Some(Match::of(&found))).map(|()| subject)
        };
        let mut newly_held = Vec::new();
        while let Some(event) = reader.next_event()? {
            checker.step(&event, &mut |subject, found| newly_held.extend(note(subject, found)))?;
            newly_held.drain(..).for_each(|subject| checker.drop_property(subject));
        }
        checker.finish(&mut |subject, found| _ = note(subject, found));
        // The end of a trace that is cut short may have shown the behaviour.
        let refuted = if reader.is_cut() { Dynamic::NotExercised } else { Dynamic::Refuted };
        for ((at, purpose), matched) in owners.into_iter().zip(held).filter(|(_, matched)| matched.is_some()) {
            if verdicts[at].0 != Dynamic::Confirmed {
                verdicts[at] =
                    if purpose == Purpose::Behavior { (Dynamic::Confirmed, matched) } else { (refuted, None) };
            }
        }
        Ok(verdicts)
    }
}
