//! The tables of `rolecall.toml`, as they are written.

use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::num::NonZero;

use serde::Deserialize;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{self, Deserializer, IntoDeserializer};
use toml::Spanned;

use crate::check::selector::{By, Selector};

pub type Name = Spanned<String>;
pub type Selectors = Vec<Spanned<Selector>>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Written {
    #[serde(rename = "version")]
    _version: i64,
    pub sources: Vec<String>,
    pub classpath: Vec<String>,
    pub include: Vec<String>,
    pub exclude: Vec<String>,
    pub source_sets: Vec<String>,
    pub encoding: Option<String>,
    pub charts: Vec<Name>,
    pub rules: Vec<Name>,
    pub baseline: Option<String>,
    pub allow_unreadable: Vec<Name>,
    pub include_tests: bool,
    pub checks: BTreeMap<Name, Entry>,
    pub layer: Vec<Layer>,
    pub onion: Vec<Spanned<Onion>>,
    pub forbid: Vec<Forbid>,
    pub cycles: Vec<Spanned<Cycles>>,
    pub independent: Vec<Independent>,
    pub modules: Vec<Modules>,
    pub diagram: Vec<Diagram>,
    pub ignore: Vec<Ignore>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Severity {
    #[default]
    Error,
    Warning,
}

/// A value of `[checks]`: a severity, or a table.
#[derive(Deserialize)]
#[serde(try_from = "TextOr<Settings>")]
pub struct Entry(pub Settings);

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Settings {
    pub severity: Option<Severity>,
    pub limit: Option<Spanned<f64>>,
    /// All, if there is none.
    pub classes: Selectors,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Layer {
    pub name: Name,
    pub classes: Selectors,
    pub may_use: Option<Vec<Name>>,
    pub used_by: Option<Vec<Name>>,
    /// The layers of one check make one architecture.
    #[serde(default = "Layer::usual_check")]
    pub check: String,
    #[serde(default)]
    pub severity: Severity,
    #[serde(default)]
    pub allow_empty: bool,
}

impl Layer {
    fn usual_check() -> String {
        "layers".into()
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Onion {
    pub name: Option<String>,
    pub domain_models: Selectors,
    pub domain_services: Selectors,
    pub application: Selectors,
    pub adapters: Option<Spanned<Slices>>,
    pub severity: Severity,
    pub allow_empty: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Forbid {
    pub name: Name,
    pub from: Selectors,
    pub to: Selectors,
    #[serde(default)]
    pub except_from: Selectors,
    #[serde(default)]
    pub except_to: Selectors,
    /// Only calls and field accesses count.
    #[serde(default)]
    pub accesses_only: bool,
    pub reason: Option<String>,
    #[serde(default)]
    pub severity: Severity,
    #[serde(default)]
    pub allow_empty: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Cycles {
    pub name: Option<String>,
    /// All, if there is none.
    pub classes: Selectors,
    /// How many words of a package's name count.
    pub depth: Option<NonZero<usize>>,
    pub slices: Option<Spanned<Slices>>,
    pub severity: Severity,
    pub allow_empty: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Independent {
    pub name: Name,
    pub slices: Spanned<Slices>,
    #[serde(default)]
    pub severity: Severity,
    #[serde(default)]
    pub allow_empty: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Modules {
    pub name: Name,
    pub slices: Spanned<Slices>,
    /// A text here, and in `exposes`, is an element of the annotation that declares a module.
    pub may_use: Option<Spanned<TextOr<Allowed>>>,
    pub exposes: Option<Spanned<TextOr<Selectors>>>,
    #[serde(default)]
    pub severity: Severity,
    #[serde(default)]
    pub allow_empty: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Diagram {
    pub name: Name,
    pub file: Name,
    /// The classes whose uses must be drawn; those of the components, if there is none.
    #[serde(default)]
    pub to: Selectors,
    #[serde(default)]
    pub severity: Severity,
    #[serde(default)]
    pub allow_empty: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Ignore {
    pub check: Name,
    /// Any class, if there is none; and so for `to`.
    #[serde(default)]
    pub from: Selectors,
    #[serde(default)]
    pub to: Selectors,
    pub reason: Name,
}

/// A way to sort the analysed classes into named groups.
#[derive(Deserialize)]
#[serde(try_from = "TextOr<BTreeMap<String, Selectors>>")]
pub enum Slices {
    Captured(Selector),
    /// Each package with this annotation, and those below it.
    Annotated(Selector),
    JavaModules,
    Named(BTreeMap<String, Selectors>),
}

impl TryFrom<TextOr<BTreeMap<String, Selectors>>> for Slices {
    type Error = String;

    fn try_from(written: TextOr<BTreeMap<String, Selectors>>) -> Result<Self, String> {
        match written {
            TextOr::Text(text) if text == "module-info" => Ok(Self::JavaModules),
            TextOr::Text(text) if text.starts_with('@') => match Selector::try_from(text)? {
                selector if selector.by == By::Annotation(None) => Ok(Self::Annotated(selector)),
                _ => Err("name the annotation alone, with no value".into()),
            },
            TextOr::Text(text) => Selector::of_slices(&text).map(Self::Captured),
            TextOr::Other(named) if named.values().any(Vec::is_empty) => Err("each slice needs a pattern".into()),
            TextOr::Other(named) => Ok(Self::Named(named)),
        }
    }
}

impl TryFrom<TextOr<Settings>> for Entry {
    type Error = de::value::Error;

    fn try_from(written: TextOr<Settings>) -> Result<Self, Self::Error> {
        Ok(Self(match written {
            TextOr::Text(text) => {
                let severity = Severity::deserialize(IntoDeserializer::<Self::Error>::into_deserializer(text))?;
                Settings { severity: Some(severity), ..Settings::default() }
            }
            TextOr::Other(settings) => settings,
        }))
    }
}

/// A text, or else a list or table. An untagged enum would lose the places of what is inside.
pub enum TextOr<T> {
    Text(String),
    Other(T),
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for TextOr<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Either(PhantomData))
    }
}

struct Either<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> de::Visitor<'de> for Either<T> {
    type Value = TextOr<T>;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("a text in quotes, a list or a table")
    }

    fn visit_str<E>(self, text: &str) -> Result<Self::Value, E> {
        Ok(TextOr::Text(text.into()))
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, list: A) -> Result<Self::Value, A::Error> {
        T::deserialize(SeqAccessDeserializer::new(list)).map(TextOr::Other)
    }

    fn visit_map<A: de::MapAccess<'de>>(self, table: A) -> Result<Self::Value, A::Error> {
        T::deserialize(MapAccessDeserializer::new(table)).map(TextOr::Other)
    }
}

/// The modules that each module may use.
pub type Allowed = BTreeMap<Name, Vec<Name>>;
