//! Unification, the standard order, type tests and arithmetic, for goals that are called rather
//! than compiled inline.

use super::lazy_lists::read_first;
use super::{Builtin, builtin};
use crate::compile::{Orders, Types};
use crate::machine::Machine;
use crate::term::{Atom, Cell, Fallible, Fault, Heap, ListEnd, Revisits, Set, Tag, View};
use smallvec::SmallVec;

macro_rules! tests {
    ($function:ident: $($signature:literal $description:literal $name:ident,)*) => {
        [$(builtin($signature, $description, |machine, arguments| $function(machine, arguments, Atom::$name))),*]
    };
}

pub const VALUE_TESTS: &[Builtin] = &tests! { values:
    "=:=(+Left, +Right)" "The expressions have equal values." EQUAL_VALUE,
    "=\\=(+Left, +Right)" "The expressions have different values." UNEQUAL_VALUE,
    "<(+Left, +Right)" "The value of Left is less than that of Right." LESS,
    ">(+Left, +Right)" "The value of Left is greater than that of Right." GREATER,
    "=<(+Left, +Right)" "The value of Left is at most that of Right." AT_MOST,
    ">=(+Left, +Right)" "The value of Left is at least that of Right." AT_LEAST,
};

pub const ORDER_TESTS: &[Builtin] = &tests! { order:
    "==(@Left, @Right)" "The terms are identical, without binding anything." IDENTICAL,
    "\\==(@Left, @Right)" "The terms are not identical." NOT_IDENTICAL,
    "@<(@Left, @Right)" "Left comes before Right in the standard order of terms." BEFORE,
    "@>(@Left, @Right)" "Left comes after Right in the standard order of terms." AFTER,
    "@=<(@Left, @Right)" "Left does not come after Right in the standard order of terms." NOT_AFTER,
    "@>=(@Left, @Right)" "Left does not come before Right in the standard order of terms." NOT_BEFORE,
};

pub const TYPE_TESTS: &[Builtin] = &tests! { has_type:
    "var(@Term)" "Term is an unbound variable." VAR,
    "nonvar(@Term)" "Term is not an unbound variable." NONVAR,
    "atom(@Term)" "Term is an atom, which `[]` is only in ISO Prolog." ATOM,
    "number(@Term)" "Term is an integer or a float." NUMBER,
    "integer(@Term)" "Term is an integer." INTEGER,
    "rational(@Term)" "Term is an integer; there are no other rational numbers." INTEGER,
    "float(@Term)" "Term is a float." FLOAT,
    "atomic(@Term)" "Term is an atom, `[]`, a number or a string." ATOMIC,
    "compound(@Term)" "Term has a name and arguments." COMPOUND,
    "callable(@Term)" "Term is an atom or a compound." CALLABLE,
};

pub const BUILTINS: &[Builtin] = &[
    builtin("=(?Left, ?Right)", "Unifies the terms.", |machine, arguments| {
        Ok(machine.unify(arguments[0], arguments[1]))
    }),
    builtin(
        "unify_with_occurs_check(?Left, ?Right)",
        "Unifies the terms, but never builds a cyclic one.",
        |machine, arguments| Ok(machine.unify_checked(arguments[0], arguments[1]) == Ok(true)),
    ),
    builtin(
        "unifiable(@Left, @Right, -Bindings)",
        "Bindings lists the Variable=Value pairs that would unify the terms.",
        unifiable,
    ),
    builtin(
        "subsumes_term(@General, @Specific)",
        "Specific is an instance of General.",
        |machine, arguments| Ok(subsumes(machine, arguments[0], arguments[1])),
    ),
    builtin(
        "=@=(@Left, @Right)",
        "The terms are equal but for the names of their variables.",
        variant,
    ),
    builtin("\\=@=(@Left, @Right)", "The terms are not variants.", |machine, arguments| {
        Ok(!variant(machine, arguments)?)
    }),
    builtin(
        "?=(@Left, @Right)",
        "The terms are identical or cannot unify.",
        |machine, arguments| {
            Ok(bindings(machine, arguments[0], arguments[1])
                .is_none_or(|bindings| bindings.is_empty()))
        },
    ),
    builtin(
        "same_term(@Left, @Right)",
        "Both are the very same term, not just equal ones.",
        |machine, arguments| {
            Ok(arguments[0] == arguments[1]
                || !arguments[0].is_compound()
                    && machine.compare(arguments[0], arguments[1]).is_eq())
        },
    ),
    builtin(
        "compare(?Order, @Left, @Right)",
        "Order is <, = or >, by the standard order of terms.",
        compare,
    ),
    builtin(
        "is(?Value, +Expression)",
        "Unifies Value with the value of the arithmetic expression.",
        |machine, arguments| {
            let number = machine.evaluate(arguments[1])?;
            let value = machine.heap.number(&number);
            Ok(machine.unify(arguments[0], value))
        },
    ),
    builtin("string(@Term)", "Term is a string.", |machine, arguments| {
        Ok(matches!(machine.heap.view(arguments[0]), View::String(_)))
    }),
    builtin("is_list(@Term)", "Term is a list that ends in [].", |machine, arguments| {
        Ok(machine.heap.measure(arguments[0]).1 == ListEnd::Nil
            || read_first(machine, "is_list", arguments))
    }),
    builtin("ground(@Term)", "Term holds no unbound variable.", |machine, arguments| {
        Ok(!machine.heap.contains(arguments[0], Cell::is_variable))
    }),
    builtin("acyclic_term(@Term)", "Term is finite.", |machine, arguments| {
        Ok(machine.heap.cycles(arguments[0]).is_empty())
    }),
    builtin("cyclic_term(@Term)", "Term holds a cycle.", |machine, arguments| {
        Ok(!machine.heap.cycles(arguments[0]).is_empty())
    }),
];

fn values(machine: &mut Machine, arguments: &[Cell], name: Atom) -> Fallible<bool> {
    let order = machine.compare_values(arguments[0], arguments[1])?;
    Ok(Orders::of_values(name).is_some_and(|accept| accept.accepts(order)))
}

fn order(machine: &mut Machine, arguments: &[Cell], name: Atom) -> Fallible<bool> {
    let order = machine.compare(arguments[0], arguments[1]);
    Ok(Orders::of_terms(name).is_some_and(|accept| accept.accepts(Some(order))))
}

fn has_type(machine: &mut Machine, arguments: &[Cell], name: Atom) -> Fallible<bool> {
    Ok(Types::named(name, machine.flags.iso)
        .is_some_and(|accept| accept.meets(Types::of(&machine.heap, arguments[0]))))
}

fn compare(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    const NAMES: [Atom; 3] = [Atom::LESS, Atom::EQUALS, Atom::GREATER];
    if !arguments[0].is_variable() && !NAMES.contains(&machine.expect_atom(arguments[0])?) {
        return Fault::Domain("order", arguments[0]).raise();
    }
    let name = NAMES[(machine.compare(arguments[1], arguments[2]) as i8 + 1) as usize];
    Ok(machine.unify(arguments[0], name.into()))
}

/// The bindings that unifying would make, without making them or waking anything.
fn bindings(machine: &mut Machine, left: Cell, right: Cell) -> Option<Vec<(Cell, Cell)>> {
    machine.attempt(|machine, trail| {
        (machine.unify(left, right).then(|| machine.bindings_since(trail)), false)
    })
}

fn unifiable(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let Some(bindings) = bindings(machine, arguments[0], arguments[1]) else { return Ok(false) };
    let equations = bindings
        .into_iter()
        .rev()
        .map(|pair| machine.heap.compound(Atom::EQUALS, &<[Cell; 2]>::from(pair)))
        .collect();
    machine.unify_list(arguments[2], equations)
}

/// Whether unifying leaves the variables of `specific` unbound and distinct.
fn subsumes(machine: &mut Machine, general: Cell, specific: Cell) -> bool {
    let variables = machine.heap.variables(specific);
    machine.attempt(|machine, _| {
        let mut seen = Set::default();
        let unifies = machine.unify_unchecked(general, specific);
        let mut values = variables.iter().map(|&variable| machine.heap.resolve(variable));
        (unifies && values.all(|value| value.is_variable() && seen.insert(value)), false)
    })
}

fn variant(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let mut steps = 0;
    let Machine { heap, scratch: variables, .. } = machine;
    variables.clear();
    let mut shared = Vec::new();
    let sides = (&arguments[..1], &arguments[1..]);
    // The variables of a subterm that both sides share count only if some other has a new partner.
    let holds = pair_variables(heap, sides, variables, Some(&mut shared), &mut steps)
        && (shared.is_empty()
            || variables.chunks(2).all(|pair| pair[0] == pair[1])
            || pair_variables(heap, (&shared, &shared), variables, None, &mut steps))
        && has_one_partner_each(heap, variables.as_chunks().0, 0)
        && has_one_partner_each(heap, variables.as_chunks().0, 1);
    machine.work(steps);
    Ok(holds)
}

/// Whether the terms are the same but for their variables. Lists those that stand in the same
/// place, the left one and then the right one. Compounds that are one and the same go to `shared`.
fn pair_variables<'heap>(
    heap: &'heap Heap,
    mut run: (&'heap [Cell], &'heap [Cell]),
    variables: &mut Vec<Cell>,
    mut shared: Option<&mut Vec<Cell>>,
    steps: &mut usize,
) -> bool {
    let mut outer = SmallVec::<[_; 8]>::new();
    let mut revisits = Revisits::new(heap);
    loop {
        let ([left, lefts @ ..], [right, rights @ ..]) = run else {
            let Some(rest) = outer.pop() else { return true };
            run = rest;
            continue;
        };
        run = (lefts, rights);
        *steps += 1;
        let left = heap.resolve(*left);
        let right = heap.resolve(*right);
        if left.is_variable() && right.is_variable() {
            if !revisits.again(left, right) {
                variables.extend([left, right]);
            }
        } else if left.is_compound() && right.is_compound() {
            if heap.functor(left) != heap.functor(right) {
                return false;
            } else if let Some(shared) = shared.as_mut().filter(|_| left == right) {
                shared.push(left);
            } else if !revisits.again(left, right) {
                if !lefts.is_empty() {
                    outer.push(run);
                }
                run = (heap.arguments(left), heap.arguments(right));
            }
        } else if left != right {
            let are_boxes = left.is(Tag::Boxed) && right.is(Tag::Boxed);
            if !are_boxes || heap.box_cells(left) != heap.box_cells(right) {
                return false;
            }
        }
    }
}

/// Whether each variable on this side of the pairs is always paired with the same one.
fn has_one_partner_each(heap: &mut Heap, pairs: &[[Cell; 2]], side: usize) -> bool {
    // For the length of the test, each variable holds its last partner.
    pairs.iter().for_each(|pair| heap.set(pair[side].address(), pair[1 - side]));
    let holds = pairs.iter().all(|pair| heap[pair[side].address()] == pair[1 - side]);
    pairs.iter().for_each(|pair| heap.set(pair[side].address(), pair[side]));
    holds
}
