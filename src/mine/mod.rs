//! Usage protocols mined from traces.
