//! The primitives under `load/loading.pl` that read terms and add clauses.
//!
//! Runs of plain clauses are added here. Every other term goes to Prolog, and so does control
//! every so often, which gives limits, interrupts and the collector their turn.

use super::context::follow_stream;
use super::forgotten::forgotten_neck;
use super::hooks::is_expansion_hook;
use super::state::Load;
use crate::compile::PredicateId;
use crate::database::{Origin, Source, body_goals, strip_module};
use crate::machine::{Builtin, Machine, Placement, builtin};
use crate::messages::loading as words;
use crate::syntax::{
    Class, Diagnostic, Read, Reader, Severity, Span, has_leading_terminals, review,
};
use crate::term::{Atom, Cell, Fallible, Functor, Heap, Map};

pub const BUILTINS: &[Builtin] = &[
    builtin("$load_clauses(+Mode, -Next)", "", load_clauses),
    builtin("$add_expanded(+Clause, +Bindings, -Notices)", "", add_expanded),
    builtin("$raise_objections", "", |machine, _| {
        let objections = std::mem::take(&mut machine.loader.objections);
        let has_any = !objections.is_empty();
        objections.into_iter().for_each(|objection| notice(machine, objection));
        Ok(has_any)
    }),
    // A hook's helper stands between the clauses of another predicate, and does not part them.
    builtin("$add_auxiliary(+Clause)", "", |machine, arguments| {
        let Load { reading, module, .. } = machine.loader.current()?;
        let placement = Placement::Loaded(Origin { file: reading.file, line: reading.line }, None);
        let module = *module;
        let (predicate, _) = machine.add_clause(arguments[0], module, placement)?;
        machine.loader.current()?.defined.entry(predicate).or_default();
        Ok(true)
    }),
];

/// How much text one run of clauses takes, in bytes.
const RUN_BYTES: usize = 1 << 15;

fn notice(machine: &mut Machine, diagnostic: Diagnostic) {
    let text = machine.loader.open.last().map(|load| load.reading.text.clone());
    machine.loader.notices.push((diagnostic, text));
}

/// Mode is `add`, `expand` if every term must go to Prolog, or `skip` if only directives count.
/// Next is `term(Term, Bindings)`, `more` or `end`, paired with the count of waiting notices.
fn load_clauses(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let [adds, skips] = ["add", "skip"].map(|mode| machine.atom(mode) == arguments[0]);
    follow_stream(machine)?;
    machine.loader.objections.clear();
    let source = machine.loader.current()?.reading.text.clone();
    let text = &*source.text;
    let start = machine.loader.current()?.reading.position;
    let mut position = start;
    let next = loop {
        if position - start > RUN_BYTES || !machine.loader.notices.is_empty() {
            break machine.atom("more");
        }
        let top = machine.heap.top();
        let dialect = machine.flags.dialect();
        let before = position;
        let Machine { heap, atoms, operators, .. } = machine;
        let read = Reader { heap, atoms, operators, dialect }.read_source(&source, &mut position);
        machine.loader.current()?.reading.position = position;
        if let Some(error) = source.damage.error(text, Span::new(before, position), dialect) {
            if !skips {
                notice(machine, error);
            }
            machine.heap.release(top);
            continue;
        }
        let read = match read {
            Ok(Some(read)) if read.term != Atom::END_OF_FILE.into() => read,
            Ok(_) => {
                let load = machine.loader.current()?;
                let Some(outer) = load.includers.pop() else { break machine.atom("end") };
                if let Some(stream) = std::mem::replace(&mut load.reading, outer).stream {
                    _ = machine.host.streams.close(stream);
                }
                break machine.atom("more");
            }
            Err(_) if skips => continue,
            Err(error) => {
                notice(machine, error.diagnostic(text).of(Class::Syntax));
                continue;
            }
        };
        machine.loader.current()?.span = read.span;
        let module = machine.loader.current()?.module;
        if let Some(warning) = forgotten_neck(machine, module, &read, text).filter(|_| !skips) {
            notice(machine, warning);
        }
        let functor = machine.heap.functor(read.term);
        let is = |name: Atom, arity: usize| functor == Some(Functor::new(name, arity));
        let is_directive = is(Atom::NECK, 1) || is(Atom::QUERY, 1);
        let is_sound = skips || is(Atom::QUERY, 1) || check(machine, &read, text, !adds)?;
        if is_sound && (is_directive || !skips) {
            if is_directive || !adds || is(Atom::GRAMMAR_ARROW, 2) || read.has_functions {
                break hand_over(machine, &read, text)?;
            }
            let is_rule = is(Atom::NECK, 2) || is(Atom::MATCH_ARROW, 2);
            let source = (is_rule || !read.variables.is_empty()).then(|| {
                let names = read.variables.iter().map(|it| (it.cell, it.name.of(text)));
                let goals = written_goals(&machine.heap, &read).into_iter().map(|goal| goal.1);
                source_of(&machine.heap, read.term, read.span, names.collect(), goals.collect())
            });
            let predicate = add(machine, read.term, source)?;
            if is_expansion_hook(machine, machine.database.key(predicate).1) {
                break machine.atom("more");
            }
        }
        machine.heap.release(top);
    };
    machine.work(16 * (position - start));
    let notices = Cell::count(machine.loader.notices.len());
    let next = machine.heap.compound(Atom::MINUS, &[next, notices]);
    Ok(machine.unify(arguments[1], next))
}

/// Reports the slips in a term, and tells whether it should be used. If the term is to be
/// expanded its errors wait, since a hook may give a meaning to `heads:0.5; tails:0.5`.
fn check(machine: &mut Machine, read: &Read, text: &str, expands: bool) -> Fallible<bool> {
    let mut is_sound = true;
    for mut remark in review(&machine.heap, &machine.atoms, read, text) {
        if remark.severity == Severity::Error && expands {
            machine.loader.objections.push(remark);
            continue;
        }
        is_sound &= remark.severity != Severity::Error;
        if remark.class == Class::Singletons {
            if !machine.loader.current()?.checks_singletons {
                continue;
            }
            if looks_like_query(machine, read)? {
                remark.notes.push(words::meant_as_query());
            }
        }
        notice(machine, remark);
    }
    Ok(is_sound)
}

/// Whether a fact has only single variables, and its predicate is defined already.
fn looks_like_query(machine: &mut Machine, read: &Read) -> Fallible<bool> {
    let module = machine.loader.current()?.module;
    let functor = machine.heap.functor(read.term).filter(|it| it.name() != Atom::NECK);
    Ok(read.variables.iter().all(|variable| variable.occurrences == 1)
        && functor.is_some_and(|functor| machine.resolve(module, functor).is_some()))
}

fn hand_over(machine: &mut Machine, read: &Read, text: &str) -> Fallible<Cell> {
    machine.loader.current()?.goals = written_goals(&machine.heap, read);
    let bindings = read.variables.iter().map(|variable| {
        let name = machine.atom(variable.name.of(text));
        machine.heap.compound(Atom::EQUALS, &[name, variable.cell])
    });
    let bindings: Vec<Cell> = bindings.collect();
    let bindings = machine.heap.list(bindings);
    Ok(machine.structure("term", &[read.term, bindings]))
}

/// The name and the text of each goal of a rule. The terminals of a grammar count as `=`.
fn written_goals(heap: &Heap, read: &Read) -> Vec<(Option<Atom>, Span)> {
    let rule = strip_module(heap, read.term, Atom::USER).1;
    let is_grammar = heap.unpack::<2>(rule, Atom::GRAMMAR_ARROW).is_some();
    let mut found = match heap.unpack::<2>(rule, Atom::MATCH_ARROW) {
        Some(_) => written_guard(heap, read, rule),
        None if is_grammar || heap.unpack::<2>(rule, Atom::NECK).is_some() => Vec::new(),
        None => return Vec::new(),
    };
    let mut goals = body_goals(heap, rule.address() + 2);
    goals.reverse();
    goals.pop_if(|_| has_leading_terminals(heap, rule));
    while let Some((address, _)) = goals.pop() {
        let goal = heap.resolve(heap[address]);
        if is_grammar && heap.unpack::<1>(goal, Atom::CURLY).is_some() {
            goals.extend(body_goals(heap, goal.address() + 1).into_iter().rev());
            continue;
        }
        let name = heap.functor(goal).map(Functor::name);
        let is_terminal = is_grammar && matches!(name, None | Some(Atom::LIST | Atom::NIL));
        let span = read.span_at(address).unwrap_or(read.span);
        found.push((if is_terminal { Some(Atom::EQUALS) } else { name }, span));
    }
    found
}

/// The goals of a `=>` rule before its body: those of its guard, and the cut that the arrow is.
fn written_guard(heap: &Heap, read: &Read, rule: Cell) -> Vec<(Option<Atom>, Span)> {
    let span_at = |address: usize| read.span_at(address).unwrap_or(read.span);
    let left = heap.resolve(heap[rule.address() + 1]);
    let guard = heap.unpack::<2>(left, Atom::COMMA).map(|_| body_goals(heap, left.address() + 2));
    let goals = (guard.into_iter().flatten())
        .map(|(address, _)| (heap.functor(heap[address]).map(Functor::name), span_at(address)));
    let start = span_at(rule.address() + 1).end;
    let arrow = Span { start, end: span_at(rule.address() + 2).start.max(start) };
    goals.chain([(Some(Atom::CUT), arrow)]).collect()
}

fn source_of(
    heap: &Heap,
    clause: Cell,
    span: Span,
    names: Map<Cell, &str>,
    goals: Vec<Span>,
) -> Source {
    let name = |variable: &Cell| names.get(variable).map(|&name| name.into());
    Source { span, names: heap.variables(clause).iter().map(name).collect(), goals }
}

/// Adds a clause that came of the term last read. Its goals take the places of the written goals
/// with the same names, in order, and a goal that was not written takes that of its neighbour.
/// For the call that evaluates a function on a dict, that is the goal after it.
fn add_expanded(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let module = machine.loader.current()?.module;
    let with_cut = machine.single_sided_clause(arguments[0], module);
    let Machine { heap, atoms, loader, .. } = &*machine;
    let load = &loader.open[loader.open.len() - 1];
    let clause = arguments[0];
    let bindings = heap.elements(arguments[1])?.into_iter().filter_map(|binding| {
        let [name, variable] = heap.unpack(binding, Atom::EQUALS)?;
        Some((variable, atoms.text(name.as_atom()?)))
    });
    let rule = strip_module(heap, with_cut.unwrap_or(clause), Atom::USER).1;
    let is_rule = heap.unpack::<2>(rule, Atom::NECK).is_some();
    let goals = if is_rule { body_goals(heap, rule.address() + 2) } else { Vec::new() };
    let mut written = &load.goals[..];
    let mut span = load.span;
    let goals = goals.into_iter().map(|(address, _)| {
        let name = heap.functor(heap[address]).map(Functor::name);
        if name == Some(Atom::PERIOD) {
            return written.first().map_or(load.span, |goal| goal.1);
        }
        // Translation adds unifications of its own, and drops some goals.
        let reach = if name == Some(Atom::EQUALS) { 1 } else { 4 };
        if let Some(index) = written.iter().take(reach).position(|goal| goal.0 == name) {
            span = written[index].1;
            written = &written[index + 1..];
        }
        span
    });
    let source = source_of(heap, clause, load.span, bindings.collect(), goals.collect());
    add(machine, clause, Some(source).filter(|source| is_rule || !source.names.is_empty()))?;
    let count = Cell::count(machine.loader.notices.len());
    Ok(machine.unify(arguments[2], count))
}

fn add(machine: &mut Machine, clause: Cell, source: Option<Source>) -> Fallible<PredicateId> {
    let Load { reading, span, module, previous, has_sources, .. } = machine.loader.current()?;
    *has_sources |= source.is_some();
    let passed = reading.text.text.as_bytes().get(reading.counted..span.start).unwrap_or_default();
    reading.line += passed.iter().filter(|&&byte| byte == b'\n').count() as u32;
    reading.counted += passed.len();
    let origin = Origin { file: reading.file, line: reading.line };
    let module = *module;
    let previous = *previous;
    let (predicate, _) = machine.add_clause(clause, module, Placement::Loaded(origin, source))?;
    if previous != Some(predicate) {
        begin_predicate(machine, predicate, clause)?;
    }
    Ok(predicate)
}

/// Deals with a clause whose predicate differs from that of the clause before it.
fn begin_predicate(machine: &mut Machine, predicate: PredicateId, clause: Cell) -> Fallible<()> {
    let entry = &machine.database[predicate];
    let may_be_apart = entry.discontiguous || entry.multifile;
    let load = machine.loader.current()?;
    let span = load.span;
    let file = load.reading.file;
    let owner = load.file;
    load.previous = Some(predicate);
    let Some(start) = load.defined.get_mut(&predicate) else {
        load.defined.insert(predicate, Some((file, span)));
        redefine(machine, predicate, owner, span);
        return Ok(());
    };
    if let Some(first) = start.take_if(|_| load.checks_contiguity && !may_be_apart) {
        notice(machine, words::discontiguous(machine, predicate, clause, first).at(span, ""));
    }
    Ok(())
}

/// Erases the clauses before the newest, if another file gave some.
fn redefine(machine: &mut Machine, predicate: PredicateId, owner: u32, span: Span) {
    let files = &machine.loader.files;
    let entry = &machine.database[predicate];
    if entry.multifile || files.get(owner).is_none_or(|file| file.path.is_none()) {
        return;
    }
    let rival = entry.live_clauses().find_map(|(_, clause)| {
        let file = files.get(clause.origin.file)?;
        (file.owner != owner).then_some((file.text.name.as_deref()?, clause.origin.line))
    });
    let Some(rival) = rival else { return };
    notice(machine, words::redefinition(machine, predicate, owner, rival).at(span, ""));
    let newest = machine.database.generation;
    machine.erase_clauses(predicate, |clause| clause.born != newest);
}
