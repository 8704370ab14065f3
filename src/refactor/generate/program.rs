//! A small Java program as numbers, and its text. Classes, packages and names are counted from 0.

use std::fmt::Write;

use crate::named::named;
use crate::order::Ordered;

pub const CLASS_NAMES: [&str; 5] = ["A", "B", "C", "D", "E"];
pub const PACKAGE_NAMES: [&str; 5] = ["p", "q", "r", "s", "t"];
pub const FIELD_NAMES: [&str; 4] = ["f", "g", "h", "i"];
pub const METHOD_NAMES: [&str; 5] = ["m", "k", "n", "j", "l"];

/// The order of the fields is that in which programs are built, which the search for a least renaming relies on.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Program {
    pub classes: Vec<Class>,
    /// Sorted.
    pub fields: Vec<Field>,
    /// Sorted.
    pub methods: Vec<Method>,
    /// One for each method, or none while the program is being built.
    pub bodies: Vec<Body>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Class {
    pub superclass: Option<u8>,
    pub package: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Field {
    pub owner: u8,
    pub name: u8,
    pub kind: Number,
    pub access: Access,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Method {
    pub owner: u8,
    pub name: u8,
    pub parameter: Option<Number>,
    pub result: Number,
    pub access: Access,
}

named! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
    pub enum Number {
        Int = "int",
        Long = "long",
    }
}

named! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
    pub enum Access {
        Private = "private",
        Package = "package",
        Protected = "protected",
        Public = "public",
    }
}

/// What a method returns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Body {
    Constant,
    Field {
        via: Via,
        name: u8,
    },
    /// The argument is an `int` constant.
    Call {
        via: Via,
        name: u8,
        has_argument: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Via {
    Plain,
    This,
    Super,
    New(u8),
}

impl Number {
    pub const OR_NONE: [Option<Self>; 3] = [None, Some(Self::Int), Some(Self::Long)];
}

impl Access {
    fn modifier(self) -> &'static str {
        ["private ", "", "protected ", "public "][self as usize]
    }
}

impl Body {
    pub fn via(self) -> Option<Via> {
        match self {
            Self::Constant => None,
            Self::Field { via, .. } | Self::Call { via, .. } => Some(via),
        }
    }
}

impl Program {
    pub fn class_ids(&self) -> std::ops::Range<u8> {
        0..self.classes.len() as u8
    }

    pub fn class(&self, class: u8) -> Class {
        self.classes[usize::from(class)]
    }

    pub fn field_names(&self) -> u8 {
        self.fields.iter().map(|field| field.name + 1).max().unwrap_or(0)
    }

    pub fn method_names(&self) -> u8 {
        self.methods.iter().map(|method| method.name + 1).max().unwrap_or(0)
    }

    pub fn package_name(&self, class: u8) -> &'static str {
        PACKAGE_NAMES[usize::from(self.class(class).package)]
    }

    pub fn class_name(&self, class: u8) -> String {
        format!("{}.{}", self.package_name(class), CLASS_NAMES[usize::from(class)])
    }

    /// All its classes, one after another.
    pub fn text(&self) -> String {
        self.class_ids().map(|class| self.source(class)).collect()
    }

    /// The same for the same program in every run, shard and sample.
    pub fn fingerprint(&self) -> u64 {
        xxhash_rust::xxh3::xxh3_64(self.text().as_bytes())
    }

    pub fn id(&self) -> String {
        format!("{:016x}", self.fingerprint())
    }

    /// The path and the text of each class. Every constant differs, so that a result tells where it came from.
    pub fn files(&self) -> Vec<(String, String)> {
        self.class_ids().map(|class| (self.class_name(class).replace('.', "/") + ".java", self.source(class))).collect()
    }

    fn source(&self, class: u8) -> String {
        let simple = |class: u8| CLASS_NAMES[usize::from(class)];
        let methods =
            || self.methods.iter().zip(&self.bodies).zip(1..).filter(|((method, _), _)| method.owner == class);
        let created = methods()
            .filter_map(|((_, body), _)| if let Some(Via::New(other)) = body.via() { Some(other) } else { None });
        let mentioned = created.chain(self.class(class).superclass).distinct();
        let imported = mentioned.into_iter().filter(|&other| self.class(other).package != self.class(class).package);
        let imports: String = imported.map(|other| format!("import {};\n", self.class_name(other))).collect();
        let extends =
            self.class(class).superclass.map(|parent| format!(" extends {}", simple(parent))).unwrap_or_default();

        let mut members = String::new();
        for (field, value) in self.fields.iter().zip(10..).filter(|(field, _)| field.owner == class) {
            let (modifier, name) = (field.access.modifier(), FIELD_NAMES[usize::from(field.name)]);
            _ = writeln!(members, "    {modifier}{} {name} = {value};", field.kind.name());
        }
        for ((method, body), constant) in methods() {
            let qualifier = match body.via() {
                None | Some(Via::Plain) => String::new(),
                Some(Via::This) => "this.".into(),
                Some(Via::Super) => "super.".into(),
                Some(Via::New(other)) => format!("new {}().", simple(other)),
            };
            let value = match *body {
                Body::Constant => constant.to_string(),
                Body::Field { name, .. } => FIELD_NAMES[usize::from(name)].into(),
                Body::Call { name, has_argument, .. } => {
                    format!("{}({})", METHOD_NAMES[usize::from(name)], if has_argument { "0" } else { "" })
                }
            };
            let (modifier, name) = (method.access.modifier(), METHOD_NAMES[usize::from(method.name)]);
            let parameter = method.parameter.map(|kind| format!("{} a", kind.name())).unwrap_or_default();
            _ = writeln!(
                members,
                "    {modifier}{} {name}({parameter}) {{ return {qualifier}{value}; }}",
                method.result.name()
            );
        }
        format!(
            "package {};\n{imports}public class {}{extends} {{\n{members}}}\n",
            self.package_name(class),
            simple(class)
        )
    }
}
