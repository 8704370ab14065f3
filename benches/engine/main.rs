//! The engine beside Ascent and datafrog.

fn main() {}
