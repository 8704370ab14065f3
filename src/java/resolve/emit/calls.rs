//! Calls, lambdas and method references.

use smallvec::SmallVec;

use super::super::attribution::{Callee, Function, Target};
use super::Emitter;
use super::values::{Link, Value};
use crate::facts::Node;
use crate::java::source::{Call, Expr, ExprId, Lambda, LambdaBody, New};
use crate::java::types::{Delegate, Method, Type};
use crate::symbol::{Symbol, sym};

type Values = SmallVec<[Value; 4]>;

/// A call, once its receiver and arguments are evaluated.
struct Invocation<'i> {
    callee: &'i Callee<'i>,
    kind: Symbol,
    name: Symbol,
    line: u32,
    receiver: Value,
    arguments: &'i [Value],
}

impl<'e> Emitter<'e> {
    fn callee(&self, id: ExprId) -> Option<&'e Callee<'e>> {
        if let Target::Call(callee) = &self.found[id] { Some(callee) } else { None }
    }

    fn arguments(&mut self, arguments: &[ExprId]) -> Values {
        arguments.iter().map(|&argument| self.expression(argument)).collect()
    }

    fn type_arguments(&mut self, id: ExprId, line: u32) {
        for ty in self.found.type_arguments.get(&id).into_iter().flatten() {
            let place = self.place(line);
            self.writer.type_use(place, ty, sym!("type-argument"));
        }
    }

    /// Evaluates what stands before the dot.
    fn target(&mut self, id: ExprId, call: &Call) -> Value {
        self.type_arguments(id, call.line);
        call.target.map_or(Value::None, |target| self.expression(target))
    }

    /// A call with no arguments that the language or Lombok adds.
    pub fn implied_call(&mut self, callee: &Callee, name: Symbol, line: u32, receiver: Value) -> Value {
        Value::Node(self.invoke(Invocation { callee, kind: sym!("instance"), name, line, receiver, arguments: &[] }))
    }

    fn invoke(&mut self, invocation: Invocation) -> Node {
        let site = self.site();
        self.describe(site, invocation);
        site
    }

    fn describe(&mut self, site: Node, Invocation { callee, kind, name, line, receiver, arguments }: Invocation) {
        if let Some((method, class)) = callee.method.filter(|method| method.is_static()).zip(callee.site.class())
            && class != method.owner
            && class != self.frame().class
        {
            self.qualifier_use(class, line);
        }
        let (table, place) = (self.writer.table, self.place(line));
        let has_receiver = callee.method.is_none_or(|method| !method.is_static() && !method.is_constructor());
        let class = has_receiver.then(|| table.type_name(&callee.site)).flatten();
        self.writer.call(place, site, callee.method.map(|it| table.method_fact_name(it)).ok_or(name), kind, class);
        if !callee.method.is_some_and(Method::is_static) {
            self.link(receiver, Link::Receiver(site));
        }
        let last =
            callee.method.filter(|_| callee.is_spread).map_or(i32::MAX, |method| method.parameters.len() as i32 - 1);
        arguments.iter().zip(0..).for_each(|(&value, index)| self.link(value, Link::Argument(site, index.min(last))));
    }

    pub fn call(&mut self, id: ExprId, call: &Call) -> Value {
        let Some(callee) = self.callee(id) else {
            self.assertion(&call.arguments);
            return Value::None;
        };
        let target = self.target(id, call);
        let receiver = callee.this.map_or(target, |class| self.this(class));
        let arguments = &self.arguments(&call.arguments);
        if call.target.is_none() && callee.method.is_none() && callee.this.is_none() {
            // Any class from which the name is imported may be meant. The last is the call's `ReceiverType`.
            let (table, input) = (self.writer.table, self.writer.input);
            let others = table.static_imports(input, call.name, false).filter(|&it| Some(it) != callee.site.class());
            others.for_each(|class| self.qualifier_use(class, call.line));
        }
        let is_on_type =
            call.target.map_or(callee.this.is_none(), |target| matches!(self.found[target], Target::Type(_)));
        let kind = match call.target.map(|target| &self.bodies[target]) {
            _ if callee.method.map_or(is_on_type, Method::is_static) => sym!("static"),
            Some(Expr::Super { .. }) => sym!("super"),
            _ => sym!("instance"),
        };
        Value::Node(self.invoke(Invocation { callee, kind, name: call.name, line: call.line, receiver, arguments }))
    }

    pub fn constructor_call(&mut self, id: ExprId, call: &Call) -> Value {
        self.target(id, call);
        let arguments = self.arguments(&call.arguments);
        self.chain(self.callee(id), call.name == sym!("super"), call.line, &arguments);
        Value::None
    }

    /// Calls another constructor on this object. After the superclass's, the initialisers run.
    fn chain(&mut self, callee: Option<&Callee>, is_super: bool, line: u32, arguments: &[Value]) {
        if let Some(callee) = callee {
            let class = self.frame().class;
            let (kind, receiver) =
                (if is_super { sym!("super-constructor") } else { sym!("this-constructor") }, self.this(class));
            self.invoke(Invocation { callee, kind, name: sym!("<init>"), line, receiver, arguments });
        }
        if is_super {
            self.initialise(false);
        }
    }

    pub fn anonymous_constructor(&mut self, creation: Option<&Callee>, parameters: &[Value]) {
        let callee = creation.map(|creation| Callee::new(creation.method, creation.site.clone()));
        let line = self.frame().declaration.line;
        self.chain(callee.as_ref(), true, line, parameters);
    }

    /// The body that Lombok's `@Delegate` gives `method`.
    pub fn delegation(&mut self, method: &Method, delegate: Delegate, target: Symbol, parameters: &[Value]) {
        let (table, this) = (self.writer.table, self.this(method.owner));
        let (line, members) = (delegate.line(self.frame().declaration), table.members(method.owner));
        let (receiver, ty) = match delegate {
            Delegate::Field(at) => (self.read_field(&members.fields[at], this, line), &members.fields[at].ty),
            Delegate::Method(at) => {
                let (getter, class) = (&members.methods[at], Type::plain(method.owner));
                (self.implied_call(&Callee::new(Some(getter), class), getter.name, line, this), &getter.result)
            }
        };
        let (place, site) = (self.place(line), self.site());
        self.writer.call(place, site, Ok(target), sym!("instance"), Some(table.declared_name(ty)));
        self.link(receiver, Link::Receiver(site));
        parameters.iter().zip(0..).for_each(|(&value, index)| self.link(value, Link::Argument(site, index)));
        if method.result != Type::VOID {
            self.link(Value::Node(site), Link::Returned);
        }
        self.frame().statements = 1;
    }

    pub fn instantiation(&mut self, id: ExprId, new: &New) -> Value {
        let Some(written) = self.callee(id) else { return Value::None };
        self.type_arguments(id, new.line);
        self.arguments(new.enclosing.as_slice());
        let arguments = &self.arguments(&new.arguments);
        let (table, place) = (self.writer.table, self.place(new.line));
        self.writer.argument_uses(place, &written.site);
        let anonymous = new.body.and_then(|index| self.found.classes[index as usize]).map(|class| {
            let constructor = table.members(class).methods_named(sym!("<init>")).next();
            Callee { is_spread: written.is_spread, ..Callee::new(constructor, Type::plain(class)) }
        });
        let callee = anonymous.as_ref().unwrap_or(written);
        callee.site.class().into_iter().for_each(|class| self.writer.report_if_missing(place, class));
        let (kind, name) = (sym!("new"), sym!("<init>"));
        let site = self.invoke(Invocation { callee, kind, name, line: new.line, receiver: Value::None, arguments });
        new.body.into_iter().for_each(|index| self.local_class(index, Some(written)));
        Value::Node(site)
    }

    /// Writes what a lambda or reference implements, and returns a value for each of `count` parameters.
    fn function(&mut self, value: Node, function: Option<Function>, line: u32, count: usize) -> Values {
        let (table, place) = (self.writer.table, self.place(line));
        let target = function.map(|it| (table.name(it.interface), table.method_fact_name(it.method)));
        self.writer.lambda(place, value, target, count).into_iter().map(Value::Node).collect()
    }

    pub fn reference(&mut self, id: ExprId, call: &Call) -> Value {
        let target = self.target(id, call);
        let Some(callee) = self.callee(id) else { return Value::None };
        let site = self.site();
        let count = callee.function.map_or(0, |function| function.method.parameters.len());
        let parameters = self.function(site, callee.function, call.line, count);
        let (receiver, arguments) = match parameters.split_first() {
            Some((&first, rest)) if callee.is_unbound => (first, rest),
            _ => (target, &parameters[..]),
        };
        if call.name != sym!("<init>") || !matches!(callee.site, Type::Array(_)) {
            self.describe(
                site,
                Invocation { callee, kind: sym!("reference"), name: call.name, line: call.line, receiver, arguments },
            );
        }
        Value::Node(site)
    }

    pub fn lambda(&mut self, id: ExprId, lambda: &Lambda) -> Value {
        let function = if let Target::Lambda(function) = self.found[id] { Some(function) } else { None };
        self.frame().line = lambda.line;
        self.block(sym!("lambda"), |this, block| {
            let parameters = this.function(block, function, lambda.line, lambda.parameters.len());
            let outer = (this.frame().lambda.replace(block), std::mem::take(&mut this.frame().exits));
            this.apart(|this| {
                lambda.parameters.iter().zip(parameters).for_each(|(&local, value)| this.local_variable(local, value));
                match lambda.body {
                    LambdaBody::Block(body) => this.statement(body),
                    LambdaBody::Expression(result) => {
                        let result = this.expression(result);
                        if function.is_none_or(|function| function.method.result != Type::VOID) {
                            this.link(result, Link::LambdaResult(block));
                        }
                    }
                }
            });
            let frame = this.frame();
            (frame.lambda, frame.exits) = outer;
            Value::Node(block)
        })
    }
}
