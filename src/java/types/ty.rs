//! Java's types.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use crate::java::source::Primitive;

/// Two versions of a library's class are equal, as they are for javac, so that one module can hand its objects to
/// another. They differ in the supertypes and members that the table gives for them.
#[derive(Clone, Copy, Debug, Default, Eq)]
// Six bytes keep a `Type` at 24.
#[repr(Rust, packed(2))]
pub struct ClassId {
    pub(super) index: u32,
    /// Zero for the class as it was entered; otherwise one more than the view of the class path that has this version.
    pub(super) version: u16,
}

impl ClassId {
    pub(super) fn at(index: u32) -> Self {
        Self { index, version: 0 }
    }
}

impl PartialEq for ClassId {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index
    }
}

impl Hash for ClassId {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u32(self.index);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct VariableId(pub(super) u32);

/// The type arguments of the enclosing classes, then the class's own. None for a raw or plain class.
pub type Arguments = Option<Arc<[Type]>>;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Type {
    Primitive(Primitive),
    Null,
    /// Nothing can be said. A class that is only missing has a [`Type::Class`] of its own.
    #[default]
    Unknown,
    Class(ClassId, Arguments),
    Array(Arc<Type>),
    Variable(VariableId),
    Wildcard,
    Extends(Arc<Type>),
    Super(Arc<Type>),
    Capture(Arc<Capture>),
    Intersection(Arc<[Type]>),
    /// A variable of the inference that is under way.
    Inferred(u32),
}

/// A captured wildcard. Where its bound would mention itself it mentions the wildcard, so that no type is cyclic.
#[derive(Debug, PartialEq)]
pub struct Capture {
    pub upper: Type,
    pub lower: Option<Type>,
}

impl Type {
    pub const BOOLEAN: Self = Self::Primitive(Primitive::Boolean);
    pub const INT: Self = Self::Primitive(Primitive::Int);
    pub const VOID: Self = Self::Primitive(Primitive::Void);

    pub fn plain(class: ClassId) -> Self {
        Self::Class(class, None)
    }

    pub fn array(self) -> Self {
        Self::Array(Arc::new(self))
    }

    /// `parts` must not be empty.
    pub fn intersection(mut parts: Vec<Self>) -> Self {
        if parts.len() == 1 { parts.swap_remove(0) } else { Self::Intersection(parts.into()) }
    }

    pub fn class(&self) -> Option<ClassId> {
        if let Self::Class(class, _) = self { Some(*class) } else { None }
    }

    pub fn primitive(&self) -> Option<Primitive> {
        if let Self::Primitive(primitive) = self { Some(*primitive) } else { None }
    }

    pub fn arguments(&self) -> &[Self] {
        if let Self::Class(_, Some(arguments)) = self { arguments } else { &[] }
    }

    pub fn is_wildcard(&self) -> bool {
        matches!(self, Self::Wildcard | Self::Extends(_) | Self::Super(_))
    }

    /// The types that stand directly inside this one.
    pub fn parts(&self) -> &[Self] {
        match self {
            Self::Class(_, Some(parts)) | Self::Intersection(parts) => parts,
            Self::Array(part) | Self::Extends(part) | Self::Super(part) => std::slice::from_ref(part),
            _ => &[],
        }
    }

    /// Whether it is made of more than `limit` types, counted as a tree.
    pub fn is_larger_than(&self, mut limit: usize) -> bool {
        self.exceeds(&mut limit)
    }

    fn exceeds(&self, left: &mut usize) -> bool {
        let Some(fewer) = left.checked_sub(1) else { return true };
        *left = fewer;
        match self {
            Self::Capture(capture) => capture.upper.exceeds(left) || capture.lower.iter().any(|it| it.exceeds(left)),
            _ => self.parts().iter().any(|part| part.exceeds(left)),
        }
    }

    /// Replaces each type for which `replace` has an answer. None if nothing changed.
    pub fn rewritten(&self, replace: &mut impl FnMut(&Self) -> Option<Self>) -> Option<Self> {
        let mut list = |parts: &[Self]| -> Option<Arc<[Self]>> {
            let (first, changed) =
                parts.iter().enumerate().find_map(|(at, part)| Some((at, part.rewritten(replace)?)))?;
            let rest = parts[first + 1..].iter().map(|part| part.rewritten(replace).unwrap_or_else(|| part.clone()));
            Some(parts[..first].iter().cloned().chain([changed]).chain(rest).collect())
        };
        Some(match self {
            Self::Class(class, Some(arguments)) => Self::Class(*class, Some(list(arguments)?)),
            Self::Intersection(parts) => Self::Intersection(list(parts)?),
            Self::Array(element) => match element.rewritten(replace)? {
                Self::Extends(bound) => Self::Extends(Arc::new(Self::Array(bound))),
                Self::Wildcard | Self::Super(_) => Self::Wildcard,
                element => element.array(),
            },
            Self::Extends(bound) => match bound.rewritten(replace)? {
                same @ Self::Extends(_) => same,
                Self::Wildcard | Self::Super(_) => Self::Wildcard,
                bound => Self::Extends(Arc::new(bound)),
            },
            Self::Super(bound) => match bound.rewritten(replace)? {
                same @ Self::Super(_) => same,
                Self::Wildcard | Self::Extends(_) => Self::Wildcard,
                bound => Self::Super(Arc::new(bound)),
            },
            Self::Variable(_) | Self::Inferred(_) | Self::Capture(_) => replace(self)?,
            _ => return None,
        })
    }

    pub fn substitute(&self, variables: &[VariableId], values: &[Self]) -> Self {
        let mut replace = |ty: &Self| match ty {
            Self::Variable(variable) => values.get(variables.iter().position(|other| other == variable)?).cloned(),
            _ => None,
        };
        if variables.is_empty() { None } else { self.rewritten(&mut replace) }.unwrap_or_else(|| self.clone())
    }
}
