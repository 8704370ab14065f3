//! Random stratified programs over numbers, in a form of their own that shares nothing with the engine.

use std::fmt;

use fastrand::Rng;

pub const FACTS: usize = 3;
/// Negative, in one word, in neighbouring words, and far apart.
const VALUES: [i32; 12] = [0, 1, 2, -1, 31, 32, 3, -33, 33, 64, 1000, 700_000];

#[derive(Clone, Copy, PartialEq)]
pub enum Term {
    Variable(usize),
    Constant(i32),
    Wildcard,
}

#[derive(Clone)]
pub struct Atom {
    pub relation: usize,
    pub is_closure: bool,
    pub terms: Vec<Term>,
}

#[derive(Clone)]
pub enum Literal {
    Present(Atom),
    Absent(Atom),
    Compare(Term, &'static str, Term),
    /// `left = right + 1`
    Successor(Term, Term),
    /// `variable = (term + 1) % 4`
    Assign(usize, Term),
    /// A variable for the result, the aggregator, and the variable that is aggregated.
    Aggregate(usize, &'static str, usize, Vec<Literal>),
}

#[derive(Clone)]
pub struct Clause {
    pub head: Atom,
    /// Its atoms come first, so that it can be read from left to right.
    pub body: Vec<Literal>,
}

#[derive(Clone)]
pub struct Program {
    pub arities: Vec<usize>,
    /// Of the first [`FACTS`] relations.
    pub facts: Vec<Vec<Vec<i32>>>,
    /// Relations `2n + 1` and `2n + 2` are one stratum, and the clauses go up the strata.
    pub clauses: Vec<Clause>,
}

pub fn stratum(relation: usize) -> usize {
    if relation < FACTS { 0 } else { relation.div_ceil(2) }
}

struct Generator {
    random: Rng,
    arities: Vec<usize>,
    values: usize,
    next_variable: usize,
}

impl Generator {
    fn constant(&mut self) -> i32 {
        VALUES[self.random.usize(..self.values)]
    }

    fn known(&mut self, bound: &[usize]) -> Term {
        match self.random.choice(bound) {
            Some(&variable) if self.random.u8(..8) > 0 => Term::Variable(variable),
            _ => Term::Constant(self.constant()),
        }
    }

    fn fresh(&mut self) -> usize {
        self.next_variable += 1;
        self.next_variable
    }

    fn atom(&mut self, below: usize, bound: &mut Vec<usize>, binds: bool) -> Atom {
        let relation = self
            .random
            .choice((0..self.arities.len()).filter(|&relation| stratum(relation) < below).collect::<Vec<_>>())
            .unwrap();
        let arity = self.arities[relation];
        let term = |_| match self.random.u8(..10) {
            0 => Term::Wildcard,
            chance if binds && (chance < 6 || bound.is_empty()) && bound.len() < 5 => {
                bound.push(self.fresh());
                Term::Variable(self.next_variable)
            }
            _ => self.known(bound),
        };
        let terms: Vec<Term> = (0..arity).map(term).collect();
        Atom { relation, is_closure: terms.len() == 2 && self.random.u8(..5) == 0, terms }
    }

    fn body(&mut self, stratum: usize, bound: &mut Vec<usize>, depth: usize) -> Vec<Literal> {
        let atoms = self.random.usize(1..=3 - depth);
        let mut body: Vec<Literal> =
            (0..atoms).map(|_| Literal::Present(self.atom(stratum + usize::from(depth == 0), bound, true))).collect();
        for _ in 0..self.random.usize(..3) {
            body.push(match self.random.u8(..8) {
                0 | 1 => Literal::Absent(self.atom(stratum, bound, false)),
                2 => Literal::Successor(self.known(bound), self.known(bound)),
                3 => {
                    let term = self.known(bound);
                    bound.push(self.fresh());
                    Literal::Assign(self.next_variable, term)
                }
                4 | 5 if depth < 2 => {
                    let mut inside = bound.iter().copied().take(2).collect();
                    let (first, inner) = (self.next_variable + 1, self.body(stratum, &mut inside, depth + 1));
                    let aggregator = if inside.contains(&first) {
                        self.random.choice(["count", "sum", "min", "max"]).unwrap()
                    } else {
                        "count"
                    };
                    bound.push(self.fresh());
                    Literal::Aggregate(self.next_variable, aggregator, first, inner)
                }
                _ => Literal::Compare(
                    self.known(bound),
                    self.random.choice(["=", "!=", "<", "<=", ">", ">="]).unwrap(),
                    self.known(bound),
                ),
            });
        }
        body
    }
}

impl Program {
    pub fn random(seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        let arities: Vec<usize> = (0..7)
            .map(|relation| random.choice(&[2, 2, 2, 1, 3, 0][..5 + usize::from(relation > 4)]).copied().unwrap())
            .collect();
        let mut generator =
            Generator { values: random.usize(3..=VALUES.len()), random, arities: arities.clone(), next_variable: 0 };
        let rows = |&arity: &usize| {
            (0..generator.random.usize(..14)).map(|_| (0..arity).map(|_| generator.constant()).collect()).collect()
        };
        let (facts, mut clauses) = (arities[..FACTS].iter().map(rows).collect(), Vec::new());
        for (relation, &arity) in arities.iter().enumerate().skip(FACTS) {
            for _ in 0..generator.random.usize(1..=3) {
                let mut bound = Vec::new();
                let body = generator.body(stratum(relation), &mut bound, 0);
                // A sum in a recursive head could grow for ever.
                bound.retain(|variable| {
                    !body
                        .iter()
                        .any(|literal| matches!(literal, Literal::Aggregate(result, "sum", ..) if result == variable))
                });
                let terms = (0..arity).map(|_| generator.known(&bound)).collect();
                clauses.push(Clause { head: Atom { relation, is_closure: false, terms }, body });
            }
        }
        Self { arities, facts, clauses }
    }
}

fn listed(items: &[impl fmt::Display]) -> String {
    items.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
}

impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Variable(number) => write!(f, "v{number}"),
            Self::Constant(value) => write!(f, "{value}"),
            Self::Wildcard => write!(f, "_"),
        }
    }
}

impl fmt::Display for Atom {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "r{}{}({})", self.relation, if self.is_closure { "+" } else { "" }, listed(&self.terms))
    }
}

impl fmt::Display for Literal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Present(atom) => write!(f, "{atom}"),
            Self::Absent(atom) => write!(f, "!{atom}"),
            Self::Compare(left, sign, right) => write!(f, "{left} {sign} {right}"),
            Self::Successor(left, right) => write!(f, "{left} = {right} + 1"),
            Self::Assign(variable, term) => write!(f, "v{variable} = ({term} + 1) % 4"),
            Self::Aggregate(result, "count", _, body) => write!(f, "v{result} = count : {{ {} }}", listed(body)),
            Self::Aggregate(result, aggregator, target, body) => {
                write!(f, "v{result} = {aggregator} v{target} : {{ {} }}", listed(body))
            }
        }
    }
}

/// A line for each clause.
impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.clauses.iter().try_for_each(|clause| writeln!(f, "{} :- {}.", clause.head, listed(&clause.body)))
    }
}
