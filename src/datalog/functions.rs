//! Built-in functions and operators.

pub fn is_function(name: &str) -> bool {
    let names = ["as", "cat", "ord", "strlen", "substr", "range", "min", "max", "autoinc"];
    names.contains(&name) || matches!(name, "to_number" | "to_unsigned" | "to_float" | "to_string")
}
