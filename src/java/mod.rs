//! From Java sources and class files to facts.
