//! The members that Lombok's annotations stand for, written as the Java that Lombok would generate.

mod accessors;
mod builders;
mod constructors;
mod marks;
mod members;
mod model;
mod singular;

use rustc_hash::{FxHashMap, FxHashSet};

use super::flags::Flags;
use super::lower::Lowerer;
use super::outline::*;
use super::type_refs::join;
use crate::symbol::sym;
use marks::Marks;
use model::{MemberClass, Property, Style, Unless};

impl MethodDecl {
    fn is_tolerated(&self) -> bool {
        self.annotations.iter().any(|mark| mark.ty.name == sym!("Tolerate"))
    }

    /// Whether it keeps Lombok from making a method of its name, with so many parameters or with any.
    fn stands_for(&self, parameters: Option<usize>) -> bool {
        let (count, is_varargs) = (self.parameters.len(), self.flags.has(Flags::VARARGS));
        parameters.is_none_or(|wanted| count == wanted || is_varargs && count <= wanted + 1) && !self.is_tolerated()
    }
}

impl ClassDecl {
    fn has_method(&self, name: &str, parameters: Option<usize>) -> bool {
        self.methods.iter().any(|method| method.name.as_str() == name && method.stands_for(parameters))
    }

    fn has_field(&self, name: &str) -> bool {
        self.fields.iter().any(|field| field.name.as_str() == name)
    }

    fn has_constructor(&self) -> bool {
        self.constructors().any(|it| !it.is_tolerated() && !it.flags.has(Flags::IMPLICIT))
    }

    /// The language's default constructor, if there is one, becomes Lombok's.
    fn adopt_default_constructor(&mut self, access: Flags) -> bool {
        let default = self.methods.iter_mut().find(|it| it.name == sym!("<init>") && it.flags.has(Flags::IMPLICIT));
        default.map(|constructor| constructor.flags = access | Flags::LOMBOK).is_some()
    }

    fn extends_object(&self) -> bool {
        let is_object = |named: &NamedType| matches!(&*named.dotted(), "Object" | "java.lang.Object");
        self.superclass.as_ref().is_none_or(|ty| matches!(ty, TypeRef::Named(named) if is_object(named)))
    }
}

impl Lowerer {
    /// In the order in which Lombok works, since each step sees what those before it made.
    pub fn add_lombok_members(&mut self, class: &mut ClassDecl) {
        if !self.uses_lombok(class) {
            return;
        }
        let marks = self.marks(&class.annotations);
        if marks.has("UtilityClass") {
            class.flags |= Flags::FINAL | Flags::STATIC.when(class.nesting == Nesting::Member);
            class.fields.iter_mut().for_each(|field| field.flags |= Flags::STATIC);
            class.methods.iter_mut().for_each(|method| method.flags |= Flags::STATIC);
            class.member_classes.iter().for_each(|&member| self.classes()[member as usize].flags |= Flags::STATIC);
        }
        class.flags |= Flags::FINAL.when(marks.has("Value") && !marks.has("NonFinal"));
        for method in &mut class.methods {
            method.flags |= Flags::DELEGATE.when(self.marks(&method.annotations).has("Delegate"));
        }
        let properties = self.properties(class, &marks);
        self.add_builders(class, &marks, &properties);
        let text = constructors::constructors(class, &marks, &properties, &self.lombok);
        self.add_to(class, &text);
        let mut taken = accessors::Taken::of(class);
        for property in &properties {
            let text = accessors::accessors(class, &marks, property, &properties, &self.lombok, &mut taken);
            self.supply(class, Flags::LOMBOK, property.line, &text);
        }
        let text = members::logger(class, &marks, &self.lombok) + &members::object_methods(class, &marks);
        self.add_to(class, &text);
        let is_written = |name: &str| self.written_member(class, name).is_some();
        if let Some(names) = members::field_names(&marks, &properties, &self.lombok, is_written) {
            self.add_member_class(class, names);
        }
    }

    fn uses_lombok(&self, class: &ClassDecl) -> bool {
        let on_members =
            class.fields.iter().map(|it| &it.annotations).chain(class.methods.iter().map(|it| &it.annotations));
        let is_marked = on_members.flatten().chain(&class.annotations).any(|annotation| self.is_lombok(&annotation.ty));
        (is_marked || self.lombok.field_defaults() != Flags::NONE)
            && !self.lombok.is_set("dangerousconfig.lombok.disable")
    }

    /// Also gives the fields the modifiers that Lombok adds.
    fn properties(&self, class: &mut ClassDecl, of_class: &Marks) -> Vec<Property> {
        let defaults = self.field_defaults(class, of_class);
        let has_builder = of_class.has("Builder") || of_class.has("SuperBuilder");
        let initialised: FxHashSet<usize> = (class.initialisers.iter())
            .filter_map(|it| if let Initialiser::Field { index, .. } = it { Some(*index as usize) } else { None })
            .collect();
        let around = self.enclosing_marks();
        let mut properties = Vec::new();
        for (at, field) in class.fields.iter_mut().enumerate().filter(|(_, it)| !it.flags.has(Flags::ENUM_CONSTANT)) {
            let (FieldDecl { name, flags, line, .. }, marks) = (&*field, self.marks(&field.annotations));
            let styles = [&marks, of_class].into_iter().chain(&around).filter_map(|marks| marks.get("Accessors"));
            let style = Style::of(name.as_str(), &Vec::from_iter(styles), &self.lombok);
            let is_initialised = initialised.contains(&at) && !(has_builder && marks.has("Builder.Default"));
            let mut it = Property {
                name: *name,
                ty: field.ty.clone(),
                flags: *flags,
                line: *line,
                is_initialised,
                marks,
                style,
            };
            if it.is_of_instances() {
                let has_access = it.flags.has(Flags::ACCESS) || it.marks.has("PackagePrivate");
                it.flags |= defaults & (Flags::ACCESS.when(!has_access) | Flags::FINAL.when(!it.marks.has("NonFinal")));
            }
            field.flags = it.flags | Flags::DELEGATE.when(it.marks.has("Delegate"));
            properties.push(it);
        }
        properties
    }

    /// The modifiers for fields that do not say otherwise.
    fn field_defaults(&self, class: &ClassDecl, marks: &Marks) -> Flags {
        let configured = self.lombok.field_defaults().when(matches!(class.kind, ClassKind::Class | ClassKind::Enum));
        let Some(mark) = marks.get("FieldDefaults") else {
            return configured | (Flags::PRIVATE | Flags::FINAL).when(marks.has("Value"));
        };
        let level = mark.setting("level").and(mark.access("level", "")).map(Flags::of_modifier);
        let is_final = mark.switch("makeFinal").unwrap_or(configured.has(Flags::FINAL));
        level.unwrap_or(configured & Flags::ACCESS) | Flags::FINAL.when(is_final)
    }

    /// Those of the classes around the one being lowered, from the inside out.
    fn enclosing_marks(&self) -> Vec<Marks> {
        let classes = || self.outline.classes.iter().chain(&self.bodies.classes);
        let around = self.enclosing.iter().rev().skip(1);
        let around = around.filter_map(|(name, _)| classes().rfind(|class| class.binary_name == *name));
        around.map(|class| self.marks(&class.annotations)).collect()
    }

    fn add_to(&mut self, class: &mut ClassDecl, text: &str) {
        if !text.is_empty() {
            self.supply(class, Flags::LOMBOK, class.line, text);
        }
    }

    /// A member class, with its place among the classes.
    fn written_member(&self, class: &ClassDecl, name: &str) -> Option<(usize, &ClassDecl)> {
        let classes = if self.is_in_body { &self.bodies.classes } else { &self.outline.classes };
        let mut members = class.member_classes.iter().map(|&at| (at as usize, &classes[at as usize]));
        members.find(|(_, member)| member.name.as_str() == name)
    }

    /// One that is written out in part gains only what it lacks.
    fn add_member_class(&mut self, class: &mut ClassDecl, MemberClass { name, header, members }: MemberClass) {
        let Some((index, written)) = self.written_member(class, &name) else {
            let members = join(members.iter().map(|member| &member.1), " ");
            return self.add_to(class, &format!("{header} {{ {members} }}"));
        };
        let placeholder = written.without_members();
        let mut written = std::mem::replace(&mut self.classes()[index], placeholder);
        let mut text = String::new();
        for (unless, member) in members {
            let is_there = match unless {
                Unless::Field(name) => written.has_field(&name),
                Unless::Method(name, parameters) => written.has_method(&name, parameters),
                Unless::Constructor(access) => written.adopt_default_constructor(access) || written.has_constructor(),
            };
            text += if is_there { "" } else { &member };
        }
        self.enclosing.push((written.binary_name, FxHashMap::default()));
        self.supply(&mut written, Flags::LOMBOK, class.line, &text);
        self.enclosing.pop();
        self.classes()[index] = written;
    }
}
