//! Whether a refactoring keeps behaviour.
