//! Recorded runs: their events, their stored forms and their facts.
