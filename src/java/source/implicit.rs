//! The members and supertypes that the language supplies. They are written as Java and lowered like any other.

use super::declarations::Formal;
use super::flags::Flags;
use super::lower::{Lowerer, salvaged};
use super::outline::{ClassDecl, ClassKind, FieldDecl, MethodDecl, NamedType, Nesting, TypeRef};
use super::tree::{Field, Tree};
use super::type_refs::join;
use crate::symbol::sym;

fn access_word(flags: Flags) -> &'static str {
    (flags & Flags::ACCESS).modifiers().next().map_or("", |bit| Flags::MODIFIERS[bit])
}

/// A type without its qualifier and arguments, which is enough to tell a record's canonical constructor.
fn shape(ty: &TypeRef) -> String {
    match ty {
        TypeRef::Named(named) => named.name.to_string(),
        TypeRef::Array(element) => shape(element) + "[]",
        other => other.to_string(),
    }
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

    pub fn add_record_members(&mut self, class: &mut ClassDecl, components: Vec<Formal>) {
        let mut text = String::new();
        let shapes = || components.iter().map(|component| shape(&component.parameter.ty));
        if !class.constructors().any(|method| method.parameters.iter().map(|it| shape(&it.ty)).eq(shapes())) {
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
            if !class.declares(name, usize::from(!parameter.is_empty())) {
                text += &format!("public final {result} {name}({parameter});");
            }
        }
        self.supply(class, Flags::IMPLICIT, class.line, &text);
        for Formal { name, line, parameter, .. } in components {
            if !class.declares(name.as_str(), 0) {
                let accessor = format!("public {} {name}() {{ return this.{name}; }}", parameter.ty);
                self.supply(class, Flags::IMPLICIT, line, &accessor);
            }
            let flags = Flags::PRIVATE | Flags::FINAL | Flags::IMPLICIT;
            let (annotations, ty) = (parameter.annotations, parameter.ty);
            class.fields.push(FieldDecl { name, flags, line, annotations, ty, constant: None });
        }
    }
}
