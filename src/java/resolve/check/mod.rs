//! Finds the type of each expression, and with it what each name and call refers to.

mod calls;
mod candidates;
mod completion;
mod expressions;
mod lambdas;
mod model;
mod names;
mod operands;
mod overloads;
mod patterns;
mod references;
mod statements;

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::attribution::Attribution;
use super::infer::Solver;
use crate::java::source::{Bodies, ClassDecl, Completion, Expr, Initialiser, LocalId, Nesting, StmtId, TypeRef};
use crate::java::types::{ClassId, Consulted, Method, Scope, Table, Type};
use crate::symbol::{Symbol, sym};
use model::{Entry, Environment, Operand, Results};

struct Checker<'t> {
    table: &'t Table<'t>,
    input: usize,
    bodies: &'t Bodies,
    consulted: &'t Consulted,
    solver: Solver<'t>,
    found: Attribution<'t>,
    /// Each with the entry around it.
    entries: Vec<(Entry, Option<u32>)>,
    environment: Environment,
    results: Results<'t>,
    /// The values of the innermost switch expression.
    yields: Vec<Operand<'t>>,
    /// How many calls have the present place among their arguments.
    argument_depth: usize,
    /// Most files bind no variable by a pattern, and are spared the search for them.
    has_bindings: bool,
    overloads: FxHashMap<(ClassId, Symbol), Rc<[&'t Method]>>,
    /// For the statements that end in a loop and have been asked about.
    completions: FxHashMap<StmtId, Completion>,
}

pub fn check<'t>(table: &'t Table<'t>, input: usize, bodies: &'t Bodies, consulted: &'t Consulted) -> Attribution<'t> {
    let binds = |expression: &Expr| match expression {
        Expr::InstanceOf { pattern, .. } => !pattern.components.is_empty() || bodies[pattern.variable].name != sym!(""),
        _ => false,
    };
    let mut checker = Checker {
        table,
        input,
        bodies,
        consulted,
        solver: Solver::new(table, input),
        found: Attribution::new(bodies),
        entries: Vec::new(),
        environment: Environment { entry: None, class: table.known.object, types: Rc::default() },
        results: Results::Declared(Type::Unknown),
        yields: Vec::new(),
        argument_depth: 0,
        has_bindings: bodies.expressions.iter().any(binds),
        overloads: FxHashMap::default(),
        completions: FxHashMap::default(),
    };
    let declarations = &table.outline(input).classes;
    for (class, declaration) in table.classes_of(input).zip(declarations) {
        if declaration.nesting == Nesting::TopLevel {
            checker.class(class, declaration, declarations);
        }
    }
    checker.found
}

impl<'t> Checker<'t> {
    fn scope(&self) -> Scope<'_> {
        let Environment { class, ref types, .. } = self.environment;
        Scope { table: self.table, input: self.input, class, is_header: false, locals: types }
    }

    fn resolve(&self, ty: &TypeRef) -> Type {
        self.scope().resolve(ty)
    }

    fn enter(&mut self, entry: Entry) {
        self.entries.push((entry, self.environment.entry));
        self.environment.entry = Some(self.entries.len() as u32 - 1);
    }

    /// From the inside out.
    fn in_scope(&self) -> impl Iterator<Item = Entry> {
        let entry = |at: Option<u32>| Some(self.entries[at? as usize]);
        std::iter::successors(entry(self.environment.entry), move |inner| entry(inner.1)).map(|entry| entry.0)
    }

    fn reveal(&mut self, local: LocalId) {
        self.enter(Entry::Local(self.bodies[local].name, local));
    }

    fn declare(&mut self, local: LocalId, ty: Type) {
        self.found[local].ty = ty;
        self.reveal(local);
    }

    /// What `inside` declares goes out of scope after it.
    fn scoped<R>(&mut self, inside: impl FnOnce(&mut Self) -> R) -> R {
        self.within(self.environment.clone(), inside)
    }

    fn within<R>(&mut self, environment: Environment, inside: impl FnOnce(&mut Self) -> R) -> R {
        let outer = std::mem::replace(&mut self.environment, environment);
        let result = inside(self);
        self.environment = outer;
        result
    }

    fn local_class(&mut self, index: u32, anonymous: Option<(Type, Box<[Type]>)>) -> ClassId {
        let (declarations, mut ids) = (&self.bodies.classes, std::mem::take(&mut self.found.classes));
        let class = self.table.declare_local(self.scope(), declarations, index as usize, anonymous, &mut ids);
        self.found.classes = ids;
        let declaration = &declarations[index as usize];
        if declaration.nesting == Nesting::Local {
            let named = (declaration.name, Type::plain(class));
            self.environment.types = self.environment.types.iter().cloned().chain([named]).collect();
        }
        self.class(class, declaration, declarations);
        class
    }

    /// `list` holds the declarations of its member classes.
    fn class(&mut self, class: ClassId, declaration: &'t ClassDecl, list: &'t [ClassDecl]) {
        let (table, members) = (self.table, self.table.members(class));
        let outer_results = std::mem::replace(&mut self.results, Results::Declared(Type::Unknown));
        self.within(Environment { class, types: Rc::default(), ..self.environment }, |this| {
            this.enter(Entry::Class(class));
            for initialiser in &declaration.initialisers {
                match *initialiser {
                    Initialiser::Field { index, value } => this.assigned(value, &members.fields[index as usize].ty),
                    Initialiser::Block { block, .. } => this.statement(block),
                }
            }
            for (method, written) in members.methods.iter().zip(&declaration.methods) {
                let Some(code) = written.code else { continue };
                let mark = this.solver.mark();
                this.results = Results::Declared(method.result.clone());
                let types = table.named_variables(&method.variables).into();
                this.within(Environment { types, ..this.environment }, |this| {
                    for (ty, local) in method.parameters.iter().zip(code.first_parameter.0..) {
                        this.declare(LocalId(local), ty.clone());
                    }
                    this.statement(code.block);
                });
                this.solver.roll_back(mark);
            }
            for (&(_, member), &at) in table.shape(class).member_classes.iter().zip(&declaration.member_classes) {
                this.class(member, &list[at as usize], list);
            }
        });
        self.results = outer_results;
    }
}
