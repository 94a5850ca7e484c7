//! Changing between the operators and quotes of one module and those of another.

use super::Machine;
use crate::load::state::ModuleSyntax;
use crate::syntax::{Operators, Quotes};
use crate::term::Atom;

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
        let mut open = self.loader.open.iter().filter(|load| load.outer_syntax.is_some());
        let outermost = open.clone().next();
        if open.any(|load| load.module == module) {
            return open.next()?.outer_syntax.clone();
        }
        let user = outermost.and_then(|load| load.outer_syntax.clone());
        let own = self.loader.module(module).and_then(|module| module.syntax.as_ref());
        let Some(own) = own else { return user };
        let mut operators = user.map_or_else(|| self.operators.clone(), |user| user.0);
        for &(name, operator) in &own.operators {
            operators.define(&mut self.atoms, name, operator.priority, operator.specifier);
        }
        Some((operators, own.quotes))
    }

    /// Closes all loads but the outermost `depth`.
    pub fn close_loads(&mut self, depth: usize) {
        while self.loader.open.len() > depth
            && let Some(load) = self.loader.pop()
        {
            if let Some((operators, quotes)) = load.outer_syntax {
                let own = ModuleSyntax {
                    operators: self.operators.changes_from(&operators),
                    quotes: [self.flags.double_quotes, self.flags.back_quotes],
                };
                self.loader.module_mut(load.module).syntax = Some(own);
                self.operators = operators;
                [self.flags.double_quotes, self.flags.back_quotes] = quotes;
            }
        }
    }
}
