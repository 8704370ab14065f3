//! Owns the loaded facts and rules, and chains the stages.

mod behavior;
mod charts;
mod confirm;
mod discover;
mod mine;
mod patterns;
mod refactor;
mod traces;
