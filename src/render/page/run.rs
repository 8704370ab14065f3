//! What a recorded run shows: protocols and an architecture.

use serde_json::{Value as Json, json};

use super::picture;
use crate::discover::Findings;
use crate::mine::Model;
use crate::render::{self, Style};

pub fn protocols(models: &[Model]) -> Json {
    let protocol = |one: &[Model]| {
        let (picture, text) = (picture(&render::mine::graph(one)), render::mine::specification(one));
        let (states, objects) = (one[0].states.len(), one[0].objects());
        json!({"class": one[0].class, "states": states, "objects": objects, "picture": picture, "text": text})
    };
    models.chunks(1).filter(|one| one[0].has_protocol()).map(protocol).collect()
}

pub fn architecture(findings: &Findings) -> Json {
    json!({
        "events": findings.events,
        "components": findings.architecture.components.len(),
        "connectors": findings.architecture.connectors.len(),
        "picture": picture(&render::discover::graph(findings)),
        "text": render::written(|out| render::discover::write_table(out, findings, false, Style::PLAIN)),
    })
}
