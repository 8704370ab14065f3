//! Telling Lombok's annotations from others, by the file's imports alone, and reading their elements.

use super::super::lower::Lowerer;
use super::super::outline::{Annotation, Constant, ConstantExpr, ElementValue, ImportKind, NamedType, dotted};
use crate::symbol::sym;

/// The annotation, its package below `lombok`, and the class of the logger.
pub const LOGGERS: [(&str, &str, &str); 8] = [
    ("Slf4j", "extern.slf4j", "org.slf4j.Logger"),
    ("XSlf4j", "extern.slf4j", "org.slf4j.ext.XLogger"),
    ("Log", "extern.java", "java.util.logging.Logger"),
    ("Log4j", "extern.log4j", "org.apache.log4j.Logger"),
    ("Log4j2", "extern.log4j", "org.apache.logging.log4j.Logger"),
    ("CommonsLog", "extern.apachecommons", "org.apache.commons.logging.Log"),
    ("JBossLog", "extern.jbosslog", "org.jboss.logging.Logger"),
    ("Flogger", "extern.flogger", "com.google.common.flogger.FluentLogger"),
];

const EXPERIMENTAL: [&str; 12] = [
    "Accessors",
    "Delegate",
    "FieldDefaults",
    "FieldNameConstants",
    "NonFinal",
    "PackagePrivate",
    "StandardException",
    "SuperBuilder",
    "Tolerate",
    "UtilityClass",
    "WithBy",
    "Wither",
];

/// The annotations of other libraries that Lombok takes for its own `@NonNull`.
const NON_NULL: [&str; 28] = [
    "android.annotation.NonNull",
    "android.support.annotation.NonNull",
    "android.support.annotation.RecentlyNonNull",
    "androidx.annotation.NonNull",
    "androidx.annotation.RecentlyNonNull",
    "com.android.annotations.NonNull",
    "com.google.firebase.database.annotations.NotNull",
    "com.mongodb.lang.NonNull",
    "com.sun.istack.NotNull",
    "com.unboundid.util.NotNull",
    "edu.umd.cs.findbugs.annotations.NonNull",
    "io.micrometer.core.lang.NonNull",
    "io.reactivex.annotations.NonNull",
    "io.reactivex.rxjava3.annotations.NonNull",
    "jakarta.annotation.Nonnull",
    "javax.annotation.Nonnull",
    "libcore.util.NonNull",
    "org.checkerframework.checker.nullness.compatqual.NonNullDecl",
    "org.checkerframework.checker.nullness.compatqual.NonNullType",
    "org.checkerframework.checker.nullness.qual.NonNull",
    "org.codehaus.commons.nullanalysis.NotNull",
    "org.eclipse.jdt.annotation.NonNull",
    "org.jetbrains.annotations.NotNull",
    "org.jmlspecs.annotation.NonNull",
    "org.jspecify.annotations.NonNull",
    "org.netbeans.api.annotations.common.NonNull",
    "org.springframework.lang.NonNull",
    "reactor.util.annotation.NonNull",
];

/// The Lombok annotations on one declaration, by their names within their packages, such as `Builder.Default`.
#[derive(Default)]
pub struct Marks(Vec<(String, Annotation)>);

impl Marks {
    pub fn get(&self, name: &str) -> Option<&Annotation> {
        self.0.iter().find(|mark| mark.0 == name).map(|mark| &mark.1)
    }

    pub fn has(&self, name: &str) -> bool {
        self.get(name).is_some()
    }
}

impl Annotation {
    /// A literal's text, or the last part of a name.
    pub(super) fn setting(&self, element: &str) -> Option<String> {
        self.settings(element)?.into_iter().next()
    }

    /// None if the element is not written.
    pub(super) fn settings(&self, element: &str) -> Option<Vec<String>> {
        let text = |value: &ElementValue| match value {
            ElementValue::Constant(ConstantExpr::Value(Constant::Text(text))) => Some(text.to_string()),
            ElementValue::Constant(ConstantExpr::Value(Constant::Boolean(value))) => Some(value.to_string()),
            ElementValue::Constant(ConstantExpr::Name(name)) => Some(name.name.to_string()),
            _ => None,
        };
        let is_written = self.elements.iter().any(|(name, _)| name.as_str() == element);
        is_written.then(|| self.values(element).iter().filter_map(text).collect())
    }

    /// A setting for which the empty text means none.
    pub(super) fn name(&self, element: &str) -> Option<String> {
        self.setting(element).filter(|name| !name.is_empty())
    }

    pub(super) fn switch(&self, element: &str) -> Option<bool> {
        self.setting(element).map(|value| value == "true")
    }

    pub(super) fn is_set(&self, element: &str) -> bool {
        self.switch(element) == Some(true)
    }

    /// The modifier for an `AccessLevel`, or `None` for `NONE`.
    pub(super) fn access(&self, element: &str, default: &'static str) -> Option<&'static str> {
        match self.setting(element).as_deref() {
            None => Some(default),
            Some("NONE") => None,
            Some("PRIVATE") => Some("private"),
            Some("PROTECTED") => Some("protected"),
            Some("PACKAGE" | "MODULE") => Some(""),
            Some(_) => Some("public"),
        }
    }
}

/// What follows the package in the qualified name of a class that Lombok may have.
fn within_lombok(qualified: &str) -> Option<&str> {
    let rest = qualified.strip_prefix("lombok.")?;
    let start = rest.find(char::is_uppercase).unwrap_or(0);
    let (package, name) = (rest[..start].trim_end_matches('.'), &rest[start..]);
    let top_level = name.split('.').next()?;
    let is_there = match LOGGERS.iter().find(|logger| logger.0 == top_level) {
        Some(logger) => package == logger.1,
        None if top_level == "Delegate" && package.is_empty() => true,
        None => package == if EXPERIMENTAL.contains(&top_level) { "experimental" } else { "" },
    };
    is_there.then_some(name)
}

impl Lowerer {
    /// The qualified names that a written one may stand for.
    fn meanings(&self, ty: &NamedType) -> Vec<String> {
        let (written, imports) = (ty.dotted(), &self.outline.imports);
        let first = written.split('.').next().unwrap_or_default();
        let mut by_name = imports.iter().filter(|it| matches!(it.kind, ImportKind::Single | ImportKind::Static));
        if let Some(import) = by_name.find(|import| import.path.last().is_some_and(|last| last.as_str() == first)) {
            return vec![dotted(&import.path) + &written[first.len()..]];
        }
        let on_demand =
            imports.iter().filter(|it| matches!(it.kind, ImportKind::OnDemand | ImportKind::StaticOnDemand));
        on_demand.map(|import| format!("{}.{written}", dotted(&import.path))).chain([written.clone()]).collect()
    }

    pub fn is_lombok(&self, ty: &NamedType) -> bool {
        let root = std::iter::successors(Some(ty), |ty| ty.qualifier.as_deref()).last().map(|root| root.name);
        let mut roots = self.outline.imports.iter().filter_map(|import| import.path.first().copied()).chain(root);
        // Most files have no Lombok, and are spared the text.
        roots.any(|root| root == sym!("lombok")) && self.meanings(ty).iter().any(|name| within_lombok(name).is_some())
    }

    pub(super) fn marks(&self, annotations: &[Annotation]) -> Marks {
        let mut marks = Vec::new();
        for annotation in annotations {
            for name in self.meanings(&annotation.ty) {
                let name = if NON_NULL.contains(&&*name) { Some("NonNull") } else { within_lombok(&name) };
                marks.extend(name.map(|name| (name.to_owned(), annotation.clone())));
            }
        }
        Marks(marks)
    }
}
