//! Grammar rules to clauses.
//!
//! A control construct is built before its parts, with a variable in the place of each; the
//! variable's cell is overwritten when the part's turn comes.

use crate::term::{Atom, Atoms, BitSet, Cell, Fallible, Fault, Functor, Heap, ListEnd, Tag, View};

/// How much a body may grow by parts that are shared or cyclic, which are translated each time.
const MAX_REPEATED_CELLS: usize = 1 << 20;

/// The clause for `Head --> Body`.
pub fn translate_grammar_rule(heap: &mut Heap, atoms: &mut Atoms, rule: Cell) -> Fallible<Cell> {
    let Some([head, body]) = heap.unpack(rule, Atom::GRAMMAR_ARROW) else {
        return Err(Fault::expected("grammar_rule", heap.resolve(rule)));
    };
    let [mut start, end] = [heap.variable(), heap.variable()];
    let (head, goal) = if let Some([head, pushback]) = heap.unpack(head, Atom::COMMA) {
        let middle = heap.variable();
        let goal = translate_grammar_body(heap, atoms, body, start, middle)?;
        let pushed = translate_grammar_body(heap, atoms, pushback, end, middle)?;
        (head, Some(heap.compound(Atom::COMMA, &[goal, pushed])))
    } else {
        let (first, rest) = match heap.unpack(body, Atom::COMMA) {
            Some([first, rest]) => (first, Some(rest)),
            None => (body, None),
        };
        if has_leading_terminals(heap, rule) {
            let middle = if rest.is_some() { heap.variable() } else { end };
            start = terminals(heap, first, middle)?;
            let goal = rest.map(|rest| translate_grammar_body(heap, atoms, rest, middle, end));
            (head, goal.transpose()?)
        } else {
            (head, Some(translate_grammar_body(heap, atoms, body, start, end)?))
        }
    };
    let head = match heap.unpack(head, Atom::COLON) {
        Some([module, head]) => {
            let head = non_terminal(heap, head, start, end)?;
            heap.compound(Atom::COLON, &[module, head])
        }
        None => non_terminal(heap, head, start, end)?,
    };
    Ok(goal.map_or(head, |goal| heap.compound(Atom::NECK, &[head, goal])))
}

/// Whether a grammar rule starts with terminals that move into its head, where indexing sees them.
pub fn has_leading_terminals(heap: &Heap, rule: Cell) -> bool {
    let Some([head, body]) = heap.unpack(rule, Atom::GRAMMAR_ARROW) else { return false };
    let first = heap.unpack(body, Atom::COMMA).map_or(body, |[first, _]| first);
    let pushes_back = heap.unpack::<2>(head, Atom::COMMA).is_some();
    !pushes_back && is_terminals(heap, first) && open_list(heap, first).is_none()
}

/// The goal that holds when `body` describes the list from `start` to `end`.
pub fn translate_grammar_body(
    heap: &mut Heap,
    atoms: &mut Atoms,
    body: Cell,
    start: Cell,
    end: Cell,
) -> Fallible<Cell> {
    let top = heap.top();
    let mut entered = BitSet::default();
    let mut repeated_cells = 0;
    let whole = heap.variable();
    let mut pending = vec![(whole, body, start, end)];
    while let Some((hole, body, start, end)) = pending.pop() {
        let body = heap.resolve(body);
        let before = heap.top();
        // Marks cost a bitmap of the heap, so small bodies go without.
        let is_repeat =
            before > top + 4096 && body.is_compound() && !entered.insert(body.address());
        let mut part = |heap: &mut Heap, body, start, end| {
            let hole = heap.variable();
            pending.push((hole, body, start, end));
            hole
        };
        let consuming_nothing = |heap: &mut Heap, goal| {
            let same = heap.compound(Atom::EQUALS, &[start, end]);
            heap.compound(Atom::COMMA, &[goal, same])
        };
        let goal = match heap.view(body) {
            View::Variable(_) => heap.compound(atoms.intern("phrase"), &[body, start, end]),
            View::Compound(Atom::COMMA, &[left, right])
                if heap.resolve(left) == Atom::CUT.into()
                    || heap.unpack::<1>(left, Atom::CURLY).is_some() =>
            {
                // What follows can start from the same list, which saves a unification.
                let goal = heap.arguments(left).first().copied().unwrap_or(left);
                let rest = part(heap, right, start, end);
                heap.compound(Atom::COMMA, &[goal, rest])
            }
            View::Compound(
                name @ (Atom::COMMA | Atom::ARROW | Atom::SOFT_ARROW),
                &[left, right],
            ) => {
                let middle = heap.variable();
                let parts = [part(heap, left, start, middle), part(heap, right, middle, end)];
                heap.compound(name, &parts)
            }
            View::Compound(Atom::SEMICOLON | Atom::BAR, &[left, right]) => {
                let parts = [part(heap, left, start, end), part(heap, right, start, end)];
                heap.compound(Atom::SEMICOLON, &parts)
            }
            View::Compound(Atom::NOT_PROVABLE, &[inner]) => {
                let ignored = heap.variable();
                let inner = part(heap, inner, start, ignored);
                let negation = heap.compound(Atom::NOT_PROVABLE, &[inner]);
                consuming_nothing(heap, negation)
            }
            View::Compound(Atom::COLON, &[module, inner]) => {
                let inner = part(heap, inner, start, end);
                heap.compound(Atom::COLON, &[module, inner])
            }
            View::Compound(Atom::CURLY, &[goal]) => consuming_nothing(heap, goal),
            View::Atom(Atom::CUT) => consuming_nothing(heap, body),
            View::Atom(Atom::CURLY) => heap.compound(Atom::EQUALS, &[start, end]),
            // The rest of the list is known only when the rule runs.
            _ if let Some((elements, tail)) = open_list(heap, body) => {
                let middle = heap.variable();
                let list = heap.list_with_tail(elements, middle);
                let known = heap.compound(Atom::EQUALS, &[start, list]);
                let append = heap.compound(atoms.intern("append"), &[tail, end, middle]);
                let append = heap.compound(Atom::COLON, &[Atom::SYSTEM.into(), append]);
                heap.compound(Atom::COMMA, &[known, append])
            }
            _ if is_terminals(heap, body) => {
                let list = terminals(heap, body, end)?;
                heap.compound(Atom::EQUALS, &[start, list])
            }
            _ => non_terminal(heap, body, start, end)?,
        };
        heap.set(hole.address(), goal);
        repeated_cells += if is_repeat { heap.top() - before } else { 0 };
        if repeated_cells > MAX_REPEATED_CELLS {
            return Fault::Resource("memory").raise();
        }
    }
    Ok(heap.resolve(whole))
}

fn is_terminals(heap: &Heap, term: Cell) -> bool {
    term == Cell::NIL || term.is(Tag::List) || matches!(heap.view(term), View::String(_))
}

/// The elements and the unbound tail of a partial list.
fn open_list(heap: &Heap, term: Cell) -> Option<(Vec<Cell>, Cell)> {
    let ListEnd::Unbound(tail) = heap.walk_list(term, drop) else { return None };
    let mut elements = Vec::new();
    heap.walk_list(term, |element| elements.push(element));
    Some((elements, tail))
}

/// The elements of a list, or the codes of a string, before `tail`.
fn terminals(heap: &mut Heap, list: Cell, tail: Cell) -> Fallible<Cell> {
    let elements = match heap.view(list) {
        View::String(text) => text.chars().map(|code| Cell::small(code as i64)).collect(),
        _ => heap.elements(list)?,
    };
    Ok(heap.list_with_tail(elements, tail))
}

fn non_terminal(heap: &mut Heap, term: Cell, start: Cell, end: Cell) -> Fallible<Cell> {
    let functor = heap.functor(term).filter(|_| !is_terminals(heap, term));
    let functor = functor.ok_or_else(|| Fault::expected("callable", term))?;
    let arguments = heap.argument_addresses(term);
    let goal = heap.open_compound(Functor::new(functor.name(), functor.arity() + 2));
    heap.extend_from(arguments);
    heap.extend([start, end]);
    Ok(goal)
}
