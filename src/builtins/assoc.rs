//! Building, searching and changing the AVL trees of `library/std/assoc.pl`.
//!
//! A change goes down to its place, noting the way, and then copies the nodes on the way back up.
//! A tree that is malformed or cyclic makes these fail.

use super::{Builtin, builtin};
use crate::machine::Machine;
use crate::term::{Atom, Cell, Fallible, Fault, Functor, Heap, Tag};
use std::cmp::Ordering;

const NAME: Atom = Atom(b't' as u32);
const EMPTY: Cell = Cell::atom(NAME);
const NODE: Functor = Functor::new(NAME, 5);
const LEVEL: Cell = Cell::atom(Atom::MINUS);
/// The lean towards each side.
const LEANS: [Cell; 2] = [Cell::atom(Atom::LESS), Cell::atom(Atom::GREATER)];
const LEFT: usize = 0;
const RIGHT: usize = 1;

pub const BUILTINS: &[Builtin] = &[
    builtin("$get_assoc(+Key, +Assoc, ?Value)", "", |machine, arguments| {
        let found = descend(machine, arguments[0], arguments[1])?;
        let node = found.and_then(|place| Node::of(&machine.heap, place));
        Ok(node.is_some_and(|node| machine.unify(arguments[2], node.value)))
    }),
    builtin("$put_assoc(+Key, +Old, ?Value, ?New)", "", put),
    builtin("$del_assoc(+Key, +Old, ?Value, ?New)", "", delete),
    builtin("$ordered_assoc(+Pairs, ?Assoc)", "", from_ordered),
];

#[derive(Clone, Copy)]
struct Node {
    key: Cell,
    value: Cell,
    lean: Cell,
    children: [Cell; 2],
}

impl Node {
    #[inline(always)]
    fn of(heap: &Heap, term: Cell) -> Option<Node> {
        let term = Some(heap.resolve(term)).filter(|term| term.is(Tag::Structure))?;
        let &[header, key, value, lean, left, right] =
            heap.as_slice()[term.address()..].first_chunk()?;
        (header == NODE.0).then_some(Node { key, value, lean, children: [left, right] })
    }

    #[inline(always)]
    fn build(self, heap: &mut Heap) -> Cell {
        heap.compound(
            NAME,
            &[self.key, self.value, self.lean, self.children[LEFT], self.children[RIGHT]],
        )
    }

    fn with(mut self, lean: Cell, side: usize, child: Cell) -> Node {
        self.lean = lean;
        self.children[side] = child;
        self
    }

    /// The tree once this side has gained a level on the other, and whether that makes it higher.
    fn tip(self, heap: &mut Heap, side: usize) -> Option<(Cell, bool)> {
        let other = 1 - side;
        let lean = heap.resolve(self.lean);
        if lean != LEANS[side] {
            let tipped = if lean == LEVEL { LEANS[side] } else { LEVEL };
            return Some((Node { lean: tipped, ..self }.build(heap), lean == LEVEL));
        }
        let child = Node::of(heap, self.children[side])?;
        let lean = heap.resolve(child.lean);
        if lean != LEANS[other] {
            let [lower, upper] =
                if lean == LEVEL { [LEANS[side], LEANS[other]] } else { [LEVEL; 2] };
            let lowered = self.with(lower, side, child.children[other]).build(heap);
            return Some((child.with(upper, other, lowered).build(heap), lean == LEVEL));
        }
        // The double rotation: the inner grandchild becomes the root.
        let mut root = Node::of(heap, child.children[other])?;
        let lean = heap.resolve(std::mem::replace(&mut root.lean, LEVEL));
        for (node, place) in [(child, side), (self, other)] {
            let lean = if lean == LEANS[1 - place] { LEANS[place] } else { LEVEL };
            root.children[place] = node.with(lean, 1 - place, root.children[place]).build(heap);
        }
        Some((root.build(heap), false))
    }
}

/// The resolved node with this key, or the empty tree in its place. The scratch buffer is left
/// with the way there: each node passed, and the side taken.
#[inline(always)]
fn descend(machine: &mut Machine, key: Cell, mut tree: Cell) -> Fallible<Option<Cell>> {
    if tree != EMPTY && Node::of(&machine.heap, tree).is_none() {
        return Err(Fault::expected("assoc", tree));
    }
    machine.scratch.clear();
    while let Some(node) = Node::of(&machine.heap, tree) {
        let side = match machine.compare(key, node.key) {
            Ordering::Equal => return Ok(Some(tree)),
            _ if machine.scratch.len() > machine.heap.top() => break,
            order => usize::from(order.is_gt()),
        };
        machine.scratch.extend([tree, Cell::count(side)]);
        tree = machine.heap.resolve(node.children[side]);
    }
    Ok((tree == EMPTY).then_some(tree))
}

/// The whole tree around a new subtree, which is higher or lower than the old by `growth`.
fn ascend(machine: &mut Machine, (mut tree, mut growth): (Cell, i8)) -> Option<Cell> {
    let heap = &mut machine.heap;
    for step in machine.scratch.rchunks_exact(2) {
        let mut node = Node::of(heap, step[0])?;
        let side = step[1].address();
        node.children[side] = tree;
        (tree, growth) = match growth {
            0 => (node.build(heap), 0),
            1 => node.tip(heap, side).map(|(tree, is_higher)| (tree, i8::from(is_higher)))?,
            // To lose a level on one side is to gain one on the other, and lower the whole.
            _ => {
                node.tip(heap, 1 - side).map(|(tree, is_higher)| (tree, i8::from(is_higher) - 1))?
            }
        };
    }
    Some(tree)
}

/// Unifies `new` with the whole tree around a new subtree.
fn finish(machine: &mut Machine, subtree: Option<(Cell, i8)>, new: Cell) -> Fallible<bool> {
    machine.room(3 * machine.scratch.len())?;
    let whole = subtree.and_then(|subtree| ascend(machine, subtree));
    Ok(whole.is_some_and(|tree| machine.unify(new, tree)))
}

fn put(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let key = arguments[0];
    let value = arguments[2];
    let Some(place) = descend(machine, key, arguments[1])? else { return Ok(false) };
    let (node, growth) = match Node::of(&machine.heap, place) {
        Some(node) => (Node { value, ..node }, 0),
        None => (Node { key, value, lean: LEVEL, children: [EMPTY; 2] }, 1),
    };
    let subtree = node.build(&mut machine.heap);
    finish(machine, Some((subtree, growth)), arguments[3])
}

fn delete(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let place = descend(machine, arguments[0], arguments[1])?;
    let Some(node) = place.and_then(|place| Node::of(&machine.heap, place)) else {
        return Ok(false);
    };
    let subtree = match node.children.map(|child| machine.heap.resolve(child)) {
        [EMPTY, only] | [only, EMPTY] => Some((only, -1)),
        [_, right] => without_root(machine, node, right),
    };
    Ok(finish(machine, subtree, arguments[3])? && machine.unify(arguments[2], node.value))
}

/// Moves the next key into the node, and lengthens the way to where that key was.
fn without_root(machine: &mut Machine, node: Node, mut tree: Cell) -> Option<(Cell, i8)> {
    let depth = machine.scratch.len();
    let mut next = Node::of(&machine.heap, tree)?;
    while let Some(smaller) = Node::of(&machine.heap, next.children[LEFT]) {
        (machine.scratch.len() <= machine.heap.top()).then_some(())?;
        machine.scratch.extend([tree, Cell::count(LEFT)]);
        tree = next.children[LEFT];
        next = smaller;
    }
    let root = Node { key: next.key, value: next.value, ..node }.build(&mut machine.heap);
    machine.scratch.splice(depth..depth, [root, Cell::count(RIGHT)]);
    Some((next.children[RIGHT], -1))
}

/// Fails unless the list holds pairs whose keys are strictly ascending.
fn from_ordered(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let elements = machine.heap.elements(arguments[0])?.into_iter();
    let pairs: Option<Vec<_>> =
        elements.map(|pair| machine.heap.unpack(pair, Atom::MINUS)).collect();
    let ascends = |left: &[Cell; 2], right: &[Cell; 2]| machine.compare(left[0], right[0]).is_lt();
    let Some(pairs) = pairs.filter(|pairs| pairs.is_sorted_by(ascends)) else { return Ok(false) };
    machine.room(6 * pairs.len())?;
    let tree = balanced(&mut machine.heap, &pairs);
    Ok(machine.unify(arguments[1], tree))
}

/// Recurses only as deep as the tree is high.
fn balanced(heap: &mut Heap, pairs: &[[Cell; 2]]) -> Cell {
    let (before, [[key, value], after @ ..]) = pairs.split_at(pairs.len() / 2) else {
        return EMPTY;
    };
    // A tree's height is the number of bits in its size.
    let is_level = before.len().leading_zeros() == after.len().leading_zeros();
    let children = [balanced(heap, before), balanced(heap, after)];
    Node { key: *key, value: *value, lean: if is_level { LEVEL } else { LEANS[LEFT] }, children }
        .build(heap)
}
