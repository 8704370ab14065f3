//! Answers to goals, their proofs, and completions.

use rustc_hash::FxHashMap;
use serde_json::{Value as Json, json};

use crate::datalog::{Goal, RelationInfo};
use crate::diagnostic::Result;
use crate::relation::Table;
use crate::render::{self, explain};
use crate::service::{Answer, Completion, Explanation};

/// A browser cannot scroll much further.
pub const ROW_LIMIT: usize = 250_000;

/// `words` are the rows as they read. A column has each text once, and for each row its place among those.
pub fn table(answer: &Answer, words: &Table) -> Json {
    let column = |(at, type_name): (usize, &str)| {
        let (shown, stored) = (&words.columns()[at], &answer.rows.columns()[at]);
        let (mut places, mut texts, mut literals) = (FxHashMap::default(), Vec::new(), Vec::new());
        let place = |(row, values): (&[u32], &[u32])| {
            *places.entry(values[at]).or_insert_with(|| {
                texts.push(shown.kind.show(row[at]).to_string());
                literals.extend(stored.kind.is_numeric().then(|| stored.kind.show(values[at]).to_string()));
                texts.len() - 1
            })
        };
        let cells: Json = words.rows().zip(answer.rows.rows()).map(place).collect();
        let is_number = shown.kind.is_numeric();
        json!({
            "name": shown.name, "type": type_name, "isNumber": is_number, "texts": texts, "numbers": literals,
            "cells": cells,
        })
    };
    let columns: Json = answer.column_types().enumerate().map(column).collect();
    json!({"total": answer.total, "length": words.len(), "columns": columns})
}

pub fn graph(answer: &Answer, words: &Table) -> Result<Json> {
    render::answer::graph(answer, words, true).map(|graph| super::picture(&graph))
}

pub fn explanation(goal: &Goal, explanation: &Explanation) -> Json {
    match explanation {
        Explanation::Holds(proofs, _) => {
            let [brief, full] = [&explain::outline(proofs).0, proofs].map(|it| explain::proofs_json(goal, it));
            json!({"brief": brief, "full": full})
        }
        Explanation::Fails(refutation) => json!({"refutation": explain::refutation_json(refutation)}),
    }
}

/// `before` is the text up to the cursor.
pub fn completion(Completion { typed, offers }: &Completion, before: &str) -> Json {
    let offers = offers.iter().map(|it| json!({"text": it.text, "detail": it.detail, "meaning": it.meaning}));
    json!({"typed": before[before.len() - typed..], "offers": offers.collect::<Json>()})
}

pub fn relations(relations: &[RelationInfo]) -> Json {
    let relation = |it: &RelationInfo| {
        let columns: Json = it.columns.iter().map(|column| column.name.as_str()).collect();
        json!({"name": it.name, "columns": columns, "meaning": it.doc.sentence().unwrap_or_default()})
    };
    relations.iter().filter(|it| it.is_visible).map(relation).collect()
}
