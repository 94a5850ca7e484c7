//! Constraints over integers.
