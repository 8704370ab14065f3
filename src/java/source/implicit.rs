//! The members and supertypes that the language supplies. They are written as Java and lowered like any other.

use super::annotations::mentions;
use super::bodies::Stmt;
use super::declarations::{Formal, formal_nodes, formals};
use super::flags::Flags;
use super::lower::{Lowerer, salvaged};
use super::outline::{ClassDecl, ClassKind, FieldDecl, MethodDecl, NamedType, Nesting, TypeRef};
use super::tree::{Field, Node, Tree};
use super::type_refs::join;
use crate::symbol::sym;

fn access_word(flags: Flags) -> &'static str {
    (flags & Flags::ACCESS).modifiers().next().map_or("", |bit| Flags::MODIFIERS[bit])
}

fn is_object(ty: &TypeRef) -> bool {
    matches!(ty, TypeRef::Named(named) if matches!(&*named.dotted(), "Object" | "java.lang.Object"))
}

impl ClassDecl {
    pub(super) fn declares(&self, name: &str, parameters: usize) -> bool {
        self.methods.iter().any(|method| method.name.as_str() == name && method.parameters.len() == parameters)
    }

    pub(super) fn constructors(&self) -> impl Iterator<Item = &MethodDecl> {
        self.methods.iter().filter(|method| method.name == sym!("<init>"))
    }
}

impl Lowerer {
    /// Adds the members written in `text` to `class`, as standing at `line`.
    pub fn supply(&mut self, class: &mut ClassDecl, origin: Flags, line: u32, text: &str) {
        let text = format!("class C {{ {text} }}");
        // Only types taken from a declaration that is near a limit can put the text past it.
        let Ok(mut tree) = Tree::parse(&text) else { return };
        tree.move_to(line);
        // Nobody wrote these.
        tree.root().take_mentions();
        let outer_origin = self.origin;
        self.origin = if outer_origin.has(Flags::LOMBOK) { outer_origin } else { origin };
        for member in salvaged(tree.root().first().and_then(|wrapper| wrapper.field(Field::Body))) {
            self.member(class, member, None);
        }
        self.origin = outer_origin;
    }

    pub fn add_implicit_members(&mut self, class: &mut ClassDecl) {
        let (name, line) = (class.name, class.line);
        let mut text = String::new();
        match class.kind {
            ClassKind::Annotation => {
                class.interfaces.push(TypeRef::qualified("java.lang.annotation.Annotation", Vec::new(), line));
            }
            ClassKind::Enum => {
                let itself = TypeRef::Named(Box::new(NamedType::simple(name, line)));
                class.superclass = Some(TypeRef::qualified("java.lang.Enum", vec![itself], line));
                class.flags |= Flags::FINAL.when(!class.flags.has(Flags::SEALED));
                class.flags |= Flags::ABSTRACT.when(class.methods.iter().any(|it| it.flags.has(Flags::ABSTRACT)));
                text = format!("public static {name}[] values(); public static {name} valueOf(java.lang.String name);");
            }
            ClassKind::Record => class.superclass = Some(TypeRef::qualified("java.lang.Record", Vec::new(), line)),
            ClassKind::Class | ClassKind::Interface => {}
        }
        if !class.kind.is_interface() && class.nesting != Nesting::Anonymous && class.constructors().next().is_none() {
            text += &format!("{} C() {{}}", access_word(class.flags.when(class.kind != ClassKind::Enum)));
        }
        if !text.is_empty() {
            self.supply(class, Flags::IMPLICIT, line, &text);
        }
    }

    /// Every other constructor of a record calls `this(..)` (JLS 8.10.4).
    fn is_canonical(&self, constructor: &MethodDecl) -> bool {
        let Some(Stmt::Block(body)) = constructor.code.map(|code| &self.bodies[code.block]) else { return false };
        body.first().is_some_and(|&first| matches!(self.bodies[first], Stmt::Implied(_)))
    }

    pub fn add_record_members(&mut self, class: &mut ClassDecl, list: Option<Node>) {
        let (components, mut text) = (formals(list), String::new());
        if !class.constructors().any(|constructor| self.is_canonical(constructor)) {
            let parameter = |component: &Formal| match &component.parameter.ty {
                TypeRef::Array(element) if component.is_varargs => format!("{element}... {}", component.name),
                ty => format!("{ty} {}", component.name),
            };
            let parameters = join(components.iter().map(parameter), ", ");
            let body = join(components.iter().map(|it| format!("this.{0} = {0};", it.name)), " ");
            text = format!("{} C({parameters}) {{ {body} }}", access_word(class.flags));
        }
        for (result, name, parameter) in
            [("java.lang.String", "toString", ""), ("int", "hashCode", ""), ("boolean", "equals", "java.lang.Object o")]
        {
            let overrides = |method: &MethodDecl| {
                let has_parameters = method.parameters.len() == usize::from(!parameter.is_empty());
                method.name.as_str() == name && has_parameters && method.parameters.iter().all(|it| is_object(&it.ty))
            };
            if !class.methods.iter().any(overrides) {
                text += &format!("public final {result} {name}({parameter});");
            }
        }
        let written = class.methods.len();
        self.supply(class, Flags::IMPLICIT, class.line, &text);
        for constructor in class.methods[written..].iter_mut().filter(|method| method.name == sym!("<init>")) {
            constructor.parameters = components.iter().map(|component| component.parameter.clone()).collect();
        }
        for (Formal { name, line, parameter, .. }, node) in components.into_iter().zip(formal_nodes(list)) {
            if !class.declares(name.as_str(), 0) {
                let accessor = format!("public {} {name}() {{ return this.{name}; }}", parameter.ty);
                self.supply(class, Flags::IMPLICIT, line, &accessor);
                if let Some(accessor) = class.methods.last_mut().filter(|method| method.name == name) {
                    accessor.annotations.clone_from(&parameter.annotations);
                }
            }
            let flags = Flags::PRIVATE | Flags::FINAL | Flags::IMPLICIT;
            let (annotations, mentions, ty) = (parameter.annotations, mentions(node).collect(), parameter.ty);
            class.fields.push(FieldDecl {
                name,
                flags,
                line,
                span: Some(node.lines()),
                annotations,
                mentions,
                ty,
                constant: None,
            });
        }
    }
}
