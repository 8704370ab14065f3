//! `@Singular`: a builder's methods for one element of a container, for several, and for none.

use super::super::outline::{NamedType, TypeRef};
use super::super::type_refs::{angled, join};

/// The plurals that do not just add `s`, with their singulars. The first that fits counts. One with a capital must be
/// a whole word of the name.
const ENDINGS: [(&str, &str); 34] = [
    ("Crises", "crisis"),
    ("Leaves", "leaf"),
    ("Lice", "louse"),
    ("Men", "man"),
    ("Mice", "mouse"),
    ("Testes", "testis"),
    ("Women", "woman"),
    ("aliases", "alias"),
    ("analyses", "analysis"),
    ("buses", "bus"),
    ("children", "child"),
    ("diagnoses", "diagnosis"),
    ("indices", "index"),
    ("matrices", "matrix"),
    ("minutiae", "minutia"),
    ("movies", "movie"),
    ("octopodes", "octopus"),
    ("prognoses", "prognosis"),
    ("quizzes", "quiz"),
    ("shoes", "shoe"),
    ("statuses", "status"),
    ("synopses", "synopsis"),
    ("theses", "thesis"),
    ("vertices", "vertex"),
    ("zombies", "zombie"),
    ("axes", "axe"),
    ("ches", "ch"),
    ("ies", "y"),
    ("lves", "lf"),
    ("oes", "o"),
    ("rves", "rf"),
    ("shes", "sh"),
    ("sses", "ss"),
    ("xes", "x"),
];

/// What Lombok takes for the singular, which is not always English. It refuses the names for which this is wrong.
pub fn singular_of(plural: &str) -> String {
    let replaced = |&(ending, singular): &(&str, &str)| {
        let (start, end) = plural.split_at_checked(plural.len().checked_sub(ending.len())?)?;
        let starts_word = end.starts_with(char::is_uppercase);
        let fits = end.eq_ignore_ascii_case(ending)
            && (starts_word || start.is_empty() || ending.starts_with(char::is_lowercase));
        fits.then(|| {
            format!("{start}{}", if starts_word { super::accessors::capitalised(singular) } else { singular.into() })
        })
    };
    ENDINGS.iter().find_map(replaced).unwrap_or_else(|| plural.strip_suffix(['s', 'S']).unwrap_or(plural).to_owned())
}

/// The parameters and the statement of a method.
pub type Adder = (String, String);

/// The methods that add one element and that add several, and the statement that clears the builder's `field`.
pub fn adders(field: &str, container: &NamedType) -> (Adder, Adder, String) {
    let (kind, is_of_guava) = (container.name.as_str(), container.name.as_str().starts_with("Immutable"));
    let (parts, several, verb): (&[&str], _, _) = match kind {
        "ImmutableTable" => (&["rowKey", "columnKey", "value"], "com.google.common.collect.Table", "put"),
        _ if kind.ends_with("Map") => (&["key", "value"], "java.util.Map", "put"),
        _ => (&["item"], if is_of_guava { "java.lang.Iterable" } else { "java.util.Collection" }, "add"),
    };
    let part = |at: usize| match container.arguments.get(at) {
        Some(TypeRef::Extends(bound)) => bound.to_string(),
        Some(ty @ (TypeRef::Named(_) | TypeRef::Array(_))) => ty.to_string(),
        _ => "java.lang.Object".into(),
    };
    let one = join(parts.iter().enumerate().map(|(at, name)| format!("{} {name}", part(at))), ", ");
    let several = format!("{several}{} all", angled((0..parts.len()).map(|at| format!("? extends {}", part(at)))));
    // The builder's field has the declared type, and these have no methods that change them.
    let call =
        |call: String| if is_of_guava || kind == "Iterable" { String::new() } else { format!("this.{field}.{call};") };
    (
        (one, call(format!("{verb}({})", parts.join(", ")))),
        (several, call(format!("{verb}All(all)"))),
        call("clear()".into()),
    )
}
