//! Lazy loading of the built-in predicates into module `system`.
//!
//! The first use of a name reads just the clauses with that name, under the default operators and
//! with double quotes as codes, whatever the program has set.

use super::catalogue::{Item, parse_signature};
use super::{Machine, Placement};
use crate::compile::{MAX_REGISTER_ARITY, PredicateId};
use crate::database::{Definition, Origin, prepare_body, split_clause};
use crate::syntax::{Dialect, Operators, Quotes, Reader, translate_grammar_rule};
use crate::term::{Atom, Cell, Fallible, Fault, Functor};
use std::sync::Arc;

impl Machine {
    /// The library's predicate with this name and arity, public or not.
    pub fn library_predicate(&mut self, functor: Functor) -> Option<PredicateId> {
        let defined = |machine: &Machine| {
            let found = machine.database.find(Atom::SYSTEM, functor);
            found.filter(|&predicate| machine.database[predicate].definition != Definition::None)
        };
        if let Some(predicate) = defined(self) {
            return Some(predicate);
        }
        if functor.name() == Atom::CALL && (1..=MAX_REGISTER_ARITY).contains(&functor.arity()) {
            return Some(self.publish(functor, Definition::Meta, true));
        }
        for (number, item) in self.catalogue.items(self.atoms.text(functor.name())) {
            match item {
                _ if !self.items_read.insert(number) => {}
                Item::Builtin(_, signature) | Item::Signature(signature) => {
                    let (name, arity, meta_arguments) = parse_signature(signature);
                    let predicate =
                        self.predicate(Atom::SYSTEM, Functor::new(functor.name(), arity));
                    let entry = &mut self.database[predicate];
                    entry.public = !name.starts_with('$');
                    match item {
                        Item::Builtin(index, _) => entry.definition = Definition::Builtin(index),
                        _ => entry.meta_arguments = meta_arguments,
                    }
                }
                Item::Clauses(text) => {
                    let top = self.heap.top();
                    let read = self.read_clauses(text);
                    debug_assert!(read.is_ok(), "{read:?} in {text}");
                    self.heap.release(top);
                }
            }
        }
        defined(self)
    }

    fn publish(&mut self, functor: Functor, definition: Definition, public: bool) -> PredicateId {
        let predicate = self.predicate(Atom::SYSTEM, functor);
        let entry = &mut self.database[predicate];
        entry.definition = definition;
        entry.public = entry.public || public;
        predicate
    }

    fn read_clauses(&mut self, text: &'static str) -> Result<(), String> {
        let operators = self
            .library_operators
            .get_or_insert_with(|| Arc::new(Operators::new(&mut self.atoms, false)))
            .clone();
        let dialect = Dialect {
            double_quotes: Quotes::Codes,
            strict: self.flags.strict,
            ..Dialect::default()
        };
        let mut position = 0;
        loop {
            let mut reader = Reader {
                heap: &mut self.heap,
                atoms: &mut self.atoms,
                operators: &operators,
                dialect,
            };
            let Some(read) =
                reader.read(text, &mut position).map_err(|error| format!("{error:?}"))?
            else {
                break;
            };
            self.add_library_clause(read.term).map_err(|fault| format!("{fault:?}"))?;
        }
        Ok(())
    }

    fn add_library_clause(&mut self, mut term: Cell) -> Fallible<()> {
        if let Some([directive]) = self.heap.unpack(term, Atom::NECK) {
            let indicator = self
                .heap
                .arguments(directive)
                .first()
                .and_then(|&only| self.heap.unpack(only, Atom::SLASH));
            let parts = indicator.and_then(|[name, arity]| name.as_atom().zip(arity.as_small()));
            let (name, arity) = parts.ok_or(Fault::Domain("directive", directive))?;
            self.publish(Functor::new(name, arity as usize), Definition::Dynamic, false);
            return Ok(());
        }
        if self.heap.unpack::<2>(term, Atom::GRAMMAR_ARROW).is_some() {
            term = translate_grammar_rule(&mut self.heap, &mut self.atoms, term)?;
        }
        let (_, head, body) = split_clause(&mut self.heap, term, Atom::SYSTEM);
        let functor = self.heap.functor(head).ok_or(Fault::Type("callable", head))?;
        let predicate = self.predicate(Atom::SYSTEM, functor);
        let body = prepare_body(&mut self.heap, body)?;
        if self.database[predicate].definition == Definition::None {
            self.database[predicate].definition = Definition::Static;
        }
        self.store_clause(predicate, head, body, Placement::Loaded(Origin::default(), None))
            .map(drop)
    }
}
