//! The variables that a debugger lists: those of a clause, and those of the query.

use super::TracedQuery;
use crate::events::Binding;
use crate::term::{Atom, Cell};
use std::sync::Arc;

/// How many variables a list has.
const MAX_VARIABLES: usize = 64;

impl TracedQuery<'_> {
    fn binding(&self, name: Arc<str>, variable: Cell) -> Binding {
        let is_unbound = self.machine.heap.resolve(variable).is_variable();
        Binding { name, value: self.shown(variable, 699), is_unbound }
    }

    /// The values of those variables that are bound by now.
    pub(super) fn bindings(&self, variables: &[Cell]) -> Vec<Binding> {
        let is_bound = |variable: &Cell| {
            variable.is_variable() && self.machine.heap.resolve(*variable) != *variable
        };
        let bound = variables.iter().copied().filter(is_bound);
        let bindings = bound.map(|variable| self.binding(self.variable_name(variable), variable));
        bindings.filter(|binding| *binding.name != binding.value).collect()
    }

    /// A scope's variables, with their names in the source.
    fn source_variables(&self, scope: Cell) -> Vec<(&str, Cell)> {
        let heap = &self.machine.heap;
        let Some([_, reference, variables, _]) = heap.unpack(scope, Atom::TRACE_SCOPE) else {
            return vec![];
        };
        let source =
            self.machine.referenced_clause(reference).and_then(|found| found.2.source.as_ref());
        let pairs = source.iter().flat_map(|source| &source.names).zip(heap.arguments(variables));
        let named = pairs.filter_map(|(name, &variable)| Some((name.as_deref()?, variable)));
        named.take(MAX_VARIABLES).collect()
    }

    /// The values of a scope's variables, under their names in the source.
    pub(super) fn scope_values(&self, scope: Cell) -> Vec<Binding> {
        let variables = self.source_variables(scope).into_iter();
        variables.map(|(name, variable)| self.binding(name.into(), variable)).collect()
    }

    /// See [`Inspector::variables`](crate::events::Inspector::variables).
    pub(super) fn clause_variables(&self, scope: Cell) -> Vec<Binding> {
        let mut bindings = self.scope_values(scope);
        let names = self.machine.tracing.names.borrow();
        for (binding, (_, variable)) in bindings.iter_mut().zip(self.source_variables(scope)) {
            binding.name = names.distinct(&self.machine.heap, &binding.name, variable);
        }
        bindings
    }

    pub(super) fn query_variables(&self) -> Vec<Binding> {
        let names = self.machine.tracing.names.borrow();
        let variables = Vec::from_iter(names.query.iter().take(MAX_VARIABLES).cloned());
        drop(names);
        let exists = |variable: &(Arc<str>, Cell)| variable.1.address() < self.machine.heap.top();
        variables.into_iter().filter(exists).map(|it| self.binding(it.0, it.1)).collect()
    }
}
