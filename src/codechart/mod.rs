//! Codecharts.
