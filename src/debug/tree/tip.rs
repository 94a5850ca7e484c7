//! The growing end of a search tree: the latest node, and the edge that leads on from it.

use std::sync::Arc;

#[derive(Clone, Debug, Default)]
pub struct Tip {
    /// The number of the event that left the tip like this.
    pub event: u64,
    pub node: usize,
    /// The call that `node` stands for, or 0.
    pub invocation: u64,
    /// Whether that call is of a built-in that may cut the goals which it calls.
    pub may_cut: bool,
    pub label: Vec<String>,
    /// The domains that constraints have narrowed along the edge, by their variables.
    pub domains: Vec<(Arc<str>, String)>,
    pub clause: Option<[usize; 3]>,
}
