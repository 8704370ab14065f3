//! Compiled charts against a direct reading of the paper's Definition 3, on random small programs.

mod model;

use std::time::Duration;

use fastrand::Rng;
use itertools::Itertools;
use model::Model;

use super::chart::Domain;
use super::relations::RELATIONS;
use super::{Assignment, Chart, Claim, Predicate, Value, detect, lower_with_matchings, verify};
use crate::datalog::Origin;
use crate::diagnostic::Source;
use crate::facts::names::Sort;
use crate::limits::Limits;
use crate::symbol::Symbol;

const VARIABLES: [(&str, &str); 13] = [
    ("c", "Class"),
    ("d", "Class"),
    ("s", "Signature"),
    ("Cs", "P(Class)"),
    ("Ss", "P(Signature)"),
    ("H", "Hierarchy"),
    ("m", "Method"),
    ("Ds", "P(Class)"),
    ("Ts", "P(Signature)"),
    ("Ms", "P(Method)"),
    ("Css", "P(P(Class))"),
    ("Sss", "P(P(Signature))"),
    ("Hs", "P(Hierarchy)"),
];

fn parse(variables: &[(&str, &str)], formulas: &[String]) -> Option<Chart> {
    let declarations = variables.iter().map(|(name, domain)| format!("{name} in {domain}"));
    let text = declarations.chain(formulas.iter().cloned()).join("\n");
    Chart::parse("random", Source::new("random", text)).ok()
}

/// Draws formulas until one is well formed.
fn random_formula(random: &mut Rng, variables: &[(&str, &str)]) -> String {
    let relation = &RELATIONS[random.usize(2..RELATIONS.len())];
    let closure = if !relation.to.is_empty() && random.u8(..4) == 0 { "+" } else { "" };
    let predicates: &[&str] = if relation.to.is_empty() { &["", "ALL"] } else { &["", "TOTAL", "ISOMORPHIC"] };
    let predicate = predicates[random.usize(..predicates.len())];
    loop {
        let mut term = |sorts: &[Sort]| {
            let sort = *random.choice(sorts)?;
            let parts: &[&str] = match sort {
                Sort::Method if variables.len() < VARIABLES.len() || random.u8(..4) > 0 => &["Signature", "Class"],
                _ => &[super::chart::sort_name(sort)],
            };
            let mut pick = |part: &&str| {
                let fitting =
                    variables.iter().filter(|(_, domain)| domain.replace("Hierarchy", "Class").contains(part));
                random.choice(fitting.collect::<Vec<_>>()).unwrap().0
            };
            Some(parts.iter().map(&mut pick).join(" * "))
        };
        let terms = [term(relation.from), term(relation.to)].into_iter().flatten().join(", ");
        let formula = match predicate {
            "" => format!("{}{closure}({terms})", relation.name),
            _ => format!("{predicate}({}{closure}, {terms})", relation.name),
        };
        if parse(variables, std::slice::from_ref(&formula)).is_some() {
            return formula;
        }
    }
}

fn random_value(random: &mut Rng, entities: &[Symbol], dimension: usize) -> Value {
    match dimension {
        0 => Value::One(entities[random.usize(..entities.len())]),
        _ => Value::set((0..random.usize(1..4)).map(|_| random_value(random, entities, dimension - 1))),
    }
}

#[test]
fn compiled_charts_agree_with_definition_3() {
    let mut random = Rng::with_seed(3);
    let mut outcomes = std::collections::BTreeMap::<_, usize>::new();
    for round in 0..120 {
        let model = Model::random(&mut random, 5, 3);
        let formulas: Vec<String> = (0..30).map(|_| random_formula(&mut random, &VARIABLES)).collect();
        let chart = parse(&VARIABLES, &formulas).unwrap();
        let value = |Domain { sort, dimension, .. }| Some(random_value(&mut random, &model.universe(sort), dimension));
        let assignment: Assignment = chart.variables.iter().map(|variable| variable.domain).map(value).collect();
        let verdict = verify(&mut model.engine(), &chart, &assignment).unwrap();
        assert_eq!(verdict.judgements.len(), chart.formulas.len());
        if round % 6 == 0 {
            let mut engine = model.engine();
            let printed = lower_with_matchings(&mut engine, &chart, &assignment).unwrap();
            engine.add_module("printed", Source::new("printed", printed), Origin::Generated).unwrap();
            let failed = verdict.judgements.iter().filter(|one| !one.holds()).map(|one| one.formula as u32 + 1);
            assert_eq!(engine.relation("printed", "fails").unwrap().sorted().into_cells(), Vec::from_iter(failed));
        }
        for (formula, judgement) in chart.formulas.iter().zip(&verdict.judgements) {
            let expected = model.satisfies(&chart, formula.claim, &assignment);
            assert_eq!(judgement.holds(), expected, "{}\n{assignment:?}\n{model:?}", chart.text(formula.claim));
            assert!(!judgement.findings.is_empty());
            let kind = match formula.claim {
                Claim::Relation { predicate, from, .. } => {
                    format!("{predicate:?} {}", chart.domain(from).dimension.min(2))
                }
                Claim::Declaration(variable) if chart.variables[variable].domain.is_hierarchy => "Hierarchy".into(),
                Claim::Declaration(_) => continue,
            };
            *outcomes.entry((kind, expected)).or_default() += 1;
        }
    }
    // Each predicate at each dimension both held and failed often enough to mean something.
    assert!(outcomes.len() == 22 && outcomes.values().all(|&times| times >= 3), "{outcomes:?}");
}

fn every_value(entities: &[Symbol], dimension: usize) -> Vec<Value> {
    let subset =
        |set: usize| (0..entities.len()).filter(move |index| set >> index & 1 == 1).map(|index| entities[index]);
    match dimension {
        0 => entities.iter().copied().map(Value::One).collect(),
        _ => (1..1 << entities.len()).map(|set| Value::set_of(subset(set))).collect(),
    }
}

/// What each variable has to itself: its entity, or its root.
fn singles(model: &Model, chart: &Chart, assignment: &Assignment) -> Vec<Option<Symbol>> {
    let single = |(value, variable): (&Value, &super::Variable)| match value {
        Value::One(entity) => Some(*entity),
        _ => model.root(value).filter(|_| variable.domain.is_hierarchy),
    };
    assignment.iter().flatten().zip(&chart.variables).map(single).collect()
}

/// Whether detection may give this assignment: the chart holds, and the variables are distinct and take part.
fn is_admissible(model: &Model, chart: &Chart, assignment: &Assignment) -> bool {
    let entities = |variable: usize| assignment[variable].as_ref().unwrap().entities();
    let takes_part = |claim: Claim| {
        let parts = model.parts_in_pairs(claim, assignment);
        let bound =
            claim.terms().enumerate().flat_map(|(side, term)| term.variables().map(move |variable| (side, variable)));
        let mut bound = bound.filter(|&(_, variable)| !chart.variables[variable].domain.is_hierarchy);
        !matches!(claim, Claim::Relation { to: Some(_), .. })
            || !parts.is_empty()
                && bound.all(|(side, variable)| entities(variable).iter().all(|&one| parts.contains(&(side, one))))
    };
    let is_alone = |(own, single): (usize, &Option<Symbol>)| {
        single
            .is_none_or(|single| (0..assignment.len()).all(|other| other == own || !entities(other).contains(&single)))
    };
    chart.formulas.iter().all(|formula| model.satisfies(chart, formula.claim, assignment) && takes_part(formula.claim))
        && singles(model, chart, assignment).iter().enumerate().all(is_alone)
}

#[test]
fn detection_finds_a_maximal_assignment_wherever_there_is_one() {
    let mut random = Rng::with_seed(5);
    let (mut found_some, mut matchings) = (0, 0);
    for _ in 0..250 {
        let model = Model::random(&mut random, 4, 3);
        let formulas: Vec<String> =
            (0..random.usize(1..3)).map(|_| random_formula(&mut random, &VARIABLES[..6])).collect();
        let is_used =
            |name: &str| formulas.iter().any(|text| text.split(|c: char| !c.is_alphabetic()).any(|word| word == name));
        let variables: Vec<_> = VARIABLES.into_iter().filter(|(name, _)| is_used(name)).collect();
        let chart = parse(&variables, &formulas).unwrap();
        let mut all: Vec<Assignment> = vec![Vec::new()];
        for Domain { sort, dimension, .. } in chart.variables.iter().map(|variable| variable.domain) {
            let values = every_value(&model.universe(sort), dimension);
            all = all
                .iter()
                .flat_map(|head| values.iter().map(|last| [&head[..], &[Some(last.clone())]].concat()))
                .collect();
        }
        all.retain(|assignment| is_admissible(&model, &chart, assignment));

        let found = detect(&mut model.engine(), &chart, &vec![None; variables.len()]).unwrap().assignments;
        let context = format!("{formulas:?}\n{found:?}\n{model:?}");
        let includes = |whole: &Assignment, part: &Assignment| {
            let mut values = whole.iter().flatten().zip(part.iter().flatten());
            values.all(|(whole, part)| part.entities().iter().all(|one| whole.entities().contains(one)))
        };
        assert!(found.iter().all(|one| all.contains(one)), "unsound: {context}");
        for other in &all {
            let key = singles(&model, &chart, other);
            match found.iter().find(|one| singles(&model, &chart, one) == key) {
                Some(one) => assert!(one == other || !includes(other, one), "{other:?} is larger: {context}"),
                None => {
                    let mut alike = all.iter().filter(|one| singles(&model, &chart, one) == key);
                    assert!(
                        alike.any(|part| found.iter().any(|one| includes(one, part))),
                        "{other:?} is missed: {context}"
                    );
                }
            }
        }
        let is_matching = |claim| matches!(claim, Claim::Relation { predicate: Predicate::Isomorphic, .. });
        found_some += usize::from(!found.is_empty());
        matchings += usize::from(!found.is_empty() && chart.formulas.iter().any(|formula| is_matching(formula.claim)));
    }
    assert!(found_some > 80 && matchings > 15, "{found_some} {matchings}");
}

#[test]
fn the_search_for_assignments_keeps_to_the_time_limit() {
    let classes: Vec<String> = (0..9).map(|number| format!("c{number} in Class")).collect();
    let chart = parse(&[], &classes).unwrap();
    let mut engine = Model::random(&mut Rng::with_seed(1), 8, 1).engine();
    engine.set_limits(Limits { timeout: Some(Duration::from_millis(30)), max_memory: None });
    assert_eq!(detect(&mut engine, &chart, &vec![None; 9]).err().unwrap().code(), "timeout");
}
