//! Seeded properties. `ROLECALL_SEEDS` sets how many programs each one tries.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::naive::{Bindings, Model, Rows, unify, value};
use super::random::{Atom, FACTS, Literal, Program, Term};
use crate::datalog::explain::{Claim, Step};
use crate::datalog::{Engine, Goal, Origin};
use crate::diagnostic::Source;
use crate::limits::Limits;
use crate::relation::{Column, Kind, Table};

pub fn for_each_program(first_seed: u64, mut test: impl FnMut(&Program, &Model, &mut Rng, &str)) {
    let count = std::env::var("ROLECALL_SEEDS").map_or(120, |count| count.parse().unwrap());
    for seed in first_seed..first_seed + count {
        let program = Program::random(seed);
        test(
            &program,
            &Model::of(&program),
            &mut Rng::with_seed(seed),
            &format!("seed {seed}\n{program}{:?}", program.facts),
        );
    }
}

pub fn numbers(arity: usize, rows: impl IntoIterator<Item = Vec<i32>>) -> Table {
    let columns = (0..arity).map(|column| Column::new(format!("c{column}"), Kind::Number)).collect();
    Table::from_cells(columns, rows.into_iter().flatten().map(|cell| cell as u32).collect())
}

fn load(program: &Program) -> Engine {
    let mut engine = Engine::new();
    engine.set_limits(Limits { timeout: None, max_memory: Some(16 << 20) });
    for (relation, rows) in program.facts.iter().enumerate() {
        engine.insert(&format!("r{relation}"), numbers(program.arities[relation], rows.clone())).unwrap();
    }
    engine.add_module("main", Source::new("main.dl", program.to_string()), Origin::User).unwrap();
    engine.check("main").unwrap_or_else(|error| panic!("{error}"));
    engine
}

pub fn rows_of(table: &Table) -> Rows {
    let rows: Rows = table.rows().map(|row| row.iter().map(|&cell| cell as i32).collect()).collect();
    assert_eq!(rows.len(), table.len(), "no row is repeated");
    rows
}

fn goal(engine: &mut Engine, atom: &Atom) -> Goal {
    engine.goal(&Source::new("goal", atom.to_string())).unwrap()
}

/// An atom of a derived relation, most of whose constants come from a row that holds.
fn random_atom(program: &Program, model: &Model, random: &mut Rng, is_ground: bool) -> Atom {
    let relation = random.usize(FACTS..program.arities.len());
    let row = random.choice(&model.relations[relation]).cloned().unwrap_or(vec![1; program.arities[relation]]);
    let term = |(column, cell): (usize, i32)| match random.u8(..8) {
        0 => Term::Constant(cell + 1),
        1..4 if !is_ground => Term::Variable(column),
        _ => Term::Constant(cell),
    };
    let terms: Vec<Term> = row.into_iter().enumerate().map(term).collect();
    Atom { relation, is_closure: terms.len() == 2 && random.u8(..5) == 0, terms }
}

pub fn pools() -> [rayon::ThreadPool; 2] {
    [1, 3].map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap())
}

#[test]
fn relations_agree_with_the_naive_evaluator_at_any_thread_count() {
    let (pools, mut derived) = (pools(), 0);
    for_each_program(0, |program, model, _, context| {
        for pool in &pools {
            let mut engine = load(program);
            for relation in (FACTS..program.arities.len()).rev() {
                let table = pool.install(|| engine.relation("main", &format!("r{relation}"))).unwrap();
                assert_eq!(rows_of(&table), model.relations[relation], "r{relation} of {context}");
                derived += table.len();
            }
        }
    });
    assert!(derived > 1000, "the programs derive something");
}

#[test]
fn goals_agree_with_the_naive_evaluator_with_and_without_demand() {
    let pools = pools();
    for_each_program(1 << 20, |program, model, random, context| {
        for (pool, uses_demand) in [(&pools[0], true), (&pools[1], true), (&pools[0], true), (&pools[1], false)] {
            let (mut engine, atom) = (load(program), random_atom(program, model, random, false));
            let goal = goal(&mut engine, &atom);
            let query = engine.current(&goal).unwrap();
            let answers = pool.install(|| {
                engine.evaluate(|evaluator| {
                    evaluator.uses_demand = uses_demand;
                    evaluator.answer_goal(&query)
                })
            });
            let matches = model.rows(&atom).iter().filter_map(|row| unify(&atom.terms, row, &Bindings::new()));
            let expected: Rows = matches.map(|bindings| bindings.into_values().collect()).collect();
            let table = answers
                .unwrap_or_else(|error| panic!("{error}\n{atom} of {context}"))
                .to_table(numbers(goal.columns.len(), []).columns().to_vec());
            assert_eq!(rows_of(&table), expected, "{atom} of {context}");
        }
    });
}

fn row_of(claim: &Claim) -> Vec<i32> {
    claim.row.iter().map(|cell| cell.unwrap().1 as i32).collect()
}

/// Checks a step against the program, and gives its height.
fn check_step(program: &Program, model: &Model, steps: &[Step], step: &Step, depth: usize) -> usize {
    assert!(depth < 200, "a proof has no cycle");
    let (name, row) = (step.claim.relation.as_deref().unwrap(), row_of(&step.claim));
    let is_row = |premise: &&Step| premise.claim.relation.is_some() && !premise.claim.is_negated;
    let premises: Vec<&Step> = step.premises.iter().map(|&premise| &steps[premise]).filter(is_row).collect();
    let below = premises.iter().map(|premise| check_step(program, model, steps, premise, depth + 1)).max().unwrap_or(0);
    let Some(reason) = &step.reason else {
        let Some(base) = name.strip_suffix('+') else {
            assert!(program.facts[name[1..].parse::<usize>().unwrap()].contains(&row));
            return 0;
        };
        let end = premises.iter().fold(row[0], |at, link| {
            assert!(
                link.claim.relation.as_ref().unwrap().trim_end_matches('+') == base && row_of(&link.claim)[0] == at
            );
            row_of(&link.claim)[1]
        });
        assert!(end == row[1] && !premises.is_empty());
        return below;
    };
    let (clause, mut bindings) = (&program.clauses[reason.place.line as usize - 1], Bindings::new());
    assert_eq!(name, format!("r{}", clause.head.relation));
    for (literal, premise) in clause.body.iter().zip(&premises) {
        let Literal::Present(atom) = literal else { panic!("there are more premises than atoms") };
        assert!(atom.to_string().starts_with(&format!("{}(", premise.claim.relation.as_ref().unwrap())));
        bindings = unify(&atom.terms, &row_of(&premise.claim), &bindings).unwrap();
    }
    assert!(!matches!(clause.body.get(premises.len()), Some(Literal::Present(_))));
    let [solution] = &model.solve(&clause.body[premises.len()..], bindings, model)[..] else { panic!("a test fails") };
    assert_eq!(clause.head.terms.iter().map(|&term| value(term, solution)).collect::<Vec<_>>(), row);
    below + 1
}

#[test]
fn every_proof_checks_and_is_the_shallowest_and_every_other_goal_has_a_failing_condition() {
    let mut heights = BTreeSet::new();
    for_each_program(2 << 20, |program, model, random, context| {
        let mut engine = load(program);
        for _ in 0..3 {
            let atom = random_atom(program, model, random, true);
            let (goal, row): (_, Vec<i32>) =
                (goal(&mut engine, &atom), atom.terms.iter().map(|&term| value(term, &Bindings::new())).collect());
            let (proofs, refutation) = (engine.why(&goal, 1).unwrap(), engine.whynot(&goal).unwrap());
            let holds = model.rows(&atom).contains(&row);
            assert_eq!((proofs.total == 1, refutation.is_none()), (holds, holds), "{atom} of {context}");
            if let Some(refutation) = refutation {
                assert!(refutation.attempts[0].first_failure().is_some(), "{atom} of {context}");
                continue;
            }
            let root = &proofs.steps[proofs.answers[0].1[0]];
            assert_eq!(row_of(&root.claim), row);
            let height = check_step(program, model, &proofs.steps, root, 0);
            if !context.contains("+(") && !atom.is_closure {
                assert_eq!(height, model.height(program, atom.relation, &row), "{atom} of {context}");
            }
            heights.insert(height);
        }
    });
    assert!(heights.len() > 2, "some proofs are deep");
}

/// Large enough for radix sorting, batches, several fresh parts and new plans.
#[test]
fn each_way_to_write_a_closure_agrees_with_a_search_on_a_larger_graph() {
    let mut random = Rng::with_seed(7);
    let spread = |node: i32| (node - 100) * if node % 3 == 0 { 70_001 } else { 1 };
    let edges: Vec<Vec<i32>> = (0..420).map(|_| vec![spread(random.i32(0..350)), spread(random.i32(0..350))]).collect();
    let mut expected: Rows = edges.iter().cloned().collect();
    let mut waiting = edges.clone();
    while let Some(pair) = waiting.pop() {
        let longer = edges.iter().filter(|edge| edge[0] == pair[1]).map(|edge| vec![pair[0], edge[1]]);
        waiting.extend(longer.filter(|longer| expected.insert(longer.clone())));
    }
    assert!(expected.len() > 5000);
    for (pool, body) in pools().iter().cycle().zip([
        "p(x, y), e(y, z)",
        "p(x, y), e(y, z)",
        "p(x, y), p(y, z)",
        "p(x, y), p(y, z)",
        "e+(x, z)",
        "e(x, y), p(y, z)",
    ]) {
        let mut engine = Engine::new();
        engine.insert("e", numbers(2, edges.clone())).unwrap();
        engine
            .add_module("main", Source::new("main.dl", format!("p(x, y) :- e(x, y). p(x, z) :- {body}.")), Origin::User)
            .unwrap();
        assert_eq!(rows_of(&pool.install(|| engine.relation("main", "p")).unwrap()), expected, "{body}");
    }
}
