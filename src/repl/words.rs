//! Cutting a command's line into words.

use crate::diagnostic::{Diagnostic, Result};

/// Splits at spaces outside quotes and brackets. A backslash is an ordinary character, as paths need it.
pub fn split(line: &str) -> Result<Vec<String>> {
    let mut words = Vec::new();
    let (mut word, mut quote, mut depth) = (None::<String>, None, 0usize);
    for character in line.chars() {
        match character {
            _ if quote == Some(character) => quote = None,
            '"' | '\'' if quote.is_none() && depth == 0 => {
                (quote, word) = (Some(character), word.or(Some(String::new())))
            }
            _ if character.is_whitespace() && quote.is_none() && depth == 0 => words.extend(word.take()),
            _ => {
                match character {
                    '(' | '{' if quote.is_none() => depth += 1,
                    ')' | '}' if quote.is_none() => depth = depth.saturating_sub(1),
                    _ => {}
                }
                word.get_or_insert_default().push(character);
            }
        }
    }
    if let Some(quote) = quote {
        return Err(Diagnostic::error("usage", format!("a {quote} is never closed")));
    }
    words.extend(word);
    Ok(words)
}

/// The first word, and the rest as it was typed.
pub fn first(line: &str) -> (&str, &str) {
    let line = line.trim();
    let end = match line.chars().next() {
        Some(quote @ ('"' | '\'')) => line[1..].find(quote).map(|at| at + 2),
        _ => line.find(char::is_whitespace),
    };
    let (word, rest) = line.split_at(end.unwrap_or(line.len()));
    (word.trim_matches(['"', '\'']), rest.trim_start())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotes_and_brackets_hold_a_word_together() {
        let words = split(r#" C:\src "my dir" Ops={add(int, int), f()} '' "#).unwrap();
        assert_eq!(words, [r"C:\src", "my dir", "Ops={add(int, int), f()}", ""]);
        assert!(split("'open").is_err());
        assert_eq!(first(r#""my file.csv"  Call(a, "b")"#), ("my file.csv", r#"Call(a, "b")"#));
    }
}
