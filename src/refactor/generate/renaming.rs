//! Programs that differ only in their names. Of each such family, only the least is generated.

use std::cmp::Ordering;

use itertools::Itertools;

use super::program::{Body, Class, Field, Method, Program, Via};

/// The new number of each class, field name and method name. Packages are numbered as the classes meet them.
#[derive(Clone, Default)]
pub struct Renaming {
    classes: Vec<u8>,
    fields: Vec<u8>,
    methods: Vec<u8>,
}

impl Renaming {
    /// Each way to extend `known` to the kinds of name that `program` has and it lacks.
    fn extended(known: &[Self], program: &Program) -> Vec<Self> {
        let choices = |fixed: &Vec<u8>, length: usize| {
            if fixed.len() == length { vec![fixed.clone()] } else { (0..length as u8).permutations(length).collect() }
        };
        let mut all = Vec::new();
        for renaming in known {
            for classes in choices(&renaming.classes, program.classes.len()) {
                for fields in choices(&renaming.fields, program.field_names().into()) {
                    let methods = choices(&renaming.methods, program.method_names().into()).into_iter();
                    all.extend(methods.map(|methods| Self {
                        classes: classes.clone(),
                        fields: fields.clone(),
                        methods,
                    }));
                }
            }
        }
        all
    }

    fn apply(&self, program: &Program) -> Program {
        let class = |old: u8| self.classes[usize::from(old)];
        let (field, method) = (|old: u8| self.fields[usize::from(old)], |old: u8| self.methods[usize::from(old)]);
        let mut classes = program.classes.clone();
        for old in program.class_ids() {
            classes[usize::from(class(old))] =
                Class { superclass: program.class(old).superclass.map(class), ..program.class(old) };
        }
        let mut packages = Vec::new();
        for Class { package, .. } in &mut classes {
            if !packages.contains(package) {
                packages.push(*package);
            }
            *package = packages.iter().take_while(|met| *met != package).count() as u8;
        }
        let mut fields: Vec<_> =
            program.fields.iter().map(|it| Field { owner: class(it.owner), name: field(it.name), ..*it }).collect();
        fields.sort_unstable();
        let via = |via| if let Via::New(old) = via { Via::New(class(old)) } else { via };
        let body = |body: &Body| match *body {
            Body::Constant => Body::Constant,
            Body::Field { via: old, name } => Body::Field { via: via(old), name: field(name) },
            Body::Call { via: old, name, has_argument } => {
                Body::Call { via: via(old), name: method(name), has_argument }
            }
        };
        let renamed = |(index, it): (usize, &Method)| {
            (Method { owner: class(it.owner), name: method(it.name), ..*it }, program.bodies.get(index).map(body))
        };
        let mut methods: Vec<_> = program.methods.iter().enumerate().map(renamed).collect();
        methods.sort_unstable();
        let bodies = methods.iter().filter_map(|(_, body)| *body).collect();
        Program { classes, fields, methods: methods.into_iter().map(|(method, _)| method).collect(), bodies }
    }
}

/// The renamings that leave `program` as it is, or `None` if one makes it less.
///
/// `known` are those of the program before its last part was added: no other can make it less.
pub fn symmetries(program: &Program, known: &[Renaming]) -> Option<Vec<Renaming>> {
    let mut kept = Vec::new();
    for renaming in Renaming::extended(known, program) {
        match renaming.apply(program).cmp(program) {
            Ordering::Less => return None,
            Ordering::Equal => kept.push(renaming),
            Ordering::Greater => {}
        }
    }
    Some(kept)
}

pub fn least(program: &Program) -> Program {
    let renamings = Renaming::extended(&[Renaming::default()], program);
    renamings.iter().map(|renaming| renaming.apply(program)).min().expect("there is the renaming that changes nothing")
}
