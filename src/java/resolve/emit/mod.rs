//! Writes the facts of bodies, in the order of evaluation.

mod calls;
mod expressions;
mod statements;
mod values;

use rustc_hash::{FxHashMap, FxHashSet};

use super::attribution::{Attribution, Callee};
use crate::facts::{Facts, Node, rows};
use crate::java::source::{Bodies, ClassDecl, ClassKind, Flags, Initialiser, LocalId, Nesting, StmtId, TypeRef};
use crate::java::types::{ClassId, Consulted, Method, Place, Table, Type, Writer};
use crate::java::values::ValueBudget;
use crate::symbol::{Symbol, sym};
use values::{Exit, Flow, Link, Value};

/// Of one file. Values multiply: each variable has one in each loop, and each initialiser in each constructor.
const VALUE_LIMIT: usize = 4_000_000;

/// The method whose body is being written.
struct Frame<'e> {
    method: Symbol,
    class: ClassId,
    declaration: &'e ClassDecl,
    block: Node,
    /// The lambda that a `return` would leave.
    lambda: Option<Node>,
    exits: Vec<Exit>,
    statements: i32,
    /// How many times the flow of control forks.
    decisions: i32,
    /// The last line that the code has shown, for what has none of its own.
    line: u32,
    /// The values of literals and current instances, by their kinds or classes, their texts and their lines.
    shared: FxHashMap<(Symbol, Option<Symbol>, u32), Node>,
}

struct Emitter<'e> {
    writer: Writer<'e>,
    bodies: &'e Bodies,
    found: &'e Attribution<'e>,
    flow: Flow,
    /// The method of each open class is behind those of the classes within it.
    frames: Vec<Frame<'e>>,
    /// An initialiser is written once for each constructor, but a class in it only once.
    is_written: FxHashSet<u32>,
    value_limit: usize,
}

/// A file that is over the limit gives only its declarations.
pub fn emit(table: &Table, input: usize, consulted: &Consulted, bodies: &Bodies, found: &Attribution) -> Facts {
    let within = |value_limit| {
        let mut facts = Facts::default();
        let (writer, flow) = (Writer { table, input, facts: &mut facts, consulted }, Flow::new(bodies.locals.len()));
        let (frames, is_written) = Default::default();
        let mut emitter = Emitter { writer, bodies, found, flow, frames, is_written, value_limit };
        emitter.writer.imports();
        table.outline(input).module.iter().for_each(|module| emitter.writer.module(module));
        for (class, declaration) in table.classes_of(input).zip(&table.outline(input).classes) {
            emitter.class(class, declaration, None);
        }
        let is_whole = !emitter.is_over_limit();
        if is_whole && !emitter.flow.finish(emitter.writer.facts) {
            emitter.writer.problem(0, &ValueBudget::message("its code"));
        }
        (facts, is_whole)
    };
    if let (facts, true) = within(VALUE_LIMIT) {
        return facts;
    }
    let (mut facts, millions) = (within(0).0, VALUE_LIMIT / 1_000_000);
    let message = format!("its code was not read, as it is over the limit of {millions} million values");
    Writer { table, input, facts: &mut facts, consulted }.problem(0, &message);
    facts
}

impl<'e> Emitter<'e> {
    fn is_over_limit(&self) -> bool {
        self.writer.facts.node_count as usize + self.flow.size() >= self.value_limit
    }

    fn frame(&mut self) -> &mut Frame<'e> {
        self.frames.last_mut().expect("statements and expressions stand in a method")
    }

    fn place(&mut self, line: u32) -> Place {
        self.frame().line = line;
        self.here()
    }

    fn here(&mut self) -> Place {
        Place { entity: self.frame().method, line: self.frame().line }
    }

    fn move_to(&mut self, statement: StmtId) {
        let line = self.bodies.lines[statement.0 as usize];
        if line > 0 {
            self.frame().line = line;
        }
    }

    fn node(&mut self) -> Node {
        let place = self.here();
        self.writer.node(place)
    }

    fn site(&mut self) -> Node {
        let block = self.frame().block;
        self.writer.site(block)
    }

    fn link(&mut self, value: Value, link: Link) {
        let method = self.frame().method;
        self.flow.link(value, link, method, self.writer.facts);
    }

    fn block<R>(&mut self, kind: Symbol, inside: impl FnOnce(&mut Self, Node) -> R) -> R {
        let (place, parent) = (self.here(), self.frame().block);
        let block = self.writer.block(place, parent, kind);
        self.frame().block = block;
        let result = inside(self, block);
        self.frame().block = parent;
        result
    }

    fn shared(&mut self, key: (Symbol, Option<Symbol>, u32), describe: impl FnOnce(&mut Self, Node)) -> Value {
        Value::Node(self.frame().shared.get(&key).copied().unwrap_or_else(|| {
            let node = self.node();
            self.frame().shared.insert(key, node);
            describe(self, node);
            node
        }))
    }

    /// Equal literals on one line are one value, and those with no `line` are one in the whole method.
    fn literal(&mut self, kind: Symbol, text: Option<Symbol>, line: Option<u32>) -> Value {
        self.frame().line = line.unwrap_or(self.frame().line);
        self.shared((kind, text, line.unwrap_or(0)), |this, value| this.writer.literal(value, kind, text))
    }

    fn this(&mut self, class: ClassId) -> Value {
        let class = self.writer.table.name(class);
        self.shared((class, None, 0), |this, value| this.writer.facts.add(rows::ThisValue { value, class }))
    }

    fn type_use(&mut self, written: &TypeRef, ty: &Type, usage: Symbol) {
        if let Some(line) = written.line() {
            let place = self.place(line);
            self.writer.type_use(place, ty, usage);
        }
    }

    fn qualifier_use(&mut self, class: ClassId, line: u32) {
        let place = self.place(line);
        self.writer.class_use(place, class, sym!("qualifier"));
    }

    fn declare(&mut self, local: LocalId, value: Value) {
        self.flow.declare(local, self.found[local].is_reassigned, value);
    }

    /// `creation` is the `new` of an anonymous class.
    fn local_class(&mut self, index: u32, creation: Option<&Callee>) {
        let Some(class) = self.found.classes[index as usize] else { return };
        if !self.is_written.insert(index) {
            return;
        }
        let declaration = &self.bodies.classes[index as usize];
        if declaration.nesting != Nesting::Member {
            let (class, method) = (self.writer.table.name(class), self.frame().method);
            self.writer.facts.add(rows::EnclosingMethod { class, method });
        }
        self.class(class, declaration, creation);
        declaration.member_classes.iter().for_each(|&member| self.local_class(member, None));
    }

    fn class(&mut self, class: ClassId, declaration: &'e ClassDecl, creation: Option<&Callee>) {
        self.writer.source_class(class, declaration);
        for (at, method) in self.writer.table.members(class).methods.iter().enumerate() {
            let written = declaration.methods.get(at);
            let line = written.map_or(declaration.line, |written| written.line);
            match written.map(|written| written.code) {
                Some(None) => {}
                Some(Some(code)) => self.body(method, declaration, line, |this, parameters| {
                    parameters
                        .iter()
                        .zip(code.first_parameter.0..)
                        .for_each(|(&value, local)| this.declare(LocalId(local), value));
                    this.statement(code.block);
                }),
                None => self.body(method, declaration, line, |this, parameters| match method.delegate {
                    Some((delegate, target)) => this.delegation(method, delegate, target, parameters),
                    None => this.anonymous_constructor(creation, parameters),
                }),
            }
        }
        if self.initialisers(class, declaration, true).next().is_some() || declaration.kind == ClassKind::Enum {
            let method = Method::new(class, sym!("<clinit>"), Flags::STATIC, Box::default());
            self.writer.method(&method, declaration.line);
            self.body(&method, declaration, declaration.line, |this, _| this.initialise(true));
        }
    }

    fn body(
        &mut self,
        member: &Method,
        declaration: &'e ClassDecl,
        line: u32,
        inside: impl FnOnce(&mut Self, &[Value]),
    ) {
        let (method, class) = (self.writer.table.method_fact_name(member), member.owner);
        let block = self.writer.node(Place { entity: method, line });
        let (lambda, exits, statements, decisions, shared) = Default::default();
        self.frames.push(Frame {
            method,
            class,
            declaration,
            block,
            lambda,
            exits,
            statements,
            decisions,
            line,
            shared,
        });
        let parameter = |index| {
            let value = self.writer.facts.new_node();
            self.writer.facts.add(rows::ParameterValue { value, method, index });
            Value::Node(value)
        };
        let parameters: Vec<Value> = (0..member.parameters.len() as i32).map(parameter).collect();
        self.apart(|this| inside(this, &parameters));
        let Frame { statements, decisions, .. } = *self.frame();
        self.frames.pop();
        self.writer.facts.add(rows::Complexity { method, cyclomatic: 1 + decisions });
        self.writer.facts.add(rows::Body { method, block, statements });
    }

    /// For code that sees the variables here, but runs at another time.
    fn apart(&mut self, inside: impl FnOnce(&mut Self)) {
        let (state, scope) = (self.flow.snapshot(), self.flow.open_scope());
        self.flow.state.is_reachable = true;
        inside(self);
        self.flow.close_scope(scope);
        self.flow.state = state;
    }

    /// Those that run: a static constant has its value without one.
    fn initialisers(
        &self,
        class: ClassId,
        declaration: &'e ClassDecl,
        wanted: bool,
    ) -> impl Iterator<Item = Initialiser> + use<'e> {
        let table = self.writer.table;
        declaration.initialisers.iter().copied().filter(move |initialiser| match *initialiser {
            Initialiser::Block { is_static, .. } => is_static == wanted,
            Initialiser::Field { index, .. } => {
                let field = &table.members(class).fields[index as usize];
                field.flags.has(Flags::STATIC) == wanted && !(wanted && table.constant(field).is_some())
            }
        })
    }

    fn initialise(&mut self, is_static: bool) {
        let Frame { class, declaration, statements, .. } = *self.frame();
        for initialiser in self.initialisers(class, declaration, is_static) {
            match initialiser {
                _ if self.is_over_limit() => break,
                Initialiser::Block { block, .. } => self.statement(block),
                Initialiser::Field { index, value } => {
                    let field = &self.writer.table.members(class).fields[index as usize];
                    self.frame().line = declaration.fields[index as usize].line;
                    let receiver = if is_static { Value::None } else { self.this(class) };
                    let value = self.expression(value);
                    self.write_field(field, receiver, value, declaration.fields[index as usize].line);
                    self.frame().statements += 1;
                }
            }
        }
        if !is_static {
            self.frame().statements = statements;
        }
    }
}
