//! Architectures of running systems.
