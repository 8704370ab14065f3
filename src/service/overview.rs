//! All that a page shows of a project.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::{Found, Search, Service, Snapshot};
use crate::behavior::{DEFAULT_DEPTH, Outcome};
use crate::codechart::{Chart, Verdict};
use crate::diagnostic::Result;
use crate::discover::{self, Events, Findings, Mapping};
use crate::mine::{self, Model};
use crate::patterns::Pattern;
use crate::progress::Progress;
use crate::trace::Reader;

/// The patterns and their instances.
pub struct Census {
    pub patterns: Vec<Pattern>,
    pub found: Found,
    /// By the ids of instances, what shows their behaviour in the trace.
    pub runs: BTreeMap<String, Outcome>,
}

pub struct Overview {
    pub snapshot: Snapshot,
    pub census: Census,
    /// The project's charts may be about code that was not given, which should not cost the whole report.
    pub charts: Vec<(Chart, Result<Verdict>)>,
    pub mined: Option<Vec<Model>>,
    pub architecture: Option<Findings>,
}

impl Service {
    pub fn census(&mut self, search: &Search, progress: &dyn Progress) -> Result<Census> {
        let (found, mut runs) = (self.find(search, progress)?, BTreeMap::new());
        if let Some(trace) = &search.trace {
            let shown = self.sequences(&found.instances, DEFAULT_DEPTH, Some(trace), progress)?;
            runs.extend(shown.into_iter().map(|(at, _, outcome)| (found.instances[at].id.clone(), outcome)));
        }
        Ok(Census { patterns: self.patterns()?, found, runs })
    }

    /// There are none if the run constructs no object of a main class.
    pub fn protocols(&self, trace: &Path, progress: &dyn Progress) -> Result<Vec<Model>> {
        progress.stage("mining", 0);
        match mine::mine([Reader::open(trace)], &mine::Options::default(), progress) {
            Err(error) if error.code() == "no-objects" => Ok(Vec::new()),
            mined => Ok(mined?.models),
        }
    }

    pub fn architecture(&self, trace: &Path, mappings: &[String], progress: &dyn Progress) -> Result<Findings> {
        progress.stage("discovering", 0);
        discover::discover(&Mapping::load(mappings)?, Events::open(trace)?, None, progress)
    }

    /// `charts` are shown besides the project's, and `mappings` are applied to the trace of the search.
    pub fn overview(
        &mut self,
        search: &Search,
        charts: &[PathBuf],
        mappings: &[String],
        progress: &dyn Progress,
    ) -> Result<Overview> {
        let (census, mut verdicts) = (self.census(search, progress)?, Vec::new());
        for chart in self.config()?.into_iter().flat_map(|config| config.charts) {
            verdicts.push((chart.clone(), self.verify(&chart)));
        }
        for path in charts {
            let chart = self.chart(path, &[])?;
            verdicts.push((chart.clone(), Ok(self.verify(&chart)?)));
        }
        let trace = search.trace.as_deref();
        let mined = trace.map(|trace| self.protocols(trace, progress)).transpose()?;
        let discovered = trace.filter(|_| !mappings.is_empty()).map(|it| self.architecture(it, mappings, progress));
        let (architecture, snapshot) = (discovered.transpose()?, self.snapshot(None, progress)?);
        Ok(Overview { snapshot, census, charts: verdicts, mined, architecture })
    }
}
