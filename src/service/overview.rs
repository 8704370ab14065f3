//! All that a report shows of a project.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::{Found, Search, Service};
use crate::behavior::{DEFAULT_DEPTH, Outcome};
use crate::codechart::{Chart, Verdict};
use crate::diagnostic::Result;
use crate::discover::{self, Events, Findings, Mapping};
use crate::mine::{self, Mined};
use crate::patterns::Pattern;
use crate::progress::Progress;
use crate::trace::Reader;

pub struct Overview {
    pub patterns: Vec<Pattern>,
    pub found: Found,
    /// The project's charts may be about code that was not given, which should not cost the whole report.
    pub charts: Vec<(Chart, Result<Verdict>)>,
    /// By the ids of instances, what shows their behaviour in the trace.
    pub runs: BTreeMap<String, Outcome>,
    pub mined: Option<Mined>,
    pub architecture: Option<Findings>,
}

impl Service {
    /// `charts` are shown besides the project's, and `mappings` are applied to the trace of the search.
    pub fn overview(
        &mut self,
        search: &Search,
        charts: &[PathBuf],
        mappings: &[String],
        progress: &dyn Progress,
    ) -> Result<Overview> {
        let found = self.find(search, progress)?;
        let (runs, mined, architecture) = Default::default();
        let mut overview =
            Overview { patterns: self.patterns()?, found, charts: Vec::new(), runs, mined, architecture };
        for chart in self.config()?.into_iter().flat_map(|config| config.charts) {
            overview.charts.push((chart.clone(), self.verify(&chart)));
        }
        for path in charts {
            let chart = self.chart(path, &[])?;
            overview.charts.push((chart.clone(), Ok(self.verify(&chart)?)));
        }
        if let Some(trace) = &search.trace {
            let instances = &overview.found.instances;
            let shown = self.sequences(instances, DEFAULT_DEPTH, Some(trace), progress)?;
            overview.runs.extend(shown.into_iter().map(|(at, _, outcome)| (instances[at].id.clone(), outcome)));
            progress.stage("mining", 0);
            overview.mined = Some(mine::mine([Reader::open(trace)], &mine::Options::default(), progress)?);
            let discover = || discover::discover(&Mapping::load(mappings)?, Events::open(trace)?, None, progress);
            overview.architecture = (!mappings.is_empty()).then(discover).transpose()?;
        }
        Ok(overview)
    }
}
