//! The state of the loads under way, which `load/` drives.

use super::flags::ModuleSyntax;
use super::{Caller, Machine};
use crate::compile::PredicateId;
use crate::syntax::Text;
use crate::syntax::{Diagnostic, Operators, Quotes, Span};
use crate::term::{Atom, Map};
use std::sync::Arc;

#[derive(Default)]
pub struct Loads {
    /// The innermost comes last.
    pub open: Vec<Load>,
    /// Messages on their way to the engine, each with the text that it is about.
    pub notices: Vec<(Diagnostic, Option<Arc<Text>>)>,
}

/// The loading of one file, with those that it includes.
pub struct Load {
    pub file: u32,
    /// Pinned.
    pub module: Atom,
    pub reading: Reading,
    /// Where to go on after each included file.
    pub includers: Vec<Reading>,
    /// The term last read, and the name and text of each goal if it went to Prolog for expansion.
    pub span: Span,
    pub goals: Vec<(Option<Atom>, Span)>,
    /// The predicates that got clauses: where they begin, until that has been warned about.
    pub defined: Map<PredicateId, Option<(u32, Span)>>,
    pub previous: Option<PredicateId>,
    /// If the file was loaded before: how many clauses of a predicate came before its own.
    pub places: Vec<(PredicateId, usize)>,
    /// Whether some clause refers to a span of the text.
    pub has_sources: bool,
    pub checks_singletons: bool,
    pub checks_contiguity: bool,
    /// What a module file restores at its end: the operators, and double and back quotes.
    pub outer_syntax: Option<(Operators, [Quotes; 2])>,
    /// The innermost call outside the load, where the backtraces of its directives end.
    pub caller: Option<Caller>,
}

#[derive(Clone)]
pub struct Reading {
    pub file: u32,
    pub text: Arc<Text>,
    pub position: usize,
    /// A byte whose line is known, and that line.
    pub counted: usize,
    pub line: u32,
}

impl Machine {
    /// Runs an action under the operators and quotes of a module, if one is given.
    pub fn with_syntax_of<Value>(
        &mut self,
        module: Option<Atom>,
        action: impl FnOnce(&mut Machine) -> Value,
    ) -> Value {
        let Some(mut syntax) = module.and_then(|module| self.other_syntax(module)) else {
            return action(self);
        };
        self.swap_syntax(&mut syntax);
        let value = action(self);
        self.swap_syntax(&mut syntax);
        value
    }

    fn swap_syntax(&mut self, (operators, quotes): &mut (Operators, [Quotes; 2])) {
        std::mem::swap(&mut self.operators, operators);
        std::mem::swap(&mut self.flags.double_quotes, &mut quotes[0]);
        std::mem::swap(&mut self.flags.back_quotes, &mut quotes[1]);
    }

    /// The syntax of a module, unless it is the one in force.
    fn other_syntax(&mut self, module: Atom) -> Option<(Operators, [Quotes; 2])> {
        // Each module that is being loaded has put aside the syntax of the one around it.
        let mut open = self.loads.open.iter().filter(|load| load.outer_syntax.is_some());
        let outermost = open.clone().next();
        if open.any(|load| load.module == module) {
            return open.next()?.outer_syntax.clone();
        }
        let user = outermost.and_then(|load| load.outer_syntax.clone());
        let Some(own) = self.flags.module_syntax.get(&module) else { return user };
        let mut operators = user.map_or_else(|| self.operators.clone(), |user| user.0);
        for &(name, operator) in &own.operators {
            operators.define(&mut self.atoms, name, operator.priority, operator.specifier);
        }
        Some((operators, own.quotes))
    }

    /// Closes all loads but the outermost `depth`.
    pub fn close_loads(&mut self, depth: usize) {
        while self.loads.open.len() > depth
            && let Some(load) = self.loads.open.pop()
        {
            if let Some((operators, quotes)) = load.outer_syntax {
                let own = ModuleSyntax {
                    operators: self.operators.changes_from(&operators),
                    quotes: [self.flags.double_quotes, self.flags.back_quotes],
                };
                self.flags.module_syntax.insert(load.module, Arc::new(own));
                self.operators = operators;
                [self.flags.double_quotes, self.flags.back_quotes] = quotes;
            }
        }
    }
}
