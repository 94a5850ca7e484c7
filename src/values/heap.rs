//! Builds owned terms on a heap, keeping their sharing.

use super::term::{Node, Term, Variant};
use crate::machine::{Flags, Machine};
use crate::syntax::{Dialect, is_reserved_word};
use crate::term::{Atom, Atoms, Cell, Fallible, Fault, Functor, Heap, Map, is_function};
use std::sync::Arc;

/// Named variables of a heap, in order of first occurrence.
#[derive(Default)]
pub struct Variables {
    pub named: Vec<(Arc<str>, Cell)>,
    /// Made only once `named` is too long to search.
    by_name: Option<Map<Arc<str>, Cell>>,
}

impl Variables {
    pub fn new(named: Vec<(Arc<str>, Cell)>) -> Variables {
        Variables { named, by_name: None }
    }

    fn cell(&mut self, name: &Arc<str>, heap: &mut Heap) -> Cell {
        let known = if self.named.len() < 16 {
            self.named.iter().find(|entry| entry.0 == *name).map(|entry| entry.1)
        } else {
            let all = || self.named.iter().cloned().collect();
            self.by_name.get_or_insert_with(all).get(name).copied()
        };
        known.unwrap_or_else(|| {
            let variable = heap.variable();
            if &**name != "_" {
                self.named.push((name.clone(), variable));
                self.by_name.as_mut().map(|by_name| by_name.insert(name.clone(), variable));
            }
            variable
        })
    }
}

/// Notes how a variant is spelled, and refuses the other spelling of one that is known. Rules that
/// compared the two would take one value for two.
fn note_spelling(flags: &mut Flags, variant: &Variant) -> Result<(), String> {
    let Variant { enumeration, name, .. } = *variant;
    let is_by_name = variant.text == name;
    if *flags.spellings.entry((enumeration, name)).or_insert(is_by_name) == is_by_name {
        return Ok(());
    }
    Err(format!(
        "{enumeration}::{name} has come both inside a `Document` and outside one, and the two \
         spellings do not match; give the enum `#[serde(rename_all = \"snake_case\")]`, or put \
         each of its values in a `Document`"
    ))
}

fn like_function(Variant { name, text, .. }: &Variant, functor: Functor) -> String {
    format!(
        "Rust's `{name}` makes the term {text}/{}, which arithmetic would evaluate; give it another \
         name with `#[serde(rename = \"...\")]`, or pass it in a `Document`",
        functor.arity()
    )
}

impl Term {
    /// Builds the term on the heap. Names that `variables` lacks are added to it.
    pub(crate) fn build(
        &self,
        heap: &mut Heap,
        atoms: &mut Atoms,
        variables: &mut Variables,
    ) -> Cell {
        self.build_as(heap, atoms, variables, false, &mut |_, _| {})
    }

    /// Builds the term inside a text that is being read, as `place` would but for its check.
    pub(crate) fn build_in(
        &self,
        dialect: Dialect,
        heap: &mut Heap,
        atoms: &mut Atoms,
        variables: &mut Variables,
    ) -> Cell {
        self.build_as(heap, atoms, variables, dialect.strict, &mut |_, _| {})
    }

    /// Builds the term for a program to use. A strict machine has atoms for strings, takes each
    /// variant in one spelling only, and takes no Rust value that arithmetic would evaluate.
    pub(crate) fn place(&self, machine: &mut Machine, variables: &mut Variables) -> Fallible<Cell> {
        let Machine { heap, atoms, flags, .. } = machine;
        if !flags.strict {
            return Ok(self.build(heap, atoms, variables));
        }
        let mut refusal = None;
        let cell = self.build_as(heap, atoms, variables, true, &mut |variant, functor| {
            if functor.arity() > 0 {
                // Syntax trees often have these, and their value is the number that they hold.
                let is_literal = matches!(functor.name(), Atom::INTEGER | Atom::FLOAT);
                if !is_literal && is_function(functor.name(), functor.arity()) {
                    refusal = Some(("evaluate", variant.name, like_function(variant, functor)));
                }
            } else if let Err(reason) = note_spelling(flags, variant) {
                refusal = Some(("respell", variant.name, reason));
            }
        });
        match refusal {
            Some((action, name, reason)) => {
                let fault = Fault::Permission(action, "variant", atoms.intern(name).into());
                Fault::Explained(fault.into(), reason).raise()
            }
            None => Ok(cell),
        }
    }

    fn build_as(
        &self,
        heap: &mut Heap,
        atoms: &mut Atoms,
        variables: &mut Variables,
        strings_are_atoms: bool,
        on_variant: &mut dyn FnMut(&Variant, Functor),
    ) -> Cell {
        let mut root = Cell::NIL;
        let mut built = None::<Map<usize, Cell>>;
        // Runs of sibling terms, each with the address of the cell that the first belongs in.
        let mut pending = Vec::new();
        let mut next = Some((std::slice::from_ref(self), None));
        while let Some((terms, address)) = next.take().or_else(|| pending.pop()) {
            let [term, rest @ ..] = terms else { continue };
            if !rest.is_empty() {
                next = Some((rest, address.map(|address| address + 1)));
            }
            let sharing = term.sharing();
            let earlier = sharing.and_then(|identity| built.as_ref()?.get(&identity).copied());
            let cell = earlier.unwrap_or_else(|| {
                let name = match &term.0 {
                    Node::Nil => return Cell::NIL,
                    Node::Variable(name) => return variables.cell(name, heap),
                    Node::Integer(value) => return heap.integer(*value),
                    Node::Float(value) => return heap.float(*value),
                    Node::Big(value) => return heap.number(&value.as_ref().clone().into()),
                    Node::Atom(text) => return atoms.intern(text).into(),
                    Node::Variant(variant) => {
                        let name = atoms.intern(&variant.text);
                        on_variant(variant, Functor::new(name, 0));
                        let is_string = is_reserved_word(&variant.text);
                        return if is_string { heap.string(&variant.text) } else { name.into() };
                    }
                    Node::String(text) if strings_are_atoms && !is_reserved_word(text) => {
                        return atoms.intern(text).into();
                    }
                    Node::String(text) => return heap.string(text),
                    Node::Pair(..) => Atom::LIST,
                    Node::Compound(_, parts) if matches!(parts[0].0, Node::Nil) => Atom::NIL,
                    Node::Compound(_, parts) => {
                        let name = atoms.intern(parts[0].atom_text());
                        if let Node::Variant(variant) = &parts[0].0 {
                            on_variant(variant, Functor::new(name, parts.len() - 1));
                        }
                        name
                    }
                };
                let arguments = term.arguments();
                let cell = heap.open_compound(Functor::new(name, arguments.len()));
                pending.extend(next.replace((arguments, Some(heap.top()))));
                heap.extend(std::iter::repeat_n(Cell::NIL, arguments.len()));
                cell
            });
            if let Some(identity) = sharing {
                built.get_or_insert_default().insert(identity, cell);
            }
            match address {
                Some(address) => heap.set(address, cell),
                None => root = cell,
            }
        }
        root
    }
}
