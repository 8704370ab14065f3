//! `ISOMORPHIC`: a perfect matching of two sets, and of their paired elements in turn.

use super::Value;
use crate::order::Ordered;
use crate::symbol::Symbol;

pub type Related<'a> = &'a dyn Fn(Symbol, Symbol) -> bool;

/// A largest matching between the elements of two sets, which are its sides 0 and 1.
pub struct Matching<'a> {
    sides: [&'a [Value]; 2],
    neighbours: [Vec<Vec<usize>>; 2],
    partners: [Vec<Option<usize>>; 2],
}

pub fn is_isomorphic(left: &Value, right: &Value, related: Related<'_>) -> bool {
    match (left, right) {
        (Value::One(left), Value::One(right)) => related(*left, *right),
        (Value::Set(lefts), Value::Set(rights)) => {
            lefts.len() == rights.len() && Matching::new(left, right, related).unpaired().next().is_none()
        }
        _ => false,
    }
}

impl<'a> Matching<'a> {
    /// Takes a breadth-first search for each left element, so cubic time at worst.
    pub fn new(left: &'a Value, right: &'a Value, related: Related<'_>) -> Self {
        let sides = [left.elements(), right.elements()];
        let mut neighbours = sides.map(|side| vec![Vec::new(); side.len()]);
        for (from, left) in sides[0].iter().enumerate() {
            for (to, _) in sides[1].iter().enumerate().filter(|(_, right)| is_isomorphic(left, right, related)) {
                neighbours[0][from].push(to);
                neighbours[1][to].push(from);
            }
        }
        let mut matching = Self { sides, neighbours, partners: sides.map(|side| vec![None; side.len()]) };
        // Those with the fewest choices go first, so an exempt method takes only what is left.
        let order = (0..sides[0].len()).ordered_by_key(|&from| matching.neighbours[0][from].len());
        order.into_iter().for_each(|from| matching.augment(from));
        matching
    }

    /// Follows the paths from `start` that alternate between unpaired and paired edges, until one ends at a free
    /// element. Gives the elements passed on `side`, whence each of the other side was reached, and that end.
    fn alternate(&self, side: usize, start: usize) -> (Vec<usize>, Vec<Option<usize>>, Option<usize>) {
        let (mut passed, mut reached_from) = (vec![start], vec![None; self.sides[1 - side].len()]);
        let mut next = 0;
        while let Some(&from) = passed.get(next) {
            next += 1;
            for &to in &self.neighbours[side][from] {
                if reached_from[to].is_none() {
                    reached_from[to] = Some(from);
                    match self.partners[1 - side][to] {
                        Some(rival) => passed.push(rival),
                        None => return (passed, reached_from, Some(to)),
                    }
                }
            }
        }
        (passed, reached_from, None)
    }

    fn augment(&mut self, start: usize) {
        let (_, reached_from, mut free) = self.alternate(0, start);
        while let Some((to, from)) = free.and_then(|to| Some((to, reached_from[to]?))) {
            self.partners[1][to] = Some(from);
            free = self.partners[0][from].replace(to);
        }
    }

    pub fn pairs(&self) -> impl Iterator<Item = (&'a Value, &'a Value)> {
        self.sides[0].iter().zip(&self.partners[0]).filter_map(|(left, to)| Some((left, &self.sides[1][(*to)?])))
    }

    /// For each element without a partner: its side, then itself and the elements that hold all its possible partners.
    pub fn unpaired(&self) -> impl Iterator<Item = (usize, Vec<&'a Value>)> {
        let places = (0..2).flat_map(|side| (0..self.sides[side].len()).map(move |index| (side, index)));
        places.filter(|&(side, index)| self.partners[side][index].is_none()).map(|(side, index)| {
            (side, self.alternate(side, index).0.into_iter().map(|rival| &self.sides[side][rival]).collect())
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_matching_that_greed_misses_is_found() {
        let entities = |prefix| Value::set_of((0..400).map(|index| Symbol::intern(&format!("{prefix}{index:03}"))));
        let number = |entity: Symbol| entity.as_str()[1..].parse::<usize>().unwrap();
        // Each takes its own or the next, but the last only one of the first two: everything must shift.
        let shifted = |from, to| match (number(from), number(to)) {
            (399, to) => to < 2,
            (from, to) => to == from || to == from + 1,
        };
        assert!(is_isomorphic(&entities('a'), &entities('b'), &shifted));
        assert!(!is_isomorphic(&entities('a'), &entities('b'), &|from, to| number(from) > 200 || number(to) < 200));
    }
}
