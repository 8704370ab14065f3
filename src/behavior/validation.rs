//! What a recorded run says of candidates.

use super::Behaviors;
use crate::diagnostic::Result;
use crate::patterns::Dynamic;
use crate::temporal::ast::Purpose;
use crate::temporal::{Checker, Verdict};
use crate::trace::Reader;

impl Behaviors {
    /// The verdict of each of the `candidates`, in one pass. One with no behaviour is not run.
    pub fn validate(&self, candidates: &[usize], reader: &mut Reader) -> Result<Vec<Dynamic>> {
        let mut verdicts = vec![Dynamic::NotRun; candidates.len()];
        let (mut subjects, mut owners) = (Vec::new(), Vec::new());
        for (at, &candidate) in candidates.iter().enumerate() {
            if let Some((properties, roles)) = self.candidate(candidate) {
                verdicts[at] = Dynamic::NotExercised;
                subjects.extend(properties.iter().map(|property| (property, roles)));
                owners.extend(properties.iter().map(|property| (at, property.purpose)));
            }
        }
        let mut checker = Checker::new(subjects);
        let mut have_held = vec![false; owners.len()];
        let mut newly_held = Vec::new();
        while let Some(event) = reader.next_event()? {
            checker.step(&event, &mut |subject, found| {
                newly_held.extend((found.verdict == Verdict::Holds).then_some(subject))
            })?;
            for subject in newly_held.drain(..) {
                if !std::mem::replace(&mut have_held[subject], true) {
                    checker.drop_property(subject);
                }
            }
        }
        checker.finish(&mut |subject, found| have_held[subject] |= found.verdict == Verdict::Holds);
        // The end of a trace that is cut short may have shown the behaviour.
        let refuted = if reader.is_cut() { Dynamic::NotExercised } else { Dynamic::Refuted };
        for (&(at, purpose), _) in owners.iter().zip(have_held).filter(|(_, has_held)| *has_held) {
            if verdicts[at] != Dynamic::Confirmed {
                verdicts[at] = if purpose == Purpose::Behavior { Dynamic::Confirmed } else { refuted };
            }
        }
        Ok(verdicts)
    }
}
