//! One test for each kind of input. What is accepted goes on through the stages that rely on its shape.

mod java;
mod languages;
mod stored;

use std::path::Path;
use std::time::Duration;

use super::seeds::project;
use crate::diagnostic::Result;
use crate::java::Inputs;
use crate::limits::Limits;
use crate::progress::Quiet;
use crate::service::{Service, Setup};

const LIMITS: Limits = Limits { timeout: Some(Duration::from_secs(1)), max_memory: Some(1 << 30) };

/// Errors are rendered too, as their spans may be wrong.
fn accepts<T>(result: Result<T>) -> bool {
    result.map_err(|error| error.to_string()).is_ok()
}

fn inputs(path: &Path) -> Inputs {
    Inputs { paths: vec![path.to_owned()], use_cache: false, ..Inputs::default() }
}

fn shop() -> Service {
    let setup = Setup { java: inputs(&project("examples/shop/src")), limits: LIMITS, ..Setup::default() };
    Service::load(&setup, &Quiet::default()).unwrap()
}
