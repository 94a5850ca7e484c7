//! Answers as a top level shows them, written straight from the heap.

use crate::machine::Machine;
use crate::syntax::{WriteOptions, variable_name, write_abridged};
use crate::term::{Atom, BitSet, Cell, Map, OrderedMap};
use std::fmt;
use std::sync::Arc;

/// The variables of a query, by name.
type Asked = [(Arc<str>, Cell)];

/// An answer as a top level shows it, with the engine's own operators.
///
/// Variables that are unbound or start with `_` are left out, cyclic values refer to themselves
/// by name, and goals that still wait come last. `Display` puts each part on its own line.
///
/// ```
/// let mut engine = fourport::Engine::new();
/// let query = engine.query("X = f(X, _), A = B, _Hidden = 1, dif(C, tea)")?;
/// let shown = query.shown(1000).first()?.expect("an answer");
/// assert_eq!(shown.parts(), ["X = f(X, _)", "A = B", "dif(C, tea)"]);
/// assert!(!shown.is_cut());
/// # Ok::<(), fourport::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shown {
    parts: Vec<String>,
    cut: bool,
}

impl Shown {
    /// The bindings and the waiting goals. There are none if the answer is just `true`.
    pub fn parts(&self) -> &[String] {
        &self.parts
    }

    /// Whether some value was too long, and ends in `...`.
    pub fn is_cut(&self) -> bool {
        self.cut
    }

    pub(crate) fn read(machine: &Machine, asked: &Asked, max_bytes: Option<usize>) -> Shown {
        let heap = &machine.heap;
        let [values, goals] = heap.unpack(machine.kept(), Atom::MINUS).unwrap_or([Cell::NIL; 2]);
        let goals = heap.elements(goals).unwrap_or_default();
        let values = heap.arguments(values).iter().map(|&value| heap.resolve(value));
        let variables = asked.iter().map(|variable| &*variable.0).zip(values);
        let (hidden, visible): (Vec<_>, Vec<_>) = variables.partition(|it| it.0.starts_with('_'));

        // Variables with equal values form a chain, in which only the last shows the value.
        let mut order: Vec<usize> = (0..visible.len()).collect();
        order.sort_by(|&left, &right| machine.compare(visible[left].1, visible[right].1));
        let mut chains: Vec<_> = order
            .chunk_by(|&left, &right| machine.compare(visible[left].1, visible[right].1).is_eq())
            .collect();
        chains.sort();

        let roots = chains.iter().map(|chain| visible[chain[0]].1).filter(|it| !it.is_variable());
        let roots: Vec<Cell> = roots.chain(goals.iter().copied()).collect();
        let cycles: Vec<Cell> = roots.iter().flat_map(|&root| heap.cycles(root)).collect();
        let mut names = fresh_names(machine, &roots, &cycles, asked);
        let known = hidden.iter().filter(|it| it.1.is_variable()).chain(&visible);
        names.extend(known.map(|&(name, value)| (value, name.to_owned())));
        let mut unnamed_cycles = Vec::new();
        for cycle in cycles {
            names.entry(cycle).or_insert_with(|| {
                unnamed_cycles.push(cycle);
                format!("_S{}", unnamed_cycles.len())
            });
        }

        let mut shown = Shown { parts: Vec::new(), cut: false };
        let name =
            |cell: Cell| names.get(&cell).cloned().or(cell.is_variable().then(|| "_".into()));
        let max_bytes = max_bytes.unwrap_or(usize::MAX);
        let options = WriteOptions {
            names: Some(&name),
            max_bytes,
            max_depth: machine.flags.answer_depth,
            ..WriteOptions::spaced(machine.flags.iso)
        };
        for chain in chains {
            let links = chain
                .windows(2)
                .map(|pair| format!("{} = {}", visible[pair[0]].0, visible[pair[1]].0));
            let first = shown.parts.len();
            shown.parts.extend(links);
            let last = visible[chain[chain.len() - 1]].0;
            let value = visible[chain[0]].1;
            if !value.is_variable() {
                shown.add(machine, Some(last), value, options);
            }
            let line = shown.parts.split_off(first).join(", ");
            shown.parts.extend(Some(line).filter(|line| !line.is_empty()));
        }
        for cycle in unnamed_cycles {
            shown.add(machine, Some(&names[&cycle]), cycle, options);
        }
        goals.into_iter().for_each(|goal| shown.add(machine, None, goal, options));
        shown
    }

    fn add(&mut self, machine: &Machine, name: Option<&str>, term: Cell, options: WriteOptions) {
        let mut text = name.map(|name| format!("{name} = ")).unwrap_or_default();
        let options = WriteOptions { priority: if name.is_some() { 699 } else { 999 }, ..options };
        let Machine { heap, atoms, operators, .. } = machine;
        self.cut |= !write_abridged(heap, atoms, operators, term, &options, &mut text);
        self.parts.push(text);
    }
}

/// `_A`, `_B` and so on, for the variables that occur more than once.
fn fresh_names(
    machine: &Machine,
    roots: &[Cell],
    cycles: &[Cell],
    asked: &Asked,
) -> Map<Cell, String> {
    let heap = &machine.heap;
    let mut repeated = OrderedMap::<Cell, bool>::default();
    // A compound is entered at most twice, which is enough to repeat all that is in it. A cycle is
    // written only once.
    let mut once = BitSet::default();
    let mut twice = BitSet::default();
    cycles.iter().for_each(|cycle| _ = once.insert(cycle.address()));
    let mut pending: Vec<Cell> = roots.iter().rev().copied().collect();
    while let Some(term) = pending.pop().map(|term| heap.resolve(term)) {
        if term.is_variable() {
            repeated.entry(term).and_modify(|again| *again = true).or_default();
        } else if term.is_compound()
            && (once.insert(term.address()) || twice.insert(term.address()))
        {
            pending.extend(heap.arguments(term).iter().rev());
        }
    }
    let [values, _] = heap.unpack(machine.kept(), Atom::MINUS).unwrap_or([Cell::NIL; 2]);
    for &value in heap.arguments(values) {
        repeated.entry(heap.resolve(value)).insert_entry(false);
    }
    let names = (0..).map(|number| format!("_{}", variable_name(number)));
    let names = names.filter(|name| asked.iter().all(|taken| *taken.0 != **name));
    repeated.into_iter().filter(|entry| entry.1).map(|entry| entry.0).zip(names).collect()
}

impl fmt::Display for Shown {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&if self.parts.is_empty() {
            "true".into()
        } else {
            self.parts.join(",\n")
        })
    }
}
