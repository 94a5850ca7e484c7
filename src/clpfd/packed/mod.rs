//! The rest of a long search, run on a packed copy of its constraints.
//!
//! On the heap, each step checks tags and shapes, and each choice goes through the machine. A copy
//! in plain tables needs neither, and takes a while to make, so `labeling.pl` asks for one only
//! when a search has proved long. The copy holds no cells, and gives the same answers in the same
//! order. The primitives know it by the term `packed(Number, Variables, Search, Best)`.
//!
//! If an answer gives every variable a value, the heap's variables are simply bound to those
//! values. Nothing needs propagating, since their domains can no longer be reached. The next such
//! answer overwrites the bindings in place.
//!
//! If an answer leaves some variables open, their domains on the heap must be right, so the choices
//! that led to it are made again on the heap, with propagation. Doing that from the start for each
//! answer would be slow, so the search then continues on the heap, and backtracks there to the next
//! answer.
//!
//! A good order to read in: `domains`, `model`, `search`, `packing`.

mod domains;
mod model;
mod packing;
mod product;
mod search;
mod sum;
mod views;

use super::labeling::count_work;
use super::layout::Variable;
use super::selection::Selection;
use super::solver::{Failure, solve};
use crate::machine::Machine;
use crate::term::{Atom, Cell, Fallible, Functor, Heap, Tag};
use domains::Index;
use packing::{LINK_BYTES, LINK_STEPS, Packing};
use search::{Found, Search, Turn};
use smallvec::SmallVec;

const PACKED: Functor = Functor::new(Atom::PACKED, 4);

struct Packed {
    search: Search,
    /// For each variable of the model, the position in `Variables` and the offset of each view of it.
    views: Vec<SmallVec<[(usize, i64); 2]>>,
    /// How many positions there are.
    count: usize,
    /// How many of the steps the heap's search has been told of.
    told: u64,
    model_bytes: usize,
}

impl Packed {
    /// Takes what was found, if it is an answer that fixes all the variables.
    #[inline(always)]
    fn spend(&mut self, found: Found) -> Option<()> {
        let fixes_all = matches!(found, Found::Answer) && self.search.domains.are_all_fixed();
        fixes_all.then(|| self.search.is_spent = true)
    }
}

/// `'$fd_pack'(+Labelled, +Cost, +Search, +Steps, -Made)` fails if the constraints cannot be packed
/// in that many steps. `Cost` is `none` or the variable to make small. `Made` is the list of the
/// copy's number, its open variables as the arguments of a term, and the steps that it took.
pub fn pack(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let &[list, cost, search, steps, result] = arguments else { return Ok(false) };
    let most_links = (steps.address() / LINK_STEPS).min(machine.free_bytes() / 4 / LINK_BYTES);
    solve(machine, |solver| {
        let strategy = solver.search(search)?;
        // `ffc` counts the propagators, which a model does not keep track of.
        if strategy.selection == Selection::MostConstrained {
            return Err(Failure);
        }
        let mut labelled: Vec<Variable> = Vec::new();
        solver.machine.heap.walk_list(list, |term| labelled.extend(solver.known(term)));
        let cost = if cost.is(Tag::Atom) { None } else { Some(solver.variable(cost)?) };
        let mut packing = Packing::new(solver, most_links.min(Index::MAX as usize));
        let search = packing.search(&labelled, cost, (strategy.selection, strategy.is_down));
        let Packing { open, links, .. } = packing;
        solver.steps += LINK_STEPS * links.min(most_links);
        let search = search.ok_or(Failure)?;
        let terms: Vec<Cell> = open.iter().map(|it| solver.term(it.0)).collect();
        let mut views = vec![SmallVec::new(); search.variable_count()];
        for (position, (_, view)) in open.iter().enumerate() {
            views[view.variable as usize].push((position, view.offset));
        }
        let packed =
            Packed { search, views, count: terms.len(), told: 0, model_bytes: LINK_BYTES * links };
        let number = solver.machine.solver_state.add(packed, LINK_BYTES * links);
        let parts = [
            Cell::count(number),
            solver.machine.heap.compound(Atom::MINUS, &terms),
            Cell::count(LINK_STEPS * links),
        ];
        let made = solver.machine.heap.list(parts);
        solver.give(result, made)
    })
}

/// The number, the variables, and the cost to stay below.
#[inline(always)]
fn parts(heap: &Heap, term: Cell) -> Option<(usize, Cell, i64)> {
    (term.is(Tag::Structure) && heap[term.address()] == PACKED.0).then_some(())?;
    let &[_, number, variables, _, best] = heap.as_slice()[term.address()..].first_chunk()?;
    let variables = heap.resolve(variables);
    let mut limit = Cell::MAX_INTEGER;
    if heap.resolve(best).is_compound() {
        limit = heap.resolve(*heap.arguments(best).first()?).as_small().unwrap_or(limit);
    }
    variables.is(Tag::Structure).then_some((heap.resolve(number).address(), variables, limit))
}

/// Searches on, and counts the steps and the memory that this takes. `judge` sees what was found.
#[inline(always)]
fn advance<Verdict>(
    machine: &mut Machine,
    term: Cell,
    judge: impl FnOnce(&mut Packed, Found, &mut Heap, Cell) -> Option<Verdict>,
) -> Option<Verdict> {
    let (number, variables, limit) = parts(&machine.heap, term)?;
    let (packed, counted) = machine.solver_state.get::<Packed>(number)?;
    (Functor(machine.heap[variables.address()]).arity() == packed.count).then_some(())?;
    let before = packed.search.steps;
    let found = packed.search.find(limit);
    let steps = packed.search.steps - before;
    let bytes = packed.model_bytes + packed.search.bytes();
    let verdict = judge(packed, found, &mut machine.heap, variables);
    if bytes != counted {
        machine.solver_state.resize(number, bytes);
    }
    machine.work(steps as usize);
    verdict
}

/// `'$fd_find'(+Packed, -Found)` fails if there is no more to find. `Found` is `pause`, `all` for
/// an answer that fixes all the variables, or else the way to the answer: a list of
/// `now(Variable, Low, High)`, and of `later(Variable, Low, High)` for the branches not yet taken.
pub fn find(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let [pause, all, now, later] =
        ["pause", "all", "now", "later"].map(|it| machine.atoms.intern(it));
    let outcome = advance(machine, arguments[0], |packed, found, heap, variables| {
        let Packed { search, views, told, .. } = packed;
        let found = match found {
            Found::NoMore => None,
            Found::Pause => Some(pause.into()),
            Found::Answer if search.domains.are_all_fixed() => Some(all.into()),
            Found::Answer => {
                let mut way = Vec::new();
                for Turn { variable, bounds: (low, high), is_for_later } in search.retrace() {
                    let &(position, offset) = views[variable as usize].first()?;
                    let term = heap.arguments(variables)[position];
                    let parts = [term, Cell::small(low + offset), Cell::small(high + offset)];
                    way.push(heap.compound(if is_for_later { later } else { now }, &parts));
                }
                Some(heap.list(way))
            }
        };
        Some((found, search.steps - std::mem::replace(told, search.steps)))
    });
    let Some((found, steps)) = outcome else { return Ok(false) };
    count_work(machine, machine.heap[arguments[0].address() + 3], steps as usize);
    Ok(found.is_some_and(|found| machine.unify(arguments[1], found)))
}

/// `'$fd_adopt'(+Packed)` binds the variables to the answer that fixes them all.
pub fn adopt(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let answer = advance(machine, arguments[0], |packed, found, heap, variables| {
        packed.spend(found)?;
        let mut answer = Vec::new();
        for (variable, views) in (0..).zip(&packed.views) {
            let value = packed.search.domains[variable].min;
            for &(position, offset) in views {
                answer.push((place(heap, variables, position)?, Cell::small(value + offset)));
            }
        }
        Some(answer)
    });
    let Some(answer) = answer else { return Ok(false) };
    machine.work(answer.len());
    answer.into_iter().for_each(|(address, value)| machine.assign(address, value));
    Ok(true)
}

/// `'$fd_replace'(+Packed)` puts the next answer in the place of one that fixed all the variables.
/// It fails unless that comes soon and does so too, and `'$fd_find'/2` then tells how things stand.
pub fn replace(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let outcome = advance(machine, arguments[0], |packed, found, heap, variables| {
        packed.spend(found)?;
        for (variable, value) in packed.search.domains.newly_fixed() {
            for &(position, offset) in &packed.views[variable as usize] {
                heap.set(place(heap, variables, position)?, Cell::small(value + offset));
            }
        }
        Some(())
    });
    Ok(outcome.is_some())
}

/// The address at which one of the variables is bound.
#[inline(always)]
fn place(heap: &Heap, variables: Cell, position: usize) -> Option<usize> {
    let term = heap[variables.address() + 1 + position];
    term.is(Tag::Attributed).then(|| term.address())
}
