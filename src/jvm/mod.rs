//! Finding a JDK, rewriting bytecode, and running programs.
