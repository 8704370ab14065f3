//! Records, components and filters, each against what the naive evaluator makes of plain rules.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::naive::{Model, Rows};
use super::properties::{for_each_program, numbers, pools, rows_of};
use super::random::{Atom, Clause, FACTS, Literal, Program, Term};
use super::{answers, engine};
use crate::datalog::{Engine, Origin};
use crate::diagnostic::Source;

fn derive(program: &Program, rules: &str, name: &str) -> Rows {
    let mut engine = Engine::new();
    for (relation, rows) in program.facts.iter().enumerate() {
        engine.insert(&format!("r{relation}"), numbers(program.arities[relation], rows.clone())).unwrap();
    }
    engine.add_module("main", Source::new("main.dl", rules), Origin::User).unwrap();
    rows_of(&engine.relation("main", name).unwrap_or_else(|error| panic!("{error}\n{rules}")))
}

fn binary(program: &Program) -> impl Iterator<Item = usize> {
    (FACTS..program.arities.len()).filter(|&relation| program.arities[relation] == 2)
}

fn pair(relation: usize, [from, to]: [usize; 2]) -> Atom {
    Atom { relation, is_closure: false, terms: vec![Term::Variable(from), Term::Variable(to)] }
}

/// The program's clauses, where those for `relation` have `head` in place of their own.
fn redirected(program: &Program, relation: usize, head: impl Fn(&[Term]) -> String) -> String {
    let line = |clause: &Clause| {
        let own = if clause.head.relation == relation { head(&clause.head.terms) } else { clause.head.to_string() };
        format!("{own} :- {}.\n", clause.body.iter().join(", "))
    };
    program.clauses.iter().map(line).collect()
}

#[test]
fn an_eqrel_is_the_relation_with_the_laws_of_equivalence() {
    let pools = pools();
    for_each_program(3 << 20, |program, _, random, context| {
        let Some(relation) = binary(program).next() else { return };
        let mut lawful = program.clone();
        let premise = |ends| Literal::Present(pair(relation, ends));
        lawful.clauses.push(Clause { head: pair(relation, [1, 0]), body: vec![premise([0, 1])] });
        lawful.clauses.push(Clause { head: pair(relation, [0, 2]), body: vec![premise([0, 1]), premise([1, 2])] });
        let (model, rules) = (Model::of(&lawful), format!(".decl r{relation}(a: number, b: number) eqrel\n{program}"));
        for asked in FACTS..program.arities.len() {
            let rows = pools[random.usize(..2)].install(|| derive(program, &rules, &format!("r{asked}")));
            assert_eq!(rows, model.relations[asked], "r{asked} with eqrel r{relation} of {context}");
        }
    });
}

#[test]
fn rows_that_pass_through_a_record_or_a_branch_stay_the_same() {
    for_each_program(4 << 20, |program, model, random, context| {
        for relation in binary(program) {
            let (own, [open, close]) = match random.bool() {
                true => ("[a: number, b: number]", ["[", "]"]),
                false => ("None {} | Both {a: number, b: number}", ["$Both(", ")"]),
            };
            let clauses =
                redirected(program, relation, |terms| format!("packed({open}{}{close})", terms.iter().join(", ")));
            let unpack = format!("r{relation}(a, b) :- packed({open}a, b{close}).");
            let rules = format!(
                ".type Pair = {own}\n.decl packed(p: Pair)\n.decl r{relation}(a: number, b: number)\n{clauses}{unpack}"
            );
            assert_eq!(derive(program, &rules, &format!("r{relation}")), model.relations[relation], "{context}");
        }
    });
}

#[test]
fn an_instance_of_a_component_has_the_rows_of_its_rules() {
    for_each_program(5 << 20, |program, model, _, context| {
        let columns = |relation: usize| (0..program.arities[relation]).map(|at| format!("c{at}: number")).join(", ");
        let declared: String =
            (FACTS..program.arities.len()).map(|it| format!(".decl r{it}({})\n", columns(it))).collect();
        for relation in binary(program) {
            let rules = format!(
                ".comp Base {{\n{declared}{program}}}\n.comp Derived : Base {{}}\n.init one = Derived\nout(a, b) :- one.r{relation}(a, b)."
            );
            assert_eq!(derive(program, &rules, "out"), model.relations[relation], "{context}");
        }
    });
}

#[test]
fn subsumption_keeps_the_shortest_of_all_paths() {
    for_each_program(6 << 20, |program, model, _, context| {
        for relation in binary(program) {
            let rules = format!(
                "{program}.decl far(a: number, b: number, n: number)\nfar(a, b, 1) :- r{relation}(a, b).\n\
                 far(a, c, n + 1) :- far(a, b, n), r{relation}(b, c).\nfar(a, b, n) <= far(a, b, m) :- m <= n."
            );
            let (edges, mut seen, mut expected) = (&model.relations[relation], Rows::new(), Rows::new());
            let (mut front, mut length) = (edges.clone(), 1);
            while !front.is_empty() {
                seen.extend(front.iter().cloned());
                expected.extend(front.iter().map(|path| vec![path[0], path[1], length]));
                let longer = front.iter().cartesian_product(edges).filter(|(path, edge)| path[1] == edge[0]);
                front = longer.map(|(path, edge)| vec![path[0], edge[1]]).filter(|path| !seen.contains(path)).collect();
                length += 1;
            }
            assert_eq!(derive(program, &rules, "far"), expected, "{context}");
        }
    });
}

#[test]
fn a_choice_takes_one_row_for_each_key_and_a_counter_one_number_for_each_row() {
    let pools = pools();
    for_each_program(7 << 20, |program, model, _, context| {
        for relation in binary(program) {
            let rules = format!(
                "{program}.decl one(a: number, b: number) choice-domain a\none(a, b) :- r{relation}(a, b).\n\
                 numbered(a, b, autoinc()) :- r{relation}(a, b)."
            );
            let [chosen, again] = pools.each_ref().map(|pool| pool.install(|| derive(program, &rules, "one")));
            let all = &model.relations[relation];
            let column = |rows: &Rows, at: usize| rows.iter().map(|row| row[at]).collect::<BTreeSet<_>>();
            assert!(chosen == again && chosen.is_subset(all), "{context}");
            assert_eq!(chosen.iter().map(|row| row[0]).collect_vec(), Vec::from_iter(column(all, 0)), "{context}");
            let numbered = derive(program, &rules, "numbered");
            assert_eq!(numbered.iter().map(|row| row[..2].to_vec()).collect_vec(), Vec::from_iter(all.clone()));
            assert_eq!(column(&numbered, 2).len(), all.len(), "{context}");
        }
    });
}

#[test]
fn an_eqrel_does_not_cost_its_square() {
    let rules =
        ".decl same(a: number, b: number) eqrel\nsame(n, n + 1) :- n = range(0, 200000).\nwith_five(n) :- same(5, n).";
    assert_eq!(answers(rules, "k = count : with_five(_)"), "200001");
}

#[test]
fn why_goes_through_each_extension() {
    for (rules, goal) in [
        (".type P = [a: number, b: number]\n.decl p(x: P)\np([a, b]) :- e(a, b).\nq(b) :- p([1, b]).", "q(2)"),
        (".decl same(a: number, b: number) eqrel\nsame(a, b) :- e(a, b).", "same(3, 1)"),
        (".decl one(a: number, b: number) choice-domain a\none(a, b) :- e(a, b).", "one(1, 2)"),
        (".decl low(a: number)\nlow(a) :- e(a, _).\nlow(a) <= low(b) :- b <= a.", "low(1)"),
        (".comp C { .decl r(a: number)\nr(a) :- e(a, _). }\n.init c = C", "c.r(1)"),
        ("n(a, autoinc()) :- e(a, _).", "n(1, _)"),
    ] {
        let mut engine = engine(&format!("e(1, 2). e(2, 3).\n{rules}")).unwrap_or_else(|error| panic!("{error}"));
        let goal = engine.goal(&Source::new("goal", goal)).unwrap_or_else(|error| panic!("{error}"));
        let proofs = engine.why(&goal, 1).unwrap_or_else(|error| panic!("{error}"));
        assert!(proofs.steps.iter().any(|step| step.claim.relation.as_deref() == Some("e")), "{rules}");
    }
}
