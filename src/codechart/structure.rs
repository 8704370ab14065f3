//! The part of a program that a chart speaks of, as its Datalog module derives it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Assignment, Chart, Claim, Term, Value, lower};
use crate::datalog::{Engine, Origin};
use crate::diagnostic::{Result, Source};
use crate::symbol::Symbol;
pub use crate::symbol::{grouped, sorted};

const MODULE: &str = "charts.current";

pub type Entities = FxHashSet<Symbol>;

pub struct Structure {
    /// From a signature and a class to their method.
    pub methods: FxHashMap<(Symbol, Symbol), Symbol>,
    /// For each variable, the entities of its value, or all that it may take.
    pub ranges: Vec<Entities>,
    /// One for each formula.
    pub extents: Vec<Extent>,
}

/// A formula's relation, over the entities of its terms.
#[derive(Default)]
pub struct Extent {
    /// Of a unary relation.
    pub members: Entities,
    /// Each pair, with the subtype that stands in for its second entity, else that entity.
    pub pairs: FxHashMap<(Symbol, Symbol), Symbol>,
    pub exempt: Entities,
    /// What breaks the formula, if it has no open variable.
    pub broken: Entities,
}

impl Extent {
    pub fn allows(&self, from: Symbol, to: Symbol) -> bool {
        self.exempt.contains(&from) || self.pairs.contains_key(&(from, to))
    }
}

pub type Groups<T> = FxHashMap<Symbol, Vec<T>>;

pub fn group<T>(groups: &Groups<T>, key: Symbol) -> &[T] {
    groups.get(&key).map_or(&[], Vec::as_slice)
}

impl Structure {
    pub fn of(engine: &mut Engine, chart: &Chart, assignment: &Assignment) -> Result<Self> {
        let source = Source::new(format!("{} as Datalog", chart.name), lower(chart, assignment));
        engine.add_module(MODULE, source, Origin::Generated)?;
        let structure = Self::read(engine, chart, assignment);
        engine.remove_module(MODULE);
        structure
    }

    fn read(engine: &mut Engine, chart: &Chart, assignment: &Assignment) -> Result<Self> {
        let symbol = Symbol::from_id;
        let triples = |engine: &mut Engine, name: &str| -> Result<_> {
            let table = engine.relation(MODULE, name)?;
            Ok(table.rows().map(|row| ((symbol(row[0]), symbol(row[1])), symbol(row[2]))).collect::<Vec<_>>())
        };
        let entities = |engine: &mut Engine, name: String| -> Result<Entities> {
            Ok(engine.relation(MODULE, &name)?.rows().map(|row| symbol(row[0])).collect())
        };
        let mut extents = Vec::new();
        for (number, formula) in (1..).zip(&chart.formulas) {
            let (mut extent, holds) = (Extent::default(), format!("holds_{number}"));
            match formula.claim {
                Claim::Declaration(variable) if !chart.variables[variable].domain.is_hierarchy => {}
                Claim::Relation { to: None, .. } => extent.members = entities(engine, holds)?,
                _ => {
                    // Of several ways, the direct one is shown, else the first by name.
                    for (pair, through) in triples(engine, &holds)? {
                        let kept = extent.pairs.entry(pair).or_insert(through);
                        *kept = std::cmp::min_by_key(*kept, through, |way| (*way != pair.1, way.as_str()));
                    }
                }
            }
            if let Claim::Relation { relation, .. } = formula.claim {
                if relation.needs_body {
                    extent.exempt = entities(engine, format!("exempt_{number}"))?;
                }
                if lower::is_closed(formula.claim, assignment) {
                    extent.broken = entities(engine, format!("broken_{number}"))?;
                }
            }
            extents.push(extent);
        }
        let range = |variable| entities(engine, lower::term_relation(chart, Term::Variable(variable)));
        let ranges = (0..chart.variables.len()).map(range).collect::<Result<_>>()?;
        Ok(Self { methods: triples(engine, "superimposed")?.into_iter().collect(), ranges, extents })
    }

    /// What a term stands for; nothing if a variable is open or a method is missing.
    pub fn interpret(&self, term: Term, assignment: &Assignment) -> Option<Value> {
        match term {
            Term::Variable(variable) => assignment[variable].clone(),
            Term::Superimposed { signature, class } => {
                self.superimpose(assignment[signature].as_ref()?, assignment[class].as_ref()?)
            }
        }
    }

    fn superimpose(&self, signature: &Value, class: &Value) -> Option<Value> {
        let methods: Option<Vec<Value>> = match (signature, class) {
            (Value::One(signature), Value::One(class)) => {
                return self.methods.get(&(*signature, *class)).copied().map(Value::One);
            }
            (Value::Set(signatures), _) => signatures.iter().map(|one| self.superimpose(one, class)).collect(),
            (_, Value::Set(classes)) => classes.iter().map(|one| self.superimpose(signature, one)).collect(),
        };
        methods.map(Value::set)
    }
}
