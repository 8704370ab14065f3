//! Statements, and the blocks that they make.

use super::values::{Construct, Exit, Link, Value};
use super::{Emitter, Frame};
use crate::facts::{Node, rows};
use crate::java::source::{Case, ExprId, LocalId, Loop, Stmt, StmtId, Switch, Try, deeper};
use crate::java::types::{Scope, Type};
use crate::symbol::{Symbol, sym};

impl Emitter<'_> {
    pub fn statement(&mut self, id: StmtId) {
        if self.is_over_limit() {
            return;
        }
        if let Some(mentions) = self.bodies.mentions.get(&id) {
            let (table, &mut Frame { method, class, .. }) = (self.writer.table, self.frame());
            let locals = self.found.local_types.get(&id).map_or(&[][..], |types| types);
            self.writer.mentions(method, Scope { locals, ..table.scope_of(class) }, mentions);
        }
        self.move_to(id);
        let (statement, line) = (&self.bodies[id], self.frame().line);
        self.frame().statements +=
            i32::from(!matches!(statement, Stmt::Block(_) | Stmt::Implied(_) | Stmt::Labelled { .. }));
        deeper(|| match *statement {
            Stmt::Block(ref statements) => self.scoped(|this| statements.iter().for_each(|&it| this.statement(it))),
            Stmt::Expression(value) | Stmt::Implied(value) => {
                self.expression(value);
            }
            Stmt::Variable { local, value } => {
                self.local_variable(local, Value::None);
                if let Some(value) = value {
                    let value = self.expression(value);
                    self.flow.initialise(local, value);
                }
            }
            Stmt::Class(index) => self.local_class(index, None),
            Stmt::If { condition, then, otherwise } => {
                let condition = self.expression(condition);
                self.frame().line = line;
                self.choice(
                    condition,
                    Some([then, otherwise.unwrap_or(id)]),
                    |this| this.statement(then),
                    |this| otherwise.into_iter().for_each(|it| this.statement(it)),
                );
            }
            Stmt::Loop(ref repeated) => self.basic_loop(repeated, line),
            Stmt::ForEach { local, iterable, body } => {
                let iterable = self.implicit_receiver(iterable, sym!("iteration"));
                self.frame().decisions += 1;
                self.repeat(line, |this, _| {
                    this.may_break();
                    let element = this.element_of(iterable);
                    this.local_variable(local, element);
                    this.loop_body(body);
                });
            }
            Stmt::Switch(ref switch) => {
                self.switch(switch, false);
            }
            Stmt::Labelled { label, body } => {
                self.exitable(Construct::Labelled(label), |this| this.statement(body));
            }
            Stmt::Break(label) => self.jump_within(sym!("break"), label),
            Stmt::Continue(label) => self.jump_within(sym!("continue"), label),
            Stmt::Yield(value) => {
                let value = self.expression(value);
                let exits = &mut self.frames.last_mut().expect("a statement stands in a method").exits;
                if let Some(exit) = exits.iter_mut().rfind(|exit| exit.construct == Construct::SwitchExpression) {
                    exit.yielded = self.flow.either(exit.yielded, value);
                    self.flow.leave_to(&mut exit.broken);
                }
            }
            Stmt::Return(value) => {
                let link = self.frame().lambda.map_or(Link::Returned, Link::LambdaResult);
                self.jump_out(sym!("return"), value, link);
            }
            Stmt::Throw(value) => self.jump_out(sym!("throw"), Some(value), Link::Thrown),
            Stmt::Try(ref attempt) => self.attempt(attempt),
            Stmt::Synchronized { lock, body } => {
                self.expression(lock);
                self.frame().line = line;
                self.block(sym!("synchronized"), |this, _| this.statement(body));
            }
            Stmt::Assert { condition, message } => {
                self.assertion(&Vec::from_iter([condition].into_iter().chain(message)))
            }
        })
    }

    fn scoped<R>(&mut self, inside: impl FnOnce(&mut Self) -> R) -> R {
        let scope = self.flow.open_scope();
        let result = inside(self);
        self.flow.close_scope(scope);
        result
    }

    pub fn local_variable(&mut self, local: LocalId, value: Value) {
        self.type_use(&self.bodies[local].ty, &self.found[local].ty, sym!("local"));
        self.declare(local, value);
    }

    /// `starts` are the statements at which the branches stand.
    pub fn choice<R>(
        &mut self,
        condition: Value,
        starts: Option<[StmtId; 2]>,
        then: impl FnOnce(&mut Self) -> R,
        otherwise: impl FnOnce(&mut Self) -> R,
    ) -> [R; 2] {
        self.frame().decisions += 1;
        self.block(sym!("choice"), |this, choice| {
            this.link(condition, Link::Condition(choice));
            let before = this.flow.snapshot();
            starts.iter().for_each(|starts| this.move_to(starts[0]));
            let first = this.block(sym!("branch"), |this, _| then(this));
            let after_first = std::mem::replace(&mut this.flow.state, before);
            starts.iter().for_each(|starts| this.move_to(starts[1]));
            let second = this.block(sym!("branch"), |this, _| otherwise(this));
            this.flow.join(after_first);
            [first, second]
        })
    }

    /// Assertions may be switched off.
    pub fn assertion(&mut self, parts: &[ExprId]) {
        self.choice(
            Value::None,
            None,
            |this| parts.iter().fold(Value::None, |_, &part| this.expression(part)),
            |_| Value::None,
        );
    }

    fn jump(&mut self, kind: Symbol) {
        let (place, block) = (self.here(), self.frame().block);
        self.writer.jump(place, block, kind);
    }

    fn jump_out(&mut self, kind: Symbol, value: Option<ExprId>, link: Link) {
        let line = self.frame().line;
        let value = value.map_or(Value::None, |value| self.expression(value));
        self.link(value, link);
        self.frame().line = line;
        self.jump(kind);
        self.flow.state.is_reachable = false;
    }

    fn jump_within(&mut self, kind: Symbol, label: Option<Symbol>) {
        self.jump(kind);
        let (is_break, exits) =
            (kind == sym!("break"), &mut self.frames.last_mut().expect("a jump stands in a method").exits);
        let is_loop = |exit: &Exit| exit.construct == Construct::Loop;
        let labelled =
            label.and_then(|label| exits.iter().rposition(|exit| exit.construct == Construct::Labelled(label)));
        let target = match labelled {
            Some(at) if is_break => Some(&mut exits[at]),
            Some(at) => exits[at..].iter_mut().find(|exit| is_loop(exit)),
            None => exits.iter_mut().rfind(|exit| is_loop(exit) || (is_break && exit.construct == Construct::Switch)),
        };
        if let Some(exit) = target {
            self.flow.leave_to(if is_break { &mut exit.broken } else { &mut exit.continued });
        }
    }

    /// Returns what was yielded.
    fn exitable(&mut self, construct: Construct, inside: impl FnOnce(&mut Self)) -> Value {
        let (broken, continued, yielded) = Default::default();
        self.frame().exits.push(Exit { construct, broken, continued, yielded });
        inside(self);
        let exit = self.frame().exits.pop().expect("it was pushed above");
        self.flow.join(exit.broken);
        exit.yielded
    }

    fn repeat(&mut self, line: u32, inside: impl FnOnce(&mut Self, Node)) {
        self.frame().line = line;
        self.exitable(Construct::Loop, |this| {
            let head = this.flow.enter_loop();
            this.block(sym!("loop"), inside);
            this.flow.repeat(&head);
        });
    }

    fn innermost(&mut self) -> &mut Exit {
        self.frame().exits.last_mut().expect("a loop is open")
    }

    /// The innermost loop may end here.
    fn may_break(&mut self) {
        let (state, mut broken) = (self.flow.snapshot(), std::mem::take(&mut self.innermost().broken));
        self.flow.leave_to(&mut broken);
        (self.flow.state, self.innermost().broken) = (state, broken);
    }

    fn loop_body(&mut self, body: StmtId) {
        self.statement(body);
        let continued = std::mem::take(&mut self.innermost().continued);
        self.flow.join(continued);
    }

    fn basic_loop(&mut self, repeated: &Loop, line: u32) {
        let test = |this: &mut Self, block: Node, is_due: bool| {
            if let Some(condition) = repeated.condition.filter(|_| is_due) {
                let value = this.expression(condition);
                this.link(value, Link::Condition(block));
                if !this.found.always_true.contains(&condition) {
                    this.frame().decisions += 1;
                    this.may_break();
                }
            }
        };
        repeated.setup.iter().for_each(|&statement| self.statement(statement));
        self.frame().statements -= repeated.setup.len() as i32;
        self.repeat(line, |this, block| {
            test(this, block, repeated.tests_first);
            this.loop_body(repeated.body);
            for &update in &repeated.updates {
                this.expression(update);
            }
            test(this, block, !repeated.tests_first);
        });
    }

    pub fn switch(&mut self, switch: &Switch, is_expression: bool) -> Value {
        let selector = self.expression(switch.selector);
        let construct = if is_expression { Construct::SwitchExpression } else { Construct::Switch };
        self.exitable(construct, |this| {
            this.block(sym!("choice"), |this, choice| {
                this.link(selector, Link::Condition(choice));
                let before = this.flow.snapshot();
                this.flow.state.is_reachable = false;
                for case in &switch.cases {
                    this.flow.join(before.clone());
                    this.frame().decisions += i32::from(!case.is_default) + i32::from(case.guard.is_some());
                    case.body.iter().take(1).for_each(|&first| this.move_to(first));
                    this.block(sym!("branch"), |this, _| this.case(case, selector));
                }
                if !is_expression && !switch.is_exhaustive() {
                    this.block(sym!("branch"), |this, _| this.flow.join(before));
                }
            });
        })
    }

    fn case(&mut self, case: &Case, selector: Value) {
        for &constant in &case.constants {
            self.expression(constant);
        }
        case.patterns.iter().for_each(|pattern| self.pattern(pattern, selector));
        if let Some(guard) = case.guard {
            self.expression(guard);
        }
        case.body.iter().for_each(|&statement| self.statement(statement));
        if case.is_rule {
            self.may_break();
            self.flow.state.is_reachable = false;
        }
    }

    fn attempt(&mut self, attempt: &Try) {
        let (before, assignments) = (self.flow.snapshot(), self.flow.assignment_count());
        self.block(sym!("try"), |this, _| this.scoped(|this| this.guarded(attempt)));
        if self.is_over_limit() {
            return;
        }
        let interrupted = self.flow.after_any_since(before.clone(), assignments);
        for &(parameter, body) in &attempt.catches {
            let others = std::mem::replace(&mut self.flow.state, interrupted.clone());
            self.move_to(body);
            self.frame().decisions += 1;
            self.frame().line = self.bodies[parameter].ty.line().unwrap_or(self.frame().line);
            self.block(sym!("catch"), |this, block| {
                this.caught(block, parameter);
                if matches!(&this.bodies[body], Stmt::Block(statements) if statements.is_empty()) {
                    let remark = remark(this.bodies[parameter].name, attempt.commented.contains(&body));
                    this.writer.facts.add(rows::EmptyCatch { block, remark });
                }
                this.statement(body);
            });
            self.flow.join(others);
        }
        if let Some(finally) = attempt.finally {
            let interrupted = self.flow.after_any_since(before, assignments);
            let (normal, assignments) =
                (std::mem::replace(&mut self.flow.state, interrupted), self.flow.assignment_count());
            self.move_to(finally);
            self.block(sym!("finally"), |this, _| this.statement(finally));
            let completes = self.flow.state.is_reachable;
            self.flow.state = self.flow.after_any_since(normal, assignments);
            self.flow.state.is_reachable &= completes;
        }
    }

    /// The block stands for the exception.
    fn caught(&mut self, value: Node, parameter: LocalId) {
        self.declare(parameter, Value::Node(value));
        let Some(caught) = self.found.caught.get(&parameter) else { return };
        self.type_use(&self.bodies[parameter].ty, caught, sym!("catch"));
        let alternatives = if let Type::Intersection(parts) = caught { parts } else { std::slice::from_ref(caught) };
        let (table, method) = (self.writer.table, self.frame().method);
        for class in alternatives.iter().filter_map(|ty| table.type_name(ty)) {
            self.writer.facts.add(rows::Caught { method, value, class });
        }
    }

    /// The body of a `try`, between the opening and the closing of its resources.
    fn guarded(&mut self, attempt: &Try) {
        let open = |&(resource, _): &(StmtId, u32)| match self.bodies[resource] {
            Stmt::Variable { local, .. } => {
                self.statement(resource);
                self.flow.read(local)
            }
            Stmt::Expression(variable) => self.expression(variable),
            _ => Value::None,
        };
        let values: Vec<Value> = attempt.resources.iter().map(open).collect();
        self.statement(attempt.body);
        for (&(resource, line), receiver) in attempt.resources.iter().zip(values).rev() {
            if let Some(callee) = self.found.closings.get(&resource) {
                self.implied_call(callee, sym!("close"), line, receiver);
            }
        }
    }
}

/// What says that a `catch` is meant to be empty. `_` has no name.
fn remark(parameter: Symbol, has_comment: bool) -> Symbol {
    match parameter.as_str() {
        _ if has_comment => sym!("comment"),
        "" | "_" | "ignore" | "ignored" | "expected" | "unused" => sym!("named"),
        _ => sym!(""),
    }
}
