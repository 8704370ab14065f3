//! refactor
