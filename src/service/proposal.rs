//! The gate that holds for the loaded program today.

use std::path::Path;

use itertools::Itertools;

use super::{Search, Service};
use crate::check::proposal::{self, Proposal, USUAL_CHECKS};
use crate::check::{Baseline, Config, FILE_NAME};
use crate::diagnostic::{Result, Source};
use crate::facts::rows;
use crate::order::Ordered;
use crate::progress::Progress;
use crate::{behavior, codechart};

impl Service {
    /// For a configuration in `folder`. Nothing is written.
    pub fn propose(&mut self, folder: &Path, progress: &dyn Progress) -> Result<Proposal> {
        let layers = proposal::layers(&mut self.engine)?;
        let problems = self.facts().rows::<rows::FileProblem>().map(|row| row.file.to_string());
        let mut proposal = Proposal {
            unreadable: problems.distinct(),
            has_only_tests: self.facts().rows::<rows::InModule>().all(|row| row.source_set.as_str() == "test"),
            checks: USUAL_CHECKS.map(|name| (name.into(), 0)).into(),
            layers,
            ..Proposal::default()
        };
        let config =
            |proposal: &Proposal| Config::parse(Source::new(FILE_NAME, proposal.text()), folder, &Default::default());
        let trial = self.violations(&config(&proposal)?, &Baseline::default(), progress)?;
        let rule = |name: &str| trial.rules.iter().filter(|rule| rule.id == name).collect_vec();
        for (name, violations) in &mut proposal.checks {
            *violations = rule(name).iter().map(|rule| rule.violations.len()).sum();
        }
        proposal.tangles = rule("cycles").iter().flat_map(|rule| &rule.tangles).map(|it| it.packages.len()).collect();
        let config = config(&proposal)?;
        proposal.baseline = self.violations(&config, &Baseline::read(&config.baseline)?, progress)?.baseline.updated;

        let search = Search { no_tests: true, depth: Some(behavior::DEFAULT_DEPTH), ..Search::default() };
        for instance in proposal::surest(&self.find(&search, progress)?.instances) {
            let path = proposal::chart_path(instance);
            // Some instances have no relation that a chart can state.
            let Ok(text) = codechart::recover_instance(&mut self.engine, instance) else { continue };
            let verdict = codechart::Chart::parse(&instance.pattern, Source::new(&path, &text))
                .and_then(|chart| self.verify(&chart));
            if verdict.is_ok_and(|verdict| verdict.holds()) && !folder.join(&path).exists() {
                proposal.charts.push((path, text));
            }
        }
        Ok(proposal)
    }
}
