//! Checking a program without running it.
