//! Fourport: a small, fast Prolog.

#![allow(dead_code, unused_imports)]

mod host;
mod library;
mod syntax;
mod term;
