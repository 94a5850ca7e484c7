//! Tabling.
