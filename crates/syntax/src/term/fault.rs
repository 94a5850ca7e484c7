//! Errors on their way to becoming ISO error terms.
//!
//! A fault names the formal part only; the machine adds the context. Its cells point into the
//! heap, so a fault must reach the machine before the next collection.

use super::{Atom, Atoms, Cell, Heap, ListEnd};

pub type Fallible<Value> = Result<Value, Box<Fault>>;

#[derive(Clone, Debug, PartialEq)]
pub enum Fault {
    Instantiation,
    Uninstantiation(Cell),
    Type(&'static str, Cell),
    /// A list or a string in an expression that is not one element long.
    NotOneElement(Cell),
    Domain(&'static str, Cell),
    Existence(&'static str, Cell),
    /// The action, the kind of object and the object.
    Permission(&'static str, &'static str, Cell),
    Representation(&'static str),
    Evaluation(&'static str),
    Resource(&'static str),
    /// Any other first argument of `error/2`.
    Formal(Cell),
    /// A fault with words for the second argument of `context/2`, such as the system's reason.
    Explained(Box<Fault>, String),
    /// No error: a limit stopped a long built-in after this many steps, before it had any effect.
    /// The machine stops, and starts the built-in again if it is resumed.
    Interrupted(usize),
    /// A whole ball, thrown as it is.
    Ball(Cell),
}

impl Fault {
    /// `Err` of this fault, for `return Fault::Type("list", term).raise()`.
    #[cold]
    pub fn raise<Value>(self) -> Fallible<Value> {
        Err(Box::new(self))
    }

    /// A type error, or an instantiation error when the resolved culprit is unbound.
    #[cold]
    pub fn expected(kind: &'static str, culprit: Cell) -> Box<Fault> {
        let unbound = culprit.is_variable();
        Box::new(if unbound { Fault::Instantiation } else { Fault::Type(kind, culprit) })
    }

    /// Builds `error(Formal, context(Where, Message))`.
    pub fn into_ball(self, place: Option<Cell>, heap: &mut Heap, atoms: &mut Atoms) -> Cell {
        let mut fault = self;
        let mut message = None;
        let (name, words, culprit) = loop {
            break match fault {
                Fault::Explained(inner, words) => {
                    fault = *inner;
                    message = Some(Cell::atom(atoms.intern(&words)));
                    continue;
                }
                Fault::Ball(ball) => return ball,
                Fault::Formal(formal) => ("", vec![], Some(formal)),
                Fault::Instantiation => ("instantiation_error", vec![], None),
                Fault::Uninstantiation(term) => ("uninstantiation_error", vec![], Some(term)),
                Fault::Type(kind, term) => ("type_error", vec![kind], Some(term)),
                Fault::NotOneElement(term) => {
                    let name = atoms.intern("type_error");
                    ("", vec![], Some(heap.compound(name, &[Cell::NIL, term])))
                }
                Fault::Domain(domain, term) => ("domain_error", vec![domain], Some(term)),
                Fault::Existence(kind, term) => ("existence_error", vec![kind], Some(term)),
                Fault::Permission(action, kind, term) => {
                    ("permission_error", vec![action, kind], Some(term))
                }
                Fault::Representation(limit) => ("representation_error", vec![limit], None),
                Fault::Evaluation(problem) => ("evaluation_error", vec![problem], None),
                Fault::Interrupted(_) => ("resource_error", vec!["time"], None),
                Fault::Resource(resource) => ("resource_error", vec![resource], None),
            };
        };
        let words = words.into_iter().map(|word| Cell::atom(atoms.intern(word)));
        let arguments: Vec<Cell> = words.chain(culprit).collect();
        let formal = match arguments[..] {
            [] => Cell::atom(atoms.intern(name)),
            [formal] if name.is_empty() => formal,
            _ => heap.compound(atoms.intern(name), &arguments),
        };
        let context = [place, message].map(|part| part.unwrap_or_else(|| heap.variable()));
        let context = heap.compound(atoms.intern("context"), &context);
        heap.compound(Atom::ERROR, &[formal, context])
    }
}

impl ListEnd {
    /// Nothing for a proper list, and the ISO error for anything else.
    #[inline]
    pub fn expect_nil(self, list: Cell) -> Fallible<()> {
        match self {
            ListEnd::Nil => Ok(()),
            ListEnd::Unbound(_) => Fault::Instantiation.raise(),
            ListEnd::Other(_) => Fault::Type("list", list).raise(),
        }
    }
}

impl Heap {
    /// The elements of a proper list, or the ISO error for anything else.
    pub fn elements(&self, list: Cell) -> Fallible<Vec<Cell>> {
        let mut elements = Vec::new();
        self.walk_list(list, |element| elements.push(element)).expect_nil(list)?;
        Ok(elements)
    }

    /// The length of a proper list, or the ISO error for anything else.
    #[inline]
    pub fn length(&self, list: Cell) -> Fallible<usize> {
        let (length, end) = self.measure(list);
        end.expect_nil(list).map(|()| length)
    }
}
