//! The behavioural stages, over instances that the structure gave.

use std::path::Path;

use super::Workspace;
use crate::behavior::{self, Behaviors, Outcome, Witness};
use crate::diagnostic::Result;
use crate::patterns::Instance;
use crate::progress::Progress;
use crate::trace::Reader;

impl Workspace {
    pub fn behaviors(&self, instances: &[Instance]) -> Result<Behaviors> {
        Behaviors::new(self.facts(), &self.patterns()?, instances)
    }

    /// The static stage. An instance that it rejects becomes weak, and none is removed.
    pub fn check_models(
        &self,
        instances: &mut [Instance],
        depth: usize,
        progress: &dyn Progress,
    ) -> Result<Vec<Outcome>> {
        progress.stage("checking behaviour", 0);
        let outcomes = self.behaviors(instances)?.check_all(depth)?;
        instances.iter_mut().zip(&outcomes).for_each(|(instance, outcome)| behavior::record_outcome(instance, outcome));
        Ok(outcomes)
    }

    /// Gives each instance the verdict of a recorded run.
    pub fn validate_trace(&self, instances: &mut [Instance], trace: &Path, progress: &dyn Progress) -> Result<()> {
        let mut reader = Reader::open(trace)?;
        progress.stage("validating the trace", 0);
        let verdicts = self.behaviors(instances)?.validate(&Vec::from_iter(0..instances.len()), &mut reader)?;
        reader.warnings().into_iter().for_each(|warning| progress.warn(warning));
        instances.iter_mut().zip(verdicts).for_each(|(instance, verdict)| behavior::record(instance, verdict));
        Ok(())
    }

    /// The places of the instances that a recorded run confirms, each with the stretch of the run that does.
    pub fn replay(
        &self,
        instances: &[Instance],
        trace: &Path,
        progress: &dyn Progress,
    ) -> Result<Vec<(usize, Witness)>> {
        progress.stage("replaying the trace", 0);
        self.behaviors(instances)?.replay(&mut Reader::open(trace)?, &mut Reader::open(trace)?)
    }
}
