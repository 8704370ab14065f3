//! The terminal.

pub struct Console;
