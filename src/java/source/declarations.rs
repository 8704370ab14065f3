//! Classes and their members.

use rustc_hash::FxHashMap;

use super::annotations::{annotations, mentions, value, written_flags};
use super::bodies::{Call, Expr, Local, New, Stmt};
use super::flags::Flags;
use super::literals::constant;
use super::lower::{Lowerer, salvaged};
use super::outline::*;
use super::tree::{Field, Kind, Node, children, name};
use super::type_refs::{dimensions, named_type, type_list, type_parameters, type_ref};
use crate::symbol::{Symbol, sym};

/// A parameter of a method or a lambda, or a component of a record.
pub struct Formal {
    pub name: Symbol,
    pub line: u32,
    pub is_varargs: bool,
    pub parameter: Parameter,
}

pub fn formals(list: Option<Node>) -> Vec<Formal> {
    let formal = |node: Node| {
        let is_varargs = node.kind() == Kind::SpreadParameter;
        let declarator = node.find(Kind::VariableDeclarator).unwrap_or(node);
        let identifier = declarator.field(Field::Name);
        let ty = type_ref(node.field(Field::Type)).array(dimensions(declarator) + usize::from(is_varargs));
        let parameter = Parameter { name: name(identifier), ty, annotations: annotations(node) };
        Formal { name: name(identifier), line: identifier.unwrap_or(node).line(), is_varargs, parameter }
    };
    formal_nodes(list).map(formal).collect()
}

/// The grammar takes an annotated receiver for a parameter named `this`.
pub fn formal_nodes(list: Option<Node<'_>>) -> impl Iterator<Item = Node<'_>> {
    children(list)
        .filter(|node| matches!(node.kind(), Kind::FormalParameter | Kind::SpreadParameter))
        .filter(|node| node.field(Field::Name).is_none_or(|name| name.text() != "this"))
}

impl Lowerer {
    /// Returns the class's place in [`Self::classes`]. `spilled` are members that were parsed outside its body.
    pub fn class(&mut self, node: Node, nesting: Nesting, implied: Flags, spilled: &[Node]) -> u32 {
        let kind = match node.kind() {
            Kind::InterfaceDeclaration => ClassKind::Interface,
            Kind::EnumDeclaration => ClassKind::Enum,
            Kind::RecordDeclaration => ClassKind::Record,
            Kind::AnnotationTypeDeclaration => ClassKind::Annotation,
            _ => ClassKind::Class,
        };
        let flags = written_flags(node)
            | implied
            | Flags::STATIC.when(kind != ClassKind::Class && nesting != Nesting::TopLevel)
            | Flags::ABSTRACT.when(kind.is_interface())
            | Flags::FINAL.when(kind == ClassKind::Record);
        let identifier = node.field(Field::Name);
        let mut class = self.new_class(name(identifier), kind, nesting, flags, identifier.unwrap_or(node).line());
        (class.annotations, class.span) = (annotations(node), self.span(node));
        class.type_parameters = type_parameters(node);
        class.superclass = type_list(node.field(Field::Superclass)).pop();
        let interfaces = node.find(Kind::SuperInterfaces).or_else(|| node.find(Kind::ExtendsInterfaces));
        class.interfaces = type_list(interfaces.and_then(Node::first));
        let mut members = salvaged(node.field(Field::Body));
        members.extend(spilled);
        let index = self.class_body(class, node.field(Field::Parameters), &members);
        let permitted = children(node.find(Kind::Permits).and_then(Node::first));
        let permitted = permitted.filter_map(named_type).map(Mention::Permitted);
        let classes = if nesting == Nesting::Local { &mut self.bodies.classes } else { self.classes() };
        classes[index as usize].mentions = mentions(node).chain(permitted).collect();
        index
    }

    pub fn anonymous_class(&mut self, body: Node, line: u32) -> u32 {
        let class = self.new_class(sym!(""), ClassKind::Class, Nesting::Anonymous, Flags::NONE, line);
        let span = self.span(body).map(|[first, last]| [first.min(line), last]);
        self.class_body(ClassDecl { span, ..class }, None, &salvaged(Some(body)))
    }

    fn span(&self, declaration: Node) -> Option<[u32; 2]> {
        (!self.origin.has(Flags::SYNTHESISED)).then(|| declaration.lines())
    }

    pub fn class_body(&mut self, mut class: ClassDecl, components: Option<Node>, members: &[Node]) -> u32 {
        let was_in_body = self.is_in_body;
        self.is_in_body |= matches!(class.nesting, Nesting::Local | Nesting::Anonymous);
        let index = self.classes().len();
        self.classes().push(class.without_members());
        self.enclosing.push((class.binary_name, FxHashMap::default()));
        let jumps = std::mem::take(&mut self.jumps);
        for &member in members {
            self.member(&mut class, member, components);
        }
        if class.kind == ClassKind::Record {
            self.add_record_members(&mut class, components);
        }
        self.add_lombok_members(&mut class);
        self.add_implicit_members(&mut class);
        self.jumps = jumps;
        self.enclosing.pop();
        self.classes()[index] = class;
        self.is_in_body = was_in_body;
        index as u32
    }

    pub fn member(&mut self, class: &mut ClassDecl, node: Node, components: Option<Node>) {
        match node.kind() {
            Kind::FieldDeclaration | Kind::ConstantDeclaration | Kind::LocalVariableDeclaration => {
                let shared = node.children().filter(|part| part.kind() != Kind::VariableDeclarator);
                let shared: Vec<Mention> = shared.flat_map(mentions).collect();
                node.all(Kind::VariableDeclarator).for_each(|declarator| self.field(class, node, declarator, &shared));
            }
            Kind::EnumConstant => self.enum_constant(class, node),
            Kind::MethodDeclaration | Kind::AnnotationTypeElementDeclaration | Kind::ConstructorDeclaration => {
                self.method(class, node, formals(node.field(Field::Parameters)));
            }
            Kind::CompactConstructorDeclaration if components.is_some() => {
                self.method(class, node, formals(components));
            }
            Kind::Block | Kind::StaticInitializer => {
                let is_static = node.kind() == Kind::StaticInitializer;
                let block = self.statement(if is_static { node.find(Kind::Block) } else { Some(node) });
                class.initialisers.push(Initialiser::Block { is_static, block });
            }
            kind if kind.declares_class() => {
                let implied = (Flags::PUBLIC | Flags::STATIC).when(class.kind.is_interface());
                class.member_classes.push(self.class(node, Nesting::Member, implied, &[]));
            }
            _ => {}
        }
    }

    fn field(&mut self, class: &mut ClassDecl, declaration: Node, declarator: Node, shared: &[Mention]) {
        let implied = (Flags::PUBLIC | Flags::STATIC | Flags::FINAL).when(class.kind.is_interface());
        let flags = written_flags(declaration) | implied | self.origin;
        let value = declarator.field(Field::Value);
        if value.is_some() {
            let value = self.expression(value);
            class.initialisers.push(Initialiser::Field { index: class.fields.len() as u32, value });
        }
        class.fields.push(FieldDecl {
            name: name(declarator.field(Field::Name)),
            flags,
            line: declarator.line(),
            span: self.span(declarator).map(|[_, last]| [declaration.line(), last]),
            annotations: annotations(declaration).into_iter().chain(annotations(declarator)).collect(),
            mentions: shared.iter().cloned().chain(mentions(declarator)).collect(),
            ty: type_ref(declaration.field(Field::Type)).array(dimensions(declarator)),
            constant: value.filter(|_| flags.has(Flags::FINAL)).and_then(constant).map(Box::new),
        });
    }

    fn enum_constant(&mut self, class: &mut ClassDecl, node: Node) {
        let identifier = node.field(Field::Name);
        let line = identifier.unwrap_or(node).line();
        let ty = TypeRef::Named(Box::new(NamedType::simple(class.name, line)));
        let (arguments, body) = self.arguments_around(node.field(Field::Arguments), |this| {
            node.field(Field::Body).map(|body| this.anonymous_class(body, line))
        });
        class.flags |= Flags::SEALED.when(body.is_some());
        let type_arguments = Box::default();
        let new = New { enclosing: None, type_arguments, ty: ty.clone(), is_diamond: false, line, arguments, body };
        let value = self.bodies.add_expression(Expr::New(Box::new(new)));
        class.initialisers.push(Initialiser::Field { index: class.fields.len() as u32, value });
        let flags = Flags::PUBLIC | Flags::STATIC | Flags::FINAL | Flags::ENUM_CONSTANT;
        let (annotations, mentions) = (annotations(node), mentions(node).collect());
        class.fields.push(FieldDecl {
            name: name(identifier),
            flags,
            line,
            span: self.span(node),
            annotations,
            mentions,
            ty,
            constant: None,
        });
    }

    fn method(&mut self, class: &mut ClassDecl, node: Node, formals: Vec<Formal>) {
        let is_constructor = matches!(node.kind(), Kind::ConstructorDeclaration | Kind::CompactConstructorDeclaration);
        let (identifier, body) = (node.field(Field::Name), node.field(Field::Body));
        let line = identifier.unwrap_or(node).line();
        let mut flags = written_flags(node) | self.origin;
        flags |= Flags::VARARGS.when(formals.last().is_some_and(|last| last.is_varargs));
        flags |= Flags::PRIVATE.when(is_constructor && class.kind == ClassKind::Enum);
        if class.kind.is_interface() && !flags.has(Flags::PRIVATE) {
            flags |= Flags::PUBLIC | Flags::ABSTRACT.when(!flags.has(Flags::STATIC | Flags::DEFAULT));
        }
        let code = body.map(|body| {
            let first_parameter = LocalId(self.bodies.locals.len() as u32);
            for formal in &formals {
                self.bodies.add_local(Local { name: formal.name, ty: TypeRef::Inferred, is_final: false });
            }
            let block = match node.kind() {
                Kind::CompactConstructorDeclaration => self.constructor_body(body, line, &formals),
                Kind::ConstructorDeclaration => self.constructor_body(body, line, &[]),
                _ => self.statement(Some(body)),
            };
            Code { first_parameter, block }
        });
        class.methods.push(MethodDecl {
            name: if is_constructor { sym!("<init>") } else { name(identifier) },
            flags,
            line,
            span: self.span(node),
            annotations: annotations(node),
            mentions: mentions(node).collect(),
            type_parameters: type_parameters(node),
            parameters: formals.into_iter().map(|formal| formal.parameter).collect(),
            result: match is_constructor {
                true => TypeRef::Primitive(Primitive::Void),
                false => type_ref(node.field(Field::Type)).array(dimensions(node)),
            },
            throws: type_list(node.find(Kind::Throws)),
            code,
            default: node.field(Field::Value).and_then(value).map(Box::new),
        });
    }

    /// Spells out an implied `super()`, and the assignments at the end of a record's compact constructor.
    fn constructor_body(&mut self, body: Node, line: u32, assigned: &[Formal]) -> StmtId {
        let mut statements = Vec::new();
        if body.find(Kind::ExplicitConstructorInvocation).is_none() {
            let (type_arguments, arguments) = Default::default();
            let call = Call { target: None, name: sym!("super"), line, type_arguments, arguments };
            let call = self.bodies.add_expression(Expr::ConstructorCall(Box::new(call)));
            statements.push(self.add(Stmt::Implied(call)));
        }
        body.children().for_each(|child| self.block_item(child, &mut statements));
        for &Formal { name, .. } in assigned {
            let this = self.bodies.add_expression(Expr::This { qualifier: None });
            let target = self.bodies.add_expression(Expr::Select { target: this, name, line });
            let value = self.bodies.add_expression(Expr::Name { name, line });
            let assignment = self.bodies.add_expression(Expr::Assign { target, value });
            statements.push(self.add(Stmt::Implied(assignment)));
        }
        self.add(Stmt::Block(statements.into()))
    }
}

impl ClassDecl {
    /// Holds the class's place in a list while its members are lowered.
    pub(super) fn without_members(&self) -> Self {
        let Self { name, binary_name, kind, nesting, flags, line, .. } = *self;
        Self { name, binary_name, kind, nesting, flags, line, annotations: self.annotations.clone(), ..Self::default() }
    }
}
