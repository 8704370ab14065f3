//! Temporal specifications over traces.
