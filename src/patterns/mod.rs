//! Pattern instances and their roles.
