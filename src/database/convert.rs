//! Terms as clauses: module prefixes, and the standard's conversion of a body. Each walk ends on
//! a cyclic term.

use crate::compile::is_control;
use crate::term::{Atom, Cell, Fallible, Fault, Functor, Heap, Map, Revisits, Tag};

/// Takes off `Module:` prefixes; the innermost wins. The term comes back resolved.
#[inline(always)]
pub fn strip_module(heap: &Heap, term: Cell, mut module: Atom) -> (Atom, Cell) {
    let mut term = heap.resolve(term);
    // More prefixes than the heap has cells are a cycle.
    for _ in 0..heap.top() {
        if !term.is(Tag::Structure) || heap[term.address()] != Functor::QUALIFIED.0 {
            break;
        }
        let Some(name) = heap.resolve(heap[term.address() + 1]).as_atom() else { break };
        module = name;
        term = heap.resolve(heap[term.address() + 2]);
    }
    (module, term)
}

/// The module, the resolved head and the resolved body of a clause term.
#[inline(always)]
pub fn split_clause(heap: &mut Heap, term: Cell, module: Atom) -> (Atom, Cell, Cell) {
    let (outer, term) = strip_module(heap, term, module);
    if !term.is(Tag::Structure) || heap[term.address()] != Functor::RULE.0 {
        return (outer, plain_head(heap, term), Cell::TRUE);
    }
    let [head, body] = [1, 2].map(|offset| heap.resolve(heap[term.address() + offset]));
    let (module, head) = strip_module(heap, head, outer);
    let head = plain_head(heap, head);
    let foreign = module != outer && body != Cell::TRUE && !body.is_variable();
    (module, head, if foreign { heap.compound(Atom::COLON, &[outer.into(), body]) } else { body })
}

/// A head written `name()` is that of `name/0`.
#[inline(always)]
fn plain_head(heap: &Heap, head: Cell) -> Cell {
    match head.is(Tag::Structure).then(|| Functor(heap[head.address()])) {
        Some(functor) if functor.arity() == 0 => functor.name().into(),
        _ => head,
    }
}

/// The address of each goal in the body at this address, in the order of `Source::goals`, and
/// whether nothing follows it. The list stops where the body is cyclic.
pub fn body_goals(heap: &Heap, body: usize) -> Vec<(usize, bool)> {
    let mut pending = vec![(body, true)];
    let mut goals = Vec::new();
    let mut revisits = Revisits::new(heap);
    while let Some((address, is_last)) = pending.pop() {
        let goal = heap.resolve(heap[address]);
        let first = heap.argument_addresses(goal).start;
        match heap.functor(goal).map(|functor| (functor.name(), functor.arity())) {
            Some(_) if goal.is_compound() && revisits.again(goal, goal) => break,
            Some((name, 2)) if is_control(Functor::new(name, 2)) => {
                let is_choice = matches!(name, Atom::SEMICOLON | Atom::BAR);
                // The compiler drops a `true`, which makes the goal before it a last call.
                let is_alone = name == Atom::COMMA && heap.resolve(heap[first + 1]) == Cell::TRUE;
                pending.extend([(first + 1, is_last), (first, is_last && (is_choice || is_alone))]);
            }
            Some((Atom::NOT_PROVABLE, 1)) => pending.push((first, false)),
            _ => goals.push((address, is_last)),
        }
    }
    goals
}

/// Checks that every goal of a body is callable, and wraps unbound goals in `call/1`, so that a
/// cut bound to one later is local to it. A `|` becomes `;`.
pub fn prepare_body(heap: &mut Heap, body: Cell) -> Fallible<Cell> {
    if heap.functor(body).is_some_and(|functor| !is_control(functor)) {
        return Ok(body);
    }
    let mut pending = Vec::new();
    let mut next = Some(body);
    let mut must_copy = false;
    let mut revisits = Revisits::new(heap);
    let mut is_shared = false;
    while let Some(goal) = next.take().or_else(|| pending.pop()) {
        let goal = heap.resolve(goal);
        match heap.functor(goal) {
            Some(functor) if is_control(functor) => {
                if revisits.again(goal, goal) {
                    if !std::mem::replace(&mut is_shared, true)
                        && !heap.cycles_through(body, is_control).is_empty()
                    {
                        return Fault::Representation("acyclic_term").raise();
                    }
                    continue;
                }
                must_copy |= functor == Functor::BAR;
                let [first, second] = [1, 2].map(|offset| heap[goal.address() + offset]);
                next = Some(second);
                if heap.functor(first).is_none_or(is_control) {
                    pending.push(first);
                }
            }
            Some(_) => {}
            None if goal.is_variable() => must_copy = true,
            None => return Fault::Type("callable", body).raise(),
        }
    }
    if !must_copy {
        return Ok(body);
    }
    let root = heap.top();
    heap.push(body);
    let mut holes = vec![root];
    let mut copies = Map::default();
    while let Some(hole) = holes.pop() {
        let goal = heap.resolve(heap[hole]);
        let prepared = match heap.functor(goal) {
            None => heap.compound(Atom::CALL, &[goal]),
            Some(_) if let Some(&copy) = copies.get(&goal) => copy,
            Some(functor) if is_control(functor) => {
                let parts = [1, 2].map(|offset| heap[goal.address() + offset]);
                let name = if functor == Functor::BAR { Atom::SEMICOLON } else { functor.name() };
                let copy = heap.compound(name, &parts);
                copies.extend(is_shared.then_some((goal, copy)));
                holes.extend(heap.argument_addresses(copy));
                copy
            }
            Some(_) => goal,
        };
        heap.set(hole, prepared);
    }
    Ok(heap[root])
}
