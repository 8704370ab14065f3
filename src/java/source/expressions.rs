//! Expressions. Their parts are lowered in the order in which javac attributes them, because that order numbers the
//! anonymous classes.

use super::annotations::written_flags;
use super::bodies::*;
use super::declarations::formals;
use super::flags::Flags;
use super::literals::{binary_operator, number, quoted, unary_operator};
use super::lower::Lowerer;
use super::outline::{Constant, ExprId, LocalId, NamedType, TypeRef};
use super::prepare::STRING_TOKEN;
use super::tree::{Field, Kind, Node, children, name};
use super::type_refs::{dimensions, named_type, several, type_child, type_list, type_ref};
use crate::symbol::{Symbol, sym};

fn is_diamond(new: Node) -> bool {
    let arguments = new.field(Field::Type).and_then(|ty| ty.find(Kind::TypeArguments));
    arguments.is_some_and(|arguments| arguments.first().is_none())
}

/// Whether javac attributes this argument only once it has chosen the method.
fn is_deferred(argument: Node) -> bool {
    match argument.kind() {
        Kind::MethodInvocation => argument.field(Field::TypeArguments).is_none(),
        Kind::ObjectCreationExpression => is_diamond(argument),
        Kind::LambdaExpression | Kind::MethodReference | Kind::ParenthesizedExpression => true,
        Kind::TernaryExpression | Kind::SwitchExpression => true,
        _ => false,
    }
}

fn is_statement_expression(node: Node) -> bool {
    use Kind::*;
    matches!(node.kind(), MethodInvocation | ObjectCreationExpression | AssignmentExpression | UpdateExpression)
}

impl Lowerer {
    pub fn expression(&mut self, mut node: Option<Node>) -> ExprId {
        while let Some(parentheses) = node.filter(|node| node.kind() == Kind::ParenthesizedExpression) {
            node = parentheses.first();
        }
        let expression = match node {
            Some(node) => {
                self.effects += usize::from(is_statement_expression(node));
                deeper(|| self.expression_of(node))
            }
            None => Expr::Broken(Box::default()),
        };
        self.bodies.add_expression(expression)
    }

    fn part(&mut self, node: Node, field: Field) -> ExprId {
        self.expression(node.field(field))
    }

    fn expression_of(&mut self, node: Node) -> Expr {
        match node.kind() {
            Kind::Identifier => Expr::Name { name: name(Some(node)), line: node.line() },
            Kind::NullLiteral => Expr::Null,
            Kind::True | Kind::False => Expr::Boolean(node.kind() == Kind::True),
            Kind::CharacterLiteral if node.text() == STRING_TOKEN => {
                let text = if let Some(Constant::Text(text)) = quoted(node) { text } else { Box::default() };
                Expr::Text { text: Symbol::intern(&text), line: node.line() }
            }
            Kind::ClassLiteral => Expr::ClassLiteral(Box::new(type_ref(node.first()))),
            Kind::This => Expr::This { qualifier: None },
            Kind::Super => Expr::Super { qualifier: None },
            Kind::FieldAccess => self.field_access(node),
            Kind::MethodInvocation => Expr::Call(self.call(node, node.field(Field::Name))),
            Kind::ExplicitConstructorInvocation => {
                Expr::ConstructorCall(self.call(node, node.field(Field::Constructor)))
            }
            Kind::ObjectCreationExpression => self.instantiation(node),
            Kind::MethodReference => self.reference(node),
            Kind::LambdaExpression => self.lambda(node),
            Kind::ArrayCreationExpression | Kind::ArrayInitializer => self.new_array(node),
            Kind::ArrayAccess => {
                Expr::Index { array: self.part(node, Field::Array), index: self.part(node, Field::Index) }
            }
            Kind::UnaryExpression => {
                Expr::Unary { operator: unary_operator(node), operand: self.part(node, Field::Operand) }
            }
            Kind::UpdateExpression => Expr::Update { target: self.expression(node.first()), operand: None },
            Kind::BinaryExpression | Kind::AssignmentExpression => self.operation(node),
            Kind::TernaryExpression => Expr::Conditional {
                condition: self.part(node, Field::Condition),
                then: self.part(node, Field::Consequence),
                otherwise: self.part(node, Field::Alternative),
            },
            Kind::CastExpression => {
                let ty = several(node.fields(Field::Type).map(|ty| type_ref(Some(ty))).collect());
                Expr::Cast { ty: Box::new(ty), operand: self.part(node, Field::Value) }
            }
            Kind::InstanceofExpression => {
                let operand = self.part(node, Field::Left);
                let pattern = self.pattern(node.field(Field::Pattern).unwrap_or(node));
                Expr::InstanceOf { operand, pattern: Box::new(pattern) }
            }
            Kind::SwitchExpression => Expr::Switch(self.switch(node, true).0),
            _ => match (number(node).or_else(|| quoted(node)), node.kind()) {
                (Some(Constant::Integral(ty, value)), _) => Expr::Number { ty, value, line: node.line() },
                (Some(Constant::Floating(ty, value)), _) => {
                    Expr::Number { ty, value: value.to_bits() as i64, line: node.line() }
                }
                (_, kind) if kind.is_type() || kind == Kind::DecimalIntegerLiteral => self.name_or_type(node),
                _ => {
                    let whole = node.children().filter(|&child| is_statement_expression(child));
                    Expr::Broken(Box::new(Fragments(whole.map(|child| self.expression(Some(child))).collect())))
                }
            },
        }
    }

    /// The parser cannot tell whether the `a.b` of `a.b::c` is a type.
    fn name_or_type(&mut self, node: Node) -> Expr {
        match named_type(node).filter(|_| !node.text().contains('<')) {
            Some(named) => self.dotted_name(&named),
            None => Expr::Type(Box::new(type_ref(Some(node)))),
        }
    }

    fn dotted_name(&mut self, &NamedType { ref qualifier, name, line, .. }: &NamedType) -> Expr {
        let Some(qualifier) = qualifier else { return Expr::Name { name, line } };
        let target = self.dotted_name(qualifier);
        Expr::Select { target: self.bodies.add_expression(target), name, line }
    }

    /// What stands before the dot, `Outer.super` included.
    fn target(&mut self, node: Node) -> Option<ExprId> {
        let object = self.expression(Some(node.field(Field::Object)?));
        let is_qualified_super = node.all(Kind::Super).any(|keyword| keyword.is_field(Field::Other));
        Some(if is_qualified_super {
            self.bodies.add_expression(Expr::Super { qualifier: Some(object) })
        } else {
            object
        })
    }

    fn field_access(&mut self, node: Node) -> Expr {
        let selected = node.children().skip(1).filter(|child| matches!(child.kind(), Kind::Identifier | Kind::This));
        match (self.target(node), selected.last()) {
            (qualifier, Some(field)) if field.kind() == Kind::This => Expr::This { qualifier },
            (qualifier, Some(field)) if field.text() == "super" => Expr::Super { qualifier },
            (Some(target), Some(field)) => Expr::Select { target, name: name(Some(field)), line: field.line() },
            (target, _) => Expr::Broken(Box::new(Fragments(Vec::from_iter(target)))),
        }
    }

    /// Lowers the plain arguments, then what `between` lowers, then the deferred arguments.
    pub fn arguments_around<R>(
        &mut self,
        list: Option<Node>,
        between: impl FnOnce(&mut Self) -> R,
    ) -> (Box<[ExprId]>, R) {
        let nodes = children(list).filter(|node| node.kind() != Kind::Error);
        let plain = |node| if is_deferred(node) { ExprId(0) } else { self.expression(Some(node)) };
        let mut arguments: Box<[ExprId]> = nodes.clone().map(plain).collect();
        let result = between(self);
        for (argument, node) in arguments.iter_mut().zip(nodes).filter(|&(_, node)| is_deferred(node)) {
            *argument = self.expression(Some(node));
        }
        (arguments, result)
    }

    fn call(&mut self, node: Node, identifier: Option<Node>) -> Box<Call> {
        let (arguments, target) = self.arguments_around(node.field(Field::Arguments), |this| this.target(node));
        let type_arguments = type_list(node.field(Field::TypeArguments)).into();
        Box::new(Call {
            target,
            name: name(identifier),
            line: identifier.unwrap_or(node).line(),
            type_arguments,
            arguments,
        })
    }

    fn instantiation(&mut self, node: Node) -> Expr {
        let is_qualified = node.first().is_some_and(|first| first.starts_with(node));
        let enclosing = is_qualified.then(|| self.expression(node.first()));
        let ty = node.field(Field::Type);
        let line = ty.unwrap_or(node).line();
        let (arguments, body) = self.arguments_around(node.field(Field::Arguments), |this| {
            node.find(Kind::ClassBody).map(|body| this.anonymous_class(body, line))
        });
        let (type_arguments, is_diamond) = (type_list(node.field(Field::TypeArguments)).into(), is_diamond(node));
        Expr::New(Box::new(New { enclosing, type_arguments, ty: type_ref(ty), is_diamond, line, arguments, body }))
    }

    fn reference(&mut self, node: Node) -> Expr {
        let target = match node.first() {
            Some(qualified)
                if qualified.kind() == Kind::ScopedTypeIdentifier && qualified.text().ends_with(".super") =>
            {
                let qualifier = Some(self.expression(qualified.first()));
                self.bodies.add_expression(Expr::Super { qualifier })
            }
            other => self.expression(other),
        };
        let identifier = node.children().skip(1).find(|child| child.kind() == Kind::Identifier);
        Expr::Reference(Box::new(Call {
            target: Some(target),
            name: identifier.map_or(sym!("<init>"), |identifier| name(Some(identifier))),
            line: identifier.unwrap_or(node).line(),
            type_arguments: type_list(node.find(Kind::TypeArguments)).into(),
            arguments: Box::default(),
        }))
    }

    fn lambda(&mut self, node: Node) -> Expr {
        let (list, first_local) = (node.field(Field::Parameters), self.bodies.locals.len() as u32);
        let untyped = list.into_iter().chain(children(list)).filter(|node| node.kind() == Kind::Identifier);
        let untyped = untyped.map(|identifier| (name(Some(identifier)), TypeRef::Inferred));
        let typed = formals(list).into_iter().map(|formal| (formal.name, formal.parameter.ty));
        let parameters = untyped.chain(typed).map(|(name, ty)| self.variable(name, ty, false)).collect();
        let outer = std::mem::take(&mut self.jumps);
        let (body, fits_void, fits_value) = match node.field(Field::Body) {
            Some(block) if block.kind() == Kind::Block => {
                let block = self.statement(Some(block));
                let fits_value = !self.jumps.returns_nothing && self.bodies.completion(block) != Completion::Possible;
                (LambdaBody::Block(block), !self.jumps.returns_value, fits_value || self.jumps.returns_value)
            }
            body => (LambdaBody::Expression(self.expression(body)), body.is_none_or(is_statement_expression), true),
        };
        self.jumps = outer;
        let locals = first_local..self.bodies.locals.len() as u32;
        Expr::Lambda(Box::new(Lambda { parameters, body, line: node.line(), locals, fits_void, fits_value }))
    }

    fn new_array(&mut self, node: Node) -> Expr {
        let is_bare = node.kind() == Kind::ArrayInitializer;
        let length = |brackets: Node| self.expression(brackets.children().last());
        let lengths: Box<[ExprId]> = node.all(Kind::DimensionsExpr).map(length).collect();
        let items = children(if is_bare { Some(node) } else { node.field(Field::Value) });
        let items = items.map(|item| self.expression(Some(item))).collect();
        let ty = type_ref(node.field(Field::Type)).array(lengths.len().min(255) + dimensions(node));
        Expr::NewArray(Box::new(NewArray { ty, lengths, items }))
    }

    fn operation(&mut self, node: Node) -> Expr {
        let sides = node.field(Field::Left).zip(node.field(Field::Right));
        let operator = sides.map_or("", |(left, right)| left.text_until(right));
        let left = self.part(node, Field::Left);
        let effects = self.effects;
        let right = self.part(node, Field::Right);
        match (operator, binary_operator(operator)) {
            ("=", _) => Expr::Assign { target: left, value: right },
            _ if node.kind() == Kind::AssignmentExpression => Expr::Update { target: left, operand: Some(right) },
            ("&&" | "||", _) => {
                Expr::Logical { is_and: operator == "&&", guards_effect: self.effects > effects, left, right }
            }
            (_, Some(operator)) => Expr::Binary { operator, left, right },
            (_, None) => Expr::Broken(Box::new(Fragments(vec![left, right]))),
        }
    }

    pub fn pattern(&mut self, node: Node) -> Pattern {
        let (identifier, ty) = match (node.kind(), node.first()) {
            (Kind::Pattern, Some(inner)) => return self.pattern(inner),
            (Kind::RecordPattern, ty) => (None, ty),
            (Kind::InstanceofExpression, _) => (node.field(Field::Name), node.field(Field::Right)),
            _ => (node.find(Kind::Identifier), type_child(node)),
        };
        let components = children(node.find(Kind::RecordPatternBody)).map(|part| self.pattern(part)).collect();
        Pattern { variable: self.local(node, identifier, type_ref(ty)), components }
    }

    pub fn local(&mut self, declaration: Node, identifier: Option<Node>, ty: TypeRef) -> LocalId {
        self.variable(name(identifier), ty, written_flags(declaration).has(Flags::FINAL))
    }

    fn variable(&mut self, name: Symbol, ty: TypeRef, is_final: bool) -> LocalId {
        let is_inferred = matches!(&ty, TypeRef::Named(named) if self.infers_type(named));
        self.bodies.add_local(Local { name, ty: if is_inferred { TypeRef::Inferred } else { ty }, is_final })
    }

    fn infers_type(&self, named: &NamedType) -> bool {
        (named.name == sym!("var") && named.qualifier.is_none()) || (named.name == sym!("val") && self.is_lombok(named))
    }
}
