//! Charts, state machines and architectures, each as a picture over its text.

use crate::codechart::{Chart, Verdict};
use crate::diagnostic::Result;
use crate::discover::Findings;
use crate::mine::Mined;
use crate::render::graph::Graph;
use crate::render::{self, Format, Style, short_name};
use crate::service::Overview;

#[derive(serde::Serialize)]
pub struct Exhibit {
    section: &'static str,
    title: String,
    /// None where nothing is checked.
    holds: Option<bool>,
    svg: Option<String>,
    text: String,
}

impl Exhibit {
    fn new(section: &'static str, title: String, holds: Option<bool>, graph: Graph, text: String) -> Self {
        match graph.svg() {
            Ok(svg) => Self { section, title, holds, svg: Some(svg), text },
            Err(too_large) => {
                Self { section, title, holds, svg: None, text: format!("{}\n\n{text}", too_large.message()) }
            }
        }
    }
}

pub fn all(overview: &Overview, mappings: &str) -> Vec<Exhibit> {
    let charts = overview.charts.iter().map(|(drawn, verdict)| chart(drawn, verdict));
    let found = overview.architecture.iter().map(|findings| architecture(mappings, findings));
    charts.chain(overview.mined.iter().flat_map(protocols)).chain(found).collect()
}

/// A chart that cannot be verified does not hold.
fn chart(chart: &Chart, verdict: &Result<Verdict>) -> Exhibit {
    let text = match verdict {
        Ok(verdict) => render::chart::verdict(verdict, false, Format::Table, Style::PLAIN),
        Err(error) => error.to_string(),
    };
    let verdict = verdict.as_ref().ok();
    let holds = verdict.is_some_and(Verdict::holds);
    Exhibit::new("Charts", chart.name.clone(), Some(holds), render::chart::picture(chart, verdict), text)
}

fn protocols(mined: &Mined) -> impl Iterator<Item = Exhibit> {
    // A class whose objects have one state after their construction has no protocol to show.
    mined.models.chunks(1).filter(|one| one[0].states.len() > 2).map(|one| {
        let title = short_name(one[0].class);
        Exhibit::new("Protocols", title, None, render::mine::graph(one), render::mine::specification(one))
    })
}

fn architecture(title: &str, findings: &Findings) -> Exhibit {
    let text = render::written(|out| render::discover::write_table(out, findings, false, Style::PLAIN));
    Exhibit::new("Architecture", title.into(), None, render::discover::graph(findings), text)
}
