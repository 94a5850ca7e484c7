//! Functions on dicts in the text of a query, such as `Point.x`.
//!
//! They are taken out when the query is read, before any parameter has a value. So a prepared
//! query pays for that once, and nothing in a parameter is ever evaluated.

use super::{Engine, Source};
use crate::library_calls::LibraryCall;
use crate::messages::Result;
use crate::term::{Atom, Functor};
use crate::values::{Exporter, Term, Variables};

impl Engine {
    /// The goal with a call in the place of each function, if it has any.
    pub(super) fn without_functions(
        &mut self,
        goal: &Term,
        source: &Source,
    ) -> Result<Option<Term>> {
        // Most queries have no dot but their last, and need no second look.
        if !source.text().trim_end().trim_end_matches('.').contains('.') {
            return Ok(None);
        }
        let has_functions = self.with_term(goal, |machine, goal| {
            let heap = &machine.heap;
            Ok(heap.contains(goal, |term| heap.functor(term) == Some(Functor::DOT)))
        })?;
        if !has_functions {
            return Ok(None);
        }
        let plain = self.expand(goal);
        self.close();
        plain
    }

    fn expand(&mut self, goal: &Term) -> Result<Option<Term>> {
        let mut variables = Variables::default();
        let written = self.place(goal, &mut variables)?;
        let machine = &mut *self.machine;
        let plain = machine.heap.variable();
        let named = machine.heap.list(variables.named.iter().map(|variable| variable.1));
        let keep = machine.heap.pair(plain, named);
        let arguments = [Atom::USER.into(), written, plain];
        let call = machine.system_goal(LibraryCall::FunctionalGoal, &arguments);
        self.open(call, keep);
        if !self.advance()? {
            return Ok(None);
        }
        let machine = &*self.machine;
        let kept = machine.heap.elements(machine.kept()).unwrap_or_default();
        let mut exporter = Exporter::new(&machine.heap, &machine.atoms);
        for ((name, _), &variable) in variables.named.iter().zip(kept.iter().skip(1)) {
            exporter.name(variable, name);
        }
        Ok(kept.first().map(|&plain| exporter.export(plain)))
    }
}
