//! The predicates that steer the debugger, and the primitives under `library/std/explaining.pl`.

use super::TracedQuery;
use super::registers::Register;
use super::texts::named;
use crate::builtins::database::expect_indicator;
use crate::builtins::io::put_text;
use crate::builtins::text::text_of;
use crate::database::strip_module;
use crate::debug::{Format, Profile, Proof, SearchTree, WhyNot};
use crate::events::{Mode, Pattern, Port, Settings, Tracer};
use crate::host::StreamId;
use crate::machine::Machine;
use crate::machine::{Builtin, builtin};
use crate::term::{Atom, Cell, Fallible, Fault};
use std::any::Any;

pub const CONTROLS: &[Builtin] = &[
    builtin("trace", "Starts tracing at the next goal.", |machine, _| {
        machine.tracing.stop_skipping();
        change(machine, |settings| settings.mode = Mode::Trace)
    }),
    builtin(
        "trace(+Predicates)",
        "Prints each port of Name/Arity, of Name, or of a list of them, without waiting.",
        |machine, arguments| {
            let all = machine.atom("all");
            trace_points(machine, arguments[0], all)
        },
    ),
    builtin(
        "trace(+Predicates, +Ports)",
        "As trace/1, for some ports: Port or +Port adds one, -Port removes one, and -all ends it.",
        |machine, arguments| trace_points(machine, arguments[0], arguments[1]),
    ),
    builtin(
        "notrace",
        "Stops tracing, until the next spy point if there are any.",
        |machine, _| {
            change(machine, |settings| {
                settings.mode = if settings.spies.is_empty() { Mode::Off } else { Mode::Debug }
            })
        },
    ),
    builtin("debug", "Makes tracing start at the next spy point.", |machine, _| {
        change(machine, watch)
    }),
    builtin("nodebug", "Stops tracing, and ignores spy points.", |machine, _| {
        change(machine, |settings| settings.mode = Mode::Off)
    }),
    builtin("tracing", "Tracing is on.", |machine, _| {
        Ok(machine.tracing.program_settings().mode == Mode::Trace)
    }),
    builtin("debugging", "Prints the debugger's settings.", |machine, _| {
        let settings = machine.tracing.program_settings().to_string();
        put_text(machine, StreamId::ERROR, &settings).map(|()| true)
    }),
    builtin(
        "spy(+Predicates)",
        "Makes tracing start at each port of Name/Arity, of Name, or of a list of them.",
        spy,
    ),
    builtin("nospy(+Predicates)", "Removes spy points.", |machine, arguments| {
        let patterns = patterns(machine, arguments[0])?;
        change(machine, |settings| {
            settings.spies.retain(|spy| !patterns.iter().any(|pattern| covers(pattern, spy)))
        })
    }),
    builtin("nospyall", "Removes every spy point.", |machine, _| {
        change(machine, |settings| settings.spies.clear())
    }),
    builtin(
        "leash(+Ports)",
        "Sets the ports at which the debugger waits: +Port, -Port, all, none or a list.",
        |machine, arguments| {
            let present = machine.tracing.program_settings().leashed.clone();
            let ports = ports(machine, arguments[0], present)?;
            change(machine, |settings| settings.leashed = ports)
        },
    ),
    builtin(
        "visible(+Ports)",
        "Sets the ports that the debugger shows, written as for leash/1.",
        |machine, arguments| {
            let present = machine.tracing.program_settings().visible.clone();
            let ports = ports(machine, arguments[0], present)?;
            change(machine, |settings| settings.visible = ports)
        },
    ),
    builtin(
        "trace_only(+Predicates)",
        "Shows only these predicates in a trace; [] shows all.",
        |machine, arguments| {
            let patterns = patterns(machine, arguments[0])?;
            change(machine, |settings| settings.only = patterns)
        },
    ),
    builtin(
        "trace_depth(+Depth)",
        "Shows no goal deeper than Depth in a trace; inf shows all.",
        |machine, arguments| {
            let is_open = matches!(machine.name_of(arguments[0]), Some(("inf", [])));
            let depth = if is_open { None } else { Some(machine.expect_count(arguments[0])?) };
            change(machine, |settings| settings.max_depth = depth)
        },
    ),
    builtin("$observer(+Kind, -Observer)", "", |machine, arguments| {
        let observer: Box<dyn Tracer> = match machine.name_of(arguments[0]) {
            Some(("proof", [])) => Box::new(Proof::for_printing()),
            Some(("failure", [])) => Box::<WhyNot>::default(),
            Some(("profile", [])) => Box::<Profile>::default(),
            Some(("tree", [])) => Box::new(SearchTree::bounding_the_search()),
            _ => return Fault::Domain("observer", arguments[0]).raise(),
        };
        let number = TracedQuery { machine }.add_observer(observer)?;
        Ok(machine.unify(arguments[1], Cell::count(number as usize)))
    }),
    // A state is the active observer and the running goal.
    builtin("$observe(-Old, +New)", "", |machine, arguments| {
        let Some([observer, frame]) = machine.heap.unpack(arguments[1], Atom::MINUS) else {
            return Ok(false);
        };
        let old = [
            Cell::count(machine.tracing.active as usize),
            TracedQuery { machine }.register(Register::Running)?,
        ];
        let old = machine.heap.compound(Atom::MINUS, &old);
        machine.tracing.activate(machine.expect_count(observer)? as u64);
        TracedQuery { machine }.set_register(Register::Running, frame)?;
        machine.update_tracing();
        Ok(machine.unify(arguments[0], old))
    }),
    builtin("$observed(+Observer, -Report)", "", |machine, arguments| {
        let Some(observer) =
            machine.tracing.observers.get(&(machine.expect_count(arguments[0])? as u64))
        else {
            return Ok(false);
        };
        let observer: &dyn Any = &**observer;
        let text = (observer.downcast_ref().map(Proof::to_string))
            .or(observer.downcast_ref().map(WhyNot::to_string))
            .or(observer.downcast_ref().map(Profile::to_string));
        let text = machine.heap.string(&text.unwrap_or_default());
        Ok(machine.unify(arguments[1], text))
    }),
    builtin("$begin_trial(+Observer)", "", |machine, arguments| {
        Ok(why_not(machine, arguments[0])?.is_some_and(WhyNot::begin_trial))
    }),
    builtin("$end_trial(+Observer, +Failed)", "", |machine, arguments| {
        let has_failed = arguments[1] == Cell::TRUE;
        Ok(why_not(machine, arguments[0])?.map(|found| found.end_trial(has_failed)).is_some())
    }),
    builtin("$drawn(+Observer, +File, -Text, -Summary)", "", |machine, arguments| {
        let format = Format::of(&*text_of(machine, arguments[1])?);
        let format = format.or(Fault::Domain("html_svg_or_dot_file", arguments[1]).raise())?;
        let observer = machine.tracing.observers.get(&(machine.expect_count(arguments[0])? as u64));
        let tree = observer.and_then(|found| (&**found as &dyn Any).downcast_ref::<SearchTree>());
        let Some(texts) = tree.map(|tree| [tree.render(format), tree.to_string()]) else {
            return Ok(false);
        };
        machine.room(texts[0].len() / 8)?;
        let [text, summary] = texts.map(|text| machine.heap.string(&text));
        Ok(machine.unify(arguments[2], text) && machine.unify(arguments[3], summary))
    }),
    builtin("$drop_observer(+Observer)", "", |machine, arguments| {
        machine.tracing.observers.remove(&(machine.expect_count(arguments[0])? as u64));
        Ok(true)
    }),
    builtin("$goal_text(+Goal, -Text)", "", |machine, arguments| {
        let goal = strip_module(&machine.heap, arguments[0], Atom::USER).1;
        let mut query = TracedQuery { machine };
        query.next_event(None)?;
        let text = query.shown(goal, 1200);
        let text = machine.heap.string(&text);
        Ok(machine.unify(arguments[1], text))
    }),
];

/// How many explanations may be open at once.
const MAX_OBSERVERS: usize = 256;

impl TracedQuery<'_> {
    /// Keeps an observer until it is dropped or the query ends, and returns its number.
    fn add_observer(&mut self, observer: Box<dyn Tracer>) -> Fallible<u64> {
        if self.machine.tracing.observers.len() >= MAX_OBSERVERS {
            return Fault::Resource("explanations").raise();
        }
        self.next_event(None)?;
        self.machine.tracing.observers.insert(self.machine.tracing.count, observer);
        Ok(self.machine.tracing.count)
    }
}

fn why_not(machine: &mut Machine, observer: Cell) -> Fallible<Option<&mut WhyNot>> {
    let number = machine.expect_count(observer)? as u64;
    let observer = machine.tracing.observers.get_mut(&number);
    Ok(observer.and_then(|found| (&mut **found as &mut dyn Any).downcast_mut()))
}

fn change(machine: &mut Machine, change: impl FnOnce(&mut Settings)) -> Fallible<bool> {
    change(machine.tracing.program_settings());
    machine.update_tracing();
    Ok(true)
}

fn watch(settings: &mut Settings) {
    if settings.mode == Mode::Off {
        settings.mode = Mode::Debug;
    }
}

fn one_or_more(machine: &Machine, term: Cell) -> Fallible<Vec<Cell>> {
    match term {
        _ if term.is_variable() => Fault::Instantiation.raise(),
        _ if term == Cell::NIL || term.is(crate::term::Tag::List) => machine.heap.elements(term),
        _ => Ok(vec![term]),
    }
}

fn patterns(machine: &mut Machine, term: Cell) -> Fallible<Vec<Pattern>> {
    let terms = one_or_more(machine, term)?;
    let pattern = |term: Cell| {
        let (name, arity) = match strip_module(&machine.heap, term, Atom::USER).1.as_atom() {
            Some(name) => (name, None),
            None => expect_indicator(machine, term)
                .map(|(_, functor)| (functor.name(), Some(functor.arity())))?,
        };
        Ok(Pattern { name: machine.atoms.text(name).into(), arity })
    };
    terms.into_iter().map(pattern).collect()
}

/// What to add to the name of predicates that do not exist, which may be a typing mistake.
fn absence(machine: &Machine, pattern: &Pattern) -> &'static str {
    let is_it = |id| {
        machine.database[id].has_clauses()
            && pattern.matches(&named(machine, machine.database.key(id).1))
    };
    let is_built_in = || {
        machine.catalogue.descriptions().iter().any(|found| {
            found.name == pattern.name && pattern.arity.is_none_or(|arity| arity == found.arity)
        })
    };
    if machine.database.ids().any(is_it) || is_built_in() {
        ""
    } else {
        ", which is not defined yet"
    }
}

fn trace_points(machine: &mut Machine, predicates: Cell, changes: Cell) -> Fallible<bool> {
    for pattern in patterns(machine, predicates)? {
        let points = &machine.tracing.program_settings().trace_points;
        let known = points.iter().find(|point| point.0 == pattern).map(|point| point.1.clone());
        let ports = changed_ports(machine, changes, known.unwrap_or_default())?;
        let line = match Port::names(&ports).join(", ") {
            names if names.is_empty() => format!("% Not tracing {pattern}\n"),
            names => format!("% Tracing {pattern}{}: {names}\n", absence(machine, &pattern)),
        };
        put_text(machine, StreamId::ERROR, &line)?;
        change(machine, |settings| {
            let is_replaced =
                |known: &Pattern| *known == pattern || ports.is_empty() && covers(&pattern, known);
            settings.trace_points.retain(|point| !is_replaced(&point.0));
            settings.trace_points.extend((!ports.is_empty()).then_some((pattern, ports)));
        })?;
    }
    Ok(true)
}

/// Whether `pattern` has all the predicates of `other`.
fn covers(pattern: &Pattern, other: &Pattern) -> bool {
    pattern.name == other.name && (pattern.arity.is_none() || pattern.arity == other.arity)
}

fn spy(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    for pattern in patterns(machine, arguments[0])? {
        let note = absence(machine, &pattern);
        put_text(machine, StreamId::ERROR, &format!("% Spy point on {pattern}{note}\n"))?;
        let spies = &mut machine.tracing.program_settings().spies;
        if !spies.contains(&pattern) {
            spies.push(pattern);
        }
    }
    change(machine, watch)
}

/// As [`changed_ports`], but ports without any sign start a new set.
fn ports(machine: &Machine, term: Cell, ports: Vec<Port>) -> Fallible<Vec<Port>> {
    let is_new = one_or_more(machine, term)?.iter().all(|item| item.as_atom().is_some());
    changed_ports(machine, term, if is_new { vec![] } else { ports })
}

/// Applies `+Port` and `-Port` to the present ports.
fn changed_ports(machine: &Machine, term: Cell, mut ports: Vec<Port>) -> Fallible<Vec<Port>> {
    for item in one_or_more(machine, term)? {
        let (adds, name) = match machine.name_of(item) {
            Some((sign @ ("+" | "-"), &[name])) => (sign == "+", machine.heap.resolve(name)),
            _ => (true, item),
        };
        let named: &[Port] = match machine.atoms.text(machine.expect_atom(name)?) {
            "all" | "full" => Port::ALL,
            "none" | "off" | "unify" | "cut" => &[],
            "loose" | "call" => &[Port::Call],
            "half" => &[Port::Call, Port::Redo],
            "tight" => &[Port::Call, Port::Redo, Port::Fail, Port::Exception],
            "exit" => &[Port::Exit],
            "redo" => &[Port::Redo],
            "fail" => &[Port::Fail],
            "exception" => &[Port::Exception],
            _ => return Fault::Domain("port", name).raise(),
        };
        let is_kept = |port: &&Port| if named.contains(port) { adds } else { ports.contains(port) };
        ports = Port::ALL.iter().filter(is_kept).copied().collect();
    }
    Ok(ports)
}
