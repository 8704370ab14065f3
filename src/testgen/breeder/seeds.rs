//! Making a well-typed test of the calls that one of the project's tests makes.

use super::{Breeder, Statements};
use crate::facts::names::is_primitive;
use crate::symbol::{Symbol, sym};
use crate::testgen::literals;
use crate::testgen::seeds::{Operation, Sequence};
use crate::testgen::test::{Action, Callable, Input, Statement, Test};

impl Breeder<'_> {
    /// What a test cannot call is left out, and what is unknown is made up. None if nothing is left.
    pub fn adopt(&mut self, sequence: &Sequence) -> Option<Test> {
        let (mut statements, mut places) = (Vec::new(), Vec::new());
        for step in sequence {
            let callable = match step.operation {
                Operation::Use(member) => self.catalog.resolve(member),
                Operation::Array(class) => self.catalog.is_visible(class).then(|| {
                    let element = Symbol::intern(class.as_str().strip_suffix("[]").unwrap_or_default());
                    Callable::compound(Action::Array, class, vec![element; step.inputs.len()])
                }),
            };
            let callable = callable.filter(|it| it.input_types().count() == step.inputs.len());
            places.push(callable.map(|callable| {
                let mut inputs = Vec::new();
                for (input, wanted) in step.inputs.iter().zip(callable.input_types()) {
                    let known = input.as_ref().and_then(|it| self.fitted(&mut statements, &places, it, wanted));
                    inputs.push(known.unwrap_or_else(|| self.value(&mut statements, wanted, 1, true)));
                }
                statements.push(Statement { callable, inputs });
                statements.len() - 1
            }));
        }
        (!statements.is_empty()).then(|| self.finish(statements))
    }

    fn fitted(
        &mut self,
        statements: &mut Statements,
        places: &[Option<usize>],
        input: &Input,
        wanted: Symbol,
    ) -> Option<Input> {
        match *input {
            Input::Integer(own, number) => Some(literals::typed(literals::letter_of(wanted).unwrap_or(own), number)),
            Input::Class(class) => self.catalog.is_visible(class).then(|| input.clone()),
            Input::Variable(old) if self.fits(statements, places[old]?, wanted) => places[old].map(Input::Variable),
            Input::Variable(old) if !is_primitive(wanted.as_str()) => {
                let callable = Callable::compound(Action::Cast, wanted, vec![sym!("java.lang.Object")]);
                statements.push(Statement { callable, inputs: vec![Input::Variable(places[old]?)] });
                Some(Input::Variable(statements.len() - 1))
            }
            Input::Variable(_) => None,
            _ => Some(input.clone()),
        }
    }
}
