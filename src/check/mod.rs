//! The CI gate.
