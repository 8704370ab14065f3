//! The oracle: every clause, from left to right, over all rows, until nothing changes.

use std::collections::{BTreeMap, BTreeSet};

use super::random::{Atom, FACTS, Literal, Program, Term, stratum};

pub type Rows = BTreeSet<Vec<i32>>;
pub type Bindings = BTreeMap<usize, i32>;

#[derive(Clone, PartialEq)]
pub struct Model {
    pub relations: Vec<Rows>,
    closures: Vec<Rows>,
}

fn closure(steps: &Rows) -> Rows {
    let mut pairs: Rows = steps.iter().filter(|row| row.len() == 2).cloned().collect();
    loop {
        let longer = pairs
            .iter()
            .flat_map(|pair| steps.iter().filter(|step| step[0] == pair[1]).map(|step| vec![pair[0], step[1]]));
        let next: Rows = longer.chain(pairs.iter().cloned()).collect();
        if next == pairs {
            return pairs;
        }
        pairs = next;
    }
}

pub fn value(term: Term, bindings: &Bindings) -> i32 {
    match term {
        Term::Variable(variable) => bindings[&variable],
        Term::Constant(value) => value,
        Term::Wildcard => unreachable!("only atoms have them"),
    }
}

pub fn unify(terms: &[Term], row: &[i32], bindings: &Bindings) -> Option<Bindings> {
    let mut bindings = bindings.clone();
    let mut fits = terms.iter().zip(row).map(|(term, &cell)| match *term {
        Term::Variable(variable) => *bindings.entry(variable).or_insert(cell) == cell,
        Term::Constant(value) => value == cell,
        Term::Wildcard => true,
    });
    fits.all(|fits| fits).then_some(bindings)
}

impl Model {
    fn new(relations: Vec<Rows>) -> Self {
        Self { closures: relations.iter().map(closure).collect(), relations }
    }

    fn of_facts(program: &Program) -> Self {
        let rows = |relation: usize| program.facts.get(relation).into_iter().flatten().cloned().collect();
        Self::new((0..program.arities.len()).map(rows).collect())
    }

    pub fn of(program: &Program) -> Self {
        let mut model = Self::of_facts(program);
        for level in stratum(FACTS)..=stratum(program.arities.len()) {
            loop {
                let next = model.step(program, &model, |relation| stratum(relation) == level);
                if std::mem::replace(&mut model, next) == model {
                    break;
                }
            }
        }
        model
    }

    /// One round of the chosen relations' clauses. Negations and aggregates read `whole`.
    fn step(&self, program: &Program, whole: &Self, is_chosen: impl Fn(usize) -> bool) -> Self {
        let mut relations = self.relations.clone();
        for clause in program.clauses.iter().filter(|clause| is_chosen(clause.head.relation)) {
            let row = |bindings: Bindings| clause.head.terms.iter().map(|&term| value(term, &bindings)).collect();
            relations[clause.head.relation]
                .extend(self.solve(&clause.body, Bindings::new(), whole).into_iter().map(row));
        }
        Self::new(relations)
    }

    /// The first round that derives a row of this model, which is the height of its shallowest proof if a closure
    /// adds nothing to that.
    pub fn height(&self, program: &Program, relation: usize, row: &[i32]) -> usize {
        let rounds =
            std::iter::successors(Some(Self::of_facts(program)), |model| Some(model.step(program, self, |_| true)));
        rounds.take_while(|model| !model.relations[relation].contains(row)).count()
    }

    pub fn rows(&self, atom: &Atom) -> &Rows {
        &(if atom.is_closure { &self.closures } else { &self.relations })[atom.relation]
    }

    /// Bindings once for each choice of rows, as aggregates count wildcards too.
    pub fn solve(&self, body: &[Literal], mut bindings: Bindings, whole: &Self) -> Vec<Bindings> {
        let Some((literal, rest)) = body.split_first() else { return vec![bindings] };
        let holds = match *literal {
            Literal::Present(ref atom) => {
                let matches = self.rows(atom).iter().filter_map(|row| unify(&atom.terms, row, &bindings));
                return matches.flat_map(|bindings| self.solve(rest, bindings, whole)).collect();
            }
            Literal::Absent(ref atom) => {
                whole.rows(atom).iter().all(|row| unify(&atom.terms, row, &bindings).is_none())
            }
            Literal::Compare(left, sign, right) => {
                let order = value(left, &bindings).cmp(&value(right, &bindings));
                [["!=", "<", "<="], ["=", "<=", ">="], ["!=", ">", ">="]][(order as i8 + 1) as usize].contains(&sign)
            }
            Literal::Successor(left, right) => value(left, &bindings) == value(right, &bindings).wrapping_add(1),
            Literal::Assign(variable, term) => {
                bindings.insert(variable, value(term, &bindings).wrapping_add(1) % 4).is_none()
            }
            Literal::Aggregate(result, aggregator, target, ref inner) => {
                let solutions = whole.solve(inner, bindings.clone(), whole);
                let values = solutions.iter().map(|solution| solution[&target]);
                let total = match aggregator {
                    "count" => Some(solutions.len() as i32),
                    "sum" => Some(values.fold(0, i32::wrapping_add)),
                    "min" => values.min(),
                    _ => values.max(),
                };
                total.map(|total| bindings.insert(result, total)).is_some()
            }
        };
        if holds { self.solve(rest, bindings, whole) } else { Vec::new() }
    }
}
