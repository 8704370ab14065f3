//! The behavioural stages of pattern detection.
