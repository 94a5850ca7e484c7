//! The head of a clause and the predicates that it calls, also through `findall/3` and its kin.

use super::library::Mode;
use super::reading::Reading;
use crate::syntax::{Read, Span};
use crate::term::{Atom, Cell, Functor, Heap, View};

/// A head or a goal.
#[derive(Clone, Copy)]
pub struct Call {
    /// As it was written.
    pub term: Cell,
    /// With the arguments that `call/N` or a grammar rule adds.
    pub predicate: Functor,
    pub span: Span,
    /// Whether it has succeeded whenever its clause has, as a goal in a branch need not.
    pub is_certain: bool,
}

#[derive(Default)]
pub struct Body {
    pub calls: Vec<Call>,
    /// The arguments that are not known to be called.
    pub data: Vec<Cell>,
    /// Whether it calls a goal that is known only at run time.
    pub calls_data: bool,
}

/// A term to be looked at, with its text.
#[derive(Clone, Copy)]
struct Part {
    term: Cell,
    span: Span,
    mode: Mode,
    is_certain: bool,
}

impl Part {
    fn argument(self, heap: &Heap, read: &Read, index: usize) -> Part {
        let address = heap.argument_addresses(heap.resolve(self.term)).start + index;
        Part { term: heap[address], span: read.span_at(address).unwrap_or(self.span), ..self }
    }

    fn call(self, heap: &Heap) -> Option<Call> {
        let written = heap.functor(self.term)?;
        let added = if let Mode::Goal(added) = self.mode { added } else { 2 };
        let predicate = Functor::new(written.name(), written.arity() + added);
        let term = heap.resolve(self.term);
        Some(Call { term, predicate, span: self.span, is_certain: self.is_certain })
    }
}

/// The head of a clause, and its guard and body with the last of them first.
fn split(heap: &Heap, read: &Read) -> (Part, Vec<Part>) {
    let whole = Part { term: read.term, span: read.span, mode: Mode::Goal(0), is_certain: true };
    let rule = match heap.view(read.term) {
        View::Compound(Atom::NECK | Atom::MATCH_ARROW, [_, _]) => whole,
        View::Compound(Atom::GRAMMAR_ARROW, [_, _]) => Part { mode: Mode::Grammar, ..whole },
        _ => return (whole, Vec::new()),
    };
    let left = rule.argument(heap, read, 0);
    let body = rule.argument(heap, read, 1);
    match heap.unpack::<2>(left.term, Atom::COMMA) {
        Some(_) => (left.argument(heap, read, 0), vec![body, left.argument(heap, read, 1)]),
        None => (left, vec![body]),
    }
}

/// `None` if the head is a variable, a number or a string.
pub fn head(heap: &Heap, read: &Read) -> Option<Call> {
    split(heap, read).0.call(heap)
}

/// The parts of a control construct, with the last of them first.
fn control_parts(heap: &Heap, read: &Read, part: Part) -> Option<Vec<Part>> {
    let argument = |index| part.argument(heap, read, index);
    let branch = |index| Part { is_certain: false, ..argument(index) };
    let is_grammar = part.mode == Mode::Grammar;
    Some(match heap.view(part.term) {
        View::Compound(Atom::COLON, [_, _]) => vec![argument(1)],
        _ if !is_grammar && part.mode != Mode::Goal(0) => return None,
        View::Compound(Atom::COMMA | Atom::ARROW | Atom::SOFT_ARROW, [_, _]) => {
            vec![argument(1), argument(0)]
        }
        View::Compound(Atom::SEMICOLON | Atom::BAR, [_, _]) => vec![branch(1), branch(0)],
        View::Compound(Atom::NOT_PROVABLE, [_]) => vec![branch(0)],
        View::Atom(Atom::CUT) => Vec::new(),
        View::Compound(Atom::CURLY, [_]) if is_grammar => {
            vec![Part { mode: Mode::Goal(0), ..argument(0) }]
        }
        View::Compound(Atom::LIST, [_, _]) | View::Atom(Atom::NIL | Atom::CURLY) if is_grammar => {
            vec![Part { mode: Mode::Data, ..part }]
        }
        _ => return None,
    })
}

/// The text of each string that stands for its characters in a grammar rule.
pub fn terminal_strings(heap: &Heap, read: &Read) -> Vec<Span> {
    let mut pending = split(heap, read).1;
    let mut found = Vec::new();
    while let Some(part) = pending.pop() {
        match heap.view(part.term) {
            _ if part.mode != Mode::Grammar => {}
            View::String(_) => found.push(part.span),
            _ => pending.extend(control_parts(heap, read, part).unwrap_or_default()),
        }
    }
    found
}

/// What a clause calls. A predicate that `is_own` hides the library's of the same name.
pub fn body(reading: &Reading, read: &Read, is_own: impl Fn(Functor) -> bool) -> Body {
    let heap = &reading.heap;
    let (head, mut pending) = split(heap, read);
    let mut body = Body { data: heap.arguments(head.term).to_vec(), ..Body::default() };
    while let Some(part) = pending.pop() {
        let is_variable = heap.resolve(part.term).is_variable();
        if matches!(part.mode, Mode::Data | Mode::Unknown) || is_variable {
            body.data.push(part.term);
            body.calls_data |= part.mode != Mode::Data;
        } else if let Some(parts) = control_parts(heap, read, part) {
            pending.extend(parts);
        } else if let Some(call) = part.call(heap) {
            let modes = if is_own(call.predicate) { Vec::new() } else { modes(reading, call) };
            let written = heap.arguments(call.term).len();
            body.calls_data |= modes.iter().skip(written).any(|&mode| mode != Mode::Data);
            pending.extend((0..written).rev().map(|index| Part {
                mode: modes.get(index).copied().unwrap_or(Mode::Data),
                is_certain: false,
                ..part.argument(heap, read, index)
            }));
            body.calls.push(call);
        }
    }
    body
}

fn modes(reading: &Reading, call: Call) -> Vec<Mode> {
    let heap = &reading.heap;
    let name = reading.atoms.text(call.predicate.name());
    let arity = call.predicate.arity();
    // A lambda passes on to its body the arguments that its parameters do not take.
    if let (">>", &[parameters, _, ..]) = (name, heap.arguments(call.term)) {
        let parameters = heap.unpack(parameters, Atom::SLASH).map_or(parameters, |[_, own]| own);
        if let Ok(taken) = heap.length(parameters) {
            return vec![Mode::Data, Mode::Goal((arity - 2).saturating_sub(taken))];
        }
    }
    reading.library.modes(name, arity).unwrap_or_default().to_vec()
}
