//! The requests that the service answers, one at a time.

use std::path::Path;

use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::state::{Reporter, Shared};
use crate::check::{Baseline, Config};
use crate::codechart::Chart;
use crate::datalog::{Goal, Preprocessor};
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::progress::Progress;
use crate::render::page::answer::ROW_LIMIT;
use crate::render::{self, Format, Style, page};
use crate::service::{Census, Draft, Search, Selection, Service};

const ANSWERS_PROVED: usize = 3;
/// One more than a picture holds, so that it is refused and not cut.
const ROWS_DRAWN: usize = 1501;

#[derive(Deserialize)]
#[serde(tag = "request", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Question {
    /// `goal` counts the `?-` goals of the text from 0.
    Ask {
        text: String,
        name: Option<String>,
        goal: usize,
        want: Want,
    },
    Verify {
        text: String,
    },
    Detect {
        text: String,
    },
    RecoverInstance {
        id: String,
    },
    RecoverPackage {
        package: String,
    },
    Check,
    Diff {
        revision: String,
    },
    Protocols,
    Architecture {
        mapping: String,
    },
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Want {
    /// Only what is wrong with the text, and what can be asked of it.
    Outline,
    Table {
        sort: Option<String>,
    },
    Csv {
        sort: Option<String>,
    },
    Graph,
    /// With more conditions, such as those that choose one row.
    Why {
        conditions: String,
    },
    Instances,
}

impl Question {
    pub fn answer(self, service: &mut Service, shared: &Shared) -> Result<Json> {
        let progress = &Reporter::to(shared);
        let chart = |text: String| Chart::parse("the chart", Source::new("chart", text));
        let no_trace = || Diagnostic::error("usage", "no trace was given").help("start `serve` with `--trace FILE`");
        let trace = || shared.options.trace.as_deref().ok_or_else(no_trace);
        Ok(match self {
            Self::Ask { text, name, goal, want } => {
                let path = name.as_deref().map(|name| shared.documents.path(name)).transpose()?;
                let source = Source::new(path.as_ref().map_or("query".into(), |it| it.display().to_string()), text);
                let include = |path: &Path| shared.documents.included(path);
                let source = if path.is_some() { Preprocessor::new(&include, &[]).run(source)? } else { source };
                let mut answer =
                    service.with_draft(path.as_deref(), source, |it, draft| ask(it, draft, goal, want, progress))?;
                answer["warnings"] = page::problems(&progress.take_warnings());
                answer
            }
            Self::Verify { text } => render::chart::verdict_json(&service.verify(&chart(text)?)?),
            Self::Detect { text } => page::chart::detection(&service.detect(&chart(text)?, progress)?),
            Self::RecoverInstance { id } => json!(service.recover_instance(&id, progress)?),
            Self::RecoverPackage { package } => json!(service.recover_package(&package)?),
            Self::Check => {
                let config = shared.documents.config()?.ok_or_else(Config::missing)?;
                service.add_rules(&config.rules)?;
                render::check::json(&service.violations(&config, &Baseline::read(&config.baseline)?, progress)?)
            }
            Self::Diff { revision } if Path::new(&revision).exists() => {
                let error = Diagnostic::error("no-version", format!("`{revision}` is a file or a folder here"));
                return Err(error.help(format!("the workbench compares with Git revisions; try `{revision}^0`")));
            }
            Self::Diff { revision } => {
                service.load_earlier(revision.as_ref(), progress)?;
                render::diff::for_page(&service.compare(progress)?)
            }
            Self::Protocols => page::run::protocols(&service.protocols(trace()?, progress)?),
            Self::Architecture { mapping } => {
                let given = &shared.options.mappings;
                let built_in = crate::discover::built_in_mappings().find(|name| *name == mapping);
                let mappings = built_in.map_or_else(|| given.clone(), |name| vec![name.into()]);
                page::run::architecture(&service.architecture(trace()?, &mappings, progress)?)
            }
        })
    }
}

fn ask(service: &mut Service, draft: Draft, goal: usize, want: Want, progress: &dyn Progress) -> Result<Json> {
    draft.warnings.iter().for_each(|warning| progress.warn(warning.clone()));
    let written = |goal: &Goal| goal.source.text[goal.span.range()].to_owned();
    let no_goal = || Diagnostic::error("no-goal", "there is nothing to ask").help("end the text with `?- CONDITIONS.`");
    let goal = draft.goals.get(goal).ok_or_else(no_goal);
    let answer = |service: &mut Service, sort: &Option<String>, limit| {
        let sort = sort.iter().filter_map(|key| key.parse().ok()).collect();
        let goal = *goal.as_ref().map_err(Clone::clone)?;
        Ok(Selection { sort, limit }.apply(goal, service.query(goal, progress)?))
    };
    Ok(match &want {
        Want::Outline => json!({
            "goals": draft.goals.iter().map(written).collect::<Json>(),
            "pattern": draft.pattern.as_ref().map(|it| &it.id),
            "isBareGoal": draft.module.is_none(),
        }),
        Want::Table { sort } => {
            let answer = answer(service, sort, None)?;
            page::answer::table(&answer, &service.in_words(&answer, ROW_LIMIT))
        }
        Want::Csv { sort } => {
            let rows = answer(service, sort, None)?.rows;
            let write = |out: &mut dyn std::io::Write| {
                render::table::write_answers(out, &rows, usize::MAX, Format::Csv, Style::PLAIN)
            };
            json!({"csv": render::written(write)})
        }
        Want::Graph => {
            let answer = answer(service, &None, Some(ROWS_DRAWN))?;
            if answer.total > answer.rows.len() {
                let message = format!("{} rows are too many to draw", answer.total);
                return Err(Diagnostic::error("picture-too-large", message).help("add a condition to the goal"));
            }
            page::answer::graph(&answer, &service.in_words(&answer, usize::MAX))?
        }
        Want::Why { conditions } => {
            let goal = goal?;
            let text =
                if conditions.is_empty() { written(goal) } else { format!("({}\n), {conditions}", written(goal)) };
            let goal = service.goal_in(&goal.module, &Source::new("why", text))?;
            page::answer::explanation(&goal, &service.explain(&goal, ANSWERS_PROVED, progress)?)
        }
        Want::Instances => {
            let none = || Diagnostic::error("no-pattern", "the text declares no `.pattern`");
            let pattern = draft.pattern.clone().ok_or_else(none)?;
            let search = Search { patterns: vec![pattern.id.clone()], ..Search::everything() };
            let census = Census { patterns: vec![pattern], ..service.census(&search, progress)? };
            page::patterns::patterns(service.facts(), &census, &search)
        }
    })
}
