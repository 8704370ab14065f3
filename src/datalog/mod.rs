//! The Datalog engine. It knows no Java.
