//! What a typed program declares, and how a fault in one is reported.

use crate::syntax::Diagnostic;
use crate::term::{Atoms, Cell, Heap};

/// A predicate at which Rust and the rules meet.
#[derive(Clone, Debug)]
pub struct Declaration {
    pub role: Role,
    pub name: String,
    /// The inputs, and then the outputs.
    pub arguments: Vec<Argument>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Facts that Rust fills in and replaces.
    Table,
    Closure,
    /// Facts or a closure that each request supplies.
    Request,
    /// The rules define it, and Rust calls it.
    Query,
}

#[derive(Clone, Debug)]
pub struct Argument {
    pub name: String,
    /// Its Rust type, as it was written.
    pub rust_type: String,
}

/// Tells whether some value of an argument's type matches a term, or else why none does.
/// The argument is given as the position of its declaration, and its own position there.
pub type Fits<'host> = &'host dyn Fn([usize; 2], Cell, &Heap, &Atoms) -> Result<(), String>;

/// Where a fault lies, as a position among the texts or among the declarations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Text(usize),
    Declaration(usize),
}

pub struct Finding {
    pub place: Place,
    pub words: Diagnostic,
}
