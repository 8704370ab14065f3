//! The usage protocols of classes, after CompositeMiner (Dai, Mao, Lei and Chen).
//!
//! An object's state is the abstraction of its fields, in which a subcomponent with a specification shows as the
//! state of its monitor, and one that is mined too as the state of its own model. Memory follows the live objects and the models, never the length of a trace.

mod bans;
mod builder;
mod code;
mod evaluate;
mod evidence;
mod facts;
mod finish;
mod generalise;
mod miner;
mod model;
mod monitors;
mod naming;
mod objects;
mod relevance;
mod selection;
mod specs;
mod stacks;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

pub use evaluate::Evaluation;
pub use facts::tables;
use miner::Miner;
pub use model::{DroppedMonitor, Lapse, Letter, Model, State, Transition, Violation};
use relevance::Judge;
use specs::Specs;

use crate::diagnostic::{Diagnostic, Result};
use crate::order::Order;
use crate::progress::Progress;
use crate::trace::Reader;

pub const DEFAULT_MAX_STATES: usize = 200;

/// Which objects with a specification are monitored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Monitoring {
    /// Each, from its creation on.
    #[default]
    All,
    /// Those that are stored in a field before anyone uses them.
    Fresh,
    /// None: the null abstraction.
    Off,
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// As typed. With none, the project's main classes are mined.
    pub classes: Vec<String>,
    /// Test code and libraries too.
    pub all_classes: bool,
    /// Each field makes states, as in the paper.
    pub all_fields: bool,
    pub monitoring: Monitoring,
    /// Files or built-in names, which come before the three that apply by default.
    pub specifications: Vec<PathBuf>,
    pub without_built_in: bool,
    /// Types whose objects join the alphabet of whoever hands them out, besides iterators and enumerations.
    pub related: Vec<String>,
    pub without_related: bool,
    pub fields: Vec<String>,
    pub ignored_fields: Vec<String>,
    pub without_throws: bool,
    /// [`DEFAULT_MAX_STATES`] if there is none.
    pub max_states: Option<usize>,
    /// The seed with which to compare each model with the baseline.
    pub evaluate: Option<u64>,
}

impl Options {
    fn state_limit(&self) -> usize {
        self.max_states.unwrap_or(DEFAULT_MAX_STATES)
    }
}

pub struct Mined {
    /// Sorted by class, and never none.
    pub models: Vec<Model>,
    /// For each model, if they were asked for.
    pub evaluations: Vec<Evaluation>,
    pub violations: Vec<Violation>,
    pub events: u64,
}

/// Mines each trace in one pass, and unites the models.
pub fn mine(
    traces: impl IntoIterator<Item = Result<Reader>>,
    options: &Options,
    progress: &dyn Progress,
) -> Result<Mined> {
    let is_monitored = options.monitoring != Monitoring::Off;
    let specs = Specs::load(&options.specifications, is_monitored && !options.without_built_in)?;
    let mut miners = vec![Miner::new(options, is_monitored.then_some(&specs))];
    miners.extend(options.evaluate.map(|_| Miner::new(options, None)));
    let mut events = 0;
    for reader in traces {
        let mut reader = reader?;
        miner::read(&mut reader, &mut miners)?;
        reader.warnings().into_iter().for_each(|warning| progress.warn(warning));
        events += reader.events_read();
    }
    let models = models(&miners[0], &specs, options.state_limit(), progress)?;
    let evaluate = |(baseline, seed): (&Miner, u64)| {
        let (builders, mut judge) = (&baseline.objects.builders, Judge::new(&baseline.objects.builders, &specs));
        let of = |model: &Model| builders.iter().position(|builder| builder.class.as_str() == model.class);
        let pairs = models
            .iter()
            .filter_map(|model| of(model).map(|at| (finish::model(&builders[at], judge.judge(at as u32)), model)));
        pairs.map(|(baseline, model)| evaluate::evaluate(&baseline, model, seed)).collect()
    };
    let evaluations = miners.get(1).zip(options.evaluate).map(evaluate).unwrap_or_default();
    Ok(Mined { models, evaluations, violations: miners.swap_remove(0).violations, events })
}

fn models(miner: &Miner, specs: &Specs, limit: usize, progress: &dyn Progress) -> Result<Vec<Model>> {
    let named = miner.selection.resolve()?;
    let mut builders: Vec<_> =
        miner.objects.builders.iter().zip(0..).filter(|(builder, _)| !builder.is_empty()).collect();
    builders.retain(|(builder, _)| named.is_empty() || named.contains(&builder.class));
    builders.order_by_key(|(builder, _)| builder.class.as_str());
    if let Some(class) = named.iter().find(|&&class| builders.iter().all(|(builder, _)| builder.class != class)) {
        let error = Diagnostic::error(
            "no-objects",
            format!("no object of exactly the class {class} is constructed in the trace"),
        );
        return Err(error.help("name a concrete class, and record with `--include` for its package"));
    }
    miner.selection.check_fields()?;
    let (mut models, mut judge) = (Vec::new(), Judge::new(&miner.objects.builders, specs));
    for (builder, at) in builders {
        let judgement = judge.judge(at);
        if builder.has_overflowed() || judgement.state_count() > limit {
            let error = finish::too_many_states(builder, judgement, limit);
            if !named.is_empty() {
                return Err(error);
            }
            progress.warn(error.into_warning());
            continue;
        } else if builder.fields.len() == usize::from(builder.is_selective) && !named.is_empty() {
            let warning =
                Diagnostic::warning("no-fields", format!("{} has no field to tell states apart", builder.class));
            progress.warn(warning.help("fields are seen only in classes that were recorded with `--include`"));
        }
        models.push(finish::model(builder, judgement));
    }
    if models.is_empty() {
        return Err(Diagnostic::error(
            "no-objects",
            "there is no model: no object of a traced main class is constructed, or each model is too large",
        )
        .help("`--all-classes` mines test code and libraries too"));
    }
    Ok(models)
}
