//! The programs of a scope: all of them in order, or one at random.

use itertools::Itertools;

use super::program::{Access, Class, Field, Method, Number, Program};
use super::renaming::{Renaming, least, symmetries};
use crate::diagnostic::Result;

/// The most that a program has of each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Scope {
    pub packages: u8,
    pub classes: u8,
    pub fields: u8,
    pub methods: u8,
}

/// A program with no bodies yet, the least of its family.
pub struct Outline {
    pub program: Program,
    symmetries: Vec<Renaming>,
}

/// Calls `visit` with each subset of `options` that has at most `room` items, in their order.
fn each_subset<T: Copy>(
    options: &[T],
    room: u8,
    chosen: &mut Vec<T>,
    visit: &mut impl FnMut(&[T]) -> Result<()>,
) -> Result<()> {
    visit(chosen)?;
    for (index, &option) in options.iter().enumerate().filter(|_| room > 0) {
        chosen.push(option);
        each_subset(&options[index + 1..], room - 1, chosen, visit)?;
        chosen.pop();
    }
    Ok(())
}

/// Whether the names are 0, 1, 2 and so on, with none left out.
fn is_gapless(names: impl Iterator<Item = u8>) -> bool {
    (names.fold(0u32, |used, name| used | 1 << name) + 1).is_power_of_two()
}

impl Outline {
    fn of(program: Program, known: &[Renaming]) -> Option<Self> {
        let has_names =
            is_gapless(program.fields.iter().map(|it| it.name)) && is_gapless(program.methods.iter().map(|it| it.name));
        let symmetries = (has_names && program.has_sound_members()).then(|| symmetries(&program, known))??;
        Some(Self { program, symmetries })
    }

    pub fn programs(&self) -> impl Iterator<Item = Program> {
        let options = self.program.methods.iter().map(|method| self.program.bodies_for(method));
        let all = options.multi_cartesian_product().map(|bodies| Program { bodies, ..self.program.clone() });
        all.filter(|program| self.symmetries.len() == 1 || symmetries(program, &self.symmetries).is_some())
    }

    pub fn count(&self) -> u64 {
        if self.symmetries.len() == 1 {
            return self.program.methods.iter().map(|method| self.program.bodies_for(method).len() as u64).product();
        }
        self.programs().count() as u64
    }
}

impl Scope {
    pub fn each_outline(self, visit: &mut dyn FnMut(Outline) -> Result<()>) -> Result<()> {
        for hierarchy in self.hierarchies() {
            let (mut fields, mut methods) = (Vec::new(), Vec::new());
            for (owner, kind, access) in itertools::iproduct!(hierarchy.program.class_ids(), Number::ALL, Access::ALL) {
                fields.extend((0..self.fields).map(|name| Field { owner, name, kind, access }));
                let named =
                    |name| Number::OR_NONE.map(|parameter| Method { owner, name, parameter, result: kind, access });
                methods.extend((0..self.methods).flat_map(named));
            }
            fields.sort_unstable();
            methods.sort_unstable();
            each_subset(&fields, self.fields, &mut Vec::new(), &mut |fields| {
                let program = Program { fields: fields.to_vec(), ..hierarchy.program.clone() };
                let Some(with_fields) = Outline::of(program, &hierarchy.symmetries) else {
                    return Ok(());
                };
                each_subset(&methods, self.methods, &mut Vec::new(), &mut |methods| {
                    let program = Program { methods: methods.to_vec(), ..with_fields.program.clone() };
                    Outline::of(program, &with_fields.symmetries).map_or(Ok(()), &mut *visit)
                })
            })?;
        }
        Ok(())
    }

    /// About how many choices of classes and members [`Self::each_outline`] tries.
    pub fn choices(self) -> f64 {
        let subsets = |options: u32, room: u8| {
            let of_size = |size: u32| (0..size).map(|at| f64::from(options - at) / f64::from(at + 1)).product::<f64>();
            (0..=room.into()).map(of_size).sum::<f64>()
        };
        let members = u32::from(self.classes) * (Number::ALL.len() * Access::ALL.len()) as u32;
        let (classes, packages) = (f64::from(self.classes), f64::from(self.packages.min(self.classes)));
        let hierarchies =
            (1..=self.classes).map(|class| (classes + 1.0) * packages / f64::from(class)).product::<f64>();
        let methods = members * Number::OR_NONE.len() as u32 * u32::from(self.methods);
        hierarchies * subsets(members * u32::from(self.fields), self.fields) * subsets(methods, self.methods)
    }

    fn hierarchies(self) -> Vec<Outline> {
        let mut found = Vec::new();
        for size in 1..=usize::from(self.classes) {
            let packages = size.min(self.packages.into());
            for choice in std::iter::repeat_n(0..(size + 1) * packages, size).multi_cartesian_product() {
                let class = |&it: &usize| Class {
                    superclass: ((it / packages) as u8).checked_sub(1),
                    package: (it % packages) as u8,
                };
                let program = Program { classes: choice.iter().map(class).collect(), ..Program::default() };
                // Packages that are not numbered as the classes meet them make no least program.
                let is_in_order = (1..=size).all(|met| is_gapless(program.classes[..met].iter().map(|it| it.package)));
                if is_in_order && program.is_acyclic() {
                    found.extend(Outline::of(program, &[Renaming::default()]));
                }
            }
        }
        found
    }

    /// Any program of the scope can come, but those that fill it, and that use a name twice, are more likely.
    pub fn draw(self, random: &mut fastrand::Rng) -> Program {
        loop {
            let mut size = |least: u8, most: u8| if random.u8(..4) > 0 { most } else { random.u8(least..=most) };
            let (classes, fields, methods) = (size(1, self.classes), size(0, self.fields), size(0, self.methods));
            let mut program = Program::default();
            for class in 0..classes {
                let superclass = random.choice(0..class).filter(|_| random.u8(..4) > 0);
                program.classes.push(Class { superclass, package: random.u8(..self.packages) });
            }
            let member = |random: &mut fastrand::Rng, names: u8| {
                (
                    random.u8(..classes),
                    random.u8(..=names),
                    Number::ALL[random.usize(..2)],
                    Access::ALL[random.usize(..4)],
                )
            };
            for _ in 0..fields {
                let (owner, name, kind, access) = member(random, program.field_names());
                program.fields.push(Field { owner, name, kind, access });
            }
            for _ in 0..methods {
                let (owner, name, result, access) = member(random, program.method_names());
                program.methods.push(Method {
                    owner,
                    name,
                    parameter: Number::OR_NONE[random.usize(..3)],
                    result,
                    access,
                });
            }
            program.fields.sort_unstable();
            program.methods.sort_unstable();
            if program.has_sound_members() {
                // The constant is one body among dozens, and the only one that ends a chain of calls.
                let body = |method| {
                    let options = program.bodies_for(method);
                    options[if random.u8(..3) == 0 { 0 } else { random.usize(..options.len()) }]
                };
                program.bodies = program.methods.iter().map(body).collect();
                return least(&program);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    fn all(scope: Scope) -> Vec<Program> {
        let mut programs = Vec::new();
        let mut visit = |outline: Outline| {
            assert_eq!(outline.count() as usize, outline.programs().count());
            programs.extend(outline.programs());
            Ok(())
        };
        scope.each_outline(&mut visit).unwrap();
        programs
    }

    #[test]
    fn each_family_comes_once_and_holds_whatever_is_drawn() {
        for (packages, classes, fields, methods) in [(2, 3, 0, 1), (2, 2, 2, 0), (1, 1, 1, 2)] {
            let scope = Scope { packages, classes, fields, methods };
            let programs = all(scope);
            assert!(programs.iter().all(|program| least(program) == *program));
            let distinct: BTreeSet<_> = programs.iter().collect();
            assert_eq!(distinct.len(), programs.len());
            let mut random = fastrand::Rng::with_seed(1);
            assert!((0..2000).all(|_| distinct.contains(&scope.draw(&mut random))));
        }
    }
}
