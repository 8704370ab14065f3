//! Small changes to a test that has come far, which keep most of what got it there.

use std::ops::Range;

use super::Breeder;
use crate::testgen::literals;
use crate::testgen::test::{Action, Input, Statement, Test};

/// Where the runs of letters and digits are.
fn words(text: &str) -> Vec<Range<usize>> {
    let parts = text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    parts
        .map(|word| (word.as_ptr().addr() - text.as_ptr().addr(), word.len()))
        .map(|(at, size)| at..at + size)
        .collect()
}

impl Breeder<'_> {
    /// A test that is much like `test`.
    pub fn vary(&mut self, test: &Test, open: &[usize]) -> Test {
        let mut test = test.clone();
        loop {
            let varied = match self.rng.u8(..100) {
                ..30 => self.mutate_literal(&test),
                30..50 => self.reword(&test),
                50..58 => self.overload(&test),
                58..70 => self.prepare(&test),
                _ => None,
            };
            test = varied.unwrap_or_else(|| self.mutate(&test, open));
            if self.chance(55) {
                return test;
            }
        }
    }

    /// Changes a whole word of a text, and leaves the punctuation that a parser has accepted. A word of the test's
    /// own may take its place, as a name must often be the same in a setting and in the data.
    fn reword(&mut self, test: &Test) -> Option<Test> {
        let mut test = test.clone();
        let inputs = test.statements.iter_mut().flat_map(|it| &mut it.inputs);
        let mut texts: Vec<_> =
            inputs.filter_map(|input| if let Input::Text(text) = input { Some(text) } else { None }).collect();
        let source = match literals::text(&mut self.rng, &self.literals) {
            Input::Text(known) if self.chance(65) => known,
            _ => (**self.rng.choice(&texts)?).clone(),
        };
        let word = self.rng.choice(words(&source)).filter(|_| self.chance(85)).map_or("", |word| &source[word]);
        let text = self.rng.choice(&mut texts)?;
        let all = words(text);
        let old = self.rng.choice(&all).cloned().unwrap_or(0..0);
        let recased = if self.rng.bool() { text[old.clone()].to_uppercase() } else { text[old.clone()].to_lowercase() };
        let word = if recased != text[old.clone()] && self.chance(20) { &recased } else { word };
        let is_everywhere = self.chance(30);
        let mut reworded = text.to_string();
        for place in
            all.into_iter().rev().filter(|it| *it == old || is_everywhere && text[it.clone()] == text[old.clone()])
        {
            reworded.replace_range(place, word);
        }
        **text = if old.is_empty() { word.into() } else { literals::shortened(&reworded) };
        Some(test)
    }

    /// Calls another way to the goals that has the same name, with those arguments that fit it.
    fn overload(&mut self, test: &Test) -> Option<Test> {
        let old = &test.statements;
        let at = self.rng.choice(0..old.len())?;
        let was = &old[at].callable;
        let ways = self.rng.choice(&self.approaches)?.iter().flatten();
        let others: Vec<_> = ways.filter(|it| it.name == was.name && it.class == was.class && *it != was).collect();
        let callable = self.rng.choice(others)?.clone();
        let mut statements = old[..at].to_vec();
        let mut given: Vec<_> = was.input_types().zip(&old[at].inputs).collect();
        let mut inputs = Vec::new();
        for wanted in callable.input_types() {
            let kept = given.iter().position(|it| it.0 == wanted).map(|place| given.remove(place).1.clone());
            inputs.push(kept.unwrap_or_else(|| self.value(&mut statements, wanted, 0, true)));
        }
        let places = (0..at).chain([statements.len()]).map(Some).collect();
        statements.push(Statement { callable, inputs });
        self.append_remapped(&mut statements, &old[at + 1..], places);
        Some(self.finish(statements))
    }

    /// Sets something that the goals read, on an object just before one of its uses.
    fn prepare(&mut self, test: &Test) -> Option<Test> {
        let old = &test.statements;
        let setter = self.rng.choice(&self.preparations).filter(|it| it.action == Action::Call)?.clone();
        let class = setter.receiver?;
        let uses = old.iter().enumerate().flat_map(|(at, it)| it.variables().map(move |used| (at, used)));
        let uses: Vec<_> = uses.filter(|&(_, used)| self.fits(old, used, class)).collect();
        let (at, used) = self.rng.choice(uses)?;
        let (mut statements, mut places) = (old[..at].to_vec(), Vec::from_iter((0..at).map(Some)));
        let is_fluent = setter.result == old[used].callable.result;
        let set = self.call(&mut statements, setter, Some(used), 1);
        places[used] = Some(if is_fluent { set } else { used });
        self.append_remapped(&mut statements, &old[at..], places);
        Some(self.finish(statements))
    }
}
