//! Changing between the operators and quotes of one module and those of another.

use super::Machine;
use crate::load::state::ModuleSyntax;
use crate::syntax::{Operator, Operators, Quotes};
use crate::term::{Atom, Fallible};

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

    /// The operators of `user`, if a module that is being loaded has put them aside.
    fn user_operators(&self) -> Option<&Operators> {
        self.loader.open.iter().find_map(|load| Some(&load.outer_syntax.as_ref()?.0))
    }

    /// Puts the syntax aside until the innermost load ends. Its module starts with the operators
    /// of `user`, and not with those of the module that asked for it.
    pub fn enter_module_syntax(&mut self) -> Fallible<()> {
        if self.loader.current()?.outer_syntax.is_none() {
            let inner = self.user_operators().unwrap_or(&self.operators).clone();
            let outer = std::mem::replace(&mut self.operators, inner);
            let quotes = [self.flags.double_quotes, self.flags.back_quotes];
            self.loader.current()?.outer_syntax = Some((outer, quotes));
        }
        Ok(())
    }

    /// Defines an operator for a module, or else for the text that is being read. One of `user`
    /// holds everywhere. Only a module that a file declares has operators of its own.
    pub fn define_operator(&mut self, module: Option<Atom>, name: Atom, operator: Operator) {
        let Machine { loader, operators, atoms, .. } = self;
        let mut define = |table: &mut Operators| {
            table.define(atoms, name, operator.priority, operator.specifier)
        };
        let Some(module) = module else { return define(operators) };
        let mut open = loader.open.iter_mut().filter(|load| load.outer_syntax.is_some());
        if matches!(module, Atom::USER | Atom::SYSTEM) {
            open.filter_map(|load| load.outer_syntax.as_mut()).for_each(|it| define(&mut it.0));
            define(operators);
        } else if open.any(|load| load.module == module) {
            let put_aside = open.next().and_then(|load| load.outer_syntax.as_mut());
            define(put_aside.map_or(operators, |syntax| &mut syntax.0));
        } else if loader.module(module).is_some_and(|module| module.syntax.is_some())
            && let Some(own) = &mut loader.module_mut(module).syntax
        {
            let fixity = operator.specifier.fixity();
            own.operators.retain(|old| old.0 != name || old.1.specifier.fixity() != fixity);
            own.operators.push((atoms.pin(name), operator));
        } else {
            define(operators);
        }
    }

    /// Closes all loads but the outermost `depth`.
    pub fn close_loads(&mut self, depth: usize) {
        while self.loader.open.len() > depth
            && let Some(load) = self.loader.pop()
        {
            for stream in load.includers.iter().chain([&load.reading]).filter_map(|it| it.stream) {
                _ = self.host.streams.close(stream);
            }
            if let Some((operators, quotes)) = load.outer_syntax {
                let of_user = self.user_operators().unwrap_or(&operators);
                let own = ModuleSyntax {
                    operators: self.operators.changes_from(of_user),
                    quotes: [self.flags.double_quotes, self.flags.back_quotes],
                };
                self.loader.module_mut(load.module).syntax = Some(own);
                self.operators = operators;
                [self.flags.double_quotes, self.flags.back_quotes] = quotes;
            }
        }
    }
}
